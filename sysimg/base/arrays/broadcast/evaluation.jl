# Evaluating a lazy broadcast into a new container or an existing one.

"`materialize(bc)` evaluates a lazy broadcast into a new container."
@inline materialize(bc::Broadcasted) = copy(instantiate(bc))
materialize(x) = x

"`materialize!(dest, bc)` evaluates a lazy broadcast into `dest`."
@inline materialize!(dest, x) = materialize!(dest, Broadcasted(identity, (broadcastable(x),)))
@inline materialize!(dest, bc::Broadcasted) = materialize!(combine_styles(dest, bc), dest, bc)
@inline materialize!(::BroadcastStyle, dest, bc::Broadcasted) =
    copyto!(dest, instantiate(Broadcasted(bc.style, bc.f, bc.args, axes(dest))))

const BITS_AT_ONCE = 384
const PlainStyle = Union{DefaultArrayStyle,ArrayConflict}

similar(bc::Broadcasted, ::Type{T}) where {T} = similar(bc, T, axes(bc))
similar(::Broadcasted{<:PlainStyle}, ::Type{T}, shape) where {T} = similar(T === Bool ? BitArray : Array{T}, shape)

copy(bc::Broadcasted{<:AbstractArrayStyle{0}}) = _broadcast_getindex(bc, CartesianIndex())

@inline function copy(bc::Broadcasted{Style{Tuple}})
    return ntuple(i -> _broadcast_getindex(bc, i), Val(tuple_length(bc)))
end

# Found from the types, so that it is a constant. The axes were checked already.
tuple_length(x) = x isa Tuple ? length(x) : 1
tuple_length(bc::Broadcasted) = common_length(bc.args)
common_length(::Tuple{}) = 1
common_length(args::Tuple) = tuple_length(args[1]) == 1 ? common_length(tail(args)) : tuple_length(args[1])

# Other styles may define `copyto!`, which needs a destination first: for those, inference finds the element type.
# Otherwise the first element decides it, as in `collect`.
@inline function copy(bc::Broadcasted)
    bc.style isa Union{Nothing,Unknown} && throw(ArgumentError("broadcasting requires an assigned BroadcastStyle"))
    if !(bc.style isa PlainStyle)
        T = combine_eltypes(bc.f, bc.args)
        length(bc) > 0 && isconcretetype(T) && return copyto!(similar(bc, T), bc)
    end
    length(bc) == 0 && return similar(bc, combine_eltypes(bc.f, bc.args))
    x = _broadcast_getindex(bc, CartesianIndex(map(r -> Int(first(r)), axes(bc))))
    dest = similar(bc, typeof(x))
    dest[begin] = x
    return evaluate!(dest, bc, 1, Val(true))
end

@inline copyto!(dest::AbstractArray, bc::Broadcasted) = copyto!(dest, convert(Broadcasted{Nothing}, bc))

@inline function copyto!(dest::AbstractArray, bc::Broadcasted{<:AbstractArrayStyle{0}})
    (bc.f === identity && length(bc.args) == 1 && isflat(bc)) &&
        return fill!(dest, _broadcast_getindex(bc, CartesianIndex()))
    return copyto!(dest, convert(Broadcasted{Nothing}, bc))
end

@inline function copyto!(dest::AbstractArray, bc::Broadcasted{Nothing})
    axes(dest) == axes(bc) || throwdm(axes(dest), axes(bc))
    if bc.f === identity && bc.args isa Tuple{AbstractArray} && axes(bc.args[1]) == axes(dest)
        return copyto!(dest, bc.args[1])
    end
    return evaluate!(dest, broadcast_unalias(dest, bc), 0, Val(false))
end

# An argument that is the destination itself is read at each index before that index is written, so it needs no copy.
@inline broadcast_unalias(dest, x) = dest === x ? x : unalias(dest, x)
@inline broadcast_unalias(dest, bc::Broadcasted) =
    Broadcasted(bc.style, bc.f, map(x -> broadcast_unalias(dest, x), bc.args), bc.axes)

preprocess(dest, x) = extrude(broadcast_unalias(dest, x))

