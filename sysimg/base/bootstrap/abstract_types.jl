# The abstract collection types and their aliases, so that any area can name them in a signature.

export AbstractVector, AbstractMatrix, AbstractVecOrMat, DenseVector, DenseMatrix, DenseVecOrMat, Vector, Matrix,
    VecOrMat, AbstractRange, OrdinalRange, AbstractUnitRange, AbstractDict, AbstractSet, Dims, Colon, :, Missing,
    missing, eltype, isempty

"`AbstractVector{T}` is any one-dimensional array of `T`."
const AbstractVector{T} = AbstractArray{T,1}
"`AbstractMatrix{T}` is any two-dimensional array of `T`."
const AbstractMatrix{T} = AbstractArray{T,2}
"`AbstractVecOrMat{T}` is an `AbstractVector{T}` or an `AbstractMatrix{T}`."
const AbstractVecOrMat{T} = Union{AbstractVector{T},AbstractMatrix{T}}
"`DenseVector{T}` is a one-dimensional `DenseArray`."
const DenseVector{T} = DenseArray{T,1}
"`DenseMatrix{T}` is a two-dimensional `DenseArray`."
const DenseMatrix{T} = DenseArray{T,2}
"`DenseVecOrMat{T}` is a `DenseVector{T}` or a `DenseMatrix{T}`."
const DenseVecOrMat{T} = Union{DenseVector{T},DenseMatrix{T}}
"`Vector{T}` is a one-dimensional `Array`, which can grow and shrink."
const Vector{T} = Array{T,1}
"`Matrix{T}` is a two-dimensional `Array`."
const Matrix{T} = Array{T,2}
"`VecOrMat{T}` is a `Vector{T}` or a `Matrix{T}`."
const VecOrMat{T} = Union{Vector{T},Matrix{T}}

"`Dims{N}` is the size of an `N`-dimensional array: a tuple of `Int`s."
const Dims{N} = NTuple{N,Int}
const DimsInteger{N} = NTuple{N,Integer}

"`AbstractRange{T}` is the supertype of vectors of evenly spaced values."
abstract type AbstractRange{T} <: AbstractArray{T,1} end
"`OrdinalRange{T,S}` is the supertype of ranges of discrete values `T` with an exact step of type `S`."
abstract type OrdinalRange{T,S} <: AbstractRange{T} end
"`AbstractUnitRange{T}` is the supertype of ranges with a step of one."
abstract type AbstractUnitRange{T} <: OrdinalRange{T,T} end

"`AbstractDict{K,V}` is the supertype of collections that map keys of type `K` to values of type `V`."
abstract type AbstractDict{K,V} end
"`AbstractSet{T}` is the supertype of collections of distinct values of type `T`."
abstract type AbstractSet{T} end

"`Colon` is the type of `:`, which builds ranges and, as an index, selects a whole dimension."
struct Colon <: Function end
const (:) = Colon()

"`Missing` is the type of `missing`."
struct Missing end
"`missing` stands for a value that exists but is not known."
const missing = Missing()

"`eltype(collection)` is the type of the elements of a collection, or of a collection type."
eltype(x) = eltype(typeof(x))
eltype(::Type) = Any
eltype(::Type{Union{}}, rest...) = throw(ArgumentError("Union{} does not have elements"))

"`isempty(collection)` says whether there are no elements."
function isempty end
