# Symbols hash as in Julia, so tables of them iterate in the same order.
println([hash(Symbol("é"^(n ÷ 8), "abcdefgh"^(n % 5), n)) for n in (0, 1, 2, 3, 9, 14, 17)], " ", hash(Symbol("")))
println(Dict(:north => 1, :south => 2, :east => 3, :west => 4, :a_name_of_16_byte => 5))
println(Set([(:x, 1), (:y, 2), (:z, 3)]), " ", hash(:abcdefghijklmnop, UInt(5)))
