# `A'` and `transpose(A)`: lazy wrappers that swap rows and columns, and do the same to each element.

export Adjoint, Transpose, adjoint, transpose, adjoint!, transpose!, copy_adjoint!, copy_transpose!

"`Adjoint(A)`, or `A'`, is the conjugate transpose of a vector or matrix. It shares the elements of `A`."
struct Adjoint{T,S} <: AbstractMatrix{T}
    parent::S
end

"`Transpose(A)`, or `transpose(A)`, is a vector or matrix with rows and columns swapped. It shares the elements of `A`."
struct Transpose{T,S} <: AbstractMatrix{T}
    parent::S
end

flipped_eltype(flip, ::Type{T}) where {T} = T <: Union{Real,Complex} ? T : promote_op(flip, T)

Adjoint(A) = Adjoint{flipped_eltype(adjoint, eltype(A)),typeof(A)}(A)
Transpose(A) = Transpose{flipped_eltype(transpose, eltype(A)),typeof(A)}(A)

const AdjOrTrans{T,S} = Union{Adjoint{T,S},Transpose{T,S}}
const AdjOrTransAbsVec{T} = AdjOrTrans{T,<:AbstractVector}
const AdjOrTransAbsMat{T} = AdjOrTrans{T,<:AbstractMatrix}

wrapperop(::Adjoint) = adjoint
wrapperop(::Transpose) = transpose

adjoint(A::AbstractVecOrMat) = Adjoint(A)
adjoint(A::Adjoint) = A.parent
adjoint(A::Transpose{<:Real}) = A.parent
transpose(A::AbstractVecOrMat) = Transpose(A)
transpose(A::Transpose) = A.parent
transpose(A::Adjoint{<:Real}) = A.parent
conj(A::Adjoint{<:Number}) = transpose(A.parent)
conj(A::Transpose{<:Number}) = adjoint(A.parent)

parent(A::AdjOrTrans) = A.parent
size(A::AdjOrTrans) = (size(A.parent, 2), size(A.parent, 1))
axes(A::AdjOrTrans) = (axes(A.parent, 2), axes(A.parent, 1))
strides(A::Union{Adjoint{<:Real},Transpose{<:Number}}) = (stride(A.parent, 2), stride(A.parent, 1))
IndexStyle(::Type{<:AdjOrTransAbsVec}) = IndexLinear()
Base.elsize(::Type{<:Union{Adjoint{<:Real,P},Transpose{<:Number,P}}}) where {P} = Base.elsize(P)
Base.cconvert(::Type{Ptr{T}}, A::Union{Adjoint{<:Real},Transpose{<:Number}}) where {T} = Base.cconvert(Ptr{T}, A.parent)

vec(A::Union{Adjoint{<:Real,<:AbstractVector},Transpose{<:Number,<:AbstractVector}}) = A.parent
Base.dataids(A::AdjOrTrans) = Base.dataids(A.parent)
Base.unaliascopy(A::AdjOrTrans) = typeof(A)(Base.unaliascopy(A.parent))

@inline function getindex(A::AdjOrTransAbsVec{T}, i::Int) where {T}
    @boundscheck checkbounds(A, i)
    return wrapperop(A)(@inbounds A.parent[firstindex(A.parent)+i-1])::T
end

@inline function getindex(A::AdjOrTransAbsMat{T}, i::Int, j::Int) where {T}
    @boundscheck checkbounds(A, i, j)
    return wrapperop(A)(@inbounds A.parent[j, i])::T
end

@propagate_inbounds setindex!(A::AdjOrTransAbsVec, x, i::Int) =
    (A.parent[firstindex(A.parent)+i-1] = wrapperop(A)(x); A)
@propagate_inbounds setindex!(A::AdjOrTransAbsMat, x, i::Int, j::Int) = (A.parent[j, i] = wrapperop(A)(x); A)

AbstractMatrix{T}(A::AdjOrTrans) where {T} = wrapperop(A)(AbstractArray{flipped_eltype(wrapperop(A), T)}(A.parent))
similar(A::AdjOrTrans, ::Type{T}, dims::Dims) where {T} = similar(A.parent, T, dims)
similar(A::AdjOrTransAbsVec, ::Type{T}) where {T} = wrapperop(A)(similar(A.parent, flipped_eltype(wrapperop(A), T)))
copy(A::AdjOrTransAbsVec) = wrapperop(A)(copy(A.parent))
copy(A::AdjOrTransAbsMat) = Base.transpose_with!(wrapperop(A), similar(A), A.parent)

