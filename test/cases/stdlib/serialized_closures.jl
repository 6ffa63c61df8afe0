# Closures are read by a program that does not have them, or that has others under the same names.
using Serialization

path = tempname()
writer = """
using Serialization
function make(n)
    count = 0
    fib(k) = k < 2 ? k : fib(k - 1) + fib(k - 2)
    scaled(x::T; by = n) where {T<:Real} = T(x * by)
    scaled(x::String) = x^n
    return (x -> x + n, () -> count += 1, fib, scaled, xs -> [x * n for x in xs], x -> try sqrt(x) catch; :bad end)
end
serialize(ARGS[1], (make(3)..., x -> 2x))
"""
decoy = x -> :decoy
run(`$(Base.julia_cmd()) -e $writer $path`)
add, counter, fib, scaled, spread, guarded, double = deserialize(path)
println(add(1), " ", (counter(), counter()), " ", fib(10), " ", double(4))
println(scaled(2), " ", scaled(2.0; by = 5), " ", scaled("ab"), " ", spread(1:3), " ", guarded.([4, -4]))
println(sum(add, 1:100_000))

serialize(path, decoy)
println(invokelatest(deserialize(path), 1))
rm(path)
