# Linear algebra. Large problems in machine floats go to OpenBLAS, which is loaded on first use, and all others to
# generic code. The methods of Base's functions, such as `*` and `\`, work without `using`.

"Special kinds of matrix, products, norms, factorizations and solutions of linear systems."
module LinearAlgebra

using Base: @propagate_inbounds, OneTo, promote_op, result_type, require_one_based_indexing
import Base: +, -, *, /, \, ^, ==, adjoint, transpose, inv, kron, kron!, isapprox, isone, size, axes, getindex,
    setindex!, parent, similar, copy, copyto!, convert, vec, conj, strides, getproperty, propertynames, iterate,
    IndexStyle, Matrix, Array, AbstractMatrix

export BLAS, LAPACK, /, \, convert, copyto!
public AbstractTriangular, Givens, checksquare, fillstored!, haszero, hermitian, hermitian_type, isbanded, matprod_dest,
    peakflops, symmetric, symmetric_type, zeroslike

const BlasReal = Union{Float32,Float64}
const BlasComplex = Union{ComplexF32,ComplexF64}
const BlasFloat = Union{BlasReal,BlasComplex}

for file in ("exceptions", "blas", "lapack", "adjoint", "banded", "triangular", "structure", "symmetric",
             "uniform_scaling", "diagonals", "norms", "products", "solving", "lu", "cholesky", "indefinite", "qr",
             "givens", "svd", "eigen", "schur", "matrix_functions", "scalars", "helpers")
    Base.include_library_file(LinearAlgebra, file * ".jl")
end

end
