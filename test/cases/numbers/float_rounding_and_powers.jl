# Rounding to digits, remainders, integer powers, and angles with exact results.
println([round(1234.5678; digits) for digits in -4:5], [round(0.012345; sigdigits) for sigdigits in 1:4])
println(floor(2.675; digits = 2), " ", ceil(1.0e-310; digits = 312), " ", round(pi; digits = 3, base = 2))
println([(rem(x, y), mod(x, y), div(x, y), fld(x, y), cld(x, y)) for x in (5.5, -5.5, -0.0) for y in (2.0, -2.0, Inf)])
println([x^n for x in (1.1, -2.5, 10.0) for n in (-3, 0, 4, 7, 23)])
println(map(sind, (0, 30, 90, 180, -180, 390)), map(cospi, (0.5, 1, 1.5, -2.0)), tand(45), " ", cbrt(27.0), " ", mod2pi(100.0))
println(Float32(0.1, RoundDown), " ", Float64(pi, RoundUp), " ", pi < Float64(pi), " ", MathConstants.golden < 1.618033988749895)
