// Where the fields and the elements of concrete types lie. Fields are placed as a C compiler places them.
#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/types/internal.h"
#include "support/hash.h"

namespace juliet {

using namespace types;

namespace {

constexpr Storage kReferenceStorage{FieldKind::Reference, sizeof(Value), alignof(Value)};
constexpr size_t kMaxUnionMembers = 127;
constexpr size_t kMaxObjectSize = size_t{64} << 20;

bool may_be_inline(Value type) { return is_concrete(type) && static_cast<DataType*>(type)->name->may_inline; }

// The layout of a type whose values are stored inline, or null.
const Layout* inline_layout(Value type) {
    if (type_parameter_of(type) == core.bottom) type = core.bottom_type;
    if (!may_be_inline(type)) return nullptr;
    const auto* data = static_cast<DataType*>(type);
    const Layout* layout = data->layout;
    if (layout == nullptr || layout->kind != LayoutKind::Fields) return nullptr;
    // A null first reference could not tell an undefined value from one with an undefined field.
    return layout->pointer_count > 0 && data->name->n_uninitialized > 0 ? nullptr : layout;
}

// Computes the layouts on which the storage of `type` depends.
bool prepare_storage(Value type) {
    ValueList members;
    append_union_members(type, members);
    if (!std::ranges::all_of(members, may_be_inline)) return true;
    return std::ranges::all_of(members, [](Value member) {
        auto* data = static_cast<DataType*>(member);
        return data->has(kLayoutUnderWay) || try_compute_layout(data);
    });
}

// Whether a field declared so is a reference whatever the parameters are. Its type is then not instantiated, which
// for a type such as `Nest{T}` with a field `Nest{Vector{T}}` would never end.
bool is_always_reference(Value declared) {
    if (auto* both = as<UnionType>(declared)) return is_always_reference(both->a) || is_always_reference(both->b);
    auto* data = as<DataType>(unwrap_union_all(declared));
    return data != nullptr && !data->name->may_inline && data->name != core.type_name && data->name != core.tuple_name;
}

// A type that is stored as `declared` is, but does not mention other instances of `owner`. For `E{T}` with a field
// `Tuple{E{Tuple{T}}}`, each of those would need the next for its layout. None of them is ever stored inline here.
Value without_recursion(Value declared, const DataType* owner) {
    if (declared == owner || !has_free_type_vars(declared)) return declared;
    check_stack();
    if (auto* all = as<UnionAll>(declared)) {
        return without_recursion(all->body, owner) == all->body ? declared : core.any_type;
    }
    if (auto* vararg = as<Vararg>(declared)) {
        Value element = without_recursion(vararg_element(vararg), owner);
        return element == vararg_element(vararg) ? declared : make_vararg(element, vararg->count);
    }
    ValueList parts;
    auto* data = as<DataType>(declared);
    if (is<UnionType>(declared)) append_union_members(declared, parts);
    if (data != nullptr && data->name == owner->name) return core.string_type;
    for (Value parameter : data != nullptr ? data->parameters->values() : Values()) parts.push(parameter);
    bool changed = false;
    for (Value& part : parts) {
        Value original = std::exchange(part, without_recursion(part, owner));
        changed = changed || part != original;
    }
    if (!changed) return declared;
    if (data == nullptr) {
        Value members = make_union(parts.values());
        return union_member_count(members) == parts.size() ? members : declared;
    }
    if (data->name->is_abstract) return core.any_type;
    if (is_always_reference(data)) return core.string_type;
    Value similar = instantiate(data->name, parts.values(), OnInvalid::ReturnNull);
    return similar != nullptr ? similar : declared;
}

// The types that decide the storage of each field. False if the definition is incomplete.
bool collect_stored_types(DataType* type, ValueList& stored) {
    if (type->name == core.tuple_name || type->name == core.named_tuple_name) {
        for (Value element : *field_types(type)) stored.push(element);
        return true;
    }
    const DataType* primary = primary_type(type->name);
    if (primary->cached_field_types == nullptr) return false;
    for (Value declared : *primary->cached_field_types) {
        stored.push(is_always_reference(declared)
                        ? core.any_type
                        : substitute_or_bottom(without_recursion(declared, primary), primary->parameters->values(),
                                               type->parameters->values()));
    }
    return true;
}

// What the processor cannot load and store in one step is boxed.
Storage atomic_storage(Storage plain) {
    if (plain.kind != FieldKind::Inline || plain.size > sizeof(Value)) return kReferenceStorage;
    if (plain.size == 0) return plain;
    return std::has_single_bit(plain.size) ? Storage{plain.kind, plain.size, plain.size} : kReferenceStorage;
}

bool is_atomic_field(const TypeName* name, size_t index) {
    return name->field_flags != nullptr && (name->field_flags->data()[index] & kAtomicField) != 0;
}

// Adds the references in a field or an element, and returns whether it has padding.
bool describe_slot(Value type, Storage storage, uint32_t offset, std::vector<uint32_t>& pointers) {
    if (storage.kind == FieldKind::Union) return true;
    if (storage.kind == FieldKind::Reference) {
        pointers.push_back(offset);
        return false;
    }
    const Layout* inner = inline_layout(type);
    for (const uint32_t pointer : inner->pointer_offsets()) pointers.push_back(offset + pointer);
    return inner->has_padding || inner->size != storage.size;
}

Layout* make_layout(LayoutKind kind, std::span<const FieldLayout> fields, std::span<const uint32_t> pointers) {
    Layout* layout =
        allocate_layout(kind, static_cast<uint32_t>(fields.size()), static_cast<uint32_t>(pointers.size()));
    std::ranges::copy(fields, layout->fields().begin());
    std::ranges::copy(pointers, layout->pointer_offsets().begin());
    return layout;
}

bool compute_memory_layout(DataType* type) {
    Value element = type->parameter(1);
    if (!prepare_storage(element)) return false;
    Storage storage = storage_of(element);
    if (type->parameter(0) == "atomic"_sym) storage = atomic_storage(storage);
    std::vector<uint32_t> pointers;
    const bool has_padding = describe_slot(element, storage, 0, pointers);
    const FieldLayout fields[] = {{0, sizeof(int64_t), FieldKind::Inline, {}},
                                  {sizeof(int64_t), sizeof(char*), FieldKind::Inline, {}}};
    Layout* layout = make_layout(LayoutKind::Memory, fields, pointers);
    layout->size = static_cast<uint32_t>(align_up(storage.size, storage.alignment));
    layout->alignment = static_cast<uint16_t>(storage.alignment);
    layout->element_kind = storage.kind;
    layout->has_padding = has_padding;
    gc::store(type, type->layout, layout);
    return true;
}

bool compute_struct_layout(DataType* type) {
    ValueList stored;
    if (!collect_stored_types(type, stored) || !std::ranges::all_of(stored, prepare_storage)) return false;

    std::vector<FieldLayout> fields;
    std::vector<uint32_t> pointers;
    size_t size = 0;
    uint32_t alignment = 1;
    bool has_padding = false;
    bool is_bits = !type->name->is_mutable;
    for (size_t i = 0; i < stored.size(); ++i) {
        Storage storage = storage_of(stored[i]);
        if (is_atomic_field(type->name, i)) storage = atomic_storage(storage);
        const auto offset = static_cast<uint32_t>(align_up(size, storage.alignment));
        has_padding = describe_slot(stored[i], storage, offset, pointers) || has_padding || offset != size;
        is_bits = is_bits && storage.kind == FieldKind::Inline && static_cast<DataType*>(stored[i])->has(kIsBits);
        const uint32_t field_size = storage.size + (storage.kind == FieldKind::Union ? 1 : 0);
        fields.push_back({offset, field_size, storage.kind, {}});
        size = size_t{offset} + field_size;
        alignment = std::max(alignment, storage.alignment);
        if (size > kMaxObjectSize) {
            throw_error("type " + std::string(type->name->name->view()) + " is too large: its fields take more than " +
                        std::to_string(kMaxObjectSize >> 20) + " MiB");
        }
    }
    Layout* layout = make_layout(LayoutKind::Fields, fields, pointers);
    layout->size = static_cast<uint32_t>(align_up(size, alignment));
    layout->alignment = static_cast<uint16_t>(alignment);
    layout->has_padding = has_padding || layout->size != size;
    if (is_bits) type->flags |= kIsBits;
    gc::store(type, type->layout, layout);
    if (size == 0 && !type->name->is_mutable && type->instance == nullptr) {
        gc::store(type, type->instance, gc::allocate(0, type));
    }
    return true;
}

// Marks a type while its layout is computed, so that a field that leads back to it becomes a reference.
class LayoutUnderWay {
public:
    explicit LayoutUnderWay(DataType* type) : type_(type) { type->flags |= kLayoutUnderWay; }
    ~LayoutUnderWay() { type_->flags &= ~kLayoutUnderWay; }
    LayoutUnderWay(const LayoutUnderWay&) = delete;
    LayoutUnderWay& operator=(const LayoutUnderWay&) = delete;

private:
    DataType* type_;
};

}  // namespace

bool types::try_compute_layout(DataType* type) {
    if (type->layout != nullptr) return true;
    if (type->name->is_primitive) {
        type->flags |= kIsBits;
        gc::store(type, type->layout, primary_type(type->name)->layout);
        return true;
    }
    check_stack();
    const LayoutUnderWay under_way(type);
    return type->name == core.memory_name ? compute_memory_layout(type) : compute_struct_layout(type);
}

Storage storage_of(Value type) {
    if (!is<UnionType>(type)) {
        const Layout* layout = inline_layout(type);
        if (layout == nullptr) return kReferenceStorage;
        const uint32_t alignment = std::max<uint32_t>(layout->alignment, 1);
        return {FieldKind::Inline, static_cast<uint32_t>(align_up(layout->size, alignment)), alignment};
    }
    ValueList members;
    append_union_members(type, members);
    if (members.size() > kMaxUnionMembers) return kReferenceStorage;
    Storage storage{FieldKind::Union, 0, 1};
    for (Value member : members) {
        const Layout* layout = is_concrete(member) ? inline_layout(member) : nullptr;
        if (layout == nullptr || layout->pointer_count > 0) return kReferenceStorage;
        storage.size = std::max(storage.size, layout->size);
        storage.alignment = std::max<uint32_t>(storage.alignment, layout->alignment);
    }
    return storage;
}

Layout* allocate_layout(LayoutKind kind, uint32_t field_count, uint32_t pointer_count) {
    const size_t trailing = field_count * sizeof(FieldLayout) + pointer_count * sizeof(uint32_t);
    auto* layout = static_cast<Layout*>(gc::allocate(sizeof(Layout) + trailing + 1, core.layout_type));
    layout->trailing_bytes = static_cast<int64_t>(trailing);
    layout->kind = kind;
    layout->field_count = field_count;
    layout->pointer_count = pointer_count;
    layout->alignment = 1;
    return layout;
}

}  // namespace juliet
