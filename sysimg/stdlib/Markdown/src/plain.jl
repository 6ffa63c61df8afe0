# Writing a document as Markdown again.

plain(x) = sprint(plain, x)

function plain(io::IO, blocks::AbstractVector)
    for (i, block) in enumerate(blocks)
        i > 1 && println(io)
        plain(io, block)
    end
end

lines_of(blocks) = split(rstrip(plain(blocks), '\n'), '\n')
print_indented(io::IO, prefix::String, lines) =
    foreach(line -> println(io, isempty(line) ? rstrip(prefix) : prefix * line), lines)

plain(io::IO, x) = println(io, plain_inline(x))
plain(io::IO, md::MD) = plain(io, md.content)
plain(io::IO, header::Header) = println(io, '#'^level(header), ' ', plain_inline(header.text))
plain(io::IO, paragraph::Paragraph) = println(io, plain_inline(paragraph.content))
plain(io::IO, ::HorizontalRule) = println(io, "---")
plain(io::IO, formula::LaTeX) = println(io, "\$\$\n", formula.formula, "\n\$\$")
plain(io::IO, quoted::BlockQuote) = (print_indented(io, "> ", lines_of(quoted.content)); println(io))

function plain(io::IO, code::Code)
    fence = '`'^max(3, maximum(found -> length(found.match) + 1, eachmatch(r"^`+"m, code.code); init = 0))
    println(io, fence, code.language, '\n', code.code, '\n', fence)
end

function plain(io::IO, list::List)
    for (i, item) in enumerate(list.items)
        marker = list.ordered < 0 ? "  * " : "$(list.ordered + i - 1). "
        opening, others... = lines_of(item)
        println(io, marker, opening)
        print_indented(io, ' '^length(marker), others)
    end
end

function plain(io::IO, note::Admonition)
    println(io, "!!! ", note.category, note.title == uppercasefirst(note.category) ? "" : " \"$(note.title)\"")
    print_indented(io, "    ", lines_of(note.content))
    println(io)
end

function plain(io::IO, note::Footnote)
    opening, others... = lines_of(note.text)
    println(io, "[^", note.id, "]: ", opening)
    print_indented(io, "    ", others)
end

# The cells of a table as `text_of` writes them, padded to the widths of their columns.
function padded_cells(text_of, table::Table, least::Int)
    rows = [map(text_of, row) for row in table.rows]
    widths = [maximum(row -> visible_width(row[i]), rows; init = least) for i in eachindex(table.align)]
    function pad(text, width, align)
        spare = width - visible_width(text)
        before = align === :l ? 0 : align === :r ? spare : spare ÷ 2
        return string(' '^before, text, ' '^(spare - before))
    end
    return [map(pad, row, widths, table.align) for row in rows], widths
end

function plain(io::IO, table::Table)
    rows, widths = padded_cells(cell -> replace(plain_inline(cell), '|' => "\\|"), table, 3)
    rule(width, align) = string(align === :r ? ' ' : ':', '-'^width, align === :l ? ' ' : ':')
    for (i, row) in enumerate(rows)
        println(io, "| ", join(row, " | "), " |")
        i == 1 && println(io, '|', join(map(rule, widths, table.align), '|'), '|')
    end
end

plain_inline(x) = x isa AbstractString ? String(x) : repr("text/plain", x)
plain_inline(parts::AbstractVector) = join(map(plain_inline, parts))
plain_inline(x::Bold) = "**$(plain_inline(x.text))**"
plain_inline(x::Italic) = "*$(plain_inline(x.text))*"
plain_inline(x::Code) = '`' in x.code ? "``` $(x.code) ```" : "`$(x.code)`"
plain_inline(x::Link) = "[$(plain_inline(x.text))]($(x.url))"
plain_inline(x::Image) = "![$(x.alt)]($(x.url))"
plain_inline(x::Footnote) = "[^$(x.id)]"
plain_inline(::LineBreak) = "\n"
