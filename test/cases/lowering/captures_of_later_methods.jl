# The first method of a local function makes the closure, so it cannot capture a variable of a scope that opens later.
function in_a_loop()
    f() = 1
    for later in 1:2
        f(x) = later
    end
    return f()
end

function in_sibling_scopes()
    local f
    let earlier = 1
        f() = earlier
    end
    let later = 2
        f(x) = later
    end
    return f()
end

function from_the_same_scope()
    f() = 1
    later = 2
    let unused = 3
        f(x) = later + x
    end
    return f() + f(10)
end

for example in (in_a_loop, in_sibling_scopes, from_the_same_scope)
    println(example, ": ", try example() catch error; (typeof(error), error.var) end)
end
