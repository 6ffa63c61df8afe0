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

# The state for a new task. It follows from the parent's, whose own stream stays as it is. `nothing` stands for a
# state that will be seeded from the system on first use.
split_random_state(::Nothing) = nothing
function split_random_state(parent::RandomState)
    step = parent.s4 += 0x9e3779b97f4a7c15
    derive(word::UInt64, lane::UInt64) = hash_64_64(word + hash_64_64(step + lane))
    return RandomState(derive(parent.s0, UInt64(0)), derive(parent.s1, UInt64(1)), derive(parent.s2, UInt64(2)),
                       derive(parent.s3, UInt64(3)), derive(step, UInt64(4)))
end

const RANDOM_STATE = RefValue{Union{RandomState,Nothing}}(nothing)
task_random_state() = RANDOM_STATE[]
set_task_random_state!(state::RandomState) = RANDOM_STATE[] = state
