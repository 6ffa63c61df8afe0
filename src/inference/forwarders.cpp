// Methods that only call a builtin. They are so common that they are inferred as that builtin.
#include "inference/session.h"

namespace juliet {

using lowered::Op;
using lowered::OperandKind;

SimpleVector* Session::forwarded_call(Caller& query, const MethodInstance* instance) const {
    constexpr size_t kMostStatements = 6;
    const CodeInfo* code = instance->method->source;
    if (instance->method->generator != nullptr || (code->flags & (kVarargs | kNoInlineHint | kFoldable)) != 0)
        return nullptr;
    const std::span<const lowered::Statement> all = lowered::statements(code);
    if (all.size() < 2 || all.size() > kMostStatements || all.back().op != Op::Return) return nullptr;
    const Forwarder forwarder(code);
    const lowered::Operand returned = lowered::operands(code, all.back())[0];
    if (all[forwarder.statement].op != Op::Call || all[forwarder.statement].handler != lowered::kNoHandler)
        return nullptr;
    if (returned.kind != OperandKind::Ssa || returned.index != forwarder.statement) return nullptr;

    Value known[kMostStatements] = {};
    for (uint32_t i = 0; i < forwarder.statement; ++i) {
        if (all[i].op != Op::ReadGlobal && all[i].op != Op::BoundsCheck) return nullptr;
    }
    Caller reads;
    for (uint32_t i = 0; i < forwarder.statement; ++i) {
        if (all[i].op == Op::BoundsCheck) continue;
        const ResolvedBinding resolved = resolve(reads, static_cast<Binding*>(code->constants->at(all[i].target)));
        if (resolved.kind != BindingKind::Constant) return nullptr;
        known[i] = resolved.target;
    }
    ScannedList<Value> constants;
    for (const lowered::Operand operand : forwarder.operands) {
        if (operand.kind == OperandKind::Slot && operand.index >= code->argument_count) return nullptr;
        constants.push_back(operand.kind == OperandKind::Constant ? code->constants->at(operand.index)
                            : operand.kind == OperandKind::Ssa    ? known[operand.index]
                                                                  : nullptr);
    }
    // A builtin that calls functions could lead back here, and only frames notice recursion.
    const BuiltinId id = constants[0] != nullptr ? builtin_id(constants[0]) : BuiltinId::None;
    if (id == BuiltinId::None || id == BuiltinId::ApplyIterate || id == BuiltinId::Invoke || id == BuiltinId::KeepAlive)
        return nullptr;
    query.edges.append(reads.edges);
    query.valid.narrow(reads.valid);
    return make_svec(constants);
}

CallCase Session::infer_forwarded(Caller& caller, const CallSite& site, MethodInstance* instance,
                                  SimpleVector* constants) {
    ScannedList<Lattice> arguments;
    SmallVector<uint32_t, 8> slots;
    for (const lowered::Operand operand : Forwarder(instance->source).operands) {
        Value constant = constants->at(arguments.size());
        const bool is_argument = operand.kind == OperandKind::Slot;
        arguments.push_back(constant != nullptr ? Lattice::exactly(constant)
                            : is_argument       ? site.arguments[operand.index]
                                                : Lattice::boolean());
        slots.push_back(is_argument ? site.slot_of(operand.index) : kNoSlot);
    }
    const Plan plan = infer_builtin(caller, builtin_id(constants->at(0)), {arguments, slots});
    caller.plans.push_back(plan);
    return {instance->signature,
            nullptr,
            nullptr,
            plan.result,
            plan.effects,
            static_cast<uint32_t>(caller.plans.size() - 1),
            instance,
            constants};
}

}  // namespace juliet
