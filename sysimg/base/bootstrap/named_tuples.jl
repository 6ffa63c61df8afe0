# Named tuples, which also carry keyword arguments.
# Names and types are computed by foldable functions, and fields are picked by `Val`s, so no code is generated.

export merge, haskey, @NamedTuple, @Kwargs

NamedTuple{names,T}(values::Tuple) where {names,T<:Tuple} =
    nfields(values) === length(names) ? (@_splatnew(NamedTuple{names,T}, convert(T, values))) :
    throw(ArgumentError("Wrong number of arguments to named tuple constructor."))
NamedTuple{names,T}(itr) where {names,T<:Tuple} = NamedTuple{names,T}(T(itr))
NamedTuple{names}(itr) where {names} = NamedTuple{names}(Tuple(itr))
NamedTuple{names,T}(nt::NamedTuple) where {names,T<:Tuple} = NamedTuple{names,T}(pick_fields(nt, as_vals(names)))
NamedTuple{names}(nt::NamedTuple) where {names} = NamedTuple{names,picked_types(typeof(nt), names)}(nt)
NamedTuple(nt::NamedTuple) = nt
NamedTuple(itr) = merge(NamedTuple(), itr)

@assume_effects :foldable function as_vals(@nospecialize(names::Tuple))
    vals = Any[]
    for name in names
        push!(vals, Val{name}())
    end
    return (vals...,)
end

@assume_effects :foldable function picked_types(@nospecialize(type), @nospecialize(names::Tuple))
    types = Any[]
    for name in names
        push!(types, fieldtype(type, name))
    end
    return Tuple{types...}
end

pick_field(nt, ::Val{name}) where {name} = getfield(nt, name)
pick_fields(nt, ::Tuple{}) = ()
pick_fields(nt, names::Tuple) = (@inline; (pick_field(nt, names[1]), pick_fields(nt, tail(names))...))

Tuple(nt::NamedTuple) = (@inline; (nt...,))
(::Type{T})(nt::NamedTuple) where {T<:Tuple} = convert(T, Tuple(nt))

length(nt::NamedTuple) = nfields(nt)
isempty(nt::NamedTuple) = nfields(nt) === 0
firstindex(::NamedTuple) = 1
lastindex(nt::NamedTuple) = nfields(nt)
prevind(::NamedTuple, i::Integer) = Int(i) - 1
nextind(::NamedTuple, i::Integer) = Int(i) + 1
iterate(nt::NamedTuple, i::Int = 1) = (@inline; i > nfields(nt) ? nothing : (getfield(nt, i), i + 1))
indexed_iterate(nt::NamedTuple, i::Int, state = 1) = (@inline; (getfield(nt, i), i + 1))
rest(nt::NamedTuple) = nt
rest(nt::NamedTuple{names}, i::Int) where {names} = NamedTuple{rest(names, i)}(nt)
getindex(nt::NamedTuple, key::Union{Int,Symbol}) = (@inline; getfield(nt, key))
getindex(nt::NamedTuple, i::Integer) = getfield(nt, Int(i))
getindex(nt::NamedTuple, names::Tuple{Vararg{Symbol}}) = (@inline; NamedTuple{names}(nt))
getindex(nt::NamedTuple, names::AbstractVector{Symbol}) = NamedTuple{(names...,)}(nt)
getindex(nt::NamedTuple, ::Colon) = nt
keys(::NamedTuple{names}) where {names} = names
values(nt::NamedTuple) = Tuple(nt)
keytype(::Union{NamedTuple,Type{<:NamedTuple}}) = Symbol
valtype(nt::Union{NamedTuple,Type{<:NamedTuple}}) = eltype(nt)
empty(::NamedTuple) = NamedTuple()
first(nt::NamedTuple) = nt[1]
tail(nt::NamedTuple{names}) where {names} = NamedTuple{tail(names)}(nt)
front(nt::NamedTuple{names}) where {names} = NamedTuple{front(names)}(nt)
reverse(nt::NamedTuple{names}) where {names} = NamedTuple{reverse(names)}(nt)

"`haskey(collection, key)` says whether `key` is one of the collection's keys."
haskey(nt::NamedTuple, key::Union{Integer,Symbol}) = (@inline; isdefined(nt, key isa Symbol ? key : Int(key)))
get(nt::NamedTuple, key::Union{Integer,Symbol}, default) = (@inline; haskey(nt, key) ? nt[key] : default)
get(default::Callable, nt::NamedTuple, key::Union{Integer,Symbol}) = (@inline; haskey(nt, key) ? nt[key] : default())
setindex(nt::NamedTuple, value, name::Symbol) = merge(nt, NamedTuple{(name,)}((value,)))

eltype(::Type{T}) where {T<:NamedTuple} = named_tuple_eltype(T)
@assume_effects :foldable function named_tuple_eltype(@nospecialize(type))
    body = unwrap_unionall(type)
    return body isa DataType && body.parameters[2] isa Type ? eltype(rewrap_unionall(body.parameters[2], type)) : Any
