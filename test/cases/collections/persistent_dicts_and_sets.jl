# Older versions of a PersistentDict stay as they were; set algebra on BitSets and vectors.
versions = accumulate((d, i) -> Base.PersistentDict(d, i % 70 => i), 1:100; init = Base.PersistentDict{Int,Int}())
println(length.(versions[[1, 50, 100]]), versions[10][5], " ", versions[100][5], " ", sum(values(versions[100])))

a, b = BitSet(-70:3:200), BitSet(100:300)
println(map(op -> sum(op(a, b)), (union, intersect, setdiff, symdiff)), extrema(a), a ⊆ union(a, b))
println(symdiff([1, 2, 2, 3], [3, 4], [1]), intersect([3, 1, 3], 1:5), replace([1, missing], missing => 0), unique(abs, [1, -1, 2]))
