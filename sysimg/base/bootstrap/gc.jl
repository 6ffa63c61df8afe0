# Control of the collector: finalizers, weak references and the `GC` module.

export GC, finalize, finalizer

"`finalizer(f, x)` arranges for `f(x)` to be called once the mutable object `x` is unreachable."
function finalizer(@nospecialize(f), @nospecialize(x))
    ccall(:juliet_add_finalizer, Cvoid, (Any, Any), x, f)
    return x
end

"`finalize(x)` runs the finalizers of `x` now, and not again later."
finalize(@nospecialize(x)) = ccall(:juliet_finalize, Cvoid, (Any,), x)

WeakRef(@nospecialize(value = nothing)) = @_new(WeakRef, value)
==(a::WeakRef, b::WeakRef) = isequal(a.value, b.value)
==(a::WeakRef, b) = isequal(a.value, b)
==(a, b::WeakRef) = isequal(a, b.value)
hash(w::WeakRef, h::UInt) = hash(w.value, h)

gc_bytes() = ccall(:juliet_gc_allocated_bytes, Int, ())
gc_live_bytes() = ccall(:juliet_gc_live_bytes, Int, ())

"`GC` holds the functions that control the garbage collector."
baremodule GC

using ..Base

public gc, enable, enable_finalizers, enable_logging, logging_enabled, safepoint, @preserve

"`GC.gc([full = true])` collects garbage now."
gc(full::Bool = true) = ccall(:juliet_gc_collect, Cvoid, (Bool,), full)

"`GC.enable(on)` allows or forbids collections, and returns the earlier setting."
enable(on::Bool) = ccall(:juliet_gc_enable, Bool, (Bool,), on)

"`GC.enable_finalizers(on)` lets this task run finalizers again, or puts them off. Calls nest."
function enable_finalizers(on::Bool = true)
    ccall(:juliet_gc_enable_finalizers, Bool, (Bool,), on) ||
        print(Base.stderr, "WARNING: GC finalizers already enabled on this thread.\n")
    return nothing
end
disable_finalizers() = enable_finalizers(false)

"`GC.enable_logging(on = true)` makes each collection report its pause and what it freed on standard error."
enable_logging(on::Bool = true) = ccall(:juliet_gc_enable_logging, Cvoid, (Bool,), on)

"`GC.logging_enabled()` says whether collections are reported."
logging_enabled() = ccall(:juliet_gc_is_logging, Bool, ())

"`GC.safepoint()` lets a collection that another thread asked for go ahead. Every call and loop does that already."
safepoint() = nothing

"`GC.@preserve x y ... ex` keeps the objects `x`, `y`, ... alive while `ex` runs."
macro preserve(arguments...)
    variables = Base.front(arguments)
    for variable in variables
        variable isa Symbol || error("Preserved variable must be a symbol")
    end
    return esc(Expr(:gc_preserve, arguments[end], variables...))
end

end
