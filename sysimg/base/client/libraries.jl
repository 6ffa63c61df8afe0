# The standard libraries.

# Each is evaluated while the system image is built, and is unseen until a program asks for it.
const STANDARD_LIBRARIES = Module[]

standard_libraries() = STANDARD_LIBRARIES

# Holds the libraries, so that their names are bound neither in `Main` nor in `Base`.
const LIBRARY_PARENT = Module(:__toplevel__)

# While this is set, `include` reads from the library's sources.
const LOADING_STANDARD_LIBRARY = RefValue(false)

function load_standard_library(name::Symbol)
    path = string(name, "/src/", name, ".jl")
    LOADING_STANDARD_LIBRARY[] = true
    try
        include_library_file(LIBRARY_PARENT, path)
    finally
        LOADING_STANDARD_LIBRARY[] = false
    end
    push!(STANDARD_LIBRARIES, invokelatest(getglobal, LIBRARY_PARENT, name))
    return nothing
end
