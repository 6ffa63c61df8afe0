# `Ref`: a place that holds one value, and that can be passed to C as a pointer.

export isassigned

mutable struct RefValue{T} <: Ref{T}
    x::T
    RefValue{T}() where {T} = new{T}()
    RefValue{T}(x) where {T} = new{T}(x)
end
RefValue(x::T) where {T} = RefValue{T}(x)

# A reference to an element of an array.
struct RefArray{T,A<:AbstractArray{T},R} <: Ref{T}
    x::A
    i::Int
    roots::R  # what the element points into, kept alive
end
RefArray(a::AbstractArray{T}, i::Int = 1, roots = nothing) where {T} = RefArray{T,typeof(a),typeof(roots)}(a, i, roots)

Ref(x) = RefValue(x)
Ref{T}() where {T} = RefValue{T}()
Ref{T}(x) where {T} = RefValue{T}(x)
Ref(a::AbstractArray, i::Integer) = RefArray(a, Int(i))
Ref(p::Ptr{T}, i::Integer) where {T} = p + (i - 1) * element_bytes(p)

getindex(r::RefValue) = getfield(r, :x)
setindex!(r::RefValue, value) = (r.x = value; r)
getindex(r::RefArray) = r.x[r.i]
setindex!(r::RefArray, value) = (r.x[r.i] = value; r)

"`isassigned(collection, indices...)` says whether that place holds a value."
isassigned(r::RefValue) = isdefined(r, :x)
isassigned(r::RefArray) = isassigned(r.x, r.i)

size(::Ref) = ()
axes(::Ref) = ()
length(::Ref) = 1
isempty(::Ref) = false
ndims(::Union{Ref,Type{<:Ref}}) = 0
iterate(r::Ref) = (r[], nothing)
iterate(::Ref, state) = nothing

convert(::Type{Ref{T}}, x) where {T} = RefValue{T}(x)
convert(::Type{Ref{T}}, r::Ref{T}) where {T} = r
convert(::Type{Ref{T}}, a::AbstractArray{T}) where {T} = RefArray(a)

function unsafe_convert(P::Union{Type{Ptr{T}},Type{Ptr{Cvoid}}}, r::RefValue{T}) where {T}
    # An inline value and an `Any` are passed by the address of the field, other objects by their own.
    (T === Any || allocatedinline(T)) && return bitcast(P, Core._address(r))
    return bitcast(P, Core._address(r.x))
end

function unsafe_convert(P::Union{Type{Ptr{T}},Type{Ptr{Cvoid}}}, r::RefArray{T}) where {T}
    (T === Any || allocatedinline(T)) && return bitcast(P, pointer(r.x, r.i))
    return bitcast(P, Core._address(r[]))
end

unsafe_convert(::Type{Ref{T}}, r::Ref{T}) where {T} = unsafe_convert(Ptr{T}, r)
unsafe_convert(::Type{Ptr{T}}, r::RefValue{<:Tuple{T,Vararg{T}}}) where {T} = bitcast(Ptr{T}, Core._address(r))

# An array of strings or arrays is passed as a null-terminated array of pointers.
function Ref{P}(items::Array) where {P<:Ptr}
    items isa Array{P} && return RefArray(items)
    roots = Any[cconvert(P, item) for item in items]
    pointers = P[unsafe_convert(P, root) for root in roots]
    return RefArray(push!(pointers, P(0)), 1, roots)
end
cconvert(::Type{Ptr{P}}, items::Array{<:Union{AbstractString,Array}}) where {P<:Ptr} = Ref{P}(items)
cconvert(::Type{Ref{P}}, items::Array{<:Union{AbstractString,Array}}) where {P<:Ptr} = Ref{P}(items)

convert(::Type{T}, x::Number) where {T<:VecElement} = T(x)
convert(::Type{VecElement{T}}, x::VecElement) where {T} = VecElement{T}(convert(T, x.value))
VecElement{T}(x) where {T} = VecElement{T}(convert(T, x)::T)
