# The public face of `Base.CoreLogging`.

"`Logging` controls where log messages go and what they look like."
module Logging

using Base.CoreLogging
import Base.CoreLogging: BelowMinLevel, Debug, Info, Warn, Error, AboveMaxLevel, handle_message, shouldlog,
    min_enabled_level, catch_exceptions, default_metafmt

export AbstractLogger, LogLevel, NullLogger, SimpleLogger, ConsoleLogger, @debug, @info, @warn, @error, @logmsg,
       with_logger, current_logger, global_logger, disable_logging, BelowMinLevel, Debug, Info, Warn, Error,
       AboveMaxLevel
public handle_message, shouldlog, min_enabled_level, catch_exceptions, default_metafmt

end
