# Collections whose element types are found as the program runs.
abstract type Shape end
struct Circle <: Shape; r::Float64; end
struct Square <: Shape; side::Int; end
struct Rectangle <: Shape; w::Int; h::Float64; end
struct Triangle <: Shape; sides::NTuple{3,Float64}; end
struct Group <: Shape; parts::Vector{Shape}; end
area(c::Circle) = pi * c.r^2
area(s::Square) = s.side^2
area(r::Rectangle) = r.w * r.h
area(t::Triangle) = (s = sum(t.sides) / 2; sqrt(s * prod(s .- t.sides)))
area(g::Group) = sum(area, g.parts; init = 0.0)
name(s::Shape) = lowercase(string(nameof(typeof(s))))

Base.@kwdef mutable struct Item
    label = "none"
    weight::Real = 1
    action::Function = identity
end

function measured(shapes)
    areas = [area(s) for s in shapes]
    println(areas, " ", map(name, shapes), " ", area.(shapes), " ", sum(areas), " ", maximum(area, shapes))
    println(name.(sort(shapes; by = area, rev = true)), " ", filter(s -> s isa Circle, shapes), " ", argmax(areas))
    println(sort(collect(Dict(name(s) => round(area(s); digits = 1) for s in shapes)); by = first))
end

function counted(shapes)
    counts = Dict{DataType,Int}()
    for s in shapes
        counts[typeof(s)] = get(counts, typeof(s), 0) + 1
    end
    println(sort([string(T, "=", n) for (T, n) in counts]), [s for s in shapes if area(s) < 5])
    for s in shapes, field in fieldnames(typeof(s))
        print(field, "=", getfield(s, field), " ")
    end
    println(shapes[1] == shapes[2], deepcopy(shapes)[end])
end

function untyped()
    items = [Item(), Item(label = :b, weight = 2.5, action = x -> 2x), Item(label = 3, weight = 1 // 2, action = sqrt)]
    for item in items
        item.weight += 1
        println(item.label, " ", item.action(item.weight))
    end
    stack = []
    push!(stack, 1, 2.5)
    push!(stack, pop!(stack) * pop!(stack))
    operations = Dict("+" => +, "max" => max, "twice" => (a, b) -> 2a)
    println(stack, [operations[key](3, 4) for key in ("+", "max", "twice")])
end

to_json(x::Union{Real,Nothing}) = x === nothing ? "null" : string(x)
to_json(x::AbstractString) = repr(x)
to_json(x::AbstractVector) = "[" * join(map(to_json, x), ",") * "]"
to_json(x::AbstractDict) = "{" * join(["$(to_json(k)):$(to_json(x[k]))" for k in sort(collect(keys(x)))], ",") * "}"

function splats(values)
    total(xs...) = sum(xs)
    println(max(values...), " ", total(values...), " ", +(values...), " ", string(values...), " ", [0, values...])
    println(vcat([[v, v] for v in values]...), hcat([[v, v] for v in values]...), Rectangle(values[1:2]...), tuple(values...))
    println(values...)
end

function (@main)(args)
    shapes = Shape[Circle(1), Square(2), Rectangle(2, 1.5), Triangle((3, 4, 5)), Group([Square(1), Circle(2)])]
    measured(shapes)
    counted(shapes)
    untyped()
    println(to_json(Dict("a" => [1, 2.5, nothing], "b" => Dict("c" => "d"), "e" => Any[true, "x", [1]])))
    splats(collect(1:3 + length(args)))
end
