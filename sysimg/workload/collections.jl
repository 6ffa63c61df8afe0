# Vectors, matrices, tuples, dictionaries and sets of the usual element types.

function use_vector(v::Vector{T}) where {T}
    x = v[1]
    w = T[]
    push!(w, x), push!(w, x, x), append!(w, v), pushfirst!(w, x), insert!(w, 2, x), sizehint!(w, 100)
    pop!(w), popfirst!(w), deleteat!(w, 1), resize!(w, 2), reverse!(w), fill!(w, x), empty!(w)
    v[1] = v[end]
    v[1:2], v[2:end], v[[1, 2]], v[:], view(v, 1:2), copy(v), collect(v), similar(v), reverse(v), vcat(v, v), [v; x]
    [x], [x, x], [x, x, x], [x, x, x, x], T[x], T[x, x], fill(x, 2), Vector{T}(undef, 2), [y for y in v]
    first(v), last(v), length(v), size(v), isempty(v), eachindex(v), x in v, v == v, unique(v), findfirst(==(x), v)
    collect(enumerate(v)), collect(zip(v, v)), collect(pairs(v)), map(string, v), string.(v), Tuple(v)
    join(v), join(v, ", "), join(v, ' ')
    print_everywhere(v)
end

function use_ordered(v::Vector)
    sort(v), sort(v; rev = true), sort!(copy(v)), sortperm(v), issorted(v), sort(repeat(v, 300))
    maximum(v), minimum(v), extrema(v), argmax(v), argmin(v), findmax(v), findmin(v), searchsortedfirst(v, v[1])
end

function use_numeric(v::Vector{T}) where {T}
    sum(v), sum(repeat(v, 400)), prod(v), cumsum(v), diff(v), sum(abs, v), sum(abs2, v), reduce(+, v), zeros(T, 2), ones(T, 2)
    v + v, v - v, 2v, v / 2, v .+ v, v .- v, v .* v, v .+ 1, v .* 2, v ./ 2, v .^ 2, abs.(v), v .> 1, v[v .> 1]
    count(v .== 1), any(v .< 1), all(v .> 0), round.(v; digits = 2), isapprox(v, v)
    m = [T(i + j) for i in 1:3, j in 1:3]
    m[1, 2] = m[2, 1]
    zeros(T, 2, 2), fill(one(T), 2, 2), m[1, :], m[:, 1], m[1:2, 1:2], view(m, :, 1), size(m), size(m, 1), axes(m, 1)
    m * m, m * v, m + m, 2m, m', copy(m), sum(m), sum(m; dims = 1), maximum(m), reshape(v, 1, 3), vec(m), hcat(v, v)
    [v[1] v[1]; v[1] v[1]], m == m, permutedims(m), collect(eachrow(m))
    print_everywhere(m)
end

function use_dictionary(key::K, value::V) where {K,V}
    d = Dict{K,V}()
    d[key] = value
    d[key], haskey(d, key), get(d, key, value), get(d, key, nothing), get!(d, key, value), length(d), isempty(d)
    collect(keys(d)), collect(values(d)), collect(d), copy(d), merge(d, d), d == d, sizehint!(d, 100)
    Dict(key => value), Dict(key => value, key => value), [k for (k, _) in d]
    print_everywhere(d)
    pop!(d, key), delete!(d, key), empty!(d)
end

function use_set(v::Vector{T}) where {T}
    s = Set(v)
    push!(Set{T}(), v[1]), v[1] in s, length(s), collect(s), union(s, s), intersect(s, s), setdiff(s, s), s == s
    issubset(s, s), delete!(copy(s), v[1]), sizehint!(s, 100)
    print_everywhere(s)
end

const VECTORS = Any[[3, 1, 2], [3.0, 1.0, 2.0], ["c", "a", "b"], ['c', 'a', 'b'], [:c, :a, :b], [true, false, true],
                    [0x03, 0x01, 0x02], split("c a b"), [(2, 1), (1, 2), (1, 1)], [[2], [1], [1, 2]],
                    ["b" => 1, "a" => 2, "c" => 3]]
foreach(use_vector, VECTORS)
foreach(use_ordered, VECTORS)
use_vector(Any[1, "two", 3.0])
foreach(use_numeric, VECTORS[1:2])
foreach(use_set, VECTORS[[1, 3, 4, 5, 9]])

for key in Any[1, "key", :key, 'k', (1, 2)], value in Any[1, 1.5, "value", [1]]
    use_dictionary(key, value)
end
for d in Any[Dict{String,Any}(), Dict{Symbol,Any}(), Dict{Any,Any}(), IdDict{Any,Any}()], value in SCALARS
    key = keytype(d) === Symbol ? :key : "key"
    d[key] = value
    d[key], haskey(d, key), get(d, key, nothing), collect(keys(d)), sizehint!(d, 100)
end

for t in Any[(1, 2), (1, 2, 3), (1.5, 2.5), (1, 2.5), ("a", 1), (1, "a"), ("a", "b"), (true, true), (a = 1, b = 2.5), 1 => 2]
    a, b = t
    t == t, hash(t), length(t), collect(t)
    print_everywhere(t)
end
falses(3), trues(2, 2), count(trues(3)), findall(trues(3)), sum(1:10), sum(i for i in 1:3), ntuple(identity, 3)
rand(), rand(1:6), rand(3), randn()
