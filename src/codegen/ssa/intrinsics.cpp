// The intrinsics, with the results that the interpreter gives.
#include "codegen/ssa/builtins.h"
#include "support/hash.h"

namespace juliet::codegen {
namespace {

using Result = std::optional<Datum>;
using Id = BuiltinId;

Type integer_type(const Shape& primitive) {
    const Type type = primitive.leaves[0].type;
    return machine::is_integer(type) ? type : primitive.size == 4 ? Type::I32 : Type::I64;
}

bool is_float_size(const Shape& primitive) { return primitive.size == 2 || primitive.size == 4 || primitive.size == 8; }

// The operation of an intrinsic that is just that.
std::optional<Op> plain_op(Id id) {
    switch (id) {
        case Id::AddInt: return Op::Add;
        case Id::SubInt: return Op::Sub;
        case Id::MulInt: return Op::Mul;
        case Id::AndInt: return Op::And;
        case Id::OrInt: return Op::Or;
        case Id::XorInt: return Op::Xor;
        case Id::EqInt: return Op::Eq;
        case Id::NeInt: return Op::Ne;
        case Id::SltInt: return Op::SLt;
        case Id::SleInt: return Op::SLe;
        case Id::UltInt: return Op::ULt;
        case Id::UleInt: return Op::ULe;
        case Id::AddFloat:
        case Id::AddFloatFast: return Op::FAdd;
        case Id::SubFloat:
        case Id::SubFloatFast: return Op::FSub;
        case Id::MulFloat:
        case Id::MulFloatFast: return Op::FMul;
        case Id::DivFloat:
        case Id::DivFloatFast: return Op::FDiv;
        case Id::MinFloat:
        case Id::MinFloatFast: return Op::FMin;
        case Id::MaxFloat:
        case Id::MaxFloatFast: return Op::FMax;
        case Id::EqFloat:
        case Id::EqFloatFast: return Op::FEq;
        case Id::NeFloat:
        case Id::NeFloatFast: return Op::FNe;
        case Id::LtFloat:
        case Id::LtFloatFast: return Op::FLt;
        case Id::LeFloat:
        case Id::LeFloatFast: return Op::FLe;
        case Id::NegFloat:
        case Id::NegFloatFast: return Op::FNeg;
        case Id::SqrtFloat:
        case Id::SqrtFloatFast: return Op::FSqrt;
        case Id::AbsFloat: return Op::FAbs;
        case Id::CopysignFloat: return Op::FCopySign;
        case Id::CeilFloat: return Op::FCeil;
        case Id::FloorFloat: return Op::FFloor;
        case Id::TruncFloat: return Op::FTrunc;
        case Id::RintFloat: return Op::FRint;
        case Id::FmaFloat:
        case Id::MuladdFloat: return Op::FMulAdd;
        default: return std::nullopt;
    }
}

class Intrinsic {
public:
    Intrinsic(Emitter& emitter, const BuiltinCall& call)
        : emitter_(emitter), b_(emitter.b), call_(call), arguments_(call.arguments) {}

    Result lower();

private:
    ValueId bits(const Datum& datum) { return b_.bitcast(integer_type(*datum.shape), emitter_.only_leaf(datum)); }
    Datum from_bits(const Shape& shape, ValueId value);
    ValueId number(const Datum& datum);
    Datum from_number(const Shape& shape, ValueId value);

    Result conversion();
    Result integer_operation();
    Result float_operation();
    Result pointer_operation();
    ValueId shift(Op op);
    ValueId divide(Op op, ValueId left, ValueId right);
    Datum checked(ValueId left, ValueId right);
    ValueId count_bits(Op op, ValueId value);
    std::pair<ValueId, ValueId> wide_arithmetic(Op op, ValueId left, ValueId right);
    ValueId is_negative(ValueId value) { return b_.binary_with(Op::SLt, value, 0); }
    ValueId negated(ValueId value) { return b_.binary(Op::Sub, b_.constant(b_.type_of(value), 0), value); }

