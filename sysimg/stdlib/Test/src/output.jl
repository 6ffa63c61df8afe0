# Tests of what code logs, and of what it writes to standard error.

"`LogRecord`: one log message, with its level, its place and its values."
struct LogRecord
    level::Any
    message::Any
    _module::Any
    group::Any
    id::Any
    file::Any
    line::Any
    kwargs::Any
end

"`TestLogger(; min_level = Info, catch_exceptions = false, respect_maxlog = true)`: a logger that keeps its `logs`."
mutable struct TestLogger <: AbstractLogger
    const lock::ReentrantLock
    logs::Vector{LogRecord}
    min_level::LogLevel
    catch_exceptions::Bool
    message_limits::Dict{Any,Int}
    respect_maxlog::Bool
end

TestLogger(; min_level = Logging.Info, catch_exceptions::Bool = false, respect_maxlog::Bool = true) =
    TestLogger(ReentrantLock(), LogRecord[], min_level, catch_exceptions, Dict{Any,Int}(), respect_maxlog)

Logging.min_enabled_level(logger::TestLogger) = logger.min_level
Logging.catch_exceptions(logger::TestLogger) = logger.catch_exceptions
Logging.shouldlog(logger::TestLogger, level, mod, group, id) = @lock logger.lock get(logger.message_limits, id, 1) > 0

function Logging.handle_message(logger::TestLogger, level, message, mod, group, id, file, line; values...)
    @nospecialize
    @lock logger.lock begin
        maxlog = logger.respect_maxlog ? get(values, :maxlog, nothing) : nothing
        maxlog isa Integer && (logger.message_limits[id] = get(logger.message_limits, id, maxlog) - 1) < 0 && return
        push!(logger.logs, LogRecord(level, message, mod, group, id, file, line, values))
    end
    return
end

function collect_test_logs(f; options...)
    logger = TestLogger(; options...)
    return logger.logs, with_logger(f, logger)
end

# In a pattern, matches whatever its field holds.
struct Ignored end

field_matches(@nospecialize(wanted), @nospecialize(value)) = wanted isa Ignored || wanted == value
field_matches(wanted::Regex, @nospecialize(value)) = occursin(wanted, string(value))
field_matches(wanted::Symbol, level::LogLevel) = String(wanted) == lowercase(string(level))

Base.occursin(pattern::Tuple, entry::LogRecord) =
    all(i -> field_matches(pattern[i], getfield(entry, i)), 1:length(pattern))

function judge_logs(f, patterns::Vector{Any}, ex, source::LineNumberNode; match_mode::Symbol = :all,
                    broken::Bool = false,
                    options...)
    @nospecialize
    logs, value = try
        collect_test_logs(f; options...)
    catch e
        (broken ? judge_broken_test : judge_test)(caught(e), ex, source)
        return nothing
    end
    matched = match_mode === :all ? length(logs) == length(patterns) && all(splat(occursin), zip(patterns, logs)) :
                                    all(pattern -> any(entry -> occursin(pattern, entry), logs), patterns)
    if matched || broken
        (broken ? judge_broken_test : judge_test)(Returned(matched, nothing), ex, source)
    else
        record(get_testset(),
               Fail(:test_logs, ex, join(patterns, ' '), join("\n    $entry" for entry in logs), nothing, source))
    end
    return value
end

"`@test_logs [(level, message, ...)...] [min_level = ...] [match_mode = :any] ex`: check what `ex` logs; its value."
macro test_logs(arguments...)
    isempty(arguments) && throw(ArgumentError("`@test_logs` needs at least one argument."))
    ex, leading = last(arguments), Base.front(arguments)
    options = Any[Expr(:kw, argument.args...) for argument in leading if Meta.isexpr(argument, :(=))]
    patterns = Any[argument for argument in leading if !Meta.isexpr(argument, :(=))]
    return esc(:($judge_logs(() -> $ex, $Any[$(patterns...)], $(QuoteNode(ex)), $(QuoteNode(__source__));
                             $(options...))))
end

function judge_deprecated(f, pattern, ex, source::LineNumberNode)
    @nospecialize
    mode = Base.JLOptions().depwarn
    mode == 0 && return f()
    mode == 1 && return judge_logs(f, Any[(:warn, pattern)], ex, source; match_mode = :any)
    return judge_throws(try Returned(f(), nothing) catch e; caught(e) end, ErrorException, ex, source)
end

"`@test_deprecated [pattern] ex`: check that `ex` warns of a deprecation, if `--depwarn` turns such warnings on."
macro test_deprecated(arguments...)
    1 <= length(arguments) <= 2 || throw(ArgumentError("`@test_deprecated` expects one or two arguments."))
    pattern, ex = length(arguments) == 2 ? esc(arguments[1]) : :(Regex("deprecated", "i")), last(arguments)
    return :(judge_deprecated(() -> $(esc(ex)), $pattern, $(QuoteNode(ex)), $(QuoteNode(__source__))))
end

# Returns the value of `f()` and what it wrote to standard error.
capture_errors(@nospecialize(f)) = mktemp() do path, io
    value = redirect_stderr(f, io)
    flush(io)
    value, read(path, String)
end

function judge_errors(f, wanted, ex, source::LineNumberNode)
    @nospecialize
    value, text = capture_errors(f)
    wanted === nothing && print(stderr, text)
    evaluated = wanted === nothing ? :(isempty($text)) : :(occursin($wanted, $text))
    judge_test(Returned(wanted === nothing ? isempty(text) : text_matches(wanted, text), evaluated), ex, source)
    return value
end

"`@test_warn message ex`: check that `ex` writes a message to standard error, and return its value."
macro test_warn(wanted, ex)
    return :(judge_errors(() -> $(esc(ex)), $(esc(wanted)), $(QuoteNode(ex)), $(QuoteNode(__source__))))
end

"`@test_nowarn ex`: check that `ex` writes nothing to standard error, and return its value."
macro test_nowarn(ex)
    return :(judge_errors(() -> $(esc(ex)), nothing, $(QuoteNode(ex)), $(QuoteNode(__source__))))
end
