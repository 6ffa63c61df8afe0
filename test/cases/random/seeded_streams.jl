# A seeded generator gives the same values as in the reference.
using Random
draws(source) = (rng = Xoshiro(1); [rand(rng, source) for _ in 1:5])
for source in (Float64, Float32, Bool, Int8, UInt128, Char, 1:6, 1:10^12, Int32(1):Int32(6), (1, 2), (1, 2, 3, 4), [5, 6, 7], "abcde")
    println(draws(source))
end
println(Xoshiro(2^32 + 5), Xoshiro(-1), Xoshiro("seed"))
println([rand(Xoshiro(2), n)[end] for n in (7, 8, 17, 64)], [randn(Xoshiro(2), n)[1] for n in 6:14])
println(sum(randn(Xoshiro(3)) for _ in 1:3), " ", randexp(Xoshiro(3), 13)[1])
let rng = Xoshiro(4)
    println(round(foldl(+, randn(rng) for _ in 1:20000); digits = 8), " ", round(foldl(+, randexp(rng) for _ in 1:20000); digits = 8))
end
println(shuffle(Xoshiro(5), 1:40), randperm(Xoshiro(6), 40), randcycle(Xoshiro(7), 40))
println(randstring(Xoshiro(8)), bitrand(Xoshiro(9), 10), randsubseq(Xoshiro(10), 1:100, 0.1))
Random.seed!(42)
println(rand(), " ", rand(1:100), " ", randn())
let rng = MersenneTwister(42)
    println([rand(rng) for _ in 1:2000][[1, 383, 1003, 2000]], randn(rng), " ", rand(rng, Bool), " ", rand(rng, UInt32))
end
