# The element type of a set operation on sequences is promoted from all the operands.
println(setdiff([1, 2], [2.0]), setdiff([1, 2], []), setdiff(split("a b"), ["a"]), setdiff(Set([1, 2]), [2.0]))
println(intersect!([1, 1, 2]), diff(0:0.5:1), NamedTuple{(:a,),Tuple{Real}}[(a = 1,)])
println(map(Int, []), map(Integer, []), Float64.([]), String.([]), Int.(Any[1.0, 0x02]), " ", issetequal([1, missing], [missing, 1]))
squares = Dict(37i^2 % 1009 => 1 for i in 1:10)
println(Set(keys(squares)), setdiff(keys(squares), [37]), keys(mergewith(+, squares, Dict(i => 2 for i in 1:10))))
