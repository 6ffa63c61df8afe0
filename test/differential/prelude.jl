# What generated programs have in common. Each shows values with `see`, and each run prints one hash of them all.
# With the argument `verbose`, the values are printed too.
module Prelude

export Bulky, Cell, Oops, PADDING, Point
export alike, attempt, boxed, call, checksum, content, culprit, either, filled, grow!, guarded, keep, last_of, oops,
    paired, pass, probe, ramp, rank, recall, remind, report, run_of, run_program, see, shorten!, stored, sweep, throw_if,
    throw_oops, twice, wrap

const VERBOSE = "verbose" in ARGS
const TRACE = Ref(UInt64(0))
const KEPT = Any[]
const REMINDER = Ref{Any}(nothing)

struct Oops <: Exception
    value::Any
end

struct Point{T}
    x::T
    y::Union{Nothing,Int}
end

mutable struct Cell
    x::Real
end

struct Bulky{A,B}
    a::A
    padding::NTuple{25,Int8}
    b::B
end
const PADDING = ntuple(Int8, 25)

mix(h::UInt64, x::UInt64) = xor(h, h >> 29, x) * 0x9e3779b97f4a7c15 + 0x1

digest(x::Integer) = mix(mix(x % UInt64, (x >> 64) % UInt64), UInt64(4sizeof(x) + 2(x isa Bool) + (x isa Signed)))
digest(x::AbstractFloat) = mix(isnan(x) ? UInt64(1) : reinterpret(UInt64, Float64(x)), UInt64(100 + sizeof(x)))
digest(x::Char) = mix(UInt64(x), UInt64(200))
digest(x::String) = foldl((h, byte) -> mix(h, UInt64(byte)), codeunits(x); init = UInt64(300))
digest(x::Symbol) = digest(String(x)) + 0x1

name_of_type(@nospecialize(x)) = getfield(typeof(x), :name).name

"The runtime's own objects hold caches, which differ between tiers."
is_internal(@nospecialize(x)) =
    getfield(typeof(x), :name).module === Core && !(x isa Union{Tuple,NamedTuple,Pair,Base.RefValue,Some})

# Calls builtins, so that it needs no new code for each program's types. Of the library's errors, only the type and the
# array at fault are the same in every implementation.
function digest(@nospecialize(x), depth::Int)::UInt64
    x isa Union{Integer,AbstractFloat,Char,String,Symbol} && return digest(Base.inferencebarrier(x))
    x isa Type && return UInt64((x <: Real) + 2(x <: Integer) + 4(Int <: x) + 8(x isa DataType))
    (depth == 0 || x isa Function) && return UInt64((x === abs) + 2(x === zero))
    x isa BoundsError && return mix(UInt64(400), isdefined(x, :a) && x.a isa Array ? digest(x.a, depth - 1) : UInt64(0))
    x isa Union{Vector{Int},Matrix{Int},Vector{Float64},Matrix{Float64}} && return checksum(Base.inferencebarrier(x))
    h = digest(name_of_type(x))
    if x isa Array
        for i in 1:prod(getfield(x, :size))::Int
            element = Core.memoryrefget(Core.memoryrefnew(getfield(x, :ref), i, true), :not_atomic, true)
            h = mix(h, digest(element, depth - 1))
        end
    elseif x isa Union{SubArray,Base.ReshapedArray}
        for i in 1:length(x)::Int
            h = mix(h, digest(x[i], depth - 1))
        end
    elseif x isa Oops || !(x isa Exception || is_internal(x))
        for i in 1:nfields(x)
            isdefined(x, i) && (h = mix(h, digest(getfield(x, i), depth - 1)))
        end
    end
    return h
end

@noinline function see(@nospecialize(x))
    VERBOSE && println("    ", repr(x), " :: ", typeof(x))
    TRACE[] = mix(TRACE[], digest(x, 4))
    return nothing
end

bits(x::Integer) = x % UInt64
bits(x::Union{Int128,UInt128}) = xor(x, x >> 64) % UInt64
bits(x::AbstractFloat) = isnan(x) ? UInt64(1) : bitrotate(reinterpret(UInt64, Float64(x)), 32)

"Reads an array of numbers without letting it escape."
@noinline function checksum(a::AbstractArray)
    h = UInt64(length(a))
    for x in a
        h = 31h + bits(x)
    end
    return h
end

@noinline keep(@nospecialize(x)) = (length(KEPT) < 8 && push!(KEPT, x); nothing)

"Converts between any two types of numbers, and never throws."
wrap(::Type{T}, x::Integer) where {T<:Integer} = x % T
wrap(::Type{T}, x::AbstractFloat) where {T<:Integer} = abs(x) < 1.0f9 ? unsafe_trunc(Int, x) % T : zero(T)
wrap(::Type{T}, x::Real) where {T<:AbstractFloat} = T(x)

filled(::Type{T}, x, sizes::Int...) where {T} = fill!(Array{T}(undef, sizes), x)

function ramp(::Type{T}, x, sizes::Int...) where {T}
    a = Array{T}(undef, sizes)
    for i in eachindex(a)
        a[i] = x + wrap(T, i)
    end
    return a
end

@noinline shorten!(a::Vector) = (length(a) > 1 && pop!(a); nothing)
@noinline grow!(a::Vector) = (length(a) < 40 && append!(a, copy(a)); nothing)

