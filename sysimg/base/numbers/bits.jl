# Integers as strings of bits: counting, shifting, rotating, byte order, and reading bits as another type.

export count_ones, count_zeros, leading_zeros, leading_ones, trailing_zeros, trailing_ones, bswap, bitreverse,
    bitrotate, reinterpret, hton, ntoh, htol, ltoh, ENDIAN_BOM

"`count_ones(x)` is the number of one bits in `x`."
count_ones(x::BitInteger) = ctpop_int(x) % Int
"`leading_zeros(x)` is the number of zero bits above the highest one bit of `x`."
leading_zeros(x::BitInteger) = ctlz_int(x) % Int
"`trailing_zeros(x)` is the number of zero bits below the lowest one bit of `x`."
trailing_zeros(x::BitInteger) = cttz_int(x) % Int
"`count_zeros(x)` is the number of zero bits in `x`."
count_zeros(x::Integer) = count_ones(~x)
"`leading_ones(x)` is the number of one bits above the highest zero bit of `x`."
leading_ones(x::Integer) = leading_zeros(~x)
"`trailing_ones(x)` is the number of one bits below the lowest zero bit of `x`."
trailing_ones(x::Integer) = trailing_zeros(~x)

count_ones(x::Bool) = Int(x)
trailing_zeros(x::Bool) = Int(!x)
leading_zeros(x::Bool) = Int(!x)

# The number of bits up to and including the highest one bit.
top_set_bit(x::BitInteger) = 8 * Core.sizeof(typeof(x)) - leading_zeros(x)
top_set_bit(x::Integer) = ceil(Int, log2(x + oneunit(x)))

# A count of any type becomes an `Int` or a `UInt`; one too large for that shifts everything out just the same.
for op in (:<<, :>>, :>>>)
    @eval $op(x::Integer, n::Integer) = $op(x, clamp(n, -typemax(Int), typemax(Int)) % Int)
    @eval $op(x::Integer, n::Unsigned) =
        n isa UInt ? throw(MethodError($op, (x, n))) : $op(x, min(n, typemax(UInt)) % UInt)
    @eval $op(x::Bool, n::UInt) = $op(Int(x), n)
end
<<(x::Integer, n::Int) = n >= 0 ? x << unsigned(n) : x >> unsigned(-n)
>>(x::Integer, n::Int) = n >= 0 ? x >> unsigned(n) : x << unsigned(-n)
>>>(x::Integer, n::Int) = n >= 0 ? x >>> unsigned(n) : x << unsigned(-n)

"`bitrotate(x, n)` rotates the bits of `x` left by `n` places."
function bitrotate(x::T, n::Integer) where {T<:BitInteger}
    mask = 8 * Core.sizeof(T) - 1
    return (x << ((n % Int) & mask)) | (x >>> (-(n % Int) & mask))
end

"`bswap(x)` reverses the order of the bytes of `x`."
bswap(x::BitInteger) = x isa Union{Int8,UInt8} ? x : bswap_int(x)
bswap(x::Bool) = x
bswap(x::IEEEFloat) = bitcast(typeof(x), bswap_int(bitcast(uinttype(typeof(x)), x)))

"`bitreverse(x)` reverses the order of the bits of `x`."
function bitreverse(x::T) where {T<:BitInteger}
    swap(bits, mask, width) = ((bits >>> width) & mask) | ((bits & mask) << width)
    ones = typemax(unsigned(T))
    return bswap(swap(swap(swap(unsigned(x), ones ÷ 0x03, 1), ones ÷ 0x05, 2), ones ÷ 0x11, 4)) % T
end

"`ENDIAN_BOM` is `0x04030201` on a little-endian machine."
const ENDIAN_BOM = 0x04030201
"`hton(x)` converts from this machine's byte order to big-endian."
hton(x) = bswap(x)
"`ntoh(x)` converts from big-endian to this machine's byte order."
ntoh(x) = bswap(x)
"`htol(x)` converts from this machine's byte order to little-endian."
htol(x) = x
"`ltoh(x)` converts from little-endian to this machine's byte order."
ltoh(x) = x

"`reinterpret(T, x)` reads the bits of a value, or of an array's elements, as the type `T`."
@inline function reinterpret(::Type{T}, x) where {T}
    isprimitivetype(T) && isprimitivetype(typeof(x)) && return bitcast(T, x)
    return reinterpret_fields(T, x)
end
reinterpret(::Type{Unsigned}, x::IEEEFloat) = bitcast(uinttype(typeof(x)), x)
reinterpret(::Type{Signed}, x::IEEEFloat) = bitcast(inttype(typeof(x)), x)

# The offsets of the bytes of `T` that are not padding.
@assume_effects :foldable function data_offsets(@nospecialize(T::DataType), start::Int = 0)
    isprimitivetype(T) && return (start:start+Core.sizeof(T)-1...,)
    offsets = Int[]
    for i in 1:fieldcount(T)
        append!(offsets, data_offsets(fieldtype(T, i), start + Int(fieldoffset(T, i))))
    end
    return (offsets...,)
end

function reinterpret_fields(::Type{Out}, x::In) where {Out,In}
    isbitstype(Out) || throw(ArgumentError("Target type for `reinterpret` must be isbits"))
    isbitstype(In) || throw(ArgumentError("Source type for `reinterpret` must be isbits"))
    from, to = data_offsets(In), data_offsets(Out)
    length(from) == length(to) ||
        throw_argument_error("Packed sizes of types ", Out, " and ", In, " do not match; got ",
                                                       length(to), " and ", length(from), ", respectively.")
    source, result = RefValue{In}(x), RefValue{Out}()
    GC.@preserve source result for i in 1:length(from)
        unsafe_store!(Ptr{UInt8}(Core._address(result)) + to[i],
                      unsafe_load(Ptr{UInt8}(Core._address(source)) + from[i]))
    end
    return result[]
end
