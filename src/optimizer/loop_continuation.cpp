// On-stack replacement of interpreted code: rewrites lowered code into a function that starts at a loop header.
//
// Entering a nest in the middle would spoil its loops. So there is one copy of the code for each loop around the
// header, innermost first. A copy starts at its loop's header and runs to the end of the next loop out, whose back edge
// leads to the next copy. SSA values that cross blocks become slots, since their statements no longer dominate.
//
// Top-level code is copied only to the end of the outermost loop. It leaves by returning an svec: the statement at
// which to resume (or -1 and the result), and pairs of a variable's number and its value.
#include <algorithm>

#include "inference/speculation.h"
#include "ir/lowered_flow.h"
#include "optimizer/compile.h"
#include "optimizer/finish.h"

namespace juliet {
namespace {

using namespace lowered;

constexpr uint32_t kAbsent = ~uint32_t{0};

struct Range {
    uint32_t first;
    uint32_t end;

    [[nodiscard]] bool contains(uint32_t statement) const { return first <= statement && statement < end; }
};

// The variables of a frame are numbered: its slots, and then the results of its statements.
Value& variable_in(LiveFrame frame, uint32_t variable) {
    const auto slots = static_cast<uint32_t>(frame.code()->slot_names->size());
    return variable < slots ? frame.slot(variable) : frame.ssa(variable - slots);
}

class Nest {
public:
    Nest(const CodeInfo* code, uint32_t header) : graph(code), last_use(statements(code).size(), 0) {
        const uint32_t start = graph.block_of(header);
        uint32_t end = 0;
        for (uint32_t b = start + 1; b-- > 0;) {
            if (b != start && (graph[b].loop_end == kNoBlock || graph[b].loop_end < start)) continue;
            end = std::max(end, graph[graph[b].loop_end == kNoBlock ? b : graph[b].loop_end].end);
            loops.push_back({graph[b].first, end});
        }
        for (uint32_t i = 0; i < last_use.size(); ++i) {
            for (const Operand operand : operands(code, statements(code)[i])) {
                if (operand.kind == OperandKind::Ssa) last_use[operand.index] = i;
            }
        }
    }

    [[nodiscard]] bool is_distant(uint32_t statement) const { return !graph.distant_uses(statement).empty(); }

    // The variables that may be read after control reaches the start of the block of `statement`.
    [[nodiscard]] std::vector<uint32_t> live_variables(uint32_t statement) const {
        std::vector<uint32_t> live;
        graph.live_in(graph.block_of(statement)).for_each([&](uint32_t slot) { live.push_back(slot); });
        const uint32_t horizon = std::min(statement, loops.back().first);
        for (uint32_t i = 0; i < graph[graph.block_of(statement)].first; ++i) {
            if (last_use[i] >= horizon && is_distant(i)) live.push_back(graph.slot_count() + i);
        }
        return live;
    }

    FlowGraph graph;
    std::vector<Range> loops;  // innermost first
    std::vector<uint32_t> last_use;
};

class Rewriter {
public:
    Rewriter(CodeInfo* code, const Nest& nest, std::span<const uint32_t> arguments)
        : code_(code),
          nest_(nest),
          original_(statements(code)),
          is_top_level_(code->has(kTopLevel)),
          argument_count_(static_cast<uint32_t>(arguments.size()) + 1),
          constants_(code->constants->begin(), code->constants->end()),
          slot_names_(argument_count_, "#argument"_sym),
          slots_(nest.graph.slot_count() + original_.size(), kAbsent) {
        for (uint32_t i = 0; i < arguments.size(); ++i) {
            add({.op = Op::Assign, .target = slot_for(arguments[i])}, {{OperandKind::Slot, i + 1}},
                nest.loops[0].first);
        }
        for (size_t i = 0; i + 1 < nest.loops.size(); ++i)
            copies_.push_back({nest.loops[i].first, nest.loops[i + 1].end});
        copies_.push_back(is_top_level_ ? nest.loops.back() : Range{0, static_cast<uint32_t>(original_.size())});
    }

