# Helpers for code that builds and inspects expressions.

export copy, macroexpand, @macroexpand, @macroexpand1, @__MODULE__, @__LINE__
public isexpr, remove_linenums!

"`isexpr(ex, head[, n])` says whether `ex` is an `Expr` with that head (or one of those heads) and `n` arguments."
isexpr(@nospecialize(ex), head::Symbol) = ex isa Expr && ex.head === head
isexpr(@nospecialize(ex), heads) = ex isa Expr && ex.head in heads
isexpr(@nospecialize(ex), head, count::Int) = isexpr(ex, head) && length((ex::Expr).args) === count

"`copy(x)` makes a new collection with the same elements as `x`."
function copy(ex::Expr)
    result = Expr(ex.head)
    for argument in ex.args
        push!(result.args, argument isa Expr ? copy(argument) : argument)
    end
    return result
end

function ==(a::Expr, b::Expr)
    a.head === b.head && length(a.args) === length(b.args) || return false
    for i in 1:length(a.args)
        isequal(a.args[i], b.args[i]) || return false
    end
    return true
end
==(a::QuoteNode, b::QuoteNode) = isequal(a.value, b.value)
==(a::GlobalRef, b::GlobalRef) = a.mod === b.mod && a.name === b.name

"`remove_linenums!(ex)` removes the line numbers from the blocks in `ex`, and returns it."
function remove_linenums!(@nospecialize(ex))
    ex isa Expr || return ex
    if ex.head === :block || ex.head === :quote
        filter!(argument -> !(argument isa LineNumberNode || isexpr(argument, :line)), ex.args)
    end
    for argument in ex.args
        remove_linenums!(argument)
    end
    return ex
end

function unescape(@nospecialize(ex))
    while isexpr(ex, :escape) || isexpr(ex, Symbol("hygienic-scope"))
        ex = ex.args[1]
    end
    return ex
end

# The only statement of a block, if it has just one.
function unblock(@nospecialize(ex))
    isexpr(ex, :block) || return ex
    statements = filter(argument -> !(argument isa LineNumberNode), ex.args)
    return length(statements) === 1 ? unblock(statements[1]) : ex
end

pushmeta!(ex::Expr, mark) = (ex.args = with_first_statement(ex, Expr(:meta, mark)).args; ex)

"`macroexpand(mod, ex; recursive = true)` expands the macros in `ex` as they would be in the module `mod`."
macroexpand(mod::Module, @nospecialize(ex); recursive::Bool = true) =
    ccall(:juliet_macroexpand, Any, (Any, Any, Bool), mod, ex, recursive)

"`@macroexpand [mod] ex` gives `ex` with all its macros expanded."
macro macroexpand(ex)
    return :(macroexpand($__module__, $(QuoteNode(ex))))
end
macro macroexpand(mod, ex)
    return :(macroexpand($(esc(mod)), $(QuoteNode(ex))))
end

"`@macroexpand1 [mod] ex` gives `ex` with its outermost macros expanded."
macro macroexpand1(ex)
    return :(macroexpand($__module__, $(QuoteNode(ex)); recursive = false))
end
macro macroexpand1(mod, ex)
    return :(macroexpand($(esc(mod)), $(QuoteNode(ex)); recursive = false))
end

"`@__MODULE__` is the module in which it is written."
macro __MODULE__()
    return __module__
end

"`@__LINE__` is the number of the line on which it is written."
macro __LINE__()
    return __source__.line
end
