# How methods, macros and expanded code are listed.
without_files(x) = replace(string(x), r"@ .*" => "@")

kind(::Int) = 1
kind(::Real) = 2
kind(::String) = 3
println(without_files(methods(kind)))
padded(x, y = 1; fill = ' ') = x
println(without_files(methods(padded)))
struct Scale end
(self::Scale)(x) = x
println(without_files(methods(Scale())))

macro bounded(x)
    :(!($(esc(x)) in 1:2) && -$(esc(x)) + 1 < limit(3))
end
println(@macroexpand @bounded y)
println(without_files(methods(var"@bounded")))
println(repr(var"@bounded"), ' ', repr("text/plain", typeof(kind)), ' ', typeof(Condition()))
println(repr("text/plain", Set([true])), '\n', repr("text/plain", keys(Dict(1f0 => 1))))
println(:($(1 + 2im) * x + $(2im)))
