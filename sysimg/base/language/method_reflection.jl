# Finding the methods of a function.

export methods, hasmethod, which, functionloc, precompile
public isambiguous, return_types, infer_return_type

# The result of `methods`.
struct MethodList <: AbstractVector{Method}
    ms::Vector{Method}
    f::Any
end
size(list::MethodList) = size(list.ms)
getindex(list::MethodList, i::Int) = list.ms[i]

"`methods(f[, types][, modules])` lists the methods of `f`, or those that may match the types or are from the modules."
function methods(@nospecialize(f), @nospecialize(types),
                 modules::Union{Module,AbstractArray{Module},Tuple{Vararg{Module}},Nothing})
    found = methods_matching(signature_type(f, types))
    modules === nothing || filter!(method -> method.module in (modules isa Module ? (modules,) : modules), found)
    # Of the methods that one definition made, the fullest comes first.
    for last in 2:length(found)
        for i in last:-1:2
            supplies_defaults(found[i - 1], found[i]) || break
            found[i - 1], found[i] = found[i], found[i - 1]
        end
    end
    return MethodList(found, f)
end
methods(@nospecialize(f), @nospecialize(types = Tuple)) = methods(f, types, nothing)
methods(@nospecialize(f), modules::Union{Module,AbstractArray{Module}}) = methods(f, Tuple, modules)

function show(io::IO, list::MethodList)
    f, count = list.f, length(list)
    print(io, "# ", count, count == 1 ? " method" : " methods", " for ")
    if f isa Type
        print(io, "type constructor")
    elseif f isa Function && startswith(String(nameof(f)), '#')
        print(io, "anonymous function \"", nameof(f), '"')
    elseif f isa Function && issingletontype(typeof(f))
        print(io, startswith(String(nameof(f)), '@') ? "macro" : "generic function", " \"", nameof(f), "\" from ",
              parentmodule(f))
    else
        print(io, "callable object")
    end
    count > 0 && print(io, ':')
    for (number, method) in enumerate(list)
        print(io, "\n ", lpad("[$number] ", ndigits(count) + 3))
        show(IOContext(io, :lists_methods => true), MIME("text/plain"), method)
    end
end
show(io::IO, ::MIME{Symbol("text/plain")}, list::MethodList) = show(io, list)

covering_method(@nospecialize(signature)) = ccall(:juliet_which, Any, (Any,), signature)::Union{Method,Nothing}

"`hasmethod(f, types[, keywords])` says whether one method of `f` accepts all such arguments, and those keywords."
hasmethod(@nospecialize(f), @nospecialize(types); world = nothing) =
    covering_method(signature_type(f, types)) !== nothing

function hasmethod(@nospecialize(f), @nospecialize(types), keywords::Tuple{Vararg{Symbol}}; world = nothing)
    method = covering_method(signature_type(f, types))
    method === nothing && return false
    accepted = kwarg_decl(method)
    return any(name -> endswith(String(name), "..."), accepted) || issubset(keywords, accepted)
end

"`isambiguous(a, b)` says whether some call matches both methods, with neither they nor a third more specific."
function isambiguous(a::Method, b::Method; ambiguous_bottom::Bool = false)
    shared = typeintersect(a.sig, b.sig)
    (a === b || shared === Union{} || morespecific(a.sig, b.sig) || morespecific(b.sig, a.sig)) && return false
    !ambiguous_bottom && needs_empty_type(shared) && return false
    return !any(m -> shared <: m.sig && morespecific(m.sig, a.sig) && morespecific(m.sig, b.sig),
                methods_matching(shared))
end

# Whether only `Union{}` as some parameter makes a value of this type possible.
function needs_empty_type(@nospecialize(type))
    (type === Union{} || type === Type{Union{}} || type === Core.TypeofBottom) && return true
    type isa TypeVar && return needs_empty_type(type.ub)
    type isa TypeofVararg && return needs_empty_type(unwrapva(type))
    type isa UnionAll && return needs_empty_type(type.body)
    type isa Union && return needs_empty_type(type.a) && needs_empty_type(type.b)
    return type isa DataType && any(needs_empty_type, type.parameters)
end

"`delete_method(method)` removes a method, for all later worlds."
delete_method(method::Method) = ccall(:juliet_delete_method, Cvoid, (Any,), method)

kwarg_decl(method::Method) = Symbol[method.keyword_names...]
method_argnames(method::Method) = Symbol[method.argument_names...]

"""
`which(f, types)` is the method that a call with such arguments runs; `which(mod, name)` is the module that owns a name.
"""
function which(@nospecialize(f), @nospecialize(types))
    method = covering_method(signature_type(f, types))
    method === nothing || return method
    shown = sprint(showerror, MethodError(f, to_tuple_type(types), get_world_counter()))
    error("Calling invoke(f, t, args...) would throw:\n", shown)
end
which(@nospecialize(signature::Type{<:Tuple})) =
    @something covering_method(signature) error("no unique matching method found for the specified argument types")

"`functionloc(f[, types])` and `functionloc(method)` give the file and line of a definition."
functionloc(method::Method) = (String(method.file), method.line)
functionloc(@nospecialize(f), @nospecialize(types)) = functionloc(which(f, types))
function functionloc(@nospecialize(f))
    found = methods(f)
    isempty(found) && error(f isa Function ? "function has no definitions" : "object is not callable")
    length(found) > 1 && error("function has multiple methods; please specify a type signature")
    return functionloc(found[1])
end

parentmodule(@nospecialize(f), @nospecialize(types)) = first(methods(f, types)).module

default_tt(@nospecialize(f)) = (found = methods(f); length(found) == 1 ? tuple_type_tail(found[1].sig) : Tuple)

"`return_types(f, types)` lists what inference finds for each method of `f` that may match."
function return_types(@nospecialize(f), @nospecialize(types = default_tt(f)))
    signature = signature_type(f, types)
    f isa Core.Builtin && return Any[Core._return_type(signature)]
    return Any[Core._return_type(typeintersect(signature, method.sig)) for method in methods_matching(signature)]
end

"`infer_return_type(f, types)` is the type that inference finds for such a call."
infer_return_type(@nospecialize(f), @nospecialize(types = default_tt(f))) = Core._return_type(signature_type(f, types))

"`precompile(f, types)` compiles a call for the system image being made, and says whether it has a method."
precompile(@nospecialize(f), @nospecialize(types::Tuple)) = precompile(signature_type(f, types))
function precompile(@nospecialize(signature::Type))
    covering_method(signature) === nothing && return false
    ccall(:juliet_precompile, Cvoid, (Any,), signature)
    return true
end

const invoke_in_world = Core.invoke_in_world
const compilerbarrier = Core.compilerbarrier
const donotdelete = Core.donotdelete

# Packages test the fields of this type to learn what can be set for one compilation. Here nothing can.
struct CodegenParams end

typesof(@nospecialize(arguments...)) = Tuple{map(Typeof, arguments)...}
