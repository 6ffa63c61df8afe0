# Names that Julia's LinearAlgebra does not declare public, but that packages use.

const UpperOrLowerTriangular = Union{UpperOrUnitUpperTriangular,LowerOrUnitLowerTriangular}

sym_uplo(letter::Char) = letter in "UL" ? Symbol(letter) : throw(ArgumentError("uplo argument must be either 'U' or 'L'"))
copymutable_oftype(A::AbstractArray, ::Type{T}) where {T} = copyto!(similar(A, T), A)
copy_oftype(A::AbstractArray, ::Type{T}) where {T} = copymutable_oftype(A, T)
copy_similar(A::AbstractArray, ::Type{T}) where {T} = copyto!(similar(A, T, size(A)), A)
eigtype(::Type{T}) where {T} = promote_type(Float32, typeof(zero(T) / sqrt(abs2(one(T)))))
chkstride1(arrays...) = all(A -> stride(A, 1) == 1, arrays) ? nothing : error("matrix does not have contiguous columns")
ipiv2perm(swaps::AbstractVector{T}, count::Integer) where {T} = apply_swaps!(collect(T, 1:count), swaps)
generic_lufact!(A::AbstractMatrix, pivoting...; options...) = lu!(A, pivoting...; options...)
inv!(F::Factorization) = inv(F)

norm1(x) = norm(x, 1)
norm2(x) = norm(x, 2)
normInf(x) = norm(x, Inf)
normp(x, p::Real) = norm(x, p)
