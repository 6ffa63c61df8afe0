// `===` and `objectid`. Immutable values, strings, simple vectors and types are compared by content.
#include "runtime/lasting_identity.h"
#include "runtime/module.h"
#include "runtime/task.h"
#include "runtime/types.h"
#include "support/hash.h"

namespace juliet {
namespace {

bool references_egal(const Object* a, const Object* b) {
    return a == b || (a != nullptr && b != nullptr && egal(a, b));
}

const Object* reference_at(const char* bytes) { return *reinterpret_cast<const Value*>(bytes); }

DataType* selected_member(Value union_type, const char* field_bytes, const FieldLayout& field) {
    return static_cast<DataType*>(union_member(union_type, static_cast<uint8_t>(field_bytes[field.size - 1])));
}

bool is_plain_bytes(const Layout* layout) {
    return layout->field_count == 0 || (layout->pointer_count == 0 && !layout->has_padding);
}

bool fields_egal(DataType* type, const char* a, const char* b) {
    const Layout* layout = type->layout;
    if (is_plain_bytes(layout)) return std::memcmp(a, b, layout->size) == 0;
    check_stack();
    const SimpleVector* types = field_types(type);
    for (size_t i = 0; i < layout->field_count; ++i) {
        const FieldLayout& field = layout->fields()[i];
        const char* left = a + field.offset;
        const char* right = b + field.offset;
        bool same = false;
        switch (field.kind) {
            case FieldKind::Reference: same = references_egal(reference_at(left), reference_at(right)); break;
            case FieldKind::Inline: same = fields_egal(static_cast<DataType*>(types->at(i)), left, right); break;
            case FieldKind::Union:
                same = left[field.size - 1] == right[field.size - 1] &&
                       fields_egal(selected_member(types->at(i), left, field), left, right);
                break;
        }
        if (!same) return false;
    }
    return true;
}

uint64_t reference_id(const Object* value) { return value == nullptr ? 0 : object_id(value); }

uint64_t fields_id(DataType* type, const char* bytes) {
    const Layout* layout = type->layout;
    if (is_plain_bytes(layout)) return hash_mix(type->hash, hash_bytes({bytes, layout->size}));
    check_stack();
    const SimpleVector* types = field_types(type);
    uint64_t hash = type->hash;
    for (size_t i = 0; i < layout->field_count; ++i) {
        const FieldLayout& field = layout->fields()[i];
        const char* start = bytes + field.offset;
        if (field.kind == FieldKind::Reference) {
            hash = hash_mix(hash, reference_id(reference_at(start)));
        } else {
            DataType* member = field.kind == FieldKind::Union ? selected_member(types->at(i), start, field)
                                                              : static_cast<DataType*>(types->at(i));
            hash = hash_mix(hash, fields_id(member, start));
        }
    }
    return hash;
}

bool is_type_structure(const Object* value) {
    return is<DataType>(value) || is<UnionType>(value) || is<UnionAll>(value);
}

}  // namespace

bool egal_contents(const Object* a, const Object* b) {
    DataType* type = type_of(a);
    if (type == core.string_type) return static_cast<const String*>(a)->view() == static_cast<const String*>(b)->view();
    if (is_type_structure(a)) return types_egal(const_cast<Value>(a), const_cast<Value>(b));
    if (type == core.simple_vector_type) {
        const Values left = static_cast<const SimpleVector*>(a)->values();
        const Values right = static_cast<const SimpleVector*>(b)->values();
        if (left.size() != right.size()) return false;
        check_stack();
        for (size_t i = 0; i < left.size(); ++i) {
            if (!references_egal(left[i], right[i])) return false;
        }
        return true;
    }
    return type->name->is_mutable ? a == b : fields_egal(type, bytes_at(a), bytes_at(b));
}

uint64_t object_id(const Object* value) {
    DataType* type = type_of(value);
    if (type == core.symbol_type) return static_cast<const Symbol*>(value)->hash;
    if (type == core.string_type) return hash_bytes(static_cast<const String*>(value)->view());
    if (is_type_structure(value)) return hash_mix(type_hash(const_cast<Value>(value)), 1);
    if (type == core.module_type) return static_cast<const Module*>(value)->hash;
    if (type == core.type_name_type) return static_cast<const TypeName*>(value)->hash;
    if (type == core.simple_vector_type) {
        check_stack();
        uint64_t hash = type->hash;
        for (Value item : *static_cast<const SimpleVector*>(value)) hash = hash_mix(hash, reference_id(item));
        return hash;
    }
    return type->name->is_mutable ? identity_of(value) : fields_id(type, bytes_at(value));
}

}  // namespace juliet
