# The default form of any value, and what all containers share: noticing cycles, and knowing when a type goes
# without saying.

export @show

show(io::IO, @nospecialize(x)) = show_default(io, x)

# Prints a back reference if `x` is already being shown, and returns whether it was.
function show_circular(io::IO, x)
    @nospecialize
    depth = 1
    for (key, value) in ioproperties(io)
        key === :SHOWN_SET || continue
        value === x && (print(io, "#= circular reference @-", depth, " =#"); return true)
        depth += 1
    end
    return false
end

# The stream for the parts of `container`, whose declared type is `typeinfo`.
inside(io::IO, @nospecialize(container), @nospecialize(typeinfo)) =
    with_property(with_property(io, :SHOWN_SET, container), :typeinfo, typeinfo)

function show_default(io::IO, x)
    @nospecialize
    T = typeof(x)
    show(io, T)
    print(io, '(')
    if isprimitivetype(T)
        print(io, "0x", bytes2hex(reverse!(primitive_bytes(x))))
    elseif !show_circular(io, x)
        inner = inside(io, x, Any)
        for i in 1:nfields(x)
            i > 1 && print(io, ", ")
            isdefined(x, i) ? show(inner, getfield(x, i)) : print(io, "#undef")
        end
    end
    print(io, ')')
end

# Whether the reader already knows that values here have type `T`, perhaps besides `nothing` and `missing`.
function type_is_known(io::IO, @nospecialize(T::Type))
    typeinfo = get(io, :typeinfo, Any)
    return typeinfo === T || (typeinfo isa Union && typesplit(typeinfo, Union{Nothing,Missing}) === T)
end

# Whether the shown form of any value of type `T` reveals that type.
function typeinfo_implicit(@nospecialize(T))
    (T === Int || T === Float64 || T === Char || T === String || T === Symbol || issingletontype(T)) && return true
    isconcretetype(T) || return false
    T <: Array && return typeinfo_implicit(eltype(T))
    T <: AbstractDict && return typeinfo_implicit(keytype(T)) && typeinfo_implicit(valtype(T))
    T <: Union{Tuple,NamedTuple,Pair} || return false
    for i in 1:fieldcount(T)
        typeinfo_implicit(fieldtype(T, i)) || return false
    end
    return true
end

# Whether the container that holds `collection` has already told the reader its element type.
function eltype_is_known(io::IO, collection)
    @nospecialize
    typeinfo = get(io, :typeinfo, Any)
    typeinfo isa Type && typeinfo <: Union{AbstractArray,AbstractDict,AbstractSet} && collection isa typeinfo ||
        return false
    return eltype(typeinfo) == eltype(collection) && (eltype(typeinfo) !== Any || isconcretetype(typeinfo))
end

# Prints the element type of `collection` unless it goes without saying, and returns the stream for its elements.
function begin_elements(io::IO, collection)
    @nospecialize
    T = eltype(collection)
    known = eltype_is_known(io, collection)
    implicit = !known && !isempty(collection) && typeinfo_implicit(T)
    known || implicit || show(io, T)
    return with_property(io, :typeinfo, implicit ? Any : T)
end

# The stream for field `i` of a tuple or a pair.
function field_stream(io::IO, x, i::Int)
    @nospecialize
    typeinfo = get(io, :typeinfo, Any)
    typeinfo === Any && return io
    known = typeinfo isa DataType && x isa typeinfo && definite_fieldcount(typeinfo) == nfields(x)
    return with_property(io, :typeinfo, known ? fieldtype(typeinfo, i) : Any)
end

"`@show expressions...`: print each expression with its value, and return the last value."
macro show(expressions...)
    block = Expr(:block)
    for expression in expressions
        push!(block.args, :(show_named($(sprint(show_unquoted, expression)), $(esc(expression)))))
    end
    return block
end

show_named(name::String, value) = (println(name, " = ", repr(value)); value)
