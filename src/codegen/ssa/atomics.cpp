// Atomic fields that fit in a word. Read-modify-write operations call the runtime, but box nothing.
#include "codegen/ssa/builtins.h"
#include "runtime/atomic_word.h"

namespace juliet::codegen {
namespace {

bool is_order(const Datum& order, std::initializer_list<Symbol*> also_valid) {
    if (order.constant == "monotonic"_sym || order.constant == "sequentially_consistent"_sym) return true;
    for (const Symbol* each : also_valid) {
        if (order.constant == each) return true;
    }
    return false;
}

bool is_load_order(const Datum& order) { return is_order(order, {"acquire"_sym, "unordered"_sym}); }
bool is_store_order(const Datum& order) { return is_order(order, {"release"_sym, "unordered"_sym}); }
bool is_update_order(const Datum& order) {
    return is_order(order, {"acquire"_sym, "release"_sym, "acquire_release"_sym});
}

// Whether `===` with a value of this type compares addresses.
bool is_compared_by_address(Value type) {
    for (size_t i = 0; i < union_member_count(type); ++i) {
        const auto* member = as<DataType>(union_member(type, i));
        if (member == nullptr || !member->has(kConcrete)) return false;
        const bool has_contents = member == core.string_type || member == core.simple_vector_type || is_kind(member);
        if (member->instance == nullptr && (!member->name->is_mutable || has_contents)) return false;
    }
    return true;
}

class WordField {
public:
    WordField(Emitter& emitter, const Datum& object, size_t index)
        : emitter_(emitter),
          b_(emitter.b),
          cell_(emitter.field_cell(object, index)),
          size_(object.shape->concrete->layout->fields()[index].size) {}

    [[nodiscard]] bool is_reference() const { return cell_.kind == FieldKind::Reference; }
    [[nodiscard]] bool accepts(const Datum& value) const { return is_subtype(value.shape->type, cell_.type); }

    Datum swap(const Datum& value) {
        const ValueId desired = to_word(value);
        const ValueId found = emitter_.call(Runtime::ExchangeWord, {address(), desired, b_.int64(size_)});
        barrier(desired);
        return from_word(found);
    }

    Datum replace(const Datum& expected, const Datum& value, DataType* result_type) {
        const ValueId wanted = to_word(expected);
        const ValueId desired = to_word(value);
        const ValueId found = emitter_.call(Runtime::ReplaceWord, {address(), wanted, desired, b_.int64(size_)});
        barrier(desired);
        return emitter_.construct(result_type, {{from_word(found), emitter_.truth(b_.binary(Op::Eq, found, wanted))}});
    }

private:
    ValueId address() { return b_.offset(cell_.base, cell_.offset); }

    [[nodiscard]] Type integer_type() const {
        return size_ == 1 ? Type::I8 : size_ == 2 ? Type::I16 : size_ == 4 ? Type::I32 : Type::I64;
    }

    ValueId to_word(const Datum& value) {
        if (is_reference()) return b_.bitcast(Type::I64, emitter_.box(value));
        return b_.resize(Type::I64, b_.bitcast(integer_type(), emitter_.only_leaf(emitter_.narrow(value, cell_.type))));
    }

    Datum from_word(ValueId word) {
        if (is_reference()) return emitter_.boxed(cell_.type, b_.bitcast(Type::Ref, word));
        const Type leaf = emitter_.unit.shape(cell_.type).leaves[0].type;
        return emitter_.scalar(cell_.type, b_.bitcast(leaf, b_.resize(integer_type(), word)));
    }

    void barrier(ValueId stored) {
        if (is_reference()) emitter_.write_barrier(cell_.base, address(), b_.bitcast(Type::Ref, stored));
    }

    Emitter& emitter_;
    machine::Builder& b_;
    Cell cell_;
    uint32_t size_;
};

}  // namespace

std::optional<Datum> lower_atomic_field(Emitter& emitter, const BuiltinCall& call, size_t index) {
    const Data arguments = call.arguments;
    const Datum& object = arguments[0];
    DataType* type = object.shape->concrete;
    if (!is_atomic_word(type, index)) return std::nullopt;
    if (call.id == BuiltinId::GetField) {
        if (arguments.size() != 2 && (arguments.size() != 3 || !is_load_order(arguments[2]))) return std::nullopt;
        return emitter.get_field(object, index, true);
    }

    WordField field(emitter, object, index);
    if (call.id == BuiltinId::SetField) {
        if (arguments.size() != 4 || !is_store_order(arguments[3]) || !field.accepts(arguments[2])) return std::nullopt;
        emitter.set_field(object, index, arguments[2]);
        if (arguments[3].constant == "sequentially_consistent"_sym) emitter.b.fence();
        return arguments[2];
    }
    const size_t order_at = call.id == BuiltinId::SwapField ? 3 : 4;
    if (arguments.size() <= order_at || !is_update_order(arguments[order_at]) ||
        !field.accepts(arguments[order_at - 1])) {
        return std::nullopt;
    }
    if (call.id == BuiltinId::ReplaceField) {
        const Datum& expected = arguments[2];
        if ((arguments.size() > 5 && !is_load_order(arguments[5])) || !is_concrete(call.result_type) ||
            !(field.is_reference() ? is_compared_by_address(expected.shape->type) : field.accepts(expected))) {
            return std::nullopt;
        }
    }
    emitter.fail_if(emitter.b.negation(emitter.is_field_defined(object, index)), Runtime::ThrowUndefinedReference);
    if (call.id == BuiltinId::SwapField) return field.swap(arguments[2]);
    return field.replace(arguments[2], arguments[3], static_cast<DataType*>(call.result_type));
}

}  // namespace juliet::codegen
