# Checks on types and methods instead of values.

function check_inferred(allowed::Type, f, arguments...; keywords...)
    @nospecialize
    result = f(arguments...; keywords...)
    call = isempty(keywords) ? (f, arguments...) : (Core.kwcall, values(keywords), f, arguments...)
    inferred, actual = Core._return_type(Tuple{map(Core.Typeof, call)...}), Core.Typeof(result)
    actual <: allowed || actual == Base.typesplit(inferred, allowed) ||
        error("return type $actual does not match inferred return type $inferred")
    return result
end

function inferred_expression(allowed, ex)
    Meta.isexpr(ex, :ref) && (ex = Expr(:call, getindex, ex.args...))
    Meta.isexpr(ex, :call) || error("@inferred requires a call expression")
    callee, rest = ex.args[1], ex.args[2:end]
    if callee isa Symbol && startswith(String(callee), '.') && callee !== :..
        callee, rest = broadcast, Any[Symbol(SubString(String(callee), 2)), rest...]
    end
    parameters = filter(argument -> Meta.isexpr(argument, :parameters), rest)
    return esc(Expr(:call, check_inferred, parameters..., allowed, callee, rest[(length(parameters) + 1):end]...))
end

"`@inferred [Allowed] f(x)`: the value of a call, or an error if the compiler cannot infer its type, `Allowed` apart."
macro inferred(ex)
    return inferred_expression(Union{}, ex)
end
macro inferred(allowed, ex)
    return inferred_expression(allowed, ex)
end

function is_within(mod::Module, modules::Tuple, recursive::Bool)
    mod in modules && return true
    return recursive && !Base.is_root_module(mod) && is_within(parentmodule(mod), modules, true)
end

methods_defined_in(modules::Tuple, recursive::Bool) =
    filter(method -> is_within(method.module, modules, recursive), Base.all_methods())

"`detect_ambiguities(modules...; recursive = false)`: the ambiguous pairs among the methods that modules define."
function detect_ambiguities(modules::Module...; recursive::Bool = false, ambiguous_bottom::Bool = false,
                            allowed_undefineds = nothing)
    found = Tuple{Method,Method}[]
    for method in methods_defined_in(modules, recursive), other in Base.methods_matching(method.sig)
        other !== method && !((other, method) in found) && Base.isambiguous(method, other; ambiguous_bottom) &&
            push!(found, (method, other))
    end
    return found
end

# Whether every call that matches `type` gives `variable` a value.
function determines(@nospecialize(type), variable::TypeVar)
    type isa TypeVar && return type === variable
    type isa Union && return determines(type.a, variable) && determines(type.b, variable)
    type isa UnionAll && return determines(type.body, variable) ||
        (determines(type.body, type.var) && determines(type.var.ub, variable))
    type isa Core.TypeofVararg && return isdefined(type, :N) &&
        (type.N === variable || (type.N isa Int && type.N > 0 && determines(type.T, variable)))
    type isa DataType || return false
    type.name === Tuple.name || return Base.has_typevar(type, variable)
    return any(parameter -> determines(parameter, variable), type.parameters)
end

function has_unbound_variable(@nospecialize(signature))
    signature isa UnionAll || return false
    return !determines(signature.body, signature.var) || has_unbound_variable(signature.body)
end

"`detect_unbound_args(modules...; recursive = false)`: the methods with a type parameter that a call may leave unset."
detect_unbound_args(modules::Module...; recursive::Bool = false, allowed_undefineds = nothing) =
    filter(method -> has_unbound_variable(method.sig), methods_defined_in(modules, recursive))
