# Text that carries labelled values over ranges of its code units.

public AnnotatedString, AnnotatedChar, AnnotatedIOBuffer, annotatedstring, annotations, annotate!

const Annotation = NamedTuple{(:label, :value),Tuple{Symbol,Any}}
const RegionAnnotation = NamedTuple{(:region, :label, :value),Tuple{UnitRange{Int},Symbol,Any}}

"`Base.AnnotatedString(text, [(region, label, value), ...])` is a string with labelled values over ranges of it."
struct AnnotatedString{S<:AbstractString} <: AbstractString
    string::S
    annotations::Vector{RegionAnnotation}

    AnnotatedString{S}(text::AbstractString, notes::AbstractVector) where {S} =
        new{S}(text, RegionAnnotation[RegionAnnotation(Tuple(note)) for note in notes])
end

"`Base.AnnotatedChar(c, [(label, value), ...])` is a character with labelled values."
struct AnnotatedChar{C<:AbstractChar} <: AbstractChar
    char::C
    annotations::Vector{Annotation}

    AnnotatedChar{C}(c::AbstractChar, notes::AbstractVector) where {C} =
        new{C}(c, Annotation[Annotation(Tuple(note)) for note in notes])
end

const AnnotatedText = Union{AnnotatedString,SubString{<:AnnotatedString}}
const Annotated = Union{AnnotatedText,AnnotatedChar}

AnnotatedString(text::S, notes::AbstractVector = RegionAnnotation[]) where {S<:AbstractString} =
    AnnotatedString{S}(text, notes)
AnnotatedString(text::AnnotatedText, notes::AbstractVector = RegionAnnotation[]) =
    AnnotatedString(String(text), [annotations(text); notes])
AnnotatedString{S}(text::AbstractString) where {S} = AnnotatedString{S}(text, annotations(AnnotatedString(text)))
AnnotatedChar(c::C, notes::AbstractVector = Annotation[]) where {C<:AbstractChar} = AnnotatedChar{C}(c, notes)
AnnotatedChar{C}(code::UInt32) where {C} = AnnotatedChar(C(code))

AnnotatedChar(code::UInt32) = AnnotatedChar(Char(code))
AnnotatedString(chars::AbstractVector{<:AnnotatedChar}) = join(chars)

promote_rule(::Type{<:AnnotatedString}, ::Type{<:AbstractString}) = AnnotatedString{String}
String(s::AnnotatedString) = String(s.string)
String(s::SubString{<:AnnotatedString}) = String(SubString(s.string.string, s.offset + 1, s.offset + lastindex(s)))
codepoint(c::AnnotatedChar) = codepoint(c.char)
Char(c::AnnotatedChar) = Char(c.char)
ncodeunits(s::AnnotatedString) = ncodeunits(s.string)
codeunit(s::AnnotatedString) = codeunit(s.string)
codeunit(s::AnnotatedString, i::Int) = codeunit(s.string, i)
isvalid(s::AnnotatedString, i::Int) = isvalid(s.string, i)
eltype(::Type{AnnotatedString{S}}) where {S} = AnnotatedChar{eltype(S)}
getindex(s::AnnotatedString, region::UnitRange{Int}) = SubString(s, region)

function iterate(s::AnnotatedString, i::Int = 1)
    c, next = @something iterate(s.string, i) return nothing
    return AnnotatedChar(c, [(note.label, note.value) for note in s.annotations if i in note.region]), next
end

function ==(a::AnnotatedText, b::AbstractString)
    return String(a) == String(b) && annotations(a) == (b isa AnnotatedText ? annotations(b) : RegionAnnotation[])
end
==(a::DenseString, b::AnnotatedText) = b == a

moved(note::RegionAnnotation, region::UnitRange{Int}) = RegionAnnotation((region, note.label, note.value))
shifted(notes::Vector{RegionAnnotation}, offset::Int) =
    RegionAnnotation[moved(note, note.region .+ offset) for note in notes]

