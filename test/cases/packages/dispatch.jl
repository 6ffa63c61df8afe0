# What libraries with many constructors and index types ask of dispatch and of the type lattice.
struct Grid{T,N,M} end
kind(::Type{Grid{T,N,N}}) where {T,N} = :square
kind(::Type{Grid{T,N,1}}) where {T,N} = :flat
println(kind.((Grid{Int,1,1}, Grid{Int,2,2}, Grid{Int,2,1})))

println(typeintersect(Type{Grid{T,N,M}} where {T,N,M}, Type{Grid{T,N}} where {T,N}))
println(typeintersect(Type{Grid{T}} where T, Type{Grid{T,N}} where {T,N}))
println(typejoin(DataType, UnionAll), " ", eltype(Dict(1 => Int, 2 => Vector)))

struct Pick <: AbstractVector{Int} end
Base.to_indices(A, I::Tuple{Vararg{Union{Integer,CartesianIndex,Pick}}}) = error("not for scalars")
grid = reshape(1:8, 2, 2, 2)
println(grid[2, CartesianIndex(1, 2)], " ", grid[0x1, 0x2, 0x2], " ", vec(sum(collect(grid); dims = 2)))
