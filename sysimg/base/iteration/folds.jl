# Folds over any iterator, and what they give for no element or one.

export foldl, foldr, mapfoldl, mapfoldr, reduce, mapreduce

# The operators of `sum` and `prod`: they widen small integers to the machine word.

widen_to_word(x) = x
widen_to_word(x::SmallSigned) = Int(x)
widen_to_word(x::SmallUnsigned) = UInt(x)

add_sum(x, y) = x + y
add_sum(x::Union{Bool,SmallSigned}, y::Union{Bool,SmallSigned}) = Int(x) + Int(y)
add_sum(x::SmallUnsigned, y::SmallUnsigned) = UInt(x) + UInt(y)

mul_prod(x, y) = x * y
mul_prod(x::SmallSigned, y::SmallSigned) = Int(x) * Int(y)
mul_prod(x::SmallUnsigned, y::SmallUnsigned) = UInt(x) * UInt(y)

@noinline _empty_reduce_error() =
    throw(ArgumentError("reducing over an empty collection is not allowed; consider supplying `init` to the reducer"))

# The result of reducing no elements of type `T`.
reduce_empty(op, ::Type{T}) where {T} = _empty_reduce_error()
reduce_empty(::typeof(+), ::Type{T}) where {T} = T === Union{} ? _empty_reduce_error() : reduce_first(+, zero(T))
reduce_empty(::typeof(*), ::Type{T}) where {T} = T === Union{} ? _empty_reduce_error() : T <: AbstractChar ? "" : one(T)
reduce_empty(::typeof(&), ::Type{Bool}) = true
reduce_empty(::typeof(|), ::Type{Bool}) = false
reduce_empty(::typeof(add_sum), ::Type{T}) where {T} = widen_to_word(reduce_empty(+, T))
reduce_empty(::typeof(mul_prod), ::Type{T}) where {T} = widen_to_word(reduce_empty(*, T))

function mapreduce_empty(f, op, T)
    f === identity && return reduce_empty(op, T)
    (f === abs || f === abs2) && return f(op === max ? zero(T) : reduce_empty(op, T))
    op === (&) && return true
    op === (|) && return false
    return _empty_reduce_error()
end

function mapreduce_empty_iter(f, op, itr)
    return IteratorEltype(itr) isa HasEltype ? mapreduce_empty(f, op, eltype(itr)) : _empty_reduce_error()
end

mapreduce_empty_iter(f, op, g::Generator) = mapreduce_empty_iter(f === identity ? g.f : f ∘ g.f, op, g.iter)
mapreduce_empty_iter(f, op, itr::Filter) = mapreduce_empty_iter(f, op, itr.itr)
reduce_empty_iter(op, itr) = mapreduce_empty_iter(identity, op, itr)

# The result of reducing the single element `x`.
reduce_first(op, x) = x
reduce_first(::typeof(+), x::Bool) = Int(x)
reduce_first(::typeof(*), x::AbstractChar) = string(x)
reduce_first(::typeof(add_sum), x) = widen_to_word(reduce_first(+, x))
reduce_first(::typeof(mul_prod), x) = widen_to_word(reduce_first(*, x))

mapreduce_first(f, op, x) = reduce_first(op, f(x))

@inline fold_step(op::Op, total, x) where {Op} = total isa _InitialValue ? reduce_first(op, x) : op(total, x)

# Folds `itr` onto `init`, which may be `_InitialValue()`. The first step is apart from the loop, as its type may
# differ.
function fold_from(f::F, op::Op, init, itr) where {F,Op}
    next = iterate(itr)
    next === nothing && return init
    total = fold_step(op, init, f(next[1]))
    while true
        next = iterate(itr, next[2])
        next === nothing && return total
        total = op(total, f(next[1]))
    end
end

# One loop with a test is faster than the loop within a loop that iterating a filter makes.
function fold_from(f::F, op::Op, init, itr::Filter) where {F,Op}
    next = iterate(itr)
    next === nothing && return init
    total = fold_step(op, init, f(next[1]))
    for x in Iterators.rest(itr.itr, next[2])
        itr.flt(x) && (total = op(total, f(x)))
    end
    return total
end

