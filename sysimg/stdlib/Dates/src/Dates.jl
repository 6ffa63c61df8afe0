# Dates and times in the proleptic Gregorian calendar, without time zones or leap seconds.

"`Dates` has the types `Date`, `DateTime` and `Time`, the periods between them, and their text forms."
module Dates

import Base: +, -, *, /, ==, abs, ceil, convert, div, eps, floor, gcd, gcdx, hash, in, isfinite, isless,
    iszero, iterate, lcm, length, mod, one, parse, print, promote_rule, rem, round, show, sign, signbit, trunc,
    tryparse, typemax, typemin, zero

include("periods.jl")
include("compound_periods.jl")
include("calendar.jl")
include("moments.jl")
include("locales.jl")
include("queries.jl")
include("arithmetic.jl")
include("ranges.jl")
include("adjusters.jl")
include("rounding.jl")
include("epochs.jl")
include("formats.jl")
include("parsing.jl")
include("tokens.jl")

end
