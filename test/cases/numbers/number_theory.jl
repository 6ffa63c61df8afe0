# Modular inverses, binomials, powers and digits.
attempt(f, @nospecialize(arguments...)) = try repr(f(arguments...)) catch e; string(nameof(typeof(e))) end
println([attempt(invmod, n, m) for n in (3, -3, 0x07) for m in (1, 10, -10, 9, 0xfb)], invmod(Int8(3)))
println([attempt(binomial, n, k) for n in (-5, 0, 10, 66, 67) for k in (-1, 0, 3, 33)])
println(gcdx(240, -46), gcdx(12, 18, 27), powermod(7, -5, 13), " ", nextprod((2, 3), 1000), " ", nextpow(3, 82), " ", prevpow(10, 999.5))
println(digits(-123), digits(77; base = -3), ndigits(-77; base = -3), " ", isqrt(typemax(UInt128)))