# These calls stay, since each has an effect, but only `stored` retains an argument.
note() = (TRACE[] += 0x1; nothing)
@noinline pass(x) = (note(); x)
@noinline either(c, x, y) = (note(); c ? x : y)
@noinline content(r) = (note(); r[])
@noinline paired(x) = (note(); (1, x))
@noinline call(f) = (note(); f())
@noinline stored(r, x) = (r[] = x; r)
@noinline boxed(x) = Ref(x)

@noinline remind(@nospecialize(f)) = (REMINDER[] = f; nothing)
@noinline recall() = (f = REMINDER[]; f === nothing || f(); nothing)

@noinline run_of(count::Int, @nospecialize(x), @nospecialize(rest...)) = append!(fill!(Vector{Any}(undef, count), x), rest)

# Too many methods for inference to split a call.
rank(x, y) = 0
for (i, X) in enumerate((Int, Integer, Float64, Real, Any)), (j, Y) in enumerate((Int, Integer, Float64, Real))
    @eval rank(::$X, ::$Y) = $(10i + j)
end
for (i, X) in enumerate((Int, Integer, Float64, Real, Nothing))
    @eval rank(::$X, y) = $i
end

alike(x, y) = 1
alike(::T, ::T) where {T<:Union{Number,Tuple}} = T
alike(::Type{T}, ::T) where {T} = (T,)

last_of(x) = x
last_of(_, rest...) = last_of(rest...)

@noinline twice(f) = (f(1); f(2); nothing)

function guarded(f)
    try
        f(1)
    catch e
        see(e)
    finally
        see(0)
    end
end

oops(x) = throw(Oops(x))
@noinline throw_oops(x) = throw(Oops(x))
@noinline throw_if(c::Bool) = c && throw(Oops(c))

"The object that an error is about."
@noinline culprit(@nospecialize(e)) = e isa Oops ? e.value : e isa BoundsError && isdefined(e, :a) && e.a isa Array ? e.a : e

function report()
    foreach(see, KEPT)
    empty!(KEPT)
    REMINDER[] = nothing
    println(string(TRACE[]; base = 16))
    TRACE[] = 0
end

function attempt(@nospecialize(f), @nospecialize(a), @nospecialize(b))
    try
        see(f(a, b))
    catch e
        see(e)
        println("threw ", name_of_type(e))
    end
    report()
end

"Runs a loop over arrays with bounds that are right or nearly so, also at the ends of the integers."
function sweep(@nospecialize(kernel), @nospecialize(T::Type), seed::Int)
    state = Ref(UInt64(seed))
    pick(items::Int...) = items[(state[] = mix(state[], UInt64(1))) >> 40 % length(items)+1]
    for _ in 1:24
        n = pick(0, 1, 10, 11, 19, 35)
        a, m = ramp(T, one(T), n), ramp(T, one(T), pick(2, n), pick(2, 2, n ÷ 3))
        b = pick(0, 0, 1) == 1 ? a : ramp(T, zero(T), pick(n, n, n + 1, n ÷ 2, 2n))
        from, to, step = pick(0, 1, 1, 1, 2, 3), n + pick(-2, -1, 0, 0, 1), pick(1, 1, 2, 3, -1, -2, 1 << 62)
        step < 0 && ((from, to) = (to, from))
        shift = pick(0, 0, 0, 0, 0, 0, typemax(Int) - max(from, to), typemin(Int) + 2)
        try
            see(kernel(a, b, m, from + shift, to + shift, step, pick(-1, 0, 0, 0, 1, n + 1) - shift))
        catch e
            see(e)
        end
        see(checksum(a)), see(checksum(b)), see(checksum(m))
    end
    report()
end

"A type that holds `values[i]`, and that leaves inference more or less in the dark."
function declared_type(values::Vector{Any}, i::Int, manner::Int)
    manner == 1 && return Union{Any[typeof(each) for each in values]...}
    manner == 2 && return Union{Core.Typeof(values[i]),Core.Typeof(values[1])}
    manner == 3 && return values[i] isa Type ? Type : supertype(typeof(values[i]))
    manner == 4 && return typeof(values[i]).name.wrapper
    return manner == 5 ? typeof(values[1]) : Core.Typeof(values[1])
end

function hidden(values::Vector{Any}, i::Int, manner::Int)
    i = manner <= 2 ? i : 1
    holder = Base.RefValue{declared_type(values, i, manner)}()
    setfield!(holder, :x, values[i])
    return holder
end

function probe(@nospecialize(f), first::Vector{Any}, first_manner::Int, second::Vector{Any}, second_manner::Int)
    for i in 1:(min(first_manner, second_manner) == 1 ? 3 : 1)
        r, s = hidden(first, i, first_manner), hidden(second, i, second_manner)
        result = try f(r, s) catch e; e end
        see(result)
        result isa Exception || see(objectid(result isa Type ? result : typeof(result)))
    end
    report()
end

"Runs `code` in a module of its own. The process ends if that takes more than `seconds` of processor time."
function run_program(number::Int, seconds::Int, code::Expr)
    println("program ", number)
    flush(stdout)
    ITIMER_VIRTUAL = 1
    ccall(:setitimer, Cint, (Cint, Ptr{Int}, Ptr{Cvoid}), ITIMER_VIRTUAL, [0, 0, seconds, 0], C_NULL)
    try
        Core.eval(Main, Expr(:module, true, Symbol("Program", number), Expr(:block, :(using ..Prelude), code.args...)))
    catch e
        println("invalid: ", VERBOSE ? sprint(showerror, e) : name_of_type(e))
        empty!(KEPT)
        TRACE[] = 0
    end
end

end

using .Prelude

