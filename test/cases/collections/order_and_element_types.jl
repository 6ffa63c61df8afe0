# Hash tables iterate in the reference's order, and widen their types to fit their entries.
println(collect(keys(Dict(i => 1 for i in 1:20))), collect(Set(1:20)), collect(Set(string.(1:12))))
println(typeof(Dict(1 => 2, "a" => 2.5)), typeof(Dict(x => x for x in (1, nothing))), typeof(Set(x for x in Any[1, 2.0])))
