# Ranges of dates, times and periods.
# Every element is reckoned from the start, so that a range from 31 January does not stay on the 28th after February.

const TimeRange = StepRange{<:TimeType,<:Period}

(::Colon)(start::Date, stop::Date) = start:Day(1):stop
Base.RangeStepStyle(::Type{<:OrdinalRange{<:TimeType,<:FixedPeriod}}) = Base.RangeStepRegular()

# How many whole steps lead from `start` towards `stop` without passing it. Negative if they lead away.
steps_between(start::TimeType, step::FixedPeriod, stop::TimeType) =
    Int64(fld(exact_size(stop - start), exact_size(step)))

function steps_between(start::Dated, step::OtherPeriod, stop::Dated)
    (y1, m1), (y2, m2) = yearmonth(start), yearmonth(stop)
    count = fld(12 * (y2 - y1) + m2 - m1, value(Month(step)))
    reached = start + count * step
    return count - (value(step) > 0 ? reached > stop : reached < stop)
end

Base.last_step_before(start::T, step::Period, stop::T) where {T<:TimeType} =
    start + steps_between(start, step, stop) * step

length(r::TimeRange) = isempty(r) ? 0 : steps_between(r.start, r.step, r.stop) + 1
iterate(r::TimeRange, (i, count)::Tuple{Int,Int} = (0, length(r))) =
    i < count ? (r.start + i * r.step, (i + 1, count)) : nothing

function in(x::T, r::StepRange{T,<:Period}) where {T<:TimeType}
    i = steps_between(r.start, r.step, x)
    return 0 <= i < length(r) && r.start + i * r.step == x
end

for op in (:+, :-)
    @eval $op(r::StepRange{<:TimeType,<:Period}, p::Period) = $op(r.start, p):r.step:$op(r.stop, p)
    @eval Base.Broadcast.broadcasted(::typeof($op), r::StepRange{P,P}, p::P) where {P<:Period} =
        $op(r.start, p):r.step:$op(r.stop, p)
end
+(p::Period, r::StepRange{<:TimeType,<:Period}) = r + p
*(p::Period, r::OrdinalRange{<:Integer}) = (p * first(r)):(p * step(r)):(p * last(r))
*(r::OrdinalRange{<:Integer}, p::Period) = p * r
