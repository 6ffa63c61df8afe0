# Infers a program's steps, and with them the types of its globals.
#
# A global has one type for the whole program: the union of all that the steps assign to it. One that a function
# assigns may hold anything.

const MOST_WIDENINGS = 4

# Code that `eval` gets at run time may define what any quoted code or string says.
function allow_for_evaluation!(program::Program)
    # A macro's quotes have been expanded where they are used, and a statement that defines things has been run.
    later = filter(ex -> !isexpr(ex, :macro) && (is_definition(ex) || !has_definition(ex)), program.sources)
    unrun = Any[ex for ex in later if is_definition(ex) || any(step -> step.code === ex, program.steps)]
    names = names_in(Expr(:block, unrun...))
    program.is_open |= any(in(names), TEXT_EVALUATORS)
    any(in(names), EVALUATORS) || return nothing
    for ex in unrun
        each_quoted_definition(ex) do part
            if is_definition(part)
                part.head in IMPORT_HEADS ? (program.is_open = true) : allow_for_definition!(program, part)
            else
                target = part.head === :const ? part.args[1] : part
                program.is_open |= isexpr(target, :(=)) && isexpr(target.args[1], :$)
            end
            union!(program.unsure_names, names_in(part))
        end
        walk(ex) do part
            part isa QuoteNode && part.value isa Symbol && push!(program.unsure_names, part.value)
            part isa String && :parse in names && add_words!(program, part)
            !isexpr(part, :.)
        end
    end
    return nothing
end

function add_words!(program::Program, text::String)
    for word in split(text, !Base.is_id_char; keepempty = false)
        push!(program.unsure_names, Symbol(word))
        push!(program.open_functions, Symbol(word))
    end
end

# The names that functions declare global, and that anything assigns through a module, as in `M.x = 1`.
function names_assigned_afar(program::Program)
    names = Set{Symbol}()
    function visit(@nospecialize(ex))
        ex isa Expr || return false
        is_closure(ex) && union!(names, declared_names(ex, :global))
        is_assignment(ex) && isexpr(ex.args[1], (:., :tuple)) && walk(note_qualified, ex.args[1])
        return true
    end
    function note_qualified(@nospecialize(ex))
        is_qualified(ex) && push!(names, plain_name(ex))
        return true
    end
    foreach(ex -> walk(visit, ex), program.sources)
    return names
end

# The step as the body of a function.
function body_of(step::Step)
    code = step.code
    if isexpr(code, :const)
        code = code.args[1]
        isexpr(code, :global) && (code = code.args[1])
        target, value = code.args[1], code.args[2]
        step.has_run && return value
        if isexpr(target, :curly)
            code = Expr(:(=), target.args[1], Expr(:where, value, target.args[2:end]...))
        elseif isexpr(target, :(::), 2)
            code = Expr(:(=), target.args[1], Expr(:call, convert, target.args[2], value))
        end
    elseif isexpr(code, :(=)) && isexpr(code.args[1], :curly)
        code = Expr(:(=), code.args[1].args[1], Expr(:where, code.args[2], code.args[1].args[2:end]...))
    end
    return isempty(step.assigned) ? code : Expr(:block, Expr(:global, unique(step.assigned)...), code)
end

function wrap_steps!(program::Program)
    allow_for_evaluation!(program)
    if Main in program.modules && Base.has_entry_point()
        entries = Base.methods_matching(Tuple{typeof(getglobal(Main, :main)),Vararg{Any}})
        place = isempty(entries) ? program.place : method_place(entries[1])
        push!(program.steps, Step(Main, place, Expr(:call, :main, GlobalRef(Base, :ARGS)), Symbol[], false))
    end
    for (i, step) in enumerate(program.steps)
        i < program.first_checked && continue
        name = Symbol(Presentation.TOP_LEVEL_PREFIX, i)
        try
            definition = Expr(:function, Expr(:call, name), Expr(:block, step.place, body_of(step), nothing))
            push!(program.wrappers, Core.eval(step.mod, definition))
            isexpr(step.code, :const) && union!(program.constants, GlobalRef[GlobalRef(step.mod, name) for name in step.assigned])
        catch failure
            failure isa InterruptException && rethrow()
            program.place = step.place
            note_failure!(program, step.code, Withheld("it cannot be inferred: " * sprint(showerror, failure)))
        end
    end
    return nothing
end

function joined(@nospecialize(old), @nospecialize(new))
    old === Union{} && return new
    old isa Const && new isa Const && old.val === new.val && return old
    union = Union{widenconst(old),widenconst(new)}
    return length(Base.uniontypes(union)) > MOST_WIDENINGS || !(union isa Union || union == widenconst(old)) ? Any : union
end

function set_global!(program::Program, interpreter::Interpreter, name::GlobalRef, @nospecialize(known))
    program.globals[name] = known
    assume!(interpreter, name, known)
end

# The global that a statement assigns, or `nothing`.
function assigned_global(statement::Statement)
    arguments = statement.arguments
    statement.kind === :call && length(arguments) >= 4 && constant_in(arguments[1]) === setglobal! || return nothing
    mod, name = constant_in(arguments[2]), constant_in(arguments[3])
    return mod isa Module && name isa Symbol ? GlobalRef(mod, name) : nothing
end

# Widens the globals that `result` assigns, and says whether any changed.
function note_assignments!(program::Program, interpreter::Interpreter, result::InferenceResult, widenings::Dict{GlobalRef,Int})
    changed = false
    for statement in statements(result)
        name = assigned_global(statement)
        name !== nothing && haskey(program.globals, name) || continue
        old, value = program.globals[name], statement.arguments[4]
        new = joined(old, name in program.constants ? value : widenconst(value))
        (new === old || (new isa Type && new == old)) && continue
        widenings[name] = get(widenings, name, 0) + 1
        set_global!(program, interpreter, name, widenings[name] > MOST_WIDENINGS ? Any : new)
        changed = true
    end
    return changed
end

function start_globals!(program::Program, interpreter::Interpreter)
    afar = names_assigned_afar(program)
    for step in program.steps, name in append!(declared_names(step.code, :global), step.assigned)
        mod = step.mod
        isconst(mod, name) || name in afar || Core.get_binding_type(mod, name) !== Any ||
            (name in program.unsure_names && !(GlobalRef(mod, name) in program.constants)) ||
            set_global!(program, interpreter, GlobalRef(mod, name),
                        isdefinedglobal(mod, name) ? Core.Typeof(getglobal(mod, name)) : Union{})
    end
end

# The result of each step, once the types of the globals have settled.
function infer_steps!(program::Program, interpreter::Interpreter)
    invokelatest(start_globals!, program, interpreter)
    widenings, seen, roots = Dict{GlobalRef,Int}(), Base.IdSet{InferenceResult}(), InferenceResult[]
    changed = true
    while changed
        changed = false
        empty!(roots)
        for wrapper in program.wrappers, result in infer(interpreter, Tuple{typeof(wrapper)})
            push!(roots, result)
            result in seen && continue
            push!(seen, result)
            changed |= note_assignments!(program, interpreter, result, widenings)
        end
        changed && continue
        # What has no value by now comes from a statement that fails, which should not hide those that use it.
        for name in GlobalRef[name for (name, known) in program.globals if known === Union{}]
            set_global!(program, interpreter, name, Any)
            changed = true
        end
    end
    return roots
end

# Sees the globals as the compiler will: it knows the constants, and nothing of the variables.
function interpreter_knowing_constants(program::Program)
    interpreter = Interpreter()
    for name in program.constants
        haskey(program.globals, name) && assume!(interpreter, name, program.globals[name])
    end
    return interpreter
end
