# Describing Julia's memory to the library.

public Datatype, Buffer, IN_PLACE

"`MPI.Datatype(T)`: the library's description of the `isbits` type `T`."
struct Datatype
    val::Cint
end
Base.cconvert(::Type{Cint}, type::Datatype) = type.val

const BYTE = Datatype(0x4c00010d)
const PREDEFINED_TYPES = (Int8 => 0x4c000137, Int16 => 0x4c000238, Int32 => 0x4c000439, Int64 => 0x4c00083a,
                          UInt8 => 0x4c00013b, UInt16 => 0x4c00023c, UInt32 => 0x4c00043d, UInt64 => 0x4c00083e,
                          Float32 => 0x4c00040a, Float64 => 0x4c00080b, Bool => 0x4c00013f, ComplexF32 => 0x4c000840,
                          ComplexF64 => 0x4c001041)
for (T, handle) in PREDEFINED_TYPES
    @eval Datatype(::Type{$T}) = Datatype($handle)
end

# The handles that were made on demand, by process and by what they stand for.
const MADE_HANDLES = Base.Lockable(Dict{Tuple{Int,Any},Any}())
made_once(make, key) = @lock MADE_HANDLES get!(make, MADE_HANDLES[], (Base.PROCESS_EPOCH[], key))

function commit(handle::Cint)
    committed = Ref(handle)
    @mpi Type_commit(committed::Ref{Cint})
    return Datatype(committed[])
end

# Any other type travels as its bytes.
function Datatype(::Type{T}) where {T}
    isbitstype(T) ||
        throw(ArgumentError("an MPI buffer holds `isbits` values, not $T; `MPI.send` and `MPI.bcast` take any"))
    return made_once(T) do
        commit(returned(new -> @mpi Type_contiguous(Base.aligned_sizeof(T)::Cint, BYTE::Cint, new::Ref{Cint})))
    end::Datatype
end

struct InPlace end

"`MPI.IN_PLACE` stands for the send buffer of a collective operation whose data is in the receive buffer already."
const IN_PLACE = InPlace()

"`MPI.Buffer(data)`: an array, a strided view or a `Ref`, with the count and the `MPI.Datatype` of its contents."
struct Buffer{A}
    data::A
    count::Cint
    datatype::Datatype
end

Buffer(buffer::Buffer) = buffer
Buffer(data::Union{InPlace,Nothing}) = Buffer(data, Cint(0), BYTE)
Buffer(data::Ref{T}) where {T} = Buffer(data, Cint(1), Datatype(T))
Buffer(data) = throw(ArgumentError("an MPI buffer is an array, a strided view or a `Ref`, not a $(typeof(data))"))

is_contiguous(A::StridedArray) =
    isempty(A) || all(d -> size(A, d) == 1 || stride(A, d) == prod(size(A)[1:(d - 1)]), 1:ndims(A))

# A view with gaps is one item of a type that has its shape.
function Buffer(A::StridedArray{T}) where {T}
    element = Datatype(T)
    is_contiguous(A) && return Buffer(A, Cint(length(A)), element)
    shape = made_once((T, size(A), strides(A))) do
        foldl(zip(size(A), strides(A)); init = element) do inner, (count, stride)
            gap = stride * Base.aligned_sizeof(T)
            commit(returned(new -> @mpi Type_create_hvector(count::Cint, 1::Cint, gap::Int, inner::Cint,
                                                            new::Ref{Cint})))
        end
    end
    return Buffer(A, Cint(1), shape::Datatype)
end

# What is only read may also be a string, any array or a single value.
send_buffer(data::Union{Buffer,StridedArray,Ref,InPlace,Nothing}) = Buffer(data)
send_buffer(data::AbstractArray) = Buffer(collect(data))
send_buffer(text::String) = Buffer(Vector{UInt8}(text))
send_buffer(value) = Buffer(Ref(value))

function contiguous(buffer::Buffer)
    !(buffer.data isa StridedArray) || is_contiguous(buffer.data) ||
        throw(ArgumentError("this MPI operation needs a buffer without gaps"))
    return buffer
end

# The library cannot see the end of a buffer.
require_count(buffer::Buffer, needed::Integer) = buffer.data isa InPlace || buffer.count >= needed ||
    throw(ArgumentError("the MPI buffer has $(buffer.count) elements, and needs $needed"))

"`UBuffer(data, count)`: a buffer that is cut into parts of `count` elements, one for each process."
struct UBuffer{B<:Buffer}
    whole::B
    count::Cint
    UBuffer(data, count::Integer) = (whole = contiguous(Buffer(data)); new{typeof(whole)}(whole, count))
end
UBuffer(data::Union{InPlace,Nothing}) = UBuffer(data, 0)

"`VBuffer(data, counts[, displs])`: a buffer that is cut into parts of the given lengths, at the given offsets."
struct VBuffer{B<:Buffer}
    whole::B
    counts::Vector{Cint}
    displs::Vector{Cint}

    function VBuffer(data, counts, displs = cumsum(counts) .- counts)
        whole = contiguous(Buffer(data))
        length(counts) == length(displs) && all(>=(0), counts) && all(>=(0), displs) ||
            throw(ArgumentError("a VBuffer needs a count and an offset for each process, and none may be negative"))
        require_count(whole, maximum(counts .+ displs; init = 0))
        return new{typeof(whole)}(whole, collect(counts), collect(displs))
    end
end
VBuffer(data::Union{InPlace,Nothing}) = VBuffer(data, Cint[], Cint[])

contents(buffer::Buffer) = buffer.data
contents(parts::Union{UBuffer,VBuffer}) = parts.whole.data
datatype(buffer::Buffer) = buffer.datatype
datatype(parts::Union{UBuffer,VBuffer}) = parts.whole.datatype

const AnyBuffer = Union{Buffer,UBuffer,VBuffer}

address(A::AbstractArray) = Ptr{Cvoid}(pointer(A))
address(cell::Ref{T}) where {T} = Ptr{Cvoid}(Base.unsafe_convert(Ptr{T}, cell))
address(::InPlace) = Ptr{Cvoid}(typemax(UInt))
address(::Nothing) = C_NULL
Base.cconvert(::Type{Ptr{Cvoid}}, buffer::AnyBuffer) = buffer
Base.unsafe_convert(::Type{Ptr{Cvoid}}, buffer::AnyBuffer) = address(contents(buffer))

function serialize(@nospecialize(x))
    io = IOBuffer()
    Serialization.serialize(io, x)
    return take!(io)
end
deserialize(bytes::AbstractVector{UInt8}) = Serialization.deserialize(IOBuffer(bytes))
