// The compiler's entry points, for the later layers and for the library.
#include "optimizer/compile.h"

#include <cstdio>

#include "inference/session.h"
#include "ir/ssa_compact.h"
#include "optimizer/finish.h"
#include "optimizer/passes.h"

namespace juliet {

CodeInstance* infer_instance(MethodInstance* instance, World world) {
    if (CodeInstance* code = native_interpreter().cached(instance, world, true)) return code;
    return Session(native_interpreter(), world).infer(instance);
}

bool is_inferring(const TaskState* task) { return Session::is_active(task); }

Value constant_result(const CodeInstance* code) {
    return has_flag(code, kConstantResult) ? result_of(code).constant() : nullptr;
}

ssa::Function optimized_ir(CodeInstance* code) {
    ssa::Function function = ssa::CompactFunction(code->inferred).expand();
    bool has_checks = false;
    for (ssa::ValueId id = 0; id < function.values.size(); ++id) {
        if (function[id].op != ssa::Op::BoundsCheck) continue;
        ssa::replace_value(function, id, ssa::add_constant(function, core.true_value));
        has_checks = true;
    }
    if (has_checks) {
        fold_constants(function);
        optimize(function);
    }
    allocate_on_stack(function, has_flag(code, kRecursive));
    keep_phis_unboxed(function);
    if (is_dumped(Dump::Ir, code->instance)) std::fprintf(stderr, "%s\n", print(function).c_str());
    return function;
}

gc::Vector<Value> argument_types(const MethodInstance* instance) {
    ScannedList<Lattice> known;
    infer_argument_types(instance, instance->source, known);
    gc::Vector<Value> types;
    types.reserve(known.size());
    for (const Lattice argument : known) types.push_back(argument.type());
    return types;
}

bool takes_varargs(const MethodInstance* instance) { return instance->source->has(kVarargs); }

Value infer_return_type(Value signature, World world) {
    return Session(native_interpreter(), world).infer_call_type(signature)->return_type;
}

}  // namespace juliet
