# Copying arrays, and growing vectors at both ends.
include("report.inc")

M = [1 2 3; 4 5 6]
v = [3, 1, 2]

@report copyto!(zeros(Int, 4), 2, v)
@report copyto!(zeros(Int, 4), 1, (1, 2, 3), 2)
@report copyto!(zeros(3, 2), M')
@report copy!([1], v)
@report copyto!(view(zeros(2, 3), :, 1:2), 1:4)
@report fill!(view(zeros(2, 2), 1, :), 1)
@report let w = collect(1:9)
    (splice!(w, 2:4, [0]), deleteat!(w, (1, 3)), insert!(w, 2, 7), prepend!(w, (1, 2), [3]), append!(w, 1),
     popat!(w, 2), keepat!(w, 2:5), pushfirst!(w, 1, 2))
end
@report let w = Any[]
    for i in 1:999
        isodd(i) ? push!(w, i) : pushfirst!(w, i)
        i % 3 == 0 && popfirst!(w)
        i % 7 == 0 && insert!(w, length(w) ÷ 3, 0)
    end
    (length(w), sum(w .* eachindex(w)))
end
@report let b = BitVector()
    for i in 1:300
        push!(b, i % 3 == 0)
        i % 5 == 0 && pushfirst!(b, true)
    end
    deleteat!(b, 10:100)
    splice!(b, 3:4, trues(70))
    (length(b), sum(findall(b)), count(b << 65), count(b >> 3))
end
@report sizehint!([1], 0)
@report resize!([1, 2], 1)
@report Vector{Union{Int,Nothing}}(nothing, 1)
@report Matrix{Missing}(missing, 1, 1)
@report copy(Vector{String}(undef, 1))
@report similar(Memory{Int}(undef, 1), 0)
@report zeros(Int8, 1:2 |> length)
