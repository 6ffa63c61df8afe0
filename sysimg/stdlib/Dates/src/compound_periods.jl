# Sums of periods in different units.

export canonicalize

const UNITS = (Year, Quarter, Month, Week, Day, Hour, Minute, Second, Millisecond, Microsecond, Nanosecond)

"`Dates.CompoundPeriod(periods...)`: a sum of periods, with one for each unit that it uses, the coarsest first."
struct CompoundPeriod <: AbstractTime
    periods::Vector{Period}

    function CompoundPeriod(parts::AbstractVector{<:Period})
        merged = Period[]
        for U in UNITS
            total = 0
            for p in parts
                p isa U && (total += value(p)::Int64)
            end
            total == 0 || push!(merged, U(total))
        end
        return new(merged)
    end
end
CompoundPeriod(parts::Period...) = CompoundPeriod(Period[parts...])

const AnyPeriod = Union{Period,CompoundPeriod}

"`Dates.periods(compound)`: the parts of a `CompoundPeriod`."
periods(c::CompoundPeriod) = c.periods
periods(p::Period) = Period[p]

convert(::Type{CompoundPeriod}, p::Period) = CompoundPeriod(p)
convert(::Type{P}, c::CompoundPeriod) where {P<:Period} =
    isconcretetype(P) ? sum(p -> convert(P, p), c.periods; init = P(0))::P : throw(MethodError(convert, (P, c)))
(::Type{P})(c::CompoundPeriod) where {P<:Period} = convert(P, c)

zero(::Union{CompoundPeriod,Type{CompoundPeriod}}) = CompoundPeriod()
+(c::CompoundPeriod) = c
-(c::CompoundPeriod) = CompoundPeriod(Period[-p for p in c.periods])
+(a::AnyPeriod, b::AnyPeriod) = CompoundPeriod(Period[periods(a); periods(b)])
-(a::AnyPeriod, b::AnyPeriod) = a + -b

for f in (:days, :seconds, :toms, :tons)
    @eval $f(c::CompoundPeriod) = sum(p -> Float64($f(p)), c.periods; init = 0.0)
end

# The exact length, as months and nanoseconds.
function totals(x::AnyPeriod)
    months = nanoseconds = Int128(0)
    for p in periods(x)
        p isa OtherPeriod ? (months += exact_size(p)::Int128) : (nanoseconds += exact_size(p)::Int128)
    end
    return months, nanoseconds
end

function mean_nanoseconds(x::AnyPeriod)
    months, nanoseconds = totals(x)
    return months * NANOSECONDS_PER_MEAN_MONTH + nanoseconds
end

for (A, B) in ((CompoundPeriod, CompoundPeriod), (CompoundPeriod, Period), (Period, CompoundPeriod))
    @eval ==(a::$A, b::$B) = totals(a) == totals(b)
    @eval isless(a::$A, b::$B) = mean_nanoseconds(a) < mean_nanoseconds(b)
end

function hash(c::CompoundPeriod, h::UInt)
    months, nanoseconds = totals(c)
    months == 0 && return hash(nanoseconds, h + FIXED_HASH_SEED)
    return hash(months, (nanoseconds == 0 ? h : hash(nanoseconds, h)) + CALENDAR_HASH_SEED)
end

function split_into!(parts::Vector{Period}, total::Int128, units::Tuple)
    for U in units
        count, total = divrem(total, Int128(unit_size(U)))
        push!(parts, U(count))
    end
    return parts
end

"`canonicalize(period)`: the same length of time as a `CompoundPeriod` in the largest units that fit."
function canonicalize(x::AnyPeriod)
    months, nanoseconds = totals(x)
    quarters = filter(p -> p isa Quarter, periods(x))  # Julia leaves these as they are
    parts = split_into!(quarters, months - totals(CompoundPeriod(quarters))[1], (Year, Month))
    return CompoundPeriod(split_into!(parts, nanoseconds, UNITS[4:end]))
end

show(io::IO, c::CompoundPeriod) = isempty(c.periods) ? print(io, "empty period") : join(io, c.periods, ", ")
