# `Array`: its constructors, and direct methods for the indexing that programs do most.

export fill, zeros, ones

size(A::Array) = getfield(A, :size)
length(A::Array) = prod(getfield(A, :size))
axes(A::Array) = map(unchecked_oneto, getfield(A, :size))
axes(v::Vector) = (unchecked_oneto(length(v)),)
eachindex(A::Array) = unchecked_oneto(length(A))
eachindex(v::Vector) = unchecked_oneto(length(v))
firstindex(::Array) = 1
first(A::Array) = A[1]
last(A::Array) = A[length(A)]
sizeof(A::Array) = length(A) * elsize(A)

function size(A::Array{<:Any,N}, d::Integer) where {N}
    d < 1 && error("arraysize: dimension out of range")
    return d <= N ? getfield(getfield(A, :size), Int(d), false) : 1
end

# An array over the elements from `ref` on. The memory must hold that many.
@inline array_over(ref::MemoryRef{T}, dims::Dims{N}) where {T,N} = @_new(Array{T,N}, ref, dims)

# An array that keeps the elements and size that `A` has now, so that loops over it stay in bounds whatever they call.
snapshot(A::AbstractArray) = A
@inline snapshot(v::Vector) = array_over(v.ref, v.size)

@inline function checked_element_count(dims::Dims)
    count, invalid, empty = 1, false, false
    for n in dims
        count, overflowed = Checked.mul_with_overflow(count, n)
        n < 0 && throw_invalid_dimensions()
        invalid |= overflowed
        empty |= n == 0
    end
    invalid && !empty && throw_invalid_dimensions()
    return count
end

@noinline throw_invalid_dimensions() = throw(ArgumentError("invalid Array dimensions"))

@inline function Array{T,N}(::UndefInitializer, dims::Dims{N}) where {T,N}
    count = N == 1 ? dims[1] : checked_element_count(dims)
    return array_over(memoryrefnew(memorynew(Memory{T}, count)), dims)
end

Array{T,N}(::UndefInitializer, dims::NTuple{N,Integer}) where {T,N} = Array{T,N}(undef, map(Int, dims))
Array{T,N}(::UndefInitializer, dims::Vararg{Integer,N}) where {T,N} = Array{T,N}(undef, dims)
Array{T}(::UndefInitializer, dims::NTuple{N,Integer}) where {T,N} = Array{T,N}(undef, dims)
Array{T}(::UndefInitializer, dims::Vararg{Integer,N}) where {T,N} = Array{T,N}(undef, dims)
Array{T,N}(filler::Union{Nothing,Missing}, dims...) where {T,N} = fill!(Array{T,N}(undef, dims...), filler)
Array{T}(filler::Union{Nothing,Missing}, dims...) where {T} = fill!(Array{T}(undef, dims...), filler)
Vector() = Vector{Any}()
Vector(::UndefInitializer, n::Integer) = Vector{Any}(undef, n)
Matrix(::UndefInitializer, rows::Integer, columns::Integer) = Matrix{Any}(undef, rows, columns)

Array{T,N}(A::AbstractArray{<:Any,N}) where {T,N} = copyto_axcheck!(Array{T,N}(undef, size(A)), A)
Array{T}(A::AbstractArray{<:Any,N}) where {T,N} = Array{T,N}(A)
Array(A::AbstractArray{T,N}) where {T,N} = Array{T,N}(A)
(::Type{Array{T,N} where T})(A::AbstractArray{S,N}) where {S,N} = Array{S,N}(A)
AbstractArray(A::AbstractArray{T,N}) where {T,N} = AbstractArray{T,N}(A)
AbstractArray{T}(A::AbstractArray{<:Any,N}) where {T,N} = AbstractArray{T,N}(A)
AbstractArray{T,N}(A::AbstractArray{<:Any,N}) where {T,N} = copyto_axcheck!(similar(A, T), A)

convert(::Type{T}, A::AbstractArray) where {T<:Array} = A isa T ? A : T(A)::T
convert(::Type{AbstractArray{T}}, A::AbstractArray) where {T} = A isa AbstractArray{T} ? A : AbstractArray{T}(A)
convert(::Type{AbstractArray{T,N}}, A::AbstractArray{<:Any,N}) where {T,N} =
    A isa AbstractArray{T,N} ? A : AbstractArray{T,N}(A)

function promote_rule(::Type{Array{A,N}}, ::Type{Array{B,N}}) where {A,B,N}
    T = promote_type(A, B)
    return T === A || T === B ? Array{T,N} : Array{<:Any,N}
end

