# Paths as text: taking them apart, putting them together and making them absolute.

export pwd, isabspath, isdirpath, splitdir, splitdrive, splitext, splitpath, dirname, basename, joinpath, normpath,
       abspath, relpath, homedir, expanduser, contractuser

"`pwd()`: the working directory."
function pwd()
    path = ccall(:getcwd, Ptr{UInt8}, (Ptr{UInt8}, Csize_t), C_NULL, 0)
    path == C_NULL && throw_io_error("pwd()", Libc.errno())
    text = unsafe_string(path)
    Libc.free(path)
    return text
end

"`isabspath(path)`: whether a path starts at the root."
isabspath(path::AbstractString) = startswith(path, '/')

"`splitdir(path)`: the directory and the last name of a path."
function splitdir(text::AbstractString)
    path = String(text)
    slash = findlast('/', path)
    slash === nothing && return "", path
    directory = rstrip(unit_slice(path, 1, slash), '/')
    return isempty(directory) ? "/" : String(directory), String(unit_slice(path, slash + 1, ncodeunits(path) + 1))
end

"`dirname(path)`: a path without its last name."
dirname(path::AbstractString) = splitdir(path)[1]
"`basename(path)`: the last name of a path."
basename(path::AbstractString) = splitdir(path)[2]

"`joinpath(parts...)`: the parts with separators between them; an absolute part starts the path afresh."
joinpath(parts::AbstractString...) = joinpath(parts)
function joinpath(parts::Union{Tuple,AbstractVector})
    isempty(parts) && throw(ArgumentError("collection of paths must be non-empty"))
    path = ""
    for part in parts
        part isa AbstractString || throw(ArgumentError("path component is not a string: $(repr(part))"))
        path = isabspath(part) ? String(part) : isempty(path) || endswith(path, '/') ? path * part :
            string(path, '/', part)
    end
    return path
end

"`normpath(parts...)`: the joined path without `.`, repeated separators, or `..` after a name."
normpath(parts::AbstractString...) = normpath(joinpath(parts))
function normpath(text::AbstractString)
    path = String(text)
    absolute, names, is_directory = isabspath(path), SubString{String}[], false
    for name in eachsplit(path, '/')
        is_directory = isempty(name) || name == "." || name == ".."
        if name == ".." && !isempty(names) && names[end] != ".."
            pop!(names)
        elseif !is_directory || (name == ".." && !absolute)
            push!(names, name)
        end
    end
    isempty(names) && return absolute ? "/" : "."
    return string(absolute ? "/" : "", join(names, '/'), is_directory && names[end] != ".." ? "/" : "")
end

"`abspath(parts...)`: the joined path, made absolute from the working directory and normalised."
abspath(parts::AbstractString...) = abspath(joinpath(parts))
abspath(path::AbstractString) = normpath(isabspath(path) ? path : joinpath(pwd(), path))

"`isdirpath(path)`: whether the form of a path shows that it names a directory."
isdirpath(path::AbstractString) = basename(path) in ("", ".", "..")

"`splitdrive(path)`: the drive, which is always empty on Linux, and the rest of a path."
splitdrive(path::AbstractString) = "", String(path)

"`splitext(path)`: a path without the extension of its last name, and that extension with its dot."
function splitext(text::AbstractString)
    path = String(text)
    dot = findlast('.', path)
    has_extension = dot !== nothing && dot > something(findlast('/', path), 0) + 1
    return has_extension ? (String(unit_slice(path, 1, dot)), path[dot:end]) : (path, "")
end

"`splitpath(path)`: the names in a path, after the root if it is absolute."
function splitpath(path::AbstractString)
    names = String[name for name in eachsplit(path, '/'; keepempty = false)]
    return isabspath(path) ? pushfirst!(names, "/") : isempty(names) ? [""] : names
end

"`relpath(path, start = \".\")`: the way from the directory `start` to `path`."
function relpath(path::AbstractString, start::AbstractString = ".")
    isempty(path) && throw(ArgumentError("`path` must be non-empty"))
    isempty(start) && throw(ArgumentError("`startpath` must be non-empty"))
    to, from = splitpath(abspath(path)), splitpath(abspath(start))
    shared = 0
    while shared < min(length(to), length(from)) && to[shared + 1] == from[shared + 1]
        shared += 1
    end
    steps = append!(fill("..", length(from) - shared), to[(shared + 1):end])
    return isempty(steps) ? "." : join(steps, '/')
end

# A text field of this user's entry in the password database, by its position in `struct passwd`.
function account_field(position::Int)
    entry = ccall(:getpwuid, Ptr{Ptr{UInt8}}, (Cuint,), Libc.geteuid())
    entry == C_NULL && throw_io_error("getpwuid()", Libc.ENOENT)
    return unsafe_string(unsafe_load(entry, position))
end
const ACCOUNT_NAME, ACCOUNT_HOME = 1, 5

"`homedir()`: the user's home directory."
homedir() = (home = get(ENV, "HOME", ""); isempty(home) ? account_field(ACCOUNT_HOME) : home)

"`expanduser(path)`: a path with a leading `~` replaced by the home directory."
function expanduser(path::AbstractString)
    startswith(path, '~') || return path
    path == "~" || startswith(path, "~/") || throw(ArgumentError("~user tilde expansion not yet implemented"))
    return homedir() * SubString(path, 2)
end

"`contractuser(path)`: a path with a leading home directory replaced by `~`."
function contractuser(path::AbstractString)
    home = rstrip(homedir(), '/')
    return path == home || startswith(path, home * '/') ? '~' * chopprefix(path, home) : path
end
