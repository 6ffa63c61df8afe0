# The parts of the language that are library code: reflection on methods and modules, and the larger macros.

include("method_reflection.jl")
include("module_reflection.jl")
include("enums.jl")
include("kwdef.jl")
include("foreign_calls.jl")
include("atomics.jl")
include("scoped_values.jl")
include("docs.jl")
include("deprecation.jl")
include("retry.jl")
include("random_state.jl")
