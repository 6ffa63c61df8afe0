# Arithmetic on two machine integers of one type. Mixed types and conversions are in `numbers/`.

export +, -, *, ==, <, <=, ≤, >, >=, ≥, &, |, ~, xor, ⊻, <<, >>, >>>, div, ÷, rem, %, min, max

const BitSigned32 = Union{Int8,Int16,Int32}
const BitUnsigned32 = Union{UInt8,UInt16,UInt32}
const BitInteger32 = Union{BitSigned32,BitUnsigned32}
const BitSigned64 = Union{BitSigned32,Int64}
const BitUnsigned64 = Union{BitUnsigned32,UInt64}
const BitInteger64 = Union{BitSigned64,BitUnsigned64}
const BitSigned = Union{BitSigned64,Int128}
const BitUnsigned = Union{BitUnsigned64,UInt128}
const BitInteger = Union{BitSigned,BitUnsigned}
const BitSignedSmall = BitSigned32
const BitUnsignedSmall = BitUnsigned32
const SmallSigned = BitSigned32
const SmallUnsigned = BitUnsigned32
const IEEEFloat = Union{Float16,Float32,Float64}

const BitSigned_types = (Int8, Int16, Int32, Int64, Int128)
const BitUnsigned_types = (UInt8, UInt16, UInt32, UInt64, UInt128)
const BitInteger_types = (BitSigned_types..., BitUnsigned_types...)
const BitSigned64_types = (Int8, Int16, Int32, Int64)
const BitUnsigned64_types = (UInt8, UInt16, UInt32, UInt64)
const BitInteger64_types = (BitSigned64_types..., BitUnsigned64_types...)
const BitIntegerType = Union{Type{Int8},Type{Int16},Type{Int32},Type{Int64},Type{Int128},
                             Type{UInt8},Type{UInt16},Type{UInt32},Type{UInt64},Type{UInt128}}

"`x + y` adds."
+(x::T, y::T) where {T<:BitInteger} = add_int(x, y)
"`x - y` subtracts; `-x` negates."
-(x::T, y::T) where {T<:BitInteger} = sub_int(x, y)
-(x::BitInteger) = neg_int(x)
"`x * y` multiplies numbers and matrices, and joins strings."
*(x::T, y::T) where {T<:BitInteger} = mul_int(x, y)

"`div(x, y[, mode])`, or `x ÷ y`, is the quotient rounded to an integer, by default towards zero."
div(x::T, y::T) where {T<:BitSigned} = checked_sdiv_int(x, y)
div(x::T, y::T) where {T<:BitUnsigned} = checked_udiv_int(x, y)
"`rem(x, y[, mode])`, or `x % y`, is what `div` leaves over. `x % T` wraps `x` into the integer type `T`."
rem(x::T, y::T) where {T<:BitSigned} = checked_srem_int(x, y)
rem(x::T, y::T) where {T<:BitUnsigned} = checked_urem_int(x, y)
const ÷ = div
const % = rem

"`x == y` compares values. Without a method of its own, a type compares with `===`."
==(x, y) = x === y
==(x::T, y::T) where {T<:BitInteger} = x === y
==(x::Bool, y::Bool) = x === y

"`x < y` says whether `x` is less than `y`. It falls back to `isless`."
<(x::T, y::T) where {T<:BitSigned} = slt_int(x, y)
<(x::T, y::T) where {T<:BitUnsigned} = ult_int(x, y)
"`x <= y`, or `x ≤ y`, says whether `x` is less than or equal to `y`."
<=(x::T, y::T) where {T<:BitSigned} = sle_int(x, y)
<=(x::T, y::T) where {T<:BitUnsigned} = ule_int(x, y)
"`x > y` is `y < x`."
>(x, y) = y < x
>(x::Int, y::Int) = slt_int(y, x)
"`x >= y`, or `x ≥ y`, is `y <= x`."
>=(x, y) = y <= x
>=(x::Int, y::Int) = sle_int(y, x)
const ≤ = <=
const ≥ = >=

"`min(x, y, ...)` is the least of its arguments."
min(x::Int, y::Int) = Core.ifelse(slt_int(y, x), y, x)
"`max(x, y, ...)` is the greatest of its arguments."
max(x::Int, y::Int) = Core.ifelse(slt_int(y, x), x, y)

"`~x` flips every bit."
~(x::BitInteger) = not_int(x)
~(x::Bool) = not_int(x)
"`x & y` is the bitwise and."
(&)(x::T, y::T) where {T<:BitInteger} = and_int(x, y)
(&)(x::Bool, y::Bool) = and_int(x, y)
"`x | y` is the bitwise or."
|(x::T, y::T) where {T<:BitInteger} = or_int(x, y)
|(x::Bool, y::Bool) = or_int(x, y)
"`xor(x, y)`, or `x ⊻ y`, is the bitwise exclusive or."
xor(x::T, y::T) where {T<:BitInteger} = xor_int(x, y)
xor(x::Bool, y::Bool) = xor_int(x, y)
const ⊻ = xor

# The shift intrinsics take an unsigned count of any size, and shift everything out when it is too large.
"`x << n` shifts `x` left by `n` bits."
<<(x::BitInteger, n::BitUnsigned) = shl_int(x, n)
"`x >> n` shifts `x` right by `n` bits, keeping its sign."
>>(x::BitSigned, n::BitUnsigned) = ashr_int(x, n)
>>(x::BitUnsigned, n::BitUnsigned) = lshr_int(x, n)
"`x >>> n` shifts `x` right by `n` bits, filling with zeros."
>>>(x::BitInteger, n::BitUnsigned) = lshr_int(x, n)

<<(x::BitInteger, n::Int) = Core.ifelse(sle_int(0, n), shl_int(x, n), x >> bitcast(UInt, neg_int(n)))
>>(x::BitSigned, n::Int) = Core.ifelse(sle_int(0, n), ashr_int(x, n), shl_int(x, neg_int(n)))
>>(x::BitUnsigned, n::Int) = Core.ifelse(sle_int(0, n), lshr_int(x, n), shl_int(x, neg_int(n)))
>>>(x::BitInteger, n::Int) = Core.ifelse(sle_int(0, n), lshr_int(x, n), shl_int(x, neg_int(n)))

Int(x::Int) = x
