# Making arrays from iterators. When the element type is not declared, the first element decides it, and the array is
# widened whenever a later one does not fit. Inference is asked only when there is no element.

export collect, map, map!, filter

# An array of the kind of `template`, or an `Array` if that is `nothing`.
allocate(template, ::Type{T}, shape::Tuple) where {T} =
    template === nothing ? similar(Array{T}, shape) : similar(template, T, shape)

# The assertions here tell inference the kind of the array even when the element type is not known in advance.
function allocate(::Union{Nothing,Array}, ::Type{T}, shape::NTuple{N,Union{Int,OneTo{Int}}}) where {T,N}
    return Array{T,N}(undef, to_shape(shape))::Array{<:Any,N}
end

function initial_shape(itr)
    trait = IteratorSize(itr)
    trait isa IsInfinite && throw(MethodError(collect, (itr,)))
    return trait isa HasShape ? axes(itr) : trait isa HasLength ? (Int(length(itr)),) : (0,)
end

"`collect([T,] itr)` makes an `Array` of the elements of an iterator, with its shape if it has one."
collect(itr) = collect_similar(nothing, itr)
collect(::Type{T}, itr) where {T} = collect_typed(nothing, T, itr)
collect(A::AbstractArray{T}) where {T} = copyto!(Array{T}(undef, size(A)), A)

function collect_typed(template, ::Type{T}, itr) where {T}
    dest = allocate(template, T, initial_shape(itr))
    IteratorSize(itr) isa SizeUnknown || return itr isa AbstractArray ? copyto!(dest, itr) : copy_iterated!(dest, itr)
    for x in itr
        push!(dest, x)
    end
    return dest
end

# Lowering turns `T[f(x) for x in itr]` into a loop around these two.
comprehension_storage(::Type{T}, itr) where {T} = allocate(nothing, T, initial_shape(itr))
@inline function store_comprehended!(dest, itr, position::Int, value)
    IteratorSize(itr) isa SizeUnknown ? push!(dest, value) : (dest[position + (firstindex(dest) - 1)] = value)
    return nothing
end

function collect_similar(template, itr)
    IteratorEltype(itr) isa HasEltype && return collect_typed(template, eltype(itr), itr)
    shape = initial_shape(itr)
    next = iterate(itr)
    next === nothing && return allocate(template, inferred_eltype(itr), shape)
    dest = allocate(template, typeof(next[1]), shape)
    if IteratorSize(itr) isa SizeUnknown
        push!(dest, next[1])
        return grow_to!(dest, itr, next[2])
    end
    dest[begin] = next[1]
    return collect_to!(dest, itr, firstindex(dest) + 1, next[2])
end

# A copy of `dest`, up to index `i`, that has `x` there and an element type wide enough for it.
function setindex_widen_up_to(dest::AbstractArray{T}, x, i::Int) where {T}
    wider = allocate(dest, promote_typejoin(T, typeof(x)), axes(dest))
    copyto!(wider, firstindex(wider), dest, firstindex(dest), i - firstindex(dest))
    wider[i] = x
    return wider
end

function collect_to!(dest::AbstractArray{T}, itr, start::Int, state) where {T}
    i = start
    while true
        next = iterate(itr, state)
        next === nothing && return dest
        x, state = next
        x isa T || return collect_to!(setindex_widen_up_to(dest, x, i), itr, i + 1, state)
        dest[i] = x
        i += 1
    end
end

# A counted loop, which can be vectorized.
function collect_to!(dest::Array{T}, g::Generator{<:Union{Array,UnitRange{Int},OneTo{Int}}}, start::Int,
                     state) where {T}
    source = snapshot(g.iter)
    for i in start:min(length(dest), length(source))
        x = g.f(@inbounds source[i])
        x isa T || return collect_to!(setindex_widen_up_to(dest, x, i), g, i + 1, source isa Array ? i + 1 : source[i])
        @inbounds dest[i] = x
    end
    return dest
end

function push_widen(dest, x)
    T = promote_typejoin(eltype(dest), typeof(x))
    wider = dest isa Vector ? allocate(dest, T, (0,)) : empty(dest, T)
    wider isa AbstractVector ? append!(wider, dest) : foreach(Fix1(push!, wider), dest)
    push!(wider, x)
    return wider
end

function grow_to!(dest, itr, state)
    next = iterate(itr, state)
    while next !== nothing
        next[1] isa eltype(dest) || return grow_to!(push_widen(dest, next[1]), itr, next[2])
        push!(dest, next[1])
        next = iterate(itr, next[2])
    end
    return dest
end

function grow_to!(dest::AbstractVector, g::Generator{<:Filter}, state)
    next = iterate(g.iter.itr, state)
    while next !== nothing
        if g.iter.flt(next[1])
            x = g.f(next[1])
            x isa eltype(dest) || return grow_to!(push_widen(dest, x), g, next[2])
            push!(dest, x)
        end
        next = iterate(g.iter.itr, next[2])
    end
    return dest
end

function grow_to!(dest, itr)
    next = iterate(itr)
    next === nothing && return dest
    narrow = empty(dest, typeof(next[1]))
    push!(narrow, next[1])
    return grow_to!(narrow, itr, next[2])
end

"`map(f, collections...)` applies `f` to each element, or to the corresponding elements of several collections."
map(f::F, itr) where {F} = collect(Generator(f, itr))
map(f::F, A::AbstractArray) where {F} = collect_similar(A, Generator(f, A))
map(f::F, itr, other, others...) where {F} = collect(Generator(f, itr, other, others...))

"`map!(f, [dest,] arrays...)` is `map`, but stores its results in `dest`, or else in the only array."
function map!(f::F, dest::AbstractArray, A::AbstractArray) where {F}
    for (i, j) in zip(eachindex(dest), eachindex(A))
        dest[i] = f(A[j])
    end
    return dest
end

function map!(f::F, dest::AbstractArray, A::AbstractArray, B::AbstractArray, others::AbstractArray...) where {F}
    for (i, arguments) in zip(eachindex(dest), zip(A, B, others...))
        dest[i] = f(arguments...)
    end
    return dest
end

map!(f::F, A::AbstractArray) where {F} = map!(f, A, A)

"""
`filter(f, collection)` is a copy with only the elements for which `f` is true. `filter(f)` makes a function of the
collection.
"""
filter(f) = Fix1(filter, f)

function filter(f::F, A::AbstractArray) where {F}
    kept = IndexStyle(A) isa IndexLinear ? Int[] : eltype(eachindex(A))[]
    for i in eachindex(A)
        f(A[i]) && push!(kept, i)
    end
    return A[kept]
end

# Every element is stored, and the position advances only past those that are kept: there is no branch to mispredict.
function filter(f::F, A::Union{Array{T},AbstractRange{T}}) where {F,T}
    kept = Vector{T}(undef, min(length(A), A isa Array ? typemax(Int) : 1024))
    count = 0
    for x in A
        count == length(kept) && _growend!(kept, count + 1)
        @inbounds kept[count+1] = x
        count += f(x) ? 1 : 0
    end
    resize!(kept, count)
    return count < length(kept.ref.mem) >> 1 && length(kept.ref.mem) > 32 ? sizehint!(kept, count) : kept
end
