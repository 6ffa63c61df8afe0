#include "jitlayers/saved_code.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

#include "codegen/ssa/source_table.h"
#include "runtime/builtins.h"
#include "runtime/native.h"
#include "runtime/paths.h"

namespace juliet::jit {
namespace {

using codegen::ReferentKind;

// Never freed, since the code stays loaded.
struct LoadedPart {
    const SavedPart* part;
    uintptr_t base;
    const LoadedPart* earlier;
};

const LoadedPart* loaded_parts = nullptr;

struct Place {
    const SavedPart* part = nullptr;
    size_t function = 0;
    uint32_t offset = 0;  // in the function
};

Place place_of(uintptr_t address) {
    for (const LoadedPart* loaded = loaded_parts; loaded != nullptr; loaded = loaded->earlier) {
        const auto functions = loaded->part->functions->as_span<SavedFunction>();
        const uintptr_t offset = address - loaded->base;
        if (offset < functions.front().specialized || offset >= functions.back().specialized + functions.back().size)
            continue;
        const auto function = std::prev(std::ranges::upper_bound(functions, offset, {}, &SavedFunction::specialized));
        if (offset - function->specialized >= function->size) break;
        return {loaded->part, static_cast<size_t>(function - functions.begin()),
                static_cast<uint32_t>(offset - function->specialized)};
    }
    return {};
}

void** make_native_table(const SavedPart* part) {
    const auto referents = part->referents->as_span<SavedReferent>();
    const auto is_cell = [](SavedReferent referent) {
        return ReferentKind(referent.kind) == ReferentKind::ForeignCell;
    };
    void** table = new void*[referents.size() + std::ranges::count_if(referents, is_cell)]();
    void** next_cell = table + referents.size();
    for (size_t i = 0; i < referents.size(); ++i) {
        const uint32_t index = referents[i].index;
        switch (ReferentKind(referents[i].kind)) {
            case ReferentKind::EntrySlot: table[i] = &entry_slots[index]; break;
            case ReferentKind::Builtin: table[i] = reinterpret_cast<void*>(kBuiltins[index].function); break;
            case ReferentKind::Native: table[i] = find_native(part->native_names->data() + index); break;
            default: table[i] = static_cast<void*>(next_cell++); break;
        }
    }
    return table;
}

// A shipped program's code is linked with the runtime's.
const link_map* open_code(const std::string& path) {
    void* map = nullptr;
    if (Dl_info info{};
        is_standalone && dladdr1(reinterpret_cast<void*>(&open_code), &info, &map, RTLD_DL_LINKMAP) != 0)
        return static_cast<link_map*>(map);
    void* handle = dlopen((path.find('/') == std::string::npos ? "./" + path : path).c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle != nullptr) dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map));
    return static_cast<link_map*>(map);
}

}  // namespace

SavedPart* SavedPart::make() {
    Value vector = allocate_svec((sizeof(SavedPart) - sizeof(SimpleVector)) / sizeof(Value));
    return static_cast<SavedPart*>(vector);
}

List* saved_parts() { return lasting_list("saved_code"_sym, make_list); }

std::string load_saved_part(const SavedPart* part, const std::string& path) {
    const link_map* map = open_code(path);
    if (map == nullptr) return dlerror();
    const uintptr_t base = map->l_addr;
    const SavedPartHeader& info = part->info();
    if (info.object_table != 0) *reinterpret_cast<Value**>(base + info.object_table) = part->objects->begin();
    if (info.native_table != 0) *reinterpret_cast<void***>(base + info.native_table) = make_native_table(part);
    for (const SavedFunction& function : part->functions->as_span<SavedFunction>()) {
        EntrySlot& slot = entry_slots[function.entry_slot];
        slot.specialized.store(reinterpret_cast<void*>(base + function.specialized), std::memory_order_relaxed);
        slot.boxed.store(reinterpret_cast<BoxedEntry>(base + function.boxed), std::memory_order_relaxed);
    }
    loaded_parts = new LoadedPart{part, base, loaded_parts};
    return "";
}

bool is_saved_code(uintptr_t address) { return place_of(address).part != nullptr; }

void describe_saved_address(uintptr_t address, gc::Vector<SourceFrame>& frames, bool must_name_function) {
    const auto [part, index, offset] = place_of(address);
    if (part == nullptr) return;
    const SavedFunction& function = part->functions->as_span<SavedFunction>()[index];
    codegen::describe_offset(
        static_cast<SimpleVector*>(part->sources->at(index)),
        part->locations->as_span<machine::CodeLocation>().subspan(function.first_location, function.location_count),
        offset, frames, must_name_function);
}

}  // namespace juliet::jit
