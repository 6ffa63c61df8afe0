# The compressed-column format. A vector is treated as one column, so most code serves both types.
# Invariant: within a column, the rows of the stored entries strictly increase. A stored entry may be zero.

export AbstractSparseArray, AbstractSparseMatrix, AbstractSparseVector, SparseMatrixCSC, SparseVector, issparse, nnz,
    nonzeros, rowvals, nzrange, findnz, dropzeros, dropzeros!, droptol!, fkeep!

"`AbstractSparseArray{Tv,Ti,N}` is the supertype of sparse arrays with elements `Tv` and stored indices `Ti`."
abstract type AbstractSparseArray{Tv,Ti,N} <: AbstractArray{Tv,N} end
"`AbstractSparseVector{Tv,Ti}` is any one-dimensional sparse array."
const AbstractSparseVector{Tv,Ti} = AbstractSparseArray{Tv,Ti,1}
"`AbstractSparseMatrix{Tv,Ti}` is any two-dimensional sparse array."
const AbstractSparseMatrix{Tv,Ti} = AbstractSparseArray{Tv,Ti,2}

abstract type AbstractSparseMatrixCSC{Tv,Ti<:Integer} <: AbstractSparseMatrix{Tv,Ti} end

"""
`SparseMatrixCSC(m, n, colptr, rowval, nzval)` is a sparse matrix whose column `j` has the values `nzval[k]` in the rows
`rowval[k]`, for `k` in `colptr[j]:colptr[j+1]-1`.
"""
struct SparseMatrixCSC{Tv,Ti<:Integer} <: AbstractSparseMatrixCSC{Tv,Ti}
    m::Int
    n::Int
    colptr::Vector{Ti}
    rowval::Vector{Ti}
    nzval::Vector{Tv}

    function SparseMatrixCSC{Tv,Ti}(m::Integer, n::Integer, colptr::Vector, rowval::Vector, nzval::Vector) where {Tv,Ti}
        (m >= 0 && n >= 0) || throw(ArgumentError("the size of a sparse matrix must not be negative, got ($m, $n)"))
        if length(colptr) != n + 1 || colptr[1] != 1 || !issorted(colptr) ||
            !(colptr[end] - 1 == length(rowval) == length(nzval))
            throw(ArgumentError("colptr must rise from 1, over n + 1 elements, to one more than the number of entries"))
        end
        return new{Tv,Ti}(m, n, colptr, rowval, nzval)
    end
end

SparseMatrixCSC(m::Integer, n::Integer, colptr::Vector, rowval::Vector, nzval::Vector{Tv}) where {Tv} =
    SparseMatrixCSC{Tv,Base.promote_eltype(colptr, rowval)}(m, n, colptr, rowval, nzval)

"`SparseVector(n, nzind, nzval)` is a sparse vector of length `n` that has the values `nzval` at the indices `nzind`."
struct SparseVector{Tv,Ti<:Integer} <: AbstractSparseVector{Tv,Ti}
    n::Int
    nzind::Vector{Ti}
    nzval::Vector{Tv}

    function SparseVector{Tv,Ti}(n::Integer, nzind::Vector, nzval::Vector) where {Tv,Ti}
        n >= 0 || throw(ArgumentError("The number of elements must be non-negative."))
        length(nzind) == length(nzval) || throw(ArgumentError("index and value vectors must be the same length"))
        return new{Tv,Ti}(n, nzind, nzval)
    end
end

SparseVector(n::Integer, nzind::Vector{Ti}, nzval::Vector{Tv}) where {Tv,Ti} = SparseVector{Tv,Ti}(n, nzind, nzval)

const Compressed{Tv,Ti} = Union{SparseMatrixCSC{Tv,Ti},SparseVector{Tv,Ti}}

size(S::SparseMatrixCSC) = (S.m, S.n)
size(v::SparseVector) = (v.n,)
index_type(A::AbstractArray) = A isa Compressed ? eltype(rowvals(A)) : Int
Base.dataids(S::Compressed) = Base.dataids(S.nzval)

"`issparse(A)` says whether `A` is a sparse array, or a view of one."
issparse(A::AbstractArray) = A isa AbstractSparseArray || (parent(A) !== A && issparse(parent(A)))

"`nonzeros(S)` is the vector in which `S` keeps its stored values."
nonzeros(S::Compressed) = S.nzval

"`rowvals(S)` is the vector in which `S` keeps the rows of its stored values."
rowvals(S::SparseMatrixCSC) = S.rowval
rowvals(v::SparseVector) = v.nzind

nonzeroinds(v::SparseVector) = v.nzind
getcolptr(S::SparseMatrixCSC) = S.colptr
getrowval(S::SparseMatrixCSC) = S.rowval
getnzval(S::Compressed) = S.nzval
indtype(S::Compressed) = eltype(rowvals(S))

"`SparseArrays.dropstored!(S, indices...)` removes the stored values at some rows and columns."
dropstored!(S::SparseMatrixCSC, rows, columns) =
    fkeep!((i, j, _) -> !((rows isa Colon || i in rows) && (columns isa Colon || j in columns)), S)
dropstored!(v::SparseVector, positions) = fkeep!((i, _) -> !(i in positions), v)

"`nzrange(S, j)` is the range of the positions in `nonzeros(S)` and `rowvals(S)` that belong to column `j`."
nzrange(S::SparseMatrixCSC, j::Integer) = Int(S.colptr[j]):Int(S.colptr[j+1])-1
nzrange(v::SparseVector, j::Integer) = j == 1 ? (1:length(v.nzval)) : throw(BoundsError(v, (:, j)))

