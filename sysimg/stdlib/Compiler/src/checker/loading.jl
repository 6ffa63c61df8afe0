# Loads a program's definitions, and sets its other top-level statements aside as steps.
#
# A step is run only when a definition turns out to need its result, and only if neither it nor any function that it
# names, however indirectly, names something with an effect outside the process.

const EFFECTS = Set{Symbol}(Symbol.(split("""
    main print println printstyled display stdout stderr stdin open write read read! readline readlines eachline
    readchomp readdlm writedlm serialize deserialize mmap rm mv cp mkdir mkpath mktemp mktempdir touch chmod chown symlink
    hardlink rename unlink truncate clipboard Libc cd run success pipeline kill download connect listen bind send exit atexit finalizer sleep wait fetch take!
    schedule Task Timer Channel ccall unsafe_store! include include_string evalfile redirect_stdout redirect_stderr
    redirect_stdio handle_message MPI @show @printf @info @warn @error @time @test @testset @async @spawn @threads @ccall
    """)))
const EVALUATORS = (:eval, Symbol("@eval"), :setglobal!)
const SEARCH_PATHS = (:LOAD_PATH, :DEPOT_PATH)
const FILE_MAKERS = (:write, :open, :cp, :mv, :run, :symlink)
const TEXT_EVALUATORS = (:include, :include_string, :evalfile)

mutable struct Step
    const mod::Module
    const place::LineNumberNode
    const code::Any
    const assigned::Vector{Symbol}
    has_run::Bool
end

mutable struct Program
    const modules::Vector{Module}
    const steps::Vector{Step}
    first_checked::Int
    const sources::Vector{Any}  # every statement, with its macros expanded
    const definitions::Dict{Symbol,Vector{Any}}  # the syntax of the methods and types of each name
    const files::Vector{String}  # those that are being loaded, the innermost last
    place::LineNumberNode
    is_evaluating::Bool  # inside the program's own call of `eval`, which gets any error
    # What code that was not run may have defined.
    const unsure_names::Set{Symbol}
    const open_functions::Set{Symbol}
    is_open::Bool  # anything at all
    const globals::Dict{GlobalRef,Any}  # what is known of each variable, and of each constant that was not computed
    const constants::Set{GlobalRef}
    const wrappers::Vector{Any}  # a function for each step
    const findings::Vector{Finding}
    const notes::Vector{String}
end

Program() = Program(Module[], Step[], 1, Any[], Dict{Symbol,Vector{Any}}(), String[], LineNumberNode(0), false, Set{Symbol}(),
                    Set{Symbol}(), false, Dict{GlobalRef,Any}(), Set{GlobalRef}(), Any[], Finding[], String[])

# Stands for `include` in a statement that is run.
struct Includer <: Function
    program::Program
    mod::Module
end

(includer::Includer)(path::AbstractString) = includer(includer.mod, path)
(::Includer)(::Function, _...) = throw(Withheld("it transforms what it includes"))

function (includer::Includer)(mod::Module, path::AbstractString)
    file = normpath(dirname(abspath(includer.program.files[end])), path)
    file in includer.program.files && error("$file includes itself")
    return load_text!(includer.program, mod, read(file, String), file)
end

# Stands for `eval` there.
struct Evaluator <: Function
    program::Program
    mod::Module
end

(evaluator::Evaluator)(@nospecialize(ex)) = evaluator(evaluator.mod, ex)

function (evaluator::Evaluator)(mod::Module, @nospecialize(ex))
    program = evaluator.program
    ex isa Expr && !(ex.head in (:., :curly, :where, :->)) || return run_safely(program, mod, ex)
    outer, program.is_evaluating = program.is_evaluating, true
    try
        return load!(program, mod, ex)
    finally
        program.is_evaluating = outer
    end
end

# Thrown when a definition needs what the checker will not run.
struct Withheld <: Exception
    reason::String
end

function load_text!(program::Program, mod::Module, text::String, file::String)
    outer = program.place
    push!(program.files, file)
    load!(program, mod, Meta.parseall(text; filename = file))
    pop!(program.files)
    program.place = outer
    return nothing
