// The options for which the code that the system image has compiled will not do.
#include "frontend/code_options.h"
#include "runtime/method_table.h"
#include "runtime/native.h"

namespace juliet::jit {
namespace {

// Everything is inferred and compiled again when it is next dispatched to. Running frames keep their callees.
void forget_compiled_code(const CodeOptions& options) {
    const std::lock_guard guard(world_lock);
    for_each_method([&](Method* method) {
        apply_options(options, method->source);
        if (method->specializations == nullptr) return;
        for (Value item : *method->specializations->items) {
            auto* instance = static_cast<MethodInstance*>(item);
            if (instance == nullptr) continue;
            if (instance->code != nullptr) instance->code = nullptr;
            if (method->generator != nullptr && instance->source != nullptr) apply_options(options, instance->source);
        }
    });
    List* cache = lasting_list("inference_cache"_sym, make_hash_set);
    gc::store(cache, cache->items, make_hash_set()->items);
    cache->count = 0;
}

}  // namespace

// Comes before other threads start. Only bounds checks are worth the time of compiling the library again.
JULIET_NATIVE(void, juliet_set_code_options, (BoundsOption bounds, bool inlines, bool uses_compiled_code)) {
    code_options = {bounds, inlines};
    if (bounds == BoundsOption::Always) return forget_compiled_code({.bounds = bounds});
    if (!uses_compiled_code) forget_compiled_code({});
}

}  // namespace juliet::jit
