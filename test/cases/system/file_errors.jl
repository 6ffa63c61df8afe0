# Failed file operations name the call and the cause, and lose nothing.
attempt(f) = try println(repr(f())) catch e; println(sprint(showerror, e)) end
write("f", "abc")
mkpath("d/inner")
attempt(() -> mkdir("f"))
attempt(() -> readdir("absent"))
attempt(() -> rm("absent"))
attempt(() -> rm("d"))
attempt(() -> cp("f", "d"))
attempt(() -> mv("absent", "y"))
attempt(() -> readlink("f"))
attempt(() -> stat("f/x"))
attempt(() -> tempname("absent"))
println(try cp("f", "f"; force = true) catch e; typeof(e) end, " ", read("f", String))
for (root, dirs, files) in walkdir(".")
    println(root, dirs, files)
end
