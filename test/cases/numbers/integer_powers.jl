# Powers with whole exponents, and scaled ranges, have Julia's last digit.
bases = 1 .+ (1:500) ./ 200003
for n in (-4096, -23, -3, -2, -1, 0, 2, 3, 5, 7, 10, 365, 24576)
    powers = bases .^ n
    println(n, ": ", powers[end], " ", hash(Tuple(powers[1:16:end])), " ", powers == bases .^ Float64(n))
end
println([10.0^n for n in (-274, -101, 22, 23, 39)])
println([x^n for x in (0.0, -0.0, -1.0, Inf, -Inf, NaN, 1e200), n in (-4, 0, 4)], [x^5 for x in (-1.0, -Inf, -1e200)])
println([99.34f0^n for n in -3:3])
println(round(-9.237468973998826e-31; sigdigits = 4), " ", round(2.13758602902494e48; sigdigits = 10))
println(collect(range(73.354, -139.71, 161) .* 3228.5)[1:5], collect(range(7.0604, -9.2735, 197) ./ 9.5014)[1:5])
println([collect(scaled)[2:6] for r in (0:0.1:1, 0.1:0.7:9) for scaled in (3r, 3 .* r, r / 7, r ./ 7)])
