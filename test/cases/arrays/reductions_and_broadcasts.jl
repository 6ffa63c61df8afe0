# Reductions along dimensions, broadcasts, and the loop macros.
include("report.inc")

A = reshape(collect(1:24), 2, 3, 4)
M = [1 2 3; 4 5 6]
v = [3, 1, 2]

@report sum(A; dims=(1, 3))
@report sum(M .> 2; dims=1)
@report maximum(M; dims=(1, 2))
@report prod(float, M; dims=2)
@report sum(Int8[1 2]; dims=1)
@report sum([1 missing]; dims=1)
@report minimum(["b" "a"]; dims=2)
@report sum(Any[1 2; 3 4.0]; dims=1)
@report maximum(Any[1 2; 3 4]; dims=1)
@report mapreduce(string, *, M; dims=2)
@report reduce(-, M; dims=2, init=0)
@report count(M .> 1; dims=2)
@report any(M .> 5; dims=1)
@report sum(x -> x / 2, zeros(Int, 0, 2); dims=1)
@report sum(fill(2); dims=1)
@report findmax(M; dims=2)
@report argmax(v; dims=1)
@report findmin(abs, -M; dims=1)
@report extrema(A; dims=(1, 2))
@report sum(1:3; dims=1)
@report sum(M'; dims=1)
@report mapreduce(+, +, M, M; dims=1)
@report v .+ [1 2]
@report v .> 1
@report (v, ) .== (v, )
@report v .^ 2
@report 2 .^ v
@report sqrt.(4, )
@report string.(v, "a")
@report Ref(v) .* [1, 2]
@report (1, 2) .+ [1 2]
@report (x -> x > 2 ? x : missing).(v)
@report (x -> x > 2 || nothing).(v)
@report (x -> x > 4 ? 1.0 : x).(M)
@report ((x, y) -> x > 4 ? "a" : y).(M, [1, 2])
@report Int[] .> 1
@report Any[] .+ 1
@report Set([1]) .+ 1
@report (i for i in 1:2) .* 2
@report 'a' .+ (0:1)
@report convert.(Float64, v)
@report fill(1) .+ 1
@report let b = falses(130)
    b .= isodd.(1:130)
    b .= .!b .| ((1:130) .== 1)
    (count(b), findlast(b), findall(b[1:5]), b[b] |> length, (1:130)[b][end])
end
@report let B = zeros(2, 3); B .= 1; B[:, 1] .= (5, 6); B .+= v'; B[2:3] .*= 2; B end
@report let w = [[1], [2]]; w[1] .= 5; w end
@report let z = fill(0); z .= 3; z end
@report let bc = Broadcast.instantiate(Broadcast.broadcasted(+, v, Broadcast.broadcasted(*, [1 2], 2)))
    (size(bc), bc[2, 2], collect(bc), sum(bc), copy(Broadcast.flatten(bc)))
end
@report @.(v + 1 < 4 && v > 1)
@report @.(ifelse(v > 1, -v, $sum(v)))
@report let x = copy(v); @. x += x^2; x end
@report (.+)(v, 1)
@report map(.*, [v], [2])
@report v .|> (x -> x) .|> float
@report float(v)
@report complex(v)
@report real([1im])
@report imag(v)
@report conj([1im])
@report -fill(1)
@report zero([[1], [2]])
@report iszero([0])
@report v // 2
@report big.(v)
@report [1, missing] == [1, 2]
@report [1, missing] == [2, 2]
@report isless([1], [1, 0])
@report let s = 0
    @simd for i in CartesianIndices(M)
        s += M[i]
    end
    @inbounds @simd ivdep for i in 1:2:5
        s += i
    end
    s
end
@report let s = 0
    Base.Cartesian.@nloops 2 i M begin
        s += Base.Cartesian.@nref(2, M, i) * i_2
    end
    (s, Base.Cartesian.@ntuple(3, d -> d^2), Base.Cartesian.@nall(2, d -> d < 3))
end
