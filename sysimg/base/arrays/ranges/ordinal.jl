# Ranges whose elements are exact: `UnitRange`, `OneTo` and `StepRange`, and what all ranges have in common.

export StepRange, step
public OneTo, IdentityUnitRange, Slice

abstract type OrderStyle end
struct Ordered <: OrderStyle end
struct Unordered <: OrderStyle end

OrderStyle(x) = OrderStyle(typeof(x))
OrderStyle(::Type{T}) where {T} = T <: Union{Real,AbstractString,Symbol} ? Ordered() : Unordered()

abstract type ArithmeticStyle end
struct ArithmeticRounds <: ArithmeticStyle end
struct ArithmeticWraps <: ArithmeticStyle end
struct ArithmeticUnknown <: ArithmeticStyle end

ArithmeticStyle(x) = ArithmeticStyle(typeof(x))
ArithmeticStyle(::Type{T}) where {T} =
    T <: AbstractFloat ? ArithmeticRounds() : T <: Integer ? ArithmeticWraps() : ArithmeticUnknown()

abstract type RangeStepStyle end
struct RangeStepRegular <: RangeStepStyle end
struct RangeStepIrregular <: RangeStepStyle end

RangeStepStyle(x) = RangeStepStyle(typeof(x))
RangeStepStyle(::Type{T}) where {T} = T <: AbstractRange{<:Integer} ? RangeStepRegular() : RangeStepIrregular()

"`OneTo(n)`: the range `1:n`, whose type says that it starts at one."
struct OneTo{T<:Integer} <: AbstractUnitRange{T}
    stop::T

    OneTo{T}(stop) where {T<:Integer} = new{T}(ifelse(stop < zero(T), zero(T), stop))

    function OneTo{T}(r::AbstractRange) where {T<:Integer}
        first(r) == 1 || throw(ArgumentError(string("first element must be 1, got ", first(r))))
        step(r) == 1 || throw(ArgumentError(string("step must be 1, got ", step(r))))
        return OneTo{T}(last(r))
    end

    # For a length, which cannot be negative.
    global unchecked_oneto(stop::T) where {T<:Integer} = new{T}(stop)
end

OneTo(stop::T) where {T<:Integer} = OneTo{T}(stop)
OneTo(r::AbstractRange{T}) where {T<:Integer} = OneTo{T}(r)
oneto(stop) = OneTo(stop)

"`Slice(axis)`: what `:` becomes as an index: a whole axis. It is its own axis."
struct Slice{T<:AbstractUnitRange} <: AbstractUnitRange{Int}
    indices::T
end

Slice(s::Slice) = s

"`IdentityUnitRange(r)`: a unit range that is its own axis, so that `r[i] == i`."
struct IdentityUnitRange{T<:AbstractUnitRange} <: AbstractUnitRange{Int}
    indices::T
end

IdentityUnitRange(r::IdentityUnitRange) = r

const SelfIndexedRange = Union{Slice,IdentityUnitRange}

"`StepRange(start, step, stop)`: the range `start:step:stop` of exact values. `stop` is moved to the last element."
struct StepRange{T,S} <: OrdinalRange{T,S}
    start::T
    step::S
    stop::T

    function StepRange{T,S}(start, step, stop) where {T,S}
        start, step = convert(T, start), convert(S, step)
        return new{T,S}(start, step, steprange_last(start, step, convert(T, stop)))
    end
end

StepRange(start::T, step::S, stop::T) where {T,S} = StepRange{T,S}(start, step, stop)

function steprange_last(start::T, step, stop) where {T}
    if start isa AbstractFloat || step isa AbstractFloat
        throw(ArgumentError("StepRange should not be used with floating point"))
    end
    if start isa Integer && step isa Number && !isinteger(step)
        throw(ArgumentError("StepRange{<:Integer} cannot have non-integer step"))
    end
    step == zero(step) && throw(ArgumentError("step cannot be zero"))
    stop == start && return stop
    ascending = step > zero(step)
    ascending == (stop > start) && return last_step_before(start, step, stop)
    start isa BitInteger && return ascending ? start - oneunit(start) : start + oneunit(start)
    start isa Integer && return convert(T, ascending ? start - oneunit(step) : start + oneunit(step))
    return stop
