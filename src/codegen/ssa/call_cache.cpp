// Dynamic calls from generated code. Each thread has a direct-mapped cache from a world and the arguments' types to
// native code. So a call site needs no state, may see any number of types, and shares no cache line with other threads.
//
// The cache keeps nothing alive: the dispatch tables hold its types, and method instances hold its code.
#include <array>
#include <bit>
#include <memory>

#include "runtime/builtins.h"
#include "runtime/method.h"
#include "runtime/native.h"

namespace juliet::codegen {
namespace {

constexpr size_t kMostArguments = 5;  // with the callee
constexpr int kIndexBits = 9;

struct alignas(64) Line {
    World world;
    EntrySlot* slot;
    CodeInstance* code;
    uintptr_t keys[kMostArguments];  // zero beyond the last
};

using Cache = std::array<Line, size_t{1} << kIndexBits>;

thread_local Cache* thread_cache = nullptr;

// An argument that is a `DataType` is dispatched on as itself.
uintptr_t key_of(Value argument) {
    const DataType* type = type_of(argument);
    return type == core.data_type_type ? reinterpret_cast<uintptr_t>(argument) + 1 : reinterpret_cast<uintptr_t>(type);
}

// Other types are not interned, so their addresses say nothing.
bool has_lasting_key(Value argument) {
    if (is<DataType>(argument)) return static_cast<DataType*>(argument)->has(kConcrete);
    return !is<UnionType>(argument) && !is<UnionAll>(argument);
}

size_t index_of(const uintptr_t* keys, size_t count) {
    uintptr_t mixed = 0;
    for (size_t i = 0; i < count; ++i) mixed ^= std::rotl(keys[i], static_cast<int>(11 * i));
    return (mixed * 0x9e3779b97f4a7c15) >> (64 - kIndexBits);
}

__attribute__((noinline)) void remember(Values call, World world, CodeInstance* code) {
    Line line{world, &entry_slots[code->entry], code, {}};
    for (size_t i = 0; i < call.size(); ++i) {
        if (!has_lasting_key(call[i])) return;
        line.keys[i] = key_of(call[i]);
    }
    static thread_local std::unique_ptr<Cache> owner;
    if (owner == nullptr) owner = std::make_unique<Cache>();
    thread_cache = owner.get();
    (*owner)[index_of(line.keys, call.size())] = line;
}

__attribute__((noinline)) Value call_and_remember(TaskState* task, Values call) {
    if (is_builtin(call[0])) return call_builtin(task, builtin_id(call[0]), call.subspan(1));
    const World world = task->world;
    const DispatchEntry* entry = dispatch(call, world);
    if (entry == nullptr) throw_method_error(call, world);
    for (CodeInstance* code = entry->target->code; code != nullptr && call.size() <= kMostArguments;
         code = code->next) {
        if (code->entry != 0 && code->min_world <= world && world <= code->max_world &&
            entry_slots[code->entry].boxed.load(std::memory_order_acquire) != nullptr) {
            remember(call, world, code);
            break;
        }
    }
    return invoke(task, entry->target, call);
}

template <size_t Count>
Value call_cached(TaskState* task, const Value* call) {
    if (const Cache* cache = thread_cache) [[likely]] {
        uintptr_t keys[Count];
        for (size_t i = 0; i < Count; ++i) keys[i] = key_of(call[i]);
        const Line& line = (*cache)[index_of(keys, Count)];
        uintptr_t difference = line.world ^ task->world;
        for (size_t i = 0; i < Count; ++i) difference |= line.keys[i] ^ keys[i];
        if constexpr (Count < kMostArguments) difference |= line.keys[Count];
        if (difference == 0) [[likely]] {
            return line.slot->boxed.load(std::memory_order_acquire)(task, call, Count, line.code);
        }
    }
    return call_and_remember(task, {call, Count});
}

}  // namespace

JULIET_NATIVE(Value, juliet_call, (TaskState * task, const Value* call, size_t count)) {
    switch (count) {
        case 1: return call_cached<1>(task, call);
        case 2: return call_cached<2>(task, call);
        case 3: return call_cached<3>(task, call);
        case 4: return call_cached<4>(task, call);
        case kMostArguments: return call_cached<kMostArguments>(task, call);
        default: return call_and_remember(task, {call, count});
    }
}

}  // namespace juliet::codegen
