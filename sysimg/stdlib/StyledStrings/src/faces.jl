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
    print(io, "Face(", join((string(name, '=', replace(repr(value), "StyledStrings." => ""))
                             for (name, value) in given), ", "), ')')
end

# What `b` leaves open comes from `a`.
Base.merge(a::Face, b::Face) =
    Face(map((old, new) -> new === nothing ? old : new, Base.front(attributes(a)), Base.front(attributes(b)))...,
         Symbol[])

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
    with(f, CURRENT_FACES => merge(CURRENT_FACES[],
                                   Dict{Symbol,Face}(name => getface(face) for (name, face) in changes)))

# A face with all that it inherits.
getface(::Nothing) = Face()
getface(name::Symbol) = getface(get(CURRENT_FACES[], name, nothing))
getface(face::Face) = merge(getface(reverse(face.inherit)), face)
getface(faces::AbstractVector) = mapfoldl(getface, merge, faces; init = Face())
