# Calls with many arguments. The runtime and `src/wasm/call_flow.cpp` know these by name.

# The arguments of a call of `F` after the first, where they can have too many combinations of types to compile each.
mutable struct Gathered{F}
    const item::Any
    const rest::Union{Gathered{F},Nothing}
end

@inline iterate(list::Gathered{F}, link::Union{Gathered{F},Nothing} = list) where {F} =
    link === nothing ? nothing : (link.item, link.rest)

# `gathered(f, first, rest)` is `f(first, rest...)`, for the functions that can take their arguments one at a time.
function gathered(::typeof(print), io::IO, rest)
    for x in rest
        print(io, x)
    end
end
gathered(::typeof(print), first, rest) = (print(first); gathered(print, standard_output(), rest))
gathered(::typeof(println), io::IO, rest) = (gathered(print, io, rest); println(io))
gathered(::typeof(println), first, rest) = (gathered(print, first, rest); println())
gathered(::typeof(error), first, rest) = error(gathered(string, first, rest))
gathered(::Type{Symbol}, first, rest) = Symbol(gathered(string, first, rest))
gathered(::Type{LazyString}, first, rest) = gathered(string, first, rest)
gathered(::typeof(getindex), ::Type{T}, rest) where {T} = gathered(push!, T[], rest)

function gathered(::Union{typeof(string),typeof(print_to_string)}, first, rest)
    out = IOBuffer()
    print(out, first)
    gathered(print, out, rest)
    return takestring!(out)
end

function gathered(::typeof(push!), collection, rest)
    for x in rest
        push!(collection, x)
    end
    return collection
end

function gathered(::typeof(vect), first, rest)
    T = typeof(first)
    for x in rest
        T = promote_type(T, typeof(x))
    end
    return gathered(push!, T[first], rest)
end

function gathered(f::Union{map(typeof, (+, *, &, |, xor, max, min, gcd, lcm, vcat, hcat, union, intersect, merge))...}, first, rest)
    for x in rest
        first = f(first, x)
    end
    return first
end

# Each length is compiled apart, and with values of several types each combination too.
const LONGEST_SPLAT, LONGEST_MIXED_SPLAT = 24, 4

@noinline throw_long_splat() = error("a call in WebAssembly can have at most $LONGEST_SPLAT splatted values, ",
                                     "or $LONGEST_MIXED_SPLAT of mixed types")

as_splatted_part(part::Union{Tuple,Vector}) = part
as_splatted_part(part::NamedTuple) = Tuple(part)
as_splatted_part(part::Number) = (part,)
as_splatted_part(part) = vec(collect(part))

# `f(parts[1]..., parts[2]..., and so on)`, where inference could not count the arguments.
@generated function splatted(f, parts...)
    length(parts) > 1 && parts[1] === Tuple{} && return :(splatted(f, tail(parts)...))
    all(T -> T <: Union{Tuple,Vector}, parts) ||
        return :(splatted(f, $((:(as_splatted_part(parts[$i])) for i in eachindex(parts))...)))
    fields(range) = Any[:(parts[$i][$j]) for i in range for j in 1:fieldcount(parts[i])]
    start, stop = findfirst(T -> T <: Vector, parts), findlast(T -> T <: Vector, parts)
    start === nothing && return Expr(:call, :f, fields(eachindex(parts))...)
    before, after = fields(1:start-1), fields(stop+1:length(parts))
    if hasmethod(gathered, Tuple{f,isempty(before) ? eltype(parts[start]) : fieldtype(parts[1], 1),Vector})
        isempty(before) || return :(splatted_behind(f, parts[1][1], joined_parts(tail(parts[1]), tail(parts)...)))
        return :(items = joined_parts(parts...); isempty(items) ? f() : splatted_behind(f, popfirst!(items), items))
    end
    candidates = methods_matching(Tuple{f,Vararg{Any}})
    is_variadic = f <: Core.Builtin || any(method -> method.isva, candidates)
    chain = is_variadic ? :(throw_long_splat()) : :(throw(MethodError(f, ())))
    is_mixed = any(T -> T <: Vector && !isconcretetype(eltype(T)), parts)
    longest = is_mixed ? LONGEST_MIXED_SPLAT : LONGEST_SPLAT
    for count in (is_variadic ? longest : maximum(method -> method.nargs - 1, candidates; init = 0)):-1:0
        chain = :(length(items) == $count ? f($(before...), $((:(items[$i]) for i in 1:count)...), $(after...)) : $chain)
    end
    return :(items = joined_parts($((:(parts[$i]) for i in start:stop)...)); $chain)
end

@generated function joined_parts(parts...)
    members = Any[T for part in parts for T in (part <: Tuple ? fieldtypes(part) : (eltype(part),))]
    return :(items = $(Union{members...})[]; $((:(gathered(push!, items, parts[$i])) for i in eachindex(parts))...); items)
end

splatted_behind(f::F, first, rest::Vector) where {F} = isempty(rest) ? f(first) : gathered(f, first, rest)
