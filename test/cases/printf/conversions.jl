# Each conversion of Printf, with its flags, width and precision.
using Printf
for text in ("%d", "%5d", "%-5d|", "%05d", "%+d", "% d", "%.3d", "%x", "%#X", "%#o", "%8.3x", "%ld"), n in (0, 42, -42, true, 2.5)
    print(Printf.format(Printf.Format(text), n), " ")
end
println()
for text in ("%f", "%.2f", "%10.3f", "%-8.1f|", "%+09.2f", "%.0f", "%#.0f", "%e", "%.2E", "%g", "%.3g", "%#g", "%a", "%.1A")
    println(join([Printf.format(Printf.Format(text), x) for x in (0.0, -1.5, 1234567.891, 1e-7, 3, 1//3, 0.1f0, Inf, NaN)], " "))
end
@printf("%s|%5s|%-5s|%.2s|%c|%3c|%#s|%%\n", "é", :a, 1.5, "héllo", 'x', "y", "q")
@printf(stdout, "%*d|%-*.*f|\n", 4, 1, 8, 2, 0.5)
println(@sprintf("%d %s", (1, "a")...))
println(try Printf.Format("%y") catch e; nameof(typeof(e)) end)
