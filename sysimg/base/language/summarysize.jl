# The memory that an object and everything it refers to take up.

public summarysize

"`summarysize(x; exclude)` is the number of bytes of all the distinct objects that can be reached from `x`."
function summarysize(@nospecialize(x); exclude::Type = Union{DataType,TypeName,Core.MethodInstance},
                     chargeall::Type = Union{})
    seen, pending = IdSet{Any}(), Any[]
    total = own_size(x)
    push_referents!(pending, x)
    push!(seen, x)
    while !isempty(pending)
        object = pop!(pending)
        (object isa exclude || object isa Module || (ismutable(object) && in!(object, seen))) && continue
        total += own_size(object)
        push_referents!(pending, object)
    end
    return total
end

own_size(@nospecialize(x)) = Core.sizeof(typeof(x))
own_size(s::String) = sizeof(Int) + ncodeunits(s)
own_size(::Symbol) = 0
own_size(v::SimpleVector) = sizeof(Int) * (1 + length(v))
own_size(memory::Memory) = 2 * sizeof(Int) + sizeof(memory) + isbitsunion(eltype(memory)) * length(memory)

# A value that is stored inline is counted with its holder, but may refer to others.
push_part!(pending::Vector{Any}, @nospecialize(part), @nospecialize(declared)) =
    allocatedinline(declared) || isbitsunion(declared) ? push_referents!(pending, part) : push!(pending, part)

function push_referents!(pending::Vector{Any}, @nospecialize(x))
    for i in 1:nfields(x)
        isdefined(x, i) && !isbitstype(fieldtype(typeof(x), i)) &&
            push_part!(pending, getfield(x, i), fieldtype(typeof(x), i))
    end
end
push_referents!(::Vector{Any}, ::Module) = nothing
push_referents!(pending::Vector{Any}, v::SimpleVector) = append!(pending, v)
push_referents!(pending::Vector{Any}, mod::Module) =
    append!(pending, Any[getglobal(mod, name) for name in names(mod; all = true) if isdefined(mod, name)])

function push_referents!(pending::Vector{Any}, memory::Memory{T}) where {T}
    for i in (isbitstype(T) ? (1:0) : 1:length(memory))
        isassigned(memory, i) && push_part!(pending, memory[i], T)
    end
end
