# `@check` and `Compiler.check`, which are Juliet's own, so the output is reasoned.
using Compiler

struct Point
    x::Float64
    y::Float64
end
scale(p::Point; by = 2, shift) = Point(by * p.x + shift, by * p.y + shift)
norm1(p) = abs(p.x) + abs(p.z)
misspelt(n) = n > 0 ? lenght(n) : 0
total(points) = sum(norm1, points)
unknown_keyword(list) = scale(list[1]; shift = list[2], bye = 3)
forwarded_keyword(list) = round(list[1]; sigdigist = 3)
odd_ones(list) = count("odd", list)
guarded(x) = try x + "a" catch; 0 end
spawned(x) = fetch(Threads.@spawn x.missing_field)
never_run() = (println("ran"); exit(3))

macro findings(arguments...)
    return quote
        report = redirect_stdout(() -> $(esc(Expr(:macrocall, Symbol("@check"), __source__, arguments...))), devnull)
        println($(string(last(arguments))), ": ", summary(report))
        foreach(f -> println("  ", f.kind, " at ", f.line, ": ", f.message), report)
    end
end

p = Point(1, 2)
@findings scale(p; shift = 1)
@findings scale(p)
@findings scale(p; shift = 1, size = 2)
@findings scale(1; shift = 1)
@findings misspelt(1)
@findings total([p])
@findings norm1.([p])
@findings p.w
@findings unknown_keyword(Any[p, 1])
@findings forwarded_keyword(Any[1.5])
@findings odd_ones([1])
@findings guarded(1)
@findings spawned(p)
@findings never_run()

function rows(list)
    kept = Vector{Float64}[]
    for item in list
        push!(kept, [sqrt(item)::Float64, 1.0])
    end
    return kept
end
add_up(list) = (s = 0.0; for x in list; s += x; end; s)
@findings rows(Any[1])
@findings performance = true rows(Any[1])
@findings performance = true add_up([1.0])

text = sprint(io -> Compiler.check(io, total, (Vector{Point},)))
print(replace(text, string(@__DIR__, '/') => "", r" at base/.*" => ""))
