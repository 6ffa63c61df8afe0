#include "wasm/foreign.h"

#include "runtime/object.h"

namespace juliet::wasm {
namespace {

using codegen::ReferentKind;
using machine::Op;

std::string builtin_label(BuiltinId id) {
#define JULIET_LABEL(id, name, least, most, purity) \
    case BuiltinId::id: return #id;
    switch (id) {
        JULIET_BUILTINS(JULIET_LABEL)
        JULIET_INTRINSICS(JULIET_LABEL)
        default: return "";
    }
#undef JULIET_LABEL
}

std::string foreign_name(Value callee, size_t part) {
    if (part > 0 && (!is_tuple(callee) || field_count(callee) <= part)) return "";
    Value name = is_tuple(callee) ? get_field(callee, part) : callee;
    return std::string(is<Symbol>(name) ? static_cast<Symbol*>(name)->view() : static_cast<String*>(name)->view());
}

// Integers and addresses can be adapted to each other.
bool fits(machine::Type given, machine::Type wanted) {
    return machine::is_float(given) || machine::is_float(wanted) ? given == wanted : wanted != machine::Type::Void;
}

bool fits(const machine::WasmSignature& signature, const machine::Function& function,
          const machine::Instruction& call) {
    const auto arguments = function.arguments_of(function.calls[call.a]);
    if (arguments.size() != signature.parameters.size()) return false;
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (!fits(function.instructions[arguments[i]].type, signature.parameters[i])) return false;
    }
    return call.type == machine::Type::Void || fits(call.type, signature.result);
}

std::string describe_foreign(Value callee) {
    const std::string name = foreign_name(callee, 0);
    const std::string library = foreign_name(callee, 1);
    if (!library.empty()) return "calls `" + name + "` in the native library " + library;
    if (name.find("task") != std::string::npos || name.find("thread") != std::string::npos)
        return "uses tasks or threads";
    return "calls the native function `" + name + "`";
}

std::string describe_builtin(BuiltinId id) {
    switch (id) {
        case BuiltinId::Eval: return "uses `eval`";
        case BuiltinId::GetGlobal:
        case BuiltinId::SetGlobal:
        case BuiltinId::IsDefinedGlobal: return "looks up a global whose name is not known";
        case BuiltinId::ForeignCall: return "makes a foreign call that cannot be resolved";
        default: return "needs the builtin `" + std::string(builtin_info(id).name) + "` for types that are not known";
    }
}

}  // namespace

RuntimeFunction runtime_function(const machine::WasmRuntime& runtime, const codegen::LoweredModule& lowered,
                                 const machine::Function& function, size_t position) {
    const machine::Instruction& instruction = function.instructions[position];
    const machine::Call& call = function.calls[instruction.a];
    if (call.symbol == machine::kNone) return {};
    const codegen::Referent referent = lowered.referents[call.symbol];
    std::string name = lowered.module.symbols[call.symbol].name;
    if (referent.kind == ReferentKind::Foreign) name = foreign_name(referent.object, 0);
    if (referent.kind == ReferentKind::Builtin) {
        const std::string label = builtin_label(builtin_id(referent.object));
        name = "juliet_builtin_" + label;
        if (!runtime.functions.contains(name) && function.instructions[position + 1].op == Op::Unreachable)
            name = "juliet_failing_" + label;
    }
    const auto found = runtime.functions.find(name);
    if (found == runtime.functions.end() || !fits(found->second, function, instruction)) return {name, nullptr};
    return {name, &found->second};
}

Unavailable unavailable_action(const machine::WasmRuntime& runtime, const codegen::LoweredModule& lowered,
                               const machine::Function& function, size_t position) {
    const machine::Instruction& instruction = function.instructions[position];
    if (instruction.op == Op::SymbolAddress && lowered.referents[instruction.a].kind == ReferentKind::ForeignCell)
        return {describe_foreign(lowered.referents[instruction.a].object)};
    if (instruction.op != Op::Call) return {};
    const machine::SymbolId symbol = function.calls[instruction.a].symbol;
    if (symbol == machine::kNone) return {"calls a native function through a pointer"};
    const codegen::Referent referent = lowered.referents[symbol];
    if (referent.kind == ReferentKind::Defined || referent.kind == ReferentKind::Specialized) return {};
    const RuntimeFunction callee = runtime_function(runtime, lowered, function, position);
    if (callee.signature != nullptr) return {};
    if (referent.kind == ReferentKind::Builtin)
        return {describe_builtin(builtin_id(referent.object)), builtin_id(referent.object) != BuiltinId::Eval};
    return {referent.kind == ReferentKind::Foreign ? describe_foreign(referent.object) : "needs `" + callee.name + "`"};
}

}  // namespace juliet::wasm
