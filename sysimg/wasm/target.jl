# What differs in WebAssembly. `--output-wasm` evaluates this in `Base` after the program has been loaded.

const HOST_WORLD = get_world_counter()

for part in ("calls.jl", "characters.jl", "logging.jl", "reflection.jl", "showing.jl")
    include(Base, joinpath(@__DIR__, part))
end

# ---- There is one task.

is_only_task() = true
for Lock in (SpinLock, ReentrantLock)
    @eval lock(::$Lock) = nothing
    @eval unlock(::$Lock) = nothing
    @eval trylock(::$Lock) = true
end

# ---- There is no instruction for `fma`, so the C library's sines are the quicker ones.

is_ordinary_angle(::Float64) = false

# ---- Streams

standard_output() = STANDARD_OUTPUT
recover_or_throw(s::IOStream, operation::String, ::UInt16) = throw(SystemError(operation, 0))
has_color(s::IOStream) = false
discard_input(s::IOStream) = nothing
for stream in STANDARD_STREAMS
    stream.input = stream.output = NO_BYTES
    stream.input_start = stream.input_stop = 0
end
STANDARD_OUTPUT.buffering = :full

# ---- The system

read_clock(clock::Int) = divrem(ccall(:juliet_read_clock, Int, (Cuint,), clock), 1_000_000_000)
displaysize(::IOStream) = displaysize()

gc_num() = GC_Diff(0, 0, 0)

function sleep(seconds::Real)
    seconds >= 0 || throw(ArgumentError("cannot sleep for $seconds seconds"))
    deadline = time_ns() + ceil(UInt64, 1e9 * seconds)
    while (now = time_ns()) < deadline
        ccall(:usleep, Cint, (Cuint,), min(cld(deadline - now, 1000), 999_999) % Cuint)
    end
end

function task_random_state()
    state = SHIPPED_RANDOM_STATE[]
    state === nothing || return state
    state = SHIPPED_RANDOM_STATE[] = RandomState(0, 0, 0, 0, 0)
    GC.@preserve state ccall(:getentropy, Cint, (Ptr{Cvoid}, Csize_t), pointer_from_objref(state), sizeof(state))
    return state
end

LIBRARY_PARENT.LinearAlgebra.BLAS.is_available() = false

# ---- Numbers

# WebAssembly has no fused multiply-add, and emulating one is slow.
muladd(x::T, y::T, z::T) where {T<:Union{Float32,Float64}} = x * y + z

# There is no `BigFloat`, but the C library reduces large angles exactly.
function reduce_large_angle(x::Float64, mode::RoundingMode)
    nearest = atan(sin(x), cos(x))
    is_positive = mode === RoundDown || (mode === RoundToZero && x > 0)
    return mode === RoundNearest || (nearest >= 0) == is_positive ? nearest : nearest + (is_positive ? 2pi : -2pi)
end

# ---- Strings

# So that the refusal of a regular expression names its library.
swap_spare_data(re::Regex, ::Ptr{Cvoid}) = PCRE.create_match_data(re.regex)

# ---- The start and the end

function report_current_error(@nospecialize(exception))
    write(STANDARD_ERROR, "ERROR: ")
    try
        showerror(STANDARD_ERROR, exception)
    catch
        print_plain_type(STANDARD_ERROR, typeof(exception))
    end
    write(STANDARD_ERROR, "\n")
    return nothing
end

const BUILT_EXIT_HOOKS = Tuple(applicable(hook, Cint(0)) ? hook : _ -> hook() for hook in reverse(EXIT_HOOKS))
const IS_EXITING = RefValue(false)

# Those that `main` adds.
mutable struct ExitHook
    const run::Function
    const earlier::Union{ExitHook,Nothing}
end
const LATEST_EXIT_HOOK = RefValue{Union{ExitHook,Nothing}}(nothing)

@generated run_exit_hook(f::Function, status::Cint) = isempty(methods_matching(Tuple{f,Cint})) ? :(f()) : :(f(status))

atexit(f::Function) = (LATEST_EXIT_HOOK[] = ExitHook(f, LATEST_EXIT_HOOK[]); nothing)

@noinline function run_exit_hooks(status::Cint)
    while (late = LATEST_EXIT_HOOK[]) !== nothing
        LATEST_EXIT_HOOK[] = late.earlier
        run_exit_hook(late.run, status)
    end
    IS_EXITING[] && return
    IS_EXITING[] = true
    foreach(hook -> hook(status), BUILT_EXIT_HOOKS)
end

function exit(status::Integer = 0)
    run_exit_hooks(status % Cint)
    flush(STANDARD_OUTPUT)
    ccall(:_exit, Union{}, (Cint,), status % Cint)
end

# Nothing can unwind into the host.
macro exiting_on_error(body)
    return esc(:(try $body catch exception; report_current_error(exception); exit(1) end))
end

@eval _initialize_wasm() = @exiting_on_error begin
    $((:($(getglobal(m, :__init__))()) for m in INITIALIZED_MODULES)...)
    nothing
end

_flush_wasm() = @exiting_on_error (flush(STANDARD_OUTPUT); nothing)

# `words` are the module's name and then its arguments, each ending in a NUL.
function _start_wasm(count::Int, words::Ptr{UInt8})
    @exiting_on_error begin
        for i in 1:count
            word = unsafe_string(words)
            i == 1 ? (global PROGRAM_FILE = word) : push!(ARGS, word)
            words += sizeof(word) + 1
        end
        status = invokelatest(Main.main, ARGS)  # inlined before an `exit`, it would look like an error path
        status isa Union{Nothing,Integer} || error("the value that `main` returns must be `nothing` or an integer")
        exit(status === nothing ? 0 : status)
    end
end

function (entry::CEntry{R})(arguments...) where {R}
    @exiting_on_error begin
        result = entry.f(arguments...)
        flush(STANDARD_OUTPUT)
        return R === Nothing ? nothing : convert(R, result)::R
    end
end
