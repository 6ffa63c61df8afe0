# Rewrites the table of missing names in docs/compatibility.md. With --check it changes nothing, and fails if the table
# is out of date or if an exported name has no docstring.

const ROOT = dirname(@__DIR__)
const PAGE = joinpath(ROOT, "docs", "compatibility.md")
const TABLE_HEADER = "| module | missing names |\n| --- | --- |\n"

function find_module(path::AbstractString)
    root, inner... = Symbol.(split(path, '.'))
    Base.identify_package(String(root)) === nothing && !(root in (:Core, :Base)) && return nothing
    return foldl(getglobal, inner; init = Base.require(Main, root))
end

is_available(mod::Module, name::Symbol) =
    isdefined(mod, name) && (Base.isexported(mod, name) || Base.isexported(Core, name))
is_documented(mod::Module, name::Symbol) = Docs.hasdoc(mod, name) || (mod === Core && Docs.hasdoc(Base, name))

function survey()
    rows, undocumented = String[], String[]
    for line in eachline(joinpath(ROOT, "test", "data", "exported_names.txt"))
        startswith(line, '#') && continue
        path, names... = split(line)
        mod = find_module(path)
        present = mod === nothing ? [] : filter(name -> is_available(mod, Symbol(name)), names)
        absent = mod === nothing ? "all" : join(("`$name`" for name in setdiff(names, present)), ", ")
        isempty(absent) || push!(rows, "| `$path` | $absent |\n")
        append!(undocumented, "$path.$name" for name in present if !is_documented(mod, Symbol(name)))
    end
    return join(rows), undocumented
end

function (@main)(arguments)
    rows, undocumented = survey()
    page = read(PAGE, String)
    updated = first(split(page, TABLE_HEADER)) * TABLE_HEADER * rows
    "--check" in arguments || (write(PAGE, updated); page = updated)
    updated == page ||
        println(stderr, "docs/compatibility.md is out of date; run contrib/missing_names.jl. The table is now:\n", rows)
    isempty(undocumented) || println(stderr, "These have no docstring: ", join(undocumented, ' '))
    return updated == page && isempty(undocumented) ? 0 : 1
end
