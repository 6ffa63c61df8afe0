# The start of the process: from the command line to the exit status.

export @main, atreplinit

const MAIN_MARKER = Symbol("#main_is_entry_point#")

"`function (@main)(arguments) ... end`: define `main`, to be called with `ARGS` once the program has been loaded."
macro main(arguments...)
    Core.eval(__module__, :(function main end; global $MAIN_MARKER = true))
    return esc(isempty(arguments) ? :main : Expr(:call, :main, arguments...))
end

# Whether `@main` defined `Main.main`, here or in a module that `Main` uses.
function has_entry_point()
    isdefinedglobal(Main, :main) || return false
    owner = binding_owner(Main, :main)
    return owner !== nothing && isdefinedglobal(owner, MAIN_MARKER)
end

# Calls the entry point, if there is one, and returns the exit status.
function run_entry_point()
    has_entry_point() || return 0
    status = getglobal(Main, :main)(ARGS)
    (status === nothing || status isa Integer) && return Int(something(status, 0) % Cint)
    println(stderr, "ERROR: the value that `main` returns must be `nothing` or an integer, not a ", typeof(status))
    return 1
end

# Evaluates text that has no file, so that its errors need no `LoadError` around them.
function evaluate_text(code::String)
    try
        return include_string(Main, code, "none")
    catch e
        rethrow(e isa LoadError ? e.error : e)
    end
end

const PROMPT_HOOKS = Function[]

"`atreplinit(f)`: have `f(stream)` called with the output stream before an interactive session starts."
atreplinit(f::Function) = (pushfirst!(PROMPT_HOOKS, f); nothing)

function reporting_errors(f)
    try
        f()
    catch
        report_current_error()
    end
end

function load_startup_file()
    isempty(DEPOT_PATH) && return
    path = DEPOT_PATH[1] * "/config/startup.jl"
    ccall(:access, Cint, (Cstring, Cint), path, 0) == 0 && include(Main, path)
    return
end

function run_commands(options::Options, reads_program::Bool)
    for (kind, text) in options.commands
        value = kind === :load ? include(Main, text) : evaluate_text(text)
        kind === :print && (invokelatest(show, value); println())
    end
    reads_program ? evaluate_text(read(stdin, String)) : options.program === nothing ||
        include(Main, options.program::String)
    return
end

# An error in what comes before an interactive session is reported, and the session starts all the same.
function run_interactively(options::Options)
    options.startupfile == 2 || reporting_errors(load_startup_file)
    reporting_errors(() -> run_commands(options, options.program == "-"))
    invokelatest(getglobal(LIBRARY_PARENT, :REPL).run_session, options)
    return 0
end

function check_program(options::Options)
    path = options.program
    (path === nothing || options.isinteractive || !isempty(options.commands)) &&
        throw(UsageError("--check takes a program's file, or - for standard input, and none of -e, -E, -L and -i"))
    path == "-" || isfile(path) || throw(UsageError("cannot check $path: there is no such file"))
    text, file = path == "-" ? (read(stdin, String), "none") : (read(path, String), abspath(path))
    checker = getglobal(LIBRARY_PARENT, :Compiler).Checker
    return checker.check_program(Main, text, file, options.check == "performance")
end

function run_program(options::Options)
    global PROGRAM_FILE = something(options.program, "")
    options.check === nothing || return invokelatest(check_program, options)::Int
    has_no_program = options.program === nothing && !has_expression(options)
    options.isinteractive |= has_no_program && is_terminal(STANDARD_INPUT)
    options.isinteractive && return invokelatest(run_interactively, options)::Int
    options.startupfile == 2 || load_startup_file()
    run_commands(options, has_no_program || options.program == "-")
    return invokelatest(run_entry_point)::Int
end

const SIG_IGN = 1

# Sets up the state that belongs to one process and so cannot come from the system image.
function init_process()
    PROCESS_EPOCH[] += 1
    init_stdio()
    Sys.init_process()
    init_search_paths()
    return nothing
end

# Calls `__init__` of the modules that a user's system image holds.
run_module_initializers() = ccall(:juliet_run_module_initializers, Cvoid, ())

function _start(arguments::Vector{String})
    init_process()
    # A write to a closed pipe then fails with an error that the program can see.
    ccall(:signal, Int, (Cint, Int), SIGPIPE, SIG_IGN)
    status = try
        OPTIONS[] = read_options!(arguments)
        choose_project(OPTIONS[].project)
        is_measured(OPTIONS[]) && invokelatest(start_measurements, OPTIONS[])
        run_module_initializers()
        run_program(OPTIONS[])
    catch e
        e isa UsageError ? println(stderr, "ERROR: ", e.msg) : report_current_error()
        1
    end
    return finish_process(status)
end
