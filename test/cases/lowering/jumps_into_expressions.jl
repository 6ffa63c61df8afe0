# A jump may skip the code that computes a value. The expected output is reasoned: Julia 1.12 crashes on most of these.
outcome(f, arguments...) = unique(try f(arguments...) catch e; nameof(typeof(e)) end for _ in 1:400)

function into_preserve(jumps)
    x = [1]
    jumps && @goto inside
    GC.@preserve x begin
        x[1] = 2
        @label inside
        x[1] += 1
    end
    return x[1]
end

function into_arguments(jumps)
    jumps && @goto inside
    return (abs(-1), (@label inside; 2))
end

function into_index(jumps)
    jumps && @goto inside
    return [1, 2][(@label inside; 2)]
end

function within_arguments(again)
    return (abs(-1), begin
        @label top
        again && (again = false; @goto top)
        2
    end)
end

for f in (into_preserve, into_arguments, into_index, within_arguments)
    println(outcome(f, false), " ", outcome(f, true))
end

for code in (:(f(::(@label a; Int)) = 1), :(for i in 1:2; g(::(break; Int)) = 1; end))
    println(only(outcome(eval, code)))
end

pairs_seen = []
for n in 1:2, m in 3:4
    local m, n
    push!(pairs_seen, () -> (n, m))
    n += 10
end
println([f() for f in pairs_seen])
