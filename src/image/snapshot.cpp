// Objects are found in an order that depends only on the graph, so the same heap always gives the same bytes.
// They are then grouped by how likely a start-up is to touch them, since each page that it touches costs a fault.
#include "image/snapshot.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/code_info.h"
#include "runtime/method_table.h"
#include "runtime/object.h"
#include "runtime/types.h"
#include "support/hash.h"

namespace juliet {
namespace {

constexpr size_t kWord = sizeof(Value);

enum class Section : uint8_t {
    Types,
    Bindings,
    Dispatch,
    Values,  // the library's own data
    Symbols,
    Vectors,
    Definitions,  // read by method lookup
    Code,         // read when something is interpreted or compiled
};

Section section_of(Value object, Section parent) {
    if (is<DataType>(object) || is<Layout>(object) || is<TypeName>(object)) return Section::Types;
    if (is<Binding>(object) || is<BindingVersion>(object) || is<Module>(object)) return Section::Bindings;
    if (is<DispatchEntry>(object) || is<MethodInstance>(object) || is<CodeInstance>(object)) return Section::Dispatch;
    if (is<Symbol>(object)) return Section::Symbols;
    if (is<Method>(object) || is<MethodTable>(object) || is_type(object) || is<TypeVar>(object))
        return Section::Definitions;
    if (is<CodeInfo>(object)) return Section::Code;
    if (!is<SimpleVector>(object) && !is<String>(object) && !is<List>(object)) return Section::Values;
    if (parent == Section::Code || parent == Section::Definitions) return parent;
    if (is<String>(object))
        return parent == Section::Values || parent == Section::Bindings ? Section::Values : Section::Code;
    return Section::Vectors;
}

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

// Calls `visit(offset in the copy, target)` for each strong reference.
template <class Visit>
void for_each_reference(Value object, Visit visit) {
    const Layout* layout = layout_of(object);
    const auto at = [&](size_t copy_offset, const char* source) {
        if (Value target = *reinterpret_cast<const Value*>(source)) visit(copy_offset, target);
    };
    if (layout->kind == LayoutKind::References) {
        for (size_t i = 1; i <= unbox<size_t>(object); ++i) at(i * kWord, bytes_at(object, i * kWord));
    } else if (layout->kind == LayoutKind::Memory) {
        const auto* memory = static_cast<Memory*>(object);
        if (layout->element_kind != FieldKind::Reference && layout->pointer_count == 0) return;
        for (size_t start = 0; start < element_bytes(memory); start += layout->size) {
            if (layout->element_kind == FieldKind::Reference) {
                at(sizeof(Memory) + start, memory->data + start);
                continue;
            }
            for (const uint32_t offset : layout->pointer_offsets())
                at(sizeof(Memory) + start + offset, memory->data + start + offset);
        }
    } else if (layout->kind == LayoutKind::Fields || layout->kind == LayoutKind::Task) {
        for (const uint32_t offset : layout->pointer_offsets()) at(offset, bytes_at(object, offset));
    }
}

class Writer {
public:
    Snapshot run() {
        find_objects();
        place_objects();
        const auto* roots = reinterpret_cast<const Value*>(&core);
        for (size_t i = 0; i < sizeof(core) / kWord; ++i) {
            if (roots[i] != nullptr) write_address(i * kWord, offset_of(roots[i]));
        }
        for (const Found& found : objects_) write_object(found.object, offset_of(found.object));
        return std::move(snapshot_);
    }

    gc::Vector<Value> objects() {
        find_objects();
        gc::Vector<Value> found;
        for (const Found& each : objects_) found.push_back(each.object);
        return found;
    }

    gc::Vector<CodeInstance*> code_instances() {
        find_objects();
        gc::Vector<CodeInstance*> found;
        for (const Found& each : objects_) {
            if (auto* code = as<CodeInstance>(each.object)) found.push_back(code);
        }
        return found;
    }

private:
    struct Found {
        Value object;
        Section section;
        uint32_t order = 0;  // in which it was found
    };

    // Where a type's values hold native addresses.
    struct NativeWords {
        std::vector<uint32_t> pointers;
        std::vector<uint32_t> memory_refs;
    };

    void find_objects() {
        std::vector<Found> pending;
        const auto reach = [&](Value object, Section parent) {
            if (offsets_.emplace(object, 0).second) pending.push_back({object, section_of(object, parent)});
        };
        const auto* roots = reinterpret_cast<const Value*>(&core);
        for (size_t i = sizeof(core) / kWord; i-- > 0;) {
            if (roots[i] != nullptr) reach(roots[i], Section::Values);
        }
        while (!pending.empty()) {
            const Found found = pending.back();
            pending.pop_back();
            objects_.push_back({found.object, found.section, static_cast<uint32_t>(objects_.size())});
            reach(type_of(found.object), found.section);
            for_each_reference(found.object, [&](size_t, Value target) { reach(target, found.section); });
        }
    }

    void place_objects() {
        std::sort(objects_.begin(), objects_.end(),
                  [](Found a, Found b) { return a.section != b.section ? a.section < b.section : a.order < b.order; });
        size_t end = sizeof(core);
        for (const Found& found : objects_) {
            offsets_[found.object] = end + kWord;
            end += kWord + align_up(payload_size(found.object), kWord);
        }
        snapshot_.heap.resize(end + kWord);  // so that the address of a last, empty object is inside
        snapshot_.address_words.resize(snapshot_.heap.size() / kWord / 64 + 1);
    }

