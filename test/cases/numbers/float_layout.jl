# Stepping, rounding and taking apart floats at the edges of their range.
attempt(f, @nospecialize(arguments...)) = try repr(f(arguments...)) catch e; string(nameof(typeof(e))) end
for x in (0.0, -0.0, 5.0e-324, 2.5, -2.5, 0.49999999999999994, floatmax(), Inf, NaN)
    println(join((attempt(f, x) for f in (nextfloat, prevfloat, eps, exponent, significand, frexp, modf, issubnormal, Int, sign)), " "))
    println([round(x, mode) for mode in (RoundNearest, RoundNearestTiesAway, RoundNearestTiesUp, RoundFromZero)])
end
