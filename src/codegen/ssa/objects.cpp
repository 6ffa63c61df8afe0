// Structs and their fields, and the cells that fields and elements lie in.
#include <algorithm>

#include "codegen/ssa/emitter.h"
#include "runtime/object.h"

namespace juliet::codegen {
namespace {

const Layout* layout_of_type(Value type) { return static_cast<DataType*>(type)->layout; }

bool may_be_undefined(const DataType* type, size_t index) {
    return index + static_cast<size_t>(type->name->n_uninitialized) >= type->layout->field_count;
}

bool is_atomic(const DataType* type, size_t index) {
    const String* flags = type->name->field_flags;
    return flags != nullptr && index < flags->view().size() && (flags->view()[index] & kAtomicField) != 0;
}

// The leaves of a field, as a range of those of its struct.
std::pair<size_t, size_t> leaf_range(const Shape& shape, const FieldLayout& field) {
    size_t first = 0;
    while (first < shape.leaves.size() && shape.leaves[first].offset < field.offset) ++first;
    size_t end = first;
    while (end < shape.leaves.size() && shape.leaves[end].offset < field.offset + field.size) ++end;
    return {first, end - first};
}

Cell member_cell(const Cell& cell, Value member) {
    return {member, FieldKind::Inline, cell.base, cell.offset, cell.access};
}

}  // namespace

// ---- Cells

Parts Emitter::load_leaves(const Shape& shape, ValueId base, int64_t offset, Access access) {
    Parts parts;
    for (const Leaf& leaf : shape.leaves) {
        const ValueId part = b.load(leaf.type, base, offset + leaf.offset, access);
        // Memory that was never written, or was written through a pointer, may hold any byte.
        const bool is_suspect = leaf.is_truth_value && access.alias != kImmutableAlias;
        parts.push_back(is_suspect ? b.binary_with(Op::And, part, 1) : part);
    }
    return parts;
}

void Emitter::store_leaves(const Shape& shape, const Parts& parts, ValueId base, int64_t offset, Access access) {
    for (size_t i = 0; i < parts.size(); ++i) b.store(base, offset + shape.leaves[i].offset, parts[i], access);
}

// Escape analysis counts on this for all small types: the runtime would get a box, which must not refer to a frame.
bool Emitter::can_access(Value type, FieldKind kind) {
    for (size_t i = 0; kind != FieldKind::Reference && i < union_member_count(type); ++i) {
        if (unit.shape(union_member(type, i)).form == Form::Boxed) return false;
    }
    return true;
}

ValueId Emitter::is_defined(const Cell& cell) {
    int64_t offset = cell.offset;
    if (cell.kind == FieldKind::Union) return b.truth(true);
    if (cell.kind == FieldKind::Inline) {
        const Layout* layout = layout_of_type(cell.type);
        if (layout->pointer_count == 0) return b.truth(true);
        offset += layout->pointer_offsets()[0];
    }
    return b.binary_with(Op::Ne, b.load(Type::Ref, cell.base, offset, cell.access), 0);
}

Datum Emitter::load(const Cell& cell, bool check_defined) {
    const Shape& shape = unit.shape(cell.type);
    if (cell.kind == FieldKind::Union) return load_union(cell);
    if (cell.kind == FieldKind::Reference) {
        Access access = cell.access;
        access.readable = shape.form == Form::Union ? 0 : shape.size;
        if (!check_defined) access.flags |= machine::kNonNull;
        const ValueId reference = b.load(Type::Ref, cell.base, cell.offset, access);
        if (check_defined) fail_if(is_null(reference), Runtime::ThrowUndefinedReference);
        return boxed(cell.type, reference);
    }
    if (shape.form == Form::Singleton) return constant(shape.instance);
    if (check_defined && !cell.is_constant && shape.form == Form::Scalars) {
        // What was loaded is checked, since another thread may be clearing or filling the cell.
        const Parts parts = load_leaves(shape, cell.base, cell.offset, cell.access);
        const auto pointers = layout_of_type(cell.type)->pointer_offsets();
        for (size_t i = 0; i < parts.size(); ++i) {
            if (std::ranges::find(pointers, shape.leaves[i].offset) == pointers.end()) continue;
            fail_if(is_null(parts[i]), Runtime::ThrowUndefinedReference);
        }
        return {.shape = &shape, .parts = parts};
    }
    if (check_defined) fail_if(b.negation(is_defined(cell)), Runtime::ThrowUndefinedReference);
    if (cell.is_constant && shape.leaves.size() != 1)
        return {.shape = &shape, .address = b.offset(cell.base, cell.offset)};
    if (shape.form == Form::Scalars) {
        return {.shape = &shape, .parts = load_leaves(shape, cell.base, cell.offset, cell.access)};
    }
    const ValueId copy = temporary(shape.size, shape.alignment);
    b.copy(copy, b.offset(cell.base, cell.offset), shape.size);
    return {.shape = &shape, .address = copy};
}

Datum Emitter::load_union(const Cell& cell) {
    const Shape& shape = unit.shape(cell.type);
    const ValueId selector = b.load(Type::I8, cell.selector, 0, cell.access);
    if (shape.form != Form::Union) {
        const Place result = new_place(shape);
        choose(
            union_member_count(cell.type), [&](size_t i) { return is_selected(selector, i); },
            [&](size_t i) { assign(result, load(member_cell(cell, union_member(cell.type, i)), false)); });
        return read(result);
    }
    // The cell has room for every member, so all are loaded and the selector says which one counts.
    Datum datum{.shape = &shape, .parts = {selector}};
    for (const Shape* each : datum.shape->members) {
        datum.parts.append(load_leaves(*each, cell.base, cell.offset, cell.access));
    }
    return datum;
}

void Emitter::store_union(const Cell& cell, const Datum& value) {
    const auto store_member = [&](const Datum& each) { store(member_cell(cell, each.shape->type), each); };
    if (unit.shape(cell.type).form != Form::Union) {
        choose(
            union_member_count(cell.type), [&](size_t i) { return isa(value, union_member(cell.type, i)); },
            [&](size_t i) {
                b.store(cell.selector, 0, b.constant(Type::I8, static_cast<int64_t>(i)), cell.access);
                store_member(narrow(value, union_member(cell.type, i)));
            });
        return;
    }
    const Place place = new_place(unit.shape(cell.type));
    assign(place, value);
    const Datum split = read(place);
    b.store(cell.selector, 0, split.parts[0], cell.access);
    if (value.shape->concrete == nullptr) {
        for_each_member(split, store_member);
    } else if (union_member_index(cell.type, value.shape->concrete) >= 0) {
        store_member(value);
    }
}

void Emitter::store(const Cell& cell, const Datum& value) {
    if (cell.kind == FieldKind::Union) {
        store_union(cell, value);
        return;
    }
    if (cell.kind == FieldKind::Reference) {
        const ValueId child = box(value);
        b.store(cell.base, cell.offset, child, cell.access);
        // An object of the image needs no barrier, and the constants of code that is compiled ahead will be such.
        const bool is_in_image =
            value.constant != nullptr && (!unit.policy().runs_here || (type_word(value.constant) & kImageBit) != 0);
        if (cell.parent != kNone && !is_in_image) write_barrier(cell.parent, b.offset(cell.base, cell.offset), child);
        return;
    }
    const Shape& shape = unit.shape(cell.type);
    if (shape.form == Form::Singleton) return;
    const Datum exact = narrow(value, cell.type);
    if (shape.form == Form::Scalars) {
        store_leaves(shape, leaves(exact), cell.base, cell.offset, cell.access);
    } else {
        b.copy(b.offset(cell.base, cell.offset), address_of(exact), shape.size);
    }
    if (cell.parent != kNone && layout_of_type(cell.type)->pointer_count != 0) {
        range_barrier(cell.parent, b.offset(cell.base, cell.offset), b.int64(shape.size));
    }
}

// ---- Fields

Cell Emitter::field_cell(const Datum& object, size_t index) {
    DataType* type = object.shape->concrete;
    Value declared = field_types(type)->at(index);
    if (type->layout->kind == LayoutKind::Memory) {
        const auto offset = static_cast<int64_t>(index == 0 ? offsetof(Memory, length) : offsetof(Memory, data));
        Access access{kImmutableAlias, makes_memory ? uint16_t{0} : uint16_t{machine::kInvariant}};
        if (index == 0) access.flags |= machine::kLength;
        return {declared, FieldKind::Inline, box(object), offset, access};
    }
    const FieldLayout& field = type->layout->fields()[index];
    const ValueId base =
        object.shape->is_unboxed_struct() || object.address != kNone ? address_of(object) : box(object);
    Cell cell{declared, field.kind, base, field.offset, {unit.field_alias(type, index)}};
    if (field.kind == FieldKind::Union) cell.selector = b.offset(base, field.offset + field.size - 1);
    if (type->name == core.array_name && index == 1) cell.access.flags |= machine::kLength;
    if (is_atomic(type, index) && field.size <= sizeof(Value)) cell.access.flags |= machine::kAtomic;
    cell.is_constant = !type->name->is_mutable;
    return cell;
}

Datum Emitter::field_of_parts(const Datum& object, size_t index, bool check_defined) {
    DataType* type = object.shape->concrete;
    const FieldLayout& field = type->layout->fields()[index];
    Value declared = field_types(type)->at(index);
    if (field.size == 0) return boxed(declared, kNone);
    if (check_defined) fail_if(b.negation(is_field_defined(object, index)), Runtime::ThrowUndefinedReference);
    const auto [first, count] = leaf_range(*object.shape, field);
    if (field.kind == FieldKind::Reference) return boxed(declared, object.parts[first]);
    return {.shape = &unit.shape(declared), .parts = Parts(std::span(object.parts.data() + first, count))};
}

Datum Emitter::get_field(const Datum& object, size_t index, bool check_defined) {
    DataType* type = object.shape->concrete;
    Value declared = field_types(type)->at(index);
    if (object.is_undefined()) return undefined(declared);
    if (type->layout->kind == LayoutKind::Memory) return load(field_cell(object, index), false);
    const FieldKind kind = type->layout->fields()[index].kind;
    if (object.constant != nullptr && !type->name->is_mutable && type->name != core.memory_ref_name) {
        if (Value field = juliet::get_field(object.constant, index)) return constant(field);
    }
    check_defined = check_defined && may_be_undefined(type, index);
    if (!object.parts.empty()) return field_of_parts(object, index, check_defined);
    if (can_access(declared, kind)) return load(field_cell(object, index), check_defined);
    const ValueId field = call(Runtime::GetField, {box(object), b.int64(static_cast<int64_t>(index))});
    if (check_defined) fail_if(is_null(field), Runtime::ThrowUndefinedReference);
    return boxed(declared, field);
}

ValueId Emitter::is_field_defined(const Datum& object, size_t index) {
    const DataType* type = object.shape->concrete;
    if (type->layout->kind == LayoutKind::Memory || !may_be_undefined(type, index)) return b.truth(true);
    if (object.parts.empty()) return is_defined(field_cell(object, index));
    const auto [first, count] = leaf_range(*object.shape, type->layout->fields()[index]);
    for (size_t i = first; i < first + count; ++i) {
        if (object.shape->leaves[i].type == Type::Ref) return b.binary_with(Op::Ne, object.parts[i], 0);
    }
    return b.truth(true);
}

void Emitter::set_field(const Datum& object, size_t index, const Datum& value) {
    Cell cell = field_cell(object, index);
    if (!can_access(cell.type, cell.kind)) {
        call(Runtime::SetField, {cell.base, b.int64(static_cast<int64_t>(index)), box(value)});
        return;
    }
    cell.parent = cell.base;
    store(cell, value);
}

// ---- Construction

void Emitter::store_fields(const Datum& object, Data fields) {
    for (size_t i = 0; i < fields.size(); ++i) {
        Cell cell = field_cell(object, i);
        cell.access.flags = 0;
        store(cell, fields[i]);
    }
}

Datum Emitter::construct(DataType* type, Data fields, bool on_stack) {
    const Shape& shape = unit.shape(type);
    if (shape.form == Form::Singleton) return constant(shape.instance);
    const auto layouts = type->layout->fields();
    const SimpleVector* declared = field_types(type);

    // All boxes come first, so that no safepoint lies between the allocation and the stores, which need no barrier.
    std::vector<Datum> prepared;
    bool is_accessible = true;
    for (size_t i = 0; i < fields.size(); ++i) {
        is_accessible = is_accessible && can_access(declared->at(i), layouts[i].kind);
        prepared.push_back(layouts[i].kind == FieldKind::Reference
                               ? Datum{.shape = &unit.shape(core.any_type), .box = box(fields[i])}
                               : narrow(fields[i], declared->at(i)));
    }
    if (!is_accessible) {
        prepared.insert(prepared.begin(), constant(type));
        return narrow(call_builtin(BuiltinId::New, prepared), type);
    }

    Datum object{.shape = &shape};
    if (shape.form == Form::Scalars) {
        for (size_t i = 0; i < prepared.size(); ++i) {
            if (layouts[i].kind == FieldKind::Reference) {
                object.parts.push_back(prepared[i].box);
            } else if (layouts[i].size != 0) {
                object.parts.append(leaves(prepared[i]));
            }
        }
        while (object.parts.size() < shape.leaves.size()) {
            object.parts.push_back(b.constant(shape.leaves[object.parts.size()].type, 0));
        }
        return object;
    }
    const uint32_t size = type->layout->size;
    if (shape.form == Form::Bytes) {
        object.address = temporary(size, shape.alignment);
    } else {
        object.box = on_stack ? stack_object(type, size) : allocate(type, size);
    }
    if ((shape.form == Form::Bytes || on_stack) && fields.size() < layouts.size()) {
        b.zero(shape.form == Form::Bytes ? object.address : object.box, size);
    }
    store_fields(object, prepared);
    return object;
}

}  // namespace juliet::codegen
