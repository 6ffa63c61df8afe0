# Vectors and matrices that store only some of their elements. All the others are zero.

"Sparse vectors and matrices."
module SparseArrays

using LinearAlgebra
using LinearAlgebra: AbstractTriangular, AdjOrTrans, NarrowMatrix, band_rows, check_inner_dimensions, check_same_rows,
    checksquare, product_eltype, rescale!, scaled, wrapperop
using Random: AbstractRNG, default_rng
import Base: +, -, *, ==, size, getindex, setindex!, similar, copy, copyto!, convert, Array

for file in ("storage", "construction", "indexing", "rearranging", "elementwise", "products", "solving", "show")
    Base.include_library_file(SparseArrays, file * ".jl")
end

end
