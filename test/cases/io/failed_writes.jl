# Output that cannot be written is an error. Julia 1.12 loses the first write silently, so this output is reasoned.
file = open("/dev/full", "w")
println(try (print(file, "x"^200_000); flush(file); "lost") catch e; typeof(e) end)
println(try (write(open("/dev/null"), "x"); "lost") catch e; typeof(e) end)
