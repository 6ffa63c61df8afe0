# Divisors, modular inverses, integer roots and counting functions.

export gcd, lcm, gcdx, invmod, isqrt, factorial, binomial, nextprod

"`gcd(x, y...)` is the greatest common divisor of integers or rationals."
function gcd(a::T, b::T) where {T<:Integer}
    while !iszero(b)
        a, b = b, rem(a, b)
    end
    return checked_abs(a)
end

# Stein's binary algorithm.
@assume_effects :terminates_locally function gcd(a::T, b::T) where {T<:BitInteger}
    iszero(a) && return checked_abs(b)
    iszero(b) && return checked_abs(a)
    shift = trailing_zeros(a | b) % UInt
    u, v = uabs(a) >> (trailing_zeros(a) % UInt), uabs(b)
    while !iszero(v)
        v >>= trailing_zeros(v) % UInt
        u, v = min(u, v), max(u, v) - min(u, v)
    end
    result = (u << shift) % T
    signbit(result) && throw_overflow_error("gcd(", a, ", ", b, ") overflows")
    return result
end

"`lcm(x, y...)` is the least common multiple of integers or rationals."
lcm(a::T, b::T) where {T<:Integer} = iszero(a) || iszero(b) ? zero(a) : checked_abs(checked_mul(a, div(b, gcd(b, a))))

for f in (:gcd, :lcm)
    @eval begin
        $f(a::Integer) = checked_abs(a)
        $f(a::Real) = abs(a)
        $f(a::Real, b::Real) = $f(promote(a, b)...)
        $f(a::T, b::T) where {T<:Real} = throw(MethodError($f, (a, b)))
        $f(a::Unsigned, b::Signed) = $f(promote(a, uabs_for(a, b))...)
        $f(a::Signed, b::Unsigned) = $f(b, a)
        $f(a::Real, b::Real, c::Real, others::Real...) = afoldl($f, a, b, c, others...)
    end
end

# The magnitude of `b`, in a type that promotes with `a` as `b` does.
uabs_for(a::Unsigned, b::Signed) = promote_typeof(a, b) <: Unsigned ? uabs(b) : b

gcd(values::AbstractArray{<:Real}) = foldl(gcd, values; init = zero(eltype(values)))
function lcm(values::AbstractArray{T}) where {T<:Real}
    isempty(values) || return (length(values) == 1 ? lcm(only(values)) : foldl(lcm, values))
    return T <: Integer ? one(T) : throw_argument_error("lcm has no identity for ", T)
end

"`gcdx(a, b...)` is the greatest common divisor, then coefficients that combine the arguments into it."
function gcdx(a::T, b::T) where {T<:Integer}
    iszero(a) && iszero(b) && return (zero(T), zero(T), zero(T))
    r, next_r = a, b
    u, next_u = one(T), zero(T)
    v, next_v = zero(T), one(T)
    while !iszero(next_r)
        next_r == -1 && return (one(T), -next_u, -next_v)
        quotient, remainder = divrem(r, next_r)
        r, next_r = next_r, remainder
        u, next_u = next_u, u - quotient * next_u
        v, next_v = next_v, v - quotient * next_v
    end
    return r < 0 ? (-r, -u, -v) : (r, u, v)
end
gcdx(a::Real, b::Real) = gcdx(promote(a, b)...)
gcdx(a::T, b::T) where {T<:Real} = throw(MethodError(gcdx, (a, b)))
gcdx(a::Real) = (gcd(a), copysign(one(a), a))

function gcdx(a::Signed, b::Unsigned)
    divisor, u, v = gcdx(promote(uabs_for(b, a), b)...)
    return (divisor, divisor isa Unsigned ? flipsign(u, a) : u, v)
end
function gcdx(a::Unsigned, b::Signed)
    divisor, v, u = gcdx(b, a)
    return (divisor, u, v)
end

function gcdx(a::Real, b::Real, c::Real, others::Real...)
    partial, u, v = gcdx(a, b)
    divisor, scale, coefficients... = gcdx(partial, c, others...)
    return (divisor, scale * u, scale * v, coefficients...)
end

