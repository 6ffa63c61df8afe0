// Runs the passes, takes the cost of the result, and caches a constant, compact IR or nothing.
#include "optimizer/finish.h"

#include <cstdio>
#include <cstdlib>

#include "inference/frame.h"
#include "ir/ssa_compact.h"
#include "optimizer/escapes.h"
#include "optimizer/passes.h"
#include "runtime/line_counters.h"
#include "support/fatal.h"

namespace juliet {
namespace {

using namespace ssa;

constexpr int kMaxRounds = 6;
constexpr uint32_t kCallCost = 20;
constexpr uint32_t kLoopCost = 40;
constexpr uint32_t kHintFactor = 20;  // how much larger an `@inline` function may be
// Code that nothing calls directly is optimised only if it has a chance of being inlined.
constexpr size_t kMostStatementsToInline = 150;

void check(const Function& function, const char* pass) {
    if (is_dumped(Dump::Passes, function.instance))
        std::fprintf(stderr, "after %s: %s\n", pass, print(function).c_str());
    if (!is_dumped(Dump::Verify, function.instance)) return;
    const std::string problem = verify(function);
    if (!problem.empty()) fatal("invalid IR after %s: %s\n%s", pass, problem.c_str(), print(function).c_str());
}

bool run_pass(Function& function, bool (*pass)(Function&), const char* name) {
    const bool changed = pass(function);
    check(function, name);
    return changed;
}

#define JULIET_RUN_PASS(pass) run_pass(function, pass, #pass)

uint32_t builtin_cost(const Function& function, ValueId id) {
    const Instruction& instruction = function[id];
    switch (instruction.builtin) {
        case BuiltinId::Bitcast:
        case BuiltinId::KeepAlive:
        case BuiltinId::MemoryRefNew:
        case BuiltinId::StringPointer:
        case BuiltinId::Address: return 0;
        case BuiltinId::MemoryRefGet:
        case BuiltinId::MemoryRefSet:
        case BuiltinId::MemoryRefOffset:
        case BuiltinId::MemoryRefIsAssigned:
        case BuiltinId::MemoryUnset:
        case BuiltinId::Egal:
        case BuiltinId::Isa:
        case BuiltinId::TypeOf:
        case BuiltinId::TypeAssert:
        case BuiltinId::IfElse:
        case BuiltinId::SizeOf:
        case BuiltinId::IsDefined:
        case BuiltinId::GetField:
        case BuiltinId::Tuple: return 2;
        case BuiltinId::ForeignCall:  // coverage should not change what is inlined, and so what allocates
            return function.constant(function.operand(id, 0)) == line_counting_function() ? 0 : kCallCost;
        default: return is_intrinsic(instruction.builtin) ? 1 : kCallCost;
    }
}

bool is_generic_access(const Function& function, ValueId id) {
    const BuiltinId builtin = function[id].builtin;
    const bool is_access = builtin == BuiltinId::GetField || builtin == BuiltinId::SetField ||
                           (builtin >= BuiltinId::MemoryRefNew && builtin <= BuiltinId::MemoryUnset);
    if (!is_access) return false;
    Value type = function[function.operand(id, 0)].type;
    return is<UnionAll>(type) && as_instance_of(unwrap_union_all(type), core.tuple_name) == nullptr;
}

struct Summary {
    uint32_t cost = 0;
    uint32_t used_arguments = 0;
    uint32_t generic_accesses = 0;  // to objects of unknown layout
    bool has_dynamic_parts = false;
    bool has_handlers = false;
};

Summary summarize(const Function& function) {
    Summary summary;
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        const Block& block = function.blocks[b];
        summary.has_handlers = summary.has_handlers || block.handler != kNone;
        if (is_cold(function, block)) {
            summary.cost += 1 + static_cast<uint32_t>(block.instructions.size()) / 4;
            continue;
        }
        for (const BlockId successor : block.successors) summary.cost += successor <= b ? kLoopCost : 0;
        for (const ValueId id : block.instructions) {
            const Instruction& instruction = function[id];
            for (const ValueId operand : function.operands(id)) {
                if (operand < function.argument_count) summary.used_arguments |= used_argument_flag(operand);
            }
            if (instruction.op == Op::Builtin) summary.cost += builtin_cost(function, id);
            if (instruction.op == Op::Call || instruction.op == Op::Invoke) summary.cost += kCallCost;
            if (instruction.op == Op::Branch || instruction.op == Op::SetField) summary.cost += 1;
            summary.generic_accesses += is_generic_access(function, id) ? 1 : 0;
            const bool is_vague = instruction.op == Op::Builtin && !is_concrete(instruction.type) &&
                                  !instruction.calls(BuiltinId::MemoryRefGet);
            summary.has_dynamic_parts = summary.has_dynamic_parts || instruction.op == Op::Call || is_vague;
        }
    }
    return summary;
}

// A union that holds a tuple, as `iterate` gives, is taken apart for free only where it is made.
bool gains_much_from_inlining(Value return_type) {
    for (size_t i = 0; is<UnionType>(return_type) && i < union_member_count(return_type); ++i) {
        if (as_instance_of(union_member(return_type, i), core.tuple_name) != nullptr) return true;
    }
    return as_instance_of(return_type, core.tuple_name) != nullptr && !is_concrete(return_type);
}

std::string print_heading(const Frame& frame) {
    std::string text = std::string(frame.code->name->view()) + "(";
    for (size_t i = 1; i < frame.arguments.size(); ++i) text += (i > 1 ? ", " : "") + describe(frame.arguments[i]);
    return text + ") :: " + describe(frame.result);
}

void dump_result(const Frame& frame) {
    const CodeInstance* code = frame.code_instance;
    std::fprintf(stderr, "%*s%s  effects %u cost %u%s\n", static_cast<int>(frame.depth), "",
                 print_heading(frame).c_str(), code->effects & effect::kTotal, code->inlining_cost,
                 has_flag(code, kShouldInline) ? " inline" : "");
}

struct DumpSettings {
    uint32_t kinds = 0;
    const char* only = nullptr;
};

DumpSettings read_dump_settings() {
    DumpSettings settings;
    const char* variable = std::getenv("JULIET_DUMP");
    const std::string words = "," + std::string(variable != nullptr ? variable : "") + ",";
    const char* const names[] = {",results,", ",types,", ",passes,", ",ir,", ",verify,"};
    for (size_t i = 0; i < std::size(names); ++i) settings.kinds |= words.find(names[i]) != words.npos ? 1U << i : 0;
#ifdef JULIET_ASSERTIONS
    settings.kinds |= 1U << static_cast<uint32_t>(Dump::Verify);
#endif
    settings.only = std::getenv("JULIET_DUMP_ONLY");
    return settings;
}

}  // namespace

