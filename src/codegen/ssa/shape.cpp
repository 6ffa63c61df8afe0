#include "codegen/ssa/shape.h"

#include <algorithm>

namespace juliet::codegen {
namespace {

constexpr size_t kMostLeaves = 24;
constexpr size_t kMostMembers = 6;
constexpr uint32_t kMostUnboxedBytes = 4096;  // keeps frames far smaller than the reserve below the stack limit

// `Void` if no scalar has the size.
Type scalar_type(const DataType* primitive) {
    if (primitive == core.float64_type) return Type::F64;
    if (primitive == core.float32_type) return Type::F32;
    if (primitive->name == core.pointer_name) return Type::Ptr;
    for (const Type type : {Type::I64, Type::I8, Type::I16, Type::I32, Type::I128}) {
        if (machine::size_of(type) == primitive->layout->size) return type;
    }
    return Type::Void;
}

// Whether `type` is the only object that is equal to it, so that `Type{type}` has one value.
bool is_unique_type(Value type) {
    if (type == core.bottom || is_concrete(type)) return true;
    if (!is_type(type) || has_free_type_vars(type)) return false;
    const auto* data = as<DataType>(unwrap_union_all(type));
    if (data == nullptr) return false;
    return data->name->wrapper == type || (data == type && data->name != core.tuple_name);
}

}  // namespace

const Shape& Shapes::of(Value type) {
    const auto [entry, is_new] = shapes_.try_emplace(type);
    Shape& shape = entry->second;
    if (!is_new) return shape;
    types_.push_back(type);
    shape.type = type;
    if (const DataType* kind = as_instance_of(type, core.type_name); kind && is_unique_type(kind->parameter(0))) {
        shape.form = Form::Singleton;
        shape.instance = kind->parameter(0);
        shape.concrete = type_of(shape.instance);
    } else if (is_concrete(type)) {
        describe_concrete(shape, static_cast<DataType*>(type));
    } else if (is<UnionType>(type)) {
        describe_union(shape);
    }
    if (shape.form == Form::Boxed) shape.leaves = {{0, Type::Ref}};
    return shape;
}

void Shapes::describe_concrete(Shape& shape, DataType* type) {
    shape.concrete = type;
    if (type->instance != nullptr || type == core.bottom_type) {
        shape.form = Form::Singleton;
        shape.instance = type == core.bottom_type ? core.bottom : type->instance;
        return;
    }
    const Layout* layout = type->layout;
    if (layout == nullptr) return;
    switch (layout->kind) {
        case LayoutKind::Fields: shape.size = layout->size; break;
        case LayoutKind::Memory: shape.size = sizeof(Memory); return;
        default: shape.size = sizeof(int64_t); return;
    }
    if (type->name->is_mutable || layout->size > kMostUnboxedBytes || storage_of(type).kind != FieldKind::Inline)
        return;
    shape.form = add_leaves(shape.leaves, type, 0) ? Form::Scalars : Form::Bytes;
    if (shape.form == Form::Bytes) shape.leaves.clear();
    shape.alignment = std::clamp<uint32_t>(layout->alignment, 8, 16);
}

bool Shapes::add_leaves(std::vector<Leaf>& leaves, DataType* type, uint32_t offset) {
    if (type->name->is_primitive) {
        leaves.push_back({offset, scalar_type(type), type == core.bool_type});
        return leaves.back().type != Type::Void;
    }
    const auto fields = type->layout->fields();
    for (size_t i = 0; i < fields.size(); ++i) {
        if (fields[i].kind == FieldKind::Union) return false;
        if (fields[i].kind == FieldKind::Reference) {
            leaves.push_back({offset + fields[i].offset, Type::Ref});
        } else if (fields[i].size != 0) {
            const Shape& field = of(field_types(type)->at(i));
            if (field.form != Form::Scalars) return false;
            for (Leaf leaf : field.leaves) {
                leaf.offset += offset + fields[i].offset;
                leaves.push_back(leaf);
            }
        }
        if (leaves.size() > kMostLeaves) return false;
    }
    return true;
}

// Splitting pays only if it saves a box. A struct with references is likely to come from a box and to go into one,
// since that is how fields of a union type hold it. A tuple is likely to be the result of `iterate`.
void Shapes::describe_union(Shape& shape) {
    const size_t count = union_member_count(shape.type);
    if (count > kMostMembers) return;
    std::vector<const Shape*> members;
    uint32_t size = 0;
    bool saves_a_box = false;
    for (size_t i = 0; i < count; ++i) {
        const Shape& member = of(union_member(shape.type, i));
        if ((member.concrete == nullptr && member.type != core.any_type) || member.form == Form::Bytes) return;
        if (member.form == Form::Scalars) {
            if (!member.concrete->has(kIsBits) && member.concrete->name != core.tuple_name) return;
            saves_a_box = true;
        }
        size = std::max<uint32_t>(size, member.form == Form::Scalars ? member.size : sizeof(Value));
        members.push_back(&member);
    }
    if (!saves_a_box && storage_of(shape.type).kind != FieldKind::Union) return;
    shape.form = Form::Union;
    shape.members = std::move(members);
    shape.size = size;
}

}  // namespace juliet::codegen
