# Expressions as Julia source: operators, calls and brackets. The forms with keywords are in `syntax_blocks.jl`.
#
# `precedence` is that of the operator whose operand is being written: 0 inside brackets, and `STATEMENT` where nothing
# surrounds the expression. `indent` is the column of the enclosing block.

const STATEMENT = -1
const PRECEDENCE_RANGE = 10
const INDENT_WIDTH = 4

struct SourceWriter
    io::IO
    quoted::Bool  # the text goes inside `:( )`, where a nested quote or `$` would change its meaning
    in_index::Bool  # `begin` and `end` are names here
end

emit(w::SourceWriter, @nospecialize(parts...)) = print_each(w.io, parts)

const SyntaxNode = Union{Expr,QuoteNode,LineNumberNode,GlobalRef}

print(io::IO, node::SyntaxNode) = show_unquoted(io, node)
show_unquoted(io::IO, @nospecialize(x), indent::Int = 0, precedence::Int = STATEMENT) =
    (write_source(SourceWriter(with_property(io, :typeinfo, Any), false, false), x, indent, precedence); nothing)

function show(io::IO, node::SyntaxNode)
    w = SourceWriter(with_property(io, :typeinfo, Any), true, false)
    isexpr(node, :block) && return write_block(w, "quote", node, 0, "end")
    emit(w, ":(")
    write_source(w, node, 2, STATEMENT)
    emit(w, ')')
end

function write_source(w::SourceWriter, @nospecialize(x), indent::Int, precedence::Int)
    if x isa Symbol
        w.in_index && (x === :end || x === :begin) ? emit(w, x) : print_name(w.io, x)
    elseif x isa Expr
        write_operator_form(w, x, indent, precedence) || write_bracket_form(w, x, indent) ||
            write_keyword_form(w, x, indent, precedence) || write_constructor(w, x)
    elseif x isa QuoteNode
        x.value isa Symbol && (isidentifier(x.value) || isoperator(x.value)) ? show(w.io, x.value) :
        emit(w, "\$(QuoteNode(", repr(x.value; context = w.io), "))")
    elseif x isa LineNumberNode
        emit(w, "#= ", x.file === nothing ? "line " : "$(x.file):", x.line, " =#")
    elseif x isa Complex && x !== im && precedence >= operator_precedence(:+)
        emit(w, '(', repr(x; context = w.io), ')')
    elseif x isa GlobalRef
        io = with_property(w.io, :compact, false)
        is_macro_name(x.name) ? (print(io, x.mod, '.'); print_name(io, x.name)) : print_global_name(io, x.mod, x.name, nothing)
    else
        show(w.io, x)
    end
    return true
end

# The form of last resort, for an expression that has no syntax.
function write_constructor(w::SourceWriter, ex::Expr)
    emit(w, "\$(Expr(")
    show_separated(w.io, Any[ex.head, ex.args...], ", ")
    emit(w, "))")
    return true
end

function write_enclosed(w::SourceWriter, enclose::Bool, @nospecialize(x), indent::Int, precedence::Int)
    enclose && emit(w, '(')
    write_source(w, x, indent, precedence)
    enclose && emit(w, ')')
    return true
end

is_operator_name(@nospecialize(x)) = x isa Symbol && isoperator(x) && is_plain_name(x)
is_unary_call(@nospecialize(x)) = isexpr(x, :call, 2) && x.args[1] isa Symbol && is_prefix_operator(x.args[1])

function write_list(w::SourceWriter, items::Vector{Any}, separator::String, indent::Int, precedence::Int = 0)
    for (i, item) in enumerate(items)
        i > 1 && emit(w, separator)
        write_source(w, item, indent + INDENT_WIDTH, precedence)
    end
    return true
end

function write_operands(w::SourceWriter, operands::Vector{Any}, separator::String, indent::Int, own::Int, outer::Int)
    own <= outer && emit(w, '(')
    for (i, operand) in enumerate(operands)
        i > 1 && emit(w, separator)
        signed = i == 1 && own >= PRECEDENCE_POWER && (is_unary_call(operand) || (operand isa Real && operand < 0))
        enclose = signed || is_operator_name(operand) || (operand isa Complex && own >= operator_precedence(:+))
        write_enclosed(w, enclose, operand, indent + INDENT_WIDTH, enclose ? 0 : own)
    end
    own <= outer && emit(w, ')')
    return true
end

# Writes `(a, k = b; parameters)`. In a call, `kw` is what `=` means, so a real assignment has no syntax there.
function write_arguments(w::SourceWriter, opening::Char, arguments::Vector{Any}, closing::String, indent::Int,
                         is_call::Bool)
    has_parameters = !isempty(arguments) && isexpr(arguments[1], :parameters)
    emit(w, opening)
    write_argument_list(w, has_parameters ? arguments[2:end] : arguments, indent, is_call)
    has_parameters && opening == '(' && !is_call && length(arguments) == 2 && emit(w, ',')
    has_parameters &&
        (emit(w, isempty(arguments[1].args) ? ";" : "; "); write_argument_list(w, arguments[1].args, indent, true))
    emit(w, closing)
    return true
