# An iterator that remembers how far it has been read.

"`Stateful(itr)`: wrap `itr` so that iterating consumes it. `popfirst!` takes the next element and `peek` looks at it."
mutable struct Stateful{T,VS}
    itr::T
    nextvalstate::Union{VS,Nothing}  # always one element ahead
end

function Stateful(itr::T) where {T}
    return Stateful{T,approx_iter_type(T)}(itr, iterate(itr))
end

# A type that holds every cursor of an iterator of type `T`.
function approx_iter_type(::Type{T}) where {T}
    Cursor = typeintersect(Base.promote_op(iterate, T), Tuple)
    Later = typeintersect(Base.promote_op(advance_cursor, T, Cursor), Tuple)
    return Later <: Cursor ? Cursor : Any
end

advance_cursor(itr, cursor) = iterate(itr, cursor[2])

function reset!(s::Stateful, itr = s.itr)
    s.itr = itr
    s.nextvalstate = iterate(itr)
    return s
end

@inline function popfirst!(s::Stateful)
    cursor = s.nextvalstate
    cursor === nothing && throw(EOFError())
    s.nextvalstate = iterate(s.itr, cursor[2])
    return cursor[1]
end

function peek(s::Stateful, sentinel = nothing)
    cursor = s.nextvalstate
    return cursor === nothing ? sentinel : cursor[1]
end

@inline iterate(s::Stateful, state = nothing) = s.nextvalstate === nothing ? nothing : (popfirst!(s), nothing)
isdone(s::Stateful, state = nothing) = s.nextvalstate === nothing
eltype(::Type{<:Stateful{T}}) where {T} = eltype(T)
IteratorSize(::Type{<:Stateful{T}}) where {T} = IteratorSize(T) isa IsInfinite ? IsInfinite() : SizeUnknown()
IteratorEltype(::Type{<:Stateful{T}}) where {T} = IteratorEltype(T)
