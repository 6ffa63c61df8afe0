# Rotations in the plane of two coordinates.

export givens

struct Givens{T}
    i1::Int
    i2::Int
    c::T
    s::T
end

# `(c, s, r)` with a real `c`, such that `[c s; -conj(s) c] * [f, g] == [r, 0]`.
function givensAlgorithm(f::T, g::T) where {T<:Number}
    iszero(g) && return (one(real(T)), zero(T), f)
    iszero(f) && return (zero(real(T)), T <: Real ? one(T) : sign(conj(g)), T <: Real ? g : T(abs(g)))
    r = hypot(f, g) * (T <: Real && abs(f) <= abs(g) ? one(T) : sign(f))
    return (real(f / r), conj(g / r), r)
end

"""
`givens(f, g, i1, i2)` gives `(G, r)`: the rotation `G` turns a vector with `f` at `i1` and `g` at `i2` into one with
`r` and zero there. `givens(x, i1, i2)` and `givens(A, i1, i2, j)` take `f` and `g` from a vector or a column.
"""
function givens(f::Number, g::Number, i1::Integer, i2::Integer)
    i1 == i2 && throw(ArgumentError("Indices must be distinct."))
    c, s, r = givensAlgorithm(promote(float(f), float(g))...)
    return (Givens{typeof(s)}(minmax(i1, i2)..., c, i1 < i2 ? s : -conj(s)), r)
end

givens(x::AbstractVector, i1::Integer, i2::Integer) = givens(x[i1], x[i2], i1, i2)
givens(A::AbstractMatrix, i1::Integer, i2::Integer, j::Integer) = givens(A[i1, j], A[i2, j], i1, i2)

getindex(G::Givens{T}, i::Integer, j::Integer) where {T} =
    i == j ? (i in (G.i1, G.i2) ? G.c : one(T)) : (i, j) == (G.i1, G.i2) ? G.s : (j, i) == (G.i1, G.i2) ? -G.s' : zero(T)
adjoint(G::Givens) = Givens(G.i1, G.i2, G.c, -G.s)

function lmul!(G::Givens, A::AbstractVecOrMat)
    rotate!(view(A, G.i1, :), view(A, G.i2, :), G.c, G.s)
    return A
end

rmul!(A::AbstractMatrix, G::Givens) = lmul!(G', A')'
*(G::Givens{T}, A::AbstractVecOrMat) where {T} = lmul!(G, Array{promote_type(T, eltype(A))}(A))
*(A::AbstractMatrix, G::Givens{T}) where {T} = rmul!(Array{promote_type(T, eltype(A))}(A), G)
