# Strings hash as in Julia 1.12, so dictionaries iterate in the same order.
for n in (0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 40)
    println(hash(first("the quick brown fox jumps over the lazy dog", n)))
end
println(hash('a'), " ", hash(SubString("xab", 2)) == hash("ab"), " ", hash("a", UInt(7)))
