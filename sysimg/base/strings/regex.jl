# Regular expressions and their matches.

export Regex, RegexMatch, AbstractMatch, @r_str, match, eachmatch

# Counts the starts of the process that this heap has seen. A foreign pointer that was saved in a system image is
# recognised as stale by the count stored beside it.
const PROCESS_EPOCH = RefValue(1)

const DEFAULT_COMPILER_OPTS = PCRE.UTF | PCRE.MATCH_INVALID_UTF | PCRE.ALT_BSUX | PCRE.UCP
const DEFAULT_MATCH_OPTS = PCRE.NO_UTF_CHECK
const REGEX_FLAGS = (('i', PCRE.CASELESS), ('m', PCRE.MULTILINE), ('s', PCRE.DOTALL), ('x', PCRE.EXTENDED))
const REGEX_FLAG_OPTS = PCRE.CASELESS | PCRE.MULTILINE | PCRE.DOTALL | PCRE.EXTENDED
const REGEX_UNICODE_OPTS = PCRE.UTF | PCRE.MATCH_INVALID_UTF | PCRE.UCP

"`Regex(pattern[, flags])`: a regular expression in PCRE2's dialect. The flags are letters from `imsxa`."
mutable struct Regex <: AbstractPattern
    const pattern::String
    const compile_options::UInt32
    const match_options::UInt32
    regex::Ptr{Cvoid}
    group_count::Int
    epoch::Int  # when `regex` and `spare_data` were made
    const spare_data::RefValue{Ptr{Cvoid}}  # match data that nobody is using; a thread takes it by an atomic swap

    Regex(pattern::AbstractString, compile_options::Integer, match_options::Integer) =
        compile(new(String(pattern), compile_options, match_options, C_NULL, 0, 0, RefValue(C_NULL)))
end

function Regex(pattern::AbstractString, flags::AbstractString = "")
    options = DEFAULT_COMPILER_OPTS
    for flag in flags
        position = findfirst(flag, "imsxa")
        position === nothing && throw(ArgumentError("unknown regex flag: $flag"))
        options = flag == 'a' ? options & ~REGEX_UNICODE_OPTS : options | REGEX_FLAGS[position][2]
    end
    return Regex(pattern, options, DEFAULT_MATCH_OPTS)
end

"`r\"pattern\"flags`: a `Regex` literal, without interpolation or escape sequences."
macro r_str(pattern, flags...)
    return Regex(pattern, flags...)
end

# Several threads may be the first to use a regex that came from a system image.
const REGEX_COMPILE_LOCK = ReentrantLock()

@noinline function compile_now(re::Regex)
    @lock REGEX_COMPILE_LOCK if re.epoch != PROCESS_EPOCH[]
        re.regex = PCRE.compile(re.pattern, re.compile_options)
        re.group_count = PCRE.info(re.regex, PCRE.INFO_CAPTURECOUNT, UInt32)
        re.spare_data[] = C_NULL
        finalizer(release_regex, re)
        atomic_fence(:release)
        re.epoch = PROCESS_EPOCH[]
    end
    return re
end
compile(re::Regex) = re.epoch == PROCESS_EPOCH[] ? re : compile_now(re)::Regex

function release_regex(re::Regex)
    re.epoch == PROCESS_EPOCH[] || return
    re.epoch = 0
    PCRE.free_match_data(re.spare_data[])
    PCRE.free_code(re.regex)
end

# A copy of the fields would share PCRE2's memory without owning it.
deepcopy_internal(re::Regex, copies::IdDict) =
    get!(() -> Regex(re.pattern, re.compile_options, re.match_options), copies, re)::Regex

function swap_spare_data(re::Regex, data::Ptr{Cvoid})
    cell = re.spare_data
    return Ptr{Cvoid}(GC.@preserve cell unsafe_swap!(Ptr{UInt}(Core._address(cell)), UInt(data), :acquire_release))
end

# Searches from index `from`. Returns `on_match(offsets)`, with the offsets as `PCRE.offsets` describes them, or
# `absent`.
@inline function run_regex(on_match::F, absent, re::Regex, s::DenseString, from::Int, options::UInt32) where {F}
    1 <= from <= ncodeunits(s) + 1 || throw_string_bounds(s, from)
    data = swap_spare_data(compile(re), C_NULL)
    data == C_NULL && (data = PCRE.create_match_data(re.regex))
    found = GC.@preserve re PCRE.exec(re.regex, s, from - 1, re.match_options | options, data)
    result = found ? on_match(PCRE.offsets(data)) : absent
    displaced = swap_spare_data(re, data)
    displaced == C_NULL || PCRE.free_match_data(displaced)
    return result
