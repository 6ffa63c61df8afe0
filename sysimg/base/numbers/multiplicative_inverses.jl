# Dividing many integers by one divisor with a multiplication and a shift (Granlund and Montgomery, "Division by
# invariant integers using multiplication", 1994, figure 4.1). A signed division is that of the magnitudes.

baremodule MultiplicativeInverses

using ..Base
import ..Base: div, divrem, rem

abstract type MultiplicativeInverse{T} <: Number end

struct UnsignedMultiplicativeInverse{T<:Unsigned} <: MultiplicativeInverse{T}
    divisor::T
    multiplier::T
    shift::UInt8

    function UnsignedMultiplicativeInverse{T}(divisor::T) where {T<:Unsigned}
        iszero(divisor) && throw(ArgumentError("cannot compute magic for d == 0"))
        bits, shift = 8 * sizeof(T), 8 * sizeof(T) - leading_zeros(divisor - one(T))
        excess = (widen(one(T)) << shift) - divisor
        return new{T}(divisor, (div(excess << bits, divisor) + 1) % T, shift)
    end
end
UnsignedMultiplicativeInverse(divisor::T) where {T<:Unsigned} = UnsignedMultiplicativeInverse{T}(divisor)

struct SignedMultiplicativeInverse{T<:Signed} <: MultiplicativeInverse{T}
    divisor::T
    multiplier::T
    shift::UInt8

    function SignedMultiplicativeInverse{T}(divisor::T) where {T<:Signed}
        magnitude = UnsignedMultiplicativeInverse(Base.uabs(divisor))
        return new{T}(divisor, magnitude.multiplier % T, magnitude.shift)
    end
end
SignedMultiplicativeInverse(divisor::T) where {T<:Signed} = SignedMultiplicativeInverse{T}(divisor)

multiplicativeinverse(divisor::Unsigned) = UnsignedMultiplicativeInverse(divisor)
multiplicativeinverse(divisor::Signed) = SignedMultiplicativeInverse(divisor)

function quotient(n::T, multiplier::T, shift::UInt8) where {T<:Unsigned}
    high = (widemul(n, multiplier) >> (8 * sizeof(T))) % T
    return shift == 0 ? n : (high + ((n - high) >> 1)) >> (shift - 0x01)
end

div(n::T, inverse::UnsignedMultiplicativeInverse{T}) where {T<:Integer} = quotient(n, inverse.multiplier, inverse.shift)
div(n::T, inverse::SignedMultiplicativeInverse{T}) where {T<:Integer} =
    flipsign(quotient(Base.uabs(n), unsigned(inverse.multiplier), inverse.shift) % T, xor(n, inverse.divisor))
rem(n::T, inverse::MultiplicativeInverse{T}) where {T<:Integer} = n - div(n, inverse) * inverse.divisor
divrem(n::T, inverse::MultiplicativeInverse{T}) where {T<:Integer} = (div(n, inverse), rem(n, inverse))

end
