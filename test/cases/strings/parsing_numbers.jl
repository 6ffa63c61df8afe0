# Numbers read from text, and the messages for text that is no number.
attempt(f) = try println(repr(f())) catch e; println(sprint(showerror, e)) end
for s in ("", " ", "-", "1 2", "0x", "0xg", "99999999999999999999", "+ 1", "-0x10", "1.0", "0b101", " 7 ", "-9223372036854775808")
    attempt(() -> parse(Int, s))
end
for (T, s) in ((UInt, "-1"), (Int8, "128"), (Int8, "-128"), (Bool, "x"), (Bool, "1"), (Bool, " true "), (Float64, ""),
               (Float64, "1e999"), (Float64, "5e-324"), (Float64, "0x1p3"), (Float32, "1f3"), (Float64, " -infinity "),
               (Float64, "+.5"), (Float64, "--1"), (Float16, "0.1"), (ComplexF64, "1 + 2j"), (ComplexF64, "1e-3-2e+2im"),
               (Complex{Int}, "1 + 2"), (Complex{Int}, "3im"), (Rational{Int}, "1/2"), (Int, 'x'), (Int, '7'))
    attempt(() -> parse(T, s))
end
attempt(() -> (parse(Int, "zz", base = 36), parse(Int, "zZ", base = 62), tryparse(Int, "2", base = 2)))
attempt(() -> (string(255, base = 16, pad = 4), string(-5, base = 2), string(-5, base = -2), string(0, pad = 0), string(61, base = 62)))
attempt(() -> string.((typemin(Int), typemax(UInt128), typemin(Int128), Int8(-128), 0, 9, 10, 99, 100, -100)))
attempt(() -> (bitstring(Int8(-2)), bitstring(1.0f0), bitstring('a'), bitstring(true)))
