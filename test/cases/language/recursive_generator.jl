# A generator that needs its own result is an error. The reference does not finish.
@generated endless(x) = endless(1)
try
    endless(1)
catch e
    println(e.msg)
end
