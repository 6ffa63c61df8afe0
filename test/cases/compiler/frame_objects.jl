# Objects that may lie in a frame are still whole when an exception or a result carries them out of it.
const CALLS = Ref(0)
@noinline pass(x) = (CALLS[] += 1; x)
@noinline overwrite_stack(n = 20) = (t = ntuple(i -> pass(-i), Val(30)); n > 0 && overwrite_stack(n - 1); pass(t); nothing)

function outcome(@nospecialize f)
    result = try Base.inferencebarrier(f)(1) catch e; e end
    overwrite_stack()
    return result
end

mutable struct Cell
    x::Int
end
struct Optional
    x::Union{Nothing,Int}
end
mutable struct Beside{T}
    cell::Cell
    other::T
end

# Unions that are stored in line, but have too many or too large members to be held unboxed.
const Wide = Union{Int8,Int16,Int32,Int64,UInt8,UInt16,UInt32,Nothing}
for (T, values) in ((Wide, (Int8(1), 0x0002, nothing)), (Union{Nothing,Optional}, (Optional(3), nothing)))
    for value in values
        println(outcome(@eval i -> (b = pass(Beside{$T}(Cell(i), $value)); i > 0 && throw(Some(b)); 0)).value.cell)
    end
    @eval copy_through(b::Beside{$T}, a::Vector{$T}) = [(b.other = a[i]; a[i] = a[1]; b.other) for i in eachindex(a)]
    items = T[values...]
    println(Any[copy_through(Beside{T}(Cell(0), nothing), items)..., items...])
end

@noinline throw_both(a, b) = throw((a, b))
let (a, v) = outcome(i -> (a = fill(i, 100); v = pass(view(a, 2:3)); i > 0 && throw_both(a, v); 0))
    a[2] = 7
    println(v)
end
println(outcome(i -> view(pass([i, 2, 3]), 1:2)[i+5]).a)
println(outcome(i -> (c = pass(Cell(i)); Dict(1 => 2)[c])).key)
println(outcome(i -> pass((Cell(1), Cell(2)))[i]))

@noinline rotated(n, a, b, c) = n == 0 ? a : rotated(n - 1, b, c, a)
println(outcome(i -> rotated(i + 1, Cell(1), Cell(2), Cell(3))))

# A `UInt` that is too large for an `Int` is out of bounds.
println(typeof(outcome(i -> [1, 2][-i%UInt])), " ", typeof(outcome(i -> [1 2; 3 4][-i%UInt, 1])))
