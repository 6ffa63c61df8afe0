# Rationals, big numbers and number theory, with overflow and infinities.
attempt(f, arguments...) = try repr(f(arguments...)) catch e; string(nameof(typeof(e))) end
samples = (0 // 1, 3 // 4, -5 // 6, 1 // 0, typemax(Int) // 2)
for op in (+, -, *, /, rem, mod, div, fld, <, gcd, lcm), x in samples
    println(join((attempt(op, x, y) for y in (samples..., 2)), " "))
end
println([rationalize(T, x; tol) for T in (Int8, Int) for x in (0.1, -2.718281828, 200.5) for tol in (0, 1e-3, 0.1)])
println(1 // 3 < 1 / 3, " ", 1 // 3 > 1 / 3, " ", 1 // 4 == 0.25, " ", Rational(0.1), " ", (1 + 2im) // (3 - im))
println(allequal(hash, (2^62, 2.0^62, big(2)^62, big(2.0)^62, 2^62 // 1, complex(2^62), Int128(2)^62)))
println(allequal(hash, (big(3)^50, big(3.0)^50, Int128(3)^50)), " ", allequal(hash, (-0.375, -3 // 8, big(-0.375))))
println([attempt(invmod, n, m) for n in (3, -3, 0x07) for m in (1, 10, -10, 9, 0xfb)], invmod(Int8(3)))
println([attempt(binomial, n, k) for n in (-5, 0, 10, 66, 67) for k in (-1, 0, 3, 33)])
println(gcdx(240, -46), gcdx(12, 18, 27), powermod(7, -5, 13), " ", nextprod((2, 3), 1000), " ", nextpow(3, 82), " ", prevpow(10, 999.5))
println(digits(-123), digits(77; base = -3), ndigits(-77; base = -3), " ", isqrt(typemax(UInt128)))
x = big(7)^80
println(divrem(-x, 10^9), " ", x >> 200, " ", -x & 0xff, " ", Float64(x), " ", x % Int, " ", ndigits(x), " ", sum(digits(x)))
y = x + 1
ccall((:__gmpz_pow_ui, "libgmp.so.10"), Cvoid, (Ref{BigInt}, Ref{BigInt}, Culong), y, x, 20)
println(y == x^20, " ", Base.GMP.MPZ.mul!(y, x) == x^21)
println(setprecision(() -> sqrt(big(2)), 64), " ", big(1) / 3, " ", big"1e-5", " ", BigFloat(pi; precision = 20), " ", big(1.0e6))
