include("_checking.jl")

function random_float(::Type{T}) where {T}
    kind = rand(RNG, 1:4)
    kind == 1 && return T(rand(RNG, -9999:9999) * 10.0^rand(RNG, -12:24))
    kind == 2 && return nextfloat(pick((zero(T), floatmin(T), floatmax(T), T(2.0^rand(RNG, -60:60)))), rand(RNG, -2:2))
    return reinterpret(T, rand(RNG, Base.uinttype(T)))
end

for T in (Float64, Float32, Float16)
    check("parse reads a printed $T", 5000) do
        x = random_float(T)
        isequal(parse(T, replace(string(x), r"(?<=\d)f" => "e")), x) || x
    end
    check("the repr of a $T evaluates to it", 1000) do
        x = random_float(T)
        isequal(eval(Meta.parse(repr(x))), x) || x
    end
end

# An `Expr` prints as in Julia, where some do not read back: `-(1)`, `[-1 [a]]`, `a:(:b)`, a `return` or an assignment in the place
# of an operand or a condition. So those forms stand here only in places where they are safe.
const ATOMS = ["a", "b", "x1", "α", "1", "2.5", "1.0e-7", "0x0f", "1.5f0", "true", "'c'", "'\\n'", "\"s\"", "\"\\\$\\\"\\\\\"",
    "var\"a b\""]
const OPERATORS = split("+ - * / ^ % ÷ \\ // << >> & | < <= == != === && || |> : isa in <: ∘ .+ .* .< .^")
const FORMS = ["-(a + □)", "-f(□)", "!□", "~□", "□'", "(-1)^□", "-1 * □", "f(:q, □)", "f(□ => □)", "□(□, □)", "f(□; k = □)",
    "f(□...)", "f.(□)", "□[□]", "□[□, end]", "□.p", "T{□}", "□::T", "(□,)", "(□, □)", "(; k = □)", "[□, □]", "[□ □]", "[□; □]",
    "[□ □; □ □]", "[□;; □]", "T[a b]", "{□}", "□ ? □ : □", "□ < □ <= □", "□ + □ + □", "□:□:□", "[□ for i in □]",
    "(□ for i in □ if □)", "[□ for i in □, j in □]", "[□ for i in □ for j in □]", "□ where T", "□ where {T <: □}",
    "\"a\$□b\"", "@m(□, □)", "A.@m(□)", "r\"x\"", ":(□ + 1)", "if □; □ end", "if □; □ elseif □; □ else □ end",
    "while □; □ += □ end", "f(for i in f(□); □ .= □ end)", "let v = □; local w = □ end", "try □ catch e; □ finally □ end",
    "function f(x) return □ end", "let; f(x) = □; const v = □ end", "f(x -> □)", "f(□) do x; □ end", "struct S; x::T{□} end",
    "quote □ end"]

function random_source(depth)
    (depth == 0 || chance(0.15)) && return pick(ATOMS)
    form = chance(0.4) ? "□ $(pick(OPERATORS)) □" : pick(FORMS)
    return replace(form, "□" => _ -> "($(random_source(depth - 1)))")
end

"Without line numbers, and without the blocks that hold only one statement, since printing adds those."
function bare(@nospecialize code)
    code isa Expr || return code
    arguments = Any[bare(each) for each in code.args if !(each isa LineNumberNode)]
    return code.head === :block && length(arguments) == 1 ? arguments[1] : Expr(code.head, arguments...)
end

check("the repr of an Expr evaluates to it", 4000) do
    source = random_source(rand(RNG, 1:3))
    code = Meta.parse(source; raise = false)
    code isa Expr && !(code.head in (:error, :incomplete)) || return nothing
    text = repr(Base.remove_linenums!(code))
    again = try eval(Meta.parse(text)) catch e; typeof(e) end
    bare(again) == bare(code) || (source, text)
end
