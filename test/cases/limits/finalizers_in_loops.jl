# Finalizers run inside a loop that does nothing but allocate.
const FINALIZED = Threads.Atomic{Int}(0)
const SINK = Ref{Any}()
@noinline abandon() = foreach(_ -> finalizer(_ -> Threads.atomic_add!(FINALIZED, 1), Ref(0)), 1:100)

function allocate_until_finalized(make)
    before = FINALIZED[]
    abandon()
    for i in 1:200_000_000
        SINK[] = make(i)
        FINALIZED[] >= before + 50 && return true
    end
    return false
end

for make in (Ref, i -> Vector{Int}(undef, 100), i -> "a"^40)
    println(all(_ -> allocate_until_finalized(make), 1:10))
end
