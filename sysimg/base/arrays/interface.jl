# What every array gets from defining `size`: axes, indices, iteration, and new arrays like it.

export size, axes, ndims, IndexStyle, IndexLinear, IndexCartesian, eachindex, keys, values, pairs, keytype, valtype,
    similar, empty, parent, parentindices, promote_shape
public require_one_based_indexing, has_offset_axes

"`IndexStyle(A)` says whether an array, or array type, is read fastest with one index or with one per dimension."
abstract type IndexStyle end
"`IndexLinear()` is the style of arrays that define `getindex` for a single `Int`."
struct IndexLinear <: IndexStyle end
"`IndexCartesian()` is the style of arrays that define `getindex` for one `Int` per dimension. It is the default."
struct IndexCartesian <: IndexStyle end

IndexStyle(A::AbstractArray) = IndexStyle(typeof(A))
IndexStyle(::Type{Union{}}, _...) = IndexLinear()
IndexStyle(::Type{<:AbstractArray}) = IndexCartesian()
IndexStyle(::Type{<:Array}) = IndexLinear()
IndexStyle(::Type{<:AbstractRange}) = IndexLinear()
IndexStyle(A::AbstractArray, B::AbstractArray, others::AbstractArray...) =
    IndexStyle(IndexStyle(A), IndexStyle(B, others...))
IndexStyle(::IndexLinear, ::IndexLinear) = IndexLinear()
IndexStyle(::IndexStyle, ::IndexStyle) = IndexCartesian()

eltype(::Type{<:AbstractArray{T}}) where {T} = @isdefined(T) ? T : Any

"`ndims(A)` is the number of dimensions of an array or array type."
ndims(::AbstractArray{<:Any,N}) where {N} = N::Int
ndims(::Type{<:AbstractArray{<:Any,N}}) where {N} = N::Int
ndims(::Type{Union{}}, _...) = throw(ArgumentError("Union{} does not have a number of dimensions"))

"`size(A[, d])` is the tuple of the lengths of the dimensions of `A`, or the length of dimension `d`."
size(A::AbstractArray{<:Any,N}, d) where {N} = d::Integer <= N ? size(A)[d] : 1

"`axes(A[, d])` is the tuple of the ranges of valid indices of `A`, or the range for dimension `d`."
axes(A) = map(OneTo, size(A))
axes(A::AbstractArray{<:Any,N}, d) where {N} = d::Integer <= N ? axes(A)[d] : OneTo(1)

first_axis(::Tuple{}) = OneTo(1)
first_axis(ranges::Tuple) = ranges[1]
axes1(A) = first_axis(axes(A))

length(A::AbstractArray) = prod(size(A))
isempty(A::AbstractArray) = length(A) == 0

starts_at_one(r::AbstractUnitRange) = first(r) == 1

"`has_offset_axes(arrays...)` says whether the indices of some array start elsewhere than at 1."
has_offset_axes(A) = !all(starts_at_one, axes(A))
has_offset_axes(arrays...) = any(has_offset_axes, arrays)

"`require_one_based_indexing(arrays...)` throws an `ArgumentError` unless all indices start at 1."
function require_one_based_indexing(arrays...)
    has_offset_axes(arrays...) || return true
    throw(ArgumentError("offset arrays are not supported but got an array with index other than 1"))
end

"`eachindex([style,] arrays...)` iterates efficiently over the indices that the arrays share."
eachindex(collection) = keys(collection)
eachindex(A::AbstractArray) = eachindex(IndexStyle(A), A)
eachindex(A::AbstractVector) = axes(A)[1]
eachindex(A::AbstractArray, B::AbstractArray, others::AbstractArray...) =
    eachindex(IndexStyle(A, B, others...), A, B, others...)
eachindex(t::Tuple, others::Tuple...) = OneTo(maximum(length, (t, others...)))
eachindex(::IndexLinear, A::AbstractArray) = ndims(A) == 1 ? axes(A)[1] : OneTo(length(A))
eachindex(::IndexLinear, t::Tuple) = keys(t)
eachindex(::IndexCartesian, A::AbstractArray) = CartesianIndices(axes(A))

@inline function eachindex(style::IndexStyle, A::AbstractArray, B::AbstractArray, others::AbstractArray...)
    indices = eachindex(style, A)
    all(C -> eachindex(style, C) == indices, (B, others...)) || throw_different_indices(style, A, B, others...)
    return indices
end

@noinline function throw_different_indices(style::IndexStyle, arrays...)
    linear = style isa IndexLinear
    found = join(map(A -> linear ? eachindex(style, A) : axes(A), arrays), ", ", " and ")
    what = linear ? "indices" : "axes"
    throw(DimensionMismatch("all inputs to eachindex must have the same $what, got $found"))
end

firstindex(A::AbstractArray) = first(eachindex(IndexLinear(), A))
lastindex(A::AbstractArray) = last(eachindex(IndexLinear(), A))
firstindex(A, d) = first(axes(A, d))
lastindex(A, d) = last(axes(A, d))
prevind(::AbstractArray, i::Integer) = Int(i) - 1
nextind(::AbstractArray, i::Integer) = Int(i) + 1
reverseind(v::AbstractVector, i::Integer) = firstindex(v) + lastindex(v) - i

"`keys(collection)` iterates over the keys of a dictionary, or the indices of an array."
keys(A::AbstractArray) = CartesianIndices(axes(A))
keys(A::AbstractVector) = LinearIndices(A)
keys(style::IndexStyle, A::AbstractArray, others::AbstractArray...) = eachindex(style, A, others...)

