// An allocator that never collects.
#include "gc/heap.h"

#include <cstdlib>

namespace juliet::gc {

static Mutator mutator;
static char *cursor, *end;

void attach_thread(Stack& stack) { stack.mutator = &mutator; }

Value allocate(size_t payload, const Object* type) {
    const size_t size = cell_size(payload);
    if (size > static_cast<size_t>(end - cursor)) {
        const size_t chunk = size + (1 << 20);
        cursor = static_cast<char*>(std::calloc(chunk, 1));
        end = cursor + chunk;
    }
    auto* object = reinterpret_cast<Value>(cursor + 8);
    cursor += size;
    type_word(object) = reinterpret_cast<uintptr_t>(type);
    return object;
}
Value allocate_uninitialized(size_t payload, const Object* type) { return allocate(payload, type); }
void remember(const Object*, const void*, size_t) {}
void safepoint(Stack& stack) { stack.limit = stack.overflow_limit; }
BlockingRegion::BlockingRegion() { static_cast<void>(registers_); }
BlockingRegion::~BlockingRegion() = default;
void add_roots(Value*, size_t) {}
void pin(Value) {}
uint64_t identity_hash(const Object* object) {
    return reinterpret_cast<uintptr_t>(object) * 0x9e3779b97f4a7c15ULL >> 7;
}
void* allocate_scanned(size_t bytes) { return std::malloc(bytes); }
void free_scanned(void* memory) { std::free(memory); }

}  // namespace juliet::gc
