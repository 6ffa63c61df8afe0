# Viewing the bytes of an array as elements of another type.

export reinterpret

# With `IsReshaped`, a change of element size adds or removes the first dimension instead of scaling it.
struct ReinterpretArray{T,N,S,A<:AbstractArray{S},IsReshaped} <: AbstractArray{T,N}
    parent::A
end

const ReshapedReinterpretArray{T,N,S,A<:AbstractArray{S}} = ReinterpretArray{T,N,S,A,true}
const NonReshapedReinterpretArray{T,N,S,A<:AbstractArray{S,N}} = ReinterpretArray{T,N,S,A,false}

function check_reinterpretable(::Type{T}, ::Type{S}) where {T,S}
    for U in (T, S)
        isbitstype(U) || throw(ArgumentError("cannot reinterpret `$S` as `$T`, type `$U` is not a bits type"))
    end
    (sizeof(T) == 0) == (sizeof(S) == 0) ||
        throw(ArgumentError("cannot reinterpret `$S` as `$T`: only one has no bytes"))
    return nothing
end

function reinterpret(::Type{T}, A::AbstractArray{S,N}) where {T,S,N}
    T === S && return A
    A isa NonReshapedReinterpretArray && return reinterpret(T, A.parent)
    check_reinterpretable(T, S)
    if aligned_sizeof(T) != aligned_sizeof(S)
        N == 0 && throw(ArgumentError("cannot reinterpret a zero-dimensional `$S` array to `$T` which is of a " *
                                      "different size"))
        starts_at_one(axes1(A)) ||
            throw(ArgumentError("cannot reinterpret a `$S` array to `$T` when the first axis is " *
                                                       "$(axes1(A)). Try reshaping first."))
        if size(A, 1) * aligned_sizeof(S) % aligned_sizeof(T) != 0
            throw(ArgumentError("cannot reinterpret an `$S` array to `$T` whose first dimension has size " *
                                "`$(size(A, 1))`. " * "The resulting array would have a non-integral first dimension."))
        end
    end
    return ReinterpretArray{T,N,S,typeof(A),false}(A)
end

function reinterpret(::typeof(reshape), ::Type{T}, A::AbstractArray{S,N}) where {T,S,N}
    T === S && return A
    check_reinterpretable(T, S)
    new, old = aligned_sizeof(T), aligned_sizeof(S)
    if new != old && max(new, old) % min(new, old) != 0
        throw(ArgumentError("`reinterpret(reshape, T, a)` requires that one of `sizeof(T)` (got $new) and " *
                            "`sizeof(eltype(a))` (got $old) be an integer multiple of the other"))
    elseif new > old && (N == 0 || axes1(A) != 1:div(new, old))
        throw(ArgumentError("`reinterpret(reshape, $T, a)` where `eltype(a)` is $S requires that `axes(a, 1)` " *
                            "(got $(axes1(A))) be equal to 1:$(div(new, old)) (from the ratio of element sizes)"))
    end
    return ReinterpretArray{T,N + sign(old - new),S,typeof(A),true}(A)
end

parent(A::ReinterpretArray) = A.parent
size(A::ReinterpretArray) = map(length, axes(A))
IndexStyle(::Type{<:ReinterpretArray}) = IndexLinear()
similar(A::ReinterpretArray, ::Type{T}, dims::Dims) where {T} = similar(A.parent, T, dims)
sizeof(A::ReinterpretArray) = length(A) * aligned_sizeof(eltype(A))

function axes(A::ReinterpretArray{T,N,S,<:Any,IsReshaped}) where {T,N,S,IsReshaped}
    ranges, new, old = axes(A.parent), aligned_sizeof(T), aligned_sizeof(S)
    new == old && return ranges
    IsReshaped && return new > old ? tail(ranges) : (OneTo(div(old, new)), ranges...)
    return (OneTo(div(length(ranges[1]) * old, new)), tail(ranges)...)
end

# Calls `transfer(address, offset, count, k)` for each parent element `k` that holds some bytes of element `i`: the
# `count` bytes from `offset` in that element belong at `address`, in a buffer that starts at `buffer`.
@inline function each_overlap(transfer::F, A::ReinterpretArray{T,N,S}, i::Int, buffer::Ptr) where {F,T,N,S}
    start, done = (i - firstindex(A)) * aligned_sizeof(T), 0
    while done < sizeof(T)
        before, offset = divrem(start + done, aligned_sizeof(S))
        count = min(sizeof(T) - done, aligned_sizeof(S) - offset)
        transfer(buffer + done, offset, count, firstindex(A.parent) + before)
        done += count
    end
    return nothing
end

is_plain_cast(::Type{T}, ::Type{S}) where {T,S} = isprimitivetype(T) && isprimitivetype(S) && sizeof(T) == sizeof(S)

@inline function getindex(A::ReinterpretArray{T,N,S}, i::Int) where {T,N,S}
    @boundscheck checkbounds(A, i)
    source = A.parent
    is_plain_cast(T, S) && return bitcast(T, @inbounds source[i])
    source isa Contiguous && return GC.@preserve source unsafe_load(Ptr{T}(pointer(source)), i)
    result, piece = RefValue{T}(), RefValue{S}()
    GC.@preserve result piece each_overlap(A, i, pointer_from_objref(result)) do address, offset, count, k
        piece[] = source[k]
        memcpy(address, pointer_from_objref(piece) + offset, count)
    end
    return result[]
end

@inline function setindex!(A::ReinterpretArray{T,N,S}, value, i::Int) where {T,N,S}
    @boundscheck checkbounds(A, i)
    element, dest = as_type(T, value), A.parent
    if is_plain_cast(T, S)
        @inbounds dest[i] = bitcast(S, element)
    elseif dest isa Contiguous
        GC.@preserve dest unsafe_store!(Ptr{T}(pointer(dest)), element, i)
    else
        whole, piece = RefValue{T}(element), RefValue{S}()
        GC.@preserve whole piece each_overlap(A, i, pointer_from_objref(whole)) do address, offset, count, k
            count < sizeof(S) && (piece[] = dest[k])
            memcpy(pointer_from_objref(piece) + offset, address, count)
            dest[k] = piece[]
        end
    end
    return A
end
