# An array seen as an array of its slices, mapping over slices, and stacking slices into an array.

export AbstractSlices, Slices, RowSlices, ColumnSlices, eachslice, eachrow, eachcol, mapslices, stack

"`AbstractSlices{S,N}` is the supertype of arrays of slices of another array."
abstract type AbstractSlices{S,N} <: AbstractArray{S,N} end

"`Slices` is the type of `eachslice`: an array of views of a parent array."
struct Slices{P,SM,AX,S,N} <: AbstractSlices{S,N}
    parent::P
    slicemap::SM  # for each dimension of the parent: `:`, or the dimension of this array that selects in it
    axes::AX
end

@inline function Slices(A::P, slicemap::SM, ranges::AX) where {P,SM,AX}
    sample = map((d, r) -> d isa Colon ? Slice(r) : 1, slicemap, axes(A))
    S = A isa Array ? typeof(SubArray(A, sample)) :
        promote_op(view, P, map(d -> d isa Colon ? Colon : Int, slicemap)...)
    return Slices{P,SM,AX,S,length(ranges)}(A, slicemap, ranges)
end

"`RowSlices` is the type of `eachrow`."
const RowSlices{P<:AbstractMatrix,AX,S<:AbstractVector} = Slices{P,Tuple{Int,Colon},AX,S,1}
"`ColumnSlices` is the type of `eachcol`."
const ColumnSlices{P<:AbstractMatrix,AX,S<:AbstractVector} = Slices{P,Tuple{Colon,Int},AX,S,1}

"`eachslice(A; dims, drop = true)` is an array of the views of `A` that fix an index in each of `dims`."
@inline function eachslice(A::AbstractArray{<:Any,N}; dims, drop::Bool = true) where {N}
    fixed = as_tuple(dims)
    foreach(d -> 1 <= d <= N || throw_bad_shape("Invalid dimension ", d), fixed)
    are_distinct(fixed) || throw_bad_shape("Dimensions ", fixed, " are not unique")
    drop && return Slices(A, ntuple(d -> something(findfirst(==(d), fixed), :), Val(N)), pick(axes(A), fixed))
    return Slices(A, ntuple(d -> d in fixed ? d : (:), Val(N)), ntuple(d -> d in fixed ? axes(A, d) : OneTo(1), Val(N)))
end

"`eachrow(A)` is a vector of views of the rows of a matrix or vector."
eachrow(A::AbstractMatrix) = Slices(A, (1, :), (axes(A, 1),))
eachrow(v::AbstractVector) = eachrow(reshape(v, Val(2)))

"`eachcol(A)` is a vector of views of the columns of a matrix or vector."
eachcol(A::AbstractMatrix) = Slices(A, (:, 1), (axes(A, 2),))
eachcol(v::AbstractVector) = eachcol(reshape(v, Val(2)))

parent(slices::Slices) = slices.parent
axes(slices::Slices) = slices.axes
size(slices::Slices) = map(length, slices.axes)

@inline slice_indices(slices::Slices, I::Tuple) = map(d -> d isa Colon ? d : I[d], slices.slicemap)

@inline function getindex(slices::Slices{P,SM,AX,S,N}, I::Vararg{Int,N}) where {P,SM,AX,S,N}
    @boundscheck checkbounds(slices, I...)
    return @inbounds view(slices.parent, slice_indices(slices, I)...)
end

@inline function setindex!(slices::Slices{P,SM,AX,S,N}, values, I::Vararg{Int,N}) where {P,SM,AX,S,N}
    @boundscheck checkbounds(slices, I...)
    slices.parent[slice_indices(slices, I)...] = values
    return slices
end

"`mapslices(f, A; dims)` applies `f` to a copy of each slice that spans `dims`, and joins the results along the others."
function mapslices(f, A::AbstractArray{<:Any,N}; dims) where {N}
    isempty(dims) && return map(f, A)
    for d in dims
        d isa Integer || throw(ArgumentError("mapslices: dimension must be an integer, got $d"))
        d >= 1 || throw(ArgumentError("mapslices: dimension must be ≥ 1, got $d"))
    end
    spanned = ntuple(in(dims), Val(N))
    places = CartesianIndices(map((whole, r) -> whole ? (1:1) : UnitRange(r), spanned, axes(A)))
    selection(place) = map((whole, i) -> whole ? (:) : i, spanned, place.I)
    results = [f(A[selection(place)...]) for place in places]
    sample = isempty(results) ? f(A[selection(first(places))...]) : first(results)
    if sample isa AbstractArray && any(d -> size(sample, d) > 1, count(spanned)+1:ndims(sample))
        throw(DimensionMismatch("mapslices cannot assign slice f(x) of size $(size(sample)) into output of " *
                                "$(count(spanned)) dimensions"))
    end
    sample_axis(k) = sample isa AbstractArray ? axes(sample, k) : OneTo(1)
    shape = ntuple(d -> spanned[d] ? sample_axis(count(i -> spanned[i], 1:d)) : axes(A, d), Val(N))
    dest = similar(A, sample isa AbstractArray ? eltype(sample) : eltype(results), shape)
    for (place, result) in zip(places, results)
        dest[selection(place)...] = sample isa AbstractArray ? result : [result]
    end
    return dest
end

"`stack([f,] slices...; dims)` joins arrays of one shape along new last dimensions, or along the new dimension `dims`."
function stack(itr; dims = :)
    slices = map(x -> x isa AbstractArray ? x : collect(x), itr isa AbstractArray ? itr : collect(itr))
    isempty(slices) && throw(ArgumentError("`stack` on an empty collection is not allowed"))
    sample = first(slices)
    for slice in slices
        axes(slice) == axes(sample) || throw_bad_shape("stack expects uniform slices, got axes(x) == ",
                                                       map(UnitRange, axes(slice)), " while first had ",
                                                           map(UnitRange, axes(sample)))
    end
    T = isconcretetype(eltype(slices)) ? eltype(sample) : mapreduce(eltype, promote_type, slices)
    return stack_along(T, slices, dims)
end

stack(f, itr, others...; dims = :) = stack(Generator(f, itr, others...); dims)

function stack_along(::Type{T}, slices::AbstractArray, ::Colon) where {T}
    dest = similar(first(slices), T, (axes(first(slices))..., axes(slices)...))
    for (k, slice) in enumerate(slices)
        copyto!(dest, firstindex(dest) + (k - 1) * length(slice), slice)
    end
    return dest
end

function stack_along(::Type{T}, slices::AbstractArray, d::Integer) where {T}
    N = ndims(first(slices))
    1 <= d <= N + 1 || throw(ArgumentError("cannot stack slices ndims(x) = $N along dims = $d"))
    stacked = stack_along(T, vec(slices), :)
    return d == N + 1 ? stacked : permutedims(stacked, ntuple(k -> k < d ? k : k == d ? N + 1 : k - 1, Val(N + 1)))
end