"`Base.annotations(text[, position])` lists the annotations of a string or character, or those that reach a position."
annotations(text::Union{AnnotatedString,AnnotatedChar}) = text.annotations
annotations(s::SubString{<:AnnotatedString}) =
    shifted(annotations(s.string, (s.offset + 1):(s.offset + s.ncodeunits)), -s.offset)
annotations(s::AnnotatedText, i::Integer) = annotations(s, Int(i):Int(i))
annotations(s::AnnotatedText, region::UnitRange{Int}) =
    RegionAnnotation[moved(note, intersect(note.region, region))
                     for note in annotations(s) if !isdisjoint(note.region, region)]

function set_annotation!(notes::Vector{RegionAnnotation}, region::UnitRange{Int}, label::Symbol, @nospecialize(value))
    value === nothing ? filter!(note -> (note.region, note.label) != (region, label), notes) :
        push!(notes, RegionAnnotation((region, label, value)))
    return nothing
end

"`Base.annotate!(text, [region,] label, value)` adds an annotation, or for the value `nothing` removes one."
annotate!(s::AnnotatedString, region::UnitRange{Int}, label::Symbol, @nospecialize(value)) =
    (set_annotation!(s.annotations, region, label, value); s)
annotate!(s::SubString{<:AnnotatedString}, region::UnitRange{Int}, label::Symbol, @nospecialize(value)) =
    (annotate!(s.string, region .+ s.offset, label, value); s)
annotate!(s::AnnotatedText, label::Symbol, @nospecialize(value)) = annotate!(s, 1:ncodeunits(s), label, value)
annotate!(c::AnnotatedChar, label::Symbol, @nospecialize(value)) = (push!(c.annotations, Annotation((label, value))); c)

"`Base.AnnotatedIOBuffer()` is a buffer that keeps the annotations of what is written to it."
struct AnnotatedIOBuffer <: AbstractPipe
    io::IOBuffer
    annotations::Vector{RegionAnnotation}
end
AnnotatedIOBuffer(io::IOBuffer = IOBuffer()) = AnnotatedIOBuffer(io, RegionAnnotation[])

pipe_reader(buffer::AnnotatedIOBuffer) = buffer.io
pipe_writer(buffer::AnnotatedIOBuffer) = buffer.io
annotations(buffer::AnnotatedIOBuffer) = buffer.annotations
annotate!(buffer::AnnotatedIOBuffer, region::UnitRange{Int}, label::Symbol, @nospecialize(value)) =
    (set_annotation!(buffer.annotations, region, label, value); buffer)
position(buffer::AnnotatedIOBuffer) = position(buffer.io)
seek(buffer::AnnotatedIOBuffer, offset::Integer) = (seek(buffer.io, offset); buffer)
seekend(buffer::AnnotatedIOBuffer) = (seekend(buffer.io); buffer)
skip(buffer::AnnotatedIOBuffer, count::Integer) = (skip(buffer.io, count); buffer)
copy(buffer::AnnotatedIOBuffer) = AnnotatedIOBuffer(copy(buffer.io), copy(buffer.annotations))

function truncate(buffer::AnnotatedIOBuffer, size::Integer)
    truncate(buffer.io, size)
    filter!(note -> first(note.region) <= size, buffer.annotations)
    map!(note -> moved(note, intersect(note.region, 1:Int(size))), buffer.annotations, buffer.annotations)
    return buffer
end

function read(buffer::AnnotatedIOBuffer, ::Type{<:AnnotatedChar})
    place = position(buffer) + 1
    return AnnotatedChar(read(buffer.io, Char),
                         [(note.label, note.value) for note in buffer.annotations if place in note.region])
end

function read(buffer::AnnotatedIOBuffer, ::Type{<:AnnotatedString})
    notes = shifted(buffer.annotations, -position(buffer))
    text = AnnotatedString(read(buffer.io, String), notes)
    return AnnotatedString(text.string, annotations(text, 1:ncodeunits(text)))
end

# StyledStrings gives this the method that writes faces to a terminal.
write_styled(io::IO, text::AbstractString) = write(io, String(text))

