# Reading `{annotations:text}`. The result is an expression, in which interpolated code is escaped.

mutable struct Reader
    const text::String
    const interpolates::Bool
    position::Int
end

function take_match!(reader::Reader, pattern::Regex)
    found = match(pattern, reader.text, reader.position)
    found === nothing || (reader.position += ncodeunits(found.match))
    return found
end

expect!(reader::Reader, pattern::Regex, what::String) =
    @something take_match!(reader, pattern) throw(ArgumentError(
        "malformed styled string $(repr(reader.text)): expected $what at byte $(reader.position)"))

function read_interpolation!(reader::Reader)
    reader.interpolates && take_match!(reader, r"\G\$") !== nothing || return nothing
    code, reader.position = Meta.parseatom(reader.text, reader.position)
    return esc(code)
end

function read_attribute_value!(reader::Reader)
    take_match!(reader, r"\G\(") === nothing ||
        return Expr(:tuple, read_list!(read_attribute_value!, reader, r"\G\s*\)")...)
    take_match!(reader, r"\G\[") === nothing ||
        return Expr(:vect, read_list!(read_attribute_value!, reader, r"\G\s*\]")...)
    code = read_interpolation!(reader)
    code === nothing || return code
    word = expect!(reader, r"\G\"[^\"]*\"|\G[#\w.]+", "a value").match
    startswith(word, '"') && return String(chop(word; head = 1))
    startswith(word, r"#|0x") && return parse(SimpleColor, word)
    return something(tryparse(Int, word), tryparse(Float64, word), tryparse(Bool, word), QuoteNode(Symbol(word)))
end

function read_attribute!(reader::Reader)
    name = Symbol(expect!(reader, r"\G(\w+)\s*=\s*", "an attribute")[1])
    return Expr(:kw, get((fg = :foreground, bg = :background, face = :font), name, name), read_attribute_value!(reader))
end

function read_list!(read_item!, reader::Reader, closing::Regex)
    items = Any[]
    while take_match!(reader, closing) === nothing
        expect!(reader, isempty(items) ? r"\G\s*" : r"\G\s*,\s*", "a comma")
        push!(items, read_item!(reader))
    end
    return items
end

function read_annotation!(reader::Reader)
    take_match!(reader, r"\G\(") === nothing ||
        return :(:face => $(Expr(:call, Face, read_list!(read_attribute!, reader, r"\G\s*\)")...)))
    key = @something read_interpolation!(reader) QuoteNode(Symbol(expect!(reader, r"\G[^\s,:={}]+", "a face").match))
    take_match!(reader, r"\G\s*=\s*") === nothing && return :(:face => $key)
    value = @something read_interpolation!(reader) let found = expect!(reader, r"\G\{([^}]*)\}|\G([^\s,:]+)", "a value")
        String(something(found[1], found[2]))
    end
    return :(Symbol($key) => $value)
end

# The outer annotations come first, so that the inner ones win.
with_annotations(text::AnnotatedString, notes::Pair...) =
    AnnotatedString(String(text), [[(1:ncodeunits(text), label, value) for (label, value) in notes]; annotations(text)])

function read_text!(reader::Reader, is_nested::Bool)
    parts = Any[]
    while !(is_nested ? take_match!(reader, r"\G\}") !== nothing : reader.position > ncodeunits(reader.text))
        if take_match!(reader, r"\G\{") !== nothing
            notes = read_list!(read_annotation!, reader, r"\G\s*:")
            push!(parts, Expr(:call, with_annotations, read_text!(reader, true), notes...))
        elseif (escaped = take_match!(reader, r"\G\\([{}$\\])|\G\\\n\s*")) !== nothing
            push!(parts, String(something(escaped[1], "")))
        else
            push!(parts, @something read_interpolation!(reader) let
                literal = expect!(reader, r"\G.(?:[^{}$\\]|\\[^{}$\\\n])*"s, "a closing brace").match
                reader.interpolates ? unescape_string(literal) : String(literal)
            end)
        end
    end
    return Expr(:call, annotatedstring, parts...)
end

"`styled\"{bold,red:text} and \$value\"` is an annotated string with those faces."
macro styled_str(text::String)
    return read_text!(Reader(text, true, 1), false)
end

"`StyledStrings.styled(text)` is `styled\"…\"` for text that is known only at run time, without interpolation."
styled(text::AbstractString) = Core.eval(StyledStrings, read_text!(Reader(String(text), false, 1), false))
