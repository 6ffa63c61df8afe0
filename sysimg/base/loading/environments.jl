# Environments: the projects and folders in which packages are looked for, and the depots that hold installed ones.

export LOAD_PATH, DEPOT_PATH
public active_project, load_path, identify_package, locate_package, PkgId

const DEFAULT_LOAD_PATH = ("@", "@v#.#", "@stdlib")

"`LOAD_PATH` lists the environments in which `using` and `import` look for packages."
const LOAD_PATH = String[DEFAULT_LOAD_PATH...]

"`DEPOT_PATH` lists the folders that hold installed packages and named environments."
const DEPOT_PATH = String[]

bundled_depot() = string(Sys.BINDIR, "/../lib/juliet")
stdlib_folder() = normpath(bundled_depot(), "sysimg", "stdlib")

function environment_variable(name::String)
    value = ccall(:getenv, Ptr{UInt8}, (Ptr{UInt8},), name)
    return value == C_NULL ? nothing : unsafe_string(value)
end

# In either variable an empty entry stands for the defaults.
function init_search_paths()
    entries = environment_variable("JULIA_LOAD_PATH")
    if entries !== nothing
        empty!(LOAD_PATH)
        isempty(entries) ||
            foreach(entry -> union!(LOAD_PATH, isempty(entry) ? DEFAULT_LOAD_PATH : (entry,)), split(entries, ':'))
    end
    depots = environment_variable("JULIA_DEPOT_PATH")
    own = string(something(environment_variable("HOME"), ""), "/.julia")
    empty!(DEPOT_PATH)
    depots === nothing && return push!(DEPOT_PATH, own)
    for (i, depot) in enumerate(isempty(depots) ? () : split(depots, ':'))
        union!(DEPOT_PATH, !isempty(depot) ? (expanduser(depot),) : i == 1 ? (own,) : (normpath(bundled_depot()),))
    end
    return DEPOT_PATH
end

"`PkgId([uuid,] name)` identifies a package; `PkgId(mod)` is the package that a module belongs to."
struct PkgId
    uuid::Union{UUID,Nothing}
    name::String
end
PkgId(name::AbstractString) = PkgId(nothing, name)
show(io::IO, ::MIME{Symbol("text/plain")}, id::PkgId) = print(io, id.name, " [", something(id.uuid, "top-level"), "]")

const project_names = ("JuliaProject.toml", "Project.toml")
const manifest_names = ("JuliaManifest-v1.12.toml", "Manifest-v1.12.toml", "JuliaManifest.toml", "Manifest.toml")

# Each file's contents, with the time and size that it had when it was read.
const TOMLCache = Dict{String,Tuple{Tuple{Float64,Int},TOML.Table}}
const TOML_CACHE = TOMLCache()

function parsed_toml(path::AbstractString, cache::TOMLCache = TOML_CACHE)
    stamp = (mtime(path), Int(filesize(path)))
    cached = get(cache, path, nothing)
    cached !== nothing && cached[1] == stamp && return cached[2]
    contents = TOML.parse(read(path, String); file = String(path))
    cache[path] = (stamp, contents)
    return contents
end

section(table::TOML.Table, name::String) = get(TOML.Table, table, name)::TOML.Table

function first_file(folder::AbstractString, names::Tuple)
    index = findfirst(name -> isfile(joinpath(folder, name)), names)
    return index === nothing ? nothing : joinpath(folder, names[index])
end

# The project file of an environment; or else whether it is a plain folder of packages.
env_project_file(env::AbstractString) =
    isdir(env) ? something(first_file(env, project_names), true) : basename(env) in project_names && isfile(env) &&
        String(env)

# The nearest project file in `folder` or above it, but not above the home folder.
function current_project(folder::AbstractString = pwd())
    found = first_file(folder, project_names)
    (found !== nothing || folder == homedir() || dirname(folder) == folder) && return found
    return current_project(dirname(folder))
end

const ACTIVE_PROJECT = RefValue{Union{String,Nothing}}(nothing)
set_active_project(path::Union{AbstractString,Nothing}) = ACTIVE_PROJECT[] = path

# The project that the command line or `JULIA_PROJECT` chose, as an entry of `LOAD_PATH`. A relative path is fixed
# at the start, before the program can change its folder.
function choose_project(option::Union{String,Nothing})
    chosen = option === nothing ? environment_variable("JULIA_PROJECT") : option
    ACTIVE_PROJECT[] = chosen === nothing || isempty(chosen) ? nothing :
                       chosen == "@." ? current_project() : startswith(chosen, '@') ? chosen :
                       abspath(expanduser(chosen))
    return nothing
end

# The project file or folder that an entry of `LOAD_PATH` stands for, or `nothing`.
function load_path_expand(entry::AbstractString)
    entry == "@" && return active_project(false)
    entry == "@." && return current_project()
    entry == "@stdlib" && return stdlib_folder()
    entry == "@temp" && return mktempdir()
    startswith(entry, "@script") && return current_project(normpath(dirname(abspath(PROGRAM_FILE)) * entry[8:end]))
    if startswith(entry, '@')
        name = foldl((text, part) -> replace(text, '#' => part; count = 1),
                     (VERSION.major, VERSION.minor, VERSION.patch); init = entry[2:end])
        folders = String[joinpath(depot, "environments", name) for depot in DEPOT_PATH]
        isempty(folders) && return nothing
        folder = folders[something(findfirst(isdir, folders), 1)]
        return something(first_file(folder, project_names), joinpath(folder, "Project.toml"))
    end
    path = abspath(entry)
    return isdir(path) ? something(first_file(path, project_names), path) : path
end

