# The BLAS routines for symmetric, Hermitian, triangular, banded and packed matrices.

export gbmv, gbmv!, gemmt, gemmt!, geru!, hemm, hemm!, hemv, hemv!, her!, her2k, her2k!, herk, herk!, hpmv!, rot!, sbmv,
    sbmv!, spmv!, spr!, symm, symm!, symv, symv!, syr!, syr2k, syr2k!, syrk, trmm, trmm!, trmv, trmv!, trsm, trsv, trsv!

# An array as the routines take it, as arguments to splat.
matrix(A::AbstractVecOrMat) = (A, leading_dimension(A))
vector(x::AbstractVector) = (x, increment(x))

triangle(uplo::AbstractChar) = LinearAlgebra.char_uplo(uplo)
order(A::AbstractMatrix) = LinearAlgebra.checksquare(A)

check_sizes(routine::Symbol, expected::Tuple, found::Tuple) =
    expected == found || throw(DimensionMismatch("$routine needs operands of the sizes $expected, not $found"))

for (mm, mv, rank_k, rank_2k, rank_1, kind) in ((:symm, :symv, :syrk, :syr2k, :syr, "symmetric"),
                                                (:hemm, :hemv, :herk, :her2k, :her, "Hermitian"))
    mm!, mv!, rank_k!, rank_2k!, rank_1! = Symbol.((mm, mv, rank_k, rank_2k, rank_1), :!)
    Element, Scale = kind == "Hermitian" ? (:BlasComplex, :(real(T))) : (:BlasFloat, :T)
    @eval begin
        function $mm!(side::AbstractChar, uplo::AbstractChar, α::Number, A::AbstractMatrix{T}, B::AbstractMatrix{T},
                      β::Number, C::AbstractMatrix{T}) where {T<:$Element}
            check_sizes($(QuoteNode(mm)), (size(C, side == 'L' ? 1 : 2), size(C)), (order(A), size(B)))
            fortran(T, $(Val(mm)), side, triangle(uplo), size(C)..., T(α), matrix(A)..., matrix(B)..., T(β),
                    matrix(C)...)
            return C
        end
        $mm(side::AbstractChar, uplo::AbstractChar, α::Number, A::AbstractMatrix, B::AbstractMatrix) =
            $mm!(side, uplo, α, A, B, 0, zero(B))
        $mm(side::AbstractChar, uplo::AbstractChar, A::AbstractMatrix, B::AbstractMatrix) = $mm(side, uplo, 1, A, B)

        function $mv!(uplo::AbstractChar, α::Number, A::AbstractMatrix{T}, x::AbstractVector{T}, β::Number,
                      y::AbstractVector{T}) where {T<:$Element}
            check_sizes($(QuoteNode(mv)), (order(A), order(A)), (length(x), length(y)))
            fortran(T, $(Val(mv)), triangle(uplo), order(A), T(α), matrix(A)..., vector(x)..., T(β), vector(y)...)
            return y
        end
        $mv(uplo::AbstractChar, α::Number, A::AbstractMatrix, x::AbstractVector) = $mv!(uplo, α, A, x, 0, zero(x))
        $mv(uplo::AbstractChar, A::AbstractMatrix, x::AbstractVector) = $mv(uplo, 1, A, x)

        function $rank_k!(uplo::AbstractChar, form::AbstractChar, α::Number, A::AbstractVecOrMat{T}, β::Number,
                          C::AbstractMatrix{T}) where {T<:$Element}
            n, k = operand_size(form, A)
            check_sizes($(QuoteNode(rank_k)), (n, n), size(C))
            fortran(T, $(Val(rank_k)), triangle(uplo), form, n, k, $Scale(α), matrix(A)..., $Scale(β), matrix(C)...)
            return C
        end
        $rank_k(uplo::AbstractChar, form::AbstractChar, α::Number, A::AbstractVecOrMat) =
            $rank_k!(uplo, form, α, A, 0, square_for(form, A))
        $rank_k(uplo::AbstractChar, form::AbstractChar, A::AbstractVecOrMat) = $rank_k(uplo, form, 1, A)

        function $rank_2k!(uplo::AbstractChar, form::AbstractChar, α::Number, A::AbstractVecOrMat{T},
                           B::AbstractVecOrMat{T}, β::Number, C::AbstractMatrix{T}) where {T<:$Element}
            n, k = operand_size(form, A)
            check_sizes($(QuoteNode(rank_2k)), (size(A), (n, n)), (size(B), size(C)))
            fortran(T, $(Val(rank_2k)), triangle(uplo), form, n, k, T(α), matrix(A)..., matrix(B)..., $Scale(β),
                    matrix(C)...)
            return C
        end
        $rank_2k(uplo::AbstractChar, form::AbstractChar, α::Number, A::AbstractVecOrMat, B::AbstractVecOrMat) =
            $rank_2k!(uplo, form, α, A, B, 0, square_for(form, A))
        $rank_2k(uplo::AbstractChar, form::AbstractChar, A::AbstractVecOrMat, B::AbstractVecOrMat) =
            $rank_2k(uplo, form, 1, A, B)

        function $rank_1!(uplo::AbstractChar, α::Number, x::AbstractVector{T}, A::AbstractMatrix{T}) where {T<:$Element}
            check_sizes($(QuoteNode(rank_1)), (order(A),), size(x))
            fortran(T, $(Val(rank_1)), triangle(uplo), order(A), $Scale(α), vector(x)..., matrix(A)...)
            return A
        end
    end
