// Boxes, strings, simple vectors and symbols.
#include "runtime/value.h"

#include <string>

#include "runtime/counters.h"
#include "runtime/errors.h"
#include "runtime/list.h"
#include "support/symbol_hash.h"

namespace juliet {

CoreRoots core;

Value box_int(int64_t value) {
    const uint64_t index = static_cast<uint64_t>(value) - static_cast<uint64_t>(kFirstSmallInteger);
    if (index < kSmallIntegerCount) return core.small_integers->at(index);
    Value boxed = gc::allocate(sizeof(value), core.int64_type);
    *bytes_at<int64_t>(boxed) = value;
    return boxed;
}

Value box_bits(DataType* type, const void* bits) {
    if (type == core.int64_type) return box_int(unbox<int64_t>(static_cast<const Object*>(bits)));
    if (type == core.bool_type) return box_bool((*static_cast<const uint8_t*>(bits) & 1) != 0);
    if (type->instance != nullptr) return type->instance;
    const size_t size = type->layout->size;
    Value boxed = gc::allocate(size, type);
    if (size == 8) {
        std::memcpy(bytes_at(boxed), bits, 8);
    } else {
        std::memcpy(bytes_at(boxed), bits, size);
    }
    return boxed;
}

String* allocate_string(size_t length) {
    if (length >= size_t{1} << 60) throw_out_of_memory();
    auto* string = static_cast<String*>(gc::allocate_uninitialized(sizeof(String) + length + 1, core.string_type));
    string->length = static_cast<int64_t>(length);
    string->data()[length] = '\0';
    return string;
}

String* make_string(std::string_view text) {
    String* string = allocate_string(text.size());
    text.copy(string->data(), text.size());
    return string;
}

SimpleVector* allocate_svec(size_t length) {
    if (length == 0 && core.empty_vector != nullptr) return core.empty_vector;
    auto* vector = static_cast<SimpleVector*>(
        gc::allocate(sizeof(SimpleVector) + length * sizeof(Value), core.simple_vector_type));
    vector->length = static_cast<int64_t>(length);
    return vector;
}

SimpleVector* make_svec(Values values) {
    SimpleVector* vector = allocate_svec(values.size());
    for (size_t i = 0; i < values.size(); ++i) vector->begin()[i] = values[i];
    return vector;
}

Symbol* intern(std::string_view text) {
    static RuntimeLock lock;
    const uint64_t hash = symbol_hash(text);
    const auto find = [&] {
        return hash_set_find<Symbol>(core.symbols, hash,
                                     [&](Symbol* symbol) { return symbol->hash == hash && symbol->view() == text; });
    };
    if (Symbol* symbol = find()) return symbol;
    if (text.find('\0') != std::string_view::npos) throw_argument_error("Symbol name may not contain \\0");

    const std::lock_guard guard(lock);
    if (Symbol* symbol = find()) return symbol;
    auto* symbol = static_cast<Symbol*>(gc::allocate(sizeof(Symbol) + text.size() + 1, core.symbol_type));
    symbol->length = static_cast<int64_t>(text.size());
    symbol->hash = hash;
    text.copy(bytes_at(symbol, sizeof(Symbol)), text.size());
    hash_set_insert(core.symbols, symbol, [](Value item) { return static_cast<Symbol*>(item)->hash; });
    return symbol;
}

Symbol* gensym(std::string_view tag) {
    std::string name = "##";
    if (!tag.empty()) name.append(tag).push_back('#');
    return intern(name + std::to_string(++counters().gensyms));
}

}  // namespace juliet
