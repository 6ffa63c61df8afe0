# A queue of bytes between tasks.

public BufferStream

"`Base.BufferStream()`: an unbounded stream in memory, whose readers wait for what has not been written yet."
mutable struct BufferStream <: IO
    const buffer::IOBuffer
    const changed::Threads.Condition  # its lock guards the stream
    is_open::Bool
end
BufferStream() = BufferStream(PipeBuffer(), Threads.Condition(), true)

lock(s::BufferStream) = lock(s.changed)
unlock(s::BufferStream) = unlock(s.changed)
isopen(s::BufferStream) = s.is_open
isreadable(s::BufferStream) = s.is_open || bytesavailable(s) > 0
bytesavailable(s::BufferStream) = @lock s bytesavailable(s.buffer)
close(s::BufferStream) = @lock s (s.is_open = false; notify(s.changed); nothing)
closewrite(s::BufferStream) = close(s)
show(io::IO, s::BufferStream) = print(io, "BufferStream(bytes waiting=", bytesavailable(s), ", isopen=", s.is_open, ')')

for f in (:mark, :unmark, :reset, :ismarked)
    @eval $f(s::BufferStream) = @lock s $f(s.buffer)
end

function unsafe_write(s::BufferStream, p::Ptr{UInt8}, count::UInt)
    @lock s begin
        s.is_open || throw(IOError("stream is closed or unusable", 0))
        notify(s.changed)
        return unsafe_write(s.buffer, p, count)
    end
end
write(s::BufferStream, byte::UInt8) = write(s, RefValue(byte))

# Calls `f` with the buffer, once that holds `count` bytes or no more can come.
function when_available(f, s::BufferStream, count::Int)
    @lock s begin
        while s.is_open && bytesavailable(s.buffer) < count
            wait(s.changed)
        end
        return f(s.buffer)
    end
end

eof(s::BufferStream) = when_available(eof, s, 1)
readavailable(s::BufferStream) = when_available(read, s, 1)
read(s::BufferStream, ::Type{UInt8}) = when_available(buffer -> read(buffer, UInt8), s, 1)
unsafe_read(s::BufferStream, p::Ptr{UInt8}, count::UInt) =
    when_available(buffer -> unsafe_read(buffer, p, count), s, Int(count))
skip(s::BufferStream, count::Integer) = (when_available(buffer -> skip(buffer, count), s, Int(count)); s)
readbytes!(s::BufferStream, bytes::Vector{UInt8}, limit = length(bytes)) =
    when_available(buffer -> readbytes!(buffer, bytes, limit), s, Int(limit))
