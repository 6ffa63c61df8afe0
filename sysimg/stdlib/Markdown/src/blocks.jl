# Reading lines as blocks. Each reader takes its block off the front of `lines`, or gives `nothing` and leaves them.

const Lines = Vector{SubString{String}}

is_blank(line::AbstractString) = all(isspace, line)
indentation(line::AbstractString) = ncodeunits(line) - ncodeunits(lstrip(line, ' '))

function take_if!(pattern::Regex, lines::Lines)
    found = match(pattern, first(lines))
    found === nothing || popfirst!(lines)
    return found
end

# Takes the lines that are indented by `width`, with the blank ones between them, and removes that much indentation.
function take_indented!(lines::Lines, width::Int)
    is_inside(line) = indentation(line) >= width || startswith(line, '\t')
    stop = something(findfirst(line -> !is_blank(line) && !is_inside(line), lines), length(lines) + 1) - 1
    count = something(findprev(!is_blank, lines, stop), 0)
    return Lines([chop(line; head = startswith(line, '\t') ? 1 : width, tail = 0) for line in splice!(lines, 1:count)])
end

function read_header!(lines::Lines)
    found = take_if!(r"^ {0,3}(#{1,6})(?: +(.*?))??(?: +#+)? *$", lines)
    return found === nothing ? nothing : Header(parse_inline(something(found[2], "")), length(found[1]))
end

function read_underlined_header!(lines::Lines)
    length(lines) > 1 && occursin(r"^ {0,3}(={3,}|-{3,}) *$", lines[2]) || return nothing
    text, rule = splice!(lines, 1:2)
    return Header(parse_inline(strip(text)), '=' in rule ? 1 : 2)
end

read_rule!(lines::Lines) = take_if!(r"^ {0,3}([-*_])( *\1){2,} *$", lines) === nothing ? nothing : HorizontalRule()

function read_fenced!(lines::Lines)
    found = match(r"^ {0,3}(`{3,}|~{3,}) *([^`]*?) *$", first(lines))
    stop = found === nothing ? nothing : findnext(line -> strip(line) == found[1], lines, 2)
    stop === nothing && return nothing
    code = join(splice!(lines, 1:stop)[2:end-1], '\n')
    return found[2] == "math" ? LaTeX(code) : Code(String(found[2]), code)
end

function read_formula!(lines::Lines)
    stop = startswith(first(lines), "\$\$") ? findfirst(line -> endswith(rstrip(line), "\$\$"), lines) : nothing
    stop == 1 && strip(first(lines)) == "\$\$" && (stop = findnext(endswith("\$\$"), lines, 2))
    return stop === nothing ? nothing : LaTeX(String(strip(join(splice!(lines, 1:stop), '\n'), ['$', '\n', ' '])))
end

read_indented!(lines::Lines) =
    startswith(first(lines), r"    |\t") ? Code(join(take_indented!(lines, 4), '\n')) : nothing

function read_quote!(lines::Lines)
    inner = Lines()
    while !isempty(lines) && (found = take_if!(r"^ {0,3}> ?(.*)", lines)) !== nothing
        push!(inner, found[1])
    end
    return isempty(inner) ? nothing : BlockQuote(parse_blocks(inner))
end

function read_admonition!(lines::Lines)
    found = take_if!(r"^!!! +([a-z]+)(?: +\"(.*)\")? *$", lines)
    found === nothing && return nothing
    return Admonition(String(found[1]), String(something(found[2], uppercasefirst(found[1]))),
                      parse_blocks(take_indented!(lines, 4)))
end

function read_footnote!(lines::Lines)
    found = take_if!(r"^\[\^(\w+)\]: *(.*)", lines)
    return found === nothing ? nothing :
        Footnote(String(found[1]), parse_blocks(pushfirst!(take_indented!(lines, 4), found[2])))
end

const LIST_MARKER = r"^ {0,3}(?:[-*+]|(\d{1,9})[.)])(?: |$)"

function read_list!(lines::Lines)
    marker = match(LIST_MARKER, first(lines))
    marker === nothing && return nothing
    list = List(Any[], marker[1] === nothing ? -1 : Base.parse(Int, marker[1]), false)
    while true
        width = ncodeunits(marker.match)
        opening = SubString(popfirst!(lines), width + 1)
        item = pushfirst!(take_indented!(lines, width), opening)
        push!(list.items, parse_blocks(copy(item)))
        next = findfirst(!is_blank, lines)
        marker = next === nothing ? nothing : match(LIST_MARKER, lines[next])
        goes_on = marker !== nothing && (marker[1] === nothing) == (list.ordered < 0)
        list.loose |= any(is_blank, item[2:end]) || (goes_on && next > 1)
        goes_on || return list
        deleteat!(lines, 1:next-1)
    end
end

cells(line::AbstractString) = strip.(split(replace(strip(line), r"^\||(?<!\\)\|$" => ""), r"(?<!\\)\|"))

function read_table!(lines::Lines)
    length(lines) > 1 && '|' in lines[1] && '|' in lines[2] && all(contains(r"^(?=.{3}):?-+:?$"), cells(lines[2])) ||
        return nothing
    heading, rule, body... = splice!(lines, 1:something(findfirst(!contains('|'), lines), length(lines) + 1)-1)
    align = Symbol[startswith(cell, ':') ? (endswith(cell, ':') ? :c : :l) : :r for cell in cells(rule)]
    row(line) = (found = cells(line);
                 Any[parse_inline(replace(get(found, i, ""), "\\|" => "|")) for i in eachindex(align)])
    return Table(map(row, [heading; body]), align)
end

# A value that is interpolated on a line of its own is a block.
function read_interpolation!(lines::Lines)
    content = startswith(first(lines), '$') ? parse_inline(rstrip(first(lines))) : ()
    return length(content) == 1 && content[1] isa Interpolation ? (popfirst!(lines); content[1]) : nothing
end

ends_paragraph(line::AbstractString) =
    is_blank(line) || startswith(line, r" {0,3}(#{1,6}( |$)|```|~~~|>|!!! |\[\^\w+\]:)") || occursin(LIST_MARKER, line)

function read_paragraph!(lines::Lines)
    stop = something(findnext(ends_paragraph, lines, 2), length(lines) + 1)
    return Paragraph(parse_inline(join(map(lstrip, splice!(lines, 1:stop-1)), '\n')))
end

const BLOCK_READERS = Any[read_formula!, read_interpolation!, read_header!, read_rule!, read_list!, read_indented!,
                          read_fenced!, read_quote!, read_admonition!, read_footnote!, read_table!,
                          read_underlined_header!, read_paragraph!]

function parse_blocks(lines::Lines)
    blocks = Any[]
    while !isempty(lines)
        is_blank(first(lines)) && (popfirst!(lines); continue)
        for read! in BLOCK_READERS
            block = read!(lines)
            block === nothing || (push!(blocks, block); break)
        end
    end
    return blocks
end
