# The code units of a string as a vector, and bytes as hexadecimal text.

export codeunits, @b_str, bytes2hex, hex2bytes, hex2bytes!
public CodeUnits

"`Base.CodeUnits`: the read-only vector that `codeunits` returns."
struct CodeUnits{T,S<:AbstractString} <: DenseVector{T}
    s::S
end
CodeUnits(s::S) where {S<:AbstractString} = CodeUnits{codeunit(s),S}(s)

"`codeunits(s)`: the code units of a string as a vector, without a copy."
codeunits(s::AbstractString) = CodeUnits(s)

size(units::CodeUnits) = (ncodeunits(units.s),)
length(units::CodeUnits) = ncodeunits(units.s)
sizeof(units::CodeUnits{T}) where {T} = ncodeunits(units.s) * sizeof(T)
elsize(::Type{<:CodeUnits{T}}) where {T} = sizeof(T)
IndexStyle(::Type{<:CodeUnits}) = IndexLinear()
@propagate_inbounds getindex(units::CodeUnits, i::Int) = codeunit(units.s, i)
@inline iterate(units::CodeUnits, i::Int = 1) =
    (i - 1) % UInt < length(units) % UInt ? (@inbounds(codeunit(units.s, i)), i + 1) : nothing
cconvert(::Type{<:Ptr}, units::CodeUnits) = units
unsafe_convert(::Type{Ptr{T}}, units::CodeUnits) where {T} = Ptr{T}(pointer(units.s))
pointer(units::CodeUnits) = pointer(units.s)

String(units::CodeUnits{UInt8,<:DenseString}) = String(units.s)

function (::Type{Vector{UInt8}})(s::DenseString)
    bytes = Vector{UInt8}(undef, ncodeunits(s))
    GC.@preserve bytes s memcpy(pointer(bytes), pointer(s), ncodeunits(s))
    return bytes
end
(::Type{Vector{UInt8}})(s::AbstractString) = Vector{UInt8}(String(s))
(::Type{Array{UInt8}})(s::AbstractString) = Vector{UInt8}(s)
(::Type{Vector{T}})(s::AbstractString) where {T<:AbstractChar} = collect(T, s)

unsafe_wrap(::Type{Memory{UInt8}}, s::DenseString) =
    ccall(:juliet_wrap_memory, Any, (Any, Ptr{Cvoid}, Int, Any, Bool),
          Memory{UInt8}, pointer(s), ncodeunits(s), s isa String ? s : s.string, false)::Memory{UInt8}
unsafe_wrap(::Type{Vector{UInt8}}, s::DenseString) = wrap(Array, unsafe_wrap(Memory{UInt8}, s))

StringVector(count::Integer) = Vector{UInt8}(undef, count)
StringMemory(count::Integer) = Memory{UInt8}(undef, count)
_string_n(count::Integer) = Core._string_new(Int(count))

"`b\"...\"`: the bytes of a literal, with its escape sequences applied."
macro b_str(text)
    return codeunits(unescape_string(text))
end

"`bytes2hex([io,] bytes)`: two lower-case hexadecimal digits for each byte."
function bytes2hex(io::IO, bytes)
    eltype(bytes) === UInt8 || throw(ArgumentError("eltype of iterator not UInt8"))
    for byte in bytes
        write(io, digit_byte(byte >> 4, 16), digit_byte(byte & 0x0f, 16))
    end
end
bytes2hex(bytes) = sprint(bytes2hex, bytes)

function hex_digit_value(digit::Union{UInt8,AbstractChar})
    value = digit_value(Char(digit), 16)
    value < 16 || throw(ArgumentError("byte is not an ASCII hexadecimal digit"))
    return value % UInt8
end

"`hex2bytes!(destination, digits)`: decode pairs of hexadecimal digits into `destination`."
function hex2bytes!(destination::AbstractArray{UInt8}, digits)
    iseven(length(digits)) || throw(ArgumentError("length of iterable must be even"))
    2 * length(destination) == length(digits) ||
        throw(ArgumentError("length of output array must be half of the length of input iterable"))
    i, high = firstindex(destination), 0x00
    for (count, digit) in enumerate(digits)
        if isodd(count)
            high = hex_digit_value(digit) << 4
        else
            destination[i] = high | hex_digit_value(digit)
            i += 1
        end
    end
    return destination
end

"`hex2bytes(digits)`: the bytes that pairs of hexadecimal digits stand for."
hex2bytes(digits) = hex2bytes!(Vector{UInt8}(undef, length(digits) >> 1), digits)
