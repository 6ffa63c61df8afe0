# How types are normalised, and which parameters are refused.
struct Bounded{T<:Real} end
struct Free{T} end

function ask(source)
    answer = try
        repr(eval(Meta.parse(source)))
    catch e
        sprint(showerror, e)
    end
    println(source, " gives ", answer)
end

foreach(ask, [
    "Bounded{String}", "Bounded{1}", "Bounded{Int, Int}", "Int{Int}", "Free{\"a\"}", "Free{(1, :a)}", "Free{(Int,)}",
    "Tuple{Union{}}", "Tuple{Vararg{Union{}}}", "Tuple{Vararg{Int}, Int}", "NTuple{-1, Int}", "NTuple{:a, Int}",
    "NTuple{0, Union{}}", "Vararg{Int}{3}", "Tuple{Vararg} === Tuple", "Union{1, Int}", "TypeVar(:T, 1, Any)",
    "NamedTuple{(:a,), Tuple{Int, Int}}", "NamedTuple{(:a, :a), Tuple{Int, Int}}", "Union{Type{Int}, DataType}",
    "Union{String, Vector, Int, Nothing, Char, Missing}", "Union{T, Real} where T<:Int", "Free{Tuple{T} where T}",
    "isconcretetype(@NamedTuple{a::Real})", "isdispatchtuple(Tuple{Type{Int}})",
    "isdispatchtuple(Tuple{DataType})", "fieldtype(Complex, 1)", "fieldtype(Tuple{Vararg{Int}}, 5)",
    "fieldtype(Union{Tuple{Int}, Tuple{Char, Char}}, 2)", "fieldtype(NamedTuple{(:a,)}, :a)",
    "struct Below <: Int end", "struct Row <: Tuple end", "abstract type Loop <: Loop end",
])
