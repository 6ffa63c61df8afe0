# Endless sequences, and iterators that keep a part of another.

struct Count{T,S}
    start::T
    step::S
end

"`countfrom(start = 1, step = 1)`: count without end from `start`, by `step`."
countfrom(start::T, step::S) where {T,S} = Count{typeof(start + step),S}(start, step)
countfrom(start::Number, step::Number) = Count(promote(start, step)...)
countfrom(start) = Count(start, oneunit(start))
countfrom() = Count(1, 1)

iterate(c::Count, value = c.start) = (value, value + c.step)
eltype(::Type{<:Count{T}}) where {T} = T
IteratorSize(::Type{<:Count}) = IsInfinite()

struct Repeated{O}
    x::O
end

"`repeated(x[, n])`: yield `x` without end, or `n` times."
repeated(x) = Repeated(x)
repeated(x, n::Integer) = take(Repeated(x), n)

iterate(r::Repeated, state = nothing) = (r.x, nothing)
last(r::Repeated) = r.x
eltype(::Type{Repeated{O}}) where {O} = O
IteratorSize(::Type{<:Repeated}) = IsInfinite()

struct Cycle{I}
    xs::I
end

"`cycle(itr[, n])`: go through `itr` again and again, without end or `n` times."
cycle(itr) = Cycle(itr)
cycle(itr, n::Integer) = flatten(repeated(itr, n))

iterate(c::Cycle) = iterate(c.xs)

@inline function iterate(c::Cycle, state)
    next = iterate(c.xs, state)
    return next === nothing ? iterate(c.xs) : next
end

last(c::Cycle) = last(c.xs)
isdone(c::Cycle) = isdone(c.xs)
isdone(::Cycle, state) = false
eltype(::Type{Cycle{I}}) where {I} = eltype(I)
IteratorSize(::Type{<:Cycle}) = IsInfinite()
IteratorEltype(::Type{Cycle{I}}) where {I} = IteratorEltype(I)

struct Rest{I,S}
    itr::I
    st::S
end

"`rest(itr, state)`: iterate over what is left of `itr` from an iteration `state`."
rest(itr, state) = Rest(itr, state)
rest(r::Rest, state) = Rest(r.itr, state)
rest(itr) = itr

"`peel(itr)`: split `itr` into its first element and an iterator over the others, or give `nothing` if it is empty."
function peel(itr)
    next = iterate(itr)
    return next === nothing ? nothing : (next[1], rest(itr, next[2]))
end

iterate(r::Rest, state = r.st) = iterate(r.itr, state)
isdone(r::Rest, state = r.st) = isdone(r.itr, state)
eltype(::Type{<:Rest{I}}) where {I} = eltype(I)
IteratorSize(::Type{<:Rest{I}}) where {I} = IteratorSize(I) isa IsInfinite ? IsInfinite() : SizeUnknown()
IteratorEltype(::Type{<:Rest{I}}) where {I} = IteratorEltype(I)

struct Take{I}
    xs::I
    n::Int

    function Take(xs::I, n::Integer) where {I}
        n < 0 && throw(ArgumentError("Take length must be non-negative"))
        return new{I}(xs, n)
    end
end

"`take(itr, n)`: iterate over at most the first `n` elements of `itr`."
take(itr, n::Integer) = Take(itr, n)
take(t::Take, n::Integer) = Take(t.xs, min(Int(n), t.n))

@inline function iterate(t::Take)
    t.n == 0 && return nothing
    next = iterate(t.xs)
    return next === nothing ? nothing : (next[1], (t.n - 1, next[2]))
end

@inline function iterate(t::Take, state)
    state[1] == 0 && return nothing
    next = iterate(t.xs, state[2])
    return next === nothing ? nothing : (next[1], (state[1] - 1, next[2]))
end

length(t::Take) = IteratorSize(t.xs) isa IsInfinite ? t.n : Int(min(t.n, length(t.xs)))
last(t::Take{<:Repeated}) = first(t)
isdone(t::Take) = t.n == 0 || isdone(t.xs)
isdone(t::Take, state) = state[1] == 0 || isdone(t.xs, state[2])
eltype(::Type{Take{I}}) where {I} = eltype(I)
IteratorSize(::Type{Take{I}}) where {I} = IteratorSize(I) isa SizeUnknown ? SizeUnknown() : HasLength()
IteratorEltype(::Type{Take{I}}) where {I} = IteratorEltype(I)

struct Drop{I}
    xs::I
    n::Int

    function Drop(xs::I, n::Integer) where {I}
        n < 0 && throw(ArgumentError("Drop length must be non-negative"))
        return new{I}(xs, n)
    end
end

"`drop(itr, n)`: iterate over all but the first `n` elements of `itr`."
drop(itr, n::Integer) = Drop(itr, n)
drop(t::Take, n::Integer) = Take(drop(t.xs, n), max(0, t.n - Int(n)))
drop(d::Drop, n::Integer) = Drop(d.xs, Drop(d.xs, n).n + d.n)

function iterate(d::Drop)
    next = iterate(d.xs)
    for _ in 1:d.n
        next === nothing && break
        next = iterate(d.xs, next[2])
    end
    return next
end

iterate(d::Drop, state) = iterate(d.xs, state)
isdone(d::Drop, state) = isdone(d.xs, state)
length(d::Drop) = length(d.xs) - min(d.n, length(d.xs))
eltype(::Type{Drop{I}}) where {I} = eltype(I)
IteratorSize(::Type{Drop{I}}) where {I} = shapeless(IteratorSize(I))
IteratorEltype(::Type{Drop{I}}) where {I} = IteratorEltype(I)

struct TakeWhile{I,P}
    pred::P
    xs::I
end

"`takewhile(predicate, itr)`: iterate over `itr` until `predicate` is first false."
takewhile(predicate, itr) = TakeWhile(predicate, itr)

@inline function iterate(t::TakeWhile, state...)
    next = iterate(t.xs, state...)
    return next !== nothing && t.pred(next[1]) ? next : nothing
end

eltype(::Type{<:TakeWhile{I}}) where {I} = eltype(I)
IteratorSize(::Type{<:TakeWhile}) = SizeUnknown()
IteratorEltype(::Type{<:TakeWhile{I}}) where {I} = IteratorEltype(I)

struct DropWhile{I,P}
    pred::P
    xs::I
end

"`dropwhile(predicate, itr)`: iterate over `itr` from the first element for which `predicate` is false."
dropwhile(predicate, itr) = DropWhile(predicate, itr)

function iterate(d::DropWhile)
    next = iterate(d.xs)
    while next !== nothing && d.pred(next[1])
        next = iterate(d.xs, next[2])
    end
    return next
end

iterate(d::DropWhile, state) = iterate(d.xs, state)
eltype(::Type{<:DropWhile{I}}) where {I} = eltype(I)
IteratorSize(::Type{<:DropWhile}) = SizeUnknown()
IteratorEltype(::Type{<:DropWhile{I}}) where {I} = IteratorEltype(I)
