# Growing and shrinking vectors. `Vector` and `BitVector` each supply the six primitives, `_growend!` to `_deleteat!`.

export popfirst!, popat!, insert!, deleteat!, keepat!, splice!, prepend!, resize!, sizehint!, empty!, filter!

const Resizable = Union{Vector,BitVector}

@inline function _deleteend!(v::Vector, count::Int)
    remaining = length(v) - count
    remaining < 0 && throw_concurrent_resize()
    release_elements!(memoryrefnew(v.ref, remaining + 1, false), count)
    setfield!(v, :size, (remaining,))
    return nothing
end

@inline function _deletebeg!(v::Vector, count::Int)
    release_elements!(v.ref, count)
    remaining = length(v) - count
    remaining < 0 && throw_concurrent_resize()
    # The reference must stay inside its memory, so an emptied vector keeps its place.
    remaining > 0 && setfield!(v, :ref, memoryrefnew(v.ref, count + 1, true))
    setfield!(v, :size, (remaining,))
    return nothing
end

# Opens a gap of `count` elements before index `i`, by moving the shorter side.
function _growat!(v::Vector, i::Int, count::Int)
    before, after = i - 1, length(v) - i + 1
    if before < after
        _growbeg!(v, count)
        unsafe_copyto!(v, 1, v, count + 1, before)
    else
        _growend!(v, count)
        unsafe_copyto!(v, i + count, v, i, after)
    end
    return nothing
end

function _deleteat!(v::Vector, i::Int, count::Int)
    before, after = i - 1, length(v) - (i + count) + 1
    if before < after
        unsafe_copyto!(v, count + 1, v, 1, before)
        _deletebeg!(v, count)
    else
        unsafe_copyto!(v, i, v, i + count, after)
        _deleteend!(v, count)
    end
    return nothing
end

function push!(v::AbstractVector{T}, item) where {T}
    value = as_type(T, item)
    resize!(v, length(v) + 1)
    v[end] = value
    return v
end

push!(collection, a, b, others...) = foldl(push!, (a, b, others...); init = collection)
push!(v::AbstractVector) = v
pushfirst!(collection, a, b, others...) = foldl(pushfirst!, reverse((a, b, others...)); init = collection)
pushfirst!(v::AbstractVector) = v
pushfirst!(v::BitVector, item) = insert!(v, 1, item)

function append!(v::Resizable, items::AbstractArray)
    # Converting first leaves `v` as it was if that fails.
    source = eltype(items) <: eltype(v) ? (items === v ? items : unalias(v, items)) : collect(eltype(v), items)
    count = Int(length(source))
    _growend!(v, count)
    return copyto!(v, length(v) - count + 1, source, firstindex(source), count)
end

append!(v::AbstractVector, items...) = foldl(append!, items; init = v)

"`prepend!(v, collections...)` inserts the elements of other collections at the start of a vector."
function prepend!(v::Resizable, items)
    source = items isa Array{eltype(v)} ? unalias(v, items) : collect(eltype(v), items)
    _growbeg!(v, length(source))
    return copyto!(v, source)
end

prepend!(v::AbstractVector, items) = foldl(pushfirst!, Iterators.reverse(collect(items)); init = v)
prepend!(v::AbstractVector, items...) = foldl(prepend!, reverse(items); init = v)

function pop!(v::BitVector)
    isempty(v) && throw_empty_array()
    item = v[end]
    _deleteend!(v, 1)
    return item
end

"`popfirst!(collection)` removes and returns the first item."
@inline function popfirst!(v::Resizable)
    isempty(v) && throw_empty_array()
    item = @inbounds v[1]
    _deletebeg!(v, 1)
    return item
end

"`popat!(v, i[, default])` removes and returns the item at `i`, or gives `default` if there is none."
function popat!(v::Resizable, i::Integer)
    item = v[i]
    _deleteat!(v, Int(i), 1)
    return item
end

popat!(v::Resizable, i::Integer, default) = 1 <= i <= length(v) ? popat!(v, i) : default

"`insert!(v, i, item)` inserts `item` so that it has the index `i`."
function insert!(v::Resizable, i::Integer, item)
    value, index = as_type(eltype(v), item), to_index(i)
    1 <= index <= length(v) + 1 || throw_boundserror(v, (index,))
    _growat!(v, index, 1)
    @inbounds v[index] = value
    return v
end

"`resize!(v, n)` makes a vector `n` long, dropping elements from its end or adding unset ones."
function resize!(v::Resizable, n::Integer)
    n < 0 && throw(ArgumentError("new length must be ≥ 0"))
    change = Int(n) - length(v)
    change > 0 ? _growend!(v, change) : _deleteend!(v, -change)
    return v
