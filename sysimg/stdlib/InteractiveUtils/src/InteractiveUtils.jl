# Tools for exploring types and methods.

"`InteractiveUtils` finds subtypes and supertypes, and the methods that calls run."
module InteractiveUtils

using Base: isexpr, unwrap_unionall
import Markdown

export subtypes, supertypes, methodswith, versioninfo, @which, @functionloc

# Calls `visit(mod, name, value)` for each global of `root` and of the modules inside it.
function each_global(visit, root::Module)
    for name in Base.unsorted_names(root; all = true)
        isdefined(root, name) || continue
        value = getglobal(root, name)
        visit(root, name, value)
        value isa Module && value !== root && parentmodule(value) === root && nameof(value) === name &&
            each_global(visit, value)
    end
end

root_modules() = Base.loaded_modules_array()

"`subtypes([mod,] T)` lists the types that were declared as direct subtypes of `T`, sorted by name."
subtypes(type::Type) = subtypes_in(root_modules(), type)
subtypes(mod::Module, type::Type) = subtypes_in([mod], type)

function subtypes_in(roots::Vector{Module}, @nospecialize(type::Type))
    found = Any[]
    isabstracttype(type) || return Type[]
    for root in roots
        each_global(root) do mod, name, value
            body = value isa Type ? unwrap_unionall(value) : nothing
            body isa DataType && body !== Any && nameof(body) === name && parentmodule(body) === mod || return
            supertype(body).name === Base.typename(type) || return
            narrowed = typeintersect(value, type)
            narrowed === Union{} || narrowed in found || push!(found, narrowed)
        end
    end
    return sort!(found; by = string)
end

"`supertypes(T)` is a tuple of `T` and its ancestors, up to `Any`."
supertypes(type::Type) = type === Any ? (Any,) : (type, supertypes(supertype(type))...)

"""
`methodswith(T[, where]; supertypes = false)` lists the methods, of a function or a module, with an argument of type
`T`.
"""
function methodswith(type::Type, f::Base.Callable; supertypes::Bool = false)
    takes(parameter) = parameter !== Any &&
        (supertypes ? type <: parameter : parameter isa Union ? type <: parameter : parameter <: type)
    parameters(method) =
        (Base.rewrap_unionall(Base.unwrapva(p), method.sig) for p in unwrap_unionall(method.sig).parameters[2:end])
    return Method[method for method in methods(f) if any(takes, parameters(method))]
end

function methodswith(type::Type, mod::Module; supertypes::Bool = false)
    callables = (getglobal(mod, name) for name in names(mod; all = mod === Main) if isdefined(mod, name))
    return unique(Method[method for f in callables if f isa Base.Callable
                         for method in methodswith(type, f; supertypes)])
end
methodswith(type::Type; supertypes::Bool = false) =
    unique(Method[method for mod in root_modules() for method in methodswith(type, mod; supertypes)])

"`versioninfo([io])` prints the version of the language and facts about the machine."
function versioninfo(io::IO = stdout; verbose::Bool = false)
    println(io, "Juliet, for Julia Version ", VERSION, "\nPlatform Info:\n  OS: ", Sys.KERNEL, " (", Sys.MACHINE, ")")
    println(io, "  CPU threads: ", Sys.CPU_THREADS, "\n  WORD_SIZE: ", Sys.WORD_SIZE)
    verbose && println(io, "  Memory: ", Sys.total_memory() >> 20, " MB")
    return nothing
end

include("inferred_code.jl")
include("generated_code.jl")
include("other_programs.jl")
include("session.jl")

function query_call(query::Function, @nospecialize(ex))
    if isexpr(ex, :macrocall)
        types = Tuple{LineNumberNode,Module,map(Core.Typeof, ex.args[3:end])...}
        return esc(Expr(:call, query, ex.args[1], types))
    end
    f, positional, _ = Base.destructure_call(isexpr(ex, :do) ? Base.as_plain_call(ex) : Base.literal_as_call(ex))
    return esc(Expr(:call, query, f, Expr(:call, Base.argument_types, positional...)))
end

"`@which call` is the method that the call would run; `@which name` is the module that owns the name."
macro which(ex)
    return ex isa Symbol ? :(which($__module__, $(QuoteNode(ex)))) : query_call(which, ex)
end

"`@functionloc call` is the file and line of the method that the call would run."
macro functionloc(ex)
    return query_call(functionloc, ex)
end

end
