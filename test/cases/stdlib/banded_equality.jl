# Banded matrices are compared by their bands, so a million rows take no time.
using LinearAlgebra

for n in (1, 2, 1_000_000)
    main, zero_side, side = ones(n), zeros(n - 1), fill(2, n - 1)
    matrices = [Diagonal(main), Bidiagonal(main, zero_side, :U), Tridiagonal(zero_side, main, zero_side)]
    println([A == B for A in matrices, B in matrices])
    println([Tridiagonal(side, Int.(main), side) == SymTridiagonal(main, float(side)),
             Bidiagonal(main, float(side), :U) == Bidiagonal(main, float(side), :L),
             Diagonal(main) == Diagonal([main; 1.0]), Diagonal(main) == Diagonal([main[2:end]; NaN])])
end
