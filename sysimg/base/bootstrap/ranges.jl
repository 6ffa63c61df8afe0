# `UnitRange`, with the direct methods for `Int` that every `for` loop uses.

export UnitRange

"`UnitRange(start, stop)`, or `start:stop`, is the range from `start` to `stop` in steps of one."
struct UnitRange{T<:Real} <: AbstractUnitRange{T}
    start::T
    stop::T
    UnitRange{T}(start, stop) where {T<:Real} = new{T}(start, unitrange_last(as_type(T, start), as_type(T, stop)))
end

# An empty range always ends just before its start.
unitrange_last(start::Int, stop::Int) = Core.ifelse(sle_int(start, stop), stop, sub_int(start, 1))

(::Colon)(start::Int, stop::Int) = @_new(UnitRange{Int}, start, unitrange_last(start, stop))

first(r::UnitRange) = getfield(r, :start)
last(r::UnitRange) = getfield(r, :stop)
length(r::UnitRange{Int}) = add_int(sub_int(getfield(r, :stop), getfield(r, :start)), 1)

@inline function iterate(r::UnitRange{Int})
    start = getfield(r, :start)
    return slt_int(getfield(r, :stop), start) ? nothing : (start, start)
end

@inline function iterate(r::UnitRange{Int}, i::Int)
    i === getfield(r, :stop) && return nothing
    next = add_int(i, 1)
    return (next, next)
end
