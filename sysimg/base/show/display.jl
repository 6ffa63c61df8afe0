# The stack of displays, on which `display` looks for one that can show a value.

export AbstractDisplay, TextDisplay, display, redisplay, displayable, pushdisplay, popdisplay

"`AbstractDisplay`: the supertype of devices that `display` can show values on."
abstract type AbstractDisplay end

"`TextDisplay(io)`: a display that writes values to a stream as text."
struct TextDisplay <: AbstractDisplay
    io::IO
end

# Topmost last. Beneath them all lies whatever `stdout` is at the time.
const DISPLAYS = AbstractDisplay[]

display_stack() = push!(reverse(DISPLAYS), TextDisplay(stdout))

"`pushdisplay(d)`: make `d` the first display that `display` tries."
pushdisplay(d::AbstractDisplay) = push!(DISPLAYS, d)

"`popdisplay([d])`: remove the topmost display, or the topmost copy of `d`."
popdisplay() = pop!(DISPLAYS)
popdisplay(d::AbstractDisplay) = popat!(DISPLAYS, @something findlast(==(d), DISPLAYS) throw(KeyError(d)))

"`display([d,] [mime,] x)`: show a value in its richest form, on the topmost display that can."
display(@nospecialize(x)) = isempty(DISPLAYS) ? display(TextDisplay(stdout), x) : try_displays(display, x)
display(mime::MIME, @nospecialize(x)) = try_displays(display, mime, x)
display(mime::AbstractString, @nospecialize(x)) = display(MIME(mime), x)
display(d::AbstractDisplay, mime::AbstractString, @nospecialize(x)) = display(d, MIME(mime), x)

display(d::TextDisplay, @nospecialize(x)) = display(d, PlainText(), x)
function display(d::TextDisplay, mime::MIME, @nospecialize(x))
    istextmime(mime) || throw(MethodError(display, (d, mime, x)))
    show(d.io, mime, x)
    println(d.io)
end

close(d::TextDisplay) = close(d.io)
flush(d::TextDisplay) = flush(d.io)

# A display declines a value by having no method for it, or by throwing a `MethodError`.
function try_displays(f::Function, arguments...)
    @nospecialize
    for d in display_stack()
        applicable(f, d, arguments...) || continue
        try
            return f(d, arguments...)
        catch e
            e isa MethodError && e.f in (display, redisplay, show) || rethrow()
        end
    end
    throw(MethodError(f, arguments))
end

"`redisplay([d,] [mime,] x)`: like `display`, but a display may put off the work or update an earlier picture."
redisplay(@nospecialize(x)) = try_displays(redisplay, x)
redisplay(mime::Union{MIME,AbstractString}, @nospecialize(x)) = try_displays(redisplay, mime, x)
redisplay(d::AbstractDisplay, @nospecialize(x)) = display(d, x)
redisplay(d::AbstractDisplay, mime::Union{MIME,AbstractString}, @nospecialize(x)) = display(d, mime, x)

"`displayable([d,] mime)`: whether a display, or any on the stack, can show a format."
displayable(mime::MIME) = any(d -> displayable(d, mime), display_stack())
displayable(mime::AbstractString) = displayable(MIME(mime))
displayable(d::AbstractDisplay, mime::AbstractString) = displayable(d, MIME(mime))
displayable(d::AbstractDisplay, mime::MIME) =
    !isempty(methods_matching(Tuple{typeof(display),typeof(d),typeof(mime),Any}))
displayable(::TextDisplay, mime::MIME) = istextmime(mime)

# Packages reach these through `Base.Multimedia`.
baremodule Multimedia

using ..Base

const displays = Base.DISPLAYS

end

show(io::IO, mime::MIME{Symbol("text/plain")}, text::AnnotatedText) = show(io, mime, String(text))
