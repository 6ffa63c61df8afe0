# `BigInt`: its storage, conversions, comparisons and text.
#
# A `BigInt` starts with GMP's `mpz_t`. Its limbs are normally in the collected heap, so that it needs no finalizer;
# GMP must then never be in a position to reallocate them. Passing it to C as a `Ref{BigInt}` first moves the limbs
# to GMP's own allocator, after which any GMP function may write to it.

import Base: ==, <, <=, AbstractFloat, Bool, Float16, Float32, Float64, Signed, big, cconvert, cmp, convert, copy,
    deepcopy_internal, hash, hastypemax, iszero, isone, one, parse, promote_rule, rem, show, sign, signbit, signed,
    string, top_set_bit, tryparse, unsafe_convert, unsafe_trunc, widen, zero
using Base: BitInteger, BitSigned64, BitUnsigned64, IEEEFloat, memcpy, throw_argument_error, throw_domain_error,
    throw_inexacterror, throw_overflow_error, uabs

export BigInt

const libgmp = "libgmp.so.10"
version() = VersionNumber(unsafe_string(unsafe_load(cglobal((:__gmp_version, libgmp), Ptr{UInt8}))))

const Limb = UInt64
const BITS_PER_LIMB = 64
const ClongMax = BitSigned64
const CulongMax = BitUnsigned64
const CdoubleMax = IEEEFloat

# GMP ends the process when a number outgrows its 32-bit count of limbs.
const MAX_BITS = 64 * (Int(typemax(Cint)) - 64)

# Marks a request for an unset number with room for so many limbs.
struct Room
    limbs::Int
end

"`BigInt(x)` is an integer of unlimited size."
mutable struct BigInt <: Signed
    alloc::Cint
    size::Cint  # limbs in use, negated for a negative number
    d::Ptr{Limb}
    const limbs::Memory{Limb}
    gmp_owned::Bool  # whether `d` is GMP's memory rather than `limbs`

    BigInt(room::Room) =
        (limbs = Memory{Limb}(undef, room.limbs); new(room.limbs % Cint, Cint(0), limbs.ptr, limbs, false))
end
BigInt(; nbits::Integer = 0) = BigInt(Room(max(1, cld(Int(nbits), 64))))

limb_count(x::BigInt) = abs(Int(x.size))

# The limbs have a new address if the number was loaded from a system image.
@inline function limb_pointer(x::BigInt)
    x.gmp_owned || x.d == x.limbs.ptr || (x.d = x.limbs.ptr)
    return x.d
end
limb(x::BigInt, i::Int) = i > limb_count(x) ? Limb(0) : GC.@preserve x unsafe_load(limb_pointer(x), i)

# `Mpz` is the C type of an argument that GMP only reads, or that has room enough for the result.
struct MpzStruct end
const Mpz = Ptr{MpzStruct}
unsafe_convert(::Type{Mpz}, x::BigInt) = (limb_pointer(x); Mpz(Core._address(x)))

cconvert(::Type{Ref{BigInt}}, x::BigInt) = x.gmp_owned ? x : hand_to_gmp!(x)
cconvert(::Union{Type{Ref{BigInt}},Type{Ptr{BigInt}}}, r::Base.RefValue{BigInt}) = cconvert(Ref{BigInt}, r[])
unsafe_convert(::Union{Type{Ref{BigInt}},Type{Ptr{BigInt}}}, x::BigInt) = Ptr{BigInt}(Core._address(x))

function hand_to_gmp!(x::BigInt)
    bytes = 8 * Int(x.alloc)
    limbs = ccall(:malloc, Ptr{Limb}, (Int,), bytes)
    limbs == C_NULL && throw(OutOfMemoryError())
    GC.@preserve x memcpy(limbs, limb_pointer(x), 8 * limb_count(x))
    x.d, x.gmp_owned = limbs, true
    ccall(:juliet_gc_note_external, Cvoid, (Int,), bytes)
    return finalizer(owner -> ccall((:__gmpz_clear, libgmp), Cvoid, (Mpz,), owner), x)
end

# A number in GMP's memory for a result of unknown size. `settle` must follow.
function scratch()
    x = BigInt(Room(0))
    x.gmp_owned = true
    ccall((:__gmpz_init, libgmp), Cvoid, (Mpz,), x)
    return x
end

function settle(x::BigInt)
    result = copy(x)
    ccall((:__gmpz_clear, libgmp), Cvoid, (Mpz,), x)
    return result
end

function copy(x::BigInt)
    result = BigInt(Room(max(1, limb_count(x))))
    GC.@preserve x result memcpy(result.d, limb_pointer(x), 8 * limb_count(x))
    result.size = x.size
    return result
end
deepcopy_internal(x::BigInt, copies::IdDict) = get!(() -> copy(x), copies, x)

function BigInt(n::Union{BitInteger,Bool})
    magnitude = UInt128(uabs(n))
    low, high = magnitude % Limb, (magnitude >> 64) % Limb
    count = high != 0 ? 2 : Int(low != 0)
    x = BigInt(Room(2))
    x.limbs[1], x.limbs[2] = low, high
    x.size = (n < 0 ? -count : count) % Cint
    return x
end
BigInt(x::BigInt) = x

function BigInt(n::Integer)
    ndigits(n; base = 2) < 64 && return BigInt(Int(n))
    x, remaining, shift = BigInt(0), abs(n), 0
    while !iszero(remaining)
        x += BigInt(remaining % UInt32) << shift
        remaining >>= 32
        shift += 32
    end
    return n < 0 ? -x : x
end

BigInt(x::IEEEFloat) = isinteger(x) ? unsafe_trunc(BigInt, x) : throw_inexacterror(:BigInt, BigInt, x)
function unsafe_trunc(::Type{BigInt}, x::IEEEFloat)
    mantissa, power, direction = Base.decompose(x)
    return flipsign(BigInt(mantissa) << power, direction)
