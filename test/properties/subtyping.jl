include("_checking.jl")

abstract type Shape{T} end
struct Box{T} <: Shape{T} end
struct Twin{A,B} <: Shape{Tuple{A,B}} end

const LEAVES = Any[Int, Int, Int8, Float64, String, Nothing, Integer, Real, Any, Union{}, DataType]
const WIDER = Dict{Any,Any}(Int => Integer, Int8 => Integer, Integer => Real, Float64 => Real)

function random_type(depth, variables = Any[])
    (depth == 0 || chance(0.2)) && return pick(!isempty(variables) && chance(0.7) ? variables : LEAVES)
    inner() = random_type(depth - 1, variables)
    element() = (T = inner(); T === Union{} ? Int : T)
    kind = rand(RNG, 1:10)
    kind <= 2 && return Tuple{several(element, 1:2)...}
    kind == 3 && return Tuple{several(element, 0:1)...,Vararg{element()}}
    kind == 4 && return Union{inner(),inner()}
    kind == 5 && return pick((Box, Shape)){inner()}
    kind == 6 && return Twin{element(),element()}
    kind == 7 && return Box{inner()}
    variable = TypeVar(:T, chance(0.1) ? Int : Union{}, pick((Any, Any, Real, Integer)))
    body = random_type(depth, Any[variables..., variable])
    return UnionAll(variable, body)
end

"Often a supertype of `T`, since two random types are seldom related."
function loosened(@nospecialize T)
    chance(0.1) && return Union{T,random_type(1)}
    T isa Union && return Union{loosened(T.a),loosened(T.b)}
    T isa UnionAll && return UnionAll(T.var, loosened(T.body))
    T isa DataType || return chance(0.7) || !(T isa TypeVar) ? T : T.ub
    isempty(T.parameters) && return chance(0.5) ? get(WIDER, T, T) : T
    if T.name === Tuple.name
        parameters = Any[P isa Core.TypeofVararg ? Vararg{loosened(P.T)} : loosened(P) for P in T.parameters]
        chance(0.2) && parameters[end] isa Type && (parameters[end] = Vararg{parameters[end]})
        return Tuple{parameters...}
    end
    chance(0.3) && return supertype(T)
    variable = TypeVar(:S, loosened(T.parameters[1]))
    return UnionAll(variable, T.name.wrapper{variable,T.parameters[2:end]...})
end

"Often a type that `T` has among its members."
function narrowed(@nospecialize T)
    T isa Union && return narrowed(pick((T.a, T.b)))
    T isa UnionAll && return narrowed(T{pick([L for L in LEAVES[1:9] if T.var.lb <: L <: T.var.ub || L === Int])})
    T in (Any, Real, Integer) && return pick((Int, Int, Int8))
    T isa DataType && T.name === Tuple.name || return T
    parameters = Any[]
    for P in T.parameters
        P isa Core.TypeofVararg ? append!(parameters, several(() -> narrowed(P.T), 0:2)) : push!(parameters, narrowed(P))
    end
    return Tuple{parameters...}
end

member_of(@nospecialize T) = try narrowed(T) catch e; e isa TypeError ? Union{} : rethrow() end

check("reflexive", 3000) do
    state = copy(RNG)
    A = random_type(3)
    copy!(RNG, state)
    B = random_type(3)
    A <: B && B <: A && Union{} <: A <: Any || A
end

check("transitive", 6000) do
    B = random_type(3)
    A, C = member_of(B), loosened(B)
    chance(0.5) && ((A, B, C) = (B, C, loosened(C)))
    A <: B && B <: C ? A <: C || (A, B, C) : nothing
end

check("a union is the least upper bound", 3000) do
    A, B = random_type(2), random_type(2)
    C = chance(0.5) ? Union{loosened(B),loosened(A)} : loosened(A)
    A <: Union{A,B} && B <: Union{A,B} && (Union{A,B} <: C) == (A <: C && B <: C) || (A, B, C)
end

check("an intersection has all common members", 6000) do
    A = random_type(3)
    X = member_of(A)
    B = chance(0.8) ? loosened(loosened(X)) : random_type(3)
    X <: A && X <: B || return nothing
    X <: typeintersect(A, B) && X <: typeintersect(B, A) || (X, A, B)
end

check("typejoin is an upper bound", 3000) do
    A = random_type(3)
    B = chance(0.5) ? loosened(member_of(A)) : random_type(3)
    J = typejoin(A, B)
    A <: J && B <: J || (A, B, J)
end
