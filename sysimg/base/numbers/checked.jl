# Integer arithmetic that reports overflow instead of wrapping.

public Checked

"`Base.Checked` holds integer operations that throw `OverflowError` instead of wrapping."
baremodule Checked

using ..Base
using ..Base: BitInteger, BitSigned, BitUnsigned, no_op_err, throw_overflow_error, afoldl
using Core.Intrinsics

export checked_neg, checked_abs, checked_add, checked_sub, checked_mul, checked_div, checked_rem, checked_fld,
    checked_mod, checked_cld, checked_pow, checked_length, add_with_overflow, sub_with_overflow, mul_with_overflow

"`add_with_overflow(x, y)` is the wrapped sum, and whether it overflowed."
add_with_overflow(x::T, y::T) where {T<:BitSigned} = checked_sadd_int(x, y)
add_with_overflow(x::T, y::T) where {T<:BitUnsigned} = checked_uadd_int(x, y)
add_with_overflow(x::Bool, y::Bool) = (x + y, false)

"`sub_with_overflow(x, y)` is the wrapped difference, and whether it overflowed."
sub_with_overflow(x::T, y::T) where {T<:BitSigned} = checked_ssub_int(x, y)
sub_with_overflow(x::T, y::T) where {T<:BitUnsigned} = checked_usub_int(x, y)
sub_with_overflow(x::Bool, y::Bool) = (x - y, false)

"`mul_with_overflow(x, y)` is the wrapped product, and whether it overflowed."
mul_with_overflow(x::T, y::T) where {T<:BitSigned} = checked_smul_int(x, y)
mul_with_overflow(x::T, y::T) where {T<:BitUnsigned} = checked_umul_int(x, y)
mul_with_overflow(x::Bool, y::Bool) = (x * y, false)

@noinline throw_overflowerr_binaryop(op::Symbol, x, y) =
    throw_overflow_error(x, " ", op, " ", y, " overflowed for type ", typeof(x))

for (checked, flagged, op) in ((:checked_add, :add_with_overflow, :+), (:checked_sub, :sub_with_overflow, :-),
                               (:checked_mul, :mul_with_overflow, :*))
    @eval $checked(x::Integer, y::Integer) = $checked(promote(x, y)...)
    @eval @inline function $checked(x::T, y::T) where {T<:Integer}
        result, overflowed = $flagged(x, y)
        overflowed && throw_overflowerr_binaryop($(QuoteNode(op)), x, y)
        return result
    end
end

"`checked_add(x, y...)` adds, and throws on overflow."
checked_add(x) = +x
checked_add(x, y, z, others...) = afoldl(checked_add, x, y, z, others...)
"`checked_sub(x, y)` subtracts, and throws on overflow."
checked_sub
"`checked_mul(x, y...)` multiplies, and throws on overflow."
checked_mul(x) = x
checked_mul(x, y, z, others...) = afoldl(checked_mul, x, y, z, others...)

"`checked_neg(x)` negates, and throws on overflow."
checked_neg(x::Integer) = checked_sub(zero(x), x)

"`checked_abs(x)` is `abs(x)`, and throws on overflow."
function checked_abs(x::Integer)
    magnitude = abs(x)
    magnitude < 0 && throw_overflow_error("checked arithmetic: cannot compute |x| for x = ", x, "::", typeof(x))
    return magnitude
end

"`checked_div(x, y)` is `div(x, y)`, which checks already."
checked_div(x::Integer, y::Integer) = div(x, y)
"`checked_rem(x, y)` is `rem(x, y)`, which checks already."
checked_rem(x::Integer, y::Integer) = rem(x, y)
"`checked_fld(x, y)` is `fld(x, y)`, which checks already."
checked_fld(x::Integer, y::Integer) = fld(x, y)
"`checked_mod(x, y)` is `mod(x, y)`, which checks already."
checked_mod(x::Integer, y::Integer) = mod(x, y)
"`checked_cld(x, y)` is `cld(x, y)`, which checks already."
checked_cld(x::Integer, y::Integer) = cld(x, y)

"`checked_pow(x, n)` is `x^n`, and throws on overflow."
checked_pow(x::Integer, n::Integer) = Base.repeated_product(checked_mul, x, n)
checked_pow(x::Bool, n::Integer) = x^n

"`checked_length(collection)` is `length(collection)`, and throws if that overflows."
checked_length(collection) = length(collection)

end

using .Checked
import .Checked: checked_neg, checked_abs, checked_add, checked_sub, checked_mul, checked_div, checked_rem, checked_fld,
    checked_mod, checked_cld, checked_pow, checked_length, add_with_overflow, sub_with_overflow, mul_with_overflow
