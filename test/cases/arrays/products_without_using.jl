# The linear algebra that needs no `using`.
include("report.inc")

A = reshape(collect(1:24), 2, 3, 4)
M = [1 2 3; 4 5 6]
v = [3, 1, 2]

@report M * M'
@report M' * M
@report v' * M'
@report v * v'
@report v' * v
@report 2v'
@report v' + v'
@report [1 1; 1 0]^10
@report [1//2 0; 1 1] \ [1, 2]
@report inv([2 0; 0 4])
@report kron(v, [1 2])
@report [1.0, 2] ≈ [1, 2 + 1e-10]
@report one([1 2; 3 4])
@report round.(M' \ v; digits=8)
@report round.(M \ [1, 2]; digits=8)
@report round.([1 2; 2 4; 3 6] \ v; digits=8)
@report round.([1 2] / [1 2; 3 5]; digits=8) .+ 0.0
@report v'
@report transpose([1im 2])
@report v' .+ 1
@report [v' v']
@report map(-, v')
@report copy(M')
@report similar(v', Float64) |> typeof
@report sum(v')
@report v'[1, 2]
@report v'[:, :]
@report [[1 2], [3 4]]' |> eltype
