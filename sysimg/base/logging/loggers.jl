# Levels, the interface of loggers, and choosing the logger that is in force.

"`LogLevel(n)`: how severe a log message is."
struct LogLevel
    level::Int32
end
LogLevel(level::LogLevel) = level

"`BelowMinLevel` is below the level of every message."
const BelowMinLevel = LogLevel(-1000001)
"`Debug` is the level of `@debug`."
const Debug = LogLevel(-1000)
"`Info` is the level of `@info`."
const Info = LogLevel(0)
"`Warn` is the level of `@warn`."
const Warn = LogLevel(1000)
"`Error` is the level of `@error`."
const Error = LogLevel(2000)
"`AboveMaxLevel` is above the level of every message."
const AboveMaxLevel = LogLevel(1000001)

Base.isless(a::LogLevel, b::LogLevel) = a.level < b.level
Base.:+(level::LogLevel, step::Integer) = LogLevel(level.level + step)
Base.:-(level::LogLevel, step::Integer) = LogLevel(level.level - step)
Base.convert(::Type{LogLevel}, level::Integer) = LogLevel(level)

function Base.show(io::IO, level::LogLevel)
    for (name, value) in pairs((; BelowMinLevel, Debug, Info, Warn, Error, AboveMaxLevel))
        level == value && return print(io, name)
    end
    print(io, "LogLevel(", level.level, ')')
end

"`AbstractLogger`: the supertype of loggers, which define `min_enabled_level`, `shouldlog` and `handle_message`."
abstract type AbstractLogger end

"`handle_message(logger, level, message, module, group, id, file, line; values...)`: record a log message."
function handle_message end
"`shouldlog(logger, level, module, group, id)`: whether to make a message at all."
function shouldlog end
"`min_enabled_level(logger)`: the level below which a logger wants nothing."
function min_enabled_level end
"`catch_exceptions(logger)`: whether an error in making a message is logged instead of thrown."
catch_exceptions(logger) = true

"`NullLogger()`: a logger that discards everything."
struct NullLogger <: AbstractLogger end
min_enabled_level(::NullLogger) = AboveMaxLevel
shouldlog(::NullLogger, details...) = false
handle_message(::NullLogger, details...; values...) = error("Null logger handle_message() should not be called")

const GLOBAL_LOGGER = Ref{AbstractLogger}(NullLogger())
const SCOPED_LOGGER = ScopedValue{Union{AbstractLogger,Nothing}}(nothing)
const LOWEST_ENABLED_LEVEL = Ref(Debug)

"`global_logger([logger])`: the logger outside any `with_logger`; given one, install it and return the previous one."
global_logger() = GLOBAL_LOGGER[]
function global_logger(logger::AbstractLogger)
    previous = GLOBAL_LOGGER[]
    GLOBAL_LOGGER[] = logger
    return previous
end

"`with_logger(f, logger)`: call `f` with its log messages, and those of the tasks that it starts, going to `logger`."
with_logger(@nospecialize(f::Function), logger::AbstractLogger) = with(f, SCOPED_LOGGER => logger)

"`current_logger()`: the logger that receives this task's messages."
current_logger() = something(SCOPED_LOGGER[], GLOBAL_LOGGER[])

"`disable_logging(level)`: turn off the messages at or below `level`, for every logger."
disable_logging(level::LogLevel) = LOWEST_ENABLED_LEVEL[] = level + 1

# Whether `JULIA_DEBUG`, a list of `all`, file names and module names, each perhaps after `!`, asks for a message.
function is_debug_requested(group, mod)
    requests = split(get(ENV, "JULIA_DEBUG", ""), ','; keepempty = false)
    isempty(requests) && return false
    names = [string(group)]
    mod isa Module && append!(names, map(string, fullname(mod)))
    any(name -> "!$name" in requests, names) && return false
    return "all" in requests || any(in(requests), names) || any(startswith('!'), requests)
end

# The logger that wants this message, or `nothing`.
function interested_logger(level, mod, group, id)
    @nospecialize
    standard = convert(LogLevel, level)
    standard >= LOWEST_ENABLED_LEVEL[] || return nothing
    logger = current_logger()
    standard >= invokelatest(min_enabled_level, logger) || is_debug_requested(group, mod) || return nothing
    return invokelatest(shouldlog, logger, level, mod, group, id) ? logger : nothing
end

# Called while the error that making a message threw is being handled.
function log_failure(logger, e, mod, group, id, file, line)
    @nospecialize
    invokelatest(catch_exceptions, logger) || rethrow()
    invokelatest(handle_message, logger, Error, "Exception while generating log record in module $mod at $file:$line",
                 mod, :logevent_error, id, file, line; exception = (e, catch_backtrace()))
end
