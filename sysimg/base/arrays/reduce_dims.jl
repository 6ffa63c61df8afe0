# Reducing an array along some of its dimensions, which are left with length one.

export sum!, prod!, maximum!, minimum!, extrema!, any!, all!, count!, findmax!, findmin!

# The range of just the first index of an axis, of the same type. Custom axes extend either function.
_firstslice(r::OneTo) = OneTo(1)
_firstslice(r::SelfIndexedRange) = oftype(r, typeof(r)(first(r):first(r)))
_firstslice(r::AbstractUnitRange) = oftype(r, first(r):first(r))
reduced_index(r::AbstractUnitRange) = _firstslice(r)

reduced_indices(A::AbstractArray, dims) = reduced_indices(axes(A), dims)

function reduced_indices(ranges::Tuple, dims)
    for d in dims
        d isa Integer || throw(ArgumentError("reduced dimension(s) must be integers"))
        d >= 1 || throw(ArgumentError("region dimension(s) must be ≥ 1, got $d"))
    end
    return ntuple(d -> d in dims ? reduced_index(ranges[d]) : ranges[d], Val(length(ranges)))
end

function check_reducedims(R::AbstractArray, A::AbstractArray)
    fits = all(d -> size(R, d) == 1 || axes(R, d) == axes(A, d), 1:max(ndims(R), ndims(A)))
    fits || throw(DimensionMismatch("reduction on array with indices $(axes(A)) with output with indices $(axes(R))"))
    return nothing
end

function reduce_along(f::F, op::Op, init, A::AbstractArray, dims) where {F,Op}
    shape = reduced_indices(axes(A), dims)
    init isa _InitialValue || return mapreducedim!(f, op, fill!(similar(A, typeof(init), shape), init), A)
    Mapped = result_type(f, eltype(A))
    First = first_step_type(op, Mapped)
    T = Union{First,result_type(op, First, Mapped)}
    is_known = isconcretetype(T) || T isa Union
    R = similar(A, is_known ? T : Any, shape)
    if !isempty(A)
        reduce_into!(f, op, R, A, true)
    elseif !isempty(R)
        fill!(R, op isa Union{typeof(add_sum),typeof(+),typeof(mul_prod),typeof(*)} ? reduce_empty(op, Mapped) :
                 mapreduce_empty(f, op, eltype(A)))
    end
    return is_known || (f === identity && op isa Union{typeof(max),typeof(min)}) ? R : narrowed(R)
end

narrowed(R::AbstractArray) = all(x -> x isa Number, R) && !isempty(R) ?
    AbstractArray{mapreduce(typeof, promote_type, R)}(R) : map(identity, R)

# Reduces `A` onto what `R` holds or, if `fresh`, in place of it. Goes through `A` once, in memory order.
function reduce_into!(f::F, op::Op, R::AbstractArray, A::AbstractArray{<:Any,N}, fresh::Bool) where {F,Op,N}
    isempty(A) && return R
    outer, targets = safe_tail(axes(A)), safe_tail(take_axes(axes(R), Val(N)))
    for from in CartesianIndices(outer)
        to = CartesianIndex(map((i, r) -> length(r) == 1 ? first(r) : i, from.I, targets))
        starts = fresh && all(map((i, r, target) -> length(target) != 1 || i == first(r), from.I, outer, targets))
        if size(R, 1) == 1
            column, top = view(A, :, from), first(axes1(R))
            R[top, to] = starts ? reduce_array(f, op, column) : fold_from(f, op, R[top, to], column)
        elseif starts
            for i in axes1(A)
                @inbounds R[i, to] = mapreduce_first(f, op, A[i, from])
            end
        else
            for i in axes1(A)
                @inbounds R[i, to] = op(R[i, to], f(A[i, from]))
            end
        end
    end
    return R
end

function mapreducedim!(f::F, op::Op, R::AbstractArray, A::AbstractArray) where {F,Op}
    check_reducedims(R, A)
    return reduce_into!(f, op, R, A, false)
end

reducedim!(op, R::AbstractArray, A::AbstractArray) = mapreducedim!(identity, op, R, A)

