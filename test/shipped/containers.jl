# Showing containers, nested ones and those with abstract elements.
struct Point{T}; x::T; y::T; end
mutable struct Account; owner::String; balance::Float64; tags::Vector{Symbol}; end
@enum Suit clubs hearts spades

function plain()
    println([1, 2, 3], " ", [1.5, 2.0], " ", ["a", "b"], " ", Int[], " ", [true, false], " ", UInt8[1, 2], " ", Float32[1.5])
    println((1, "two", 3.0, :four, '5'), " ", (a = 1, b = "x"), " ", 1 => "one", " ", 1:3, " ", 0.0:0.5:2.0, " ", nothing)
    println([1 2; 3 4], " ", [[1], [2, 3]], " ", [(1, 'a'), (2, 'b')], " ", [:a => 1.5], " ", [1 // 2], " ", [1 + 2im])
end

function dictionaries()
    ages = Dict("ann" => 31)
    println(ages, " ", Dict{Symbol,Vector{Int}}(:a => [1]), " ", Dict{Int,String}(), " ", Set([3]), " ", Set{String}())
    println(keys(ages), " ", values(ages), " ", sort(collect(Dict(1 => 2.5, 3 => 4.5))), " ", BitSet([1, 5]))
    println(Dict(:nested => Dict("k" => (1, 2))))
end

function structs()
    println(Point(1, 2), " ", [Point(1.5, 2.5)], " ", Account("bo", 1.0, [:new]), " ", hearts, " ", [clubs, spades])
    println(typeof(Point(1, 2)), " ", eltype([hearts]), " ", repr(Point("a", "b")), " ", instances(Suit), " ", Int(spades))
    @show Point(3, 4) hearts => 2
end

function mixed()
    items = Any[1, "two", 3.5, [4], (5, 6), nothing, Point(7, 8), :nine, missing]
    println(items)
    foreach(item -> println(typeof(item), ": ", repr(item)), items)
    println(Union{Int,Nothing}[1, nothing], " ", Real[1, 2.5], " ", Dict{String,Any}("k" => [1.5]))
end

function displayed()
    display([1, 2, 3])
    display([1.5 2.25; 3.0 4.125])
    show(stdout, MIME"text/plain"(), Dict(:a => 1))
    println()
    println(summary([1, 2]))
end

function (@main)(args)
    plain()
    dictionaries()
    structs()
    mixed()
    displayed()
end
