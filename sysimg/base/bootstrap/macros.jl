# Macros that choose code, or choose how it is called.

export @static, @invoke, @invokelatest

"`@static condition ? a : b`, or with `if`, `&&` or `||`, decides the condition when the macro is expanded."
macro static(ex)
    isexpr(ex, :if) || isexpr(ex, :elseif) || isexpr(ex, :&&) || isexpr(ex, :||) ||
        throw(ArgumentError("invalid @static macro"))
    holds = Core.eval(__module__, ex.args[1])::Bool
    holds !== (ex.head === :||) && return esc(ex.args[2])
    ex.head === :&& || ex.head === :|| ? (return holds) : length(ex.args) === 2 && return nothing
    otherwise = ex.args[3]
    isexpr(otherwise, :elseif) || return esc(otherwise)
    return esc(Expr(:macrocall, GlobalRef(Base, Symbol("@static")), __source__, otherwise))
end

# Rewrites a call, a property access or an indexing, perhaps assigned to, as (function, positional, keywords).
function destructure_call(@nospecialize(ex))
    if isexpr(ex, :call)
        positional, keywords = Any[], Any[]
        for i in 2:length(ex.args)
            argument = ex.args[i]
            isexpr(argument, :parameters) ? append!(keywords, argument.args) :
            push!(isexpr(argument, :kw) ? keywords : positional, argument)
        end
        return ex.args[1], positional, keywords
    end
    isexpr(ex, :.) && return getproperty, Any[ex.args...], Any[]
    isexpr(ex, :ref) && return getindex, Any[ex.args...], Any[]
    if isexpr(ex, :(=))
        place, value = ex.args[1], ex.args[2]
        isexpr(place, :.) && return setproperty!, Any[place.args..., value], Any[]
        isexpr(place, :ref) && return setindex!, Any[place.args[1], value, argtail(place.args...)...], Any[]
    end
    throw_argument_error("expected a `:call` expression `f(args...; kwargs...)`, got ", ex)
end

call_expression(f, positional, keywords) =
    isempty(keywords) ? Expr(:call, f, positional...) : Expr(:call, f, Expr(:parameters, keywords...), positional...)

"`@invoke f(x::T, ...)` calls the method of `f` for the annotated types, rather than the most specific one."
macro invoke(ex)
    f, positional, keywords = destructure_call(ex)
    types, arguments = Expr(:curly, Tuple), Any[]
    for argument in positional
        annotated = isexpr(argument, :(::), 2)
        push!(arguments, annotated ? argument.args[1] : argument)
        push!(types.args, annotated ? argument.args[2] : Expr(:call, Typeof, argument))
    end
    return esc(call_expression(invoke, Any[f, types, arguments...], keywords))
end

"`@invokelatest f(arguments...)` makes the call with the newest methods and globals."
macro invokelatest(ex)
    f, positional, keywords = destructure_call(ex)
    if isexpr(f, :.)
        f = Expr(:call, invokelatest, getproperty, f.args...)
    end
    return esc(call_expression(invokelatest, Any[f, positional...], keywords))
end

Core.kwcall(keywords::NamedTuple, ::typeof(invokelatest), f, arguments...) =
    invokelatest(Core.kwcall, keywords, f, arguments...)

function Core.kwcall(keywords::NamedTuple, ::typeof(invoke), f, types::Type, arguments...)
    signature = rewrap_unionall(Tuple{typeof(keywords),Typeof(f),unwrap_unionall(types).parameters...}, types)
    return invoke(Core.kwcall, signature, keywords, f, arguments...)
end