end

function load!(program::Program, mod::Module, @nospecialize(ex))
    if ex isa LineNumberNode
        is_library_file(ex.file) || (program.place = ex)
    elseif isexpr(ex, :toplevel)
        foreach(part -> load!(program, mod, part), ex.args)
    elseif ex isa Expr || ex isa Symbol
        try
            if isexpr(ex, :module)
                load_module!(program, mod, ex)
            else
                load_expanded!(program, mod, with_needed_globals(() -> macroexpand(mod, ex), program))
            end
        catch failure
            (failure isa InterruptException || (program.is_evaluating && !(failure isa Withheld))) && rethrow()
            note_failure!(program, ex, underlying(failure), own_frames(current_exceptions()))
        end
    end
    return nothing
end

function load_module!(program::Program, parent::Module, ex::Expr)
    mod = Core.eval(parent, Expr(:module, ex.args[1], ex.args[2], Expr(:block)))::Module
    push!(program.modules, mod)
    place = program.place
    foreach(part -> load!(program, mod, part), (ex.args[3]::Expr).args)
    program.place = place
    invokelatest(isdefinedglobal, mod, :__init__) && add_step!(program, mod, :(__init__()))
    return nothing
end

function load_expanded!(program::Program, mod::Module, @nospecialize(ex))
    ex isa Expr || return ex isa Symbol ? add_step!(program, mod, ex) : nothing
    (ex.head === :toplevel || ex.head === :module) && return load!(program, mod, ex)
    if ex.head === :error || ex.head === :incomplete
        program.is_open = true
        throw(ex.args[1] isa String ? Meta.ParseError(ex.args[1]) : ex.args[1])
    end
    (is_definition(ex) || is_declaration(ex)) && return define!(program, mod, ex)
    ex.head === :const && return add_step!(program, mod, ex)
    if ex.head === :global && length(ex.args) == 1 && isexpr(ex.args[1], :(=)) && !is_method_definition(ex.args[1])
        return load_expanded!(program, mod, ex.args[1])
    end
    if ex.head === :(=) && isexpr(ex.args[1], :(::), 2)
        define!(program, mod, Expr(:global, ex.args[1]))
        return add_step!(program, mod, Expr(:(=), ex.args[1].args[1], ex.args[2]))
    end
    names = add_running_names!(Set{Symbol}(), ex)
    is_direct = has_definition(ex) || :include in names || (:eval in names && has_quoted_definition(ex))
    if is_direct && ex.head === :block && !any(part -> isexpr(part, :local), ex.args)
        foreach(part -> load!(program, mod, part), ex.args)
    elseif is_direct && (ex.head === :if || ex.head === :elseif || ex.head === :&& || ex.head === :||)
        holds = run_safely(program, mod, ex.args[1])::Bool
        taken = holds == (ex.head === :||) ? 3 : 2
        taken <= length(ex.args) && load!(program, mod, ex.args[taken])
    elseif is_direct
        run_defining_statement!(program, mod, ex)
    elseif calls_defining_function(program, names) || (may_mutate(ex) && any(in(names), SEARCH_PATHS))
        run_safely(program, mod, ex)
    else
        add_step!(program, mod, ex)
    end
    return nothing
end

is_declaration(ex::Expr) =
    ex.head === :global && all(part -> part isa Symbol || isexpr(part, :(::)) || is_method_definition(part), ex.args)

function define!(program::Program, mod::Module, ex::Expr)
    register!(program, ex)
    ex.head in TYPE_HEADS && is_own_constant(mod, defined_name(ex)) && forget_steps!(program)
    # A signature or a field's type may call a function.
    call = signature_call(ex)
    computes = Expr(:block)
    walk(call === nothing ? ex : call) do part
        part isa Expr && (part.head === :curly || part.head === :(::)) && push!(computes.args, part.args[end])
        part isa Expr && !is_closure(part) && part.head !== :kw
    end
    filter!(part -> isexpr(part, :call), computes.args)
    isempty(computes.args) || refuse_effects(program, computes)
    evaluate(program, mod, ex)
    return nothing
end

