# The lazy tree of a broadcast: building it, its axes, and reading one element of it.

"`Broadcasted(style, f, args, axes)` is `f` applied lazily to `args`. `axes` is `nothing` until it is instantiated."
struct Broadcasted{Style<:Union{Nothing,BroadcastStyle},Axes,F,Args<:Tuple} <: AbstractBroadcasted
    style::Style
    f::F
    args::Args
    axes::Axes

    Broadcasted{Style,Axes,F,Args}(f, args, axes) where {Style,Axes,F,Args} = new{Style,Axes,F,Args}(Style(), f, args,
                                                                                                     axes)

    @inline function Broadcasted(style::Union{Nothing,BroadcastStyle}, f::F, args::Tuple, axes = nothing) where {F}
        return new{typeof(style),typeof(axes),Core.Typeof(f),typeof(args)}(style, f, args, axes)
    end
end

Broadcasted(f::F, args::Tuple, axes = nothing) where {F} = Broadcasted(combine_styles(args...), f, args, axes)
Broadcasted{Style}(f::F, args::Tuple, axes = nothing) where {Style,F} =
    Broadcasted(Style === Nothing ? nothing : Style(), f, args, axes)

convert(::Type{Broadcasted{Style}}, bc::Broadcasted) where {Style} = Broadcasted{Style}(bc.f, bc.args, bc.axes)

BroadcastStyle(::Type{<:Broadcasted{Style}}) where {Style} = Style <: Union{Nothing,Unknown} ?
    throw(ArgumentError("Broadcasted{Unknown} wrappers do not have a style assigned")) : Style()
combine_styles(bc::Broadcasted) = bc.style

"`broadcasted([style,] f, arguments...)` is what `f.(arguments...)` builds. Methods may return an eager result instead."
@inline function broadcasted(f::F, arguments...) where {F}
    prepared = map(broadcastable, arguments)
    return broadcasted(combine_styles(prepared...), f, prepared...)
end

@inline broadcasted(style::BroadcastStyle, f::F, arguments...) where {F} = Broadcasted(style, f, arguments)

@inline function broadcasted_kwsyntax(f::F, arguments...; keywords...) where {F}
    isempty(keywords) && return broadcasted(f, arguments...)
    return broadcasted((elements...) -> f(elements...; keywords...), arguments...)
end

"""
`broadcast(f, arguments...)`, or `f.(arguments...)`, applies `f` element by element, repeating dimensions of length one.
"""
broadcast(f::F, arguments...) where {F} = materialize(broadcasted(f, arguments...))

"`broadcast!(f, dest, arguments...)`, or `dest .= f.(arguments...)`, stores a broadcast in `dest`."
function broadcast!(f::F, dest, arguments::Vararg{Any,N}) where {F,N}
    materialize!(dest, broadcasted(f, arguments...))
    return dest
end

"`BroadcastFunction(op)`, or a dotted operator such as `.+` used as a value, broadcasts `op` over its arguments."
struct BroadcastFunction{F} <: Function
    f::F
end

@inline (dotted::BroadcastFunction)(arguments...; keywords...) = dotted.f.(arguments...; keywords...)

@propagate_inbounds dotview(source, I...) = Base.maybeview(source, I...)

# Axes

"`combine_axes(arguments...)` is the axes of a broadcast over the arguments."
combine_axes() = ()
combine_axes(x) = x isa AbstractChar ? () : axes(x)

@inline function combine_axes(x, others...)
    Base.is_long(others) && return mapfoldr(combine_axes, broadcast_shape, Any[x, others...])
    return broadcast_shape(combine_axes(x), combine_axes(others...))
end

const broadcast_axes = axes

broadcast_shape(shape::Tuple) = shape
broadcast_shape(a::Tuple, b::Tuple, c::Tuple, others::Tuple...) = broadcast_shape(broadcast_shape(a, b), c, others...)

@inline function broadcast_shape(a::Tuple, b::Tuple)
    isempty(a) && return b
    isempty(b) && return a
    return (_bcs1(a[1], b[1]), broadcast_shape(tail(a), tail(b))...)
end

# Whether the axis or length `b` can be stretched to `a`.
_bcsm(a, b) = a == b || (b isa Number ? b : length(b)) == 1

@inline function _bcs1(a, b)
    _bcsm(b, a) && return axistype(b, a)
    return _bcsm(a, b) ? axistype(a, b) : throw_incompatible_axes(a, b)
end

# `a`, in a type that does not depend on which of the two axes was chosen.
axistype(a::T, b::T) where {T} = a
axistype(a, b) = a isa Number ? a : a isa OneTo && b isa OneTo ? OneTo{Int}(a) : UnitRange{Int}(a)

