# Macros that write out code once for each dimension.
# A pattern `d -> ex` stands for `ex` with the number of a dimension for `d`; names such as `i_d` and `i_{d+1}` get that
# number as their suffix. A plain name `i` stands for `d -> i_d`.

public Cartesian

"Macros that write out code once for each dimension."
baremodule Cartesian

using ..Base
using ..Base: isexpr

export @nloops, @nref, @ncall, @ncallkw, @nexprs, @nextract, @nall, @nany, @ntuple, @nif

inlineanonymous(name::Symbol, n) = Symbol(name, :_, n)

function inlineanonymous(pattern::Expr, n)
    pattern.head === :-> || throw(ArgumentError("not an anonymous function"))
    pattern.args[1] isa Symbol || throw(ArgumentError("not a single-argument anonymous function"))
    body = substitute(pattern.args[2], pattern.args[1], n)
    isexpr(body, :block) || return body
    statements = filter(statement -> !(statement isa LineNumberNode), body.args)
    return length(statements) == 1 ? statements[1] : body
end

substitute(@nospecialize(ex), ::Symbol, n) = ex
substitute(ex::QuoteNode, variable::Symbol, n) = ex.value isa Symbol ? QuoteNode(renumber(ex.value, variable, n)) : ex
substitute(name::Symbol, variable::Symbol, n) = name === variable ? n : renumber(name, variable, n)

function renumber(name::Symbol, variable::Symbol, n)
    text, suffix = String(name), string('_', variable)
    return endswith(text, suffix) ? Symbol(chopsuffix(text, suffix), :_, n) : name
end

function substitute(ex::Expr, variable::Symbol, n)
    parts = Any[substitute(part, variable, n) for part in ex.args]
    if ex.head === :curly && length(parts) == 2 && parts[1] isa Symbol && parts[2] isa Int &&
        endswith(String(parts[1]), '_')
        return Symbol(parts[1], parts[2])
    end
    return fold_constants(Expr(ex.head, parts...))
end

const FOLDED_OPERATORS = (:+, :-, :*, :<, :>, :<=, :>=, :(==), :!=)

function fold_constants(ex::Expr)
    parts = ex.args
    if ex.head === :call && parts[1] isa Symbol && parts[1] in FOLDED_OPERATORS && length(parts) > 1 &&
       all(part -> part isa Number, parts[2:end])
        return getglobal(Base, parts[1])(parts[2:end]...)
    elseif ex.head === :if && parts[1] isa Bool
        return parts[1] ? parts[2] : get(parts, 3, nothing)
    end
    return ex
end

instances_of(pattern, count::Int) = Any[inlineanonymous(pattern, d) for d in 1:count]

"`@nloops N i ranges [before [after]] body` nests `N` loops over `i_d`. `ranges` is an array or a pattern."
macro nloops(count::Int, index::Symbol, ranges, parts...)
    1 <= length(parts) <= 3 ||
        throw(ArgumentError("number of arguments must be 1 ≤ length(args) ≤ 3, got $(length(parts))"))
    nest = parts[end]
    for d in 1:count
        range = ranges isa Symbol ? Expr(:call, GlobalRef(Base, :axes), ranges, d) : inlineanonymous(ranges, d)
        before = length(parts) > 1 && parts[1] !== :nothing ? inlineanonymous(parts[1], d) : nothing
        after = length(parts) > 2 ? inlineanonymous(parts[2], d) : nothing
        nest = Expr(:for, Expr(:(=), inlineanonymous(index, d), range), Expr(:block, before, nest, after))
    end
    return esc(nest)
end

"`@nref N A i` is `A[i_1, ..., i_N]`."
macro nref(count::Int, array, pattern)
    return esc(Expr(:ref, array, instances_of(pattern, count)...))
end

"`@ncall N f arguments... i` is `f(arguments..., i_1, ..., i_N)`."
macro ncall(count::Int, f, arguments...)
    return esc(Expr(:call, f, arguments[1:end-1]..., instances_of(arguments[end], count)...))
end

"`@ncallkw N f keywords arguments... i` is `f(arguments..., i_1, ..., i_N; keywords...)`."
macro ncallkw(count::Int, f, keywords, arguments...)
    splatted = Expr(:parameters, Expr(:..., keywords))
    return esc(Expr(:call, f, splatted, arguments[1:end-1]..., instances_of(arguments[end], count)...))
end

"`@nexprs N pattern` evaluates the pattern for each dimension in turn."
macro nexprs(count::Int, pattern::Expr)
    return esc(Expr(:block, instances_of(pattern, count)...))
end

"`@nextract N x source` assigns to each `x_d` either `source[d]` or, if `source` is a pattern, its value."
macro nextract(count::Int, name::Symbol, source)
    value(d) = source isa Symbol ? Expr(:ref, source, d) : inlineanonymous(source, d)
    return esc(Expr(:block, Any[Expr(:(=), inlineanonymous(name, d), value(d)) for d in 1:count]...))
end

"`@nall N pattern` says whether the pattern is true for every dimension."
macro nall(count::Int, pattern::Expr)
    return count == 0 || esc(foldr((a, b) -> Expr(:&&, a, b), instances_of(pattern, count)))
end

"`@nany N pattern` says whether the pattern is true for some dimension."
macro nany(count::Int, pattern::Expr)
    return count > 0 && esc(foldr((a, b) -> Expr(:||, a, b), instances_of(pattern, count)))
end

"`@ntuple N pattern` is the tuple of the values of the pattern."
macro ntuple(count::Int, pattern)
    return esc(Expr(:tuple, instances_of(pattern, count)...))
end

"`@nif N condition action [otherwise]` takes the action for the first dimension below `N` whose condition holds."
macro nif(count::Int, condition, action, otherwise = action)
    chain = inlineanonymous(otherwise, count)
    for d in count-1:-1:1
        chain = Expr(:if, inlineanonymous(condition, d), inlineanonymous(action, d), chain)
    end
    return esc(chain)
end

end

using .Cartesian
