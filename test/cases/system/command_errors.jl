# How commands are shown, and how they fail.
attempt(f) = try println(repr(f())) catch e; println(sprint(showerror, e)) end
attempt(() -> Cmd(["a", "b c", "it's", "\$", "*", "a=b,é", ""]))
attempt(() -> pipeline(`a`, stderr = devnull, stdin = "f"))
attempt(() -> setenv(`a`, ["A=1"], dir = "/x"))
attempt(() -> run(`no-such-program a`))
attempt(() -> run(`false`))
attempt(() -> run(pipeline(`false`, `false`)))
attempt(() -> run(``))
attempt(() -> `$nothing`)
attempt(() -> length(read(pipeline(`cat`, stdin = IOBuffer("x"^1_000_000)))))
attempt(() -> readlines(pipeline(`yes`, `head -n 2`)))
attempt(() -> read(pipeline(`sh -c 'echo e >&2'`, stderr = `tr e E`), String))