similar(A::Array{T,N}) where {T,N} = Array{T,N}(undef, size(A))
similar(A::Array{<:Any,N}, ::Type{T}) where {T,N} = Array{T,N}(undef, size(A))

"`fill(x, dims...)` makes an array in which every element is the same value `x`."
fill(value, dims::DimOrInd...) = fill(value, dims)
fill(value, dims::Tuple{Vararg{Union{Integer,OneTo}}}) = fill!(Array{typeof(value)}(undef, to_shape(dims)), value)
fill(value, dims::Tuple{Vararg{DimOrInd}}) = fill!(similar(Array{typeof(value)}, dims), value)

"`zeros([T,] dims...)` makes an array of zeros of type `T`, by default `Float64`."
function zeros end

"`ones([T,] dims...)` makes an array of ones of type `T`, by default `Float64`."
function ones end

for (maker, element) in ((:zeros, :zero), (:ones, :one))
    @eval begin
        $maker(dims::DimOrInd...) = $maker(Float64, dims)
        $maker(dims::Tuple{Vararg{DimOrInd}}) = $maker(Float64, dims)
        $maker(::Type{T}, dims::DimOrInd...) where {T} = $maker(T, dims)
        $maker(::Type{T}, dims::Tuple{Vararg{DimOrInd}}) where {T} = fill!(similar(Array{T}, dims), $element(T))
        $maker(::Type{T}, dims::Tuple{Vararg{Union{Integer,OneTo}}}) where {T} =
            fill!(Array{T}(undef, to_shape(dims)), $element(T))
    end
end

@inline function element_ref(A::Matrix, i::Int, j::Int)
    dims = getfield(A, :size)
    rows = getfield(dims, 1)
    @boundscheck and_int(ult_int(sub_int(i, 1), rows), ult_int(sub_int(j, 1), getfield(dims, 2))) ||
        throw_boundserror(A, (i, j))
    return memoryrefnew(getfield(A, :ref), add_int(i, mul_int(sub_int(j, 1), rows)), false)
end

@inline function element_ref(A::Array{<:Any,3}, i::Int, j::Int, k::Int)
    rows, columns, pages = getfield(A, :size)
    @boundscheck (ult_int(i - 1, rows) & ult_int(j - 1, columns) & ult_int(k - 1, pages)) ||
        throw_boundserror(A, (i, j, k))
    return memoryrefnew(getfield(A, :ref), i + rows * (j - 1 + columns * (k - 1)), false)
end

@propagate_inbounds getindex(A::Matrix, i::Int, j::Int) = memoryrefget(element_ref(A, i, j), :not_atomic, false)
@propagate_inbounds getindex(A::Array{<:Any,3}, i::Int, j::Int, k::Int) =
    memoryrefget(element_ref(A, i, j, k), :not_atomic, false)
@propagate_inbounds getindex(A::Array, i::Integer) = A[to_index(A, i)]
@propagate_inbounds getindex(A::Array, index::CartesianIndex) = A[index.I...]

@propagate_inbounds function setindex!(A::Matrix{T}, value, i::Int, j::Int) where {T}
    element = value isa T ? value : convert(T, value)
    memoryrefset!(element_ref(A, i, j), element, :not_atomic, false)
    return A
end

@propagate_inbounds function setindex!(A::Array{T,3}, value, i::Int, j::Int, k::Int) where {T}
    element = value isa T ? value : convert(T, value)
    memoryrefset!(element_ref(A, i, j, k), element, :not_atomic, false)
    return A
end

@propagate_inbounds setindex!(A::Array, value, i::Integer) = setindex!(A, value, to_index(A, i))
@propagate_inbounds setindex!(A::Array, value, index::CartesianIndex) = setindex!(A, value, index.I...)

@inline function getindex(A::Array{T}, r::Union{UnitRange{Int},OneTo{Int}}) where {T}
    @boundscheck checkbounds(A, r)
    return unsafe_copyto!(Vector{T}(undef, length(r)), 1, A, first(r), length(r))
end

getindex(A::Array, ::Colon) = A[1:length(A)]

@inline function setindex!(A::Array{T}, values::Array{T}, r::UnitRange{Int}) where {T}
    @boundscheck checkbounds(A, r)
    length(values) == length(r) || throw_setindex_mismatch(values, (length(r),))
    return unsafe_copyto!(A, first(r), values, 1, length(r))
end

isassigned(A::Array, i::Int) =
    1 <= i <= length(A) && memoryref_isassigned(memoryrefnew(A.ref, i, false), :not_atomic, false)
