// The collector, for C.
//
// A thread that Julia has called has its whole stack scanned, so pushing and popping do nothing there; an exception
// may then skip the pop. Outside, each frame is the addresses of its variables after a null.
#include <cstdarg>

#include "api/host_call.h"
#include "gc/host_roots.h"
#include "runtime/builtins.h"

using namespace juliet;

void jl_gc_collect(jl_gc_collection_t kind) {
    host_call([&] {
        auto* collector = expect<Module>(base_global("GC"), "jl_gc_collect");
        return apply({find_global(collector, "gc"_sym), box_bool(kind == JL_GC_FULL)});
    });
}

int jl_gc_enable(int enabled) { return gc::set_enabled(enabled != 0) ? 1 : 0; }

int jl_gc_is_enabled() {
    const bool enabled = gc::set_enabled(false);
    gc::set_enabled(enabled);
    return enabled ? 1 : 0;
}

void jl_gc_safepoint() {
    const ForeignEntry entry;
    gc::safepoint(entry.task()->stack);
}

void jl_gc_add_finalizer(jl_value_t* value, jl_function_t* f) {
    host_call([&] {
        return apply({builtin_function(BuiltinId::Finalizer), present(f, "jl_gc_add_finalizer"),
                      present(value, "jl_gc_add_finalizer")});
    });
}

// The host does not say where in `parent` it stored.
void jl_gc_wb(const void* parent, const void* /*child*/) {
    const ForeignEntry entry;
    const Layout* layout = layout_of(from_host(parent));
    if (layout->kind == LayoutKind::Memory) {
        const auto* memory = from_host<Memory>(parent);
        gc::write_barrier_range(memory, memory->data, static_cast<size_t>(memory->length) * layout->size);
    } else {
        gc::write_barrier_range(from_host(parent), parent, layout->size);
    }
}

void jl_gc_push_variables_(size_t count, ...) {
    const ForeignEntry entry;
    if (!entry.came_from_outside()) return;
    gc::host_variables().push_back(nullptr);
    va_list arguments;
    va_start(arguments, count);
    for (size_t i = 0; i < count; ++i) gc::host_variables().push_back(va_arg(arguments, void*));
    va_end(arguments);
}

void jl_gc_push_array_(jl_value_t** variables, size_t count) {
    for (size_t i = 0; i < count; ++i) variables[i] = nullptr;
    const ForeignEntry entry;
    if (!entry.came_from_outside()) return;
    gc::host_variables().push_back(nullptr);
    for (size_t i = 0; i < count; ++i) gc::host_variables().push_back(static_cast<void*>(variables + i));
}

void jl_gc_pop_() {
    const ForeignEntry entry;
    if (!entry.came_from_outside()) return;
    std::vector<void*>& variables = gc::host_variables();
    while (!variables.empty() && variables.back() != nullptr) variables.pop_back();
    if (!variables.empty()) variables.pop_back();
}
