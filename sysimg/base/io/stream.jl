# Buffered streams over file descriptors.
# Invariant: a stream holds unread input or unwritten output, never both, and one with unwritten output is listed in
# `UNFLUSHED_STREAMS`, which keeps it alive until that output has gone.

export IOStream, fd, fdio

const STREAM_BUFFER_SIZE = 1 << 16
const FIRST_OUTPUT_BUFFER_SIZE = 1 << 10
const SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2
const POLLIN, POLLOUT = 0x0001, 0x0004

"`IOStream`: a buffered stream over a file descriptor, as `open` returns."
mutable struct IOStream <: IO
    descriptor::Cint  # -1 once closed
    name::String
    readable::Bool
    writable::Bool
    owns_descriptor::Bool
    buffering::Symbol  # :full, :line or :none
    tied::Union{IOStream,Nothing}  # flushed before this stream waits for input or writes
    input::Memory{UInt8}
    input_start::Int  # the offsets of the unread bytes
    input_stop::Int
    output::Memory{UInt8}
    output_size::Int
    mark::Int
    const lock::ReentrantLock  # of the output
    const input_lock::ReentrantLock

    IOStream(descriptor::Integer, name::String, readable::Bool, writable::Bool, owns_descriptor::Bool) =
        new(descriptor, name, readable, writable, owns_descriptor, :full, nothing, NO_BYTES, 0, 0, NO_BYTES, 0, -1,
            ReentrantLock(), ReentrantLock())
end

const UNFLUSHED_STREAMS = IOStream[]
const UNFLUSHED_STREAMS_LOCK = SpinLock()

lock(s::IOStream) = lock(s.lock)
unlock(s::IOStream) = unlock(s.lock)

# Evaluates `call` under the lock `l`, which a program without tasks can do without.
macro lock_among_tasks(l, call)
    return esc(:(is_only_task() ? $call : @lock $l $call))
end

# The two calls through which all bytes pass. Each returns a count, or -1 with `errno` set.
system_read(descriptor::Cint, p::Ptr{UInt8}, count::Int) =
    ccall(:read, Int, (Cint, Ptr{UInt8}, Int), descriptor, p, count)
system_write(descriptor::Cint, p::Ptr{UInt8}, count::Int) =
    ccall(:write, Int, (Cint, Ptr{UInt8}, Int), descriptor, p, count)

# After a failed call, waits until it is worth trying again, or throws.
@noinline function recover_or_throw(s::IOStream, operation::String, event::UInt16)
    code = Libc.errno()
    if code == Libc.EAGAIN
        event == POLLIN ? wait_readable(s.descriptor) : wait_writable(s.descriptor)
    elseif code == Libc.EPIPE
        throw(IOError("write: broken pipe (EPIPE)", -code))
    elseif code == Libc.ECONNRESET
        throw(IOError("$operation: connection reset by peer (ECONNRESET)", -code))
    elseif code != Libc.EINTR
        systemerror("$operation $(s.name)", code)
    end
    return nothing
end

function write_through(s::IOStream, p::Ptr{UInt8}, count::Int)
    flush_tied(s)
    while count > 0
        written = system_write(s.descriptor, p, count)
        written < 0 ? recover_or_throw(s, "write", POLLOUT) : ((p, count) = (p + written, count - written))
    end
end

# Reads at most `count` bytes, and none only at the end of the input.
function read_through(s::IOStream, p::Ptr{UInt8}, count::Int)
    s.readable || return 0
    flush(s)
    flush_tied(s)
    received = 0
    is_only_task() || wait_readable(s.descriptor)
    while s.readable && (received = system_read(s.descriptor, p, count)) < 0
        recover_or_throw(s, "read", POLLIN)
    end
    return s.readable ? received : 0
end

flush(s::IOStream) = s.output_size == 0 ? nothing : @lock s.lock write_buffered_output(s)

# Waiting for the other stream's lock could deadlock, and its order is then open anyway.
function flush_tied(s::IOStream)
    tied = s.tied
    tied === nothing || tied.output_size == 0 || trylock(() -> write_buffered_output(tied), tied.lock)
    return nothing
end

function write_buffered_output(s::IOStream)
    count = s.output_size
    count == 0 && return nothing
    # Output that cannot be written is reported once, not again by every later flush.
    s.output_size = 0
    forget_unflushed(s)
    GC.@preserve s write_through(s, pointer(s.output), count)
    return nothing
end

function forget_unflushed(s::IOStream)
    @lock_nofail UNFLUSHED_STREAMS_LOCK begin
        index = length(UNFLUSHED_STREAMS)
        while index > 0 && UNFLUSHED_STREAMS[index] !== s
            index -= 1
        end
        index > 0 && (UNFLUSHED_STREAMS[index] = UNFLUSHED_STREAMS[end]; pop!(UNFLUSHED_STREAMS))
    end
    return nothing
end

const MOST_PAUSES_AT_EXIT = 200

