# BigInt and BigFloat, their hashes, and passing them to GMP.
println(allequal(hash, (2^62, 2.0^62, big(2)^62, big(2.0)^62, 2^62 // 1, complex(2^62), Int128(2)^62)))
println(allequal(hash, (big(3)^50, big(3.0)^50, Int128(3)^50)), " ", allequal(hash, (-0.375, -3 // 8, big(-0.375))))
x = big(7)^80
println(divrem(-x, 10^9), " ", x >> 200, " ", -x & 0xff, " ", Float64(x), " ", x % Int, " ", ndigits(x), " ", sum(digits(x)))
y = x + 1
ccall((:__gmpz_pow_ui, "libgmp.so.10"), Cvoid, (Ref{BigInt}, Ref{BigInt}, Culong), y, x, 20)
println(y == x^20, " ", Base.GMP.MPZ.mul!(y, x) == x^21)
println(setprecision(() -> sqrt(big(2)), 64), " ", big(1) / 3, " ", big"1e-5", " ", BigFloat(pi; precision = 20), " ", big(1.0e6))
