#include "optimizer/inference_record.h"

#include "runtime/ast.h"
#include "runtime/native.h"

namespace juliet {
namespace {

using lowered::Op;

// A record is an svec of these. Each is an svec, which has nulls for what never runs.
enum Part : uint8_t {
    kArguments,
    kResults,       // one for each statement
    kOperandTypes,  // parallel to the code's operands
    kCalls,         // for each statement: how it dispatches, and then the results of its callees
    kPartCount,
};

SimpleVector* part_of(Value result, Part part) {
    Value record = expect<CodeInstance>(result, "Compiler")->compiler_state;
    // A hook can see the other members of a cycle of calls before their turn.
    if (record == nullptr) throw_error("this result is still being inferred");
    return static_cast<SimpleVector*>(expect<SimpleVector>(record, "Compiler")->at(part));
}

bool is_static(const CallCase& one) {
    if (one.target != nullptr || one.forwarder != nullptr) return true;
    if (one.result.constant() != nullptr && guarantees(one.effects, effect::kRemovable)) return true;
    return is<DataType>(one.signature) && static_cast<DataType*>(one.signature)->has(kDispatchTuple);
}

// Appends the results that `plan` rests on, and says how it finds its method.
Symbol* add_callees(const Frame& frame, const Plan& plan, ScannedList<Value>& callees) {
    if (plan.builtin == BuiltinId::ApplyIterate) {
        Symbol* last = "dynamic"_sym;
        for (const Plan& step : std::span(frame.plans).subspan(plan.first, plan.count)) {
            last = add_callees(frame, step, callees);
        }
        return plan.kind == PlanKind::Splat || last == "none"_sym ? last : "dynamic"_sym;
    }
    const bool has_cases = plan.kind == PlanKind::Methods || plan.kind == PlanKind::Dynamic;
    if (!has_cases && plan.kind != PlanKind::InvokeCase) return "builtin"_sym;
    bool are_static = plan.kind != PlanKind::Dynamic;
    for (const CallCase& one : std::span(frame.cases).subspan(plan.first, has_cases ? plan.count : 1)) {
        if (one.analysed != nullptr && !callees.contains(one.analysed)) callees.push_back(one.analysed);
        are_static = are_static && (is_static(one) || (one.source != nullptr && has_flag(one.source, kShouldInline)));
    }
    if (plan.kind == PlanKind::Methods && plan.count == 0) return "none"_sym;
    return are_static ? "static"_sym : "dynamic"_sym;
}

Symbol* kind_of(Op op) {
    switch (op) {
        case Op::Call: return "call"_sym;
        case Op::ReadGlobal: return "global"_sym;
        case Op::ReadSlot: return "local"_sym;
        case Op::Assign: return "assignment"_sym;
        case Op::GotoIfNot: return "branch"_sym;
        case Op::Return: return "return"_sym;
        case Op::PopExceptions: return "catch_end"_sym;
        default: return "other"_sym;
    }
}

Value name_in(const CodeInfo* code, const lowered::Statement& statement) {
    if (statement.op == Op::ReadSlot || statement.op == Op::Assign) return code->slot_names->at(statement.target);
    if (statement.op != Op::ReadGlobal) return core.nothing;
    auto* binding = static_cast<Binding*>(code->constants->at(statement.target));
    const Binding* owner = resolve_binding(binding, latest_world()).owner;
    return make_global_ref(owner->module, owner->name);
}

SimpleVector* exported(Values elements) {
    SimpleVector* all = allocate_svec(elements.size());
    for (size_t i = 0; i < elements.size(); ++i) all->set(i, juliet::exported(Lattice::decode(elements[i])));
    return all;
}

SimpleVector* lines_of(const CodeInfo* code, uint32_t statement) {
    gc::Vector<SourceFrame> frames;
    describe_statement(code, statement, core.nothing, frames);
    ScannedList<Value> lines;
    for (const SourceFrame& frame : frames) lines.push_back(make_line_number(frame.line, frame.file));
    return make_svec(lines);
}

}  // namespace

Value exported(Lattice element) {
    Value constant = element.constant();
    return constant != nullptr ? make_struct(core.box_type, {constant}) : element.type();
}

void record_frame(const Frame& frame) {
    const std::span<const lowered::Statement> statements = lowered::statements(frame.code);
    SimpleVector* results = allocate_svec(statements.size());
    SimpleVector* calls = allocate_svec(statements.size());
    for (uint32_t b = 0; b < frame.graph.size(); ++b) {
        for (uint32_t i = frame.graph[b].first; frame.blocks[b].is_reached && i < frame.graph[b].end; ++i) {
            const Plan& plan = frame.facts[i].plan;
            results->set(i, plan.result.encoded());
            if (statements[i].op == Op::Call) {
                ScannedList<Value> call{core.nothing};
                Symbol* dispatch = add_callees(frame, plan, call);
                call[0] = dispatch;
                calls->set(i, make_svec(call));
            }
            if (plan.result.is_bottom()) break;
        }
    }
    const Lattices operand_types(frame.operand_types, frame.code->operands->as_span<lowered::Operand>().size());
    const Value parts[kPartCount] = {make_svec(encoded(frame.arguments)), results, make_svec(encoded(operand_types)),
                                     calls};
    gc::store(frame.code_instance, frame.code_instance->compiler_state, make_svec(parts));
}

JULIET_NATIVE(Value, juliet_result_arguments, (Value result)) {
    return exported(part_of(result, kArguments)->values());
}

JULIET_NATIVE(Value, juliet_result_callees, (Value result)) {
    gc::Vector<Value> callees;
    for (Value call : *part_of(result, kCalls)) {
        if (call == nullptr) continue;
        const Values results = static_cast<SimpleVector*>(call)->values().subspan(1);
        callees.insert(callees.end(), results.begin(), results.end());
    }
    return make_svec(callees);
}

// For each statement: its kind, name, operands, type or `nothing`, dispatch and callees, handler from 1, and lines.
JULIET_NATIVE(Value, juliet_result_statements, (Value result)) {
    const SimpleVector* results = part_of(result, kResults);
    const Values operand_types = part_of(result, kOperandTypes)->values();
    const SimpleVector* calls = part_of(result, kCalls);
    const CodeInfo* code = source_of(static_cast<CodeInstance*>(result)->instance);
    SimpleVector* rows = allocate_svec(results->size());
    for (uint32_t i = 0; i < results->size(); ++i) {
        const lowered::Statement& statement = lowered::statements(code)[i];
        const bool runs = results->at(i) != nullptr;
        Value operands = exported(operand_types.subspan(statement.first_operand, runs ? statement.operand_count : 0));
        const int64_t handler = statement.handler != lowered::kNoHandler ? int64_t{statement.handler} + 1 : 0;
        rows->set(i, make_svec({kind_of(statement.op), name_in(code, statement), operands,
                                runs ? exported(Lattice::decode(results->at(i))) : core.nothing,
                                calls->at(i) != nullptr ? calls->at(i) : core.empty_vector, box_int(handler),
                                lines_of(code, i)}));
    }
    return rows;
}

}  // namespace juliet
