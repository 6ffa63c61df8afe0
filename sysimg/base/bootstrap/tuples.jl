# Tuples as collections. Short tuples are handled by recursion, which inference unrolls; long ones by loops.

export ntuple, map, filter, reverse, any, all, keys, values, size, axes, get, empty, findfirst, findlast, foreach, in,
    prevind, nextind, keytype, valtype, circshift
public front, setindex

const Any32{N} = Tuple{Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,
                       Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Any,Vararg{Any,N}}

is_long(t::Tuple) = nfields(t) >= 32

"`ntuple(f, n)` is `(f(1), ..., f(n))`. With `Val(n)` the length is known to the compiler."
@inline function ntuple(f::F, n::Int) where {F}
    n === 0 && return ()
    n === 1 && return (f(1),)
    n === 2 && return (f(1), f(2))
    n === 3 && return (f(1), f(2), f(3))
    n === 4 && return (f(1), f(2), f(3), f(4))
    n === 5 && return (f(1), f(2), f(3), f(4), f(5))
    n === 6 && return (f(1), f(2), f(3), f(4), f(5), f(6))
    n === 7 && return (f(1), f(2), f(3), f(4), f(5), f(6), f(7))
    n === 8 && return (f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8))
    n === 9 && return (f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9))
    n === 10 && return (f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10))
    return ntuple_by_loop(f, n)
end
ntuple(f::F, n::Integer) where {F} = ntuple(f, Int(n))

@noinline function ntuple_by_loop(f::F, n::Int) where {F}
    n < 0 && throw_argument_error("tuple length should be ≥ 0, got ", n)
    items = Vector{Any}(undef, n)
    for i in 1:n
        items[i] = f(i)
    end
    return (items...,)
end

ntuple(f, ::Val{0}) = ()
ntuple(f, ::Val{1}) = (@inline; (f(1),))
ntuple(f, ::Val{2}) = (@inline; (f(1), f(2)))
ntuple(f, ::Val{3}) = (@inline; (f(1), f(2), f(3)))
ntuple(f, ::Val{4}) = (@inline; (f(1), f(2), f(3), f(4)))
@inline @generated function ntuple(f::F, ::Val{N}) where {F,N}
    N::Int < 0 && return :(ntuple_by_loop(f, N))
    calls = Expr(:tuple)
    for i in 1:N
        push!(calls.args, :(f($i)))
    end
    return Expr(:block, Expr(:meta, :inline), calls)
end

@inline function fill_to_length(t::Tuple, filler, ::Val{N}) where {N}
    nfields(t) > N && throw_argument_error("input tuple of length ", nfields(t), ", requested ", N)
    return (t..., ntuple(Returns(filler), Val(N - nfields(t)))...)
end

size(t::Tuple, dimension::Integer) =
    dimension == 1 ? length(t) : throw_argument_error("invalid tuple dimension ", dimension)
axes(t::Tuple) = (OneTo(length(t)),)
keys(t::Tuple) = OneTo(length(t))
keytype(::Union{Tuple,Type{<:Tuple}}) = Int
valtype(t::Union{Tuple,Type{<:Tuple}}) = eltype(t)
prevind(::Tuple, i::Integer) = Int(i) - 1
nextind(::Tuple, i::Integer) = Int(i) + 1
empty(::Tuple) = ()

eltype(::Type{T}) where {T<:Tuple} = tuple_eltype(T)
@assume_effects :foldable function tuple_eltype(@nospecialize(type))
    body = unwrap_unionall(type)
    body isa Union && return promote_typejoin(tuple_eltype(rewrap_unionall(body.a, type)),
                                              tuple_eltype(rewrap_unionall(body.b, type)))
    joined = Union{}
    for element in body.parameters
        joined = promote_typejoin(joined, rewrap_unionall(unwrapva(element), type))
    end
    return joined
end

getindex(t::Tuple, i::Integer) = (@inline; getfield(t, convert(Int, i), @_boundscheck))
getindex(t::Tuple, i::Real) = t[convert(Int, i)]
getindex(t::Tuple, ::Colon) = t
getindex(t::Tuple, indices::AbstractVector) =
    (require_one_based_indexing(indices); ntuple(i -> t[indices[i]], length(indices)))
getindex(t::Tuple, mask::AbstractVector{Bool}) =
    length(mask) == length(t) ? t[findall(mask)] : throw(BoundsError(t, mask))

@inline function getindex(t::Tuple, r::UnitRange{Int})
    offset = r.start - 1
    return ntuple(i -> t[offset+i], r.stop - offset)
end

get(t::Tuple, i::Integer, default) = 1 <= i <= length(t) ? t[i] : default
get(default::Callable, t::Tuple, i::Integer) = 1 <= i <= length(t) ? t[i] : default()