"`Base.active_project()` is the path of the active project's file, or `nothing`."
function active_project(search_load_path::Bool = true)
    if ACTIVE_PROJECT[] !== nothing && ACTIVE_PROJECT[] != "@"
        path = load_path_expand(ACTIVE_PROJECT[])
        path === nothing || return basename(path) in project_names || isfile(path) ? path :
            joinpath(path, "Project.toml")
    end
    search_load_path || return nothing
    for entry in LOAD_PATH
        path = entry == "@" ? nothing : load_path_expand(entry)
        path !== nothing && basename(path) in project_names && return path
    end
    return nothing
end

"`Base.load_path()` is `LOAD_PATH` with each entry expanded to a path."
load_path() = unique(String[path for path in map(load_path_expand, LOAD_PATH) if path !== nothing])

optional_uuid(table::TOML.Table) = haskey(table, "uuid") ? UUID(table["uuid"]::String) : nothing

function manifest_file(project_file::String)
    named = get(parsed_toml(project_file), "manifest", nothing)
    own = named === nothing ? first_file(dirname(project_file), manifest_names) : normpath(dirname(project_file), named)
    own !== nothing && isfile(own) && return own
    workspace = enclosing_workspace(project_file)
    return workspace === nothing ? nothing : manifest_file(workspace)
end

# The project whose `[workspace]` lists this one, and so holds its manifest.
function enclosing_workspace(project_file::String)
    folder = dirname(project_file)
    outer = dirname(folder) == folder ? nothing : current_project(dirname(folder))
    outer === nothing && return nothing
    members = get(section(parsed_toml(outer), "workspace"), "projects", String[])
    return any(member -> rstrip(normpath(dirname(outer), member), '/') == folder, members) ? outer : nothing
end

# The entries that a manifest has under a name. Manifests of the first format have no `deps` table around them.
function manifest_entries(file::String, name::String)
    manifest = parsed_toml(file)
    return get(haskey(manifest, "manifest_format") ? section(manifest, "deps") : manifest, name, ())
end

# The source file of a package in a plain folder of packages.
function folder_entry(folder::String, name::String)
    return first_file(folder,
                      (name * ".jl", joinpath(name, "src", name * ".jl"), joinpath(name * ".jl", "src", name * ".jl")))
end

project_file_of(entry_file::String) =
    basename(dirname(entry_file)) == "src" ? first_file(dirname(dirname(entry_file)), project_names) : nothing

function identify_in(env::String, name::String)
    env == stdlib_folder() && return standard_library(name) === nothing ? nothing : standard_library_id(name)
    if isdir(env)
        entry = @something folder_entry(env, name) return nothing
        project_file = project_file_of(entry)
        return PkgId(project_file === nothing ? nothing : optional_uuid(parsed_toml(project_file)), name)
    end
    isfile(env) || return nothing
    project = parsed_toml(env)
    get(project, "name", nothing) == name && return PkgId(optional_uuid(project), name)
    return haskey(section(project, "deps"), name) ? PkgId(UUID(project["deps"][name]::String), name) : nothing
end

"`Base.identify_package([where,] name)` is the `PkgId` that a name means at top level or in a package, or `nothing`."
function identify_package(name::String)
    for env in load_path()
        id = identify_in(env, name)
        id === nothing || return id
    end
    return nothing
end

const SLUG_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

# The name of the folder in which a depot keeps one version of a package.
function version_slug(uuid::UUID, tree_hash::String, size::Int = 5)
    checksum = _crc32c(hex2bytes(tree_hash), _crc32c(ntuple(i -> (uuid.value >> (8i - 8)) % UInt8, 16)))
    return join(SLUG_DIGITS[digit+1] for digit in digits(checksum; base = 62, pad = size)[1:size])
end

function source_file_in(path::String, table::TOML.Table, name::String)
    file = isfile(path) ? path : normpath(path, get(table, "entryfile", joinpath("src", name * ".jl"))::String)
    return isfile(file) ? file : nothing
end

function locate_in(env::String, id::PkgId)
    isdir(env) && return identify_in(env, id.name) == id ? folder_entry(env, id.name) : nothing
    isfile(env) || return nothing
    project = parsed_toml(env)
    get(project, "name", nothing) == id.name && optional_uuid(project) == id.uuid &&
        return source_file_in(dirname(env), project, id.name)
    manifest = manifest_file(env)
    for entry in (manifest === nothing ? () : manifest_entries(manifest, id.name))
        optional_uuid(entry) == id.uuid || continue
        haskey(entry, "path") && return source_file_in(normpath(dirname(manifest), entry["path"]), entry, id.name)
        haskey(entry, "git-tree-sha1") || continue
        for size in (5, 4), depot in DEPOT_PATH
            folder = abspath(depot, "packages", id.name, version_slug(id.uuid, entry["git-tree-sha1"], size))
            isdir(folder) && return source_file_in(folder, entry, id.name)
        end
    end
    source = get(section(section(project, "sources"), id.name), "path", nothing)
    return source === nothing ? nothing : source_file_in(normpath(dirname(env), source), TOML.Table(), id.name)
end

# What to add to the error about a package that was not found, if a manifest gives a path for it.
function broken_path_note(id::PkgId)
    for env in filter(isfile, load_path())
        manifest = @something manifest_file(env) continue
        for entry in manifest_entries(manifest, id.name)
            optional_uuid(entry) == id.uuid && haskey(entry, "path") &&
                return "\n - $manifest gives the path $(repr(entry["path"])), where the package is not."
        end
    end
    return ""
end

"`Base.locate_package(id)` is the path of the file that loads a package, or `nothing`."
function locate_package(id::PkgId)
    for env in load_path()
        file = locate_in(env, id)
        file === nothing || return file
    end
    return nothing
end

function find_package(name::String)
    id = identify_package(name)
    return id === nothing ? nothing : locate_package(id)
end
