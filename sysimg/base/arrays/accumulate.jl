# Running totals and differences.

export accumulate, accumulate!, cumsum, cumsum!, cumprod, cumprod!, diff

function check_accumulate_keywords(others)
    isempty(others) ||
        throw(ArgumentError("accumulate does not support the keyword arguments $(collect(keys(others)))"))
    return nothing
end

"`accumulate(op, A; dims, init)` is the collection of the running results of folding `op` over `A`, along `dims`."
function accumulate(op::Op, A; dims::Union{Integer,Nothing} = nothing, init = _InitialValue(), others...) where {Op}
    check_accumulate_keywords(others)
    (dims === nothing && !(A isa AbstractVector)) && return collect(Iterators.accumulate(op, A; init))
    return accumulate!(op, similar(A, accumulated_type(op, init, eltype(A))), A; dims, init)
end

function accumulated_type(op::Op, init, ::Type{T}) where {Op,T}
    (T === Real && init isa _InitialValue && op isa Union{typeof(add_sum),typeof(mul_prod)}) && return T
    First = init isa _InitialValue ? first_step_type(op, T) : result_type(op, typeof(init), T)
    Later = result_type(op, First, T)
    return promote_type(First, Later, result_type(op, Later, T))
end

function accumulate(op::Op, t::Tuple; init = _InitialValue()) where {Op}
    isempty(t) && return ()
    is_long(t) && return Tuple(Iterators.accumulate(op, t; init))
    total = fold_step(op, init, t[1])
    return (total, accumulate(op, tail(t); init = total)...)
end

"`accumulate!(op, dest, A; dims, init)` stores `accumulate(op, A; dims, init)` in `dest`."
function accumulate!(op::Op, dest, A; dims::Union{Integer,Nothing} = nothing, init = _InitialValue(),
                     others...) where {Op}
    check_accumulate_keywords(others)
    if dims === nothing
        ndims(A) == 1 || throw(ArgumentError("Keyword argument dims must be provided for multidimensional arrays"))
    else
        dims > 0 || throw(ArgumentError("dims must be a positive integer"))
    end
    axes(dest) == axes(A) || throw(DimensionMismatch("shape of B must match A"))
    return accumulate_along!(op, dest, A, Int(something(dims, 1)), init)
end

function accumulate_along!(op::Op, dest, A, d::Int, init) where {Op}
    if ndims(A) == 1 && d == 1 && !isempty(A)
        dest[begin] = fold_step(op, init, first(A))
        total = dest[begin]
        for i in firstindex(A)+1:lastindex(A)
            dest[i] = total = as_type(eltype(dest), op(total, A[i]))
        end
        return dest
    end
    back = CartesianIndex(ntuple(k -> Int(k == d), Val(ndims(A))))
    start = first(axes(A, d))
    for index in CartesianIndices(axes(A))
        x = A[index]
        dest[index] = d > ndims(A) || index[d] == start ? fold_step(op, init, x) : op(dest[index-back], x)
    end
    return dest
end

"`cumsum(A; dims)` is the collection of the running sums of `A` along `dims`. Small integers are widened."
cumsum(A::AbstractArray; dims::Integer) =
    cumsum!(similar(A, accumulated_type(add_sum, _InitialValue(), eltype(A))), A; dims)
cumsum(v::AbstractVector) = cumsum(v; dims = 1)
cumsum(itr) = accumulate(add_sum, itr)

"`cumsum!(dest, A; dims)` stores `cumsum(A; dims)` in `dest`."
cumsum!(dest::AbstractArray, A; dims::Integer) = accumulate!(add_sum, dest, A; dims)

function cumsum!(dest::AbstractArray, v::AbstractVector; dims::Integer = 1)
    if dims != 1 || length(v) < 2 || axes(dest) != axes(v) || eltype(dest) <: Integer
        return accumulate!(add_sum, dest, v; dims)
    end
    dest[begin] = before = reduce_first(add_sum, first(v))
    sum_prefixes!(dest, v, before, firstindex(v) + 1, lastindex(v))
    return dest
end

# Stores the running sums of `v[low:high]` on top of `before`, and returns the sum of that part. Halving keeps the
# rounding error small.
function sum_prefixes!(dest::AbstractArray, v::AbstractVector, before, low::Int, high::Int)
    if high - low >= 127
        middle = low + (high - low + 1) >> 1
        left = sum_prefixes!(dest, v, before, low, middle - 1)
        return add_sum(left, sum_prefixes!(dest, v, add_sum(before, left), middle, high))
    end
    total = reduce_first(add_sum, v[low])
    dest[low] = add_sum(before, total)
    for i in low+1:high
        total = add_sum(total, v[i])
        dest[i] = add_sum(before, total)
    end
    return total
end

"`cumprod(A; dims)` is the collection of the running products of `A` along `dims`. Small integers are widened."
cumprod(A::AbstractArray; dims::Integer) = accumulate(mul_prod, A; dims)
cumprod(v::AbstractVector) = cumprod(v; dims = 1)
cumprod(itr) = accumulate(mul_prod, itr)

"`cumprod!(dest, A; dims)` stores `cumprod(A; dims)` in `dest`."
cumprod!(dest::AbstractArray, A; dims::Integer) = accumulate!(mul_prod, dest, A; dims)
cumprod!(dest::AbstractVector, v::AbstractVector) = cumprod!(dest, v; dims = 1)

@noinline throw_bad_diff_dimension(d::Integer, n::Int) = throw(ArgumentError("dimension $d out of range (1:$n)"))

"`diff(A; dims)` is the array of the differences between neighbouring elements along `dims`."
function diff(A::AbstractArray{<:Any,N}; dims::Integer) where {N}
    require_one_based_indexing(A)
    1 <= dims <= N || throw_bad_diff_dimension(dims, N)
    later = ntuple(d -> (d == dims ? 2 : 1):size(A, d), Val(N))
    earlier = ntuple(d -> 1:size(A, d)-(d == dims), Val(N))
    return view(A, later...) .- view(A, earlier...)
end

diff(v::AbstractVector) = diff(v; dims = 1)
