# What an iterator's type says about its size and its elements.

public IteratorSize, IteratorEltype, SizeUnknown, HasLength, HasShape, IsInfinite, HasEltype, EltypeUnknown, isdone

"Tell how much is known in advance about the size of an iterator, from the iterator or its type."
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
IteratorSize(::Type{<:AbstractChar}) = HasShape{0}()
IteratorSize(::Type{<:Ref}) = HasShape{0}()

const KnownLength = Union{HasLength,HasShape}

haslength(itr) = IteratorSize(itr) isa KnownLength

"Tell whether `eltype` is informative for an iterator, from the iterator or its type."
abstract type IteratorEltype end
struct HasEltype <: IteratorEltype end
struct EltypeUnknown <: IteratorEltype end

IteratorEltype(x) = IteratorEltype(typeof(x))
IteratorEltype(::Type) = HasEltype()
IteratorEltype(::Type{Any}) = EltypeUnknown()
IteratorEltype(::Type{Union{}}, _...) = throw(ArgumentError("Union{} does not have elements"))

# Stands for an `init` that was not given.
struct _InitialValue end

"Tell whether a stateful iterator is exhausted without advancing it, or give `missing` when that is not known."
isdone(itr, state...) = missing

isiterable(T) = hasmethod(iterate, Tuple{T})

# The type that inference finds for `f` on arguments of the given types.
function promote_op(f, types::Type...)
    any_bottom(types) && return Union{}
    return Core._return_type(Tuple{Core.Typeof(f),types...})
end

any_bottom(::Tuple{}) = false
any_bottom(types::Tuple) = types[1] === Union{} || any_bottom(tail(types))

_return_type(f, ::Type{Arguments}) where {Arguments<:Tuple} = promote_op(f, Arguments.parameters...)

# Never called: inference reads the type of an iterator's elements from it.
first_element(itr) = (iterate(itr)::Tuple)[1]

# The element type that collecting `itr` would most likely have given, had it not been empty.
inferred_eltype(itr) = promote_typejoin_union(promote_op(first_element, typeof(itr)))

macro default_eltype(itr)
    return :(inferred_eltype($(esc(itr))))
end

# The type that an array widens to when it meets every member of the union `T`.
function promote_typejoin_union(::Type{T}) where {T}
    T isa Union && return join_union_members(T)
    (T isa DataType && T <: Tuple && !isconcretetype(T)) && return join_union_members(T)
    return T
end

@assume_effects :foldable function join_union_members(@nospecialize(T))
    T isa Union && return promote_typejoin(join_union_members(T.a), join_union_members(T.b))
    (T isa DataType && T <: Tuple) || return T
    members = Any[]
    for member in T.parameters
        push!(members, join_union_members(member))
    end
    return Tuple{members...}
end
