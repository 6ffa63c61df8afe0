# Under `ulimit -v`, each way of using up memory throws an OutOfMemoryError, and the program goes on afterwards.
set -euo pipefail
juliet=$1
expect() { [[ $1 == "$2" ]] || { printf 'expected: %s\nprinted:  %s\n' "$2" "$1"; exit 1; }; }
ulimit -v 300000

cat > exhaust.jl <<'END'
mutable struct Link
    next::Union{Link,Nothing}
end
forever(step, state) = foldl((state, _) -> step(state), 1:2^60; init = state)
const WAYS = [
    "one array" => () -> zeros(2^30),
    "small objects" => () -> forever(Link, nothing),
    "large objects" => () -> forever(kept -> push!(kept, zeros(50_000)), []),
    "a string" => () -> forever(text -> text * text, "ab"),
    "a dictionary" => () -> forever(d -> setindex!(d, 1, length(d)), Dict{Int,Int}()),
    "a BigInt" => () -> big(1) << 2^33,
    "a task" => () -> wait(Threads.@spawn forever(Link, nothing)),
]
for (name, exhaust) in WAYS
    try
        exhaust()
    catch e
        println(name, ": ", e isa TaskFailedException ? e.task.result : e)
    end
end
println(sum(i -> length(string(i)), 1:100_000))
END
expect "$("$juliet" -t 2 exhaust.jl)" 'one array: OutOfMemoryError()
small objects: OutOfMemoryError()
large objects: OutOfMemoryError()
a string: OutOfMemoryError()
a dictionary: OutOfMemoryError()
a BigInt: OutOfMemoryError()
a task: OutOfMemoryError()
488895'

"$juliet" -e 'kept = []; while true; push!(kept, zeros(1000)); end' 2> errors && exit 1
grep -q 'ERROR: OutOfMemoryError' errors
