# Making, indexing and combining ranges of every kind.
include("report.inc")

@report collect(0.1:0.1:0.7)
@report collect(1:-0.25:0)
@report collect(-1:0.3:1)
@report collect(0:pi/7:1)
@report collect(0.3:sqrt(2)/9:1.2)
@report collect(range(0.1, 2pi, 7))
@report collect(range(-pi, pi, 7))
@report collect(range(1e-3, 1e3, 5))
@report collect(range(-1, 3.3, 4))
@report collect(0f0:0.3f0:1f0)
@report collect(range(0f0, 1f0, 4))
@report collect(Float16(0):Float16(0.1):Float16(0.5))
@report count(i -> collect((i/10):(7/100):5) == [(10i + 7k)/100 for k in 0:fld(500-10i, 7)], -30:30)
@report 0.0:0.1:0.3
@report 1.0:0.0
@report 1.5:1
@report 0:0.5:-1
@report 1e10:1e10:3e10
@report 0.0:1e-9:3e-9
@report -0.0:1.0:2
@report range(1, step=0.5, length=3)
@report range(1.0, length=3)
@report range(stop=2.5, length=2)
@report range(stop=5)
@report range(length=4)
@report range(1, 5, step=2)
@report range(1, step=2, length=3)
@report range(0x1, length=2)
@report range('a', step=2, length=3)
@report range(1, step=0, length=3)
@report range(0, 1, length=0)
@report range(2, 2, length=1)
@report range(2, 2, length=3)
@report range(0, 1im, 3)
@report 'a':'e'
@report 'e':'a'
@report 'z':-2:'a'
@report ('a':'e')[2:3]
@report length('a':'z')
@report 'c' in 'a':2:'z'
@report collect('a':'c')
@report reverse('a':'c')
@report 1//2:5//2
@report 1//2:1//3:2
@report length(1//2:5//2)
@report 0x01:0x02:0x09
@report 0x09:-2:0x01
@report length(0x00:0xff)
@report collect(Int8(120):Int8(5):Int8(127))
@report true:true
@report length(false:true)
@report typemin(Int):typemax(Int)÷2:typemax(Int)
@report length(typemin(Int):typemax(Int)÷2:typemax(Int))
@report (1:10)[2:3:9]
@report (1:2:19)[3:-1:1]
@report (1:10)[5:4]
@report (0.0:0.1:1)[2:3:9]
@report Base.OneTo(5)[Base.OneTo(2)]
@report LinRange(0, 1, 5)[2:2:4]
@report (1:10)[0:2]
@report (1:2)[false:true]
@report (1:3)[[true, false, true]]
@report (1:3)[:]
@report (1:3)[2, 1]
@report (1:3) .+ 0.5
@report (1:3) .* 2
@report 2.0 .* (1:3)
@report (1:3) ./ 10
@report 10 .- (1:3)
@report (1:2:5) .- 1
@report -(1:3)
@report (1:3) - (1:3)
@report (0:0.1:0.3) + (1:4)
@report (0:0.1:0.3) .+ 0.1
@report collect((0:0.1:0.3) .+ 0.1)
@report 1 .- (0:0.25:1)
@report (0:0.1:0.3) ./ 3
@report (1:3) .* (1//2)
@report (1:3) .+ 1im
@report (1:3) .* im
@report LinRange(0, 1, 3) .+ 1
@report 2 * LinRange(0, 1, 3)
@report -LinRange(0, 1, 3)
@report LinRange(1:3)
@report LinRange{Int}(1, 5, 3)
@report float(1:3)
@report map(Float32, 1:3)
@report map(Int8, 1:2:5)
@report convert(UnitRange{Int8}, 1:3)
@report StepRange(1:3)
@report UnitRange(Base.OneTo(2))
@report promote(1:2, 1:2:3)
@report promote(1:2, 1.0:2)
@report [1:2, 1:2:3]
@report [1:2, Base.OneTo(1)]
@report intersect(1:3:40, 2:5:50)
@report intersect(40:-3:1, 2:5:50)
@report intersect(1:10, 2:4:20)
@report intersect(1:2:9, 2:2:8) |> isempty
@report intersect(3, 1:5)
@report sum(1:2:9)
@report sum(0:0.1:1)
@report sum(1//2:3)
@report sum(1:0)
@report prod(1:5)
@report sum(Int8(1):Int8(100))
@report sum(x -> x^2, 1:3)
@report sum(1:3; init=1)
@report 0.3 in 0:0.1:1
@report 3 in 10:-7:-20
@report 4 in 10:-7:-20
@report 2.0 in 1:3
@report NaN in 1:3
@report Inf in 0:0.5:1
@report 1//2 in 0:0.25:1
@report missing in 1:3
@report findfirst(==(7), 1:3:10)
@report findfirst(==(8), 1:3:10)
@report findlast(==(2), 1:3)
@report findall(>(1), 1:3)
@report findall(in(2:3), 1:5)
@report sort(5:-1:1)
@report sort(1:3)
@report sort(1:3, rev=true)
@report sortperm(3:-1:1)
@report reverse(0:0.5:1)
@report reverse(1:0)
@report issorted(3:-1:1)
@report hash(1:3) == hash([1, 2, 3])
@report hash(1:10000) == hash(collect(1:10000))
@report hash([1, 2])
@report hash([1 2])
@report hash(CartesianIndex(1, 2))
@report collect(logrange(1, 1000, 4))
@report collect(logrange(2, 32, 5))
@report collect(logrange(0.1, 10, 3))
@report collect(logrange(1f0, 3f0, 3))
@report logrange(1, 7, 5)[2]
@report collect(StepRangeLen(1.0, 0.5, 3, 2))
@report first(1:0)
@report last(1:0)
@report step(0:0.1:1)
@report step(LinRange(0, 1, 5))
@report eltype(1:0.5:2)
@report big(1):big(3)
@report length(big(1):2:9)
@report collect(big(1.0):2)
@report (big(1):big(10)^20)[end]
@report Int128(1):Int128(3) |> length
@report length(UInt(1):UInt(3))
@report (UInt(1):UInt(3))[2]
@report collect(UInt(3):-1:UInt(1))
@report (0x1:0x5)[2:3]
@report mod(7, 1:3)
@report clamp(9, 1:3)
@report extrema(5:-1:1)
@report argmin(5:-1:1)
@report diff(1:2:7)
@report cumsum(1:3)
@report Vector{Float64}(1:2)
@report first(1:9, 2)
@report last(1:2:9, 2)
@report 1:3 == 1.0:3.0
@report 1:0 == 3:2:1
@report isequal(0.0:1, -0.0:1)
@report 1:2 < 1:3
@report Base.IdentityUnitRange(2:4)[3]
@report axes(Base.IdentityUnitRange(2:4))
