# Views that mirror one triangle of a square matrix onto the other.

export Symmetric, Hermitian, issymmetric, ishermitian, hermitianpart, hermitianpart!

"`Symmetric(A, uplo = :U)` is a view of `A` whose other triangle is the transpose of the given one."
struct Symmetric{T,S<:AbstractMatrix{<:T}} <: AbstractMatrix{T}
    data::S
    uplo::Char
end

"`Hermitian(A, uplo = :U)` is a view of `A` whose other triangle is the adjoint of the given one."
struct Hermitian{T,S<:AbstractMatrix{<:T}} <: AbstractMatrix{T}
    data::S
    uplo::Char
end

const HermOrSym{T,S} = Union{Hermitian{T,S},Symmetric{T,S}}
const RealHermSym{T<:Real,S} = Union{Hermitian{T,S},Symmetric{T,S}}
const RealHermSymComplexHerm{T<:Real,S} = Union{Hermitian{T,S},Symmetric{T,S},Hermitian{Complex{T},S}}
const RealHermSymComplexSym{T<:Real,S} = Union{Hermitian{T,S},Symmetric{T,S},Symmetric{Complex{T},S}}
const SelfAdjoint = Union{Hermitian,Symmetric{<:Real}}

# What an element on the diagonal of a wrapper stands for, and the type of that.
symmetric(x, uplo::Symbol = :U) = x isa AbstractMatrix ? Symmetric(x, uplo) : x
hermitian(x, uplo::Symbol = :U) = x isa AbstractMatrix ? Hermitian(x, uplo) : convert(typeof(x), real(x))
symmetric_type(::Type{T}) where {T} = T <: AbstractMatrix ? Symmetric{eltype(T),T} : T
hermitian_type(::Type{T}) where {T} = T <: AbstractMatrix ? Hermitian{eltype(T),T} : T

for Wrapper in (:Symmetric, :Hermitian)
    @eval function $Wrapper(A::AbstractMatrix{T}, uplo::Symbol = A isa HermOrSym ? Symbol(A.uplo) : :U) where {T}
        A isa $Wrapper && A.uplo == char_uplo(uplo) && return A
        require_one_based_indexing(A)
        checksquare(A)
        return $Wrapper{T,typeof(A)}(A, char_uplo(uplo))
    end
    @eval map_storage(f, A::$Wrapper) = $Wrapper(f(A.data), Symbol(A.uplo))
end

mirror(::Symmetric) = transpose
mirror(::Hermitian) = adjoint

parent(A::HermOrSym) = A.data
size(A::HermOrSym) = size(A.data)
copy(A::HermOrSym) = map_storage(copy, A)
similar(A::HermOrSym, ::Type{T}) where {T} = map_storage(data -> similar(data, T), A)
AbstractMatrix{T}(A::HermOrSym) where {T} = map_storage(AbstractMatrix{T}, A)
Base.dataids(A::HermOrSym) = Base.dataids(A.data)
Base.unaliascopy(A::HermOrSym) = map_storage(Base.unaliascopy, A)

@inline function getindex(A::HermOrSym{T}, i::Int, j::Int) where {T}
    @boundscheck checkbounds(A, i, j)
    i == j && return convert(T, (A isa Hermitian ? hermitian : symmetric)(A.data[i, i], A.uplo == 'U' ? :U : :L))
    return (A.uplo == 'U') == (i < j) ? A.data[i, j] : convert(T, mirror(A)(A.data[j, i]))
end

function setindex!(A::HermOrSym, value, i::Int, j::Int)
    i == j ||
        throw(ArgumentError("Cannot set a non-diagonal index in a $(A isa Hermitian ? "Hermitian" : "symmetric") matrix"))
    A isa Hermitian && !isreal(value) &&
        throw(ArgumentError("Cannot set a diagonal entry in a Hermitian matrix to a nonreal value"))
    A.data[i, i] = value
    return A
end

function Base.fill!(A::HermOrSym, value)
    A isa Hermitian && !isreal(value) && throw(ArgumentError("cannot fill a Hermitian matrix with a nonreal value"))
    fill!(A.data, value)
    return A