# For the end of the process. It does without a lock that a task will not give up.
function flush_all_streams()
    while (s = @lock_nofail UNFLUSHED_STREAMS_LOCK isempty(UNFLUSHED_STREAMS) ? nothing :
           UNFLUSHED_STREAMS[end]) !== nothing
        pauses, is_held = 0, false
        while !(is_held = trylock(s.lock)) && (pauses += 1) <= MOST_PAUSES_AT_EXIT
            sleep(0.001)
        end
        try
            forget_unflushed(s)
            write_buffered_output(s)
        finally
            is_held && unlock(s.lock)
        end
    end
end

# Gives back what was read ahead, so that the descriptor stands where the program thinks it does.
function discard_input(s::IOStream)
    unread = bytesavailable(s)
    unread > 0 && ccall(:lseek, Int64, (Cint, Int64, Cint), s.descriptor, -unread, SEEK_CUR)
    s.input_start = s.input_stop = 0
    return nothing
end

# The buffer starts small, since most programs print little, and grows when it first fills.
@noinline function write_to_fresh_buffer(s::IOStream, p::Ptr{UInt8}, count::Int)
    s.writable || throw(ArgumentError("write failed, IOStream is not writeable"))
    count == 0 && return
    capacity = s.output_size == 0 && count <= FIRST_OUTPUT_BUFFER_SIZE ? FIRST_OUTPUT_BUFFER_SIZE : STREAM_BUFFER_SIZE
    flush(s)
    discard_input(s)
    (s.buffering === :none || count >= STREAM_BUFFER_SIZE) && return write_through(s, p, count)
    length(s.output) < capacity && (s.output = Memory{UInt8}(undef, capacity))
    GC.@preserve s memcpy(pointer(s.output), p, count)
    s.output_size = count
    @lock UNFLUSHED_STREAMS_LOCK push!(UNFLUSHED_STREAMS, s)
    return
end

unsafe_write(s::IOStream, p::Ptr{UInt8}, size::UInt) = @lock_among_tasks s.lock write_bytes(s, p, size % Int)

function write_bytes(s::IOStream, p::Ptr{UInt8}, count::Int)
    used = s.output_size
    if used > 0 && count <= length(s.output) - used
        GC.@preserve s memcpy(pointer(s.output) + used, p, count)
        s.output_size = used + count
    else
        @lock s.lock write_to_fresh_buffer(s, p, count)
    end
    s.buffering === :line && flush_for_terminal(s, p, count)
    return count
end

# A person is watching: show each line, and each update of a progress display, at once.
flush_for_terminal(s::IOStream, p::Ptr{UInt8}, count::Int) =
    (span_through_byte(p, count, 0x0a) != 0 || span_through_byte(p, count, 0x0d) != 0) && flush(s)

write(s::IOStream, byte::UInt8) = @lock_among_tasks s.lock write_byte(s, byte)

function write_byte(s::IOStream, byte::UInt8)
    used = s.output_size
    (0 < used < length(s.output) && s.buffering === :full) || return write(s, RefValue(byte))
    GC.@preserve s unsafe_store!(pointer(s.output) + used, byte)
    s.output_size = used + 1
    return 1
end

# Reads more input behind what is unread, and returns whether there was any.
@noinline function fill_input(s::IOStream)
    unread = bytesavailable(s)
    input = unread < length(s.input) ? s.input : Memory{UInt8}(undef, max(2 * unread, STREAM_BUFFER_SIZE))
    GC.@preserve s input begin
        memmove(pointer(input), read_pointer(s), unread)
        s.input, s.input_start, s.input_stop = input, 0, unread
        s.input_stop += read_through(s, pointer(input) + unread, length(input) - unread)
    end
    return s.input_stop > unread
end

read_pointer(s::IOStream) = pointer(s.input) + s.input_start
bytesavailable(s::IOStream) = s.input_stop - s.input_start
eof(s::IOStream) = s.input_start == s.input_stop && @lock_among_tasks s.input_lock is_exhausted(s)
is_exhausted(s::IOStream) = s.input_start == s.input_stop && !fill_input(s)
peek(s::IOStream, ::Type{UInt8}) = eof(s) ? throw(EOFError()) : GC.@preserve s unsafe_load(read_pointer(s))

# Looks ahead in the buffer, so that it works on pipes too.
function peek(s::IOStream, ::Type{T}) where {T<:Union{MachineNumber,Char}}
    T === Char && peek(s, UInt8) < 0x80 && return ascii_char(peek(s, UInt8))
    needed = T === Char ? announced_size(peek(s, UInt8)) : sizeof(T)
    while bytesavailable(s) < needed && fill_input(s)
    end
    return read(IOBuffer(s.input[(s.input_start + 1):min(s.input_start + needed, s.input_stop)]), T)
end

read(s::IOStream, ::Type{UInt8}) = @lock_among_tasks s.input_lock read_byte(s)

function read_byte(s::IOStream)
    byte = peek(s, UInt8)
    s.input_start += 1
    return byte
end

# Reads at most `count` bytes, and none only at the end of the input. Large reads pass the buffer by.
read_some(s::IOStream, p::Ptr{UInt8}, count::Int) = @lock_among_tasks s.input_lock read_bytes(s, p, count)

