# What `@doc` expands to.

# An expression for the module whose name a definition documents.
function documented_module(mod::Module, @nospecialize(ex))
    ex isa GlobalRef && return ex.mod
    isexpr(ex, :., 2) && return ex.args[1]
    isexpr(ex, (:function, :(=), :call, :where, :(::), :curly)) && return documented_module(mod, ex.args[1])
    return mod
end

namify(@nospecialize(ex)) = Core._documented_name(ex)

argument_type(@nospecialize(ex)) =
    isexpr(ex, :macrocall, 3) ? argument_type(ex.args[3]) :
    isexpr(ex, :(::)) ? ex.args[end] : isexpr(ex, :kw) ? argument_type(ex.args[1]) :
    isexpr(ex, :...) ? Expr(:curly, Vararg, argument_type(ex.args[1])) : Any

# An expression for the argument types that a definition accepts, which is `Union{}` unless it is a method.
function signature(@nospecialize(ex))
    isexpr(ex, :where) && return Expr(:where, signature(ex.args[1]), ex.args[2:end]...)
    isexpr(ex, (:function, :macro, :(=), :(::))) && return signature(ex.args[1])
    isexpr(ex, :call) || return Union{}
    arguments = filter(argument -> !isexpr(argument, :parameters), ex.args[2:end])
    least = count(argument -> !isexpr(argument, :kw), arguments)
    return Expr(:curly, Union, (Expr(:curly, Tuple, map(argument_type, arguments[1:n])...)
                                for n in least:length(arguments))...)
end

# An expression for the docstrings that stand before the fields of a struct.
function field_texts(@nospecialize(definition))
    pairs, text = Any[], nothing
    for line in (isexpr(definition, :struct) ? definition.args[3].args : ())
        line isa LineNumberNode && continue
        is_field = line isa Symbol || isexpr(line, (:(::), :const, :atomic))
        text !== nothing && is_field && push!(pairs, Expr(:call, Pair, QuoteNode(namify(line)), text))
        text = line isa String || isexpr(line, :string) ? line : nothing
    end
    return Expr(:call, Dict{Symbol,Any}, pairs...)
end

# The parts of an expanded macro call that `@__doc__` marks.
function marked_targets!(found::Vector{Any}, @nospecialize(ex))
    isexpr(ex, :macrocall, 3) && namify(ex.args[1]) === Symbol("@__doc__") && return push!(found, ex.args[3])
    isexpr(ex, (:block, :toplevel, :if, :elseif, :let, :escape, Symbol("hygienic-scope"))) || return found
    is_marked = length(ex.args) == 2 && isexpr(ex.args[1], :meta, 1) && ex.args[1].args[1] === :doc
    is_marked ? push!(found, ex.args[2]) : foreach(part -> marked_targets!(found, part), ex.args)
    return found
end

# The statements of a top-level block are expanded only when they run, so they still have their marks of hygiene.
without_hygiene(@nospecialize(ex)) =
    isexpr(ex, (:escape, Symbol("hygienic-scope"))) ? without_hygiene(ex.args[1]) :
    ex isa Expr ? Expr(ex.head, map(without_hygiene, ex.args)...) : ex

# The last statement of a block, which is what a macro without `@__doc__` is taken to define.
last_statement(@nospecialize(ex)) =
    isexpr(ex, :block) && !isempty(ex.args) ? last_statement(ex.args[end]) : ex

# An expression for the argument types of a call, in which `::T` stands for a value of the type `T`.
function call_types(call::Expr)
    arguments = filter(argument -> !isexpr(argument, (:parameters, :kw)), call.args[2:end])
    return Expr(:curly, Tuple, (isexpr(x, :(::)) ? x.args[end] : Expr(:call, Core.Typeof, x) for x in arguments)...)
end

# `@doc name`
function expand(source::LineNumberNode, mod::Module, @nospecialize(ex))
    name = namify(ex)
    name === nothing && return esc(Expr(:call, doc, ex))
    binding = Expr(:call, Binding, documented_module(mod, ex), QuoteNode(name))
    return esc(isexpr(ex, :call) ? Expr(:call, doc, binding, call_types(ex)) : Expr(:call, doc, binding))
end

# `@doc text definition`
function expand(source::LineNumberNode, mod::Module, @nospecialize(text), @nospecialize(definition))
    is_macro_use = isexpr(definition, :macrocall) && length(definition.args) > 2
    targets = isexpr(definition, :tuple) ? definition.args : Any[definition]
    if is_macro_use
        written, definition = definition.args[end], macroexpand(mod, definition)
        targets = map(without_hygiene, marked_targets!(Any[], definition))
        is_plain = isexpr(last_statement(definition), (:function, :(=), :struct, :abstract, :const, :macro))
        isempty(targets) && push!(targets, is_plain ? last_statement(definition) : written)
    end
    # Interpolated values stay apart until the docstring is shown.
    parts = isexpr(text, :string) ? Expr(:call, Core.svec, text.args...) : text
    # A module's docstring may name what the module defines or imports.
    isexpr(definition, :module) && (parts = Expr(:call, Core.eval, namify(definition), QuoteNode(parts)))
    records = Any[]
    for target in targets
        name = namify(target)
        name === nothing && continue
        note = Expr(:call, Note, parts, QuoteNode(source), mod, QuoteNode(signature(target)), field_texts(target))
        push!(records, Expr(:call, record!, documented_module(mod, target), QuoteNode(name), note))
    end
    !is_macro_use && Core._only_names(definition) && return esc(Expr(:block, records...))
    return esc(Expr(isexpr(definition, (:module, :toplevel)) ? :toplevel : :block, definition, records...))
end
