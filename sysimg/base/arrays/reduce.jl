# Reducing a whole array. The association is fixed, so a result never depends on how the code was compiled: halves are
# reduced separately down to blocks, which keeps the rounding error of a sum logarithmic in its length.

const PAIRWISE_BLOCK = 1024

@inline function mapreduce(f::F, op::Op, A::AbstractArray; dims = :, init = _InitialValue()) where {F,Op}
    dims isa Colon || return reduce_along(f, op, init, A, dims)
    return init isa _InitialValue ? reduce_array(f, op, A) : fold_from(f, op, init, A)
end

function mapreduce(f::F, op::Op, A::AbstractArray, B::AbstractArray, others::AbstractArray...; kw...) where {F,Op}
    return reduce(op, haskey(kw, :dims) ? map(f, A, B, others...) : Generator(f, A, B, others...); kw...)
end

function reduce_array(f::F, op::Op, A::AbstractArray) where {F,Op}
    IndexStyle(A) isa IndexLinear || return mapfoldl_impl(f, op, _InitialValue(), A)
    low, high = Int(firstindex(A)), Int(lastindex(A))
    high < low && return mapreduce_empty_iter(f, op, A)
    return high - low < PAIRWISE_BLOCK ? reduce_block(f, op, A, low, high) : mapreduce_impl(f, op, A, low, high)
end

@noinline function mapreduce_impl(f::F, op::Op, A::AbstractArray, low::Int, high::Int) where {F,Op}
    high - low < PAIRWISE_BLOCK && return reduce_block(f, op, A, low, high)
    middle = low + (high - low) >> 1
    return op(mapreduce_impl(f, op, A, low, middle), mapreduce_impl(f, op, A, middle + 1, high))
end

# Whether `f` gives floats for elements of type `T`, so quickly that additions would take most of the time of a sum.
is_cheap_to_sum(f, T::Type) =
    f isa Union{typeof(identity),typeof(abs),typeof(abs2)} && (T === Float64 || T === Float32)

function reduce_block(f::F, op::Op, source::AbstractArray, low::Int, high::Int) where {F,Op}
    A = snapshot(source)
    A isa Vector && high > length(A) && throw_boundserror(source, (high,))
    low == high && return mapreduce_first(f, op, @inbounds A[low])
    total = op(f(@inbounds A[low]), f(@inbounds A[low+1]))
    next = low + 2
    if op isa Union{typeof(+),typeof(add_sum)} && is_cheap_to_sum(f, eltype(A)) && high - next >= 15
        rounds = (high - next + 1) >> 4
        lanes = sum_in_lanes(f, total, source, next, rounds)
        total = (lanes[1] + lanes[3]) + (lanes[2] + lanes[4])
        next += 16 * rounds
    end
    for i in next:high
        total = op(total, f(@inbounds A[i]))
    end
    return total
end

@inline add_lanes(a::NTuple{4}, b::NTuple{4}) = (a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4])
@inline load_lanes(f::F, A, i::Int) where {F} = @inbounds (f(A[i]), f(A[i+1]), f(A[i+2]), f(A[i+3]))

# Sixteen independent running sums, which the compiler keeps in vector registers. It makes those as wide as the result.
@noinline function sum_in_lanes(f::F, total::T, A::AbstractArray, start::Int, rounds::Int) where {F,T}
    none = -zero(T)
    a = (total, none, none, none)
    b = c = d = (none, none, none, none)
    for round in 0:rounds-1
        i = start + 16 * round
        a = add_lanes(a, load_lanes(f, A, i))
        b = add_lanes(b, load_lanes(f, A, i + 4))
        c = add_lanes(c, load_lanes(f, A, i + 8))
        d = add_lanes(d, load_lanes(f, A, i + 12))
    end
    return add_lanes(add_lanes(add_lanes(a, b), c), d)
end

any(f::F, A::AbstractArray; dims = :) where {F} =
    dims isa Colon ? find_verdict(f, true, A) : reduce_along(f, |, _InitialValue(), A, dims)
all(f::F, A::AbstractArray; dims = :) where {F} =
    dims isa Colon ? find_verdict(f, false, A) : reduce_along(f, &, _InitialValue(), A, dims)
any(A::AbstractArray; dims = :) = dims isa Colon ? any(identity, A) : any(identity, A; dims)
all(A::AbstractArray; dims = :) = dims isa Colon ? all(identity, A) : all(identity, A; dims)

function count(f::F, A::AbstractArray; dims = :, init = 0) where {F}
    dims isa Colon || return reduce_along(BoolValued(f), +, init, A, dims)
    (f === identity && A isa BitArray) && return oftype(init + false, init + count_true(A) % typeof(init + false))
    return fold_from(BoolValued(f), +, init, A)
end

# A counted loop, which can be vectorized.
function fold_from(f::F, op::Op, init, A::Array) where {F,Op}
    isempty(A) && return init
    source = snapshot(A)
    total = fold_step(op, init, f(@inbounds source[1]))
    for i in 2:length(source)
        total = op(total, f(@inbounds source[i]))
    end
    return total
end