end

square_for(form::AbstractChar, A::AbstractVecOrMat) = (n = operand_size(form, A)[1]; zeros(eltype(A), n, n))

# `mm` and `mv` multiply by a triangular matrix; `sm` and `sv` solve with it.
for (for_matrix, for_vector) in ((:trmm, :trmv), (:trsm, :trsv))
    for_matrix!, for_vector! = Symbol(for_matrix, :!), Symbol(for_vector, :!)
    @eval begin
        function $for_matrix!(side::AbstractChar, uplo::AbstractChar, form::AbstractChar, diagonal::AbstractChar,
                              α::Number, A::AbstractMatrix{T}, B::AbstractVecOrMat{T}) where {T<:BlasFloat}
            check_sizes($(QuoteNode(for_matrix)), (order(A),), (size(B, side == 'L' ? 1 : 2),))
            fortran(T, $(Val(for_matrix)), side, triangle(uplo), form, diagonal, size(B, 1), size(B, 2), T(α),
                    matrix(A)..., matrix(B)...)
            return B
        end
        $for_matrix(side, uplo, form, diagonal, α, A, B) = $for_matrix!(side, uplo, form, diagonal, α, A, copy(B))

        function $for_vector!(uplo::AbstractChar, form::AbstractChar, diagonal::AbstractChar, A::AbstractMatrix{T},
                              x::AbstractVector{T}) where {T<:BlasFloat}
            check_sizes($(QuoteNode(for_vector)), (order(A),), size(x))
            fortran(T, $(Val(for_vector)), triangle(uplo), form, diagonal, order(A), matrix(A)..., vector(x)...)
            return x
        end
        $for_vector(uplo, form, diagonal, A, x) = $for_vector!(uplo, form, diagonal, A, copy(x))
    end
end

"`gbmv!(tA, m, kl, ku, α, A, x, β, y)` is `gemv!` for a matrix of `m` rows whose diagonals are the rows of `A`."
function gbmv!(form::AbstractChar, m::Integer, below::Integer, above::Integer, α::Number, A::AbstractMatrix{T},
               x::AbstractVector{T}, β::Number, y::AbstractVector{T}) where {T<:BlasFloat}
    check_sizes(:gbmv, form == 'N' ? (size(A, 2), m) : (m, size(A, 2)), (length(x), length(y)))
    fortran(T, Val(:gbmv), form, m, size(A, 2), below, above, T(α), matrix(A)..., vector(x)..., T(β), vector(y)...)
    return y
