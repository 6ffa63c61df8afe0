// Making values, reading and writing their fields, and comparing them.
#include <algorithm>
#include <new>

#include "support/hash.h"
#include "support/symbol_hash.h"
#include "wasm/guest/guest.h"

namespace juliet::wasm {
namespace {

constexpr int64_t kLargestObject = (int64_t{1} << 31) - 1;
constexpr uint32_t kSymbolBuckets = 1024;

bool is_type(const Object* value) {
    return is(value, Root::DataType) || is(value, Root::Union) || is(value, Root::UnionAll) ||
           value == root(Root::Bottom);
}

Value reference_at(const char* bytes) { return *reinterpret_cast<const Wide<>*>(bytes); }

// Finds the member of a union, counting from `index`, for which `is_wanted(member, index)` holds.
template <class Test>
Type* find_member(Value type, uint32_t& index, Test is_wanted) {
    if (!is(type, Root::Union)) return is_wanted(type, index++) ? static_cast<Type*>(type) : nullptr;
    Type* found = find_member(reference_at(bytes_at(type)), index, is_wanted);
    return found != nullptr ? found : find_member(reference_at(bytes_at(type, sizeof(Wide<>))), index, is_wanted);
}

// The type of the value that a field holds in place.
Type* stored_type(const Type* owner, uint32_t index, const char* bytes) {
    const FieldLayout& field = owner->layout->fields()[index];
    Value declared = owner->field_types->items()[index];
    if (field.kind == FieldKind::Inline) return static_cast<Type*>(declared);
    const auto selector = static_cast<uint8_t>(bytes[field.offset + field.size - 1]);
    uint32_t next = 0;
    return find_member(declared, next, [&](Value, uint32_t each) { return each == selector; });
}

bool is_plain_bytes(const Layout* layout) {
    return layout->field_count == 0 || (layout->pointer_count == 0 && !layout->has_padding);
}

bool egal(const Object* a, const Object* b);

bool fields_egal(const Type* type, const char* a, const char* b) {
    if (is_plain_bytes(type->layout)) return std::memcmp(a, b, type->layout->size) == 0;
    for (uint32_t i = 0; i < type->layout->field_count; ++i) {
        const FieldLayout& field = type->layout->fields()[i];
        if (field.kind == FieldKind::Reference) {
            if (!egal(reference_at(a + field.offset), reference_at(b + field.offset))) return false;
        } else if (const Type* stored = stored_type(type, i, a);
                   stored != stored_type(type, i, b) || !fields_egal(stored, a + field.offset, b + field.offset)) {
            return false;
        }
    }
    return true;
}

// Equal types are one object here.
bool egal(const Object* a, const Object* b) {
    if (a == b || a == nullptr || b == nullptr || type_of(a) != type_of(b)) return a == b;
    if (is(a, Root::String)) return static_cast<const Text*>(a)->view() == static_cast<const Text*>(b)->view();
    if (is(a, Root::SimpleVector)) {
        const auto* left = static_cast<const Vector*>(a);
        const auto* right = static_cast<const Vector*>(b);
        return std::equal(left->items(), left->items() + left->length, right->items(), right->items() + right->length,
                          egal);
    }
    return !type_of(a)->family->is_mutable && !is_type(a) && fields_egal(type_of(a), bytes_at(a), bytes_at(b));
}

uint64_t object_id(const Object* value);

uint64_t fields_id(const Type* type, const char* bytes) {
    if (is_plain_bytes(type->layout)) return hash_mix(type->hash, hash_bytes({bytes, type->layout->size}));
    uint64_t hash = type->hash;
    for (uint32_t i = 0; i < type->layout->field_count; ++i) {
        const FieldLayout& field = type->layout->fields()[i];
        hash = hash_mix(hash, field.kind == FieldKind::Reference
                                  ? object_id(reference_at(bytes + field.offset))
                                  : fields_id(stored_type(type, i, bytes), bytes + field.offset));
    }
    return hash;
}

// Agrees with the native runtime, which built the program's first dictionaries.
uint64_t object_id(const Object* value) {
    if (value == nullptr) return 0;
    if (is(value, Root::Symbol)) return static_cast<const Name*>(value)->hash;
    if (is(value, Root::String)) return hash_bytes(static_cast<const Text*>(value)->view());
    const uint32_t address = address_of(value);
    if (const Fact* known = find_fact(Question::Identity, &address, 1)) return known->answer;
    if (is(value, Root::DataType)) return hash_mix(static_cast<const Type*>(value)->hash, 1);
    return type_of(value)->family->is_mutable ? hash_mix(address, 0) : fields_id(type_of(value), bytes_at(value));
}

template <class T>
T* make_permanent(const Type* type, size_t extra_bytes) {
    auto* object =
        bytes_at<T>(static_cast<Value>(allocate_permanent(sizeof(Wide<>) + sizeof(T) + extra_bytes)), sizeof(Wide<>));
    header_of(object) = address_of(type);
    return object;
}

// For a tuple whose type no compiled code names, and so can be laid out in any way: all its fields are references.
Type* tuple_type_on_demand(const uint32_t* types, uint32_t count) {
    struct Made : Type {
        Made* earlier;
    };
    static Made* latest = nullptr;
    for (Made* type = latest; type != nullptr; type = type->earlier) {
        const auto is_same = [](uint32_t a, Value b) { return a == address_of(b); };
        if (type->parameters->length == count && std::equal(types, types + count, type->parameters->items(), is_same))
            return type;
    }
    auto* parameters = make_permanent<Vector>(root(Root::SimpleVector), count * sizeof(Wide<>));
    auto* layout = make_permanent<Layout>(nullptr, count * (sizeof(FieldLayout) + sizeof(uint32_t)));
    parameters->length = layout->field_count = layout->pointer_count = count;
    layout->size = count * sizeof(Wide<>);
    for (uint32_t i = 0; i < count; ++i) {
        parameters->items()[i] = {reinterpret_cast<Value>(types[i])};
        layout->pointer_offsets()[i] = layout->fields()[i].offset = i * sizeof(Wide<>);
    }
    auto* type = make_permanent<Made>(root(Root::DataType), 0);
    type->layout = {layout};
    type->family = root(Root::AnyTuple)->family;
    type->super = {root(Root::Any)};
    type->parameters = type->field_types = {parameters};
    type->earlier = latest;
    return latest = type;
}

Text* allocate_string(int64_t length) {
    if (length > kLargestObject) fail("OutOfMemoryError()");
    auto* text = static_cast<Text*>(allocate(root(Root::String), sizeof(Text) + length + 1));
    text->length = length;
    return text;
}

}  // namespace

const Fact* find_fact(Question question, const uint32_t* keys, uint32_t count) {
    const auto* buckets = reinterpret_cast<const Fact* const*>(image().buckets);
    for (uint32_t i = hash_of_fact(question, keys, count);; ++i) {
        const Fact* fact = buckets[i & image().bucket_mask];
        if (fact == nullptr) return nullptr;
        if (fact->question != static_cast<uint32_t>(question) || fact->count != count) continue;
        uint32_t difference = 0;
        for (uint32_t j = 0; j < count; ++j) difference |= keys[j] ^ reinterpret_cast<const uint32_t*>(fact + 1)[j];
        if (difference == 0) return fact;
    }
}

uint32_t key_of(const Object* value) { return is_type(value) ? address_of(value) + 1 : address_of(type_of(value)); }

bool isa(Value value, Value type) {
    if (type == type_of(value) || type == root(Root::Any)) return true;
    if (type == root(Root::AnyTuple)) return type_of(value)->family == root(Root::AnyTuple)->family;
    const uint32_t keys[] = {address_of(type), key_of(value)};
    return find_fact(Question::Isa, keys, 2) != nullptr;
}

Value box(const Type* type, const void* bits) {
    if (type->instance != nullptr) return type->instance;
    if (type == root(Root::Bool)) return root(*static_cast<const bool*>(bits) ? Root::True : Root::False);
    return static_cast<Value>(std::memcpy(allocate(type, type->layout->size), bits, type->layout->size));
}

Value box_int(int64_t value) {
    Value object = allocate(root(Root::Int), sizeof(value));
    *bytes_at<int64_t>(object) = value;
    return object;
}

Value make_string(std::string_view text) {
    Text* result = allocate_string(text.size());
    text.copy(result->data(), text.size());
    return result;
}

Value intern(std::string_view text) {
    const uint64_t hash = symbol_hash(text);
    for (uint32_t keys[] = {static_cast<uint32_t>(hash), 0}; const Fact* fact = find_fact(Question::Symbol, keys, 2);
         ++keys[1]) {
        auto* symbol = reinterpret_cast<Name*>(fact->answer);
        if (symbol->view() == text) return symbol;
    }
    struct Link {
        Name* symbol;
        Link* next;
    };
    static Link* made[kSymbolBuckets];
    Link*& first = made[hash % kSymbolBuckets];
    for (const Link* link = first; link != nullptr; link = link->next) {
        if (link->symbol->view() == text) return link->symbol;
    }
    auto* symbol = make_permanent<Name>(root(Root::Symbol), text.size() + 1);
    symbol->length = text.size();
    symbol->hash = hash;
    text.copy(bytes_at(symbol, sizeof(Name)), text.size());
    first = new (allocate_permanent(sizeof(Link))) Link{symbol, first};
    return symbol;
}

Value make_tuple(Arguments values, uint32_t count) {
    auto* types = static_cast<uint32_t*>(__builtin_alloca(count * sizeof(uint32_t)));
    for (uint32_t i = 0; i < count; ++i) types[i] = address_of(type_of(values[i]));
    const Fact* known = find_fact(Question::TupleType, types, count);
    const Type* type = known != nullptr ? reinterpret_cast<Type*>(known->answer) : tuple_type_on_demand(types, count);
    if (type->instance != nullptr) return type->instance;
    Value tuple = allocate(type, type->layout->size);
    for (uint32_t i = 0; i < count; ++i) set_field(tuple, i, values[i]);
    return tuple;
}

Value get_field(Value object, uint32_t index) {
    const FieldLayout& field = type_of(object)->layout->fields()[index];
    const char* bytes = bytes_at(object, field.offset);
    if (field.kind == FieldKind::Reference) return reference_at(bytes);
    const Type* type = stored_type(type_of(object), index, bytes_at(object));
    const bool is_undefined =
        type->layout->pointer_count != 0 && reference_at(bytes + type->layout->pointer_offsets()[0]) == nullptr;
    return is_undefined ? nullptr : box(type, bytes);
}

void set_field(Value object, uint32_t index, Value value) {
    const FieldLayout& field = type_of(object)->layout->fields()[index];
    if (field.kind == FieldKind::Reference) {
        *bytes_at<Wide<>>(object, field.offset) = {value};
        return;
    }
    std::memcpy(bytes_at(object, field.offset), bytes_at(value), type_of(value)->layout->size);
    if (field.kind != FieldKind::Union) return;
    uint32_t next = 0;
    find_member(type_of(object)->field_types->items()[index], next,
                [&](Value member, uint32_t) { return member == type_of(value); });
    *bytes_at<uint8_t>(object, field.offset + field.size - 1) = next - 1;
}

JULIET_NATIVE(Value, juliet_box_int, (int64_t value)) {
    collect_if_due();
    return box_int(value);
}

JULIET_NATIVE(Value, juliet_string_new, (int64_t length)) {
    collect_if_due();
    return allocate_string(length);
}

JULIET_NATIVE(Value, juliet_memory_new, (const Type* type, int64_t length)) {
    collect_if_due();
    const int64_t element_bytes = type->layout->size + (type->layout->element_kind == FieldKind::Union ? 1 : 0);
    if (length < 0 || length > kLargestObject || length * element_bytes > kLargestObject) {
        return throw_new(Root::ArgumentError,
                         {make_string("invalid GenericMemory size: the number of elements is either negative or too "
                                      "large for system address width")});
    }
    auto* memory = static_cast<Buffer*>(allocate(type, sizeof(Buffer) + length * element_bytes));
    memory->length = length;
    memory->data = {bytes_at(memory, sizeof(Buffer))};
    return memory;
}

// Bytes that it is told to own are never freed.
JULIET_NATIVE(Value, juliet_wrap_memory, (const Type* type, char* data, int64_t length, Value owner, bool /*owns*/)) {
    return new (allocate(type, sizeof(Buffer))) Buffer{{}, length, {data}, {owner}};
}

JULIET_NATIVE(void, juliet_move_bytes, (void* to, const void* from, int64_t bytes)) {
    if (bytes > 0) std::memmove(to, from, bytes);
}

JULIET_NATIVE(void, juliet_memory_copy,
              (uint32_t to, Buffer* destination, uint32_t from, Buffer* source, int64_t count)) {
    const Layout* layout = type_of(source)->layout;
    const uint32_t size = layout->size;
    if (count <= 0) return;
    if (layout->element_kind != FieldKind::Union) {
        std::memmove(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), count * size);
        return;
    }
    std::memmove(destination->data + to * size, source->data + from * size, count * size);
    std::memmove(destination->data + destination->length * size + to, source->data + source->length * size + from,
                 count);
}

