# The standard libraries, each after those that it uses.

load_standard_library(:LinearAlgebra)
load_standard_library(:Printf)
load_standard_library(:Unicode)
load_standard_library(:Logging)
load_standard_library(:Random)
load_standard_library(:InteractiveUtils)
load_standard_library(:Test)
load_standard_library(:Statistics)
load_standard_library(:SparseArrays)
