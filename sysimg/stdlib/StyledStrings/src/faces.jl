# Faces, and the escape sequences that show them.

const RGB = @NamedTuple{r::UInt8, g::UInt8, b::UInt8}

"`SimpleColor(name)`, `SimpleColor(r, g, b)` or `SimpleColor(0xrrggbb)` is a colour."
struct SimpleColor
    value::Union{Symbol,RGB}
end
SimpleColor(r::Integer, g::Integer, b::Integer) = SimpleColor(RGB((r, g, b)))
SimpleColor(rgb::UInt32) = SimpleColor((rgb >> 16) % UInt8, (rgb >> 8) % UInt8, rgb % UInt8)
Base.convert(::Type{SimpleColor}, color::Union{Symbol,RGB,UInt32}) = SimpleColor(color)

Base.tryparse(::Type{SimpleColor}, text::AbstractString) =
    occursin(r"^(#|0x)[[:xdigit:]]{6}$", text) ? SimpleColor(parse(UInt32, last(text, 6); base = 16)) :
    Base.isidentifier(text) ? SimpleColor(Symbol(text)) : nothing
Base.parse(::Type{SimpleColor}, text::AbstractString) =
    @something tryparse(SimpleColor, text) throw(ArgumentError("invalid color $(repr(text))"))

Base.show(io::IO, color::SimpleColor) =
    print(io, SimpleColor, '(', color.value isa Symbol ? repr(color.value) : "0x" * bytes2hex(color.value), ')')

"`Face(; foreground, background, weight, slant, underline, strikethrough, inverse, inherit, …)` says how text looks."
struct Face
    font::Union{Nothing,String}
    height::Union{Nothing,Int,Float64}
    weight::Union{Nothing,Symbol}
    slant::Union{Nothing,Symbol}
    foreground::Union{Nothing,SimpleColor}
    background::Union{Nothing,SimpleColor}
    underline::Union{Nothing,Bool,SimpleColor,Symbol,Tuple}
    strikethrough::Union{Nothing,Bool}
    inverse::Union{Nothing,Bool}
    inherit::Vector{Symbol}
end

as_color(color) = color isa AbstractString ? parse(SimpleColor, color) : color

Face(; font = nothing, height = nothing, weight = nothing, slant = nothing, foreground = nothing, background = nothing,
     underline = nothing, strikethrough = nothing, inverse = nothing, inherit = Symbol[]) =
    Face(font, height, weight, slant, as_color(foreground), as_color(background), underline, strikethrough, inverse,
         inherit isa Symbol ? [inherit] : inherit)

attributes(face::Face) = ntuple(i -> getfield(face, i), fieldcount(Face))
Base.:(==)(a::Face, b::Face) = attributes(a) == attributes(b)
Base.hash(face::Face, h::UInt) = hash(attributes(face), h)

function Base.show(io::IO, face::Face)
    given = (pair for pair in zip(fieldnames(Face), attributes(face)) if pair[2] !== nothing && pair[2] != [])
    print(io, "Face(", join((string(name, '=', replace(repr(value), "StyledStrings." => "")) for (name, value) in given), ", "), ')')
end

# What `b` leaves open comes from `a`.
Base.merge(a::Face, b::Face) =
    Face(map((old, new) -> new === nothing ? old : new, Base.front(attributes(a)), Base.front(attributes(b)))..., Symbol[])

const COLORS = (:black, :red, :green, :yellow, :blue, :magenta, :cyan, :white)
const COLOR_CODES = Dict{Symbol,Int}((name => i - 1 for (i, name) in enumerate(COLORS))...,
                                     (Symbol(:bright_, name) => i + 59 for (i, name) in enumerate(COLORS))...,
                                     :grey => 60, :gray => 60, :default => 9)

const FACES = Dict{Symbol,Face}(
    (name => Face(foreground = name) for name in keys(COLOR_CODES))...,
    (name => Face(foreground = color) for (name, color) in pairs((
        shadow = :bright_black, emphasis = :blue, code = :cyan, error = :bright_red, warning = :yellow, success = :green,
        info = :bright_cyan, note = :grey, tip = :bright_green)))...,
    :bold => Face(weight = :bold), :light => Face(weight = :light), :italic => Face(slant = :italic),
    :underline => Face(underline = true), :strikethrough => Face(strikethrough = true), :inverse => Face(inverse = true),
    :region => Face(background = 0x003a3a3a), :highlight => Face(inverse = true, inherit = :emphasis))

const CURRENT_FACES = ScopedValue(FACES)

"`StyledStrings.addface!(name => face)` gives a face a name, unless that name is taken."
addface!((name, face)::Pair{Symbol,Face}) = haskey(FACES, name) ? nothing : (FACES[name] = face)

"`StyledStrings.withfaces(f, name => face, ...)` calls `f` with other faces under those names."
withfaces(f, changes::Pair{Symbol}...) =
    with(f, CURRENT_FACES => merge(CURRENT_FACES[], Dict{Symbol,Face}(name => getface(face) for (name, face) in changes)))

# A face with all that it inherits.
getface(::Nothing) = Face()
getface(name::Symbol) = getface(get(CURRENT_FACES[], name, nothing))
getface(face::Face) = merge(getface(reverse(face.inherit)), face)
getface(faces::AbstractVector) = mapfoldl(getface, merge, faces; init = Face())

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
    notes, plain, out, shown = filter(note -> note.label === :face, annotations(text)), String(text), IOBuffer(), Face()
    function change_to(face::Face)
        foreach((old, new) -> old == new || print(out, "\e[", new, 'm'), graphic_codes(shown), graphic_codes(face))
        shown = face
    end
    edges = Set(Iterators.flatten((first(note.region), last(note.region) + 1) for note in notes))
    for (i, c) in pairs(plain)
        i in edges && change_to(getface(Any[note.value for note in notes if i in note.region]))
        write(out, c)
    end
    change_to(Face())
    return write(io, take!(out))
end