@noinline throw_incompatible_axes(a, b) =
    throw(DimensionMismatch("arrays could not be broadcast to a common size: a has axes $a and b has axes $b"))

@inline function check_broadcast_shape(target::Tuple, shape::Tuple)
    isempty(shape) && return nothing
    _bcsm(Base.first_axis(target), shape[1]) || throw_destination_mismatch(isempty(target))
    return check_broadcast_shape(safe_tail(target), tail(shape))
end

@noinline function throw_destination_mismatch(too_few::Bool)
    too_few && throw(DimensionMismatch("cannot broadcast array to have fewer non-singleton dimensions"))
    throw(DimensionMismatch("array could not be broadcast to match destination"))
end

@noinline throwdm(target, shape) =
    throw(DimensionMismatch("destination axes $target are not compatible with source axes $shape"))

@inline check_broadcast_axes(target::Tuple, arguments...) =
    foreach(x -> check_broadcast_shape(target, combine_axes(x)), arguments)

"`instantiate(bc)` computes the axes of a lazy broadcast, or checks its arguments against those that it has."
instantiate(x) = x

@inline function instantiate(bc::Broadcasted)
    bc.axes === nothing && return Broadcasted(bc.style, bc.f, bc.args, combine_axes(bc.args...))
    check_broadcast_axes(bc.axes, bc.args...)
    return bc
end

@inline axes(bc::Broadcasted) = _axes(bc, bc.axes)
@inline _axes(bc::Broadcasted, known) = known === nothing ? combine_axes(bc.args...) : known
axes(bc::Broadcasted, d::Integer) = d <= ndims(bc) ? axes(bc)[d] : OneTo(1)
size(bc::Broadcasted) = map(length, axes(bc))
length(bc::Broadcasted) = prod(size(bc))
ndims(bc::Broadcasted) = length(axes(bc))
ndims(::Type{<:Broadcasted{<:Any,<:NTuple{N,Any}}}) where {N} = N
ndims(::Type{<:Broadcasted{<:Any,Nothing,<:Any,Args}}) where {Args} =
    maximum(T -> T <: Tuple ? 1 : T <: AbstractChar ? 0 : ndims(T), fieldtypes(Args); init = 0)
IndexStyle(bc::Broadcasted) = ndims(bc) == 1 ? IndexLinear() : IndexCartesian()
eachindex(bc::Broadcasted) = ndims(bc) == 1 ? axes(bc)[1] : CartesianIndices(axes(bc))
keys(bc::Broadcasted) = eachindex(bc)
LinearIndices(bc::Broadcasted) = LinearIndices(axes(bc))
firstindex(bc::Broadcasted) = first(LinearIndices(bc))
lastindex(bc::Broadcasted) = last(LinearIndices(bc))
IteratorSize(::Type{T}) where {T<:Broadcasted} = Base.HasShape{ndims(T)}()
IteratorEltype(::Type{<:Broadcasted}) = Base.EltypeUnknown()

# Elements

@inline function checkbounds(bc::Broadcasted, index::CartesianIndex)
    return Base.checkbounds_indices(Bool, axes(bc), index.I) || Base.throw_boundserror(bc, (index,))
end

@inline function getindex(bc::Broadcasted, I::Union{Integer,CartesianIndex}...)
    index = I isa Tuple{Integer} && ndims(bc) > 1 ? CartesianIndices(axes(bc))[I[1]] : CartesianIndex(I)
    @boundscheck checkbounds(bc, index)
    return _broadcast_getindex(bc, CartesianIndex{max(ndims(bc), length(index))}(index.I))
end

@inline function iterate(bc::Broadcasted, state = (CartesianIndices(axes(bc)),))
    next = iterate(state...)
    return next === nothing ? nothing : (_broadcast_getindex(bc, next[1]), (state[1], next[2]))
end

function mapreduce(f::F, op::Op, bc::Broadcasted; dims = :, kw...) where {F,Op}
    return dims isa Colon && !isempty(bc) ? mapfoldl(f, op, bc; kw...) : mapreduce(f, op, materialize(bc); dims, kw...)
end

# An array, with which of its dimensions vary and the index to use in the others worked out beforehand.
struct Extruded{T,K,D}
    x::T
    keeps::K
    defaults::D
end

extrude(x) = x
@inline extrude(A::AbstractArray) = Extruded(A, map(r -> length(r) != 1, axes(A)), map(r -> Int(first(r)), axes(A)))
@inline extrude(bc::Broadcasted) = Broadcasted(bc.style, bc.f, map(extrude, bc.args), bc.axes)
axes(extruded::Extruded) = axes(extruded.x)