# Copies to `R` the first slice of `A` along the dimensions in which `R` has length one.
copyfirst!(R::AbstractArray, A::AbstractArray) = reduce_anew!(identity, (kept, _) -> kept, R, A, true)

# For operators that have no neutral element.
function reduce_anew!(f::F, op::Op, R::AbstractArray, A::AbstractArray, init::Bool) where {F,Op}
    check_reducedims(R, A)
    init && isempty(A) && !isempty(R) && _empty_reduce_error()
    return reduce_into!(f, op, R, A, init)
end

"`sum!([f,] R, A)` sums `A` over the dimensions in which `R` has length one, into `R`."
sum!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) =
    mapreducedim!(f, add_sum, init ? fill!(R, zero(eltype(R))) : R, A)

"`prod!([f,] R, A)` multiplies `A` over the dimensions in which `R` has length one, into `R`."
prod!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) =
    mapreducedim!(f, mul_prod, init ? fill!(R, one(eltype(R))) : R, A)

"`any!([f,] R, A)` applies `any` over the dimensions in which `R` has length one, into `R`."
any!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) = mapreducedim!(f, |, init ? fill!(R, false) : R, A)

"`all!([f,] R, A)` applies `all` over the dimensions in which `R` has length one, into `R`."
all!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) = mapreducedim!(f, &, init ? fill!(R, true) : R, A)

"`count!([f,] R, A)` counts over the dimensions in which `R` has length one, into `R`."
count!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) = sum!(BoolValued(f), R, A; init)

"`maximum!([f,] R, A)` finds the maximum over the dimensions in which `R` has length one, into `R`."
maximum!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) = reduce_anew!(f, max, R, A, init)

"`minimum!([f,] R, A)` finds the minimum over the dimensions in which `R` has length one, into `R`."
minimum!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) = reduce_anew!(f, min, R, A, init)

"`extrema!([f,] R, A)` finds the extrema over the dimensions in which `R` has length one, into `R`."
extrema!(f, R::AbstractArray, A::AbstractArray; init::Bool = true) =
    reduce_anew!(ExtremaMap(f), _extrema_rf, R, A, init)

for name in (:sum!, :prod!, :any!, :all!, :count!, :maximum!, :minimum!, :extrema!)
    @eval $name(R::AbstractArray, A::AbstractArray; init::Bool = true) = $name(identity, R, A; init)
end

function find_best(f::F, keep::K, A::AbstractArray, ::Colon) where {F,K}
    return mapfoldl_impl(i -> (f(A[i]), i), keep, _InitialValue(), A isa AbstractVector ? eachindex(A) : keys(A))
end

function find_best(f::F, keep::K, A::AbstractArray, dims) where {F,K}
    shape = reduced_indices(A, dims)
    T = result_type(f, eltype(A))
    return find_best!(f, keep, similar(A, T, shape), similar(A, eltype(keys(A)), shape), A)
end

function find_best!(f::F, keep::K, values::AbstractArray, places::AbstractArray, A::AbstractArray) where {F,K}
    axes(values) == axes(places) || throw(DimensionMismatch("Find-reduction: outputs must have the same indices"))
    isempty(A) && !isempty(values) && throw(ArgumentError("collection slices must be non-empty"))
    best = reduce_anew!(i -> (f(A[i]), i), keep, similar(values, Tuple{eltype(values),eltype(keys(A))}), keys(A), true)
    return (map!(first, values, best), map!(last, places, best))
end

"""
`findmax!(values, indices, A)` stores the maxima of `A`, and their indices, over the dimensions in which those have
length one.
"""
findmax!(values::AbstractArray, places::AbstractArray, A::AbstractArray; init::Bool = true) =
    find_best!(identity, keep_larger, values, places, A)

"""
`findmin!(values, indices, A)` stores the minima of `A`, and their indices, over the dimensions in which those have
length one.
"""
findmin!(values::AbstractArray, places::AbstractArray, A::AbstractArray; init::Bool = true) =
    find_best!(identity, keep_smaller, values, places, A)
