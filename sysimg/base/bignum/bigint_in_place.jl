# `MPZ`: GMP's integer functions under their own names. `f!(out, arguments...)` writes into `out`, `f!(x, y)` updates
# `x`, and `f(arguments...)` makes a new number.

baremodule MPZ

using Base
using ..GMP: BigInt, Mpz, libgmp, gmp_name, scratch, settle

const mpz_t = Ref{BigInt}
const bitcnt_t = Culong

function define_operation(name::Symbol, types::Tuple, updates::Bool)
    in_place = Symbol(name, :!)
    names = (:a, :b, :c)[1:length(types)]
    parameters = map((argument, T) -> T === Mpz ? :($argument::BigInt) : argument, names, types)
    @eval function $in_place(out::BigInt, $(parameters...))
        ccall(($(gmp_name(name)), libgmp), Cvoid, (mpz_t, $(types...)), out, $(names...))
        return out
    end
    @eval $name($(parameters...)) = settle($in_place(scratch(), $(names...)))
    updates && @eval $in_place($(parameters...)) = $in_place(a, $(names...))
    return nothing
end

for name in (:add, :sub, :mul, :tdiv_q, :tdiv_r, :fdiv_q, :fdiv_r, :cdiv_q, :divexact, :gcd, :lcm, :and, :ior, :xor)
    define_operation(name, (Mpz, Mpz), true)
end
for name in (:add_ui, :sub_ui, :mul_ui, :mul_2exp, :fdiv_q_2exp, :pow_ui, :bin_ui)
    define_operation(name, (Mpz, Culong), true)
end
for name in (:neg, :com, :sqrt)
    define_operation(name, (Mpz,), true)
end
define_operation(:mul_si, (Mpz, Clong), true)
define_operation(:powm, (Mpz, Mpz, Mpz), true)
define_operation(:ui_sub, (Culong, Mpz), false)
for (name, T) in ((:set, Mpz), (:set_ui, Culong), (:set_si, Clong), (:set_d, Cdouble), (:fac_ui, Culong))
    define_operation(name, (T,), false)
end

function tdiv_qr!(quotient::BigInt, remainder::BigInt, a::BigInt, b::BigInt)
    ccall((:__gmpz_tdiv_qr, libgmp), Cvoid, (mpz_t, mpz_t, Mpz, Mpz), quotient, remainder, a, b)
    return (quotient, remainder)
end

tdiv_qr(a::BigInt, b::BigInt) = tdiv_qr!(BigInt(), BigInt(), a, b)

realloc2!(x::BigInt, bits) = (ccall((:__gmpz_realloc2, libgmp), Cvoid, (mpz_t, Culong), x, bits); x)
realloc2(bits) = BigInt(; nbits = bits)
setbit!(x::BigInt, bit) = (ccall((:__gmpz_setbit, libgmp), Cvoid, (mpz_t, Culong), x, bit); x)
tstbit(x::BigInt, bit) = ccall((:__gmpz_tstbit, libgmp), Cint, (Mpz, Culong), x, bit) != 0
sizeinbase(x::BigInt, base) = ccall((:__gmpz_sizeinbase, libgmp), Int, (Mpz, Cint), x, base)
popcount(x::BigInt) = ccall((:__gmpz_popcount, libgmp), Int, (Mpz,), x)
cmp(x::BigInt, y::BigInt) = Base.cmp(x, y)
cmp_si(x::BigInt, n) = Base.cmp(x, Clong(n))
cmp_ui(x::BigInt, n) = Base.cmp(x, Culong(n))

end
