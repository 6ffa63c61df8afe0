# Periods: whole numbers of one unit of time.

export Period, DatePeriod, TimePeriod

abstract type AbstractTime end
Base.Broadcast.broadcastable(x::AbstractTime) = Ref(x)
Base.OrderStyle(::Type{<:AbstractTime}) = Base.Ordered()
Base.ArithmeticStyle(::Type{<:AbstractTime}) = Base.ArithmeticWraps()
isfinite(::Union{T,Type{T}}) where {T<:AbstractTime} = true

"`Period` is the supertype of lengths of time that are counted in one unit."
abstract type Period <: AbstractTime end
"`DatePeriod` is the supertype of `Year`, `Quarter`, `Month`, `Week` and `Day`."
abstract type DatePeriod <: Period end
"`TimePeriod` is the supertype of the periods from `Hour` to `Nanosecond`."
abstract type TimePeriod <: Period end

for (name, unit) in (:Year => "year", :Quarter => "quarter", :Month => "month", :Week => "week", :Day => "day",
                     :Hour => "hour", :Minute => "minute", :Second => "second", :Millisecond => "millisecond",
                     :Microsecond => "microsecond", :Nanosecond => "nanosecond")
    parent = name in (:Year, :Quarter, :Month, :Week, :Day) ? DatePeriod : TimePeriod
    @eval begin
        export $name
        @doc $("`$name(n)`: a period of `n` $(unit)s. Given a date or a time, its $unit as a period.")
        struct $name <: $parent
            value::Int64
            $name(count::Number) = new(count)
        end
        $name(text::AbstractString) = $name(parse(Int64, text))
        unit_name(::$name) = $unit
    end
end

# A fixed period is always equally long. The others depend on the calendar, and convert only among themselves.
const FixedPeriod = Union{Week,Day,Hour,Minute,Second,Millisecond,Microsecond,Nanosecond}
const OtherPeriod = Union{Year,Quarter,Month}

const NANOSECONDS_PER_DAY = 86_400_000_000_000
const MILLISECONDS_PER_DAY = 86_400_000
const NANOSECONDS_PER_MEAN_MONTH = 2_629_746_000_000_000

# The length of a unit in the finest one of its kind: months or nanoseconds.
unit_size(::Type{Year}) = 12
unit_size(::Type{Quarter}) = 3
unit_size(::Type{Month}) = 1
unit_size(::Type{Week}) = 7 * NANOSECONDS_PER_DAY
unit_size(::Type{Day}) = NANOSECONDS_PER_DAY
unit_size(::Type{Hour}) = 3_600_000_000_000
unit_size(::Type{Minute}) = 60_000_000_000
unit_size(::Type{Second}) = 1_000_000_000
unit_size(::Type{Millisecond}) = 1_000_000
unit_size(::Type{Microsecond}) = 1_000
unit_size(::Type{Nanosecond}) = 1

"`Dates.value(x)`: the number of units in a period, or the days, milliseconds or nanoseconds behind a date or time."
value(p::Period) = p.value

exact_size(p::Period) = Int128(value(p)) * unit_size(typeof(p))

"`Dates.default(P)`: the value that a constructor gives to a part of type `P` that was left out."
default(::Union{P,Type{P}}) where {P<:DatePeriod} = P(1)
default(::Union{P,Type{P}}) where {P<:TimePeriod} = P(0)

print(io::IO, p::Period) = print(io, value(p), ' ', unit_name(p), abs(value(p)) == 1 ? "" : "s")
show(io::IO, ::MIME"text/plain", p::Period) = print(io, p)
show(io::IO, p::Period) = print(io, typeof(p), '(', value(p), ')')
Base.typeinfo_implicit(::Type{P}) where {P<:Period} = isconcretetype(P)

zero(::Union{P,Type{P}}) where {P<:Period} = P(0)
one(::Union{P,Type{P}}) where {P<:Period} = 1
typemin(::Union{P,Type{P}}) where {P<:Period} = P(typemin(Int64))
typemax(::Union{P,Type{P}}) where {P<:Period} = P(typemax(Int64))
iszero(p::Period) = value(p) == 0
sign(p::Period) = sign(value(p))
signbit(p::Period) = signbit(value(p))
abs(p::P) where {P<:Period} = P(abs(value(p)))

(::Type{P})(p::Period) where {P<:Period} = convert(P, p)::P

function rescale(::Type{P}, p::Q) where {P,Q}
    if unit_size(Q) >= unit_size(P)
        count, overflowed = Base.Checked.mul_with_overflow(value(p), unit_size(Q) ÷ unit_size(P))
        overflowed || return P(count)
    else
        count, rest = divrem(value(p), unit_size(P) ÷ unit_size(Q))
        rest == 0 && return P(count)
    end
    throw(InexactError(:convert, P, p))
