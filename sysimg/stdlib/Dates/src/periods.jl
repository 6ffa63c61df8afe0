# Periods: whole numbers of one unit of time. Weeks and shorter units have fixed lengths; months and longer ones do not.

abstract type AbstractTime end

"`Period` is the supertype of `Year`, `Day`, `Second` and the other lengths of time."
abstract type Period <: AbstractTime end
"`DatePeriod` is the supertype of the periods from `Year` to `Day`."
abstract type DatePeriod <: Period end
"`TimePeriod` is the supertype of the periods from `Hour` to `Nanosecond`."
abstract type TimePeriod <: Period end

# `unit_size` is in months for the first three, and in nanoseconds for the others.
for (P, size) in (:Year => 12, :Quarter => 3, :Month => 1, :Week => 604800 * 10^9, :Day => 86400 * 10^9, :Hour => 3600 * 10^9,
                  :Minute => 60 * 10^9, :Second => 10^9, :Millisecond => 10^6, :Microsecond => 10^3, :Nanosecond => 1)
    @eval begin
        struct $P <: $(P in (:Year, :Quarter, :Month, :Week, :Day) ? DatePeriod : TimePeriod)
            value::Int64
            $P(n::Number) = new(n)
        end
        unit_size(::Type{$P}) = $size
        unit_name(::Type{$P}) = $(lowercase(String(P)))
    end
    Docs.record!(Dates, P, "`$P(n)` is a period of `n` $(lowercase(String(P)))s; `$P(t)` is that part of a date or time.")
end

const OtherPeriod = Union{Year,Quarter,Month}
const FixedPeriod = Union{Week,Day,Hour,Minute,Second,Millisecond,Microsecond,Nanosecond}
const PERIOD_TYPES = (Year, Quarter, Month, Week, Day, Hour, Minute, Second, Millisecond, Microsecond, Nanosecond)

(::Type{P})(text::AbstractString) where {P<:Period} = P(parse(Int64, text))
(::Type{P})(p::Period) where {P<:Period} = convert(P, p)

"`Dates.value(x)` is the number of units in a period, or since the start of the calendar for a date or time."
value(p::Period) = p.value

Base.Broadcast.broadcastable(x::AbstractTime) = Ref(x)
string(p::Period) = string(value(p), ' ', unit_name(typeof(p)), abs(value(p)) == 1 ? "" : "s")
print(io::IO, p::Period) = print(io, string(p))
show(io::IO, ::MIME"text/plain", p::Period) = print(io, p)
show(io::IO, p::Period) = print(io, typeof(p), '(', value(p), ')')
Base.typeinfo_implicit(::Type{P}) where {P<:Period} = isconcretetype(P)

zero(::Union{P,Type{P}}) where {P<:Period} = P(0)
one(::Union{P,Type{P}}) where {P<:Period} = 1
typemin(::Type{P}) where {P<:Period} = P(typemin(Int64))
typemax(::Type{P}) where {P<:Period} = P(typemax(Int64))
isfinite(::Union{P,Type{P}}) where {P<:Period} = true
iszero(p::Period) = iszero(value(p))
sign(p::Period) = sign(value(p))
signbit(p::Period) = signbit(value(p))
abs(p::P) where {P<:Period} = P(abs(value(p)))
-(p::P) where {P<:Period} = P(-value(p))
+(p::AbstractTime) = p

for Family in (OtherPeriod, FixedPeriod)
    @eval begin
        function convert(::Type{P}, p::Q) where {P<:$Family,Q<:$Family}
            p isa P && return p
            unit_size(Q) >= unit_size(P) || return P(exact_quotient(value(p), unit_size(P) ÷ unit_size(Q)))
            return P(Int64(widemul(value(p), unit_size(Q) ÷ unit_size(P))))
        end
        promote_rule(::Type{P}, ::Type{Q}) where {P<:$Family,Q<:$Family} =
            isconcretetype(P) && isconcretetype(Q) ? (unit_size(P) < unit_size(Q) ? P : Q) : Union{}
        ==(p::$Family, q::$Family) = exact_size(p) == exact_size(q)
        isless(p::$Family, q::$Family) = exact_size(p) < exact_size(q)
    end
end

exact_quotient(n::Integer, d::Integer) = n % d == 0 ? n ÷ d : throw(InexactError(:divexact, Int, n / d))
exact_size(p::Period) = widemul(value(p), unit_size(typeof(p)))

==(p::Period, q::Period) = iszero(p) && iszero(q)
hash(p::Period, h::UInt) = hash(exact_size(p), h + (p isa OtherPeriod && !iszero(p)))

for op in (:+, :-, :rem, :mod, :gcd, :lcm)
    @eval $op(p::P, q::P) where {P<:Period} = P($op(value(p), value(q)))
end
for op in (:rem, :mod, :gcd, :lcm, :/)
    @eval $op(p::Period, q::Period) = $op(promote(p, q)...)
end
/(p::P, q::P) where {P<:Period} = value(p) / value(q)
/(p::P, x::Real) where {P<:Period} = P(value(p) / x)
*(p::P, x::Real) where {P<:Period} = P(value(p) * x)
*(x::Real, p::Period) = p * x
*(a::AbstractArray, p::Period) = a .* p
*(p::Period, a::AbstractArray) = p .* a
div(p::P, x::Real, mode::RoundingMode) where {P<:Period} = P(div(value(p), Int64(x), mode))
div(p::Period, q::Period, mode::RoundingMode) = div(map(value, promote(p, q))..., mode)

function gcdx(p::P, q::P) where {P<:Period}
    divisor, u, v = gcdx(value(p), value(q))
    return (P(divisor), u, v)
end

# Lengths in common units. A month counts as a twelfth of the mean Gregorian year.
tons(p::FixedPeriod) = value(p) * unit_size(typeof(p))
tons(p::OtherPeriod) = 86400e9 * days(p)
toms(p::FixedPeriod) = p isa Union{Microsecond,Nanosecond} ? div(tons(p), 10^6, RoundNearest) : value(convert(Millisecond, p))
toms(p::OtherPeriod) = 86400000.0 * days(p)
days(p::FixedPeriod) = Int64(exact_size(p) ÷ unit_size(Day))
days(p::OtherPeriod) = 365.2425 * (Int64(exact_size(p)) / 12)
seconds(p::Period) = toms(p) / 1000

function floor(p::FixedPeriod, precision::P) where {P<:FixedPeriod}
    value(precision) >= 1 || throw(DomainError(precision))
    return P(Int64(fld(exact_size(p), exact_size(precision))) * value(precision))
end