end

function last_step_before(start::T, step, stop) where {T}
    stop > start && return convert(T, stop - rem(stop - start, step))
    return convert(T, stop + rem(start - stop, -step))
end

# The distance between the ends may not fit in `T`, but always fits in its unsigned type.
function last_step_before(start::T, step::BitInteger, stop::T) where {T<:BitInteger}
    stop > start && return stop - rem(unsigned(stop - start), unsigned(step)) % T
    return stop + rem(unsigned(start - stop), unsigned(-step)) % T
end

function unitrange_last(start::T, stop::T) where {T<:Real}
    stop >= start || return convert(T, start - oneunit(start - stop))
    return T <: Integer ? stop : convert(T, start + floor(stop - start))
end

UnitRange(start::Real, stop::Real) = UnitRange{promote_typeof(start, stop)}(start, stop)

(:)(start::Real, stop::Real) = (:)(promote(start, stop)...)
(:)(start::T, stop::T) where {T<:Real} = UnitRange{T}(start, stop)
(:)(start::T, stop::T) where {T<:AbstractFloat} = start:T(1):stop
(:)(start::T, stop::T) where {T} = start:oftype(stop >= start ? stop - start : start - stop, 1):stop

function (:)(start, step, stop)
    if start isa Real && stop isa Real
        if step isa Real && (start isa AbstractFloat || step isa AbstractFloat || stop isa AbstractFloat)
            return float_range(promote(start, step, stop)...)
        end
    elseif typeof(start) !== typeof(stop)
        throw(MethodError((:), (start, step, stop)))
    end
    T = start isa Real ? promote_typeof(start + zero(step), stop) : typeof(start + zero(step))
    if OrderStyle(T) isa Ordered && ArithmeticStyle(T) isa ArithmeticRounds
        return float_range(convert(T, start), step, convert(T, stop))
    end
    return StepRange{T,typeof(step)}(start, step, stop)
end

(:)(start::Bool, step::Bool, stop::Bool) = StepRange{Bool,Bool}(start, step, stop)
(:)(start::Int, step::Int, stop::Int) = StepRange{Int,Int}(start, step, stop)

first(r::OneTo{T}) where {T} = oneunit(T)
last(r::OneTo) = r.stop
first(r::SelfIndexedRange) = first(r.indices)
last(r::SelfIndexedRange) = last(r.indices)
first(r::StepRange) = r.start
last(r::StepRange) = r.stop

"`step(r)`: get the difference between one element of a range and the next."
step(r::StepRange) = r.step
step(::AbstractUnitRange{T}) where {T} = oneunit(T) - zero(T)
step(::AbstractUnitRange{Bool}) = true

# The step with all the precision that the range keeps.
step_hp(r::AbstractRange) = step(r)

isempty(r::OrdinalRange) = (first(r) != last(r)) & ((step(r) > zero(step(r))) != (last(r) > first(r)))

# A union of machine integers has no arithmetic of its own.
is_word_type(::Type{T}) where {T} = T <: BitInteger && isconcretetype(T)

const NarrowInteger = Union{Bool,SmallSigned,SmallUnsigned}

isempty(r::AbstractUnitRange) = first(r) > last(r)

function length(r::OrdinalRange{T}) where {T}
    start, stop, stride = first(r), last(r), step(r)
    if T <: NarrowInteger
        return isempty(r) ? 0 : Int(div(Int(stop) - Int(start), stride)) + 1
    elseif is_word_type(T) && stride isa BitInteger
        isempty(r) && return zero(T)
        stride > 0 && return div(unsigned(stop - start), unsigned(stride)) % T + oneunit(T)
        return div(unsigned(start - stop), unsigned(-stride)) % T + oneunit(T)
    end
    steps = Integer(div(stop - start, stride))
    return isempty(r) ? zero(steps) : steps + oneunit(steps)
end

function length(r::AbstractUnitRange{T}) where {T}
    T <: NarrowInteger && return Int(last(r)) - Int(first(r)) + 1
    n = Integer(last(r) - first(r) + oneunit(T))
    return last(r) < first(r) ? zero(n) : n