    Emitter& emitter_;
    machine::Builder& b_;
    const BuiltinCall& call_;
    Data arguments_;
};

Datum Intrinsic::from_bits(const Shape& shape, ValueId value) {
    if (shape.type == core.bool_type) return emitter_.truth(b_.binary_with(Op::And, value, 1));
    return emitter_.scalar(shape.type, b_.bitcast(shape.leaves[0].type, value));
}

// A `Float16` is computed as a `Float32`, which has enough bits that rounding twice does no harm.
ValueId Intrinsic::number(const Datum& datum) {
    if (datum.shape->size == 2) return b_.convert(Op::HalfToFloat, Type::F32, emitter_.only_leaf(datum));
    return b_.bitcast(datum.shape->size == 4 ? Type::F32 : Type::F64, emitter_.only_leaf(datum));
}

Datum Intrinsic::from_number(const Shape& shape, ValueId value) {
    if (shape.size == 2) return emitter_.scalar(shape.type, b_.convert(Op::FloatToHalf, Type::I16, value));
    return from_bits(shape, b_.convert(Op::FloatToFloat, shape.size == 4 ? Type::F32 : Type::F64, value));
}

Result Intrinsic::conversion() {
    if (arguments_[0].constant == nullptr || !is_concrete(arguments_[0].constant)) return std::nullopt;
    const Datum& value = arguments_[1];
    const Shape& from = *value.shape;
    const Shape& to = emitter_.unit.shape(arguments_[0].constant);
    if (!from.is_primitive() || !to.is_primitive()) return std::nullopt;
    const auto width = [](const Shape& shape) { return shape.type == core.bool_type ? 1 : 8 * shape.size; };
    const Type integer = integer_type(to);
    switch (call_.id) {
        case Id::Bitcast:
            if (to.size != from.size) break;
            return from_bits(to, emitter_.only_leaf(value));
        case Id::SextInt:
        case Id::ZextInt:
            if (width(to) <= width(from)) break;
            return from_bits(
                to, b_.convert(call_.id == Id::SextInt ? Op::SignExtend : Op::ZeroExtend, integer, bits(value)));
        case Id::TruncInt:
            if (width(to) >= width(from)) break;
            return from_bits(to, b_.resize(integer, bits(value)));
        case Id::FpToSi:
        case Id::FpToUi:
            if (!is_float_size(from) || integer == Type::I128) break;
            return from_bits(to, b_.convert(call_.id == Id::FpToSi ? Op::FloatToSigned : Op::FloatToUnsigned, integer,
                                            number(value)));
        case Id::SiToFp:
        case Id::UiToFp:
            if (!is_float_size(to) || integer_type(from) == Type::I128) break;
            return from_number(to, b_.convert(call_.id == Id::SiToFp ? Op::SignedToFloat : Op::UnsignedToFloat,
                                              to.size == 4 ? Type::F32 : Type::F64, bits(value)));
        default:
            if (!is_float_size(from) || !is_float_size(to)) break;
            if (call_.id == Id::FpExt ? to.size <= from.size : to.size >= from.size) break;
            return from_number(to, number(value));
    }
    return std::nullopt;
}

// ---- Integers

// The result, and whether it overflowed.
std::pair<ValueId, ValueId> Intrinsic::wide_arithmetic(Op op, ValueId left, ValueId right) {
    const ValueId operands = emitter_.temporary(32, 16);
    b_.store(operands, 0, left);
    b_.store(operands, 16, right);
    const ValueId overflowed = emitter_.call(Runtime::WideArithmetic, {b_.int64(static_cast<int64_t>(op)), operands});
    return {b_.load(Type::I128, operands, 0), overflowed};
}

ValueId Intrinsic::shift(Op op) {
    const ValueId value = bits(arguments_[0]);
    const ValueId count = bits(arguments_[1]);
    const Type type = b_.type_of(value);
    const int64_t width = int64_t{8} * machine::size_of(type);
    const ValueId fits = b_.binary_with(Op::ULe, count, width - 1);
    if (op == Op::AShr)
        return b_.binary(op, value, b_.select(fits, b_.resize(type, count), b_.constant(type, width - 1)));
    if (b_.is_constant(fits) && b_.constant_of(fits) == 0) return b_.constant(type, 0);
    const ValueId shifted = b_.binary(op, value, b_.resize(type, count));
    return b_.select(fits, shifted, b_.constant(type, 0));
}

ValueId Intrinsic::divide(Op op, ValueId left, ValueId right) {
    const Type type = b_.type_of(left);
    ValueId fails = b_.binary_with(Op::Eq, right, 0);
    if (op == Op::SDiv) {
        const ValueId least = b_.binary_with(Op::Shl, b_.constant(type, 1), int64_t{8} * machine::size_of(type) - 1);
        const ValueId is_least = b_.binary(Op::Eq, left, least);
        fails = b_.binary(Op::Or, fails, b_.binary(Op::And, is_least, b_.binary_with(Op::Eq, right, -1)));
    }
    emitter_.fail_if(fails, Runtime::ThrowDivideError);
    if (op == Op::SRem) right = b_.select(b_.binary_with(Op::Eq, right, -1), b_.constant(type, 1), right);
    return type == Type::I128 ? wide_arithmetic(op, left, right).first : b_.binary(op, left, right);
}

Datum Intrinsic::checked(ValueId left, ValueId right) {
    const Id id = call_.id;
    const bool is_wide = b_.type_of(left) == Type::I128;
    const auto differ = [&](ValueId x, ValueId y) { return b_.binary(Op::Xor, x, y); };
    ValueId result = kNone;
    ValueId overflowed = kNone;
    if (id == Id::CheckedSmulInt || id == Id::CheckedUmulInt) {
        const Op op = id == Id::CheckedSmulInt ? Op::SMulOverflows : Op::UMulOverflows;
        std::tie(result, overflowed) = is_wide ? wide_arithmetic(op, left, right)
                                               : std::pair{b_.binary(Op::Mul, left, right), b_.binary(op, left, right)};
    } else if (id == Id::CheckedUaddInt) {
        result = b_.binary(Op::Add, left, right);
        overflowed = is_wide ? b_.binary(Op::ULt, result, left) : b_.binary(Op::UAddOverflows, left, right);
    } else if (id == Id::CheckedUsubInt) {
        result = b_.binary(Op::Sub, left, right);
        overflowed = b_.binary(Op::ULt, left, right);
    } else if (id == Id::CheckedSaddInt) {
        result = b_.binary(Op::Add, left, right);
        overflowed = is_wide ? is_negative(b_.binary(Op::And, differ(left, result), differ(right, result)))
                             : b_.binary(Op::SAddOverflows, left, right);
    } else {
        result = b_.binary(Op::Sub, left, right);
        overflowed = is_wide ? is_negative(b_.binary(Op::And, differ(left, right), differ(left, result)))
                             : b_.binary(Op::SSubOverflows, left, right);
    }
    const Shape& shape = *arguments_[0].shape;
    const Value types[] = {shape.type, core.bool_type};
    return emitter_.construct(static_cast<DataType*>(make_tuple_type(types)),
                              {{from_bits(shape, result), emitter_.truth(overflowed)}});
}

ValueId Intrinsic::count_bits(Op op, ValueId value) {
    if (op == Op::ByteSwap && b_.type_of(value) == Type::I8) return value;
    if (b_.type_of(value) != Type::I128) return b_.unary(op, value);
    const ValueId low = b_.unary(op, b_.resize(Type::I64, value));
    const ValueId high = b_.unary(op, b_.resize(Type::I64, b_.binary_with(Op::LShr, value, 64)));
    if (op == Op::ByteSwap) {
        const ValueId top = b_.binary_with(Op::Shl, b_.resize(Type::I128, low), 64);
        return b_.binary(Op::Or, top, b_.resize(Type::I128, high));
    }
    const ValueId sum = b_.binary(Op::Add, low, high);
    if (op == Op::CountOnes) return b_.resize(Type::I128, sum);
    const ValueId first = op == Op::LeadingZeros ? high : low;
    return b_.resize(Type::I128, b_.select(b_.binary_with(Op::Eq, first, 64), sum, first));
}

Result Intrinsic::integer_operation() {
    const Shape& shape = *arguments_[0].shape;
    const ValueId left = bits(arguments_[0]);
    const ValueId right = arguments_.size() > 1 ? bits(arguments_[1]) : kNone;
    if (const std::optional<Op> op = plain_op(call_.id)) {
        const ValueId result = b_.binary(*op, left, right);
        const bool is_logical = *op >= Op::And && shape.type == core.bool_type;
        return *op >= Op::Eq || is_logical ? emitter_.truth(result) : from_bits(shape, result);
    }
    switch (call_.id) {
        case Id::NegInt: return from_bits(shape, negated(left));
        case Id::NotInt:
            if (shape.type == core.bool_type) return emitter_.truth(b_.negation(left));
            return from_bits(shape, b_.binary_with(Op::Xor, left, -1));
        case Id::FlipsignInt: return from_bits(shape, b_.select(is_negative(right), negated(left), left));
        case Id::SdivInt:
        case Id::CheckedSdivInt: return from_bits(shape, divide(Op::SDiv, left, right));
        case Id::UdivInt:
        case Id::CheckedUdivInt: return from_bits(shape, divide(Op::UDiv, left, right));
        case Id::SremInt:
        case Id::CheckedSremInt: return from_bits(shape, divide(Op::SRem, left, right));
        case Id::UremInt:
        case Id::CheckedUremInt: return from_bits(shape, divide(Op::URem, left, right));
        case Id::ShlInt: return from_bits(shape, shift(Op::Shl));
        case Id::LshrInt: return from_bits(shape, shift(Op::LShr));
        case Id::AshrInt: return from_bits(shape, shift(Op::AShr));
        case Id::BswapInt: return from_bits(shape, count_bits(Op::ByteSwap, left));
        case Id::CtpopInt: return from_bits(shape, count_bits(Op::CountOnes, left));
        case Id::CtlzInt: return from_bits(shape, count_bits(Op::LeadingZeros, left));
        case Id::CttzInt: return from_bits(shape, count_bits(Op::TrailingZeros, left));
        default: return checked(left, right);
    }
}

// ---- Floats

Result Intrinsic::float_operation() {
    const Shape& shape = *arguments_[0].shape;
    if (!is_float_size(shape)) return std::nullopt;
    if (call_.id == Id::FpIsEq) {
        const auto is_nan = [&](const Datum& datum) { return b_.binary(Op::FNe, number(datum), number(datum)); };
        const ValueId same_bits = b_.binary(Op::Eq, bits(arguments_[0]), bits(arguments_[1]));
        const ValueId first_is_nan = is_nan(arguments_[0]);
        return emitter_.truth(b_.binary(Op::Or, same_bits, b_.binary(Op::And, first_is_nan, is_nan(arguments_[1]))));
    }
    const Op op = plain_op(call_.id).value_or(Op::Unreachable);
    if (shape.size == 2 && (op == Op::FNeg || op == Op::FAbs || op == Op::FCopySign)) {
        const ValueId value = bits(arguments_[0]);
        if (op == Op::FNeg) return from_bits(shape, b_.binary_with(Op::Xor, value, INT16_MIN));
        const ValueId magnitude = b_.binary_with(Op::And, value, INT16_MAX);
        if (op == Op::FAbs) return from_bits(shape, magnitude);
        return from_bits(shape, b_.binary(Op::Or, magnitude, b_.binary_with(Op::And, bits(arguments_[1]), INT16_MIN)));
    }

    Parts operands;
    for (const Datum& each : arguments_) {
        const bool needs_double = op == Op::FMulAdd && shape.size == 2;
        operands.push_back(needs_double ? b_.convert(Op::FloatToFloat, Type::F64, number(each)) : number(each));
    }
    uint16_t flags = call_.id >= Id::NegFloatFast ? machine::kFastMath : 0;
    if (call_.may_reassociate && (op == Op::FAdd || op == Op::FSub || op == Op::FMul || call_.id == Id::MuladdFloat)) {
        flags |= machine::kReassociate;
    }
    if (operands.size() == 1) return from_number(shape, b_.unary(op, operands[0], flags));
    if (operands.size() == 3) return from_number(shape, b_.multiply_add(operands[0], operands[1], operands[2], flags));
    const ValueId result = b_.binary(op, operands[0], operands[1], flags);
    return op <= Op::FLe ? emitter_.truth(result) : from_number(shape, result);
}

// ---- Pointers

Result Intrinsic::pointer_operation() {
    const DataType* pointer_type = arguments_[0].shape->concrete;
    if (pointer_type == nullptr || pointer_type->name != core.pointer_name) return std::nullopt;
    const ValueId pointer = emitter_.only_leaf(arguments_[0]);
    if (call_.id == Id::AddPtr || call_.id == Id::SubPtr) {
        if (!arguments_[1].has_type(core.int64_type) && !arguments_[1].has_type(core.uint64_type)) return std::nullopt;
        const ValueId bytes = emitter_.only_leaf(arguments_[1]);
        return from_bits(*arguments_[0].shape, b_.offset(pointer, call_.id == Id::AddPtr ? bytes : negated(bytes), 1));
    }
    const bool is_store = call_.id == Id::PointerSet;
    const Datum& index = arguments_[is_store ? 2 : 1];
    Value type = pointer_type->parameter(0);
    if (!index.has_type(core.int64_type) || !is_type(type)) return std::nullopt;
    const Shape& shape = emitter_.unit.shape(type);
    const bool is_reference = type == core.any_type;
    if (!is_reference && (!shape.is_unboxed_struct() || (is_store && arguments_[1].shape != &shape)))
        return std::nullopt;

    const size_t stride =
        is_reference ? sizeof(Value) : align_up(shape.size, std::max<size_t>(shape.concrete->layout->alignment, 1));
    const ValueId address =
        b_.offset(pointer, b_.binary_with(Op::Sub, emitter_.only_leaf(index), 1), static_cast<int64_t>(stride));
    // A pointer may also reach the bytes of a string or of a boxed immutable value.
    const Access access{is_store ? AliasClass{kDataAlias} : machine::kAnyMemory, machine::kUnaligned};
    const Cell cell{type, is_reference ? FieldKind::Reference : FieldKind::Inline, address, 0, access};
    if (!is_store) return emitter_.load(cell, is_reference);
    emitter_.store(cell, arguments_[1]);
    return arguments_[0];
}

Result Intrinsic::lower() {
    const Id id = call_.id;
    if (id == Id::CGlobal) return std::nullopt;
    if (id == Id::AtomicFence) {
        if (!arguments_[0].has_type(core.symbol_type)) return std::nullopt;
        b_.fence();
        return emitter_.constant(core.nothing);
    }
    if (id >= Id::AddPtr) return pointer_operation();
    if (id == Id::Bitcast || (id >= Id::SextInt && id <= Id::FpExt)) return conversion();
    const bool is_shift = id >= Id::ShlInt && id <= Id::AshrInt;
    for (const Datum& each : arguments_) {
        if (!each.shape->is_primitive() || (!is_shift && each.shape != arguments_[0].shape)) return std::nullopt;
    }
    return id >= Id::NegFloat ? float_operation() : integer_operation();
}

}  // namespace

std::optional<Datum> lower_intrinsic(Emitter& emitter, const BuiltinCall& call) {
    return Intrinsic(emitter, call).lower();
}

}  // namespace juliet::codegen
