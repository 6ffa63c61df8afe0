# Loops that run long enough to move up a tier while values of many kinds are live.
# Each stays in one place for a while, whatever its speed, so that what it prints does not depend on the tier.
const sink = Ref(0)

macro linger()
    return quote
        deadline = time_ns() + 300_000_000
        while time_ns() < deadline
            for i in 1:5000
                sink[] = 3sink[] + i
            end
        end
    end
end

mutable struct Tally
    count::Int
end

function nest(n)
    tally, pair, maybe, wide = Tally(0), (0.0, "start"), nothing, ntuple(identity, Val(28))
    local late
    for i in 1:n, j in 1:40
        k = 0
        while k < 25
            k += 1
            tally.count += (i ⊻ j) & k
        end
        maybe = j % 3 == 0 ? nothing : i * 0.5
        j == 7 && (pair = (pair[1] + wide[i%28+1], "moved"))
        i == 3 && j == 11 && @linger
        i == n && (late = j)
    end
    return tally.count, pair, maybe, late
end
println(nest(30))

function guarded(n)
    total, caught = UInt128(1), 0
    try
        for i in 1:n
            try
                total = total * 0x9e3779b97f4a7c15 + i
                i == 75 && @linger
                i % 50 == 0 && throw(DomainError(i))
            catch e
                caught += e.val
                i == n && rethrow()
            end
        end
    catch e
        return total % UInt32, caught, e.val
    finally
        caught = -1
    end
end
println(guarded(400))

@inline innermost(v, i) = v[i]
function overrun(v)
    total, i = 0, 0
    while true
        i += 1
        i == 5 && @linger
        total += innermost(v, i)
    end
end
try
    overrun(collect(1:20))
catch e
    frames = [(frame.func, frame.line) for frame in stacktrace(catch_backtrace()) if frame.func in (:innermost, :overrun)]
    println(e.i, " ", frames)
end

step(x) = x + 1
total = 0
for i in 1:30_000
    i == 20_000 && @eval step(x) = x + 2
    global total = Base.invokelatest(step, total)
end
println(total)