end

length(r::OneTo{T}) where {T} = T <: NarrowInteger ? Int(r.stop) : r.stop
length(r::SelfIndexedRange) = length(r.indices)

function Checked.checked_length(r::AbstractRange)
    n = length(r)
    wrapped = r isa OrdinalRange{<:BitInteger} && !isempty(r) && n <= 0
    wrapped && throw(OverflowError(string("the length of ", r, " does not fit in ", typeof(n))))
    return n
end

size(r::AbstractRange) = (length(r),)
axes(r::AbstractRange) = (OneTo(length(r)),)
axes(r::SelfIndexedRange) = (r.indices isa OneTo ? r.indices : IdentityUnitRange(r.indices),)
copy(r::AbstractRange) = r

@inline iterate(r::OrdinalRange) = isempty(r) ? nothing : (first(r), first(r))

@inline function iterate(r::OrdinalRange{T}, previous) where {T}
    previous == last(r) && return nothing
    next = is_word_type(T) && step(r) isa BitInteger ? previous + step(r) % T : convert(T, previous + step(r))
    return (next, next)
end

# The element at `i`, which may lie outside the range.
function unsafe_getindex(r::AbstractRange{T}, i::Integer) where {T}
    value = first(r) + (i - oneunit(i)) * step_hp(r)
    return is_word_type(T) && value isa BitInteger ? value % T : convert(T, value)
end

unsafe_getindex(r::OneTo{T}, i::Integer) where {T} = convert(T, i)
unsafe_getindex(r::SelfIndexedRange, i::Integer) = Int(i)

@inline function getindex(r::AbstractRange, i::Integer)
    i isa Bool && throw_invalid_index(i)
    @boundscheck has_position(r, i) || throw_boundserror(r, (i,))
    return unsafe_getindex(r, i)
end

# Whether `i` is an index of `r`, even if the length of `r` has wrapped around.
has_position(r::AbstractRange, i::Integer) = checkindex(Bool, axes(r)[1], i)
has_position(r::Union{UnitRange{T},StepRange{T}}, i::Integer) where {T<:Union{Int64,UInt64,Int128,UInt128}} =
    (i > 0) & !isempty(r) && i - oneunit(i) <= unsigned(length(r) - oneunit(T))

UnitRange{T}(r::AbstractUnitRange) where {T<:Real} = UnitRange{T}(first(r), last(r))
UnitRange(r::AbstractUnitRange) = UnitRange(first(r), last(r))
AbstractUnitRange{T}(r::AbstractUnitRange) where {T} =
    r isa AbstractUnitRange{T} ? r : r isa OneTo ? OneTo{T}(last(r)) : UnitRange{T}(r)
StepRange{T,S}(r::AbstractRange) where {T,S} = StepRange{T,S}(first(r), step(r), last(r))
StepRange{T}(r::AbstractRange) where {T} = StepRange{T,typeof(step(r))}(r)
StepRange(r::OrdinalRange{T,S}) where {T,S} = StepRange{T,S}(r)

function OrdinalRange{T,S}(r::OrdinalRange) where {T,S}
    r isa OrdinalRange{T,S} && return r
    return r isa AbstractUnitRange && T === S ? AbstractUnitRange{T}(r) : StepRange{T,S}(r)
end

convert(::Type{R}, r::AbstractRange) where {R<:AbstractRange} = r isa R ? r : R(r)::R

promote_rule(::Type{UnitRange{A}}, ::Type{<:AbstractUnitRange{B}}) where {A,B} = UnitRange{promote_type(A, B)}
promote_rule(::Type{OneTo{A}}, ::Type{R}) where {A,B,R<:AbstractUnitRange{B}} =
    R <: OneTo ? OneTo{promote_type(A, B)} : UnitRange{promote_type(A, B)}
promote_rule(::Type{StepRange{A,S}}, ::Type{<:OrdinalRange{B,R}}) where {A,S,B,R} =
    StepRange{promote_type(A, B),promote_type(S, R)}
