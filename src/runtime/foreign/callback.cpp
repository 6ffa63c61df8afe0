// `@cfunction`: C function pointers that call Julia functions, made with libffi's closures.
// C code may keep such a pointer for as long as it likes, so a callback is never freed, and equal ones are shared.
#include <unordered_map>

#include "runtime/builtins.h"
#include "runtime/errors.h"
#include "runtime/foreign/c_types.h"
#include "runtime/foreign/foreign_entry.h"
#include "runtime/interrupts.h"
#include "runtime/method.h"
#include "runtime/types.h"

namespace juliet::builtins {
namespace {

using namespace foreign;

struct Callback {
    Value function;
    Value result_type;
    SimpleVector* argument_types;
    const CallDescriptor* descriptor;  // stands for the signature
    void* code;
};

// The value behind a pointer that C passed as a `Ref{type}`.
Value dereference(Value type, void* pointer) {
    if (pointer == nullptr) throw_undefined_reference();
    if (type == core.any_type) return *static_cast<Value*>(pointer);
    auto* data = as<DataType>(type);
    return data != nullptr && data->has(kIsBits) ? box_bits(data, pointer) : static_cast<Value>(pointer);
}

Value box_argument(Value type, Passing passing, void* bytes) {
    if (passing == Passing::Reference) return *static_cast<Value*>(bytes);
    auto* data = static_cast<DataType*>(type);
    return passing == Passing::Ref ? dereference(data->parameter(0), *static_cast<void**>(bytes))
                                   : box_bits(data, bytes);
}

void store_result(Value type, Value result, void* destination) {
    if (type == core.nothing_type) return;
    Passing passing = passing_of(type);
    if (passing == Passing::Ref) {
        type = static_cast<DataType*>(type)->parameter(0);
        passing = Passing::Reference;
    }
    if (!isa(result, type)) throw_type_error("cfunction", "", type, result);
    if (passing == Passing::Aggregate) {
        std::memcpy(destination, bytes_at(result), layout_of(result)->size);
    } else if (passing != Passing::Nothing) {
        *static_cast<uint64_t*>(destination) = scalar_bits(passing, result);
    }
}

void enter_callback(ffi_cif* /*interface*/, void* result, void** c_arguments, void* context) {
    const Callback& callback = *static_cast<const Callback*>(context);
    const ForeignEntry entry;
    TaskState* task = entry.task();
    poll(task, false);  // a function that only makes a foreign call does not poll, yet can recurse through here
    const WorldScope world(task, latest_world());
    gc::Vector<Value> call;
    call.reserve(callback.argument_types->size() + 1);
    call.push_back(callback.function);
    for (Value type : callback.argument_types->values()) {
        const Passing passing = passing_of(type);
        call.push_back(passing == Passing::Nothing ? static_cast<DataType*>(type)->instance
                                                   : box_argument(type, passing, *c_arguments++));
    }
    store_result(callback.result_type, juliet::apply(task, call), result);
}

class Callbacks {
public:
    void* find(Value function, Value result_type, SimpleVector* argument_types) {
        CallDescriptor& descriptor = call_descriptor(result_type, argument_types->values(), -1);
        const uint64_t hash = object_id(function);
        const std::lock_guard lock(lock_);
        for (auto [entry, end] = callbacks_.equal_range(hash); entry != end; ++entry) {
            const Callback& known = entry->second;
            if (known.descriptor == &descriptor && egal(known.function, function)) return known.code;
        }

        void* code = nullptr;
        auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code));
        if (closure == nullptr) throw_out_of_memory();
        gc::pin(function);
        gc::pin(argument_types);
        Callback& callback =
            callbacks_.emplace(hash, Callback{function, result_type, argument_types, &descriptor, code})->second;
        ffi_prep_closure_loc(closure, &descriptor.interface, enter_callback, &callback,
                             code);  // fails only for a bad ABI
        return code;
    }

private:
    RuntimeLock lock_;
    std::unordered_multimap<uint64_t, Callback> callbacks_;
};

}  // namespace

Value CFunction(TaskState* /*task*/, Values arguments) {
    expects_foreign_threads.store(true, std::memory_order_relaxed);
    static Callbacks& callbacks = *new Callbacks;  // outlives other threads at exit
    if (!is_type(arguments[1])) throw_type_error("cfunction", "return type", core.type_name->wrapper, arguments[1]);
    auto* argument_types = expect<SimpleVector>(arguments[2], "cfunction");
    for (Value type : argument_types->values()) {
        if (!is_type(type) || type == core.bottom)
            throw_type_error("cfunction", "argument type", core.data_type_type, type);
    }
    return box(core.void_pointer_type, callbacks.find(arguments[0], arguments[1], argument_types));
}

}  // namespace juliet::builtins
