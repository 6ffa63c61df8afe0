# Wrappers that have only the documented interface of their kind, for testing that code relies on nothing more.

"`GenericString(s)`: a string that is no `String`."
struct GenericString <: AbstractString
    string::AbstractString
end
Base.ncodeunits(s::GenericString) = ncodeunits(s.string)::Int
Base.codeunit(s::GenericString) = codeunit(s.string)
Base.codeunit(s::GenericString, i::Integer) = codeunit(s.string, i)
Base.isvalid(s::GenericString, i::Integer) = isvalid(s.string, i)::Bool
Base.iterate(s::GenericString, i::Integer = 1) = iterate(s.string, i)

"`GenericSet(set)`: a set that is no `Set`."
struct GenericSet{T} <: AbstractSet{T}
    s::AbstractSet{T}
end

"`GenericDict(dict)`: a dictionary that is no `Dict`."
struct GenericDict{K,V} <: AbstractDict{K,V}
    s::AbstractDict{K,V}
end

Base.length(wrapper::Union{GenericSet,GenericDict}) = length(wrapper.s)
Base.iterate(wrapper::Union{GenericSet,GenericDict}, state...) = iterate(wrapper.s, state...)
Base.in(x, set::GenericSet) = x in set.s
Base.get(dict::GenericDict, key, default) = get(dict.s, key, default)
Base.setindex!(dict::GenericDict, value, key) = (dict.s[key] = value; dict)
Base.pop!(dict::GenericDict, key) = pop!(dict.s, key)

"`GenericArray(array)`: an array that is no `Array`."
struct GenericArray{T,N} <: AbstractArray{T,N}
    a::Array{T,N}
end
GenericArray{T}(initializer::UndefInitializer, dims...) where {T} = GenericArray(Array{T}(initializer, dims...))
Base.size(array::GenericArray) = size(array.a)
Base.getindex(array::GenericArray, indices::Int...) = array.a[indices...]
Base.setindex!(array::GenericArray, value, indices::Int...) = (array.a[indices...] = value; array)
Base.similar(array::GenericArray, ::Type{T}, dims::Dims) where {T} = GenericArray(similar(array.a, T, dims))

"`GenericOrder(x)`: a value that has `isless` and no other comparison."
struct GenericOrder{T}
    val::T
end
Base.isless(a::GenericOrder, b::GenericOrder) = isless(a.val, b.val)
