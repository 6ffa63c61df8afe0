# A stale stack word may keep a few objects alive, so this counts many.
mutable struct Handle
    id::Int
end

const CLOSED = Int[]
close_handle(handle) = push!(CLOSED, handle.id)

@noinline abandon(count) = [WeakRef(finalizer(close_handle, Handle(i))) for i in 1:count]

kept = Handle(0)
weak_to_kept = WeakRef(kept)
weak = abandon(1000)
GC.gc()
GC.gc()
println(length(CLOSED) > 950, " ", allunique(CLOSED))
println(count(w -> w.value === nothing, weak) > 950, " ", weak_to_kept.value === kept)

finalizer(_ -> println("added first"), kept)
finalizer(_ -> println("added second"), kept)
finalize(kept)
finalize(kept)

empty!(CLOSED)
GC.enable_finalizers(false)
abandon(1000)
GC.gc()
println(length(CLOSED))
GC.enable_finalizers(true)
GC.gc()
println(length(CLOSED) > 950)

try
    finalizer(identity, (1, 2))
catch e
    println(e.msg)
end

atexit(() -> println("exit hook"))
finalizer(_ -> println("finalized at exit"), kept)
