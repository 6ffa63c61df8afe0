# Splitting strings at a delimiter.

export split, rsplit, eachsplit, eachrsplit

struct SplitIterator{S<:AbstractString,F}
    str::S
    splitter::F
    limit::Int
    keepempty::Bool
end

struct RSplitIterator{S<:AbstractString,F}
    str::S
    splitter::F
    limit::Int
    keepempty::Bool
end

substring_type(::Type{S}) where {S<:AbstractString} = S <: SubString ? S : SubString{S}

eltype(::Type{<:Union{SplitIterator{S},RSplitIterator{S}}}) where {S} = substring_type(S)
IteratorSize(::Type{<:Union{SplitIterator,RSplitIterator}}) = SizeUnknown()

# The state is where the next field starts (past the end once the last is given out) and the count of fields so far.
# An empty delimiter counts only strictly inside a field.
@inline function iterate(fields::SplitIterator, state::Tuple{Int,Int} = (1, 0))
    s, (from, count) = fields.str, state
    finish = ncodeunits(s) + 1
    from > finish && return nothing
    search_from = from
    while count + 1 != fields.limit && search_from < finish
        start, stop = next_span(fields.splitter, s, search_from)
        (start == 0 || start == finish) && break
        if stop == from
            search_from = nextind(s, from)
        elseif start > from || fields.keepempty
            return unit_slice(s, from, start), (stop, count + 1)
        else
            from = search_from = stop
        end
    end
    return from < finish || fields.keepempty ? (unit_slice(s, from, finish), (finish + 1, count + 1)) : nothing
end

# The state is the index after the next field (0 once the last is given out) and the count of fields so far.
function iterate(fields::RSplitIterator, state::Tuple{Int,Int} = (ncodeunits(fields.str) + 1, 0))
    s, (finish, count) = fields.str, state
    finish == 0 && return nothing
    while count + 1 != fields.limit && finish > 1
        last_index = prevind(s, finish)
        found = findprev(fields.splitter, s, last_index)
        found === nothing && break
        start, stop = isempty(found) ? (last_index, last_index) : (first(found), nextind(s, last(found)))
        stop == 1 && break
        (stop < finish || fields.keepempty) && return unit_slice(s, stop, finish), (start, count + 1)
        finish = start
    end
    return finish > 1 || fields.keepempty ? (unit_slice(s, 1, finish), (0, count + 1)) : nothing
end

"`eachsplit(s[, delimiter]; limit = 0, keepempty)`: iterate over the fields that `split` would return."
eachsplit(s::AbstractString, delimiter; limit::Integer = 0, keepempty::Bool = true) =
    SplitIterator(s, as_search_pattern(delimiter), Int(limit), keepempty)
eachsplit(s::AbstractString; limit::Integer = 0, keepempty::Bool = false) =
    SplitIterator(s, isspace, Int(limit), keepempty)

"`eachrsplit(s[, delimiter]; limit = 0, keepempty)`: iterate over the fields of `s`, last first."
eachrsplit(s::AbstractString, delimiter; limit::Integer = 0, keepempty::Bool = true) =
    RSplitIterator(s, as_search_pattern(delimiter), Int(limit), keepempty)
eachrsplit(s::AbstractString; limit::Integer = 0, keepempty::Bool = false) =
    RSplitIterator(s, isspace, Int(limit), keepempty)

function collect_fields(fields::Union{SplitIterator,RSplitIterator})
    result = eltype(fields)[]
    for field in fields
        push!(result, field)
    end
    return result
end

"`split(s[, delimiter]; limit = 0, keepempty)`: the substrings between delimiters, by default between runs of space."
split(s::AbstractString, delimiter; limit::Integer = 0, keepempty::Bool = true) =
    collect_fields(SplitIterator(s, as_search_pattern(delimiter), Int(limit), keepempty))
split(s::AbstractString; limit::Integer = 0, keepempty::Bool = false) =
    collect_fields(SplitIterator(s, isspace, Int(limit), keepempty))

"`rsplit(s[, delimiter]; limit = 0, keepempty)`: like `split`, but working from the end of `s`."
rsplit(s::AbstractString, delimiter; limit::Integer = 0, keepempty::Bool = true) =
    reverse!(collect_fields(eachrsplit(s, delimiter; limit, keepempty)))
rsplit(s::AbstractString; limit::Integer = 0, keepempty::Bool = false) = rsplit(s, isspace; limit, keepempty)

struct StringPartition{S<:AbstractString}
    str::S
    size::Int
end

function Iterators.partition(s::AbstractString, size::Integer)
    size < 1 && throw(ArgumentError("cannot create partitions of length $size"))
    return StringPartition(s, Int(size))
end
eltype(::Type{StringPartition{S}}) where {S} = substring_type(S)
length(parts::StringPartition) = cld(length(parts.str), parts.size)
function iterate(parts::StringPartition, from::Int = 1)
    from > ncodeunits(parts.str) && return nothing
    stop = min(nextind(parts.str, from, parts.size), ncodeunits(parts.str) + 1)
    return unit_slice(parts.str, from, stop), stop
end
