# Characters. A `Char` holds up to four UTF-8 bytes, the first in its top byte, so that it can stand for malformed
# input too and so that comparing the bits compares code points.

export codepoint, isascii, isvalid, ncodeunits
public ismalformed, isoverlong

struct InvalidCharError{T<:AbstractChar} <: Exception
    char::T
end

struct CodePointError{T<:Integer} <: Exception
    code::T
end

@noinline throw_invalid_char(c::AbstractChar) = throw(InvalidCharError(c))
@noinline throw_bad_code_point(code::Integer) = throw(CodePointError(code))

char_bits(c::Char) = bitcast(UInt32, c)
ascii_char(byte::UInt8) = bitcast(Char, (byte % UInt32) << 24)
first_byte(c::Char) = (char_bits(c) >> 24) % UInt8

"`ncodeunits(text)`: the number of code units (bytes, for UTF-8) in a string or character."
ncodeunits(c::Char) = 4 - (trailing_zeros(char_bits(c) | 0x01000000) >> 3)
ncodeunits(c::AbstractChar) = ncodeunits(Char(c))

"`Base.ismalformed(c)`: whether the bytes of `c` have no UTF-8 shape, and so no code point."
function ismalformed(c::Char)
    bits, count = char_bits(c), ncodeunits(c)
    count == 1 && return bits >= 0x80000000
    markers = 0x00808080 & (0xffffffff << (32 - 8 * count))
    return leading_ones(bits) != count || bits & 0x00c0c0c0 != markers
end
ismalformed(::AbstractChar) = false

"`Base.isoverlong(c)`: whether `c` is encoded with more bytes than its code point needs."
function isoverlong(c::Char)
    bits = char_bits(c)
    return bits >> 25 == 0x60 || bits >> 21 == 0x0704 || bits >> 20 == 0x0f08
end
isoverlong(::AbstractChar) = false

# The code point of a character that is not malformed; overlong forms are accepted.
function decode_overlong(c::Char)
    bits, count = char_bits(c), ncodeunits(c)
    count == 1 && return bits >> 24
    code = (bits >> 24) & (0x0000007f >> count)
    for k in 2:count
        code = (code << 6) | ((bits >> (32 - 8 * k)) & 0x0000003f)
    end
    return code
end

@noinline function decode_checked(c::Char)
    (ismalformed(c) || isoverlong(c)) && throw_invalid_char(c)
    return decode_overlong(c)
end

"`codepoint(c)`: the Unicode code point of a character, as an unsigned integer."
@inline codepoint(c::Char) = char_bits(c) < 0x80000000 ? char_bits(c) >> 24 : decode_checked(c)

function encode_multibyte(code::UInt32)
    code < 0x00200000 || throw_bad_code_point(code)
    spread = (code & 0x3f) | ((code << 2) & 0x3f00) | ((code << 4) & 0x003f0000) | ((code << 6) & 0x07000000)
    bits = code < 0x00000800 ? (spread << 16) | 0xc0800000 :
           code < 0x00010000 ? (spread << 8) | 0xe0808000 : spread | 0xf0808080
    return bitcast(Char, bits)
end

@inline Char(code::UInt32) = code < 0x80 ? bitcast(Char, code << 24) : encode_multibyte(code)
Char(c::Char) = c
AbstractChar(x::Number) = Char(x)
(::Type{T})(x::Number) where {T<:AbstractChar} = T(UInt32(x))
(::Type{T})(c::AbstractChar) where {T<:AbstractChar} = c isa T ? c : T(codepoint(c))
(::Type{T})(c::AbstractChar) where {T<:Number} = T(codepoint(c))

convert(::Type{T}, x::Number) where {T<:AbstractChar} = T(x)::T
convert(::Type{T}, c::AbstractChar) where {T<:AbstractChar} = c isa T ? c : T(c)::T
convert(::Type{T}, c::AbstractChar) where {T<:Number} = T(c)::T
rem(c::AbstractChar, ::Type{T}) where {T<:Number} = rem(codepoint(c), T)

typemin(::Type{Char}) = bitcast(Char, 0x00000000)
typemax(::Type{Char}) = bitcast(Char, 0xffffffff)
widen(::Type{T}) where {T<:AbstractChar} = T

# Like a number, a character is a collection of one element with no dimensions.
size(::AbstractChar) = ()
IteratorSize(::Type{<:AbstractChar}) = HasShape{0}()
size(::AbstractChar, d::Integer) = d < 1 ? throw(BoundsError()) : 1
ndims(::Union{AbstractChar,Type{<:AbstractChar}}) = 0
length(::AbstractChar) = 1
firstindex(::AbstractChar) = 1
lastindex(::AbstractChar) = 1
eltype(::Type{T}) where {T<:AbstractChar} = T
getindex(c::AbstractChar, indices::Integer...) = all(isone, indices) ? c : throw(BoundsError())
first(c::AbstractChar) = c
last(c::AbstractChar) = c
isempty(::AbstractChar) = false
iterate(c::AbstractChar, done::Bool = false) = done ? nothing : (c, true)
in(a::AbstractChar, b::AbstractChar) = a == b

==(a::Char, b::Char) = char_bits(a) == char_bits(b)
isless(a::Char, b::Char) = char_bits(a) < char_bits(b)
==(a::AbstractChar, b::AbstractChar) = Char(a) == Char(b)
isless(a::AbstractChar, b::AbstractChar) = isless(Char(a), Char(b))

-(a::AbstractChar, b::AbstractChar) = Int(a) - Int(b)
-(c::T, offset::Integer) where {T<:AbstractChar} = T(Int32(c) - Int32(offset))
+(c::T, offset::Integer) where {T<:AbstractChar} = T(Int32(c) + Int32(offset))
+(offset::Integer, c::AbstractChar) = c + offset

"`isascii(text)`: whether a character, or every character of a string, is below U+0080."
isascii(c::Char) = char_bits(c) & 0x80ffffff == 0
isascii(c::AbstractChar) = codepoint(c) < 0x80

"`isvalid([T,] value)`, `isvalid(s, i)`: whether text is valid Unicode; whether `i` starts a character of `s`."
isvalid(c::AbstractChar) = !ismalformed(c) && !isoverlong(c) && isvalid(Char, codepoint(c))
isvalid(::Type{<:AbstractChar}, code::Integer) = 0 <= code < 0xd800 || 0xdfff < code <= 0x10ffff
isvalid(::Type{<:AbstractChar}, c::AbstractChar) = isvalid(c)

between(x::T, low::T, high::T) where {T<:Integer} = low <= x <= high
