# Machine integers and `Bool`: limits, conversions, promotion and operations on mixed types.
# Branches on `sizeof` and on signedness depend only on types, so they vanish when compiled.

export signed, unsigned

for (S, U, bits) in ((Int8, UInt8, 8), (Int16, UInt16, 16), (Int32, UInt32, 32), (Int64, UInt64, 64),
                     (Int128, UInt128, 128))
    one_bit = bits === 8 ? 0x01 : zext_int(U, 0x01)
    least = bitcast(S, one_bit << (bits - 1))
    @eval begin
        typemin(::Type{$S}) = $least
        typemax(::Type{$S}) = $(~least)
        typemin(::Type{$U}) = $(one_bit - one_bit)
        typemax(::Type{$U}) = $(-one_bit)
        signed(::Union{Type{$S},Type{$U}}) = $S
        unsigned(::Union{Type{$S},Type{$U}}) = $U
    end
end
typemin(::Type{Bool}) = false
typemax(::Type{Bool}) = true
signed(::Type{Bool}) = Int
unsigned(::Type{Bool}) = UInt
signed(::Type{T}) where {T<:Signed} = T
unsigned(::Type{T}) where {T<:Unsigned} = T

hastypemax(::Type{<:Union{BitInteger,Bool}}) = true
hastypemax(::Type{T}) where {T} = applicable(typemax, T)

for (narrow, wide) in ((Int8, Int16), (Int16, Int32), (Int32, Int64), (Int64, Int128))
    @eval widen(::Type{$narrow}) = $wide
    @eval widen(::Type{$(unsigned(narrow))}) = $(unsigned(wide))
end

@inline function rem(x::S, ::Type{T}) where {S<:BitInteger,T<:BitInteger}
    Core.sizeof(T) === Core.sizeof(S) && return bitcast(T, x)
    slt_int(Core.sizeof(T), Core.sizeof(S)) && return trunc_int(T, x)
    return x isa Signed ? sext_int(T, x) : zext_int(T, x)
end
rem(x::Bool, ::Type{T}) where {T<:BitInteger} = rem(bitcast(UInt8, x), T)
rem(x::Integer, ::Type{Bool}) = !iszero(x & one(x))
rem(x::Integer, ::Type{T}) where {T<:Integer} = x isa T ? x : convert(T, x)
rem(x::BitInteger, ::Type{Signed}) = signed(x)
rem(x::BitInteger, ::Type{Unsigned}) = unsigned(x)
mod(x::Integer, ::Type{T}) where {T<:Integer} = rem(x, T)

@inline function convert_integer(::Type{T}, x::S) where {T,S}
    result = rem(x, T)
    if slt_int(Core.sizeof(T), Core.sizeof(S))
        rem(result, S) === x && (x isa Signed || !signbit(result)) || throw_inexacterror(:trunc, T, x)
    elseif x isa Signed
        result isa Unsigned && signbit(x) && throw_inexacterror(T === UInt128 && S !== Int128 ? :trunc : :convert, T, x)
    else
        signbit(result) && throw_inexacterror(:convert, T, x)
    end
    return result
end

for T in BitInteger_types
    @eval (::Type{$T})(x::BitInteger) = (@inline; convert_integer($T, x))
    @eval (::Type{$T})(x::$T) = x
    @eval (::Type{$T})(x::Bool) = rem(x, $T)
end
Int(x::Union{Int8,Int16,Int32}) = sext_int(Int, x)
Int(x::Union{UInt8,UInt16,UInt32}) = zext_int(Int, x)
Bool(x::Real) = x == 0 ? false : x == 1 ? true : throw_inexacterror(:Bool, Bool, x)
Bool(x::Bool) = x

Signed(x::BitUnsigned) = signed(typeof(x))(x)
Unsigned(x::BitSigned) = unsigned(typeof(x))(x)
Signed(x::Union{IEEEFloat,Bool}) = Int(x)
Unsigned(x::Union{IEEEFloat,Bool}) = UInt(x)
Integer(x::IEEEFloat) = Int(x)

"`signed(x)` reads the bits of an integer as signed; `signed(T)` is the signed type of the same size."
signed(x::BitInteger) = bitcast(signed(typeof(x)), x)
signed(x) = x isa Signed ? x : x isa Unsigned ? x % signed(typeof(x)) : convert(Signed, x)
"`unsigned(x)` reads the bits of an integer as unsigned; `unsigned(T)` is the unsigned type of the same size."
unsigned(x::BitInteger) = bitcast(unsigned(typeof(x)), x)
unsigned(x) = x isa Unsigned ? x : x isa Signed ? x % unsigned(typeof(x)) : convert(Unsigned, x)

