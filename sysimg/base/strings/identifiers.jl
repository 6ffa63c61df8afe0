# Which names are identifiers and which are operators. The lexer's tables decide.

public isidentifier, isoperator, isunaryoperator, isbinaryoperator, ispostfixoperator, operator_precedence,
       operator_associativity

is_id_start_char(c::AbstractChar) = isvalid(c) && ccall(:juliet_is_identifier_start, Bool, (UInt32,), codepoint(c))
is_id_char(c::AbstractChar) = isvalid(c) && ccall(:juliet_is_identifier_part, Bool, (UInt32,), codepoint(c))

"`Base.isidentifier(name)`: whether a string or symbol has the form of an ordinary name."
isidentifier(name::AbstractString) =
    !isempty(name) && name != "true" && name != "false" && is_id_start_char(first(name)) && all(is_id_char, name)
isidentifier(name::Symbol) = isidentifier(String(name))

"`Base.isoperator(name)`: whether a symbol can be used as an operator."
isoperator(name::Symbol) = ccall(:juliet_is_operator, Bool, (Any,), name)
isoperator(name::AbstractString) = !containsnul(name) && isoperator(Symbol(name))

const PREFIX_ONLY_OPERATORS = (:!, :¬, :√, :∛, :∜)
const PREFIX_AND_INFIX_OPERATORS = (:+, :-, :~, :<:, :>:, :±, :∓, :⋆)

"`Base.isunaryoperator(name)`: whether a symbol can be used as a prefix operator."
isunaryoperator(name::Symbol) = is_prefix_operator(Symbol(chopprefix(String(name), ".")))
is_prefix_operator(name::Symbol) = name in PREFIX_ONLY_OPERATORS || name in PREFIX_AND_INFIX_OPERATORS

"`Base.ispostfixoperator(name)`: whether a symbol can be used as a postfix operator."
ispostfixoperator(name::Union{Symbol,AbstractString}) = startswith(String(name), '\'') && isoperator(name)

"`Base.isbinaryoperator(name)`: whether a symbol can be used as an infix operator."
isbinaryoperator(name::Symbol) = isoperator(name) && !(name in PREFIX_ONLY_OPERATORS) && !ispostfixoperator(name)

"`Base.operator_precedence(name)`: how tightly an infix operator binds, from 1 to 17; 0 for anything else."
operator_precedence(name::Symbol) = ccall(:juliet_operator_precedence, Int, (Any,), name)
operator_precedence(@nospecialize(other)) = 0

const PRECEDENCE_ASSIGNMENT, PRECEDENCE_PAIR, PRECEDENCE_ARROW, PRECEDENCE_OR, PRECEDENCE_AND = 1, 2, 4, 5, 6
const PRECEDENCE_COMPARISON, PRECEDENCE_PIPE_LEFT, PRECEDENCE_POWER, PRECEDENCE_DECLARATION = 7, 8, 15, 16

"`Base.operator_associativity(name)`: `:left`, `:right`, or `:none` for chained operators and other names."
function operator_associativity(name::Symbol)
    precedence = operator_precedence(name)
    name in PREFIX_ONLY_OPERATORS && return :right
    (precedence == 0 || precedence == PRECEDENCE_COMPARISON || name in (:+, :++, :*)) && return :none
    return precedence in (PRECEDENCE_ASSIGNMENT, PRECEDENCE_PAIR, PRECEDENCE_ARROW, PRECEDENCE_OR, PRECEDENCE_AND,
                          PRECEDENCE_PIPE_LEFT, PRECEDENCE_POWER) ? :right : :left
end
