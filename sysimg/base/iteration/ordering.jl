# Orderings as values: what the `lt`, `by`, `rev` and `order` keywords of the sorting functions stand for.

public Order

"Types that describe an order, and `lt`, which compares under one."
baremodule Order

using ..Base
using ..Base: @propagate_inbounds

export Ordering, ForwardOrdering, ReverseOrdering, DirectOrdering, Forward, Reverse, By, Lt, Perm, lt, ord, ordtype

"`Ordering`: a strict weak order. A subtype defines `lt`."
abstract type Ordering end

struct ForwardOrdering <: Ordering end

"`ReverseOrdering(order)`: the opposite of another ordering."
struct ReverseOrdering{Fwd<:Ordering} <: Ordering
    fwd::Fwd
end

"`Forward`: the order of `isless`."
const Forward = ForwardOrdering()

"`Reverse`: the opposite of the order of `isless`."
const Reverse = ReverseOrdering(Forward)

const DirectOrdering = Union{ForwardOrdering,ReverseOrdering{ForwardOrdering}}

"`By(by, order = Forward)`: the ordering that compares `by(x)` under `order`."
struct By{T,O} <: Ordering
    by::T
    order::O
end

"`Lt(lt)`: the ordering that calls `lt(a, b)`."
struct Lt{T} <: Ordering
    lt::T
end

"`Perm(order, data)`: the ordering of indices by their elements in `data`, with ties broken by the index."
struct Perm{O<:Ordering,V<:AbstractVector} <: Ordering
    order::O
    data::V
end

By(by) = By(by, Forward)
ReverseOrdering() = Reverse
ReverseOrdering(o::ReverseOrdering) = o.fwd
ReverseOrdering(o::By) = By(o.by, ReverseOrdering(o.order))
ReverseOrdering(o::Perm) = Perm(ReverseOrdering(o.order), o.data)
Base.reverse(o::Ordering) = ReverseOrdering(o)

"`lt(order, a, b)`: tell whether `a` comes before `b` under an ordering."
lt(::ForwardOrdering, a, b) = isless(a, b)
lt(o::ReverseOrdering, a, b) = lt(o.fwd, b, a)
lt(o::By, a, b) = lt(o.order, o.by(a), o.by(b))
lt(o::Lt, a, b) = o.lt(a, b)

@propagate_inbounds function lt(o::Perm, i::Integer, j::Integer)
    a, b = o.data[i], o.data[j]
    return lt(o.order, a, b)::Bool || (i < j && !lt(o.order, b, a)::Bool)
end

with_comparison(::typeof(isless), order::Ordering) = order

function with_comparison(less, order::Ordering)
    order isa ForwardOrdering && return Lt(less)
    order === Reverse && return ReverseOrdering(Lt(less))
    error("Passing both lt= and order= arguments is ambiguous; please pass order=Forward or order=Reverse ",
          "(or leave default)")
end

with_key(::typeof(identity), order::Ordering) = order
with_key(by, order::Ordering) = By(by, order)

"""
`ord(lt, by, rev, order = Forward)`: make the `Ordering` that the sorting keywords `lt`, `by`, `rev` and `order`
describe.
"""
@inline function ord(lt, by, rev::Union{Bool,Nothing}, order::Ordering = Forward)
    forward = with_key(by, with_comparison(lt, order))
    return rev === true ? ReverseOrdering(forward) : forward
end

ordtype(::Ordering, v::AbstractArray) = eltype(v)
ordtype(o::ReverseOrdering, v::AbstractArray) = ordtype(o.fwd, v)
ordtype(o::Perm, v::AbstractArray) = ordtype(o.order, o.data)
ordtype(o::By, v::AbstractArray) = isempty(v) ? Any : typeof(o.by(first(v)))

end

using .Order