end

"`empty!(collection)` removes all the elements."
empty!(v::Resizable) = resize!(v, 0)

"`sizehint!(collection, n; first = false, shrink = true)` reserves room for `n` elements."
function sizehint!(v::Vector, n::Integer; first::Bool = false, shrink::Bool = true)
    wanted, capacity = max(Int(n), length(v)), length(v.ref.mem)
    available = length(v) + (first ? memoryrefoffset(v.ref) - 1 : room_after(v))
    if wanted > available || (shrink && capacity - wanted > capacity >> 3)
        reallocate!(v, wanted, first && wanted > 0 ? wanted - length(v) : 0)
    end
    return v
end

sizehint!(v::AbstractVector, n::Integer; first::Bool = false, shrink::Bool = true) = v

"`deleteat!(v, indices)` removes the items at an index, at sorted indices, or where a mask is true."
function deleteat!(v::Resizable, i::Integer)
    index = to_index(i)
    checkbounds(v, index)
    _deleteat!(v, index, 1)
    return v
end

function deleteat!(v::Resizable, indices)
    if indices isa AbstractVector{Bool}
        length(indices) == length(v) || throw_boundserror(v, (indices,))
        return keep_where!(i -> !indices[i], v)
    elseif indices isa AbstractUnitRange{<:Integer}
        checkbounds(v, indices)
        isempty(indices) || _deleteat!(v, Int(first(indices)), Int(length(indices)))
        return v
    end
    doomed = checked_sorted_indices(v, indices)
    isempty(doomed) && return v
    to = doomed[1]
    for (k, i) in enumerate(doomed)
        count = (k == length(doomed) ? length(v) : doomed[k+1] - 1) - i
        v isa Vector ? unsafe_copyto!(v, to, v, i + 1, count) : copy_run!(v, to, v, i + 1, count)
        to += count
    end
    return resize!(v, to - 1)
end

function checked_sorted_indices(v::AbstractVector, indices)
    list = Int[]
    for i in indices
        index = to_index(i)
        isempty(list) || index > last(list) || throw(ArgumentError("indices must be unique and sorted"))
        checkbounds(v, index)
        push!(list, index)
    end
    return list
end

# Keeps the elements whose index satisfies `keep`, which is asked before that element is moved.
function keep_where!(keep::F, v::AbstractVector) where {F}
    to = firstindex(v)
    for i in eachindex(v)
        kept = keep(i)
        is_unset(v, i) ? _unsetindex!(v, to) : v[to] = v[i]
        to += kept ? 1 : 0
    end
    to <= lastindex(v) && (v isa Resizable || !applicable(deleteat!, v, to:to) ? resize!(v, to - firstindex(v)) :
                           deleteat!(v, to:lastindex(v)))
    return v
end

"`keepat!(v, indices)` removes all items but those at sorted indices, or where a mask is true."
function keepat!(v::Resizable, indices)
    if indices isa AbstractVector{Bool}
        length(indices) == length(v) || throw_boundserror(v, (indices,))
        return keep_where!(i -> indices[i], v)
    end
    kept = checked_sorted_indices(v, indices)
    for (to, from) in enumerate(kept)
        copy_run!(v, to, v, from, 1)
    end
    return resize!(v, length(kept))
end

"`filter!(f, collection)` removes the elements for which `f` is false."
filter!(f::F, v::AbstractVector) where {F} = keep_where!(i -> f(v[i]), v)

"""
`splice!(v, indices[, replacement])` removes and returns the items at an index or range, and puts others in their place.
"""
function splice!(v::Resizable, i::Integer, replacement = ())
    item = v[i]
    replace_run!(v, Int(i), 1, replacement)
    return item
end

function splice!(v::Resizable, r::AbstractUnitRange{<:Integer}, replacement = ())
    items = v[r]
    isempty(r) && isempty(replacement) || replace_run!(v, Int(first(r)), Int(length(r)), replacement)
    return items
end

function splice!(v::Resizable, indices)
    items = v[checked_sorted_indices(v, indices)]
    deleteat!(v, indices)
    return items
end

function replace_run!(v::Resizable, start::Int, count::Int, replacement)
    1 <= start <= length(v) + 1 || throw_boundserror(v, (start,))
    items = collect(eltype(v), replacement)
    change = length(items) - count
    change > 0 ? _growat!(v, start, change) : _deleteat!(v, start, -change)
    return copyto!(v, start, items)
end
