# Elementary functions of square matrices.

# `f` of a matrix that a unitary similarity makes diagonal.
function on_eigenvalues(f, A::AbstractMatrix)
    A isa SymTridiagonal && return on_eigenvalues(f, Symmetric(A))
    A isa Diagonal && return Diagonal(map(f, A.diag))
    values, vectors = eigen(A)
    images = map(f, values)
    result = vectors * Diagonal(images) * vectors'
    eltype(images) <: Real || return eltype(A) <: Real && A isa HermOrSym ? Symmetric(result) : result
    return A isa HermOrSym ? rewrap(A, result) : Matrix(Hermitian(result))
end

is_normal_form(A::AbstractMatrix) = A isa Diagonal || ishermitian(A)

# For a function that is real only from zero on. Eigenvalues that are negative by rounding alone count as zero.
function on_positive_eigenvalues(f, A::AbstractMatrix)
    A isa Diagonal && return on_eigenvalues(f, A)
    values = eigvals(A)
    negligible = length(values) * eps(eltype(values)) * maximum(abs, values; init = 0)
    return all(>=(-negligible), values) ? on_eigenvalues(λ -> f(max(λ, zero(λ))), A) : on_eigenvalues(f ∘ complex, A)
end

# Scaling and squaring with the Padé approximant of degree 13 (Higham, 2005).
function Base.exp(A::AbstractMatrix)
    checksquare(A)
    is_normal_form(A) && return on_eigenvalues(exp, A)
    X = float_copy(check_finite(A))
    squarings = max(0, ceil(Int, log2(opnorm(X, 1) / 5.4)))
    rdiv!(X, 2.0^squarings)
    square, power, coefficient = X * X, one(X), one(real(eltype(X)))
    even, odd = zero(X), zero(X)
    for k in 0:13
        axpy!(coefficient, power, iseven(k) ? even : odd)
        coefficient = coefficient * (13 - k) / ((k + 1) * (26 - k))
        isodd(k) && k < 13 && (power *= square)
    end
    odd = X * odd
    result = (even - odd) \ (even + odd)
    for _ in 1:squarings
        result *= result
    end
    return result
end

# Björck and Hammarling's recurrence.
function triangular_sqrt(T::Matrix)
    R = zero(T)
    for j in axes(T, 2)
        R[j, j] = sqrt(T[j, j])
        for i in j-1:-1:1
            remainder = T[i, j] - sum(k -> R[i, k] * R[k, j], i+1:j-1; init = zero(eltype(T)))
            R[i, j] = iszero(remainder) ? remainder : remainder / (R[i, i] + R[j, j])
        end
    end
    return R
end

# Square roots bring the matrix near the identity, where the series of `2 * atanh((T - I) / (T + I))` converges fast.
function triangular_log(T::Matrix)
    singular = findfirst(iszero, diag(T))
    singular === nothing || throw(SingularException(singular))
    roots = 0
    while opnorm(T - I, 1) > 0.25
        T = triangular_sqrt(T)
        roots += 1
    end
    ratio = (T + I) \ (T - I)
    square, series = ratio * ratio, zero(T)
    for k in 21:-2:1
        series = series * square + one(real(eltype(T))) / k * I
    end
    return rmul!(ratio * series, 2.0^(roots + 1))
end

# `f` takes a triangular matrix. The result is real if `A` is, and no eigenvalue lies on the negative real axis.
function on_schur_form(f, A::AbstractMatrix)
    T, Z = schur(complex(lapack_copy(A)))
    result = Z * f(T) * Z'
    is_real = eltype(A) <: Real && !any(λ -> isreal(λ) && real(λ) < 0, eigvals(A))
    return same_triangle(A, is_real ? real(result) : result)
end

same_triangle(A::AbstractMatrix, result::Matrix) =
    A isa UpperOrUnitUpperTriangular ? UpperTriangular(result) :
    A isa LowerOrUnitLowerTriangular ? LowerTriangular(result) : result

Base.sqrt(A::AbstractMatrix; rtol = nothing) =
    is_normal_form(A) ? on_positive_eigenvalues(sqrt, A) : on_schur_form(triangular_sqrt, A)
Base.log(A::AbstractMatrix) = is_normal_form(A) ? on_positive_eigenvalues(log, A) : on_schur_form(triangular_log, A)

