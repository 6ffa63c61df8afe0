# `local` of a loop's own variable keeps its value, and each pass still has fresh locals.
for n in (1, 2), m in (3,)
    local n, fresh
    println(n, m, @isdefined(fresh))
    fresh = n
end
closures = []
for i in 1:2
    square = i^2
    push!(closures, () -> (i, square))
end
println([f() for f in closures])
