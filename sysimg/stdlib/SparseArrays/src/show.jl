# Displaying sparse arrays: a small matrix in full, a large one as a picture of its entries, a vector as a list.

function Base.summary(io::IO, S::Union{Compressed,AdjOrTrans{<:Any,<:SparseMatrixCSC}})
    count = nnz(S isa Compressed ? S : parent(S))
    print(io, Base.dims2string(size(S)), ' ', typeof(S), " with ", count, " stored ", count == 1 ? "entry" : "entries")
end

function Base.show(io::IO, S::Compressed)
    print(io, S isa SparseVector ? "sparsevec(" : "sparse(")
    join(io, (repr(part; context = IOContext(io, :typeinfo => Any)) for part in (findnz(S)..., size(S)...)), ", ")
    print(io, ')')
end

Base.show(io::IO, S::FlippedSparse) = print(io, wrapperop(S), '(', repr(parent(S); context = io), ')')

function Base.replace_in_print_matrix(S::SparseMatrixCSC, i::Integer, j::Integer, text::AbstractString)
    return locate(S, Int(i), Int(j))[2] ? text : Base.replace_with_centered_mark(text)
end

Base.replace_in_print_matrix(S::AdjOrTrans{<:Any,<:SparseMatrixCSC}, i::Integer, j::Integer, text::AbstractString) =
    Base.replace_in_print_matrix(parent(S), j, i, text)
Base.replace_in_print_matrix(S::LinearAlgebra.HermOrSym{<:Any,<:SparseMatrixCSC}, i::Integer, j::Integer,
                             text::AbstractString) =
    Base.replace_in_print_matrix(parent(S), ((S.uplo == 'U') == (i <= j) ? (i, j) : (j, i))..., text)

const MOST_COLUMNS_IN_FULL = 16

function Base.show(io::IO, mime::MIME"text/plain", S::SparseMatrixCSC)
    (isempty(S) || maximum(size(S)) < MOST_COLUMNS_IN_FULL) &&
        return invoke(show, Tuple{IO,MIME"text/plain",AbstractArray}, io, mime, S)
    summary(io, S)
    print(io, ':')
    show_pattern(io, S)
end

# The bit of a Braille character for each of its four rows and two columns of dots.
const BRAILLE_DOTS = UInt8[0x01 0x08; 0x02 0x10; 0x04 0x20; 0x40 0x80]

function show_pattern(io::IO, S::SparseMatrixCSC)
    lines, columns = displaysize(io)
    scale = get(io, :limit, true) ? min(1, 4 * max(1, lines - 4) / S.m, 2 * max(1, columns ÷ 2) / S.n) : 1
    height, width = max(8, floor(Int, scale * S.m)), max(4, floor(Int, scale * S.n))
    cells = zeros(UInt8, cld(height, 4), cld(width, 2))
    dot_for(i, count, dots) = round(Int, (i - 1) * (dots - 1) / max(1, count - 1))
    foreach_stored(S) do i, j, _
        (row, down), (column, across) = divrem(dot_for(i, S.m, height), 4), divrem(dot_for(j, S.n, width), 2)
        cells[row+1, column+1] |= BRAILLE_DOTS[down+1, across+1]
    end
    for (k, row) in enumerate(eachrow(cells))
        left, right = k == 1 ? "⎡⎤" : k == size(cells, 1) ? "⎣⎦" : "⎢⎥"
        print(io, '\n', left, String('⠀' .+ row), right)
    end
end

function Base.show(io::IO, ::MIME"text/plain", v::SparseVector)
    summary(io, v)
    nnz(v) == 0 || print(io, ':')
    edge = get(io, :limit, false) ? max(1, (displaysize(io)[1] - 5) ÷ 2) : nnz(v)
    width = ndigits(maximum(v.nzind; init = 1))
    for k in 1:nnz(v)
        if k <= edge || k > nnz(v) - edge
            print(io, "\n  [", rpad(v.nzind[k], width), "]  =  ")
            show(IOContext(io, :compact => get(io, :compact, true)), v.nzval[k])
        elseif k == edge + 1
            print(io, "\n   ", " "^width, "   ⋮")
        end
    end
end
