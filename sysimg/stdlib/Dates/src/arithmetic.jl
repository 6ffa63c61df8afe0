# Adding periods to dates and times, and taking differences.

+(x::TimeType) = x
-(a::T, b::T) where {T<:Dated} = a.instant.periods - b.instant.periods
-(a::Time, b::Time) = a.instant - b.instant
+(d::Date, t::Time) = DateTime(d, t)
+(t::Time, d::Date) = DateTime(d, t)

+(d::Date, p::Union{Week,Day}) = Date(UTD(value(d) + days(p)))
+(t::DateTime, p::FixedPeriod) = DateTime(UTM(value(t) + toms(p)))
+(t::Time, p::P) where {P<:TimePeriod} =
    Time(t.instant + Nanosecond(value(p) % (NANOSECONDS_PER_DAY ÷ unit_size(P)) * unit_size(P)))

# A day that the new month lacks becomes its last.
function +(x::Dated, p::P) where {P<:OtherPeriod}
    y, m, d = yearmonthday(x)
    years, m = fldmod(m - 1 + value(p) * unit_size(P), 12)
    y, m = y + years, m + 1
    return x + Day(totaldays(y, m, min(d, daysinmonth(y, m))) - days(x))
end

+(x::TimeType, c::CompoundPeriod) = foldl(+, c.periods; init = x)::typeof(x)
+(p::AnyPeriod, x::TimeType) = x + p
-(x::TimeType, p::AnyPeriod) = x + -p

# Within one sum the coarsest period applies first, however they are written.
+(x::TimeType, a::Period, b::Period, others::Period...) = x + +(a, b, others...)

for op in (:+, :-)
    @eval begin
        $op(A::AbstractArray{<:AbstractTime}, x::AbstractTime) = broadcast($op, A, x)
        $op(x::AbstractTime, A::AbstractArray{<:AbstractTime}) = broadcast($op, x, A)
        $op(::AbstractTime, ::Missing) = missing
        $op(::Missing, ::AbstractTime) = missing
    end
end
