# Concatenation, slices, reshaping and searching.
include("report.inc")

A = reshape(collect(1:24), 2, 3, 4)
M = [1 2 3; 4 5 6]
v = [3, 1, 2]

@report [v; 1]
@report [v v]
@report [v' 1]
@report [M; v']
@report [1; 2;; 3; 4]
@report [v;; v]
@report [M;;; M]
@report [1 2;;; 3 4;;;; 5 6;;; 7 8]
@report [1;;;]
@report Int[;;]
@report [[1 2]; 3 4;;; M[:, 1:2]]
@report [1:2; 3;; 4:6]
@report [1 "a"]
@report Any[1 2; 3 4]
@report [[1] [2.0]]
@report vcat([1], [2;;])
@report hcat()
@report vcat(1:2)
@report hcat(1)
@report [trues(2) falses(2)]
@report vcat([], [1])
@report [fill(1); fill(2)]
@report [nothing; 1]
@report cat(1, 2; dims=3)
@report cat(M, 7; dims=(1, 2))
@report cat(v; dims=2)
@report cat(v, v; dims=Val(2))
@report hvcat((1, 2), [1 2], 3, 4)
@report hvncat(((2, 1), (3,)), true, 1, 2, [3 4])
@report reduce(vcat, [M, M])
@report reduce(hcat, [1:2, 3:4])
@report reduce(vcat, [[1], [2.0]])
@report mapreduce(x -> [x], vcat, 1:3)
@report repeat(1:2, 2, 2)
@report repeat(v; inner=(1, 2))
@report repeat(fill(1), 2)
@report stack([1:2, 3:4]; dims=1)
@report stack(tuple, 1:2, 3:4)
@report stack([M, M]; dims=2) |> size
@report stack([1, 2])
@report stack((1:2, [0.5, 1]))
@report stack([i:i+1 for i in [1 2; 3 4]])
@report eachrow(M)
@report eachslice(A; dims=(3, 1))[2, 1]
@report collect(eachcol(v))
@report sortslices(M; dims=2, rev=true)
@report mapslices(extrema, M; dims=2)
@report mapslices(x -> x', A; dims=(1, 2)) |> size
@report reverse(A; dims=(1, 2))[:, :, 1]
@report circshift(M, (1, 1))
@report circshift(v, -1)
@report rotl90(M, 3)
@report permutedims(A, [2, 3, 1])[:, :, 1]
@report permutedims(v)
@report invperm(v)
@report permute!(copy(v), v)
@report reshape(1:6, :, 2)
@report reshape(M, Val(1))
@report reshape(v, Val(3))
@report dropdims(A[:, 1:1, :]; dims=2)
@report reshape(trues(4), 2, 2)
@report reshape(view(M, :, 1:2), 1, :)[3]
@report reinterpret(UInt8, [0x0102])
@report reinterpret(Int16, view(UInt8[1, 2, 3, 4], 4:-1:1))
@report reinterpret(reshape, Int, [(1, 2), (3, 4)])
@report reinterpret(Float64, 1:2)[1]
@report let w = UInt8[1, 2, 3, 4]; reinterpret(UInt16, view(w, 4:-1:1))[1] = 0xaabb; w end
@report CartesianIndices((2, 1:2:3))
@report CartesianIndices(M)[2:3]
@report reverse(CartesianIndices(M)) |> collect
@report LinearIndices(M)[2, :]
@report pairs(M)[CartesianIndex(1, 2)]
@report nextind(M, CartesianIndex(2, 1))
@report CartesianIndex(1, 1):CartesianIndex(1, 2):CartesianIndex(2, 5)
@report CartesianIndices(()) |> collect
@report CartesianIndex(1, 2) .+ [CartesianIndex(1, 1)]
@report eachindex(M', M')
@report findall(isodd, M)
@report findall((true, false))
@report findall(==(1), Dict(:a => 1))
@report findfirst(isodd, M)
@report findlast(iseven, v)
@report findnext(isodd, M, CartesianIndex(2, 1))
@report findprev(isodd, (1, 2), 2)
@report findall(M .> 4)
@report filter(isodd, M)
@report filter(isodd, view(v, :))
@report filter(!, trues(2))
@report filter!(isodd, copy(v))
@report filter(iseven, 1:3000) |> sum
@report indexin([2, 7], M)
@report map!(+, zeros(3), v, v)
