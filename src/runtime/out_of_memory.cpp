#include "runtime/out_of_memory.h"

#include <alloca.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <typeinfo>

#include "gc/host_roots.h"
#include "gc/pacing.h"
#include "runtime/errors.h"
#include "runtime/module.h"
#include "support/fatal.h"

namespace juliet {
namespace {

Value empty_backtrace = nullptr;

// No task switches while an exception is made, so the thread can keep count.
thread_local int attempts_to_throw = 0;

struct Attempt {
    Attempt() { ++attempts_to_throw; }
    ~Attempt() { --attempts_to_throw; }
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;
};

// The frames that were unwound still point to whatever filled the heap. Unused slots of the handler's next calls would
// keep it alive, so the stack below the handler is cleared when the exception ends there.
__attribute__((no_sanitize("address"))) void clear_unwound_frames(void* /*exception*/) {
    constexpr size_t kMostCleared = size_t{256} << 10;
    const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    const size_t bytes = std::min(here - std::min(here, current_task()->stack.overflow_limit), kMostCleared);
    explicit_bzero(alloca(bytes), bytes);
}

// `throw JuliaException()`, with a destructor. Generated code would not catch a derived class.
[[noreturn]] void unwind_and_clear() {
    abi::__cxa_throw(abi::__cxa_allocate_exception(sizeof(JuliaException)),
                     const_cast<std::type_info*>(&typeid(JuliaException)), clear_unwound_frames);
}

// Leaves the heap alone, so it also serves where no collection may happen.
[[noreturn]] void throw_without_backtrace() {
    const Attempt attempt;
    const auto* type = as<DataType>(find_global(core.core_module, "OutOfMemoryError"_sym));
    if (attempts_to_throw > 2 || type == nullptr) fatal("out of memory");
    gc::Vector<Value>& exceptions = current_task()->exceptions;
    exceptions.insert(exceptions.end(), {type->instance, empty_backtrace});
    unwind_and_clear();
}

void on_failure_of_new() {
    if (gc::spend_reserve()) return;
    if (give_up_thread != nullptr) give_up_thread();
    if (!gc::is_running()) throw std::bad_alloc();
    throw_without_backtrace();
}

// GMP's frames are unwound without its knowledge, so the temporaries of the failed operation leak.
void* reallocate_for_gmp(void* memory, size_t /*old_bytes*/, size_t bytes) {
    if (void* moved = std::realloc(memory, bytes)) return moved;
    if (!gc::is_running()) fatal("out of memory in GMP");
    gc::spend_reserve();
    throw_without_backtrace();
}

void* allocate_for_gmp(size_t bytes) { return reallocate_for_gmp(nullptr, 0, bytes); }

}  // namespace

thread_local void (*give_up_thread)() = nullptr;

void throw_out_of_memory() {
    if (attempts_to_throw > 0) throw_without_backtrace();
    const Attempt attempt;
    try {
        throw_core("OutOfMemoryError"_sym);
    } catch (const JuliaException&) {
        unwind_and_clear();
    }
}

void prepare_out_of_memory_error() {
    gc::add_roots(&empty_backtrace, 1);
    empty_backtrace = make_svec({make_string("")});
}

void handle_failures_of_new() { std::set_new_handler(on_failure_of_new); }

void guard_gmp_allocations(void* library) {
    using Allocate = void* (*)(size_t);
    using Getter = void (*)(Allocate*, void*, void*);
    using Setter = void (*)(Allocate, decltype(&reallocate_for_gmp), void*);
    const auto get = reinterpret_cast<Getter>(dlsym(library, "__gmp_get_memory_functions"));
    const auto set = reinterpret_cast<Setter>(dlsym(library, "__gmp_set_memory_functions"));
    if (get == nullptr || set == nullptr) return;
    // A host or a package may have put in an allocator of its own.
    Allocate current = nullptr;
    get(&current, nullptr, nullptr);
    if (reinterpret_cast<void*>(current) != dlsym(library, "__gmp_default_allocate")) return;
    set(allocate_for_gmp, reallocate_for_gmp, nullptr);
}

bool has_address_space(size_t bytes) {
    void* mapping = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return mapping != MAP_FAILED && munmap(mapping, bytes) == 0;
}

}  // namespace juliet
