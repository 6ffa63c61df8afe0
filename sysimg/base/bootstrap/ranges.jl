# `UnitRange` on `Int`, enough for a `for` loop.

export UnitRange

"`UnitRange(start, stop)`, or `start:stop`, is the range from `start` to `stop` in steps of one."
struct UnitRange{T<:Real} <: AbstractUnitRange{T}
    start::T
    stop::T
    UnitRange{T}(start::T, stop::T) where {T<:Real} = new{T}(start, unitrange_last(start, stop))
end

# An empty range always ends just before its start.
unitrange_last(start::Int, stop::Int) = Core.ifelse(sle_int(start, stop), stop, sub_int(start, 1))

(::Colon)(start::Int, stop::Int) = @_new(UnitRange{Int}, start, unitrange_last(start, stop))

iterate(r::UnitRange{Int}) = slt_int(getfield(r, :stop), getfield(r, :start)) ? nothing : (getfield(r, :start), getfield(r, :start))

@inline function iterate(r::UnitRange{Int}, i::Int)
    i === getfield(r, :stop) && return nothing
    next = add_int(i, 1)
    return (next, next)
end
