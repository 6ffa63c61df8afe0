# The state of each task's random number generator, and the two functions of `Random` that Base exports.

export rand, randn

"`rand([rng,] [source,] [dims...])` draws uniformly from a type or a collection, by default a `Float64` in `[0, 1)`."
function rand end

"`randn([rng,] [T,] [dims...])` draws from the standard normal distribution."
function randn end

# Four words for xoshiro256++, and a fifth that advances only when a child task is made.
mutable struct RandomState
    s0::UInt64
    s1::UInt64
    s2::UInt64
    s3::UInt64
    s4::UInt64
end

# The scheduler derives a new task's state from its parent's. `nothing` stands for one that will be seeded from the
# system on first use.
@inline function task_random_state()
    state = getfield(current_task(), :random_state)
    return (state === nothing ? ccall(:juliet_seed_task_random_state, Any, (Any,), RandomState) : state)::RandomState
end

# Whether the program has given the default generator a seed, which a shipped program must then keep.
const HAS_CHOSEN_SEED = RefValue(false)
