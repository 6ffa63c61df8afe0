# flags: --tier=baseline
# What does not escape costs no allocation. The reference allocates here, so the output is reasoned.
mutable struct Body
    x::Float64
end
@noinline push_on!(b) = (b.x += 1; b)
@noinline gap(a, b) = a.x - b.x

function repeated(f, n)
    total = 0.0
    for i in 1:n
        total += f(i)
    end
    return total
end
const MATRIX = ones(8, 8)
for f in (i -> (a = [i, i + 1, i + 2]; b = a .* 2 .+ 1; sum(b)),
          i -> sum(MATRIX[:, i % 8 + 1]),
          i -> gap(push_on!(Body(i)), push_on!(Body(0))),
          i -> sum(view(zeros(4), 2:3)),
          i -> (r = Ref(i); foreach(j -> r[] += j, 1:3); r[]))
    measure(f) = @allocations repeated(f, 1000)
    measure(f)
    println(measure(f) < 10)
end
