# Reading the text of a paragraph: emphasis, code, links and the rest.

# `$name` or `$(code)`. `md"…"` evaluates it, and elsewhere it shows as its code.
struct Interpolation
    code::Any
end
Base.show(io::IO, x::Interpolation) = print(io, x.code)

# Each pattern, anchored where the search starts, and what to make of its match.
const INLINE_RULES = Pair{Regex,Function}[
    r"\G\\\n" => found -> LineBreak(),
    r"\G\\([\\`*_#+\-.!{}\[\]()$])" => found -> String(found[1]),
    r"\G---" => found -> "—",
    r"\G--" => found -> "–",
    r"\G\$([^\s$](?:[^$]*[^\s$])?)\$" => found -> LaTeX(String(found[1])),
    r"\G(`+)(?!`)(.+?)(?<!`)\1(?!`)"s =>
        found -> (isodd(length(found[1])) ? Code : LaTeX)(replace(strip(found[2]), '\n' => ' ')),
    r"\G(\*\*|__)(?=\S)(.*?\S)\1(?![*_])"s => found -> Bold(parse_inline(found[2])),
    r"\G([*_])(?!\s|\1)((?:\1\1.+?\1\1|.)*?\S)\1(?!\1)"s => found -> Italic(parse_inline(found[2])),
    r"\G!\[([^\]]*)\]\(([^)]*)\)" => found -> Image(String(found[2]), String(found[1])),
    r"\G\[\^(\w+)\]" => found -> Footnote(String(found[1]), nothing),
    r"\G(\[((?:[^\[\]]|(?1))*)\])(\(((?:[^()]|(?3))*)\))" => found -> Link(parse_inline(found[2]), String(found[4])),
    r"\G<([A-Za-z][\w+.-]+:[^\s<>]+)>" => found -> Link(String(found[1]), String(found[1]))]

# The element that starts at `i` and the index after it, or `nothing`.
function read_inline(text::String, i::Int)
    text[i] in "\\-\$`*_![<" || return nothing
    for (pattern, make) in INLINE_RULES
        found = match(pattern, text, i)
        found === nothing || return (make(found), i + ncodeunits(found.match))
    end
    text[i] == '$' && i < lastindex(text) && (text[i+1] == '(' || Base.is_id_start_char(text[i+1])) || return nothing
    code, next = Meta.parse(text, i + 1; greedy = false, raise = false)
    return Meta.isexpr(code, (:error, :incomplete)) ? nothing : (Interpolation(code), next)
end

function parse_inline(source::AbstractString)
    text, content, pending, i = String(source), Any[], IOBuffer(), 1
    end_text!() = position(pending) > 0 && push!(content, String(take!(pending)))
    while i <= ncodeunits(text)
        found = read_inline(text, i)
        if found === nothing
            write(pending, text[i] == '\n' ? ' ' : text[i])
            i = nextind(text, i)
        else
            end_text!()
            push!(content, found[1])
            i = found[2]
        end
    end
    end_text!()
    return content
end
