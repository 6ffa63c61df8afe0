# Ctrl-C.

export disable_sigint, reenable_sigint
public exit_on_sigint

"`Base.exit_on_sigint(on)`: whether Ctrl-C ends the program, as it does in a script, or throws `InterruptException`."
exit_on_sigint(on::Bool) = ccall(:juliet_exit_on_interrupt, Cvoid, (Bool,), on)

# The runtime calls this. The process dies of the signal, so that a shell that runs it in a loop stops too.
function exit_by_interrupt()
    number, default_action = 2, 0
    ccall(:signal, Int, (Cint, Int), number, default_action)
    status = finish_process(128 + number)
    Libc.flush_cstdio()
    ccall(:raise, Cint, (Cint,), number)
    ccall(:juliet_exit, Union{}, (Cint,), status)
end

defer_interrupts(change::Integer) = Int(ccall(:juliet_defer_interrupts, UInt32, (Int32,), change))

function with_interrupts_deferred(f, change::Int)
    defer_interrupts(change)
    try
        return f()
    finally
        defer_interrupts(-change)
    end
end

"`disable_sigint(f)` calls `f()`, and puts off any Ctrl-C until it returns."
disable_sigint(f::Function) = with_interrupts_deferred(f, 1)

"`reenable_sigint(f)` calls `f()` with the effect of the innermost `disable_sigint` lifted."
reenable_sigint(f::Function) = with_interrupts_deferred(f, -min(defer_interrupts(0), 1))
