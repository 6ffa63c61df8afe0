# Streams in memory.

export IOBuffer, PipeBuffer, take!, truncate

const NO_BYTES = Memory{UInt8}(undef, 0)

"`IOBuffer([data]; read, write, append, truncate, maxsize, sizehint)`: a stream that reads and writes memory."
mutable struct IOBuffer <: IO
    data::Memory{UInt8}
    offset::Int  # the bytes of `data` before this belong to someone else
    size::Int    # `size`, `ptr` and `mark` count from `offset`
    maxsize::Int
    ptr::Int     # the index of the next byte to read, and to write unless `append` is set
    mark::Int
    discarded::Int  # how many bytes a `PipeBuffer` has dropped from its front
    readable::Bool
    writable::Bool
    seekable::Bool
    append::Bool
end

const GenericIOBuffer = IOBuffer

# Fills in the options of `open` and `IOBuffer` that were left as `nothing`.
function open_flags(; read = nothing, write = nothing, create = nothing, truncate = nothing, append = nothing)
    if write === true && read !== true && append !== true
        create, truncate = something(create, true), something(truncate, true)
    end
    if truncate === true || append === true
        write, create = something(write, true), something(create, true)
    end
    write = something(write, false)
    return (read = something(read, !write), write = write, create = something(create, false),
            truncate = something(truncate, false), append = something(append, false))
end

function IOBuffer(; read::Union{Bool,Nothing} = true, write::Union{Bool,Nothing} = true,
                  append::Union{Bool,Nothing} = nothing, truncate::Union{Bool,Nothing} = true,
                  maxsize::Integer = typemax(Int), sizehint::Union{Integer,Nothing} = nothing)
    maxsize < 0 && throw(ArgumentError("negative maxsize"))
    data = sizehint === nothing ? NO_BYTES : Memory{UInt8}(undef, Int(sizehint))
    return IOBuffer(data, 0, 0, maxsize, 1, -1, 0, read !== false, write !== false, true, append === true)
end

# The memory that holds the bytes, and their offset in it. Other kinds of vector are copied.
byte_storage(bytes::Memory{UInt8}) = bytes, 0
byte_storage(bytes::Vector{UInt8}) = bytes.ref.mem, memoryrefoffset(bytes.ref) - 1
byte_storage(bytes::AbstractVector{UInt8}) = byte_storage(collect(bytes))

function IOBuffer(bytes::AbstractVector{UInt8}; read::Union{Bool,Nothing} = nothing,
                  write::Union{Bool,Nothing} = nothing, append::Union{Bool,Nothing} = nothing,
                  truncate::Union{Bool,Nothing} = nothing, maxsize::Integer = typemax(Int),
                  sizehint::Union{Integer,Nothing} = nothing)
    maxsize < 0 && throw(ArgumentError("negative maxsize"))
    flags = open_flags(; read, write, append, truncate)
    data, offset = byte_storage(bytes)
    return IOBuffer(data, offset, flags.truncate ? 0 : length(bytes), maxsize, 1, -1, 0, flags.read, flags.write, true,
                    flags.append)
end

IOBuffer(s::DenseString) = IOBuffer(unsafe_wrap(Memory{UInt8}, s))

"`PipeBuffer([data]; maxsize)`: an `IOBuffer` that works as a queue: writing appends, and it cannot seek."
function PipeBuffer(bytes::AbstractVector{UInt8} = NO_BYTES; maxsize::Integer = typemax(Int))
    io = IOBuffer(bytes; read = true, write = true, append = true, maxsize)
    io.seekable = false
    return io
end

buffer_start(io::IOBuffer) = pointer(io.data) + io.offset
read_pointer(io::IOBuffer) = buffer_start(io) + (io.ptr - 1)

function copy(io::IOBuffer)
    data = Memory{UInt8}(undef, io.size)
    GC.@preserve io data memcpy(pointer(data), buffer_start(io), io.size)
    return IOBuffer(data, 0, io.size, io.maxsize, io.ptr, io.mark, io.discarded, io.readable, io.writable, io.seekable,
                    io.append)
end

