# Dictionaries and sets with one entry to a line.

# Cuts `text` to `width` columns, and at its first line break.
function fit_on_line(text::String, width::Int)
    line_break = findfirst(in("\r\n"), text)
    return rtruncate(line_break === nothing ? text : string(unit_slice(text, 1, line_break), '…'), max(width, 1))
end

# Prints the heading of a listing. Returns how many entries to show and the width for them, or `nothing` if that is all.
function begin_listing(io::IO, collection, label::String)
    @nospecialize
    summary(io, collection)
    isempty(collection) && return nothing
    print(io, label, ':')
    show_circular(io, collection) && return nothing
    is_limited(io) || return typemax(Int), typemax(Int)
    rows, columns = displaysize(io)
    rows < 5 && (print(io, " …"); return nothing)
    return length(collection) <= rows - 4 ? rows - 4 : rows - 5, max(columns, 12)
end

function show(io::IO, ::PlainText, dict::AbstractDict)
    @nospecialize
    isempty(dict) && return show(io, dict)
    count, width = @something begin_listing(io, dict, "") return
    haskey(io, :compact) || (io = with_property(io, :compact, true))
    key_stream, value_stream = inside(io, dict, keytype(dict)), inside(io, dict, valtype(dict))
    keys, values = String[], String[]
    for (key, value) in Iterators.take(dict, count)
        push!(keys, sprint(show, key; context = key_stream))
        push!(values, sprint(show, value; context = value_stream))
    end
    key_width = 0
    if is_limited(io)
        width -= textwidth("   => ")
        key_width = maximum(textwidth, keys; init = 0)
        key_width + maximum(textwidth, values; init = 0) > width && (key_width = min(key_width, cld(width, 3)))
        keys = String[rpad(fit_on_line(key, key_width), key_width) for key in keys]
        values = String[fit_on_line(value, width - key_width) for value in values]
    end
    for (key, value) in zip(keys, values)
        print(io, "\n  ", key, " => ", value)
    end
    is_limited(io) && length(dict) > count && print(io, "\n  ", rpad('⋮', key_width), " => ⋮")
    return
end

function show_listing(io::IO, items, label::String)
    @nospecialize
    count, width = @something begin_listing(io, items, label) return
    inner = inside(io, items, Any)
    for item in Iterators.take(items, count)
        text = sprint(show, item; context = inner)
        print(io, "\n  ", is_limited(io) ? fit_on_line(text, width - 2) : text)
    end
    length(items) > count && print(io, isempty(label) ? "\n  ⋮ " : "\n  ⋮")
    return
end

show(io::IO, ::PlainText, set::AbstractSet) = isempty(set) ? show(io, set) : show_listing(io, set, "")
show(io::IO, ::PlainText, keys::KeySet) = show_listing(io, keys, ". Keys")
show(io::IO, ::PlainText, values::ValueIterator) = show_listing(io, values, ". Values")
