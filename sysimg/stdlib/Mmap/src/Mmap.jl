# Arrays whose memory is a mapped file.

"`Mmap` maps files into memory as arrays."
module Mmap

export mmap
public sync!, madvise!, Anonymous

const PAGESIZE = 4096
const PROT_READ, PROT_WRITE = Cint(1), Cint(2)
const MAP_SHARED, MAP_PRIVATE, MAP_ANONYMOUS = Cint(1), Cint(2), Cint(0x20)
const MS_ASYNC, MS_INVALIDATE, MS_SYNC = 1, 2, 4
const MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_DONTNEED = 0, 1, 2, 3, 4

"`Mmap.Anonymous()` stands for zeroed memory that belongs to no file."
struct Anonymous <: IO end
Base.position(::Anonymous) = 0

# Unmaps its pages when the array that it owns has been collected.
mutable struct Mapping
    const start::Ptr{UInt8}
    const size::Int
end

# Makes the file long enough, and returns its descriptor and whether it may be written.
prepare(::Anonymous, size::Int, grow::Bool) = (Cint(-1), true)
function prepare(io::IO, size::Int, grow::Bool)
    isopen(io) || throw(ArgumentError("$io must be open to mmap"))
    isreadable(io) ||
        throw(ArgumentError("mmap requires read permissions on the file (open with \"r+\" mode to override)"))
    iswritable(io) && flush(io)
    descriptor = Base.cconvert(Cint, fd(io))
    if filesize(io) < size && isfile(stat(io))
        grow && iswritable(io) ||
            throw(ArgumentError("requested size $size larger than file size $(filesize(io)), which may not grow"))
        Base.systemerror("ftruncate", ccall(:ftruncate, Cint, (Cint, Int), descriptor, size) != 0)
    end
    return (descriptor, iswritable(io))
end

"""
`mmap([file,] [ArrayType, dims, offset]; grow = true, shared = true)` is an array whose memory is a part of a file,
given by its path or a stream; by default the bytes from the stream's position on. Without a file the memory is zeroed.
"""
function mmap(io::IO, ::Type{Array{T,N}}, dims::NTuple{N,Integer}, offset::Integer = position(io); grow::Bool = true,
              shared::Bool = true) where {T,N}
    require_bits(T)
    all(>=(0), dims) || throw(ArgumentError("requested size must be ≥ 0, got $dims"))
    offset >= 0 || throw(ArgumentError("requested offset must be ≥ 0, got $offset"))
    count = foldl(Base.checked_mul, map(Int, dims); init = 1)
    bytes = Base.checked_mul(count, Base.aligned_sizeof(T))
    descriptor, writable = prepare(io, Int(offset) + bytes, grow)
    bytes == 0 && return Array{T}(undef, dims)
    lead = Int(offset % PAGESIZE)
    # A file that is open only for reading is mapped privately, so that a write to the array cannot fault.
    flags = (shared && writable ? MAP_SHARED : MAP_PRIVATE) | (io isa Anonymous ? MAP_ANONYMOUS : Cint(0))
    start = ccall(:mmap, Ptr{UInt8}, (Ptr{Cvoid}, Int, Cint, Cint, Cint, Int), C_NULL, lead + bytes,
                  PROT_READ | PROT_WRITE, flags, descriptor, offset - lead)
    Base.systemerror("memory mapping failed", Int(start) == -1)
    owner = finalizer(m -> ccall(:munmap, Cint, (Ptr{Cvoid}, Int), m.start, m.size), Mapping(start, lead + bytes))
    memory = ccall(:juliet_wrap_memory, Any, (Any, Ptr{Cvoid}, Int, Any, Bool), Memory{T}, start + lead, count, owner,
                   false)::Memory{T}
    return Base.wrap(Array, memory, map(Int, dims))
end

require_bits(T::Type) = isbitstype(T) || throw(ArgumentError("unable to mmap $T; must satisfy isbitstype(T) == true"))

function mmap(io::IO, A::Type{<:Vector} = Vector{UInt8}; options...)
    require_bits(eltype(A))
    return mmap(io, A, ((filesize(io) - position(io)) ÷ Base.aligned_sizeof(eltype(A)),); options...)
end

function mmap(io::IO, ::Type{<:BitArray}, dims::NTuple{N,Integer}, offset::Integer = position(io); options...) where {N}
    bits = BitArray(undef, dims)
    bits.chunks = mmap(io, Vector{UInt64}, (length(bits.chunks),), offset; options...)
    isempty(bits) || (bits.chunks[end] &= typemax(UInt64) >> mod(-length(bits), 64))
    return bits
end

mmap(io::IO, A::Type{<:AbstractArray}, count::Integer, offset::Integer = position(io); options...) =
    mmap(io, A, (count,), offset; options...)
mmap(A::Type{<:AbstractArray}, dims::Union{Integer,Tuple}; options...) = mmap(Anonymous(), A, dims; options...)
mmap(A::Type{<:AbstractArray}, a::Integer, b::Integer, others::Integer...; options...) =
    mmap(A, (a, b, others...); options...)
mmap(path::AbstractString, arguments...; options...) =
    open(io -> mmap(io, arguments...; options...), path, isfile(path) ? "r" : "w+")

# Calls `f`, which is `msync` or `madvise`, on the pages of an array.
function on_pages(f, name::String, a::Array)
    lead = Int(UInt(pointer(a)) % PAGESIZE)
    systemerror(name, GC.@preserve a f(pointer(a) - lead, sizeof(a) + lead) != 0)
    return nothing
end

"`Mmap.sync!(array)` writes the changes to a mapped array to its file."
sync!(a::Array, flags::Integer = MS_SYNC) =
    on_pages((start, size) -> ccall(:msync, Cint, (Ptr{Cvoid}, Int, Cint), start, size, flags), "msync", a)
sync!(bits::BitArray, flags::Integer = MS_SYNC) = sync!(bits.chunks, flags)

"`Mmap.madvise!(array, advice)` tells the system how a mapped array will be used."
madvise!(a::Array, advice::Integer = MADV_NORMAL) =
    on_pages((start, size) -> ccall(:madvise, Cint, (Ptr{Cvoid}, Int, Cint), start, size, advice), "madvise", a)

end
