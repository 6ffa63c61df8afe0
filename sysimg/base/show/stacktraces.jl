# Backtraces, the frames that they name, and the stack of exceptions being handled.

export StackTraces, stacktrace, backtrace, catch_backtrace, current_exceptions

"`StackTraces` holds the types that describe a call stack."
baremodule StackTraces

using ..Base

export StackFrame, StackTrace, stacktrace

"`StackFrame`: one call in a stack trace, with its `func`, `file` and `line`."
struct StackFrame
    func::Symbol
    file::Symbol
    line::Int
    linfo::Any  # the `Method` or `MethodInstance`, if it is known
    from_c::Bool
    inlined::Bool
    pointer::UInt64
end
StackFrame(func, file, line) = StackFrame(Symbol(func), Symbol(file), line, nothing, false, false, 0)

"`StackTrace`: a vector of `StackFrame`s, innermost first."
const StackTrace = Vector{StackFrame}

const UNKNOWN = StackFrame(Symbol(""), Symbol(""), -1, nothing, true, false, 0)

"`stacktrace([trace])`: the frames of a backtrace, or of the current call stack."
stacktrace(trace::AbstractVector, c_functions::Bool = false) = StackFrame[frame for frame in trace]
@noinline stacktrace(c_functions::Bool = false) = stacktrace(Base.frames_outside(:stacktrace))

lookup(frame::StackFrame) = [frame]

end

using .StackTraces: StackFrame, StackTrace, stacktrace

==(a::StackFrame, b::StackFrame) = a.func === b.func && a.file === b.file && a.line == b.line
hash(frame::StackFrame, h::UInt) = hash((frame.func, frame.file, frame.line), h)

frame_method(frame::StackFrame) = frame.linfo isa Core.MethodInstance ? frame.linfo.def : frame.linfo
parentmodule(frame::StackFrame) = (method = frame_method(frame); method isa Method ? method.module : nothing)

# A backtrace as the runtime recorded it. Its frames are looked up when first read.
mutable struct Backtrace <: AbstractVector{StackFrame}
    const recording::Any
    const skipped::Symbol  # the innermost frames that have this name are left out
    frames::Union{StackTrace,Nothing}
end
Backtrace(@nospecialize(recording)) = Backtrace(recording, Symbol(""), nothing)

function frames_of(trace::Backtrace)
    known = trace.frames
    known === nothing || return known
    frames = StackFrame[]
    for entry in ccall(:juliet_backtrace_frames, Any, (Any,), trace.recording)::SimpleVector
        push!(frames, StackFrame(entry[1], Symbol(entry[2]), entry[3], entry[5], false, entry[4], 0))
    end
    while !isempty(frames) && (frames[1].func === trace.skipped || frames[1].func === :frames_outside)
        popfirst!(frames)
    end
    return trace.frames = frames
end

size(trace::Backtrace) = size(frames_of(trace))
getindex(trace::Backtrace, i::Int) = frames_of(trace)[i]

@noinline frames_outside(caller::Symbol) = Backtrace(ccall(:juliet_backtrace, Any, ()), caller, nothing)

"`backtrace()`: the current call stack, for `stacktrace` or `showerror`."
@noinline backtrace() = frames_outside(:backtrace)

exception_records() = ccall(:juliet_exception_stack, Any, ())::SimpleVector

"`catch_backtrace()`: the call stack at the point where the exception being handled was thrown."
function catch_backtrace()
    records = exception_records()
    return isempty(records) ? Backtrace(nothing, Symbol(""), StackFrame[]) : Backtrace(records[end])
end

struct ExceptionStack <: AbstractVector{Any}
    stack::Vector{Any}
end
size(exceptions::ExceptionStack) = size(exceptions.stack)
getindex(exceptions::ExceptionStack, i::Int) = exceptions.stack[i]

"`current_exceptions(; backtrace = true)`: the `exception` and `backtrace` of each error being handled, oldest first."
current_exceptions(; backtrace::Bool = true) = exception_stack(exception_records(), backtrace)