show(io::IO, b::IOBuffer) =
    print(io, "IOBuffer(data=UInt8[...], readable=", b.readable, ", writable=", b.writable, ", seekable=", b.seekable,
          ", append=", b.append, ", size=", b.size, ", maxsize=", b.maxsize == typemax(Int) ? "Inf" : b.maxsize,
          ", ptr=", b.ptr, ", mark=", b.mark, ')')

isreadable(io::IOBuffer) = io.readable
iswritable(io::IOBuffer) = io.writable
isopen(io::IOBuffer) = io.readable || io.writable || io.seekable || bytesavailable(io) > 0
bytesavailable(io::IOBuffer) = io.size - io.ptr + 1
eof(io::IOBuffer) = io.ptr > io.size
position(io::IOBuffer) = io.discarded + io.ptr - 1
filesize(io::IOBuffer) = io.seekable ? io.size : bytesavailable(io)
closewrite(io::IOBuffer) = (io.writable = false; nothing)

function close(io::IOBuffer)
    io.data, io.offset, io.size, io.maxsize, io.ptr, io.mark = NO_BYTES, 0, 0, 0, 1, -1
    io.readable = io.writable = io.seekable = false
    return nothing
end

function seek(io::IOBuffer, target::Integer)
    if !io.seekable
        ismarked(io) || throw(ArgumentError("seek failed, IOBuffer is not seekable and is not marked"))
        target == io.mark || throw(ArgumentError("seek failed, IOBuffer is not seekable and n != mark"))
    end
    io.ptr = clamp(target - io.discarded, 0, io.size) + 1
    return io
end
seekend(io::IOBuffer) = (io.ptr = io.size + 1; io)

function skip(io::IOBuffer, count::Integer)
    count < 0 && return seek(io, position(io) + max(count, -position(io)))
    io.ptr += min(count, bytesavailable(io))
    return io
end

# Makes room for `count` bytes at the place of writing, and returns how many of them `maxsize` allows.
@noinline function make_room(io::IOBuffer, count::Int)
    io.writable || throw(ArgumentError("ensureroom failed, IOBuffer is not writeable"))
    dropped = io.seekable ? 0 : (ismarked(io) ? min(io.mark, position(io)) : position(io)) - io.discarded
    kept, start = io.size - dropped, write_offset(io) - dropped
    count = clamp(io.maxsize - start, 0, count)
    capacity = length(io.data) - io.offset
    (count == 0 || start + dropped + count <= capacity) && return count
    # Bytes move to the front only when that frees as many as it moves, which keeps a queue's cost linear.
    if start + count > capacity || dropped < kept
        data = Memory{UInt8}(undef, max(start + count, kept, min(2 * kept, io.maxsize), 32))
        GC.@preserve io data memcpy(pointer(data), buffer_start(io) + dropped, kept)
        io.data, io.offset = data, 0
    else
        GC.@preserve io memmove(buffer_start(io), buffer_start(io) + dropped, kept)
    end
    io.size, io.ptr, io.discarded = kept, io.ptr - dropped, io.discarded + dropped
    return count
end

write_offset(io::IOBuffer) = io.append ? io.size : io.ptr - 1

@inline function room_for(io::IOBuffer, count::Int)
    stop = write_offset(io) + count
    return io.writable & (stop <= length(io.data) - io.offset) & (stop <= io.maxsize) ? count : make_room(io, count)
end

@inline function advance_writing(io::IOBuffer, count::Int)
    io.size = max(io.size, write_offset(io) + count)
    io.append || (io.ptr += count)
    return count
end

ensureroom(io::IOBuffer, count::Integer) = (room_for(io, Int(count)); io)

function unsafe_write(io::IOBuffer, p::Ptr{UInt8}, size::UInt)
    count = room_for(io, Int(size))
    GC.@preserve io memmove(buffer_start(io) + write_offset(io), p, count)
    return advance_writing(io, count)
end

@inline function write(io::IOBuffer, byte::UInt8)
    room_for(io, 1) == 0 && return 0
    GC.@preserve io unsafe_store!(buffer_start(io) + write_offset(io), byte)
    return advance_writing(io, 1)
end

function write(to::IO, from::IOBuffer)
    to === from && throw(ArgumentError("Writing all content of an IOBuffer into itself is invalid"))
    count = GC.@preserve from Int(unsafe_write(to, read_pointer(from), unread_count(from) % UInt))::Int
    from.ptr += count
    return count
