# A stable radix sort, most significant digit first, for orderings that compare machine numbers or characters.
# Each level looks only at the range of keys that its part really has, so a few levels suffice for any distribution.

const RADIX_THRESHOLD = 512
const RADIX_BITS = 11
const RADIX_LEVELS = 16  # enough for consistent keys: each level removes at least four bits

const RadixKey = Union{Bool,Char,Int8,Int16,Int32,Int64,UInt8,UInt16,UInt32,UInt64,IEEEFloat}

# An unsigned number that is ordered as `isless` orders `x`.
ordered_bits(x::Union{Bool,Unsigned}) = UInt64(x)
ordered_bits(x::Signed) = xor(Int64(x) % UInt64, UInt64(1) << 63)
ordered_bits(x::Char) = UInt64(reinterpret(UInt32, x))

@inline function ordered_bits(x::IEEEFloat)
    bits = reinterpret(Int64, Float64(x))
    return ifelse(isnan(x), typemax(UInt64), xor(bits, (bits >> 63) | typemin(Int64)) % UInt64)
end

radix_key(::ForwardOrdering, x) = ordered_bits(x)
radix_key(order::ReverseOrdering, x) = ~radix_key(order.fwd, x)
radix_key(order::By, x) = radix_key(order.order, order.by(x))

has_radix_key(::Ordering, ::Type) = false
has_radix_key(::ForwardOrdering, ::Type{T}) where {T} = isconcretetype(T) && T <: RadixKey
has_radix_key(order::ReverseOrdering, ::Type{T}) where {T} = has_radix_key(order.fwd, T)
has_radix_key(order::By, ::Type{T}) where {T} = has_radix_key(order.order, promote_op(order.by, T))

struct RadixSpace{T}
    scratch::Vector{T}
    digits::Vector{UInt16}  # computed once, so that a key that changes between calls cannot overfill a bucket
    ends::Matrix{Int}       # for each level, where each bucket ends
end

function radix_sort!(v::AbstractVector{T}, low::Int, high::Int, order::Ordering, scratch::Vector{T}) where {T}
    space = RadixSpace{T}(scratch, Vector{UInt16}(undef, high - low + 1),
                          Matrix{Int}(undef, 1 << RADIX_BITS, RADIX_LEVELS))
    return radix_sort!(v, low, high, order, space, 1)
end

function radix_sort!(v::AbstractVector, low::Int, high::Int, order::Ordering, space::RadixSpace, level::Int)
    level > RADIX_LEVELS && return merge_sort!(v, low, high, order, space.scratch)
    least, greatest = typemax(UInt64), typemin(UInt64)
    for i in low:high
        key = radix_key(order, @inbounds v[i])
        least, greatest = min(least, key), max(greatest, key)
    end
    least == greatest && return v
    spread = 64 - leading_zeros(greatest - least)
    bits = min(spread, RADIX_BITS, 64 - leading_zeros(high - low))
    ends = view(space.ends, 1:1<<bits, level)
    distribute!(v, low, high, order, space, ends, least, spread - bits)
    spread == bits && return v
    # Runs of small buckets are finished together, by insertion.
    run_start = bucket_start = low
    for count in ends
        bucket_end = low + count - 1
        if bucket_end - bucket_start >= SMALL_THRESHOLD
            insertion_sort!(v, run_start, bucket_start - 1, order)
            radix_sort!(v, bucket_start, bucket_end, order, space, level + 1)
            run_start = bucket_end + 1
        end
        bucket_start = bucket_end + 1
    end
    return insertion_sort!(v, run_start, high, order)
end

# A counting sort by the digit `(key - least) >> shift`. Leaves in `ends` the number of elements up to each bucket's
# end.
function distribute!(v::AbstractVector, low::Int, high::Int, order::Ordering, space::RadixSpace,
                     ends::AbstractVector{Int}, least::UInt64, shift::Int)
    scratch, digits, mask = space.scratch, space.digits, length(ends) - 1
    fill!(ends, 0)
    for k in 0:high-low
        digit = ((radix_key(order, @inbounds v[low+k]) - least) >> (shift & 63)) % Int & mask
        @inbounds digits[k+1] = digit % UInt16
        @inbounds ends[digit+1] += 1
    end
    before = 0
    for bucket in eachindex(ends)
        @inbounds ends[bucket], before = before, before + ends[bucket]
    end
    @inbounds for k in 0:high-low
        scratch[ends[digits[k+1]+1]+=1] = v[low+k]
    end
    return copyto!(v, low, scratch, 1, high - low + 1)
end
