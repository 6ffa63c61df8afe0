# The loggers that write text to a stream. With no stream of their own they use whatever `stderr` is at the time.

"`SimpleLogger([stream,] level = Info)`: a logger that writes plain text, with the place of every message."
struct SimpleLogger <: AbstractLogger
    stream::Union{IO,Nothing}
    min_level::LogLevel
    message_limits::Dict{Any,Int}  # how many more times each message with a `maxlog` may be written
end
SimpleLogger(stream::IO, level = Info) = SimpleLogger(stream, level, Dict{Any,Int}())
SimpleLogger(level = Info) = SimpleLogger(nothing, level, Dict{Any,Int}())

"`ConsoleLogger([stream,] level = Info; meta_formatter, show_limited, right_justify)`: the default logger."
struct ConsoleLogger <: AbstractLogger
    stream::Union{IO,Nothing}
    min_level::LogLevel
    meta_formatter::Any
    show_limited::Bool
    right_justify::Int
    message_limits::Dict{Any,Int}
end
ConsoleLogger(stream::Union{IO,Nothing}, level = Info; meta_formatter = default_metafmt, show_limited::Bool = true,
              right_justify::Integer = 0) =
    ConsoleLogger(stream, level, meta_formatter, show_limited, right_justify, Dict{Any,Int}())
ConsoleLogger(level = Info; options...) = ConsoleLogger(nothing, level; options...)

const TextLogger = Union{SimpleLogger,ConsoleLogger}

min_enabled_level(logger::TextLogger) = logger.min_level

# Guards the `message_limits` of all loggers.
const LIMITS_LOCK = ReentrantLock()

shouldlog(logger::TextLogger, level, mod, group, id) = @lock LIMITS_LOCK get(logger.message_limits, id, 1) > 0
catch_exceptions(::SimpleLogger) = false

destination(logger::TextLogger) = logger.stream !== nothing && isopen(logger.stream) ? logger.stream : stderr

function use_allowance!(logger::TextLogger, id, maxlog)
    maxlog isa Integer || return true
    return @lock LIMITS_LOCK (logger.message_limits[id] = get(logger.message_limits, id, Int(maxlog)) - 1) >= 0
end

level_name(level) = level == Warn ? "Warning" : string(level)

default_logcolor(level::LogLevel) = level < Info ? Base.debug_color() : level < Warn ? Base.info_color() :
                                    level < Error ? Base.warn_color() : Base.error_color()

"`Logging.default_metafmt(level, module, group, id, file, line)`: the colour, prefix and suffix of a message."
function default_metafmt(level::LogLevel, mod, group, id, file, line)
    @nospecialize
    lines = line isa AbstractRange ? ":$(first(line))-$(last(line))" : line === nothing ? "" : ":$line"
    place = join(filter(!isempty, [mod === nothing ? "" : string(mod), file === nothing ? "" : string(file, lines)]),
                 ' ')
    return default_logcolor(level), level_name(level) * ':', Info <= level < Warn || isempty(place) ? "" : "@ $place"
end

function handle_message(logger::SimpleLogger, level::LogLevel, message, mod, group, id, file, line;
                        maxlog = nothing, values...)
    @nospecialize
    use_allowance!(logger, id, maxlog) || return nothing
    out = IOBuffer()
    println(out, "┌ ", level_name(level), ": ", replace(chomp(string(message)), "\n" => "\n│ "))
    for (key, value) in values
        println(out, "│   ", key, " = ", value)
    end
    println(out, "└ @ ", mod, ' ', file, ':', line)
    write(destination(logger), take!(out))
    return nothing
end

showvalue(io::IO, value) = show(io, MIME"text/plain"(), value)
showvalue(io::IO, e::Exception) = showerror(io, e)
showvalue(io::IO, failure::Tuple{Exception,Any}) = showerror(io, failure...)
showvalue(io::IO, exceptions::Base.ExceptionStack) = Base.show_exception_stack(io, exceptions)

function append_value_lines!(lines::Vector{String}, key::Symbol, @nospecialize(value), context::IO)
    text = split(sprint(showvalue, value; context), '\n')
    length(text) == 1 && return push!(lines, "  $key = $(text[1])")
    return append!(push!(lines, "  $key ="), ("   " * line for line in text))
end

function handle_message(logger::ConsoleLogger, level::LogLevel, message, mod, group, id, file, line;
                        maxlog = nothing, values...)
    @nospecialize
    use_allowance!(logger, id, maxlog) || return nothing
    stream = destination(logger)
    rows, columns = displaysize(stream)
    lines = String[text for text in eachsplit(chomp(string(message)), '\n')]
    context = IOContext(stream, :limit => logger.show_limited,
                        :displaysize => (max(1, div(rows, length(values) + 1)), columns - 5))
    for (key, value) in values
        append_value_lines!(lines, key, value, context)
    end
    color, prefix, suffix = logger.meta_formatter(level, mod, group, id, file, line)
    # The suffix shares the last line only if it fits there before the column to justify to.
    gap = min(logger.right_justify, columns) - 2 - textwidth(lines[end]) - textwidth(suffix) -
          (length(lines) > 1 || isempty(prefix) ? 0 : textwidth(prefix) + 1)
    if gap < 2 && !isempty(suffix)
        push!(lines, "")
        gap = min(logger.right_justify, columns) - 2 - textwidth(suffix)
    end
    out = IOContext(IOBuffer(), stream)
    for (i, text) in enumerate(lines)
        bracket = length(lines) == 1 ? "[ " : i == 1 ? "┌ " : i < length(lines) ? "│ " : "└ "
        printstyled(out, bracket; bold = true, color)
        i == 1 && !isempty(prefix) && printstyled(out, prefix, ' '; bold = true, color)
        print(out, text)
        i == length(lines) && !isempty(suffix) && printstyled(out, ' '^max(gap, 0), suffix; color = :light_black)
        println(out)
    end
    write(stream, take!(out.io))
    return nothing
end

global_logger(ConsoleLogger())
