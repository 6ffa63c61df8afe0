# Operations on ranges that take constant time and, where they can, give a range.

@inline function getindex(r::AbstractRange, positions::OrdinalRange{<:Integer})
    @boundscheck checkbounds(r, positions)
    if eltype(positions) === Bool
        # A range of `Bool`s is a mask of at most two elements.
        kept = count(positions)
        start = kept == 1 && !first(positions) ? 2 : 1
        return subrange(r, positions isa AbstractUnitRange ? (start:start+kept-1) : (start:1:start+kept-1))
    end
    return subrange(r, positions)
end

getindex(r::AbstractRange, ::Colon) = r

function subrange(r::AbstractRange, positions::OrdinalRange)
    return StepRangeLen(unsafe_getindex(r, first(positions)), step(r) * step(positions), length(positions))
end

function subrange(r::OrdinalRange{T}, positions::OrdinalRange) where {T}
    positions isa Slice && return r
    (r isa OneTo && positions isa IdentityUnitRange) && return positions
    (r isa OneTo && positions isa OneTo) && return OneTo{T}(last(positions))
    start, stop = unsafe_getindex(r, first(positions)), unsafe_getindex(r, last(positions))
    (r isa AbstractUnitRange && positions isa AbstractUnitRange) && return UnitRange{T}(start, stop)
    stride = step(r) * step(positions)
    return StepRange{T,typeof(stride)}(start, stride, stop)
end

function subrange(r::StepRangeLen{T}, positions::OrdinalRange) where {T}
    len = oftype(r.len, length(positions))
    offset = nearest_index(Float64(r.offset - first(positions)) / step(positions), len)
    steps = first(positions) + (offset - 1) * step(positions) - r.offset
    ref = steps == 0 ? r.ref : oftype(r.ref, r.ref + steps * r.step)
    step(positions) == 1 && return StepRangeLen{T}(ref, r.step, len, offset)
    return stepped_range(T, ref, oftype(r.step, r.step * step(positions)), len, offset)
end

function subrange(r::LinRange{T}, positions::OrdinalRange) where {T}
    return LinRange{T}(unsafe_getindex(r, first(positions)), unsafe_getindex(r, last(positions)), length(positions))
end

function reverse(r::AbstractRange; dims = :)
    (dims isa Colon || dims == 1 || dims == (1,)) || throw_bad_reverse_dimensions(dims)
    return reversed_range(r)
end

reversed_range(r::AbstractRange) = StepRangeLen(last(r), negate(step(r)), length(r))
reversed_range(r::OrdinalRange{T}) where {T} = StepRange{T,typeof(negate(step(r)))}(last(r), negate(step(r)), first(r))
reversed_range(r::LinRange) = typeof(r)(r.stop, r.start, r.len)

function reversed_range(r::StepRangeLen{T}) where {T}
    isempty(r) && return StepRangeLen{T}(oftype(r.ref, r.ref - r.step), negate(r.step), r.len)
    return StepRangeLen{T}(r.ref, negate(r.step), r.len, r.len - r.offset + oneunit(r.len))
end

# `-x`, made signed if need be.
negate(x) = -x
negate(x::Unsigned) = -signed(x)

function ==(a::AbstractRange, b::AbstractRange)
    axes(a) == axes(b) || return false
    isempty(a) && return true
    (first(a) == first(b) && last(a) == last(b)) || return false
    (a isa OrdinalRange && b isa OrdinalRange) && return true
    return a === b || all(i -> a[i] == b[i], eachindex(a))
end

==(a::AbstractUnitRange, b::AbstractUnitRange) =
    (isempty(a) & isempty(b)) | ((first(a) == first(b)) & (last(a) == last(b)))

in(x::Real, r::AbstractUnitRange{<:Integer}) = (first(r) <= x) & (x <= last(r)) && isinteger(x)

function in(x::Real, r::AbstractRange{<:Real})
    (isempty(r) || !(minimum(r) <= x <= maximum(r))) && return false
    iszero(step(r)) && return true
    if r isa OrdinalRange{<:Integer}
        return isinteger(x) && mod(convert(eltype(r), x), step(r)) == mod(first(r), step(r))
    end
    i = round(Integer, (x - first(r)) / step(r)) + 1
    return 1 <= i <= length(r) && r[i] == x
end

function in(x::AbstractChar, r::OrdinalRange{<:AbstractChar})
    return !isempty(r) && minimum(r) <= x <= maximum(r) && iszero(rem(x - first(r), step(r)))
