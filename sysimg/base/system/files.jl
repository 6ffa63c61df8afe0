# Making, listing, copying, moving and removing files and directories.

export cd, mkdir, mkpath, rm, cp, mv, touch, readdir, walkdir, realpath, readlink, symlink, hardlink, chmod, chown

"`cd([f,] directory = homedir())`: change the working directory; with `f`, only while that runs."
cd(directory::AbstractString = homedir()) =
    (check_call(ccall(:chdir, Cint, (Cstring,), directory), "cd", directory); nothing)

function cd(f::Function, directory::AbstractString = homedir())
    # A descriptor finds the way back even if the directory is renamed meanwhile.
    origin = check_call(open_descriptor(".", O_PATH | O_CLOEXEC), "open", ".")
    try
        cd(directory)
        return f()
    finally
        ccall(:fchdir, Cint, (Cint,), origin)
        close_descriptor(origin)
    end
end

"`mkdir(path; mode = 0o777)`: make a directory, and return its path."
function mkdir(path::AbstractString; mode::Integer = 0o777)
    0 <= mode <= 0o777 || throw(ArgumentError("Mode must be between 0 and 511 = 0o777"))
    if ccall(:mkdir, Cint, (Cstring, Cmode_t), path, mode) < 0
        errno = Libc.errno()
        throw_io_error("mkdir($(repr(path)); mode=0o$(string(mode; base = 8)))", errno)
    end
    return path
end

"`mkpath(path; mode = 0o777)`: make a directory and those above it, unless they exist."
function mkpath(path::AbstractString; mode::Integer = 0o777)
    directory = isempty(basename(path)) ? dirname(path) : path
    (isempty(directory) || isdir(directory)) && return path
    mkpath(dirname(directory); mode)
    try
        mkdir(directory; mode)
    catch
        # Another process may have made it just now.
        isdir(directory) || rethrow()
    end
    return path
end

"`rm(path; force = false, recursive = false)`: remove a file or directory. With `force`, it need not exist."
function rm(path::AbstractString; force::Bool = false, recursive::Bool = false)
    is_directory = isdir(lstat(path))
    is_directory && recursive && foreach(entry -> rm(entry; force, recursive), readdir(path; join = true, sort = false))
    status = is_directory ? ccall(:rmdir, Cint, (Cstring,), path) : ccall(:unlink, Cint, (Cstring,), path)
    force && status < 0 && Libc.errno() == Libc.ENOENT || check_call(status, is_directory ? "rm" : "unlink", path)
    return nothing
end

# Makes way for a copy or a move, without ever destroying the source.
function clear_destination(source::AbstractString, destination::AbstractString, force::Bool, action::String)
    ispath(lstat(destination)) || return
    force ||
        throw(ArgumentError("'$destination' exists. `force=true` is required to remove '$destination' before $action."))
    check_call(ispath(lstat(source)) ? 0 : -1, "stat", source)
    samefile(source, destination) &&
        throw(ArgumentError("'src' and 'dst' refer to the same file/dir. This is not supported."))
    isdir(lstat(destination)) && is_inside(source, destination) &&
        throw(ArgumentError("'$source' is inside '$destination', which would be removed before $action."))
    rm(destination; recursive = true)
end

is_inside(path::AbstractString, directory::AbstractString) =
    startswith(joinpath(realpath(dirname(rstrip(abspath(path), '/'))), ""), joinpath(realpath(directory), ""))

function copy_file(source::AbstractString, destination::AbstractString)
    input = fdio(check_call(open_descriptor(String(source), O_RDONLY | O_CLOEXEC), "open", source), true)
    try
        open(output -> write(output, input), destination, "w")
        chmod(destination, filemode(input) & 0o7777)
    finally
        close(input)
    end
end

"`cp(source, destination; force = false, follow_symlinks = false)`: copy a file, link or whole directory."
function cp(source::AbstractString, destination::AbstractString; force::Bool = false, follow_symlinks::Bool = false)
    clear_destination(source, destination, force, "copying")
    if !follow_symlinks && islink(source)
        symlink(readlink(source), destination)
    elseif isdir(source)
        is_inside(destination, source) && throw(ArgumentError("cannot copy '$source' into itself"))
        mkdir(destination)
        foreach(name -> cp(joinpath(source, name), joinpath(destination, name); follow_symlinks), readdir(source))
    else
        copy_file(source, destination)
    end
    return destination
end

function rename(source::AbstractString, destination::AbstractString)
    check_call(ccall(:rename, Cint, (Cstring, Cstring), source, destination), "rename", source, destination)
    return destination
end

const EXDEV = 18

"`mv(source, destination; force = false)`: move a file, link or directory."
function mv(source::AbstractString, destination::AbstractString; force::Bool = false)
    # Renaming replaces one file by another in a single step.
    force && isfile(source) && isfile(destination) && !samefile(source, destination) ||
        clear_destination(source, destination, force, "moving")
    try
        rename(source, destination)
    catch e
        e isa IOError && e.code == -EXDEV || rethrow()
        cp(source, destination; force)
        rm(source; recursive = true)
    end
    return destination
end

const AT_FDCWD = -100

"`touch(path)`: set a file's times to now, making it if it does not exist."
function touch(path::AbstractString)
    ispath(path) ||
        close_descriptor(check_call(open_descriptor(String(path), O_WRONLY | O_CREAT | O_CLOEXEC), "open", path))
    check_call(ccall(:utimensat, Cint, (Cint, Cstring, Ptr{Cvoid}, Cint), AT_FDCWD, path, C_NULL, 0), "touch", path)
    return path
