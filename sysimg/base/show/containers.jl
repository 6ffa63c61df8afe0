# The one-line forms of tuples, pairs, ranges, arrays, sets and dictionaries.

function show(io::IO, values::Tuple)
    @nospecialize
    print(io, '(')
    for i in 1:nfields(values)
        i > 1 && print(io, ", ")
        show(field_stream(io, values, i), getfield(values, i))
    end
    print(io, nfields(values) == 1 ? ",)" : ")")
end

function show(io::IO, values::NamedTuple)
    @nospecialize
    nfields(values) == 0 && return print(io, "NamedTuple()")
    T = typeof(values)
    # A declared field type that is wider than its value can only be written as the type of the whole.
    if any(i -> typeof(getfield(values, i)) !== fieldtype(T, i), 1:nfields(values))
        print(io, T, '(')
        show(io, Tuple(values))
        return print(io, ')')
    end
    print(io, '(')
    for i in 1:nfields(values)
        i > 1 && print(io, ", ")
        print_name(io, fieldname(T, i))
        print(io, " = ")
        show(field_stream(io, values, i), getfield(values, i))
    end
    print(io, nfields(values) == 1 ? ",)" : ")")
end

show(io::IO, items::SimpleVector) = (print(io, "svec("); show_separated(io, items, ", "); print(io, ')'))

# Whether `a => b` gives the reader the type of `pair`.
is_arrow_pair(io::IO, @nospecialize(pair::Pair)) =
    typeof(pair) === Pair{typeof(pair.first),typeof(pair.second)} || get(io, :typeinfo, Any) === typeof(pair)

function show_pair_side(io::IO, pair::Pair, i::Int)
    @nospecialize
    inner, side = field_stream(io, pair, i), getfield(pair, i)
    enclosed = (side isa Pair && is_arrow_pair(inner, side)) || (side isa Function && isoperator(nameof(side)))
    enclosed && print(io, '(')
    show(inner, side)
    enclosed && print(io, ')')
end

function show(io::IO, pair::Pair)
    @nospecialize
    is_arrow_pair(io, pair) || return show_default(io, pair)
    show_pair_side(io, pair, 1)
    print(io, is_compact(io) ? "=>" : " => ")
    show_pair_side(io, pair, 2)
end

function show_call(io::IO, callee, arguments...)
    @nospecialize
    print(io, callee, '(')
    show_separated(io, arguments, ", ")
    print(io, ')')
end

show(io::IO, r::AbstractRange) = print(io, repr(first(r)), ':', repr(step(r)), ':', repr(last(r)))
show(io::IO, r::UnitRange) = print(io, repr(first(r)), ':', repr(last(r)))
show(io::IO, r::OneTo) = print(io, "Base.OneTo(", r.stop, ')')
show(io::IO, r::Union{Slice,IdentityUnitRange}) = show_call(io, "Base.$(nameof(typeof(r)))", r.indices)
show(io::IO, r::StepRangeLen) = iszero(step(r)) ? show_call(io, "StepRangeLen", first(r), step(r), length(r)) :
                                invoke(show, Tuple{IO,AbstractRange}, io, r)
show(io::IO, r::LinRange{T}) where {T} = show_call(IOContext(io, :typeinfo => T), "LinRange{$T}", first(r), last(r), length(r))
show(io::IO, r::LogRange{T}) where {T} = show_call(io, "LogRange{$T}", first(r), last(r), length(r))
show(io::IO, index::CartesianIndex) = (print(io, "CartesianIndex"); show(io, Tuple(index)))
show(io::IO, indices::LinearIndices) = show_call(io, "LinearIndices", indices.indices)
show(io::IO, indices::CartesianIndices) =
    show_call(io, "CartesianIndices", map(r -> r isa OneTo ? length(r) : r, indices.indices))
show(io::IO, ::PlainText, r::Union{AbstractRange,CartesianIndices}) = show(io, r)

show(io::IO, items::Iterators.Enumerate) = show_call(io, "enumerate", items.itr)
show(io::IO, items::Iterators.Zip) = show_call(io, "zip", items.is...)
show(io::IO, items::SkipMissing) = show_call(io, "skipmissing", items.x)

function show_element(io::IO, items::AbstractArray, indices::Int...)
    isassigned(items, indices...) ? show(io, items[indices...]) : print(io, "#undef")
end

