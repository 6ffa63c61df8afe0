# Loading packages and their extensions, each once, from source.

export pathof, pkgdir, pkgversion, __precompile__
public require, get_extension, generating_output

# A `module` that is evaluated here becomes the root of its own tree.
module __toplevel__ end

const STANDARD_LIBRARY_UUIDS = Dict(
    "Base64" => "2a0f44e3-6c83-55bd-87e4-b1978d98bd5f", "CRC32c" => "8bf52ea8-c179-5cab-976a-9e18b702a9bc",
    "Dates" => "ade2ca70-3891-5945-98fb-dc099432e06a", "DelimitedFiles" => "8bb1440f-4735-579b-a4ab-409b98df4dab",
    "InteractiveUtils" => "b77e0a4c-d291-57a0-90e8-8db25a27a240", "Libdl" => "8f399da3-3557-5675-b5ff-fb832c97cbdb",
    "LinearAlgebra" => "37e2e46d-f89d-539d-b4ee-838fcccc9c8e", "Logging" => "56ddb016-857b-54e1-b83d-db4d58db5568",
    "Mmap" => "a63ad114-7e13-5084-954f-fe012c677804", "Printf" => "de0858da-6303-5e67-8744-51eddeeeb8d7",
    "Profile" => "9abbd945-dff8-562f-b5e8-e1ebf5ef1b79", "Random" => "9a3f8284-a2c9-5f02-9a11-845980a1fd5c",
    "SHA" => "ea8e919c-243c-51af-8825-aaa63cd721ce", "Serialization" => "9e88b42a-f829-5b0c-bbe9-9e923198166b",
    "Sockets" => "6462fe0b-24de-5631-8697-dd941f90decc", "SparseArrays" => "2f01184e-e22b-5df5-ae63-d93ebab69eaf",
    "Statistics" => "10745b16-79ce-11e8-11f9-7d13ad32a3b2", "TOML" => "fa267f1f-6049-4f14-aa54-33bafae1ed76",
    "Test" => "8dfed614-e22c-5e08-85e1-65c5234f0b40", "UUIDs" => "cf7118a7-6976-5b1a-9a39-7adc72f591a4",
    "Unicode" => "4ec0a83e-493e-50e2-b9ac-8f72acf5a8f5", "Markdown" => "d6f4376e-aef5-505a-96c1-9c027394607a",
    "Artifacts" => "56f22d72-fd6d-98f1-02f0-08ddc0907c33", "Distributed" => "8ba89e20-285c-5b6f-9357-94700520ee1b",
    "FileWatching" => "7b1f6079-737a-58dc-b8bc-7a2ca5c1b5ee", "Future" => "9fa8497b-333b-5362-9e8d-4d0656e87820",
    "Pkg" => "44cfe95a-1eb2-52ea-b672-e2afdf69b78f", "REPL" => "3fa0cd96-eef1-5676-8a61-b3b8758bbffb",
    "SharedArrays" => "1a1011a3-84de-559e-8e89-a11a2f7dc383", "StyledStrings" => "f489334b-da3d-4c2e-b8f0-e476e12c162b")

standard_library_id(name::String) =
    PkgId(haskey(STANDARD_LIBRARY_UUIDS, name) ? UUID(STANDARD_LIBRARY_UUIDS[name]) : nothing, name)

function standard_library(name::Union{String,Symbol})
    for library in standard_libraries()
        nameof(library) === Symbol(name) && return library
    end
    return nothing
end

# A package or an extension that is loaded, or is being loaded.
mutable struct Package
    const id::PkgId
    const file::String
    const project::TOML.Table         # empty if it has no project file; for an extension, that of its parent
    const parent::Union{Package,Nothing}  # of an extension
    mod::Union{Module,Nothing}        # set when loading has ended
end

const PACKAGES = Package[]
const loaded_modules = Dict{PkgId,Module}()
const loaded_modules_order = Module[]

# Pairs of a standard library and one that it imports.
const LIBRARY_USES = Pair{Module,Module}[]

# Each is called with the `PkgId` of a package that has just been loaded.
const package_callbacks = Any[]

# The extensions that wait for some of their triggers: their parents and their names.
const WAITING_EXTENSIONS = Tuple{Package,String}[]

loaded_modules_array() = Module[Core, Base, Main, loaded_modules_order...]

root_module(id::PkgId) =
    haskey(loaded_modules, id) ? loaded_modules[id] : only(mod for mod in loaded_modules_array() if PkgId(mod) == id)

root_module_exists(id::PkgId) = any(mod -> PkgId(mod) == id, loaded_modules_array())

