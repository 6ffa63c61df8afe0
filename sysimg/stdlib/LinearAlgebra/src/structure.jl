# What all matrices with a band of possibly nonzero diagonals share. Operations ask only how wide the band is, and make
# their result of the narrowest kind that holds it.

const BandedMatrix = Union{NarrowMatrix,MaskedMatrix}

# A width that stands for all the diagonals on one side. Sums of a few of them do not overflow.
const UNBOUNDED = typemax(Int) >> 3

# How many diagonals below and above the main one may be nonzero.
bandwidths(::AbstractVecOrMat) = (UNBOUNDED, UNBOUNDED)
bandwidths(::Diagonal) = (0, 0)
bandwidths(A::Bidiagonal) = A.uplo == 'U' ? (0, 1) : (1, 0)
bandwidths(::Union{Tridiagonal,SymTridiagonal}) = (1, 1)
bandwidths(::UpperOrUnitUpperTriangular) = (0, UNBOUNDED)
bandwidths(::LowerOrUnitLowerTriangular) = (UNBOUNDED, 0)
bandwidths(::UpperHessenberg) = (1, UNBOUNDED)

@inline is_in_band(A::AbstractMatrix, i::Integer, j::Integer) = -bandwidths(A)[1] <= j - i <= bandwidths(A)[2]
@inline band_rows(A::AbstractVecOrMat, j::Int) = max(1, j - bandwidths(A)[2]):min(size(A, 1), j + bandwidths(A)[1])
@inline band_columns(A::AbstractVecOrMat, i::Int) = max(1, i - bandwidths(A)[1]):min(size(A, 2), i + bandwidths(A)[2])

# The `n` by `n` matrix with `element(i, j)` in the given band.
@inline function banded_from(element::F, n::Int, lower::Int, upper::Int, symmetric::Bool) where {F}
    if lower > 1 || upper > 1
        dense = [element(i, j) for i in 1:n, j in 1:n]
        return lower == 0 ? UpperTriangular(dense) : upper == 0 ? LowerTriangular(dense) : dense
    end
    main = [element(i, i) for i in 1:n]
    lower == upper == 0 && return Diagonal(main)
    above() = eltype(main)[element(i, i + 1) for i in 1:n-1]
    below() = eltype(main)[element(i + 1, i) for i in 1:n-1]
    lower == 0 && return Bidiagonal(main, above(), 'U')
    upper == 0 && return Bidiagonal(main, below(), 'L')
    return symmetric ? SymTridiagonal(main, above()) : Tridiagonal(below(), main, above())
end

copy(A::BandedMatrix) = map_storage(copy, A)
similar(A::BandedMatrix, ::Type{T}) where {T} = map_storage(part -> similar(part, T), A)
AbstractMatrix{T}(A::BandedMatrix) where {T} = map_storage(part -> AbstractArray{T}(part), A)
Base.zero(A::BandedMatrix) = broadcast(zero, A)
Base.one(A::BandedMatrix) = zero(A) + one(eltype(A)) * I
Base.one(A::UnitTriangular) = map_storage(Returns(one(Matrix(A))), A)
Base.oneunit(A::UnitTriangular) = one(A)
Base.map(f, A::BandedMatrix) = broadcast(f, A)
Base.permutedims(A::NarrowMatrix{<:Number}) = transpose(A)
Base.unaliascopy(A::BandedMatrix) = map_storage(Base.unaliascopy, A)
Base.sum(A::NarrowMatrix) = sum(j -> sum(i -> A[i, j], band_rows(A, j)), axes(A, 2); init = zero(eltype(A)))

# Other matrices of the same kind convert, as when they are stored in an array of that kind.
for Kind in (:Diagonal, :Tridiagonal, :SymTridiagonal, :UpperTriangular, :LowerTriangular, :UnitUpperTriangular,
             :UnitLowerTriangular, :UpperHessenberg)
    @eval function convert(::Type{M}, A::AbstractMatrix) where {M<:$Kind}
        A isa M && return A
        B = $Kind(A isa Union{$Kind,NarrowMatrix} && $Kind <: NarrowMatrix ? A : Matrix(A))
        A isa $Kind || B == A || throw(ArgumentError(string("matrix cannot be represented as ", $(String(Kind)))))
        return B isa M ? B : map_storage(part -> Array{eltype(M)}(part), B)::M
    end
end