# A row stays a row when it is scaled, added to another row, or mapped with numbers as results.
as_row(flip, values::AbstractVector) = eltype(values) <: Number ? flip(map(flip, values)) : permutedims(values)

Base.map(f, A::AdjOrTransAbsVec) = as_row(wrapperop(A), map(f ∘ wrapperop(A), A.parent))
Base.map(f, A::AdjOrTransAbsVec, B::AdjOrTransAbsVec) = as_row(wrapperop(A), map(f, vec(A), vec(B)))
Broadcast.broadcast(f::F, A::AdjOrTransAbsVec) where {F} = map(f, A)
Base.:-(A::AdjOrTrans) = wrapperop(A)(-A.parent)
*(x::Number, A::AdjOrTransAbsVec) = wrapperop(A)(A.parent * wrapperop(A)(x))
*(A::AdjOrTransAbsVec, x::Number) = wrapperop(A)(wrapperop(A)(x) * A.parent)
\(x::Number, A::AdjOrTransAbsVec) = wrapperop(A)(A.parent / wrapperop(A)(x))
/(A::AdjOrTransAbsVec, x::Number) = wrapperop(A)(wrapperop(A)(x) \ A.parent)

for op in (:+, :-), Wrapper in (:Adjoint, :Transpose)
    @eval Base.$op(a::$Wrapper{<:Any,<:AbstractVector},
                   b::$Wrapper{<:Any,<:AbstractVector}) = wrapperop(a)($op(a.parent, b.parent))
end

getindex(A::AdjOrTransAbsVec, ::Colon, columns::Union{Colon,AbstractVector}) = wrapperop(A)(A.parent[columns])

for (Wrapper, flip) in ((:Adjoint, :adjoint), (:Transpose, :transpose))
    @eval function Base.hcat(row::$Wrapper{<:Any,<:AbstractVector},
                             others::Union{Number,$Wrapper{<:Any,<:AbstractVector}}...)
        return $flip(vcat(row.parent, map($flip, others)...))
    end
end

function Base.showarg(io::IO, A::AdjOrTrans, toplevel)
    print(io, wrapperop(A), '(')
    Base.showarg(io, A.parent, false)
    print(io, ')')
    toplevel && print(io, " with eltype ", eltype(A))
    return nothing
end

function Base.show(io::IO, A::AdjOrTransAbsVec)
    print(io, wrapperop(A), '(')
    show(io, A.parent)
    print(io, ')')
end

function flip_into!(flip, dest::AbstractVecOrMat, A::AbstractVecOrMat)
    (axes(dest, 1), axes(dest, 2)) == (axes(A, 2), axes(A, 1)) || throw(DimensionMismatch("transpose"))
    return Base.transpose_with!(flip, dest, Base.unalias(dest, A))
end

"`adjoint!(dest, A)` stores the conjugate transpose of `A` in `dest`."
adjoint!(dest::AbstractVecOrMat, A::AbstractVecOrMat) = flip_into!(adjoint, dest, A)

"`transpose!(dest, A)` stores the transpose of `A` in `dest`."
transpose!(dest::AbstractVecOrMat, A::AbstractVecOrMat) = flip_into!(transpose, dest, A)

"`copy_adjoint!(B, rows, columns, A, from_rows, from_columns)` stores the adjoint of a block of `A` in a block of `B`."
copy_adjoint!(B, rows, columns, A, from_rows, from_columns) =
    (adjoint!(view(B, rows, columns), view(A, from_rows, from_columns)); B)

"`copy_transpose!(B, rows, columns, A, from_rows, from_columns)` is like `copy_adjoint!`, without conjugating."
copy_transpose!(B, rows, columns, A, from_rows, from_columns) =
    (transpose!(view(B, rows, columns), view(A, from_rows, from_columns)); B)

# Copies a block of `A`, or of its transpose or adjoint if `form` is 'T' or 'C', to a block of `B`.
function copyto!(B::AbstractVecOrMat, rows::AbstractUnitRange{Int}, columns::AbstractUnitRange{Int}, form::AbstractChar,
                 A::AbstractVecOrMat, source_rows::AbstractUnitRange{Int}, source_columns::AbstractUnitRange{Int})
    B[rows, columns] = (form == 'N' ? A : form == 'T' ? transpose(A) : A')[source_rows, source_columns]
    return B
end
