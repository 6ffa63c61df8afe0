# The environment variables of the process, as a dictionary.

export ENV, withenv
public get_bool_env

struct EnvDict <: AbstractDict{String,String} end

"`ENV`: the environment variables, as a dictionary from strings to strings."
const ENV = EnvDict()

function get(::EnvDict, name::AbstractString, default)
    value = ccall(:getenv, Cstring, (Cstring,), name)
    return value == C_NULL ? default : unsafe_string(value)
end
get(default::Callable, ::EnvDict, name::AbstractString) = @something get(ENV, name, nothing) Some(default())
getindex(::EnvDict, name::AbstractString) = @something get(ENV, name, nothing) throw(KeyError(name))
haskey(::EnvDict, name::AbstractString) = get(ENV, name, nothing) !== nothing

function setindex!(::EnvDict, value, name::AbstractString)
    systemerror("setenv", ccall(:setenv, Cint, (Cstring, Cstring, Cint), name, string(value), 1) != 0)
    return ENV
end

function delete!(::EnvDict, name::AbstractString)
    systemerror("unsetenv", ccall(:unsetenv, Cint, (Cstring,), name) != 0)
    return ENV
end

pop!(::EnvDict, name::AbstractString) = (value = ENV[name]; delete!(ENV, name); value)
pop!(::EnvDict, name::AbstractString, default) = haskey(ENV, name) ? pop!(ENV, name) : default
copy(::EnvDict) = Dict{String,String}(ENV)

function iterate(::EnvDict, i::Int = 1)
    entries = unsafe_load(cglobal(:environ, Ptr{Ptr{UInt8}}))
    while entries != C_NULL && (entry = unsafe_load(entries, i)) != C_NULL
        i += 1
        parts = split(unsafe_string(entry), '='; limit = 2)
        length(parts) == 2 && return Pair{String,String}(parts[1], parts[2]), i
    end
    return nothing
end
length(::EnvDict) = count(Returns(true), ENV)

function show(io::IO, ::EnvDict)
    for (name, value) in ENV
        println(io, name, '=', value)
    end
end

set_or_delete_variable(name::AbstractString, value) =
    value === nothing ? delete!(ENV, name) : setindex!(ENV, value, name)

"`withenv(f, name => value...)`: call `f` with some variables set, or unset for `nothing`, and then restore them."
function withenv(f, settings::Pair{<:AbstractString}...)
    saved = Any[name => get(ENV, name, nothing) for (name, _) in settings]
    try
        foreach(setting -> set_or_delete_variable(setting...), settings)
        return f()
    finally
        foreach(setting -> set_or_delete_variable(setting...), saved)
    end
end

"`Base.get_bool_env(name, default; throw = false)`: a variable read as a yes or a no; `nothing` if it is neither."
function get_bool_env(name::String, default::Bool; throw::Bool = false)
    value = lowercase(get(ENV, name, ""))
    isempty(value) && return default
    value in ("t", "true", "y", "yes", "1") && return true
    value in ("f", "false", "n", "no", "0") && return false
    throw &&
        throw_argument_error("Value for environment variable `$name` could not be parsed as Boolean: ", repr(value))
    return nothing
end