stretched(position::Tuple, ::Tuple{}, ::Tuple{}) = ()

@inline function stretched(position::Tuple, keeps::Tuple, defaults::Tuple)
    i = isempty(position) ? defaults[1] : ifelse(keeps[1], position[1], defaults[1])
    return (i, stretched(safe_tail(position), tail(keeps), tail(defaults))...)
end

# The element of an argument at an index within the axes of the whole broadcast. An `Int` is a linear index, and is
# allowed only when `has_linear_arguments` holds.
_broadcast_getindex(x::Union{Number,AbstractChar}, index) = x
_broadcast_getindex(x::Union{Ref,AbstractArray{<:Any,0}}, index) = x[]
_broadcast_getindex(t::Tuple, index) = length(t) == 1 ? t[1] : t[index[1]]
@inline _broadcast_getindex(e::Extruded, index::CartesianIndex) =
    @inbounds e.x[stretched(index.I, e.keeps, e.defaults)...]

@inline function _broadcast_getindex(A, index)
    (index isa Int && A isa AbstractArray) && return @inbounds A[index]
    given = index isa Int ? (index,) : index.I
    position = stretched(given, map(r -> length(r) != 1, axes(A)), map(r -> Int(first(r)), axes(A)))
    return @inbounds length(position) == 1 ? A[position[1]] : A[CartesianIndex(position)]
end

@inline _broadcast_getindex(bc::Broadcasted, index) = apply_at(bc.f, bc.args, index)

@inline apply_at(f::F, args::Tuple{Any}, index) where {F} = f(_broadcast_getindex(args[1], index))
@inline apply_at(f::F, args::Tuple, index) where {F} =
    f((Base.is_long(args) ? map(Base.Fix2(_broadcast_getindex, index), args) : elements_at(args, index))...)

@inline function apply_at(f::F, args::Tuple{Any,Any}, index) where {F}
    a = _broadcast_getindex(args[1], index)
    f === andand && return a && _broadcast_getindex(args[2], index)
    f === oror && return a || _broadcast_getindex(args[2], index)
    return f(a, _broadcast_getindex(args[2], index))
end

elements_at(::Tuple{}, index) = ()
@inline elements_at(args::Tuple, index) = (_broadcast_getindex(args[1], index), elements_at(tail(args), index)...)

# What `.&&` and `.||` broadcast. `apply_at` evaluates their second argument only where it is needed.
andand(a, b) = a && b
oror(a, b) = a || b

element_type(x) = eltype(x)
element_type(extruded::Extruded) = eltype(extruded.x)
element_type(bc::Broadcasted) = promote_op(bc.f, map(element_type, bc.args)...)

combine_eltypes(f::F, args::Tuple) where {F} = promote_typejoin_union(promote_op(f, map(element_type, args)...))
# These have too many constructors for inference to look at them all, and each gives its own type.
combine_eltypes(::Type{T}, args::Tuple{Any}) where {T<:Union{Base.BitInteger,Base.IEEEFloat,Bool,String}} =
    element_type(args[1]) === Any ? T : promote_typejoin_union(promote_op(T, element_type(args[1])))

# Flattening

isflat(bc::Broadcasted) = !any(x -> x isa Broadcasted, bc.args)

leaves(x) = (x,)
leaves(bc::Broadcasted) = Base.fold_from(leaves, (found, more) -> (found..., more...), (), bc.args)

# The functions of a tree of broadcasts; `nothing` stands for a leaf.
struct Nested{F,Children<:Tuple} <: Function
    f::F
    children::Children
end

skeleton(_) = nothing
skeleton(bc::Broadcasted) =
    (children = map(skeleton, bc.args); Nested{Core.Typeof(bc.f),typeof(children)}(bc.f, children))

# These take what they need from the front of `elements`, and return their value and the remaining elements.
consume(::Nothing, elements::Tuple) = (elements[1], tail(elements))
consume(::Tuple{}, elements::Tuple) = ((), elements)

@inline function consume(node::Nested, elements::Tuple)
    arguments, remaining = consume(node.children, elements)
    return (node.f(arguments...), remaining)
end

@inline function consume(nodes::Tuple, elements::Tuple)
    value, remaining = consume(nodes[1], elements)
    others, unused = consume(tail(nodes), remaining)
    return ((value, others...), unused)
end

(node::Nested)(elements...) = consume(node, elements)[1]

"`flatten(bc)` is an equivalent lazy broadcast of a single function over arguments that are not themselves broadcasts."
flatten(bc::Broadcasted) = isflat(bc) ? bc : Broadcasted(bc.style, skeleton(bc), leaves(bc), bc.axes)
