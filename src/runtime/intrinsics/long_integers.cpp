// Intrinsics on primitive types of more than 128 bits. Compiled code calls these too.
#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/errors.h"
#include "runtime/intrinsics/operands.h"
#include "runtime/object.h"
#include "support/small_vector.h"

namespace juliet::intrinsics {
namespace {

// An integer modulo 2^`bits`. The bits of the last limb beyond those are zero.
class Long {
public:
    explicit Long(size_t bits, uint64_t low = 0) : bits_(bits), limbs_((bits + 63) / 64) { limbs_[0] = low; }
    explicit Long(Value value) : Long(8 * size_of(type_of(value))) {
        std::memcpy(limbs_.data(), bytes_at(value), bits_ / 8);
    }

    [[nodiscard]] Value box(DataType* type) const { return box_bits(type, limbs_.data()); }
    [[nodiscard]] size_t bits() const { return bits_; }
    [[nodiscard]] uint64_t low() const { return limbs_[0]; }
    [[nodiscard]] bool bit(size_t i) const { return (limbs_[i / 64] >> (i % 64) & 1) != 0; }
    [[nodiscard]] bool is_negative() const { return bit(bits_ - 1); }
    [[nodiscard]] Long negated_if(bool condition) const { return condition ? Long(bits_) - *this : *this; }
    [[nodiscard]] Long magnitude() const { return negated_if(is_negative()); }

    [[nodiscard]] size_t significant_bits() const {
        for (size_t i = limbs_.size(); i-- > 0;) {
            if (limbs_[i] != 0) return 64 * i + std::bit_width(limbs_[i]);
        }
        return 0;
    }

    [[nodiscard]] size_t count_ones() const {
        size_t count = 0;
        for (const uint64_t limb : limbs_) count += std::popcount(limb);
        return count;
    }

    [[nodiscard]] size_t trailing_zeros() const { return (~*this & (*this - Long(bits_, 1))).count_ones(); }

    [[nodiscard]] Long resized(size_t bits, bool is_signed) const {
        if (is_signed && is_negative()) return ~(~*this).resized(bits, false);
        return generate(bits, [&](size_t i) { return limb(i); });
    }

    [[nodiscard]] Long with_bytes_reversed() const {
        Long result = *this;
        auto* bytes = reinterpret_cast<char*>(result.limbs_.data());
        std::reverse(bytes, bytes + bits_ / 8);
        return result;
    }

    bool operator==(const Long& other) const { return std::ranges::equal(limbs_, other.limbs_); }
    bool operator<(const Long& other) const {
        for (size_t i = limbs_.size(); i-- > 0;) {
            if (limbs_[i] != other.limbs_[i]) return limbs_[i] < other.limbs_[i];
        }
        return false;
    }

    Long operator~() const {
        return generate(bits_, [&](size_t i) { return ~limbs_[i]; });
    }
    Long operator&(const Long& other) const {
        return generate(bits_, [&](size_t i) { return limbs_[i] & other.limbs_[i]; });
    }
    Long operator|(const Long& other) const { return ~(~*this & ~other); }
    Long operator^(const Long& other) const { return (*this | other) & ~(*this & other); }

    Long operator+(const Long& other) const {
        UInt128 sum = 0;
        return generate(bits_, [&](size_t i) { return sum = (sum >> 64) + limbs_[i] + other.limbs_[i]; });
    }
    Long operator-(const Long& other) const { return ~(~*this + other); }

    Long operator*(const Long& other) const {
        Long product(bits_);
        for (size_t i = 0; i < limbs_.size(); ++i) {
            UInt128 sum = 0;
            for (size_t j = i; j < limbs_.size(); ++j) {
                sum = (sum >> 64) + product.limbs_[j] + UInt128{limbs_[i]} * other.limbs_[j - i];
                product.limbs_[j] = static_cast<uint64_t>(sum);
            }
        }
        return product.resized(bits_, false);
    }

    Long operator<<(size_t count) const {
        const size_t whole = count / 64;
        return generate(bits_, [&](size_t i) { return pair(i - whole - 1) << count % 64 >> 64; });
    }
    Long operator>>(size_t count) const {
        return generate(bits_, [&](size_t i) { return pair(i + count / 64) >> count % 64; });
    }

private:
    // Zero beyond both ends, since an index below the first wraps around.
    [[nodiscard]] uint64_t limb(size_t i) const { return i < limbs_.size() ? limbs_[i] : 0; }
    [[nodiscard]] UInt128 pair(size_t i) const { return UInt128{limb(i + 1)} << 64 | limb(i); }

    template <class Limb>
    static Long generate(size_t bits, Limb limb_at) {
        Long result(bits);
        for (size_t i = 0; i < result.limbs_.size(); ++i) result.limbs_[i] = static_cast<uint64_t>(limb_at(i));
        if (bits % 64 != 0) result.limbs_.back() &= (uint64_t{1} << bits % 64) - 1;
        return result;
    }