function write(io::IO, text::AnnotatedText)
    target = io isa IOContext ? io.io : io
    target isa AnnotatedIOBuffer ||
        return get(io, :color, false) === true ? write_styled(io, text) : write(io, String(text))
    for note in shifted(annotations(text), position(target))
        # An annotation that goes on from the one before it is joined to that.
        earlier = findlast(old -> isequal(old, moved(note, first(old.region):first(note.region)-1)), target.annotations)
        earlier === nothing ? push!(target.annotations, note) :
            (target.annotations[earlier] = moved(note, first(target.annotations[earlier].region):last(note.region)))
    end
    return write(target.io, String(text))
end
write(io::IO, c::AnnotatedChar) =
    write(io, AnnotatedString(string(c.char), [(1:ncodeunits(c.char), note...) for note in c.annotations]))
print(io::IO, text::AnnotatedText) = (write(io, text); nothing)
print(io::IO, c::AnnotatedChar) = (write(io, c); nothing)
show(io::IO, c::AnnotatedChar) = show(io, c.char)
show(io::IO, text::SubString{<:AnnotatedString}) = show(io, String(text))
show(io::IO, text::AnnotatedString) =
    print(io, typeof(text), '(', repr(text.string), ", [",
          join((repr(Tuple(note)) for note in text.annotations), ", "), "])")

# What `write_to` writes to a buffer, with its annotations.
function annotated_output(write_to)
    buffer = AnnotatedIOBuffer()
    write_to(buffer)
    return AnnotatedString(String(take!(buffer.io)), buffer.annotations)
end

"`Base.annotatedstring(values...)` is `string` that keeps annotations."
annotatedstring(values...) = annotated_output(buffer -> print(buffer, values...))

const UnannotatedText = Union{DenseString,Char}

*(a::Annotated, others::Union{AbstractString,AbstractChar}...) = annotatedstring(a, others...)
*(a::UnannotatedText, b::Annotated, others::Union{AbstractString,AbstractChar}...) = annotatedstring(a, b, others...)
*(a::UnannotatedText, b::UnannotatedText, c::Annotated, others::Union{AbstractString,AbstractChar}...) =
    annotatedstring(a, b, c, others...)
repeat(text::Annotated, count::Integer) = annotated_output(buffer -> foreach(_ -> print(buffer, text), 1:count))
join(texts::Union{AbstractVector{<:Annotated},Tuple{Annotated,Vararg{Any}},Tuple{Any,Annotated,Vararg{Any}}},
     separators...) =
    annotated_output(buffer -> join(buffer, texts, separators...))
map(f, text::AnnotatedText) =
    annotated_output(buffer -> foreach(c -> write(buffer, AnnotatedChar(Char(f(c.char)), c.annotations)), text))

# For a function that gives one character for each, and needs to see them together.
recased(f, text::AnnotatedText) =
    annotatedstring((AnnotatedChar(new, old.annotations) for (new, old) in zip(f(String(text)), text))...)
titlecase(text::AnnotatedText; options...) = recased(plain -> titlecase(plain; options...), text)
uppercasefirst(text::AnnotatedText) = recased(uppercasefirst, text)
lowercasefirst(text::AnnotatedText) = recased(lowercasefirst, text)

function reverse(text::AnnotatedText)
    mirrored(region) = (ncodeunits(text) + 1 - last(region)):(ncodeunits(text) + 1 - first(region))
    return AnnotatedString(reverse(String(text)), [moved(note, mirrored(note.region)) for note in annotations(text)])
end

function match(re::Regex, text::AnnotatedText, start::Integer = 1)
    found = @something match(re, String(text), start) return nothing
    whole = AnnotatedString(text)
    part(s::SubString) = SubString(whole, s.offset + 1, s.offset + lastindex(s))
    part(::Nothing) = nothing
    return RegexMatch{typeof(whole)}(part(found.match), map(part, found.captures), found.offset, found.offsets, re)
end

lpad(text::AnnotatedText, width::Integer, padding::Union{AbstractChar,AbstractString} = ' ') =
    lpad("", width - textwidth(text), padding) * text
rpad(text::AnnotatedText, width::Integer, padding::Union{AbstractChar,AbstractString} = ' ') =
    text * rpad("", width - textwidth(text), padding)
