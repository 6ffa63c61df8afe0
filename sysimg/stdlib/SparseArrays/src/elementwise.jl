# Sums, broadcasts and reductions, which visit only the stored entries when the zeros need no work.

# `f` of corresponding elements wherever either array stores one. Zero results are not stored.
function map_merged(f::F, A::Compressed, B::Compressed) where {F}
    promote_shape(A, B)
    a_rows, b_rows, past = rowvals(A), rowvals(B), size(A, 1) + 1
    T = Base.result_type(f, eltype(A), eltype(B))
    return build(T, promote_type(index_type(A), index_type(B)), ndims(A) >= ndims(B) ? size(A) : size(B)) do add, j
        (a, a_stop), (b, b_stop) = extent(nzrange(A, j)), extent(nzrange(B, j))
        while a <= a_stop || b <= b_stop
            a_row, b_row = a <= a_stop ? Int(a_rows[a]) : past, b <= b_stop ? Int(b_rows[b]) : past
            value = f(a_row <= b_row ? A.nzval[a] : zero(eltype(A)), b_row <= a_row ? B.nzval[b] : zero(eltype(B)))
            is_zero(value) || add(min(a_row, b_row), value)
            a += a_row <= b_row
            b += b_row <= a_row
        end
    end
end

extent(r::UnitRange) = (first(r), last(r))

# Matrices that are cheap to make sparse, and that stay sparse when combined with a sparse one.
const SparseLike = Union{NarrowMatrix,AdjOrTrans{<:Any,<:SparseMatrixCSC}}

for op in (:+, :-)
    @eval begin
        $op(A::Compressed, B::Compressed) = map_merged($op, A, B)
        $op(A::Compressed, B::Array) = $op(Array(A), B)
        $op(A::Array, B::Compressed) = $op(A, Array(B))
    end
end

==(A::Compressed, B::Compressed) = size(A) == size(B) && nnz(map_merged(!=, A, B)) == 0

struct SparseStyle{N} <: Broadcast.AbstractArrayStyle{N} end

(::Type{<:SparseStyle})(::Val{N}) where {N} = N <= 2 ? SparseStyle{N}() : Broadcast.DefaultArrayStyle{N}()
Broadcast.BroadcastStyle(::Type{<:SparseVector}) = SparseStyle{1}()
Broadcast.BroadcastStyle(::Type{<:Union{SparseMatrixCSC,AdjOrTrans{<:Any,<:Compressed}}}) = SparseStyle{2}()
Broadcast.BroadcastStyle(::SparseStyle, ::LinearAlgebra.BandedStyle) = SparseStyle{2}()

sparse_leaves(x) = x isa SparseLike ? sparse(x) : x
sparse_leaves(bc::Broadcast.Broadcasted) = Broadcast.Broadcasted(bc.style, bc.f, map(sparse_leaves, bc.args), bc.axes)

# Whether a broadcast is zero wherever its full-size sparse arguments store nothing.
function vanishes_elsewhere(bc::Broadcast.Broadcasted, arrays::Tuple)
    is_full(A) = A isa Compressed && axes(A) == axes(bc)
    all(is_full, arrays) && return LinearAlgebra.preserves_zeros(bc)
    (bc.args isa Tuple{AbstractArray,AbstractArray} && (bc.f === (*) || bc.f === (/))) || return false
    a, b = bc.args
    is_full(a) && return all(y -> is_zero(bc.f(zero(eltype(a)), y)), b)
    return is_full(b) && all(x -> is_zero(bc.f(x, zero(eltype(b)))), a)
end

function copy(lazy::Broadcast.Broadcasted{<:SparseStyle})
    bc = sparse_leaves(lazy)
    arrays = filter(x -> !(x isa LinearAlgebra.SingleValue), Broadcast.leaves(bc))
    if !vanishes_elsewhere(bc, arrays)
        dense = copy(Broadcast.Broadcasted(Broadcast.DefaultArrayStyle{ndims(bc)}(), bc.f, bc.args, bc.axes))
        return eltype(dense) <: Number ? sparse(dense) : dense
    end
    full = filter(A -> A isa Compressed && axes(A) == axes(bc), arrays)
    bc.args === full && length(full) == 2 && return map_merged(bc.f, full...)
    pattern = foldl((A, B) -> map_merged(Returns(true), A, B), full)
    values = [bc[rowvals(pattern)[k], j] for j in axes(pattern, 2) for k in nzrange(pattern, j)]
    return dropzeros!(with_values(pattern, values))
end

function copyto!(dest::Compressed, bc::Broadcast.Broadcasted{<:SparseStyle})
    axes(dest) == axes(bc) || Broadcast.throwdm(axes(dest), axes(bc))
    return replace_entries!(dest, as_sparse(copy(bc)))
end

Base.map(f, S::Compressed) = f.(S)
Base.map(f, A::Compressed, B::Compressed) = (promote_shape(A, B); f.(A, B))
*(x::Number, S::Compressed) = with_values(S, x * S.nzval)
*(S::Compressed, x::Number) = with_values(S, S.nzval * x)
-(S::Compressed) = with_values(S, -S.nzval)

# Whether the order of the operands does not matter, and repeating `x` adds nothing to a result that has it once.
absorbs_repeats(op, x) = op isa Union{typeof(max),typeof(min),typeof(|),typeof(&),typeof(Base._extrema_rf)} ||
    (op isa Union{typeof(+),typeof(Base.add_sum),typeof(*),typeof(Base.mul_prod)} && is_zero(x))

function Base.mapreduce(f, op, S::Compressed; dims = :, options...)
    nnz(S) < length(S) && absorbs_repeats(op, f(zero(eltype(S)))) || return mapreduce(f, op, Array(S); dims, options...)
    reduce_line(values, n) = mapreduce(f, op, length(values) < n ? [values; zero(eltype(S))] : values; options...)
    (dims isa Colon) && return reduce_line(S.nzval, length(S))
    shape = map(length, Base.reduced_indices(S, dims))
    (shape == size(S) || prod(shape) == 0) && return mapreduce(f, op, Array(S); dims, options...)
    prod(shape) == 1 && return fill(reduce_line(S.nzval, length(S)), shape)
    lines = shape[1] == 1 ? S : permutedims(S)
    return reshape([reduce_line(lines.nzval[nzrange(lines, j)], lines.m) for j in axes(lines, 2)], shape)
end

Base.count(f, S::Compressed; dims = :, init = 0) = mapreduce(Base.BoolValued(f), +, S; dims, init)
Base.iszero(S::Compressed) = iszero(S.nzval)
LinearAlgebra.norm(S::Compressed, p::Real = 2) = norm(nnz(S) < length(S) ? [S.nzval; zero(eltype(S))] : S.nzval, p)
LinearAlgebra.rmul!(S::Compressed, x::Number) = (rmul!(S.nzval, x); S)
LinearAlgebra.lmul!(x::Number, S::Compressed) = (lmul!(x, S.nzval); S)
