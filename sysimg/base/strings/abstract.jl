# What every string can do, given `ncodeunits`, `codeunit`, `isvalid(s, i)` and `iterate`.

export StringIndexError, codeunit, thisind, nextind, prevind, reverseind, ascii

"`StringIndexError(s, i)`: `i` lies inside `s` but does not start a character."
struct StringIndexError <: Exception
    string::AbstractString
    index::Int
end

@noinline throw_string_index(s::AbstractString, i::Integer) = throw(StringIndexError(s, i))
@noinline throw_string_bounds(s::AbstractString, i) = throw(BoundsError(s, i))

"`codeunit(s[, i])`: the type of the code units of a string, or the one at index `i`."
codeunit(s::AbstractString, i::Integer) = i isa Int ? throw(MethodError(codeunit, (s, i))) : codeunit(s, Int(i))
isvalid(s::AbstractString, i::Integer) = i isa Int ? throw(MethodError(isvalid, (s, i))) : isvalid(s, Int(i))
iterate(s::AbstractString, i::Integer) = i isa Int ? throw(MethodError(iterate, (s, i))) : iterate(s, Int(i))
iterate(s::AbstractString) = iterate(s, firstindex(s))

eltype(::Type{<:AbstractString}) = Char
sizeof(s::AbstractString) = ncodeunits(s) * sizeof(codeunit(s))
firstindex(::AbstractString) = 1
lastindex(s::AbstractString) = thisind(s, ncodeunits(s))
isempty(s::AbstractString) = ncodeunits(s) == 0
isvalid(s::AbstractString) = all(isvalid, s)
isascii(s::AbstractString) = all(isascii, s)
isascii(units::AbstractVector{<:Integer}) = all(unit -> 0 <= unit < 0x80, units)
in(::AbstractString, ::AbstractString) = error("use occursin(needle, haystack) for string containment")
copy(s::AbstractString) = s

checkbounds(::Type{Bool}, s::AbstractString, i::Integer) = 1 <= i <= ncodeunits(s)
checkbounds(::Type{Bool}, s::AbstractString, r::AbstractRange{<:Integer}) =
    isempty(r) || (1 <= minimum(r) && maximum(r) <= ncodeunits(s))
checkbounds(::Type{Bool}, s::AbstractString, indices::AbstractArray{<:Real}) =
    all(i -> checkbounds(Bool, s, i), indices)
checkbounds(s::AbstractString, i::Union{Integer,AbstractArray}) =
    checkbounds(Bool, s, i) ? nothing : throw_string_bounds(s, i)

function getindex(s::AbstractString, i::Integer)
    checkbounds(s, i)
    isvalid(s, i) || throw_string_index(s, i)
    return (iterate(s, i)::Tuple)[1]
end
getindex(s::AbstractString, ::Colon) = s
getindex(s::AbstractString, r::AbstractUnitRange{<:Integer}) = SubString(s, r)
getindex(s::AbstractString, indices::AbstractVector{<:Integer}) = String(Char[s[i] for i in indices])
getindex(::AbstractString, ::AbstractVector{Bool}) = throw(ArgumentError("logical indexing not supported for strings"))
getindex(::AbstractString, ::AbstractUnitRange{Bool}) =
    throw(ArgumentError("logical indexing not supported for strings"))
get(s::AbstractString, i::Integer, default) = checkbounds(Bool, s, i) ? s[i] : default

length(s::AbstractString) = length(s, 1, ncodeunits(s))
function length(s::AbstractString, from::Integer, to::Integer)
    units = ncodeunits(s)
    1 <= from <= units + 1 || throw_string_bounds(s, from)
    0 <= to <= units || throw_string_bounds(s, to)
    count = 0
    for i in Int(from):Int(to)
        count += isvalid(s, i)
    end
    return count
end

"`thisind(s, i)`: the start of the character that holds code unit `i`."
thisind(s::AbstractString, i::Integer) = thisind(s, Int(i))
function thisind(s::AbstractString, i::Int)
    (i == 0 || i == ncodeunits(s) + 1) && return i
    checkbounds(s, i)
    while i > 1 && !isvalid(s, i)
        i -= 1
    end
    return i
end

@noinline throw_negative_steps(n::Integer) = throw(ArgumentError("n cannot be negative: $n"))

"`nextind(s, i[, n])`: the start of the `n`th character after index `i`."
nextind(s::AbstractString, i::Integer) = nextind(s, Int(i))
nextind(s::AbstractString, i::Int) = nextind(s, i, 1)
function nextind(s::AbstractString, i::Integer, n::Integer)
    n < 0 && throw_negative_steps(n)
    index, remaining, units = Int(i), Int(n), ncodeunits(s)
    0 <= index <= units || throw_string_bounds(s, i)
    n == 0 && thisind(s, index) != index && throw_string_index(s, i)
    while remaining > 0 && index < units
        index += 1
        remaining -= isvalid(s, index)
    end
    return index + remaining
