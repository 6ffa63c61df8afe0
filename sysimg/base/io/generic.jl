# The interface of streams, and writing to any stream that can write one byte.

export write, unsafe_write, flush, close, closewrite, isopen, isreadable, iswritable, isreadonly, eof, bytesavailable,
       readavailable, position, seek, seekstart, seekend, skip, mark, unmark, reset, ismarked, devnull
public AbstractPipe

"`close(stream)`: flush a stream and release what it holds."
function close end
"`closewrite(stream)`: say that nothing more will be written, and leave the stream open for reading."
function closewrite end
"`isopen(object)`: whether a stream, channel or timer has not been closed."
function isopen end
"`eof(stream)`: whether nothing is left to read; waits for data if that is not yet known."
function eof end
"`bytesavailable(stream)`: how many bytes can be read without waiting."
function bytesavailable end
"`readavailable(stream)`: the bytes that have arrived, waiting for some if there are none."
function readavailable end
"`position(stream)`: the offset of the next byte to be read or written."
function position end
"`seek(stream, offset)`: move to a position."
function seek end
"`seekend(stream)`: move to the end."
function seekend end
"`skip(stream, count)`: move forwards or backwards by `count` bytes."
function skip end

"`seekstart(stream)`: move to the beginning."
seekstart(io::IO) = seek(io, 0)
"`flush(stream)`: send on whatever has been written but is still held in a buffer."
flush(::IO) = nothing
"`isreadable(stream)`: whether a stream can be read from."
isreadable(io::IO) = isopen(io)
"`iswritable(stream)`: whether a stream can be written to."
iswritable(io::IO) = isopen(io)
"`isreadonly(stream)`: whether a stream can be read from but not written to."
isreadonly(io) = isreadable(io) && !iswritable(io)

# A stream that several tasks may share defines these, and each `print` then comes out in one piece.
lock(::IO) = nothing
unlock(::IO) = nothing

"`mark(stream)`: remember the position, for `reset`, and return it."
mark(io::IO) = io.mark = position(io)
"`ismarked(stream)`: whether a position has been remembered with `mark`."
ismarked(io::IO) = io.mark >= 0

"`unmark(stream)`: forget the mark, and return whether there was one."
function unmark(io::IO)
    ismarked(io) || return false
    io.mark = -1
    return true
end

"`reset(stream)`: go back to the mark, forget it, and return its position."
function reset(io::IO)
    ismarked(io) || throw(ArgumentError("$(typeof(io)) not marked"))
    target = io.mark
    seek(io, target)
    io.mark = -1
    return target
end

const MachineNumber = Union{MachineInteger,MachineFloat}

"`write(stream_or_filename, values...)`: write the bytes of values, and return how many there were."
write(io::IO, ::UInt8) = error(typeof(io), " does not support byte I/O")
function write(io::IO, first, second, rest...)
    values, total = (first, second, rest...), 0
    @foreach_argument value values (total += Int(write(io, value))::Int)
    return total
end

"`unsafe_write(stream, pointer, count)`: write `count` bytes from memory."
function unsafe_write(io::IO, p::Ptr{UInt8}, count::UInt)
    total = 0
    for i in 1:Int(count)
        total += Int(write(io, unsafe_load(p, i)))::Int
    end
    return total
end
unsafe_write(io::IO, p::Ptr, count::Integer) = unsafe_write(io, Ptr{UInt8}(p), UInt(count))
unsafe_write(io::IO, cell::Ref, count::Integer) =
    GC.@preserve cell unsafe_write(io, unsafe_convert(Ptr{Cvoid}, cell), count)

write(io::IO, s::RawText) = GC.@preserve s Int(unsafe_write(io, text_pointer(s), text_size(s) % UInt))::Int
write(io::IO, s::AbstractString) = sum(c -> Int(write(io, c))::Int, s; init = 0)
write(io::IO, units::CodeUnits{UInt8,<:DenseString}) = write(io, units.s)
write(io::IO, x::Bool) = write(io, x % UInt8)
write(io::IO, x::Int8) = write(io, x % UInt8)
write(io::IO, x::Union{MachineNumber,Ptr}) = write(io, RefValue(x))
write(io::IO, z::Complex) = write(io, real(z), imag(z))
write(io::IO, q::Rational) = write(io, numerator(q), denominator(q))
write(io::IO, c::AbstractChar) = write(io, Char(c))

function write(io::IO, c::Char)
    bits = char_bits(c)
    while true
        write(io, (bits >> 24) % UInt8)
        (bits <<= 8) == 0 && return ncodeunits(c)
    end
end

function write(io::IO, cell::RefValue{T}) where {T}
    isbitstype(T) || throw(ArgumentError("write cannot copy from a Ref of the non-isbits type $T"))
    return Int(unsafe_write(io, cell, Core.sizeof(T)))::Int
end

function write(io::IO, items::AbstractArray{T}) where {T}
    if items isa Union{Array,Memory} && isbitstype(T)
        return GC.@preserve items Int(unsafe_write(io, pointer(items), length(items) * aligned_sizeof(T)))::Int
    end
    isbitstype(T) || error("`write` is not supported on non-isbits arrays")
    return write(io, collect(items))
end
write(io::IO, bits::BitArray) = write(io, bits.chunks)

function write(to::IO, from::IO)
    total = 0
    while !eof(from)
        total += write(to, readavailable(from))
    end
    return total
end

"`Base.AbstractPipe`: a stream that hands its work to the streams that `pipe_reader` and `pipe_writer` return."
abstract type AbstractPipe <: IO end
function pipe_reader end
function pipe_writer end

write(io::AbstractPipe, byte::UInt8) = write(pipe_writer(io)::IO, byte)
unsafe_write(io::AbstractPipe, p::Ptr{UInt8}, count::UInt) = unsafe_write(pipe_writer(io)::IO, p, count)
isopen(io::AbstractPipe) = isopen(pipe_writer(io)::IO) || isopen(pipe_reader(io)::IO)
close(io::AbstractPipe) = (close(pipe_writer(io)::IO); close(pipe_reader(io)::IO))
for f in (:flush, :closewrite, :iswritable)
    @eval $f(io::AbstractPipe) = $f(pipe_writer(io)::IO)
end
for f in (:eof, :bytesavailable, :readavailable, :isreadable, :mark, :unmark, :reset, :ismarked)
    @eval $f(io::AbstractPipe) = $f(pipe_reader(io)::IO)
end

struct DevNull <: IO end

"`devnull`: a stream that discards what is written to it and has nothing to read."
const devnull = DevNull()

write(::DevNull, ::UInt8) = 1
unsafe_write(::DevNull, ::Ptr{UInt8}, count::UInt) = Int(count)
isopen(::DevNull) = true
isreadable(::DevNull) = false
eof(::DevNull) = true
close(::DevNull) = nothing
closewrite(::DevNull) = nothing
bytesavailable(::DevNull) = 0
readavailable(::DevNull) = UInt8[]
