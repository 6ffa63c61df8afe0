# Attaching docstrings to definitions, and looking them up. All docstrings are in one list that `Core` keeps.

export Docs

"`Docs` attaches and finds documentation."
baremodule Docs

using ..Base
using ..Base: isexpr, ispublic
using Core: DocRecord, _doc_records

export doc
public hasdoc, undocumented_names

# The documentation of one name: each of its docstrings, oldest first.
struct Documentation
    name::Symbol
    texts::Vector{Any}
end

function Base.show(io::IO, documentation::Documentation)
    isempty(documentation.texts) && return println(io, "No documentation found for `", documentation.name, "`.")
    join(io, (string(rstrip(string(text)), '\n') for text in documentation.texts), "\n")
end

function record!(mod::Module, name::Symbol, @nospecialize(text))
    _doc_records.contents = DocRecord(mod, name, text, _doc_records.contents)
    return nothing
end

owner(mod::Module, name::Symbol) = something(ccall(:juliet_binding_owner, Any, (Any, Any), mod, name), mod)

# A module can be named from inside and from outside.
function same_binding(a::Module, b::Module, name::Symbol)
    owner(a, name) === owner(b, name) && return true
    return isdefined(a, name) && isdefined(b, name) && getglobal(a, name) isa Module &&
        getglobal(a, name) === getglobal(b, name)
end

function lookup(mod::Module, name::Symbol)
    texts, record = Any[], _doc_records.contents
    while record !== nothing
        record.name === name && same_binding(record.mod, mod, name) && pushfirst!(texts, record.text)
        record = record.next
    end
    # An alias, such as `≤`, shares the documentation of what it stands for.
    value = isempty(texts) && isdefined(mod, name) ? getglobal(mod, name) : nothing
    return value isa Function && nameof(value) !== name ? doc(value) : Documentation(name, texts)
end

"`Docs.doc(x)` is the documentation of a function, type or module."
doc(x::Union{Function,Type,Module}) = lookup(parentmodule(x), nameof(x))
doc(x) = doc(typeof(x))

"`Docs.hasdoc(mod, name)` says whether a name has a docstring."
hasdoc(mod::Module, name::Symbol) = !isempty(lookup(mod, name).texts)

"`Docs.undocumented_names(mod; private = false)` lists the public names, or all names, that have no docstring."
undocumented_names(mod::Module; private::Bool = false) =
    filter(name -> !startswith(String(name), '#') && (private || ispublic(mod, name)) && !hasdoc(mod, name),
           names(mod; all = true))

# An expression for the module whose name a definition documents.
function documented_module(mod::Module, @nospecialize(ex))
    isexpr(ex, :., 2) && return ex.args[1]
    isexpr(ex, (:function, :(=), :call, :where, :(::), :curly)) && return documented_module(mod, ex.args[1])
    return mod
end

# `@doc name`
function expand(source::LineNumberNode, mod::Module, @nospecialize(ex))
    name = Core._documented_name(ex)
    return name === nothing ? esc(Expr(:call, doc, ex)) :
        esc(Expr(:call, lookup, documented_module(mod, ex), QuoteNode(name)))
end

# `@doc text definition`
function expand(source::LineNumberNode, mod::Module, @nospecialize(text), @nospecialize(definition))
    is_macro_use = isexpr(definition, :macrocall) && length(definition.args) > 2
    target = is_macro_use ? marked_target(definition) : definition
    targets = isexpr(target, :tuple) ? target.args : Any[target]
    records = Any[]
    for documented in targets
        name = Core._documented_name(documented)
        name === nothing ||
            push!(records, Expr(:call, record!, documented_module(mod, documented), QuoteNode(name), text))
    end
    Core._only_names(definition) && return esc(Expr(:block, records...))
    return esc(Expr(is_macro_use || isexpr(definition, :module) ? :toplevel : :block, definition, records...))
end

# What a macro call defines: the first argument of `@enum`, and for other macros the last.
marked_target(call::Expr) = Core._documented_name(call.args[1]) === Symbol("@enum") ? call.args[3] : call.args[end]

end
