# Temporaries of any size reuse one buffer, and objects stay in the frame of a function with `try`.

function column_sums(A)
    total = 0.0
    for j in axes(A, 2)
        total += sum(A[:, j])
    end
    return total
end

function growing(v)
    total = 0
    for n in eachindex(v)
        prefix = v[1:n]
        total += prefix[1] + prefix[end] + length(prefix)
    end
    return total
end

function carried(v)
    previous, total = v[1:300], 0
    for k in 1:5
        current = v[k+1:k+300]
        total += current[1] - previous[1]
        previous = current
    end
    return total
end

function protected(n)
    total = 0
    for i in 1:n
        pair = Ref(i)
        try
            pair[] += i ÷ (i % 3)
        catch
            pair[] = -pair[]
        end
        total += pair[]
    end
    return total
end

@noinline bump!(r) = r[] += 1
function unfailing(n)
    total = 0
    for i in 1:n
        r = Ref(i)
        try
            bump!(r)
        finally
            total += r[]
        end
    end
    return total
end

function latest(n)
    kept = Ref(0)
    try
        for i in 1:n
            fresh = Ref(i)
            bump!(fresh) ÷ (4 - i)
            kept = fresh
        end
    catch
    end
    return kept[]
end

function thrown_itself()
    v = [1, 2, 3]
    try
        v[length(v)+bump!(Ref(0))]
    catch error
        v[1] = 10
        return (error.a === v, error.a)
    end
end

allocations(f, x) = (f(x); @allocations f(x))
A, v = reshape(collect(1.0:200_000.0), 1000, 200), collect(1:2000)
println((column_sums(A), growing(v), carried(v), protected(10), unfailing(10), latest(9), thrown_itself()))
println((allocations(column_sums, A) <= 2, allocations(growing, v) < 10, allocations(unfailing, 1000)))
