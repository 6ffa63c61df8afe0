# A deep copy of a regex outlives the original.
copies = [deepcopy(Regex("a{$i}")) for i in 1:50]
GC.gc()
others = [Regex("b{$i}") for i in 1:50]
println(count(re -> occursin(re, "a"^25), copies), " ", count(re -> occursin(re, "b"^10), others))