    CodeInfo* run() {
        add_jump({.op = Op::Goto}, {}, 0, nest_.loops[0].first, nest_.loops[0].first);
        starts_.resize(copies_.size(), std::vector<uint32_t>(original_.size(), kAbsent));
        results_.resize(original_.size());
        for (uint32_t copy = 0; copy < copies_.size(); ++copy) {
            for (uint32_t i = copies_[copy].first; i < copies_[copy].end; ++i) copy_statement(copy, i);
            const uint32_t last = copies_[copy].end - 1;
            const bool falls_out = original_[last].op != Op::Goto && original_[last].op != Op::Return;
            if (falls_out && last + 1 < original_.size()) add_jump({.op = Op::Goto}, {}, copy, last + 1, last);
        }
        std::vector<uint32_t> exits(original_.size(), kAbsent);
        for (const Fixup fixup : std::vector<Fixup>(fixups_)) {
            uint32_t copy = fixup.copy;
            while (copy < copies_.size() && !copies_[copy].contains(fixup.target)) ++copy;
            if (copy == copies_.size() && exits[fixup.target] == kAbsent) exits[fixup.target] = add_exit(fixup.target);
            const uint32_t target = copy < copies_.size() ? starts_[copy][fixup.target] : exits[fixup.target];
            (fixup.is_handler ? statements_[fixup.statement].handler : statements_[fixup.statement].target) = target;
        }
        return make_code();
    }

private:
    struct Fixup {
        uint32_t statement;
        uint32_t copy;
        uint32_t target;
        bool is_handler;
    };

    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(statements_.size()); }

    uint32_t new_slot(Value name) {
        slot_names_.push_back(name);
        return static_cast<uint32_t>(slot_names_.size() - 1);
    }

    uint32_t slot_for(uint32_t variable) {
        if (slots_[variable] == kAbsent) {
            slots_[variable] =
                new_slot(variable < nest_.graph.slot_count() ? code_->slot_names->at(variable) : "#value"_sym);
        }
        return slots_[variable];
    }

    Operand constant(Value value) {
        constants_.push_back(value);
        return {OperandKind::Constant, static_cast<uint32_t>(constants_.size() - 1)};
    }

    Operand add(Statement statement, const std::vector<Operand>& given, uint32_t place) {
        statement.first_operand = static_cast<uint32_t>(operands_.size());
        statement.operand_count = static_cast<uint32_t>(given.size());
        operands_.insert(operands_.end(), given.begin(), given.end());
        statements_.push_back(statement);
        places_.push_back(place);
        return {OperandKind::Ssa, size() - 1};
    }

    void add_jump(Statement jump, const std::vector<Operand>& given, uint32_t copy, uint32_t target, uint32_t place) {
        fixups_.push_back({size(), copy, target, false});
        add(jump, given, place);
    }

    void copy_statement(uint32_t copy, uint32_t index) {
        Statement statement = original_[index];
        const uint32_t first = starts_[copy][index] = size();
        std::vector<Operand> given;
        for (Operand operand : operands(code_, statement)) {
            if (operand.kind == OperandKind::Slot) {
                operand.index = slot_for(operand.index);
            } else if (operand.kind == OperandKind::Ssa) {
                const bool is_near = nest_.graph.block_of(operand.index) == nest_.graph.block_of(index);
                operand = is_near ? results_[operand.index]
                                  : Operand{OperandKind::Slot, slot_for(nest_.graph.slot_count() + operand.index)};
            }
            given.push_back(operand);
        }
        if (writes_slot(statement.op) || inspects_slot(statement.op)) statement.target = slot_for(statement.target);
        if (statement.op == Op::Return && is_top_level_) {
            const Operand svec = constant(builtin_function(BuiltinId::Svec));
            given = {add({.op = Op::Call}, {svec, constant(box_int(-1)), given[0]}, index)};
        }
        if (has_jump_target(statement.op)) fixups_.push_back({size(), copy, statement.target, false});
        results_[index] = add(statement, given, index);
        if (nest_.is_distant(index)) {
            add({.op = Op::Assign, .target = slot_for(nest_.graph.slot_count() + index)}, {results_[index]}, index);
        }
        if (statement.op == Op::LatestWorld) add_world_check(index);
        for (uint32_t i = first; statement.handler != kNoHandler && i < size(); ++i) {
            fixups_.push_back({i, copy, statement.handler, true});
        }
    }

    void add_world_check(uint32_t index) {
        const uint32_t check = add({.op = Op::GotoIfNot}, {results_[index]}, index).index;
        const uint32_t skip = add({.op = Op::Goto}, {}, index).index;
        const uint32_t exit = add_exit(index);
        statements_[check].target = exit;
        statements_[skip].target = size();
    }

    // Adds the code that hands the frame back to the interpreter at `target`, and returns where it starts.
    uint32_t add_exit(uint32_t target) {
        const uint32_t start = size();
        std::vector<Operand> parts{constant(builtin_function(BuiltinId::Svec)), constant(box_int(target))};
        std::vector<uint32_t> variables = nest_.live_variables(target);
        for (uint32_t i = nest_.graph[nest_.graph.block_of(target)].first; i < target; ++i) {
            if (writes_slot(original_[i].op)) variables.push_back(original_[i].target);
            if (nest_.last_use[i] < target && !nest_.is_distant(i)) continue;
            parts.insert(parts.end(), {constant(box_int(nest_.graph.slot_count() + i)), results_[i]});
        }
        for (const uint32_t variable : variables) {
            // The code itself stands for no value.
            const Operand holder{OperandKind::Slot, new_slot("#exit"_sym)};
            add({.op = Op::Assign, .target = holder.index}, {constant(code_)}, target);
            const Operand is_assigned = add({.op = Op::IsSlotDefined, .target = slot_for(variable)}, {}, target);
            add({.op = Op::GotoIfNot, .target = size() + 2}, {is_assigned}, target);
            add({.op = Op::Assign, .target = holder.index}, {{OperandKind::Slot, slot_for(variable)}}, target);
            parts.insert(parts.end(), {constant(box_int(variable)), holder});
        }
        add({.op = Op::Return}, {add({.op = Op::Call}, parts, target)}, target);
        return start;
    }

