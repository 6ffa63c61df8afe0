#include "wasm/heap_image.h"

#include <algorithm>
#include <bit>
#include <map>

#include "runtime/lasting_identity.h"
#include "runtime/method.h"
#include "runtime/object.h"
#include "runtime/types.h"
#include "support/hash.h"

namespace juliet::wasm {
namespace {

constexpr uint32_t kWord = sizeof(Value);
constexpr uintptr_t kLowestAddress = 4096;  // a smaller `Ptr` is a marker

// NOLINTBEGIN(misc-redundant-expression)
static_assert(offsetof(TypeName, field_names) == 24 && offsetof(TypeName, is_mutable) == 85 &&
                  offsetof(DataType, cached_field_types) == 32 && offsetof(DataType, hash) == 48 &&
                  sizeof(Memory) == 24,
              "wasm/guest/guest.h mirrors these");
// NOLINTEND(misc-redundant-expression)

size_t element_bytes(const Memory* memory) {
    const Layout* layout = layout_of(memory);
    return static_cast<size_t>(memory->length) * (layout->size + (layout->element_kind == FieldKind::Union ? 1 : 0));
}

size_t payload_size(Value object) {
    const Layout* layout = layout_of(object);
    switch (layout->kind) {
        case LayoutKind::Bytes: return layout->size + unbox<size_t>(object) + 1;
        case LayoutKind::References: return kWord * (1 + unbox<size_t>(object));
        case LayoutKind::Memory: return sizeof(Memory) + element_bytes(static_cast<Memory*>(object));
        default: return layout->size;
    }
}

// Whether the reference at this offset of the runtime's own objects is of use in a module.
bool is_kept(const DataType* type, size_t offset) {
    if (type == core.type_name_type) return offset <= offsetof(TypeName, wrapper);
    if (type == core.module_type) return offset <= offsetof(Module, parent);
    if (type == core.binding_type) return offset == offsetof(Binding, value);
    if (type == core.method_type) return offset == offsetof(Method, name);
    return type != core.task_type && type != core.method_instance_type && type != core.code_instance_type &&
           type != core.code_info_type;
}

// The number of words, then for each a byte that says which of its bytes are not zero, and those.
std::vector<uint8_t> pack(std::span<const uint8_t> bytes) {
    std::vector<uint8_t> packed;
    size_t count = bytes.size() / kWord;
    for (; count >= 0x80; count >>= 7) packed.push_back(static_cast<uint8_t>(count | 0x80));
    packed.push_back(static_cast<uint8_t>(count));
    for (size_t start = 0; start < bytes.size(); start += kWord) {
        const size_t mask = packed.size();
        packed.push_back(0);
        for (size_t i = 0; i < kWord; ++i) {
            if (bytes[start + i] == 0) continue;
            packed[mask] |= 1U << i;
            packed.push_back(bytes[start + i]);
        }
    }
    return packed;
}

}  // namespace

gc::Vector<Value> runtime_roots() {
#define JULIET_VALUE(name, value) value,
    return {JULIET_WASM_ROOTS(JULIET_VALUE)};
#undef JULIET_VALUE
}

HeapImage::HeapImage() {
    reserve(sizeof(ImageHeader));
    size_t index = 0;
    for (Value root : runtime_roots()) {
        const uint32_t address = address_of(root);
        at<ImageHeader>(kImageAddress).roots[index++] = address;
    }
}

uint32_t HeapImage::reserve(size_t size) {
    const uint32_t address = end();
    bytes_.resize(bytes_.size() + align_up(size, kWord));
    return address;
}

// The runtime compares types, and their parameters, by address.
Value HeapImage::canonical(Value object) {
    const bool is_value = is_type(object) || is_tuple(object) || type_of(object)->has(kIsBits);
    if (!is_value || addresses_.contains(object)) return object;
    const uint64_t hash = is_type(object) ? type_hash(object) : object_id(object);
    for (auto [entry, last] = immutables_.equal_range(hash); entry != last; ++entry) {
        if (egal(entry->second, object)) return entry->second;
    }
    return immutables_.emplace(hash, object)->second;
}

uint32_t HeapImage::place(Value object) {
    object = canonical(object);
    const auto [entry, is_new] = addresses_.try_emplace(object);
    if (is_new) {
        objects_.push_back(object);
        entry->second = reserve(kWord + payload_size(object)) + kWord;
    }
    return entry->second;
}

uint32_t HeapImage::address_of(Value object) {
    const uint32_t address = place(object);
    for (; written_ < objects_.size(); ++written_) write_object(objects_[written_]);
    return address;
}

void HeapImage::write_reference(uint32_t address, Value target) {
    const uint32_t placed = target != nullptr ? place(target) : 0;
    at<uint64_t>(address) = placed;
}

// Mends a copy of the fields at `source`.
void HeapImage::write_fields(DataType* type, const char* source, uint32_t address) {
    if (type->name == core.pointer_name && at<uint64_t>(address) + 1 > kLowestAddress) at<uint64_t>(address) = 0;
    if (type->name == core.memory_ref_name) {
        const auto& ref = *reinterpret_cast<const MemoryRef*>(source);
        write_reference(address + offsetof(MemoryRef, memory), ref.memory);
        if (ref.memory == nullptr || memory_is_indexed(layout_of(ref.memory))) return;
        const size_t distance = ref.position - reinterpret_cast<uintptr_t>(ref.memory->data);
        at<uint64_t>(address) = at<uint64_t>(address + offsetof(MemoryRef, memory)) + sizeof(Memory) + distance;
        return;
    }
    for (size_t i = 0; i < type->layout->field_count; ++i) {
        const FieldLayout& field = type->layout->fields()[i];
        if (field.kind == FieldKind::Inline)
            write_fields(static_cast<DataType*>(field_types(type)->at(i)), source + field.offset,
                         address + field.offset);
        if (field.kind == FieldKind::Reference)
            write_reference(address + field.offset, is_kept(type, field.offset)
                                                        ? *reinterpret_cast<const Value*>(source + field.offset)
                                                        : nullptr);
    }
}

void HeapImage::write_object(Value object) {
    const uint32_t address = addresses_[object];
    DataType* type = type_of(object);
    const Layout* layout = type->layout;
    write_reference(address - kWord, type);
    if (layout->kind == LayoutKind::Memory) {
        const auto* memory = static_cast<Memory*>(object);
        const uint32_t elements = address + sizeof(Memory);
        at<int64_t>(address) = memory->length;
        at<uint64_t>(address + offsetof(Memory, data)) = elements;
        std::copy_n(memory->data, element_bytes(memory), bytes_.data() + (elements - kImageAddress));
        for (size_t start = 0; layout->element_kind != FieldKind::Union && start < element_bytes(memory);
             start += layout->size) {
            if (layout->element_kind == FieldKind::Reference) {
                write_reference(elements + start, *reinterpret_cast<Value*>(memory->data + start));
            } else {
                write_fields(static_cast<DataType*>(memory_element_type(type)), memory->data + start, elements + start);
            }
        }
        return;
    }
    if (layout->kind == LayoutKind::Task) return;
    std::copy_n(bytes_at(object), payload_size(object), bytes_.data() + (address - kImageAddress));
    if (auto* data = as<DataType>(object)) {
        const bool has_values = data->has(kConcrete);
        write_reference(address + offsetof(DataType, layout), has_values ? data->layout : nullptr);
        write_reference(address + offsetof(DataType, name), data->name);
        write_reference(address + offsetof(DataType, super), data->super);
        write_reference(address + offsetof(DataType, parameters), data->parameters);
        write_reference(address + offsetof(DataType, cached_field_types), has_values ? field_types(data) : nullptr);
        write_reference(address + offsetof(DataType, instance), data->instance);
    } else if (const auto* vector = as<SimpleVector>(object)) {
        for (size_t i = 0; i < vector->size(); ++i)
            write_reference(address + sizeof(SimpleVector) + i * kWord, vector->at(i));
    } else if (layout->kind == LayoutKind::Weak) {
        write_reference(address, unbox<Value>(object));
    } else if (layout->kind == LayoutKind::Fields) {
        write_fields(type, bytes_at(object), address);
    }
}

uint32_t HeapImage::add_fact(Question question, std::span<const uint32_t> keys, uint64_t answer) {
    const auto count = static_cast<uint32_t>(keys.size());
    const uint32_t address = reserve(sizeof(Fact) + keys.size_bytes());
    at<Fact>(address) = {answer, static_cast<uint32_t>(question), count};
    for (uint32_t i = 0; i < count; ++i) at<uint32_t>(address + sizeof(Fact) + i * sizeof(uint32_t)) = keys[i];
    facts_.emplace_back(hash_of_fact(question, keys.data(), count), address);
    return address;
}

uint32_t HeapImage::key_of_type(Value type) {
    const DataType* singleton = as_instance_of(type, core.type_name);
    return singleton != nullptr ? address_of(singleton->parameter(0)) + 1 : address_of(type);
}

uint32_t HeapImage::add_call(const DataType* signature, Value result) {
    std::vector<uint32_t> keys;
    for (Value type : *signature->parameters) keys.push_back(key_of_type(type));
    return add_fact(Question::Call, keys, result != nullptr ? kIsResult | address_of(result) : 0) +
           offsetof(Fact, answer);
}

void HeapImage::add_answer(BuiltinId builtin, Values arguments, Value result) {
    std::vector<uint32_t> keys{static_cast<uint32_t>(builtin)};
    for (Value each : arguments) keys.push_back(is_int(each) ? 2 * unbox<uint32_t>(each) + 1 : address_of(each));
    add_fact(Question::Builtin, keys, address_of(result));
}

void HeapImage::add_gatherer(DataType* list) {
    add_fact(Question::Gatherer, {{key_of_type(list->parameter(0))}}, address_of(list));
}

void HeapImage::add_tested_type(Value type) {
    if (!is_type(type) || type == core.any_type || has_free_type_vars(type) || (is_concrete(type) && !is_kind(type)))
        return;
    address_of(type);
    if (std::ranges::count(tested_types_, canonical(type)) == 0) tested_types_.push_back(canonical(type));
}

void HeapImage::add_object_facts(bool sets_any_field) {
    for (size_t i = 0; sets_any_field && i < objects_.size(); ++i) {
        auto* type = as<DataType>(objects_[i]);
        if (type == nullptr || !type->has(kConcrete) || !type->name->is_mutable) continue;
        for (Value field : *field_types(type)) add_tested_type(field);
    }
    std::map<uint32_t, uint32_t> symbols_with_hash;
    for (Value object : objects_) {
        const uint32_t address = addresses_[object];
        if (const auto* symbol = as<Symbol>(object)) {
            const auto half = static_cast<uint32_t>(symbol->hash);
            add_fact(Question::Symbol, {{half, symbols_with_hash[half]++}}, address);
        } else if (is<Module>(object) || is<UnionType>(object) || is<UnionAll>(object) ||
                   (type_of(object)->name->is_mutable && given_identity(object) != 0)) {
            add_fact(Question::Identity, {{address}}, object_id(object));
        }
        if (!is_type(object) || has_free_type_vars(object)) continue;
        for (Value tested : tested_types_) {
            if (isa(object, tested)) add_fact(Question::Isa, {{addresses_[tested], address + 1}}, 1);
            if (is_concrete(object) && is_subtype(object, tested))
                add_fact(Question::Isa, {{addresses_[tested], address}}, 1);
        }
        if (const DataType* tuple = as_instance_of(object, core.tuple_name);
            tuple != nullptr && tuple->has(kConcrete)) {
            std::vector<uint32_t> keys;
            for (Value element : *tuple->parameters) keys.push_back(addresses_[canonical(element)]);
            add_fact(Question::TupleType, keys, address);
        }
    }
}

std::vector<uint8_t> HeapImage::finish(bool sets_any_field) {
    add_object_facts(sets_any_field);
    at<ImageHeader>(kImageAddress).objects_end = addresses_[objects_.back()] + payload_size(objects_.back());
    const uint32_t mask = std::bit_ceil(2 * facts_.size() + 1) - 1;
    const uint32_t buckets = reserve((mask + 1) * sizeof(uint32_t));
    at<ImageHeader>(kImageAddress).buckets = buckets;
    at<ImageHeader>(kImageAddress).bucket_mask = mask;
    for (auto [hash, address] : facts_) {
        while (at<uint32_t>(buckets + (hash & mask) * sizeof(uint32_t)) != 0) ++hash;
        at<uint32_t>(buckets + (hash & mask) * sizeof(uint32_t)) = address;
    }
    return pack(bytes_);
}

}  // namespace juliet::wasm