module_in_progress(package::Package) = invokelatest(getglobal, __toplevel__, Symbol(package.id.name))::Module

function package_of(mod::Module)
    root = moduleroot(mod)
    index = findlast(package -> package.mod === root ||
                     (package.mod === nothing && package.id.name == String(nameof(root))), PACKAGES)
    return index === nothing ? nothing : PACKAGES[index]
end

function PkgId(mod::Module)
    package, name = package_of(mod), String(nameof(moduleroot(mod)))
    return package !== nothing ? package.id : standard_library(name) === moduleroot(mod) ? standard_library_id(name) :
        PkgId(name)
end

# A package without a UUID sees what the top level sees. Others see what their project file declares.
function identify_package(package::Package, name::String)
    package.id.name == name && return package.id
    package.parent !== nothing && package.parent.id.name == name && return package.parent.id
    package.id.uuid === nothing && return identify_package(name)
    for declared in (package.parent === nothing ? ("deps",) : ("deps", "weakdeps"))
        uuid = get(section(package.project, declared), name, nothing)
        uuid === nothing || return PkgId(UUID(uuid), name)
    end
    return nothing
end
identify_package(mod::Module, name::String) =
    (package = package_of(mod); package === nothing ? identify_package(name) : identify_package(package, name))

function identify_package(id::PkgId, name::String)
    file = id.uuid === nothing ? nothing : locate_package(id)
    return file === nothing ? identify_package(name) : identify_package(describe_package(id, file), name)
end

function describe_package(id::PkgId, file::String)
    project_file = project_file_of(file)
    return Package(id, file, project_file === nothing ? TOML.Table() : parsed_toml(project_file), nothing, nothing)
end

"`Base.require(into, name)` and `Base.require(id)` load a package, unless it is loaded already, and return its module."
function require(into::Module, name::Symbol)
    library = standard_library(name)
    if library !== nothing && LOADING_STANDARD_LIBRARY[]
        push!(LIBRARY_USES, moduleroot(into) => library)
        return library
    end
    library === nothing || return isempty(WAITING_EXTENSIONS) ? note_use(library) : finish_loading(note_use(library))
    name in (:Main, :Base, :Core) && return getglobal(Base, name)
    id = identify_package(into, String(name))
    id === nothing && throw_unknown_package(into, name)
    own = package_of(into)
    own !== nothing && own.id == id && return moduleroot(into)
    return require(id)
end

# Standard libraries are always there, but trigger extensions only once a program has asked for them.
function note_use(library::Module)
    library in loaded_modules_order && return library
    push!(loaded_modules_order, library)
    loaded_modules[PkgId(library)] = library
    for (user, used) in LIBRARY_USES
        user === library && note_use(used)
    end
    return library
end

# A task that asks for a package while another loads it waits for the whole module.
const PACKAGE_LOCKS = Lockable(Dict{PkgId,ReentrantLock}())

function require(id::PkgId)
    standard_library(id.name) === nothing || return require(Main, Symbol(id.name))
    return @lock lock(locks -> get!(ReentrantLock, locks, id), PACKAGE_LOCKS) load_once(id)
end

function load_once(id::PkgId)
    haskey(loaded_modules, id) && return loaded_modules[id]
    index = findfirst(package -> package.id == id, PACKAGES)
    index === nothing || return module_in_progress(PACKAGES[index])
    file = locate_package(id)
    file === nothing &&
        throw_argument_error("Package ", repr("text/plain", id), " is required but does not seem to be installed:\n",
                                             " - Run `Pkg.instantiate()` in Julia to install all recorded dependencies.",
                             broken_path_note(id))
    package = describe_package(id, file)
    mod = load_package(package)
    append!(WAITING_EXTENSIONS,
            (package, name) for name in sort!(collect(keys(section(package.project, "extensions")))))
    return finish_loading(mod)
end

@noinline function throw_unknown_package(into::Module, name::Symbol)
    package = package_of(into)
    if package !== nothing && package.id.uuid !== nothing
        throw_argument_error("Package ", package.id.name, " does not have ", name, " in its dependencies:\n",
                             "- Add it to the `[deps]` section of the package's project file.")
    end
    scope = findfirst(mod -> isdefined(mod, name) && getglobal(mod, name) isa Module, (into, parentmodule(into)))
    nearest = nearest_spelling(String(name), String[String(nameof(library)) for library in standard_libraries()])
    throw_argument_error("Package ", name, " not found in current path",
                         scope === nothing ? "." : ", maybe you meant `import/using $("."^scope)$name`.",
                         nearest === nothing ? "" : " Did you mean $nearest?",
                         "\n- These environments were searched: ", join(load_path(), ", "),
                         "\n- To install it, run `import Pkg; Pkg.add(\"", name, "\")` in Julia.")
