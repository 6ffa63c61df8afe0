# Objects that live in a frame behave like any others, also when an exception carries them out of it.
mutable struct Counter
    n::Int
    name::String
end
@noinline bump!(c) = (c.n += 1; c)
@noinline pick(a, i) = a[i]
@noinline fail(c) = c.n > 0 ? error("counter at ", c.n) : c.n
@noinline reject(c) = c.n > 0 ? throw(DomainError(c, "too large")) : c.n
@noinline clobber(n) = n == 0 ? 0 : sum([n, n, n, n]) + clobber(n - 1)

function caught(f, args...)
    for _ in 1:400
        try f(args...) catch end
    end
    try
        f(args...)
    catch e
        clobber(20)
        GC.gc(false)
        e
    end
end

out_of_bounds(i) = (a = [10, 20, 30]; a[i])
in_a_callee(i) = (a = [1.5, 2.5] .* 2; pick(a, i))
through_a_view(i) = (a = collect(1:6); pick(view(a, 2:4), i))
of_strings(i) = (a = [string(i), "b"]; pick(a, i))
of_any_length(n, i) = (a = fill(7, n); pick(a, i))
println(caught(out_of_bounds, 4).a)
println(caught(in_a_callee, 3).a)
println(caught(through_a_view, 9).a)
println(caught(of_strings, 3).a)
println(caught(of_any_length, 3, 4).a, " ", length(caught(of_any_length, 300, 400).a))
println(caught(n -> fail(bump!(Counter(n, "a"))), 1).msg)
println(caught(n -> reject(bump!(Counter(n, string(n)))), 1).val)
changed_while_failing(n) = (a = [n]; if n > 0; push!(a, 2); error("got $a"); end; a[1])
println(caught(changed_while_failing, 1).msg)

# Each round makes its own object, whatever keeps the earlier ones.
function previous_and_current(n)
    previous, total = Counter(0, ""), 0
    for i in 1:n
        current = bump!(Counter(i, ""))
        total += current.n - previous.n
        previous = current
    end
    return total
end
function fibonacci_pairs(n)
    pair = [0, 1]
    for _ in 1:n
        pair = [pair[2], (pair[1] + pair[2]) % 1000]
    end
    return pair[1]
end
@noinline wrap(x) = Ref(x)
@noinline inner(r) = r[]
function kept(n)
    all = Counter[]
    for i in 1:n
        push!(all, inner(wrap(bump!(Counter(i, "")))))
    end
    return sum(c -> c.n, all)
end
function grown(n)
    total = 0
    for i in 1:n
        a = [i]
        for j in 1:i % 20
            push!(a, j)
        end
        total += sum(a)
    end
    return total
end
function holds_young_objects(n)
    total = 0
    for i in 1:n
        c = bump!(Counter(i, string(i)))
        names = [string(i, "x"), string(i, "yy")]
        i % 500 == 0 && GC.gc(false)
        total += length(bump!(c).name) + length(pick(names, i % 2 + 1))
    end
    return total
end
println((previous_and_current(5000), fibonacci_pairs(5000), kept(5000), grown(2000), holds_young_objects(2000)))
