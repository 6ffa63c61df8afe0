# Styles: the trait that decides which kind of container a broadcast makes.

"`BroadcastStyle(T)` is the style of arguments of type `T`. `BroadcastStyle(a, b)` says which of two styles wins."
abstract type BroadcastStyle end

struct Unknown <: BroadcastStyle end

"`Style{C}()` is the style of the container type `C`, such as `Tuple`."
struct Style{T} <: BroadcastStyle end

"`AbstractArrayStyle{N}` is the supertype of the styles of `N`-dimensional arrays. `N` may be `Any`."
abstract type AbstractArrayStyle{N} <: BroadcastStyle end

"`ArrayStyle{A}()` is a ready-made style for the array type `A`."
struct ArrayStyle{A<:AbstractArray} <: AbstractArrayStyle{Any} end

"`DefaultArrayStyle{N}()` is the style that makes an `Array`, and yields to every other array style."
struct DefaultArrayStyle{N} <: AbstractArrayStyle{N} end

# Two array styles without a rule between them. The result is an `Array`.
struct ArrayConflict <: AbstractArrayStyle{Any} end

const DefaultVectorStyle = DefaultArrayStyle{1}
const DefaultMatrixStyle = DefaultArrayStyle{2}

(::Type{<:DefaultArrayStyle})(::Val{N}) where {N} = DefaultArrayStyle{N}()
ArrayStyle{A}(::Val) where {A} = ArrayStyle{A}()

BroadcastStyle(::Type{T}) where {T} = DefaultArrayStyle{ndims(T)}()
BroadcastStyle(::Type{<:Tuple}) = Style{Tuple}()
BroadcastStyle(::Type{<:AbstractChar}) = DefaultArrayStyle{0}()
BroadcastStyle(::Type{Union{}}, _...) = Unknown()

style_ndims(::AbstractArrayStyle{N}) where {N} = N

# A rule is needed for only one order of two styles. The built-in rules are one method, so that no other is ambiguous.
function BroadcastStyle(a::BroadcastStyle, b::BroadcastStyle)
    (a === b || b isa Unknown) && return a
    a isa AbstractArrayStyle || return Unknown()
    b isa Style{Tuple} && return style_ndims(a) === 0 ? b : a
    b isa AbstractArrayStyle || return Unknown()
    M, N = style_ndims(a), style_ndims(b)
    b isa DefaultArrayStyle && (M === Any || M === N) && return a
    is_same_family = typeof(a).name === typeof(b).name && M isa Int && N isa Int && M != N
    return b isa DefaultArrayStyle || is_same_family ? typeof(a)(Val(max(M, N))) : Unknown()
end

"`result_style(a[, b])` is the style that wins, by the rules for either order of the two."
result_style(style::BroadcastStyle) = style
result_style(a::DefaultArrayStyle{M}, b::DefaultArrayStyle{N}) where {M,N} = M >= N ? a : b

function result_style(a::BroadcastStyle, b::BroadcastStyle)
    forward, backward = BroadcastStyle(a, b), BroadcastStyle(b, a)
    if forward isa Unknown && backward isa Unknown
        return a isa AbstractArrayStyle && b isa AbstractArrayStyle ? ArrayConflict() : Unknown()
    end
    forward isa Unknown && return backward
    (backward isa Unknown || forward === backward) && return forward
    error("conflicting broadcast rules defined\n  Broadcast.BroadcastStyle(::$(typeof(a)), ::$(typeof(b))) = " *
          "$forward\n" * "  Broadcast.BroadcastStyle(::$(typeof(b)), ::$(typeof(a))) = $backward\n" *
          "One of these should be undefined (and thus return Broadcast.Unknown).")
end

"`combine_styles(arguments...)` is the style of a broadcast over the arguments."
combine_styles() = DefaultArrayStyle{0}()
combine_styles(x) = result_style(BroadcastStyle(typeof(x)))

@inline function combine_styles(x, others...)
    Base.is_long(others) && return mapfoldr(combine_styles, result_style, Any[x, others...])
    return result_style(combine_styles(x), combine_styles(others...))
end

# References that cannot change, and so need not be allocated.
struct Scalar{T} <: Ref{T}
    x::T
end

struct TypeScalar{T} <: Ref{Type{T}} end

getindex(scalar::Scalar) = scalar.x
getindex(::TypeScalar{T}) where {T} = T

"`broadcastable(x)` is `x` as something with axes and indexing. Types that act as single values return `Ref(x)`."
broadcastable(x::Union{AbstractArray,Number,AbstractChar,Ref,Tuple,AbstractBroadcasted}) = x
broadcastable(x::Union{Symbol,AbstractString,Function,UndefInitializer,Nothing,RoundingMode,Missing}) = Scalar(x)
broadcastable(x::Union{Val,Pair,Ptr,IO,CartesianIndex}) = Scalar(x)
broadcastable(::Type{T}) where {T} = TypeScalar{T}()
broadcastable(::Union{AbstractDict,NamedTuple}) =
    throw(ArgumentError("broadcasting over dictionaries and `NamedTuple`s is reserved"))
broadcastable(x) = collect(x)
