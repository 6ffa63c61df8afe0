# Linear algebra for any element type. Its methods of Base's functions, such as `*` and `\`, work without `using`.

"Products, norms and solutions of linear systems."
module LinearAlgebra

using Base: @propagate_inbounds, OneTo, promote_op, result_type, require_one_based_indexing
import Base: *, /, \, ^, adjoint, transpose, inv, kron, kron!, isapprox, isone, size, axes, getindex, setindex!, parent,
    similar,
    copy, vec, conj, strides, IndexStyle

Base.include_library_file(LinearAlgebra, "adjoint.jl")
Base.include_library_file(LinearAlgebra, "norms.jl")
Base.include_library_file(LinearAlgebra, "products.jl")
Base.include_library_file(LinearAlgebra, "solving.jl")

end
