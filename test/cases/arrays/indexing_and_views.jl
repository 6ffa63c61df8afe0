# Indexing and views.
include("report.inc")

A = reshape(collect(1:24), 2, 3, 4)
M = [1 2 3; 4 5 6]
v = [3, 1, 2]

@report A[:, end, [1 2]]
@report A[CartesianIndices((1:2, 2:2)), 1]
@report A[2, :, :, 1, :]
@report A[[true false true; false false true], 2]
@report M[CartesianIndex.(1:2, 1:2)]
@report M[:, :, 1]
@report M[Base.OneTo(2), 0x1]
@report v[fill(1, 1, 2)]
@report v[Any[1, 2]]
@report v[[]]
@report M[3:4]
@report M[:]
@report fill(1)[]
@report fill(1)[1, 1]
@report fill(1)[:]
@report view(M, :, 2)
@report view(M, 1, :)
@report view(M, 1:2, 1:2)
@report view(M, :)
@report view(A, :, 2:3, 1)
@report view(v, :, 1)
@report view(v, :, :)
@report view(view(A, :, 2, :), 2, 2:3)
@report view(view(M, 1:2, 2:3), 2:3) == [5, 3]
@report view(M, M .> 2) == [4, 5, 3, 6]
@report view(M, CartesianIndex(1, 2))[]
@report view(view(M, [2, 1], :), 1, [3, 1])
@report strides(view(A, 1, 3:-1:1, 1:2:3))
@report stride(v, 2)
@report strides(M')
@report pointer(view(M, :, 2)) - pointer(M)
@report pointer(view(M, 2, :), 2) - pointer(M)
@report let w = collect(1:6); w[2:5] .= @view w[1:4]; w end
@report let w = collect(1:6); w[6:-1:1] = w; w end
@report let w = [2, 1]; w[w] = [5, 6]; w end
@report let w = collect(1:6)
    @views w[1:3] .+= w[end:-1:4]
    @views w[1] += w[end]
    @views (w[begin:2], w[2], Int[1, 2], (1, 2)[1:1])
end
@report let w = zeros(3); @views @. w[1:2] = v[2:3] * 2; @. @view(w[3:3]) = 1; w end
@report let B = copy(M); B[:, 1] = [7 8]; B[1, :] = (1:3)'; B[:] = M'; B end
@report let B = copy(M); B[:, :] = M'; B end
@report let B = copy(M); B[1:1, 1:2] = [8, 9]; B[:, :] = 1:6; B end
