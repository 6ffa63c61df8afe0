# Sums of periods of different units.

"`CompoundPeriod(periods...)` is a sum of periods, held from the longest unit to the shortest."
struct CompoundPeriod <: AbstractTime
    periods::Vector{Period}

    function CompoundPeriod(parts::Vector{<:Period})
        totals = Period[P(sum(value(p) for p in parts if p isa P; init = 0)) for P in PERIOD_TYPES]
        return new(filter!(!iszero, totals))
    end
end
CompoundPeriod(parts::Period...) = CompoundPeriod(Period[parts...])
convert(::Type{CompoundPeriod}, p::Period) = CompoundPeriod(p)

const AnyPeriod = Union{Period,CompoundPeriod}

"`Dates.periods(x)` lists the parts of a `CompoundPeriod`."
periods(compound::CompoundPeriod) = compound.periods
periods(p::Period) = Period[p]

+(a::AnyPeriod, b::AnyPeriod) = CompoundPeriod(Period[periods(a); periods(b)])
-(compound::CompoundPeriod) = CompoundPeriod(Period[-p for p in compound.periods])
-(a::AnyPeriod, b::AnyPeriod) = a + -b
zero(::Union{CompoundPeriod,Type{CompoundPeriod}}) = CompoundPeriod()
iszero(compound::CompoundPeriod) = totals(compound) == (0, 0)

# The months, and the nanoseconds.
totals(x::AnyPeriod) = map(Family -> sum(exact_size(p) for p in periods(x) if p isa Family; init = Int128(0)), (OtherPeriod, FixedPeriod))

==(a::CompoundPeriod, b::AnyPeriod) = totals(a) == totals(b)
==(a::Period, b::CompoundPeriod) = b == a
isless(a::CompoundPeriod, b::AnyPeriod) = tons(a) < tons(b)
isless(a::Period, b::CompoundPeriod) = tons(a) < tons(b)

function hash(compound::CompoundPeriod, h::UInt)
    months, nanoseconds = totals(compound)
    return iszero(months) ? hash(nanoseconds, h) : iszero(nanoseconds) ? hash(months, h + 1) : hash(months, hash(nanoseconds, h))
end

for f in (:tons, :toms, :days)
    @eval $f(compound::CompoundPeriod) = sum(p -> float($f(p)), compound.periods; init = 0.0)
end
convert(::Type{P}, compound::CompoundPeriod) where {P<:Period} = sum(p -> convert(P, p), compound.periods; init = P(0))

"`canonicalize(period)` rewrites a period with the longest units that fit, such as 90 minutes as 1 hour, 30 minutes."
function canonicalize(x::AnyPeriod)
    parts = Period[]
    for (total, units) in zip(totals(x), ((Year, Month), PERIOD_TYPES[4:end]))
        for P in units
            count, total = divrem(total, unit_size(P))
            push!(parts, P(count))
        end
    end
    return CompoundPeriod(parts)
end

string(compound::CompoundPeriod) = isempty(compound.periods) ? "empty period" : join(compound.periods, ", ")
show(io::IO, compound::CompoundPeriod) = print(io, string(compound))
