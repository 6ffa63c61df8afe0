// The builtins on `Memory` and `MemoryRef`.
#include <bit>

#include "codegen/ssa/builtins.h"
#include "ir/ssa.h"
#include "runtime/object.h"

namespace juliet::codegen {
namespace {

using Result = std::optional<Datum>;

// Null unless `type` is a memory type whose elements are not atomic.
DataType* plain_memory_type(Value type) {
    DataType* memory = as_instance_of(type, core.memory_name);
    return memory != nullptr && memory->has(kConcrete) && memory->parameter(0) == "not_atomic"_sym ? memory : nullptr;
}

// A `MemoryRef`, taken apart.
class Reference {
public:
    // `datum` is a reference, or a memory that stands for its first element.
    static std::optional<Reference> of(Emitter& emitter, const Datum& datum) {
        DataType* type = datum.shape->concrete;
        if (type == nullptr) return std::nullopt;
        const bool is_reference = type->name == core.memory_ref_name;
        DataType* memory_type = plain_memory_type(is_reference ? field_types(type)->at(1) : type);
        if (memory_type == nullptr) return std::nullopt;
        Reference reference(emitter, memory_type);
        if (is_reference) {
            const Parts parts = emitter.leaves(datum);
            reference.position_ = parts[0];
            reference.memory_ = parts[1];
        } else {
            reference.memory_ = emitter.box(datum);
            reference.position_ = reference.is_indexed() ? emitter.b.constant(Type::Ptr, 0) : reference.header(1);
        }
        return reference;
    }

    [[nodiscard]] DataType* memory_type() const { return type_; }
    [[nodiscard]] ValueId position() const { return position_; }
    [[nodiscard]] ValueId memory() const { return memory_; }

    [[nodiscard]] Datum datum() const {
        Value type = apply_type(core.memory_ref_name->wrapper, type_->parameters->values());
        return {.shape = &emitter_.unit.shape(type), .parts = {position_, memory_}};
    }

    void advance(ValueId count) {
        position_ = is_indexed() ? b_.bitcast(Type::Ptr, b_.binary(Op::Add, index(), count))
                                 : b_.offset(position_, count, layout_->size);
    }

    // From 0.
    [[nodiscard]] ValueId index() const {
        const ValueId position = b_.bitcast(Type::I64, position_);
        if (is_indexed()) return position;
        const ValueId bytes = b_.binary(Op::Sub, position, b_.bitcast(Type::I64, header(1)));
        if (!std::has_single_bit(layout_->size)) return b_.binary_with(Op::SDiv, bytes, layout_->size);
        return b_.binary_with(Op::AShr, bytes, std::countr_zero(layout_->size));
    }

    [[nodiscard]] ValueId is_inside(ValueId index) const { return b_.binary(Op::ULt, index, header(0)); }

    [[nodiscard]] bool is_accessible() const {
        return emitter_.can_access(memory_element_type(type_), layout_->element_kind);
    }

    [[nodiscard]] Cell cell() const {
        const Access access{emitter_.unit.element_alias(type_)};
        Cell cell{memory_element_type(type_), layout_->element_kind, position_, 0, access, kNone, memory_};
        if (cell.kind == FieldKind::Union) {
            cell.base = b_.offset(header(1), index(), layout_->size, machine::kInBounds);
            cell.selector = b_.offset(b_.offset(header(1), header(0), layout_->size), index(), 1);
        }
        return cell;
    }

    void clear_references() const {
        const Cell element = cell();
        if (element.kind == FieldKind::Reference) b_.store(position_, 0, b_.constant(Type::Ref, 0), element.access);
        if (element.kind != FieldKind::Inline) return;
        for (const uint32_t offset : layout_->pointer_offsets()) {
            b_.store(position_, offset, b_.constant(Type::Ref, 0), element.access);
        }
    }

private:
    Reference(Emitter& emitter, DataType* type)
        : emitter_(emitter), b_(emitter.b), type_(type), layout_(type->layout) {}

    [[nodiscard]] bool is_indexed() const { return memory_is_indexed(layout_); }
    // The length, or the address of the elements.
    [[nodiscard]] ValueId header(size_t field) const {
        return emitter_.only_leaf(emitter_.get_field(emitter_.boxed(type_, memory_), field, false));
    }

