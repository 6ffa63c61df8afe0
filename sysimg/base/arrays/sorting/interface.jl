# The sorting functions, and the choice of an algorithm for them.

"`Algorithm` is the supertype of sorting algorithms. One is added by a method `sort!(v, low, high, algorithm, order)`."
abstract type Algorithm end

struct DefaultAlg <: Algorithm end
struct InsertionSortAlg <: Algorithm end
struct MergeSortAlg <: Algorithm end
struct QuickSortAlg <: Algorithm end

"`PartialQuickSort(k)` is an algorithm that sorts only as far as index `k`, or only the indices in the range `k`."
struct PartialQuickSort{T<:Union{Integer,OrdinalRange}} <: Algorithm
    k::T
end

"`InsertionSort` is a stable algorithm that needs no memory, and is fast only for short or nearly sorted input."
const InsertionSort = InsertionSortAlg()
"`MergeSort` is a stable algorithm that needs memory for half of the elements."
const MergeSort = MergeSortAlg()
"`QuickSort` is an algorithm that works in place and is not stable."
const QuickSort = QuickSortAlg()

const DEFAULT_STABLE = DefaultAlg()
const DEFAULT_UNSTABLE = DEFAULT_STABLE
const SMALL_ALGORITHM = InsertionSort

defalg(_) = DEFAULT_STABLE

scratch_for(v::AbstractVector, count::Int, scratch) =
    scratch isa Vector{eltype(v)} &&
        scratch !== v ? resize!(scratch, max(count, length(scratch))) : Vector{eltype(v)}(undef, count)

function sort_adaptively!(v::AbstractVector, low::Int, high::Int, order::Ordering, scratch)
    count = high - low + 1
    count <= SMALL_THRESHOLD && return insertion_sort!(v, low, high, order)
    is_ordered(v, low, high, order) && return v
    is_strictly_descending(v, low, high, order) && return reverse!(v, low, high)
    space = scratch_for(v, count, scratch)
    count >= RADIX_THRESHOLD && has_radix_key(order, eltype(v)) && return radix_sort!(v, low, high, order, space)
    return stable_quicksort!(v, low, high, order, space, low:high, depth_limit(count))
end

covered(k::Integer) = Int(k):Int(k)
covered(r::OrdinalRange) = isempty(r) ? (1:0) : Int(minimum(r)):Int(maximum(r))

function sort!(v::AbstractVector, from::Integer, to::Integer,
               algorithm::Union{DefaultAlg,InsertionSortAlg,MergeSortAlg,QuickSortAlg,PartialQuickSort},
                   order::Ordering)
    checkbounds(v, from:to)
    elements, low, high = snapshot(v), Int(from), Int(to)
    if algorithm isa DefaultAlg
        sort_adaptively!(elements, low, high, order, nothing)
    elseif algorithm isa InsertionSortAlg || high <= low
        insertion_sort!(elements, low, high, order)
    elseif algorithm isa MergeSortAlg
        merge_sort!(elements, low, high, order, scratch_for(v, (high - low) >> 1 + 1, nothing))
    else
        wanted = algorithm isa QuickSortAlg ? (low:high) : algorithm.k isa Integer ? (low:Int(algorithm.k)) :
            covered(algorithm.k)
        quicksort!(elements, low, high, order, wanted, depth_limit(high - low + 1))
    end
    return v
end

sort!(v::AbstractVector, algorithm::Algorithm, order::Ordering) =
    sort!(v, firstindex(v), lastindex(v), algorithm, order)

function sort_vector!(v::AbstractVector, algorithm::Algorithm, order::Ordering, scratch)
    algorithm isa DefaultAlg || return sort!(v, algorithm, order)
    low, high = Int(firstindex(v)), Int(lastindex(v))
    high - low < SMALL_THRESHOLD ? insertion_sort!(v, low, high, order) :
        sort_adaptively!(snapshot(v), low, high, order, scratch)
    return v
end

"""
`sort!(A; dims, alg, lt, by, rev, order, scratch)` sorts a vector, or an array along `dims`, in place. By default it is
stable.
"""
@inline function sort!(v::AbstractVector; alg::Algorithm = DEFAULT_STABLE, lt = isless, by = identity,
                       rev::Union{Bool,Nothing} = nothing, order::Ordering = Forward, scratch = nothing)
    sort_vector!(v, alg, ord(lt, by, rev, order), scratch)
    return v
end

function sort!(A::AbstractArray; dims::Integer, alg::Algorithm = DEFAULT_STABLE, lt = isless, by = identity,
               rev::Union{Bool,Nothing} = nothing, order::Ordering = Forward, scratch = nothing)
    return sort_along!(A, Int(dims), alg, ord(lt, by, rev, order), something(scratch, eltype(A)[]))
end

function sort_along!(A::AbstractArray, d::Int, algorithm::Algorithm, order::Ordering, scratch)
    1 <= d <= ndims(A) || throw(ArgumentError("dimension out of range"))
    isempty(A) && return A
    flat, positions, stride = vec(A), LinearIndices(A), prod(size(A)[1:d-1])
    for start in CartesianIndices(Base.reduced_indices(A, d))
        sort_vector!(view(flat, range(positions[start]; step = stride, length = size(A, d))), algorithm, order, scratch)
    end
    return A