end

whole_span(offsets::Ptr{Int}) = (unsafe_load(offsets, 1) + 1, unsafe_load(offsets, 2) + 1)

regex_span(re::Regex, s::DenseString, from::Int, options::UInt32) = run_regex(whole_span, (0, 0), re, s, from, options)
regex_span(re::Regex, s::AbstractString, from::Int, options::UInt32) = regex_span(re, String(s), from, options)
next_span(re::Regex, s::DenseString, from::Int) = regex_span(re, s, from, 0x00000000)

group_names(re::Regex) = GC.@preserve re PCRE.group_names(compile(re).regex)

# The number of the group with that name, or 0.
function group_number(re::Regex, name::Union{AbstractString,Symbol})
    text = String(name)
    number = GC.@preserve re ccall((:pcre2_substring_number_from_name_8, "libpcre2-8.so.0"), Cint,
                                   (Ptr{Cvoid}, Cstring), compile(re).regex, text)
    return max(Int(number), 0)
end

==(a::Regex, b::Regex) =
    a.pattern == b.pattern && a.compile_options == b.compile_options && a.match_options == b.match_options
hash(re::Regex, h::UInt) = hash(re.pattern, hash((re.compile_options, re.match_options), h + 0x2c6f91e3))

flag_letters(options::UInt32) = String(Char[flag[1] for flag in REGEX_FLAGS if options & flag[2] != 0])

function show(io::IO, re::Regex)
    others = re.compile_options & ~REGEX_FLAG_OPTS
    ascii_only = others == DEFAULT_COMPILER_OPTS & ~REGEX_UNICODE_OPTS
    if (others == DEFAULT_COMPILER_OPTS || ascii_only) && re.match_options == DEFAULT_MATCH_OPTS
        print(io, "r\"", escape_raw_string(re.pattern), '"', flag_letters(re.compile_options), ascii_only ? "a" : "")
    else
        print(io, "Regex(", repr(re.pattern), ", ", repr(re.compile_options), ", ", repr(re.match_options), ')')
    end
end

"`AbstractMatch`: the supertype of the results of `match`."
abstract type AbstractMatch end

"`RegexMatch`: where a `Regex` matched, with fields `match`, `offset`, `captures` and `offsets`."
struct RegexMatch{S<:AbstractString} <: AbstractMatch
    match::SubString{S}
    captures::Vector{Union{Nothing,SubString{S}}}
    offset::Int
    offsets::Vector{Int}
    regex::Regex
end

function make_match(re::Regex, s::DenseString, found::Ptr{Int})
    captures = Vector{Union{Nothing,SubString{String}}}(undef, re.group_count)
    offsets = Vector{Int}(undef, re.group_count)
    for group in 1:re.group_count
        start, stop = whole_span(found + 16 * group)
        captures[group] = start == 0 ? nothing : unit_slice(s, start, stop)
        offsets[group] = start
    end
    start, stop = whole_span(found)
    return RegexMatch{String}(unit_slice(s, start, max(start, stop)), captures, start, offsets, re)
end

"`match(regex, s[, start])`: the first `RegexMatch` at or after `start`, or `nothing`."
match(re::Regex, s::DenseString, start::Integer = 1, options::UInt32 = 0x00000000) =
    run_regex(found -> make_match(re, s, found), nothing, re, s, Int(start), options)
match(::Regex, ::AbstractString, start::Integer = 1) = throw(ArgumentError(
    "regex matching is only available for the String and AnnotatedString types; use String(s) to convert"))

getindex(m::RegexMatch, group::Integer) = m.captures[group]
function getindex(m::RegexMatch, name::Union{AbstractString,Symbol})
    group = group_number(m.regex, name)
    group == 0 && error("no capture group named $name found in regex")
    return m.captures[group]
end
haskey(m::RegexMatch, group::Integer) = 1 <= group <= length(m.captures)
haskey(m::RegexMatch, name::Union{AbstractString,Symbol}) = group_number(m.regex, name) != 0
iterate(m::RegexMatch, state::Int = 1) = iterate(m.captures, state)
length(m::RegexMatch) = length(m.captures)
eltype(::Type{RegexMatch{S}}) where {S} = Union{Nothing,SubString{S}}

