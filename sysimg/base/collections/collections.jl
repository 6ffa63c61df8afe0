# Dictionaries, sets, and the operations that treat any collection as one; deep copies; `missing`.

include("abstract_dict.jl")
include("dict.jl")
include("abstract_set.jl")
include("set.jl")
include("identity.jl")
include("bitset.jl")
include("immutable_dicts.jl")
include("weak_key_dict.jl")
include("unique.jl")
include("replace.jl")
include("deepcopy.jl")
include("missing.jl")
