// `ccall` on boxed values: directly where all arguments fit in registers, and otherwise through libffi.
#include <bit>
#include <optional>

#include "runtime/builtins.h"
#include "runtime/errors.h"
#include "runtime/foreign/c_types.h"
#include "runtime/foreign_library.h"
#include "runtime/types.h"

namespace juliet::builtins {
namespace {

using namespace foreign;

struct Call {
    void* function;
    Value result_type;
    Values argument_types;
    int64_t fixed_count;
    bool gc_safe;
    Values arguments;
};

void check_argument(const Call& call, size_t index, Passing passing) {
    Value type = call.argument_types[index];
    Value argument = call.arguments[index];
    if (type_of(argument) == type || type == core.any_type) return;
    if (passing == Passing::Ref ? type_of(argument)->name == core.pointer_name : isa(argument, type)) return;
    throw_type_error("ccall", "argument " + std::to_string(index + 1), type, argument);
}

Value box_result(Value type, Passing passing, const void* bytes) {
    if (passing == Passing::Reference || passing == Passing::Ref) {
        Value object = *static_cast<const Value*>(bytes);
        if (object == nullptr) throw_undefined_reference();
        return object;
    }
    if (type == core.bottom) throw_error("ccall: a function that was declared never to return has returned");
    return box_bits(static_cast<DataType*>(type), bytes);
}

// Null if the call needs more than registers. The System V convention fills integer and vector registers
// independently, so one variadic prototype serves for every such call.
__attribute__((no_sanitize("function"))) Value call_in_registers(const Call& call) {
    struct Result {
        uint64_t integer;
        double number;
    };
    const Passing result_passing = passing_of(call.result_type);
    if (result_passing == Passing::Aggregate) return nullptr;
    uint64_t words[6] = {};
    double numbers[8] = {};
    size_t word_count = 0;
    size_t number_count = 0;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
        const Passing passing = passing_of(call.argument_types[i]);
        check_argument(call, i, passing);
        if (passing == Passing::Aggregate) return nullptr;
        if (passing == Passing::Float) {
            if (number_count == std::size(numbers)) return nullptr;
            numbers[number_count++] = std::bit_cast<double>(scalar_bits(passing, call.arguments[i]));
        } else if (passing != Passing::Nothing) {
            if (word_count == std::size(words)) return nullptr;
            words[word_count++] = scalar_bits(passing, call.arguments[i]);
        }
    }
    const Result result = reinterpret_cast<Result (*)(...)>(call.function)(
        words[0], words[1], words[2], words[3], words[4], words[5], numbers[0], numbers[1], numbers[2], numbers[3],
        numbers[4], numbers[5], numbers[6], numbers[7]);
    if (result_passing == Passing::Float) return box_result(call.result_type, result_passing, &result.number);
    return box_result(call.result_type, result_passing, &result.integer);
}

Value call_through_libffi(const Call& call) {
    CallDescriptor& descriptor = call_descriptor(call.result_type, call.argument_types, call.fixed_count);
    std::vector<uint64_t> scalars(call.arguments.size());
    std::vector<void*> addresses;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
        const Passing passing = passing_of(call.argument_types[i]);
        check_argument(call, i, passing);
        if (passing == Passing::Aggregate) {
            addresses.push_back(call.arguments[i]);
        } else if (passing != Passing::Nothing) {
            scalars[i] = scalar_bits(passing, call.arguments[i]);
            addresses.push_back(&scalars[i]);
        }
    }
    gc::Vector<uint64_t> result(descriptor.interface.rtype->size / sizeof(uint64_t) + 1);
    {
        std::optional<gc::BlockingRegion> blocking;
        if (call.gc_safe) blocking.emplace();
        ffi_call(&descriptor.interface, FFI_FN(call.function), result.data(), addresses.data());
    }
    return box_result(call.result_type, passing_of(call.result_type), result.data());
}

#if defined(__x86_64__) && !defined(_WIN32)
constexpr bool kHasRegisterCalls = true;
#else
constexpr bool kHasRegisterCalls = false;
#endif

}  // namespace

Value ForeignCall(TaskState* /*task*/, Values arguments) {
    if (!is_type(arguments[1])) throw_type_error("ccall", "return type", core.type_name->wrapper, arguments[1]);
    if (!is_int(arguments[3])) throw_type_error("ccall", "", core.int64_type, arguments[3]);
    const Call call{.function = find_foreign_symbol(arguments[0]),
                    .result_type = arguments[1],
                    .argument_types = expect<SimpleVector>(arguments[2], "ccall")->values(),
                    .fixed_count = unbox<int64_t>(arguments[3]),
                    .gc_safe = arguments[4] == core.true_value,
                    .arguments = arguments.subspan(5)};
    if (call.function == nullptr) throw_undefined_reference();
    if (call.arguments.size() != call.argument_types.size())
        throw_error("ccall: wrong number of arguments to C function");
    for (Value type : call.argument_types) {
        if (!is_type(type)) throw_type_error("ccall", "argument type", core.type_name->wrapper, type);
    }
    Value result = kHasRegisterCalls && !call.gc_safe ? call_in_registers(call) : nullptr;
    return result != nullptr ? result : call_through_libffi(call);
}

}  // namespace juliet::builtins
