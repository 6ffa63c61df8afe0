# Binary search in sorted vectors.

# The first index from `low` to `high` whose element does not satisfy `goes_before`, or `high + 1`.
@inline function partition_point(goes_before::F, v::AbstractVector, low::T, high::T) where {F,T<:Integer}
    checkbounds(v, low:high)
    start, count = low, high - low + oneunit(T)
    while count > 0
        half = count >> 1
        is_before = goes_before(@inbounds v[start+half])::Bool
        start = ifelse(is_before, start + half + oneunit(T), start)
        count = ifelse(is_before, count - half - oneunit(T), half)
    end
    return start
end

"""
`searchsortedfirst(v, x; lt, by, rev, order)` is the index of the first element of the sorted `v` that is not before
`x`.
"""
searchsortedfirst(v::AbstractVector, x, low::T, high::T, order::Ordering) where {T<:Integer} =
    partition_point(y -> lt(order, y, x), v, low, high)

"`searchsortedlast(v, x; lt, by, rev, order)` is the index of the last element of the sorted `v` that is not after `x`."
searchsortedlast(v::AbstractVector, x, low::T, high::T, order::Ordering) where {T<:Integer} =
    partition_point(y -> !lt(order, x, y), v, low, high) - oneunit(T)

"`searchsorted(v, x; lt, by, rev, order)` is the range of the indices of the sorted `v` whose elements tie with `x`."
function searchsorted(v::AbstractVector, x, low::T, high::T, order::Ordering) where {T<:Integer}
    start = searchsortedfirst(v, x, low, high, order)
    return start:searchsortedlast(v, x, start, high, order)
end

index_bounds(v::AbstractVector) = lastindex(v) isa BitInteger ? (Int(firstindex(v)), Int(lastindex(v))) :
    promote(firstindex(v), lastindex(v))

for search in (:searchsortedfirst, :searchsortedlast, :searchsorted)
    @eval begin
        $search(v::AbstractVector, x, order::Ordering) = $search(v, x, index_bounds(v)..., order)
        @inline $search(v::AbstractVector, x; lt = isless, by = identity, rev::Union{Bool,Nothing} = nothing,
                        order::Ordering = Forward) =
            $search(v, x, ord(lt, by, rev, order))
    end
end

"`insorted(x, v; lt, by, rev, order)` says whether the sorted `v` has an element that ties with `x`."
insorted(x, v::AbstractVector; kw...) = !isempty(searchsorted(v, x; kw...))
insorted(x, r::AbstractRange) = x in r
