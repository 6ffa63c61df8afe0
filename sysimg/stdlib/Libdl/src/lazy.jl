# Libraries that are opened when they are first used.

export LazyLibrary, LazyLibraryPath, BundledLazyLibraryPath

"`LazyLibraryPath(pieces...)`: a path whose pieces are turned into strings and joined only when it is needed."
struct LazyLibraryPath
    pieces::Vector{Any}
    LazyLibraryPath(pieces...) = new(Any[pieces...])
end
Base.print(io::IO, path::LazyLibraryPath) = print(io, joinpath(map(string, path.pieces)...))

"`BundledLazyLibraryPath(name)`: the path of a library that Julia would bundle. Juliet takes it from the system."
BundledLazyLibraryPath(name) = LazyLibraryPath(name)

"""
`LazyLibrary(path; flags, dependencies, on_load_callback)`: a library that `dlopen` opens once, after its dependencies.
"""
mutable struct LazyLibrary
    const path::Any
    const flags::UInt32
    const dependencies::Vector{LazyLibrary}
    const on_load_callback::Any
    const lock::ReentrantLock
    handle::Ptr{Cvoid}
    epoch::Int  # of the process that opened it, since a handle does not survive in a system image

    LazyLibrary(path; flags::Integer = RTLD_LAZY, dependencies = LazyLibrary[], on_load_callback = nothing) =
        new(path, flags, collect(LazyLibrary, dependencies), on_load_callback, ReentrantLock(), C_NULL, -1)
end

"`Libdl.add_dependency!(library, dependency)`: have one `LazyLibrary` opened before another."
add_dependency!(library::LazyLibrary, dependency::LazyLibrary) =
    @lock library.lock push!(library.dependencies, dependency)

function dlopen(library::LazyLibrary, flags::Integer = library.flags; throw_error::Bool = true)
    @lock library.lock if library.epoch != Base.PROCESS_EPOCH[]
        foreach(dependency -> dlopen(dependency; throw_error), library.dependencies)
        library.handle = @something dlopen(string(library.path), flags; throw_error) return nothing
        library.epoch = Base.PROCESS_EPOCH[]
        library.on_load_callback === nothing || library.on_load_callback()
    end
    return library.handle
end

dlsym(library::LazyLibrary, name::Union{AbstractString,Symbol}; options...) = dlsym(dlopen(library), name; options...)
dlpath(library::LazyLibrary) = dlpath(dlopen(library))
Base.foreign_symbol(name::Union{String,Symbol}, library::LazyLibrary) = dlsym(library, name)::Ptr{Cvoid}
