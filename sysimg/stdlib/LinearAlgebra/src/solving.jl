# Solving linear systems: by elimination when they are square, and otherwise in the sense of least squares.

export SingularException

"`SingularException(k)` reports a matrix that has no inverse: its `k`th pivot is zero."
struct SingularException <: Exception
    info::Int
end

function checksquare(A)
    size(A, 1) == size(A, 2) || throw(DimensionMismatch("matrix is not square: dimensions are $(size(A))"))
    return size(A, 1)
end

# The element type in which the elements of these arrays can be divided.
quotient_eltype(arrays...) =
    (T = Base.promote_eltype(arrays...); isconcretetype(T) ? typeof(oneunit(T) / oneunit(T)) : Any)

function swap_rows!(A::AbstractVecOrMat, i::Int, k::Int)
    for j in axes(A, 2)
        A[i, j], A[k, j] = A[k, j], A[i, j]
    end
    return A
end

# Subtracts from each row of `B` in `rows` that row's entry in column `k` of `A` times row `k` of `B`, in the given
# columns.
function eliminate!(B::AbstractVecOrMat, A::AbstractMatrix, k::Int, rows::UnitRange{Int}, columns)
    @inbounds for j in columns
        factor = B[k, j]
        for i in rows
            B[i, j] -= A[i, k] * factor
        end
    end
    return B
end

# Gaussian elimination with partial pivoting. Overwrites `A`, and replaces `B` with the solution.
function solve_square!(A::Matrix, B::VecOrMat)
    n = size(A, 1)
    for k in 1:n
        pivot = eltype(A) <: Union{Real,Complex} ? argmax(i -> abs(A[i, k]), k:n) :
            k - 1 + something(findfirst(!iszero, A[k:n, k]), 1)
        iszero(A[pivot, k]) && throw(SingularException(k))
        swap_rows!(A, k, pivot)
        swap_rows!(B, k, pivot)
        view(A, k+1:n, k) .*= inv(A[k, k])
        eliminate!(A, A, k, k+1:n, k+1:n)
        eliminate!(B, A, k, k+1:n, axes(B, 2))
    end
    return back_substitute!(A, B, n)
end

# Solves with the upper triangle of the first `n` rows and columns of `A`.
function back_substitute!(A::Matrix, B::VecOrMat, n::Int)
    for k in n:-1:1
        for j in axes(B, 2)
            B[k, j] = A[k, k] \ B[k, j]
        end
        eliminate!(B, A, k, 1:k-1, axes(B, 2))
    end
    return B
end

# Applies the reflection across the plane normal to the unit vector `v` to the last rows of `A`.
function apply_reflection!(A::AbstractVecOrMat, v::Vector)
    for column in eachcol(view(A, size(A, 1)-length(v)+1:size(A, 1), :))
        column .-= 2 * dot(v, column) .* v
    end
    return A
end

# Householder's triangularization with column pivoting. Returns the normals of the reflections, which are as many as the
# numerical rank, and the order of the columns.
function triangularize!(A::Matrix{T}) where {T}
    m, n = size(A)
    normals, order = Vector{T}[], collect(1:n)
    negligible = min(m, n) * eps(real(T)) * maximum(norm, eachcol(A); init = zero(real(T)))
    for k in 1:min(m, n)
        size_of_pivot, offset = findmax(j -> norm(view(A, k:m, j)), k:n)
        size_of_pivot > negligible || break
        swap_rows!(transpose(A), k, k + offset - 1)
        swap_rows!(order, k, k + offset - 1)
        v = A[k:m, k]
        v[1] += iszero(v[1]) ? size_of_pivot : sign(v[1]) * size_of_pivot
        apply_reflection!(A, last(push!(normals, v / norm(v))))
    end
    return (normals, order)
end

# The shortest `X` that makes `A * X - B` as short as it can be.
function solve_least_squares!(A::Matrix{T}, B::VecOrMat{T}) where {T}
    normals, order = triangularize!(A)
    foreach(v -> apply_reflection!(B, v), normals)
    rank, n = length(normals), size(A, 2)
    X = zeros(T, n, Base.tail(size(B))...)
    if rank == n
        X[order, :] = back_substitute!(A, B, n)[1:n, :]
    elseif rank > 0
        # The solution is a combination of the first rows of `A`, which a second triangularization makes orthogonal.
        rows = copy(A[1:rank, :]')
        row_normals, row_order = triangularize!(rows)
        Y = zero(X)
        Y[1:rank, :] = solve_square!(copy(rows[1:rank, :]'), B[row_order, :])
        X[order, :] = foldr((v, partial) -> apply_reflection!(partial, v), row_normals; init = Y)
    end
    return X
end

function \(A::AbstractVecOrMat, B::AbstractVecOrMat)
    require_one_based_indexing(A, B)
    if size(A, 1) != size(B, 1)
        throw(DimensionMismatch("arguments must have the same number of rows, got $(size(A, 1)) and $(size(B, 1))"))
    end
    A isa AbstractVector && return A' * B / dot(A, A)
    T = quotient_eltype(A, B)
    size(A, 1) == size(A, 2) && return solve_square!(Matrix{T}(A), Array{T}(B))
    return solve_least_squares!(Matrix{float(T)}(A), Array{float(T)}(B))
end

/(A::AbstractVecOrMat, B::AbstractVecOrMat) = copy((B' \ A')')

function inv(A::AbstractMatrix)
    checksquare(A)
    factors = Matrix{quotient_eltype(A)}(A)
    return solve_square!(factors, one(factors))
end