"`nnz(S)` is the number of stored values."
nnz(S::Compressed) = length(S.nzval)
nnz(S::AdjOrTrans{<:Any,<:Compressed}) = nnz(parent(S))

const ColumnView = SubArray{<:Any,1,<:SparseMatrixCSC,<:Tuple{Base.Slice,Int}}

column_positions(v::ColumnView) = nzrange(parent(v), parentindices(v)[2])
nnz(v::ColumnView) = length(column_positions(v))
nonzeros(v::ColumnView) = view(nonzeros(parent(v)), column_positions(v))
rowvals(v::ColumnView) = view(rowvals(parent(v)), column_positions(v))
nonzeroinds(v::ColumnView) = rowvals(v)
findnz(v::ColumnView) = (collect(rowvals(v)), collect(nonzeros(v)))

"`findnz(S)` gives the rows, for a matrix also the columns, and the values of the stored entries."
findnz(S::SparseMatrixCSC{<:Any,Ti}) where {Ti} =
    (copy(S.rowval), Ti[j for j in axes(S, 2) for _ in nzrange(S, j)], copy(S.nzval))
findnz(v::SparseVector) = (copy(v.nzind), copy(v.nzval))

# Calls `f(i, j, value)` for each stored entry, in column order.
@inline function foreach_stored(f::F, S::Compressed) where {F}
    rows = rowvals(S)
    for j in axes(S, 2), k in nzrange(S, j)
        f(Int(rows[k]), j, S.nzval[k])
    end
    return nothing
end

# Makes a sparse array by calling `fill_column(add, j)` for each column. That calls `add(i, value)` with increasing `i`.
@inline function build(fill_column::F, ::Type{Tv}, ::Type{Ti}, dims::Union{Dims{1},Dims{2}}) where {F,Tv,Ti}
    starts, rows, values = Ti[1], Ti[], Tv[]
    add(i, value) = (push!(rows, i); push!(values, value); nothing)
    for j in 1:get(dims, 2, 1)
        fill_column(add, j)
        push!(starts, length(rows) + 1)
    end
    return dims isa Dims{1} ? SparseVector(dims[1], rows, values) : SparseMatrixCSC(dims..., starts, rows, values)
end

# The same entries with other values.
with_values(S::SparseMatrixCSC, values::Vector) = SparseMatrixCSC(S.m, S.n, copy(S.colptr), copy(S.rowval), values)
with_values(v::SparseVector, values::Vector) = SparseVector(v.n, copy(v.nzind), values)

copy(S::Compressed) = with_values(S, copy(S.nzval))
Base.copymutable(S::Compressed) = copy(S)
similar(S::Compressed, ::Type{T}) where {T} = with_values(S, similar(S.nzval, T))
similar(S::Compressed, ::Type{T}, dims::Union{Dims{1},Dims{2}}) where {T} = spzeros(T, index_type(S), dims)
Base.zero(S::Compressed) = similar(S, eltype(S), size(S))

# Gives `dest` the entries of `source`, which has its size.
function replace_entries!(dest::Compressed, source::Compressed)
    dest isa SparseMatrixCSC && copy!(dest.colptr, source.colptr)
    copy!(rowvals(dest), rowvals(source))
    copy!(dest.nzval, source.nzval)
    return dest
end

function copyto!(dest::AbstractArray, S::Compressed)
    size(dest) == size(S) || return copyto!(dest, Array(S))
    dest isa Compressed && return replace_entries!(dest, S)
    source = Base.unalias(dest, S)
    length(source) > nnz(source) && fill!(dest, zero(eltype(S)))
    foreach_stored((i, j, value) -> dest[i, j] = value, source)
    return dest
end

function Base.fill!(S::Compressed, value)
    iszero(value) ? fill!(S.nzval, value) : replace_entries!(S, sparse(fill(value, size(S))))
    return S
end

"`fkeep!(f, S)` removes the stored entries for which `f(i, j, value)`, or for a vector `f(i, value)`, is false."
function fkeep!(keep::F, S::Compressed) where {F}
    rows, kept, start = rowvals(S), 0, 1
    for j in axes(S, 2)
        stop = last(nzrange(S, j))
        for k in start:stop
            (S isa SparseVector ? keep(rows[k], S.nzval[k]) : keep(rows[k], j, S.nzval[k])) || continue
            kept += 1
            rows[kept], S.nzval[kept] = rows[k], S.nzval[k]
        end
        start = stop + 1
        S isa SparseMatrixCSC && (S.colptr[j+1] = kept + 1)
    end
    resize!(rows, kept)
    resize!(S.nzval, kept)
    return S
end

is_zero(x) = x isa Union{Number,AbstractArray} && iszero(x)

"`dropzeros!(S)` removes the stored entries that are zero."
dropzeros!(S::Compressed) = fkeep!((entry...) -> !is_zero(last(entry)), S)

"`dropzeros(S)` is a copy of `S` without stored zeros."
dropzeros(S::Compressed) = dropzeros!(copy(S))

"`droptol!(S, tolerance)` removes the stored entries whose magnitude is at most `tolerance`."
droptol!(S::Compressed, tolerance) = fkeep!((entry...) -> abs(last(entry)) > tolerance, S)
