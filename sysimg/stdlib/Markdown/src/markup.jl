# Writing a document as HTML and as LaTeX.

"`html([io,] md)` writes a document as HTML."
html(x) = sprint(html, x)
html(io::IO, x) = print(io, html_block(x))

const HTML_ENTITIES = Dict('<' => "&lt;", '>' => "&gt;", '"' => "&quot;", '&' => "&amp;",
                           (c => "&#$(Int(c));" for c in "'`!\$%()=+{}[]")...)

htmlesc(text::AbstractString) = join(get(HTML_ENTITIES, c, c) for c in text)
tagged(name, inner::AbstractString, attributes::Pair...) =
    string('<', name, (" $key=\"$(htmlesc(value))\"" for (key, value) in attributes)..., '>', inner, "</", name, '>')

html_block(x) = html_inline(x)
html_block(blocks::AbstractVector) = join(html_block(block) * '\n' for block in blocks)
html_block(md::MD) = html_block(md.content)
html_block(header::Header) = tagged("h$(level(header))", html_inline(header.text))
html_block(paragraph::Paragraph) = tagged(:p, html_inline(paragraph.content))
html_block(quoted::BlockQuote) = tagged(:blockquote, '\n' * html_block(quoted.content))
html_block(::HorizontalRule) = "<hr />"
html_block(code::Code) =
    tagged(:pre, tagged(:code, htmlesc(code.code),
                        (isempty(code.language) ? () : (:class => "language-$(code.language)",))...))
html_block(list::List) =
    tagged(list.ordered < 0 ? :ul : :ol, join('\n' * tagged(:li, html_block(item)) for item in list.items) * '\n',
           (list.ordered > 1 ? (:start => string(list.ordered),) : ())...)
html_block(note::Admonition) =
    tagged(:div, tagged(:p, htmlesc(note.title), :class => "admonition-title") * html_block(note.content),
           :class => "admonition $(note.category)")
html_block(note::Footnote) =
    tagged(:div, tagged(:p, htmlesc(note.id), :class => "footnote-title") * html_block(note.text),
           :class => "footnote", :id => "footnote-$(note.id)")

function html_block(table::Table)
    cell(name, content, align) =
        tagged(name, html_inline(content), :align => (l = "left", r = "right", c = "center")[align])
    return tagged(:table, join(tagged(:tr, join(cell.(i == 1 ? :th : :td, row, table.align)))
                               for (i, row) in enumerate(table.rows)))
end

html_inline(x) = showable("text/html", x) ? repr("text/html", x) : htmlesc(plain_inline(x))
html_inline(parts::AbstractVector) = join(map(html_inline, parts))
html_inline(x::Bold) = tagged(:strong, html_inline(x.text))
html_inline(x::Italic) = tagged(:em, html_inline(x.text))
html_inline(x::Code) = tagged(:code, htmlesc(x.code))
html_inline(x::Link) = tagged(:a, html_inline(x.text), :href => x.url)
html_inline(x::Image) = "<img src=\"$(htmlesc(x.url))\" alt=\"$(htmlesc(x.alt))\" />"
html_inline(x::Footnote) = tagged(:a, "[$(x.id)]", :href => "#footnote-$(x.id)", :class => "footnote")
html_inline(::LineBreak) = "<br />"

"`latex([io,] md)` writes a document as LaTeX."
latex(x) = sprint(latex, x)
latex(io::IO, x) = print(io, latex_block(x))

latexesc(text::AbstractString) =
    replace(text, r"[&%$#_{}]" => s"\\\0", '\\' => "{\\textbackslash}", '~' => "{\\textasciitilde}", '^' => "\\^{}")
environment(name::String, inner::AbstractString, options::String = "") = "\\begin{$name}$options\n$inner\\end{$name}\n"

const LATEX_SECTIONS = ("section", "subsection", "subsubsection", "paragraph", "subparagraph", "subparagraph")

latex_block(x) = latex_inline(x)
latex_block(blocks::AbstractVector) = join(map(latex_block, blocks))
latex_block(md::MD) = latex_block(md.content)
latex_block(header::Header) = "\\$(LATEX_SECTIONS[level(header)]){$(latex_inline(header.text))}\n"
latex_block(paragraph::Paragraph) = latex_inline(paragraph.content) * "\n\n"
latex_block(code::Code) = environment("verbatim", code.code * '\n')
latex_block(formula::LaTeX) = "\\[\n$(formula.formula)\n\\]\n"
latex_block(quoted::BlockQuote) = environment("quote", latex_block(quoted.content))
latex_block(::HorizontalRule) = "\\rule{\\textwidth}{1pt}\n"
latex_block(note::Footnote) = "\\footnotetext[$(note.id)]{$(latex_block(note.text))}\n"
latex_block(note::Admonition) =
    environment("quote", "\\textbf{$(note.category)}\n\n$(latexesc(note.title))\n\n" * latex_block(note.content))
latex_block(list::List) =
    environment(list.ordered < 0 ? "itemize" : "enumerate", join("\\item " * latex_block(item) for item in list.items))
latex_block(table::Table) =
    environment("tabular", join(join(map(latex_inline, row), " & ") * (i == 1 ? " \\\\\n\\hline\n" : " \\\\\n")
                                for (i, row) in enumerate(table.rows)), "\n{$(join(table.align, " | "))}")

latex_inline(x) = latexesc(plain_inline(x))
latex_inline(parts::AbstractVector) = join(map(latex_inline, parts))
latex_inline(x::Bold) = "\\textbf{$(latex_inline(x.text))}"
latex_inline(x::Italic) = "\\emph{$(latex_inline(x.text))}"
latex_inline(x::Code) = "\\texttt{$(latexesc(x.code))}"
latex_inline(x::LaTeX) = "\$$(x.formula)\$"
latex_inline(x::Link) = "\\href{$(x.url)}{$(latex_inline(x.text))}"
latex_inline(x::Image) =
    environment("figure", "\\centering\n\\includegraphics{$(x.url)}\n\\caption{$(latexesc(x.alt))}\n")
latex_inline(x::Footnote) = "\\footnotemark[$(x.id)]"
latex_inline(::LineBreak) = "\\\\\n"
