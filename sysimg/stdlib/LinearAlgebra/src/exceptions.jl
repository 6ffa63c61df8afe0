# The ways in which a factorization can fail, and the checks of arguments that many functions share.

export LAPACKException, SingularException, PosDefException, RankDeficientException, ZeroPivotException

"`LAPACKException(info)` reports that a LAPACK routine did not converge."
struct LAPACKException <: Exception
    info::Int
end

"`SingularException(k)` reports a matrix that has no inverse: its `k`th pivot is zero."
struct SingularException <: Exception
    info::Int
end

"`PosDefException(k)` reports a matrix that is not positive definite or, if `k` is -1, not Hermitian."
struct PosDefException <: Exception
    info::Int
end

"`RankDeficientException(info)` reports a matrix whose rank is too low."
struct RankDeficientException <: Exception
    info::Int
end

"`ZeroPivotException(k)` reports that a factorization without pivoting met a zero at step `k`."
struct ZeroPivotException <: Exception
    info::Int
end

function Base.showerror(io::IO, problem::PosDefException)
    missing_property = problem.info == -1 ? "Hermitian" : "positive definite"
    print(io, "PosDefException: matrix is not ", missing_property, "; Factorization failed.")
end

function Base.showerror(io::IO, ::ZeroPivotException)
    print(io, "ZeroPivotException: factorization encountered one or more zero pivots. ",
          "Consider switching to a pivoted LU factorization.")
end

function checksquare(A)
    size(A, 1) == size(A, 2) || throw(DimensionMismatch("matrix is not square: dimensions are $(size(A))"))
    return size(A, 1)
end

checksquare(A, others...) = [checksquare(each) for each in (A, others...)]

function check_same_rows(A, B)
    size(A, 1) == size(B, 1) && return nothing
    throw(DimensionMismatch("arguments must have the same number of rows, got $(size(A, 1)) and $(size(B, 1))"))
end

check_finite(A::AbstractArray) = all(isfinite, A) ? A : throw(ArgumentError("matrix contains Infs or NaNs"))

function char_uplo(uplo::Union{Symbol,AbstractChar})
    uplo in (:U, 'U') && return 'U'
    uplo in (:L, 'L') && return 'L'
    throw(ArgumentError("uplo argument must be either :U (upper) or :L (lower)"))
end

opposite(uplo::Char) = uplo == 'U' ? 'L' : 'U'
