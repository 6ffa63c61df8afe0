# What Tab offers for the text before the cursor. It reads globals and properties, and evaluates nothing else.

# Each of `words` may replace the last `replaced` characters.
struct Completions
    replaced::Int
    words::Vector{String}
end

matching(start::AbstractString, words) =
    Completions(length(start), sort!(unique!(String[word for word in words if startswith(word, start)])))

# The longest end of `text` whose characters all pass `test`.
function suffix(test, text::AbstractString)
    before = findlast(!test, text)
    return text[(before === nothing ? 1 : nextind(text, before)):end]
end

function complete_symbol(text::String)
    name = suffix(c -> !isspace(c) && c != '\\', text)
    endswith(text, '\\' * name) || return nothing
    exact = symbol_text(name)
    exact === nothing || return Completions(length(name) + 1, [exact])
    found = matching('\\' * name, ('\\' * key for key in keys(symbol_table())))
    return isempty(found.words) ? nothing : found
end

function complete_path(typed::AbstractString)
    start = suffix(!=('/'), typed)
    folder = joinpath(".", replace(chopsuffix(typed, start), r"^~/" => homedir() * "/"))
    names = readdir(folder)
    filter!(name -> startswith(name, start) && (!startswith(name, '.') || !isempty(start)), names)
    return matching(start, (isdir(joinpath(folder, name)) ? name * '/' : name for name in names))
end

# The text of the string or command literal that is still open at the end, or `nothing`.
function open_literal(text::String)
    opening = nothing
    for token in eachmatch(r"\\.|'[\"`]'|[\"`]"s, text)
        length(token.match) == 1 || continue
        opening = opening === nothing ? token : opening.match == token.match ? nothing : opening
    end
    opening === nothing && return nothing
    contents = text[(opening.offset + 1):end]
    return opening.match == "`" ? suffix(!isspace, contents) : contents
end

visible_names(mod::Module; options...) = (String(name) for name in names(mod; options...) if !('#' in String(name)))
global_names() = visible_names(Main; all = true, imported = true, usings = true)

members(mod::Module) = visible_names(mod; all = true, imported = true)
members(value) = (string(name) for name in propertynames(value))

complete_member(path::Vector{<:AbstractString}, start::AbstractString) =
    matching(start, members(foldl((value, name) -> getproperty(value, Symbol(name)), path; init = Main)))

function package_names()
    names = [String(nameof(library)) for library in Base.standard_libraries()]
    for project in filter(isfile, Base.load_path())
        append!(names, keys(get(Base.parsed_toml(project), "deps", Dict())))
    end
    return names
end

# A path may name nothing, a folder may be unreadable, and a program's `propertynames` may fail.
function completions(mode::Mode, text::String)
    try
        return find_completions(mode, text)
    catch
        return Completions(0, String[])
    end
end

function find_completions(mode::Mode, text::String)
    mode === SHELL_MODE && return complete_path(suffix(!isspace, text))
    symbol = complete_symbol(text)
    symbol === nothing || return symbol
    literal = open_literal(text)
    literal === nothing || return complete_path(literal)
    path = split(suffix(c -> Base.is_id_char(c) || c in ".@", text), '.')
    start = lstrip(pop!(path), '!')
    isempty(path) || return complete_member(path, start)
    occursin(r"(^|[\n;])\s*(using|import)\s[\w\s,]*$", text) && return matching(start, package_names())
    return isempty(start) ? Completions(0, String[]) :
        matching(start, Iterators.flatten((global_names(), keys(KEYWORDS))))
end

function common_start(words::Vector{String})
    a, b = first(words), last(words)  # they are sorted
    return first(a, count(Returns(true), Iterators.takewhile(splat(==), zip(a, b))))
end