end

"`truncate(stream, size)`: cut a file or a buffer to `size` bytes, or extend it with zeros."
function truncate(io::IOBuffer, size::Integer)
    io.writable || throw(ArgumentError("truncate failed, IOBuffer is not writeable"))
    io.seekable || throw(ArgumentError("truncate failed, IOBuffer is not seekable"))
    size < 0 && throw(ArgumentError("truncate failed, n bytes must be ≥ 0, got $size"))
    size > io.maxsize && throw(ArgumentError("truncate failed, $size bytes is exceeds IOBuffer maxsize $(io.maxsize)"))
    if size > io.size
        room_for(io, Int(size) - write_offset(io))
        GC.@preserve io memset(buffer_start(io) + io.size, 0, size - io.size)
    end
    io.size, io.ptr = size, min(io.ptr, size + 1)
    io.mark > size && (io.mark = -1)
    return io
end

@inline function unread_count(io::IOBuffer)
    io.readable || throw(ArgumentError("read failed, IOBuffer is not readable"))
    return bytesavailable(io)
end

function peek(io::IOBuffer, ::Type{UInt8})
    unread_count(io) > 0 || throw(EOFError())
    return GC.@preserve io unsafe_load(read_pointer(io))
end

function read(io::IOBuffer, ::Type{UInt8})
    byte = peek(io, UInt8)
    io.ptr += 1
    return byte
end

function unsafe_read(io::IOBuffer, p::Ptr{UInt8}, size::UInt)
    count = min(unread_count(io), Int(size))
    GC.@preserve io memmove(p, read_pointer(io), count)
    io.ptr += count
    count < size && throw(EOFError())
    return nothing
end

function readbytes!(io::IOBuffer, bytes::Vector{UInt8}, limit = length(bytes))
    count = Int(clamp(limit, 0, unread_count(io)))
    count > length(bytes) && resize!(bytes, count)
    GC.@preserve bytes unsafe_read(io, pointer(bytes), count % UInt)
    return count
end

readavailable(io::IOBuffer) = read(io)

# The number of bytes up to and including the first `delimiter` among the `count` at `p`; 0 if there is none.
function span_through_byte(p::Ptr{UInt8}, count::Int, delimiter::UInt8)
    found = memchr(p, delimiter, count)
    return found == C_NULL ? 0 : (found - p) % Int + 1
end

function copy_through_byte(out::IO, io::IOBuffer, delimiter::UInt8, keep::Bool)
    GC.@preserve io begin
        span = span_through_byte(read_pointer(io), unread_count(io), delimiter)
        count = span == 0 ? bytesavailable(io) : span
        unsafe_write(out, read_pointer(io), (count - (span != 0 && !keep)) % UInt)
    end
    io.ptr += count
    return nothing
end

function read_line(io::IOBuffer, keep::Bool)
    GC.@preserve io begin
        span = span_through_byte(read_pointer(io), unread_count(io), 0x0a)
        count = span == 0 ? bytesavailable(io) : span
        line = line_string(read_pointer(io), count, keep)
    end
    io.ptr += count
    return line
end

# Empties the buffer as `take!` does, and returns the offset in `data` and the count of the bytes that it held.
function release_contents!(io::IOBuffer)
    skipped = io.seekable ? 0 : io.ptr - 1
    contents = (io.offset + skipped, io.size - skipped)
    io.mark = -1
    if io.writable || !io.seekable
        io.discarded += io.seekable ? 0 : io.size
        io.size, io.ptr = 0, 1
    end
    return contents
end

"`take!(buffer)`: the contents of an `IOBuffer` as bytes, which leaves it empty if it is writable."
function take!(io::IOBuffer)
    data = io.data
    offset, count = release_contents!(io)
    count == 0 && return UInt8[]
    bytes = wrap(Array, memoryrefnew(memoryrefnew(data), offset + 1, true), (count,))
    io.writable || return copy(bytes)
    io.data, io.offset = NO_BYTES, 0
    return bytes
end

# `String(take!(io))`, with the buffer's memory kept for further writing.
function takestring!(io::IOBuffer)
    offset, count = release_contents!(io)
    return GC.@preserve io copy_bytes_to_string(pointer(io.data) + offset, count)
end
