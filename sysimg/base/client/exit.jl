# The end of the process.

export exit, atexit

const EXIT_HOOKS = Callable[]
const EXIT_HOOKS_LOCK = ReentrantLock()

"`atexit(f)`: have `f()` or `f(status)` called when the process ends, before those that were added earlier."
atexit(f::Function) = @lock EXIT_HOOKS_LOCK (push!(EXIT_HOOKS, f); nothing)

# Reports the exceptions being handled. If even that fails, nothing is left to try.
function report_current_error()
    exceptions = current_exceptions()
    try
        # Standard error flushes standard output first, and must not be silenced by a failure of that.
        flush_standard_streams()
    catch
    end
    try
        invokelatest(display_error, stderr, exceptions)
    catch e
        try
            print(STANDARD_ERROR, "\nERROR: showing an exception of type ", typeof(exceptions[end].exception),
                  " threw an exception of type ", typeof(e), '\n')
        catch  # standard error is closed, and the exit hooks must still run
        end
    end
    return nothing
end

# The runtime calls this with what a finalizer threw.
function report_finalizer_error(@nospecialize(exception))
    print(stderr, "error in running finalizer: ", sprint(showerror, exception), '\n')
end

function run_exit_hook(@nospecialize(hook), status::Int)
    try
        applicable(hook, Cint(status)) ? hook(status % Cint) : hook()
    catch
        report_current_error()
    end
end

# Runs the exit hooks and writes out all buffered output. Returns the status, which is a failure if output was lost.
function finish_process(status::Int)
    while !isempty(EXIT_HOOKS)
        hook = @lock EXIT_HOOKS_LOCK isempty(EXIT_HOOKS) ? nothing : pop!(EXIT_HOOKS)
        hook === nothing || invokelatest(run_exit_hook, hook, status)
    end
    ccall(:juliet_finalize_all, Cvoid, ())
    while !isempty(UNFLUSHED_STREAMS)
        try
            flush_all_streams()
        catch
            report_current_error()
            status == 0 && (status = 1)
        end
    end
    remove_temporaries()
    return status
end

"`exit(status = 0)`: run the `atexit` hooks, flush all streams, and end the process."
exit(status::Integer = 0) = ccall(:juliet_exit, Union{}, (Cint,), finish_process(Int(status)) % Cint)
