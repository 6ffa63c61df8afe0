# Adding periods to dates and times, rounding them, and ranges of them.

-(a::Dated, b::Dated) = -(map(t -> t.instant.periods, promote(a, b))...)
-(a::Time, b::Time) = a.instant - b.instant

# A day that the new month lacks becomes its last.
function +(date::Date, p::OtherPeriod)
    y, m, d = yearmonthday(date)
    years, new_month = fldmod(m - 1 + Int64(exact_size(p)), 12)
    return Date(y + years, new_month + 1, min(d, daysinmonth(y + years, new_month + 1)))
end
+(t::DateTime, p::OtherPeriod) = DateTime(Date(t) + p, Time(t))
+(date::Date, p::Union{Week,Day}) = Date(UTD(value(date) + days(p)))
+(t::DateTime, p::FixedPeriod) = DateTime(UTM(value(t) + toms(p)))
+(t::Time, p::TimePeriod) = Time(Nanosecond(value(t) + Int64(exact_size(p) % unit_size(Day))))
+(t::TimeType, compound::CompoundPeriod) = foldl(+, compound.periods; init = t)
+(p::AnyPeriod, t::TimeType) = t + p
-(t::TimeType, p::AnyPeriod) = t + -p
+(date::Date, time::Time) = DateTime(date, time)
+(time::Time, date::Date) = DateTime(date, time)

# In one sum the longest periods apply first, whatever the order in which they are written.
+(t::TimeType, a::Period, b::Period, others::Period...) = t + CompoundPeriod(a, b, others...)

for op in (:+, :-)
    @eval $op(items::AbstractArray{<:AbstractTime}, x::AbstractTime) = $op.(items, x)
    @eval $op(x::AbstractTime, items::AbstractArray{<:AbstractTime}) = $op.(x, items)
end

# Rounding counts from the start of the year 0, and for weeks from its first Monday.
const ROUNDING_EPOCH = DateTime(0)

function floor(t::T, p::Period) where {T<:Dated}
    value(p) >= 1 || throw(DomainError(p))
    if p isa OtherPeriod
        months = 12 * year(t) + month(t) - 1
        years, m = fldmod(months - mod(months, Int64(exact_size(p))), 12)
        return T(years, m + 1)
    end
    epoch = p isa Week ? ROUNDING_EPOCH + Day(2) : ROUNDING_EPOCH
    return T(epoch + floor(t - epoch, p))
end
floor(t::Time, p::TimePeriod) = Time(Nanosecond(floor(t.instant, p)))

const Roundable = Union{TimeType,FixedPeriod}

function floorceil(x::Roundable, p::Period)
    below = floor(x, p)
    return (below, below == x ? below : below + p)
end
ceil(x::Roundable, p::Period) = floorceil(x, p)[2]

function round(x::Roundable, p::Period, mode::RoundingMode = RoundNearestTiesUp)
    below, above = floorceil(x, p)
    mode === RoundDown && return below
    mode === RoundUp && return above
    mode === RoundNearestTiesUp || throw(DomainError(p))
    return 2 * tons(x - below) < tons(p isa OtherPeriod ? above - below : p) ? below : above
end

floor(x::Roundable, ::Type{P}) where {P<:Period} = floor(x, P(1))
ceil(x::Roundable, ::Type{P}) where {P<:Period} = ceil(x, P(1))
round(x::Roundable, ::Type{P}, mode::RoundingMode = RoundNearestTiesUp) where {P<:Period} = round(x, P(1), mode)
trunc(t::TimeType, ::Type{P}) where {P<:Period} = floor(t, P)

# Each element is computed from the start, since steps of months do not add up: the 31st comes back after February.
const TimeRange = StepRange{<:TimeType,<:Period}

(::Colon)(start::Date, stop::Date) = start:Day(1):stop
(::Colon)(start::T, step::Period, stop::T) where {T<:TimeType} = StepRange(start, step, stop)
(::Colon)(start::P, step::Period, stop::P) where {P<:Period} = StepRange(start, step, stop)

# The number of whole steps from `start` that do not pass `stop`.
function step_count(start::TimeType, step::Period, stop::TimeType)
    step isa FixedPeriod && return Int(fld(exact_size(stop - start), exact_size(step)))
    count = (12 * (year(stop) - year(start)) + month(stop) - month(start)) ÷ Int(exact_size(step))
    landing = start + step * count
    return count - (signbit(step) ? landing < stop : landing > stop)
end

function Base.steprange_last(start::T, step::Period, stop::T) where {T<:TimeType}
    iszero(step) && throw(ArgumentError("step cannot be zero"))
    (signbit(step) ? stop > start : stop < start) && return signbit(step) ? start + eps(T) : start - eps(T)
    return start + step * step_count(start, step, stop)
end

Base.length(r::TimeRange) = isempty(r) ? 0 : step_count(r.start, r.step, r.stop) + 1
Base.length(r::StepRange{<:Period,<:Period}) = isempty(r) ? 0 : div(r.stop - r.start, r.step) + 1
Base.iterate(r::TimeRange, (i, count) = (0, length(r))) = i < count ? (r.start + r.step * i, (i + 1, count)) : nothing
Base.getindex(r::TimeRange, i::Int) = (checkbounds(r, i); r.start + r.step * (i - 1))
Base.in(t::T, r::StepRange{T,<:Period}) where {T<:TimeType} = (i = step_count(r.start, r.step, t) + 1; 1 <= i <= length(r) && r[i] == t)
