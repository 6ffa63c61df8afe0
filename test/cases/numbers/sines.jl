# The error of Juliet's own elementary functions, in units of the last place.

ulps(f, x) = Float64(abs(f(big(x)) - f(x)) / eps(f(x)))
spread(scale) = [scale * (2 * mod(k * 0.6180339887498949, 1) - 1) for k in 1:400]
angles = [mapreduce(spread, vcat, (1e-9, 0.05, 4.0, 1e3, 9e7)); [Float64(big(π) * k / 2) for k in (1:50..., 29_000_001)]]
for f in (sin, cos, tan)
    println(f, " ", maximum(x -> ulps(f, x), angles) < 0.51)
end
println(all(x -> sincos(x) == (sin(x), cos(x)), angles))
println(maximum(x -> ulps(cbrt, x), mapreduce(spread, vcat, (1e-200, 8.0, 1e100))) < 0.51)
println(maximum(x -> ulps(tanh, x), filter(x -> abs(x) >= 1, spread(25.0))) < 1)
println((sin(-0.0), cos(0.0), tan(-0.0), sin(NaN), sin(1e22), cbrt(-27.0), cbrt(1e-300), tanh(-Inf), tanh(800.0)))

x = spread(3.0)
waves(x) = @fastmath sin.(x) .* exp.(x)
println(waves(x) ≈ sin.(x) .* exp.(x), " ", waves(Float32.(x)) ≈ sin.(x) .* exp.(x))
