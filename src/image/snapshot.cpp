// Objects are found in an order that depends only on the graph, so the same heap always gives the same bytes.
// They are then grouped by how likely a start-up is to touch them, since each page that it touches costs a fault.
#include "image/snapshot.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "image/object_numbers.h"
#include "image/packed_blocks.h"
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

constexpr size_t kSectionCount = static_cast<size_t>(Section::Code) + 1;
constexpr uint32_t kPlain = ~uint32_t{0};  // in no block
constexpr size_t kBlockBytes = size_t{1} << 17;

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

// The objects in the order in which they are found.
class Graph {
public:
    struct Node {
        Value object;
        Section section;
        uint32_t block = kPlain;
    };

    Graph() {
        const auto* roots = reinterpret_cast<const Value*>(&core);
        for (size_t i = sizeof(core) / kWord; i-- > 0;) {
            if (roots[i] != nullptr) reach(roots[i], Section::Values, kPlain);
        }
        explore();
    }

    // Gives the number of blocks.
    uint32_t add_parcels(std::span<const Parcel> parcels) {
        for (const Parcel& parcel : parcels) reach(parcel.ticket, Section::Types, kPlain);
        explore();
        uint32_t block = 1;
        for (size_t bytes = 0; const Parcel& parcel : parcels) {
            if (bytes >= kBlockBytes) ++block, bytes = 0;
            const size_t first = nodes_.size();
            reach(parcel.contents, Section::Code, block);
            explore();
            for (const Node& node : std::span(nodes_).subspan(first)) bytes += kWord + payload_size(node.object);
        }
        while (!shared_.empty()) {
            Node& node = nodes_[shared_.back()];
            shared_.pop_back();
            if (node.block == kPlain || std::exchange(node.block, 0) == 0) continue;
            shared_.push_back(numbers_[type_of(node.object)]);
            for_each_reference(node.object, [&](size_t, Value target) { shared_.push_back(numbers_[target]); });
        }
        return parcels.empty() ? 0 : block + 1;
    }

    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    [[nodiscard]] uint32_t number_of(const Object* object) const { return numbers_[object]; }

private:
    void reach(Value object, Section parent, uint32_t block) {
        if (numbers_.add(object)) {
            pending_.push_back(nodes_.size());
            nodes_.push_back({object, section_of(object, parent), block});
        } else if (block != kPlain) {
            const uint32_t number = numbers_[object];
            if (nodes_[number].block != block && nodes_[number].block != kPlain) shared_.push_back(number);
        }
    }

    void explore() {
        while (!pending_.empty()) {
            const Node node = nodes_[pending_.back()];
            pending_.pop_back();
            reach(type_of(node.object), node.section, node.block);
            for_each_reference(node.object, [&](size_t, Value target) { reach(target, node.section, node.block); });
        }
    }

    std::vector<Node> nodes_;
    ObjectNumbers numbers_;
    std::vector<uint32_t> pending_;
    std::vector<uint32_t> shared_;  // reached from more than one block
};

class Writer {
public:
    Snapshot run(const Parcels& packed) {
        const std::vector<uint32_t> order = place_objects(graph_.add_parcels(packed.parcels));
        const auto* roots = reinterpret_cast<const Value*>(&core);
        for (size_t i = 0; i < sizeof(core) / kWord; ++i) {
            if (roots[i] != nullptr) write_address(i * kWord, offset_of(roots[i]));
        }
        for (const uint32_t number : order) write_object(graph_.nodes()[number].object, offsets_[number]);
        for (const Parcel& parcel : packed.parcels) at<size_t>(offset_of(parcel.ticket)) = offset_of(parcel.contents);
        for (Value type : packed.types) {
            if (graph_.number_of(type) != ObjectNumbers::kAbsent)
                snapshot_.types.push_back({static_cast<DataType*>(type)->hash, static_cast<uint32_t>(offset_of(type))});
        }
        std::ranges::sort(snapshot_.types, {}, [](PackedType type) { return std::pair(type.hash, type.ticket); });
        return std::move(snapshot_);
    }

private:
    // Where a type's values hold native addresses.
    struct NativeWords {
        std::vector<uint32_t> pointers;
        std::vector<uint32_t> memory_refs;
    };

    // Gives the objects' numbers in the order of their places.
    std::vector<uint32_t> place_objects(uint32_t block_count) {
        std::vector<std::vector<uint32_t>> groups(kSectionCount + block_count);
        for (uint32_t number = 0; const Graph::Node& node : graph_.nodes()) {
            groups[node.block == kPlain ? static_cast<size_t>(node.section) : kSectionCount + node.block].push_back(
                number++);
        }
        std::vector<uint32_t> order;
        offsets_.resize(graph_.nodes().size());
        size_t end = sizeof(core);
        for (size_t i = 0; i < groups.size(); ++i) {
            for (const uint32_t number : groups[i]) {
                offsets_[number] = end + kWord;
                end += kWord + align_up(payload_size(graph_.nodes()[number].object), kWord);
            }
            order.insert(order.end(), groups[i].begin(), groups[i].end());
            if (i + 1 < kSectionCount) continue;
            end += kWord;  // so that the address of a last, empty object is inside
            if (block_count != 0) snapshot_.block_starts.push_back(end = align_up(end, kPageSize));
        }
        snapshot_.heap.resize(end);
        snapshot_.address_words.resize(end / kWord / 64 + 1);
        return order;
    }

    [[nodiscard]] size_t offset_of(const Object* object) const { return offsets_[graph_.number_of(object)]; }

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
            const uint32_t number = graph_.number_of(target);
            const bool lasts = number != ObjectNumbers::kAbsent && graph_.nodes()[number].block == kPlain;
            write_address(offset, offset_of(lasts ? target : core.nothing));
        }
        if (is<MethodInstance>(object)) at<MethodInstance>(offset).warmth = 0;
        if (!type_of(object)->name->is_mutable) return;
        if (const uint64_t identity = given_identity(object)) snapshot_.identities.push_back({offset, identity});
    }

    Snapshot snapshot_;
    Graph graph_;
    std::vector<size_t> offsets_;  // by number
    std::unordered_map<const DataType*, NativeWords> native_words_;
};

}  // namespace

Snapshot take_snapshot(const Parcels& parcels) { return Writer().run(parcels); }

gc::Vector<Value> reachable_objects() {
    const Graph graph;
    gc::Vector<Value> found;
    for (const Graph::Node& node : graph.nodes()) found.push_back(node.object);
    return found;
}

gc::Vector<CodeInstance*> reachable_code_instances() {
    gc::Vector<CodeInstance*> found;
    for (Value object : reachable_objects()) {
        if (auto* code = as<CodeInstance>(object)) found.push_back(code);
    }
    return found;
}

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
