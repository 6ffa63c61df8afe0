# Complex functions at infinities, NaN and signed zeros.
rounded(z::Complex) = round(z; digits = 6)
attempt(f, z) = try rounded(f(z)) catch error; nameof(typeof(error)) end

points = [complex(x, y) for x in (0.0, -2.0, Inf, -Inf, NaN) for y in (-0.0, 0.5, Inf, -Inf)]
for f in (exp, exp2, expm1, sin, tan, sinh, tanh, asin, acos, atan, asinh, acosh, atanh, sinpi)
    println(f, ": ", join(attempt.(f, points), ", "))
end
println(join(attempt.((asin, acos, atanh, exp), complex(0.0, NaN)), ", "))
println(cos(complex(Inf, Inf)), ", ", cosh(complex(Inf, NaN)), ", ", expm1(complex(800.0, 2.0)))
println(complex(Inf, 0.0)^2.0, ", ", 2.0^complex(Inf, 2.0), ", ", complex(Inf, Inf)^(1.0 + 1.0im))
