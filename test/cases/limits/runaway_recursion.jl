# Recursion that grows something on the heap at each level, or that passes through C, still ends in a StackOverflowError.
function outcome(f, arguments...)
    try
        return f(arguments...)
    catch e
        return nameof(typeof(e))
    end
end

longer(xs...) = longer(xs..., nothing)
println("one more argument: ", outcome(longer))

through_c(x::Cint)::Cint = ccall(@cfunction(through_c, Cint, (Cint,)), Cint, (Cint,), x) + Cint(1)
println("through a C function pointer: ", outcome(through_c, Cint(1)))

arguments = Any[iterate, Core._apply_iterate]
println("builtins alone: ", outcome(Core._apply_iterate, push!(arguments, arguments)...))

function in_handler(depth)
    try
        error()
    catch
        return depth == 5000 ? length(current_exceptions()) : in_handler(depth + 1)
    end
end
println("nested handlers: ", in_handler(1))
println("a long argument list: ", +(1:300_000...))
