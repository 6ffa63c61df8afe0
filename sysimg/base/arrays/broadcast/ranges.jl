# Broadcasts over ranges whose result is again a range. They are evaluated at once, in constant time.

const VectorStyle = DefaultArrayStyle{1}

broadcasted(::VectorStyle, ::typeof(+), r::AbstractRange) = r
broadcasted(::VectorStyle, ::typeof(-), r::AbstractRange) = -r
broadcasted(::VectorStyle, ::typeof(+), r::AbstractRange, x::Number) = shift_range(r, x)
broadcasted(::VectorStyle, ::typeof(+), x::Number, r::AbstractRange) = shift_range(r, x)
broadcasted(::VectorStyle, ::typeof(-), r::AbstractRange, x::Number) = shift_range(r, x, -)
broadcasted(::VectorStyle, ::typeof(-), x::Number, r::AbstractRange) = Base.reflect_range(x, r)
broadcasted(::VectorStyle, ::typeof(*), r::AbstractRange, x::Number) = scale_range(Base.Fix2(*, x), r)
broadcasted(::VectorStyle, ::typeof(*), x::Number, r::AbstractRange) = scale_range(Base.Fix1(*, x), r)
broadcasted(::VectorStyle, ::typeof(/), r::AbstractRange, x::Number) = scale_range(Base.Fix2(/, x), r)
broadcasted(::VectorStyle, ::typeof(\), x::Number, r::AbstractRange) = scale_range(Base.Fix2(/, x), r)
broadcasted(::VectorStyle, ::typeof(+), a::AbstractRange, b::AbstractRange) = a + b
broadcasted(::VectorStyle, ::typeof(-), a::AbstractRange, b::AbstractRange) = a - b
broadcasted(::VectorStyle, ::typeof(big), r::AbstractRange{<:Real}) = big(r)

for op in (:+, :-)
    @eval function broadcasted(::typeof($op), region::CartesianIndices{N}, offset::CartesianIndex{N}) where {N}
        return CartesianIndices(map((r, x) -> shift_range(r, x, $op), region.indices, offset.I))
    end
end

broadcasted(::typeof(+), offset::CartesianIndex{N}, region::CartesianIndices{N}) where {N} =
    broadcasted(+, region, offset)
