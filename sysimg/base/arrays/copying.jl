# Copying and filling arrays, and finding out whether two of them share memory.

export copy, copy!, copyto!, fill!
public dataids, mightalias, unalias, unaliascopy, copymutable

"`dataids(A)` is a tuple of `UInt`s that name the mutable memory behind an array. Wrappers give those of their parents."
dataids(A::AbstractArray) = (objectid(A),)
dataids(A::Contiguous) = (UInt(first_ref(A).mem.ptr),)
dataids(::Union{AbstractRange,CartesianIndices,LinearIndices,LogicalIndex}) = ()
dataids(_) = ()
dataids(A::BitArray) = dataids(A.chunks)
dataids(A::Union{ReshapedArray,ReinterpretArray,PermutedDimsArray}) = dataids(parent(A))
dataids(V::SubArray) = fold_from(dataids, (ids, more) -> (ids..., more...), dataids(V.parent), V.indices)

"`mightalias(A, B)` says whether writing to one array may change the other."
@inline function mightalias(A::AbstractArray, B::AbstractArray)
    (isbits(A) || isbits(B) || isempty(A) || isempty(B)) && return false
    return any(in(dataids(B)), dataids(A))
end

mightalias(A, B) = false

# Views of one array by numbers and ranges are apart if they are apart in some dimension.
@inline function mightalias(A::SubArray{T,<:Any,P}, B::SubArray{T,<:Any,P}) where {T,P}
    (isempty(A) || isempty(B)) && return false
    A.parent === B.parent && any(map(are_apart, A.indices, B.indices)) && return false
    return any(in(dataids(B)), dataids(A))
end

are_apart(a, b) = false
are_apart(a::Union{Int,AbstractRange{Int}}, b::Union{Int,AbstractRange{Int}}) =
    max(first(a), last(a)) < min(first(b), last(b)) || max(first(b), last(b)) < min(first(a), last(a))

"`unalias(dest, A)` is `A`, or a copy of the same type if writing to `dest` might change it."
@inline unalias(dest, A) = mightalias(dest, A) ? unaliascopy(A) : A

"`unaliascopy(A)` is a copy of `A` that has the same type."
function unaliascopy(A::AbstractArray)
    duplicate = copy(A)
    duplicate isa typeof(A) && return duplicate
    throw(ArgumentError("an array of type `$(typeof(A))` shares memory with another argument and must make a " *
                        "preventative copy of itself, but `copy(A)` returns a new array of type " *
                        "`$(typeof(duplicate))`. " *
                        "To fix, implement `Base.unaliascopy(A::$(typeof(A)))::typeof(A)`"))
end

unaliascopy(x) = x
unaliascopy(A::ReshapedArray) = typeof(A)(unaliascopy(A.parent), A.dims, A.mi)
unaliascopy(A::ReinterpretArray) = typeof(A)(unaliascopy(A.parent))
unaliascopy(A::PermutedDimsArray) = typeof(A)(unaliascopy(A.parent))
unaliascopy(V::SubArray) = typeof(V)(unaliascopy(V.parent), map(unaliascopy, V.indices), V.offset1, V.stride1)

const PlainIndex = Union{Int,UnitRange{Int},StepRange{Int,Int},Slice}

# A view by ranges of an `Array` needs only the elements that it covers.
function unaliascopy(V::SubArray{T,N,<:Array,<:Tuple{Vararg{PlainIndex}}}) where {T,N}
    compact = copyto_unaliased!(similar(V.parent, map(length, V.indices)), V)
    indices = map(i -> i isa Int ? 1 : i isa Slice ? i : oftype(i, 1:length(i)), V.indices)
    return SubArray(compact, indices)::typeof(V)
end

"`copy(x)` makes a shallow copy: a new container of the same elements."
copy(A::AbstractArray) = copymutable(A)
copy(A::Contiguous) = unsafe_copyto!(similar(A), 1, A, 1, length(A))

"`copymutable(collection)` makes a copy that can be changed."
copymutable(A::AbstractArray) = copyto!(similar(A), A)
copymutable(itr) = collect(itr)

"`copy!(dest, source)` gives `dest` the contents of `source`, resizing it if it is a vector or other collection."
function copy!(dest::AbstractVector, source::AbstractVector)
    if firstindex(dest) != firstindex(source)
        throw(ArgumentError("vectors must have the same offset for copy! (consider using `copyto!`)"))
    end
    length(dest) == length(source) || resize!(dest, length(source))
    return copyto!(dest, source)
end

function copy!(dest::AbstractArray, source::AbstractArray)
    axes(dest) == axes(source) ||
        throw(ArgumentError("arrays must have the same axes for copy! (consider using `copyto!`)"))
    return copyto!(dest, source)
end

function copyto_axcheck!(dest::AbstractArray, source::AbstractArray)
    axes(dest) == axes(source) || throw(DimensionMismatch("axes must agree, got $(axes(dest)) and $(axes(source))"))
    return copyto!(dest, source)
end

@inline function unsafe_copyto!(dest::Contiguous{T}, to, source::Contiguous{T}, from, count) where {T}
    count == 0 && return dest
    Core._memory_copy!(memoryrefnew(first_ref(dest), Int(to), false), memoryrefnew(first_ref(source), Int(from), false),
                       Int(count))
    return dest
end

unsafe_copyto!(dest::Contiguous, to, source::Contiguous, from, count) =
    copy_run!(dest, Int(to), source, Int(from), Int(count))

function unsafe_copyto!(dest::MemoryRef{T}, source::MemoryRef{T}, count) where {T}
    Core._memory_copy!(dest, source, Int(count))
    return dest
