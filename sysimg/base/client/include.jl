# Evaluating source files and source text.

export include_string, evalfile, include_dependency, @__FILE__, @__DIR__
public include, source_path, source_dir

"`Base.source_path(default = \"\")`: the file that this task is including."
source_path(default::Union{AbstractString,Nothing} = "") =
    (path = get(task_local_storage(), :SOURCE_PATH, nothing); path === nothing ? default : path::String)
"`Base.source_dir()`: the folder of the file that this task is including, or else the working directory."
source_dir() = (path = source_path(nothing); path === nothing ? pwd() : dirname(path))

"`include_string([transform,] module, code, filename = \"string\")`: evaluate source text; return the last value."
include_string(mod::Module, code::AbstractString, filename::AbstractString = "string") =
    ccall(:juliet_include, Any, (Any, Any, Any), mod, String(code), String(filename))

function include_string(transform::Function, mod::Module, code::AbstractString, filename::AbstractString = "string")
    location, result = LineNumberNode(1, Symbol(filename)), nothing
    for statement in Meta.parseall(code; filename).args
        statement isa LineNumberNode && (location = statement; continue)
        try
            isexpr(statement, (:error, :incomplete)) && throw(statement.args[1])
            result = Core.eval(mod, Expr(:toplevel, location, invokelatest(transform, statement)))
        catch e
            rethrow(LoadError(filename, location.line, e))
        end
    end
    return result
end

"`include([transform,] path)`, `Base.include([transform,] module, path)`: evaluate a file; return the last value."
include(mod::Module, path::AbstractString) = include(identity, mod, path)

function include(@nospecialize(transform::Function), mod::Module, path::AbstractString)
    storage, outer = task_local_storage(), source_path(nothing)
    file = outer === nothing ? abspath(path) : normpath(dirname(outer), path)
    code = read(file, String)
    storage[:SOURCE_PATH] = file
    try
        return transform === identity ? include_string(mod, code, file) : include_string(transform, mod, code, file)
    finally
        outer === nothing ? delete!(storage, :SOURCE_PATH) : (storage[:SOURCE_PATH] = outer)
    end
end

"`evalfile(path, arguments = String[])`: evaluate a file in a fresh module that has its own `ARGS`."
function evalfile(path::AbstractString, arguments::Vector = String[])
    mod = Module(:__anon__)
    Core.eval(mod, :(const ARGS = $(String[argument for argument in arguments])))
    return include(mod, path)
end

"`include_dependency(path)`: declare that a module reads a file. Nothing is cached per module, so this does nothing."
include_dependency(path::AbstractString; track_content::Bool = true) = nothing

"`@__FILE__`: the path of the file that holds this macro call."
macro __FILE__()
    return __source__.file === nothing ? nothing : String(__source__.file)
end

"`@__DIR__`: the absolute path of the folder of the file that holds this macro call."
macro __DIR__()
    __source__.file === nothing && return nothing
    directory = dirname(String(__source__.file))
    return isempty(directory) ? pwd() : abspath(directory)
end

const IncludeInto = Core.IncludeInto
(into::IncludeInto)(path::AbstractString) =
    LOADING_STANDARD_LIBRARY[] ? include_library_file(into.m, path) : include(into.m, path)
(into::IncludeInto)(transform::Function, path::AbstractString) = include(transform, into.m, path)
