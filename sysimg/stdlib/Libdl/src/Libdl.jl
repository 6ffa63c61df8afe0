# Opening shared libraries and finding their symbols.

"`Libdl` opens shared libraries at run time."
module Libdl

export DL_LOAD_PATH, RTLD_DEEPBIND, RTLD_FIRST, RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL, RTLD_NODELETE, RTLD_NOLOAD,
    RTLD_NOW, dlclose, dlext, dllist, dlopen, dlopen_e, dlpath, dlsym, dlsym_e, find_library

"`DL_LOAD_PATH` lists folders that `dlopen` searches before those of the system."
const DL_LOAD_PATH = String[]

"`dlext` is the file extension of shared libraries."
const dlext = "so"

# Each flag, and the bits that it stands for in the C library.
const FLAGS =
    (:RTLD_LOCAL => 0x0000, :RTLD_GLOBAL => 0x0100, :RTLD_LAZY => 0x0000, :RTLD_NOW => 0x0002, :RTLD_NODELETE => 0x1000,
               :RTLD_NOLOAD => 0x0004, :RTLD_DEEPBIND => 0x0008, :RTLD_FIRST => 0x0000)
for (position, (name, _)) in enumerate(FLAGS)
    @eval const $name = $(UInt32(1) << (position - 1))
    Docs.record!(Libdl, name, "`$name` is the flag of that name for `dlopen`.")
end

function system_flags(flags::Integer)
    bits = reduce(|, (bits for (position, (_, bits)) in enumerate(FLAGS) if isodd(flags >> (position - 1)));
                  init = 0x0000)
    return iszero(flags & RTLD_NOW) ? bits | 0x0001 : bits
end

last_error() = (text = ccall(:dlerror, Ptr{UInt8}, ()); text == C_NULL ? "" : unsafe_string(text))

"`dlopen([f,] name[, flags]; throw_error = true)` opens a shared library. With `f` it calls `f(handle)` and closes it."
function dlopen(name::Union{AbstractString,Symbol}, flags::Integer = RTLD_LAZY; throw_error::Bool = true)
    reason = ""
    for folder in [DL_LOAD_PATH; ""], suffix in ("", "." * dlext)
        handle = ccall(:dlopen, Ptr{Cvoid}, (Cstring, Cint), joinpath(folder, string(name, suffix)),
                       system_flags(flags))
        handle == C_NULL || return handle
        # A file that exists and cannot be loaded says more than one that is missing.
        failure = last_error()
        (isempty(reason) || occursin("$name: cannot open", reason) || occursin("$name.$dlext: cannot open", reason)) &&
            (reason = failure)
    end
    return throw_error ? error("could not load library \"", name, "\"\n", reason) : nothing
end

function dlopen(f::Function, arguments...; options...)
    handle = dlopen(arguments...; options...)
    try
        return f(handle)
    finally
        dlclose(handle)
    end
end

"`dlopen_e(name[, flags])` is like `dlopen`, but returns `C_NULL` on failure."
dlopen_e(arguments...) = something(dlopen(arguments...; throw_error = false), C_NULL)

"`dlclose(handle)` closes a library, and says whether that worked."
dlclose(handle::Ptr) = handle != C_NULL && ccall(:dlclose, Cint, (Ptr{Cvoid},), handle) == 0
dlclose(::Nothing) = false

"`dlsym(handle, name; throw_error = true)` is the address of a symbol in a library."
function dlsym(handle::Ptr, name::Union{AbstractString,Symbol}; throw_error::Bool = true)
    handle == C_NULL && throw(ArgumentError("NULL library handle"))
    address = ccall(:dlsym, Ptr{Cvoid}, (Ptr{Cvoid}, Cstring), handle, String(name))
    address == C_NULL || return address
    return throw_error ? error("could not load symbol \"", name, "\":\n", last_error()) : nothing
end

"`dlsym_e(handle, name)` is like `dlsym`, but returns `C_NULL` on failure."
dlsym_e(handle::Ptr, name) = something(dlsym(handle, name; throw_error = false), C_NULL)

# The start of the loader's `struct link_map`, which is what a handle points to.
struct LinkMap
    base::UInt
    name::Ptr{UInt8}
    dynamic_section::Ptr{Cvoid}
    next::Ptr{LinkMap}
end

"`dlpath(library)` is the path of a library, given by its handle or its name."
dlpath(handle::Ptr{Cvoid}) = unsafe_string(unsafe_load(Ptr{LinkMap}(handle)).name)
dlpath(name::Union{AbstractString,Symbol}) = dlopen(dlpath, name)

"`dllist()` lists the paths of the libraries that are open."
function dllist()
    paths = String[]
    link = unsafe_load(ccall(:dlopen, Ptr{LinkMap}, (Ptr{UInt8}, Cint), C_NULL, system_flags(RTLD_LAZY))).next
    while link != C_NULL
        push!(paths, unsafe_string(unsafe_load(link).name))
        link = unsafe_load(link).next
    end
    return paths
end

"`find_library(names[, folders])` is the first of the names that `dlopen` can open, with its folder, or `\"\"`."
function find_library(names, folders = String[])
    for name in names, folder in [folders; ""]
        path = joinpath(folder, string(name))
        dlclose(dlopen(path; throw_error = false)) && return path
    end
    return ""
end
find_library(name::Union{AbstractString,Symbol}, folders = String[]) = find_library([name], folders)

include("lazy.jl")

end
