# Passing strings to C and reading them back.

export Cstring, Cwstring

"`Cstring`: a pointer to NUL-terminated bytes. Converting a string that holds a NUL to it is an error."
primitive type Cstring 64 end

"`Cwstring`: a pointer to NUL-terminated `Cwchar_t` code units."
primitive type Cwstring 64 end

const BytePointer = Union{Ptr{UInt8},Ptr{Int8}}
const CText = Union{Cstring,Cwstring}

Cstring(p::Union{BytePointer,Ptr{Cvoid}}) = bitcast(Cstring, p)
Cwstring(p::Union{Ptr{Cwchar_t},Ptr{Cvoid}}) = bitcast(Cwstring, p)
Ptr{T}(p::CText) where {T} = bitcast(Ptr{T}, p)
convert(::Type{T}, p::Ptr) where {T<:CText} = T(p)
convert(::Type{Ptr{T}}, p::CText) where {T} = bitcast(Ptr{T}, p)
unsafe_convert(::Type{Ptr{T}}, p::CText) where {T} = bitcast(Ptr{T}, p)
pointer(p::Cstring) = bitcast(Ptr{Cchar}, p)
pointer(p::Cwstring) = bitcast(Ptr{Cwchar_t}, p)
==(a::CText, b::Ptr) = pointer(a) == b
==(a::Ptr, b::CText) = a == pointer(b)

unsafe_string(p::Cstring) = unsafe_string(pointer(p))
function unsafe_string(p::Cwstring)
    count = ccall(:wcslen, Int, (Cwstring,), p)
    return transcode(String, Cwchar_t[unsafe_load(pointer(p), i) for i in 1:count])
end

@noinline throw_embedded_nul(s::AbstractString) =
    throw(ArgumentError("embedded NULs are not allowed in C strings: $(repr(s))"))

cconvert(::Type{<:BytePointer}, s::AbstractString) = s isa DenseString ? s : String(s)
unsafe_convert(::Type{P}, s::SubString{String}) where {P<:BytePointer} = bitcast(P, pointer(s))

cconvert(::Type{Cstring}, s::AbstractString) = String(s)
cconvert(::Type{Cstring}, s::Symbol) = s
unsafe_convert(::Type{Cstring}, s::Symbol) = bitcast(Cstring, text_pointer(s))
unsafe_convert(::Type{Cstring}, s::String) = contains_nul(s) ? throw_embedded_nul(s) : bitcast(Cstring, pointer(s))

cconvert(::Type{Cwstring}, s::AbstractString) =
    containsnul(s) ? throw_embedded_nul(s) : push!(transcode(Cwchar_t, s), 0)
unsafe_convert(::Type{Cwstring}, units::Vector{Cwchar_t}) = bitcast(Cwstring, pointer(units))

# An array of strings is passed as a null-terminated array of pointers.
function cconvert(::Union{Type{Ptr{Cstring}},Type{Ref{Cstring}}}, items::Array{<:AbstractString})
    roots = String[item for item in items]
    pointers = Cstring[unsafe_convert(Cstring, root) for root in roots]
    return RefArray(push!(pointers, C_NULL), 1, roots)
end

eltype(::Type{Cstring}) = Cchar
eltype(::Type{Cwstring}) = Cwchar_t
