# Every way out of `try`, `catch` and `finally`.
depth() = length(current_exceptions())
function exits(how)
    for i in 1:2
        try
            try
                how == :break && break
                how == :continue && continue
                how == :return && return (print("value "); i)
                how == :throw && error("x")
            finally
                print("inner", depth(), " ")
            end
            print("after ")
        catch
            print("caught", depth(), " ")
            continue
        else
            print("else ")
        finally
            print("outer", depth(), " ")
        end
    end
    return depth()
end
foreach(how -> println(exits(how)), (:none, :break, :continue, :return, :throw))

overrides() = try error("lost") finally return depth() end
println(overrides(), depth())
function keeps_value()
    x = 1
    try
        return x
    finally
        x = 2
    end
end
println(keeps_value())
function converts(x)::Float64
    try
        x > 0 && return x
    finally
        print("done ")
    end
    -x
end
println(converts(1), converts(-2))
function jumps_out()
    try
        error()
    catch
        @goto out
    end
    return :missed
    @label out
    return depth()
end
println(jumps_out())
function into_loop()
    i = 0
    @goto middle
    while i < 3
        print("top ")
        @label middle
        i += 1
    end
    return i
end
println(into_loop())
function fresh_variables()
    for i in 1:2
        i == 1 && (x = 1)
        print(@isdefined(x), " ")
    end
end
fresh_variables()
println(try try error("a") catch; 1 else 2 finally 3 end finally 4 end, try 1 catch; 2 else 3 end)
println(try try 1 catch; 2 else error("b") end catch e; e.msg end)
