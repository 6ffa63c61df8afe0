"`Markdown` reads text in Julia's flavour of Markdown, and writes it for terminals, as HTML, as LaTeX or as text."
module Markdown

export @md_str, @doc_str, html, latex
public MD, parse

"`Markdown.MD` is a document: a list of blocks as its `content`, and a dictionary `meta`."
mutable struct MD
    content::Vector{Any}
    meta::Dict{Symbol,Any}
end
MD(content::AbstractVector) = MD(content, Dict{Symbol,Any}())
MD(blocks...) = MD(Any[blocks...])

abstract type Element end

mutable struct Header{level} <: Element
    text::Any
end
Header(text, level::Int = 1) = Header{level}(text)

mutable struct List <: Element
    items::Vector{Any}
    ordered::Int  # the first number, or -1 for bullets
    loose::Bool
end
List(items::AbstractVector, ordered::Integer = -1) = List(items, ordered, true)

mutable struct Table <: Element
    rows::Vector{Vector{Any}}
    align::Vector{Symbol}
end

for (name, fields) in (:Paragraph => (:content,), :BlockQuote => (:content,), :Code => (:language, :code),
                       :Admonition => (:category, :title, :content), :Footnote => (:id, :text), :LaTeX => (:formula,),
                       :Bold => (:text,), :Italic => (:text,), :Link => (:text, :url), :Image => (:url, :alt),
                       :HorizontalRule => (), :LineBreak => ())
    @eval mutable struct $name <: Element
        $((:($field::Any) for field in fields)...)
    end
end
Code(code) = Code("", code)
Paragraph() = Paragraph(Any[])

Base.:(==)(a::MD, b::MD) = html(a) == html(b)
Base.hash(md::MD, h::UInt) = hash(html(md), h)
Base.push!(md::MD, block) = (push!(md.content, block); md)
Base.setindex!(md::MD, block, i) = (md.content[i] = block; md)
Base.getindex(md::MD, i) = md.content[i]
Base.copy(md::MD) = MD(copy(md.content), copy(md.meta))
for f in (:length, :isempty, :lastindex, :firstindex)
    @eval Base.$f(md::MD) = $f(md.content)
end

# A part of a document is one element or a list of them.
as_list(content) = content isa AbstractVector ? content : Any[content]
level(::Header{n}) where {n} = n

foreach(include, ("blocks.jl", "inline.jl", "plain.jl", "terminal.jl", "markup.jl", "docstrings.jl"))

"`Markdown.parse(source)` reads a string or a stream as a document."
parse(text::AbstractString; flavor = :julia) = MD(parse_blocks(split(replace(text, "\r\n" => "\n"), '\n')))
parse(io::IO; options...) = parse(read(io, String); options...)
parse_file(path::AbstractString; options...) = parse(read(path, String); options...)

# An expression that builds a part of a document again, evaluating what is interpolated in it.
rebuild(x) = x isa Interpolation ? esc(x.code) : x
rebuild(parts::Vector) = Expr(:ref, Any, map(rebuild, parts)...)
rebuild(x::Element) = Expr(:call, typeof(x), (rebuild(getfield(x, i)) for i in 1:nfields(x))...)
rebuild(table::Table) = Expr(:call, Table, rebuild(table.rows), table.align)

"`md\"…\"` is a document, in which `\$name` and `\$(code)` stand for values."
macro md_str(text, flavor...)
    return Expr(:call, MD, rebuild(parse(text).content))
end

"`doc\"…\"` is `md\"…\"` that also notes where it was written."
macro doc_str(text, flavor...)
    return :(MD($(rebuild(parse(text).content)),
                Dict{Symbol,Any}(:module => $__module__, :path => $(string(__source__.file)))))
end

Base.show(io::IO, md::MD) = plain(io, md)
Base.show(io::IO, formula::LaTeX) = print(io, '$', formula.formula, '$')
Base.show(io::IO, ::MIME"text/plain", md::MD) = term(io, md)
Base.show(io::IO, ::MIME"text/markdown", md::MD) = plain(io, md)
Base.show(io::IO, ::MIME"text/latex", md::MD) = latex(io, md)
Base.show(io::IO, ::MIME"text/html", md::MD) = (print(io, "<div class=\"markdown\">"); html(io, md); print(io, "</div>"))

end
