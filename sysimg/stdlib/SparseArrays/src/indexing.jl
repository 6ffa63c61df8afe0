# Reading and writing the elements of sparse arrays.

# The position at which the entry `(i, j)` is or would be stored, and whether it is.
@inline function locate(S::Compressed, i::Int, j::Int)
    column = nzrange(S, j)
    k = searchsortedfirst(rowvals(S), i, first(column), last(column), Base.Order.Forward)
    return (k, k <= last(column) && rowvals(S)[k] == i)
end

function read_entry(S::Compressed, i::Int, j::Int)
    k, is_stored = locate(S, i, j)
    return is_stored ? S.nzval[k] : zero(eltype(S))
end

function write_entry!(S::Compressed, given, i::Int, j::Int)
    value = convert(eltype(S), given)
    k, is_stored = locate(S, i, j)
    if is_stored
        S.nzval[k] = value
    elseif !is_zero(value)
        insert!(rowvals(S), k, i)
        insert!(S.nzval, k, value)
        S isa SparseMatrixCSC && (view(S.colptr, j+1:S.n+1) .+= 1)
    end
    return S
end

@inline getindex(S::SparseMatrixCSC, i::Int, j::Int) = (@boundscheck checkbounds(S, i, j); read_entry(S, i, j))
@inline getindex(v::SparseVector, i::Int) = (@boundscheck checkbounds(v, i); read_entry(v, i, 1))
@inline setindex!(S::SparseMatrixCSC, value, i::Int, j::Int) =
    (@boundscheck checkbounds(S, i, j); write_entry!(S, value, i, j))
@inline setindex!(v::SparseVector, value, i::Int) = (@boundscheck checkbounds(v, i); write_entry!(v, value, i, 1))

const IndexList = Union{Colon,AbstractVector{<:Integer}}

function getindex(S::SparseMatrixCSC, rows::Union{Integer,IndexList}, columns::IndexList)
    checkbounds(S, rows, columns)
    from_rows, from_columns = map(Base.indexable, to_indices(S, (rows, columns)))
    rows isa Integer || return select_entries(S, from_rows, from_columns, (length(from_rows), length(from_columns)))
    return build(eltype(S), index_type(S), (length(from_columns),)) do add, _
        for (position, j) in enumerate(from_columns)
            k, is_stored = locate(S, from_rows, Int(j))
            is_stored && add(position, S.nzval[k])
        end
    end
end

function getindex(S::SparseMatrixCSC, rows::IndexList, j::Integer)
    checkbounds(S, rows, j)
    from_rows = Base.indexable(to_indices(S, (rows, j))[1])
    return select_entries(S, from_rows, j:j, (length(from_rows),))
end

function getindex(v::SparseVector, indices::IndexList)
    checkbounds(v, indices)
    from_rows = Base.indexable(to_indices(v, (indices,))[1])
    return select_entries(v, from_rows, 1:1, (length(from_rows),))
end

function select_entries(S::Compressed, rows::AbstractUnitRange, columns::AbstractVector, dims::Dims)
    return build(eltype(S), index_type(S), dims) do add, position
        j = Int(columns[position])
        for k in locate(S, Int(first(rows)), j)[1]:locate(S, Int(last(rows)) + 1, j)[1]-1
            add(rowvals(S)[k] - first(rows) + 1, S.nzval[k])
        end
    end
end

function select_entries(S::Compressed, rows::AbstractVector, columns::AbstractVector, dims::Dims)
    order = sortperm(rows)
    sorted, found = rows[order], Tuple{Int,Int}[]
    return build(eltype(S), index_type(S), dims) do add, position
        for k in nzrange(S, columns[position]), place in searchsorted(sorted, rowvals(S)[k])
            push!(found, (order[place], k))
        end
        foreach(((i, k),) -> add(i, S.nzval[k]), sort!(found))
        empty!(found)
    end
end

function Base.findall(f::Function, S::Compressed)
    nnz(S) < length(S) && f(zero(eltype(S))) && return findall(f, Array(S))
    found = keytype(S)[]
    foreach_stored((i, j, value) -> f(value) && push!(found, S isa SparseVector ? i : CartesianIndex(i, j)), S)
    return found
end

Base.findall(S::Compressed{Bool}) = findall(identity, S)
