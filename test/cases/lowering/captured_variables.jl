# What closures see of the variables around them.
function reassigned_before(x)
    x < 0 && (x = -x)
    return () -> x
end
function reassigned_after(x)
    f = () -> x
    x += 1
    return f
end
function assigned_in_loop()
    fs = []
    local x
    for i in 1:3
        x = i
        push!(fs, () -> x)
    end
    return [f() for f in fs]
end
function fresh_in_loop()
    fs = []
    i = 0
    while (i += 1) <= 3
        x = i
        push!(fs, () -> (x += 10; (x, i)))
    end
    return [f() for f in fs]
end
function assigned_by_goto()
    fs = []
    i = x = 0
    @label again
    x = (i += 1)
    push!(fs, () -> x)
    i < 3 && @goto again
    return [f() for f in fs]
end
function maybe_assigned(c)
    c && (x = 1)
    f = () -> @isdefined(x) ? x : :unset
    g = () -> x
    return f(), try g() catch e; e.var end
end
function assigned_in_try(fails)
    x = 0
    try
        x = 1
        fails && error()
        x = 2
    catch
    end
    return (() -> x)()
end
println(reassigned_before(-2)(), reassigned_after(1)(), assigned_in_loop(), fresh_in_loop(), assigned_by_goto())
println(maybe_assigned(true), maybe_assigned(false), assigned_in_try(true), assigned_in_try(false))

function recursion(n)
    fib(k) = k < 2 ? k : fib(k - 1) + fib(k - 2)
    even(k) = k == 0 || odd(k - 1)
    odd(k) = k != 0 && even(k - 1)
    walk(k) = k == 0 ? 0 : sum(j -> walk(j - 1) + 1, 1:k)
    return fib(n), even(n), walk(3)
end
println(recursion(10))

function several_methods(offset)
    f(x::Int) = x + offset
    f(x::String; times = offset) = x^times
    f(x::Float64, y = offset, zs...) = (x, y, zs)
    return f(1), f("a"), f("a"; times = 1), f(1.0), f(1.0, 2, 3), length(methods(f))
end
println(several_methods(3))

function static(::Val{N}, x::T) where {N,T}
    g(y::T) = (:same, T)
    g(y::NTuple{N,S}) where {S} = (:tuple, N, S)
    g(y) = (() -> (:other, T, N))()
    return g(x), g((1.0, 2.0)), g(nothing)
end
println(static(Val(2), 1), static(Val(3), "s"))

function typed()
    x::Float64 = 1
    set = v -> (x = v)
    return set(3), x, try set("a") catch e; typeof(e) end
end
println(typed())

let count = 0, step = 2
    global advance(; by = step) = (count += by)
    global current() = (() -> count)()
end
advance(); advance(by = 5)
println(current())

for T in (Int, Float64)
    global named(::T) = T
    print(named(one(T)), " ")
end
println(named(1), named(1.0))

a = [10, 20, 30]
println(a[[end - i for i in 0:1]], a[map(i -> i + end - 3, 1:2)])
function locals(a)
    b = 2
    false && (c = 3)
    return sort!(collect(Base.@locals); by = first)
end
println(locals(1))
