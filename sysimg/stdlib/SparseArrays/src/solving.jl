# Solving square sparse systems, by Gilbert and Peierls's left-looking elimination with partial pivoting.
# The columns keep their order, so the factors are as sparse as the envelope of the matrix allows.

struct SparseLU{T} <: Factorization{T}
    L::SparseMatrixCSC{T,Int}
    U::SparseMatrixCSC{T,Int}
    p::Vector{Int}
    info::Int
end

size(F::SparseLU) = size(F.L)
LinearAlgebra.parts(::SparseLU) = ((:L, "L factor"), (:U, "U factor"), (:p, nothing))
Base.Matrix(F::SparseLU) = Matrix(F.L * F.U)[invperm(F.p), :]

# The part of an elimination that is done. The rows of `L` are numbered as in the matrix, since their order is not known
# yet.
struct Elimination{T}
    starts::Vector{Int}
    rows::Vector{Int}
    multipliers::Vector{T}
    step_of::Vector{Int}     # the step at which each row became the pivot, or zero
    visited_at::Vector{Int}  # the last step whose column reached each row
end

multiplier_range(E::Elimination, row::Int) =
    E.step_of[row] == 0 ? (1:0) : E.starts[E.step_of[row]]:E.starts[E.step_of[row]+1]-1

# Adds the rows that elimination can reach from `root`, each after those that it changes.
function add_reachable!(reached::Vector{Int}, path::Vector{Tuple{Int,Int}}, E::Elimination, root::Int, step::Int)
    E.visited_at[root] == step && return reached
    E.visited_at[root] = step
    push!(path, (root, first(multiplier_range(E, root))))
    while !isempty(path)
        row, k = pop!(path)
        stop = last(multiplier_range(E, row))
        while k <= stop && E.visited_at[E.rows[k]] == step
            k += 1
        end
        if k > stop
            push!(reached, row)
        else
            E.visited_at[E.rows[k]] = step
            push!(push!(path, (row, k + 1)), (E.rows[k], first(multiplier_range(E, E.rows[k]))))
        end
    end
    return reached
end

LinearAlgebra.lu(A::SparseMatrixCSC; check::Bool = true, q = nothing, control = nothing) = eliminate(A, true, check)

function eliminate(A::SparseMatrixCSC, may_swap::Bool, check::Bool)
    n, T = checksquare(A), LinearAlgebra.quotient_eltype(A)
    E = Elimination{T}([1], Int[], T[], zeros(Int, n), zeros(Int, n))
    x, reached, path = zeros(T, n), Int[], Tuple{Int,Int}[]
    upper_rows, upper_columns, upper_values = Int[], Int[], T[]
    for j in 1:n
        for k in nzrange(A, j)
            add_reachable!(reached, path, E, Int(A.rowval[k]), j)
            x[A.rowval[k]] = A.nzval[k]
        end
        pivot = 0
        for row in Iterators.reverse(reached)
            for k in multiplier_range(E, row)
                x[E.rows[k]] -= E.multipliers[k] * x[row]
            end
            E.step_of[row] == 0 && (pivot == 0 || abs(x[row]) > abs(x[pivot])) && (pivot = row)
        end
        may_swap || (pivot = j)
        if pivot == 0 || iszero(x[pivot])
            return check ? throw(SingularException(j)) : SparseLU(spzeros(T, n, n), spzeros(T, n, n), collect(1:n), j)
        end
        E.step_of[pivot], reciprocal = j, inv(x[pivot])
        for row in reached
            if E.step_of[row] == 0
                push!(E.rows, row)
                push!(E.multipliers, x[row] * reciprocal)
            else
                push!(upper_rows, E.step_of[row])
                push!(upper_columns, j)
                push!(upper_values, x[row])
            end
            x[row] = zero(T)
        end
        push!(E.starts, length(E.rows) + 1)
        empty!(reached)
    end
    # Transposing twice sorts the rows of each column.
    L = permutedims(permutedims(SparseMatrixCSC(n, n, E.starts, E.step_of[E.rows], E.multipliers))) + I
    return SparseLU(L, sparse(upper_rows, upper_columns, upper_values, n, n), invperm(E.step_of), 0)
end

LinearAlgebra.lu(A::Union{FlippedSparse,LinearAlgebra.HermOrSym{<:Any,<:SparseMatrixCSC}}; options...) =
    lu(sparse(A); options...)