# The steps are inferred with the last definition of each type, so those that meant an earlier one cannot be checked.
function forget_steps!(program::Program)
    foreach(step -> union!(program.unsure_names, step.assigned), program.steps)
    program.first_checked = length(program.steps) + 1
end

function register!(program::Program, ex::Expr)
    push!(program.sources, ex)
    walk(ex) do part
        has_body = part isa Expr && (part.head === :struct || signature_call(part) !== nothing)
        name = has_body ? defined_name(part) : nothing
        name === nothing || push!(get!(() -> Any[], program.definitions, name), part)
        !has_body
    end
end

function add_step!(program::Program, mod::Module, @nospecialize(ex))
    push!(program.sources, ex)
    step = Step(mod, program.place, ex, assigned_names(ex), false)
    push!(program.steps, step)
    # From here on these names mean this module's globals, whatever it uses.
    isempty(step.assigned) && !may_mutate(ex) && return nothing
    foreach(name -> is_own_constant(mod, name) || Core.eval(mod, Expr(:global, name)), step.assigned)
    # What has been computed must stay current for the definitions that follow.
    is_stale = any(earlier -> earlier.has_run && any(name -> changes(program, step, name), earlier.assigned), program.steps)
    is_stale && first_effect(program, ex) === nothing && try_step!(program, step)
    return nothing
end

is_own_constant(mod::Module, name::Union{Symbol,Nothing}) =
    name !== nothing && invokelatest(isconst, mod, name) && invokelatest(Base.binding_owner, mod, name) === mod

# All the names that running `ex` may touch, through the program's own functions too.
function reached_names(program::Program, names::Set{Symbol})
    pending = collect(names)
    while !isempty(pending)
        for definition in get(program.definitions, pop!(pending), ()), name in names_in(definition)
            name in names || (push!(names, name); push!(pending, name))
        end
    end
    return names
end

reached_names(program::Program, @nospecialize(ex)) = reached_names(program, add_running_names!(Set{Symbol}(), ex))

function first_effect(program::Program, @nospecialize(ex))
    effects = intersect!(reached_names(program, ex), EFFECTS)
    return isempty(effects) ? nothing : minimum(effects)
end

function refuse_effects(program::Program, @nospecialize(ex))
    effect = first_effect(program, ex)
    effect === nothing || throw(Withheld("it may use `$effect`"))
    return nothing
end

# Whether code with these names calls a function that defines methods with `eval`, and does nothing else of note.
function calls_defining_function(program::Program, names::Set{Symbol})
    reached = reached_names(program, names)
    :eval in reached && isdisjoint(reached, EFFECTS) || return false
    return any(name -> any(has_quoted_definition, get(program.definitions, name, ())), reached)
end

changes(program::Program, step::Step, name::Symbol) =
    name in step.assigned || name in declared_names(step.code, :global) ||
    (isempty(step.assigned) && may_mutate(step.code) && name in reached_names(program, step.code))

evaluate(program::Program, mod::Module, @nospecialize(ex), place::LineNumberNode = program.place) =
    with_needed_globals(() -> Core.eval(mod, Expr(:toplevel, place, ex)), program)

function run_safely(program::Program, mod::Module, @nospecialize(ex))
    refuse_effects(program, ex)
    return evaluate(program, mod, ex)
end

is_named(@nospecialize(ex), name::Symbol) =
    (ex isa Symbol || ex isa GlobalRef || ex isa Function || is_qualified(ex)) && plain_name(ex) === name

# Runs a statement that has definitions among other things, without its output, and loading what it includes or evaluates.
function run_defining_statement!(program::Program, mod::Module, ex::Expr)
    register!(program, ex)
    quiet = rewritten(ex) do part
        is_named(part, :include) && return QuoteNode(Includer(program, mod))
        is_named(part, :eval) && return QuoteNode(Evaluator(program, mod))
        isexpr(part, :call) && part.args[1] in (:print, :println) || return part
        isdisjoint(names_in(part), (:eval, :include)) || allow_for!(program, part)
        return nothing
    end
    unquoted = rewritten(quiet) do part
        isexpr(part, :call) && part.args[1] isa QuoteNode && is_quoted(part.args[end]) ? interpolations_in(part) : part
    end
    refuse_effects(program, unquoted)
    evaluate(program, mod, quiet)
    return nothing