    size_t bits_;
    SmallVector<uint64_t, 16> limbs_;
};

struct Division {
    Long quotient;
    Long remainder;
};

Division divide(const Long& dividend, const Long& divisor) {
    if (divisor.significant_bits() == 0) throw_divide_error();
    Division result{Long(dividend.bits()), dividend};
    if (dividend < divisor) return result;
    for (size_t shift = dividend.significant_bits() - divisor.significant_bits() + 1; shift-- > 0;) {
        const Long multiple = divisor << shift;
        const bool fits = !(result.remainder < multiple);
        if (fits) result.remainder = result.remainder - multiple;
        result.quotient = (result.quotient << 1) + Long(dividend.bits(), fits ? 1 : 0);
    }
    return result;
}

Long signed_quotient(const Long& a, const Long& b) {
    const Long magnitude = divide(a.magnitude(), b.magnitude()).quotient;
    if (magnitude.is_negative() && a.is_negative() == b.is_negative()) throw_divide_error();
    return magnitude.negated_if(a.is_negative() != b.is_negative());
}

bool is_less_signed(const Long& a, const Long& b) {
    return a.is_negative() != b.is_negative() ? a.is_negative() : a < b;
}

// Computes with twice the bits, where nothing overflows.
template <class Operation>
Value checked(Values operands, bool is_signed, Operation operation) {
    const size_t bits = 8 * size_of(type_of(operands[0]));
    const Long exact =
        operation(Long(operands[0]).resized(2 * bits, is_signed), Long(operands[1]).resized(2 * bits, is_signed));
    const Long wrapped = exact.resized(bits, false);
    return make_tuple({wrapped.box(type_of(operands[0])), box_bool(wrapped.resized(2 * bits, is_signed) != exact)});
}

// The leading 64 bits, with the last set if any below is, round as the whole does.
Value to_float(BuiltinId id, DataType* type, const Long& magnitude, bool is_negative) {
    const size_t dropped = std::max<size_t>(magnitude.significant_bits(), 64) - 64;
    const uint64_t leading = (magnitude >> dropped).low() | (magnitude.trailing_zeros() < dropped ? 1 : 0);
    return with_float_format(id, type, [&]<class Float>(Float) {
        using Working = std::conditional_t<sizeof(Float) == 2, double, Float>;
        const Working rounded = std::ldexp(static_cast<Working>(leading), static_cast<int>(dropped));
        return box(type, static_cast<Float>(is_negative ? -rounded : rounded));
    });
}

// Saturates, as the shorter conversions do.
Long from_float(double number, size_t bits, bool is_signed) {
    if (std::isnan(number) || (!is_signed && number < 0)) return Long(bits);
    int exponent = 0;
    const double fraction = std::frexp(std::abs(number), &exponent);
    if (std::isinf(number) || exponent > static_cast<int>(bits) - (is_signed ? 1 : 0)) {
        const Long largest = ~Long(bits) >> (is_signed ? 1 : 0);
        return number < 0 ? ~largest : largest;
    }
    const Long leading(bits, static_cast<uint64_t>(std::ldexp(fraction, 64)));
    return (exponent >= 64 ? leading << (exponent - 64) : leading >> (64 - exponent)).negated_if(number < 0);
}

}  // namespace

size_t long_shift_count(Value count) {
    const Long number(count);
    return number.significant_bits() > 32 ? UINT32_MAX : number.low();
}

Value long_operation(BuiltinId id, Values operands) {
    using enum BuiltinId;
    DataType* type = type_of(operands[0]);
    const Long a(operands[0]);
    const Long b(operands.back());
    const auto count = [&](size_t number) { return Long(a.bits(), number).box(type); };
    switch (id) {
        case NegInt: return a.negated_if(true).box(type);
        case NotInt: return (~a).box(type);
        case BswapInt: return a.with_bytes_reversed().box(type);
        case CtpopInt: return count(a.count_ones());
        case CtlzInt: return count(a.bits() - a.significant_bits());
        case CttzInt: return count(a.trailing_zeros());
        case AddInt: return (a + b).box(type);
        case SubInt: return (a - b).box(type);
        case MulInt: return (a * b).box(type);
        case AndInt: return (a & b).box(type);
        case OrInt: return (a | b).box(type);
        case XorInt: return (a ^ b).box(type);
        case FlipsignInt: return a.negated_if(b.is_negative()).box(type);
        case SdivInt:
        case CheckedSdivInt: return signed_quotient(a, b).box(type);
        case UdivInt:
        case CheckedUdivInt: return divide(a, b).quotient.box(type);
        case SremInt:
        case CheckedSremInt:
            return divide(a.magnitude(), b.magnitude()).remainder.negated_if(a.is_negative()).box(type);
        case UremInt:
        case CheckedUremInt: return divide(a, b).remainder.box(type);
        case CheckedSaddInt:
        case CheckedUaddInt: return checked(operands, id == CheckedSaddInt, std::plus());
        case CheckedSsubInt:
        case CheckedUsubInt: return checked(operands, id == CheckedSsubInt, std::minus());
        case CheckedSmulInt:
        case CheckedUmulInt: return checked(operands, id == CheckedSmulInt, std::multiplies());
        case EqInt: return box_bool(a == b);
        case NeInt: return box_bool(a != b);
        case UltInt: return box_bool(a < b);
        case UleInt: return box_bool(!(b < a));
        case SltInt: return box_bool(is_less_signed(a, b));
        case SleInt: return box_bool(!is_less_signed(b, a));
        case ShlInt: return (a << long_shift_count(operands[1])).box(type);
        case LshrInt: return (a >> long_shift_count(operands[1])).box(type);
        case AshrInt: {
            const size_t shift = long_shift_count(operands[1]);
            return (a.is_negative() ? ~(~a >> shift) : a >> shift).box(type);
        }
        default: fail(id, "not an operation on integers");
    }
}

Value long_resized(DataType* to, Value value, bool is_signed) {
    return Long(value).resized(8 * size_of(to), is_signed).box(to);
}

Value long_to_float(BuiltinId id, DataType* to, Value value) {
    const Long number(value);
    const bool is_negative = id == BuiltinId::SiToFp && number.is_negative();
    return to_float(id, to, number.negated_if(is_negative), is_negative);
}

Value long_from_float(DataType* to, double number, bool is_signed) {
    return from_float(number, 8 * size_of(to), is_signed).box(to);
}

}  // namespace juliet::intrinsics
