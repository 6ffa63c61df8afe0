# Attaching docstrings to definitions, and looking them up. Attaching one only adds to a list that `Core` keeps. The
# tables that `meta` gives are filled from that list when someone asks, and the Markdown library formats what they hold.

export Docs

"`Docs` attaches and finds documentation."
baremodule Docs

using ..Base
using ..Base: HTML, Text, @html_str, @text_str, isexpr, ispublic, RefValue
using Core: DocRecord, SimpleVector, _doc_records

export doc, @var, HTML, Text, @html_str, @text_str
public hasdoc, undocumented_names

# A module can be named from inside and from outside.
function named_module(mod::Module, name::Symbol)
    value = invokelatest(isdefinedglobal, mod, name) ? invokelatest(getglobal, mod, name) : nothing
    return value isa Module && nameof(value) === name ? value : nothing
end

# A global name, in the module that owns it.
struct Binding
    mod::Module
    var::Symbol

    function Binding(mod::Module, name::Symbol)
        named = named_module(mod, name)
        named === nothing || return new(parentmodule(named), name)
        return new(something(ccall(:juliet_binding_owner, Any, (Any, Any), mod, name), mod), name)
    end
end

defined(binding::Binding) = invokelatest(isdefinedglobal, binding.mod, binding.var)
resolve(binding::Binding) = invokelatest(getglobal, binding.mod, binding.var)
Base.show(io::IO, binding::Binding) =
    binding.mod === Main || nameof(binding.mod) === binding.var ? print(io, binding.var) :
    print(io, binding.mod, '.', binding.var)

"`Docs.@var name` is the binding that `name` means."
macro var(ex)
    return esc(Expr(:call, Binding, documented_module(__module__, ex), QuoteNode(Core._documented_name(ex))))
end

# One docstring: the parts of its text, or some other object, and facts such as its `:path` and `:fields`.
mutable struct DocStr
    text::SimpleVector
    object::Any
    data::Dict{Symbol,Any}
end

docstr(text::SimpleVector, data = Dict{Symbol,Any}()) = DocStr(text, nothing, data)
docstr(text::AbstractString, data = Dict{Symbol,Any}()) = DocStr(Core.svec(text), nothing, data)
docstr(object, data = Dict{Symbol,Any}()) = DocStr(Core.svec(), object, data)
docstr(doc::DocStr, data = Dict{Symbol,Any}()) = (merge!(doc.data, data); doc)

# Packages extend this to write their own objects into the text of a docstring. They annotate only `part`.
formatdoc(buffer, doc, part) = print(buffer, part)
formatdoc(doc::DocStr) = sprint(buffer -> foreach(part -> invokelatest(formatdoc, buffer, doc, part), doc.text))

# The docstrings of one binding, by signature.
mutable struct MultiDoc
    order::Vector{Type}
    docs::IdDict{Any,Any}
end
MultiDoc() = MultiDoc(Type[], IdDict{Any,Any}())

# What is recorded for a docstring outside the library.
struct Note
    text::Any
    source::LineNumberNode
    written_in::Module
    signature::Any  # an expression for a tuple type
    fields::Dict{Symbol,Any}
end

function record!(mod::Module, name::Symbol, @nospecialize(text))
    _doc_records.contents = DocRecord(mod, name, text, _doc_records.contents)
    return Binding(mod, name)
end

const modules = Module[]
const TABLES = IdDict{Module,IdDict{Any,Any}}()
const LAST_ENTERED = RefValue{Any}(nothing)

table(mod::Module) = get!(() -> (push!(modules, mod); IdDict{Any,Any}()), TABLES, mod)

function enter!(mod::Module, binding::Binding, doc::DocStr, @nospecialize(signature))
    all = get!(MultiDoc, table(mod), binding)
    haskey(all.docs, signature) || push!(all.order, signature)
    all.docs[signature] = doc
    merge!(doc.data, Dict(:binding => binding, :typesig => signature))
    return binding
end

function enter!(record::DocRecord)
    note, binding = record.text, Binding(record.mod, record.name)
    if note isa Note
        data = Dict{Symbol,Any}(:module => note.written_in, :path => string(note.source.file),
                                :linenumber => note.source.line)
        isempty(note.fields) || (data[:fields] = note.fields)
        signature = try Core.eval(note.written_in, note.signature) catch; Union{} end
        return enter!(something(named_module(record.mod, record.name), note.written_in), binding,
                      docstr(note.text, data), signature)
    end
    # The library gives no signatures, so its docstrings for one name are joined.
    earlier = get(table(record.mod), binding, nothing)
    text = earlier === nothing ? string(note) : string(formatdoc(last(docstrings(earlier))), "\n\n", note)
    return enter!(record.mod, binding, docstr(text, Dict{Symbol,Any}(:module => record.mod)), Union{})
end

function enter_new_records!()
    waiting, record = DocRecord[], _doc_records.contents
    while record !== LAST_ENTERED[]
        push!(waiting, record)
        record = record.next
    end
    LAST_ENTERED[] = _doc_records.contents
    foreach(enter!, Iterators.reverse(waiting))
    return nothing
end

"`Docs.meta(mod)` is the table of the docstrings that were written in `mod`, by binding."
meta(mod::Module; autoinit::Bool = true) = (enter_new_records!(); table(mod))
initmeta(mod::Module) = (meta(mod); nothing)
doc!(mod::Module, binding::Binding, doc::DocStr, @nospecialize(signature = Union{})) =
    (enter_new_records!(); enter!(mod, binding, doc, signature))

docstrings(all::MultiDoc) = DocStr[all.docs[signature] for signature in all.order]

# The docstrings of a binding. An alias, such as `≤`, shares those of what it stands for.
function docstrings(binding::Binding)
    enter_new_records!()
    found = DocStr[doc for mod in modules if haskey(TABLES[mod], binding) for doc in docstrings(TABLES[mod][binding])]
    return isempty(found) && aliasof(binding) !== binding ? docstrings(aliasof(binding)) : found
end

function aliasof(binding::Binding)
    value = defined(binding) ? resolve(binding) : nothing
    return value isa Function && Base.issingletontype(typeof(value)) ? binding_of(value) : binding
end

binding_of(x::Union{Function,Type,Module}) = Binding(parentmodule(x), nameof(x))

"`Docs.doc(x[, signature])` is the documentation of a function, type or module, as Markdown."
function doc end

# A method of this gives the documentation of a value, in place of its docstrings.
getdoc(@nospecialize(x), @nospecialize(signature)) = getdoc(x)
getdoc(@nospecialize(x)) = nothing

function parsedoc end
function catdoc end

"`Docs.hasdoc(mod, name)` says whether a name has a docstring."
hasdoc(mod::Module, name::Symbol) = hasdoc(Binding(mod, name))
hasdoc(binding::Binding) = !isempty(docstrings(binding))

"`Docs.undocumented_names(mod; private = false)` lists the public names, or all names, that have no docstring."
undocumented_names(mod::Module; private::Bool = false) =
    filter(name -> !startswith(String(name), '#') && (private || ispublic(mod, name)) && !hasdoc(mod, name),
           names(mod; all = true))

Base.include_library_file(Docs, "doc_macro.jl")

end
