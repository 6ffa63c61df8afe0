# Normal forms and grapheme clusters, computed by utf8proc.

baremodule Unicode

using ..Base
using ..Base: category_code, category_abbrev, category_string, iscased

# utf8proc's options, under the names of the keywords of `normalize`.
const OPTIONS = (stable = 1 << 1, compat = 1 << 2, compose = 1 << 3, decompose = 1 << 4, stripignore = 1 << 5,
                 rejectna = 1 << 6, newline2ls = 1 << 7, newline2ps = 1 << 8, newline2lf = 3 << 7, stripcc = 1 << 9,
                 casefold = 1 << 10, lump = 1 << 12, stripmark = 1 << 13)

function transform(text::String, options::Int)
    result = Ref{Ptr{UInt8}}(C_NULL)
    size = ccall((:utf8proc_map, "libutf8proc.so.2"), Int, (Ptr{UInt8}, Int, Ref{Ptr{UInt8}}, Cint),
                 text, ncodeunits(text), result, options)
    size < 0 && error(unsafe_string(ccall((:utf8proc_errmsg, "libutf8proc.so.2"), Cstring, (Int,), size)))
    transformed = unsafe_string(result[], size)
    Base.Libc.free(result[])
    return transformed
end

"`Unicode.normalize(s, form)`, `Unicode.normalize(s; options...)`: `s` in a normal form such as `:NFC`, or folded."
function normalize(s::AbstractString, form::Symbol)
    form in (:NFC, :NFD, :NFKC, :NFKD) || throw(ArgumentError(":$form is not one of :NFC, :NFD, :NFKC, :NFKD"))
    return normalize(s; stable = true, compat = form in (:NFKC, :NFKD), decompose = form in (:NFD, :NFKD))
end

function normalize(s::AbstractString; stable::Bool = false, compat::Bool = false, compose::Bool = true,
                   decompose::Bool = false, stripignore::Bool = false, rejectna::Bool = false, newline2ls::Bool = false,
                   newline2ps::Bool = false, newline2lf::Bool = false, stripcc::Bool = false, casefold::Bool = false,
                   lump::Bool = false, stripmark::Bool = false, chartransform = identity)
    newline2ls + newline2ps + newline2lf > 1 && throw(ArgumentError("only one newline conversion may be specified"))
    (compat || stripmark) && !compose && !decompose &&
        throw(ArgumentError("compat=true or stripmark=true require compose=true or decompose=true"))
    chosen = (stable, compat, compose &&
              !decompose, decompose, stripignore, rejectna, newline2ls, newline2ps, newline2lf,
              stripcc, casefold, lump, stripmark)
    text = chartransform === identity ? String(s) : map(c -> Char(chartransform(codepoint(c))), s)
    return transform(text, sum(map(*, chosen, Tuple(OPTIONS))))
end

# Characters that look alike, and the one that Julia's parser reads each of them as.
const PARSER_EQUIVALENTS = ('\u025b' => '\u03b5', '\u00b5' => '\u03bc', '\u00b7' => '\u22c5', '\u0387' => '\u22c5',
                            '\u2212' => '-', '\u210f' => '\u0127')

"`Unicode.julia_chartransform(c)`: the character or code point that Julia's parser reads `c` as."
function julia_chartransform(c::Union{Char,Integer})
    position = findfirst(pair -> codepoint(pair.first) == (c isa Char ? codepoint(c) : c), PARSER_EQUIVALENTS)
    return position === nothing ? c : oftype(c, PARSER_EQUIVALENTS[position].second)
end

"`isequal_normalized(a, b; casefold, stripmark, chartransform)`: whether two strings are canonically equivalent."
isequal_normalized(a::AbstractString, b::AbstractString; casefold::Bool = false, stripmark::Bool = false,
                   chartransform = identity) =
    normalize(a; decompose = true, casefold, stripmark, chartransform) ==
    normalize(b; decompose = true, casefold, stripmark, chartransform)

"`Unicode.isassigned(c)`: whether Unicode gives a meaning to a character or code point."
isassigned(c::Union{AbstractChar,Integer}) = 0 < Base.category_code(c) < Base.CATEGORY_TOO_HIGH

struct GraphemeIterator{S<:AbstractString}
    s::S
end

"`graphemes(s[, range])`: iterate over what a reader sees as single characters; with a range, the substring of those."
graphemes(s::AbstractString) = GraphemeIterator(s)

function graphemes(s::AbstractString, range::AbstractUnitRange{<:Integer})
    first(range) > 0 || throw(ArgumentError("starting index $(first(range)) is not ≥ 1"))
    isempty(range) && return SubString(s, 1, 0)
    start, stop = 1, 1
    for (number, cluster) in enumerate(graphemes(s))
        number == first(range) && (start = stop)
        stop += ncodeunits(cluster)
        number == last(range) && return Base.unit_slice(s, start, stop)
    end
    throw(BoundsError(s, range))
end

function Base.iterate(clusters::GraphemeIterator, start::Int = 1)
    s, state = clusters.s, Ref{Int32}(0)
    start > ncodeunits(s) && return nothing
    previous, stop = iterate(s, start)::Tuple
    while (next = iterate(s, stop)) !== nothing && !Base.is_grapheme_break!(state, previous, next[1])
        previous, stop = next
    end
    return Base.unit_slice(s, start, stop), stop
end

Base.eltype(::Type{GraphemeIterator{S}}) where {S} = Base.substring_type(S)
Base.length(clusters::GraphemeIterator) = count(Returns(true), clusters)
Base.:(==)(a::GraphemeIterator, b::GraphemeIterator) = a.s == b.s
Base.isless(a::GraphemeIterator, b::GraphemeIterator) = isless(a.s, b.s)
Base.hash(clusters::GraphemeIterator, h::UInt) = hash(clusters.s, h)
Base.show(io::IO, clusters::GraphemeIterator{S}) where {S} =
    print(io, "length-", length(clusters), " GraphemeIterator{", S, "} for \"", clusters.s, '"')

end
