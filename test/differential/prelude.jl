# What generated programs have in common. Each shows values with `see`, and each run prints one hash of them all.
# With the argument `verbose`, the values are printed too.
module Prelude

export Oops, attempt, checksum, culprit, filled, grow!, guarded, keep, last_of, oops, ramp, report, run_program, see,
    shorten!, throw_oops, twice, wrap

const VERBOSE = "verbose" in ARGS
const TRACE = Ref(UInt64(0))
const KEPT = Any[]

struct Oops <: Exception
    value::Any
end

mix(h::UInt64, x::UInt64) = xor(h, h >> 29, x) * 0x9e3779b97f4a7c15 + 0x1

digest(x::Integer) = mix(mix(x % UInt64, (x >> 64) % UInt64), UInt64(4sizeof(x) + 2(x isa Bool) + (x isa Signed)))
digest(x::AbstractFloat) = mix(isnan(x) ? UInt64(1) : reinterpret(UInt64, Float64(x)), UInt64(100 + sizeof(x)))
digest(x::Char) = mix(UInt64(x), UInt64(200))
digest(x::String) = foldl((h, byte) -> mix(h, UInt64(byte)), codeunits(x); init = UInt64(300))
digest(x::Symbol) = digest(String(x)) + 0x1

name_of_type(@nospecialize(x)) = getfield(typeof(x), :name).name

# Calls builtins, so that it needs no new code for each program's types. Of the library's errors, only the type and the
# array at fault are the same in every implementation.
function digest(@nospecialize(x), depth::Int)::UInt64
    x isa Union{Real,Char,String,Symbol} && return digest(Base.inferencebarrier(x))
    (depth == 0 || x isa Function) && return UInt64(0)
    x isa BoundsError && return mix(UInt64(400), x.a isa Array ? digest(x.a, depth - 1) : UInt64(0))
    h = digest(name_of_type(x))
    if x isa Array
        for i in 1:prod(getfield(x, :size))::Int
            element = Core.memoryrefget(Core.memoryrefnew(getfield(x, :ref), i, true), :not_atomic, true)
            h = mix(h, digest(element, depth - 1))
        end
    elseif x isa AbstractArray
        for i in 1:length(x)::Int
            h = mix(h, digest(x[i], depth - 1))
        end
    elseif x isa Oops || !(x isa Exception)
        for i in 1:nfields(x)
            h = mix(h, digest(getfield(x, i), depth - 1))
        end
    end
    return h
end

@noinline function see(@nospecialize(x))
    VERBOSE && println("    ", repr(x), " :: ", typeof(x))
    TRACE[] = mix(TRACE[], digest(x, 4))
    return nothing
end

"Reads an array of numbers without letting it escape."
@noinline function checksum(a::AbstractArray)
    h = UInt64(length(a))
    for x in a
        h = mix(h, digest(x))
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

"The object that an error is about."
@noinline culprit(@nospecialize(e)) = e isa Oops ? e.value : e isa BoundsError && e.a isa Array ? e.a : e

function report()
    foreach(see, KEPT)
    empty!(KEPT)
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

