# Writing a document for a terminal. Each block becomes lines of at most some width, without the margin.

const MARGIN = "  "

visible_width(text::AbstractString) = textwidth(replace(text, r"\e\[[\d;]*m" => ""))
styled(io::IO, text::AbstractString; style...) = sprint(out -> printstyled(out, text; style...); context = io)

term(io::IO, md::MD, columns::Integer = displaysize(io)[2]) =
    join(io, (isempty(line) ? line : MARGIN * line for line in layout(io, md, columns - 4)), '\n')

function wrap(text::AbstractString, width::Int)
    lines = String[]
    for part in split(text, '\n'), (i, word) in enumerate(split(part))
        fits = i > 1 && visible_width(lines[end]) + 1 + visible_width(word) <= width
        fits ? (lines[end] *= ' ' * word) : push!(lines, word)
    end
    return lines
end

function layout(io::IO, blocks::AbstractVector, width::Int, is_spaced::Bool = true)
    lines = String[]
    for block in blocks
        is_spaced && !isempty(lines) && push!(lines, "")
        append!(lines, layout(io, block, width))
    end
    return lines
end

layout(io::IO, x, width::Int) = wrap(term_inline(io, x), width)
layout(io::IO, md::MD, width::Int) = layout(io, md.content, width)
layout(io::IO, paragraph::Paragraph, width::Int) = wrap(term_inline(io, paragraph.content), width)
layout(io::IO, x::Union{Code,LaTeX}, width::Int) = split(term_inline(io, x), '\n')
layout(io::IO, ::HorizontalRule, width::Int) = [styled(io, '─'^max(width, 1); color = :light_black)]
layout(io::IO, quoted::BlockQuote, width::Int) = "│  " .* layout(io, quoted.content, width - 3)
layout(io::IO, note::Admonition, width::Int) =
    boxed(io, note.title, note.content, width; bold = true,
          color = get((danger = :light_red, warning = :yellow, tip = :green), Symbol(note.category), :cyan))
layout(io::IO, note::Footnote, width::Int) = boxed(io, "[^$(note.id)]", note.text, width)

boxed(io::IO, title::AbstractString, content, width::Int; style...) =
    [styled(io, "│ " * title; style...); styled(io, "│"; style...);
     styled(io, "│"; style...) * "  " .* layout(io, content, width - 3)]

function layout(io::IO, header::Header, width::Int)
    lines = wrap(term_inline(io, header.text), width)
    level(header) < 6 && push!(lines, ('≡', '=', '–', '-', '⋅')[level(header)]^maximum(visible_width, lines; init = 0))
    return [styled(io, line; bold = true) for line in lines]
end

function layout(io::IO, list::List, width::Int, margin::String = MARGIN)
    lines = String[]
    for (i, item) in enumerate(list.items)
        marker = margin * (list.ordered < 0 ? "•  " : "$(list.ordered + i - 1). ")
        list.loose && i > 1 && push!(lines, "")
        inner = String[]
        for block in as_list(item)
            isempty(inner) || push!(inner, "")
            append!(inner, block isa List ? layout(io, block, width - length(marker), "") :
                           layout(io, block, width - length(marker)))
        end
        append!(lines, (k == 1 ? marker : ' '^length(marker)) * line for (k, line) in enumerate(inner))
    end
    return lines
end

function layout(io::IO, table::Table, width::Int)
    rows, widths = padded_cells(cell -> term_inline(io, cell), table, 0)
    return insert!([join(row, ' ') for row in rows], 2, join(('–'^n for n in widths), ' '))
end

term_inline(io::IO, x) = plain_inline(x)
term_inline(io::IO, parts::AbstractVector) = join(term_inline(io, part) for part in parts)
term_inline(io::IO, x::Bold) = styled(io, term_inline(io, x.text); bold = true)
term_inline(io::IO, x::Italic) = styled(io, term_inline(io, x.text); italic = true)
term_inline(io::IO, x::Link) = styled(io, term_inline(io, x.text); underline = true)
term_inline(io::IO, x::Code) = styled(io, x.code; color = :cyan)
term_inline(io::IO, x::LaTeX) = styled(io, x.formula; color = :magenta)
term_inline(io::IO, x::Image) = "(Image: $(x.alt))"
