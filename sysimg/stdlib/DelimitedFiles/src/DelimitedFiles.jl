# Tables as text, with a character between the cells.

"`DelimitedFiles` reads and writes tables of text such as CSV: `readdlm` and `writedlm`."
module DelimitedFiles

export readdlm, writedlm

include("splitting.jl")
include("reading.jl")

function write_cell(io::IO, cell, delimiter, quotes::Bool)
    needs_quotes = quotes && cell isa AbstractString && (any(in("\"\n\r"), cell) || occursin(delimiter, cell))
    needs_quotes ? print(io, '"', replace(cell, "\"" => "\"\""), '"') : print(io, cell)
end

cells_of(row) = row isa Union{AbstractString,Number} || !applicable(iterate, row) ? (row,) : row
cells_of(row::Union{AbstractArray,Tuple}) = row

"""
`writedlm(destination, table, delimiter = '\\t'; quotes = true)`: write a matrix, or an iterator of rows, to a file or a
stream.
"""
function writedlm(io::IO, table, delimiter = '\t'; quotes::Bool = true)
    for row in (table isa AbstractMatrix ? eachrow(table) : table)
        for (column, cell) in enumerate(cells_of(row))
            column > 1 && print(io, delimiter)
            write_cell(io, cell, delimiter, quotes)
        end
        print(io, '\n')
    end
    return nothing
end
writedlm(path::AbstractString, table, delimiter = '\t'; options...) =
    open(io -> writedlm(io, table, delimiter; options...), path, "w")

Base.show(io::IO, ::MIME"text/csv", table) = writedlm(io, table, ',')
Base.show(io::IO, ::MIME"text/tab-separated-values", table) = writedlm(io, table, '\t')

end
