// Opens shared libraries and finds symbols in them. What is found belongs to this process, and never enters the heap.
#include <dlfcn.h>

#include <map>

#include "runtime/dispatch.h"
#include "runtime/errors.h"
#include "runtime/foreign_library.h"
#include "runtime/module.h"
#include "runtime/native.h"
#include "runtime/object.h"
#include "runtime/out_of_memory.h"
#include "support/errno_scope.h"

namespace juliet {
namespace {

// Programs name these without a version, but their unversioned files are linker scripts or absent.
std::string versioned_name(std::string_view library) {
    if (library == "libc") return "libc.so.6";
    if (library == "libm" || library == "libopenlibm") return "libm.so.6";
    if (library == "libgmp") return "libgmp.so.10";
    if (library == "libmpfr") return "libmpfr.so.6";
    return std::string(library);
}

// The loader counts references, so opening a library again gives the same handle.
void* open_library(std::string_view library) {
    const std::string name = versioned_name(library);
    if (void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) return handle;
    std::string problem = dlerror();
    if (!name.ends_with(".so") && name.find(".so.") == std::string::npos) {
        if (void* handle = dlopen((name + ".so").c_str(), RTLD_LAZY | RTLD_LOCAL)) return handle;
        problem = dlerror();
    }
    throw_error("could not load library \"" + std::string(library) + "\"\n" + problem);
}

// Remembers every symbol that was found. Symbols and entries are never freed, so `recent_` is read without the lock.
class SymbolCache {
public:
    void* find(const Symbol* name, const Symbol* library) {
        const Key key{name, library};
        std::atomic<const Entry*>& slot = recent_[(name->hash + library->hash) % std::size(recent_)];
        const Entry* entry = slot.load(std::memory_order_acquire);
        if (entry == nullptr || entry->first != key) {
            entry = find_or_add(key);
            slot.store(entry, std::memory_order_release);
        }
        return entry->second;
    }

private:
    using Key = std::pair<const Symbol*, const Symbol*>;
    using Entry = std::pair<const Key, void*>;

    const Entry* find_or_add(Key key) {
        {
            const std::lock_guard lock(mutex_);
            if (const auto found = entries_.find(key); found != entries_.end()) return &*found;
        }
        void* address = find_foreign_symbol(key.first->view(), key.second->view());
        const std::lock_guard lock(mutex_);
        return &*entries_.emplace(key, address).first;
    }

    std::atomic<const Entry*> recent_[1024] = {};
    std::mutex mutex_;  // held only around operations that neither allocate objects nor poll
    std::map<Key, void*> entries_;
};

const Symbol* as_name(Value name) {
    if (const auto* text = as<String>(name)) return intern(text->view());
    if (!is<Symbol>(name)) throw_type_error("ccall", "function or library name", core.symbol_type, name);
    return static_cast<Symbol*>(name);
}

}  // namespace

void* find_foreign_symbol(std::string_view name, std::string_view library) {
    const bool may_be_linked_in = library.empty() || library == "libutf8proc.so.2";
    if (void* native = may_be_linked_in ? find_native(name) : nullptr) return native;
    void* handle = library.empty() ? RTLD_DEFAULT : open_library(library);
    if (!library.empty()) guard_gmp_allocations(handle);
    const std::string text(name);
    if (void* address = dlsym(handle, text.c_str())) return address;
    const char* problem = dlerror();
    throw_error("could not load symbol \"" + text + "\":\n" + (problem != nullptr ? problem : "its address is null"));
}

void* find_foreign_symbol(Value callee) {
    const ErrnoScope errno_scope;
    static SymbolCache& cache = *new SymbolCache;  // outlives other threads at exit
    if (type_of(callee)->name == core.pointer_name) return unbox<void*>(callee);
    if (!is_tuple(callee)) return cache.find(as_name(callee), ""_sym);
    const size_t count = field_count(callee);
    if (count != 1 && count != 2) throw_argument_error("a foreign name is a function's name and perhaps a library's");
    if (Value library = count == 2 ? get_field(callee, 1) : nullptr;
        library != nullptr && !is<String>(library) && !is<Symbol>(library)) {
        // Such as a `LazyLibrary`, which Julia code opens.
        Value find = find_global(core.base_module, "foreign_symbol"_sym);
        return unbox<void*>(apply_latest({find, get_field(callee, 0), library}));
    }
    return cache.find(as_name(get_field(callee, 0)), count == 2 ? as_name(get_field(callee, 1)) : ""_sym);
}

}  // namespace juliet
