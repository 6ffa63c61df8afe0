# stderr: Info: done
# Modules, globals, exit hooks, logging, sleeping, a seed, and ranges of floats.
using Random
Random.seed!(3)

module Geometry
@enum Kind round square
struct Box{T}; content::T; end
end

counter = 0
bump() = global counter += 1

function (@main)(args)
    atexit(() -> println("bye"))
    bump(), bump()
    println(counter, " ", Geometry.Box(length(args)), " ", [Geometry.square], " ", pairs((a = 1,)))
    println(collect(range(0, 1; length = 3 + length(args))), " ", round(mod2pi(1e10 + length(args)); digits = 9))
    println(@elapsed(sleep(0.01)) >= 0.01)
    println(rand(1:1000))
    @info "done" counter
    exit(0)
end
