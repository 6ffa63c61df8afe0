# Looking at what the compiler makes of a call. The notation is Juliet's own, so the output is reasoned.
using InteractiveUtils, Test
twice(x) = x + x
relu(x) = (y = x > 0 ? x : 0; y)
shifted(x; by = 1) = x + by
counted(n) = (total = 0; foreach(i -> total += i, 1:n); total)
@generated size_of(x) = sizeof(x)

listing, type = @code_typed twice(1.0)
println(type, " ", occursin("add_float", string(listing)))
println(occursin("add_float", string(@code_typed optimize = false twice(1.0))), " ", last(@code_typed debuginfo = :none twice(1)))
println(last(@code_typed shifted(1; by = 0.5)), " ", last(@code_typed twice.([1]) .+ 0.5), " ", last(@code_typed [1 2]))
println(last(@code_typed map(x -> x / 2, (1,))), " ", last(@code_typed sum([1]) do x; x / 2 end), " ", @code_typed twice(1, 2))
println(occursin("+", string(@code_lowered twice(1))), " ", length(code_lowered(twice)), " ", @code_lowered size_of(1))
@test_throws "generated method for abstract" code_lowered(size_of, (Any,))
@test_throws ArgumentError code_typed(twice, (Int,); debuginfo = :all)

heading(text) = foreach(println, filter(!contains(r"^(\d|  from|$)"), split(text, '\n')))
heading(sprint(code_warntype, relu, (Float64,)))
heading(sprint(code_warntype, counted, (Int,)))
println(occursin("y\e[33m\e[1m::Union{Float64, Int64}", sprint(code_warntype, relu, (Float64,); context = :color => true)))
println(first(split(string(only(code_typed(counted, (Int,); optimize = false)).first), '\n')))
@code_warntype twice(1, 2)

for (f, types) in ((twice, (Int,)), (div, (Int, Int)), (println, (Int,)))
    effects = Base.infer_effects(f, types)
    println((effects.effect_free, effects.nothrow))
end
println(Base.return_types(relu, (Float64,)), " ", Base.return_types(twice, (Int, Int)), " ", @inferred shifted(1; by = 0.5))
@test_throws "does not match inferred return type" @inferred relu(1.0)
println(@inferred Int relu(1.0))
