// Builtins on `Memory` and references into it. These always check bounds; only compiled code leaves that out.
#include "runtime/builtins/arguments.h"
#include "runtime/object.h"

namespace juliet {
namespace {

MemoryRef expect_ref(Value value, std::string_view function) {
    if (type_of(value)->name != core.memory_ref_name)
        throw_type_error(function, "", core.memory_ref_name->wrapper, value);
    return unbox<MemoryRef>(value);
}

bool has_element(MemoryRef ref) { return memory_index(ref) < static_cast<size_t>(ref.memory->length); }

MemoryRef expect_element(Value value, std::string_view function) {
    const MemoryRef ref = expect_ref(value, function);
    if (!has_element(ref)) throw_bounds_error(value, box_int(1));
    return ref;
}

}  // namespace

Value builtins::MemoryNew(TaskState*, Values arguments) {
    DataType* type = as_instance_of(arguments[0], core.memory_name);
    if (type == nullptr || !type->has(kConcrete) || !is_type(memory_element_type(type))) {
        throw_type_error("memorynew", "", type_type_of(core.memory_name->wrapper), arguments[0]);
    }
    return make_memory(type, expect_int(arguments[1], "memorynew"));
}

Value builtins::MemoryRefNew(TaskState*, Values arguments) {
    DataType* type = type_of(arguments[0]);
    MemoryRef ref{};
    if (type->name == core.memory_name) {
        ref = memory_ref_at(static_cast<Memory*>(arguments[0]), 0);
        type = static_cast<DataType*>(apply_type(core.memory_ref_name->wrapper, type->parameters->values()));
    } else {
        ref = expect_ref(arguments[0], "memoryrefnew");
    }
    if (arguments.size() > 1) {
        const size_t index = memory_index(ref) + static_cast<size_t>(expect_int(arguments[1], "memoryrefnew")) - 1;
        const bool is_checked = arguments.size() == 2 || expect_bool(arguments[2], "memoryrefnew");
        if (is_checked && index >= static_cast<size_t>(ref.memory->length))
            throw_bounds_error(arguments[0], arguments[1]);
        ref = memory_ref_at(ref.memory, index);
    }
    return box(type, ref);
}

Value builtins::MemoryRefOffset(TaskState*, Values arguments) {
    return box_int(static_cast<int64_t>(memory_index(expect_ref(arguments[0], "memoryrefoffset")) + 1));
}

Value builtins::MemoryRefGet(TaskState*, Values arguments) {
    Value element = get_element(expect_element(arguments[0], "memoryrefget"));
    if (element == nullptr) throw_undefined_reference();
    return element;
}

Value builtins::MemoryRefSet(TaskState*, Values arguments) {
    const MemoryRef ref = expect_element(arguments[0], "memoryrefset!");
    expect_instance(arguments[1], memory_element_type(type_of(ref.memory)), "memoryrefset!");
    set_element(ref, arguments[1]);
    return arguments[1];
}

Value builtins::MemoryRefIsAssigned(TaskState*, Values arguments) {
    const MemoryRef ref = expect_ref(arguments[0], "memoryref_isassigned");
    return box_bool(has_element(ref) && get_element(ref) != nullptr);
}

Value builtins::MemoryCopy(TaskState*, Values arguments) {
    const MemoryRef destination = expect_ref(arguments[0], "_memory_copy!");
    expect_instance(arguments[1], type_of(arguments[0]), "_memory_copy!");
    const int64_t count = expect_int(arguments[2], "_memory_copy!");
    if (count > 0) copy_elements(destination, unbox<MemoryRef>(arguments[1]), static_cast<size_t>(count));
    return core.nothing;
}

Value builtins::MemoryUnset(TaskState*, Values arguments) {
    const MemoryRef ref = expect_element(arguments[0], "_memory_unset!");
    const Layout* layout = layout_of(ref.memory);
    if (layout->element_kind == FieldKind::Reference || layout->pointer_count != 0) {
        std::memset(reinterpret_cast<char*>(ref.position), 0, layout->size);
    }
    return core.nothing;
}

}  // namespace juliet
