"""Short functions of library calls and builtins, on values of any type, most of which are wrong for them.

The typed rules elsewhere never ask inference about types as values, splats of anything, or calls that cannot succeed.
"""

import marks
from scope import Chooser

HEADING = "# Only for Juliet's tiers: what the library does with a misuse is not specified.\n"
VALUES = ["0", "1", "2", "(-3)", "0x02", "Int8(-1)", "true", "false", "1.5", "2f0", "(1//2)", "(1 + 2im)", "'a'", '"ab"',
          "(:x)", "(:y)", "nothing", "missing", "()", "(1,)", "(1, 2.5)", '(2, "a", :x)', "(Int, nothing)", "(x = 1, y = 2.0)",
          "(1 => 'b')", "(1:3)", "[1, 2]", "[0.5]", 'Any[1, "a"]', "[1, nothing]", "Ref(1)", "Some(2)", "Val(2)",
          "Point(1.5, nothing)", "Point{Real}(1, 2)", "Cell(2)", "Int", "Float32", "Integer", "Union{Int, Nothing}", "Vector",
          "Tuple{Int, Real}", "Union{}", "Point", "abs", "identity", "tuple"]
UNARY = """(-) (!) abs float zero one length first last only typeof eltype nfields isnothing something iterate reverse sum
    collect keys values pairs Base.tail Tuple Ref Some Val Cell sizeof isempty supertype fieldtypes ndims size widen isbits
    Base.inferencebarrier pass Core.Typeof isconcretetype nonmissingtype""".split()
BINARY = """(+) (-) (*) (/) div (<) (==) (===) (&) min isa (<:) Pair Point tuple getindex getfield getproperty isdefined
    fieldtype convert promote promote_type typeassert map iterate something coalesce merge oftype Core.apply_type typejoin
    applicable ntuple foldl isequal typeintersect (|>) in alike alike alike""".split()
TESTED = ["Int", "Real", "Tuple", "Nothing", "Type", "DataType", "Type{Int}", "Type{<:Real}", "Tuple{Any}", "Function"]
# `X` and `Y` are any expressions, `Z` a simple one, `F` a function of two arguments and `T` a type to test for.
FORMS = ["(Z isa T ? X : Y)", "(Z === Z ? X : Y)", "ifelse(Z isa T, X, Z)", "(X, Z...)", "F(X...)", "(; x = X, y = Z)",
         "[X, Z]", "(try X catch; Y end)", "(for _ in 1:3; a = X end; a)", "(let swap = () -> (b = X); Y; swap(); b end)",
         "(let known = a isa T; a = X; known ? a : Z end)", "(X::T)", "(X)(Z)", "(X).x", "(X)[1]", "(X && Z)",
         "(let (p, q) = X; (q, p) end)", "getfield(X, Z, Z)", "setfield!(X, :x, Z)"]


def code(choose: Chooser, depth: int) -> str:
    if depth == 0 or choose.chance(0.1):
        return marks.value(choose.pick("ab") if choose.chance(0.7) else choose.pick(VALUES), "a")
    holes = {"X": lambda: code(choose, depth - 1), "Y": lambda: code(choose, depth - 1), "Z": lambda: code(choose, 0),
             "U": lambda: choose.pick(UNARY), "F": lambda: choose.pick(BINARY), "T": lambda: choose.pick(TESTED)}
    form = choose.pick(["U(X)", "F(X, Y)", choose.pick(FORMS)])
    return marks.value("".join(holes[each]() if each in holes else each for each in form), "a")


def program(choose: Chooser) -> str:
    text = HEADING
    for _ in range(4):
        first, second = (", ".join(marks.value(choose.pick(VALUES), "1") for _ in range(3)) for _ in range(2))
        function = f"(r, s) -> (a = r[]; b = s[]; {code(choose, choose.between(1, 3))})"
        arguments = ", ".join(f"Any[{each}], {choose.between(1, 6)}" for each in (first, second))
        text += marks.statement(f"probe({function}, {arguments})")
    return text
