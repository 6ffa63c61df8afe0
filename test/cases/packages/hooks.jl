# Functions of Base and LinearAlgebra that are not exported, and that packages extend or call all the same.
using LinearAlgebra

struct Duo end
Base.iterate(::Duo, i = 1) = i > 2 ? nothing : (i, i + 1)
Iterators.flatten_iteratorsize(::Base.HasShape, ::Type{Duo}) = Base.HasLength()
Iterators.flatten_length(f, ::Type{Duo}) = 2 * length(f.it)
println(length(Iterators.flatten([Duo(), Duo(), Duo()])))

println(Base.rdims(Val(2), axes(zeros(2, 3, 4))), Base.rdims(Val(2), axes(zeros(2))))
println(Base.index_dimsum(1, 1:2, ones(Int, 2, 2)), " ", Base._typed_hcat(Float64, [[1], [2]]))
println(Hermitian([1 im; -im 1]) isa LinearAlgebra.RealHermSymComplexHerm{Int})
println(LinearAlgebra.hermitian(1 + 2im, :U), " ", typeof(convert(AbstractArray{Float64}, [1, 2]')))

A = [cis(i * j / 7) / (i + j) for i in 1:25, j in 1:25]
println(ishermitian(A * A'))

platform = Base.BinaryPlatforms.Platform("x86_64", "linux")
println(platform["libc"], " ", Base.BinaryPlatforms.wordsize(platform))
