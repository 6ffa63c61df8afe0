# Variables that a closure reassigns keep their type, but only where nothing else can be stored in them.

function summed(v)
    total = 0
    foreach(x -> total += x, v)
    return total
end

function numbered(v)
    count = 0
    return map(x -> (count += 1; x * count), v)
end

function two_closures(n)
    low, high = 0, 1.0
    raise() = (low += 1; high *= 2)
    lower() = low -= 2
    for i in 1:n
        isodd(i) ? raise() : lower()
    end
    return (low, high)
end

function optional(v)
    best = nothing
    foreach(v) do x
        (best === nothing || x > best) && (best = x)
    end
    return best
end

function guarded(f)
    try
        f()
    finally
        GC.safepoint()
    end
end

function through_try(n)
    total = 0
    for i in 1:n
        guarded(() -> total += i)
    end
    return total
end

function caught(v)
    seen = 0
    try
        foreach(x -> x < 0 ? error("negative") : seen += 1, v)
    catch
        seen = -seen
    end
    return seen
end

for (f, argument) in ((summed, [1, 2, 3]), (summed, [1.5, 2.5]), (numbered, [5, 6]), (two_closures, 5),
                      (optional, [3, 9, 2]), (through_try, 4), (caught, [1, 2, -3]))
    println(f(argument), " :: ", only(Base.return_types(f, (typeof(argument),))))
end
allocations(f, x) = (f(x); @allocations f(x))
println(allocations(summed, collect(1:5000)), " ", allocations(two_closures, 5000))

const LEAKED = Ref{Any}()
@noinline call_leaked() = LEAKED[]("text")

function leaks()
    x = 0
    LEAKED[] = value -> x = value
    call_leaked()
    return x
end

@noinline call_apart(f) = f()
function changes_out_of_sight()
    x = 0
    call_apart(() -> x = 0.5)
    x isa Int && error("still an integer")
    return x
end

function changes_before_throwing()
    x = 0
    try
        call_apart(() -> (x = :changed; error()))
    catch
    end
    return x
end

function recursive(n)
    x = 1
    change() = x = n > 0 ? recursive(n - 1) : 0.5
    change()
    return x
end

counter() = (count = 0; step -> count += step)
println((leaks(), changes_out_of_sight(), changes_before_throwing(), recursive(3), counter()(0.5)))
