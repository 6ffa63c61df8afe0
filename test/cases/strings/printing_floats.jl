# Where floats change between fixed and scientific notation, in each width and when compact.
for x in Any[0.0, -0.0, 1e5, 1e6, 123456.7, 1e-4, 1e-5, 999999.7, 1234567.0, 0.1 + 0.2, 5e-324, floatmax(), -Inf, NaN,
             100000f0, 1f6, 0.1f0, 1f-7, NaN32, Float16(1000), Float16(999), Float16(0.1), Float16(0.00001), Inf16]
    println(x, " ", repr(x), " ", repr(x, context = :compact => true), " ", [x], " ", [x, missing])
end