fold_from(f::F, op::Op, init, g::Generator{<:Filter}) where {F,Op} = fold_from(f ∘ g.f, op, init, g.iter)

# Nested loops are faster than the state machine of `Flatten`.
function fold_from(f::F, op::Op, init, itr::Flatten) where {F,Op}
    total = init
    for inner in itr.it
        total = fold_from(f, op, total, inner)
    end
    return total
end

fold_from(f::F, op::Op, init, t::NamedTuple) where {F,Op} = fold_from(f, op, init, Tuple(t))

@inline function fold_from(f::F, op::Op, init, t::Tuple) where {F,Op}
    t isa Any32 && return fold_from(identity, op, init, Generator(f, t))
    return fold_unrolled(f, op, init, t)
end

fold_unrolled(f, op, total, ::Tuple{}) = total
@inline fold_unrolled(f::F, op::Op, total, t::Tuple) where {F,Op} =
    fold_unrolled(f, op, fold_step(op, total, f(t[1])), tail(t))

@inline function mapfoldl_impl(f::F, op::Op, init, itr) where {F,Op}
    total = fold_from(f, op, init, itr)
    return total isa _InitialValue ? mapreduce_empty_iter(f, op, itr) : total
end

"""
`mapfoldl(f, op, itr; init)`: fold `op` over `f` of each element, from the left, starting from `init` if that is given.
"""
mapfoldl(f::F, op::Op, itr; init = _InitialValue()) where {F,Op} = mapfoldl_impl(f, op, init, itr)

"`foldl(op, itr; init)`: fold `op` over the elements from the left, starting from `init` if that is given."
foldl(op::Op, itr; kw...) where {Op} = mapfoldl(identity, op, itr; kw...)

struct FlipArgs{F}
    f::F
end

(flipped::FlipArgs)(x, y) = flipped.f(y, x)
reduce_first(flipped::FlipArgs, x) = reduce_first(flipped.f, x)

"""
`mapfoldr(f, op, itr; init)`: fold `op` over `f` of each element, from the right, starting from `init` if that is given.
"""
function mapfoldr(f::F, op::Op, itr; init = _InitialValue()) where {F,Op}
    backwards = itr isa Union{Tuple,NamedTuple} ? reverse(Tuple(itr)) : Iterators.reverse(itr)
    total = fold_from(f, FlipArgs(op), init, backwards)
    return total isa _InitialValue ? mapreduce_empty_iter(f, op, itr) : total
end

"`foldr(op, itr; init)`: fold `op` over the elements from the right, starting from `init` if that is given."
foldr(op::Op, itr; kw...) where {Op} = mapfoldr(identity, op, itr; kw...)

"""
`mapreduce(f, op, itrs...)`: combine `f` of each element with the associative `op`. Takes `init` and, for arrays,
`dims`.
"""
mapreduce(f::F, op::Op, itr; kw...) where {F,Op} = mapfoldl(f, op, itr; kw...)
mapreduce(f::F, op::Op, itr, other, others...; kw...) where {F,Op} =
    reduce(op, Generator(f, itr, other, others...); kw...)

"`reduce(op, itr)`: combine the elements with the associative `op`. Takes `init` and, for arrays, `dims`."
reduce(op::Op, itr; kw...) where {Op} = mapreduce(identity, op, itr; kw...)

const MachineReal = Union{Bool,BitInteger,Float16,Float32,Float64}

# Like `promote_op`, but needs no inference for arithmetic on machine numbers, where a sample shows the type.
function result_type(f::F, types::Type...) where {F}
    f === identity && return types[1]
    is_arithmetic = f === add_sum || f === mul_prod || f === (+) || f === (*) || f === max || f === min ||
        (length(types) == 1 && (f === abs || f === abs2))
    is_arithmetic && all(is_machine_real, types) && return typeof(f(map(one, types)...))
    return promote_op(f, types...)
end

is_machine_real(::Type{T}) where {T} = isconcretetype(T) && T <: MachineReal

first_step_type(op::Op, ::Type{T}) where {Op,T} =
    is_machine_real(T) ? typeof(reduce_first(op, one(T))) : promote_op(reduce_first, Typeof(op), T)
