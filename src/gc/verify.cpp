// The checks of `--gc-stress`, made just before marking.
#include "gc/roots.h"
#include "gc/space.h"
#include "support/fatal.h"

namespace juliet::gc {
namespace {

bool is_remembered(const Object* parent, const Value* slot) {
    if ((type_word(parent) & kWatchedBit) == 0) return true;
    if (lies_in_block(parent) || !has_elements(layout_of(parent))) return false;
    const auto offset = static_cast<size_t>(reinterpret_cast<const char*>(slot) - bytes_at(parent));
    return LargeObject::of(parent)->cards()[offset / kCardSize] != 0;
}

void verify_slot(const Object* parent, const Value* slot) {
    Value child = *slot;
    if (child == nullptr) return;
    const char* problem = nullptr;
    if (reinterpret_cast<uintptr_t>(child) % sizeof(Value) != 0) {
        problem = "a misaligned reference";
    } else if (is_marked(child)) {
        if ((type_word(child) & kOldBit) == 0) problem = "a reference into the middle of an object";
    } else if (find_object(reinterpret_cast<uintptr_t>(child), false) != child) {
        problem = "a dangling reference";
    } else if (!is_remembered(parent, slot)) {
        problem = "a store without a write barrier";
    }
    if (problem == nullptr) return;
    const Layout* layout = layout_of(parent);
    fatal("heap verification found %s: object %p (type %p, %u fields in %u bytes) holds %p at offset %td", problem,
          static_cast<const void*>(parent), reinterpret_cast<void*>(type_word(parent) & ~kFlagBits),
          layout->field_count, layout->size, static_cast<void*>(child),
          reinterpret_cast<const char*>(slot) - bytes_at(parent));
}

void verify_object(const Object* object) {
    if ((type_word(object) & kOldBit) == 0) fatal("heap verification found a marked object that is not old");
    const Layout* layout = layout_of(object);
    if (has_elements(layout)) {
        if (layout->kind == LayoutKind::Memory) verify_slot(object, &static_cast<const Memory*>(object)->owner);
        elements_of(object, layout).for_each_slot([&](const Value* slot) { verify_slot(object, slot); });
    } else {
        for (const uint32_t offset : layout->pointer_offsets()) verify_slot(object, bytes_at<Value>(object, offset));
    }
}

}  // namespace

size_t verify_heap() {
    size_t count = 0;
    for (Block* block : occupied_blocks()) {
        size_t cell = block->next_marked_cell(sizeof(Block));
        for (; cell < block->cells_end; cell = block->next_marked_cell(cell + block->cell_size), ++count) {
            verify_object(block->object_at(cell));
        }
    }
    for (LargeObject* large : old_large_objects()) {
        verify_object(large->object());
        count += large->payload / kCardSize;
    }
    return count;
}

}  // namespace juliet::gc
