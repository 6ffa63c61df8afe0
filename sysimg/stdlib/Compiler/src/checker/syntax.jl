# Questions about top-level expressions whose macros are expanded.

const TYPE_HEADS = (:struct, :abstract, :primitive)
const IMPORT_HEADS = (:using, :import, :export, :public)
const SCOPE_HEADS = (:let, :for, :while, :try, :generator, :comprehension, :typed_comprehension, :flatten)

# The call in a method definition's signature, or `nothing` if `ex` defines no method of a named function or a type.
function signature_call(@nospecialize(ex))
    ex isa Expr && (ex.head === :function || ex.head === :(=) || ex.head === :macro) && length(ex.args) == 2 || return nothing
    signature = ex.args[1]
    while isexpr(signature, :where) || isexpr(signature, :(::), 2)
        signature = (signature::Expr).args[1]
    end
    return isexpr(signature, :call) ? signature::Expr : nothing
end

is_method_definition(@nospecialize(ex)) = signature_call(ex) !== nothing || isexpr(ex, :function, 1) || isexpr(ex, :macro)
is_closure(@nospecialize(ex)) = isexpr(ex, :->) || isexpr(ex, :function) || is_method_definition(ex)
is_quoted(@nospecialize(ex)) = isexpr(ex, :quote) || isexpr(ex, :inert)

is_definition(@nospecialize(ex)) =
    ex isa Expr && (ex.head in TYPE_HEADS || ex.head in IMPORT_HEADS || is_method_definition(ex))

# The last name in `a`, `M.a`, `a{T}`, `a <: B` or `x::a`; `nothing` if it is interpolated.
function plain_name(@nospecialize(ex))
    ex isa Symbol && return ex
    ex isa GlobalRef && return ex.name
    ex isa QuoteNode && return plain_name(ex.value)
    ex isa Function && return typeof(ex).name.singletonname
    ex isa Expr && !isempty(ex.args) || return nothing
    (ex.head === :. || ex.head === :(::) || ex.head === :quote) && return plain_name(ex.args[end])
    return ex.head === :curly || ex.head === :<: || ex.head === :call ? plain_name(ex.args[1]) : nothing
end

# The function, macro or type to which a definition belongs.
function defined_name(ex::Expr)
    name = plain_name(something(signature_call(ex), ex.args[ex.head === :struct ? 2 : 1]))
    return ex.head === :macro && name !== nothing ? Symbol('@', name) : name
end

# Calls `visit` for `ex` and, wherever that returns true, for the parts of what it was given.
function walk(@nospecialize(visit), @nospecialize(ex))
    visit(ex)::Bool || return nothing
    ex isa QuoteNode && walk(visit, ex.value)
    ex isa Expr && foreach(part -> walk(visit, part), ex.args)
    return nothing
end

# Whether `ex` looks like `Module.name`, and not like `object.field`.
function is_qualified(@nospecialize(ex))
    isexpr(ex, :., 2) && ex.args[2] isa QuoteNode && ex.args[2].value isa Symbol || return false
    owner = plain_name(ex.args[1])
    return owner === nothing || any(isuppercase, first(String(owner), 1))
end

function add_names!(names::Set{Symbol}, @nospecialize(ex))
    if ex isa Expr
        is_qualified(ex) && push!(names, plain_name(ex)::Symbol)
        foreach(part -> add_names!(names, part), ex.args)
    elseif ex isa QuoteNode
        ex.value isa Symbol || add_names!(names, ex.value)
    elseif ex isa Symbol || ex isa GlobalRef || ex isa Function
        push!(names, plain_name(ex)::Symbol)
    end
    return names
end

names_in(@nospecialize(ex)) = add_names!(Set{Symbol}(), ex)

function interpolations_in(@nospecialize(ex))
    found = Expr(:block)
    walk(part -> isexpr(part, :$) ? (push!(found.args, part); false) : true, ex)
    return found
end

# The names that running `ex` may touch: of a named method's body, only what is interpolated into it.
function add_running_names!(names::Set{Symbol}, @nospecialize(ex))
    ex isa QuoteNode && ex.value isa Expr && return add_running_names!(names, ex.value)
    ex isa Expr && !is_qualified(ex) || return add_names!(names, ex)
    call = signature_call(ex)
    if ex.head === :curly
        # A type's parameters are not called.
        add_running_names!(names, ex.args[1])
        foreach(part -> part isa Symbol || add_running_names!(names, part), ex.args[2:end])
    elseif call === nothing
        ex.head === :foreigncall && push!(names, :ccall)
        foreach(part -> add_running_names!(names, part), ex.args)
    else
        add_names!(names, interpolations_in(ex))
    end
    return names