function keys(m::RegexMatch)
    labels = Any[group for group in 1:length(m)]
    for (group, name) in group_names(m.regex)
        labels[group] = name
    end
    return all(label -> label isa Int, labels) ? Vector{Int}(labels) :
           all(label -> label isa String, labels) ? Vector{String}(labels) : labels
end

NamedTuple(m::RegexMatch) = NamedTuple{(map(Symbol, keys(m))...,)}((m.captures...,))
Dict(m::RegexMatch) = Dict(zip(keys(m), m.captures))

function show(io::IO, m::RegexMatch)
    print(io, "RegexMatch(", repr(m.match))
    for (label, capture) in zip(keys(m), m.captures)
        print(io, ", ", label, '=', repr(capture))
    end
    print(io, ')')
end

struct RegexMatchIterator{S<:AbstractString}
    regex::Regex
    string::S
    overlap::Bool
end

"`eachmatch(regex, s; overlap = false)`: iterate over the matches of a `Regex` in a string."
eachmatch(re::Regex, s::AbstractString; overlap::Bool = false) =
    RegexMatchIterator(re, convert(DenseString, s), overlap)

eltype(::Type{<:RegexMatchIterator}) = RegexMatch
IteratorSize(::Type{<:RegexMatchIterator}) = SizeUnknown()

# The state is where to go on, and whether an empty match has already been found there.
function iterate(matches::RegexMatchIterator, state::Tuple{Int,Bool} = (1, false))
    s, (from, after_empty) = matches.string, state
    from > ncodeunits(s) + 1 && return nothing
    m = match(matches.regex, s, from, after_empty ? PCRE.NOTEMPTY_ATSTART : 0x00000000)
    m === nothing && return nothing
    isempty(m.match) && return m, (m.offset, true)
    return m, (matches.overlap ? nextind(s, m.offset) : m.offset + ncodeunits(m.match), false)
end

function findnext(re::Regex, s::DenseString, start::Integer)
    from, stop = next_span(re, s, Int(start))
    return from == 0 ? nothing : from:(stop > from ? thisind(s, stop - 1) : from - 1)
end
findnext(::Regex, ::AbstractString, ::Integer) = throw(ArgumentError(
    "regex search is only available for the String type; use String(s) to convert"))

occursin(re::Regex, s::AbstractString; offset::Integer = 0) = regex_span(re, s, Int(offset) + 1, 0x00000000)[1] != 0
startswith(s::AbstractString, re::Regex) = regex_span(re, s, 1, PCRE.ANCHORED)[1] != 0
endswith(s::AbstractString, re::Regex) = regex_span(re, s, 1, PCRE.ENDANCHORED)[1] != 0

function chopprefix(text::AbstractString, re::Regex)
    s = convert(DenseString, text)
    return unit_slice(s, max(regex_span(re, s, 1, PCRE.ANCHORED)[2], 1), ncodeunits(s) + 1)
end

function chopsuffix(text::AbstractString, re::Regex)
    s = convert(DenseString, text)
    start = regex_span(re, s, 1, PCRE.ENDANCHORED)[1]
    return unit_slice(s, 1, start == 0 ? ncodeunits(s) + 1 : start)
end

# The flags that all the operands share stay flags of the result; the others are scoped to their own group.
function *(first::Union{Regex,AbstractString,AbstractChar}, rest::Union{Regex,AbstractString,AbstractChar}...)
    parts = Any[first, rest...]
    regexes = Regex[part for part in parts if part isa Regex]
    shared, model = REGEX_FLAG_OPTS, regexes[1]
    for re in regexes
        (xor(re.compile_options, model.compile_options) & ~REGEX_FLAG_OPTS == 0 &&
         re.match_options == model.match_options) ||
            throw(ArgumentError("cannot multiply regexes: incompatible options"))
        shared &= re.compile_options
    end
    pattern = IOBuffer()
    for part in parts
        part isa Regex ? print(pattern, "(?", flag_letters(part.compile_options & ~shared), ':', part.pattern, ')') :
                         print(pattern, "\\Q", replace(string(part), "\\E" => "\\\\E\\QE"), "\\E")
    end
    return Regex(takestring!(pattern), model.compile_options & ~REGEX_FLAG_OPTS | shared, model.match_options)
end
*(re::Regex) = re
^(re::Regex, count::Integer) = Regex("(?:$(re.pattern)){$count}", re.compile_options, re.match_options)
