# Numbers, matrices, iterators and random draws.
using LinearAlgebra, Random, Statistics

function numbers(n)
    println(Int128(n)^60, " ", widemul(typemax(Int), n) % 1000, " ", Float64(Int128(n)^70), " ", powermod(n, 100, 1009))
    println(sum(1 // k for k in 1:n), " ", (1 + n * im)^2 / (2 - im), " ", abs(3.0 + 4im), " ", sqrt(complex(-4.0 * n * n)))
    println(gcd(12, n), lcm(4, n), isqrt(99n), binomial(10, n), divrem(-7, n), fld(-7, n), clamp(n, 0, 1), rationalize(0.75))
    println(round(sin(n) + exp(0.5) * log(n); digits = 9), " ", Float16(n) / 7, " ", nextfloat(1.0), " ", hash(n) == hash(3.0))
end

function matrices(n)
    A = [i == j ? 4.0 : 1 / (i + j) for i in 1:n, j in 1:n]
    b = ones(n)
    tidy(x) = round.(x; digits = 8)
    println(tidy(A * b), tidy(A \ b), tidy(A' * A - I), tidy(inv(A)), tidy(det(A)), tidy(norm(b)), dot(b, b), tr(A))
    B = reshape(collect(1:2n), 2, n)
    println(sum(B; dims = 1), B .* [1, 2], B[:, end], permutedims(B), [B; B], B * B', map(sum, eachcol(B)), findall(>(4), B))
    println(mean(B), " ", std(b), " ", median([3, 1, 2]), " ", cumsum(b), " ", extrema(B), " ", B .> 2, " ", [1 1; 1 0]^10)
end

function sequences(n)
    words = ["pear", "fig", "apple", "fig"]
    println(sort(words; by = length, rev = true), sortperm(words), unique(words), sort(words; lt = >), partialsort([3, 1, 2], 1))
    println(collect(zip(1:n, words)), collect(Iterators.partition(1:5, 2)), collect(Iterators.product(1:2, 'a':'b')))
    println([x * y for x in 1:n for y in 1:x if isodd(y)], foldl(-, 1:n), accumulate(+, 1:n), ntuple(i -> i^2, n), Tuple(words))
    println(sort(collect(union(Set(1:n), [7]))), setdiff(1:5, [2]), circshift(1:n, 1), searchsortedfirst([1, 3], 2), diff([1, n]))
    total = 0
    add = x -> (total += x)
    foreach(add, 1:n)
    println(total, " ", (sqrt ∘ abs)(-total - 3), " ", sum(skipmissing([1, missing])), " ", merge((a = 1,), (b = n,)))
end

function random()
    rng = Xoshiro(42)
    println(rand(rng), " ", rand(rng, 1:6, 3), " ", shuffle(rng, 1:4), " ", randn(rng), " ", rand(MersenneTwister(1), Bool) isa Bool)
    println(0 <= rand() < 1)
    Random.seed!(7)
    println(rand(), " ", rand(1:100), " ", randperm(3), " ", randstring(4))
end

function clocks()
    start = time()
    seconds = @elapsed sum(1:1000)
    println(time() >= start > 1e9, " ", seconds >= 0, " ", time_ns() > 0, " ", get(ENV, "NO_SUCH_NAME", "unset"))
end

depth(n) = n == 0 ? 0 : 1 + depth(n - 1) % 1000003

function (@main)(args)
    n = 3 + length(args)
    numbers(n)
    matrices(n)
    sequences(n)
    random()
    clocks()
    println(depth(10_000))
end
