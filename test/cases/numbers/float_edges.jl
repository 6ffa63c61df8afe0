# Floats at the edges: exact comparison with integers, stepping, rounding and taking apart.
attempt(f, arguments...) = try repr(f(arguments...)) catch e; string(nameof(typeof(e))) end
for n in (2^53 + 1, typemax(Int), typemin(Int), typemax(UInt), typemax(UInt128), Int32(16777217)), F in (Float16, Float32, Float64)
    println(Int.((n == F(n), n < F(n), n <= F(n), F(n) < n, F(n) <= n, hash(n) == hash(F(n)))))
end
for x in (0.0, -0.0, 5.0e-324, 2.5, -2.5, 0.49999999999999994, floatmax(), Inf, NaN, 1.5f0, Float16(-6.0e-8))
    println(join((attempt(f, x) for f in (nextfloat, prevfloat, eps, exponent, significand, frexp, modf, issubnormal, Int, sign)), " "))
    println([round(x, mode) for mode in (RoundNearest, RoundNearestTiesAway, RoundNearestTiesUp, RoundFromZero)])
end
println([round(1234.5678; digits) for digits in -4:5], [round(0.012345; sigdigits) for sigdigits in 1:4])
println(floor(2.675; digits = 2), " ", ceil(1.0e-310; digits = 312), " ", round(pi; digits = 3, base = 2))
println([(rem(x, y), mod(x, y), div(x, y), fld(x, y), cld(x, y)) for x in (5.5, -5.5, -0.0) for y in (2.0, -2.0, Inf)])
println([x^n for x in (1.1, -2.5, 10.0) for n in (-3, 0, 4, 7, 23)])
println(map(sind, (0, 30, 90, 180, -180, 390)), map(cospi, (0.5, 1, 1.5, -2.0)), tand(45), " ", cbrt(27.0), " ", mod2pi(100.0))
println(Float32(0.1, RoundDown), " ", Float64(pi, RoundUp), " ", pi < Float64(pi), " ", MathConstants.golden < 1.618033988749895)
