# Tasks that nothing can wake are collected, with all that their stacks refer to.
const FREED = Ref(0)
function abandon()
    source = Channel{Int}() do c
        held = finalizer(_ -> FREED[] += 1, Ref(0))
        while true
            put!(c, held[] += 1)
        end
    end
    return take!(source)
end
println(sum(_ -> abandon(), 1:5000))
foreach(_ -> GC.gc(), 1:3)
println(FREED[] > 2000)
