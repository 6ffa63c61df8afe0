# Making sparse arrays from coordinates, diagonals, other arrays, or at random.

export sparse, sparsevec, spzeros, spdiagm, sprand, sprandn

"`spzeros([Tv[, Ti],] m[, n])` is a sparse vector or matrix with no stored entries."
function spzeros(::Type{Tv}, ::Type{Ti}, dims::Tuple{Vararg{Integer}}) where {Tv,Ti<:Integer}
    length(dims) == 1 && return SparseVector(dims[1], Ti[], Tv[])
    return SparseMatrixCSC(dims..., ones(Ti, max(0, dims[2]) + 1), Ti[], Tv[])
end

spzeros(::Type{Tv}, ::Type{Ti}, dims::Integer...) where {Tv,Ti<:Integer} = spzeros(Tv, Ti, dims)
spzeros(::Type{Tv}, dims::Union{Integer,Tuple}...) where {Tv} = spzeros(Tv, Int, dims...)
spzeros(dims::Union{Integer,Tuple}...) = spzeros(Float64, dims...)

default_combiner(values) = eltype(values) === Bool ? (|) : (+)

"""
`sparse(I, J, V[, m, n[, combine]])` is the sparse matrix with `V[k]` at `(I[k], J[k])`; values for one place are added,
    or
combined. `sparse(A)` is a sparse copy of an array.
"""
function sparse(rows::AbstractVector{<:Integer}, columns::AbstractVector{<:Integer},
                given::Union{AbstractVector,Number}, m::Integer = maximum(rows; init = 0),
                n::Integer = maximum(columns; init = 0), combine::F = default_combiner(given)) where {F}
    values = given isa Number ? fill(given, length(rows)) : given
    length(rows) == length(columns) == length(values) ||
        throw(ArgumentError("the first three arguments' lengths must match, got $(length.((rows, columns, values)))"))
    all(in(1:m), rows) || throw(ArgumentError("row indices I[k] must satisfy 1 <= I[k] <= m"))
    all(in(1:n), columns) || throw(ArgumentError("column indices J[k] must satisfy 1 <= J[k] <= n"))
    # Sorting by row and then by column, stably, keeps the values for one place in the order given.
    order, starts = group_by(columns, Int(n), sortperm(rows))
    return build(eltype(values), Base.promote_eltype(rows, columns), (Int(m), Int(n))) do add, j
        k = starts[j]
        while k < starts[j+1]
            i, value = rows[order[k]], values[order[k]]
            while (k += 1) < starts[j+1] && rows[order[k]] == i
                value = combine(value, values[order[k]])
            end
            add(i, value)
        end
    end
end

# A stable counting sort of `positions` by their keys, from 1 to `count`. Also gives where each key's group starts.
function group_by(keys::AbstractVector, count::Int, positions::AbstractVector{Int})
    starts = zeros(Int, count + 1)
    starts[1] = 1
    foreach(key -> starts[key+1] += 1, keys)
    cumsum!(starts, starts)
    next, order = copy(starts), Vector{Int}(undef, length(positions))
    for k in positions
        order[next[keys[k]]] = k
        next[keys[k]] += 1
    end
    return (order, starts)
end

sparse(S::Compressed) = copy(S)
sparse(S::AdjOrTrans{<:Any,<:SparseMatrixCSC}) = copy(S)

function sparse(A::AbstractVecOrMat)
    Base.require_one_based_indexing(A)
    return build(eltype(A), Int, size(A)) do add, j
        for i in band_rows(A, j)
            is_zero(A[i, j]) || add(i, A[i, j])
        end
    end
end

const SquareView{T,S} = Union{Symmetric{T,S},Hermitian{T,S},UpperTriangular{T,S},LowerTriangular{T,S}}

function sparse(A::SquareView{T,S}) where {T,S<:SparseMatrixCSC{T}}
    A isa AbstractTriangular && return A isa UpperTriangular ? triu(A.data) : tril(A.data)
    strict = A.uplo == 'U' ? triu(A.data, 1) : tril(A.data, -1)
    return strict + copy(LinearAlgebra.mirror(A)(strict)) + sparse(Diagonal([A[i, i] for i in axes(A, 1)]))
end

sparse(J::UniformScaling, m::Integer, n::Integer) = dropzeros!(spdiagm(m, n, 0 => fill(J.λ, min(m, n))))
sparse(J::UniformScaling, dims::Dims{2}) = sparse(J, dims...)

sparse(::Type{T}, J::UniformScaling, dims...) where {T} = sparse(UniformScaling{T}(J.λ), dims...)
sparse(Q::LinearAlgebra.AbstractQ) = sparse(Matrix(Q))

# Stored zeros at the given places.
spzeros(::Type{T}, rows::AbstractVector, columns::AbstractVector, dims::Integer...) where {T} =
    sparse(rows, columns, zeros(T, length(rows)), dims...)
spzeros(rows::AbstractVector, columns::AbstractVector, dims::Integer...) = spzeros(Float64, rows, columns, dims...)

as_sparse(A::AbstractVecOrMat) = A isa Compressed ? A : sparse(A)
as_sparse_matrix(A::AbstractVecOrMat) = (S = as_sparse(A); S isa SparseVector ? SparseMatrixCSC(S) : S)

SparseMatrixCSC(v::SparseVector{Tv,Ti}) where {Tv,Ti} =
    SparseMatrixCSC(v.n, 1, Ti[1, nnz(v)+1], copy(v.nzind), copy(v.nzval))
