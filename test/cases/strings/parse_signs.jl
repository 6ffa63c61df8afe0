# Types without a sign accept none.
for T in (Int8, UInt8, Bool)
    println(T, ": ", [tryparse(T, text) for text in ("1", "1 ", "+1", "-0", "0x1")])
end
