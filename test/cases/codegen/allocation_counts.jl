# Measuring allocations compiles what it measures.
norm2(v) = sum(x -> x * x, v)
find_even(v) = (i = findfirst(iseven, v); i === nothing ? 0.0 : v[i] / 2)
scale!(v, k) = (v .*= k; nothing)
const FLOATS, INTEGERS = rand(100), collect(1001:1100)
norm2(FLOATS), find_even(INTEGERS), scale!(FLOATS, 2.0)
println(@allocated(norm2(FLOATS)), " ", @allocations(find_even(INTEGERS)), " ", @allocated(scale!(FLOATS, 2.0)))
inside(v) = @allocated norm2(view(v, 1:50)) + 1
inside(FLOATS)
println(inside(FLOATS))
println(8000 <= @allocated(zeros(1000)) < 9000)
