# Tasks that ask for one package at once all get the whole module, which is loaded once.
root = mktempdir()
write(joinpath(root, "Slow.jl"), """
    __precompile__(false)
    module Slow
    println("loading")
    sleep(0.05)
    const LAST = 1
    end""")
pushfirst!(LOAD_PATH, root)
tasks = [@async invokelatest(getglobal, Base.require(Main, :Slow), :LAST) for _ in 1:3]
println(fetch.(tasks))
