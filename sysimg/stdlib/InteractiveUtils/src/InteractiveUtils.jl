# Tools for exploring types and methods.

"`InteractiveUtils` finds subtypes and supertypes, and the methods that calls run."
module InteractiveUtils

using Base: isexpr, unwrap_unionall
import Markdown

export subtypes, supertypes, methodswith, versioninfo, @which, @functionloc, code_warntype,
    @code_lowered, @code_typed, @code_warntype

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

include("generated_code.jl")
include("other_programs.jl")
include("session.jl")

argument_types(arguments...) = Tuple{map(Core.Typeof, arguments)...}

# The call that an array literal stands for. Any other expression stays as it is.
function literal_as_call(@nospecialize(ex))
    isexpr(ex, (:vect, :hcat, :vcat, :typed_hcat, :typed_vcat)) || return ex
    is_typed = ex.head in (:typed_hcat, :typed_vcat)
    rows = [isexpr(row, :row) ? row.args : Any[row] for row in ex.args[1+is_typed:end]]
    any(row -> isexpr(row, :row), ex.args) || return Expr(:call, getglobal(Base, ex.head), ex.args...)
    leading = is_typed ? (Base.typed_hvcat, ex.args[1]) : (hvcat,)
    return Expr(:call, leading..., Tuple(map(length, rows)), Iterators.flatten(rows)...)
end

function query_call(query::Function, @nospecialize(ex))
    f, positional, _ = Base.destructure_call(literal_as_call(ex))
    return esc(Expr(:call, query, f, Expr(:call, argument_types, positional...)))
end

"`@which call` is the method that the call would run; `@which name` is the module that owns the name."
macro which(ex)
    return ex isa Symbol ? :(which($__module__, $(QuoteNode(ex)))) : query_call(which, ex)
end

"`@functionloc call` is the file and line of the method that the call would run."
macro functionloc(ex)
    return query_call(functionloc, ex)
end

"`code_warntype([io,] f, types)` prints the lowered code of each matching method, with the type of each call."
code_warntype(f, types = Base.default_tt(f)) = code_warntype(stdout, f, types)
function code_warntype(io::IO, f, types = Base.default_tt(f))
    for (listing, _) in code_typed(f, types; optimize = false)
        println(io, listing)
    end
end

first_lowered(f, types) = first(code_lowered(f, types))
first_typed(f, types) = first(code_typed(f, types))

"`@code_lowered call` is the lowered code of the method that the call would run."
macro code_lowered(ex)
    return query_call(first_lowered, ex)
end

"`@code_typed call` is the optimised code that the call would run, paired with the type of its result."
macro code_typed(ex)
    return query_call(first_typed, ex)
end

"`@code_warntype call` prints the types that inference finds inside the method that the call would run."
macro code_warntype(ex)
    return query_call(code_warntype, ex)
end

end
