# A value inside an expression keeps its meaning when the expression is printed, as does a tuple with keywords.
z = 1 + 2im
println(:($z - $z), "   ", :(2 * $z), "   ", :(f($z)), "   ", :((a,; b)), "   ", :((a, b; c)), "   ", :(≈(a, b, atol = 1)))
