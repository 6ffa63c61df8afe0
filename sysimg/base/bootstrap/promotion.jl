# Common types: `typejoin` climbs the type tree, and `promote_type` asks `promote_rule`.

export typejoin, promote_type, promote_rule, promote
public promote_op, promote_typejoin

"`typejoin(types...)` is the closest ancestor that the types share."
typejoin() = Union{}
typejoin(@nospecialize(type)) = type
typejoin(@nospecialize(a), @nospecialize(b), @nospecialize(others...)) =
    (@_meta foldable; afoldl(typejoin, a, b, others...))

@assume_effects :foldable function typejoin(@nospecialize(a), @nospecialize(b))
    a isa TypeVar && return typejoin(a.ub, b)
    b isa TypeVar && return typejoin(a, b.ub)
    a === b && return a
    a isa Type && b isa Type || return Any
    a <: b && return b
    b <: a && return a
    a isa UnionAll && return rebind_join(a, typejoin(a.body, b))
    b isa UnionAll && return rebind_join(b, typejoin(a, b.body))
    a isa Union && return typejoin(typejoin(a.a, a.b), b)
    b isa Union && return typejoin(a, typejoin(b.a, b.b))
    a <: Tuple && b <: Tuple && return join_tuple_types(typejoin, a, b)
    a <: Type && b <: Type && return Type  # the supertype of a kind has a free variable
    while b !== Any
        if a <: b.name.wrapper
            while a.name !== b.name
                a = supertype(a)
            end
            return join_parameters(a, b)
        end
        b = supertype(b)
    end
    return Any
end

# A variable that the join leaves only in a tuple's elements may have become diagonal. Its bound then takes its place.
function rebind_join(original::UnionAll, @nospecialize(body))
    joined = UnionAll(original.var, body)
    (joined === body || original <: joined) && return joined
    widest = joined{original.var.ub}
    return joined <: widest ? widest : joined
end

# Keeps the parameters on which two instances of one type agree, and leaves the others free.
function join_parameters(a::DataType, b::DataType)
    joined = a.name.wrapper
    free = Any[]
    for i in 1:length(a.parameters)
        p, q = a.parameters[i], b.parameters[i]
        if p === q || (p isa Type && q isa Type && p <: q && q <: p)
            joined = joined{p}
        else
            push!(free, joined.var)
            joined = joined.body
        end
    end
    while !isempty(free)
        joined = UnionAll(pop!(free), joined)
    end
    return joined
end

# Joins two tuple types element by element. Elements past the shorter fixed part merge into one `Vararg`.
function join_tuple_types(@nospecialize(join), a::DataType, b::DataType)
    p, q = a.parameters, b.parameters
    shared = min(isvatuple(a) ? length(p) - 1 : length(p), isvatuple(b) ? length(q) - 1 : length(q))
    elements = Any[]
    for i in 1:shared
        push!(elements, join(p[i], q[i]))
    end
    if shared < length(p) || shared < length(q)
        remainder = Union{}
        for parameters in (p, q), i in shared+1:length(parameters)
            remainder = join(remainder, unwrapva(parameters[i]))
        end
        push!(elements, Vararg{remainder})
    end
    return Tuple{elements...}
end

"`promote_typejoin(A, B)` is like `typejoin`, but keeps `Nothing` and `Missing` as members of a union."
@assume_effects :foldable function promote_typejoin(@nospecialize(a), @nospecialize(b))
    a isa Type && b isa Type || return typejoin(a, b)
    return Union{a,b,typejoin(typesplit(a, Union{Nothing,Missing}), typesplit(b, Union{Nothing,Missing}))}
end

# The element type that collecting values of the inferred type `type` would arrive at.
@assume_effects :foldable function promote_typejoin_union(@nospecialize(type))
    type isa Union && return promote_typejoin(promote_typejoin_union(type.a), promote_typejoin_union(type.b))
    type isa UnionAll && return Any
    type isa DataType && type <: Tuple || return type
    elements = Any[]
    for element in type.parameters
        joined = unwrapva(element) isa Union ? typejoin(unwrapva(element).a, unwrapva(element).b) : unwrapva(element)
        push!(elements, isvarargtype(element) ? Vararg{joined} : joined)
    end
    return Tuple{elements...}
