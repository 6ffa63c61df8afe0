# The root of the standard library: it sets up `include`, then loads each area in order of dependence.

baremodule Base

using Core.Intrinsics

# Base adds constructors to these.
import Core: AbstractArray, AbstractChar, AbstractFloat, AbstractString, Array, Bool, Char, Expr, Float16, Float32,
    Float64, GenericMemory, GenericMemoryRef, Int, Int8, Int16, Int32, Int64, Int128, Integer, LineNumberNode, Memory,
    MemoryRef, Module, NamedTuple, Number, Pair, Ptr, Real, Ref, Signed, String, Symbol, Task, Tuple, UInt, UInt8,
    UInt16, UInt32, UInt64, UInt128, Unsigned, WeakRef
import Core: @doc, @__doc__, @cmd, @int128_str, @uint128_str, @big_str
using Core: SimpleVector, TypeName, TypeofVararg, Typeof, svec, memorynew, memoryrefnew, memoryrefget, memoryrefset!,
    memoryrefoffset, memoryref_isassigned, @_new, @_splatnew, @_meta

export Base, @doc, @cmd, @int128_str, @uint128_str, @big_str

# `ccall` converts its arguments with these, and `include` is a `ccall`.
cconvert(::Type{Any}, x) = x
unsafe_convert(::Type{Any}, x) = x

# Loads a file of the library, relative to the file that is being loaded.
include(path::String) = ccall(:juliet_include_file, Any, (Any, Any), Base, path)
include_library_file(mod::Module, path::String) = ccall(:juliet_include_file, Any, (Any, Any), mod, path)

include("bootstrap/bootstrap.jl")
include("iteration/iteration.jl")
include("numbers/numbers.jl")
include("arrays/arrays.jl")
include("collections/collections.jl")
include("tasks/locks.jl")
include("strings/strings.jl")
include("io/io.jl")
include("show/show.jl")
include("language/language.jl")
include("tasks/tasks.jl")
include("bignum/bignum.jl")
include("system/system.jl")
include("logging/logging.jl")
include("loading/loading.jl")
include("client/client.jl")
include("../stdlib/stdlib.jl")

# From here on docstrings may be computed, and may be looked up.
Core._doc_expander.contents = Docs.expand

end
