# Generic code on an array whose indices do not start at one.
include("report.inc")

A = reshape(collect(1:24), 2, 3, 4)
M = [1 2 3; 4 5 6]
v = [3, 1, 2]


const Axis = Union{UnitRange,Base.IdentityUnitRange}

struct Shifted{T,N} <: AbstractArray{T,N}
    data::Array{T,N}
    by::NTuple{N,Int}
end
Base.size(a::Shifted) = size(a.data)
Base.axes(a::Shifted) = map((r, k) -> Base.IdentityUnitRange(r .+ k), axes(a.data), a.by)
Base.getindex(a::Shifted{T,N}, I::Vararg{Int,N}) where {T,N} = a.data[(I .- a.by)...]
Base.setindex!(a::Shifted{T,N}, x, I::Vararg{Int,N}) where {T,N} = (a.data[(I .- a.by)...] = x)
Base.similar(a::AbstractArray, ::Type{T}, ax::Tuple{Axis,Vararg{Axis}}) where {T} =
    Shifted(Array{T}(undef, length.(ax)), first.(ax) .- 1)
Base.similar(::Type{A}, ax::Tuple{Axis,Vararg{Axis}}) where {A<:AbstractArray} =
    Shifted(Array{eltype(A)}(undef, length.(ax)), first.(ax) .- 1)
@report let s = Shifted(copy(v), (-3,))
    (firstindex(s), s[-1], s[end], sum(s), findmax(s), (s .+ 1).by, map(-, s).data, sort(s).data, reverse(s).data,
     collect(s), s[-1:0], view(s, :)[-2], cumsum(s).data, s == v)
end
@report let s = Shifted(copy(M), (1, -1))
    (s[1], s[2, 0], s[:, 1].by, sum(s; dims=1).data, argmax(s), (s .* s).data, copy(s).by, permutedims(s).by,
     LinearIndices(s)[3, 0], [x for x in s].by, view(s, 3, :)[2])
end
