# `Memory` and `Vector`: creation, indexing by one `Int`, iteration and growth.

export setindex!, push!, pushfirst!, pop!, append!, memoryref

"`memoryref(memory[, i])` refers to an element of a `Memory`; `memoryref(ref, i)` counts from another reference."
memoryref(memory::GenericMemory) = memoryrefnew(memory)
memoryref(memory::GenericMemory, i::Int) = (@inline; memoryrefnew(memoryrefnew(memory), i, @_boundscheck))
memoryref(ref::GenericMemoryRef, i::Int) = (@inline; memoryrefnew(ref, i, @_boundscheck))

length(memory::GenericMemory) = getfield(memory, :length)
length(a::Vector) = getfield(getfield(a, :size), 1)
lastindex(a::Vector) = length(a)
isempty(a::Vector) = length(a) === 0

@noinline throw_boundserror(a, indices) = throw(BoundsError(a, indices))

@inline function getindex(memory::Memory, i::Int)
    @boundscheck ult_int(sub_int(i, 1), length(memory)) || throw_boundserror(memory, (i,))
    return memoryrefget(memoryrefnew(memoryrefnew(memory), i, false), :not_atomic, false)
end

"`setindex!(collection, value, indices...)` is what `collection[indices...] = value` calls."
@inline function setindex!(memory::Memory{T}, value, i::Int) where {T}
    @boundscheck ult_int(sub_int(i, 1), length(memory)) || throw_boundserror(memory, (i,))
    memoryrefset!(memoryrefnew(memoryrefnew(memory), i, false), value isa T ? value : convert(T, value), :not_atomic,
                  false)
    return memory
end

@inline function getindex(a::Array, i::Int)
    @boundscheck ult_int(sub_int(i, 1), length(a)) || throw_boundserror(a, (i,))
    return memoryrefget(memoryrefnew(getfield(a, :ref), i, false), :not_atomic, false)
end

@inline function setindex!(a::Array{T}, value, i::Int) where {T}
    @boundscheck ult_int(sub_int(i, 1), length(a)) || throw_boundserror(a, (i,))
    memoryrefset!(memoryrefnew(getfield(a, :ref), i, false), value isa T ? value : convert(T, value), :not_atomic,
                  false)
    return a
end

@inline function iterate(a::Array, i::Int = 1)
    ult_int(sub_int(i, 1), length(a)) || return nothing
    return (memoryrefget(memoryrefnew(getfield(a, :ref), i, false), :not_atomic, false), add_int(i, 1))
end

Array{T,1}(::UndefInitializer, count::Int) where {T} =
    @_new(Array{T,1}, memoryrefnew(memorynew(Memory{T}, count)), (count,))
Array{T,1}() where {T} = Array{T,1}(undef, 0)

function getindex(::Type{T}, values...) where {T}
    a = Array{T,1}(undef, nfields(values))
    for i in 1:nfields(values)
        @inbounds a[i] = getfield(values, i, false)
    end
    return a
end

vect() = Array{Any,1}(undef, 0)
vect(values::T...) where {T} = getindex(T, values...)
vect(values...) = getindex(promote_typeof(values...), values...)

# Tasks that resize one vector without a lock get wrong results or this error. So that they do not write outside its
# memory, resizing reads `ref` and `size` once, and checks what it read.
@noinline throw_concurrent_resize() = throw(ConcurrencyViolationError("Vector can not be resized concurrently"))

has_elements(ref::MemoryRef, count::Int) = (@inline; ule_int(memoryrefoffset(ref) - 1 + count, length(ref.mem)))

# Moves the elements of `a` into new memory of `capacity` elements, after `gap` unused ones.
function reallocate!(a::Vector{T}, capacity::Int, gap::Int) where {T}
    ref = memoryrefnew(memoryrefnew(memorynew(Memory{T}, capacity)), gap + 1, false)
    old, count = a.ref, length(a)
    (has_elements(old, count) && gap + count <= capacity) || throw_concurrent_resize()
    Core._memory_copy!(ref, old, count)
    (a.ref.mem === old.mem && gap + length(a) <= capacity) || throw_concurrent_resize()
    setfield!(a, :ref, ref)
    return a
