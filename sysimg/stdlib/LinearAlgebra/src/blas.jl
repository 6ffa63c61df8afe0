# Loading OpenBLAS, calling Fortran routines, and the BLAS routines themselves.

"The Basic Linear Algebra Subprograms of OpenBLAS, for `Float32`, `Float64` and their complex types."
module BLAS

using ..LinearAlgebra: LinearAlgebra, BlasFloat, BlasReal, BlasComplex

export asum, axpy!, axpby!, blascopy!, dot, dotc, dotu, gemm, gemm!, gemv, gemv!, ger!, iamax, nrm2, scal, scal!, syrk!,
    trsm!
public get_num_threads, set_num_threads

const LIBRARY = "libopenblas.so.0"
# Packages that call routines themselves count on 64-bit integers, which is another build of the library.
const libblastrampoline = "libopenblas64.so.0"
const BlasInt = Int64
const RTLD_LAZY = 0x1
const RTLD_NOLOAD = 0x4

# The symbol of a routine in `libblastrampoline`, which adds no suffix.
macro blasfunc(name::Symbol)
    return QuoteNode(name)
end

open_library(flags) = ccall(:dlopen, Ptr{Cvoid}, (Cstring, Cint), LIBRARY, flags) != C_NULL

# OpenBLAS falls back to its slowest kernels on a processor that is newer than itself, so they are chosen by features.
function best_kernels()
    isfile("/proc/cpuinfo") || return nothing
    features = open("/proc/cpuinfo") do io
        line = Iterators.peel(Iterators.filter(startswith("flags"), eachline(io)))
        line === nothing ? String[] : split(line[1])
    end
    all(in(features), ("avx512f", "avx512dq", "avx512bw", "avx512vl")) && return "SkylakeX"
    return all(in(features), ("avx2", "fma")) ? "Haswell" : nothing
end

# Loads the library if need be. The loader remembers that, so nothing is kept that an image would preserve.
function is_available()
    open_library(RTLD_LAZY | RTLD_NOLOAD) && return true
    kernels = get(best_kernels, ENV, "OPENBLAS_CORETYPE")
    return withenv(() -> open_library(RTLD_LAZY), "OPENBLAS_CORETYPE" => kernels)
end

require_library() = is_available() || error("this needs $LIBRARY, which the Debian package libopenblas0 provides")

"`BLAS.get_num_threads()` is the number of threads that BLAS routines use."
get_num_threads() = (require_library(); Int(ccall((:openblas_get_num_threads, LIBRARY), Cint, ())))

"`BLAS.set_num_threads(n)` makes BLAS routines use `n` threads."
set_num_threads(n::Integer) = (require_library(); ccall((:openblas_set_num_threads, LIBRARY), Cvoid, (Cint,), n))

type_letter(T::Type) = T === Float32 ? :s : T === Float64 ? :d : T === ComplexF32 ? :c : :z

# Calls the routine `name` for elements of type `T`. Everything goes by reference, then the length of each character.
@generated function fortran(::Type{T}, ::Val{name}, arguments...) where {T,name}
    types = Any[A <: Integer ? Ref{Cint} : A <: Char ? Ref{UInt8} : A <: Number ? Ref{A} :
                A <: Ptr ? Ptr{Cvoid} : A <: Ref ? Ref{eltype(A)} : Ptr{eltype(A)} for A in arguments]
    values = Any[:(arguments[$i]) for i in eachindex(arguments)]
    characters = count(A -> A <: Char, arguments)
    routine = QuoteNode(Symbol(type_letter(T), name, :_))
    return quote
        require_library()
        ccall(($routine, LIBRARY), Cvoid, ($(types...), $(fill(Csize_t, characters)...)),
              $(values...), $(fill(1, characters)...))
    end
end

function leading_dimension(A::AbstractVecOrMat)
    stride(A, 1) == 1 || size(A, 1) <= 1 || error("matrix does not have contiguous columns")
    size(A, 2) <= 1 || stride(A, 2) >= size(A, 1) || error("matrix columns must be in ascending order in memory")
    return max(1, size(A, 1), size(A, 2) <= 1 ? 0 : stride(A, 2))
end

function increment(x::AbstractVector)
    stride(x, 1) > 0 || throw(ArgumentError("vector elements must be in ascending order in memory"))
    return stride(x, 1)
end

function operand_size(form::AbstractChar, A::AbstractVecOrMat)
    form in "NTC" || throw(ArgumentError("trans argument must be 'N', 'T' or 'C', got '$form'"))
    return form == 'N' ? (size(A, 1), size(A, 2)) : (size(A, 2), size(A, 1))
end

"`gemm!(tA, tB, α, A, B, β, C)` stores `α * A * B + β * C` in `C`. `tA` and `tB` are `'N'`, `'T'` or `'C'`."
function gemm!(a_form::AbstractChar, b_form::AbstractChar, α::Number, A::AbstractVecOrMat{T}, B::AbstractVecOrMat{T},
               β::Number, C::AbstractVecOrMat{T}) where {T<:BlasFloat}
    (m, k), (inner, n) = operand_size(a_form, A), operand_size(b_form, B)
    (k, m, n) == (inner, size(C, 1), size(C, 2)) ||
        throw(DimensionMismatch("A has size ($m,$k), B has size ($inner,$n), C has size $(size(C))"))
    fortran(T, Val(:gemm), a_form, b_form, m, n, k, T(α), A, leading_dimension(A), B, leading_dimension(B), T(β), C,
            leading_dimension(C))
    return C
