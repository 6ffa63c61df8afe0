# Ranges that know their length and compute each element from its index: `StepRangeLen` and `LinRange`.

export StepRangeLen, LinRange

"""
`StepRangeLen(ref, step, len, offset = 1)`: the range of `len` elements, `step` apart, in which the element at `offset`
is `ref`. The step may be zero.
"""
struct StepRangeLen{T,R,S,L<:Integer} <: AbstractRange{T}
    ref::R
    step::S
    len::L
    offset::L

    function StepRangeLen{T,R,S,L}(ref, step, len::Integer, offset::Integer = 1) where {T,R,S,L}
        if T <: Integer && !isinteger(convert(R, ref) + convert(S, step))
            throw(ArgumentError("StepRangeLen{<:Integer} cannot have non-integer step"))
        end
        len >= 0 || throw(ArgumentError(string("length cannot be negative, got ", len)))
        if !(1 <= offset <= max(1, len))
            throw(ArgumentError(string("StepRangeLen: offset must be in [1,", len, "], got ", offset)))
        end
        return new{T,R,S,L}(ref, step, len, offset)
    end
end

StepRangeLen{T,R,S}(ref, step, len::Integer, offset::Integer = 1) where {T,R,S} =
    StepRangeLen{T,R,S,promote_type(Int, typeof(len))}(ref, step, len, offset)
StepRangeLen{T}(ref::R, step::S, len::Integer, offset::Integer = 1) where {T,R,S} =
    StepRangeLen{T,R,S}(ref, step, len, offset)

function StepRangeLen(ref::R, step::S, len::Integer, offset::Integer = 1) where {R,S}
    T = ref isa TwicePrecision ? eltype(R) : typeof(ref + zero(step))
    return StepRangeLen{T,R,S}(ref, step, len, offset)
end

const PreciseRange{T} = StepRangeLen{T,<:TwicePrecision,<:TwicePrecision}

length(r::StepRangeLen) = r.len
step(r::StepRangeLen{T}) where {T} = T <: AbstractFloat ? T(r.step) : r.step
step_hp(r::StepRangeLen) = r.step

function unsafe_getindex(r::StepRangeLen{T}, i::Integer) where {T}
    return convert(T, r.ref + (oftype(r.offset, i) - r.offset) * r.step)
end

@inline function unsafe_getindex(r::PreciseRange{T}, i::Integer) where {T}
    steps = oftype(r.offset, i) - r.offset
    hi, lo = exact_sum(r.ref.hi, steps * r.step.hi)
    return convert(T, hi + (lo + (steps * r.step.lo + r.ref.lo)))
end

# A range of type `T` from a reference value and a step that may be more precise than `T`.
stepped_range(::Type{T}, ref, step, len, offset) where {T} = StepRangeLen{T}(ref, step, len, offset)

function stepped_range(::Type{T}, ref::TwicePrecision{Float64}, step::TwicePrecision{Float64}, len, offset) where {T}
    T <: Union{Float16,Float32} && return StepRangeLen{T}(Float64(ref), Float64(step), len, offset)
    farthest = max(offset - 1, len - offset)
    bits = farthest < 1 ? 0 : min(27, 65 - leading_zeros((farthest - 1) % UInt64))
    return StepRangeLen{T}(ref, shorten(step, bits), len, offset)
end

"""
`LinRange(start, stop, len)`: the range of `len` evenly spaced elements from `start` to `stop`, computed by
interpolation.
"""
struct LinRange{T,L<:Integer} <: AbstractRange{T}
    start::T
    stop::T
    len::L
    lendiv::L

    function LinRange{T,L}(start, stop, len) where {T,L<:Integer}
        check_endpoints(start, stop, len)
        intervals = max(len - oneunit(len), oneunit(len))
        if T <: Integer && len > 1 && !iszero(rem(stop - start, intervals))
            throw(ArgumentError("LinRange{<:Integer} cannot have non-integer step"))
        end
        return new{T,L}(start, stop, len, intervals)
    end
end

