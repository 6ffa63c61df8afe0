# Calling a function again when it throws.

export retry, ExponentialBackOff

"""
`ExponentialBackOff(; n = 1, first_delay = 0.05, max_delay = 10.0, factor = 5.0, jitter = 0.1)` iterates over growing
delays.
"""
struct ExponentialBackOff
    n::Int
    first_delay::Float64
    max_delay::Float64
    factor::Float64
    jitter::Float64

    function ExponentialBackOff(n, first_delay, max_delay, factor, jitter)
        all(>=(0), (n, first_delay, max_delay, factor, jitter)) || error("all inputs must be non-negative")
        return new(n, first_delay, max_delay, factor, jitter)
    end
end
ExponentialBackOff(; n = 1, first_delay = 0.05, max_delay = 10.0, factor = 5.0, jitter = 0.1) =
    ExponentialBackOff(n, first_delay, max_delay, factor, jitter)

length(delays::ExponentialBackOff) = delays.n
eltype(::Type{ExponentialBackOff}) = Float64

function iterate(delays::ExponentialBackOff, (remaining, delay) = (delays.n, min(delays.first_delay, delays.max_delay)))
    remaining < 1 && return nothing
    # The clock is random enough to spread out competing callers.
    noise = 2 * (hash(time_ns()) / typemax(UInt)) - 1
    return (delay, (remaining - 1, min(delays.max_delay, delay * delays.factor * (1 + delays.jitter * noise))))
end

"""
`retry(f; delays = ExponentialBackOff(), check = nothing)` wraps `f` so that it is called again, after each delay, if it
throws.
"""
function retry(f; delays = ExponentialBackOff(), check = nothing)
    return function (arguments...; keywords...)
        next = iterate(delays)
        while next !== nothing
            delay, state = next
            try
                return f(arguments...; keywords...)
            catch exception
                if check !== nothing
                    verdict = check(state, exception)
                    verdict isa Tuple && ((state, verdict) = verdict)
                    verdict || rethrow()
                end
            end
            delay > 0 && sleep(delay)
            next = iterate(delays, state)
        end
        return f(arguments...; keywords...)
    end
end
