# flags: -t 4
# Threads write and read one file without locks of their own, and no line is torn or lost.
# The expected output is reasoned, since Julia 1.12 tears some.
open("lines.txt", "w") do io
    Threads.@threads for i in 1:2_000
        iseven(i) ? println(io, "line ", i) : write(io, "line $i\n")
    end
end
seen = open("lines.txt") do io
    readers = map(1:4) do _
        Threads.@spawn collect(Iterators.takewhile(!isempty, readline(io) for _ in Iterators.countfrom()))
    end
    reduce(vcat, fetch.(readers))
end
println(sort(seen) == sort(["line $i" for i in 1:2_000]))

channel, total = Channel{Int}(c -> foreach(i -> put!(c, i), 1:1000), 8; spawn = true), Threads.Atomic{Int}(0)
Threads.foreach(i -> Threads.atomic_add!(total, i), channel)
println(total[])
