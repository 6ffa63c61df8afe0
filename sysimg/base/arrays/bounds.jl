# Checking indices against the axes of an array.

export checkbounds, checkindex
public checkbounds_indices

"`checkbounds(A, I...)` throws a `BoundsError` unless `I` is within `A`. `checkbounds(Bool, A, I...)` only tells."
@inline function checkbounds(A::AbstractArray, I...)
    checkbounds(Bool, A, I...) || throw_boundserror(A, I)
    return nothing
end

@inline checkbounds(::Type{Bool}, A::AbstractArray, I...) = checkbounds_indices(Bool, axes(A), I)

@inline function checkbounds(::Type{Bool}, A::AbstractArray, i)
    index = i isa LogicalIndex ? i.mask : i
    is_linear = span(index) == 1 && !(index isa Union{CartesianIndex,AbstractArray{CartesianIndex{1}}})
    is_linear && return checkindex(Bool, eachindex(IndexLinear(), A), index)
    return checkbounds_indices(Bool, axes(A), (index,))
end

"`checkbounds_indices(Bool, axes, I)` says whether the indices `I` are within the axes."
checkbounds_indices(::Type{Bool}, ranges::Tuple, ::Tuple{}) = all(r -> length(r) == 1, ranges)

@inline function checkbounds_indices(::Type{Bool}, ranges::Tuple, I::Tuple)
    index = I[1] isa LogicalIndex ? I[1].mask : I[1]
    return is_within(ranges, index) & checkbounds_indices(Bool, drop_axes(ranges, Val(span(index))), tail(I))
end

is_within(ranges::Tuple, i) = checkindex(Bool, first_axis(ranges), i)
is_within(ranges::Tuple, mask::AbstractArray{Bool,N}) where {N} = take_axes(ranges, Val(N)) == axes(mask)
is_within(ranges::Tuple, index::CartesianIndex{N}) where {N} = all(map(in, index.I, take_axes(ranges, Val(N))))
is_within(ranges::Tuple, indices::AbstractArray{CartesianIndex{N}}) where {N} = all(Fix1(is_within, ranges), indices)
is_within(ranges::Tuple, region::CartesianIndices{N}) where {N} =
    checkbounds_indices(Bool, take_axes(ranges, Val(N)), region.indices)

"`checkindex(Bool, axis, i)` says whether the index `i`, or every index in it, is within the range `axis`."
checkindex(::Type{Bool}, axis::AbstractUnitRange, i) =
    throw(ArgumentError("unable to check bounds for indices of type $(typeof(i))"))
checkindex(::Type{Bool}, axis::AbstractUnitRange, i::Real) = (first(axis) <= i) & (i <= last(axis))
checkindex(::Type{Bool}, axis::OneTo{Int}, i::Int) = ult_int(i - 1, axis.stop)
checkindex(::Type{Bool}, ::AbstractUnitRange, ::Union{Colon,Slice}) = true
checkindex(::Type{Bool}, axis::AbstractUnitRange, index::CartesianIndex) = is_within((axis,), index)

function checkindex(::Type{Bool}, axis::AbstractUnitRange, r::AbstractRange)
    eltype(r) === Bool && return axis == axes1(r)
    return isempty(r) | (checkindex(Bool, axis, first(r)) & checkindex(Bool, axis, last(r)))
end

function checkindex(::Type{Bool}, axis::AbstractUnitRange, indices::AbstractArray)
    eltype(indices) === Bool && return ndims(indices) == 1 && axis == axes1(indices)
    inside = true
    for i in indices
        inside &= checkindex(Bool, axis, i)
    end
    return inside
end