end

"`prevind(s, i[, n])`: the start of the `n`th character before index `i`."
prevind(s::AbstractString, i::Integer) = prevind(s, Int(i))
@inline function prevind(s::AbstractString, i::Int)
    1 <= i <= ncodeunits(s) + 1 || throw_string_bounds(s, i)
    return thisind(s, i - 1)
end
function prevind(s::AbstractString, i::Integer, n::Integer)
    n < 0 && throw_negative_steps(n)
    index, remaining = Int(i), Int(n)
    1 <= index <= ncodeunits(s) + 1 || throw_string_bounds(s, i)
    n == 0 && thisind(s, index) != index && throw_string_index(s, i)
    while remaining > 0 && index > 1
        index -= 1
        remaining -= isvalid(s, index)
    end
    return index - remaining
end

"`reverseind(s, i)`: the index in `s` of the element that `reverse(s)` has at `i`."
reverseind(s::AbstractString, i::Integer) = thisind(s, ncodeunits(s) - i + 1)

struct EachStringIndex{T<:AbstractString}
    s::T
end

keys(s::AbstractString) = EachStringIndex(s)
eachindex(s::AbstractString) = EachStringIndex(s)
length(indices::EachStringIndex) = length(indices.s)
first(::EachStringIndex) = 1
last(indices::EachStringIndex) = lastindex(indices.s)
eltype(::Type{<:EachStringIndex}) = Int
@inline iterate(indices::EachStringIndex, i::Int = 1) = i > ncodeunits(indices.s) ? nothing : (i, nextind(indices.s, i))

iterate(r::Iterators.Reverse{<:AbstractString}, i::Int = lastindex(r.itr)) =
    i < 1 ? nothing : (r.itr[i], prevind(r.itr, i))
iterate(r::Iterators.Reverse{<:EachStringIndex}, i::Int = lastindex(r.itr.s)) =
    i < 1 ? nothing : (i, prevind(r.itr.s, i))

first(s::AbstractString) = s[1]
first(s::AbstractString, n::Integer) = s[1:min(lastindex(s), nextind(s, 0, n))]
last(s::AbstractString, n::Integer) = s[max(1, prevind(s, ncodeunits(s) + 1, n)):lastindex(s)]
rest(s::AbstractString, i::Integer = 1) = s isa DenseString ? SubString(s, i) : String(SubString(s, i))
function split_rest(s::AbstractString, n::Int, i::Integer = 1)
    remainder = rest(s, i)
    length(remainder) < n && throw(ArgumentError("The iterator only contains $(length(remainder)) elements, " *
                                                 "but at least $n were requested."))
    cut = prevind(remainder, ncodeunits(remainder) + 1, n)
    return SubString(remainder, 1, prevind(remainder, cut)), SubString(remainder, cut)
end

function cmp(a::AbstractString, b::AbstractString)
    next_a, next_b = iterate(a), iterate(b)
    while next_a !== nothing && next_b !== nothing
        next_a[1] == next_b[1] || return next_a[1] < next_b[1] ? -1 : 1
        next_a, next_b = iterate(a, next_a[2]), iterate(b, next_b[2])
    end
    return (next_a !== nothing) - (next_b !== nothing)
end
==(a::AbstractString, b::AbstractString) = cmp(a, b) == 0
isless(a::AbstractString, b::AbstractString) = cmp(a, b) < 0

convert(::Type{T}, s::AbstractString) where {T<:AbstractString} = s isa T ? s : T(s)::T
one(::Union{T,Type{T}}) where {T<:AbstractString} = convert(T, "")
oneunit(::Union{T,Type{T}}) where {T<:AbstractString} = convert(T, "")
typemin(::Union{String,Type{String}}) = ""

function map(f, s::AbstractString)
    out = IOBuffer(sizehint = ncodeunits(s))
    for c in s
        mapped = f(c)
        mapped isa AbstractChar || throw(ArgumentError("map(f, s::AbstractString) requires f to return AbstractChar; " *
                                                       "try map(f, collect(s)) or a comprehension instead"))
        write(out, Char(mapped))
    end
    return takestring!(out)
end

function filter(keep, s::AbstractString)
    out = IOBuffer(sizehint = ncodeunits(s))
    for c in s
        keep(c) && write(out, Char(c))
    end
    return takestring!(out)
end

"`ascii(s)`: `s` as a `String`, or an `ArgumentError` if it is not all ASCII."
function ascii(s::AbstractString)
    text = String(s)
    isascii(text) || throw(ArgumentError("invalid ASCII at index $(findfirst(!isascii, text)) in $(repr(text))"))
    return text
end