function LinearAlgebra.ldiv!(F::SparseLU, B::AbstractVecOrMat)
    check_same_rows(F, B)
    B[:, :] = B[F.p, :]
    return ldiv!(UpperTriangular(F.U), ldiv!(LowerTriangular(F.L), B))
end

function LinearAlgebra.substitute!(A::Union{UpperTriangular{T,S},LowerTriangular{T,S}},
                                   B::AbstractVecOrMat) where {T,S<:SparseMatrixCSC{T}}
    check_same_rows(A, B)
    data, is_upper = A.data, A isa UpperTriangular
    for column in axes(B, 2), j in (is_upper ? (data.n:-1:1) : (1:1:data.n))
        diagonal, is_stored = locate(data, j, j)
        is_stored && !iszero(data.nzval[diagonal]) || throw(SingularException(j))
        B[j, column] = x = data.nzval[diagonal] \ B[j, column]
        for k in (is_upper ? (first(nzrange(data, j)):diagonal-1) : (diagonal+1:last(nzrange(data, j))))
            B[data.rowval[k], column] -= data.nzval[k] * x
        end
    end
    return B
end

# A permutation is odd if sorting it takes an odd number of swaps.
function permutation_sign(p::Vector{Int})
    q, sign = copy(p), 1
    for i in eachindex(q)
        while q[i] != i
            target = q[i]
            q[i], q[target], sign = q[target], target, -sign
        end
    end
    return sign
end

LinearAlgebra.det(F::SparseLU) = permutation_sign(F.p) * prod(Vector(diag(F.U)))
LinearAlgebra.logabsdet(F::SparseLU) = LinearAlgebra.log_of_product(Vector(diag(F.U))) .* (1, permutation_sign(F.p))

LinearAlgebra.rank(S::SparseMatrixCSC; tol::Real = 0, options...) = rank(Matrix(S); atol = tol, options...)
LinearAlgebra.qr(S::SparseMatrixCSC; tol = nothing, ordering = nothing) = qr(Matrix(S))

# `L * D * L'`, by elimination without pivoting. For `cholesky`, the property `L` includes the square root of `D`.
struct SymmetricFactor{T} <: Factorization{T}
    lu::SparseLU{T}
    is_cholesky::Bool
    info::Int
end

const MaybeWrapped = Union{SparseMatrixCSC,LinearAlgebra.HermOrSym{<:Any,<:SparseMatrixCSC}}

function factor_symmetric(A::MaybeWrapped, is_cholesky::Bool; shift::Real = 0, check::Bool = true, perm = nothing)
    ishermitian(A) || throw(ArgumentError("sparse matrix is not symmetric/Hermitian"))
    F = eliminate(sparse(A) + float(shift) * I, false, false)
    info = F.info != 0 || !is_cholesky ? F.info : something(findfirst(d -> !(real(d) > 0), Vector(diag(F.U))), 0)
    check && info != 0 && throw(is_cholesky ? PosDefException(info) : ZeroPivotException(info))
    return SymmetricFactor(F, is_cholesky, info)
end

LinearAlgebra.cholesky(A::MaybeWrapped; options...) = factor_symmetric(A, true; options...)
LinearAlgebra.ldlt(A::MaybeWrapped; options...) = factor_symmetric(A, false; options...)

size(F::SymmetricFactor) = size(F.lu)
LinearAlgebra.parts(::SymmetricFactor) = ((:L, "L factor"),)
Base.Matrix(F::SymmetricFactor) = Matrix(F.lu)
LinearAlgebra.ldiv!(F::SymmetricFactor, B::AbstractVecOrMat) = ldiv!(F.lu, B)
LinearAlgebra.det(F::SymmetricFactor) = real(det(F.lu))
LinearAlgebra.logabsdet(F::SymmetricFactor) = real.(logabsdet(F.lu))
LinearAlgebra.isposdef(F::SymmetricFactor) = F.is_cholesky && issuccess(F)

function Base.getproperty(F::SymmetricFactor, name::Symbol)
    lu = getfield(F, :lu)
    name === :p && return lu.p
    name === :D && return Diagonal(Vector(diag(lu.U)))
    name in (:L, :PtL) && return getfield(F, :is_cholesky) ? lu.L * sqrt(F.D) : lu.L
    return name in (:U, :UP) ? copy(F.L') : getfield(F, name)
end