end

"`sort(A; dims, alg, lt, by, rev, order)` is a sorted copy of a vector or tuple, or of an array along `dims`."
sort(v::AbstractVector; dims::Integer = 1, kw...) =
    dims == 1 ? sort!(copymutable(v); kw...) : throw(ArgumentError("dimension out of range"))
sort(A::AbstractArray; dims::Integer, kw...) = sort!(copymutable(A); dims, kw...)

function sort(t::NTuple{N}; lt = isless, by = identity, rev::Union{Bool,Nothing} = nothing,
              order::Ordering = Forward) where {N}
    return N <= 12 ? sort_tuple(t, ord(lt, by, rev, order)) : typeof(t)(sort!(collect(t); lt, by, rev, order))
end

sort_tuple(t::Tuple, order::Ordering) = isempty(t) ? t : insert_sorted(t[1], sort_tuple(tail(t), order), order)

function insert_sorted(x, t::Tuple, order::Ordering)
    return !isempty(t) && lt(order, t[1], x) ? (t[1], insert_sorted(x, tail(t), order)...) : (x, t...)
end

"`issorted(itr; lt, by, rev, order)` says whether no element comes before the one that precedes it."
issorted(itr; lt = isless, by = identity, rev::Union{Bool,Nothing} = nothing, order::Ordering = Forward) =
    issorted(itr, ord(lt, by, rev, order))

function issorted(itr, order::Ordering)
    next = iterate(itr)
    while next !== nothing
        previous = next[1]
        next = iterate(itr, next[2])
        next !== nothing && lt(order, next[1], previous) && return false
    end
    return true
end

"""
`partialsort!(v, k; lt, by, rev, order)` moves to the index or range `k` what sorting would put there, and returns that.
"""
partialsort!(v::AbstractVector, k::Union{Integer,OrdinalRange}; lt = isless, by = identity,
             rev::Union{Bool,Nothing} = nothing, order::Ordering = Forward, scratch = nothing) = partialsort!(v, k,
             ord(lt, by, rev, order))

function partialsort!(v::AbstractVector, k::Union{Integer,OrdinalRange}, order::Ordering)
    checkbounds(v, k)
    count = Int(length(v))
    stable_quicksort!(snapshot(v), Int(firstindex(v)), Int(lastindex(v)), order, scratch_for(v, count, nothing),
                      covered(k), depth_limit(count))
    return Base.maybeview(v, k)
end

"`partialsort(v, k; lt, by, rev, order)` is what sorting `v` would put at the index or range `k`."
partialsort(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) = partialsort!(copymutable(v), k; kw...)

"""
`sortperm(A; dims, alg, lt, by, rev, order)` is the array of indices `p` such that `A[p]` is sorted. Ties keep their
order.
"""
sortperm(A::AbstractArray; kw...) = sortperm!(similar(Array{Int}, axes(A)), A; kw...)

"`sortperm!(indices, A; dims, alg, lt, by, rev, order)` stores `sortperm(A)` in `indices`."
function sortperm!(indices::AbstractArray{<:Integer}, A::AbstractArray; alg::Algorithm = DEFAULT_STABLE, lt = isless,
                   by = identity, rev::Union{Bool,Nothing} = nothing, order::Ordering = Forward,
                   initialized::Bool = false,
                       scratch = nothing,
                   dims...)
    if axes(indices) != axes(A)
        throw(ArgumentError("index array must have the same size/axes as the source array, $(axes(indices)) != " *
                            "$(axes(A))"))
    end
    element_order = ord(lt, by, rev, order)
    # A stable algorithm needs no help with ties.
    index_order = alg isa DefaultAlg ? By(Fix1(getindex, A), element_order) : Perm(element_order, vec(A))
    return sort!(copyto!(indices, LinearIndices(A)); alg, order = index_order, scratch, dims...)
end

"`partialsortperm(v, k; lt, by, rev, order)` is `sortperm(v)[k]`, found with less work."
partialsortperm(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) =
    partialsortperm!(similar(Vector{Int}, axes(v)), v, k; kw...)

"`partialsortperm!(indices, v, k; lt, by, rev, order)` is `partialsortperm`, working in `indices`."
function partialsortperm!(indices::AbstractVector{<:Integer}, v::AbstractVector, k::Union{Integer,OrdinalRange};
                          lt = isless,
                          by = identity, rev::Union{Bool,Nothing} = nothing, order::Ordering = Forward,
                              initialized::Bool = false)
    if axes(indices) != axes(v)
        throw(ArgumentError("The index vector is used as scratch space and must have the same length/indices as " *
                            "the source " * "vector, $(axes(indices, 1)) != $(axes(v, 1))"))
    end
    return partialsort!(copyto!(indices, eachindex(v)), k, By(Fix1(getindex, v), ord(lt, by, rev, order)))
end

"""
`sortslices(A; dims, alg, lt, by, rev, order)` is a copy of `A` with its slices along `dims`, such as its rows, sorted.
"""
function sortslices(A::AbstractArray; dims, kw...)
    slices, sorted = vec(eachslice(A; dims)), similar(A)
    for (target, i) in zip(eachslice(sorted; dims), sortperm(slices; kw...))
        copyto!(target, slices[i])
    end
    return sorted
end
