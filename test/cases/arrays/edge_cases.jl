# Unusual index types, shared iterators, huge ranges, and views whose parent has changed.
include("report.inc")

@report view([3, 1, 2], UInt(2):-1:UInt(1)) == [1, 3]
@report collect(Iterators.reverse(UInt(1):UInt(2) |> r -> view([3, 1, 2], r)))
@report collect(zip(fill(Iterators.Stateful(1:6), 3)...))
@report length(Iterators.drop(UInt(1):UInt(2), 3)) == 0
@report intersect([5, 3], 1:typemax(Int))
@report intersect(1:typemax(Int), [5, 3])
@report sort((3, 1, 2); rev=true)
@report sort((2, -1, 1); by=abs)
@report searchsorted(UInt(2):UInt(4), 3)
@report get([1 2; 3 4], (0:1, 2:3), 9)
@report sum(i for i in 1:10 if i % 3 == 0)
@report [i > 3 ? 0.5 : i for i in 1:6 if isodd(i)]
