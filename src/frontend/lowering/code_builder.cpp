// Assembles lowered code. Until `finish`, jumps and handlers hold labels in place of statements.
#include "frontend/lowering/code_builder.h"

namespace juliet::lowering {

Operand CodeBuilder::constant(Value value) {
    const auto [entry, is_new] = constant_indices_.try_emplace(value, static_cast<uint32_t>(constants_.size()));
    if (is_new) constants_.push_back(value);
    return {OperandKind::Constant, entry->second};
}

Operand CodeBuilder::placeholder() {
    constants_.push_back(nullptr);
    return {OperandKind::Constant, static_cast<uint32_t>(constants_.size() - 1)};
}

Value CodeBuilder::constant_value(Operand operand) const {
    return operand.kind == OperandKind::Constant ? constants_[operand.index] : nullptr;
}

uint32_t CodeBuilder::add_slot(Symbol* name) {
    slot_names_.push_back(name);
    return static_cast<uint32_t>(slot_names_.size() - 1);
}

uint32_t CodeBuilder::keep_location() {
    kept_locations_.push_back(location);
    return static_cast<uint32_t>(kept_locations_.size() - 1);
}

Operand CodeBuilder::emit(Op op, uint32_t target, Operands operands) {
    if (!is_reachable_) return nothing();
    lowered::Statement statement{op, flags};
    statement.target = target;
    statement.first_operand = static_cast<uint32_t>(operands_.size());
    statement.operand_count = static_cast<uint32_t>(operands.size());
    statement.handler = static_cast<uint32_t>(handler);
    if (handler != Label::None) labels_[statement.handler].is_used = true;
    if (op == Op::Goto || op == Op::GotoIfNot) labels_[target].is_used = true;
    if (op == Op::Goto || op == Op::Return) is_reachable_ = false;
    operands_.insert(operands_.end(), operands.begin(), operands.end());
    statements_.push_back(statement);
    locations_.push_back(location);
    return {OperandKind::Ssa, static_cast<uint32_t>(statements_.size() - 1)};
}

Operand CodeBuilder::call(BuiltinId id, Operands arguments) {
    std::vector<Operand> operands = {constant(builtin_function(id))};
    operands.insert(operands.end(), arguments.begin(), arguments.end());
    return emit(Op::Call, 0, operands);
}

Label CodeBuilder::new_label() {
    labels_.emplace_back();
    return static_cast<Label>(labels_.size() - 1);
}

void CodeBuilder::place(Label label, bool is_entry) {
    LabelState& state = labels_[static_cast<uint32_t>(label)];
    state.statement = static_cast<uint32_t>(statements_.size());
    is_reachable_ = is_reachable_ || state.is_used || is_entry;
}

void CodeBuilder::jump(Label label) { emit(Op::Goto, static_cast<uint32_t>(label)); }

void CodeBuilder::jump_unless(Operand condition, Label label) {
    Value known = constant_value(condition);
    if (known == core.false_value) return jump(label);
    if (known != core.true_value) emit(Op::GotoIfNot, static_cast<uint32_t>(label), {condition});
}

CodeInfo* CodeBuilder::finish() {
    uint32_t code_flags = 0;
    for (uint32_t i = 0; i < statements_.size(); ++i) {
        lowered::Statement& statement = statements_[i];
        if (statement.handler != lowered::kNoHandler) statement.handler = labels_[statement.handler].statement;
        if (statement.op != Op::Goto && statement.op != Op::GotoIfNot) continue;
        statement.target = labels_[statement.target].statement;
        if (statement.target <= i) code_flags |= kHasLoops;
    }
    locations_.insert(locations_.end(), kept_locations_.begin(), kept_locations_.end());
    for (SourceLocation& each : locations_) {
        if (each.expanded_at != SourceLocation::kNoParent)
            each.expanded_at += static_cast<uint32_t>(statements_.size());
    }
    for (Value& value : constants_) {
        if (value == nullptr) value = core.nothing;
    }
    auto* code = make<CodeInfo>();
    code->flags = code_flags;
    gc::store(code, code->statements, make_blob<lowered::Statement>(statements_));
    gc::store(code, code->operands, make_blob<Operand>(operands_));
    gc::store(code, code->locations, make_blob<SourceLocation>(locations_));
    gc::store(code, code->constants, make_svec(constants_));
    gc::store(code, code->slot_names, make_svec(slot_names_));
    return code;
}

}  // namespace juliet::lowering
