# Iterators over several others: side by side, in every combination, or one after another.
# A "cursor" is what `iterate` returns when it is not `nothing`: an element and the state after it.

# The types in the tuple type `T`, or none if their number is not known.
Base.@assume_effects :foldable member_types(::Type{T}) where {T<:Tuple} = has_fixed_length(T) ? fieldtypes(T) : ()

has_fixed_length(T) = T isa DataType && Core._type_property(T, :field_count) >= 0

function tuple_of_eltypes(::Type{T}) where {T<:Tuple}
    has_fixed_length(T) || return Tuple
    types = Base.map(eltype, member_types(T))
    return Base.has_empty_type(types...) ? Union{} : Tuple{types...}
end

function common_eltype_trait(::Type{T}) where {T<:Tuple}
    return all(I -> IteratorEltype(I) isa HasEltype, member_types(T)) ? HasEltype() : EltypeUnknown()
end

# Whether one of the iterators is known to be exhausted. Asking first spares the others from losing an element.
any_done(::Tuple{}, ::Tuple{}...) = false
any_done(itrs::Tuple{Any,Vararg}) = any(is_known_done, itrs)

function any_done(itrs::Tuple{Any,Vararg}, states::Tuple)
    Base.is_long(itrs) && return any(Base.map(is_known_done, itrs, states))
    return is_known_done(itrs[1], states[1]) || any_done(tail(itrs), tail(states))
end

is_known_done(itr, state...) = isdone(itr, state...) === true

cursor_element(cursor) = cursor[1]
cursor_state(cursor) = cursor[2]

# The next cursor of each iterator, from its state if those are given, or `nothing` if one has ended. Iterators that are
# known not to be done are advanced after the others, so that they lose no element when one of those ends.
@inline function next_cursors(itrs::Tuple, states::Tuple)
    Base.is_long(itrs) && return next_cursors_by_loop(itrs, states)
    early = early_cursors(itrs, states)
    return early === nothing ? nothing : late_cursors(itrs, states, early)
end

function next_cursors_by_loop(itrs::Tuple, states::Tuple)
    cursors = Any[missing for _ in itrs]
    for is_late in (false, true), i in eachindex(cursors)
        state = isempty(states) ? () : (states[i],)
        cursors[i] === missing && (is_late || isdone(itrs[i], state...) === missing) || continue
        (cursors[i] = iterate(itrs[i], state...)) === nothing && return nothing
    end
    return Tuple(cursors)
end

first_state(states::Tuple) = isempty(states) ? () : (states[1],)

# Has `missing` for each iterator that waits.
early_cursors(::Tuple{}, ::Tuple{}) = ()

@inline function early_cursors(itrs::Tuple, states::Tuple)
    head = isdone(itrs[1], first_state(states)...) === missing ? iterate(itrs[1], first_state(states)...) : missing
    head === nothing && return nothing
    others = early_cursors(tail(itrs), Base.safe_tail(states))
    return others === nothing ? nothing : (head, others...)
end

@inline function late_cursors(itrs::Tuple, states::Tuple, early::Tuple)
    early isa Tuple{Vararg{Tuple}} && return early
    head = early[1] === missing ? iterate(itrs[1], first_state(states)...) : early[1]
    head === nothing && return nothing
    others = late_cursors(tail(itrs), Base.safe_tail(states), tail(early))
    return others === nothing ? nothing : (head, others...)
end

struct Zip{Is<:Tuple}
    is::Is
end

"`zip(itrs...)`: iterate over tuples of the corresponding elements of several iterators, until the shortest ends."
zip(itrs...) = Zip(itrs)

unzip_cursors(::Nothing) = nothing
@inline unzip_cursors(cursors::Tuple) = (Base.map(cursor_element, cursors), Base.map(cursor_state, cursors))

@inline iterate(z::Zip) = any_done(z.is) ? nothing : unzip_cursors(next_cursors(z.is, ()))
@inline iterate(z::Zip, states) = any_done(z.is, states) ? nothing : unzip_cursors(next_cursors(z.is, states))