end

# Small vectors grow fast to be copied seldom, and large ones slowly to waste little.
grown_capacity(count::Int) =
    count < 8 ? 8 : count < 512 ? 4 * count : count < 4194304 ? 2 * count : count + (count >> 1)

room_after(a::Vector) = length(a.ref.mem) - memoryrefoffset(a.ref) + 1 - length(a)

# Drops the references in `count` elements from `ref` on, so that they keep nothing alive.
@inline function release_elements!(ref::MemoryRef{T}, count::Int) where {T}
    Core._type_property(T, :stored_inline) && Core._type_property(T, :pointer_free) && return nothing
    for i in 1:count
        Core._memory_unset!(memoryrefnew(ref, i, true))
    end
    return nothing
end

@noinline function make_room_after!(a::Vector, extra::Int)
    ref, count = a.ref, length(a)
    memory, needed = ref.mem, count + extra
    if memoryrefoffset(ref) > count && ule_int(needed, length(memory) >> 1) && has_elements(ref, count)
        # A queue has drifted to the end of its memory: slide it back.
        Core._memory_copy!(memoryrefnew(memory), ref, count)
        release_elements!(ref, count)
        setfield!(a, :ref, memoryrefnew(memory))
    else
        capacity = grown_capacity(count)
        reallocate!(a, ult_int(capacity, needed) ? needed : capacity, 0)
    end
    return nothing
end

# Leaves room at both ends, so that growing at each in turn stays cheap.
@noinline function make_room_before!(a::Vector, extra::Int)
    needed = length(a) + extra
    spare = grown_capacity(needed) - needed
    reallocate!(a, needed + spare, extra + spare - (spare >> 2))
    return nothing
end

# These add `extra` unset elements, which must not be a negative number.
@inline function _growend!(a::Vector, extra::Int)
    count = length(a) + extra
    has_elements(a.ref, count) || make_room_after!(a, extra)
    setfield!(a, :size, (count,))
    return nothing
end

@inline function _growbeg!(a::Vector, extra::Int)
    extra >= memoryrefoffset(a.ref) && make_room_before!(a, extra)
    extra > 0 && setfield!(a, :ref, memoryrefnew(a.ref, 1 - extra, true))
    setfield!(a, :size, (length(a) + extra,))
    return nothing
end

"`push!(collection, items...)` adds items, at the end if the collection has an order."
@inline function push!(a::Vector{T}, item) where {T}
    value = item isa T ? item : convert(T, item)::T
    ref, count = getfield(a, :ref), length(a) + 1
    if !has_elements(ref, count)
        make_room_after!(a, 1)
        ref = getfield(a, :ref)
        has_elements(ref, count) || throw_concurrent_resize()
    end
    setfield!(a, :size, (count,))
    memoryrefset!(memoryrefnew(ref, count, false), value, :not_atomic, false)
    return a
end

"`pushfirst!(collection, items...)` adds items at the start."
function pushfirst!(a::Vector{T}, item) where {T}
    value = item isa T ? item : convert(T, item)::T
    _growbeg!(a, 1)
    memoryrefset!(getfield(a, :ref), value, :not_atomic, false)
    return a
end

@noinline throw_empty_array() = throw(ArgumentError("array must be non-empty"))

"`pop!(collection)` removes and returns an item, the last if the collection has an order."
function pop!(a::Vector)
    count = length(a)
    count === 0 && throw_empty_array()
    ref = memoryrefnew(a.ref, count, true)
    item = memoryrefget(ref, :not_atomic, false)
    Core._memory_unset!(ref)
    setfield!(a, :size, (count - 1,))
    return item
end

"`append!(collection, others...)` adds the elements of other collections at the end."
function append!(a::AbstractVector, items)
    for item in items
        push!(a, item)
    end
    return a
end