end

big(::Type{<:Integer}) = BigInt
big(::Type{<:Rational}) = Rational{BigInt}
big(n::Integer) = convert(BigInt, n)
widen(::Type{<:Union{Int128,UInt128,BigInt}}) = BigInt
signed(x::BigInt) = x
hastypemax(::Type{BigInt}) = false
promote_rule(::Type{BigInt}, ::Type{<:Integer}) = BigInt
rem(x::Integer, ::Type{BigInt}) = big(x)

function rem(x::BigInt, ::Type{T}) where {T<:BitInteger}
    magnitude = (UInt128(limb(x, 1)) | (UInt128(limb(x, 2)) << 64)) % T
    return x.size < 0 ? -magnitude : magnitude
end
rem(x::BigInt, ::Type{Bool}) = isodd(limb(x, 1))

function (::Type{T})(x::BigInt) where {T<:BitInteger}
    n = x % T
    limb_count(x) <= 2 && x == n || throw_inexacterror(nameof(T), T, x)
    return n
end

# The top 64 bits, with the lowest set if any bit below them is, round as the whole number does.
function (::Type{T})(x::BigInt) where {T<:IEEEFloat}
    limb_count(x) <= 1 && return flipsign(T(limb(x, 1)), x.size)
    shift = bit_length(x) - 64
    top = limb(abs(x) >> shift, 1) | (trailing_zeros(x) < shift)
    return flipsign(ldexp(T(top), shift), x.size)
end

bit_length(x::BigInt) = x.size == 0 ? 0 : 64 * limb_count(x) - leading_zeros(limb(x, limb_count(x)))
top_set_bit(x::BigInt) = x.size < 0 ?
    throw_domain_error(x, "top_set_bit only supports negative arguments when they have type BitSigned.") : bit_length(x)

sign(x::BigInt) = BigInt(sign(x.size))
signbit(x::BigInt) = x.size < 0
iszero(x::BigInt) = x.size == 0
isone(x::BigInt) = x.size == 1 && limb(x, 1) == 1

cmp(x::BigInt, y::BigInt) = Int(sign(ccall((:__gmpz_cmp, libgmp), Cint, (Mpz, Mpz), x, y)))
cmp(x::BigInt, n::ClongMax) = Int(sign(ccall((:__gmpz_cmp_si, libgmp), Cint, (Mpz, Clong), x, n)))
cmp(x::BigInt, n::CulongMax) = Int(sign(ccall((:__gmpz_cmp_ui, libgmp), Cint, (Mpz, Culong), x, n)))
cmp(x::BigInt, n::Integer) = cmp(x, big(n))
cmp(n::Integer, x::BigInt) = -cmp(x, n)
cmp(x::BigInt, y::IEEEFloat) = isnan(y) ? -1 : Int(sign(ccall((:__gmpz_cmp_d, libgmp), Cint, (Mpz, Cdouble), x, y)))
cmp(y::IEEEFloat, x::BigInt) = -cmp(x, y)

for op in (:(==), :<, :<=)
    @eval $op(x::BigInt, y::BigInt) = $op(cmp(x, y), 0)
    for T in (Integer, IEEEFloat)
        @eval $op(x::BigInt, y::$T) = !isnan(y) && $op(cmp(x, y), 0)
        @eval $op(y::$T, x::BigInt) = !isnan(y) && $op(cmp(y, x), 0)
    end
end

function string(x::BigInt; base::Integer = 10, pad::Integer = 1)
    base < 0 && return invoke(string, Tuple{Integer}, x; base, pad)
    2 <= base <= 62 || throw_argument_error("base must be 2 ≤ base ≤ 62, got ", base)
    iszero(x) && return "0"^max(pad, 0)
    buffer = Vector{UInt8}(undef, ccall((:__gmpz_sizeinbase, libgmp), Int, (Mpz, Cint), x, base) + 2)
    text = GC.@preserve buffer unsafe_string(ccall((:__gmpz_get_str, libgmp), Ptr{UInt8}, (Ptr{UInt8}, Cint, Mpz),
                                                   buffer, base, x))
    padding = pad - (sizeof(text) - signbit(x))
    padding <= 0 && return text
    return signbit(x) ? string('-', "0"^padding, text[2:end]) : string("0"^padding, text)
end
show(io::IO, x::BigInt) = print(io, string(x))

function tryparse(::Type{BigInt}, text::AbstractString; base::Union{Integer,Nothing} = nothing)
    base === nothing || 2 <= base <= 62 || throw_argument_error("invalid base: base must be 2 ≤ base ≤ 62, got ", base)
    digits = strip(text)
    negative = startswith(digits, '-')
    (negative || startswith(digits, '+')) && (digits = lstrip(digits[2:end]))
    radix = something(base, 10)
    for (prefix, prefixed_base) in ("0x" => 16, "0o" => 8, "0b" => 2)
        base === nothing && radix == 10 && startswith(digits, prefix) &&
            ((digits, radix) = (digits[3:end], prefixed_base))
    end
    !isempty(digits) && all(c -> isascii(c) && (isdigit(c) || isletter(c)), digits) || return nothing
    x = scratch()
    failed = ccall((:__gmpz_set_str, libgmp), Cint, (Mpz, Ptr{UInt8}, Cint), x, String(digits), radix) != 0
    magnitude = settle(x)
    return failed ? nothing : negative ? -magnitude : magnitude
end

parse(::Type{BigInt}, text::AbstractString; base::Union{Integer,Nothing} = nothing) =
    @something tryparse(BigInt, text; base) throw_argument_error("invalid BigInt: ", repr(text))
