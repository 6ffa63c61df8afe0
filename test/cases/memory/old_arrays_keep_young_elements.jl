# flags: --heap-size-hint=200M
struct Entry
    key::String
    weight::Int
    note::Any
end

entry(i) = Entry(string("key ", i), i, Ref(i))
intact(e, i) = e.key == string("key ", i) && e.note[] == i

const ENTRIES = [entry(0) for _ in 1:20_000]
const BOXES = Vector{Any}(undef, 20_000)
GC.gc()
for round in 1:3
    for i in round:37:20_000
        ENTRIES[i] = entry(i)
    end
    copyto!(BOXES, 5000round, Any[string(i) for i in 1:700], 1, 700)
    GC.gc(false)
    foreach(entry, 1:20_000)
end
println(all(e -> intact(e, e.weight), ENTRIES), " ", count(e -> e.weight > 0, ENTRIES))
println(all(BOXES[5000round+i-1] == string(i) for round in 1:3, i in 1:700))

try
    Vector{UInt8}(undef, 2^55)
catch e
    println(typeof(e))
end
