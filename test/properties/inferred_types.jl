# Random functions are made of library calls and builtins, and inferred for exact and for vague argument types.
include("_checking.jl")

struct Point{T}
    x::T
    y::Union{Nothing,Int}
end

mutable struct Cell
    x::Real
end

const VALUES = Any[0, 1, 2, -3, 0x02, Int8(-1), true, false, 1.5, 2.0f0, 1 // 2, 1 + 2im, 'a', "ab", :x, :y, nothing, missing,
    (), (1,), (1, 2.5), (2, "a", :x), (x = 1, y = 2.0), 1 => 'b', 1:3, [1, 2], [0.5], Any[1, "a"], Union{Nothing,Int}[1, nothing],
    Ref(1), Some(2), Val(2), Point(1.5, nothing), Point{Real}(1, 2), Cell(2), Int, Float32, Integer, Union{Int,Nothing},
    Vector, Tuple{Int,Real}, Union{}, abs, identity, tuple]

const UNARY = Any[-, !, abs, float, zero, one, length, first, last, only, typeof, eltype, nfields, isnothing, something,
    iterate, reverse, sum, collect, keys, values, pairs, Base.tail, Tuple, Ref, Some, Val, Cell, string, sizeof, isempty,
    supertype, fieldtypes, ndims, size, widen, isbits, Base.inferencebarrier]
const BINARY = Any[+, -, *, /, div, <, ==, ===, &, min, isa, <:, Pair, Point, tuple, getindex, getfield, getproperty, isdefined,
    fieldtype, convert, promote, promote_type, typeassert, map, broadcast, iterate, something, coalesce, vcat, merge,
    oftype, Core.apply_type, typejoin, applicable, ntuple, filter, foldl]

function random_code(depth)
    (depth == 0 || chance(0.1)) && return chance(0.7) ? pick((:a, :b)) : QuoteNode(pick(VALUES))
    x, y, z = random_code(depth - 1), random_code(depth - 1), random_code(0)
    kind = rand(RNG, 1:16)
    kind <= 4 && return :($(pick(UNARY))($x))
    kind <= 8 && return :($(pick(BINARY))($x, $y))
    kind == 9 && return :($z isa $(pick((Int, Real, Tuple, Nothing, Type, DataType))) ? $x : $y)
    kind == 10 && return :($z === $(random_code(0)) ? $x : $y)
    kind == 11 && return pick((:(($x, $z...)), :($(pick(BINARY))($x...)), :((; x = $x, y = $z)), :([$x, $z])))
    kind == 12 && return :(try $x catch; $y end)
    kind == 13 && return :(for _ in 1:3; a = $x; end; a)
    kind == 14 && return :(let swap = () -> (b = $x); $y; swap(); b end)
    kind == 15 && return :(let known = a isa $(pick((Int, Number, Tuple))); a = $x; known ? a : $z end)
    return :([$x for a in ($z, b)])
end

function declared_type(@nospecialize value)
    exact = Core.Typeof(value)
    kind = rand(RNG, 1:8)
    kind == 1 && return Union{exact,Core.Typeof(pick(VALUES))}
    kind == 2 && return supertype(typeof(value))
    kind == 3 && return typeof(value).name.wrapper
    kind == 4 && return typeof(value)
    return exact
end

function trial(@nospecialize(f), code)
    outcome = nothing
    for _ in 1:12
        arguments = Any[deepcopy(pick(VALUES)), deepcopy(pick(VALUES))]
        result = try f(arguments...) catch; continue end
        types = Tuple{map(declared_type, arguments)...}
        inferred = Union{Base.return_types(f, types)...}
        result isa inferred || return (Base.remove_linenums!(code), arguments, types, inferred, typeof(result))
        outcome = true
    end
    return outcome
end

check("a value has its inferred type", 600) do
    code = random_code(rand(RNG, 1:3))
    invokelatest(trial, @eval((a, b) -> $code), code)
end