JULIET_NATIVE(bool, juliet_isa, (Value value, Value type)) { return isa(value, type); }

JULIET_NATIVE(bool, juliet_descends, (const Type* type, const Family* ancestor)) {
    for (; type != root(Root::Any); type = type->super) {
        if (type->family == ancestor) return true;
    }
    return false;
}

JULIET_NATIVE(bool, juliet_egal, (Value a, Value b)) { return egal(a, b); }

JULIET_NATIVE(Value, juliet_get_field, (Value object, uint32_t index)) { return get_field(object, index); }

JULIET_NATIVE(void, juliet_set_field, (Value object, uint32_t index, Value value)) { set_field(object, index, value); }

JULIET_NATIVE(Value, juliet_unset_struct, (const Type* type)) { return allocate(type, type->layout->size); }

JULIET_NATIVE(void, juliet_initialize_field, (Value object, int64_t index, Value value)) {
    set_field(object, index - 1, value);
}

JULIET_NATIVE(Value, juliet_string, (const char* text, size_t length)) { return make_string({text, length}); }

JULIET_NATIVE(Value, juliet_symbol, (const char* text, size_t length)) { return intern({text, length}); }

JULIET_NATIVE(Value, juliet_module_name, (const Namespace* module)) { return module->name; }

JULIET_NATIVE(Value, juliet_module_parent, (const Namespace* module)) { return module->parent; }

JULIET_NATIVE(const char*, juliet_symbol_text, (Value symbol)) { return bytes_at(symbol, sizeof(Name)); }

JULIET_NATIVE(Value, juliet_builtin_ObjectId, (void*, Arguments arguments, uint32_t)) {
    const uint64_t id = object_id(arguments[0]);
    return box(root(Root::UInt), &id);
}

}  // namespace juliet::wasm
