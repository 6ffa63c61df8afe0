# Paths as text: taking them apart, putting them together and making them absolute.

export pwd, isabspath, splitdir, dirname, basename, joinpath, normpath, abspath

"`pwd()`: the working directory."
function pwd()
    path = ccall(:getcwd, Ptr{UInt8}, (Ptr{UInt8}, Csize_t), C_NULL, 0)
    path == C_NULL && throw(IOError("pwd(): $(Libc.strerror())", -Libc.errno()))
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
