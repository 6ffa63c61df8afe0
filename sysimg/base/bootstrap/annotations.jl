# Macros that advise the compiler. They load before `Vector` has methods, so they take expressions apart by splatting.

export @inline, @noinline, @inbounds, @boundscheck, @nospecialize, @specialize, @generated, @polly, @isdefined, @goto,
    @label
public @propagate_inbounds, @assume_effects, @constprop, @nospecializeinfer

using Core: _argument, _argument_count, _has_head

function is_signature(ex)
    @_meta nospecialize
    _has_head(ex, :call) && return true
    return (_has_head(ex, :where) || _has_head(ex, :(::))) && is_signature(_argument(ex, 1))
end

is_short_function_def(ex) = (@_meta nospecialize; _has_head(ex, :(=)) && is_signature(_argument(ex, 1)))

function is_function_def(ex)
    @_meta nospecialize
    return ((_has_head(ex, :function) || _has_head(ex, :->)) && _argument_count(ex) === 2) || is_short_function_def(ex)
end

function is_wrapper(ex)
    @_meta nospecialize
    return _has_head(ex, :macrocall) || _has_head(ex, :escape) || _has_head(ex, :global) || _has_head(ex, :local)
end

function wraps_function_def(ex)
    @_meta nospecialize
    return is_function_def(ex) || (is_wrapper(ex) && wraps_function_def(_argument(ex, _argument_count(ex))))
end

# `ex` with `statement` at the start of its body, if it defines a function (perhaps under other macros); else `ex`.
function with_first_statement(ex, statement)
    @_meta nospecialize
    if is_function_def(ex)
        body = _argument(ex, 2)
        body = _has_head(body, :block) ? Expr(:block, statement, body.args...) : Expr(:block, statement, body)
        return Expr(ex.head, _argument(ex, 1), body)
    elseif is_wrapper(ex)
        count = _argument_count(ex)
        inner = with_first_statement(_argument(ex, count), statement)
        result = Expr(ex.head, ex.args...)
        memoryrefset!(memoryrefnew(result.args.ref, count, true), inner, :not_atomic, true)
        return result
    end
    return ex
end

annotate(ex, marks::Symbol...) = (@_meta nospecialize; esc(with_first_statement(ex, Expr(:meta, marks...))))

# Marks the method that `ex` defines, or else the calls in `ex`.
function annotate_inlining(ex, mark::Symbol)
    @_meta nospecialize
    wraps_function_def(ex) && return annotate(ex, mark)
    return Expr(:block, Expr(mark, true), Expr(:local, Expr(:(=), :value, esc(ex))), Expr(mark, false), :value)
end

"""
`@inline`, before a definition or at the start of its body, asks that calls of the method be inlined. Before any other
expression it asks that of the calls inside.
"""
macro inline(ex)
    return annotate_inlining(ex, :inline)
end
macro inline()
    return Expr(:meta, :inline)
end

"`@noinline` stands where `@inline` may, and keeps those calls from being inlined."
macro noinline(ex)
    return annotate_inlining(ex, :noinline)
end
macro noinline()
    return Expr(:meta, :noinline)
end

"`@propagate_inbounds definition` inlines a method, and lets a caller's `@inbounds` reach the calls inside it."
macro propagate_inbounds(ex)
    return esc(with_first_statement(with_first_statement(ex, Expr(:meta, :propagate_inbounds)), Expr(:meta, :inline)))
end

macro _inline_meta()
    return Expr(:meta, :inline)
end
macro _noinline_meta()
    return Expr(:meta, :noinline)
end
macro _propagate_inbounds_meta()
    return Expr(:block, Expr(:meta, :inline), Expr(:meta, :propagate_inbounds))
end

promises_folding() = false
promises_folding(setting, others...) =
    (@_meta nospecialize; setting === QuoteNode(:foldable) || setting === QuoteNode(:total) ||
     promises_folding(others...))

is_effect_setting(ex) = (@_meta nospecialize; ex isa QuoteNode || (_has_head(ex, :call) && _argument(ex, 1) === :!))

"""
`@assume_effects settings... definition` makes promises about a method. `:foldable` and `:total` allow constant folding.
"""
macro assume_effects(arguments...)
    target = getfield(arguments, nfields(arguments))
    if is_effect_setting(target)
        return promises_folding(arguments...) ? Expr(:meta, :foldable) : nothing
    end
    return promises_folding(arguments...) ? annotate(target, :foldable) : esc(target)
end

macro pure(ex)
    return annotate(ex, :foldable)
end

"""
`@constprop setting definition` is accepted as a hint. Inference decides by itself where constants are worth following.
"""
macro constprop(setting, ex)
    return esc(ex)
end
macro constprop(setting)
    return nothing
end

"`@nospecializeinfer definition` is accepted as a hint; `@nospecialize` already has its effect."
macro nospecializeinfer(ex)
    return esc(ex)
end

"`@polly definition` is accepted as a hint, and changes nothing."
macro polly(ex)
    return esc(ex)
end

"`@nospecialize [arguments...]` asks that a method not be compiled anew for each type of those arguments."
macro nospecialize(arguments...)
    if nfields(arguments) === 1 && _has_head(getfield(arguments, 1), :(=))
        return esc(Expr(:meta, :nospecialize, Expr(:kw, getfield(arguments, 1).args...)))
    end
    return esc(Expr(:meta, :nospecialize, arguments...))
end

"`@specialize [arguments...]` undoes `@nospecialize`."
macro specialize(arguments...)
    return nfields(arguments) === 1 ? esc(getfield(arguments, 1)) : esc(Expr(:meta, :specialize))
end

"`@inbounds ex` promises that the indices in `ex` are valid, so that they need not be checked."
macro inbounds(ex)
    return Expr(:block, Expr(:inbounds, true), Expr(:local, Expr(:(=), :value, esc(ex))), Expr(:inbounds, :pop), :value)
end

"`@boundscheck ex` marks `ex` as a check that a caller's `@inbounds` may leave out."
macro boundscheck(ex)
    return Expr(:if, Expr(:boundscheck), esc(ex))
end

# Whether indices are to be checked here, as the last argument of a memory builtin.
macro _boundscheck()
    return Expr(:boundscheck)
end

"`@generated definition` makes a method whose body computes, from the argument types, the code to run."
macro generated(definition)
    is_function_def(definition) ||
        throw(ErrorException("invalid syntax; @generated must be used with a function definition"))
    fallback = Expr(:block, Expr(:meta, :generated_only), Expr(:return, nothing))
    body = Expr(:block, __source__, Expr(:if, Expr(:generated), _argument(definition, 2), fallback))
    return esc(Expr(definition.head, _argument(definition, 1), body))
end
macro generated()
    return Expr(:generated)
end

"`@isdefined name` says whether the variable `name` has a value here."
macro isdefined(name::Symbol)
    return esc(Expr(:isdefined, name))
end

"`@label name` marks a place for `@goto name`."
macro label(name::Symbol)
    return esc(Expr(:symboliclabel, name))
end

"`@goto name` jumps to `@label name` in the same function."
macro goto(name::Symbol)
    return esc(Expr(:symbolicgoto, name))
end

"`Base.@locals` is a dictionary of the local variables that have values here."
macro locals()
    return Expr(:locals)
end
