# Iterators that change, number, select or group the elements of one other iterator.

# The size trait of an iterator that has as many elements as one with the given trait, but no shape.
shapeless(::HasShape) = HasLength()
shapeless(size::IteratorSize) = size

"`Iterators.map(f, itrs...)`: apply `f` lazily to the elements of one or more iterators."
map(f, itr, others...) = Generator(f, itr, others...)

struct Enumerate{I}
    itr::I
end

"`enumerate(itr)`: iterate over `(i, x)`, where `x` is the `i`th element of `itr`."
enumerate(itr) = Enumerate(itr)

@inline function iterate(e::Enumerate)
    next = iterate(e.itr)
    return next === nothing ? nothing : ((1, next[1]), (2, next[2]))
end

@inline function iterate(e::Enumerate, state)
    next = iterate(e.itr, state[2])
    return next === nothing ? nothing : ((state[1], next[1]), (state[1] + 1, next[2]))
end

length(e::Enumerate) = length(e.itr)
size(e::Enumerate) = size(e.itr)
axes(e::Enumerate) = axes(e.itr)
last(e::Enumerate) = (length(e.itr), last(e.itr))
isdone(e::Enumerate) = isdone(e.itr)
isdone(e::Enumerate, state) = isdone(e.itr, state[2])
eltype(::Type{Enumerate{I}}) where {I} = eltype(I) === Union{} ? Union{} : Tuple{Int,eltype(I)}
IteratorSize(::Type{Enumerate{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{Enumerate{I}}) where {I} = IteratorEltype(I)

struct Filter{F,I}
    flt::F
    itr::I
end

"`Iterators.filter(predicate, itr)`: iterate lazily over the elements of `itr` for which `predicate` is true."
filter(predicate, itr) = Filter(predicate, itr)

@inline function iterate(f::Filter, state...)
    next = iterate(f.itr, state...)
    while next !== nothing
        f.flt(next[1]) && return next
        next = iterate(f.itr, next[2])
    end
    return nothing
end

last(f::Filter) = first(reverse(f))
eltype(::Type{Filter{F,I}}) where {F,I} = eltype(I)
IteratorSize(::Type{<:Filter}) = SizeUnknown()
IteratorEltype(::Type{Filter{F,I}}) where {F,I} = IteratorEltype(I)

struct Accumulate{F,I,T}
    f::F
    itr::I
    init::T
end

"""
`Iterators.accumulate(op, itr; init)`: iterate lazily over the running results of folding `op` over `itr`, from `init`
if that is given.
"""
accumulate(op, itr; init = _InitialValue()) = Accumulate(op, itr, init)

function iterate(a::Accumulate)
    next = iterate(a.itr)
    next === nothing && return nothing
    total = Base.fold_step(a.f, a.init, next[1])
    return (total, (total, next[2]))
end

@inline function iterate(a::Accumulate, state)
    next = iterate(a.itr, state[2])
    next === nothing && return nothing
    total = a.f(state[1], next[1])
    return (total, (total, next[2]))
end

length(a::Accumulate) = length(a.itr)
size(a::Accumulate) = size(a.itr)
IteratorSize(::Type{<:Accumulate{<:Any,I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{<:Accumulate}) = EltypeUnknown()

struct PartitionIterator{T}
    c::T
    n::Int
end

"""
`partition(itr, n)`: iterate over consecutive groups of `n` elements; the last may be shorter. The groups of an array
are views.
"""
function partition(collection, n::Integer)
    n < 1 && throw(ArgumentError(string("cannot create partitions of length ", n)))
    return PartitionIterator(collection, Int(n))
end

# The state of a partition whose source has ended, and so must not be asked again.
struct Exhausted end

iterate(p::PartitionIterator) = next_group(p, p.c)
iterate(p::PartitionIterator, state) = next_group(p, p.c, state)
iterate(::PartitionIterator, ::Exhausted) = nothing

function next_group(p::PartitionIterator, source, state...)
    next = iterate(source, state...)
    next === nothing && return nothing
    group = eltype(source)[]
    while true
        push!(group, next[1])
        length(group) == p.n && return (group, next[2])
        next = iterate(source, next[2])
        next === nothing && return (group, Exhausted())
    end
end

function next_group(p::PartitionIterator, source::AbstractArray, start = firstindex(source))
    start > lastindex(source) && return nothing
    stop = start + min(p.n - 1, lastindex(source) - start)
    return (view(source, start:stop), stop + 1)
end

function next_group(p::PartitionIterator, source::AbstractString, start = firstindex(source))
    start > ncodeunits(source) && return nothing
    stop = min(nextind(source, start, min(p.n - 1, ncodeunits(source))), lastindex(source))
    return (SubString(source, start, stop), nextind(source, stop))
end

length(p::PartitionIterator) = cld(length(p.c), p.n)
eltype(::Type{PartitionIterator{T}}) where {T} = Vector{eltype(T)}
eltype(::Type{PartitionIterator{T}}) where {T<:AbstractArray} = AbstractVector{eltype(T)}
eltype(::Type{PartitionIterator{T}}) where {T<:UnitRange} = T
eltype(::Type{PartitionIterator{T}}) where {T<:Vector} = SubArray{eltype(T),1,T,Tuple{UnitRange{Int}},true}
eltype(::Type{PartitionIterator{T}}) where {T<:AbstractString} = T <: SubString ? T : SubString{T}
IteratorSize(::Type{PartitionIterator{T}}) where {T} = shapeless(IteratorSize(T))
IteratorEltype(::Type{PartitionIterator{T}}) where {T} = IteratorEltype(T)
IteratorEltype(::Type{PartitionIterator{T}}) where {T<:AbstractArray} = T <: Vector ? HasEltype() : EltypeUnknown()
