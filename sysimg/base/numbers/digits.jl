# The digits of an integer in any base, positive or negative.

export ndigits, digits, digits!

check_base(base::Integer) = -1 <= base <= 1 && throw_domain_error(base, "The base must not be in `[-1, 0, 1]`.")

# The number of digits, counting none for zero.
function ndigits0z(n::Integer, base::Integer = 10)
    check_base(base)
    count = 0
    if base < 0
        n isa Unsigned && !iszero(n) && return 1 + ndigits0z(-signed(fld(n, -base)), base)
        while !iszero(n)
            n = cld(n, base)
            count += 1
        end
        return count
    end
    magnitude = uabs(n)
    if n isa BitInteger && ispow2(base)
        return cld(top_set_bit(magnitude), trailing_zeros(base))
    end
    while !iszero(magnitude)
        magnitude = n isa BitInteger && base == 10 ? div(magnitude, 0x0a) : div(magnitude, base)
        count += 1
    end
    return count
end
ndigits0z(n::Bool, base::Integer = 10) = (check_base(base); Int(n))
const ndigits0zpb = ndigits0z
const ndigits0znb = ndigits0z

"`ndigits(n; base = 10, pad = 1)` is the number of digits of `n`, or `pad` if that is more."
ndigits(n::Integer; base::Integer = 10, pad::Integer = 1) = max(pad, ndigits0z(n, base))

"`digits([T,] n; base = 10, pad = 1)` is a vector of the digits of `n`, least significant first."
digits(n::Integer; base::Integer = 10, pad::Integer = 1) = digits(typeof(base), n; base, pad)
digits(::Type{T}, n::Integer; base::Integer = 10, pad::Integer = 1) where {T<:Integer} =
    digits!(Vector{T}(undef, ndigits(n; base, pad)), n; base)

"`digits!(vector, n; base = 10)` fills `vector` with the digits of `n`, least significant first."
digits!(out::AbstractVector{<:Integer}, n::Integer; base::Integer = 10) = peel_digits!(out, n, base)

function peel_digits!(out::AbstractVector{T}, n::Integer, base::Integer) where {T}
    abs(base) >= 2 || throw_domain_error(base, "base must be ≥ 2 or ≤ -2")
    hastypemax(T) && abs(base) - 1 > typemax(T) && throw_argument_error("type ", T, " too small for base ", base)
    if base > 0
        for i in eachindex(out)
            n, out[i] = divrem(n, base)
        end
    else
        remaining = n isa Unsigned ? signed(widen(n)) : n
        for i in eachindex(out)
            out[i] = mod(remaining, -base)
            remaining = cld(remaining, base)
        end
    end
    return out
end