"`setindex(t, value, i)` is a copy of the tuple `t` with `value` in place `i`."
@inline function setindex(t::Tuple, value, i::Integer)
    @boundscheck 1 <= i <= length(t) || throw(BoundsError(t, i))
    return ntuple(j -> ifelse(j == i, value, t[j]), Val(nfields(t)))
end

"`front(t)` is the tuple `t` without its last element."
front(t::Tuple) = (@inline; all_but_last(t...))
front(::Tuple{}) = throw(ArgumentError("Cannot call front on an empty tuple."))
front(t::Any32) = ntuple(i -> t[i], Val(nfields(t) - 1))
all_but_last(_) = ()
all_but_last(x, others...) = (@inline; (x, all_but_last(others...)...))

safe_tail(t::Tuple) = isempty(t) ? () : tail(t)

"`rest(collection[, state])` is what `a, b... = collection` assigns to `b`."
rest(t::Tuple) = t
rest(t::Tuple, i::Int) = (@inline; ntuple(j -> getfield(t, i + j - 1), nfields(t) - i + 1))
rest(a::Array, i::Int = 1) = a[i:end]
rest(a::AbstractArray, state...) = vec(eltype(a)[x for x in Iterators.rest(a, state...)])
rest(v::SimpleVector, i::Int = 1) = v[i:end]
rest(itr, state...) = Iterators.rest(itr, state...)

"`split_rest(collection, n[, state])` splits what is left of a collection into a middle and the last `n` elements."
@inline function split_rest(t::Tuple, count::Int, i::Int = 1)
    check_split_length(nfields(t) - i + 1, count)
    return (t[i:end-count], t[end-count+1:end])
end

function split_rest(itr, count::Int, state...)
    IteratorSize(itr) isa IsInfinite && throw(ArgumentError("Cannot split an infinite iterator in the middle."))
    remaining = rest(itr, state...)
    return split_last(remaining isa Union{AbstractVector,AbstractString} ? remaining : collect(remaining), count)
end

function split_last(items::AbstractVector, count::Int)
    check_split_length(length(items), count)
    return (items[begin:end-count], items[end-count+1:end])
end

function split_last(text::AbstractString, count::Int)
    check_split_length(length(text), count)
    return (chop(text; tail = count), last(text, count))
end

check_split_length(available::Int, count::Int) =
    available >= count || throw_argument_error("The iterator only contains ", available, " elements, but at least ",
                                               count, " were requested.")

map(f, ::Tuple{}) = ()
map(f, t::Tuple{Any}) = (@inline; (f(t[1]),))
map(f, t::Tuple{Any,Any}) = (@inline; (f(t[1]), f(t[2])))
map(f, t::Tuple{Any,Any,Any}) = (@inline; (f(t[1]), f(t[2]), f(t[3])))
@inline function map(f, t::Tuple)
    is_long(t) && return ntuple_by_loop(i -> f(t[i]), nfields(t))
    return (f(t[1]), map(f, tail(t))...)
end

@inline function map(f, a::Tuple, b::Tuple)
    (isempty(a) || isempty(b)) && return ()
    is_long(a) && return ntuple_by_loop(i -> f(a[i], b[i]), min(nfields(a), nfields(b)))
    return (f(a[1], b[1]), map(f, tail(a), tail(b))...)
end
map(f, a::Tuple{Any}, b::Tuple{Any}) = (@inline; (f(a[1], b[1]),))
map(f, a::Tuple{Any,Any}, b::Tuple{Any,Any}) = (@inline; (f(a[1], b[1]), f(a[2], b[2])))

@inline function map(f, a::Tuple, b::Tuple, c::Tuple, others::Tuple...)
    tuples = (a, b, c, others...)
    any(isempty, tuples) && return ()
    return (f(map(first, tuples)...), map(f, map(tail, tuples)...)...)
end

foreach(f, t::Tuple) = (@inline; afoldl((_, x) -> (f(x); nothing), nothing, t...))

@inline function filter(keep, t::Tuple)
    isempty(t) && return ()
    is_long(t) && return (filter(keep, Any[t...])...,)
    return keep(t[1]) ? (t[1], filter(keep, tail(t))...) : filter(keep, tail(t))
end

reverse(t::Tuple) = (@inline; ntuple(i -> t[nfields(t)+1-i], Val(nfields(t))))

circshift(t::Tuple, shift::Integer) = (@inline; ntuple(i -> t[mod1(i - shift, nfields(t))], Val(nfields(t))))

# Three-valued logic: `unknown` records that an earlier element gave `missing`.
any(f, t::Tuple) = (@inline; is_long(t) ? any(f, Any[t...]) : any_of(f, false, t...))
any(t::Tuple) = any(identity, t)
any_of(f, unknown::Bool) = unknown ? missing : false
@inline function any_of(f, unknown::Bool, x, others...)
    answer = f(x)
    answer === missing && return any_after_missing(f, others...)
    return answer ? true : any_of(f, unknown, others...)
