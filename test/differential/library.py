"""Short calls of the library, of builtins and of random sets of methods, on values of any type, most of them wrong.

The typed rules elsewhere never ask inference about types as values, splats of anything, or calls that cannot succeed.
"""

import re

import marks
from scope import Chooser

HEADING = "# Only for Juliet's tiers: what the library does with a misuse is open, and some of these crash the reference.\n"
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
    applicable ntuple foldl isequal typeintersect (|>) in alike""".split()
TESTED = ["Int", "Real", "Tuple", "Nothing", "Type", "DataType", "Type{Int}", "Type{<:Real}", "Tuple{Any}", "Function"]
# `X` and `Y` are any expressions, `Z` a simple one, `F` a function of two arguments and `T` a type to test for.
FORMS = ["(Z isa T ? X : Y)", "(Z === Z ? X : Y)", "ifelse(Z isa T, X, Z)", "(X, Z...)", "F(X...)", "(; x = X, y = Z)",
         "[X, Z]", "(try X catch; Y end)", "(for _ in 1:3; a = X end; a)", "(let swap = () -> (b = X); Y; swap(); b end)",
         "(let known = a isa T; a = X; known ? a : Z end)", "(X::T)", "(X)(Z)", "(X).x", "(X)[1]", "(X && Z)",
         "(let (p, q) = X; (q, p) end)", "getfield(X, Z, Z)", "setfield!(X, :x, Z)"]

PARAMETERS = ["T", "T", "T", "Any", "Int", "Real", "Type{T}", "Type{<:T}", "Type", "DataType", "Vector{T}", "Tuple{T, T}",
              "Tuple{Vararg{T}}", "Union{T, Nothing}", "Union{Int, Nothing}", "Point{<:T}", "AbstractArray{<:Real}"]
MATCHING_VALUES = ["1", "1", "true", "1.5", "nothing", "Int", "Int", "Real", "Vector", "Union{}", "[1, 2]", "Real[1]", "()",
                   "(1, 2)", "(1, 2.5)", "Point(1, 2)"]
CALLS_OF_OWN = ["own(a, b)"] * 4 + ["own(a, a)", "own(a, b, 1)", "own(a)", "own(typeof(a), b)", "own(a, b...)", "own(a, (a, b))",
                                    "applicable(own, a, b)", "own(1, b)", "own(Int, b)"]


def code(choose: Chooser, depth: int) -> str:
    if depth == 0 or choose.chance(0.1):
        return marks.value(choose.pick("ab") if choose.chance(0.7) else choose.pick(VALUES), "a")
    holes = {"X": lambda: code(choose, depth - 1), "Y": lambda: code(choose, depth - 1), "Z": lambda: code(choose, 0),
             "U": lambda: choose.pick(UNARY), "F": lambda: choose.pick(BINARY), "T": lambda: choose.pick(TESTED)}
    form = choose.pick(["U(X)", "F(X, Y)", choose.pick(FORMS)])
    return marks.value("".join(holes[each]() if each in holes else each for each in form), "a")


def method(choose: Chooser, number: int) -> str:
    """It says which it is, and what it made of its static parameter."""
    first, second = choose.pick(PARAMETERS), choose.pick(PARAMETERS + ["Vararg{T}", "Vararg{Any}", "Vararg{Int}"])
    if not re.search(r"\bT\b", f"{first} {second}"):
        return f"own(::{first}, ::{second}) = {number}"
    bound = choose.pick(["Any", "Any", "Real", "Integer", "Union{Int, Nothing}"])
    return f"own(::{first}, ::{second}) where {{T <: {bound}}} = ({number}, @isdefined(T) && objectid(T))"


def probe(choose: Chooser, body: str, values: list[str]) -> str:
    lists = (", ".join(marks.value(choose.pick(values), "1") for _ in range(3)) for _ in range(2))
    arguments = ", ".join(f"Any[{each}], {choose.pick([1, 1, 2, 3, 4, 5, 6])}" for each in lists)
    return f"probe((r, s) -> (a = r[]; b = s[]; {body}), {arguments})"


def program(choose: Chooser) -> str:
    if choose.chance(0.5):
        return HEADING + "".join(marks.statement(probe(choose, code(choose, choose.between(1, 3)), VALUES)) for _ in range(4))
    lines = [method(choose, number) for number in range(choose.between(1, 3))] + ["own(_...) = 0"] * choose.chance(0.6)
    lines += [probe(choose, choose.pick(CALLS_OF_OWN), MATCHING_VALUES) for _ in range(3)]
    return f"{HEADING}function own end\n{''.join(map(marks.statement, lines))}"
