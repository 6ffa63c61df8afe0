# Writing annotated text for a terminal, and as HTML.

# Calls `f(text, face, link)` for each stretch of `text` over which the annotations stay the same.
function foreach_stretch(f, text::AnnotatedText)
    notes, plain = annotations(text), String(text)
    edges = Iterators.flatten((first(note.region), last(note.region) + 1) for note in notes)
    starts = sort!(unique!([1; ncodeunits(plain) + 1;
                            [thisind(plain, clamp(i, 1, ncodeunits(plain) + 1)) for i in edges]]))
    for (start, next) in zip(starts, starts[2:end])
        labelled(label) = Any[note.value for note in notes if note.label === label && start in note.region]
        links = labelled(:link)
        f(SubString(plain, start, prevind(plain, next)), getface(labelled(:face)), isempty(links) ? nothing : links[end])
    end
end

# `base` is 30 for the foreground and 40 for the background.
function color_code(color::Union{Nothing,SimpleColor}, base::Int)
    value = color === nothing ? :default : color.value
    value isa RGB && return join((base + 8, 2, value...), ';')
    return haskey(COLOR_CODES, value) ? string(base + COLOR_CODES[value]) : color_code(getface(value).foreground, base)
end

graphic_codes(face::Face) =
    (color_code(face.foreground, 30), color_code(face.background, 40),
     face.weight in (:medium, :semibold, :bold, :extrabold, :black) ? "1" :
     face.weight in (:semilight, :light, :extralight, :thin) ? "2" : "22",
     face.slant in (:italic, :oblique) ? "3" : "23", face.underline in (nothing, false) ? "24" : "4",
     face.strikethrough === true ? "9" : "29", face.inverse === true ? "7" : "27")

function Base.write_styled(io::IO, text::AnnotatedText)
    out, shown = IOBuffer(), Face()
    function change_to(face::Face)
        foreach((old, new) -> old == new || print(out, "\e[", new, 'm'), graphic_codes(shown), graphic_codes(face))
        shown = face
    end
    foreach_stretch(text) do stretch, face, link
        change_to(face)
        link === nothing ? print(out, stretch) : print(out, "\e]8;;", link, "\e\\", stretch, "\e]8;;\e\\")
    end
    change_to(Face())
    return write(io, take!(out))
end

function css_color(color::SimpleColor)
    color.value isa RGB && return "#" * bytes2hex(color.value)
    return haskey(COLOR_CODES, color.value) ? chopprefix(String(color.value), "bright_") :
        css_color(something(getface(color.value).foreground, SimpleColor(:default)))
end

function css(face::Face)
    _, _, weight, slant, underline, strikethrough, _ = graphic_codes(face)
    lines = strip((underline == "4" ? "underline" : "") * (strikethrough == "9" ? " line-through" : ""))
    rules = (weight != "22" && "font-weight: $(weight == "1" ? 700 : 300)", slant == "3" && "font-style: italic",
             face.foreground !== nothing && "color: $(css_color(face.foreground))",
             face.background !== nothing && "background-color: $(css_color(face.background))",
             !isempty(lines) && "text-decoration: $lines")
    return join((rule for rule in rules if rule !== false), "; ")
end

escape_html(text::AbstractString) = replace(text, '&' => "&amp;", '<' => "&lt;", '>' => "&gt;", '"' => "&quot;")

function Base.show(io::IO, ::MIME"text/html", text::AnnotatedText)
    foreach_stretch(text) do stretch, face, link
        html = link === nothing ? escape_html(stretch) : "<a href=\"$(escape_html(link))\">$(escape_html(stretch))</a>"
        print(io, isempty(css(face)) ? html : "<span style=\"$(css(face))\">$html</span>")
    end
end