"`invmod(n, m)` is the `x` with `mod(n * x, m) == mod(1, m)`. Without `m`, the modulus is that of the integer type."
function invmod(n::Integer, m::Integer)
    iszero(m) && throw_domain_error(m, "`m` must not be 0.")
    T = typeof(mod(n, m))
    modulus = uabs(convert(T, m))
    # The coefficients of Euclid's algorithm alternate in sign, so their magnitudes fit the unsigned type.
    r, next_r = modulus, oftype(modulus, mod(n, modulus))
    u, next_u = zero(modulus), one(modulus)
    negative = true
    while !iszero(next_r)
        quotient, remainder = divrem(r, next_r)
        r, next_r = next_r, remainder
        u, next_u = next_u, u + quotient * next_u
        negative = !negative
    end
    isone(r) || throw_domain_error((n, m), "Greatest common divisor is ", r, ".")
    iszero(u) && return zero(T)
    inverse = convert(T, negative ? modulus - u : u)
    return m < 0 ? inverse + convert(T, m) : inverse
end

function invmod(n::T) where {T<:BitInteger}
    isodd(n) || throw_domain_error(n, "Argument must be odd.")
    # Each Newton step doubles the number of correct low bits, from three.
    inverse = n
    while inverse * n !== one(T)
        inverse *= T(2) - inverse * n
    end
    return inverse
end
invmod(n::BitInteger, ::Type{T}) where {T<:BitInteger} = invmod(n % T)

"`isqrt(n)` is the greatest integer whose square is at most `n`."
function isqrt(n::Integer)
    root = oftype(n, trunc(sqrt(n)))
    n < 1 << 52 && return root
    root = (root + div(n, root)) >> 1
    return root > div(n, root) ? root - one(root) : root
end

"`factorial(n)` is the product of the integers from 1 to `n`."
function factorial(n::Integer)
    n < 0 && throw_domain_error(n, "`n` must not be negative.")
    product = one(n * n)
    for factor in 2:n
        product *= factor
    end
    return product
end

@assume_effects :foldable function factorial(n::BitInteger)
    n < 0 && throw_domain_error(n, "`n` must not be negative.")
    T = n isa BitInteger32 ? Int : typeof(n)
    n > (Core.sizeof(T) == 8 ? 20 : T <: Signed ? 33 : 34) &&
        throw_overflow_error(n, " is too large to look up in the table; consider using `factorial(big(", n,
                             "))` instead")
    product = one(T)
    for factor in 2:Int(n)
        product *= factor % T
    end
    return product
end

"`binomial(n, k)` is the number of ways to choose `k` of `n` things, extended to any number `n`."
binomial(n::Integer, k::Integer) = binomial(promote(n, k)...)
function binomial(n::T, k::T) where {T<:Integer}
    k < 0 && return zero(T)
    total = n < 0 ? widen(k) - widen(n) - one(T) : widen(n)
    k > total && return zero(T)
    chosen = min(oftype(total, k), total - k)
    negative = n < 0 && isodd(k)
    result, i = one(total), one(total)
    while i <= chosen
        result = div(result * (total - chosen + i), i)
        hastypemax(T) && result - negative > typemax(T) && throw_overflow_error("binomial(", n, ", ", k, ") overflows")
        i += one(i)
    end
    return convert(T, negative ? -result : result)
end
binomial(n::Bool, k::Bool) = n | !k

function binomial(x::Number, k::Integer)
    result = one(x) / one(k)
    k < 0 && return zero(result)
    for i in 1:k
        result *= (x - (i - 1)) / i
    end
    return result
end

"`nextprod(factors, n)` is the least product of powers of the factors that is at least `n`."
function nextprod(factors::Union{Tuple{Vararg{Integer}},AbstractVector{<:Integer}}, n::Real)
    n > typemax(Int) && throw_argument_error("unsafe for x > typemax(Int), got ", n)
    best = least_product(factors, firstindex(factors), Int128(1), Int128(ceil(Int, n)))
    return best <= typemax(Int) ? Int(best) : best
end

function least_product(factors, index::Int, product::Int128, target::Int128)
    product >= target && return product
    best = typemax(Int128)
    index > lastindex(factors) && return best
    factors[index] > 1 || throw_domain_error(factors[index], "`a` must be greater than 1.")
    while product < target
        best = min(best, least_product(factors, index + 1, product, target))
        product *= Int128(factors[index])
    end
    return min(best, product)
end
