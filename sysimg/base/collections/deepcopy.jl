# Copying an object with everything that it refers to. `copies` maps each mutable original to its copy, which keeps
# shared and circular references as they were.

export deepcopy
public deepcopy_internal

"`deepcopy(x)` copies `x` and everything that it refers to."
deepcopy(@nospecialize(x)) = isbitstype(typeof(x)) ? x : deepcopy_internal(x, IdDict{Any,Any}())::typeof(x)

"`deepcopy_internal(x, copies::IdDict)` is extended by types that `deepcopy` must treat specially."
function deepcopy_internal(@nospecialize(x), copies::IdDict)
    T = typeof(x)
    (isbitstype(T) || (nfields(x) == 0 && !ismutable(x))) && return x
    if ismutable(x)
        haskey(copies, x) && return copies[x]
        duplicate = copies[x] = ccall(:juliet_shallow_copy, Any, (Any,), x)
        for i in 1:nfields(x)
            isdefined(x, i) && !isbitstype(fieldtype(T, i)) || continue
            ccall(:juliet_initialize_field, Cvoid, (Any, Int, Any), duplicate, i,
                  deepcopy_internal(getfield(x, i), copies))
        end
        return duplicate
    end
    fields = Any[]
    for i in 1:nfields(x)
        isdefined(x, i) || break
        push!(fields, deepcopy_internal(getfield(x, i), copies))
    end
    return Core._new(T, fields...)
end

deepcopy_internal(x::Union{Symbol,Type,TypeVar,TypeName,Method,GlobalRef,Task}, ::IdDict) = x
deepcopy_internal(::Module, ::IdDict) = error("deepcopy of Modules not supported")
deepcopy_internal(t::Tuple, copies::IdDict) = map(x -> deepcopy_internal(x, copies), t)
deepcopy_internal(v::SimpleVector, copies::IdDict) = svec(map(x -> deepcopy_internal(x, copies), v)...)
deepcopy_internal(s::String, ::IdDict) = s
deepcopy_internal(w::WeakRef, ::IdDict) = WeakRef(w.value)

function deepcopy_internal(memory::Memory{T}, copies::IdDict) where {T}
    haskey(copies, memory) && return copies[memory]::Memory{T}
    duplicate = copies[memory] = copy(memory)
    isbitstype(T) && return duplicate
    for i in 1:length(memory)
        isassigned(memory, i) && (duplicate[i] = deepcopy_internal(memory[i], copies))
    end
    return duplicate
end

function deepcopy_internal(ref::MemoryRef, copies::IdDict)
    memory = deepcopy_internal(ref.mem, copies)
    return memoryrefnew(memoryrefnew(memory), memoryrefoffset(ref), false)
end

function deepcopy_internal(a::Array{T,N}, copies::IdDict) where {T,N}
    haskey(copies, a) && return copies[a]::Array{T,N}
    duplicate = copies[a] = @_new(Array{T,N}, a.ref, size(a))
    setfield!(duplicate, :ref, deepcopy_internal(a.ref, copies))
    return duplicate
end

# Copies of keys may hash differently, so hash tables are built anew.
function deepcopy_internal(d::Union{Dict,IdDict,WeakKeyDict}, copies::IdDict)
    haskey(copies, d) && return copies[d]::typeof(d)
    isbitstype(eltype(d)) && return copies[d] = copy(d)
    duplicate = copies[d] = empty(d)
    for (key, value) in d
        duplicate[deepcopy_internal(key, copies)] = deepcopy_internal(value, copies)
    end
    return duplicate
end
