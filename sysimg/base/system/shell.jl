# The quoting rules of command literals, which are those of a POSIX shell. No shell is ever run.

const SHELL_SPECIAL = "#{}()[]<>|&*?~;"

# Splits `text` into words. Each word is a list of parts: strings and, with `interpolate`, the expressions after `$`.
function shell_words(source::AbstractString; interpolate::Bool, special::String = "", filename = "none")
    text, words, word = String(source), Vector{Any}[], Any[]
    literal, has_literal, quoting, i = IOBuffer(), false, nothing, 1
    end_literal() = has_literal && push!(word, takestring!(literal))
    while i <= ncodeunits(text)
        c, i = iterate(text, i)::Tuple
        if c == '\\' && quoting != '\''
            i > ncodeunits(text) && error(quoting === nothing ? "dangling backslash" : "unterminated double quote")
            escaped, i = iterate(text, i)::Tuple
            if escaped == '\n'
                i = something(findnext(!in(" \t"), text, i), ncodeunits(text) + 1)
            else
                quoting === nothing || escaped in "\"\$\\" || print(literal, c)
                print(literal, escaped)
                has_literal = true
            end
        elseif c == quoting || (quoting === nothing && c in "'\"")
            quoting, has_literal = quoting === nothing ? c : nothing, true
        elseif c == '$' && interpolate && quoting != '\''
            i > ncodeunits(text) && error("\$ right before end of command")
            isspace(text[i]) && error("space not allowed right after \$")
            end_literal()
            expression, i = read_interpolation(text, i, filename)
            push!(word, esc(expression))
            has_literal = false
        elseif quoting === nothing && isspace(c)
            end_literal()
            isempty(word) || push!(words, copy(word))
            empty!(word)
            has_literal = false
        else
            quoting === nothing && c in special &&
                error("parsing command `$text`: special characters \"$special\" must be quoted in commands")
            print(literal, c)
            has_literal = true
        end
    end
    quoting === nothing || error("unterminated $(quoting == '"' ? "double" : "single") quote")
    end_literal()
    return isempty(word) ? words : push!(words, word)
end

# A bare name ends at a quotation mark, where the parser would see a string macro.
function read_interpolation(text::String, start::Int, filename)
    is_id_start_char(text[start]) || return Meta.parseatom(text, start; filename)
    stop = something(findnext(!is_id_char, text, start), ncodeunits(text) + 1)
    return Meta.parse(unit_slice(text, start, stop)), stop
end

shell_split(text::AbstractString) = String[join(word) for word in shell_words(text; interpolate = false)]

function print_shell_word(io::IO, word::AbstractString, special::AbstractString)
    if !isempty(word) && !any(c -> isspace(c) || c in "\\'\"\$" || c in special, word)
        print(io, word)
    elseif '\'' in word
        print(io, '"', replace(word, '"' => "\\\"", '$' => "\\\$", '\\' => "\\\\"), '"')
    else
        print(io, '\'', word, '\'')
    end
end

shell_escape(words::AbstractString...; special::AbstractString = "") =
    join((sprint(print_shell_word, word, special) for word in words), ' ')

is_shell_safe(c::AbstractChar) = isascii(c) && (isletter(c) || isdigit(c) || c in "_/+-.:,@%")
shell_escape_posixly(words::AbstractString...) =
    join((!isempty(word) && all(is_shell_safe, word) ? word : "'$(replace(word, '\'' => "'\\''"))'" for word in words),
         ' ')
