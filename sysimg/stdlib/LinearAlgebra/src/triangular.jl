# Views of one triangle of a square matrix, and square views with one more diagonal.

export UpperTriangular, LowerTriangular, UnitUpperTriangular, UnitLowerTriangular, UpperHessenberg

abstract type AbstractTriangular{T} <: AbstractMatrix{T} end

for name in (:UpperTriangular, :LowerTriangular, :UnitUpperTriangular, :UnitLowerTriangular, :UpperHessenberg)
    Supertype = name === :UpperHessenberg ? :AbstractMatrix : :AbstractTriangular
    @eval begin
        struct $name{T,S<:AbstractMatrix{T}} <: $Supertype{T}
            data::S

            function $name(A::AbstractMatrix{T}) where {T}
                A isa $name && return A
                require_one_based_indexing(A)
                checksquare(A)
                return new{T,typeof(A)}(A)
            end
        end

        $name{T}(A::AbstractMatrix) where {T} = $name(convert(AbstractMatrix{T}, A))
        map_storage(f, A::$name) = $name(f(A.data))
    end
end

"`UpperTriangular(A)` is a view of `A` that reads as zero below the diagonal."
UpperTriangular
"`LowerTriangular(A)` is a view of `A` that reads as zero above the diagonal."
LowerTriangular
"`UnitUpperTriangular(A)` is a view of `A` that reads as one on the diagonal and zero below it."
UnitUpperTriangular
"`UnitLowerTriangular(A)` is a view of `A` that reads as one on the diagonal and zero above it."
UnitLowerTriangular
"`UpperHessenberg(A)` is a view of `A` that reads as zero below the first subdiagonal."
UpperHessenberg

const UnitTriangular = Union{UnitUpperTriangular,UnitLowerTriangular}
const UpperOrUnitUpperTriangular = Union{UpperTriangular,UnitUpperTriangular}
const LowerOrUnitLowerTriangular = Union{LowerTriangular,UnitLowerTriangular}
const MaskedMatrix = Union{UpperOrUnitUpperTriangular,LowerOrUnitLowerTriangular,UpperHessenberg}

parent(A::MaskedMatrix) = A.data
size(A::MaskedMatrix) = size(A.data)
Base.dataids(A::MaskedMatrix) = Base.dataids(A.data)

@inline is_stored(A::MaskedMatrix, i::Int, j::Int) = is_in_band(A, i, j) && !(A isa UnitTriangular && i == j)

@inline function getindex(A::MaskedMatrix, i::Int, j::Int)
    @boundscheck checkbounds(A, i, j)
    is_stored(A, i, j) && return @inbounds A.data[i, j]
    return i == j ? oneunit(eltype(A)) : eltype(A) <: Number ? zero(eltype(A)) : zero(A.data[i, j])
end

@inline function setindex!(A::MaskedMatrix, value, i::Int, j::Int)
    @boundscheck checkbounds(A, i, j)
    is_stored(A, i, j) ? (A.data[i, j] = value) : check_fixed_entry(A, value, i, j)
    return A
end

for flip in (:adjoint, :transpose), (Upper, Lower) in ((:UpperTriangular, :LowerTriangular),
                                                       (:UnitUpperTriangular, :UnitLowerTriangular))
    @eval $flip(A::$Upper) = $Lower($flip(A.data))
    @eval $flip(A::$Lower) = $Upper($flip(A.data))
end
