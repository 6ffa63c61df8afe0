# Atomic operations on places other than fields: global variables and the elements of an `AtomicMemory`.
# All are sequentially consistent, which satisfies any weaker ordering.

# The box that a global holds, or null. Exchanging compares boxes, so that a value need not be boxed again.
global_box(mod::Module, name::Symbol) = ccall(:juliet_global_value, Ptr{Cvoid}, (Any, Any), mod, name)

function exchange_global!(mod::Module, name::Symbol, box::Ptr{Cvoid}, @nospecialize(value))
    declared = Core.get_binding_type(mod, name)
    value isa declared || throw(TypeError(:setglobal!, GlobalRef(mod, name), declared, value))
    return ccall(:juliet_exchange_global, Bool, (Any, Any, Ptr{Cvoid}, Any), mod, name, box, value)
end

Core.eval(Core,
    :(function modifyglobal! end; function swapglobal! end; function replaceglobal! end; function setglobalonce! end))

function Core.modifyglobal!(mod::Module, name::Symbol, op, x, order::Symbol = :monotonic)
    while true
        box = global_box(mod, name)
        old = box == C_NULL ? getglobal(mod, name) : unsafe_pointer_to_objref(box)
        updated = op(old, x)
        T = Core.get_binding_type(mod, name)
        exchange_global!(mod, name, box, updated) && return Pair{T,T}(old, updated)
    end
end

Core.swapglobal!(mod::Module, name::Symbol, x, order::Symbol = :monotonic) =
    modifyglobal!(mod, name, (_, y) -> y, x, order).first

function Core.replaceglobal!(mod::Module, name::Symbol, expected, desired, orders::Symbol...)
    old = modifyglobal!(mod, name, (current, y) -> current === expected ? y : current, desired).first
    return NamedTuple{(:old, :success),Tuple{Core.get_binding_type(mod, name),Bool}}((old, old === expected))
end

Core.setglobalonce!(mod::Module, name::Symbol, x, orders::Symbol...) = exchange_global!(mod, name, C_NULL, x)

# One lock serves all `AtomicMemory`. It is held only while an element is copied, never while other code runs.
const ELEMENT_LOCK = RefValue(UInt8(0))

@inline function with_element(access::F, memory::GenericMemory, i::Integer) where {F}
    checkbounds(memory, i)
    ref = memoryrefnew(memoryrefnew(memory), Int(i), false)
    flag = unsafe_convert(Ptr{UInt8}, ELEMENT_LOCK)
    while !unsafe_replace!(flag, 0x00, 0x01, :acquire).success
    end
    result = access(ref,
        memoryref_isassigned(ref, :not_atomic, false) ? Some(memoryrefget(ref, :not_atomic, false)) : nothing)
    unsafe_store!(flag, 0x00, :release)
    return result
end

store_element!(ref::GenericMemoryRef, value) = (memoryrefset!(ref, value, :not_atomic, false); true)
defined_element(element) = element === nothing ? throw(UndefRefError()) : something(element)

getindex_atomic(memory::AtomicMemory, order::Symbol, i::Integer) =
    defined_element(with_element((_, old) -> old, memory, i))
getindex(memory::AtomicMemory, i::Int) = getindex_atomic(memory, :monotonic, i)
isassigned(memory::AtomicMemory, i::Int) =
    checkbounds(Bool, memory, i) && with_element((_, old) -> old !== nothing, memory, i)

function setindex_atomic!(memory::AtomicMemory{T}, order::Symbol, value, i::Integer) where {T}
    element = as_type(T, value)
    with_element((ref, _) -> store_element!(ref, element), memory, i)
    return element
end

function setindexonce_atomic!(memory::AtomicMemory{T}, order::Symbol, fail_order::Symbol, value, i::Integer) where {T}
    element = as_type(T, value)
    return with_element((ref, old) -> old === nothing && store_element!(ref, element), memory, i)
end

function replaceindex_atomic!(memory::AtomicMemory{T}, order::Symbol, fail_order::Symbol, expected, desired,
                              i::Integer) where {T}
    element = as_type(T, desired)
    found = with_element(memory, i) do ref, old
        old !== nothing && something(old) === expected && store_element!(ref, element)
        return old
    end
    old = defined_element(found)
    return NamedTuple{(:old, :success),Tuple{T,Bool}}((old, old === expected))
end

function modifyindex_atomic!(memory::AtomicMemory{T}, order::Symbol, op, x, i::Integer) where {T}
    while true
        old = getindex_atomic(memory, order, i)
        updated = op(old, x)::T
        replaceindex_atomic!(memory, order, order, old, updated, i).success && return Pair{T,T}(old, updated)
    end
end

swapindex_atomic!(memory::AtomicMemory{T}, order::Symbol, value, i::Integer) where {T} =
    modifyindex_atomic!(memory, order, (_, y) -> y, as_type(T, value), i).first
