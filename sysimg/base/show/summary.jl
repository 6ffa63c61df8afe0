# Brief descriptions of values: their type and, for collections, their size.

export summary
public showarg

"`summary([io,] x)`: a brief description of a value, such as `2×3 Matrix{Int64}`."
summary(x) = sprint(summary, x)
summary(io::IO, x) = print(io, typeof(x))
summary(io::IO, f::Function) = show(io, PlainText(), f)
summary(io::IO, s::AbstractString) = print(io, isempty(s) ? "empty" : "$(ncodeunits(s))-codeunit", ' ', typeof(s))

function summary(io::IO, dict::AbstractDict)
    showarg(io, dict, true)
    IteratorSize(dict) isa SizeUnknown ? print(io, "(...)") :
        print(io, " with ", counted(length(dict), "entry", "entries"))
end

summary(io::IO, set::AbstractSet) =
    (showarg(io, set, true); print(io, " with ", counted(length(set), "element", "elements")))
summary(io::IO, items::Union{KeySet,ValueIterator}) =
    (print(io, nameof(typeof(items)), " for a "); summary(io, items.dict))

dims2string(dims) = isempty(dims) ? "0-dimensional" : length(dims) == 1 ? "$(dims[1])-element" : join(dims, '×')
inds2string(indices) = join((r isa Union{Slice,IdentityUnitRange} ? r.indices : r for r in indices), '×')

function summary(io::IO, items::AbstractArray)
    print(io, dims2string(map(length, axes(items))), ' ')
    showarg(io, items, true)
    all(axis -> axis isa OneTo, axes(items)) || print(io, " with indices ", inds2string(axes(items)))
    return nothing
end

# Prints each index after a comma, as in the description of a view. Custom axes extend it.
showindices(io::IO) = nothing
showindices(io::IO, index, others...) = (print(io, ", ", index isa Slice ? ":" : index); showindices(io, others...))

"`Base.showarg(io, x, toplevel)`: describe `x` for `summary`; wrappers of arrays extend it to say how they were made."
showarg(io::IO, @nospecialize(x), toplevel) = print(io, toplevel ? "" : "::", Typeof(x))

showindices(io::IO, @nospecialize(indices...)) = foreach(i -> print(io, ", ", i isa Slice ? ':' : i), indices)

# Prints `callee(parent, arguments...)`, with the element type if this is the outermost wrapper.
function show_wrapper(io::IO, callee::String, wrapper, toplevel, arguments...)
    @nospecialize
    print(io, callee, '(')
    showarg(io, parent(wrapper), false)
    showindices(io, arguments...)
    print(io, ')')
    toplevel && print(io, " with eltype ", eltype(wrapper))
    return nothing
end

showarg(io::IO, view::SubArray, toplevel) = show_wrapper(io, "view", view, toplevel, view.indices...)
showarg(io::IO, items::ReshapedArray, toplevel) = show_wrapper(io, "reshape", items, toplevel, size(items)...)
showarg(io::IO, items::PermutedDimsArray{T,N,order}, toplevel) where {T,N,order} =
    show_wrapper(io, "PermutedDimsArray", items, toplevel, order)

function showarg(io::IO, items::ReinterpretArray{T,N,S,A,reshaped}, toplevel) where {T,N,S,A,reshaped}
    print(io, "reinterpret(", reshaped ? "reshape, " : "", T, ", ")
    showarg(io, parent(items), false)
    print(io, ')', reshaped && toplevel ? " with eltype $T" : "")
end

function showarg(io::IO, entries::Pairs, toplevel)
    data = getfield(entries, :data)
    print(io, "pairs(")
    data isa NamedTuple ? print(io, "::NamedTuple") : showarg(io, data, false)
    print(io, ')')
end