exception_stack(records::SimpleVector, with_backtraces::Bool) =
    ExceptionStack(Any[(exception = records[i], backtrace = with_backtraces ? Backtrace(records[i + 1]) : nothing)
                       for i in 1:2:length(records)])

# A frame shows its method's declared signature and never says whether it was inlined, so that a trace reads the same
# however its code was run.
function show_frame_call(io::IO, frame::StackFrame)
    method = frame_method(frame)
    method isa Method && method.name === frame.func &&
        !is_generated_name(frame.func) ? show_signature(io, method, true) :
                                                                                        print(io, frame.func)
end

function show(io::IO, frame::StackFrame)
    show_frame_call(io, frame)
    print(io, " at ", basename(String(frame.file)), ':', frame.line)
end

# Whether a frame belongs to the code that starts a program or loads a file.
is_launcher_frame(frame::StackFrame) =
    (parentmodule(frame) === Base && basename(dirname(String(frame.file))) == "client") ||
    endswith(String(frame.file), "stdlib/REPL/src/session.jl")

# A method with keywords runs its body in a hidden function, `#name#number`. The two frames are shown as one.
is_keyword_body(inner::StackFrame, outer::StackFrame) = startswith(String(inner.func), string('#', outer.func, '#'))

function supplies_defaults(outer::StackFrame, inner::StackFrame)
    a, b = frame_method(outer), frame_method(inner)
    return a isa Method && b isa Method && supplies_defaults(a, b)
end

# Pairs each frame with how often it occurs in a row.
function process_backtrace(trace::AbstractVector, limit::Int = typemax(Int))
    counted = Any[]
    for frame in trace
        if !isempty(counted) && counted[end][1] == frame
            counted[end] = (frame, counted[end][2] + 1)
        else
            length(counted) == limit && break
            push!(counted, (frame, 1))
        end
    end
    return counted
end

const MAX_CYCLE_LENGTH = 16

# The length of the shortest run of frames that repeats from `start` on, and how often it occurs in a row.
function repeated_run(frames::StackTrace, start::Int)
    for period in 1:MAX_CYCLE_LENGTH
        stop = start + period
        while stop <= length(frames) && frames[stop] == frames[stop - period]
            stop += 1
        end
        repeats = div(stop - start, period)
        repeats > (period == 1 ? 1 : 3) && return period, repeats
    end
    return 1, 1
end

function show_backtrace(io::IO, trace::AbstractVector)
    @nospecialize
    frames = StackFrame[]
    for entry in trace
        # Processed backtraces pair each frame with its count.
        frame, count = entry isa StackFrame ? (entry, 1) : entry
        if !isempty(frames) && is_keyword_body(frames[end], frame)
            frames[end] = StackFrame(frame.func, frames[end].file, frames[end].line, frame.linfo, false, false, 0)
        elseif !is_launcher_frame(frame) && (isempty(frames) || !supplies_defaults(frame, frames[end]))
            append!(frames, fill(frame, count))
        end
    end
    # A failure to load the program or to flush its output has no place in the program to point to.
    all(frame -> get(io, :uncaught, false)::Bool && parentmodule(frame) === Base, frames) && return
    entries, start = Tuple{StackFrame,String,String}[], 1
    while start <= length(frames)
        period, repeats = repeated_run(frames, start)
        for i in start:(start + period - 1)
            ends_cycle = period > 1 && i == start + period - 1
            push!(entries, (frames[i], period == 1 && repeats > 1 ? " (repeats $repeats times)" : "",
                            ends_cycle ? "\n--- the above $period lines are repeated $(repeats - 1) more times ---" :
                                ""))
        end
        start += period * repeats
    end
    print(io, "\nStacktrace:")
    width = ndigits(length(entries)) + 2
    for (number, (frame, suffix, footer)) in enumerate(entries)
        print(io, "\n ", lpad("[$number]", width), ' ')
        show_frame_call(io, frame)
        print(io, suffix, '\n', ' '^width)
        print_location(io, parentmodule(frame), frame.file, frame.line)
        print(io, footer)
    end
end