# The wider type wins, and between equal widths the unsigned one.
@inline function promote_rule(::Type{T}, ::Type{S}) where {T<:BitInteger,S<:BitInteger}
    isconcretetype(T) && isconcretetype(S) || return Union{}
    return Core.sizeof(T) === Core.sizeof(S) ? (T <: Unsigned ? T : S) : Core.sizeof(T) > Core.sizeof(S) ? T : S
end
promote_rule(::Type{Bool}, ::Type{T}) where {T<:Number} = T

# Mixed arithmetic wraps into the promoted type instead of checking that each argument fits.
for op in (:+, :-, :*, :&, :|, :xor)
    @eval @inline function $op(x::BitInteger, y::BitInteger)
        T = promote_type(typeof(x), typeof(y))
        return $op(rem(x, T), rem(y, T))
    end
end

==(x::BitSigned, y::BitUnsigned) = !signbit(x) & (unsigned(x) == y)
==(x::BitUnsigned, y::BitSigned) = y == x
<(x::BitSigned, y::BitUnsigned) = signbit(x) | (unsigned(x) < y)
<(x::BitUnsigned, y::BitSigned) = !signbit(y) & (x < unsigned(y))
<=(x::BitSigned, y::BitUnsigned) = signbit(x) | (unsigned(x) <= y)
<=(x::BitUnsigned, y::BitSigned) = !signbit(y) & (x <= unsigned(y))
isless(x::Int, y::Int) = slt_int(x, y)
isequal(x::Int, y::Int) = x === y

zero(::Int) = 0
zero(::Type{Int}) = 0
one(::Int) = 1
one(::Type{Int}) = 1

signbit(x::BitSigned) = slt_int(x, xor_int(x, x))
signbit(::Union{Unsigned,Bool}) = false
flipsign(x::T, y::T) where {T<:BitSigned} = flipsign_int(x, y)
abs(x::BitSigned) = flipsign_int(x, x)
abs(x::Union{Unsigned,Bool}) = x
isodd(x::BitInteger) = rem(x, UInt8) & 0x01 === 0x01
iseven(x::BitInteger) = rem(x, UInt8) & 0x01 === 0x00

# The magnitude, in a type that can hold that of `typemin`.
uabs(x::Integer) = abs(x)
uabs(x::BitSigned) = unsigned(abs(x))

/(x::T, y::T) where {T<:Integer} = float(x) / float(y)
/(x::BitInteger, y::BitInteger) = float(x) / float(y)
inv(x::Integer) = float(one(x)) / float(x)
~(x::Integer) = -x - one(x)

widemul(x::Signed, y::Unsigned) = widen(x) * signed(widen(y))
widemul(x::Unsigned, y::Signed) = widemul(y, x)
widemul(x::Bool, y::Number) = x * y
widemul(x::Number, y::Bool) = x * y
widemul(x::Bool, y::Bool) = x * y

+(x::Bool) = Int(x)
-(x::Bool) = -Int(x)
+(x::Bool, y::Bool) = Int(x) + Int(y)
-(x::Bool, y::Bool) = Int(x) - Int(y)
*(x::Bool, y::Bool) = x & y
<(x::Bool, y::Bool) = y & !x
<=(x::Bool, y::Bool) = y | !x
sign(x::Bool) = x
iszero(x::Bool) = !x
isone(x::Bool) = x
isodd(x::Bool) = x
iseven(x::Bool) = !x

# `false` is a strong zero: it wins over `NaN` and `Inf`, and keeps the sign of a zero that it is added to.
*(x::Bool, y::AbstractFloat) = ifelse(x, y, copysign(zero(y), y))
*(x::AbstractFloat, y::Bool) = y * x
+(x::Bool, y::AbstractFloat) = ifelse(x, oneunit(y) + y, y)
+(x::AbstractFloat, y::Bool) = y + x

# The parser passes integer literals that are too wide for 64 bits to these macros as text.
macro int128_str(text)
    return parse_wide_literal(Int128, text)
end
macro uint128_str(text)
    return parse_wide_literal(UInt128, text)
end
parse_wide_literal(::Type{T}, text::String) where {T} = parse(T, filter(!=('_'), text))
