# Variables keep their values through handlers, jumps into loops, and a change of tier in the middle of a nest.
function handlers(n)
    log, state = 0, :start
    for i in 1:n
        local fresh
        try
            state = i
            try
                i % 3 == 0 && (fresh = 2.5; throw(i))
                state = "inner"
                i % 5 == 0 && error("five")
            finally
                log += state isa String ? 1 : 2
            end
            i % 7 == 0 && continue
            state = nothing
        catch e
            log += @isdefined(fresh) ? 10 : e isa ErrorException ? 100 : 1000
        end
    end
    return log, state
end
println(handlers(3001))

function tangled(n, skip)
    i, total = 0, 0
    skip && @goto middle
    @label top
    total += i
    @label middle
    i += 1
    total += iseven(i) ? 0.5 : 1
    i % 3 == 0 && i < n && @goto middle
    i < n && @goto top
    return total
end
println(tangled(20_000, true), " ", tangled(20_000, false))

function nest(n)
    total = 0
    for i in 1:3, j in 1:4
        a, b = i, j
        for k in 1:n
            a, b = b, (a + b + k) % 1009
            k == n - j && break
        end
        total = 31total % 1000003 + a
    end
    return total
end
println(nest(4000))

function sometimes(n)
    local seen
    for i in 1:n
        i == 4000 && (seen = i)
    end
    return seen
end
println(sometimes(5000), " ", try sometimes(3999) catch e; e.var end)

function stale_condition(x)
    is_int = x isa Int
    x = is_int ? "was an Int" : x
    return is_int ? x : (x, 1)
end
println(unique(stale_condition(x) for x in Any[isodd(i) ? i : 0.5 for i in 1:2000]))

step(x) = x + 1
let total = 0, extra
    for i in 1:6000
        total = step(total)
        if i == 3000
            extra = total
            @eval step(x) = x + 2
            Core.@latestworld
        end
    end
    println((total, extra))
end