SparseMatrixCSC(A::AbstractMatrix) = sparse(A)
SparseMatrixCSC{Tv}(A::AbstractMatrix) where {Tv} = SparseMatrixCSC{Tv,index_type(A)}(A)
SparseMatrixCSC{Tv,Ti}(A::AbstractMatrix) where {Tv,Ti} =
    (S = sparse(A); SparseMatrixCSC{Tv,Ti}(S.m, S.n, S.colptr, S.rowval, S.nzval))
(::Type{S})(J::UniformScaling, dims::Union{Integer,Dims{2}}...) where {S<:SparseMatrixCSC} = S(sparse(J, dims...))
SparseVector(v::AbstractVector) = sparse(v)
SparseVector{Tv}(v::AbstractVector) where {Tv} = SparseVector{Tv,index_type(v)}(v)
SparseVector{Tv,Ti}(v::AbstractVector) where {Tv,Ti} = (s = sparse(v); SparseVector{Tv,Ti}(s.n, s.nzind, s.nzval))
convert(::Type{S}, A::AbstractMatrix) where {S<:SparseMatrixCSC} = A isa S ? A : S(A)
convert(::Type{S}, v::AbstractVector) where {S<:SparseVector} = v isa S ? v : S(v)

"`sparsevec(I, V[, n[, combine]])` is the sparse vector with `V[k]` at `I[k]`. It also takes a dictionary or an array."
function sparsevec(indices::AbstractVector{<:Integer}, values::Union{AbstractVector,Number},
                   n::Integer = maximum(indices; init = 0), combine = default_combiner(values))
    S = sparse(indices, one.(indices), values, n, 1, combine)
    return SparseVector(n, S.rowval, S.nzval)
end

sparsevec(indices::AbstractVector{<:Integer}, values::Union{AbstractVector,Number}, combine::Function) =
    sparsevec(indices, values, maximum(indices; init = 0), combine)
sparsevec(entries::AbstractDict, n::Integer...) = sparsevec(collect(keys(entries)), collect(values(entries)), n...)
sparsevec(A::AbstractArray) = sparse(A[:])

"`spdiagm([m, n,] k => v, ...)` is a sparse matrix with each vector `v` on the diagonal `k` above the main one."
function spdiagm(m::Integer, n::Integer, diagonals::Pair{<:Integer,<:AbstractVector}...)
    rows, columns, values = Int[], Int[], Base.promote_eltype(map(last, diagonals)...)[]
    for (k, v) in diagonals
        length(v) <= LinearAlgebra.diagonal_length(m, n, k) || throw(DimensionMismatch("invalid size=$((m, n))"))
        append!(rows, (1:length(v)) .+ max(0, -k))
        append!(columns, (1:length(v)) .+ max(0, k))
        append!(values, v)
    end
    return sparse(rows, columns, values, m, n)
end

function spdiagm(diagonals::Pair{<:Integer,<:AbstractVector}...)
    n = maximum(((k, v),) -> length(v) + abs(k), diagonals; init = 0)
    return spdiagm(n, n, diagonals...)
end

spdiagm(v::AbstractVector) = spdiagm(0 => v)
spdiagm(m::Integer, n::Integer, v::AbstractVector) = spdiagm(m, n, 0 => v)

# The gaps between entries are geometric, so the time depends only on how many there are. `draw(count)` gives the
# values.
function random_sparse(draw, rng::AbstractRNG, dims::Dims, density::AbstractFloat)
    0 <= density <= 1 || throw(ArgumentError("$density not in [0,1]"))
    pattern = build(Bool, Int, dims) do add, j
        i = 0.0
        while density > 0 && (i += 1 + floor(log1p(-rand(rng)) / log1p(-Float64(density)))) <= dims[1]
            add(Int(i), true)
        end
    end
    return with_values(pattern, draw(nnz(pattern)))
end

"`sprand([rng,] [T,] m[, n], p[, draw])` is a sparse array in which each element is random with probability `p`."
function sprand end

"`sprandn([rng,] [T,] m[, n], p)` is like `sprand`, with normally distributed values."
function sprandn end

for dims in ((:m,), (:m, :n))
    sizes = [:($name::Integer) for name in dims]
    for (maker, draw) in ((:sprand, :rand), (:sprandn, :randn))
        @eval begin
            $maker(rng::AbstractRNG, ::Type{T}, $(sizes...), density::AbstractFloat) where {T} =
                random_sparse(count -> T === Bool ? fill(true, count) :
                              $draw(rng, T, count), rng, Int.(($(dims...),)), density)
            $maker(rng::AbstractRNG, $(sizes...), density::AbstractFloat) = $maker(rng, Float64, $(dims...), density)
            $maker(::Type{T}, $(sizes...), density::AbstractFloat) where {T} = $maker(default_rng(), T, $(dims...),
                                                                                      density)
            $maker($(sizes...), density::AbstractFloat) = $maker(Float64, $(dims...), density)
        end
    end
    @eval sprand($(sizes...), density::AbstractFloat, draw::Function) = random_sparse(draw, default_rng(),
                                                                                      Int.(($(dims...),)), density)
    @eval sprand(rng::AbstractRNG, $(sizes...), density::AbstractFloat, draw::Function) =
        random_sparse(count -> draw(rng, count), rng, Int.(($(dims...),)), density)
end
