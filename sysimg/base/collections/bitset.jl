# `BitSet`: a sorted set of integers, one bit for each value between the least and the greatest.

export BitSet

"`BitSet([integers])` makes a sorted set of `Int`s, which suits values that lie close together."
mutable struct BitSet <: AbstractSet{Int}
    const bits::Vector{UInt64}
    offset::Int  # `bits[i]` holds the values `n` with `n >> 6 == offset + i - 1`

    BitSet() = new(UInt64[], 0)
end
BitSet(integers) = union!(BitSet(), integers)

empty(::BitSet, ::Type{Int} = Int) = BitSet()
emptymutable(::BitSet, ::Type{Int} = Int) = BitSet()
copy(s::BitSet) = copy!(BitSet(), s)
copymutable(s::BitSet) = copy(s)
copy!(to::BitSet, from::BitSet) = (copy!(to.bits, from.bits); to.offset = from.offset; to)
empty!(s::BitSet) = (empty!(s.bits); s)
isempty(s::BitSet) = all(iszero, s.bits)
length(s::BitSet) = sum(count_ones, s.bits; init = 0)
issorted(::BitSet) = true

bit_of(n::Int) = UInt64(1) << ((n & 63) % UInt)
word_range(s::BitSet) = s.offset:s.offset+length(s.bits)-1

@inline function word_at(s::BitSet, word::Int)
    index = word - s.offset
    return index % UInt < length(s.bits) % UInt ? (@inbounds s.bits[index+1]) : UInt64(0)
end

# Makes room for the words in the range, which is not empty.
@noinline function cover_words!(s::BitSet, words::UnitRange{Int})
    isempty(s.bits) && (s.offset = first(words))
    if first(words) < s.offset
        prepend!(s.bits, zeros(UInt64, s.offset - first(words)))
        s.offset = first(words)
    end
    lacking = last(words) - last(word_range(s))
    lacking > 0 && append!(s.bits, zeros(UInt64, lacking))
    return s
end

in(n::Int, s::BitSet) = word_at(s, n >> 6) & bit_of(n) != 0
in(n::Integer, s::BitSet) = typemin(Int) <= n <= typemax(Int) && Int(n) in s

@inline function push!(s::BitSet, value::Integer)
    n = Int(value)
    word = n >> 6
    word in word_range(s) || cover_words!(s, word:word)
    @inbounds s.bits[word-s.offset+1] |= bit_of(n)
    return s
end

function delete!(s::BitSet, n::Integer)
    n in s && (s.bits[(Int(n)>>6)-s.offset+1] &= ~bit_of(Int(n)))
    return s
end

pop!(s::BitSet) = pop!(s, last(s))
popfirst!(s::BitSet) = pop!(s, first(s))
pop!(s::BitSet, n::Integer) = n in s ? (delete!(s, n); n) : throw_key_error(n)
pop!(s::BitSet, n::Integer, default) = n in s ? (delete!(s, n); n) : default

# The state is what is left of the current word, and its index.
@inline function iterate(s::BitSet, (remaining, index)::Tuple{UInt64,Int} = (UInt64(0), 0))
    while remaining == 0
        index >= length(s.bits) && return nothing
        index += 1
        remaining = s.bits[index]
    end
    return (((s.offset + index - 1) << 6) + trailing_zeros(remaining), (remaining & (remaining - 0x01), index))
end

function last(s::BitSet)
    index = findlast(!iszero, s.bits)
    index === nothing && throw(ArgumentError("collection must be non-empty"))
    return ((s.offset + index - 1) << 6) + 63 - leading_zeros(s.bits[index])
end
minimum(s::BitSet) = first(s)
maximum(s::BitSet) = last(s)
extrema(s::BitSet) = (first(s), last(s))

function combine_words!(op, s::BitSet, other::BitSet, grows::Bool)
    grows && !isempty(other.bits) && cover_words!(s, word_range(other))
    for index in 1:length(s.bits)
        @inbounds s.bits[index] = op(s.bits[index], word_at(other, s.offset + index - 1))
    end
    return s
end

union!(s::BitSet, other::BitSet) = combine_words!(|, s, other, true)
intersect!(s::BitSet, other::BitSet) = combine_words!(&, s, other, false)
setdiff!(s::BitSet, other::BitSet) = combine_words!((a, b) -> a & ~b, s, other, false)
symdiff!(s::BitSet, other::BitSet) = combine_words!(xor, s, other, true)
union(s::BitSet, others...) = union!(copy(s), others...)
union(s::BitSet) = copy(s)
intersect(s::BitSet, other::BitSet) = intersect!(copy(s), other)

function union!(s::BitSet, r::AbstractUnitRange{<:Integer})
    isempty(r) && return s
    low, high = Int(first(r)), Int(last(r))
    cover_words!(s, low>>6:high>>6)
    for word in low>>6:high>>6
        from = word == low >> 6 ? ~(bit_of(low) - 0x01) : typemax(UInt64)
        upto = word == high >> 6 ? (bit_of(high) << 1) - 0x01 : typemax(UInt64)
        s.bits[word-s.offset+1] |= from & upto
    end
    return s
end

issubset(a::BitSet, b::BitSet) = all(word -> word_at(a, word) & ~word_at(b, word) == 0, word_range(a))
==(a::BitSet, b::BitSet) = a ⊆ b && b ⊆ a
