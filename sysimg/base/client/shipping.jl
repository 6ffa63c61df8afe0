# Programs that are shipped as executables, libraries or WebAssembly: loading them at build time, and starting them.

# Each is `svec(C name, function to call, result type, svec of argument types)`.
const C_CALLABLES = SimpleVector[]

# What C calls. An exception has nowhere to go there, so it ends the process.
struct CEntry{R,F}
    f::F
end

function (entry::CEntry{R})(arguments...) where {R}
    try
        result = entry.f(arguments...)
        return R === Nothing ? nothing : convert(R, result)::R
    catch
        report_current_error()
        exit(1)
    end
end

function add_c_callable(name::String, @nospecialize(f), @nospecialize(result), @nospecialize(types...))
    !isempty(name) && c_identifier(name) == name || error("@ccallable: `$name` is not a name in C")
    for T in (result, types...)
        T === Nothing || crosses_to_c(T) ||
            error("@ccallable: `$name` uses $T, but only numbers, pointers and structs of them can cross to C")
    end
    Nothing in types && error("@ccallable: an argument of `$name` has type Nothing")
    filter!(entry -> entry[1] != name, C_CALLABLES)
    push!(C_CALLABLES, svec(name, CEntry{result,typeof(f)}(f), result, svec(types...)))
    return nothing
end

"""
    Base.@ccallable ["name"] function f(x::T, ...)::R ... end

Define a method that `--output-lib` exports to C, under the function's name or the one given.
"""
macro ccallable(arguments...)
    definition = arguments[end]
    head = isexpr(definition, :function, 2) || isexpr(definition, :(=), 2) ? definition.args[1] : nothing
    isexpr(head, :(::), 2) && isexpr(head.args[1], :call) ||
        error("@ccallable needs a method definition with a return type")
    f, parameters... = head.args[1].args
    all(parameter -> isexpr(parameter, :(::)), parameters) || error("@ccallable needs a type for every argument")
    name = length(arguments) > 1 ? arguments[1]::String : string(f)
    types = Any[parameter.args[end] for parameter in parameters]
    return esc(Expr(:block, definition, Expr(:call, add_c_callable, name, f, head.args[2], types...)))
end

# Where the default generator goes on when the program runs, if its top-level code chose a seed.
const SHIPPED_RANDOM_STATE = RefValue{Union{RandomState,Nothing}}(nothing)

function continue_random_state(from::RandomState)
    state = task_random_state()
    state.s0, state.s1, state.s2, state.s3, state.s4 = from.s0, from.s1, from.s2, from.s3, from.s4
    return nothing
end
continue_random_state(::Nothing) = nothing

# Runs a program's top-level code and gives the exit status. `form` is `:exe`, `:lib` or `:wasm`.
function _load_for_shipping(arguments::Vector{String}, form::Symbol)
    init_process()
    try
        options = OPTIONS[] = read_options!(arguments)
        options.program === nothing && !has_expression(options) && throw(UsageError("--output-$form needs a program"))
        choose_project(options.project)
        HAS_CHOSEN_SEED[] = false
        # Builds are reproducible, even if they draw random numbers.
        continue_random_state(RandomState(ntuple(hash, 5)...))
        run_module_initializers()
        global PROGRAM_FILE = something(options.program, "")
        run_commands(options, options.program == "-")
        flush_all_streams()
        can_run, can_be_called = form !== :lib && invokelatest(has_entry_point), form !== :exe && !isempty(C_CALLABLES)
        can_run || can_be_called || throw(UsageError(string(
            something(options.program, "the program"), " has no entry point: define ",
            form === :lib ? "a `Base.@ccallable` function" : "`function (@main)(args)`")))
    catch e
        e isa UsageError ? println(stderr, "ERROR: ", e.msg) : report_current_error()
        return finish_process(1)
    end
    SHIPPED_RANDOM_STATE[] = HAS_CHOSEN_SEED[] ? task_random_state() : nothing
    empty!(ARGS)
    OPTIONS[] = Options()
    global PROGRAM_FILE = ""
    return 0
end

# `words` are the executable's name and then its arguments.
function _start_shipped(words::Vector{String})
    init_process()
    ccall(:signal, Int, (Cint, Int), SIGPIPE, SIG_IGN)
    global PROGRAM_FILE = isempty(words) ? "" : popfirst!(words)
    append!(ARGS, words)
    continue_random_state(SHIPPED_RANDOM_STATE[])
    status = try
        run_module_initializers()
        invokelatest(run_entry_point)::Int
    catch
        report_current_error()
        1
    end
    return finish_process(status)
end

# The signatures of the calls that come from outside.
_executable_roots() = Any[Tuple{typeof(_start_shipped),Vector{String}}, Tuple{typeof(run_entry_point)},
                          Tuple{Core.Typeof(getglobal(Main, :main)),Vector{String}}]
_library_roots() = Any[Tuple{typeof(_start_as_guest)}, (Tuple{typeof(c[2]),c[4]...} for c in C_CALLABLES)...]