end

function run_step!(program::Program, step::Step)
    step.has_run = true
    evaluate(program, step.mod, step.code, step.place)
    return nothing
end

function try_step!(program::Program, step::Step)
    try
        run_step!(program, step)
    catch failure
        failure isa InterruptException && rethrow()  # otherwise inference will say what is wrong with it
    end
    return nothing
end

underlying(@nospecialize(failure)) = failure isa LoadError ? underlying(failure.error) : failure

# Calls `f` until it no longer fails for lack of a global that steps can compute.
function with_needed_globals(@nospecialize(f), program::Program)
    while true
        name = try
            return f()
        catch thrown
            failure = underlying(thrown)
            failure isa UndefVarError && any(step -> !step.has_run && failure.var in step.assigned, program.steps) || rethrow()
            failure.var
        end
        needed = filter(step -> !step.has_run && changes(program, step, name), program.steps)
        for step in needed
            effect = first_effect(program, step.code)
            effect === nothing || throw(Withheld("it needs `$name`, and computing that may use `$effect`"))
        end
        foreach(step -> step.has_run || run_step!(program, step), needed)
    end
end

# Keeps what a statement that was not run would have defined from being reported as missing.
function allow_for!(program::Program, @nospecialize(ex))
    union!(program.unsure_names, names_in(ex))
    walk(ex) do part
        part isa Expr || return true
        (part.head === :using || part.head === :import) && (program.is_open = true)
        is_definition(part) && !(part.head in IMPORT_HEADS) && allow_for_definition!(program, part)
        !is_closure(part)
    end
    names = add_running_names!(Set{Symbol}(), ex)
    # A macro of the program's own may define names that it makes up.
    program.is_open |= any(name -> name in TEXT_EVALUATORS || (startswith(String(name), '@') && haskey(program.definitions, name)), names)
    return nothing
end

function allow_for_definition!(program::Program, ex::Expr)
    name = defined_name(ex)
    name === nothing ? (program.is_open = true) : push!(program.open_functions, name)
    return nothing
end

# The calls in the program's own functions and macros that led to the exception which is being handled.
function own_frames(exceptions::AbstractVector)
    index = something(findlast(each -> !(each.exception isa LoadError), exceptions), length(exceptions))
    chain = Link[]
    for frame in stacktrace(exceptions[index].backtrace)
        startswith(String(frame.file), "stdlib/Compiler/") && break
        is_library_file(frame.file) || frame.func === Symbol("top-level scope") ||
            push!(chain, Link(String(frame.func), LineNumberNode(frame.line, frame.file)))
    end
    return chain
end

function load_finding(@nospecialize(failure), chain::Vector{Link})
    failure isa UndefVarError && return Finding(:undefined_name, undefined_message(failure.var), chain[1].place, chain)
    text = invokelatest(sprint, showerror, failure)
    failure isa MethodError || return Finding(failure isa FieldError ? :missing_field : :load_error, text, chain[1].place, chain)
    return Finding(:no_method, String(chopprefix(first(split(text, '\n')), "MethodError: ")), chain[1].place, chain)
end

function note_failure!(program::Program, @nospecialize(ex), @nospecialize(failure), chain::Vector{Link} = Link[])
    is_undefined = failure isa UndefVarError
    if (failure isa SystemError || isexpr(ex, (:using, :import))) && !is_undefined &&
       any(step -> any(in(reached_names(program, step.code)), FILE_MAKERS), program.steps)
        failure = Withheld("it may need a file that the program makes")
    end
    if failure isa Withheld || (is_undefined && (program.is_open || failure.var in program.unsure_names))
        reason = is_undefined ? "it needs `$(failure.var)`" : failure.reason
        push!(program.notes, "$(place_text(program.place)): note: this is neither run nor checked, since $reason")
    else
        push!(program.findings, load_finding(failure, push!(chain, Link("top-level scope", program.place))))
    end
    allow_for!(program, ex)
    return nothing
end
