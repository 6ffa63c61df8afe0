# Every pair of integer types agrees with the reference on conversion, comparison and division at the edges.
attempt(f, arguments...) = try repr(f(arguments...)) catch e; string(nameof(typeof(e))) end
const TYPES = (Bool, Int8, UInt8, Int32, Int64, UInt64, Int128, UInt128)
edges(T) = T === Bool ? Bool[false, true] : T[typemin(T), typemax(T), 0, 7, -3 % T]
checksum(text) = foldl((sum, byte) -> (sum * 31 + byte) % 1000003, codeunits(text); init = 0)
for op in (+, -, *, &, xor, ==, <, <=, div, rem, mod, fld, cld, min, gcd, (x, y) -> convert(typeof(y), x), (x, y) -> x % typeof(y))
    for A in TYPES
        print(checksum(join(attempt(op, x, y) for B in TYPES for x in edges(A) for y in edges(B))), " ")
    end
    println()
end
for mode in (RoundNearest, RoundNearestTiesAway, RoundNearestTiesUp, RoundFromZero, RoundUp, RoundDown)
    println([divrem(x, y, mode) for x in (-7, -5, 5, 7) for y in (-2, 2, 3)])
end
println([x << n for x in (1, -1) for n in (-65, -1, 0, 63, 64, 0x02, Int128(3))])
println(bitreverse(0x1234), " ", bitrotate(0x81, -1), " ", bswap(Int32(1)), " ", Base.top_set_bit(255))
println(reinterpret(Tuple{UInt8,UInt16,UInt8}, 0x01020304))
