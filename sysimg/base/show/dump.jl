# The structure of a value, field by field.

export dump

"`dump([io,] x; maxdepth = 8)`: print every part of a value, as an indented tree."
dump(io::IO, @nospecialize(x); maxdepth::Integer = 8) = (dump(IOContext(io), x, Int(maxdepth), ""); println(io))
dump(@nospecialize(x); maxdepth::Integer = 8) = dump(IOContext(stdout, :limit => true), x; maxdepth)

function dump_part(io::IOContext, label, defined::Bool, part, depth::Int, indent::String)
    @nospecialize
    print(io, '\n', indent, "  ", label, ": ")
    defined ? dump(io, part, depth - 1, indent * "  ") : print(io, "#undef")
end

function dump(io::IOContext, x, depth::Int, indent::String)
    @nospecialize
    x isa Function ? print(io, x, " (function of type ", typeof(x), ')') : print(io, typeof(x))
    if nfields(x) == 0
        x isa Function || (print(io, ' '); show(io, x))
    elseif depth > 0 && !show_circular(io, x)
        inner = with_property(io, :SHOWN_SET, x)
        for i in 1:nfields(x)
            dump_part(inner, fieldname(typeof(x), i), isdefined(x, i), isdefined(x, i) && getfield(x, i), depth, indent)
        end
    end
    return nothing
end

dump(io::IOContext, s::String, ::Int, ::String) = (print(io, "String "); show(io, s))
dump(io::IOContext, x::Union{Symbol,Module}, ::Int, ::String) = print(io, typeof(x), ' ', x)
dump(io::IOContext, type::Union{Union,Core.TypeofBottom}, ::Int, ::String) = print(io, type)

function dump(io::IOContext, items::Union{Array,SimpleVector}, depth::Int, indent::String)
    @nospecialize
    items isa Array ? print(io, "Array{", eltype(items), "}(", size(items), ')') : print(io, "SimpleVector")
    items isa Array && eltype(items) <: Number && return (print(io, ' '); show(io, items))
    depth > 0 && !isempty(items) && !show_circular(io, items) || return
    inner = with_property(io, :SHOWN_SET, items)
    for i in shown_indices(1:length(items), is_limited(io) && length(items) > 10, 5)
        i === nothing && (print(io, '\n', indent, "  ..."); continue)
        defined = items isa SimpleVector || isassigned(items, i)
        dump_part(inner, i, defined, defined && items[i], depth, indent)
    end
end

function dump(io::IOContext, type::DataType, depth::Int, indent::String)
    kind = isabstracttype(type) ? "abstract type " : isprimitivetype(type) ? "primitive type " :
           ismutabletype(type) ? "mutable struct " : "struct "
    print(io, kind, type)
    type === Any || print(io, " <: ", supertype(type))
    depth > 0 && isstructtype(type) && !(type <: Tuple) && definite_fieldcount(type) > 0 || return
    inner = bind_variables(io, TypeVar[parameter for parameter in type.parameters if parameter isa TypeVar])
    for (i, field_type) in enumerate(datatype_fieldtypes(type))
        print(inner, '\n', indent, "  ", isconst(type, i) && ismutabletype(type) ? "const " :
              "", fieldname(type, i), "::", field_type)
    end
end
