# Definitions in their less usual forms.
struct Point{T<:Real,N}
    coordinates::NTuple{N,T}
    T::Symbol
end
println(Point((1, 2), :a), Point{Float64,1}((1,), :b), length(methods(Point)))
mutable struct Node{T}
    value::T
    const label::String
    next::Node{T}
    Node{T}(value) where {T} = new(value, "leaf")
    Node(value::T, rest...) where {T} = new{T}(value, rest...)
    global cyclic(value) = (node = new{typeof(value)}(value, "cycle"); node.next = node)
    Node{T}(; value = zero(T)) where {T} = (() -> new(value, "late"))()
end
println(Node{Float64}(1).value, Node(1, SubString("abc", 2), cyclic(2)).next.next.label, Node{Int}().label)
println(isdefined(Node{Int}(1), :next), Node{Int}(value = 2.0).value)
abstract type Shape{T} end
struct Tree{T} <: Shape{Tree{T}}
    children::Vector{Tree{T}}
end
println(supertype(Tree{Int}), " ", Tree(Tree{Int}[]))
Table{K<:Integer} = Dict{K,<:AbstractVector{>:K}}
println(Dict{Int,Vector{Any}} <: Table, isconst(@__MODULE__, :Table))

(p::Point{T})(scale = one(T); shift::T = zero(T)) where {T} = p.coordinates .* scale .+ shift
println(Point((1, 2), :a)(), Point((1, 2), :a)(2; shift = 1))
required(; k::Int) = k
for call in (() -> required(), () -> required(k = 1.0), () -> required(k = 1, j = 2))
    println(try call() catch e; typeof(e) end)
end
unnamed(::Int, ::Int, ::Any, ::Vararg{Symbol,N}; ignored...) where {N} = N
println(unnamed(1, 2, 3), unnamed(1, 2, 3, :a, :b; z = 1))
keyword_types(; x::T = 1, y::Vector{T} = T[]) where {T} = T
println(keyword_types(x = 1.0, y = [2.0]))
same_type(x::T; k::T = x) where {T} = T
println(try same_type(1.5; k = 2) catch e; typeof(e) end)
let
    struct InLet
        x::Int
    end
    InLet(other::InLet) = other
    println(InLet(InLet(1)))
end
anonymous = function (a, b = 2; c = 3) a + b + c end
println(anonymous(1), ((x; y = 2) -> x + y)(1; y = 5), (((a, b),) -> b)((1, 2)), (((x::T) where {T}) -> T)(1))

@generated function unrolled(t::NTuple{N,Any}, rest...; start = 0) where {N}
    return :((Int[i for i in 1:$N], +(start, $((:(t[$i]) for i in 1:N)...)), $(length(rest))))
end
println(unrolled((1, 2, 3), :a, :b; start = 10))
function optionally(x::T) where {T}
    y = x + 1
    if @generated
        :(y * $(sizeof(T)))
    else
        y * sizeof(T)
    end
end
println(optionally(1))

const first_constant, (second_constant, _) = 1, (2, 3)
const typed_constant::Float64 = 1
global typed_global::Int = 1.0
bump() = global typed_global += 2.0
println((first_constant, second_constant, typed_constant, bump(), typed_global))
println(eval(Meta.lower(Main, :(map(x -> x + 1, (1, 2))))), Meta.lower(Main, :(1 = 2)).head)
println(Float32[x for x in Iterators.filter(isodd, 1:5)], Any[x for x in [1 2; 3 4]], Int[x for x in 7])
