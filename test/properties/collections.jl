# Each collection is compared with a model that is too simple to be wrong.
include("_checking.jl")

struct Colliding
    value::Int
end
Base.hash(key::Colliding, h::UInt) = hash(key.value % 3, h)

const KEY_MAKERS = Any[Int => identity, Int => n -> n << 40, String => string, Colliding => Colliding,
    Float64 => n -> (NaN, 0.0, -0.0, n / 2)[min(n, 4)], Any => n -> pick((n, Float64(n), big(n), (n,), nothing))]

"The model is a list of pairs."
function dict_step(dict, model::Vector{Any}, key, value)
    at = findfirst(pair -> isequal(pair.first, key), model)
    old = at === nothing ? -1 : model[at].second
    put(new) = at === nothing ? push!(model, key => new) : model[at] = key => new
    remove() = at === nothing || deleteat!(model, at)
    kind = rand(RNG, 1:100)
    kind <= 35 && return (put(value); dict[key] = value; true)
    kind <= 45 && return (at === nothing && put(value); get!(dict, key, value) == (at === nothing ? value : old))
    kind <= 60 && return (remove(); delete!(dict, key); !haskey(dict, key))
    kind <= 70 && return (remove(); pop!(dict, key, -1) == old)
    kind <= 75 && return (put(max(old, 0) + value); mergewith!(+, dict, Dict(key => value)); true)
    kind == 76 && return (filter!(pair -> pair.second % 4 != 0, model); filter!(pair -> pair.second % 4 != 0, dict); true)
    kind == 77 && return (sizehint!(dict, value); true)
    kind == 78 && chance(0.1) && return (empty!(model); isempty(empty!(dict)))
    return get(dict, key, -1) == old && haskey(dict, key) == (at !== nothing)
end

check("Dict", 60) do
    K, make_key = pick(KEY_MAKERS)
    dict, model, keys = Dict{K,Int}(), Any[], pick((6, 40, 300))
    for step in 1:400
        agrees = dict_step(dict, model, make_key(rand(RNG, 1:keys)), rand(RNG, 0:99))
        agrees && length(dict) == length(model) || return (K, step, dict, model)
        chance(0.01) && (dict = copy(dict))
    end
    sort!([pair.second for pair in model]) == sort!(collect(values(dict))) &&
        all(pair -> dict[pair.first] == pair.second, model) || (K, dict, model)
end

"Stable, since an item passes only those that are greater."
function insertion_sorted(less, items)
    sorted = copy(items)
    for i in 2:length(sorted)
        j = i
        while j > 1 && less(sorted[j], sorted[j-1])
            sorted[j-1], sorted[j] = sorted[j], sorted[j-1]
            j -= 1
        end
    end
    return sorted
end

const ITEM_MAKERS = Any[() -> rand(RNG, Int), () -> rand(RNG, -5:5), () -> rand(RNG, UInt8), () -> rand(RNG, Int16),
    () -> rand(RNG, Int128), () -> pick((NaN, -NaN, Inf, -Inf, 0.0, -0.0, randn(RNG), randn(RNG))), () -> randn(RNG, Float32),
    () -> chance(0.2) ? missing : rand(RNG, -9:9)]

check("sort", 150) do
    make = pick(ITEM_MAKERS)
    items = [make() for _ in 1:pick((1, 2, 9, 21, 45, 130, 700))]
    chance(0.3) && sort!(view(items, 1:length(items)-rand(RNG, 0:1)); rev = chance(0.5))
    by, rev = pick((identity, identity, abs)), chance(0.4)
    less(a, b) = rev ? isless(by(b), by(a)) : isless(by(a), by(b))
    order = insertion_sorted((i, j) -> less(items[i], items[j]), collect(eachindex(items)))
    expected, k = items[order], rand(RNG, eachindex(items))
    isequal(sort(items; by, rev), expected) && sortperm(items; by, rev) == order &&
        isequal(sort(items; by, rev, alg = MergeSort), expected) &&
        isequal(by.(sort(items; by, rev, alg = QuickSort)), by.(expected)) &&
        isequal(by(partialsort(items, k; by, rev)), by(expected[k])) &&
        searchsortedfirst(expected, items[k]; by, rev) == 1 + count(x -> less(x, items[k]), items) || (items, by, rev)
end

"Changes `vector`, and gives the model's next state, which is always a new array."
function deque_step(vector::Vector{T}, model::Vector{T}, make) where {T}
    n, item, items = length(model), make(), T[make() for _ in 1:rand(RNG, 0:9)]
    at = rand(RNG, 1:n+1)
    upto = min(n, at + rand(RNG, -1:3))
    spliced(from, to, new) = T[i < from ? model[i] : i < from + length(new) ? new[i-from+1] : model[i-length(new)+to-from+1]
                               for i in 1:n-(to-from+1)+length(new)]
    kind = rand(RNG, n == 0 ? (1:8) : (1:16))
    kind == 1 && return (push!(vector, item); spliced(n + 1, n, T[item]))
    kind == 2 && return (pushfirst!(vector, item); spliced(1, 0, T[item]))
    kind == 3 && return (append!(vector, items); spliced(n + 1, n, items))
    kind == 4 && return (prepend!(vector, items); spliced(1, 0, items))
    kind == 5 && return (insert!(vector, at, item); spliced(at, at - 1, T[item]))
    kind == 6 && return (splice!(vector, at:upto, items); spliced(at, upto, items))
    kind == 7 && return (sizehint!(vector, rand(RNG, 0:80); first = chance(0.5)); model)
    kind == 8 && return n < 20 ? (append!(vector, vector); spliced(n + 1, n, model)) : (resize!(vector, 5); model[1:5])
    kind <= 10 && return isequal(pop!(vector), model[n]) ? spliced(n, n, T[]) : model
    kind <= 12 && return isequal(popfirst!(vector), model[1]) ? spliced(1, 1, T[]) : model
    kind == 13 && at <= n && return isequal(popat!(vector, at), model[at]) ? spliced(at, at, T[]) : model
    kind == 14 && return (keepat!(vector, at:upto); model[at:upto])
    return (deleteat!(vector, at:upto); spliced(at, upto, T[]))
end

const ELEMENT_MAKERS = Any[Int => () -> rand(RNG, Int), UInt8 => () -> rand(RNG, UInt8), Nothing => () -> nothing,
    Union{Nothing,Int16,Float64} => () -> pick((nothing, rand(RNG, Int16), rand(RNG))), String => () -> string(rand(RNG, 1:99)),
    Tuple{Int8,String} => () -> (rand(RNG, Int8), string(rand(RNG, 1:99)))]

check("a vector as a deque", 90) do
    T, make = pick(ELEMENT_MAKERS)
    vector, model = T[], T[]
    for step in 1:300
        model = deque_step(vector, model, make)
        isequal(vector, model) || return (T, step, vector, model)
    end
    return true
end
