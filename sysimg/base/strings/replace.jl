# Replacing occurrences of patterns in a string.

# A pattern that must remember more about a match than its span gets the room for that here.
begin_search(pattern, replacement) = as_search_pattern(pattern)

print_replacement(io::IO, replacement, s::DenseString, start::Int, stop::Int, searcher) = print(io, replacement)
print_replacement(io::IO, f::Function, s::DenseString, start::Int, stop::Int, searcher) =
    print(io, f(searcher isa Union{Function,AbstractChar} ? s[start] : unit_slice(s, start, stop)))

# Rules are held in parallel tuples: searchers, replacements, and the span of each one's next match.

function earliest_span(spans::Tuple{Vararg{Tuple{Int,Int}}})
    best = 0
    for rule in 1:length(spans)
        spans[rule][1] != 0 && (best == 0 || spans[rule][1] < spans[best][1]) && (best = rule)
    end
    return best
end

# Keeps the matches that still lie ahead, and searches again for the others.
@inline advance_spans(searchers::Tuple, spans::Tuple, s::DenseString, from::Int) =
    map((searcher, span) -> 0 < span[1] < from ? next_span(searcher, s, from) : span, searchers, spans)

function write_replaced(io::IO, s::DenseString, searchers::Tuple, replacements::Tuple, spans::Tuple, limit::Int)
    copied, finish = 1, ncodeunits(s) + 1
    while limit > 0 && (rule = earliest_span(spans)) != 0
        start, stop = spans[rule]
        # An empty match right behind another match does not count.
        if stop > copied || copied == 1
            write(io, unit_slice(s, copied, start))
            print_replacement(io, replacements[rule], s, start, stop, searchers[rule])
            copied = stop
            limit -= 1
        end
        start == finish && break
        spans = advance_spans(searchers, spans, s, stop > start ? stop : nextind(s, stop))
    end
    write(io, unit_slice(s, copied, finish))
    return nothing
end

# With `io === nothing`, returns the result as a string, and makes no buffer if nothing matches.
function replace_text(io::Union{IO,Nothing}, s::DenseString, rules::Tuple, limit::Integer)
    limit < 0 && throw(DomainError(limit, "`count` must be non-negative."))
    searchers = map(rule -> begin_search(rule.first, rule.second), rules)
    spans = map(searcher -> next_span(searcher, s, 1), searchers)
    io === nothing && earliest_span(spans) == 0 && return String(s)
    out = io === nothing ? IOBuffer(sizehint = ncodeunits(s) + 8) : io
    write_replaced(out, s, searchers, map(last, rules), spans, Int(min(limit, typemax(Int))))
    return io === nothing ? takestring!(out) : io
end

replace(s::AbstractString, rules::Pair...; count::Integer = typemax(Int)) =
    replace_text(nothing, convert(DenseString, s), rules, count)
replace(io::IO, s::AbstractString, rules::Pair...; count::Integer = typemax(Int)) =
    replace_text(io, convert(DenseString, s), rules, count)
