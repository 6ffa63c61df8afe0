# Finding characters, substrings and patterns in strings, and runs of bytes in byte vectors.

export AbstractPattern, occursin, contains, startswith, endswith

"`AbstractPattern`: the supertype of patterns, such as `Regex`, that strings can be searched for."
abstract type AbstractPattern end
Broadcast.broadcastable(pattern::AbstractPattern) = Ref(pattern)

const Chars = Union{AbstractChar,Tuple{Vararg{AbstractChar}},AbstractVector{<:AbstractChar},AbstractSet{<:AbstractChar}}
const ByteVector = AbstractVector{<:Union{Int8,UInt8}}

# The index of the first `byte` at or after `from`, or 0. Here and below, `from` is at most one past the end.
function find_byte(s::DenseString, byte::UInt8, from::Int)
    GC.@preserve s begin
        found = memchr(pointer(s) + (from - 1), byte, ncodeunits(s) - from + 1)
        return found == C_NULL ? 0 : (found - pointer(s)) % Int + 1
    end
end

# The index of the first occurrence of a non-empty `needle` that starts a character at or after `from`, or 0.
function find_text(s::DenseString, needle::DenseString, from::Int)
    GC.@preserve s needle while true
        found = ccall(:memmem, Ptr{UInt8}, (Ptr{UInt8}, Csize_t, Ptr{UInt8}, Csize_t), pointer(s) + (from - 1),
                      (ncodeunits(s) - from + 1) % UInt, pointer(needle), ncodeunits(needle) % UInt)
        found == C_NULL && return 0
        index = (found - pointer(s)) % Int + 1
        isvalid(s, index) && return index
        from = index + 1
    end
end

function find_text(s::AbstractString, needle::AbstractString, from::Int)
    while from <= ncodeunits(s)
        startswith(unit_slice(s, from, ncodeunits(s) + 1), needle) && return from
        from = nextind(s, from)
    end
    return 0
end

@inline function check_search_start(s::AbstractString, i::Int)
    1 <= i <= ncodeunits(s) + 1 || throw_string_bounds(s, i)
    i > ncodeunits(s) || isvalid(s, i) || throw_string_index(s, i)
    return nothing
end

function findnext(predicate::Function, s::AbstractString, start::Integer)
    i = Int(start)
    check_search_start(s, i)
    while i <= ncodeunits(s)
        c, next = iterate(s, i)::Tuple
        predicate(c) && return i
        i = next
    end
    return nothing
end

function findprev(predicate::Function, s::AbstractString, start::Integer)
    i = Int(start)
    0 <= i <= ncodeunits(s) + 1 || throw_string_bounds(s, i)
    i > ncodeunits(s) && return nothing
    i = thisind(s, i)
    while i >= 1
        predicate(s[i]) && return i
        i = prevind(s, i)
    end
    return nothing
end

findnext(c::AbstractChar, s::AbstractString, start::Integer) = findnext(==(c), s, start)
function findnext(c::Char, s::DenseString, start::Integer)
    isascii(c) || return findnext(==(c), s, start)
    check_search_start(s, Int(start))
    i = find_byte(s, first_byte(c), Int(start))
    return i == 0 ? nothing : i
end
findprev(c::AbstractChar, s::AbstractString, start::Integer) = findprev(==(c), s, start)

function match_range(s::AbstractString, needle::AbstractString, i::Int)
    s isa DenseString && needle isa DenseString && return i:thisind(s, i + ncodeunits(needle) - 1)
    return i:nextind(s, i, length(needle) - 1)
end

function findnext(needle::AbstractString, s::AbstractString, start::Integer)
    from = Int(start)
    1 <= from <= ncodeunits(s) + 1 || throw_string_bounds(s, from)
    isempty(needle) && return from:(from - 1)
    i = find_text(s, needle, from)
    return i == 0 ? nothing : match_range(s, needle, i)
end

function findprev(needle::AbstractString, s::AbstractString, stop::Integer)
    last = Int(stop)
    0 <= last <= ncodeunits(s) + 1 || (last < 0 ? (return nothing) : throw_string_bounds(s, last))
    isempty(needle) && return max(last, 1):(max(last, 1) - 1)
    last = thisind(s, min(last, ncodeunits(s)))
    while last >= 1
        if endswith(unit_slice(s, 1, nextind(s, last)), needle)
            return prevind(s, last, length(needle) - 1):last
        end
        last = prevind(s, last)
    end
    return nothing
end

findfirst(predicate::Function, s::AbstractString) = findnext(predicate, s, 1)
findfirst(pattern::Union{AbstractChar,AbstractString,AbstractPattern}, s::AbstractString) = findnext(pattern, s, 1)
findlast(predicate::Function, s::AbstractString) = findprev(predicate, s, lastindex(s))
findlast(pattern::Union{AbstractChar,AbstractString}, s::AbstractString) = findprev(pattern, s, lastindex(s))

function bytes_at(bytes::ByteVector, i::Int, needle::ByteVector)
    for (offset, byte) in enumerate(needle)
        bytes[i + offset - 1] == byte || return false
    end
    return true
end

