# Finding and loading packages: what `using Name` does.

include("uuid.jl")
include("toml.jl")
include("environments.jl")
include("packages.jl")
include("preferences.jl")
include("platforms.jl")