end

function write_argument_list(w::SourceWriter, arguments::Vector{Any}, indent::Int, is_call::Bool)
    for (i, argument) in enumerate(arguments)
        i > 1 && emit(w, ", ")
        if is_call && isexpr(argument, :kw, 2)
            write_operands(w, argument.args, " = ", indent + INDENT_WIDTH, PRECEDENCE_ASSIGNMENT, 0)
        elseif is_call && isexpr(argument, :(=))
            write_constructor(w, argument)
        else
            write_source(w, argument, indent + INDENT_WIDTH, 0)
        end
    end
end

# Writes what stands before `(`, `[`, `{` or `.`.
function write_head(w::SourceWriter, @nospecialize(head), indent::Int)
    bare = head isa Symbol ? !is_operator_name(head) : head isa GlobalRef || isexpr(head, (:., :curly))
    return write_enclosed(w, !bare, head, indent, 0)
end

function write_call(w::SourceWriter, @nospecialize(callee), arguments::Vector{Any}, indent::Int, outer::Int)
    name = callee isa GlobalRef ? callee.name : callee
    own, count = operator_precedence(name), length(arguments)
    ordinary = !any(argument -> isexpr(argument, (:parameters, :kw)), arguments)
    if name === :* && count == 2 && arguments[1] isa Union{Int,Float32,Float64} && arguments[2] isa Symbol &&
       isidentifier(arguments[2]) && !startswith(String(arguments[2]), ('e', 'E', 'f')) && !iszero(arguments[1])
        return write_operands(w, arguments, "", indent, own, outer)
    elseif ordinary && count == 1 && name isa Symbol && is_prefix_operator(name)
        emit(w, name)
        return write_enclosed(w, arguments[1] isa Expr || is_operator_name(arguments[1]), arguments[1], indent, own)
    elseif ordinary && count == 1 && name isa Symbol && ispostfixoperator(name)
        write_enclosed(w, !(arguments[1] isa Symbol), arguments[1], indent, 0)
        emit(w, name)
        return true
    elseif ordinary && own > 0 && !any(argument -> isexpr(argument, :...), arguments) &&
           (count == 2 || (count > 2 && name in (:+, :++, :*)) || (count == 3 && name === :(:)))
        return write_operands(w, arguments, name === :(:) ? ":" : " $name ", indent, own, outer)
    end
    stands_bare = name isa Symbol && (count == 1 ? is_prefix_operator(name) :
                                      is_operator_name(name) && name !== :(:) && !startswith(String(name), '.'))
    stands_bare ? emit(w, name) : write_head(w, callee, indent)
    return write_arguments(w, '(', arguments, ")", indent, true)
end

function write_field_access(w::SourceWriter, ex::Expr, indent::Int)
    object, field = ex.args
    write_enclosed(w, is_operator_name(object) || !(object isa Union{Symbol,GlobalRef,QuoteNode} || isexpr(object, :.)),
                   object, indent, 0)
    emit(w, '.')
    isexpr(field, :tuple) && return write_arguments(w, '(', field.args, ")", indent, true)
    name = field isa QuoteNode ? field.value : field.args[1]
    if !(name isa Symbol)
        emit(w, ':')
        write_enclosed(w, true, name, indent, 0)
    else
        isoperator(name) ? show(w.io, name) : is_macro_name(name) || isidentifier(name) ? emit(w, name) :
            print_name(w.io, name)
    end
    return true
end

is_infix_head(head::Symbol) =
    head in (:&&, :||, :.&&, :.||, :<:, :>:, :-->) || operator_precedence(head) == PRECEDENCE_ASSIGNMENT

# Each of the `_form` functions writes the expressions that it knows, and returns whether `ex` was one.
function write_operator_form(w::SourceWriter, ex::Expr, indent::Int, outer::Int)
    head, args, count = ex.head, ex.args, length(ex.args)
    if head === :call && count >= 1
        write_call(w, args[1], args[2:end], indent, outer)
    elseif count == 2 && is_infix_head(head)
        write_operands(w, args, " $head ", indent, operator_precedence(head), outer)
    elseif count == 2 && head === :(::)
        write_operands(w, args, "::", indent, PRECEDENCE_DECLARATION, outer)
    elseif count == 2 && head === :->
        write_operands(w, args, "->", indent, 0, outer)
    elseif count == 2 && head === :. && (args[2] isa QuoteNode || isexpr(args[2], :tuple) || isexpr(args[2], :quote, 1))
        write_field_access(w, ex, indent)
    elseif count == 1 && head === :. && is_operator_name(args[1])
        emit(w, "(.", args[1], ')')
    elseif head === :comparison && count >= 3 && isodd(count)
        own = minimum(operator_precedence, args[2:2:end])
        own <= outer && emit(w, '(')
        write_list(w, args, " ", indent, own)
        own <= outer && emit(w, ')')
    elseif count == 1 && (head in (:(::), :<:, :>:, :&) || (head === :$ && !w.quoted))
        emit(w, head)
        write_enclosed(w, head in (:&, :$) && args[1] isa Expr && args[1].head !== :tuple, args[1], indent, 0)
    elseif count == 1 && head === :...
        outer >= PRECEDENCE_RANGE && emit(w, '(')
        write_source(w, args[1], indent, PRECEDENCE_RANGE - 1)
        emit(w, outer >= PRECEDENCE_RANGE ? "...)" : "...")
    elseif count == 1 && head === Symbol("'")
        write_enclosed(w, !(args[1] isa Symbol), args[1], indent, 0)
        emit(w, '\'')
    elseif count >= 2 && head === :where
        outer >= PRECEDENCE_ASSIGNMENT && emit(w, '(')
        write_source(w, args[1], indent, PRECEDENCE_DECLARATION)
        emit(w, " where ")
        count == 2 ? write_source(w, args[2], indent, PRECEDENCE_ASSIGNMENT) :
            write_arguments(w, '{', args[2:end], "}", indent, false)
        outer >= PRECEDENCE_ASSIGNMENT && emit(w, ')')
    else
        return false
    end
    return true
