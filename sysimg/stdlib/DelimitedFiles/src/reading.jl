# `readdlm`: from a source to a matrix of values.

cell_value(::Type{T}, cell::Cell) where {T<:Number} = tryparse(T, cell)
cell_value(::Type{T}, cell::Cell) where {T<:AbstractString} = convert(T, cell)
cell_value(::Type{<:AbstractChar}, cell::Cell) = length(cell) == 1 ? cell[1] : nothing
cell_value(::Type{Any}, cell::Cell) = @something tryparse(Int, cell) tryparse(Float64, cell) tryparse(Bool, cell) cell
cell_value(::Type, ::Cell) = nothing

@noinline function reject_cell(table::Table, row::Int, column::Int, T::Type)
    row <= height(table) || error("at row $row: the table has only $(height(table)) rows")
    column <= width(table, row) || error(location(table, row, column), ": missing value")
    cell = table.cells[table.bounds[row] + column]
    error(location(table, row, column), ": file entry ", repr(cell), " cannot be converted to ", T)
end

# Short rows are filled with empty cells. A cell that is no `T` is an error, or with `is_trial` gives `nothing`.
function to_matrix(::Type{T}, table::Table, rows::UnitRange{Int}, columns::Int, is_trial::Bool) where {T}
    matrix, empty = Matrix{T}(undef, length(rows), columns), Cell("")
    for (i, row) in enumerate(rows), column in 1:columns
        is_present = row <= height(table) && column <= width(table, row)
        value = cell_value(T, is_present ? table.cells[table.bounds[row] + column] : empty)
        value === nothing && return is_trial ? nothing : reject_cell(table, row, column, T)
        matrix[i, column] = value
    end
    return matrix
end

function source_text(path::AbstractString)
    ispath(path) && !isdir(path) || throw(ArgumentError("Cannot open '$path': not a file"))
    return read(path, String)
end
source_text(bytes::AbstractVector{UInt8}) = String(collect(bytes))
source_text(stream) = read(stream, String)

"""
    readdlm(source[, delimiter][, T][, row_end]; header = false, skipstart = 0, skipblanks = true, quotes = true,
            comments = false, comment_char = '#', dims)

Read a file, a stream or bytes into a matrix. Without a delimiter, white space separates the cells. Without `T`, the
matrix holds `Float64` if all cells are numbers, and `Any` if not. With `header`, the result is `(cells, header)`.
"""
readdlm(source; options...) = read_table(source, nothing, nothing, '\n'; options...)
readdlm(source, T::Type; options...) = read_table(source, nothing, T, '\n'; options...)
readdlm(source, delimiter::AbstractChar, row_end::AbstractChar = '\n'; options...) =
    read_table(source, delimiter, nothing, row_end; options...)
readdlm(source, delimiter::AbstractChar, T::Type, row_end::AbstractChar = '\n'; options...) =
    read_table(source, delimiter, T, row_end; options...)

function read_table(source, delimiter, T, row_end; header::Bool = false, skipstart::Integer = 0,
                    skipblanks::Bool = true,
                    quotes::Bool = true, comments::Bool = false, comment_char::AbstractChar = '#',
                    dims::Union{Dims{2},Nothing} = nothing, use_mmap::Bool = false, unknown...)
    isempty(unknown) || throw(ArgumentError("unknown option $(first(keys(unknown)))"))
    text, start = source_text(source), 1
    (startswith(text, "\xff\xfe") || startswith(text, "\xfe\xff")) &&
        throw(ArgumentError("the table is encoded in UTF-16; save it as UTF-8"))
    for _ in 1:skipstart
        start = after_line(text, start, Char(row_end))
    end
    table = split_table(text, start, Layout(delimiter, row_end, quotes, comments ? comment_char : nothing, skipblanks))
    height(table) > 0 || error("the table is empty: it has no rows", skipstart > 0 ? " after line $skipstart" : "")
    needed = (height(table), maximum(row -> width(table, row), 1:height(table)))
    last_row, columns = something(dims, needed)
    last_row >= needed[1] && columns >= needed[2] || error("a table of size $needed does not fit in dims = $dims")
    rows = (1 + header):last_row
    cells = T === nothing ? to_matrix(Float64, table, rows, columns, true) : nothing
    cells === nothing && (cells = to_matrix(something(T, Any), table, rows, columns, false))
    return header ? (cells, to_matrix(AbstractString, table, 1:1, columns, false)) : cells
end