# Shows the elements of any collection between brackets. A limited stream gets the first and last ten of a long vector.
function show_vector(io::IO, items, opening = '[', closing = ']')
    io = begin_elements(io, items)
    print(io, opening)
    if !show_circular(io, items)
        inner = with_property(io, :SHOWN_SET, items)
        elements = items isa AbstractVector ? items : collect(items)
        previous = nothing
        for i in shown_indices(firstindex(elements):lastindex(elements), is_limited(io) && length(elements) > 20, 10)
            i === nothing || previous === nothing || print(io, ", ")
            i === nothing ? print(io, "  …  ") : show_element(inner, elements, i)
            previous = i
        end
    end
    print(io, closing)
end

function show_delim_array(io::IO, items, opening, delimiter, closing, trailing_if_single::Bool)
    print(io, opening)
    count = 0
    for item in items
        (count += 1) > 1 && print(io, delimiter, ' ')
        show(io, item)
    end
    trailing_if_single && count == 1 && print(io, delimiter)
    print(io, closing)
end

# The indices to show along an axis, with `nothing` where a limited stream leaves some out.
function shown_indices(axis::AbstractUnitRange, shorten::Bool, each_end::Int)
    shorten || return UnitRange{Int}(axis)
    indices = Union{Int,Nothing}[]
    append!(indices, first(axis):(first(axis) + each_end - 1))
    return append!(push!(indices, nothing), (last(axis) - each_end + 1):last(axis))
end

# Writes the part of `items` whose last indices are `outer`, in the syntax of array literals.
function show_literal_slice(io::IO, items::AbstractArray, outer::Tuple{Vararg{Int}})
    dimension = ndims(items) - length(outer)
    if dimension > 2
        for (k, i) in enumerate(shown_indices(axes(items, dimension), is_limited(io) && size(items, dimension) > 10, 3))
            k > 1 && print(io, ';'^dimension, ' ')
            i === nothing ? print(io, "… ") : show_literal_slice(io, items, (i, outer...))
        end
        return
    end
    for (k, row) in enumerate(shown_indices(axes(items, 1), is_limited(io) && size(items, 1) > 4, 2))
        k > 1 && print(io, "; ")
        row === nothing && (print(io, "… "); continue)
        for (l, column) in enumerate(shown_indices(axes(items, 2), is_limited(io) && size(items, 2) > 4, 2))
            l > 1 && print(io, ' ')
            column === nothing ? print(io, '…') : show_element(io, items, row, column, outer...)
        end
    end
end

function show(io::IO, items::AbstractArray)
    ndims(items) == 1 && return show_vector(io, items)
    if ndims(items) == 0
        isassigned(items) || return print(io, "Array{", eltype(items), ", 0}(undef)")
        print(io, "fill(")
        show_circular(io, items) || show(inside(io, items, Any), items[])
        return print(io, ')')
    end
    isempty(items) && !(items isa Array) && return summary(io, items)
    isempty(items) && return print(io, typeof(items), "(undef, ", join(size(items), ", "), ')')
    io = begin_elements(io, items)
    print(io, '[')
    show_circular(io, items) || show_literal_slice(with_property(io, :SHOWN_SET, items), items, ())
    print(io, size(items, ndims(items)) == 1 ? ';'^ndims(items) : "", ']')
end

show(io::IO, items::Union{KeySet,ValueIterator}) = show_vector(io, items)

function show(io::IO, set::Union{Set,IdSet})
    name = set isa Set ? "Set" : "IdSet"
    isempty(set) && return print(io, type_is_known(io, typeof(set)) ? name : typeof(set), "()")
    print(io, name, '(')
    show_vector(io, set)
    print(io, ')')
end

show(io::IO, set::BitSet) = print(io, "BitSet([", join(set, ", "), "])")

function show(io::IO, dict::AbstractDict)
    known = eltype_is_known(io, dict)
    implicit = !known && !isempty(dict) && typeinfo_implicit(keytype(dict)) && typeinfo_implicit(valtype(dict))
    known || implicit ? show_type_name(io, typeof(dict).name) : show(io, typeof(dict))
    print(io, '(')
    if !show_circular(io, dict)
        inner = inside(io, dict, implicit ? Any : eltype(dict))
        for (count, pair) in enumerate(dict)
            count > 1 && print(io, ", ")
            show(inner, pair)
            is_limited(io) && count >= 10 && (print(io, '…'); break)
        end
    end
    print(io, ')')
end
