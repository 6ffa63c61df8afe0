# `Ptr`, the names of C's types, and raw access to memory.

export C_NULL, Cchar, Cuchar, Cshort, Cushort, Cint, Cuint, Clong, Culong, Clonglong, Culonglong, Cintmax_t, Cuintmax_t,
    Csize_t, Cssize_t, Cptrdiff_t, Cwchar_t, Cfloat, Cdouble, unsafe_load, unsafe_store!, unsafe_copyto!,
    pointer_from_objref, unsafe_pointer_to_objref, cglobal
public cconvert, unsafe_convert, memcpy, memmove, memset

"`Cchar` is C's `char`."
const Cchar = Int8
"`Cuchar` is C's `unsigned char`."
const Cuchar = UInt8
"`Cshort` is C's `short`."
const Cshort = Int16
"`Cushort` is C's `unsigned short`."
const Cushort = UInt16
"`Cint` is C's `int`."
const Cint = Int32
"`Cuint` is C's `unsigned int`."
const Cuint = UInt32
"`Clong` is C's `long`."
const Clong = Int64
"`Culong` is C's `unsigned long`."
const Culong = UInt64
"`Clonglong` is C's `long long`."
const Clonglong = Int64
"`Culonglong` is C's `unsigned long long`."
const Culonglong = UInt64
"`Cintmax_t` is C's `intmax_t`."
const Cintmax_t = Int64
"`Cuintmax_t` is C's `uintmax_t`."
const Cuintmax_t = UInt64
"`Csize_t` is C's `size_t`."
const Csize_t = UInt
"`Cssize_t` is C's `ssize_t`."
const Cssize_t = Int
"`Cptrdiff_t` is C's `ptrdiff_t`."
const Cptrdiff_t = Int
"`Cwchar_t` is C's `wchar_t`."
const Cwchar_t = Int32
"`Cfloat` is C's `float`."
const Cfloat = Float32
"`Cdouble` is C's `double`."
const Cdouble = Float64
const Cmode_t = UInt32

"`C_NULL` is the null pointer."
const C_NULL = bitcast(Ptr{Cvoid}, 0)

Ptr{T}(x::Union{Int,UInt,Ptr}) where {T} = bitcast(Ptr{T}, x)
Ptr{T}() where {T} = bitcast(Ptr{T}, 0)
Int(p::Ptr) = bitcast(Int, p)
UInt(p::Ptr) = bitcast(UInt, p)

convert(::Type{T}, p::Ptr) where {T<:Integer} = T(UInt(p))::T
convert(::Type{Ptr{T}}, x::Union{Int,UInt}) where {T} = bitcast(Ptr{T}, x)
convert(::Type{Ptr{T}}, p::Ptr) where {T} = bitcast(Ptr{T}, p)

unsafe_convert(::Type{P}, p::Ptr) where {P<:Ptr} = convert(P, p)
unsafe_convert(::Type{T}, p::T) where {T<:Ptr} = p
unsafe_convert(::Type{Ptr{UInt8}}, s::String) = Core._string_pointer(s)
unsafe_convert(::Type{Ptr{Int8}}, s::String) = bitcast(Ptr{Int8}, Core._string_pointer(s))
unsafe_convert(::Type{Ptr{UInt8}}, s::Symbol) = ccall(:juliet_symbol_text, Ptr{UInt8}, (Any,), s)
unsafe_convert(::Type{Ptr{Int8}}, s::Symbol) = ccall(:juliet_symbol_text, Ptr{Int8}, (Any,), s)

eltype(::Type{<:Ref{T}}) where {T} = @isdefined(T) ? T : Any

+(p::Ptr, bytes::Int) = add_ptr(p, bitcast(UInt, bytes))
+(p::Ptr, bytes::Integer) = p + (bytes % Int)::Int
+(bytes::Integer, p::Ptr) = p + bytes
-(p::Ptr, bytes::Integer) = p + -((bytes % Int)::Int)
-(p::Ptr, q::Ptr) = UInt(p) - UInt(q)
==(p::Ptr, q::Ptr) = UInt(p) === UInt(q)
<(p::Ptr, q::Ptr) = UInt(p) < UInt(q)
isless(p::Ptr{T}, q::Ptr{T}) where {T} = p < q
isequal(p::Ptr, q::Ptr) = p === q

"`unsafe_load(p[, i][, order])` reads the `i`th value at the address `p`."
unsafe_load(p::Ptr) = pointerref(p, 1, 1)
unsafe_load(p::Ptr, i::Integer) = pointerref(p, Int(i), 1)

"`unsafe_store!(p, x[, i][, order])` writes `x` as the `i`th value at the address `p`."
unsafe_store!(p::Ptr{T}, x) where {T} = pointerset(p, as_type(T, x), 1, 1)
unsafe_store!(p::Ptr{T}, x, i::Integer) where {T} = pointerset(p, as_type(T, x), Int(i), 1)

element_bytes(::Ptr{T}) where {T} = Core._type_property(T, :element_size)::Int

"`pointer_from_objref(x)` is the address of the mutable object `x`."
function pointer_from_objref(@nospecialize(x))
    typeof(x).name.is_mutable || error("pointer_from_objref cannot be used on immutable objects")
    return Core._address(x)
end

"`unsafe_pointer_to_objref(p)` is the object at the address `p`."
unsafe_pointer_to_objref(p::Ptr) = Core._object_at(bitcast(Ptr{Cvoid}, p))

memcpy(to::Ptr, from::Ptr, bytes::Integer) = ccall(:memcpy, Ptr{Cvoid}, (Ptr{Cvoid}, Ptr{Cvoid}, Int), to, from, bytes)
memmove(to::Ptr, from::Ptr, bytes::Integer) =
    ccall(:memmove, Ptr{Cvoid}, (Ptr{Cvoid}, Ptr{Cvoid}, Int), to, from, bytes)
memset(to::Ptr, byte, bytes::Integer) = ccall(:memset, Ptr{Cvoid}, (Ptr{Cvoid}, Cint, Int), to, byte, bytes)
memcmp(a::Ptr, b::Ptr, bytes::Integer) = ccall(:memcmp, Cint, (Ptr{Cvoid}, Ptr{Cvoid}, Int), a, b, bytes)
memchr(p::Ptr, byte, bytes::Integer) = ccall(:memchr, Ptr{UInt8}, (Ptr{Cvoid}, Cint, Int), p, byte, bytes)

"`unsafe_copyto!(to, from, n)` copies `n` elements without checking bounds. The two regions may overlap."
function unsafe_copyto!(to::Ptr{T}, from::Ptr{T}, count) where {T}
    memmove(to, from, count * element_bytes(to))
    return to
end
