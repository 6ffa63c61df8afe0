# Cutting text into rows of cells.

const Cell = SubString{String}

struct Layout
    delimiter::Union{Char,Nothing}  # `nothing` stands for any run of white space
    row_end::Char
    quotes::Bool
    comment::Union{Char,Nothing}
    skips_blanks::Bool
end

# Row `r` has the cells `bounds[r] + 1` to `bounds[r + 1]`, and starts at `text[starts[r]]`.
struct Table
    text::String
    layout::Layout
    cells::Vector{Cell}
    bounds::Vector{Int}
    starts::Vector{Int}
end

height(table::Table) = length(table.starts)
width(table::Table, row::Int) = table.bounds[row + 1] - table.bounds[row]

# Rows and lines differ after a blank line, a comment, or a line break in quotes, so errors give both.
function location(table::Table, row::Int, column::Int)
    line = 1 + count(==(table.layout.row_end), SubString(table.text, 1, prevind(table.text, table.starts[row])))
    return "at row $row, column $column (line $line)"
end

is_delimiter(layout::Layout, c::Char) =
    layout.delimiter === nothing ? c != layout.row_end && (c == ' ' || c == '\t' || c == '\r') : c === layout.delimiter
ends_row(layout::Layout, c::Char) = c == layout.row_end || c === layout.comment
ends_cell(layout::Layout, c::Char) = ends_row(layout, c) || is_delimiter(layout, c)
is_in_row(table::Table, i::Int) = i <= ncodeunits(table.text) && !ends_row(table.layout, table.text[i])

# The index of the first character from `i` on that satisfies `stop`, or the index after the text.
function scan(stop::F, text::String, i::Int) where {F}
    while (next = iterate(text, i)) !== nothing && !stop(next[1])
        i = next[2]
    end
    return i
end

after_line(text::String, i::Int, row_end::Char) =
    min(scan(==(row_end), text, i) + ncodeunits(row_end), ncodeunits(text) + 1)

# Each returns the cell that starts at `i`, and the index after it.
function plain_cell(table::Table, i::Int)
    (; text, layout) = table
    after = scan(c -> ends_cell(layout, c), text, i)
    has_return = after > i && layout.row_end == '\n' && codeunit(text, after - 1) == UInt8('\r') &&
        !is_in_row(table, after)
    return (SubString(text, i, prevind(text, after - has_return)), after)
end

function quoted_cell(table::Table, i::Int)
    (; text, layout) = table
    here() = location(table, height(table), length(table.cells) - table.bounds[end] + 1)
    closing, has_quotes = scan(==('"'), text, i + 1), false
    while closing < ncodeunits(text) && text[closing + 1] == '"'
        closing, has_quotes = scan(==('"'), text, closing + 2), true
    end
    closing > ncodeunits(text) && error("truncated column ", here(), ": its quote is never closed")
    after = closing + 1 + (layout.row_end == '\n' && startswith(SubString(text, closing + 1), "\r\n"))
    after > ncodeunits(text) || ends_cell(layout, text[after]) ||
        error("unexpected character ", repr(text[after]), " after quoted field ", here())
    cell = SubString(text, i + 1, prevind(text, closing))
    return (has_quotes ? Cell(replace(cell, "\"\"" => "\"")) : cell, after)
end

# Adds the cells of the row at `i`, and returns the index of what ends it.
function split_row!(table::Table, i::Int)
    (; text, layout) = table
    while true
        if layout.delimiter === nothing
            i = scan(c -> !is_delimiter(layout, c), text, i)
            is_in_row(table, i) || return i
        end
        is_quoted = layout.quotes && i <= ncodeunits(text) && text[i] == '"'
        cell, i = is_quoted ? quoted_cell(table, i) : plain_cell(table, i)
        push!(table.cells, cell)
        is_in_row(table, i) || return i
        i = nextind(text, i)
    end
end

function split_table(text::String, start::Int, layout::Layout)
    table = Table(text, layout, Cell[], [0], Int[])
    while start <= ncodeunits(text)
        push!(table.starts, start)
        stop = split_row!(table, start)
        added = length(table.cells) - table.bounds[end]
        is_blank = added == 0 || (added == 1 && isempty(table.cells[end]) && text[start] != '"')
        if is_blank && (layout.skips_blanks || (stop <= ncodeunits(text) && text[stop] === layout.comment))
            resize!(table.cells, table.bounds[end])
            pop!(table.starts)
        else
            push!(table.bounds, length(table.cells))
        end
        start = after_line(text, stop, layout.row_end)
    end
    return table
end