# Two iterators without state of their own are by far the most common, and need no recursion.
@inline function iterate(z::Zip{<:Tuple{Any,Any}}, states)
    a, b = z.is
    if isdone(a, states[1]) !== missing || isdone(b, states[2]) !== missing
        return any_done(z.is, states) ? nothing : unzip_cursors(next_cursors(z.is, states))
    end
    x = iterate(a, states[1])
    x === nothing && return nothing
    y = iterate(b, states[2])
    y === nothing && return nothing
    return ((x[1], y[1]), (x[2], y[2]))
end

isdone(z::Zip, states...) = any_done(z.is, states...) ? true : missing

function length(z::Zip)
    n = Base.afoldl(shorter_length, nothing, z.is...)
    n === nothing && throw(ArgumentError("iterator is of undefined length"))
    return n
end

function shorter_length(shortest, itr)
    IteratorSize(itr) isa IsInfinite && return shortest
    return shortest === nothing ? length(itr) : min(shortest, length(itr))
end

# Vectors of different lengths zip to the shortest; other shapes must agree.
zip_axes(a::Tuple{Any}, b::Tuple{Any}) = Base.starts_at_one(a[1]) && Base.starts_at_one(b[1]) ?
    (Base.OneTo(min(length(a[1]), length(b[1]))),) : promote_shape(a, b)
zip_axes(a::Tuple, b::Tuple) = promote_shape(a, b)

axes(z::Zip) = mapfoldl(axes, zip_axes, z.is)
size(z::Zip) = Base.map(length, axes(z))

function last(z::Zip)
    n = length(z)
    return Base.map(itr -> first(drop(itr, n - 1)), z.is)
end

function zip_iteratorsize(a::IteratorSize, b::IteratorSize)
    (a isa SizeUnknown || b isa SizeUnknown) && return SizeUnknown()
    return a === b ? a : HasLength()
end

zip_iteratoreltype(a::IteratorEltype, b::IteratorEltype) = a === b ? a : EltypeUnknown()

eltype(::Type{Zip{Is}}) where {Is<:Tuple} = tuple_of_eltypes(Is)
IteratorEltype(::Type{Zip{Is}}) where {Is<:Tuple} = common_eltype_trait(Is)
IteratorSize(::Type{Zip{Tuple{}}}) = IsInfinite()
IteratorSize(::Type{Zip{Is}}) where {Is<:Tuple} =
    has_fixed_length(Is) ? mapfoldl(IteratorSize, zip_iteratorsize, member_types(Is)) : SizeUnknown()

struct ProductIterator{T<:Tuple}
    iterators::T
end

"`product(itrs...)`: iterate over every tuple with one element from each iterator. The first changes fastest."
product(itrs...) = ProductIterator(itrs)

# Advances the cursors like an odometer.
next_combination(::Tuple{}, _) = nothing

@inline function next_combination(itrs::Tuple{Any,Vararg}, cursors::Tuple)
    head = iterate(itrs[1], cursors[1][2])
    head === nothing || return (head, tail(cursors)...)
    others = next_combination(tail(itrs), tail(cursors))
    others === nothing && return nothing
    restarted = iterate(itrs[1])
    return restarted === nothing ? nothing : (restarted, others...)
end

@inline function iterate(p::ProductIterator)
    cursors = any_done(p.iterators) ? nothing : next_cursors(p.iterators, ())
    return cursors === nothing ? nothing : (Base.map(cursor_element, cursors), cursors)
end

@inline function iterate(p::ProductIterator, state)
    cursors = next_combination(p.iterators, state)
    return cursors === nothing ? nothing : (Base.map(cursor_element, cursors), cursors)
end

factor_axes(itr) = factor_axes(itr, IteratorSize(itr))
factor_axes(itr, ::HasShape) = axes(itr)
factor_axes(itr, ::HasLength) = (Base.OneTo(length(itr)),)
factor_axes(itr, ::IteratorSize) =
    throw(ArgumentError(string("Cannot compute size for object of type ", typeof(itr))))

product_axes(::Tuple{}) = ()
product_axes(itrs::Tuple) = (factor_axes(itrs[1])..., product_axes(tail(itrs))...)

