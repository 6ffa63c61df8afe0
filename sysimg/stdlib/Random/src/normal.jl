# The normal and exponential distributions, by the ziggurat method of Marsaglia and Tsang (2000) with 256 layers.

# For each layer: the draws below `limits` are accepted at once, `widths` scales a draw, and `heights` is the density.
struct Ziggurat
    limits::Vector{UInt64}
    widths::Vector{Float64}
    heights::Vector{Float64}
end

# Stacks layers of equal `area` under `density`, from the base layer, whose tail starts at `edge`, upwards.
function Ziggurat(density, inverse, edge::BigFloat, area::BigFloat, bits::Int)
    edges = fill(edge, 256)
    for layer in 255:-1:2
        edges[layer] = inverse(area / edges[layer+1] + density(edges[layer+1]))
    end
    edges[1] = 0
    outer = [area / density(edge); edges[2:end]]
    inner = [edge; edges[1:end-1]]
    return Ziggurat(trunc.(UInt64, ldexp.(inner ./ outer, bits)), Float64.(ldexp.(outer, -bits)),
                    Float64.(density.(edges)))
end

const NORMAL_EDGE = 3.6541528853610088
const EXPONENTIAL_EDGE = 7.69711747013105

const NORMAL_LAYERS = let edge = big"3.6541528853610087963519472518", tail = BigFloat()
    ccall((:mpfr_erfc, Base.MPFR.libmpfr), Cint, (Ref{BigFloat}, Ref{BigFloat}, Cint), tail, edge / sqrt(big(2)), 0)
    density(x) = exp(-x * x / 2)
    Ziggurat(density, y -> sqrt(-2 * log(y)), edge, edge * density(edge) + tail * sqrt(big(π) / 2), 51)
end

const EXPONENTIAL_LAYERS = let edge = big"7.6971174701310497140446280481"
    Ziggurat(x -> exp(-x), y -> -log(y), edge, (edge + 1) * exp(-edge), 52)
end

# Whether a point in the part of a layer that sticks out lies under the curve.
under_curve(rng::AbstractRNG, layers::Ziggurat, layer::Int, density::Float64) =
    (layers.heights[layer-1] - layers.heights[layer]) * rand(rng) + layers.heights[layer] < density

@inline function normal_from(rng::AbstractRNG, bits::UInt64)
    magnitude = (bits >> 1) % Int64
    layer = (magnitude & 0xff) + 1
    x = ifelse(isodd(bits), -magnitude, magnitude) * @inbounds NORMAL_LAYERS.widths[layer]
    return magnitude < @inbounds(NORMAL_LAYERS.limits[layer]) ? x : normal_beyond_core(rng, layer, magnitude, x)
end

@noinline function normal_beyond_core(rng::AbstractRNG, layer::Int, magnitude::Int64, x::Float64)::Float64
    layer > 1 && return under_curve(rng, NORMAL_LAYERS, layer, exp(-0.5 * x * x)) ? x : randn(rng)
    while true
        excess = -log1p(-rand(rng)) * inv(NORMAL_EDGE)
        -2 * log1p(-rand(rng)) > excess * excess && return isodd(magnitude >> 8) ? -NORMAL_EDGE - excess :
            NORMAL_EDGE + excess
    end
end

@inline function exponential_from(rng::AbstractRNG, bits::UInt64)::Float64
    layer = (bits & 0xff) % Int + 1
    x = (bits % Int64) * @inbounds EXPONENTIAL_LAYERS.widths[layer]
    bits < @inbounds(EXPONENTIAL_LAYERS.limits[layer]) && return x
    layer == 1 && return EXPONENTIAL_EDGE - log1p(-rand(rng))
    return under_curve(rng, EXPONENTIAL_LAYERS, layer, exp(-x)) ? x : randexp(rng)
end

@inline randn(rng::AbstractRNG = default_rng()) = normal_from(rng, random_52_bits(rng))
randn(rng::AbstractRNG, ::Type{Complex{T}}) where {T<:AbstractFloat} =
    Complex{T}(0.7071067811865476 * randn(rng, T), 0.7071067811865476 * randn(rng, T))

"`randexp([rng,] [T,] [dims...])` draws from the exponential distribution with mean one."
randexp(rng::AbstractRNG = default_rng()) = exponential_from(rng, random_52_bits(rng))

for (draw, draw!, from_bits) in ((:randn, :randn!, :normal_from), (:randexp, :randexp!, :exponential_from))
    @eval begin
        $draw(rng::AbstractRNG, ::Type{T}) where {T<:IEEEFloat} = T($draw(rng))
        $draw(rng::AbstractRNG, ::Type{T}, dims::Dims) where {T} = $draw!(rng, Array{T}(undef, dims))
        $draw(rng::AbstractRNG, ::Type{T}, size::Integer, sizes::Integer...) where {T} =
            $draw(rng, T, map(Int, (size, sizes...)))
        $draw(rng::AbstractRNG, size::Union{Integer,Dims}, sizes::Integer...) = $draw(rng, Float64, size, sizes...)
        $draw(::Type{T}, sizes::Union{Integer,Dims}...) where {T} = $draw(default_rng(), T, sizes...)
        $draw(size::Union{Integer,Dims}, sizes::Integer...) = $draw(default_rng(), size, sizes...)
        $draw!(a::AbstractArray) = $draw!(default_rng(), a)

        function $draw!(rng::AbstractRNG, a::AbstractArray{T}) where {T}
            # For a long array it pays to draw the uniform bits in bulk first.
            in_bulk = rng isa AnyXoshiro && a isa Array{Float64} && length(a) >= LANES
            in_bulk && rand!(rng, a)
            @inbounds for i in eachindex(a)
                a[i] = in_bulk ? $from_bits(rng, unsafe_trunc(UInt64, a[i] * 0x1p52)) : $draw(rng, T)
            end
            return a
        end
    end
end

"`randn!([rng,] array)` fills an array from the standard normal distribution."
randn!
"`randexp!([rng,] array)` fills an array from the exponential distribution with mean one."
randexp!
