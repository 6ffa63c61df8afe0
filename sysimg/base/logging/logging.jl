# Log messages: the macros that make them, and the loggers that receive them.

export @debug, @info, @warn, @error

baremodule CoreLogging

using ..Base
using ..Base.ScopedValues: ScopedValue, with

export AbstractLogger, LogLevel, NullLogger, SimpleLogger, ConsoleLogger, @debug, @info, @warn, @error, @logmsg,
       with_logger, current_logger, global_logger, disable_logging

Base.include_library_file(CoreLogging, "loggers.jl")
Base.include_library_file(CoreLogging, "macros.jl")
Base.include_library_file(CoreLogging, "console.jl")

end

using .CoreLogging: @debug, @info, @warn, @error

log_deprecation(message, name::Symbol) =
    @warn message _id = Symbol(name, message) _group = :depwarn _module = nothing _file = nothing _line = nothing maxlog = 1