# Smith's recurrence, with the real root of each real eigenvalue.
function triangular_cbrt(T::Matrix)
    R, square = zero(T), zero(T)
    for j in axes(T, 2)
        λ = T[j, j]
        R[j, j] = abs(imag(λ)) <= sqrt(eps(real(λ)) * abs(λ)) ? cbrt(real(λ)) : λ^(one(real(λ)) / 3)
        square[j, j] = R[j, j]^2
        for i in j-1:-1:1
            inner(M) = sum(k -> R[i, k] * M[k, j], i+1:j-1; init = zero(eltype(T)))
            remainder = T[i, j] - R[i, i] * inner(R) - inner(square)
            R[i, j] = iszero(remainder) ? remainder : remainder / (square[i, i] + R[i, i] * R[j, j] + square[j, j])
            square[i, j] = R[i, j] * (R[i, i] + R[j, j]) + inner(R)
        end
    end
    return R
end

Base.cbrt(A::Union{AbstractMatrix{<:Real},Hermitian}) =
    is_normal_form(A) ? on_eigenvalues(cbrt, A) : real(on_schur_form(triangular_cbrt, A))

function ^(A::AbstractMatrix, p::Number)
    p == 1 // 2 && return sqrt(A)
    isinteger(p) && return float(A)^Integer(real(p))
    return is_normal_form(A) ? on_positive_eigenvalues(λ -> λ^p, A) : same_triangle(A, exp(p * Matrix(log(A))))
end

^(b::Number, A::AbstractMatrix) = exp(log(b) * A)
^(::Irrational{:ℯ}, A::AbstractMatrix) = exp(A)
Base.cis(A::AbstractMatrix) = exp(im * A)

real_if_real(A::AbstractMatrix, result::AbstractMatrix) = eltype(A) <: Real ? real(result) : result

# Each function, and its definition for a matrix that is not Hermitian.
for (f, definition) in (:cos => :(real_if_real(A, (cis(A) + cis(-A)) / 2)),
                        :sin => :(real_if_real(A, (cis(A) - cis(-A)) / 2im)),
                        :tan => :(cos(A) \ sin(A)),
                        :cosh => :((exp(A) + exp(-A)) / 2),
                        :sinh => :((exp(A) - exp(-A)) / 2),
                        :tanh => :(cosh(A) \ sinh(A)),
                        :atan => :((log(I + im * A) - log(I - im * A)) / 2im),
                        :asinh => :(log(A + sqrt(A * A + I))))
    @eval Base.$f(A::AbstractMatrix) = is_normal_form(A) ? on_eigenvalues($f, A) : $definition
end

has_spectrum_in(A::AbstractMatrix, low::Real, high::Real) =
    is_normal_form(A) && all(λ -> isreal(λ) && low <= real(λ) <= high, eigvals(A))

Base.asin(A::AbstractMatrix) = has_spectrum_in(A, -1, 1) ? on_eigenvalues(asin, A) : -im * log(im * A + sqrt(I - A * A))
Base.acos(A::AbstractMatrix) = has_spectrum_in(A, -1, 1) ? on_eigenvalues(acos, A) : π / 2 * I - asin(A)
Base.atanh(A::AbstractMatrix) = has_spectrum_in(A, -1, 1) ? on_eigenvalues(atanh, A) : (log(I + A) - log(I - A)) / 2
Base.acosh(A::AbstractMatrix) =
    has_spectrum_in(A, 1, Inf) ? on_eigenvalues(acosh, A) : log(A + sqrt(A - I) * sqrt(A + I))
Base.sincos(A::AbstractMatrix) = (sin(A), cos(A))

for (reciprocal, f) in ((:sec, :cos), (:csc, :sin), (:cot, :tan), (:sech, :cosh), (:csch, :sinh), (:coth, :tanh))
    @eval Base.$reciprocal(A::AbstractMatrix) = inv($f(A))
    @eval Base.$(Symbol(:a, reciprocal))(A::AbstractMatrix) = $(Symbol(:a, f))(inv(A))
end

for f in (:sin, :cos, :tan, :sec, :csc, :cot)
    @eval Base.$(Symbol(f, :d))(A::AbstractMatrix) = $f(deg2rad.(A))
    @eval Base.$(Symbol(:a, f, :d))(A::AbstractMatrix) = rad2deg.($(Symbol(:a, f))(A))
end
