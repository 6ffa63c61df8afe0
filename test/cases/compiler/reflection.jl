# Looking at what the compiler makes of a call. The notation is Juliet's own, so the output is reasoned.
using InteractiveUtils
twice(x) = x + x
relu(x) = x > 0 ? x : 0
listing, type = @code_typed twice(1.0)
println(type, " ", occursin("add_float", string(listing)))
println(occursin("+", string(@code_lowered twice(1))), " ", length(code_lowered(twice)))
println(first(split(sprint(code_warntype, relu, (Float64,)), '\n')) in ("relu(Float64) :: Union{Float64, Int64}", "relu(Float64) :: Union{Int64, Float64}"))
for (f, types) in ((twice, (Int,)), (div, (Int, Int)), (println, (Int,)))
    effects = Base.infer_effects(f, types)
    println((effects.effect_free, effects.nothrow))
end