axes(p::ProductIterator) = product_axes(p.iterators)
size(p::ProductIterator) = Base.map(length, axes(p))
ndims(p::ProductIterator) = length(axes(p))
length(p::ProductIterator) = foldl(Base.checked_mul, size(p); init = 1)
last(p::ProductIterator) = Base.map(last, p.iterators)
isdone(p::ProductIterator) = any_done(p.iterators) ? true : missing

dimension_count(::HasShape{N}) where {N} = N
dimension_count(::HasLength) = 1

function product_iteratorsize(a::IteratorSize, b::IteratorSize)
    (a isa KnownLength && b isa KnownLength) && return HasShape{dimension_count(a) + dimension_count(b)}()
    return a isa IsInfinite || b isa IsInfinite ? IsInfinite() : SizeUnknown()
end

eltype(::Type{ProductIterator{T}}) where {T<:Tuple} = tuple_of_eltypes(T)
IteratorEltype(::Type{ProductIterator{T}}) where {T<:Tuple} = common_eltype_trait(T)

function IteratorSize(::Type{ProductIterator{T}}) where {T<:Tuple}
    has_fixed_length(T) || return SizeUnknown()
    return Base.fold_from(IteratorSize, product_iteratorsize, HasShape{0}(), member_types(T))
end

struct Flatten{I}
    it::I
end

"`flatten(itr)`: iterate over the elements of each element of `itr` in turn."
flatten(itr) = Flatten(itr)

"`flatmap(f, itrs...)`: iterate over the elements of `f(x)` for each element `x` in turn."
flatmap(f, itrs...) = flatten(map(f, itrs...))

# The state is the outer state, the inner iterator and the inner state.
@inline function first_inner_element(f::Flatten, outer)
    while outer !== nothing
        inner = iterate(outer[1])
        inner === nothing || return (inner[1], (outer[2], outer[1], inner[2]))
        outer = iterate(f.it, outer[2])
    end
    return nothing
end

iterate(f::Flatten) = first_inner_element(f, iterate(f.it))

@inline function iterate(f::Flatten, state)
    inner = iterate(state[2], state[3])
    inner === nothing || return (inner[1], (state[1], state[2], inner[2]))
    return first_inner_element(f, iterate(f.it, state[1]))
end

# The length that every iterator of type `T` has, or `nothing`.
fixed_length(::Type) = nothing
fixed_length(::Type{Union{}}) = 0
fixed_length(::Type{<:Number}) = 1
fixed_length(::Type{T}) where {T<:Tuple} = has_fixed_length(T) ? fieldcount(T) : nothing

_counttuple(::Type{T}) where {T} = T <: Tuple ? fixed_length(T) : nothing

length(f::Flatten{I}) where {I} = flatten_length(f, eltype(I))

# Collections whose type fixes their length extend `flatten_length` and `flatten_iteratorsize`.
function flatten_length(f, ::Type{Inner}) where {Inner}
    each = fixed_length(Inner)
    each === nothing &&
        throw(ArgumentError("Iterates of the argument to Flatten are not known to have constant length"))
    return each * length(f.it)
end

last(f::Flatten) = first(reverse(f))
eltype(::Type{Flatten{I}}) where {I} = eltype(I) === Union{} ? Union{} : eltype(eltype(I))

function eltype(::Type{Flatten{I}}) where {I<:Union{Tuple,NamedTuple}}
    isconcretetype(I) || return Any
    return Base.fold_from(eltype, Base.promote_typejoin, Union{}, fieldtypes(I))
end

function IteratorEltype(::Type{Flatten{I}}) where {I}
    IteratorEltype(I) isa HasEltype || return EltypeUnknown()
    return eltype(I) === Union{} ? HasEltype() : IteratorEltype(eltype(I))
end

IteratorSize(::Type{Flatten{I}}) where {I} = flatten_iteratorsize(IteratorSize(I), eltype(I))

flatten_iteratorsize(outer, ::Type{Inner}) where {Inner} =
    outer isa KnownLength && fixed_length(Inner) !== nothing ? HasLength() : SizeUnknown()
