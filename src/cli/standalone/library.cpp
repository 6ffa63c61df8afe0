// What the runtime needs beyond its usual objects when it is linked into a shipped program, and how such a program
// starts if it is a library.
#include <dlfcn.h>
#include <netinet/in.h>
#include <utf8proc.h>

#include <climits>
#include <cstdlib>

#include "api/julia.h"
#include "jitlayers/c_callables.h"
#include "runtime/builtins.h"
#include "runtime/foreign/foreign_entry.h"
#include "runtime/native.h"
#include "runtime/paths.h"

using namespace juliet;

extern "C" {

// The C compiler's start-up files would define this.
void* __dso_handle = static_cast<void*>(&__dso_handle);  // NOLINT(bugprone-reserved-identifier)

// libuv's archive is not position-independent, so the Makefile points its uses of the C library's variables here.
// They serve its processes and its UDP sockets, which the runtime does not use.
char** juliet_uv_environ = nullptr;
in6_addr juliet_uv_in6addr_any{};
}

namespace {

// The library calls these in libutf8proc, of which a shipped program has its own copy.
#define JULIET_ENTRY(name) {#name, reinterpret_cast<void*>(&(name))}
__attribute__((used, retain, section("juliet_natives"), aligned(8))) const NativeEntry kUnicodeFunctions[] = {
    JULIET_ENTRY(utf8proc_category), JULIET_ENTRY(utf8proc_charwidth),
    JULIET_ENTRY(utf8proc_errmsg),   JULIET_ENTRY(utf8proc_grapheme_break_stateful),
    JULIET_ENTRY(utf8proc_islower),  JULIET_ENTRY(utf8proc_isupper),
    JULIET_ENTRY(utf8proc_map),      JULIET_ENTRY(utf8proc_tolower),
    JULIET_ENTRY(utf8proc_totitle),  JULIET_ENTRY(utf8proc_toupper)};
#undef JULIET_ENTRY

// The host may change its folder before the first call, and the loader's name for the file may be relative.
char own_path[PATH_MAX];

__attribute__((constructor)) void mark_as_standalone() { is_standalone = true; }

__attribute__((constructor)) void find_own_file() {
    Dl_info info{};
    const bool is_named = dladdr(reinterpret_cast<void*>(&find_own_file), &info) != 0;
    if (!is_named || realpath(info.dli_fname, own_path) == nullptr) own_path[0] = '\0';
}

void** start_and_make_pointers() {
    jl_init_with_image_file(nullptr, own_path);
    std::atexit([] { jl_atexit_hook(0); });
    const ForeignEntry entry;
    const std::vector<jit::CCallable> callables = jit::c_callables();
    void** pointers = new void*[callables.size()];
    for (size_t i = 0; i < callables.size(); ++i) {
        const Value arguments[] = {callables[i].function, callables[i].result_type, callables[i].parameter_types};
        pointers[i] = unbox<void*>(call_builtin(entry.task(), BuiltinId::CFunction, arguments));
    }
    return pointers;
}

}  // namespace

extern "C" void* juliet_exported_function(int64_t index) {
    static void* const* const pointers = start_and_make_pointers();
    return pointers[index];
}
