# Starting and stopping the sampler, and reading what it took.

mutable struct Settings
    words::Int
    delay::Float64
end

const SETTINGS = Settings(10_000_000, 0.001)
const SHORTEST_DELAY = 1e-5

"""
`Profile.init(; n, delay)` sets how many words of samples are kept, about one for each frame, and the seconds of
processor time between two samples of a thread. It clears the samples. With no keywords it gives `(n, delay)`.
"""
function init(; n::Union{Integer,Nothing} = nothing, delay::Union{Real,Nothing} = nothing, limitwarn::Bool = true)
    n === nothing && delay === nothing && return (UInt(SETTINGS.words), SETTINGS.delay)
    return init(something(n, SETTINGS.words), something(delay, SETTINGS.delay))
end

function init(n::Integer, delay::Real; limitwarn::Bool = true)
    n > 0 || throw(ArgumentError("the profile needs room for a positive number of frames, not $n"))
    0 < delay < 1e6 || throw(ArgumentError("the delay between samples must be a positive number of seconds, not $delay"))
    SETTINGS.words, SETTINGS.delay = n, delay
    return clear()
end

delay_in_nanoseconds() = round(Int64, max(SETTINGS.delay, SHORTEST_DELAY) * 1e9)

start_timer() = ccall(:juliet_profile_start, Cvoid, (Int64, Csize_t), delay_in_nanoseconds(), SETTINGS.words)
stop_timer() = ccall(:juliet_profile_stop, Cvoid, ())
is_running() = ccall(:juliet_profile_is_running, Bool, ())
is_buffer_full() = ccall(:juliet_profile_is_full, Bool, ())
maxlen_data() = SETTINGS.words
len_data() = length(stored_words())

"`@profile expression` gives the value of `expression`, and meanwhile adds to the samples."
macro profile(expression)
    return Expr(:block, :(start_timer()), Expr(:tryfinally, esc(expression), :(stop_timer())))
end

"`Profile.clear()` drops the samples."
clear() = ccall(:juliet_profile_clear, Cvoid, ())

"`Profile.clear_malloc_data()` sets the counts of `--track-allocation` to zero, as is useful after a warm-up."
clear_malloc_data() = ccall(:juliet_clear_allocated_bytes, Cvoid, ())

as_words(bytes::String) = collect(reinterpret(UInt64, Vector{UInt8}(bytes)))
stored_words() = as_words(ccall(:juliet_profile_samples, Any, ())::String)

"""
`Profile.fetch(; include_meta = true)` is a copy of the samples. Each is a number for each frame, innermost first; then
the thread, the task, the time, a 1 and a zero, unless `include_meta` is false; then a zero.
"""
function fetch(; include_meta::Bool = true, limitwarn::Bool = true)
    limitwarn && is_buffer_full() &&
        @warn "The profile data buffer is full; profiling probably terminated\nbefore your program finished. " *
              "To profile for longer runs, call\n`Profile.init()` with a larger buffer and/or larger delay."
    return include_meta ? stored_words() : strip_meta(stored_words())
end

# The kind of code that a number of `fetch` stands for, and its frames, innermost first.
function describe(number::UInt64)
    found = ccall(:juliet_profile_frames, Any, (UInt64,), number)::SimpleVector
    kind = found[1]::Symbol
    frames = StackFrame[]
    for i in 2:length(found)
        name, file, line, is_inlined, origin = found[i]::SimpleVector
        push!(frames, StackFrame(name, file, line, origin, kind === :native, is_inlined, number))
    end
    return kind, frames
end

function lookup(number::UInt64)
    frames = describe(number)[2]
    return isempty(frames) ? [UNKNOWN] : frames
end

const LineInfoDict = Dict{UInt64,Vector{StackFrame}}
const LineInfoFlatDict = Dict{UInt64,StackFrame}

function getdict(data::Vector{<:Unsigned})
    frames = LineInfoDict()
    for sample in samples_in(data), number in sample.frames
        get!(() -> lookup(number), frames, number)
    end
    return frames
end

"`Profile.retrieve()` gives `fetch()`, and a dictionary from its numbers to vectors of `StackFrame`s, innermost first."
function retrieve(; keywords...)
    data = fetch(; keywords...)
    return data, getdict(data)
end