    CodeInfo* make_code() {
        const std::span<const SourceLocation> old = code_->locations->as_span<SourceLocation>();
        std::vector<SourceLocation> locations;
        for (const uint32_t place : places_) locations.push_back(old[place]);
        locations.insert(locations.end(), old.begin(), old.end());
        for (SourceLocation& location : locations) {
            if (location.expanded_at != SourceLocation::kNoParent) location.expanded_at += size();
        }
        constants_.push_back(profile_of_statements(code_, places_));
        auto* code = make<CodeInfo>();
        gc::store(code, code->statements, make_blob<Statement>(statements_));
        gc::store(code, code->operands, make_blob<Operand>(operands_));
        gc::store(code, code->locations, make_blob<SourceLocation>(locations));
        gc::store(code, code->constants, make_svec(constants_));
        gc::store(code, code->slot_names, make_svec(slot_names_));
        gc::store(code, code->module, code_->module);
        gc::store(code, code->name, code_->name);
        gc::store(code, code->file, code_->file);
        code->line = code_->line;
        code->argument_count = argument_count_;
        code->flags = kNoInlineHint | kHasLoops | kCarriesProfile | (code_->flags & kTopLevel);
        return code;
    }

    CodeInfo* code_;
    const Nest& nest_;
    const std::span<const Statement> original_;
    const bool is_top_level_;
    const uint32_t argument_count_;
    gc::Vector<Value> constants_;
    gc::Vector<Value> slot_names_;
    std::vector<uint32_t> slots_;  // the new slot of each variable
    std::vector<Range> copies_;
    std::vector<std::vector<uint32_t>> starts_;  // of each statement in each copy
    std::vector<Operand> results_;               // of the statements of the copy in hand
    std::vector<Statement> statements_;
    std::vector<Operand> operands_;
    std::vector<uint32_t> places_;  // the original statement of each
    std::vector<Fixup> fixups_;
};

}  // namespace

LoopContinuation continue_loop(LiveFrame frame, uint32_t header) {
    CodeInfo* code = frame.code();
    const Nest nest(code, header);
    LoopContinuation continuation{.call = {core.nothing}};
    gc::Vector<Value> types{core.nothing_type};
    std::vector<uint32_t> assigned;
    for (const uint32_t variable : nest.live_variables(header)) {
        Value value = variable_in(frame, variable);
        if (value == nullptr) continue;
        assigned.push_back(variable);
        continuation.call.push_back(value);
        types.push_back(is_type(value) && !has_free_type_vars(value) ? type_type_of(value) : type_of(value));
    }
    Value signature = make_tuple_type(types);
    SimpleVector* parameters = frame.instance()->static_parameters;
    if (parameters == nullptr) parameters = core.empty_vector;
    const Value key[] = {code, box_int(header), parameters, signature, make_blob<uint32_t>(assigned)};
    CodeInstance* holder = native_interpreter().cached(key, 0);
    if (holder == nullptr) {
        CodeInfo* source = Rewriter(code, nest, assigned).run();
        auto* instance = make<MethodInstance>();
        instance->method = frame.instance()->method;
        instance->signature = signature;
        instance->static_parameters = parameters;
        instance->source = source;
        holder = make<CodeInstance>();
        holder->instance = instance;
        holder->max_world = kLastWorld;
        const std::lock_guard lock(world_lock);
        native_interpreter().remember(key, holder);
    }
    continuation.instance = holder->instance;
    return continuation;
}

LoopOutcome finish_loop(LiveFrame frame, Value result) {
    if (!frame.code()->has(kTopLevel)) return {.result = result};
    const Values parts = static_cast<SimpleVector*>(result)->values();
    const auto resume_at = unbox<int64_t>(parts[0]);
    if (resume_at < 0) return {.result = parts[1]};
    for (size_t i = 1; i < parts.size(); i += 2) {
        variable_in(frame, unbox<uint32_t>(parts[i])) = parts[i + 1] == frame.code() ? nullptr : parts[i + 1];
    }
    return {.resume_at = static_cast<uint32_t>(resume_at)};
}

}  // namespace juliet
