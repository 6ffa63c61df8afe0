# Rational arithmetic with infinities and overflow, and conversion from floats.
attempt(f, @nospecialize(arguments...)) = try repr(f(arguments...)) catch e; string(nameof(typeof(e))) end
samples = (0 // 1, 3 // 4, -5 // 6, 1 // 0, typemax(Int) // 2)
for op in (+, -, *, /, rem, mod, div, fld, <, gcd, lcm), x in samples
    println(join((attempt(op, x, y) for y in (samples..., 2)), " "))
end
println([rationalize(T, x; tol) for T in (Int8, Int) for x in (0.1, -2.718281828, 200.5) for tol in (0, 1e-3, 0.1)])
println(1 // 3 < 1 / 3, " ", 1 // 3 > 1 / 3, " ", 1 // 4 == 0.25, " ", Rational(0.1), " ", (1 + 2im) // (3 - im))
