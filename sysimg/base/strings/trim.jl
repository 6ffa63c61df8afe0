# Making strings shorter or longer at their ends: stripping, chopping, padding and truncating.

export strip, lstrip, rstrip, chop, chomp, chopprefix, chopsuffix, lpad, rpad, ltruncate, rtruncate, ctruncate

"`lstrip([predicate,] s)`, `lstrip(s, chars)`: `s` without its leading white space, or other chosen characters."
function lstrip(predicate, s::AbstractString)
    from = 1
    while from <= ncodeunits(s)
        c, next = iterate(s, from)::Tuple
        predicate(c) || break
        from = next
    end
    return unit_slice(s, from, ncodeunits(s) + 1)
end

"`rstrip([predicate,] s)`, `rstrip(s, chars)`: `s` without its trailing white space, or other chosen characters."
function rstrip(predicate, s::AbstractString)
    stop = ncodeunits(s) + 1
    while stop > 1
        previous = prevind(s, stop)
        predicate(s[previous]) || break
        stop = previous
    end
    return unit_slice(s, 1, stop)
end

"`strip([predicate,] s)`, `strip(s, chars)`: `s` without white space, or other chosen characters, at either end."
strip(predicate, s::AbstractString) = lstrip(predicate, rstrip(predicate, s))

for f in (:lstrip, :rstrip, :strip)
    @eval $f(s::AbstractString) = $f(isspace, s)
    @eval $f(s::AbstractString, chars::Chars) = $f(in(chars), s)
    @eval $f(::AbstractString, ::AbstractString) = throw(ArgumentError(
        "Both arguments are strings. The second argument should be a `Char` or collection of `Char`s"))
end

"`chop(s; head = 0, tail = 1)`: `s` without its first `head` and last `tail` characters."
chop(s::AbstractString; head::Integer = 0, tail::Integer = 1) =
    isempty(s) ? SubString(s) : SubString(s, nextind(s, 1, head), prevind(s, lastindex(s), tail))

"`chomp(s)`: `s` without one final line ending."
function chomp(s::AbstractString)
    stop = ncodeunits(s) + 1
    if endswith(s, '\n')
        stop = prevind(s, stop)
        stop > 1 && s[prevind(s, stop)] == '\r' && (stop = prevind(s, stop))
    end
    return unit_slice(s, 1, stop)
end

"`chopprefix(s, prefix)`: `s` without `prefix`, a string or a `Regex`, if it starts with that."
chopprefix(s::AbstractString, prefix::AbstractString) =
    unit_slice(s, startswith(s, prefix) ? nextind(s, 0, length(prefix) + 1) : 1, ncodeunits(s) + 1)

"`chopsuffix(s, suffix)`: `s` without `suffix`, a string or a `Regex`, if it ends with that."
chopsuffix(s::AbstractString, suffix::AbstractString) =
    unit_slice(s, 1, prevind(s, ncodeunits(s) + 1, endswith(s, suffix) ? length(suffix) : 0))

# Copies of `filler`, then as many of its first characters as it takes to fill `width` columns.
function padding(filler::Union{AbstractChar,AbstractString}, width::Int)
    filler_width = textwidth(filler)
    filler_width == 0 && throw(ArgumentError("$(repr(filler)) has zero textwidth"))
    copies, missing_width = divrem(width, filler_width)
    text = repeat(filler, copies)
    for c in filler
        missing_width > 0 || break
        text *= c
        missing_width -= textwidth(c)
    end
    return text
end

"`lpad(x, width, filler = ' ')`: the text of `x`, filled on the left to at least `width` columns."
function lpad(x, width::Integer, filler::Union{AbstractChar,AbstractString} = ' ')
    text = string(x)
    missing_width = Int(width) - textwidth(text)
    return missing_width <= 0 ? string(text) : string(padding(filler, missing_width), text)
end

"`rpad(x, width, filler = ' ')`: the text of `x`, filled on the right to at least `width` columns."
function rpad(x, width::Integer, filler::Union{AbstractChar,AbstractString} = ' ')
    text = string(x)
    missing_width = Int(width) - textwidth(text)
    return missing_width <= 0 ? string(text) : string(text, padding(filler, missing_width))
end

# Keeps characters from the chosen ends, in turn, while they fit beside `replacement`.
function truncate_to_width(s::AbstractString, limit::Integer, replacement, keep_left::Bool, keep_right::Bool,
                           prefer_left::Bool)
    limit >= 0 || throw(ArgumentError("maxwidth $limit should be non-negative"))
    textwidth(s) <= limit && return s
    room = limit - textwidth(replacement)
    left, right, left_width, right_width = 1, ncodeunits(s) + 1, 0, 0
    while left < right && (keep_left || keep_right)
        if keep_left && (!keep_right || left_width < right_width + prefer_left)
            width = textwidth(s[left])
            keep_left = left_width + right_width + width <= room
            keep_left && ((left, left_width) = (nextind(s, left), left_width + width))
        else
            width = textwidth(s[prevind(s, right)])
            keep_right = left_width + right_width + width <= room
            keep_right && ((right, right_width) = (prevind(s, right), right_width + width))
        end
    end
    return string(unit_slice(s, 1, left), replacement, unit_slice(s, right, ncodeunits(s) + 1))
end

"`rtruncate(s, width, replacement = '…')`: `s` cut on the right to at most `width` columns."
rtruncate(s::AbstractString, width::Integer, replacement::Union{AbstractString,AbstractChar} = '…') =
    truncate_to_width(s, width, replacement, true, false, true)

"`ltruncate(s, width, replacement = '…')`: `s` cut on the left to at most `width` columns."
ltruncate(s::AbstractString, width::Integer, replacement::Union{AbstractString,AbstractChar} = '…') =
    truncate_to_width(s, width, replacement, false, true, true)

"`ctruncate(s, width, replacement = '…'; prefer_left = true)`: `s` cut in the middle to at most `width` columns."
ctruncate(s::AbstractString, width::Integer, replacement::Union{AbstractString,AbstractChar} = '…';
          prefer_left::Bool = true) = truncate_to_width(s, width, replacement, true, true, prefer_left)