end

# Unset elements of an `Array` are skipped rather than read.
@inline is_unset(A::AbstractArray, i) = A isa Contiguous && !isbitstype(eltype(A)) && !isassigned(A, i)

function copy_run!(dest::AbstractArray, to::Int, source::AbstractArray, from::Int, count::Int)
    for k in 0:count-1
        is_unset(source, from + k) ? _unsetindex!(dest, to + k) : @inbounds dest[to+k] = source[from+k]
    end
    return dest
end

function copyto_unaliased!(dest::AbstractArray, source::AbstractArray)
    if IndexStyle(dest) isa IndexCartesian && axes(dest) == axes(source)
        for others in CartesianIndices(safe_tail(axes(dest))), i in axes1(dest)
            @inbounds dest[i, others] = source[i, others]
        end
    elseif IndexStyle(source) isa IndexLinear
        copy_run!(dest, Int(firstindex(dest)), source, Int(firstindex(source)), Int(length(source)))
    else
        gather!(dest, source, (axes1(source), safe_tail(axes(source))...))
    end
    return dest
end

@noinline throw_negative_count() = throw(ArgumentError("Number of elements to copy must be non-negative."))

@inline function check_run(A::AbstractArray, start::Integer, count::Integer)
    fits = firstindex(A) <= start && count - 1 <= lastindex(A) - start
    return fits || throw_boundserror(A, (start:start+count-1,))
end

"`copyto!(dest[, to], source[, from, n])` copies elements into `dest` in linear order, or between two regions."
function copyto!(dest::AbstractArray, source::AbstractArray)
    isempty(source) && return dest
    check_run(dest, firstindex(dest), length(source))
    return copyto_unaliased!(dest, unalias(dest, source))
end

copyto!(dest::Contiguous, source::Contiguous) = copyto!(dest, 1, source, 1, length(source))
copyto!(dest::AbstractArray, to::Integer, source::AbstractArray) =
    copyto!(dest, to, source, firstindex(source), length(source))

function copyto!(dest::AbstractArray, to::Integer, source::AbstractArray, from::Integer)
    checkbounds(source, from)
    return copyto!(dest, to, source, from, lastindex(source) - from + 1)
end

function copyto!(dest::AbstractArray, to::Integer, source::AbstractArray, from::Integer, count::Integer)
    count == 0 && return dest
    count < 0 && throw_negative_count()
    check_run(dest, to, count)
    check_run(source, from, count)
    (dest isa Contiguous && source isa Contiguous) && return unsafe_copyto!(dest, to, source, from, count)
    return copy_run!(dest, Int(to), unalias(dest, source), Int(from), Int(count))
end

function copyto!(dest::AbstractArray, to::CartesianIndices, source::AbstractArray, from::CartesianIndices)
    if size(to) != size(from)
        throw(ArgumentError("source and destination must have same size (got $(size(from)) and $(size(to)))"))
    end
    isempty(to) || copyto!(view(dest, to), view(source, from))
    return dest
end

function copyto!(dest::AbstractVecOrMat, to_rows::AbstractRange{Int}, to_columns::AbstractRange{Int},
                 source::AbstractVecOrMat, from_rows::AbstractRange{Int}, from_columns::AbstractRange{Int})
    return copyto!(dest, CartesianIndices((to_rows, to_columns)), source, CartesianIndices((from_rows, from_columns)))
end

copyto!(dest::AbstractArray, source) = copy_iterated!(dest, source)

function copy_iterated!(dest::AbstractArray, source)
    i, stop = firstindex(dest), lastindex(dest)
    for x in source
        i <= stop || throw(ArgumentError("destination has fewer elements than required"))
        dest[i] = x
        i += 1
    end
    return dest
end

function copyto!(dest::AbstractArray, to::Integer, source)
    for (k, x) in enumerate(source)
        dest[to+k-1] = x
    end
    return dest
end

function copyto!(dest::AbstractArray, to::Integer, source, from::Integer, count::Union{Integer,Nothing} = nothing)
    count == 0 && return dest
    count === nothing || (count < 0 ? throw_negative_count() : check_run(dest, to, count))
    from < 1 && throw(ArgumentError("source start offset ($from) is < 1"))
    copied = 0
    for x in Iterators.drop(source, from - 1)
        dest[to+copied] = x
        copied += 1
        copied == count && return dest
    end
    copied == 0 && throw(ArgumentError("source has fewer elements than required, expected at least $from"))
    count === nothing || throw(BoundsError(source, from:from+count-1))
    return dest
end

"`fill!(A, x)` sets every element of `A` to the same value `x`."
function fill!(A::AbstractArray{T}, value) where {T}
    element = as_type(T, value)
    if IndexStyle(A) isa IndexLinear
        for i in eachindex(A)
            @inbounds A[i] = element
        end
    else
        for others in CartesianIndices(safe_tail(axes(A))), i in axes1(A)
            @inbounds A[i, others] = element
        end
    end
    return A
end

# Large arrays are often cleared by code that runs once, and so is not compiled yet.
function fill!(A::Contiguous{T}, value) where {T<:Union{Bool,Int8,UInt8,Int32,UInt32,Int64,UInt64,Float32,Float64}}
    element = as_type(T, value)
    if isbitstype(T) && length(A) >= 16 && (sizeof(T) == 1 || element === zero(T))
        GC.@preserve A memset(pointer(A), sizeof(T) == 1 ? element % UInt8 : 0x00, sizeof(A))
    else
        for i in eachindex(A)
            @inbounds A[i] = element
        end
    end
    return A
end
