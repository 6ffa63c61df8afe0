# Docstrings as documents.

using Base.Docs: Binding, DocStr

function Docs.parsedoc(doc::DocStr)
    doc.object === nothing && (doc.object = MD(parse(Docs.formatdoc(doc)).content, copy(doc.data)))
    return doc.object
end

Docs.catdoc() = nothing
Docs.catdoc(documents...) = MD(Any[documents...])

function Docs.doc(binding::Binding, signature::Type = Union{})
    computed = Docs.defined(binding) ? invokelatest(Docs.getdoc, Docs.resolve(binding), signature) : nothing
    computed === nothing || return computed
    all = Docs.docstrings(binding)
    isempty(all) && return parse(describe_undocumented(binding))
    matching = filter(doc -> signature <: doc.data[:typesig], all)
    results = isempty(matching) ? all : matching
    documents = map(Docs.parsedoc, results)
    length(documents) == 1 && !(documents[1] isa MD) && return documents[1]
    return MD(Vector{Any}(documents), Dict{Symbol,Any}(:results => results, :binding => binding, :typesig => signature))
end

Docs.doc(x::Union{Function,Type,Module}, signature::Type = Union{}) = Docs.doc(Docs.binding_of(x), signature)
Docs.doc(x, signature::Type = Union{}) = @something Docs.getdoc(x, signature) Docs.doc(typeof(x), signature)

function describe_undocumented(binding::Binding)
    Docs.defined(binding) || return "No documentation found.\n\nBinding `$binding` does not exist."
    value, visibility = Docs.resolve(binding), Base.ispublic(binding.mod, binding.var) ? "public" : "private"
    kind = value isa Function ? "is a `Function`.\n\n```\n$(methods(value))\n```" : "is of type `$(typeof(value))`."
    return "No documentation found for $visibility binding `$binding`.\n\n`$binding` $kind"
end

# The documentation of one field of a struct.
function field_documentation(binding::Binding, field::Symbol)
    for doc in Docs.docstrings(binding)
        text = get(get(Dict, doc.data, :fields), field, nothing)
        text === nothing || return text isa AbstractString ? parse(text) : text
    end
    type = Docs.resolve(binding)
    names = ["`$name`" for name in fieldnames(type)]
    return parse("`$type` has " * (isempty(names) ? "no fields" : length(names) == 1 ? "field " : "fields ") *
                 join(names, ", ", ", and ") * ".")
end
