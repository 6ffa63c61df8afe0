#include "api/host_call.h"

namespace juliet {
namespace {

// Hosts write `jl_call2(f, jl_box_int64(1), jl_box_int64(2))`, and another thread may collect between those calls.
struct ThreadRoots {
    static constexpr size_t kRecentCount = 16;
    Value exception;
    Value recent[kRecentCount];
    size_t next;
};

__attribute__((noinline)) ThreadRoots& thread_roots() {
    thread_local ThreadRoots* roots = nullptr;
    if (roots == nullptr) roots = new (gc::allocate_scanned(sizeof(ThreadRoots))) ThreadRoots();
    return *roots;
}

}  // namespace

Value& last_exception() { return thread_roots().exception; }

void keep_recent(Value value) {
    ThreadRoots& roots = thread_roots();
    roots.recent[roots.next++ % ThreadRoots::kRecentCount] = value;
}

Value present(const void* value, std::string_view function) {
    if (value == nullptr) throw_argument_error(std::string(function) + ": a value is NULL");
    return from_host(value);
}

Value base_global(std::string_view name) { return read_global(binding_of(core.base_module, intern(name)), kLastWorld); }

}  // namespace juliet