end

# The variables on the left of an assignment, or in a declaration.
function add_targets!(names::Vector{Symbol}, @nospecialize(ex))
    ex isa Symbol && !all(==('_'), String(ex)) && push!(names, ex)
    ex isa Expr || return names
    if ex.head === :tuple || ex.head === :parameters || ex.head === :global || ex.head === :local || ex.head === :const
        foreach(part -> add_targets!(names, part), ex.args)
    elseif is_method_definition(ex)
        add_targets!(names, defined_name(ex))
    elseif ex.head === :(::) || ex.head === :... || ex.head === :curly || is_assignment(ex)
        add_targets!(names, ex.args[1])
    end
    return names
end

function is_assignment(ex::Expr)
    ex.head === :(=) && return true
    text = String(ex.head)
    return endswith(text, '=') && !startswith(text, '.')
end

# The names that `ex` declares `global` or `local`, at any depth.
function declared_names(@nospecialize(ex), head::Symbol)
    names = Symbol[]
    walk(part -> (isexpr(part, head) && add_targets!(names, part); true), ex)
    return names
end

# The globals that a top-level statement assigns in its outermost scope.
function assigned_names(@nospecialize(ex))
    names, locals = Symbol[], Symbol[]
    function visit(@nospecialize(part))
        part isa Expr && !(part.head in SCOPE_HEADS) && !is_closure(part) && !is_quoted(part) || return false
        part.head === :local && add_targets!(locals, part)
        is_assignment(part) && add_targets!(names, part)
        part.head === :tuple || return true
        # In a tuple, `=` names a field.
        foreach(item -> walk(visit, isexpr(item, :(=)) ? item.args[2] : item), part.args)
        return false
    end
    walk(visit, ex)
    return filter!(name -> !(name in locals), names)
end

# Whether running `ex` itself defines a type, a constant or a method of a global function, or imports something.
function has_definition(@nospecialize(ex), is_outermost::Bool = true, globals::Vector{Symbol} = declared_names(ex, :global))
    ex isa Expr && !is_quoted(ex) || return false
    if is_method_definition(ex)
        callee = something(signature_call(ex), ex).args[1]
        return is_outermost || !(callee isa Symbol) || callee in globals
    end
    (is_definition(ex) || ex.head === :const || ex.head === :module || ex.head === :toplevel) && return true
    is_closure(ex) && return false
    is_outermost &= !(ex.head in SCOPE_HEADS) && ex.head !== :local && ex.head !== :tuple
    return any(part -> has_definition(part, is_outermost, globals), ex.args)
end

# Calls `visit` for each statement of quoted code that may define or assign a global.
function each_quoted_definition(@nospecialize(visit), @nospecialize(ex), is_inside::Bool = false)
    ex isa QuoteNode && return each_quoted_definition(visit, ex.value, true)
    ex isa Expr || return nothing
    if is_inside && (is_definition(ex) || ex.head in (:const, :macrocall, :module, :(=)))
        visit(ex)
        ex.head === :macrocall || return nothing
    end
    is_inside && (is_closure(ex) || ex.head === :let) && return nothing
    foreach(part -> each_quoted_definition(visit, part, is_inside || is_quoted(ex)), ex.args)
    return nothing
end

function has_quoted_definition(@nospecialize(ex))
    found = Ref(false)
    each_quoted_definition(_ -> found[] = true, ex)
    return found[]
end

# Whether `ex` looks as if it changes an object: it assigns an element or a field, or calls a function named `f!`.
function may_mutate(@nospecialize(ex))
    ex isa Expr && !is_quoted(ex) || return false
    ex.head === :call && endswith(string(plain_name(ex)), '!') && return true
    (ex.head === :.= || (is_assignment(ex) && isexpr(ex.args[1], (:ref, :.)))) && return true
    return any(may_mutate, ex.args)
end

# A copy of `ex` in which each part for which `replacement` gives something other than itself is replaced.
function rewritten(@nospecialize(replacement), @nospecialize(ex))
    new = replacement(ex)
    new === ex && ex isa Expr && !is_quoted(ex) && !is_method_definition(ex) || return new
    copy = Expr(ex.head)
    foreach(part -> push!(copy.args, rewritten(replacement, part)), ex.args)
    return copy
end
