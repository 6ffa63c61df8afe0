# Intrinsics on primitive types of more than 128 bits agree with BigInt.
const I = Core.Intrinsics
primitive type B136 136 end
primitive type B256 256 end
primitive type B520 520 end

width(T) = Dict(B136 => 136, B256 => 256, B520 => 520)[T]
make(T, n) = foldr((digit, x) -> I.or_int(I.shl_int(x, 8), I.zext_int(T, digit % UInt8)),
                   digits(mod(n, big(2)^width(T)); base = 256); init = I.zext_int(T, 0))
natural(x) = sum(i -> big(I.trunc_int(UInt8, I.lshr_int(x, i))) << i, 0:8:width(typeof(x))-1)
whole(x) = natural(x) - (natural(x) >> (width(typeof(x)) - 1) << width(typeof(x)))

function check(T, m, n)
    x, y, w = make(T, m), make(T, n), width(T)
    u, v, s, t = natural(x), natural(y), whole(x), whole(y)
    @assert u == mod(m, big(2)^w)
    for (f, exact) in (I.add_int => u + v, I.sub_int => u - v, I.mul_int => u * v, I.and_int => u & v,
                       I.xor_int => u ⊻ v, I.flipsign_int => flipsign(s, t))
        @assert f(x, y) === make(T, exact)
    end
    for (f, read, op) in ((I.checked_sadd_int, whole, +), (I.checked_uadd_int, natural, +), (I.checked_ssub_int, whole, -),
                          (I.checked_usub_int, natural, -), (I.checked_smul_int, whole, *), (I.checked_umul_int, natural, *))
        exact = op(read(x), read(y))
        @assert f(x, y) === (make(T, exact), read(make(T, exact)) != exact)
    end
    if v != 0
        @assert natural(I.udiv_int(x, y)) == u ÷ v && natural(I.urem_int(x, y)) == u % v
        @assert whole(I.checked_srem_int(x, y)) == s % t
        @assert s ÷ t == big(2)^(w - 1) || whole(I.checked_sdiv_int(x, y)) == s ÷ t
    end
    @assert (I.ult_int(x, y), I.ule_int(x, y), I.slt_int(x, y), I.sle_int(x, y)) == (u < v, u <= v, s < t, s <= t)
    for count in (0, 1, 64, 65, w - 1, w, 1000)
        @assert I.shl_int(x, count) === make(T, u << count) && whole(I.ashr_int(x, count)) == s >> count
    end
    @assert natural(I.ctpop_int(x)) == count_ones(u) && I.bswap_int(I.bswap_int(x)) === x
    @assert u == 0 || (natural(I.cttz_int(x)), natural(I.ctlz_int(x))) == (trailing_zeros(u), w - ndigits(u; base = 2))
    @assert I.sitofp(Float64, x) == Float64(s, RoundNearest) && I.uitofp(Float32, x) == Float32(u, RoundNearest)
    @assert whole(I.fptosi(T, Float64(s >> 1))) == BigInt(Float64(s >> 1))
    @assert T == B520 || whole(I.sext_int(B520, x)) == s
    return true
end

for T in (B136, B256, B520)
    samples = [0, -1, 7, big(2)^(width(T) - 1), big(3)^70, -big(7)^200]
    println(T, " ", count(check(T, m, n) for m in samples, n in samples))
end
for (a, b) in ((1, 0), (big(2)^255, -1))
    println(try I.checked_sdiv_int(make(B256, a), make(B256, b)) catch e; e end)
end
