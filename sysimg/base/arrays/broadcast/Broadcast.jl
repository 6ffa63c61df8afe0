# Broadcasting. A dotted expression lowers to nested calls of `broadcasted`, which build a lazy tree, inside one call of
# `materialize` or `materialize!`, which evaluates the tree in a single pass.

export Broadcast, broadcast, broadcast!, @__dot__

abstract type AbstractBroadcasted end

"Applying functions element by element to arrays of compatible shapes, and the traits that customize it."
baremodule Broadcast

using ..Base
using ..Base: @propagate_inbounds, AbstractBroadcasted, OneTo, tail, safe_tail, axes1, isexpr, unalias, promote_op,
    promote_typejoin_union, shift_range, scale_range, word_function
import ..Base: axes, size, length, ndims, eachindex, getindex, iterate, similar, copy, copyto!, convert, checkbounds,
    keys, firstindex, lastindex, mapreduce, IndexStyle, IteratorSize, IteratorEltype, LinearIndices

export broadcast, broadcast!, BroadcastStyle, BroadcastFunction, broadcast_axes, broadcastable, dotview, @__dot__
public AbstractArrayStyle, ArrayStyle, DefaultArrayStyle, Style, Broadcasted, broadcasted, materialize, materialize!,
    instantiate, flatten, combine_axes, combine_styles, result_style

Base.include_library_file(Broadcast, "styles.jl")
Base.include_library_file(Broadcast, "broadcasted.jl")
Base.include_library_file(Broadcast, "evaluation.jl")
Base.include_library_file(Broadcast, "ranges.jl")
Base.include_library_file(Broadcast, "dot_macro.jl")

end

using .Broadcast
using .Broadcast: broadcasted, broadcasted_kwsyntax, materialize, materialize!, andand, oror