end

convert(::Type{NamedTuple{names,T}}, nt::NamedTuple{names}) where {names,T<:Tuple} =
    nt isa NamedTuple{names,T} ? nt : NamedTuple{names,T}(Tuple(nt))
convert(::Type{NT}, t::Tuple) where {NT<:NamedTuple} = NT(t)::NT
convert(::Type{T}, nt::NamedTuple) where {T<:Tuple} = T(nt)

==(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && Tuple(a) == Tuple(b)
isequal(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && isequal(Tuple(a), Tuple(b))
isless(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = isless(Tuple(a), Tuple(b))
<(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = Tuple(a) < Tuple(b)
hash(nt::NamedTuple, h::UInt) = xor(objectid(keys(nt)), hash(Tuple(nt), h))

@inline function map(f, nt::NamedTuple{names}, others::NamedTuple...) where {names}
    all(other -> keys(other) === names, others) || throw(ArgumentError("Named tuple names do not match."))
    return NamedTuple{names}(map(f, Tuple(nt), map(Tuple, others)...))
end

filter(keep, nt::NamedTuple) = nt[filter(name -> keep(nt[name]), keys(nt))]

@assume_effects :foldable function sym_in(name::Symbol, @nospecialize(names::Tuple))
    for i in 1:nfields(names)
        getfield(names, i) === name && return true
    end
    return false
end

@assume_effects :foldable function diff_names(@nospecialize(names::Tuple), @nospecialize(excluded::Tuple))
    kept = ()
    for i in 1:nfields(names)
        sym_in(getfield(names, i), excluded) || (kept = (kept..., getfield(names, i)))
    end
    return kept
end

@assume_effects :foldable merge_names(@nospecialize(a::Tuple), @nospecialize(b::Tuple)) = (a..., diff_names(b, a)...)

@assume_effects :foldable function merge_types(@nospecialize(names::Tuple), @nospecialize(a), @nospecialize(b))
    types = Any[]
    for name in names
        push!(types, fieldtype(hasfield(b, name) ? b : a, name))
    end
    return Tuple{types...}
end

merged_field(a, b, ::Val{name}) where {name} = isdefined(b, name) ? getfield(b, name) : getfield(a, name)
merged_fields(a, b, ::Tuple{}) = ()
merged_fields(a, b, names::Tuple) = (@inline; (merged_field(a, b, names[1]), merged_fields(a, b, tail(names))...))

"`merge(a, others...)` combines dictionaries or named tuples. For a repeated key the last value wins."
@inline function merge(a::NamedTuple{A}, b::NamedTuple{B}) where {A,B}
    A === () && return b
    B === () && return a
    names = merge_names(A, B)
    return NamedTuple{names,merge_types(names, typeof(a), typeof(b))}(merged_fields(a, b, as_vals(names)))
end
merge(a::NamedTuple) = a
merge(a::NamedTuple, b::NamedTuple, c::NamedTuple, others::NamedTuple...) = afoldl(merge, a, b, c, others...)

function merge(a::NamedTuple, itr)
    names, items = Symbol[], Any[]
    for (name, item) in itr
        place = findfirst(==(name::Symbol), names)
        if place === nothing
            push!(names, name)
            push!(items, item)
        else
            items[place] = item
        end
    end
    return merge(a, NamedTuple{(names...,)}((items...,)))
end

# `a` without the fields that `b` names.
@inline function structdiff(a::NamedTuple{A}, ::Union{NamedTuple{B},Type{NamedTuple{B}}}) where {A,B}
    names = diff_names(A, B)
    return names === () ? NamedTuple() : NamedTuple{names}(a)
end

"`@NamedTuple{a::A, b::B}` is the type of named tuples with those fields. A field without a type takes `Any`."
macro NamedTuple(fields)
    isexpr(fields, :braces) || isexpr(fields, :block) ||
        throw(ArgumentError("@NamedTuple expects {...} or begin...end"))
    names, types = Expr(:tuple), Expr(:curly, Tuple)
    for field in fields.args
        field isa LineNumberNode && continue
        field isa Symbol || isexpr(field, :(::), 2) ||
            throw(ArgumentError("@NamedTuple must contain a sequence of name or name::type expressions"))
        push!(names.args, QuoteNode(field isa Symbol ? field : field.args[1]))
        push!(types.args, field isa Symbol ? Any : esc(field.args[2]))
    end
    return Expr(:curly, NamedTuple, names, types)
end

"`@Kwargs{a::A, b::B}` is the type in which a method receives such keyword arguments as `keywords...`."
macro Kwargs(fields)
    return Expr(:call, keywords_type, esc(Expr(:macrocall, GlobalRef(Base, Symbol("@NamedTuple")), __source__, fields)))
end
keywords_type(::Type{T}) where {T<:NamedTuple} = Pairs{Symbol,eltype(T),Nothing,T}
