// The objects that a WebAssembly module starts with, and the facts about their types that its runtime looks up.
#pragma once

#include <map>
#include <unordered_map>
#include <utility>

#include "runtime/builtins.h"
#include "wasm/memory_map.h"

namespace juliet::wasm {

gc::Vector<Value> runtime_roots();

class HeapImage {
public:
    HeapImage();

    // Adds the object and what it reaches, but nothing of methods, modules' contents or tasks.
    uint32_t address_of(Value object);

    // Lets the runtime tell which values have this type. Anything but an abstract type is ignored.
    void add_tested_type(Value type);
    void add_answer(BuiltinId builtin, Values arguments, Value result);
    void add_gatherer(DataType* list);
    // Without a `result`, the module must put the entry for calls of exactly these types at the address that this
    // gives.
    uint32_t add_call(const DataType* signature, Value result);

    // Gives the packed bytes. `sets_any_field` says whether the program may set a field of an object of unknown type.
    std::vector<uint8_t> finish(bool sets_any_field);
    [[nodiscard]] uint32_t end() const { return kImageAddress + bytes_.size(); }

private:
    Value canonical(Value object);
    uint32_t place(Value object);
    uint32_t reserve(size_t size);
    void write_object(Value object);
    void write_fields(DataType* type, const char* source, uint32_t address);
    void write_reference(uint32_t address, Value target);
    uint32_t key_of_type(Value type);
    uint32_t add_fact(Question question, std::span<const uint32_t> keys, uint64_t answer);
    void add_object_facts(bool sets_any_field);
    template <class T>
    T& at(uint32_t address) {
        return *reinterpret_cast<T*>(&bytes_[address - kImageAddress]);
    }

    std::vector<uint8_t> bytes_;
    gc::Vector<Value> objects_;
    size_t written_ = 0;
    std::unordered_map<Value, uint32_t> addresses_;
    std::multimap<uint64_t, Value> immutables_;  // by hash
    gc::Vector<Value> tested_types_;
    std::vector<std::pair<uint32_t, uint32_t>> facts_;  // hash and address
};

}  // namespace juliet::wasm
