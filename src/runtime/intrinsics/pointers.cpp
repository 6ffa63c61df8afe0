// Intrinsics on raw pointers.
#include "runtime/errors.h"
#include "runtime/foreign_library.h"
#include "runtime/intrinsics/operands.h"
#include "runtime/types.h"

namespace juliet::builtins {
namespace {

using namespace intrinsics;

uintptr_t address_in(BuiltinId id, Value pointer) {
    if (type_of(pointer)->name != core.pointer_name) {
        throw_type_error(builtin_info(id).name, "", core.pointer_name->wrapper, pointer);
    }
    return unbox<uintptr_t>(pointer);
}

uintptr_t byte_offset(BuiltinId id, Value offset) {
    if (type_of(offset) != core.uint64_type && !is_int(offset)) {
        throw_type_error(builtin_info(id).name, "", core.uint64_type, offset);
    }
    return unbox<uintptr_t>(offset);
}

// The element that a pointer and an index from 1 name.
struct Element {
    DataType* type;  // `Any` for a reference
    void* address;
};

Element locate(BuiltinId id, Value pointer, Value index) {
    const uintptr_t base = address_in(id, pointer);
    if (!is_int(index)) throw_type_error(builtin_info(id).name, "", core.int64_type, index);
    auto* type = as<DataType>(type_of(pointer)->parameter(0));
    uintptr_t stride = sizeof(Value);
    if (type != core.any_type) {
        if (type == nullptr || type->layout == nullptr || type->layout->kind != LayoutKind::Fields) {
            fail(id, "invalid pointer type");
        }
        const uintptr_t alignment = std::max<uintptr_t>(type->layout->alignment, 1);
        stride = (size_of(type) + alignment - 1) / alignment * alignment;
    }
    return {type, reinterpret_cast<void*>(base + (unbox<uintptr_t>(index) - 1) * stride)};
}

}  // namespace

Value AddPtr(TaskState* /*task*/, Values arguments) {
    const uintptr_t address = address_in(BuiltinId::AddPtr, arguments[0]);
    return box(type_of(arguments[0]), address + byte_offset(BuiltinId::AddPtr, arguments[1]));
}

Value SubPtr(TaskState* /*task*/, Values arguments) {
    const uintptr_t address = address_in(BuiltinId::SubPtr, arguments[0]);
    return box(type_of(arguments[0]), address - byte_offset(BuiltinId::SubPtr, arguments[1]));
}

// The last argument, an alignment, is only a promise to the compiler.
Value PointerRef(TaskState* /*task*/, Values arguments) {
    const auto [type, address] = locate(BuiltinId::PointerRef, arguments[0], arguments[1]);
    if (type != core.any_type) return box_bits(type, address);
    Value value = nullptr;
    std::memcpy(static_cast<void*>(&value), address, sizeof(Value));
    if (value == nullptr) throw_undefined_reference();
    return value;
}

Value PointerSet(TaskState* /*task*/, Values arguments) {
    const auto [type, address] = locate(BuiltinId::PointerSet, arguments[0], arguments[2]);
    if (type == core.any_type) {
        std::memcpy(address, static_cast<const void*>(&arguments[1]), sizeof(Value));
    } else {
        if (type_of(arguments[1]) != type) throw_type_error("pointerset", "", type, arguments[1]);
        std::memcpy(address, bytes_at(arguments[1]), size_of(type));
    }
    return arguments[0];
}

// The strongest fence serves for every ordering.
Value AtomicFence(TaskState* /*task*/, Values arguments) {
    expect<Symbol>(arguments[0], "atomic_fence");
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return core.nothing;
}

Value CGlobal(TaskState* /*task*/, Values arguments) {
    DataType* type = core.void_pointer_type;
    if (arguments.size() == 2) {
        if (!is_type(arguments[1])) throw_type_error("cglobal", "", core.type_name->wrapper, arguments[1]);
        type = static_cast<DataType*>(apply_type(core.pointer_name->wrapper, {arguments[1]}));
    }
    return box(type, find_foreign_symbol(arguments[0]));
}

}  // namespace juliet::builtins
