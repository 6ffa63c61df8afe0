# Replacement text that refers to the groups of a regular expression.

export SubstitutionString, @s_str

"`SubstitutionString(text)`: a replacement in which `\\\\1` or `\\\\g<name>` stands for a group of the match."
struct SubstitutionString{T<:AbstractString} <: AbstractString
    string::T
end

"`s\"...\"`: a `SubstitutionString` literal."
macro s_str(text)
    return SubstitutionString(text)
end

ncodeunits(s::SubstitutionString) = ncodeunits(s.string)
codeunit(s::SubstitutionString) = codeunit(s.string)
codeunit(s::SubstitutionString, i::Int) = codeunit(s.string, i)
isvalid(s::SubstitutionString, i::Int) = isvalid(s.string, i)
iterate(s::SubstitutionString, i::Int = 1) = iterate(s.string, i)
show(io::IO, s::SubstitutionString) = print(io, "s\"", escape_raw_string(s.string), '"')

# A pattern with a substitution. The replacement is `texts[1]`, `groups[1]`, `texts[2]` and so on; it is read at the
# first match, since a bad one is an error only when it is used.
struct GroupSearcher{P}
    pattern::P
    offsets::Vector{Int}  # of the latest match, as `PCRE.offsets` describes them
    texts::Vector{String}
    groups::Vector{Int}
end

begin_search(pattern, ::SubstitutionString) =
    GroupSearcher(as_search_pattern(pattern), zeros(Int, pattern isa Regex ? 2 * compile(pattern).group_count + 2 : 2),
                  String[], Int[])

function next_span(searcher::GroupSearcher, s::AbstractString, from::Int)
    start, stop = next_span(searcher.pattern, s, from)
    searcher.offsets[1], searcher.offsets[2] = start - 1, stop - 1
    return start, stop
end

function next_span(searcher::GroupSearcher{Regex}, s::AbstractString, from::Int)
    saved = searcher.offsets
    return run_regex((0, 0), searcher.pattern, s, from, 0x00000000) do found
        GC.@preserve saved unsafe_copyto!(pointer(saved), found, length(saved))
        whole_span(found)
    end
end

# Reads the reference whose backslash is just before `i`; returns the group and the index after the reference.
function read_group_reference(template::String, i::Int, pattern)
    if isdigit(template[i])
        stop = something(findnext(!isdigit, template, i), ncodeunits(template) + 1)
        return parse(Int, unit_slice(template, i, stop)), stop
    end
    close = findnext('>', template, i)
    (startswith(SubString(template, i), "g<") && close !== nothing) || error("Bad replacement string: $template")
    name = unit_slice(template, i + 2, close)
    !isempty(name) && all(isdigit, name) && return parse(Int, name), close + 1
    pattern isa Regex || error("Bad replacement string: $template")
    group = group_number(pattern, name)
    group == 0 && error("Bad replacement string: Group $name not found in regex $pattern")
    return group, close + 1
end

function read_substitution!(searcher::GroupSearcher, substitution::SubstitutionString)
    template = unescape_string(substitution.string, "\\g0123456789")
    text, i = IOBuffer(), 1
    while i <= ncodeunits(template)
        c, i = iterate(template, i)::Tuple
        if c != '\\'
            print(text, c)
        elseif i > ncodeunits(template)
            error("Bad replacement string: $template")
        elseif template[i] == '\\'
            print(text, c)
            i += 1
        else
            group, i = read_group_reference(template, i, searcher.pattern)
            2 * group < length(searcher.offsets) ||
                error(searcher.pattern isa Regex ? "PCRE error: unknown substring" :
                      "Bad replacement string: $template")
            push!(searcher.texts, takestring!(text))
            push!(searcher.groups, group)
        end
    end
    push!(searcher.texts, takestring!(text))
end

function print_replacement(io::IO, substitution::SubstitutionString, s::DenseString, ::Int, ::Int,
                           searcher::GroupSearcher)
    isempty(searcher.texts) && read_substitution!(searcher, substitution)
    for (k, group) in enumerate(searcher.groups)
        write(io, searcher.texts[k])
        start, stop = searcher.offsets[2 * group + 1], searcher.offsets[2 * group + 2]
        start < 0 || write(io, unit_slice(s, start + 1, stop + 1))
    end
    write(io, searcher.texts[end])
    return nothing
end
