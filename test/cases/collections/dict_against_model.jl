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