"`values(collection)` iterates over the values of a dictionary, or the elements of any other collection."
values(itr) = itr

pairs(collection) = Generator(=>, keys(collection), values(collection))
pairs(A::AbstractArray) = Pairs(A, keys(A))
pairs(::IndexLinear, A::AbstractArray) = Pairs(A, LinearIndices(A))
pairs(::IndexCartesian, A::AbstractArray) = Pairs(A, CartesianIndices(axes(A)))

IteratorSize(::Type{<:Pairs{<:Any,<:Any,I}}) where {I} = I === Nothing ? HasLength() : IteratorSize(I)
last(p::Pairs{K,V}) where {K,V} = Pair{K,V}(last(keys(p)), values(p)[last(keys(p))])

keytype(A::AbstractArray) = keytype(typeof(A))
keytype(::Type{A}) where {A<:AbstractArray} = ndims(A) == 1 ? Int : CartesianIndex{ndims(A)}
valtype(A::AbstractArray) = eltype(A)
valtype(::Type{A}) where {A<:AbstractArray} = eltype(A)

@inline function iterate(A::AbstractArray)
    indices = eachindex(A)
    next = iterate(indices)
    return next === nothing ? nothing : (A[next[1]], (indices, next[2]))
end

@inline function iterate(A::AbstractArray, state)
    next = iterate(state[1], state[2])
    return next === nothing ? nothing : (A[next[1]], (state[1], next[2]))
end

first(A::AbstractArray) = A[first(eachindex(A))]
last(A::AbstractArray) = A[last(eachindex(A))]

function first(v::AbstractVector, n::Integer)
    n < 0 && throw(ArgumentError("Number of elements must be non-negative"))
    return v[begin:begin+Int(min(n, length(v)))-1]
end

function last(v::AbstractVector, n::Integer)
    n < 0 && throw(ArgumentError("Number of elements must be non-negative"))
    return v[end-Int(min(n, length(v)))+1:end]
end

"`parent(A)` is the array that a view or other wrapper reads from, or `A` itself."
parent(A::AbstractArray) = A

"`parentindices(A)` is the tuple of the indices into `parent(A)` that the view `A` covers."
parentindices(A::AbstractArray) = axes(A)

const Indices{N} = NTuple{N,AbstractUnitRange}
const DimOrInd = Union{Integer,AbstractUnitRange}
const OneBasedShape = Tuple{Union{Integer,OneTo},Vararg{Union{Integer,OneTo}}}

# Turns axes that start at one into lengths, and leaves the others to the array types that support them.
to_shape(n::Integer) = Int(n)
to_shape(r::OneTo) = Int(last(r))
to_shape(r::AbstractUnitRange) = r
to_shape(shape::Tuple) = map(to_shape, shape)

"`similar(A[, T][, dims])` makes an unfilled, mutable array like `A`. `similar(ArrayType, dims)` makes one of a type."
similar(A::AbstractArray{T}) where {T} = similar(A, T)
similar(A::AbstractArray, ::Type{T}) where {T} = similar(A, T, to_shape(axes(A)))
similar(A::AbstractArray{T}, dims::Tuple) where {T} = similar(A, T, to_shape(dims))
similar(A::AbstractArray{T}, dims::DimOrInd...) where {T} = similar(A, T, to_shape(dims))
similar(A::AbstractArray, ::Type{T}, dims::DimOrInd...) where {T} = similar(A, T, to_shape(dims))
similar(A::AbstractArray, ::Type{T}, dims::OneBasedShape) where {T} = similar(A, T, to_shape(dims))
similar(::AbstractArray, ::Type{T}, dims::Dims{N}) where {T,N} = Array{T,N}(undef, dims)
similar(::Type{A}, dims::DimOrInd...) where {A<:AbstractArray} = similar(A, dims)
similar(::Type{A}, dims::OneBasedShape) where {A<:AbstractArray} = similar(A, to_shape(dims))
similar(::Type{A}, dims::Dims) where {A<:AbstractArray} = A(undef, dims)

"`empty(collection[, T])` makes an empty collection like the given one, for elements of type `T`."
empty(v::AbstractVector{T}, ::Type{U} = T) where {T,U} = similar(v, U, 0)
emptymutable(::AbstractVector{T}, ::Type{U} = T) where {T,U} = Vector{U}()

"""
`promote_shape(a, b)` checks that two sizes, axes or arrays agree apart from trailing ones, and gives the longer shape.
"""
function promote_shape(a::Tuple, b::Tuple)
    length(a) < length(b) && return promote_shape(b, a)
    for d in 1:length(a)
        (d <= length(b) ? a[d] == b[d] : is_single(a[d])) || throw_different_shapes(a, b, d)
    end
    return a
end

promote_shape(A::AbstractArray, B::AbstractArray) = promote_shape(axes(A), axes(B))

is_single(extent) = extent isa Integer ? extent == 1 : extent == 1:1

@noinline function throw_different_shapes(a::Tuple, b::Tuple, d::Int)
    sized = all(extent -> extent isa Union{Integer,OneTo}, (a..., b...))
    describe(shape) = sized ? "size $(to_shape(shape))" : "axes $(map(UnitRange, shape))"
    problem = d <= length(b) ? "b has $(describe(b)), mismatch at dim $d" : "must have singleton at dim $d"
    throw(DimensionMismatch("a has $(describe(a)), $problem"))
end

isstored(A::AbstractArray, indices::Integer...) = (checkbounds(A, indices...); true)
