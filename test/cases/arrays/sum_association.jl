# Sums of floats are associated as Julia's are on processors with 256-bit vectors, whatever the tier.
for n in (3, 17, 18, 33, 34, 63, 1000, 5000)
    println(n, " ", sum([1 / (i + 2) for i in 1:n]))
end

A = reshape(collect(1.0:24.0), 3, 4, 2)
println(A[:, 2, 2], A[2:3, 4, 1], A[3:2, 1, 1], A[5:9], A[:, 3, 1, 1])
println(sum(skipmissing([1.5, missing, 2.5])), " ", sum(skipmissing(Union{Float64,Missing}[missing])))

a, b = isodd.(1:200), (1:200) .% 3 .== 0
println(count(a .& .!b), " ", count(.!(a .| b) .⊻ true), " ", findlast((1:1000) .< 777), " ", .!falses(3))
println(typeof((x -> x < 500 ? isodd(x) : x).(1:600)), " ", sum((x -> x < 500 ? isodd(x) : x).(1:600)))
