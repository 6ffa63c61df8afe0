# Base64 coding (RFC 4648) of bytes and of streams.

"`Base64` writes bytes as printable text, and reads them back."
module Base64

export Base64EncodePipe, Base64DecodePipe, base64encode, base64decode, stringmime

const ALPHABET = UInt8['A':'Z'; 'a':'z'; '0':'9'; '+'; '/']
const PADDING = UInt8('=')

# The six bits that each byte stands for, or -1 for a byte that is skipped.
const SEXTETS = Int8[something(findfirst(==(byte), ALPHABET), 0) - 1 for byte in 0x00:0xff]

"`Base64EncodePipe(io)` encodes what is written to it and passes it on to `io`. Close it to write the last bytes."
mutable struct Base64EncodePipe <: IO
    const io::IO
    bits::UInt32
    count::Int  # of the bytes in `bits`
end
Base64EncodePipe(io::IO) = Base64EncodePipe(io, 0, 0)

Base.isreadable(::Base64EncodePipe) = false
Base.iswritable(pipe::Base64EncodePipe) = iswritable(pipe.io)

function Base.unsafe_write(pipe::Base64EncodePipe, bytes::Ptr{UInt8}, size::UInt)
    (; bits, count), filled = pipe, 0
    out = Vector{UInt8}(undef, 4 * ((count + Int(size)) ÷ 3))
    for i in 1:Int(size)
        bits = (bits << 8) | unsafe_load(bytes, i)
        (count += 1) == 3 || continue
        @inbounds out[filled + 1], out[filled + 2], out[filled + 3], out[filled + 4] = letters(bits)
        count, filled = 0, filled + 4
    end
    pipe.bits, pipe.count = bits, count
    write(pipe.io, out)
    return Int(size)
end
Base.write(pipe::Base64EncodePipe, byte::UInt8) = write(pipe, [byte])

# The text of the three lowest bytes.
@inline letters(bits::UInt32) = map(shift -> @inbounds(ALPHABET[(bits >> shift) & 0x3f + 1]), (18, 12, 6, 0))

function Base.close(pipe::Base64EncodePipe)
    count, pipe.count = pipe.count, 0
    count == 0 && return nothing
    write(pipe.io, [i <= count + 1 ? letter : PADDING
                    for (i, letter) in enumerate(letters(pipe.bits << (8 * (3 - count))))])
    return nothing
end

"""
`base64encode(values...)` is the Base64 text of what `write` gives for the values; `base64encode(f, values...)` uses
`f`.
"""
function base64encode(writer::Function, values...; context = nothing)
    return sprint() do io
        pipe = Base64EncodePipe(io)
        writer(context === nothing ? pipe : IOContext(pipe, context), values...)
        close(pipe)
    end
end
base64encode(values...; context = nothing) = base64encode(write, values...; context)

"`Base64DecodePipe(io)` reads Base64 text from `io` and gives the bytes that it stands for."
struct Base64DecodePipe <: IO
    io::IO
    decoded::Vector{UInt8}
end
Base64DecodePipe(io::IO) = Base64DecodePipe(io, UInt8[])

Base.isreadable(pipe::Base64DecodePipe) = !isempty(pipe.decoded) || isreadable(pipe.io)
Base.iswritable(::Base64DecodePipe) = false
Base.close(::Base64DecodePipe) = nothing
Base.read(pipe::Base64DecodePipe, ::Type{UInt8}) = eof(pipe) ? throw(EOFError()) : popfirst!(pipe.decoded)

function Base.eof(pipe::Base64DecodePipe)
    while isempty(pipe.decoded) && !eof(pipe.io)
        decode_group!(pipe.decoded, pipe.io)
    end
    return isempty(pipe.decoded)
end

function decode_group!(out::Vector{UInt8}, io::IO)
    bits, count, padding = 0, 0, 0
    while count + padding < 4 && !eof(io)
        byte = read(io, UInt8)
        padding += byte == PADDING
        SEXTETS[byte+1] < 0 && continue
        padding == 0 || throw(ArgumentError("malformed base64 sequence"))
        bits, count = (bits << 6) | SEXTETS[byte+1], count + 1
    end
    count == 1 && throw(ArgumentError("malformed base64 sequence"))
    for i in 1:count-1
        push!(out, (bits >> (6count - 8i)) % UInt8)
    end
    return out
end

# Decodes up to the first group that has padding or something to skip. Returns the bytes and how much text they took.
function decode_plain_groups(text::AbstractVector{UInt8})
    Base.require_one_based_indexing(text)
    out, groups = Vector{UInt8}(undef, 3 * (length(text) ÷ 4)), 0
    @inbounds while 4 * groups + 4 <= length(text)
        sextet(i) = @inbounds Int(SEXTETS[text[i] + 1])
        bits = sextet(4groups + 1) << 18 | sextet(4groups + 2) << 12 | sextet(4groups + 3) << 6 | sextet(4groups + 4)
        bits < 0 && break
        out[3groups + 1], out[3groups + 2], out[3groups + 3] = (bits >> 16) % UInt8, (bits >> 8) % UInt8, bits % UInt8
        groups += 1
    end
    return resize!(out, 3 * groups), 4 * groups
end

"`base64decode(text)` is the vector of bytes that Base64 text stands for."
function base64decode(text)
    bytes = text isa AbstractString ? codeunits(String(text)) : text
    out, used = decode_plain_groups(bytes)
    io = IOBuffer(bytes[(used + 1):end])
    while !eof(io)
        decode_group!(out, io)
    end
    return out
end

"`stringmime(mime, x; context)` is `x` shown as that MIME type, in Base64 if the type is not text."
function stringmime(mime::Union{MIME,AbstractString}, x; context = nothing)
    shown = repr(mime, x; context)
    return istextmime(mime) ? String(shown) : base64encode(shown)
end

end
