# Parsing source text, and tools for looking at expressions.

export Meta

"`Meta` holds functions for parsing and inspecting code."
baremodule Meta

using ..Base
using ..Base: isexpr, isidentifier, isoperator, isunaryoperator, isbinaryoperator, ispostfixoperator, unblock, unescape

export quot, isexpr, isidentifier, isoperator, isunaryoperator, isbinaryoperator, ispostfixoperator, show_sexpr,
       replace_sourceloc!, @dump
public parse, parseall, parseatom, ParseError, lower, @lower

"`Meta.lower(mod, ex)` gives `ex` as lowered code in a `:thunk`, or as an `:error` expression if its syntax is invalid."
function lower(mod::Module, @nospecialize(ex))
    ex = macroexpand(mod, ex)
    ex isa Expr && !isexpr(ex, (:toplevel, :module, :thunk, :error, :incomplete)) || return ex
    try
        return Expr(:thunk, ccall(:juliet_lower, Any, (Any, Any), mod, ex))
    catch e
        e isa ErrorException && startswith(e.msg, "syntax: ") || rethrow()
        return Expr(:error, String(chopprefix(e.msg, "syntax: ")))
    end
end

"`Meta.@lower [mod] ex` is `Meta.lower` of the quoted expression."
macro lower(ex)
    return Expr(:call, lower, __module__, QuoteNode(ex))
end
macro lower(mod, ex)
    return Expr(:call, lower, esc(mod), QuoteNode(ex))
end

"`Meta.ParseError(message)`: text is not valid Julia."
struct ParseError <: Exception
    msg::String
    detail::Any  # not `nothing` if the parser wrote the message, which then shows the place in the source
end
ParseError(message::AbstractString) = ParseError(message, nothing)

function Base.showerror(io::IO, e::ParseError)
    e.detail === nothing && return print(io, "ParseError(", repr(e.msg), ')')
    print(io, startswith(e.msg, "ParseError") ? "" : "ParseError:\n", e.msg)
end

# The parser gives a message where an `:error` or `:incomplete` expression should have an exception.
function wrap_message!(@nospecialize(ex))
    isexpr(ex, :toplevel) && !isempty(ex.args) && wrap_message!(ex.args[end])
    isexpr(ex, (:error, :incomplete), 1) && ex.args[1] isa String && (ex.args[1] = ParseError(ex.args[1], ex.head))
    return ex
end

function parse_from(text::AbstractString, filename, line::Integer, start::Integer, rule::Symbol)
    source = String(text)
    1 <= start <= ncodeunits(source) + 1 || throw(BoundsError(text, start))
    result = ccall(:juliet_parse, Any, (Any, Any, Int, Int, Any), source, String(filename), line, start - 1, rule)
    return wrap_message!(result[1]), result[2]::Int + 1
end

function raise_error(@nospecialize(ex))
    isexpr(ex, :error) && throw(ex.args[1])
    return ex
end

"`Meta.parse(text[, start]; greedy = true, raise = true)`: one expression; with `start`, also the index after it."
function parse(text::AbstractString, start::Integer; filename = "none", greedy::Bool = true, raise::Bool = true,
               depwarn::Bool = true)
    ex, next = parse_from(text, filename, 1, start, greedy ? :statement : :atom)
    return raise ? raise_error(ex) : ex, next
end

function parse(text::AbstractString; filename = "none", raise::Bool = true, depwarn::Bool = true)
    ex, next = parse(text, 1; filename, raise)
    isexpr(ex, (:error, :incomplete)) && return ex
    if next <= ncodeunits(text) && parse_from(text, filename, 1, next, :statement)[1] !== nothing
        ex = Expr(:error, ParseError("extra token after end of expression"))
    end
    return raise ? raise_error(ex) : ex
end

"`Meta.parseall(text; filename, lineno)`: all the statements of a text, as a `:toplevel` expression."
parseall(text::AbstractString; filename = "none", lineno::Integer = 1) = parse_from(text, filename, lineno, 1, :all)[1]

"`Meta.parseatom(text, start; filename, lineno)`: the smallest expression at `start`, and the index after it."
parseatom(text::AbstractString, start::Integer; filename = "none", lineno::Integer = 1) =
    parse_from(text, filename, lineno, start, :atom)

"`Meta.quot(ex)`: an expression that quotes `ex`, with interpolation."
quot(@nospecialize(ex)) = Expr(:quote, ex)

"`Meta.replace_sourceloc!(location, ex)`: make the macro calls in `ex` come from `location`."
function replace_sourceloc!(location, @nospecialize(ex))
    ex isa Expr || return ex
    ex.head === :macrocall && (ex.args[2] = location)
    foreach(argument -> replace_sourceloc!(location, argument), ex.args)
    return ex
end

"`Meta.show_sexpr([io,] ex)`: print an expression as nested tuples of heads and arguments."
show_sexpr(@nospecialize(ex)) = show_sexpr(stdout, ex)
show_sexpr(io::IO, @nospecialize(ex), indent::Int = 0) = show(io, ex)

function show_sexpr(io::IO, node::QuoteNode, indent::Int = 0)
    print(io, "(:quote, #QuoteNode\n", ' '^(indent + 2))
    show_sexpr(io, node.value, indent + 2)
    print(io, '\n', ' '^indent, ')')
end

function show_sexpr(io::IO, ex::Expr, indent::Int = 0)
    print(io, '(', repr(ex.head))
    for argument in ex.args
        print(io, ex.head === :block ? ",\n" * ' '^(indent + 2) : ", ")
        show_sexpr(io, argument, indent + 2)
    end
    print(io, isempty(ex.args) ? ",)" : ex.head === :block ? '\n' * ' '^indent * ')' : ")")
end

"`Meta.@dump ex`: `dump` an expression without evaluating it."
macro dump(ex)
    return :(dump($(QuoteNode(ex))))
end

end

_syntax_error(message::String) = Meta.ParseError(message, :error)
