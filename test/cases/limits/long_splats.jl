# Variadic functions take tens of thousands of splatted arguments. Julia does not finish this, so each result is
# compared with the same work done by a loop.
n = 10_000
numbers = collect(1:n)
rows = [[i, 0] for i in numbers]
sets = Set.(rows)
dicts = [Dict(i % 100 => i) for i in numbers]

checks = [
    "union" => union(sets...) == Set(0:n) && union(rows...) == unique(reduce(vcat, rows)),
    "intersect" => intersect(sets...) == Set(0) && intersect((i:(n + 1) for i in numbers)...) == n:(n + 1),
    "setdiff" => setdiff(0:(n + 1), rows...) == [n + 1],
    "symdiff" => symdiff(sets...) == Set(numbers),
    "merge" => merge(dicts...) == reduce(merge, dicts) && merge(((last = i,) for i in numbers)...) == (last = n,),
    "mergewith" => sum(values(mergewith(+, dicts...))) == sum(numbers),
    "push!" => push!(Set{Int}(), numbers...) == Set(numbers) && length(push!(Dict(), (numbers .=> 0)...)) == n,
    "promote" => collect(promote(numbers..., 0.5)) == [numbers; 0.5] && hypot(ones(n)...) == 100,
    "types" => promote_type(fill(Int, n)..., Float32) === Float32 && typejoin(fill(Int, n)..., Int8) === Signed,
    "something" => something(fill(nothing, n)..., Some(nothing), 1) === nothing,
    "coalesce" => coalesce(fill(missing, n)..., 1, 2) === 1,
    "zip" => collect.(zip(rows...)) == [numbers, zeros(n)] && length(zip(rows..., 1:1)) == 1,
    "map" => map(+, rows...) == sum(rows),
    "broadcast" => max.(rows..., -1) == [n, 0],
    "replace" => replace([3, 0], (numbers .=> -numbers)...) == [-3, 0],
    "replace in text" => replace("<7> <70>", (string.('<', numbers, '>') .=> -numbers)...) == "-7 -70",
]
foreach(println, checks)

# An iterator with its own state loses no element when another ends first.
stateful = Iterators.Stateful(1:5)
foreach(identity, zip(stateful, rows[1:40]...))
println(collect(stateful))
