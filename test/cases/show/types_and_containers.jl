# Type aliases, `where` clauses, and element types that go without saying.
struct Point{N,T<:Real} end
const Point2{T} = Point{2,T}
module Inner
f(x) = x
struct S end
end
foreach(println, Any[Union{Int,Vector{T}} where T, AbstractVecOrMat{Int}, Tuple{Int,Int,Int,Int,String},
    Tuple{String,Int,Int,Int,Int}, Vararg{Int,2}, typeof(Union{}), Vector.body, @NamedTuple{a, b::Int}, Val{0x01},
    Tuple{Vector{T} where T,T} where T, Vector{T} where T<:Real, Dict{<:Any,Int}, Type{<:Int}, Tuple{Vararg{Int}}, Tuple,
    Type, NamedTuple, Base.Fix1, MemoryRef{Int}, Point{2,Int}, Point{3}, Point2, typeof(Inner.f), Inner.S, Val{1f0},
    Ref{T} where Int<:T<:Real, Vector{<:Vector{<:Real}}, Pair{<:Real,<:AbstractString}, Matrix{Union{Missing,Int}}])
foreach(x -> println(repr(x)), Any[skipmissing([1]), Iterators.take(1:2, 1), LinRange(0, 1, 3), CartesianIndex(1, 2), 0x1:0x2,
    1f0:2f0, StepRangeLen(1, 0, 2), undef, Some[Some(1)], [Some(1)], Base.ImmutableDict(1 => 2), zeros(0, 0, 0),
    zeros(Int, 2, 1, 1), fill(1, 2, 2, 2), fill(1, 1, 1), Float16[1], Dict(1 => Int8[1]), [Dict{Int8,Int}()], BitSet(),
    Set([Int8[1]]), [true, missing], [1//1, 1//2], @NamedTuple{a::Any}((1,)), Pair{Any,Int}(1, 2), sin ∘ cos, !isodd,
    (+) ∘ sin ∘ cos, ==(1), splat(+), Inner.f, (+) => 1, Core.svec(1, 2), Ref(1), [π], 1 - Inf * im, 0x1 + 0x2 * im, NaN * im])
limited = IOContext(stdout, :limit => true, :displaysize => (12, 50))
for x in Any[[1//1, 1//2], [[1 2; 3 4]], Any[1f0, Float16(1), true, 0x1], [Float32(1) => 2], [1:2], [Vector{Int}], π,
             reinterpret(UInt8, [Int8(1)]), keys(Dict()), collect(0.5:100), reshape(collect(1:2000), 40, 50) ./ 4,
             Base.ImmutableDict((i => "x"^10i for i in 1:12)...), BitSet(1:30), "abc"^300, LinRange(0, 1, 100)]
    show(limited, MIME"text/plain"(), x)
    println()
end
println(limited, reshape(1:100, 10, 10))
