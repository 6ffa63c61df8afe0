#include "jitlayers/code_map.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <shared_mutex>

#include "codegen/ssa/source_table.h"
#include "jitlayers/saved_code.h"

namespace juliet::jit {
namespace {

struct Entry {
    machine::CompiledFunction function;
    const SimpleVector* sources;
    const char* tier;
};

// Entries are never removed or changed, so they are read after the lock is released.
struct CodeMap {
    std::shared_mutex mutex;
    std::map<uintptr_t, Entry> by_start;
};

CodeMap& code_map() {
    static auto* const map = new CodeMap;
    return *map;
}

const Entry* find_entry(uintptr_t address) {
    CodeMap& map = code_map();
    const std::shared_lock lock(map.mutex);
    const auto after = map.by_start.upper_bound(address);
    if (after == map.by_start.begin()) return nullptr;
    const auto& [start, entry] = *std::prev(after);
    return address - start < entry.function.size ? &entry : nullptr;
}

}  // namespace

void register_code(machine::CompiledFunction function, const SimpleVector* sources, const char* tier) {
    CodeMap& map = code_map();
    const auto start = reinterpret_cast<uintptr_t>(function.address);
    const std::unique_lock lock(map.mutex);
    map.by_start.emplace(start, Entry{std::move(function), sources, tier});
}

void announce_to_profilers(const machine::CompiledFunction& function, std::string_view name) {
    static FILE* const file = std::getenv("JULIET_PERF_MAP") == nullptr
                                  ? nullptr
                                  : std::fopen(("/tmp/perf-" + std::to_string(getpid()) + ".map").c_str(), "we");
    if (file == nullptr || function.address == nullptr) return;
    std::fprintf(file, "%zx %x %.*s\n", reinterpret_cast<size_t>(function.address), function.size,
                 static_cast<int>(name.size()), name.data());
    std::fflush(file);
}

bool is_generated_code(uintptr_t address) { return is_saved_code(address - 1) || find_entry(address - 1) != nullptr; }

void describe_address(uintptr_t address, gc::Vector<SourceFrame>& frames) {
    describe_instruction(address - 1, false, frames);
}

const char* describe_instruction(uintptr_t address, bool must_name_function, gc::Vector<SourceFrame>& frames) {
    if (const Entry* entry = find_entry(address)) {
        const auto offset = static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(entry->function.address));
        codegen::describe_offset(entry->sources, entry->function.locations, offset, frames, must_name_function);
        return entry->tier;
    }
    if (!is_saved_code(address)) return nullptr;
    describe_saved_address(address, frames, must_name_function);
    return "image";
}

}  // namespace juliet::jit
