# Sorting, at sizes that reach every algorithm.
include("report.inc")

M = [1 2 3; 4 5 6]
v = [3, 1, 2]

@report sort([3, 1, 2]; rev=true)
@report sort((3, 1, 2))
@report sortperm([2, 1, 2]; rev=true)
@report partialsort([5, 3, 4], 2:3)
@report sort(M; dims=2, rev=true)
@report sortperm(M'; dims=2)
@report sort(trues(2))
@report sort('c':-1:'a')
@report let x = [(i * 7919) % 10007 - 5000 for i in 1:600]
    [hash(sort(y; rev)) for y in (x, x ./ 7, x .% 5, string.(x), Int16.(x), Float32.(x), Char.(abs.(x))),
     rev in (false, true)]
end
@report let x = [(i * 7919) % 10007 - 5000 for i in 1:600]
    hash.((sort(x; by=abs), sort(x; by=y -> y % 3, rev=true), sortperm(x .% 10), sort(x; lt=(a, b) -> a % 7 < b % 7),
           sort(x; alg=QuickSort), sort(x; alg=MergeSort, by=abs), partialsortperm(x .% 10, 90:99)))
end
@report let x = [isodd(i) ? NaN : i % 3 == 0 ? -0.0 : i % 5 == 0 ? 0.0 : 1.5^(i % 900) * (-1)^(i ÷ 2) for i in 1:600]
    issorted(sort(x)), issorted(sort(x; rev=true); rev=true)
end