end

for Wrapper in (:Symmetric, :Hermitian)
    @eval copyto!(dest::$Wrapper, source::$Wrapper) = (copyto!(dest.data, Matrix(source)); dest)
end

Base.one(A::HermOrSym) = rewrap(A, one(Matrix(A)))
Base.oneunit(A::HermOrSym) = rewrap(A, oneunit(Matrix(A)))
Base.real(A::HermOrSym) = eltype(A) <: Real ? A : map_storage(real, A)
Base.imag(A::HermOrSym) = A isa Symmetric ? map_storage(imag, A) : imag(Matrix(A))
Base.reverse(A::Union{HermOrSym,BandedMatrix}; dims = :) = reverse!(Matrix(A); dims)

adjoint(A::SelfAdjoint) = A
transpose(A::Union{Symmetric,Hermitian{<:Real}}) = A

# A dense matrix, known to have the symmetry of `A`, wrapped to say so.
rewrap(A::HermOrSym, dense::AbstractMatrix) = map_storage(Returns(dense), A)

-(A::HermOrSym) = map_storage(-, A)
conj(A::HermOrSym) = map_storage(conj, A)
*(x::Number, A::HermOrSym) = A isa Symmetric || x isa Real ? map_storage(data -> x * data, A) : x .* A
*(A::HermOrSym, x::Number) = A isa Symmetric || x isa Real ? map_storage(data -> data * x, A) : A .* x
/(A::HermOrSym, x::Number) = A isa Symmetric || x isa Real ? map_storage(data -> data / x, A) : A ./ x

for op in (:+, :-), Wrapper in (:Symmetric, :Hermitian)
    @eval $op(A::$Wrapper, B::$Wrapper) = (promote_shape(A, B); rewrap(A, broadcast($op, A, B)))
end

for op in (:+, :-), (Kind, Neutral) in ((HermOrSym, Union{Diagonal{<:Real},SymTridiagonal{<:Real}}),
                                        (Hermitian, Symmetric{<:Real}))
    @eval $op(A::$Kind, D::$Neutral) = (promote_shape(A, D); rewrap(A, broadcast($op, A, D)))
    @eval $op(D::$Neutral, A::$Kind) = (promote_shape(D, A); rewrap(A, broadcast($op, D, A)))
end

function equals_mirror(flip, A::AbstractMatrix)
    axes(A, 1) == axes(A, 2) || return false
    Base.has_offset_axes(A) && return A == flip(A)
    return all(j -> all(i -> A[i, j] == flip(A[j, i]), band_rows(A, j)), axes(A, 2))
end

"`issymmetric(A)` says whether `A` equals its transpose."
issymmetric(A::AbstractMatrix) = A isa Symmetric || equals_mirror(transpose, A)
issymmetric(x::Number) = x == x

"`ishermitian(A)` says whether `A` equals its adjoint."
ishermitian(A::AbstractMatrix) = A isa SelfAdjoint || equals_mirror(adjoint, A)
ishermitian(x::Number) = x == conj(x)

"`hermitianpart(A, uplo = :U)` is `(A + A') / 2`, as a `Hermitian` matrix."
hermitianpart(A::AbstractMatrix, uplo::Symbol = :U) = Hermitian((A + A') / 2, uplo)

hermitianpart(x::Number) = real(x)

"`hermitianpart!(A, uplo = :U)` is `hermitianpart`, stored in `A`."
hermitianpart!(A::AbstractMatrix, uplo::Symbol = :U) = Hermitian(copyto!(A, (A + A') / 2), uplo)

# Fills the other triangle from the triangle `uplo`.
function copytri!(A::AbstractMatrix, uplo::AbstractChar, conjugate::Bool = false)
    for j in 1:checksquare(A), i in 1:j-1
        from, to = uplo == 'U' ? ((i, j), (j, i)) : ((j, i), (i, j))
        A[to...] = conjugate ? adjoint(A[from...]) : transpose(A[from...])
    end
    return A
end
