# `String` and its substrings, read as UTF-8. Any bytes are allowed: a character is a lead byte with as many of the
# continuation bytes that it announces as are there, and any other byte is a character by itself.

export unsafe_string

const RawText = Union{DenseString,Symbol}

c_string_length(p::Ptr) = ccall(:strlen, Csize_t, (Ptr{UInt8},), p) % Int

ncodeunits(s::String) = Core.sizeof(s)
sizeof(s::DenseString) = ncodeunits(s)
codeunit(::String) = UInt8
pointer(s::String) = Core._string_pointer(s)
pointer(s::SubString{String}) = Core._string_pointer(s.string) + s.offset
pointer(s::DenseString, i::Integer) = pointer(s) + (Int(i) - 1)

text_pointer(s::DenseString) = pointer(s)
text_pointer(s::Symbol) = ccall(:juliet_symbol_text, Ptr{UInt8}, (Any,), s)
text_size(s::DenseString) = ncodeunits(s)
text_size(s::Symbol) = symbol_length(s)

@inline unsafe_byte(s::DenseString, i::Int) = GC.@preserve s pointerref(pointer(s), i, 1)
is_continuation(byte::UInt8) = byte & 0xc0 == 0x80
@inline holds_index(s::DenseString, i::Int) = (i - 1) % UInt < ncodeunits(s) % UInt

# How many bytes the character that starts with `lead` may have.
announced_size(lead::UInt8) = 0xc0 <= lead < 0xf8 ? leading_ones(lead) : 1

@inline function codeunit(s::DenseString, i::Int)
    @boundscheck holds_index(s, i) || throw_string_bounds(s, i)
    return unsafe_byte(s, i)
end

@noinline function decode_multibyte(s::DenseString, i::Int)
    lead = unsafe_byte(s, i)
    bits, shift = (lead % UInt32) << 24, 16
    stop = min(i + announced_size(lead), ncodeunits(s) + 1)
    i += 1
    while i < stop && is_continuation(unsafe_byte(s, i))
        bits |= (unsafe_byte(s, i) % UInt32) << (shift & 31)
        shift -= 8
        i += 1
    end
    return bitcast(Char, bits), i
end

@inline function iterate(s::DenseString, i::Int = 1)
    holds_index(s, i) || return nothing
    byte = unsafe_byte(s, i)
    return byte < 0x80 ? (ascii_char(byte), i + 1) : decode_multibyte(s, i)
end

@noinline function start_of_continued(s::DenseString, i::Int)
    start = i
    while start > 1 && i - start < 3 && is_continuation(unsafe_byte(s, start))
        start -= 1
    end
    return announced_size(unsafe_byte(s, start)) > i - start ? start : i
end

@inline function thisind(s::DenseString, i::Int)
    if !holds_index(s, i)
        (i == 0 || i == ncodeunits(s) + 1) || throw_string_bounds(s, i)
        return i
    end
    return is_continuation(unsafe_byte(s, i)) ? start_of_continued(s, i) : i
end

@inline isvalid(s::DenseString, i::Int) =
    holds_index(s, i) && (!is_continuation(unsafe_byte(s, i)) || start_of_continued(s, i) == i)

@inline function nextind(s::DenseString, i::Int)
    if !holds_index(s, i)
        i == 0 || throw_string_bounds(s, i)
        return 1
    end
    return unsafe_byte(s, i) < 0x80 ? i + 1 : decode_multibyte(s, thisind(s, i))[2]
end

@inline function getindex(s::DenseString, i::Int)
    @boundscheck holds_index(s, i) || throw_string_bounds(s, i)
    byte = unsafe_byte(s, i)
    byte < 0x80 && return ascii_char(byte)
    isvalid(s, i) || throw_string_index(s, i)
    return decode_multibyte(s, i)[1]
