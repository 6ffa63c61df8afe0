# Annotated and styled strings keep their annotations through the operations on strings.
using StyledStrings
notes(text) = Tuple.(Base.annotations(text))

n = 3
text = styled"{bold:é} {red,italic:b$n}"
println(String(text), " ", length(text), " ", notes(text))
println(notes(uppercase(text)), notes(text * "x" * text), notes.(split(text)), notes(lpad(text, 6)))
println(repr(text[4:5]), " ", repr(text[1]), " ", notes(match(r"b.", text).match), " ", text == String(text))
println(repr(sprint(print, text; context = :color => true)), " ", sprint(print, text))
println(sprint(show, "text/html", styled"{bold:a}<"), " ", repr(Base.AnnotatedString("abc", [(1:2, :size, 1)])))
println(notes(titlecase(text)), notes(text[4]^2), notes(join(("a", text), ' ')))
