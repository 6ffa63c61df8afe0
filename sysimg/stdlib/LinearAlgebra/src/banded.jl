# Square matrices that store only their main diagonal and perhaps its neighbours.

export Diagonal, Bidiagonal, Tridiagonal, SymTridiagonal

"`Diagonal(v)` is the matrix with the vector `v` on its diagonal. `Diagonal(A)` keeps the diagonal of a matrix."
struct Diagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    diag::V
end

Diagonal{T}(v::AbstractVector) where {T} = Diagonal(convert(AbstractVector{T}, v))
Diagonal{T}(::UndefInitializer, n::Integer) where {T} = Diagonal(Vector{T}(undef, n))
Diagonal(A::AbstractMatrix) = Diagonal(diag(A))
Diagonal{T}(A::AbstractMatrix) where {T} = Diagonal{T}(diag(A))

function check_band_length(main::AbstractVector, band::AbstractVector)
    length(band) == max(0, length(main) - 1) && return nothing
    throw(DimensionMismatch("an off-diagonal of length $(length(band)) does not fit a " *
                            "diagonal of length $(length(main))"))
end

# The vectors, converted to one type.
function common_bands(bands::AbstractVector...)
    T = Base.promote_eltype(bands...)
    converted = map(band -> convert(AbstractVector{T}, band), bands)
    return allequal(typeof, converted) ? converted : map(Vector{T}, converted)
end

"`Bidiagonal(dv, ev, uplo)` has the diagonal `dv`, and `ev` above it (`:U`) or below it (`:L`)."
struct Bidiagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    dv::V
    ev::V
    uplo::Char

    function Bidiagonal(main::AbstractVector, band::AbstractVector, uplo::Union{Symbol,AbstractChar})
        check_band_length(main, band)
        dv, ev = common_bands(main, band)
        return new{eltype(dv),typeof(dv)}(dv, ev, char_uplo(uplo))
    end
end

Bidiagonal(A::AbstractMatrix, uplo::Symbol) = Bidiagonal(diag(A), diag(A, uplo === :U ? 1 : -1), uplo)

"`Tridiagonal(dl, d, du)` has the diagonal `d`, `dl` below it and `du` above it."
struct Tridiagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    dl::V
    d::V
    du::V

    function Tridiagonal(below::AbstractVector, main::AbstractVector, above::AbstractVector)
        if !(length(below) == length(above) == max(0, length(main) - 1))
            throw(ArgumentError("cannot construct Tridiagonal from incompatible lengths of subdiagonal, diagonal and " *
                                "superdiagonal: ($(length(below)), $(length(main)), $(length(above)))"))
        end
        dl, d, du = common_bands(below, main, above)
        return new{eltype(d),typeof(d)}(dl, d, Base.unalias(dl, du))
    end
end

Tridiagonal(A::AbstractMatrix) = Tridiagonal(diag(A, -1), diag(A), diag(A, 1))

"`SymTridiagonal(dv, ev)` has the diagonal `dv`, and `ev` both above and below it."
struct SymTridiagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    dv::V
    ev::V

    function SymTridiagonal(main::AbstractVector, band::AbstractVector)
        used = length(band) == length(main) > 0 ? band[1:end-1] : band
        check_band_length(main, used)
        dv, ev = common_bands(main, used)
        return new{eltype(dv),typeof(dv)}(dv, ev)
    end
end

function SymTridiagonal(A::AbstractMatrix)
    diag(A, 1) == diag(A, -1) || throw(ArgumentError("matrix is not symmetric; cannot convert to SymTridiagonal"))
    return SymTridiagonal(diag(A), diag(A, 1))
end

const NarrowMatrix{T} = Union{Diagonal{T},Bidiagonal{T},Tridiagonal{T},SymTridiagonal{T}}

main_band(A::Diagonal) = A.diag
main_band(A::Union{Bidiagonal,SymTridiagonal}) = A.dv
main_band(A::Tridiagonal) = A.d

