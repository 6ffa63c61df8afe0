# Arrays laid out in rows and columns.

public alignment, print_matrix, print_array

shown_text(io::IO, @nospecialize(x)) = sprint(show, x; context = with_property(io, :color, false))

# The widths of the text before and from index `cut`.
widths_around(text::String, cut::Int) =
    textwidth(unit_slice(text, 1, cut)), textwidth(unit_slice(text, cut, ncodeunits(text) + 1))
widths_around(text::String, ::Nothing) = textwidth(text), 0

"`Base.alignment(io, x)`: the columns that `x` takes before and after the point at which a column is aligned."
alignment(io::IO, @nospecialize(x)) = 0, textwidth(shown_text(io, x))
alignment(io::IO, x::Number) = textwidth(shown_text(io, x)), 0
alignment(io::IO, x::Integer) = textwidth(shown_text(io, x)), 0
alignment(io::IO, x::Real) = (text = shown_text(io, x); widths_around(text, findfirst(in(".eEfF"), text)))
alignment(io::IO, x::Rational) = (text = shown_text(io, x); widths_around(text, findlast('/', text)))

function alignment(io::IO, z::Complex)
    text = shown_text(io, z)
    for i in ncodeunits(text):-1:2
        ascii_char(codeunit(text, i)) in "+-" && !(ascii_char(codeunit(text, i - 1)) in "ef") &&
            return widths_around(text, i + 1)
    end
    return textwidth(text), 0
end

function alignment(io::IO, pair::Pair)
    width = textwidth(shown_text(io, pair))
    is_arrow_pair(io, pair) || return 0, width
    left = textwidth(sprint(show_pair_side, pair, 1; context = io)) + (is_compact(io) ? 1 : 2)
    return left, width - left
end

# Structured matrices extend this to draw the elements that are zero by construction differently.
replace_in_print_matrix(::AbstractVecOrMat, ::Integer, ::Integer, text::AbstractString) = text
function replace_with_centered_mark(text::AbstractString; c::AbstractChar = '⋅')
    width = textwidth(text)
    return width == 0 ? text : string(' '^(cld(width, 2) - 1), c, ' '^(width - cld(width, 2)))
end

struct Cell
    text::String
    left::Int
    right::Int
end

function make_cell(io::IO, matrix, row::Int, column::Int)
    @nospecialize
    isassigned(matrix, row, column) || return Cell("#undef", 3, 3)
    x = matrix[row, column]
    text = sprint(show, PlainText(), x; context = io)
    '\n' in text && (text = sprint(show, x; context = io))
    return Cell(String(replace_in_print_matrix(matrix, row, column, text)), alignment(io, x)...)
end

struct Column
    cells::Vector{Cell}
    left::Int
    right::Int
end

function make_column(io::IO, matrix, rows::Vector{Int}, column::Int)
    @nospecialize
    cells, left, right = Cell[], 0, 0
    for row in rows
        cell = make_cell(io, matrix, row, column)
        push!(cells, cell)
        left, right = max(left, cell.left), max(right, cell.right)
    end
    return Column(cells, left, right)
end

# As many of the columns `indices` as fit in `width`, and at least one. Returns them with the width that they take.
function fitting_columns(io::IO, matrix, rows::Vector{Int}, indices::StepRange{Int,Int}, width::Int, gap::Int)
    @nospecialize
    columns, used = Column[], 0
    for index in indices
        column = make_column(io, matrix, rows, index)
        !isempty(columns) && used + column.left + column.right + gap >= width && break
        push!(columns, column)
        used += column.left + column.right + gap
    end
    return columns, used - gap
end

# The dots end at the column's alignment point, or start the column if that point is at its edge.
function dots_cell(dots::String, column::Column)
    left = min(textwidth(dots), column.left)
    return Cell(dots, left, textwidth(dots) - left)
end

# Prints row `row` of some columns; row 0 is the one that stands for the rows left out, with `dots` in every fifth
# column from `first_dotted` on.
function print_cells(io::IO, columns::Vector{Column}, row::Int, separator::String, dots::String, first_dotted::Int,
                     ends_line::Bool)
    @nospecialize
    for (k, column) in enumerate(columns)
        cell = row > 0 ? column.cells[row] : dots_cell(mod(k - first_dotted, 5) == 0 ? dots : "", column)
        is_last = ends_line && k == length(columns)
        print(io, k > 1 ? separator : "")
        is_last && isempty(cell.text) || print(io, ' '^max(column.left - cell.left, 0), cell.text)
        is_last || print(io, ' '^max(column.right - cell.right, 0))
    end
