# A guess about the types at a dynamic call changes no result when it stops being true.
function total(items)
    sum = 0
    for item in items
        sum += item * 2
    end
    return sum
end
for items in (Any[1:5000;], Any[1:5000; 0.5; 1:10], Any[1:5000; 1 // 3], Any[0x01, big(2), 3.0f0], Any[true, 2im])
    println(repr(total(items)))
end
println(try total(Any[1:5000; "x"]) catch e; typeof(e) end)

value = 0
for i in 1:6000
    global value = i == 3000 ? value / 2 : i == 5000 ? string(value) : i > 5000 ? value * "" : value + 1
end
println(repr(value))

function identities(items)
    last, same, kinds = nothing, 0, Set{Any}()
    for item in items
        current = item isa Number ? item + 0 : item
        same += current === last
        push!(kinds, typeof(current))
        last = current
    end
    return same, sort!(string.(collect(kinds))), last
end
println(identities(Any[(i ÷ 2 for i in 1:5000)..., 2500.0, 2500.0, :a, :a, 7]))

abstract type Animal end
for (i, name) in enumerate((:Ant, :Bee, :Cat, :Dog, :Elk))
    @eval struct $name <: Animal end
    @eval legs(::$name) = $i
end
count_legs(animals) = sum(legs(a) for a in animals)
herd = Animal[(Ant(), Bee(), Cat(), Dog(), Elk())[i % 5 + 1] for i in 1:5000]
println(count_legs(herd))
struct Fox <: Animal end
push!(herd, Fox())
println(try count_legs(herd) catch e; typeof(e) end)
legs(::Fox) = 0.5
println(count_legs(herd))

struct Tagged{T}
    payload::T
    weight::Float64
    label::String
end
weights(items) = sum(item -> item isa Tagged ? item.weight + length(item.label) : 0.0, items)
println(weights(Any[(Tagged(0x01, 1.0, "a"), Tagged((1, 2, 3), 2.0, "bb"), Tagged(nothing, 4.0, ""), 1)[i % 4 + 1] for i in 1:4000]))

function counter()
    count = 0
    return step -> count += step
end
tick = counter()
println(foldl((_, step) -> tick(step), Any[fill(1, 5000); 0.5; 1]))
