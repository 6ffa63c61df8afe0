# What differs in WebAssembly. `--output-wasm` evaluates this in `Base` after the program has been loaded.

const HOST_WORLD = get_world_counter()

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

# ---- What needs the type system or a native library is worked out when it is compiled.

@generated type_text(::Type{T}) where {T} = invoke_in_world(HOST_WORLD, string, T)
show(io::IO, ::Type{T}) where {T} = print(io, type_text(T))
print(io::IO, ::Type{T}) where {T} = print(io, type_text(T))
show_type_name(io::IO, name::TypeName) = print(io, name.name)
LazyString(parts...) = string(parts...)

# A property of all code points: `values[i]` holds from `starts[i]` up to the next start.
struct CodePointRuns
    starts::Vector{UInt32}
    values::Vector{Int32}
end

function CodePointRuns(function_name::String, is_mapping::Bool)
    pairs = ccall(:juliet_code_point_runs, Any, (Ptr{UInt8}, Bool), function_name, is_mapping)::String
    runs = CodePointRuns(UInt32[], Int32[])
    GC.@preserve pairs for i in 1:2:(sizeof(pairs) >> 2)
        push!(runs.starts, unsafe_load(Ptr{UInt32}(pointer(pairs)), i))
        push!(runs.values, unsafe_load(Ptr{Int32}(pointer(pairs)), i + 1))
    end
    return runs
end

getindex(runs::CodePointRuns, code::Integer) = runs.values[searchsortedlast(runs.starts, code)]

@generated category_runs() = CodePointRuns("utf8proc_category", false)
@generated width_runs() = CodePointRuns("utf8proc_charwidth", false)
@generated is_upper_runs() = CodePointRuns("utf8proc_isupper", false)
@generated is_lower_runs() = CodePointRuns("utf8proc_islower", false)
@generated lower_runs() = CodePointRuns("utf8proc_tolower", true)
@generated upper_runs() = CodePointRuns("utf8proc_toupper", true)
@generated title_runs() = CodePointRuns("utf8proc_totitle", true)

category_code(code::Integer) = code > 0x10ffff ? CATEGORY_TOO_HIGH : Int(category_runs()[code])
textwidth(c::AbstractChar) = isascii(c) ? Int(' ' <= c <= '~') : has_code_point(c) ? Int(width_runs()[codepoint(c)]) : 1
isuppercase(c::AbstractChar) = isascii(c) ? is_ascii_upper(c) : has_code_point(c) && is_upper_runs()[codepoint(c)] != 0
islowercase(c::AbstractChar) = isascii(c) ? is_ascii_lower(c) : has_code_point(c) && is_lower_runs()[codepoint(c)] != 0
shifted(c::T, runs::CodePointRuns) where {T<:AbstractChar} = T(codepoint(c) + runs[codepoint(c)] % UInt32)
lowercase(c::T) where {T<:AbstractChar} = shifted(c, lower_runs())
uppercase(c::T) where {T<:AbstractChar} = shifted(c, upper_runs())
titlecase(c::T) where {T<:AbstractChar} = shifted(c, title_runs())

# WebAssembly has no fused multiply-add, and emulating one is slow.
muladd(x::T, y::T, z::T) where {T<:Union{Float32,Float64}} = x * y + z

# ---- The start and the end

# The exceptions that the program itself knows how to show.
const OWN_EXCEPTIONS = Union{(m.sig.parameters[3] for m in methods(showerror)
                              if moduleroot(m.module) === Main && m.sig isa DataType && m.nargs == 3)...}

function report_current_error(exception)
    write(STANDARD_ERROR, "ERROR: ")
    if exception isa OWN_EXCEPTIONS
        showerror(STANDARD_ERROR, exception)
    else
        message = isdefined(exception, :msg) ? getfield(exception, :msg) : nothing
        exception isa ErrorException || write(STANDARD_ERROR, typeof(exception).name.name, message isa String ? ": " : "")
        message isa String && write(STANDARD_ERROR, message)
    end
    write(STANDARD_ERROR, "\n")
    return nothing
end

const BUILT_EXIT_HOOKS = Tuple(applicable(hook, Cint(0)) ? hook : _ -> hook() for hook in reverse(EXIT_HOOKS))
const IS_EXITING = RefValue(false)

atexit(f::Function) = ccall(:atexit, Cvoid, ())  # refused, since nothing would call it

function exit(status::Integer = 0)
    if !IS_EXITING[]
        IS_EXITING[] = true
        foreach(hook -> hook(status % Cint), BUILT_EXIT_HOOKS)
    end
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

# `words` are the module's name and then its arguments, each ending in a NUL.
function _start_wasm(count::Int, words::Ptr{UInt8})
    @exiting_on_error begin
        for i in 1:count
            word = unsafe_string(words)
            i == 1 ? (global PROGRAM_FILE = word) : push!(ARGS, word)
            words += sizeof(word) + 1
        end
        status = Main.main(ARGS)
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
