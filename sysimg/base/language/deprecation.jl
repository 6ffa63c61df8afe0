# Keeping old names working. Their use is reported only if `--depwarn` asks for that.

export @deprecate, __has_internal_change
public depwarn

"""
`depwarn(message, name; force = false)` reports the use of something deprecated, as `--depwarn` says or if `force` is
set.
"""
function depwarn(message, name::Symbol; force::Bool = false)
    mode = JLOptions().depwarn
    mode == 2 && error(message)
    (force || mode == 1) && log_deprecation(message, name)
    return nothing
end

"`@deprecate old new [export_old = true]` defines the function or call `old` to do what `new` does."
macro deprecate(old, new, export_old = true)
    exported = isexpr(export_old, :(=)) ? export_old.args[2] : export_old
    is_call = is_signature(old)
    name = old
    while isexpr(name, (:where, :call, :(::), :curly))
        name = name.args[1]
    end
    warning = :($depwarn($string('`', $(QuoteNode(old)), "` is deprecated, use `", $(QuoteNode(new)), "` instead."),
                         $(QuoteNode(name isa Symbol ? name : :deprecated))))
    definition = is_call ? :($old = ($warning; $new)) :
                 :($old(arguments...; keywords...) = ($warning; $new(arguments...; keywords...)))
    return esc(Expr(:toplevel, exported === true && name isa Symbol ? Expr(:export, name) : nothing, definition))
end

macro deprecate_binding(old::Symbol, new, export_old = true, rest...)
    return esc(Expr(:toplevel, export_old === true ? Expr(:export, old) : nothing, :(const $old = $new)))
end

# The array builtins of older versions of Julia.
Core.eval(Core,
          :(function arrayref end; function arrayset end; function arraysize end; const const_arrayref = arrayref))
Core.eval(Core, :(export arrayref, arrayset, arraysize, const_arrayref))
Core.arrayref(::Bool, a::Array, indices::Int...) = a[indices...]
Core.arrayset(::Bool, a::Array, value, indices::Int...) = setindex!(a, value, indices...)
Core.arraysize(a::Array, dimension...) = size(a, dimension...)

unsafe_indices(a) = axes(a)
unsafe_length(r) = length(r)

"`__has_internal_change(version, name)` says whether a change that Julia made to its internals in `version` applies."
__has_internal_change(version::VersionNumber, name::Symbol) = VERSION >= version
