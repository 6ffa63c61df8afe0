# Just below each stated limit code works, and beyond it comes an error that names the limit.
function outcome(f)
    try
        return f()
    catch e
        while e isa LoadError
            e = e.error
        end
        return first(match(r"[\w \"@,:']*(nested|more than)[\w \"@,:]*", sprint(showerror, e)).match, 100)
    end
end
nest(wrap, seed, depth) = foldl((inner, _) -> wrap(inner), 1:depth; init = seed)

for (name, text) in ("parentheses" => n -> "("^n * "1" * ")"^n, "calls" => n -> "abs("^n * "1" * ")"^n,
                     "blocks" => n -> "begin "^n * "1" * " end"^n, "differences" => n -> "0" * " - 1"^n,
                     "conditionals" => n -> "false ? 0 : "^n * "1", "negations" => n -> "!"^n * "true",
                     "elseif" => n -> "if false\n" * "elseif false\n"^n * "else 1 end")
    println(name, ": ", include_string(Main, text(19_990)), " | ", outcome(() -> include_string(Main, text(20_010))))
end

cycle = :(f(x))
cycle.args[2] = cycle
println("cycle: ", outcome(() -> eval(cycle)))
println("shared subtrees: ", outcome(() -> eval(nest(e -> :($e + $e), 1, 60))))
println("doubling defaults: ", outcome(() -> eval(nest(e -> :((; k = $e) -> k), 1, 40))))

macro countdown(n)
    n == 0 ? 0 : :(1 + @countdown $(n - 1))
end
println("macros: ", @countdown(1990), " | ", outcome(() -> eval(:(@countdown -1))))

println("types: ", nest(T -> Vector{T}, Int, 4990) <: Vector, " | ", outcome(() -> nest(T -> Vector{T}, Int, 5010)))
println("supertypes: ", outcome(() -> eval(:(struct Endless{T} <: AbstractVector{Endless{Endless{T}}} end))))
doubling(x) = doubling((x, x))
for seed in (1, "a", nothing)
    println("doubling ", repr(seed), ": ", outcome(() -> doubling(seed)))
end