end

const DIRENT_NAME_OFFSET = 19

"`readdir(directory = pwd(); join = false, sort = true)`: the names in a directory, or with `join` their paths."
function readdir(directory::AbstractString; join::Bool = false, sort::Bool = true)
    handle = ccall(:opendir, Ptr{Cvoid}, (Cstring,), directory)
    handle == C_NULL && check_call(-1, "readdir", directory)
    names = String[]
    while (entry = ccall(:readdir, Ptr{UInt8}, (Ptr{Cvoid},), handle)) != C_NULL
        name = unsafe_string(entry + DIRENT_NAME_OFFSET)
        name == "." || name == ".." || push!(names, join ? joinpath(directory, name) : name)
    end
    ccall(:closedir, Cint, (Ptr{Cvoid},), handle)
    return sort ? sort!(names) : names
end
readdir(; join::Bool = false, sort::Bool = true) = readdir(join ? pwd() : "."; join, sort)

const DirectoryListing = Tuple{String,Vector{String},Vector{String}}

# Reads each directory only when it is reached, so that a loop may remove subdirectories from a listing to skip them.
struct DirectoryWalk
    topdown::Bool
    follow_symlinks::Bool
    onerror::Any
    unopened::Vector{String}  # the root, until the walk starts
    trail::Vector{Pair{DirectoryListing,Int}}  # the directories being walked, and the next subdirectory of each
end

"`walkdir(root = pwd(); topdown = true, follow_symlinks = false, onerror = throw)`: iterate over `(path, dirs, files)`."
walkdir(root::AbstractString = pwd(); topdown::Bool = true, follow_symlinks::Bool = false, onerror = throw) =
    DirectoryWalk(topdown, follow_symlinks, onerror, [String(root)], Pair{DirectoryListing,Int}[])

function list_directory(walk::DirectoryWalk, path::String)
    directories, files = String[], String[]
    try
        for name in readdir(path)
            push!(isdir(walk.follow_symlinks ? stat(path, name) : lstat(path, name)) ? directories : files, name)
        end
    catch e
        e isa IOError || rethrow()
        walk.onerror(e)
        return nothing
    end
    return path, directories, files
end

function iterate(walk::DirectoryWalk, state = nothing)
    while !isempty(walk.unopened) || !isempty(walk.trail)
        if isempty(walk.unopened)
            listing, next = pop!(walk.trail)
            next > length(listing[2]) && (walk.topdown ? continue : return listing, nothing)
            push!(walk.trail, listing => next + 1)
            push!(walk.unopened, joinpath(listing[1], listing[2][next]))
        end
        listing = list_directory(walk, pop!(walk.unopened))
        listing === nothing && continue
        push!(walk.trail, listing => 1)
        walk.topdown && return listing, nothing
    end
    return nothing
end
eltype(::Type{DirectoryWalk}) = DirectoryListing
IteratorSize(::Type{DirectoryWalk}) = SizeUnknown()
take!(walk::DirectoryWalk) = first(walk)

"`realpath(path)`: the absolute path of an existing file, with all symbolic links resolved."
function realpath(path::AbstractString)
    resolved = ccall(:realpath, Ptr{UInt8}, (Cstring, Ptr{UInt8}), path, C_NULL)
    resolved == C_NULL && check_call(-1, "realpath", path)
    text = unsafe_string(resolved)
    Libc.free(resolved)
    return text
end

const PATH_MAX = 4096

"`readlink(path)`: what a symbolic link points to."
function readlink(path::AbstractString)
    bytes = Vector{UInt8}(undef, PATH_MAX)
    size = check_call(ccall(:readlink, Int, (Cstring, Ptr{UInt8}, Csize_t), path, bytes, PATH_MAX), "readlink", path)
    return String(resize!(bytes, size))
end

"`symlink(target, link)`: make a symbolic link."
symlink(target::AbstractString, link::AbstractString; dir_target = nothing) =
    (check_call(ccall(:symlink, Cint, (Cstring, Cstring), target, link), "symlink", target, link); nothing)

"`hardlink(source, link)`: give an existing file another name."
hardlink(source::AbstractString, link::AbstractString) =
    (check_call(ccall(:link, Cint, (Cstring, Cstring), source, link), "hardlink", source, link); nothing)

"`chmod(path, mode; recursive = false)`: set the permissions of a file, or of a directory and all that is in it."
function chmod(path::AbstractString, mode::Integer; recursive::Bool = false)
    if ccall(:chmod, Cint, (Cstring, Cmode_t), path, mode) < 0
        errno = Libc.errno()
        throw_io_error("chmod($(repr(path)), 0o$(string(mode; base = 8)))", errno)
    end
    recursive && isdir(path) &&
        foreach(entry -> islink(entry) || chmod(entry, mode; recursive), readdir(path; join = true))
    return path
end

"`chown(path, owner, group = -1)`: set the owner and the group of a file; -1 leaves one as it is."
function chown(path::AbstractString, owner::Integer, group::Integer = -1)
    check_call(ccall(:chown, Cint, (Cstring, Cint, Cint), path, owner % Cint, group % Cint), "chown", path, owner,
               group)
    return path
end