# Whether every argument is a single value, or can be read with the linear indices of an array with these axes.
has_linear_arguments(::Union{Number,AbstractChar,Ref,AbstractArray{<:Any,0}}, shape::Tuple) = true
has_linear_arguments(t::Tuple, shape::Tuple) = length(t) == 1 || length(shape) == 1
@inline has_linear_arguments(bc::Broadcasted, shape::Tuple) = all(x -> has_linear_arguments(x, shape), bc.args)

@inline function has_linear_arguments(A, shape::Tuple)
    return A isa AbstractArray && (ndims(A) == 1 || IndexStyle(A) isa IndexLinear) && axes(A) == shape
end

# Stores all but the first `done` elements. With `widens`, an element that does not fit moves the result to a wider
# array.
@inline function evaluate!(dest, bc::Broadcasted, done::Int, widens::Val)
    is_linear = (ndims(dest) == 1 || IndexStyle(dest) isa IndexLinear) && has_linear_arguments(bc, axes(dest))
    return is_linear ? evaluate_linear!(dest, bc, done, widens) : evaluate_cartesian!(dest, bc, done, widens)
end

function evaluate_linear!(dest, bc::Broadcasted, done::Int, ::Val{widens}) where {widens}
    for i in Int(firstindex(dest))+done:Int(lastindex(dest))
        x = _broadcast_getindex(bc, i)
        widens && !(x isa eltype(dest)) && return resume_wider(dest, bc, i - Int(firstindex(dest)), x)
        @inbounds dest[i] = x
    end
    return dest
end

# Whether a broadcast only combines the bits of `BitArray`s, and so can work on a word at a time.
is_bitwise(x) = x isa Union{BitArray,Bool}
is_bitwise(bc::Broadcasted) = word_function(bc.f) !== nothing && all(is_bitwise, bc.args) &&
                              length(bc.args) == (bc.f isa Union{typeof(!),typeof(~),typeof(identity)} ? 1 : 2)

@inline word_at(x::Bool, k::Int) = -UInt64(x)
@inline word_at(B::BitArray, k::Int) = ndims(B) == 0 ? -UInt64(B[]) : @inbounds B.chunks[k]
@inline word_at(bc::Broadcasted, k::Int) = word_function(bc.f)(map(x -> word_at(x, k), bc.args)...)

function evaluate_linear!(dest::BitArray, bc::Broadcasted, done::Int, ::Val{widens}) where {widens}
    if is_bitwise(bc)
        for k in eachindex(dest.chunks)
            @inbounds dest.chunks[k] = word_at(bc, k)
        end
        return Base.clear_unused_bits!(dest)
    end
    stored = done
    # A byte for each result, which vectorizes well.
    bytes = Memory{Bool}(undef, BITS_AT_ONCE + 64)
    while stored < length(dest)
        count = min(BITS_AT_ONCE, length(dest) - stored)
        for i in 1:count
            x = _broadcast_getindex(bc, stored + i)
            if widens && !(x isa Bool)
                return resume_wider(Base.pack_bits!(dest, stored + 1, bytes, i - 1), bc, stored + i - 1, x)
            end
            @inbounds bytes[i] = x
        end
        Base.pack_bits!(dest, stored + 1, bytes, count)
        stored += count
    end
    return dest
end

function evaluate_cartesian!(dest, bc::Broadcasted, done::Int, ::Val{widens}) where {widens}
    source = extrude(bc)
    top, bottom = Int(first(axes1(dest))), Int(last(axes1(dest)))
    before = 0
    for others in CartesianIndices(safe_tail(axes(dest)))
        for i in top+max(0, done - before):bottom
            index = CartesianIndex((i, others.I...))
            x = _broadcast_getindex(source, index)
            widens && !(x isa eltype(dest)) && return resume_wider(dest, bc, before + i - top, x)
            @inbounds dest[index] = x
        end
        before += bottom - top + 1
    end
    return dest
end

# Goes on in an array that can also hold `x`, the element after the first `done`.
@noinline function resume_wider(dest, bc::Broadcasted, done::Int, x)
    wider = similar(bc, Base.promote_typejoin(eltype(dest), typeof(x)))
    copyto!(wider, firstindex(wider), dest, firstindex(dest), done)
    wider[firstindex(wider)+done] = x
    return evaluate!(wider, bc, done + 1, Val(true))
end