end
gbmv(form, m, below, above, α, A, x) = gbmv!(form, m, below, above, α, A, x, 0, similar(x, form == 'N' ? m : size(A, 2)))
gbmv(form, m, below, above, A, x) = gbmv(form, m, below, above, 1, A, x)

"`sbmv!(uplo, k, α, A, x, β, y)` is `symv!` for a matrix with `k` diagonals on each side, kept as the rows of `A`."
function sbmv!(uplo::AbstractChar, width::Integer, α::Number, A::AbstractMatrix{T}, x::AbstractVector{T}, β::Number,
               y::AbstractVector{T}) where {T<:BlasReal}
    check_sizes(:sbmv, (size(A, 2), size(A, 2)), (length(x), length(y)))
    fortran(T, Val(:sbmv), triangle(uplo), size(A, 2), width, T(α), matrix(A)..., vector(x)..., T(β), vector(y)...)
    return y
end
sbmv(uplo, width, α, A, x) = sbmv!(uplo, width, α, A, x, 0, zero(x))
sbmv(uplo, width, A, x) = sbmv(uplo, width, 1, A, x)

function packed(triangle::AbstractArray, n::Integer)
    2 * length(triangle) >= n * (n + 1) && increment(vec(triangle)) == 1 && return triangle
    throw(DimensionMismatch("a packed triangle of order $n needs $(n * (n + 1) ÷ 2) contiguous elements"))
end

for (name, Element) in ((:spmv, BlasReal), (:hpmv, BlasComplex))
    @eval function $(Symbol(name, :!))(uplo::AbstractChar, α::Number, A::AbstractArray{T}, x::AbstractVector{T},
                                       β::Number, y::AbstractVector{T}) where {T<:$Element}
        check_sizes($(QuoteNode(name)), size(x), size(y))
        fortran(T, $(Val(name)), triangle(uplo), length(x), T(α), packed(A, length(x)), vector(x)..., T(β),
                vector(y)...)
        return y
    end
end

"`spr!(uplo, α, x, AP)` adds `α * x * x'` to a symmetric matrix of which `AP` is one triangle, column by column."
spr!(uplo::AbstractChar, α::Real, x::AbstractVector{T}, A::AbstractArray{T}) where {T<:BlasReal} =
    (fortran(T, Val(:spr), triangle(uplo), length(x), T(α), vector(x)..., packed(A, length(x))); A)

"`gemmt!(uplo, tA, tB, α, A, B, β, C)` is `gemm!` that changes only one triangle of `C`."
gemmt!(uplo::AbstractChar, a_form, b_form, α, A, B, β, C) =
    LinearAlgebra.copytrito!(C, gemm!(a_form, b_form, α, A, B, β, copy(C)), uplo)
gemmt(uplo, a_form, b_form, α, A, B) = gemmt!(uplo, a_form, b_form, α, A, B, 0, square_for(a_form, A))
gemmt(uplo, a_form, b_form, A, B) = gemmt(uplo, a_form, b_form, 1, A, B)

"`geru!(α, x, y, A)` adds `α * x * transpose(y)` to `A`."
geru!(α::Number, x::AbstractVector, y::AbstractVector, A::AbstractMatrix) =
    LinearAlgebra.mul!(A, x, transpose(y), α, true)

"`rot!(n, x, incx, y, incy, c, s)` is `rotate!` on `n` evenly spaced elements of `x` and `y`."
rot!(n::Integer, x, x_step::Integer, y, y_step::Integer, c::Real, s::Number) =
    (LinearAlgebra.rotate!(spaced(n, x, x_step), spaced(n, y, y_step), c, s); (x, y))