function Bidiagonal(A::AbstractMatrix)
    isbanded(A, 0, 1) || isbanded(A, -1, 0) || throw(ArgumentError("matrix cannot be represented as Bidiagonal"))
    return A isa Bidiagonal ? A : Bidiagonal(A, istriu(A) ? :U : :L)
end

for Kind in (:Bidiagonal, :Tridiagonal, :SymTridiagonal)
    @eval $Kind{T}(parts...) where {T} = map_storage(part -> convert(AbstractVector{T}, part), $Kind(parts...))
end

"`LinearAlgebra.fillstored!(A, x)` sets each entry that `A` stores to `x`."
fillstored!(A::AbstractArray, x) = fill!(A, x)
fillstored!(A::NarrowMatrix, x) = (map_storage(part -> fill!(part, x), A); A)
fillstored!(A::MaskedMatrix, x) = (foreach(i -> is_stored(A, i[1], i[2]) && (A[i] = x), CartesianIndices(A)); A)

"`LinearAlgebra.haszero(T)` says whether the type `T` has a zero."
haszero(::Type{T}) where {T} = T <: Number && isconcretetype(T)

"`LinearAlgebra.zeroslike(M, sizes)` is a matrix of zeros that may stand beside matrices of type `M`."
zeroslike(::Type{M}, sizes::Tuple) where {M<:AbstractMatrix} = zeros(eltype(M), sizes)

const Scalable = Union{NarrowMatrix,UpperTriangular{<:Number},LowerTriangular{<:Number},UpperHessenberg{<:Number}}

-(A::Scalable) = map_storage(-, A)
*(x::Number, A::Scalable) = map_storage(part -> x * part, A)
*(A::Scalable, x::Number) = map_storage(part -> part * x, A)
/(A::Scalable, x::Number) = map_storage(part -> part / x, A)
\(x::Number, A::Scalable) = map_storage(part -> x \ part, A)

# The same matrix, with its diagonal of ones stored.
with_diagonal(A::UnitTriangular) = (A isa UnitUpperTriangular ? UpperTriangular : LowerTriangular)(Matrix(A))

-(A::UnitTriangular) = -with_diagonal(A)
*(x::Number, A::UnitTriangular) = x * with_diagonal(A)
*(A::UnitTriangular, x::Number) = with_diagonal(A) * x
/(A::UnitTriangular, x::Number) = with_diagonal(A) / x
+(A::Diagonal, B::Diagonal) = Diagonal(A.diag + B.diag)
-(A::Diagonal, B::Diagonal) = Diagonal(A.diag - B.diag)

function Base.replace_in_print_matrix(A::BandedMatrix, i::Integer, j::Integer, text::AbstractString)
    return is_in_band(A, i, j) ? text : Base.replace_with_centered_mark(text)
end

# A broadcast keeps the structure if it maps the zeros outside every band to zero.
struct BandedStyle <: Broadcast.AbstractArrayStyle{2} end

BandedStyle(::Val{N}) where {N} = N <= 2 ? BandedStyle() : Broadcast.DefaultArrayStyle{N}()
Broadcast.BroadcastStyle(::Type{<:BandedMatrix}) = BandedStyle()

const SingleValue = Union{Number,Ref,AbstractArray{<:Any,0}}

# The value of a broadcast over matrices of numbers and single values, at a place where all those matrices are zero.
value_at_zeros(x::SingleValue) = x[]
value_at_zeros(A::AbstractArray) = zero(eltype(A))
value_at_zeros(bc::Broadcast.Broadcasted) = bc.f(map(value_at_zeros, bc.args)...)

preserves_zeros(bc::Broadcast.Broadcasted) = (value = value_at_zeros(bc); value isa Number && iszero(value))

function copy(bc::Broadcast.Broadcasted{BandedStyle})
    matrices = filter(x -> !(x isa SingleValue), Broadcast.leaves(bc))
    if all(A -> A isa BandedMatrix && eltype(A) <: Number && axes(A) == axes(bc), matrices) && preserves_zeros(bc)
        lower, upper = mapreduce(bandwidths, (a, b) -> map(max, a, b), matrices)
        symmetric = all(A -> A isa Union{Diagonal,SymTridiagonal}, matrices)
        return banded_from((i, j) -> bc[i, j], size(bc)[1], lower, upper, symmetric)
    end
    return copy(Broadcast.Broadcasted(Broadcast.DefaultArrayStyle{2}(), bc.f, bc.args, bc.axes))
end