end

# Under `@time_imports`: for it and for each package that is loading, the nanoseconds of the loads inside.
const IMPORT_TIMES = UInt64[]

function load_package(package::Package)
    isempty(IMPORT_TIMES) && return evaluate_package(package)
    started = time_ns()
    push!(IMPORT_TIMES, 0)
    try
        mod = evaluate_package(package)
        own_time = time_ns() - started - IMPORT_TIMES[end]
        println(lpad(round(own_time / 1e6; digits = 1), 9), " ms  ", package.id.name)
        return mod
    finally
        pop!(IMPORT_TIMES)
        IMPORT_TIMES[end] += time_ns() - started
    end
end

function evaluate_package(package::Package)
    name = Symbol(package.id.name)
    earlier = invokelatest(isdefinedglobal, __toplevel__, name) ? module_in_progress(package) : nothing
    push!(PACKAGES, package)
    try
        include(__toplevel__, package.file)
        invokelatest(isdefinedglobal, __toplevel__, name) && module_in_progress(package) !== earlier ||
            error("package `", name, "` did not define the expected module `", name,
                  "`, check for typos in package module name")
    catch
        filter!(other -> other !== package, PACKAGES)
        rethrow()
    end
    package.mod = loaded_modules[package.id] = module_in_progress(package)
    push!(loaded_modules_order, package.mod)
    foreach(callback -> invokelatest(callback, package.id), package_callbacks)
    return package.mod
end

function is_triggered((parent, name)::Tuple{Package,String})
    triggers = parent.project["extensions"][name]
    is_loaded(trigger::String) = any(mod -> String(nameof(mod)) == trigger, loaded_modules_order)
    return triggers isa String ? is_loaded(triggers) : all(is_loaded, triggers)
end

# Loads the extensions whose triggers are now all loaded, and returns `mod`.
function finish_loading(mod::Module)
    while (index = findfirst(is_triggered, WAITING_EXTENSIONS)) !== nothing
        parent, name = popat!(WAITING_EXTENSIONS, index)
        file = first_file(joinpath(dirname(dirname(parent.file)), "ext"), (name * ".jl", joinpath(name, name * ".jl")))
        file === nothing && error("the extension ", name, " of ", parent.id.name, " has no file in its `ext` folder")
        uuid = parent.id.uuid === nothing ? nothing : UUID(parent.id.uuid.value ⊻ hash(name))
        load_package(Package(PkgId(uuid, name), file, parent.project, parent, nothing))
    end
    return mod
end

"`Base.get_extension(parent, name)` is the module of a package's extension, or `nothing` if that is not loaded."
function get_extension(parent::Module, name::Symbol)
    index = findfirst(package -> package.parent !== nothing && package.parent.mod === parent &&
                      package.id.name == String(name), PACKAGES)
    return index === nothing ? nothing : PACKAGES[index].mod
end

"`pathof(mod)` is the file from which the package of `mod` was loaded, or `nothing`."
function pathof(mod::Module)
    root, package = moduleroot(mod), package_of(mod)
    standard_library(nameof(root)) === root && return folder_entry(stdlib_folder(), String(nameof(root)))
    return package === nothing ? nothing : package.file
end

"`pkgdir(mod, parts...)` is the folder of the package that `mod` belongs to, joined with `parts`, or `nothing`."
function pkgdir(mod::Module, parts::AbstractString...)
    package = package_of(mod)
    file = package === nothing ? pathof(mod) : something(package.parent, package).file
    return file === nothing ? nothing : joinpath(dirname(dirname(file)), parts...)
end

"`pkgversion(mod)` is the version of the package that `mod` belongs to, or `nothing`."
function pkgversion(mod::Module)
    package = package_of(mod)
    return package === nothing || !haskey(package.project, "version") ? nothing :
        VersionNumber(package.project["version"])
end

"""
`__precompile__(allowed)` says whether a package may be cached. Packages are always loaded from source, so it does
nothing.
"""
__precompile__(allowed::Bool = true) = nothing

"`Base.isprecompiled(id)` says whether a package loads from a cache, as only the standard libraries do."
isprecompiled(id::PkgId; ignore_loaded::Bool = false) = standard_library(id.name) !== nothing

"`Base.generating_output()` says whether a package cache is being built, which is never so."
generating_output(incremental::Union{Bool,Nothing} = nothing) = false
