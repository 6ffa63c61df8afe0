# Random orders and random subsequences.

# A random integer in `1:n`, by drawing enough bits for `1:size` until they are in range.
@inline function random_position(rng::AbstractRNG, n::Int, size::Int = n)
    mask = typemax(UInt64) >> (leading_zeros((size - 1) | 3) % UInt)
    while true
        offset = (random_52_bits(rng) & mask) % Int
        offset < n && return offset + 1
    end
end

"`shuffle!([rng,] array)` puts the elements of an array in random order."
function shuffle!(rng::AbstractRNG, a::AbstractArray)
    offset = firstindex(a) - 1
    @inbounds for i in 2:length(a)
        j = random_position(rng, i)
        a[offset+i], a[offset+j] = a[offset+j], a[offset+i]
    end
    return a
end

"`shuffle([rng,] array)` is a copy of an array in random order."
shuffle(rng::AbstractRNG, a::AbstractArray) = shuffle!(rng, Base.copymutable(a))

"`randperm!([rng,] array)` fills an array with a random permutation of `1:length(array)`."
randperm!(rng::AbstractRNG, a::AbstractArray{<:Integer}) = shuffle!(rng, copyto!(a, 1:length(a)))

"`randperm([rng,] n)` is a random permutation of `1:n`."
randperm(rng::AbstractRNG, n::T) where {T<:Integer} = randperm!(rng, Vector{T}(undef, n))

# Sattolo's algorithm.
"`randcycle!([rng,] array)` fills an array with a random permutation that is one cycle."
function randcycle!(rng::AbstractRNG, a::AbstractArray{<:Integer})
    Base.require_one_based_indexing(a)
    isempty(a) || (a[1] = 1)
    for i in 2:length(a)
        j = random_position(rng, i - 1, i)
        a[i], a[j] = a[j], i
    end
    return a
end

"`randcycle([rng,] n)` is a random permutation of `1:n` that is one cycle."
randcycle(rng::AbstractRNG, n::T) where {T<:Integer} = randcycle!(rng, Vector{T}(undef, n))

"`randsubseq!([rng,] out, array, p)` is like `randsubseq`, but stores the result in `out`."
function randsubseq!(rng::AbstractRNG, out::AbstractArray, a::AbstractArray, p::Real)
    0 <= p <= 1 || throw(ArgumentError("probability $p not in [0,1]"))
    empty!(out)
    p == 1 && return append!(out, a)
    p > 0.15 && return append!(out, (x for x in a if rand(rng) <= p))
    # When few are chosen, draw the geometrically distributed gaps between them.
    scale, i = -1 / log1p(-p), firstindex(a) - 1
    while p > 0 && (gap = randexp(rng) * scale) < lastindex(a) - i
        i += max(ceil(Int, gap), 1)
        push!(out, a[i])
    end
    return out
end

"`randsubseq([rng,] array, p)` keeps each element with probability `p`, in order."
randsubseq(rng::AbstractRNG, a::AbstractArray{T}, p::Real) where {T} = randsubseq!(rng, T[], a, p)

for f in (:shuffle!, :shuffle, :randperm!, :randcycle!, :randsubseq, :randsubseq!)
    @eval $f(a::AbstractArray, arguments...) = $f(default_rng(), a, arguments...)
end
randperm(n::Integer) = randperm(default_rng(), n)
randcycle(n::Integer) = randcycle(default_rng(), n)
