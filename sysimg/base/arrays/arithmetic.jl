# Arithmetic on whole arrays that works element by element.

export conj!, kron, kron!

"`kron(A, B)` is the Kronecker product: a block `A[i, j] * B` for each element of `A`."
function kron end

"`kron!(C, A, B)` stores `kron(A, B)` in `C`."
function kron! end

# Like `broadcast`, except that an array of no dimensions stays an array.
@inline function broadcast_preserving_zero_d(f::F, arguments...) where {F}
    lazy = broadcasted(f, arguments...)
    result = materialize(lazy)
    return lazy isa Broadcast.Broadcasted && axes(lazy) === () ? fill!(similar(lazy, typeof(result)), result) : result
end

for f in (:-, :conj, :real, :imag)
    @eval $f(A::AbstractArray) = broadcast_preserving_zero_d($f, A)
end

for op in (:+, :-)
    @eval function $op(A::AbstractArray, B::AbstractArray)
        promote_shape(A, B)
        return broadcast_preserving_zero_d($op, A, B)
    end
end

+(A::AbstractArray) = eltype(A) <: Number ? A : broadcast(+, A)
*(A::AbstractMatrix) = A
*(x::Number, A::AbstractArray) = with_short_step(broadcast_preserving_zero_d(*, x, A))
*(A::AbstractArray, x::Number) = with_short_step(broadcast_preserving_zero_d(*, A, x))
/(A::AbstractArray, x::Number) = with_short_step(broadcast_preserving_zero_d(/, A, x))
\(x::Number, A::AbstractArray) = broadcast_preserving_zero_d(\, x, A)

# As in Julia, `3r` splits the step of a range anew and `3 .* r` does not, so their last digits may differ.
with_short_step(A) = A
with_short_step(r::PreciseRange{Float64}) = stepped_range(Float64, r.ref, r.step, r.len, r.offset)

conj(A::AbstractArray{<:Real}) = A
real(A::AbstractArray{<:Real}) = A
imag(A::AbstractArray{<:Real}) = zero(A)
reim(A::AbstractArray) = (real(A), imag(A))
isreal(A::AbstractArray) = eltype(A) <: Real || all(isreal, A)
iszero(A::AbstractArray) = all(iszero, A)

for f in (:float, :complex, :big)
    @eval $f(A::AbstractArray{T}) where {T} = isconcretetype(T) &&
        T <: Number ? convert(AbstractArray{$f(T)}, A) : map($f, A)
end

big(r::AbstractRange{<:Real}) = map(big(eltype(r)), r)

"`conj!(A)` replaces each element of `A` with its complex conjugate."
conj!(A::AbstractArray) = eltype(A) <: Real ? A : map!(conj, A, A)

function zero(A::AbstractArray{T}) where {T}
    T <: Union{Number,Missing} && T !== Missing && return fill!(similar(A, typeof(zero(T))), zero(T))
    return map(zero, A)
end

function identity_matrix(unit::T, A::AbstractMatrix) where {T}
    require_one_based_indexing(A)
    size(A, 1) == size(A, 2) || throw(DimensionMismatch("multiplicative identity defined only for square matrices"))
    result = fill!(similar(A, T), zero(unit))
    for i in axes(A, 1)
        result[i, i] = unit
    end
    return result
end

one(A::AbstractMatrix{T}) where {T} = identity_matrix(one(T), A)
oneunit(A::AbstractMatrix{T}) where {T} = identity_matrix(oneunit(T), A)
