# `@enum`: primitive types whose values have names.

export Enum, @enum

baremodule Enums

using ..Base
import ..Base: Integer, Symbol, cconvert, hash, instances, isless, print, read, show, typemax, typemin, write
using ..Base: isexpr, throw_argument_error
using Core.Intrinsics: bitcast

export Enum, @enum

"`Enum{T}` is the supertype of the types that `@enum` defines over the integer type `T`."
abstract type Enum{T<:Integer} end

# A dictionary from the integers of an enumerated type to their names.
function namemap end

basetype(::Type{<:Enum{T}}) where {T} = T

Integer(x::Enum{T}) where {T<:Integer} = bitcast(T, x)
(::Type{T})(x::Enum) where {T<:Integer} = T(Integer(x))::T
cconvert(::Type{T}, x::Enum) where {T<:Integer} = T(x)
write(io::IO, x::Enum) = write(io, Integer(x))
read(io::IO, ::Type{T}) where {T<:Enum} = T(read(io, basetype(T)))
isless(x::T, y::T) where {T<:Enum} = isless(Integer(x), Integer(y))
typemin(::Type{T}) where {T<:Enum} = minimum(instances(T))
typemax(::Type{T}) where {T<:Enum} = maximum(instances(T))
Base.Broadcast.broadcastable(x::Enum) = Ref(x)

Symbol(x::Enum) = namemap(typeof(x))[Integer(x)]::Symbol
name_of(x::Enum) = get(() -> Symbol("<invalid #", Integer(x), ">"), namemap(typeof(x)), Integer(x))
print(io::IO, x::Enum) = print(io, name_of(x))

function show(io::IO, x::Enum)
    name, home, viewer = name_of(x), parentmodule(typeof(x)), get(io, :module, Main)
    visible = viewer !== nothing && isdefined(viewer, name) && getglobal(viewer, name) === x
    visible || get(io, :compact, false)::Bool || print(io, home, '.')
    print(io, name)
end

show(io::IO, ::MIME{Symbol("text/plain")}, x::Enum) =
    print(io, x, "::", repr(typeof(x); context = IOContext(io, :compact => true)), " = ", repr(Integer(x)))

function show(io::IO, mime::MIME{Symbol("text/plain")}, type::Type{<:Enum})
    isconcretetype(type) || return invoke(show, Tuple{IO,typeof(mime),Type}, io, mime, type)
    print(io, "Enum ", type, ":")
    for x in instances(type)
        print(io, "\n", Symbol(x), " = ", repr(Integer(x)))
    end
end

@noinline throw_invalid_value(type_name::Symbol, n) =
    throw_argument_error("invalid value for Enum ", type_name, ": ", n)

# The `name => value` pairs that the arguments of `@enum` declare.
function read_members(mod::Module, type_name::Symbol, ::Type{T}, declarations) where {T}
    members, seen_names, seen_values = Pair{Symbol,T}[], Set{Symbol}(), Set{T}()
    for declaration in declarations
        declaration isa LineNumberNode && continue
        if declaration isa Symbol
            !isempty(members) && members[end].second == typemax(T) &&
                throw_argument_error("overflow in value \"", declaration, "\" of Enum ", type_name)
            name, value = declaration, isempty(members) ? zero(T) : members[end].second + one(T)
        elseif isexpr(declaration, (:(=), :kw), 2) && declaration.args[1] isa Symbol
            name, value = declaration.args[1], Core.eval(mod, declaration.args[2])
            value isa Integer || throw_argument_error("invalid value for Enum ", type_name, ", ", declaration,
                                                      "; values must be integers")
        else
            throw_argument_error("invalid argument for Enum ", type_name, ": ", declaration)
        end
        Base.isidentifier(name) ||
            throw_argument_error("invalid name for Enum ", type_name, "; \"", name, "\" is not a valid identifier")
        in!(name, seen_names) && throw_argument_error("name \"", name, "\" in Enum ", type_name, " is not unique")
        if in!(convert(T, value), seen_values)
            earlier = members[findfirst(member -> member.second == value, members)].first
            throw_argument_error("both ", name, " and ", earlier, " have value ", value, " in Enum ", type_name,
                                 "; values must be unique")
        end
        push!(members, Pair{Symbol,T}(name, value))
    end
    return members
end

"`@enum Name[::T] a [b = value] ...` defines the type `Name`, and a constant of it for each name."
macro enum(declared::Union{Symbol,Expr}, declarations...)
    isempty(declarations) && throw_argument_error("no arguments given for Enum ", declared)
    name, T = declared, Int32
    if isexpr(declared, :(::), 2) && declared.args[1] isa Symbol
        name, T = declared.args[1], Core.eval(__module__, declared.args[2])
        T isa DataType && T <: Integer && isprimitivetype(T) ||
            throw_argument_error("invalid base type for Enum ", name, ", ", declared, "=::", T,
                                 "; base type must be an integer primitive type")
    end
    name isa Symbol || throw_argument_error("invalid type expression for enum ", declared)
    listed = length(declarations) == 1 && isexpr(declarations[1], :block) ? declarations[1].args : declarations
    members = read_members(__module__, name, T, listed)
    values = map(last, members)
    low, high = extrema(values)
    valid = widen(high) - low + 1 == length(values) ? (low:high) : length(values) <= 20 ? (values...,) : Set(values)
    type = esc(name)
    definition = quote
        Base.@__doc__ primitive type $type <: Enum{$T} $(8 * sizeof(T)) end
        $type(n::Integer) = n in $valid ? bitcast($type, convert($T, n)) : throw_invalid_value($(QuoteNode(name)), n)
        Enums.namemap(::Type{$type}) = $(Dict{T,Symbol}(reverse(member) for member in members))
        Base.instances(::Type{$type}) = ($((:(bitcast($type, $value)) for value in values)...),)
    end
    constants = (:(const $(esc(member)) = bitcast($type, $value)) for (member, value) in members)
    return Expr(:toplevel, definition.args..., constants..., nothing)
end

end

using .Enums: Enum, @enum
