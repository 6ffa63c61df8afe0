// Functions that the library's `ccall`s and generated code find by name, without their being exported.
//
//     JULIET_NATIVE(Value, juliet_symbol, (const char* text, int64_t length)) { ... }
#pragma once

#include <string_view>

namespace juliet {

struct NativeEntry {
    const char* name;
    void* address;
};

void* find_native(std::string_view name);  // null if there is none

}  // namespace juliet

// The entries lie side by side in one section, so registering them costs nothing at start-up.
#define JULIET_NATIVE(Result, name, parameters)                                                 \
    extern "C" Result name parameters;                                                          \
    __attribute__((used, retain, section("juliet_natives"),                                     \
                   no_sanitize("address"))) static const ::juliet::NativeEntry name##_entry = { \
        #name, reinterpret_cast<void*>(&(name))};                                               \
    extern "C" Result name parameters
