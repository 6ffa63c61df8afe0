# Names in the results of macros.
module Library
const secret = :library
macro keywords(value)
    quote
        f(a, b = a; k::Int = 1, rest...) = (a, b, k, values(rest))
        k = 5
        (f($(esc(value)); k, secret), (; k, secret), (k = k,), ((x, z = 2) -> x + z)(1))
    end
end
macro shadow()
    :(let a = secret; b = a; [(b, i) for i in 1:2 if i > 1] end)
end
macro jump()
    :(n = 0; @label top; (n += 1) < 3 && @goto top; n)
end
macro define(name, field)
    quote
        struct $(esc(name)){T<:Real}
            $(esc(field))::T
            hidden::Vector{T}
            $(esc(name))(x::T) where {T} = new{T}(x, T[])
        end
        Base.length(x::$(esc(name))) = length(x.hidden) + x.$field
    end
end
macro bind(name, body)
    :($(esc(name)) -> $(esc(body)))
end
macro through(value)
    :(x = 0; (@bind x x + $(esc(value)))(1))
end
macro statements(name)
    Expr(:toplevel, :(macro $(esc(name))() 42 end), :($(esc(:answer)) = secret))
end
macro quoted(x)
    :(y = 2; :(y + $y + $$(esc(x))))
end
macro dotted(x)
    :(a = [1, 2]; a .+= $(esc(x)) .* a .^ 2; a[end])
end
end
secret = k = x = :main
println(Library.@keywords k)
println(Library.@shadow)
twice() = (Library.@jump) + (Library.@jump)
println(twice())
Library.@define Measured size
println(length(Measured(3)), fieldnames(Measured))
println(let x = 10; Library.@through x end)
Library.@statements later
println(answer, @later)
println(Library.@quoted(x), " ", Library.@dotted(2))
macro with_block(f, x)
    :($(esc(f))($(esc(x))))
end
println(@with_block(2) do y; y + 1 end)
