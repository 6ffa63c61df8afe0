# Single values before the first array of a concatenation fill whole slices.
include("report.inc")

@report [1; [2 3]]
@report [1; 2.5; [3 4; 5 6]]
@report Int8[1; [2 3]; [4 5]]
@report vcat("a", ["b" "c"])
@report vcat(:a, [1 2])
@report vcat(true, [false false])
@report vcat(1, zeros(0, 2))
@report vcat(1, zeros(2, 0))
@report vcat(1, ones(1, 2, 2))
@report hcat(1, [2 3;;; 4 5])
@report cat(1, [2 3]; dims = 1)
@report vcat([2 3], 1)
@report vcat(1, [2 3], 4)
@report vcat(1, [2 3], [4 5 6])
@report hcat(1, [2, 3])
@report cat(1, [2 3]; dims = 3)
println(Base.return_types(vcat, (Int, Matrix{Float64})), Base.return_types(vcat, (Int, Vector{Float64})))
