# Integer division under each rounding mode, shifts by any count, and bit patterns.
for mode in (RoundNearest, RoundNearestTiesAway, RoundNearestTiesUp, RoundFromZero, RoundUp, RoundDown)
    println([divrem(x, y, mode) for x in (-7, -5, 5, 7) for y in (-2, 2, 3)])
end
println([x << n for x in (1, -1) for n in (-65, -1, 0, 63, 64, 0x02, Int128(3))])
println(bitreverse(0x1234), " ", bitrotate(0x81, -1), " ", bswap(Int32(1)), " ", Base.top_set_bit(255))
println(reinterpret(Tuple{UInt8,UInt16,UInt8}, 0x01020304))