end

"`promote_rule(A, B)` is extended to say which type values of `A` and `B` promote to. One order is enough."
promote_rule(::Type, ::Type) = Union{}
promote_rule(::Type{Union{}}, rest...) = Union{}
promote_rule(::Type{Union{}}, ::Type{Union{}}, rest...) = Union{}
promote_rule(::Type{Union{}}, ::Type{T}, rest...) where {T} = T
promote_rule(::Type{T}, ::Type{Union{}}, rest...) where {T} = T

"`promote_type(types...)` is the type that values of these types are converted to when they meet."
promote_type() = Union{}
promote_type(T) = T
promote_type(T, S, U, others...) = (@inline; is_long(others) ? afoldl(promote_type, T, S, U, others...) :
                                    promote_type(promote_type(T, S), U, others...))
promote_type(::Type{T}, ::Type{S}) where {T,S} =
    (@inline; T === S || S === Union{} ? T : T === Union{} ? S :
     promote_result(T, S, promote_rule(T, S), promote_rule(S, T)))

promote_result(::Type{T}, ::Type{S}, ::Type{A}, ::Type{B}) where {T,S,A,B} =
    (@inline; A === B ? (A === Union{} ? typejoin(T, S) : A) : A === Union{} ? B : B === Union{} ? A :
     promote_type(A, B))

promote_typeof(x) = typeof(x)
promote_typeof(x, y) = promote_type(typeof(x), typeof(y))
promote_typeof(x, y, others...) = (@inline; afoldl(promote_with_value, promote_typeof(x, y), others...))
promote_with_value(::Type{T}, x) where {T} = promote_type(T, typeof(x))

"`promote(values...)` converts the values to a common type, and returns them as a tuple."
promote() = ()
promote(x) = (x,)
promote(x::T, y::T) where {T} = (x, y)

@inline function promote(x, y)
    T = promote_type(typeof(x), typeof(y))
    a, b = convert(T, x), convert(T, y)
    typeof(a) === typeof(x) && typeof(b) === typeof(y) && throw_promotion_failure(x, y)
    return (a, b)
end

@inline function promote(x, y, z, others...)
    values = (x, y, z, others...)
    promoted = convert_each(promote_typeof(values...), values...)
    typeof(promoted) === typeof(values) && !(values isa Tuple{Vararg{typeof(x)}}) && throw_promotion_failure(values...)
    return promoted
end

convert_each(::Type) = ()
convert_each(::Type{T}, x, others...) where {T} =
    (@inline; is_long(others) ? map(Fix1(convert, T), (x, others...)) : (convert(T, x), convert_each(T, others...)...))

@noinline throw_promotion_failure(@nospecialize(values...)) =
    error("promotion of types ", join(map(x -> string(typeof(x)), values), ", ", " and "),
          " failed to change any arguments")

# What inference finds for a call of `f` with arguments of the tuple type `types`.
_return_type(f, ::Type{T}) where {T<:Tuple} = (@inline; Core._return_type(prepend_type(Typeof(f), T)))
_return_type(f, ::Type{Union{}}) = Union{}
@assume_effects :foldable prepend_type(@nospecialize(head), @nospecialize(types)) =
    rewrap_unionall(Tuple{head,unwrap_unionall(types).parameters...}, types)

"`promote_op(f, types...)` is an upper bound, found by inference, on the type of `f` applied to such arguments."
promote_op(f, types::Type...) =
    (@inline; has_empty_type(types...) ? Union{} : Core._return_type(Tuple{Typeof(f),types...}))
promote_op(f, ::Type{A}) where {A} = (@inline; A === Union{} ? Union{} : Core._return_type(Tuple{Typeof(f),A}))
promote_op(f, ::Type{A}, ::Type{B}) where {A,B} =
    (@inline; A === Union{} || B === Union{} ? Union{} : Core._return_type(Tuple{Typeof(f),A,B}))

has_empty_type() = false
has_empty_type(type, others...) =
    (@inline; type === Union{} || (is_long(others) ? Union{} in others : has_empty_type(others...)))
