# Iterating backwards. A type supports it by defining `iterate` on `Reverse{T}`, or by a method of `reverse`.

struct Reverse{T}
    itr::T
end

"`Iterators.reverse(itr)`: iterate over `itr` from its last element to its first, without copying it."
reverse(itr) = Reverse(itr)
reverse(r::Reverse) = r.itr
reverse(r::AbstractRange) = Base.reverse(r)
reverse(x::Union{Number,AbstractChar}) = x
reverse(p::Pair) = Base.reverse(p)
reverse(p::Pairs) = Pairs(getfield(p, :data), reverse(keys(p)))
reverse(g::Generator) = Generator(g.f, reverse(g.iter))
reverse(f::Filter) = Filter(f.flt, reverse(f.itr))
reverse(c::Cycle) = Cycle(reverse(c.xs))
reverse(r::Union{Repeated,Take{<:Repeated}}) = r
reverse(p::ProductIterator) = ProductIterator(Base.map(reverse, p.iterators))
reverse(f::Flatten) = Flatten(Generator(reverse, reverse(f.it)))

function reverse(z::Zip)
    if !all(itr -> IteratorSize(itr) isa KnownLength && length(itr) == length(z), z.is)
        throw(ArgumentError("Cannot reverse zipped iterators of unknown, infinite, or unequal lengths"))
    end
    return Zip(Base.map(reverse, z.is))
end

length(r::Reverse) = length(r.itr)
size(r::Reverse) = size(r.itr)
last(r::Reverse) = first(r.itr)
eltype(::Type{Reverse{T}}) where {T} = eltype(T)
IteratorSize(::Type{Reverse{T}}) where {T} = IteratorSize(T)
IteratorEltype(::Type{Reverse{T}}) where {T} = IteratorEltype(T)

iterate(r::Reverse{<:Union{Tuple,NamedTuple}}, i::Int = length(r.itr)) = i < 1 ? nothing : (r.itr[i], i - 1)

@inline function iterate(r::Reverse{<:AbstractArray}, i::Int = Int(lastindex(r.itr)))
    return i < firstindex(r.itr) ? nothing : (r.itr[i], i - 1)
end

function iterate(r::Reverse{<:Enumerate}, state = (length(r.itr),))
    next = iterate(reverse(r.itr.itr), tail(state)...)
    return next === nothing ? nothing : ((state[1], next[1]), (state[1] - 1, next[2]))
end
