# Numbers, ranges and printing.

const STREAMS = (stdout, IOBuffer(), IOContext(IOBuffer(), :compact => true))

function print_everywhere(x)
    for io in STREAMS
        print(io, x)
        println(io, x)
        println(io, "", x)
        println(io, x, "")
        println(io, "", x, "")
        show(io, x)
    end
    string(x), string("", x), string(x, ""), string("", x, ""), repr(x), "$x $x"
    display(x)
end

const SCALARS = Any[1, 2.5, true, 'c', "text", SubString("text", 2), :name, nothing, missing, 0x01, UInt64(1), Int32(1),
                    UInt32(1), 1.5f0, 1 // 2, 1.0 + 2.0im, Int, Vector{Int}, Vector, Union{Int,Nothing}, sin, Main]
foreach(print_everywhere, SCALARS)
println()

for a in Any[7, 2.5, true, 0x03, UInt64(3), Int32(3)], b in Any[2, 1.5]
    for operator in Any[+, -, *, /, ^, <, <=, >, >=, ==, !=, min, max, div, rem, mod, isless, isequal, isapprox, promote]
        operator(a, b), operator(b, a)
    end
    a + b + a, a * b * a, a^2, a^3, clamp(a, 0, 1)
end
for a in Any[12, 0x0c, UInt32(12), UInt64(12)]
    for operator in Any[&, |, xor, <<, >>, >>>, gcd, lcm, fld, cld, divrem, mod1]
        operator(a, a), operator(a, 2)
    end
    ~a, iseven(a), isodd(a), count_ones(a), leading_zeros(a), trailing_zeros(a), digits(a), ndigits(a), isqrt(a), Int(a)
    string(a; base = 16), string(a; base = 2, pad = 8), string(a; pad = 2), Char(a), a % UInt8, hash(a)
end
for x in Any[2, 2.5]
    for f in Any[-, abs, abs2, sqrt, cbrt, exp, log, log2, log10, sin, cos, tan, atan, tanh, floor, ceil, round, trunc,
                 sign, float, Float64, zero, one, iszero, isnan, isfinite, inv, hash]
        f(x)
    end
    round(Int, x), floor(Int, x), ceil(Int, x), trunc(Int, x), round(x; digits = 2), round(x; sigdigits = 3)
    hypot(x, x), atan(x, x), 2π * x
end

for r in Any[1:5, 1:2:9, 5:-1:1, Base.OneTo(3), 0.0:0.5:2.0, range(0, 1; length = 5), 'a':'e']
    for x in r
        x in r
    end
    length(r), first(r), last(r), r[2], collect(r), reverse(r), isempty(r), eachindex(r), [x for x in r]
    print_everywhere(r)
end

for failing in Any[() -> error("x"), () -> error("x", 1), () -> [1][2], () -> Dict("a" => 1)["b"], () -> sqrt(-1.0),
                   () -> 1 ÷ 0, () -> Int(2.5), () -> parse(Int, "x"), () -> "a" + 1, () -> no_such_name,
                   () -> (1::String), () -> (@assert false "x"), () -> throw(ArgumentError("x")), () -> (1 => 2).third]
    try
        failing()
    catch e
        sprint(showerror, e)
        showerror(stdout, e, catch_backtrace())
        print_everywhere(e)
    end
end

time(), time_ns(), @elapsed(nothing), get(ENV, "HOME", ""), haskey(ENV, "HOME"), get(ARGS, 1, "")
flush(stdout)
