# Colours and text styles for terminals.

export printstyled
public text_colors, with_output_color

# The escape sequences that turn a style on and off, by name. Integers choose from the 256-colour palette.
const TEXT_STYLES = (
    normal = (0, 0), default = (39, 39), bold = (1, 22), italic = (3, 23), underline = (4, 24), blink = (5, 25),
    reverse = (7, 27), hidden = (8, 28), black = (30, 39), red = (31, 39), green = (32, 39), yellow = (33, 39),
    blue = (34, 39), magenta = (35, 39), cyan = (36, 39), white = (37, 39), light_black = (90, 39),
    light_red = (91, 39), light_green = (92, 39), light_yellow = (93, 39), light_blue = (94, 39),
    light_magenta = (95, 39), light_cyan = (96, 39), light_white = (97, 39))

function style_sequences(style::Union{Symbol,Int})
    style isa Int && 0 <= style <= 255 && return "\e[38;5;$(style)m", "\e[39m"
    style === :nothing && return "", ""
    on, off = style isa Symbol && haskey(TEXT_STYLES, style) ? getfield(TEXT_STYLES, style) : TEXT_STYLES.default
    return "\e[$(on)m", style === :normal || style === :default ? "" : "\e[$(off)m"
end

struct TextColors <: AbstractDict{Union{Symbol,Int},String} end

"`Base.text_colors`: the escape sequence for each colour and style that `printstyled` knows."
const text_colors = TextColors()

get(::TextColors, style, default) =
    style in keys(TEXT_STYLES) || style === :nothing || style in 0:255 ? style_sequences(style)[1] : default
length(::TextColors) = length(TEXT_STYLES) + 256
function iterate(colors::TextColors, i::Int = 1)
    i > length(colors) && return nothing
    style = i <= 256 ? i - 1 : keys(TEXT_STYLES)[i - 256]
    return Pair{Union{Symbol,Int},String}(style, colors[style]), i + 1
end

error_color() = :light_red
warn_color() = :yellow
info_color() = :cyan
debug_color() = :blue

"`Base.with_output_color(f, color, io, arguments...; bold, ...)`: style whatever `f(io, arguments...)` prints."
function with_output_color(@nospecialize(f::Function), color::Union{Symbol,Int}, io::IO, @nospecialize(arguments...);
                           bold::Bool = false, italic::Bool = false, underline::Bool = false, blink::Bool = false,
                           reverse::Bool = false, hidden::Bool = false)
    get(io, :color, false)::Bool || return (f(io, arguments...); nothing)
    on, off = style_sequences(color)
    for (style, wanted) in pairs((; bold, italic, underline, blink, reverse, hidden))
        wanted && style !== color || continue
        on, off = on * style_sequences(style)[1], style_sequences(style)[2] * off
    end
    # Each line is styled by itself, so that one can be shown without the others.
    lines = split(sprint(f, arguments...; context = io), '\n')
    print(io, join((isempty(line) ? "" : string(on, line, off) for line in lines), '\n'))
end

"`printstyled([io,] values...; color, bold, italic, underline, blink, reverse, hidden)`: `print` in colour."
printstyled(io::IO, @nospecialize(values...); color::Union{Symbol,Int} = :normal, bold::Bool = false,
            italic::Bool = false, underline::Bool = false, blink::Bool = false, reverse::Bool = false,
            hidden::Bool = false) =
    with_output_color(print, color, io, values...; bold, italic, underline, blink, reverse, hidden)
printstyled(@nospecialize(values...); styles...) = printstyled(stdout, values...; styles...)
