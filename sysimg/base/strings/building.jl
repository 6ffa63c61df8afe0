# Making strings from parts: concatenation, repetition, reversal and joining.

export join

# `@foreach_argument x arguments body` loops over a tuple. The first rounds are written out, so that each of them has
# a known type, while a splat of any length still takes linear time and no stack.
macro foreach_argument(variable, arguments, body)
    block = Expr(:block)
    for i in 1:8
        push!(block.args, :(nfields($arguments) >= $i && let $variable = getfield($arguments, $i); $body end))
    end
    push!(block.args, :(nfields($arguments) > 8 && for position in 9:nfields($arguments)
        $variable = getfield($arguments, position)
        $body
    end))
    return esc(block)
end

# The values whose printed size is cheap to know, so that they are copied straight into the result.
const StringPiece = Union{RawText,Char,Int}

text_size(c::Char) = ncodeunits(c)
text_size(n::Int) = decimal_size(n)

# Each returns the address after what it wrote.
@inline function store_text(p::Ptr{UInt8}, s::RawText)
    size = text_size(s)
    GC.@preserve s memcpy(p, text_pointer(s), size)
    return p + size
end
@inline function store_text(p::Ptr{UInt8}, c::Char)
    bits = char_bits(c)
    while true
        unsafe_store!(p, (bits >> 24) % UInt8)
        p += 1
        bits <<= 8
        bits == 0 && return p
    end
end
function store_text(p::Ptr{UInt8}, n::Int)
    size = decimal_size(n)
    store_decimal(p, n, size)
    return p + size
end

function join_pieces(pieces::Tuple)
    size = 0
    @foreach_argument piece pieces (size += text_size(piece)::Int)
    s = Core._string_new(size)
    GC.@preserve s begin
        p = pointer(s)
        @foreach_argument piece pieces (p = store_text(p, piece)::Ptr{UInt8})
    end
    return s
end

function print_to_string(values...)
    out = IOBuffer()
    print_each(out, values)
    return takestring!(out)
end

string() = ""
string(s::AbstractString) = s
string(s::Union{SubString{String},Symbol}) = String(s)
string(c::Char) = join_pieces((c,))
string(a::StringPiece, b::StringPiece, rest::StringPiece...) = join_pieces((a, b, rest...))
string(values...) = print_to_string(values...)

*(s::Union{AbstractChar,AbstractString}, rest::Union{AbstractChar,AbstractString}...) = string(s, rest...)
^(s::Union{AbstractChar,AbstractString}, count::Integer) = repeat(s, count)

function repeat(piece::Union{DenseString,Char}, count::Integer)
    count < 0 && throw(ArgumentError("can't repeat a $(piece isa Char ? "character" : "string") $count times"))
    size = text_size(piece)
    total = checked_mul(size, Int(count))
    total == 0 && return ""
    s = Core._string_new(total)
    GC.@preserve s begin
        store_text(pointer(s), piece)
        while size < total
            memcpy(pointer(s) + size, pointer(s), min(size, total - size))
            size += size
        end
    end
    return s
end
repeat(s::AbstractString, count::Integer) = repeat(String(s), count)
repeat(c::AbstractChar, count::Integer) = repeat(Char(c), count)

function String(chars::Vector{Char})
    source = snapshot(chars)
    size = 0
    for c in source
        size += ncodeunits(c)
    end
    s = Core._string_new(size)
    GC.@preserve s begin
        p, stop = pointer(s), pointer(s) + size
        for c in source
            p + ncodeunits(c) <= stop || break  # another thread changed the vector
            p = store_text(p, c)
        end
    end
    return s
end

function reverse(s::DenseString)
    offset = ncodeunits(s)
    reversed = Core._string_new(offset)
    GC.@preserve reversed for c in s
        offset -= ncodeunits(c)
        store_text(pointer(reversed) + offset, c)
    end
    return reversed
end
reverse(s::AbstractString) = reverse(String(s))

"`join([io,] items, delimiter = \"\"[, last])`: print the items with `delimiter` between them, `last` before the last."
function join(io::IO, items, delimiter = "")
    started = false
    for item in items
        started && print(io, delimiter)
        print(io, item)
        started = true
    end
end

function join(io::IO, items, delimiter, last)
    next = iterate(items)
    started = false
    while next !== nothing
        item, state = next
        next = iterate(items, state)
        started && print(io, next === nothing ? last : delimiter)
        print(io, item)
        started = true
    end
end

function join(items, delimiter = "")
    out = IOBuffer()
    join(out, items, delimiter)
    return takestring!(out)
end

function join(items, delimiter, last)
    out = IOBuffer()
    join(out, items, delimiter, last)
    return takestring!(out)
end
