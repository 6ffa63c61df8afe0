# With one task, the logger of `with_logger` needs no scope.

const INNERMOST_LOGGER = RefValue{Union{CoreLogging.AbstractLogger,Nothing}}(nothing)

CoreLogging.current_logger() = something(INNERMOST_LOGGER[], CoreLogging.global_logger())

function CoreLogging.with_logger(f::Function, logger::CoreLogging.AbstractLogger)
    outer, INNERMOST_LOGGER[] = INNERMOST_LOGGER[], logger
    try
        return f()
    finally
        INNERMOST_LOGGER[] = outer
    end
end

CoreLogging.is_debug_requested(group, mod) = false