function findnext(needle::ByteVector, bytes::ByteVector, start::Integer)
    firstindex(bytes) <= start <= lastindex(bytes) + 1 || throw(BoundsError(bytes, start))
    for i in Int(start):(lastindex(bytes) - length(needle) + 1)
        bytes_at(bytes, i, needle) && return i:(i + length(needle) - 1)
    end
    return nothing
end

function findprev(needle::ByteVector, bytes::ByteVector, stop::Integer)
    stop >= firstindex(bytes) - 1 || throw(BoundsError(bytes, stop))
    for i in (min(Int(stop), lastindex(bytes)) - length(needle) + 1):-1:firstindex(bytes)
        bytes_at(bytes, i, needle) && return i:(i + length(needle) - 1)
    end
    return nothing
end
findfirst(needle::ByteVector, bytes::ByteVector) = findnext(needle, bytes, firstindex(bytes))
findlast(needle::ByteVector, bytes::ByteVector) = findprev(needle, bytes, lastindex(bytes))

function foreach_occurrence(visit::F, pattern, s, overlap::Bool) where {F}
    from, final = firstindex(s), lastindex(s)
    while (found = findnext(pattern, s, from)) !== nothing
        visit(found)
        resume = overlap || isempty(found) ? first(found) : last(found)
        resume > final && break
        from = nextind(s, resume)
    end
end

function all_occurrences(pattern, s, overlap::Bool)
    ranges = UnitRange{Int}[]
    foreach_occurrence(found -> push!(ranges, found), pattern, s, overlap)
    return ranges
end

findall(pattern::Union{AbstractString,AbstractPattern}, s::AbstractString; overlap::Bool = false) =
    all_occurrences(pattern, s, overlap)
findall(needle::ByteVector, bytes::ByteVector; overlap::Bool = false) = all_occurrences(needle, bytes, overlap)
findall(c::AbstractChar, s::AbstractString) = findall(==(c), s)
findall(predicate::Function, s::AbstractString) = Int[i for i in eachindex(s) if predicate(s[i])]

function count(pattern::Union{AbstractChar,AbstractString,AbstractPattern}, s::AbstractString; overlap::Bool = false)
    total = RefValue(0)
    foreach_occurrence(_ -> total[] += 1, pattern, s, overlap)
    return total[]
end

in(c::AbstractChar, s::AbstractString) = findnext(c, s, 1) !== nothing

"`occursin(needle, haystack)`, `occursin(haystack)`: whether a character, string or pattern is found in a string."
occursin(c::AbstractChar, s::AbstractString) = c in s
occursin(needle::AbstractString, s::AbstractString) = isempty(needle) || find_text(s, needle, 1) != 0
occursin(haystack) = Fix2(occursin, haystack)

"`contains(haystack, needle)`, `contains(needle)`: `occursin` with its arguments the other way round."
contains(haystack::AbstractString, needle) = occursin(needle, haystack)
contains(needle) = Fix2(contains, needle)

function starts_with_items(items, prefix)
    next = iterate(items)
    for expected in prefix
        (next === nothing || next[1] != expected) && return false
        next = iterate(items, next[2])
    end
    return true
end

"`startswith(s, prefix)`, `startswith(prefix)`: whether `s` begins with a string, a pattern or one of some characters."
startswith(s::AbstractString, prefix::AbstractString) = starts_with_items(s, prefix)
function startswith(s::DenseString, prefix::DenseString)
    size = ncodeunits(prefix)
    return size <= ncodeunits(s) && bytes_match(s, 1, prefix) && thisind(s, size + 1) == size + 1
end
startswith(s::AbstractString, chars::Chars) = !isempty(s) && first(s) in chars
startswith(prefix) = Fix2(startswith, prefix)

"`endswith(s, suffix)`, `endswith(suffix)`: whether `s` ends with a string, a pattern or one of some characters."
endswith(s::AbstractString, suffix::AbstractString) = starts_with_items(Iterators.reverse(s), Iterators.reverse(suffix))
function endswith(s::DenseString, suffix::DenseString)
    start = ncodeunits(s) - ncodeunits(suffix) + 1
    return start >= 1 && bytes_match(s, start, suffix) && thisind(s, start) == start
end
endswith(s::AbstractString, chars::Chars) = !isempty(s) && last(s) in chars
endswith(suffix) = Fix2(endswith, suffix)

# The first match of `pattern` at or after `from` as `(start, stop)`, with `stop` the index after it; `(0, 0)` if there
# is none. Splitting and replacing are written over this.
@inline function next_span(pattern, s::AbstractString, from::Int)
    found = findnext(pattern, s, from)
    found === nothing && return 0, 0
    return Int(first(found)), isempty(found) ? Int(first(found)) : nextind(s, last(found))
end
@inline function next_span(needle::DenseString, s::DenseString, from::Int)
    isempty(needle) && return from, from
    start = find_text(s, needle, from)
    return start, start == 0 ? 0 : nextind(s, start + ncodeunits(needle) - 1)
end

# Collections of characters are searched for as predicates.
as_search_pattern(pattern) = pattern
as_search_pattern(c::AbstractChar) = c
as_search_pattern(chars::Chars) = in(chars)