    Emitter& emitter_;
    machine::Builder& b_;
    DataType* type_;
    const Layout* layout_;
    ValueId position_ = kNone;
    ValueId memory_ = kNone;
};

// `wanted` is the argument that says whether to check.
template <class Test>
void check_bounds(Emitter& emitter, const BuiltinCall& call, const Datum& wanted, Test is_inside) {
    if (wanted.constant == core.false_value) return;
    machine::Builder& b = emitter.b;
    check(emitter, b.binary(Op::Or, is_inside(), b.negation(emitter.only_leaf(wanted))), call);
}

// A memory of plain bits whose header lies in the frame. `spare` grows by doubling, as the lengths may rise steadily.
ValueId temporary_memory(Emitter& emitter, DataType* type, ValueId length, machine::VariableId spare) {
    machine::Builder& b = emitter.b;
    const ValueId local = emitter.stack_object(type, sizeof(Memory) + ssa::kStackBufferBytes);
    const machine::VariableId data = b.new_variable(Type::Ptr);
    const machine::VariableId capacity = b.new_variable(Type::I64);
    b.set(data, b.offset(local, sizeof(Memory)));
    b.when(b.binary(Op::ULt, b.int64(static_cast<int64_t>(ssa::kStackBufferBytes / type->layout->size)), length), [&] {
        b.set(capacity, b.int64(0));
        b.when(b.negation(emitter.is_null(b.get(spare))),
               [&] { b.set(capacity, b.load(Type::I64, b.get(spare), offsetof(Memory, length), {kImmutableAlias})); });
        b.rarely(b.binary(Op::ULt, b.get(capacity), length), [&] {
            const ValueId doubled = b.binary_with(Op::Mul, b.get(capacity), 2);
            const ValueId wanted = b.select(b.binary(Op::ULt, length, doubled), doubled, length);
            b.set(spare, emitter.call(Runtime::MemoryNew, {emitter.reference_to(type), wanted}, sizeof(Memory)));
        });
        b.set(data, b.load(Type::Ptr, b.get(spare), offsetof(Memory, data), {kImmutableAlias}));
    });
    b.store(local, offsetof(Memory, data), b.get(data), {kImmutableAlias});
    b.store(local, offsetof(Memory, owner), b.get(spare), {kImmutableAlias});
    return local;
}

Result memory_new(Emitter& emitter, const BuiltinCall& call) {
    const Datum& length = call.arguments[1];
    DataType* type = call.arguments[0].constant ? plain_memory_type(call.arguments[0].constant) : nullptr;
    if (type == nullptr || !length.has_type(core.int64_type)) return std::nullopt;
    machine::Builder& b = emitter.b;
    const Layout* layout = type->layout;
    const int64_t count = length.constant != nullptr ? unbox<int64_t>(length.constant) : -1;
    const size_t element_size = layout->size + (layout->element_kind == FieldKind::Union ? 1 : 0);
    const size_t bytes = static_cast<size_t>(count) * element_size;
    const size_t payload = sizeof(Memory) + bytes;
    const bool is_small =
        count >= 0 && count <= UINT16_MAX &&
        (call.on_stack ? bytes <= ssa::kLargestStackMemory : gc::cell_size(payload) <= gc::kMaxInlineCell);

    ValueId memory = kNone;
    if (is_small) {
        memory = call.on_stack ? emitter.stack_object(type, payload) : emitter.allocate(type, payload);
        const ValueId data = b.offset(memory, sizeof(Memory));
        b.store(memory, offsetof(Memory, data), data, {kImmutableAlias});
        if (call.on_stack) b.store(memory, offsetof(Memory, owner), b.constant(Type::Ref, 0), {kImmutableAlias});
        if (call.on_stack && (layout->element_kind != FieldKind::Inline || layout->pointer_count != 0)) {
            b.zero(data, static_cast<int64_t>(bytes));
        }
    } else if (call.on_stack) {
        memory = temporary_memory(emitter, type, emitter.only_leaf(length), call.spare_buffer);
    } else {
        memory =
            emitter.call(Runtime::MemoryNew, {emitter.reference_to(type), emitter.only_leaf(length)}, sizeof(Memory));
    }
    // Where the runtime has set it, this still tells the backend what the length is.
    b.store(memory, offsetof(Memory, length), emitter.only_leaf(length), {kImmutableAlias});
    return emitter.boxed(type, memory);
}

Result reference_new(Emitter& emitter, const BuiltinCall& call) {
    const Data arguments = call.arguments;
    if (arguments.size() == 1 && !as_instance_of(arguments[0].shape->type, core.memory_name)) return std::nullopt;
    if (arguments.size() > 1 && !arguments[1].has_type(core.int64_type)) return std::nullopt;
    if (arguments.size() > 2 && !arguments[2].has_type(core.bool_type)) return std::nullopt;
    auto reference = Reference::of(emitter, arguments[0]);
    if (!reference) return std::nullopt;
    if (arguments.size() > 1) {
        machine::Builder& b = emitter.b;
        const ValueId step = b.binary_with(Op::Sub, emitter.only_leaf(arguments[1]), 1);
        check_bounds(emitter, call, arguments.size() > 2 ? arguments[2] : emitter.constant(core.true_value),
                     [&] { return reference->is_inside(b.binary(Op::Add, reference->index(), step)); });
        reference->advance(step);
    }
    return reference->datum();
}

// Reading, writing or testing an element: the last two arguments are the order and whether to check bounds.
Result element_access(Emitter& emitter, const BuiltinCall& call, const Reference& reference) {
    const Data arguments = call.arguments;
    if (arguments[arguments.size() - 2].constant != "not_atomic"_sym || !arguments.back().has_type(core.bool_type) ||
        !reference.is_accessible()) {
        return std::nullopt;
    }
    if (call.id == BuiltinId::MemoryRefIsAssigned) {
        if (arguments.back().constant != core.false_value) return std::nullopt;
        return emitter.truth(emitter.is_defined(reference.cell()));
    }
    check_bounds(emitter, call, arguments.back(), [&] { return reference.is_inside(reference.index()); });
    const Cell cell = reference.cell();
    // Elements outside the heap may be freed with their memory. An optimizing backend sees to that after its passes.
    if (!emitter.unit.policy().is_optimizing) emitter.b.keep_alive(reference.memory());
    if (call.id == BuiltinId::MemoryRefGet) return emitter.load(cell, true);
    check(emitter, emitter.isa(arguments[1], cell.type), call);
    emitter.store(cell, arguments[1]);
    return arguments[1];
}

Result memory_copy(Emitter& emitter, const BuiltinCall& call, const Reference& destination) {
    const Data arguments = call.arguments;
    if (arguments[1].shape != arguments[0].shape || !arguments[2].has_type(core.int64_type)) return std::nullopt;
    const Parts source = emitter.leaves(arguments[1]);
    const ValueId count = emitter.only_leaf(arguments[2]);
    const Layout* layout = destination.memory_type()->layout;
    if (layout->element_kind == FieldKind::Inline && layout->pointer_count == 0 && layout->size != 0) {
        emitter.call(Runtime::MoveBytes,
                     {destination.position(), source[0], emitter.b.binary_with(Op::Mul, count, layout->size)});
        // Elements outside the heap may be freed with their memory.
        emitter.b.keep_alive(destination.memory());
        emitter.b.keep_alive(source[1]);
    } else {
        emitter.call(Runtime::MemoryCopy, {destination.position(), destination.memory(), source[0], source[1], count});
    }
    return emitter.constant(core.nothing);
}

}  // namespace

std::optional<Datum> lower_memory_builtin(Emitter& emitter, const BuiltinCall& call) {
    if (call.id == BuiltinId::MemoryNew) return memory_new(emitter, call);
    if (call.id == BuiltinId::MemoryRefNew) return reference_new(emitter, call);
    if (call.id < BuiltinId::MemoryRefOffset || call.id > BuiltinId::MemoryUnset) return std::nullopt;
    if (!as_instance_of(call.arguments[0].shape->type, core.memory_ref_name)) return std::nullopt;
    const auto reference = Reference::of(emitter, call.arguments[0]);
    if (!reference) return std::nullopt;
    switch (call.id) {
        case BuiltinId::MemoryRefOffset: return emitter.integer(emitter.b.binary_with(Op::Add, reference->index(), 1));
        case BuiltinId::MemoryCopy: return memory_copy(emitter, call, *reference);
        case BuiltinId::MemoryUnset: reference->clear_references(); return emitter.constant(core.nothing);
        default: return element_access(emitter, call, *reference);
    }
}

}  // namespace juliet::codegen