end

function findfirst(p::Union{Fix2{typeof(==),<:Integer},Fix2{typeof(isequal),<:Integer}}, r::OrdinalRange{<:Integer})
    return p.x in r ? firstindex(r) + Int(div(p.x - first(r), step(r))) : nothing
end

function findall(p::Fix2{typeof(in),<:AbstractUnitRange{<:Integer}}, r::AbstractUnitRange{<:Integer})
    return intersect(r, p.x) .+ (firstindex(r) - first(r))
end

@noinline throw_empty_range() = throw(ArgumentError("range must be non-empty"))

minimum(r::AbstractRange) = isempty(r) ? throw_empty_range() : min(first(r), last(r))
maximum(r::AbstractRange) = isempty(r) ? throw_empty_range() : max(first(r), last(r))
extrema(r::AbstractRange) = (minimum(r), maximum(r))
argmin(r::AbstractRange) = isempty(r) ? throw_empty_range() : last(r) < first(r) ? lastindex(r) : firstindex(r)
argmax(r::AbstractRange) = isempty(r) ? throw_empty_range() : first(r) < last(r) ? lastindex(r) : firstindex(r)
issorted(r::AbstractRange) = length(r) <= 1 || !(last(r) < first(r))
sort(r::AbstractRange) = issorted(r) && (r isa AbstractUnitRange || !(step(r) < zero(step(r)))) ? r : reverse(r)
sort(r::AbstractUnitRange) = r
sort!(r::AbstractUnitRange) = r
sortperm(r::AbstractUnitRange) = eachindex(r)
sortperm(r::AbstractRange) = issorted(r) ? (1:1:length(r)) : (length(r):-1:1)

# `0 + 1 + … + (n - 1)`, halving first so that the product does not overflow needlessly.
triangle_below(n::Integer) = iseven(n) ? (n >> 1) * (n - 1) : n * ((n - 1) >> 1)

sum(r::AbstractRange{<:Real}) = length(r) * first(r) + triangle_below(length(r)) * step(r)

function sum(r::StepRangeLen{T}) where {T<:IEEEFloat}
    steps = triangle_below(widen(r.len - r.offset + 1)) - triangle_below(widen(r.offset))
    return isempty(r) ? zero(T) : convert(T, r.len * r.ref + steps * r.step)
end

function first(r::OneTo, n::Integer)
    n < 0 && throw(ArgumentError("Number of elements must be non-negative"))
    return typeof(r)(min(n, r.stop))
end

diff(r::AbstractRange; dims::Integer = 1) =
    dims == 1 ? [r[i+1] - r[i] for i in firstindex(r):lastindex(r)-1] : throw_bad_diff_dimension(dims, 1)

issubset(a::AbstractUnitRange{<:Integer}, b::AbstractUnitRange{<:Integer}) =
    isempty(a) || (first(b) <= first(a) && last(a) <= last(b))

union(a::OneTo, b::OneTo) = OneTo(max(a.stop, b.stop))
intersect(a::OneTo, b::OneTo) = OneTo(min(a.stop, b.stop))
intersect(a::AbstractUnitRange{<:Integer}, b::AbstractUnitRange{<:Integer}) =
    max(first(a), first(b)):min(last(a), last(b))
intersect(i::Integer, r::AbstractUnitRange{<:Integer}) = intersect(i:i, r)
intersect(r::AbstractUnitRange{<:Integer}, i::Integer) = intersect(i:i, r)

intersect(a::AbstractRange, b::AbstractRange, c::AbstractRange, others::AbstractRange...) =
    afoldl(intersect, a, b, c, others...)

intersect(r::AbstractRange, v::Vector) = collect(promote_eltype(r, v), unique!(filter(in(r), v)))

# The common elements solve a pair of congruences, by the Chinese remainder theorem. They keep the direction of `a`.
function intersect(a::OrdinalRange{<:Integer}, b::OrdinalRange{<:Integer})
    T = promote_type(eltype(a), eltype(b))
    period = lcm(step(a), step(b))
    stride = step(a) > 0 ? abs(period) : -abs(period)
    nothing_common = StepRange{T,typeof(stride)}(first(a), stride, first(a) - sign(stride))
    (isempty(a) || isempty(b)) && return nothing_common
    divisor, multiplier, _ = gcdx(widen(signed(step(a))), widen(signed(step(b))))
    gap = signed(widen(first(b))) - signed(widen(first(a)))
    iszero(rem(gap, divisor)) || return nothing_common
    solution = first(a) + step(a) * mod(div(gap, divisor) * multiplier, div(abs(step(b)), divisor))
    low, high = signed(widen(max(minimum(a), minimum(b)))), signed(widen(min(maximum(a), maximum(b))))
    smallest, largest = low + mod(solution - low, abs(period)), high - mod(high - solution, abs(period))
    smallest <= largest || return nothing_common
    return stride > 0 ? StepRange(T(smallest), stride, T(largest)) : StepRange(T(largest), stride, T(smallest))
