# Operations on `BitArray`s that work on a word at a time.

==(A::BitArray, B::BitArray) = size(A) == size(B) && A.chunks == B.chunks

count_true(B::BitArray) = fold_from(count_ones, +, 0, B.chunks)

function reduce_array(::typeof(identity), op::Union{typeof(+),typeof(add_sum)}, B::BitArray)
    return count_true(B)
end

any(B::BitArray; dims = :) = dims isa Colon ? any(!iszero, B.chunks) : any(identity, B; dims)
all(B::BitArray; dims = :) = dims isa Colon ? next_bit(B, 1, false) === nothing : all(identity, B; dims)

# The first index from `start` on at which `B` holds `wanted`.
@inline function next_bit(B::BitArray, start::Int, wanted::Bool)
    start > B.len && return nothing
    flip, k = wanted ? UInt64(0) : typemax(UInt64), chunk_of(start)
    word = xor(B.chunks[k], flip) & ~(mask_of(start) - 1)
    while word == 0
        k == length(B.chunks) && return nothing
        k += 1
        word = xor(B.chunks[k], flip)
    end
    i = 64 * (k - 1) + trailing_zeros(word) + 1
    return i <= B.len ? i : nothing
end

function findnext(B::BitArray, start::Integer)
    start >= 1 || throw_boundserror(B, (start,))
    return next_bit(B, Int(start), true)
end

function findnextnot(B::BitArray, start::Integer)
    start >= 1 || throw_boundserror(B, (start,))
    return next_bit(B, Int(start), false)
end

function findprev(B::BitArray, start::Integer)
    start < 1 && return nothing
    checkbounds(B, start)
    k = chunk_of(Int(start))
    word = B.chunks[k] & (2 * mask_of(Int(start)) - 1)
    while word == 0
        k == 1 && return nothing
        k -= 1
        word = B.chunks[k]
    end
    return 64 * k - leading_zeros(word)
end

# The state is a word's index and the bits of it that are still to come.
@inline function iterate(index::LogicalIndex{Int,<:BitArray}, state::Tuple{Int,UInt64} = (0, UInt64(0)))
    k, word = state
    while word == 0
        k >= length(index.mask.chunks) && return nothing
        k += 1
        word = @inbounds index.mask.chunks[k]
    end
    return (64 * (k - 1) + trailing_zeros(word) + 1, (k, word & (word - 1)))
end

# The function on words that does to each bit what `f` does to `Bool`s, or `nothing`.
word_function(f) = nothing
word_function(f::Union{typeof(&),typeof(|),typeof(xor),typeof(~),typeof(nand),typeof(nor),typeof(identity)}) = f
word_function(::typeof(!)) = ~
word_function(::Union{typeof(*),typeof(min)}) = &
word_function(::typeof(max)) = |
word_function(::typeof(!=)) = xor
word_function(::typeof(==)) = (~) ∘ xor

function map_words!(f::F, dest::BitArray, sources::BitArray...) where {F}
    words = map(B -> B.chunks, sources)
    for k in eachindex(dest.chunks, words...)
        @inbounds dest.chunks[k] = f(map(chunks -> @inbounds(chunks[k]), words)...)
    end
    return clear_unused_bits!(dest)
end

function map(f::F, A::BitArray, B::BitArray) where {F}
    word_function(f) === nothing || size(A) != size(B) || return map_words!(word_function(f), similar(A), A, B)
    return collect_similar(A, Generator(f, A, B))
end

# A shift moves elements toward the start for `<<`, and fills with `false`.
function <<(B::BitVector, distance::Int)
    shifted, kept = falses(length(B)), length(B) - min(abs(max(distance, -length(B))), length(B))
    kept == 0 && return shifted
    return distance >= 0 ? copy_run!(shifted, 1, B, 1 + distance, kept) : copy_run!(shifted, 1 - distance, B, 1, kept)
end

<<(B::BitVector, distance::Integer) = B << Int(clamp(distance, -length(B), length(B)))
>>(B::BitVector, distance::Integer) = B << -Int(clamp(distance, -length(B), length(B)))
>>>(B::BitVector, distance::Integer) = B >> distance
