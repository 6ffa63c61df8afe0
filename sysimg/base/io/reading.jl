# Reading values, delimited text and lines from any stream that can read one byte.

export read, read!, readbytes!, unsafe_read, peek, readuntil, copyuntil, readline, copyline, readlines, eachline,
       readeach, readchomp, countlines, skipchars

"`read(source[, T])`, `read(source, count)`: a value of type `T`, or bytes, from a stream or a named file."
read(io::IO, ::Type{UInt8}) = error(typeof(io), " does not support byte I/O")
read(::DevNull, ::Type{UInt8}) = throw(EOFError())
read(io::IO, ::Type{Int8}) = read(io, UInt8) % Int8
read(io::IO, ::Type{Bool}) = read(io, UInt8) != 0
read(io::IO, ::Type{T}) where {T<:Union{MachineNumber,Ptr}} = read!(io, RefValue{T}())[]::T
read(io::IO, ::Type{Complex{T}}) where {T} = Complex{T}(read(io, T), read(io, T))
read(io::IO, ::Type{Rational{T}}) where {T} = read(io, T) // read(io, T)
read(io::IO, ::Type{String}) = String(read(io)::Vector{UInt8})
read(::IO, T::Type) = error("The IO stream does not support reading objects of type $T.")

function read(io::IO, ::Type{Char})
    lead = read(io, UInt8)::UInt8
    bits = (lead % UInt32) << 24
    for k in 2:announced_size(lead)
        (eof(io) || !is_continuation(peek(io)::UInt8)) && break
        bits |= (read(io, UInt8)::UInt8 % UInt32) << (32 - 8 * k)
    end
    return bitcast(Char, bits)
end

function read(io::IO, limit::Integer = typemax(Int))
    bytes = UInt8[]
    return resize!(bytes, readbytes!(io, bytes, limit))
end

"`unsafe_read(stream, pointer, count)`: read exactly `count` bytes into memory."
function unsafe_read(io::IO, p::Ptr{UInt8}, count::UInt)
    for i in 1:Int(count)
        unsafe_store!(p, read(io, UInt8)::UInt8, i)
    end
end
unsafe_read(io::IO, p::Ptr, count::Integer) = unsafe_read(io, Ptr{UInt8}(p), UInt(count))
unsafe_read(io::IO, cell::Ref, count::Integer) =
    GC.@preserve cell unsafe_read(io, unsafe_convert(Ptr{Cvoid}, cell), count)

"`read!(source, array)`: fill an array or a `Ref` with binary data from a stream or a named file."
function read!(io::IO, items::AbstractArray{T}) where {T}
    if items isa Union{Array,Memory} && isbitstype(T)
        GC.@preserve items unsafe_read(io, pointer(items), length(items) * aligned_sizeof(T))
    else
        for i in eachindex(items)
            items[i] = isbitstype(T) ? read!(io, RefValue{T}())[] : read(io, T)
        end
    end
    return items
end
read!(io::IO, bits::BitArray) = (read!(io, bits.chunks); bits)

function read!(io::IO, cell::RefValue{T}) where {T}
    isbitstype(T) || throw(ArgumentError("read! cannot copy into a Ref of the non-isbits type $T"))
    unsafe_read(io, cell, Core.sizeof(T))
    return cell
end

"`readbytes!(stream, bytes, limit = length(bytes))`: read up to `limit` bytes, growing `bytes`; return the count."
function readbytes!(io::IO, bytes::AbstractArray{UInt8}, limit = length(bytes))
    count = 0
    while count < limit && !eof(io)
        byte = read(io, UInt8)
        count < length(bytes) ? (bytes[firstindex(bytes) + count] = byte) : push!(bytes, byte)
        count += 1
    end
    return count
end

"`peek(stream, T = UInt8)`: read a value without moving on."
peek(io) = peek(io, UInt8)::UInt8
function peek(io::IO, ::Type{T}) where {T}
    mark(io)
    try
        return read(io, T)::T
    finally
        reset(io)
    end
end

"`copyuntil(out, source, delimiter; keep = false)`: copy to `out` up to a byte, character or string; return `out`."
copyuntil(out::IO, io::IO, delimiter::UInt8; keep::Bool = false) = (copy_through_byte(out, io, delimiter, keep); out)
copyuntil(out::IO, io::IO, delimiter::AbstractChar; keep::Bool = false) = copyuntil(out, io, string(delimiter); keep)
copyuntil(out::IO, io::IO, delimiter::AbstractString; keep::Bool = false) =
    copyuntil(out, io, codeunits(String(delimiter)); keep)
copyuntil(out::IO, io::IO, delimiter::AbstractVector{UInt8}; keep::Bool = false) =
    length(delimiter) == 1 ? copyuntil(out, io, first(delimiter); keep) :
                             (write(out, read_through_items(io, delimiter, keep)); out)

# Buffered streams replace this with a search of their buffer.
function copy_through_byte(out::IO, io::IO, delimiter::UInt8, keep::Bool)
    while !eof(io)
        byte = read(io, UInt8)::UInt8
        (keep || byte != delimiter) && write(out, byte)
        byte == delimiter && break
    end
end

function read_through_items(io::IO, delimiter::AbstractVector{T}, keep::Bool) where {T}
    items, size = T[], length(delimiter)
    size == 0 && return items
    while !eof(io)
        push!(items, read(io, T))
        if length(items) >= size && items[end] == last(delimiter) &&
            view(items, (length(items) - size + 1):length(items)) == delimiter
            return keep ? items : resize!(items, length(items) - size)
        end
    end
    return items
