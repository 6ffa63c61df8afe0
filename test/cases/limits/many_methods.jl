# Dispatch, redefinition and reflection stay right on a function with enough methods to be indexed.
abstract type Odd end
f(x, y) = :any
f(::Odd, y) = :odd
f(::Type{<:Odd}, y) = :odd_type
f(xs...) = :rest
for i in 1:400
    name = Symbol(:S, i)
    @eval struct $name{T} <: $(isodd(i) ? Odd : Any) end
    i % 5 == 0 && continue
    @eval f(::$name{T}, y) where {T} = $i
    @eval f(::$name{Int}, ::Val{$i}) = -$i
    @eval f(::Type{$name{Int}}, y) = $(1000 + i)
end
S(i) = getglobal(Main, Symbol(:S, i))
answers(i) = (f(S(i){Char}(), 0), f(S(i){Int}(), Val(i)), f(S(i){Int}, 0), f(S(i){Int}()))
println(all(i -> i % 5 == 0 || answers(i) == (i, -i, 1000 + i, :rest), 1:400), answers(5), answers(10))
println(length(methods(f)), " ", length(methods(f, (Odd, Any))), " ", length(methods(f, (S7, Val))))

f(::Union{S5{Char},S10{Char}}, y::Int) = :union
f(::S7{T}, y) where {T} = :again
f(::DataType, ::Int) = :kind
println(f(S5{Char}(), 0), " ", f(S10{Char}(), 0), " ", f(S7{Char}(), 0), " ", f(S10{Int}, 0))
f(x, ::Val{8}) = :second
println(f(1, Val(8)), " ", f(S8{Int}(), Val(8)), " ", try f(S8{Char}(), Val(8)) catch e; typeof(e) end)