end
any_after_missing(f, others...) = any_of(f, true, others...)

all(f, t::Tuple) = (@inline; is_long(t) ? all(f, Any[t...]) : all_of(f, false, t...))
all(t::Tuple) = all(identity, t)
all_of(f, unknown::Bool) = unknown ? missing : true
@inline function all_of(f, unknown::Bool, x, others...)
    answer = f(x)
    answer === missing && return all_after_missing(f, others...)
    return answer ? all_of(f, unknown, others...) : false
end
all_after_missing(f, others...) = all_of(f, true, others...)

in(x, t::Tuple) = (@inline; any(Fix2(==, x), t))

findfirst(f::Function, t::Tuple) = (@inline; is_long(t) ? findfirst(f, Any[t...]) : first_index_of(f, 1, t...))
first_index_of(f, i::Int) = nothing
first_index_of(f, i::Int, x, others...) = (@inline; f(x) ? i : first_index_of(f, i + 1, others...))

@inline function findlast(f::Function, t::Tuple)
    i = findfirst(f, reverse(t))
    return i === nothing ? nothing : length(t) + 1 - i
end

@inline function ==(a::Tuple, b::Tuple)
    nfields(a) === nfields(b) || return false
    isempty(a) && return true
    is_long(a) && return all(i -> a[i] == b[i], 1:nfields(a))
    equal = a[1] == b[1]
    equal === false && return false
    return equal === missing ? missing & (tail(a) == tail(b)) : tail(a) == tail(b)
end

@inline function isequal(a::Tuple, b::Tuple)
    nfields(a) === nfields(b) || return false
    isempty(a) && return true
    is_long(a) && return all(i -> isequal(a[i], b[i]), 1:nfields(a))
    return isequal(a[1], b[1]) && isequal(tail(a), tail(b))
end

@inline function isless(a::Tuple, b::Tuple)
    (isempty(a) || isempty(b)) && return !isempty(b)
    return isless(a[1], b[1]) || (isequal(a[1], b[1]) && isless(tail(a), tail(b)))
end

@inline function <(a::Tuple, b::Tuple)
    (isempty(a) || isempty(b)) && return !isempty(b)
    equal = a[1] == b[1]
    equal === missing && return missing
    return equal ? tail(a) < tail(b) : a[1] < b[1]
end

hash(::Tuple{}, h::UInt) = h + 0x77cfa1eef01bca90
@inline function hash(t::Tuple, h::UInt)
    is_long(t) || return hash(t[1], hash(tail(t), h))
    h = hash((), h)
    for i in 0:nfields(t)-1
        h = hash(t[end-i], h)
    end
    return h
end

# Whether a tuple of type `T` can have `count` elements.
@assume_effects :foldable admits_length(@nospecialize(T), count::Int) = typeintersect(T, NTuple{count,Any}) !== Union{}

@inline function convert(::Type{T}, t::Tuple) where {T<:Tuple}
    t isa T && return t
    admits_length(T, nfields(t)) || throw(MethodError(convert, (T, t)))
    return ntuple(i -> convert(fieldtype(T, i), t[i]), Val(nfields(t)))
end

Tuple(t::Tuple) = t
(::Type{T})(t::Tuple) where {T<:Tuple} = convert(T, t)

function (::Type{T})(itr) where {T<:Tuple}
    count = definite_fieldcount(T)
    count < 0 && return convert(T, (itr...,))
    count >= 32 && return convert(T, take_long_tuple(T, itr, count))
    return convert(T, take_tuple(T, ntuple(Returns(nothing), Val(count)), itr))::T
end

# The next elements of `itr`, as many as `places` has.
take_tuple(::Type, places::Tuple{}, itr, state...) = ()
@inline function take_tuple(::Type{T}, places::Tuple, itr, state...) where {T}
    next = iterate(itr, state...)
    next === nothing && throw_argument_error("too few elements for tuple type ", T)
    return (next[1], take_tuple(T, tail(places), itr, next[2])...)
end

function take_long_tuple(::Type{T}, itr, count::Int) where {T}
    items = collect(Any, Iterators.take(itr, count))
    length(items) < count && throw_argument_error("too few elements for tuple type ", T)
    return (items...,)
end

keys(v::SimpleVector) = OneTo(length(v))
getindex(v::SimpleVector, indices::AbstractVector) = svec(Any[v[i] for i in indices]...)
map(f, v::SimpleVector) = Any[f(x) for x in v]
==(a::SimpleVector, b::SimpleVector) = (a...,) == (b...,)
