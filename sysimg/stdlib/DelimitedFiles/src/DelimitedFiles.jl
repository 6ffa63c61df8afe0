# Tables as text, with a character between the cells.

"`DelimitedFiles` reads and writes tables of text such as CSV: `readdlm` and `writedlm`."
module DelimitedFiles

export readdlm, writedlm

const Cell = SubString{String}

struct Layout
    delimiter::Union{Char,Nothing}  # `nothing` stands for any run of white space
    row_end::Char
    quotes::Bool
    comment::Union{Char,Nothing}
end

is_delimiter(layout::Layout, c::Char) = layout.delimiter === nothing ? c != layout.row_end && c in " \t\r" : c == layout.delimiter

# The index of the first character from `i` on that satisfies `stop`, or the index after the text.
scan(stop, text::String, i::Int) = something(findnext(stop, text, i), ncodeunits(text) + 1)

# The cell that starts at `i`, and the index after it.
function read_cell(layout::Layout, text::String, i::Int, row::Int, column::Int)
    ends_cell(c::Char) = c == layout.row_end || c == layout.comment || is_delimiter(layout, c)
    if !(layout.quotes && i <= ncodeunits(text) && text[i] == '"')
        after = scan(ends_cell, text, i)
        cell = SubString(text, i, prevind(text, after))
        return (layout.row_end == '\n' ? chopsuffix(cell, "\r") : cell, after)
    end
    closing = scan(==('"'), text, i + 1)
    while closing < ncodeunits(text) && text[closing+1] == '"'
        closing = scan(==('"'), text, closing + 2)
    end
    closing > ncodeunits(text) && error("truncated column at row ", row, " column ", column)
    after = closing + 1 + startswith(SubString(text, closing + 1), "\r\n")
    after > ncodeunits(text) || ends_cell(text[after]) ||
        error("unexpected character '", text[after], "' after quoted field at row ", row, " column ", column)
    return (Cell(replace(SubString(text, i + 1, prevind(text, closing)), "\"\"" => "\"")), after)
end

function read_rows(layout::Layout, text::String, i::Int, skipblanks::Bool)
    rows = Vector{Cell}[]
    is_in_row(i) = i <= ncodeunits(text) && text[i] != layout.row_end && text[i] != layout.comment
    while i <= ncodeunits(text)
        cells, start = Cell[], i
        while true
            layout.delimiter === nothing && (i = scan(c -> !is_delimiter(layout, c), text, i); is_in_row(i) || break)
            cell, i = read_cell(layout, text, i, length(rows) + 1, length(cells) + 1)
            push!(cells, cell)
            is_in_row(i) || break
            i = nextind(text, i)
        end
        is_blank = isempty(cells) || (length(cells) == 1 && isempty(cells[1]) && text[start] != '"')
        is_blank && (skipblanks || (i <= ncodeunits(text) && text[i] == layout.comment)) || push!(rows, cells)
        i = scan(==(layout.row_end), text, i) + ncodeunits(layout.row_end)
    end
    return rows
end

cell_value(::Type{T}, cell::Cell) where {T<:Number} = tryparse(T, cell)
cell_value(::Type{T}, cell::Cell) where {T<:AbstractString} = convert(T, cell)
cell_value(::Type{Char}, cell::Cell) = length(cell) == 1 ? cell[1] : nothing
cell_value(::Type{Any}, cell::Cell) = @something tryparse(Int, cell) tryparse(Float64, cell) tryparse(Bool, cell) cell

# The cells as a matrix of `T`. If one is not a `T`, it throws, or with `or_nothing` returns `nothing`.
function to_matrix(::Type{T}, rows::Vector{Vector{Cell}}, width::Int, or_nothing::Bool) where {T}
    table = Matrix{T}(undef, length(rows), width)
    for (row, cells) in enumerate(rows), column in 1:width
        cell = column <= length(cells) ? cells[column] : Cell("")
        value = cell_value(T, cell)
        value === nothing && or_nothing && return nothing
        value === nothing && error("at row ", row, ", column ", column, " : file entry \"", cell, "\" cannot be converted to ", T)
        table[row, column] = value
    end
    return table
end

"""
`readdlm(source[, delimiter][, T][, row_end]; header = false, skipstart = 0, skipblanks = true, quotes = true,
comments = false, comment_char = '#')` reads a file, a stream or bytes into a matrix. Without a delimiter, white space
separates the cells. Without `T`, the matrix holds `Float64` if all cells are numbers. With `header`, the result is
`(cells, header)`.
"""
readdlm(source; options...) = read_table(source, nothing, nothing, '\n'; options...)
readdlm(source, T::Type; options...) = read_table(source, nothing, T, '\n'; options...)
readdlm(source, delimiter::AbstractChar, row_end::AbstractChar = '\n'; options...) = read_table(source, delimiter, nothing, row_end; options...)
readdlm(source, delimiter::AbstractChar, T::Type, row_end::AbstractChar = '\n'; options...) = read_table(source, delimiter, T, row_end; options...)

function read_table(source, delimiter, T, row_end; header::Bool = false, skipstart::Integer = 0, skipblanks::Bool = true,
                    quotes::Bool = true, comments::Bool = false, comment_char::AbstractChar = '#', dims = nothing, use_mmap::Bool = false)
    source isa AbstractString && !isfile(source) && throw(ArgumentError("Cannot open '$source': not a file"))
    text = source isa Vector{UInt8} ? String(copy(source)) : read(source, String)
    start = startswith(text, '\ufeff') ? 4 : 1
    for _ in 1:skipstart
        start = min(scan(==(row_end), text, start) + ncodeunits(row_end), ncodeunits(text) + 1)
    end
    rows = read_rows(Layout(delimiter, row_end, quotes, comments ? comment_char : nothing), text, start, skipblanks)
    isempty(rows) && throw(ArgumentError("number of rows in dims must be > 0, got 0"))
    width = maximum(length, rows)
    names = header ? to_matrix(AbstractString, [popfirst!(rows)], width, false) : nothing
    cells = T === nothing ? @something(to_matrix(Float64, rows, width, true), to_matrix(Any, rows, width, false)) : to_matrix(T, rows, width, false)
    return header ? (cells, names) : cells
end

function write_cell(io::IO, cell, delimiter, quotes::Bool)
    needs_quotes = quotes && cell isa AbstractString && ('"' in cell || '\n' in cell || occursin(delimiter, cell))
    needs_quotes ? print(io, '"', replace(cell, "\"" => "\"\""), '"') : print(io, cell)
end

"`writedlm(destination, table, delimiter = '\\t'; quotes = true)` writes a matrix, or an iterator of rows, to a file or stream."
function writedlm(io::IO, table, delimiter = '\t'; quotes::Bool = true)
    for row in (table isa AbstractMatrix ? eachrow(table) : table)
        for (column, cell) in enumerate(row isa Union{AbstractString,Number,Symbol} || !applicable(iterate, row) ? (row,) : row)
            column > 1 && print(io, delimiter)
            write_cell(io, cell, delimiter, quotes)
        end
        print(io, '\n')
    end
    return nothing
end
writedlm(path::AbstractString, table, delimiter = '\t'; options...) = open(io -> writedlm(io, table, delimiter; options...), path, "w")

end