# The vector that holds the diagonal above the main one, or below it, if one does.
side_band(::Diagonal, above::Bool) = nothing
side_band(A::Bidiagonal, above::Bool) = above == (A.uplo == 'U') ? A.ev : nothing
side_band(A::Tridiagonal, above::Bool) = above ? A.du : A.dl
side_band(A::SymTridiagonal, above::Bool) = A.ev

function ==(A::NarrowMatrix{<:Number}, B::NarrowMatrix{<:Number})
    size(A) == size(B) || return false
    return all(A[i, j] == B[i, j] for j in axes(A, 2) for i in max(j - 1, 1):min(j + 1, size(A, 1)))
end

# The same kind of matrix, with `f` of each stored vector.
map_storage(f, A::Diagonal) = Diagonal(f(A.diag))
map_storage(f, A::Bidiagonal) = Bidiagonal(f(A.dv), f(A.ev), A.uplo)
map_storage(f, A::Tridiagonal) = Tridiagonal(f(A.dl), f(A.d), f(A.du))
map_storage(f, A::SymTridiagonal) = SymTridiagonal(f(A.dv), f(A.ev))

size(A::NarrowMatrix) = (length(main_band(A)), length(main_band(A)))
parent(A::Diagonal) = A.diag
Base.dataids(A::NarrowMatrix) = Base.dataids(main_band(A))

# A block of zeros has the height of the blocks in its row and the width of those in its column.
structural_zero(A::NarrowMatrix{T}, i::Int, j::Int) where {T} =
    T <: AbstractMatrix ? zeros(eltype(T), size(main_band(A)[i], 1), size(main_band(A)[j], 2)) : zero(T)

@inline function getindex(A::NarrowMatrix, i::Int, j::Int)
    @boundscheck checkbounds(A, i, j)
    i == j && return @inbounds main_band(A)[i]
    band = abs(i - j) == 1 ? side_band(A, i < j) : nothing
    return band === nothing ? structural_zero(A, i, j) : @inbounds band[min(i, j)]
end

@inline function setindex!(A::NarrowMatrix, value, i::Int, j::Int)
    @boundscheck checkbounds(A, i, j)
    band = i == j ? main_band(A) : abs(i - j) == 1 && !(A isa SymTridiagonal) ? side_band(A, i < j) : nothing
    band === nothing ? check_fixed_entry(A, value, i, j) : (band[min(i, j)] = value)
    return A
end

function check_fixed_entry(A::AbstractMatrix, value, i::Int, j::Int)
    value == A[i, j] && return nothing
    kind = nameof(typeof(A))
    place = A isa Diagonal ? "off-diagonal entry ($i, $j)" :
        kind in (:UpperTriangular, :UnitUpperTriangular) && i > j ?
            "index ($i, $j) in the lower triangular part of an $kind matrix" :
        kind in (:LowerTriangular, :UnitLowerTriangular) && i < j ?
            "index ($i, $j) in the upper triangular part of a $kind matrix" :
        "entry ($i, $j) of a $kind matrix"
    throw(ArgumentError("cannot set $place to a $(i == j ? "non-unit" : "nonzero") value ($value)"))
end

for flip in (:adjoint, :transpose)
    @eval begin
        flipped(::typeof($flip), v::AbstractVector) = eltype(v) <: $(flip === :adjoint ? Real : Number) ? v :
            map($flip, v)
        $flip(A::Union{Diagonal,SymTridiagonal}) = map_storage(v -> flipped($flip, v), A)
        $flip(A::Bidiagonal) = Bidiagonal(flipped($flip, A.dv), flipped($flip, A.ev), opposite(A.uplo))
        $flip(A::Tridiagonal) = Tridiagonal(flipped($flip, A.du), flipped($flip, A.d), flipped($flip, A.dl))
    end
end

function Base.show(io::IO, A::NarrowMatrix)
    print(io, nameof(typeof(A)), '(')
    join(io, (repr(part isa Char ? Symbol(part) :
                   part; context = io) for part in getfield.((A,), fieldnames(typeof(A)))), ", ")
    print(io, ')')
end
