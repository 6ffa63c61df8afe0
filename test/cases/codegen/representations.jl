# Values of every shape, moved through arguments, results, loops, fields, elements and handlers, often enough to be compiled.
struct Wide
    parts::NTuple{30,Int}
    name::String
end
struct Optional
    value::Union{Nothing,Int16,Float64}
    flag::Bool
end
struct Partial
    count::Int
    label::String
    Partial(count) = new(count)
    Partial(count, label) = new(count, label)
end
primitive type Triple 24 end
triple(n) = Core.Intrinsics.trunc_int(Triple, n)
Base.show(io::IO, x::Triple) = print(io, "triple(", Core.Intrinsics.zext_int(Int, x), ")")
mutable struct Cell{T}
    item::T
end
const Many = Union{Nothing,Missing,Int8,Int16,Int32,Int64,Float32,Float64}

@noinline pass(x) = x
@noinline either(flag, a, b) = flag ? a : b
@noinline spread(first, rest...) = isempty(rest) ? first : rest[end]

function rotate(a, b, rounds)
    for _ in 1:rounds
        a, b = pass(b), a
    end
    return a, b
end

function through_storage(::Type{T}, a, b) where {T}
    cell, items = pass(Cell{T}(a)), pass(T[a, a])
    before = cell.item
    cell.item = items[2] = b
    return before, cell.item, items[1], items[2]
end

function through_handler(a, b, fails)
    current = a
    try
        current = b
        fails && error("stop")
        current = a
    catch
        return current
    end
    return current
end

function exercise(::Type{T}, a, b) where {T}
    result = nothing
    for round in 1:500
        result = (rotate(a, b, round % 4 + 1)..., either(isodd(round), a, b), spread(a, b, a, b), through_storage(T, a, b)...,
                  through_handler(a, b, round % 100 == 0))
    end
    println(join(x === a ? 'a' : x === b ? 'b' : '?' for x in result), " ", a === b, " ", pass(a) === a, " ", sizeof(T[a, b]))
end

wide(n) = Wide(ntuple(i -> i * n, Val(30)), string(n))
exercise(Int128, typemax(Int128), Int128(-5))
exercise(Float16, Float16(0.0), Float16(-0.0))
exercise(Wide, wide(1), wide(2))
exercise(Optional, Optional(nothing, true), Optional(2.5, false))
exercise(Partial, Partial(1), Partial(1, "one"))
exercise(Triple, triple(1), triple(0xabcdef))
exercise(Union{Nothing,Float64}, nothing, NaN)
exercise(Union{Bool,Tuple{Int8,Float32}}, true, (Int8(1), 2.0f0))
exercise(Union{Nothing,Tuple{String,Int}}, ("text", 1), nothing)
exercise(Union{Int,String}, 1, "one")
exercise(Union{Int,Type{Int}}, 1, Int)
exercise(Many, missing, Int32(7))
exercise(Any, Vector{Int}, Union{Int,Nothing})
exercise(Tuple{Nothing,Missing}, (nothing, missing), (nothing, missing))
exercise(NTuple{600,Int}, ntuple(identity, 600), ntuple(-, 600))
exercise(@NamedTuple{x::Any, y::Int}, @NamedTuple{x::Any, y::Int}((1.0, 2)), @NamedTuple{x::Any, y::Int}(("s", 2)))

label_or_error(p) = try p.label catch e; e end
pick(t, i) = try t[i] catch e; typeof(e) end
for round in 1:400
    results = (label_or_error(Partial(round)), isdefined(Partial(round, "x"), :label), pick((1, 2.0, "three"), round % 3 + 1),
               pick(wide(3).parts, round % 31), pick((1.5, 2.5), round), pick(Vector{Wide}(undef, 1), 1), pass(triple(round)))
    round == 400 && println(results)
end
