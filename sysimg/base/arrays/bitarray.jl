# `BitArray`: Booleans packed 64 to a word, lowest bit first.
# Invariant: there are exactly as many words as the length needs, and the unused bits of the last one are zero.

export BitArray, BitVector, BitMatrix, trues, falses

"`BitArray{N}` is an array of `Bool`s that takes one bit for each."
mutable struct BitArray{N} <: AbstractArray{Bool,N}
    chunks::Vector{UInt64}
    len::Int
    dims::NTuple{N,Int}

    BitArray{N}(chunks::Vector{UInt64}, dims::Dims{N}) where {N} = new{N}(chunks, prod(dims), dims)
end

"`BitVector` is a one-dimensional `BitArray`, which can grow and shrink."
const BitVector = BitArray{1}
"`BitMatrix` is a two-dimensional `BitArray`."
const BitMatrix = BitArray{2}

num_bit_chunks(bits::Int) = (bits + 63) >>> 6
chunk_of(i::Int) = ((i - 1) >> 6) + 1
mask_of(i::Int) = UInt64(1) << ((i - 1) & 63)

function BitArray{N}(::UndefInitializer, dims::NTuple{N,Integer}) where {N}
    shape = map(Int, dims)
    return BitArray{N}(zeros(UInt64, num_bit_chunks(checked_element_count(shape))), shape)
end

BitArray{N}(::UndefInitializer, dims::Vararg{Integer,N}) where {N} = BitArray{N}(undef, dims)
BitArray(::UndefInitializer, dims::NTuple{N,Integer}) where {N} = BitArray{N}(undef, dims)
BitArray(::UndefInitializer, dims::Integer...) = BitArray(undef, dims)
BitArray{1}() = BitVector(undef, 0)
BitArray{N}(A::AbstractArray{<:Any,N}) where {N} = copyto!(BitArray{N}(undef, size(A)), A)
BitArray(A::AbstractArray{<:Any,N}) where {N} = BitArray{N}(A)
BitArray(itr) = BitArray(collect(Bool, itr))

function BitArray{N}(itr) where {N}
    bits = BitArray(itr)
    bits isa BitArray{N} ||
        throw(DimensionMismatch("cannot create a BitArray{$N} from a $(ndims(bits))-dimensional iterator"))
    return bits
end

convert(::Type{T}, A::AbstractArray) where {T<:BitArray} = A isa T ? A : T(A)::T

"`falses(dims...)` makes a `BitArray` in which every element is `false`."
falses(dims::DimOrInd...) = falses(dims)
falses(dims::Tuple{Vararg{Union{Integer,OneTo}}}) = BitArray(undef, to_shape(dims))
falses(dims::Tuple{Vararg{DimOrInd}}) = fill!(similar(BitArray, dims), false)

"`trues(dims...)` makes a `BitArray` in which every element is `true`."
trues(dims::DimOrInd...) = trues(dims)
trues(dims::Tuple{Vararg{DimOrInd}}) = fill!(falses(dims), true)

size(B::BitArray) = B.dims
length(B::BitArray) = B.len
axes(B::BitArray) = map(unchecked_oneto, B.dims)
sizeof(B::BitArray) = sizeof(B.chunks)
IndexStyle(::Type{<:BitArray}) = IndexLinear()
similar(::BitArray, ::Type{T}, dims::Dims) where {T} = T === Bool ? BitArray(undef, dims) : Array{T}(undef, dims)
copy(B::BitArray{N}) where {N} = BitArray{N}(copy(B.chunks), B.dims)

@inline function getindex(B::BitArray, i::Int)
    @boundscheck ult_int(i - 1, B.len) || throw_boundserror(B, (i,))
    return @inbounds(B.chunks[chunk_of(i)]) & mask_of(i) != 0
end

@inline function setindex!(B::BitArray, value, i::Int)
    bit = as_type(Bool, value)
    @boundscheck ult_int(i - 1, B.len) || throw_boundserror(B, (i,))
    chunks, k = B.chunks, chunk_of(i)
    word = @inbounds chunks[k]
    @inbounds chunks[k] = ifelse(bit, word | mask_of(i), word & ~mask_of(i))
    return B
