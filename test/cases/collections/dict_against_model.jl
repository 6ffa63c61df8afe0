# Hash tables keep their contents through growth, deletion and colliding hashes.
struct Colliding
    id::Int
end
Base.hash(key::Colliding, h::UInt) = hash(key.id % 3, h)

function exercise(dict, key, steps)
    model, state = fill(0, 300), 1
    for step in 1:steps
        state = state * 48271 % 2147483647
        i = state % 300 + 1
        if state % 5 < 2
            pop!(dict, key(i), 0) == model[i] || return false
            model[i] = 0
        else
            model[i] = dict[key(i)] = get!(dict, key(i), 0) + step
        end
    end
    return length(dict) == count(>(0), model) && sum(values(dict)) == sum(model)
end
println(exercise(Dict{Int,Int}(), identity, 3000), exercise(Dict{String,Int}(), string, 3000))
println(exercise(Dict{Colliding,Int}(), Colliding, 1000), exercise(IdDict{Any,Int}(), Symbol, 1000))

println(collect(keys(Dict(i => 1 for i in 1:20))), collect(Set(1:20)), collect(Set(string.(1:12))))
println(typeof(Dict(1 => 2, "a" => 2.5)), typeof(Dict(x => x for x in (1, nothing))), typeof(Set(x for x in Any[1, 2.0])))

versions = accumulate((d, i) -> Base.PersistentDict(d, i % 70 => i), 1:100; init = Base.PersistentDict{Int,Int}())
println(length.(versions[[1, 50, 100]]), versions[10][5], " ", versions[100][5], " ", sum(values(versions[100])))

a, b = BitSet(-70:3:200), BitSet(100:300)
println(map(op -> sum(op(a, b)), (union, intersect, setdiff, symdiff)), extrema(a), a ⊆ union(a, b))
println(symdiff([1, 2, 2, 3], [3, 4], [1]), intersect([3, 1, 3], 1:5), replace([1, missing], missing => 0), unique(abs, [1, -1, 2]))
