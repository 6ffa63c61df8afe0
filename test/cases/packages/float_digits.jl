# The positional options of `Base.Ryu`, which packages that write numbers pass.
using Base.Ryu: writeshortest, writefixed, writeexp
e, point, comma = UInt8('e'), UInt8('.'), UInt8(',')
for x in (1500.0, -0.125, 1.5e-7)
    println(join((writeshortest(x), writeshortest(x, true, false, false), writeshortest(x, false, true, true, -1, UInt8('E'), true, comma),
                  writefixed(x, 4), writefixed(x, 4, true, false, false, comma, true), writefixed(x, 0, false, false, true),
                  writeexp(x, 3), writeexp(x, 3, false, false, false, UInt8('E'), point, true)), " | "))
end
bytes = zeros(UInt8, 40)
println(String(bytes[1:writeshortest(bytes, 1, 2.5f0)-1]))