end

"`readuntil(source, delimiter; keep = false)`: the text, or the values, before the next `delimiter`."
readuntil(io::IO, delimiter::Union{AbstractChar,AbstractString}; keep::Bool = false) =
    takestring!(copyuntil(IOBuffer(), io, delimiter; keep))
readuntil(io::IO, delimiter::UInt8; keep::Bool = false) = take!(copyuntil(IOBuffer(), io, delimiter; keep))
readuntil(io::IO, delimiter::AbstractVector; keep::Bool = false) = read_through_items(io, delimiter, keep)
readuntil(io::IO, delimiter; keep::Bool = false) = read_through_items(io, [delimiter], keep)

# The `count` bytes at `p` as a string, less their line ending unless it is to be kept.
function line_string(p::Ptr{UInt8}, count::Int, keep::Bool)
    if !keep && count > 0 && unsafe_load(p, count) == 0x0a
        count -= count > 1 && unsafe_load(p, count - 1) == 0x0d ? 2 : 1
    end
    return copy_bytes_to_string(p, count)
end

read_line(io::IO, keep::Bool) = read_line_in_pieces(io, keep)

function read_line_in_pieces(io::IO, keep::Bool)
    line = copyuntil(IOBuffer(), io, 0x0a; keep = true)
    return GC.@preserve line line_string(buffer_start(line), line.size, keep)
end

"`readline(source = stdin; keep = false)`: the next line, without its ending unless `keep` is set."
readline(io::IO = stdin; keep::Bool = false) = read_line(io, keep)::String

"`copyline(out, source; keep = false)`: copy the next line to `out`, and return `out`."
copyline(out::IO, io::IO; keep::Bool = false) = (write(out, readline(io; keep)); out)

struct EachLine{IOT<:IO}
    stream::IOT
    ondone::Function
    keep::Bool
end
EachLine(io::IO = stdin; ondone::Function = Returns(nothing), keep::Bool = false) = EachLine(io, ondone, keep)

"`eachline(source = stdin; keep = false)`: iterate over the lines of a stream or a named file."
eachline(io::IO = stdin; keep::Bool = false) = EachLine(io; keep)

function iterate(lines::EachLine, state = nothing)
    eof(lines.stream) && (lines.ondone(); return nothing)
    return readline(lines.stream; keep = lines.keep), nothing
end
eltype(::Type{<:EachLine}) = String
IteratorSize(::Type{<:EachLine}) = SizeUnknown()
isdone(lines::EachLine, state...) = eof(lines.stream)
iterate(r::Iterators.Reverse{<:EachLine}, lines::Vector{String} = collect(r.itr)) =
    isempty(lines) ? nothing : (pop!(lines), lines)
last(lines::EachLine) = first(Iterators.reverse(lines))

"`readlines(source = stdin; keep = false)`: all the lines of a stream or a named file."
readlines(source = stdin; keywords...) = collect(eachline(source; keywords...))

"`readchomp(source)`: all the text, without one final line ending."
readchomp(source) = chomp(read(source, String))

struct ReadEachIterator{T,IOT<:IO}
    stream::IOT
end

"`readeach(stream, T)`: iterate over the values of type `T` in a stream."
readeach(io::IO, ::Type{T}) where {T} = ReadEachIterator{T,typeof(io)}(io)
iterate(items::ReadEachIterator{T}, state = nothing) where {T} =
    eof(items.stream) ? nothing : (read(items.stream, T), nothing)
eltype(::Type{<:ReadEachIterator{T}}) where {T} = T
IteratorSize(::Type{<:ReadEachIterator}) = SizeUnknown()
isdone(items::ReadEachIterator, state...) = eof(items.stream)

"`countlines(source; eol = '\\\\n')`: the number of lines, counting a last one that has no ending."
function countlines(io::IO; eol::AbstractChar = '\n')
    isascii(eol) || throw(ArgumentError("only ASCII line terminators are supported"))
    total = 0
    while !eof(io)
        copyuntil(devnull, io, UInt8(eol))
        total += 1
    end
    return total
end

"`skipchars(predicate, stream; linecomment = nothing)`: skip characters that pass a test, and comment lines."
function skipchars(predicate, io::IO; linecomment = nothing)
    while !eof(io)
        c = read(io, Char)
        if c === linecomment
            readline(io)
        elseif !predicate(c)
            skip(io, -ncodeunits(c))
            break
        end
    end
    return io
end

function startswith(io::IO, prefix::Union{AbstractString,AbstractChar})
    expected = codeunits(string(prefix))
    mark(io)
    found = read(io, length(expected))
    reset(io)
    return found == expected
end

read(io::AbstractPipe, ::Type{UInt8}) = read(pipe_reader(io)::IO, UInt8)::UInt8
peek(io::AbstractPipe, ::Type{T}) where {T} = peek(pipe_reader(io)::IO, T)::T
unsafe_read(io::AbstractPipe, p::Ptr{UInt8}, count::UInt) = unsafe_read(pipe_reader(io)::IO, p, count)
readbytes!(io::AbstractPipe, bytes::AbstractArray{UInt8}, limit = length(bytes)) =
    readbytes!(pipe_reader(io)::IO, bytes, limit)
copy_through_byte(out::IO, io::AbstractPipe, delimiter::UInt8, keep::Bool) =
    copy_through_byte(out, pipe_reader(io)::IO, delimiter, keep)
read_line(io::AbstractPipe, keep::Bool) = read_line(pipe_reader(io)::IO, keep)
