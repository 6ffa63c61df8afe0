// Transfer functions for the intrinsics, which fall into a few shapes.
#include "inference/transfer.h"

namespace juliet {
namespace {

using Id = BuiltinId;

bool is_between(Id id, Id first, Id last) { return id >= first && id <= last; }

bool is_primitive(Value type) { return is_concrete(type) && static_cast<DataType*>(type)->name->is_primitive; }
bool is_float(Value type) {
    return type == core.float64_type || type == core.float32_type || type == core.float16_type;
}
uint32_t size_of(Value primitive) { return static_cast<DataType*>(primitive)->layout->size; }

bool are_alike(Id id, Lattices arguments) {
    Value type = arguments[0].type();
    for (const Lattice argument : arguments) {
        if (argument.type() != type) return false;
    }
    return is_between(id, Id::NegFloat, Id::SqrtFloatFast) ? is_float(type) : is_primitive(type);
}

bool is_valid_conversion(Id id, Value to, Value from) {
    if (!is_primitive(to) || !is_primitive(from)) return false;
    switch (id) {
        case Id::Bitcast: return size_of(to) == size_of(from);
        case Id::SextInt:
        case Id::ZextInt: return size_of(to) > size_of(from);
        case Id::TruncInt: return size_of(to) < size_of(from);
        case Id::FpToUi:
        case Id::FpToSi: return is_float(from);
        case Id::UiToFp:
        case Id::SiToFp: return is_float(to);
        default: return is_float(to) && is_float(from) && (id == Id::FpExt) == (size_of(to) >= size_of(from));
    }
}

// Signed division also fails for the least integer over -1.
bool is_safe_divisor(Lattice divisor) {
    Value constant = divisor.constant();
    if (constant == nullptr) return false;
    const std::string_view bytes(bytes_at(constant), size_of(type_of(constant)));
    return bytes.find_first_not_of('\0') != bytes.npos && bytes.find_first_not_of('\xff') != bytes.npos;
}

// A Bool operation with one known operand may have a known result.
Lattice decided_logic(Id id, Lattices arguments) {
    if ((id != Id::AndInt && id != Id::OrInt) || arguments[0].type() != core.bool_type) return {};
    Value absorbing = box_bool(id == Id::OrInt);
    if (arguments[0].constant() == absorbing || arguments[1].constant() == absorbing)
        return Lattice::exactly(absorbing);
    if (arguments[0].constant() != nullptr) return arguments[1];
    return arguments[1].constant() != nullptr ? arguments[0] : Lattice();
}

Transfer transfer_pointer(Id id, Lattices arguments) {
    Value pointer = arguments[0].type();
    switch (id) {
        case Id::AddPtr:
        case Id::SubPtr:
            return Transfer::pure(Lattice::of(pointer), is_primitive(pointer) && is_primitive(arguments[1].type()));
        case Id::PointerRef: {
            const DataType* data = as_instance_of(unwrap_union_all(pointer), core.pointer_name);
            return {Lattice::of(data != nullptr ? close_type(data->parameter(0), pointer) : core.any_type),
                    effect::kReads};
        }
        case Id::PointerSet: return {Lattice::of(pointer), effect::kTerminates};
        case Id::CGlobal: {
            if (arguments.size() == 1) return {Lattice::of(core.void_pointer_type), effect::kReads};
            const DenotedType element = denoted_type(arguments[1]);
            Value wrapper = core.pointer_name->wrapper;
            return {Lattice::of(element.exact ? apply_type(wrapper, {element.bound}) : wrapper), effect::kReads};
        }
        default: return {Lattice::nothing(), effect::kTerminates};
    }
}

}  // namespace

Transfer transfer_intrinsic(Id id, Lattices arguments) {
    if (id >= Id::AddPtr) return transfer_pointer(id, arguments);
    if (id == Id::Bitcast || is_between(id, Id::SextInt, Id::FpExt)) {
        const DenotedType to = denoted_type(arguments[0]);
        return Transfer::pure(Lattice::of(to.bound),
                              to.exact && is_valid_conversion(id, to.bound, arguments[1].type()));
    }
    const Lattice same = arguments[0].widened();
    if (is_between(id, Id::ShlInt, Id::AshrInt)) {
        return Transfer::pure(same, is_primitive(same.type()) && is_primitive(arguments[1].type()));
    }
    const bool is_valid = are_alike(id, arguments);
    if (is_between(id, Id::EqInt, Id::UleInt) || is_between(id, Id::EqFloat, Id::FpIsEq) ||
        is_between(id, Id::EqFloatFast, Id::LeFloatFast)) {
        return Transfer::pure(Lattice::boolean(), is_valid);
    }
    if (is_between(id, Id::SdivInt, Id::CheckedUremInt)) {
        return Transfer::pure(same, is_valid && is_safe_divisor(arguments[1]));
    }
    if (is_between(id, Id::CheckedSaddInt, Id::CheckedUmulInt)) {
        const Lattice pair[] = {same, Lattice::boolean()};
        return Transfer::pure(Lattice::tuple(pair), is_valid);
    }
    if (const Lattice decided = is_valid ? decided_logic(id, arguments) : Lattice(); decided.is_set()) {
        return Transfer::total(decided);
    }
    return Transfer::pure(same, is_valid);
}

}  // namespace juliet
