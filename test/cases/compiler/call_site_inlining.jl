# `@inline` and `@noinline` before a call override what the method asks for.

small(x) = x + 1
@noinline marked(x) = x + 2

kept(x) = @noinline small(x)
only_inside(x) = marked(@noinline(small(x)) * 2)
plain(x) = small(x)

calls(f, name) = occursin(name, string(code_typed(f, (Int,))))

println(kept(1), " ", only_inside(1), " ", plain(1))
println(calls(kept, "small"), " ", calls(only_inside, "small"), " ", calls(plain, "small"))

forced(x) = @inline marked(x)
println(forced(1), " ", calls(forced, "marked"))
println(@noinline begin
    y = small(2)
    y + 1
end, " ", y)
