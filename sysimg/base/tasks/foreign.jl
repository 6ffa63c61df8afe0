# Tasks and foreign code: being woken by it, and calling it without holding up other tasks.

export @threadcall
public AsyncCondition

"""
    Base.AsyncCondition([callback])

A condition that C code on any thread notifies with `uv_async_send(condition.handle)`. Notifications that come close
together may count as one. `callback(condition)` runs in a task after each, until the condition is closed.
"""
mutable struct AsyncCondition
    handle::Ptr{Cvoid}  # null once it is closed
    const counter::Cint  # an eventfd
    const lock::SpinLock

    function AsyncCondition()
        close_on_exec, nonblocking = 0x80000, 0x800
        counter = ccall(:eventfd, Cint, (Cuint, Cint), 0, close_on_exec | nonblocking)
        systemerror("eventfd", counter < 0)
        return finalizer(close, new(ccall(:juliet_signal_open, Ptr{Cvoid}, (Cint,), counter), counter, SpinLock()))
    end
end

function AsyncCondition(callback::Function)
    condition = AsyncCondition()
    errormonitor(@async while await_signal(condition)
        callback(condition)
    end)
    return condition
end

unsafe_convert(::Type{Ptr{Cvoid}}, c::AsyncCondition) = c.handle
isopen(c::AsyncCondition) = @lock c.lock c.handle != C_NULL

take_signals(c::AsyncCondition) =
    @lock c.lock c.handle != C_NULL && ccall(:eventfd_read, Cint, (Cint, Ref{UInt64}), c.counter, 0) == 0

# False if the condition is closed first.
function await_signal(c::AsyncCondition)
    while !take_signals(c)
        isopen(c) || return false
        wait_readable(c.counter)
    end
    return true
end

wait(c::AsyncCondition) = await_signal(c) ? nothing : throw(EOFError())

function close(c::AsyncCondition)
    @lock c.lock if c.handle != C_NULL
        ccall(:eventfd_write, Cint, (Cint, UInt64), c.counter, 1)  # ends every wait
        ccall(:juliet_signal_close, Cvoid, (Ptr{Cvoid},), c.handle)
        c.handle = C_NULL
    end
    return nothing
end

"""
    @threadcall((name, library), result_type, (argument_types...), arguments...)

Like `ccall`, but made by a task of the default pool, and without holding up collections. The callee must not call Julia.
"""
macro threadcall(callee, result_type, argument_types, arguments...)
    isexpr(argument_types, :tuple) || error("threadcall: argument types must be a tuple")
    length(argument_types.args) == length(arguments) || error("threadcall: wrong number of arguments to C function")
    names = Symbol[gensym() for _ in arguments]
    options = Expr(:cconv, (:ccall, 0x0000, true), 0)
    call = Expr(:call, :ccall, callee, options, result_type, argument_types, names...)
    bindings = Expr(:block, (Expr(:(=), name, argument) for (name, argument) in zip(names, arguments))...)
    return esc(Expr(:let, bindings, :($fetch($(Threads.spawn)($Task(() -> $call), :default)))))
end
