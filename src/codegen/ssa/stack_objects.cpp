// Calls on the way to a throw, whose arguments may be or hold objects in frames that are about to end.
#include "runtime/method.h"
#include "runtime/native.h"
#include "runtime/object.h"

namespace juliet::codegen {
namespace {

// Replaces references to the stack by references to copies on the heap.
class Evacuation {
public:
    explicit Evacuation(const TaskState* task)
        : lowest_(reinterpret_cast<uintptr_t>(__builtin_frame_address(0))), highest_(task->stack.top) {}

    Value move(Value object) {
        if (!is_on_stack(object)) {
            // Only a box that was made for this very call can hold such references.
            if (!type_of(object)->name->is_mutable) move_fields(object);
            return object;
        }
        for (size_t i = 0; i < moved_.size(); i += 2) {
            if (moved_[i] == object) return moved_[i + 1];
        }
        Value copy = layout_of(object)->kind == LayoutKind::Memory ? copy_memory(static_cast<Memory*>(object))
                                                                   : copy_struct(object);
        moved_.insert(moved_.end(), {object, copy});
        return copy;
    }

private:
    [[nodiscard]] bool is_on_stack(Value object) const {
        const auto address = reinterpret_cast<uintptr_t>(object);
        return address >= lowest_ && address < highest_;
    }

    static Value copy_memory(Memory* memory) {
        Memory* copy = make_memory(type_of(memory), memory->length);
        copy_elements(memory_ref_at(copy, 0), memory_ref_at(memory, 0), static_cast<size_t>(memory->length));
        return copy;
    }

    Value copy_struct(Value object) {
        Value copy = gc::allocate(layout_of(object)->size, type_of(object));
        std::memcpy(bytes_at(copy), bytes_at(object), layout_of(object)->size);
        move_fields(copy);
        return copy;
    }

    void move_fields(Value object) {
        const Layout* layout = layout_of(object);
        if (layout->kind != LayoutKind::Fields) return;
        for (const uint32_t offset : layout->pointer_offsets()) {
            Value& field = *bytes_at<Value>(object, offset);
            if (!is_on_stack(field)) continue;
            Value copy = move(field);
            // In a `MemoryRef`, the word before the memory is an address inside it.
            if (layout_of(field)->kind == LayoutKind::Memory && offset >= sizeof(char*)) {
                const auto* old = static_cast<Memory*>(field);
                char*& position = *bytes_at<char*>(object, offset - sizeof(char*));
                if (position >= old->data && position <= old->data + old->length * layout_of(old)->size) {
                    position = static_cast<Memory*>(copy)->data + (position - old->data);
                }
            }
            gc::store(object, field, copy);
        }
    }

    uintptr_t lowest_;
    uintptr_t highest_;
    gc::Vector<Value> moved_;  // each original, and then its copy
};

}  // namespace

JULIET_NATIVE(Value, juliet_call_with_copies, (TaskState * task, Value* call, size_t count)) {
    {
        Evacuation evacuation(task);
        for (size_t i = 0; i < count; ++i) call[i] = evacuation.move(call[i]);
    }
    return juliet::apply(task, Values(call, count));
}

}  // namespace juliet::codegen