LinRange{T}(start, stop, len::Integer) where {T} = LinRange{T,promote_type(Int, typeof(len))}(start, stop, len)

function LinRange(start, stop, len::Integer)
    T = typeof((zero(stop) - zero(start)) / oneunit(len))
    return LinRange{T}(convert(T, start), convert(T, stop), len)
end

function check_endpoints(start, stop, len)
    len < 0 && throw_bad_endpoints(start, stop, len, "negative length")
    len == 1 && start != stop && throw_bad_endpoints(start, stop, len, "endpoints differ")
    return nothing
end

@noinline throw_bad_endpoints(start, stop, len, problem) =
    throw(ArgumentError(string("range(", start, ", stop=", stop, ", length=", len, "): ", problem)))

length(r::LinRange) = r.len
first(r::LinRange) = r.start
last(r::LinRange) = r.stop
step(r::LinRange) = (r.stop - r.start) / r.lendiv

function unsafe_getindex(r::LinRange{T}, i::Integer) where {T}
    T <: Integer && return r.start + convert(T, div(r.stop - r.start, r.lendiv) * (i - 1))
    fraction = T <: Rational ? (i - 1) // r.lendiv : T === BigFloat ? T(i - 1) / r.lendiv : (i - 1) / r.lendiv
    return convert(T, (1 - fraction) * r.start + fraction * r.stop)
end

const CountedRange = Union{StepRangeLen,LinRange}

first(r::StepRangeLen) = unsafe_getindex(r, 1)
last(r::StepRangeLen) = unsafe_getindex(r, r.len)
isempty(r::CountedRange) = r.len == 0

@inline function iterate(r::CountedRange, done::Integer = zero(r.len))
    done < r.len || return nothing
    i = done + oneunit(done)
    return (unsafe_getindex(r, i), i)
end

StepRangeLen(r::AbstractRange{T}) where {T} = StepRangeLen{T}(r)
StepRangeLen{T,R,S}(r::AbstractRange) where {T,R,S} = StepRangeLen{T,R,S,promote_type(Int, typeof(length(r)))}(r)

function StepRangeLen{T}(r::AbstractRange) where {T}
    r isa StepRangeLen{T} && return r
    if T <: IEEEFloat && r isa StepRangeLen{<:Union{Float16,Float32},Float64,Float64}
        return float_range_by_length(T(r.ref + (1 - r.offset) * r.step), T(r.step), r.len)
    end
    T <: IEEEFloat && return float_range_by_length(T(first(r)), T(step(r)), length(r))
    return StepRangeLen(T(first(r)), T(step(r)), length(r))
end

function StepRangeLen{T,R,S,L}(r::AbstractRange) where {T,R,S,L}
    source = r isa StepRangeLen && (eltype(r) === T || !(T <: IEEEFloat)) ? r : StepRangeLen{T}(r)
    return StepRangeLen{T,R,S,L}(convert(R, source.ref), convert(S, source.step), source.len, source.offset)
end

LinRange(r::AbstractRange{T}) where {T} = LinRange{T}(r)
LinRange{T}(r::AbstractRange) where {T} = LinRange{T}(first(r), last(r), length(r))
LinRange{T,L}(r::AbstractRange) where {T,L} = LinRange{T,L}(first(r), last(r), length(r))

function promote_rule(::Type{StepRangeLen{T,R,S,L}}, ::Type{StepRangeLen{U,Q,P,K}}) where {T,R,S,L,U,Q,P,K}
    return StepRangeLen{promote_type(T, U),promote_type(R, Q),promote_type(S, P),promote_type(L, K)}
end

promote_rule(::Type{StepRangeLen{T,R,S,L}}, ::Type{<:OrdinalRange{U}}) where {T,R,S,L,U} =
    promote_rule(StepRangeLen{T,R,S,L}, StepRangeLen{U,U,U,Int})
promote_rule(::Type{LinRange{T,L}}, ::Type{<:AbstractRange{U}}) where {T,L,U} = LinRange{promote_type(T, U),L}
