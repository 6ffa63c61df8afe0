# Names that packages use although Julia makes no promise about them.

baremodule Experimental

using ..Base

"`Base.Experimental.register_error_hint(handler, T)`: have `handler(io, e, ...)` add to the message of each `T` error."
register_error_hint(@nospecialize(handler), T::Type) = (push!(Base.ERROR_HINTS, Pair{Type,Any}(T, handler)); nothing)

using ..Base: show_error_hints

Base.include_library_file(Experimental, "overlays.jl")

"`@opaque [ArgumentTuple -> Result] (arguments...) -> body` makes a `Core.OpaqueClosure`. `_` leaves a type open."
macro opaque(closure)
    return :(Base.opaque_closure($(esc(closure)), nothing, nothing))
end

macro opaque(types, closure)
    arguments, result = Meta.isexpr(types, :->) ? (types.args[1], Base.unblock(types.args[2])) : (types, :_)
    given(type) = type === :_ ? nothing : esc(type)
    return :(Base.opaque_closure($(esc(closure)), $(given(arguments)), $(given(result))))
end

# Promises about aliasing, which the compiler does not use.
struct Const{T,N} <: DenseArray{T,N}
    a::Array{T,N}
end
Base.size(A::Const) = size(A.a)
Base.IndexStyle(::Type{<:Const}) = IndexLinear()
Base.@propagate_inbounds Base.getindex(A::Const, i::Int) = A.a[i]

macro aliasscope(body)
    return esc(body)
end

"`Base.Experimental.@sync block` is like `@sync`, but throws as soon as one task has failed and leaves the others running."
macro sync(block)
    group = esc(Base.sync_varname)
    return quote
        let $group = Base.TaskGroup()
            local value = $(esc(block))
            Base.sync_until_failure($group)
            value
        end
    end
end

# Of the advice to the compiler only `compile=min` and `compile=no` count: the tiers choose by how hot code is.

macro compiler_options(settings...)
    interprets = any(setting -> setting == :(compile = min) || setting == :(compile = no), settings)
    return interprets ? :(ccall(:juliet_interpret_module, Cvoid, (Any,), $__module__)) : nothing
end

macro optlevel(level)
    return nothing
end

macro force_compile()
    return nothing
end

macro max_methods(limit, definition = nothing)
    return esc(definition)
end

end
