# The order in which the parts of an expression run, and how often.
note(x) = (print(x isa AbstractArray ? "array" : x, " "); x)
function operands()
    x = 1
    a = tuple(x, begin x = 2 end, x)
    b = x + (x += 5) + x
    x, y = x + 1, x
    return a, b, x, y
end
println(operands())

v = [1, 2, 3]
note(v)[note(1)] = note(7); println()
note(v)[note(2)] += note(8); println()
note(v)[note(1):end] .+= note(1); println(v)
v[1], v[2] = v; println(v)
v[2], v[1] = v; println(v)
println(note(1) < note(2) < note(0) < note(3))
println(note(1) .< note([2, 0]) .< note(3))
f(args...; kws...) = (args, values(kws))
println(f(note(1), a = note(2), note(3); b = note(4), (c = note(5), a = 0)..., :d => note(6)))
println(f(; NamedTuple()...), f((1, 2)..., ([(3, 4), (5,)]...)...))

optional(a = note(:a), b = note(:b), c = (a, b); k = note(:k), l = (k, c)) = (a, b, c, k, l)
println(optional()); println(optional(1; k = 2))
outer = :outer
shadows(; first = outer, outer = 1) = (first, outer)
println(shadows(), shadows(outer = 2))

(a, (b, c), d...) = (1, (2, 3), 4, 5)
println((a, b, c, d))
a, b..., c = "hello"
println((a, b, c))
(; re, im) = 1 + 2Base.im
println((re, im))
swap((x, y), (; p) = (p = 9,)) = (y, x, p)
println(swap((1, 2)), swap((1, 2), (p = 0,)))

function nested_loops()
    for i in 1:2, j in 1:3
        print(i, j, " ")
        i = 0
        j == 2 && continue
    end
    local k
    for outer k in 1:4
        k == 3 && break
    end
    return k
end
println(nested_loops())
println([(i, j) for i in 1:3 if i != 2 for j in 1:i if j != 2], [i * j for i in 1:2, j in 1:2 if i <= j])
m = reshape(1:8, 2, 2, 2)
println(m[end, begin, end], m[(1, 2)..., end], v[v[begin] > 0 ? end : 1])
println([1 2; 3 4;;; 5 6; 7 8], [1; 2;; 3; 4], [[1 2]; 3 4;;; 5 6; 7 8], [(1, 2)... 3; 4 5 6], Int8[1;;])