end

"`gemm(tA, tB, [α,] A, B)` is `α * A * B`, with each operand read as for `gemm!`."
function gemm(a_form::AbstractChar, b_form::AbstractChar, α::Number, A::AbstractMatrix{T},
              B::AbstractMatrix{T}) where {T}
    return gemm!(a_form, b_form, α, A, B, 0, Matrix{T}(undef, operand_size(a_form, A)[1], operand_size(b_form, B)[2]))
end

gemm(a_form::AbstractChar, b_form::AbstractChar, A::AbstractMatrix, B::AbstractMatrix) = gemm(a_form, b_form, 1, A, B)

"`gemv!(tA, α, A, x, β, y)` stores `α * A * x + β * y` in `y`. `tA` is `'N'`, `'T'` or `'C'`."
function gemv!(form::AbstractChar, α::Number, A::AbstractVecOrMat{T}, x::AbstractVector{T}, β::Number,
               y::AbstractVector{T}) where {T<:BlasFloat}
    operand_size(form, A) == (length(y), length(x)) ||
        throw(DimensionMismatch("A has dimensions $(size(A)), X has length $(length(x)) and Y has length $(length(y))"))
    fortran(T, Val(:gemv), form, size(A, 1), size(A, 2), T(α), A, leading_dimension(A), x, increment(x), T(β), y,
            increment(y))
    return y
end

"`gemv(tA, [α,] A, x)` is `α * A * x`, with `A` read as for `gemv!`."
gemv(form::AbstractChar, α::Number, A::AbstractMatrix{T}, x::AbstractVector{T}) where {T} =
    gemv!(form, α, A, x, 0, zeros(T, operand_size(form, A)[1]))
gemv(form::AbstractChar, A::AbstractMatrix, x::AbstractVector) = gemv(form, 1, A, x)

# Operations on vectors are bound by memory, so the generic ones serve.
spaced(n::Integer, x::AbstractArray, step::Integer) = view(vec(x), range(1; step, length = n))

"`ger!(α, x, y, A)` adds `α * x * y'` to `A`."
ger!(α::Number, x::AbstractVector, y::AbstractVector, A::AbstractMatrix) = LinearAlgebra.mul!(A, x, y', α, true)

"`BLAS.axpy!(a, x, y)` replaces `y` with `a * x + y`."
axpy!(a::Number, x::AbstractArray, y::AbstractArray) = LinearAlgebra.axpy!(a, x, y)

"`BLAS.axpby!(a, x, b, y)` replaces `y` with `a * x + b * y`."
axpby!(a::Number, x::AbstractArray, b::Number, y::AbstractArray) = LinearAlgebra.axpby!(a, x, b, y)

"`blascopy!(n, x, incx, y, incy)` copies `n` evenly spaced elements of `x` to `y`."
blascopy!(n::Integer, x, x_step::Integer, y, y_step::Integer) = (copyto!(spaced(n, y, y_step), spaced(n, x, x_step)); y)

"`scal!([n,] a, x[, incx])` multiplies `x`, or `n` evenly spaced elements of it, by `a`."
scal!(a::Number, x::AbstractArray) = LinearAlgebra.rmul!(x, a)
scal!(n::Integer, a::Number, x::AbstractArray, step::Integer) = (scal!(a, spaced(n, x, step)); x)

"`scal([n,] a, x[, incx])` is `scal!` on a copy."
scal(a::Number, x::AbstractArray) = scal!(a, copy(x))
scal(n::Integer, a::Number, x::AbstractArray, step::Integer) = scal!(n, a, copy(x), step)

"`BLAS.dot(x, y)` is the inner product of two real vectors."
dot(x::AbstractArray{<:BlasReal}, y::AbstractArray{<:BlasReal}) = LinearAlgebra.dot(x, y)

"`dotc(x, y)` is the inner product of two complex vectors, with `x` conjugated."
dotc(x::AbstractArray, y::AbstractArray) = LinearAlgebra.dot(x, y)

"`dotu(x, y)` is the inner product of two complex vectors, with neither conjugated."
dotu(x::AbstractArray, y::AbstractArray) = LinearAlgebra.sum_of_products(*, x, y)

taxicab(x::Number) = abs(real(x)) + abs(imag(x))

"`nrm2(x)` is the Euclidean norm of `x`."
nrm2(x::AbstractArray) = LinearAlgebra.norm(x)

"`asum(x)` is the sum of the magnitudes of the real and imaginary parts of the elements of `x`."
asum(x::AbstractArray) = sum(taxicab, x; init = zero(real(eltype(x))))

"`iamax(x)` is the index of the first element for which `asum` is largest."
iamax(x::AbstractArray) = findmax(taxicab, vec(x))[2]

for f in (:dot, :dotc, :dotu)
    @eval $f(n::Integer, x, x_step::Integer, y, y_step::Integer) = $f(spaced(n, x, x_step), spaced(n, y, y_step))
end

for f in (:nrm2, :asum, :iamax)
    @eval $f(n::Integer, x, step::Integer) = $f(spaced(n, x, step))
end

Base.include_library_file(BLAS, "blas_structured.jl")

end
