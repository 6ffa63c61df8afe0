# Docstrings, and the Markdown that they are shown as.
using Markdown, REPL

"One argument."
f(x) = 1
"Two arguments."
f(x, y) = 2
"A *fruit*."
@enum Fruit apple
"Settings."
Base.@kwdef struct Settings
    "How many."
    count::Int = 1
end
"Version $(1 + 1)."
const RELEASE = 2
"A module, $(told())."
module Inner
export plain, told
plain() = 1
"Told."
told() = 2
end

print(@doc(f), @doc(f(1)), @doc(f(::Int, ::Int)), @doc(Fruit), @doc(Settings), @doc(RELEASE), @doc(Inner.told))
println(Docs.undocumented_names(Inner), " ", Docs.hasdoc(Main, :f), " ", Docs.hasdoc(Docs.Binding(Main, :nothing_here)))
print(REPL.fielddoc(Settings, :count))

source = "## Title\n\nSome *soft* **hard** `code` [link](url).\n\n- a\n- b\n\n1. x\n2. y\n\n> quoted\n\n```julia\nx = 1\n```\n\n" *
    "|a|b|\n|:--|--:|\n|1|22|\n\n!!! note\n    Mind this.\n"
document = Markdown.parse(source)
print(document, Markdown.html(document))
println(document == Markdown.parse(replace(source, "\n" => "\r\n")))
value = 3
print(md"Value $value and $(value + 1).", Markdown.latex(md"A *b* 5%"))

struct Today end
Docs.formatdoc(buffer, doc, ::Today) = print(buffer, "today")
"Written $(Today())."
g(@nospecialize(x::Number)) = 1
"For text."
g(x::String) = 2
print(@doc(Inner), @doc(g))
