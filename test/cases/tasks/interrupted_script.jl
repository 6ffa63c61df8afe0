# Ctrl-C ends a script after its exit hooks, with its output written, whatever it was doing.
# The expected output is reasoned, since Julia 1.12 does not stop the loop.
for work in ("sleep(100)", "fetch(Threads.@spawn sleep(100))", "while true end")
    code = "atexit(() -> print(\" hook\")); Base.exit_on_sigint(false); Base.exit_on_sigint(true); " *
           "println(\"ready\"); flush(stdout); print(\"buffered\"); $work"
    child = open(`$(Base.julia_cmd()) -e $code`)
    readline(child)
    sleep(0.3)
    kill(child, Base.SIGINT)
    output = read(child, String)
    wait(child)
    println(output, " ", child.termsignal)
end
