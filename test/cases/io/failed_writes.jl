# Output that cannot be written is an error.
file = open("/dev/full", "w")
println(try (print(file, "x"^200_000); flush(file); "lost") catch e; typeof(e) end)
println(try (write(open("/dev/null"), "x"); "lost") catch e; typeof(e) end)