end

"`Base.print_matrix(io, matrix)`: print the aligned rows of a matrix or vector, within the screen if `io` is limited."
function print_matrix(io::IO, matrix::AbstractVecOrMat, pre::AbstractString = " ", sep::AbstractString = "  ",
                      post::AbstractString = "", hdots::AbstractString = "  …  ", vdots::AbstractString = "⋮",
                      ddots::AbstractString = "  ⋱  ")
    @nospecialize
    height, width = is_limited(io) ? displaysize(io) .- (4, textwidth(pre) + textwidth(post)) :
        (typemax(Int), typemax(Int))
    row_axis, column_axis = UnitRange{Int}(axes(matrix, 1)), UnitRange{Int}(axes(matrix, 2))
    rows, gap_after = collect(row_axis), 0
    if length(row_axis) > height
        gap_after = max(div(height, 2), 1)
        rows = vcat(rows[1:gap_after], rows[(end - div(height - 1, 2) + 1):end])
    end
    forwards, backwards = first(column_axis):1:last(column_axis), last(column_axis):-1:first(column_axis)
    left, right = fitting_columns(io, matrix, rows, forwards, width, textwidth(sep))[1], Column[]
    if length(left) < length(column_axis)
        right, used = fitting_columns(io, matrix, rows, backwards, div(width - textwidth(hdots) + 1, 2) + 1,
                                      textwidth(sep))
        reverse!(right)
        left = fitting_columns(io, matrix, rows, forwards, width - used - textwidth(hdots), textwidth(sep))[1]
    end
    lines = collect(1:length(rows))
    gap_after > 0 && insert!(lines, gap_after + 1, 0)
    for line in lines
        print(io, line == 1 ? pre : '\n' * ' '^textwidth(pre))
        print_cells(io, left, line, String(sep), String(vdots), 1, isempty(right))
        if !isempty(right)
            print(io, line == 0 ? ddots : (rows[line] - first(row_axis)) % 5 == 0 ? hdots : ' '^textwidth(hdots))
            print_cells(io, right, line, String(sep), String(vdots), length(right) - length(column_axis) + 1, true)
        end
        print(io, line == last(lines) ? post : "")
    end
end

"`Base.print_array(io, array)`: print the elements of an array as `display` does, without the heading."
print_array(io::IO, items::AbstractVecOrMat) = print_matrix(io, items)
print_array(io::IO, items::AbstractArray{<:Any,0}) = show_element(io, items)
print_array(io::IO, items::AbstractArray) = print_slices(io, items, (), true)

# Prints the matrices whose last indices are `outer`.
function print_slices(io::IO, items::AbstractArray, outer::Tuple, is_first::Bool)
    @nospecialize
    dimension = ndims(items) - length(outer)
    if dimension == 2
        print(io, is_first ? "" : "\n\n", "[:, :, ", join(outer, ", "), "] =\n")
        return print_matrix(io, view(items, :, :, outer...))
    end
    for i in shown_indices(axes(items, dimension), is_limited(io) && size(items, dimension) > 10, 3)
        i === nothing ? print(io, "\n\n", ';'^dimension, " … ") : print_slices(io, items, (i, outer...), is_first)
        is_first = false
    end
end

function show(io::IO, ::PlainText, items::AbstractArray)
    @nospecialize
    isempty(items) && (is_compact(io) || items isa Vector) && return show(io, items)
    summary(io, items)
    isempty(items) && return
    print(io, ':')
    show_circular(io, items) && return
    !haskey(io, :compact) && size(items, 2) > 1 && (io = with_property(io, :compact, true))
    is_limited(io) && displaysize(io)[1] <= 4 && return print(io, " …")
    println(io)
    print_array(inside(io, items, eltype(items)), items)
end

function show(io::IO, ::PlainText, r::Union{LinRange,LogRange})
    isempty(r) && return show(io, r)
    summary(io, r)
    println(io, ':')
    row = IOContext(io, :compact => get(io, :compact, true), :typeinfo => eltype(r))
    print_matrix(row, reshape(r, 1, :), " ", ", ", "", ", …, ")
end