end

# Arithmetic. Broadcasting over a range and a number uses the same functions.

-(r::AbstractRange) = StepRangeLen(-first(r), negate(step(r)), length(r))
-(r::OrdinalRange) = range_start_step_length(-first(r), negate(step(r)), length(r))
-(r::StepRangeLen{T}) where {T} = StepRangeLen{T}(-r.ref, -r.step, r.len, r.offset)
-(r::LinRange) = LinRange{typeof(-r.start)}(-r.start, -r.stop, r.len)

# `op` is `+` or `-`.
shift_range(r::AbstractRange, x, op = +) = StepRangeLen(op(first(r), x), step(r), length(r))
shift_range(r::LinRange, x, op = +) = LinRange(op(r.start, x), op(r.stop, x), r.len)

function shift_range(r::OrdinalRange, x, op = +)
    start = op(first(r), x)
    if x isa Integer
        return r isa AbstractUnitRange ? UnitRange(start, op(last(r), x)) : StepRange(start, step(r), op(last(r), x))
    end
    return r isa AbstractUnitRange ? range_start_length(start, length(r)) :
           range_start_step_length(start, step(r), length(r))
end

function shift_range(r::StepRangeLen, x, op = +)
    start = op(first(r), x)
    (r isa PreciseRange && !(start isa IEEEFloat)) && return StepRangeLen(start, step(r), r.len)
    return StepRangeLen{typeof(start)}(op(r.ref, x), r.step, r.len, r.offset)
end

# `x .- r`
reflect_range(x, r::AbstractRange) = shift_range(-r, x)
reflect_range(x::Integer, r::OrdinalRange{<:Integer}) = StepRange(x - first(r), negate(step(r)), x - last(r))

# `scale` is linear: it multiplies or divides by a constant.
function scale_range(scale, r::AbstractRange)
    start, stride = scale(first(r)), scale(step(r))
    return start isa IEEEFloat ? range_start_step_length(start, stride, length(r)) :
           StepRangeLen(start, stride, length(r))
end

scale_range(scale, r::LinRange) = LinRange(scale(r.start), scale(r.stop), r.len)

function scale_range(scale, r::StepRangeLen)
    start = scale(first(r))
    (r isa PreciseRange && !(start isa IEEEFloat)) && return StepRangeLen(start, scale(step(r)), r.len)
    start isa Float64 && return StepRangeLen{Float64}(scale(r.ref), scale(r.step), r.len, r.offset)
    return stepped_range(typeof(start), scale(r.ref), scale(r.step), r.len, r.offset)
end

function +(a::AbstractRange, b::AbstractRange)
    promote_shape(a, b)
    (a isa LinRange || b isa LinRange) && return LinRange(first(a) + first(b), last(a) + last(b), length(a))
    T = typeof(first(a) + first(b))
    T <: IEEEFloat || return StepRangeLen(first(a) + first(b), step(a) + step(b), length(a))
    x, y = StepRangeLen{T}(a), StepRangeLen{T}(b)
    offset = (x.offset + y.offset) >> 1
    ref = (x.ref + (offset - x.offset) * x.step) + (y.ref + (offset - y.offset) * y.step)
    return stepped_range(T, ref, x.step + y.step, x.len, offset)
end

-(a::AbstractRange, b::AbstractRange) = a + -b

float(r::AbstractRange{<:Real}) = r isa LinRange ? LinRange(float(r.start), float(r.stop), r.len) :
    StepRangeLen{float(eltype(r))}(r)

function map(::Type{T}, r::AbstractRange{<:Real}) where {T<:Real}
    r isa LinRange && return LinRange{T}(r)
    r isa OneTo && T <: Integer && return OneTo{T}(r.stop)
    T <: AbstractFloat && return StepRangeLen{T}(r)
    r isa AbstractUnitRange && return T(first(r)):T(last(r))
    return r isa StepRange ? (T(first(r)):T(step(r)):T(last(r))) : collect(Generator(T, r))
end
