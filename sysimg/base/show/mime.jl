# MIME types, which choose among the formats in which a value can be shown.

export MIME, @MIME_str, showable, istextmime, HTML, Text, @html_str, @text_str

"`MIME(name)`: a data format such as `\"text/html\"`, as a value that `show` can dispatch on."
struct MIME{name} end
MIME(name) = MIME{Symbol(name)}()

"`MIME\"text/html\"`: the type of `MIME(\"text/html\")`."
macro MIME_str(name)
    return MIME{Symbol(name)}
end

const PlainText = MIME{Symbol("text/plain")}

print(io::IO, ::MIME{name}) where {name} = print(io, name)
show(io::IO, ::MIME{name}) where {name} = print(io, "MIME type ", name)

Broadcast.broadcastable(mime::MIME) = Ref(mime)

show(io::IO, ::PlainText, x) = show(io, x)
show(io::IO, mime::AbstractString, x) = show(io, MIME(mime), x)

"`showable(mime, x)`: whether `x` can be shown in a format."
showable(mime::MIME, @nospecialize(x)) = applicable(show, devnull, mime, x)
showable(mime::AbstractString, @nospecialize(x)) = showable(MIME(mime), x)

const TEXT_APPLICATION_FORMATS = ("atom+xml", "ecmascript", "javascript", "julia", "json", "postscript", "rdf+xml",
                                  "rss+xml", "x-latex", "xhtml+xml", "xml", "xml-dtd")

"`istextmime(mime)`: whether a format is text and not binary data."
istextmime(mime::AbstractString) = istextmime(MIME(mime))
function istextmime(mime::MIME)
    name = string(mime)
    return startswith(name, "text/") || name in ("image/svg+xml", "model/vrml", "model/x3d+vrml", "model/x3d+xml") ||
           (startswith(name, "application/") && chopprefix(name, "application/") in TEXT_APPLICATION_FORMATS)
end

repr(mime::AbstractString, x; context = nothing) = repr(MIME(mime), x; context)
function repr(mime::MIME, x; context = nothing)
    # Data that is already in the format stands for itself.
    mime isa PlainText || !(x isa (istextmime(mime) ? String : Vector{UInt8})) || return x
    text = sprint(show, mime, x; context)
    return istextmime(mime) ? text : Vector{UInt8}(text)
end

"`HTML(content)`: text, or a function that prints it, to be shown as HTML."
mutable struct HTML{T}
    content::T
end
HTML(first, second, rest...) = HTML(io -> print(io, first, second, rest...))

"`Text(content)`: text, or a function that prints it, to be shown as it is."
mutable struct Text{T}
    content::T
end

print_content(io::IO, content) = content isa Function ? content(io) : print(io, content)
show(io::IO, ::MIME"text/html", html::HTML) = print_content(io, html.content)
show(io::IO, text::Text) = print_content(io, text.content)
==(a::T, b::T) where {T<:Union{HTML,Text}} = a.content == b.content
hash(x::Union{HTML,Text}, h::UInt) = hash(x.content, hash(typeof(x), h))

"`html\"...\"`: an `HTML` literal."
macro html_str(content)
    return :(HTML($content))
end

"`text\"...\"`: a `Text` literal."
macro text_str(content)
    return :(Text($content))
end
