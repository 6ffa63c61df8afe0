# The macros that scripts use, and what definitions call. They are expanded but not evaluated, so no method is added.

macroexpand(@__MODULE__, quote
    "A docstring."
    @inline f(x::Int; scale = 1) = @inbounds x[1]
    @noinline function g(@nospecialize(x))
        @assert x > 0 "message"
        @inbounds @simd for i in eachindex(x)
            @fastmath x[i] += i * 2
        end
        @views x[1:end] .= @view x[:, 1]
        @. x = sin(x) + 1
        @show x
        @time x
        @info "message" x
        @eval x
        @static Sys.islinux() ? 1 : 2
        @printf("%d\n", x)
        r"\w+", raw"text", v"1.2", big"1", `command $x`
    end
    @kwdef struct Settings{T}
        size::T = 1
    end
    @enum Colour red green
    @generated h(x) = :x
end)

"A documented function."
documented(x; keyword = 1, others...) = x
documented(1; keyword = 2, other = 3)

struct Plain
    number::Int
    text::String
end
print_everywhere(Plain(1, "a"))
print_everywhere(:(f(x) = x + 1))
Core.eval(@__MODULE__, Meta.parse("1 + 2"))