function read_bytes(s::IOStream, p::Ptr{UInt8}, count::Int)
    bytesavailable(s) == 0 && count >= STREAM_BUFFER_SIZE && return read_through(s, p, count)
    eof(s) && return 0
    count = min(count, bytesavailable(s))
    GC.@preserve s memcpy(p, read_pointer(s), count)
    s.input_start += count
    return count
end

function unsafe_read(s::IOStream, p::Ptr{UInt8}, size::UInt)
    remaining = Int(size)
    while remaining > 0
        received = read_some(s, p, remaining)
        received == 0 && throw(EOFError())
        p, remaining = p + received, remaining - received
    end
end

function readbytes!(s::IOStream, bytes::Vector{UInt8}, limit = length(bytes); all::Bool = true)
    count, original_length = 0, length(bytes)
    while count < limit
        if count == length(bytes)
            eof(s) && break
            resize!(bytes, min(max(2 * count, count + bytesavailable(s)), limit))
        end
        received = GC.@preserve bytes read_some(s, pointer(bytes) + count, Int(min(length(bytes), limit)) - count)
        count += received
        (received == 0 || !all) && break
    end
    resize!(bytes, max(count, original_length))
    return count
end

function read(s::IOStream, limit::Integer; all::Bool = true)
    bytes = UInt8[]
    return resize!(bytes, readbytes!(s, bytes, limit; all))
end

readavailable(s::IOStream) = eof(s) ? UInt8[] : read(s, bytesavailable(s))

copy_through_byte(out::IO, s::IOStream, delimiter::UInt8, keep::Bool) =
    @lock_among_tasks s.input_lock copy_buffered_through_byte(out, s, delimiter, keep)

function copy_buffered_through_byte(out::IO, s::IOStream, delimiter::UInt8, keep::Bool)
    GC.@preserve s while !eof(s)
        span = span_through_byte(read_pointer(s), bytesavailable(s), delimiter)
        count = span == 0 ? bytesavailable(s) : span
        unsafe_write(out, read_pointer(s), (count - (span != 0 && !keep)) % UInt)
        s.input_start += count
        span == 0 || break
    end
    return nothing
end

read_line(s::IOStream, keep::Bool) = @lock_among_tasks s.input_lock read_buffered_line(s, keep)

function read_buffered_line(s::IOStream, keep::Bool)
    GC.@preserve s begin
        span = eof(s) ? 0 : span_through_byte(read_pointer(s), bytesavailable(s), 0x0a)
        span == 0 && return bytesavailable(s) == 0 ? "" : read_line_in_pieces(s, keep)
        line = line_string(read_pointer(s), span, keep)
    end
    s.input_start += span
    return line
end

function move_descriptor(s::IOStream, operation::String, offset::Integer, origin::Int)
    flush(s)
    systemerror(operation, ccall(:lseek, Int64, (Cint, Int64, Cint), s.descriptor, offset, origin) < 0)
    s.input_start = s.input_stop = 0
    return s
end

seek(s::IOStream, offset::Integer) = move_descriptor(s, "seek", offset, SEEK_SET)
seekend(s::IOStream) = move_descriptor(s, "seekend", 0, SEEK_END)

function skip(s::IOStream, count::Integer)
    s.input_stop > 0 && -s.input_start <= count <= bytesavailable(s) ||
        return move_descriptor(s, "skip", count - bytesavailable(s), SEEK_CUR)
    s.input_start += count
    return s
end

function position(s::IOStream)
    offset = ccall(:lseek, Int64, (Cint, Int64, Cint), s.descriptor, 0, SEEK_CUR)
    systemerror("position", offset < 0)
    return offset - bytesavailable(s) + s.output_size
end

function truncate(s::IOStream, size::Integer)
    flush(s)
    discard_input(s)
    systemerror("truncate", ccall(:ftruncate, Cint, (Cint, Int64), s.descriptor, size) != 0)
    return s
end

function close(s::IOStream)
    isopen(s) || return nothing
    try
        flush(s)
    finally
        wake_descriptor(s.descriptor)
        failed = s.owns_descriptor && ccall(:close, Cint, (Cint,), s.descriptor) != 0 && s.writable
        s.descriptor, s.readable, s.writable, s.input_start, s.input_stop = -1, false, false, 0, 0
        systemerror("close", failed)
    end
    return nothing
end

closewrite(::IOStream) = nothing
isopen(s::IOStream) = s.descriptor >= 0
isreadable(s::IOStream) = s.readable
iswritable(s::IOStream) = s.writable
show(io::IO, s::IOStream) = print(io, "IOStream(", s.name, ')')

"`fd(stream)`: the file descriptor under a stream."
fd(s::IOStream) = RawFD(s.descriptor)

"`fdio([name,] fd[, own = false])`: a stream over a file descriptor, which it closes if it owns it."
fdio(name::AbstractString, descriptor::Integer, own::Bool = false) =
    finalizer(close, IOStream(descriptor, String(name), true, true, own))
fdio(descriptor::Integer, own::Bool = false) = fdio("<fd $descriptor>", descriptor, own)
