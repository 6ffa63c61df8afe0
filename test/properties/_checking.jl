# A property is checked on random samples from a fixed seed. `juliet FILE SEED FACTOR` tries another seed, and more.
using Random

const RNG = Xoshiro(parse(Int, get(ARGS, 1, "1")))
const FACTOR = parse(Int, get(ARGS, 2, "1"))

pick(items) = items[rand(RNG, 1:length(items))]
chance(odds) = rand(RNG) < odds
several(make, counts) = Any[make() for _ in 1:rand(RNG, counts)]

"""
Calls `trial` for each sample. It gives `true`, `nothing` if the sample says nothing, or else a counterexample.
"""
function check(trial, name, samples)
    held, failed = 0, 0
    for _ in 1:samples*FACTOR
        outcome = trial()
        if outcome === true
            held += 1
        elseif outcome !== nothing && (failed += 1) <= 4
            println("    counterexample: ", outcome)
        end
    end
    println(name, ": ", failed > 0 ? "fails $failed times" : held < samples ÷ 20 ? "too few samples apply" : "holds")
end
