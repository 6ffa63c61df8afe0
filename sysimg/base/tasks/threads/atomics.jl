# Numbers that threads update atomically.

export Atomic, atomic_cas!, atomic_xchg!, atomic_add!, atomic_sub!, atomic_and!, atomic_nand!, atomic_or!, atomic_xor!,
       atomic_max!, atomic_min!, atomic_fence

const ArithmeticTypes = Union{Base.BitInteger,Float16,Float32,Float64}
const AtomicTypes = Union{ArithmeticTypes,Bool}

"`Atomic{T}(value = 0)`: a cell that holds a machine number or a `Bool`. `x[]` reads and writes it atomically."
mutable struct Atomic{T<:AtomicTypes}
    @atomic value::T

    Atomic{T}(value = zero(T)) where {T<:AtomicTypes} = new{T}(value)
end
Atomic() = Atomic{Int}()

Base.eltype(::Type{Atomic{T}}) where {T} = T
Base.getindex(x::Atomic) = @atomic :acquire x.value
Base.setindex!(x::Atomic, value) = (@atomic :release x.value = value; nothing)
Base.setproperty!(x::Atomic, name::Symbol, value) = setproperty!(x, name, value, :monotonic)

"`atomic_cas!(x, expected, value)` sets `x` to `value` if it holds `expected`, and gives what it held."
atomic_cas!(x::Atomic{T}, expected::T, value::T) where {T} = (@atomicreplace x.value expected => value).old

"`atomic_xchg!(x, value)` sets `x` to `value`, and gives what it held."
atomic_xchg!(x::Atomic{T}, value::T) where {T} = @atomicswap x.value = value

@inline function atomic_update!(op, x::Atomic{T}, operand::T) where {T}
    old = x[]
    while (found = atomic_cas!(x, old, op(old, operand))) !== old
        old = found
    end
    return old
end

"`atomic_add!(x, value)` adds to `x`, and gives what it held."
atomic_add!(x::Atomic{T}, value::T) where {T<:ArithmeticTypes} = atomic_update!(+, x, value)
"`atomic_sub!(x, value)` subtracts from `x`, and gives what it held."
atomic_sub!(x::Atomic{T}, value::T) where {T<:ArithmeticTypes} = atomic_update!(-, x, value)
"`atomic_and!(x, value)` sets `x` to `x[] & value`, and gives what it held."
atomic_and!(x::Atomic{T}, value::T) where {T<:Integer} = atomic_update!(&, x, value)
"`atomic_nand!(x, value)` sets `x` to `~(x[] & value)`, and gives what it held."
atomic_nand!(x::Atomic{T}, value::T) where {T<:Integer} = atomic_update!(nand, x, value)
"`atomic_or!(x, value)` sets `x` to `x[] | value`, and gives what it held."
atomic_or!(x::Atomic{T}, value::T) where {T<:Integer} = atomic_update!(|, x, value)
"`atomic_xor!(x, value)` sets `x` to `xor(x[], value)`, and gives what it held."
atomic_xor!(x::Atomic{T}, value::T) where {T<:Integer} = atomic_update!(xor, x, value)
"`atomic_max!(x, value)` sets `x` to `max(x[], value)`, and gives what it held."
atomic_max!(x::Atomic{T}, value::T) where {T} = atomic_update!(max, x, value)
"`atomic_min!(x, value)` sets `x` to `min(x[], value)`, and gives what it held."
atomic_min!(x::Atomic{T}, value::T) where {T} = atomic_update!(min, x, value)

"`atomic_fence()` keeps all threads' accesses to memory from moving across it."
atomic_fence() = Core.Intrinsics.atomic_fence(:sequentially_consistent)