bool is_dumped(Dump what, const MethodInstance* instance) {
    static const DumpSettings settings = read_dump_settings();
    if ((settings.kinds >> static_cast<uint32_t>(what) & 1) == 0) return false;
    if (settings.only == nullptr || what == Dump::Verify) return true;
    return instance != nullptr && instance->source->name->view() == settings.only;
}

std::string print_types(const Frame& frame) {
    const std::string lines = lowered::print(frame.code);
    const std::span<const lowered::Statement> statements = lowered::statements(frame.code);
    std::string text = print_heading(frame) + "\n";
    size_t start = 0;
    for (size_t i = 0, end = 0; i < statements.size() && (end = lines.find('\n', start)) != lines.npos;
         ++i, start = end + 1) {
        const Lattice type = frame.facts[i].plan.result;
        const bool is_call = statements[i].op == lowered::Op::Call || statements[i].op == lowered::Op::ReadSlot;
        text += lines.substr(start, end - start) +
                (!type.is_set() ? "  (never runs)"
                 : is_call      ? " :: " + describe(type.unconditional())
                                : "") +
                "\n";
    }
    return text + lines.substr(start);
}

void optimize(Function& function) {
    for (int round = 0; round < kMaxRounds; ++round) {
        // A single block was folded completely as it was built.
        bool again = (round > 0 || function.blocks.size() > 1) && JULIET_RUN_PASS(fold_constants);
        again = JULIET_RUN_PASS(replace_immutables) || again;
        JULIET_RUN_PASS(remove_dead_code);
        again = JULIET_RUN_PASS(thread_jumps) || again;
        JULIET_RUN_PASS(simplify_control_flow);
        if (!again || round > 1) again = JULIET_RUN_PASS(replace_mutables) || again;
        if (!again) break;
    }
    JULIET_RUN_PASS(remove_dead_code);
}

void OptimizingInterpreter::finish(Frame& frame) {
    CodeInstance* code = frame.code_instance;
    const bool has_typed_box = frame.has_constant_arguments && holds_typed_box(frame.arguments);
    const bool has_hint = frame.code->has(kInlineHint) || has_typed_box;
    const bool may_inline = !has_flag(code, kNeedsStaticParameters) && !frame.result.is_bottom();
    const bool is_small = has_hint || (lowered::statements(frame.code).size() <= kMostStatementsToInline &&
                                       !frame.code->has(kNoInlineHint));
    Value inferred = nullptr;
    if (!has_flag(code, kConstantResult) && (frame.must_be_callable || (may_inline && is_small))) {
        Function function = construct_ssa(frame);
        check(function, "construct_ssa");
        optimize(function);
        transform_optimized(code, function);
        const Summary summary = summarize(function);
        code->inlining_cost = summary.cost;
        code->flags |= summary.used_arguments;
        if (summary.has_dynamic_parts) code->flags |= kHasDynamicParts;
        uint32_t limit = parameters().inline_cost;
        limit *= has_hint ? kHintFactor : gains_much_from_inlining(code->return_type) ? 3 : 1;
        const bool can_inline = may_inline && (!summary.has_handlers || has_typed_box) && !has_flag(code, kRecursive);
        // Dispatch to code for the exact types beats a few accesses through the runtime.
        const bool is_slow = !frame.must_be_callable && summary.generic_accesses > 2;
        const bool should_inline = can_inline && !is_slow && summary.cost <= limit && !frame.code->has(kNoInlineHint);
        if (frame.must_be_callable || should_inline) {
            inferred = compact(function);
            gc::store(code, code->inferred, inferred);
            if (!should_inline) summarize_escapes(function, code);
            code->flags |= (can_inline ? kCanInline : 0U) | (should_inline ? kShouldInline : 0U);
        }
    }
    Value cached = transform_cached(code, inferred);
    if (cached != inferred) {
        code->flags &= ~(kCanInline | kShouldInline);
        code->effects &= effect::kTotal;
    }
    gc::store(code, code->inferred, cached);
    if (is_dumped(Dump::Results, frame.instance)) dump_result(frame);
    if (is_dumped(Dump::Types, frame.instance)) std::fprintf(stderr, "%s\n", print_types(frame).c_str());
}

OptimizingInterpreter& native_interpreter() {
    static auto* const interpreter =
        new OptimizingInterpreter(InferenceParameters(), lasting_list("inference_cache"_sym, make_hash_set), nullptr);
    return *interpreter;
}

}  // namespace juliet