end
getindex(s::DenseString, i::Integer) = s[Int(i)]
getindex(s::String, r::AbstractUnitRange{<:Integer}) = String(SubString(s, r))
getindex(::String, ::AbstractUnitRange{Bool}) = throw(ArgumentError("logical indexing not supported for strings"))

# The number of ASCII bytes at the start of `s`, found eight at a time.
function ascii_prefix_size(s::DenseString)
    units, count = ncodeunits(s), 0
    GC.@preserve s while count + 8 <= units && unsafe_load(Ptr{UInt64}(pointer(s) + count)) & 0x8080808080808080 == 0
        count += 8
    end
    while count < units && unsafe_byte(s, count + 1) < 0x80
        count += 1
    end
    return count
end

isascii(s::DenseString) = ascii_prefix_size(s) == ncodeunits(s)

function length(s::DenseString)
    count = ascii_prefix_size(s)
    i = count + 1
    while i <= ncodeunits(s)
        i = unsafe_byte(s, i) < 0x80 ? i + 1 : decode_multibyte(s, i)[2]
        count += 1
    end
    return count
end

isvalid(s::DenseString) = all(isvalid, unit_slice(s, ascii_prefix_size(s) + 1, ncodeunits(s) + 1))
isvalid(::Type{String}, s::AbstractString) = isvalid(s)
isvalid(::Type{String}, bytes::AbstractVector{UInt8}) = isvalid(copy_to_string(bytes))

# Whether the bytes of `part` lie in `s` at index `i`. The caller has checked that they fit.
@inline bytes_match(s::DenseString, i::Int, part::DenseString) =
    GC.@preserve s part memcmp(pointer(s) + (i - 1), pointer(part), ncodeunits(part)) == 0

==(a::DenseString, b::DenseString) = ncodeunits(a) == ncodeunits(b) && bytes_match(a, 1, b)

function cmp(a::DenseString, b::DenseString)
    size_a, size_b = ncodeunits(a), ncodeunits(b)
    order = GC.@preserve a b memcmp(pointer(a), pointer(b), min(size_a, size_b))
    return order < 0 ? -1 : order > 0 ? 1 : (size_a > size_b) - (size_a < size_b)
end

"`unsafe_string(p[, count])`: a copy of the bytes at `p`, up to the first NUL if no count is given."
function unsafe_string(p::Union{Ptr{UInt8},Ptr{Int8}}, count::Integer)
    p == C_NULL && throw(ArgumentError("cannot convert NULL to string"))
    count < 0 && throw(ArgumentError("invalid string length: $count"))
    return copy_bytes_to_string(p, Int(count))
end
unsafe_string(p::Union{Ptr{UInt8},Ptr{Int8}}) = unsafe_string(p, p == C_NULL ? 0 : c_string_length(p))

function copy_bytes_to_string(p::Ptr, count::Int)
    s = Core._string_new(count)
    GC.@preserve s memcpy(pointer(s), p, count)
    return s
end

copy_to_string(bytes::Union{Vector{UInt8},Memory{UInt8}}) =
    GC.@preserve bytes copy_bytes_to_string(pointer(bytes), length(bytes))
copy_to_string(bytes::AbstractVector{UInt8}) = copy_to_string(UInt8[byte for byte in bytes])

String(s::String) = s
String(s::SubString{String}) = GC.@preserve s copy_bytes_to_string(pointer(s), ncodeunits(s))
String(s::AbstractString) = print_to_string(s)
String(bytes::AbstractVector{UInt8}) = copy_to_string(bytes)
String(chars::AbstractVector{<:AbstractChar}) = join(chars)
function String(bytes::Vector{UInt8})
    s = copy_to_string(bytes)
    empty!(bytes)
    return s
end

Symbol(s::AbstractString) = Symbol(String(s))
Symbol(bytes::Vector{UInt8}) = Symbol(copy_to_string(bytes))

contains_nul(s::DenseString) = find_byte(s, 0x00, 1) != 0
containsnul(s::AbstractString) = '\0' in s