end

@inline iterate(B::BitArray, i::Int = 1) = ult_int(i - 1, B.len) ? (@inbounds(B[i]), i + 1) : nothing

function clear_unused_bits!(B::BitArray)
    B.len > 0 && (B.chunks[end] &= typemax(UInt64) >>> (-B.len & 63))
    return B
end

function fill!(B::BitArray, value)
    fill!(B.chunks, as_type(Bool, value) ? typemax(UInt64) : UInt64(0))
    return clear_unused_bits!(B)
end

# The `count` bits, from 1 to 64, that start at element `i`.
@inline function read_bits(B::BitArray, i::Int, count::Int)
    k, shift = chunk_of(i), (i - 1) & 63
    word = B.chunks[k] >>> shift
    shift + count > 64 && (word |= B.chunks[k+1] << (64 - shift))
    return word & (typemax(UInt64) >>> (64 - count))
end

@inline function write_bits!(B::BitArray, i::Int, count::Int, word::UInt64)
    k, shift, mask = chunk_of(i), (i - 1) & 63, typemax(UInt64) >>> (64 - count)
    B.chunks[k] = (B.chunks[k] & ~(mask << shift)) | (word << shift)
    shift + count > 64 && (B.chunks[k+1] = (B.chunks[k+1] & ~(mask >>> (64 - shift))) | (word >>> (64 - shift)))
    return B
end

# Stores the first `count` of `bytes` from element `to` on. `bytes` must be readable up to the next multiple of 64.
function pack_bits!(B::BitArray, to::Int, bytes::Memory{Bool}, count::Int)
    GC.@preserve bytes for offset in 0:64:count-1
        word, bits = UInt64(0), min(64, count - offset)
        for group in 0:7
            eight = unsafe_load(Ptr{UInt64}(bytes.ptr + offset), group + 1) & 0x0101010101010101
            # The product gathers the lowest bit of each byte in the top byte.
            word |= (eight * 0x0102040810204080) >>> 56 << (8 * group)
        end
        write_bits!(B, to + offset, bits, word & (typemax(UInt64) >>> (64 - bits)))
    end
    return B
end

# The runs may overlap.
function copy_run!(dest::BitArray, to::Int, source::BitArray, from::Int, count::Int)
    pieces = num_bit_chunks(count)
    for piece in 0:pieces-1
        offset = 64 * (to > from ? pieces - 1 - piece : piece)
        bits = min(64, count - offset)
        write_bits!(dest, to + offset, bits, read_bits(source, from + offset, bits))
    end
    return dest
end

@inline function getindex(B::BitArray, r::UnitRange{Int})
    @boundscheck checkbounds(B, r)
    return copy_run!(BitVector(undef, length(r)), 1, B, first(r), length(r))
end

function set_length!(B::BitVector, n::Int)
    words, needed = length(B.chunks), num_bit_chunks(n)
    needed == words || resize!(B.chunks, needed)
    for k in words+1:needed
        B.chunks[k] = 0
    end
    B.len, B.dims = n, (n,)
    return clear_unused_bits!(B)
end

_growend!(B::BitVector, count::Int) = set_length!(B, B.len + count)
_deleteend!(B::BitVector, count::Int) = set_length!(B, B.len - count)
_growbeg!(B::BitVector, count::Int) = _growat!(B, 1, count)
_deletebeg!(B::BitVector, count::Int) = _deleteat!(B, 1, count)

function _growat!(B::BitVector, i::Int, count::Int)
    after = B.len - i + 1
    return copy_run!(_growend!(B, count), i + count, B, i, after)
end

_deleteat!(B::BitVector, i::Int, count::Int) =
    _deleteend!(copy_run!(B, i, B, i + count, B.len - (i + count) + 1), count)

function sizehint!(B::BitVector, n::Integer; kw...)
    sizehint!(B.chunks, num_bit_chunks(Int(n)); kw...)
    return B
end
