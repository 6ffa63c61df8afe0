# The macros that make log messages. A message and its values are evaluated only if a logger wants them.

function logging_expression(mod::Module, source::LineNumberNode, level, message, arguments::Tuple)
    file = source.file === nothing ? "?" : String(source.file)
    id = Symbol(nameof(mod), '_', string(hash((file, source.line, string(message))) % UInt32; base = 16, pad = 8))
    group = Symbol(first(rsplit(basename(file), '.'; limit = 2)))
    details = Dict{Symbol,Any}(:_module => mod, :_group => QuoteNode(group), :_id => QuoteNode(id), :_file => file,
                               :_line => source.line)
    values = Any[]
    for argument in arguments
        if Base.isexpr(argument, (:(=), :kw), 2)
            key, value = Symbol(argument.args[1]), argument.args[2]
            haskey(details, key) ? (details[key] = esc(value)) : push!(values, Expr(:kw, key, esc(value)))
        else
            push!(values, Base.isexpr(argument, :...) ? Expr(:..., esc(argument.args[1])) :
                                                        Expr(:kw, Symbol(argument), esc(argument)))
        end
    end
    return quote
        let level = $level, mod = $(details[:_module]), group = $(details[:_group]), id = $(details[:_id])
            logger = interested_logger(level, mod, group, id)
            if logger !== nothing
                file, line = $(details[:_file]), $(details[:_line])
                try
                    invokelatest(handle_message, logger, level, $(esc(message)), mod, group, id, file, line;
                                 $(values...))
                catch e
                    log_failure(logger, e, mod, group, id, file, line)
                end
            end
            nothing
        end
    end
end

"`@logmsg level message [key = value | variable]...`: log a message at any level."
macro logmsg(level, message, arguments...)
    return logging_expression(__module__, __source__, esc(level), message, arguments)
end

"`@debug message [key = value | variable]...`: log a detail that is normally not shown."
macro debug(message, arguments...)
    return logging_expression(__module__, __source__, Debug, message, arguments)
end

"`@info message [key = value | variable]...`: log a message about normal operation."
macro info(message, arguments...)
    return logging_expression(__module__, __source__, Info, message, arguments)
end

"`@warn message [key = value | variable]...`: log that something may be wrong."
macro warn(message, arguments...)
    return logging_expression(__module__, __source__, Warn, message, arguments)
end

"`@error message [key = value | variable]...`: log that something is wrong, without throwing."
macro error(message, arguments...)
    return logging_expression(__module__, __source__, Error, message, arguments)
end
