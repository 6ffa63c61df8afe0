# Division of integers of different widths and signedness, at their limits.
attempt(f, @nospecialize(arguments...)) = try repr(f(arguments...)) catch e; string(nameof(typeof(e))) end
const EDGES = Any[typemin(Int8), Int8(7), 0xff, typemin(Int), -3, typemax(UInt), UInt(0)]
for op in (div, rem, mod, fld), x in EDGES
    foreach(y -> print(attempt(op, x, y), " "), EDGES)
    println()
end
