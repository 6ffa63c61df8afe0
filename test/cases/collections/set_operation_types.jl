# The element type of a set operation on sequences is promoted from all the operands.
println(setdiff([1, 2], [2.0]), setdiff([1, 2], []), setdiff(split("a b"), ["a"]), setdiff(Set([1, 2]), [2.0]))
println(intersect!([1, 1, 2]), diff(0:0.5:1), NamedTuple{(:a,),Tuple{Real}}[(a = 1,)])
