# Comparing and hashing arrays by their axes and elements.

function ==(A::AbstractArray, B::AbstractArray)
    axes(A) == axes(B) || return false
    return all(pair -> pair[1] == pair[2], zip(A, B))
end

function ==(A::Array{T,N}, B::Array{T,N}) where {T<:Union{BitInteger,Bool,Char},N}
    isbitstype(T) || return invoke(==, Tuple{AbstractArray,AbstractArray}, A, B)
    return size(A) == size(B) && GC.@preserve A B memcmp(pointer(A), pointer(B), sizeof(A)) == 0
end

function isequal(A::AbstractArray, B::AbstractArray)
    A === B && return true
    return axes(A) == axes(B) && all(pair -> isequal(pair[1], pair[2]), zip(A, B))
end

isequal(a::OrdinalRange, b::OrdinalRange) = a == b

function cmp(A::AbstractVector, B::AbstractVector)
    for (a, b) in zip(A, B)
        isequal(a, b) || return isless(a, b) ? -1 : 1
    end
    return cmp(length(A), length(B))
end

isless(A::AbstractVector, B::AbstractVector) = cmp(A, B) < 0
isless(A::AbstractArray{<:Any,0}, B::AbstractArray{<:Any,0}) = isless(A[], B[])

# Beyond this many elements, only a sample is hashed.
const MOST_HASHED_ELEMENTS = 8192

function hash(A::AbstractArray, seed::UInt)
    h = hash(map(last, axes(A)), hash(map(first, axes(A)), seed + 0x7e2d6fb6448beb77))
    if length(A) < MOST_HASHED_ELEMENTS
        for x in A
            h = hash(x, h)
        end
    else
        stride = div(length(A), MOST_HASHED_ELEMENTS) | 1
        for i in lastindex(A):-stride:firstindex(A)
            h = hash(A[i], h)
        end
    end
    return h
end
