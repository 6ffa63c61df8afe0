# Arrays whose indices end at the largest integer, or start near the smallest, print whole.
struct Shifted{N} <: AbstractArray{Int,N}
    parent::Array{Int,N}
    starts::NTuple{N,Int}
end
Base.size(A::Shifted) = size(A.parent)
Base.axes(A::Shifted) = map((n, start) -> Base.IdentityUnitRange(start:start+(n-1)), size(A), A.starts)
Base.getindex(A::Shifted{N}, I::Vararg{Int,N}) where {N} = A.parent[(I .- A.starts .+ 1)...]

for start in (typemax(Int) - 2, typemin(Int) + 1)
    for A in (Shifted([1, 2, 3], (start,)), Shifted([1 2 3; 4 5 6], (start, start)))
        println(A)
        display(A)
    end
end
println(repr(Shifted(collect(1:30), (typemax(Int) - 29,)); context = :limit => true))
