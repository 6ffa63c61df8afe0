# A field may mention an ever larger instance of its own struct.
struct InTuple{T}; x::Tuple{InTuple{Tuple{T}}}; end
struct InPointer{T}; x::Ptr{InPointer{Tuple{T}}}; n::T; end
struct InVector{T}; x::Pair{T,Vector{InVector{Vector{T}}}}; end
mutable struct InOption{T}; x::Union{Nothing,Some{InOption{Some{T}}}}; y::NTuple{2,Union{Nothing,InOption{Tuple{T}}}}; end

for S in (InTuple, InPointer, InVector, InOption)
    println(sizeof(S{Int}), " ", isbitstype(S{Int}), " ", fieldtype(S{Int}, 1))
end
inner(v) = v.x.second[1].x.first
value = InVector{Int}(1 => [InVector{Vector{Int}}([2] => InVector{Vector{Vector{Int}}}[])])
println(unique(inner(value) for _ in 1:1000))
