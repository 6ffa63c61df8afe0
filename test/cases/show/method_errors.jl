# A `MethodError` lists the closest methods and marks what does not match.
message(f) = try f() catch e; println(replace(sprint(showerror, e), r"@ Main .*" => "@")) end
area(x::Int, y::String) = 1
area(x::Vector{T}; k = 1) where {T<:Real} = 2
function nothing_yet end
struct P
    x::Int
end
message(() -> area(1, 2))
message(() -> area([1]; q = 1))
message(() -> P(1, 2))
message(() -> P(1)(2))
message(() -> nothing_yet(1))
message(() -> Ref(1).y)
message(() -> nothing.a)
message(() -> nowhere)
message(() -> missing ? 1 : 2)
message(() -> "s"::Bool)
