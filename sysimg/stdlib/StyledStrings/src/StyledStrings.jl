"`StyledStrings` gives parts of strings colours and other faces, which show when they are printed to a terminal."
module StyledStrings

using Base: AnnotatedString, AnnotatedChar, AnnotatedIOBuffer, AnnotatedText, annotations, annotate!, annotatedstring
using Base.ScopedValues: ScopedValue, with

export @styled_str, AnnotatedString, AnnotatedChar, AnnotatedIOBuffer, annotations, annotate!, annotatedstring
public Face, SimpleColor, addface!, withfaces, styled

include("faces.jl")
include("markup.jl")
include("output.jl")

end
