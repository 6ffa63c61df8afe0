# Reading and writing any array with any indices, given the one scalar method that its `IndexStyle` calls for.

export CanonicalIndexError, get, isassigned

"`CanonicalIndexError(func, type)` reports an array type that lacks the scalar `getindex` or `setindex!` that it needs."
struct CanonicalIndexError <: Exception
    func::String
    type::Any

    CanonicalIndexError(func::String, @nospecialize(type)) = new(func, type)
end

# Whether `I` has the form that the type of `A` must handle by itself.
is_canonical(A::AbstractArray, I::Tuple) = I isa NTuple{IndexStyle(A) isa IndexLinear ? 1 : ndims(A),Int}

# The position `I`, which is in bounds, in that form.
@inline function canonical_indices(A::AbstractArray{<:Any,N}, I::Tuple{Vararg{Int}}) where {N}
    IndexStyle(A) isa IndexLinear && return (_to_linear_index(A, I...),)
    length(I) == 1 && return position_after(axes(A), I[1] - Int(firstindex(A)))
    return ntuple(d -> d <= length(I) ? I[d] : Int(first(axes(A, d))), Val(N))
end

@propagate_inbounds function getindex(A::AbstractArray, I...)
    is_canonical(A, I) && throw(CanonicalIndexError("getindex", typeof(A)))
    return _getindex(IndexStyle(A), A, to_indices(A, I)...)
end

@propagate_inbounds function _getindex(::IndexStyle, A::AbstractArray, I::Int...)
    is_canonical(A, I) && return A[I...]
    @boundscheck checkbounds(A, I...)
    return @inbounds A[canonical_indices(A, I)...]
end

@inline function _getindex(::IndexStyle, A::AbstractArray, I::Union{Real,AbstractArray}...)
    @boundscheck checkbounds(A, I...)
    return gather!(similar(A, index_shape(I...)), A, I)
end

_getindex(::IndexStyle, A::AbstractArray, I...) =
    error("getindex for $(typeof(A)) with types $(typeof(I)) is not supported")

function gather!(dest::AbstractArray, A::AbstractArray, I::Tuple)
    if A isa Array && isbitstype(eltype(A)) && I isa Tuple{Union{UnitRange{Int},Slice{OneTo{Int}}},Vararg{Int}}
        isempty(dest) && return dest
        return unsafe_copyto!(dest, 1, A, _to_linear_index(A, first(I[1]), tail(I)...), length(dest))
    end
    k = firstindex(dest)
    for others in product(tail(I)...), i in I[1]
        @inbounds dest[k] = A[i, others...]
        k += 1
    end
    return dest
end

unsafe_getindex(A::AbstractArray, I...) = @inbounds A[I...]
unsafe_setindex!(A::AbstractArray, value, I...) = @inbounds setindex!(A, value, I...)

@propagate_inbounds function setindex!(A::AbstractArray, value, I...)
    is_canonical(A, I) && throw(CanonicalIndexError("setindex!", typeof(A)))
    _setindex!(IndexStyle(A), A, value, to_indices(A, I)...)
    return A
end

@propagate_inbounds function _setindex!(::IndexStyle, A::AbstractArray, value, I::Int...)
    is_canonical(A, I) && return setindex!(A, value, I...)
    @boundscheck checkbounds(A, I...)
    return @inbounds setindex!(A, value, canonical_indices(A, I)...)
end

@inline function _setindex!(::IndexStyle, A::AbstractArray, values, I::Union{Real,AbstractArray}...)
    @boundscheck checkbounds(A, I...)
    setindex_shape_check(values, map(length, I)...)
    return scatter!(A, unalias(A, values), map(index -> unalias(A, indexable(index)), I))
end

_setindex!(::IndexStyle, A::AbstractArray, value, I...) =
    error("setindex! for $(typeof(A)) with types $(typeof(I)) is not supported")

function scatter!(A::AbstractArray, values::AbstractArray, I::Tuple)
    if IndexStyle(values) isa IndexLinear
        k = firstindex(values)
        for others in product(tail(I)...), i in I[1]
            @inbounds A[i, others...] = values[k]
            k += 1
        end
        return A
    end
    next = iterate(values)
    for others in product(tail(I)...), i in I[1]
        value, state = next::Tuple
        @inbounds A[i, others...] = value
        next = iterate(values, state)
    end
    return A
end

# The shapes must agree apart from dimensions of length one. A vector, on either side, only needs the right length.
function setindex_shape_check(values::AbstractArray, lengths::Integer...)
    length(values) == prod(lengths) || throw_setindex_mismatch(values, lengths)
    (ndims(values) <= 1 || length(lengths) <= 1 || size(values) == lengths) && return nothing
    given, wanted = filter(!isone, Int[size(values)...]), filter(!isone, Int[lengths...])
    (length(given) <= 1 && size(values)[end] != 1) || given == wanted || throw_setindex_mismatch(values, lengths)
    return nothing
end

function setindex_shape_check(value, lengths::Integer...)
    throw(ArgumentError("indexed assignment with a single value to possibly many locations is not supported; " *
                        "perhaps use broadcasting `.=` instead?"))
end

@noinline function throw_setindex_mismatch(values::AbstractArray, lengths::Tuple)
    length(lengths) == 1 &&
        throw(DimensionMismatch("tried to assign $(length(values)) elements to $(lengths[1]) destinations"))
    throw(DimensionMismatch("tried to assign $(dims2string(size(values))) array to $(dims2string(lengths)) " *
                            "destination"))
end

get(A::AbstractArray, i::Union{Integer,CartesianIndex}, default) = checkbounds(Bool, A, i) ? A[i] : default
get(A::AbstractArray, I::Tuple{Vararg{Integer}}, default) = checkbounds(Bool, A, I...) ? A[I...] : default
get(default::Callable, A::AbstractArray, i::Union{Integer,CartesianIndex}) = checkbounds(Bool, A, i) ? A[i] : default()
get(default::Callable, A::AbstractArray, I::Tuple{Vararg{Integer}}) = checkbounds(Bool, A, I...) ? A[I...] : default()

function get(A::AbstractArray, I::Tuple{AbstractVector{<:Integer},Vararg{AbstractVector{<:Integer}}}, default)
    return copyto!(similar(A, typeof(default), map(length, I)), get(A, position, default) for position in product(I...))
end

function get(A::AbstractArray, indices::AbstractVector{<:Integer}, default)
    return map!(i -> get(A, i, default), similar(A, typeof(default), length(indices)), indices)
end

isassigned(A::AbstractArray, I::Union{Integer,CartesianIndex}...) = isassigned(A, flatten_indices(I)...)

function isassigned(A::AbstractArray, I::Integer...)
    positions = to_indices(A, I)
    checkbounds(Bool, A, positions...) || return false
    is_canonical(A, positions) || return isassigned(A, canonical_indices(A, positions)...)
    isbitstype(eltype(A)) && return true
    try
        A[positions...]
        return true
    catch problem
        problem isa Union{BoundsError,UndefRefError} || rethrow()
        return false
    end
end

# A tuple with one `true` for each dimension of the result of indexing.
index_dimsum() = ()
@inline index_dimsum(i, others...) =
    (ntuple(Returns(true), Val(i isa Colon ? 1 : i isa AbstractArray ? ndims(i) : 0))...,
                                      index_dimsum(others...)...)
