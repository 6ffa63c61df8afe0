# What an iterator's type says about its size and its elements.

public IteratorSize, IteratorEltype, SizeUnknown, HasLength, HasShape, IsInfinite, HasEltype, EltypeUnknown, isdone

"`IteratorSize(itr)`: tell how much is known in advance about the size of an iterator, from the iterator or its type."
abstract type IteratorSize end
struct SizeUnknown <: IteratorSize end
struct HasLength <: IteratorSize end
struct HasShape{N} <: IteratorSize end
struct IsInfinite <: IteratorSize end

IteratorSize(x) = IteratorSize(typeof(x))
IteratorSize(::Type) = HasLength()
IteratorSize(::Type{Any}) = SizeUnknown()
IteratorSize(::Type{Union{}}, _...) = throw(ArgumentError("Union{} does not have elements"))
IteratorSize(::Type{<:AbstractArray{<:Any,N}}) where {N} = HasShape{N}()
IteratorSize(::Type{<:Number}) = HasShape{0}()
IteratorSize(::Type{<:Ref}) = HasShape{0}()

const KnownLength = Union{HasLength,HasShape}

haslength(itr) = IteratorSize(itr) isa KnownLength

"`IteratorEltype(itr)`: tell whether `eltype` is informative for an iterator, from the iterator or its type."
abstract type IteratorEltype end
struct HasEltype <: IteratorEltype end
struct EltypeUnknown <: IteratorEltype end

IteratorEltype(x) = IteratorEltype(typeof(x))
IteratorEltype(::Type) = HasEltype()
IteratorEltype(::Type{Any}) = EltypeUnknown()
IteratorEltype(::Type{Union{}}, _...) = throw(ArgumentError("Union{} does not have elements"))

# Stands for an `init` that was not given.
struct _InitialValue end

"""
`isdone(itr[, state])`: tell whether a stateful iterator is exhausted without advancing it, or give `missing` when that
is not known.
"""
isdone(itr, state...) = missing

isiterable(T) = hasmethod(iterate, Tuple{T})

# Never called: inference reads the type of an iterator's elements from it.
first_element(itr) = (iterate(itr)::Tuple)[1]

# The element type that collecting `itr` would most likely have given, had it not been empty.
inferred_eltype(itr) = promote_typejoin_union(promote_op(first_element, typeof(itr)))

macro default_eltype(itr)
    return :(inferred_eltype($(esc(itr))))
end
