# Formatted output in the style of C's `printf`. A format is read once into plain data, and not into a type of its
# own, so that all formats share the same compiled code.

"`Printf` formats values as C's `printf` does."
module Printf

export @printf, @sprintf
public Format, format, @format_str

include("format.jl")
include("conversions.jl")

# Hands out the conversions of a format in step with its arguments.
mutable struct Progress
    conversion::Int
    spec::Spec  # of that conversion, with the `*` fields that have been filled in so far
end

function start_conversion!(progress::Progress, io::IO, format::Format)
    print(io, format.texts[progress.conversion += 1])
    progress.conversion <= length(format.specs) && (progress.spec = format.specs[progress.conversion])
    return nothing
end

function take_argument!(progress::Progress, io::IO, format::Format, argument)
    spec = progress.spec
    if spec.width == FROM_ARGUMENT
        width = star_value(argument)
        progress.spec = Spec(spec; width = abs(width), leftalign = spec.leftalign || width < 0)
    elseif spec.precision == FROM_ARGUMENT
        progress.spec = Spec(spec; precision = max(star_value(argument), UNSPECIFIED))
    else
        write_conversion(io, spec, argument)
        start_conversion!(progress, io, format)
    end
    return nothing
end

star_value(argument) =
    argument isa Integer ? Int(argument) : throw(ArgumentError("`*` in a format needs an integer argument"))

function write_formatted(io::IOBuffer, format::Format, arguments::Tuple)
    check_argument_count(format, length(arguments))
    progress = Progress(0, Spec())
    start_conversion!(progress, io, format)
    Base.@foreach_argument argument arguments take_argument!(progress, io, format, argument)
    return io
end

"`Printf.format([io,] format::Printf.Format, arguments...)`: format values, to a stream or as a string."
format(format::Format, arguments...) = Base.takestring!(write_formatted(IOBuffer(sizehint = 64), format, arguments))
format(io::IO, layout::Format, arguments...) = (write(io, format(layout, arguments...)); nothing)

function format(bytes::Vector{UInt8}, position::Integer, layout::Format, arguments...)
    text = codeunits(format(layout, arguments...))
    copyto!(bytes, position, text, 1, length(text))
    return position + length(text)
end

"`@printf([io,] \"format\", arguments...)`: print values as C's `printf` would."
macro printf(first, rest...)
    first isa String && return :(format(stdout, $(Format(first)), $(map(esc, rest)...)))
    !isempty(rest) && rest[1] isa String ||
        throw(ArgumentError("First argument to `@printf` after `io` must be a format string"))
    return :(format($(esc(first)), $(Format(rest[1])), $(map(esc, Base.tail(rest))...)))
end

"`@sprintf(\"format\", arguments...)`: what `@printf` would print, as a string."
macro sprintf(text, arguments...)
    text isa String || throw(ArgumentError("First argument to `@sprintf` must be a format string."))
    return :(format($(Format(text)), $(map(esc, arguments)...)))
end

end