end

function write_generator(w::SourceWriter, ex::Expr, indent::Int)
    levels = Expr[]
    while isexpr(ex, :flatten, 1) && isexpr(ex.args[1], :generator) && ex.args[1].args[1] isa Expr
        push!(levels, ex.args[1])
        ex = ex.args[1].args[1]
    end
    write_source(w, ex.args[1], indent, 0)
    for level in push!(levels, ex)
        emit(w, " for ")
        filter = isexpr(level.args[2], :filter) ? level.args[2] : nothing
        write_list(w, (filter === nothing ? level : filter).args[2:end], ", ", indent)
        filter === nothing || (emit(w, " if "); write_source(w, filter.args[1], indent, 0))
    end
end

is_generator(@nospecialize(x)) =
    isexpr(x, :flatten, 1) ? isexpr(x.args[1], :generator) && is_generator(x.args[1]) &&
        is_generator(x.args[1].args[1]) :
    isexpr(x, :generator) && length(x.args) >= 2

# Writes the inside of a concatenation, whose `head` has no `typed_` before it.
function write_concatenation(w::SourceWriter, head::Symbol, args::Vector{Any}, indent::Int)
    (head === :hcat || head === :row) && return write_list(w, args, " ", indent)
    numbered = head === :ncat || head === :nrow
    semicolons, items = numbered ? (';'^args[1], args[2:end]) : (";", args)
    write_list(w, items, semicolons * " ", indent)
    length(items) <= 1 && (head === :ncat || (head === :vcat && !isempty(items))) && emit(w, semicolons)
    return true
end

function write_interpolated_string(w::SourceWriter, parts::Vector{Any}, indent::Int)
    emit(w, '"')
    for (i, part) in enumerate(parts)
        # Two pieces of text in a row can only come from interpolating one of them.
        if part isa AbstractString && !(i < length(parts) && parts[i + 1] isa AbstractString)
            escape_string(w.io, part, "\"\$")
        else
            emit(w, '$')
            write_enclosed(w, true, part, indent, 0)
        end
    end
    emit(w, '"')
end

function write_bracket_form(w::SourceWriter, ex::Expr, indent::Int)
    head, args = ex.head, ex.args
    if head in (:typed_vcat, :typed_hcat, :typed_ncat, :typed_comprehension) && !isempty(args)
        write_head(w, args[1], indent)
        head, args = Symbol(chopprefix(String(head), "typed_")), args[2:end]
    end
    if head === :tuple
        positional = count(argument -> !isexpr(argument, :parameters), args)
        write_arguments(w, '(', args, positional == 1 && length(args) == 1 ? ",)" : ")", indent, false)
    elseif head === :vect || head === :braces
        write_arguments(w, head === :vect ? '[' : '{', args, head === :vect ? "]" : "}", indent, false)
    elseif head === :ref && !isempty(args)
        write_head(w, args[1], indent)
        write_arguments(SourceWriter(w.io, w.quoted, true), '[', args[2:end], "]", indent, true)
    elseif head === :curly && !isempty(args)
        write_head(w, args[1], indent)
        write_arguments(w, '{', args[2:end], "}", indent, false)
    elseif head === :row || (head === :nrow && !isempty(args))
        write_concatenation(w, head, args, indent)
    elseif head in (:vcat, :hcat, :bracescat) || (head === :ncat && !isempty(args))
        emit(w, head === :bracescat ? '{' : '[')
        write_concatenation(w, head, args, indent)
        emit(w, head === :bracescat ? '}' : ']')
    elseif is_generator(ex) || (head === :comprehension && length(args) == 1 && is_generator(args[1]))
        emit(w, head === :comprehension ? '[' : '(')
        write_generator(w, head === :comprehension ? args[1] : ex, indent)
        emit(w, head === :comprehension ? ']' : ')')
    elseif head === :string
        write_interpolated_string(w, args, indent)
    else
        return false
    end
    return true
end