    [[nodiscard]] size_t offset_of(const Object* object) const { return offsets_.at(object); }

    template <class T>
    T& at(size_t offset) {
        return *reinterpret_cast<T*>(&snapshot_.heap[offset]);
    }

    void write_address(size_t offset, size_t target) {
        at<uintptr_t>(offset) = kPreferredAddress + target;
        snapshot_.address_words[offset / kWord / 64] |= uint64_t{1} << (offset / kWord % 64);
    }

    const NativeWords& native_words(DataType* type) {
        if (const auto known = native_words_.find(type); known != native_words_.end()) return known->second;
        NativeWords words;
        if (type->name == core.pointer_name) {
            words.pointers.push_back(0);
        } else if (type->name == core.memory_ref_name) {
            words.memory_refs.push_back(0);
        } else {
            for (size_t i = 0; i < type->layout->field_count; ++i) {
                const FieldLayout& field = type->layout->fields()[i];
                if (field.kind != FieldKind::Inline) continue;
                const NativeWords& inner = native_words(static_cast<DataType*>(field_types(type)->at(i)));
                for (const uint32_t offset : inner.pointers) words.pointers.push_back(field.offset + offset);
                for (const uint32_t offset : inner.memory_refs) words.memory_refs.push_back(field.offset + offset);
            }
        }
        return native_words_[type] = std::move(words);
    }

    void mend_native_words(const NativeWords& words, const char* source, size_t offset) {
        // Small and all-ones values are markers, not addresses.
        constexpr uintptr_t kLowestAddress = 4096;
        for (const uint32_t word : words.pointers) {
            if (at<uintptr_t>(offset + word) + 1 > kLowestAddress) at<uintptr_t>(offset + word) = 0;
        }
        for (const uint32_t word : words.memory_refs) {
            const auto& ref = *reinterpret_cast<const MemoryRef*>(source + word);
            if (ref.memory == nullptr || memory_is_indexed(layout_of(ref.memory))) continue;
            const size_t distance = ref.position - reinterpret_cast<uintptr_t>(ref.memory->data);
            write_address(offset + word, offset_of(ref.memory) + sizeof(Memory) + distance);
        }
    }

    // The copy always holds its own elements.
    void write_memory(const Memory* memory, size_t offset) {
        const size_t elements = offset + sizeof(Memory);
        const size_t bytes = element_bytes(memory);
        at<Memory>(offset).length = memory->length;
        write_address(offset + offsetof(Memory, data), elements);
        std::copy_n(memory->data, bytes, &snapshot_.heap[elements]);
        const Layout* layout = layout_of(memory);
        if (layout->element_kind != FieldKind::Inline || bytes == 0) return;
        const NativeWords& words = native_words(static_cast<DataType*>(memory_element_type(type_of(memory))));
        for (size_t start = 0; start < bytes; start += layout->size)
            mend_native_words(words, memory->data + start, elements + start);
    }

    void write_object(Value object, size_t offset) {
        write_address(offset - kWord, offset_of(type_of(object)) | kImageBit | kOldBit | kWatchedBit);
        const LayoutKind kind = layout_of(object)->kind;
        if (kind == LayoutKind::Memory) {
            write_memory(static_cast<Memory*>(object), offset);
        } else {
            std::copy_n(bytes_at(object), payload_size(object), &snapshot_.heap[offset]);
        }
        for_each_reference(object,
                           [&](size_t field, Value target) { write_address(offset + field, offset_of(target)); });
        if (kind == LayoutKind::Fields) mend_native_words(native_words(type_of(object)), bytes_at(object), offset);
        if (kind == LayoutKind::Task) at<uintptr_t>(offset) = 0;
        if (kind == LayoutKind::Weak) {
            Value target = unbox<Value>(object);
            write_address(offset, offset_of(offsets_.contains(target) ? target : core.nothing));
        }
        if (is<MethodInstance>(object)) at<MethodInstance>(offset).warmth = 0;
        if (!type_of(object)->name->is_mutable) return;
        if (const uint64_t identity = given_identity(object)) snapshot_.identities.push_back({offset, identity});
    }

    Snapshot snapshot_;
    std::vector<Found> objects_;
    std::unordered_map<const Object*, size_t> offsets_;
    std::unordered_map<const DataType*, NativeWords> native_words_;
};

}  // namespace

Snapshot take_snapshot() { return Writer().run(); }

gc::Vector<Value> reachable_objects() { return Writer().objects(); }

gc::Vector<CodeInstance*> reachable_code_instances() { return Writer().code_instances(); }

void restore_snapshot(std::span<char> heap, std::span<const uint64_t> address_words,
                      std::span<const SavedIdentity> identities) {
    auto* words = reinterpret_cast<uintptr_t*>(heap.data());
    const uintptr_t shift = reinterpret_cast<uintptr_t>(words) - kPreferredAddress;
    for (size_t i = 0; shift != 0 && i < address_words.size(); ++i) {
        for (uint64_t bits = address_words[i]; bits != 0; bits &= bits - 1)
            words[64 * i + __builtin_ctzll(bits)] += shift;
    }
    std::memcpy(&core, words, sizeof(core));
    gc::add_roots(reinterpret_cast<Value*>(&core), sizeof(core) / kWord);
    set_snapshot_identities(heap, identities);
}

}  // namespace juliet
