# Allocates, spawns tasks and redefines methods on all threads, and fails unless memory is level after a warm-up of one
# tenth of the run. A replaced method stays, with its code, for tasks in older worlds: that alone may add memory.
#
#     juliet -t 4 test/soak.jl [SECONDS [ROUNDS_PER_REDEFINITION]]

# In bytes, a little above the growth that docs/limits.md states. The live heap is steady enough to expose a small leak;
# the peak also sees memory outside the heap, but varies with the number of empty blocks that the collector keeps.
const LIVE_ALLOWANCE = (slack = 4 * 2^20, per_redefinition = 48 * 2^10)
const PEAK_ALLOWANCE = (slack = 32 * 2^20, per_redefinition = 144 * 2^10)
const ROUNDS_PER_REDEFINITION = parse(Int, get(ARGS, 2, "4"))
const PAUSE = 0.15

mutable struct Node
    value::Int
    children::Vector{Node}
end

tree(depth::Int) = Node(depth, depth == 0 ? Node[] : [tree(depth - 1) for _ in 1:3])
weight(node::Node) = node.value + sum(weight, node.children; init = 0)

scale(x::Int) = x
scaled_sum(n::Int) = sum(scale, 1:n)

const SURVIVORS = Vector{Any}(nothing, 256)
const FINALIZED = Threads.Atomic{Int}(0)

function allocate(slot::Int)
    words = Dict(string(i) => rand(8) for i in 1:200)
    SURVIVORS[mod1(slot, end)] = (tree(5), words, zeros(slot % 7 * 3000), big(3)^(slot % 500))
    finalizer(_ -> Threads.atomic_add!(FINALIZED, 1), Ref(slot))
    return weight(tree(6))
end

function communicate()
    numbers = Channel{Int}(channel -> foreach(i -> put!(channel, i), 1:50), 4; spawn = true)
    failing = Threads.@spawn error("expected")
    Threads.@spawn wait(Base.Event())  # abandoned while it has a stack
    wait(failing; throw = false)
    return sum(numbers)
end

function run_round(round::Int)
    factor = cld(round, ROUNDS_PER_REDEFINITION)
    tasks = [Threads.@spawn((allocate(16round + i), communicate(), invokelatest(scaled_sum, 2000))) for i in 1:16]
    if mod1(round, ROUNDS_PER_REDEFINITION) == 1
        wait(Threads.@spawn @eval scale(x::Int) = $factor * x)
    end
    for (total, sent, scaled) in fetch.(tasks)
        @assert (total, sent) == (543, 1275) && scaled ÷ sum(1:2000) in (factor - 1, factor)
    end
    @assert invokelatest(scaled_sum, 10) == 55factor
end

resident_bytes() = 4096 * parse(Int, split(read("/proc/self/statm", String))[2])

function stays_within(allowance::NamedTuple, bytes::AbstractVector{<:Integer}, redefinitions::AbstractVector{<:Integer})
    return all(bytes .- bytes[1] .<= allowance.slack .+ allowance.per_redefinition .* (redefinitions .- redefinitions[1]))
end

function soak(seconds::Real)
    started, round = time(), 0
    peaks, live, redefinitions = Int[], Int[], Int[]
    println("seconds  rounds  redefinitions  peak MB  live MB")
    for period in 1:10
        peak = 0
        while time() < started + period * seconds / 10
            run_round(round += 1)
            peak = max(peak, resident_bytes())
            sleep(PAUSE)
        end
        GC.gc()
        push!(peaks, peak)
        push!(live, Base.gc_live_bytes())
        push!(redefinitions, cld(round, ROUNDS_PER_REDEFINITION))
        row = (floor(Int, time() - started), round, redefinitions[end], peak >> 20, live[end] >> 20)
        println(join(map(lpad, row, (7, 8, 15, 9, 9))))
        flush(stdout)
    end
    is_level = stays_within(LIVE_ALLOWANCE, live, redefinitions) && stays_within(PEAK_ALLOWANCE, peaks, redefinitions) &&
               FINALIZED[] > 15round
    println(is_level ? "memory is level" : "memory grows")
    return is_level
end

exit(soak(isempty(ARGS) ? 600 : parse(Float64, ARGS[1])) ? 0 : 1)
