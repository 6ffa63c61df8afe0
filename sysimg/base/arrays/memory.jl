# `Memory` as a vector, references into it, and the addresses of the elements of dense arrays.

export pointer, unsafe_wrap
public elsize

size(memory::GenericMemory) = (length(memory),)
axes(memory::GenericMemory) = (unchecked_oneto(length(memory)),)
IndexStyle(::Type{<:GenericMemory}) = IndexLinear()
sizeof(memory::GenericMemory) = length(memory) * elsize(memory)

@inline iterate(memory::Memory, i::Int = 1) = ult_int(i - 1, length(memory)) ? (@inbounds(memory[i]), i + 1) : nothing

(::Type{M})() where {M<:GenericMemory} = M(undef, 0)
(::Type{M})(::UndefInitializer, dims::Tuple{Integer}) where {M<:GenericMemory} = M(undef, Int(dims[1]))
GenericMemory{kind,T,space}(::UndefInitializer, n::Integer) where {kind,T,space} =
    GenericMemory{kind,T,space}(undef, Int(n))
Memory{T}(v::AbstractVector) where {T} = copyto_axcheck!(Memory{T}(undef, length(v)), v)
Memory(v::AbstractVector{T}) where {T} = Memory{T}(v)
convert(::Type{M}, v::AbstractArray) where {M<:Memory} = v isa M ? v : M(v)::M

similar(::Memory, ::Type{T}, dims::Dims{1}) where {T} = Memory{T}(undef, dims[1])

memoryref(memory::Union{GenericMemory,GenericMemoryRef}, i::Integer) = memoryref(memory, Int(i))
parent(ref::GenericMemoryRef) = ref.mem

@inline getindex(ref::MemoryRef) = memoryrefget(ref, :not_atomic, @_boundscheck)

@inline function setindex!(ref::MemoryRef{T}, value) where {T}
    memoryrefset!(ref, as_type(T, value), :not_atomic, @_boundscheck)
    return ref
end

isassigned(ref::MemoryRef) = memoryrefoffset(ref) <= length(ref.mem) && memoryref_isassigned(ref, :not_atomic, false)
isassigned(memory::Memory, i::Int) = 1 <= i <= length(memory) && isassigned(memoryref(memory, i))

# The arrays that own a run of memory.
const Contiguous{T} = Union{Array{T},Memory{T}}

first_ref(A::Array) = getfield(A, :ref)
first_ref(memory::GenericMemory) = memoryrefnew(memory)

@inline function _unsetindex!(A::Contiguous, i::Int)
    @boundscheck checkbounds(A, i)
    Core._memory_unset!(memoryrefnew(first_ref(A), i, false))
    return A
end

_unsetindex!(A::AbstractArray, i::Integer) = A

@inline function wrap(::Type{Array}, ref::MemoryRef, dims::Tuple{Vararg{Integer}})
    shape = map(Int, dims)
    available, needed = length(ref.mem) - memoryrefoffset(ref) + 1, checked_element_count(shape)
    needed <= available || throw_memory_too_short(available, shape)
    return array_over(ref, shape)
end

@noinline throw_memory_too_short(available::Int, dims::Dims) =
    throw(DimensionMismatch("Attempted to wrap a MemoryRef of length $available with an Array of size dims=$dims"))

wrap(::Type{Array}, ref::MemoryRef, n::Integer) = wrap(Array, ref, (n,))
wrap(::Type{Array}, memory::Memory, dims = length(memory)) = wrap(Array, memoryrefnew(memory), dims)

"`elsize(A)` is the distance in bytes between neighbouring elements of a dense array or array type."
elsize(A::AbstractArray) = elsize(typeof(A))
elsize(::Type{<:Union{Array{T},GenericMemory{<:Any,T}}}) where {T} = aligned_sizeof(T)

function unsafe_convert(::Type{P}, ref::GenericMemoryRef{<:Any,T}) where {T,P<:Ptr}
    # Such references hold an index, since their elements have no address of their own or share a selector array.
    if isbitsunion(T) || aligned_sizeof(T) == 0
        return bitcast(P, ref.mem.ptr + (memoryrefoffset(ref) - 1) * aligned_sizeof(T))
    end
    return bitcast(P, ref.ptr_or_offset)
end

function unsafe_convert(::Type{Ptr{T}}, A::AbstractArray) where {T}
    eltype(A) === T || return convert(Ptr{T}, unsafe_convert(Ptr{eltype(A)}, A))
    error("conversion to pointer not defined for $(typeof(A))")
end

unsafe_convert(::Type{Ptr{T}}, A::Union{Array,GenericMemory}) where {T} = unsafe_convert(Ptr{T}, first_ref(A))

"`pointer(A[, i])` is the address of the first, or `i`th, element. It is valid only while `A` is kept alive."
pointer(A::AbstractArray{T}) where {T} = unsafe_convert(Ptr{T}, cconvert(Ptr{T}, A))
pointer(A::Contiguous{T}) where {T} = unsafe_convert(Ptr{T}, first_ref(A))
pointer(ref::GenericMemoryRef{<:Any,T}) where {T} = unsafe_convert(Ptr{T}, ref)
pointer(A::AbstractArray, i::Integer) = pointer(A) + elements_apart(A, Int(i) - Int(firstindex(A))) * elsize(A)

"`unsafe_wrap(Array, pointer, dims; own = false)` makes an array over foreign memory, which it frees if it owns it."
function unsafe_wrap(::Union{Type{Array},Type{Array{T}},Type{Array{T,N}}}, address::Ptr{T}, dims::NTuple{N,Integer};
                     own::Bool = false) where {T,N}
    shape = map(Int, dims)
    return array_over(memoryrefnew(unsafe_wrap(Memory{T}, address, checked_element_count(shape); own)), shape)
end

function unsafe_wrap(::Union{Type{Array},Type{Array{T}},Type{Vector},Type{Vector{T}}}, address::Ptr{T}, n::Integer;
                     own::Bool = false) where {T}
    return unsafe_wrap(Array, address, (n,); own)
end

function unsafe_wrap(::Union{Type{Memory},Type{Memory{T}}}, address::Ptr{T}, n::Union{Integer,Tuple{Integer}};
                     own::Bool = false) where {T}
    isbitsunion(T) && throw(ArgumentError("unsafe_wrap: unspecified layout for union element type"))
    if isbitstype(T) && UInt(address) % datatype_alignment(T) != 0
        throw(ArgumentError("unsafe_wrap: pointer $address is not properly aligned to $(datatype_alignment(T)) bytes"))
    end
    return ccall(:juliet_wrap_memory, Any, (Any, Ptr{Cvoid}, Int, Any, Bool), Memory{T}, address, n[1], nothing,
                 own)::Memory{T}
end