end

for Kind in (FixedPeriod, OtherPeriod)
    @eval begin
        convert(::Type{P}, p::$Kind) where {P<:$Kind} = p isa P ? p : rescale(P, p)
        promote_rule(::Type{P}, ::Type{Q}) where {P<:$Kind,Q<:$Kind} =
            !(isconcretetype(P) && isconcretetype(Q)) ? Union{} : unit_size(P) < unit_size(Q) ? P : Q
        ==(a::$Kind, b::$Kind) = typeof(a) === typeof(b) ? a === b : exact_size(a) == exact_size(b)
        isless(a::$Kind, b::$Kind) = typeof(a) === typeof(b) ? value(a) < value(b) : exact_size(a) < exact_size(b)
    end
end

const FIXED_HASH_SEED, CALENDAR_HASH_SEED = 0x5c1d8e0f3a7b9246, 0x91e3b6a7402dc58f

==(a::FixedPeriod, b::OtherPeriod) = iszero(a) && iszero(b)
==(a::OtherPeriod, b::FixedPeriod) = b == a
hash(p::FixedPeriod, h::UInt) = hash(exact_size(p), h + FIXED_HASH_SEED)
hash(p::OtherPeriod, h::UInt) = iszero(p) ? hash(Day(0), h) : hash(exact_size(p), h + CALENDAR_HASH_SEED)

+(p::Period) = p
-(p::P) where {P<:Period} = P(-value(p))
for f in (:+, :-, :rem, :mod, :gcd, :lcm)
    @eval $f(a::P, b::P) where {P<:Period} = P($f(value(a), value(b)))
end
*(p::P, x::Real) where {P<:Period} = P(value(p) * x)
*(x::Real, p::Period) = p * x
*(A::AbstractArray, p::Period) = A .* p
*(p::Period, A::AbstractArray) = p .* A
/(A::AbstractArray, p::Period) = A ./ p
/(p::P, x::Real) where {P<:Period} = P(value(p) / x)
div(p::P, x::Real, mode::RoundingMode) where {P<:Period} = P(div(value(p), Int64(x), mode))
rem(p::P, x::Real) where {P<:Period} = P(rem(value(p), Int64(x)))
mod(p::P, x::Real) where {P<:Period} = P(mod(value(p), Int64(x)))

# The counts of two periods in the finer of their units.
common_counts(a::Period, b::Period) = map(value, promote(a, b))

/(a::Period, b::Period) = /(common_counts(a, b)...)
div(a::Period, b::Period, mode::RoundingMode) = div(common_counts(a, b)..., mode)
for f in (:rem, :mod, :gcd, :lcm)
    @eval $f(a::Period, b::Period) = $f(promote(a, b)...)
end

function gcdx(a::P, b::P) where {P<:Period}
    divisor, x, y = gcdx(value(a), value(b))
    return (P(divisor), x, y)
end

# The length of `p` in the unit `U`. A coarse unit counts whole ones, and a month has its mean length.
count_in(::Type{U}, p::P) where {U,P<:FixedPeriod} =
    unit_size(P) >= unit_size(U) ? value(p) * (unit_size(P) ÷ unit_size(U)) : value(p) ÷ (unit_size(U) ÷ unit_size(P))
count_in(::Type{U}, p::P) where {U,P<:OtherPeriod} =
    value(p) * (unit_size(P) * NANOSECONDS_PER_MEAN_MONTH / unit_size(U))

"`Dates.days(period)`: the length of a period in days."
days(p::Period) = count_in(Day, p)
"`Dates.seconds(period)`: the length of a period in seconds."
seconds(p::Period) = count_in(Second, p)
seconds(p::Union{Millisecond,Microsecond,Nanosecond}) = value(p) / (unit_size(Second) ÷ unit_size(typeof(p)))
"`Dates.toms(period)`: the length of a period in milliseconds."
toms(p::Period) = count_in(Millisecond, p)
toms(p::Union{Microsecond,Nanosecond}) = div(value(p), unit_size(Millisecond) ÷ unit_size(typeof(p)), RoundNearest)
"`Dates.tons(period)`: the length of a period in nanoseconds."
tons(p::Period) = count_in(Nanosecond, p)

Base.sleep(p::Period) = sleep(seconds(p))
Base.Timer(delay::Period; interval::Period = Second(0), options...) =
    Timer(seconds(delay); interval = seconds(interval), options...)
Base.Timer(callback::Function, delay::Period; interval::Period = Second(0), options...) =
    Timer(callback, seconds(delay); interval = seconds(interval), options...)
Base.timedwait(test, timeout::Period; pollint::Period = Millisecond(100)) =
    timedwait(test, seconds(timeout); pollint = seconds(pollint))
