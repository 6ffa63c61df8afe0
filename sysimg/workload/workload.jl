# What this program reaches is compiled into the system image. It stands for scripts in general: the element types
# that most programs use, in the containers, text and output that most programs use. It defines no method outside its
# own module, which the image does not name.

let workload = Module(:Workload)
    # Scripts start in the interpreter, and call each function by itself.
    Core.eval(workload, :(Base.Experimental.@compiler_options compile = min))
    for file in ("values.jl", "collections.jl", "text.jl", "syntax.jl", "tasks.jl", "client.jl", "checker.jl")
        Base.include(workload, joinpath(@__DIR__, file))
    end
end
