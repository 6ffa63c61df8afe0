// Linearization of expressions, blocks, conditionals and loops.
#include "frontend/code_options.h"
#include "frontend/lowering/linearizer.h"
#include "frontend/lowering/passes.h"
#include "runtime/line_counters.h"

namespace juliet::lowering {
namespace {

bool is_constant(const Node* node, Value value) { return node->kind == Kind::Constant && node->value == value; }

}  // namespace

CodeInfo* linearize(Tree& tree, Lambda* lambda) { return Linearizer(tree, lambda).run(); }

CodeInfo* Linearizer::run() {
    check_stack();
    enter_function();
    if (lambda_->has_labels) find_labels(lambda_->body, nullptr, nullptr);
    compile(lambda_->body, {Destination::Return});
    CodeInfo* code = code_.finish();
    gc::store(code, code->module, tree_.module());
    gc::store(code, code->name, lambda_->name);
    gc::store(code, code->file, lambda_->file);
    code->unspecialized = lambda_->unspecialized;
    code->line = static_cast<int32_t>(lambda_->line);
    code->argument_count = static_cast<uint32_t>(lambda_->arguments.size());
    code->flags |= lambda_->flags;
    // Counting is an effect, whatever was promised. Inference depends on the library's promises, so those stand.
    if (counted_files && lambda_->file->view().starts_with('/')) code->flags &= ~kFoldable;
    apply_options(code_options, code);
    return code;
}

uint32_t Linearizer::scratch_slot() {
    is_reassigned_.push_back(false);
    return code_.add_slot("#temporary#"_sym);
}

void Linearizer::deliver(Operand result, Destination destination) {
    if (destination.use == Destination::Store) code_.emit(Op::Assign, destination.slot, {result});
    if (destination.use == Destination::Return) depart({0, Label::None, result});
}

// An operand that keeps its value whatever is assigned later.
Operand Linearizer::stable(Operand operand) {
    const bool may_change = operand.kind == OperandKind::Slot && is_reassigned_[operand.index];
    return may_change ? code_.emit(Op::Copy, 0, {operand}) : operand;
}

// A line of another file is inside a macro's expansion, which began where the block did.
void Linearizer::move_to(const LineNumberNode* line, const SourceLocation& block_start) {
    const uint32_t file = is<Symbol>(line->file) ? code_.constant(line->file).index : code_.location.file;
    if (file == block_start.file) {
        code_.location = block_start;
    } else if (file != code_.location.file) {
        if (code_.location.expanded_at == block_start.expanded_at) code_.location.expanded_at = code_.keep_location();
        code_.location.file = file;
    }
    code_.location.line = static_cast<int32_t>(line->line);
}

// Runs a block or a scope, and leaves its last expression to `last`.
template <class Last>
void Linearizer::sequence(const Node* node, Last last) {
    if (node->kind == Kind::Scope) enter_scope(node->scope);
    if (node->children.empty()) return last(tree_.nothing());
    const SourceLocation start = code_.location;
    if (counted_files) counted_lines_.emplace_back();
    for (size_t i = 0; i + 1 < node->children.size(); ++i) {
        const Node* statement = node->child(i);
        if (statement->kind == Kind::Line) {
            move_to(as<LineNumberNode>(statement->value), start);
            if (counted_files) count_statement(statement, node->child(i + 1));
        } else {
            compile(statement, kDiscard);
        }
    }
    last(node->children.back());
    code_.location = start;
    if (counted_files) counted_lines_.pop_back();
}

void Linearizer::compile(const Node* node, Destination destination) {
    check_stack();
    switch (node->kind) {
        case Kind::Block:
        case Kind::Scope: return sequence(node, [&](const Node* last) { compile(last, destination); });
        case Kind::If: return conditional(node, destination);
        case Kind::TryCatch: return try_catch(node, destination);
        case Kind::TryFinally: return try_finally(node, destination);
        case Kind::Preserve: return preserve(node, destination);
        case Kind::Call:
            // The tuple that `a, b = x, y` gives is seldom used.
            if (destination.use != Destination::Discard ||
                !is_constant(node->child(0), builtin_function(BuiltinId::Tuple)))
                break;
            for (const Node* element : node->children.subspan(1)) compile(element, kDiscard);
            return;
        default: break;
    }
    deliver(value(node), destination);
}

Operand Linearizer::value(const Node* node) {
    check_stack();
    switch (node->kind) {
        case Kind::Constant: return code_.constant(node->value);
        case Kind::Global: return code_.emit(Op::ReadGlobal, code_.constant(node->value).index);
        case Kind::Read: return read(node);
        case Kind::IsDefined: return is_defined(node->child(0));
        case Kind::Call: return call(node);
        case Kind::Function: return function(node);
        case Kind::CalleeType: return callee_type_;
        case Kind::CaughtException: return code_.emit(Op::CaughtException);
        case Kind::BoundsCheck:
            if (code_options.bounds == BoundsOption::Never) return code_.constant(core.false_value);
            return code_.emit(Op::BoundsCheck);
        case Kind::Assign: {
            const Operand result = value(node->child(1));
            write(node->child(0)->variable, result);
            return result;
        }
        case Kind::Block:
        case Kind::Scope: {
            Operand result{};
            sequence(node, [&](const Node* last) { result = value(last); });
            return result;
        }
        case Kind::If:
        case Kind::TryCatch:
        case Kind::TryFinally:
        case Kind::Preserve: {
            const uint32_t slot = scratch_slot();
            compile(node, {Destination::Store, slot});
            return CodeBuilder::slot(slot);
        }
        case Kind::Bind: {
            const Operand bound = stable(value(node->child(0)));
            values_[node->variable] = bound;
            if (spilled_.contains(node->variable)) code_.emit(Op::Assign, spilled_[node->variable], {bound});
            break;
        }
        case Kind::Loop: loop(node); break;
        case Kind::Exitable: {
            const Label end = code_.new_label();
            exits_[node->number] = {regions_.size(), end, {}};
            compile(node->child(0), kDiscard);
            code_.place(end);
            break;
        }
        case Kind::Exit: depart(exits_.at(node->number)); break;
        case Kind::Return: compile(node->child(0), {Destination::Return}); break;
        case Kind::Label:
            if (!holds_label_.contains(node)) throw_syntax_error("misplaced label");  // in a signature or a type
            code_.place(labels_.at(node->value).label, true);
            break;
        case Kind::Goto: jump_to_label(node); break;
        case Kind::SimdLoop:
            if (loop_depth_ > 0) code_.emit(Op::SimdLoop);
            break;
        case Kind::LatestWorld: latest_world(); break;
        case Kind::BeginFlag:
        case Kind::ClearFlag:
        case Kind::EndFlag: change_flags(node); break;
        case Kind::Method: define_method(node->lambda, code_.nothing()); break;
        default: break;
    }
    return code_.nothing();
}

Operand Linearizer::call(const Node* node) {
    size_t last_assigning = 0;
    size_t last_labelled = 0;
    for (size_t i = 0; i < node->children.size(); ++i) {
        if (node->child(i)->assigns) last_assigning = i;
        if (lambda_->has_labels && holds_label_.contains(node->child(i))) last_labelled = i;
    }
    std::vector<Operand> operands;
    operands.reserve(node->children.size());
    for (size_t i = 0; i < node->children.size(); ++i) {
        const Operand operand = value(node->child(i));
        if (i < last_labelled) {
            operands.push_back(CodeBuilder::slot(spill(operand)));
        } else {
            operands.push_back(i < last_assigning ? stable(operand) : operand);
        }
    }
    for (Operand& operand : std::span(operands).first(last_labelled)) {
        if (operand.kind == OperandKind::Slot) operand = code_.emit(Op::ReadSlot, operand.index);
    }
    return code_.emit(Op::Call, 0, operands);
}

// Falls through if the condition holds. `&&` and `||` become jumps, and make no value.
void Linearizer::branch(const Node* condition, Label if_false) {
    check_stack();
    if (condition->kind == Kind::Block) return sequence(condition, [&](const Node* last) { branch(last, if_false); });
    if (condition->kind != Kind::If) return code_.jump_unless(value(condition), if_false);
    if (is_constant(condition->child(2), core.false_value)) {
        branch(condition->child(0), if_false);
        return branch(condition->child(1), if_false);
    }
    const Label otherwise = code_.new_label();
    const Label if_true = code_.new_label();
    branch(condition->child(0), otherwise);
    branch(condition->child(1), if_false);
    code_.jump(if_true);
    code_.place(otherwise);
    branch(condition->child(2), if_false);
    code_.place(if_true);
}

void Linearizer::conditional(const Node* node, Destination destination) {
    const Label otherwise = code_.new_label();
    const Label end = code_.new_label();
    branch(node->child(0), otherwise);
    compile(node->child(1), destination);
    if (destination.use != Destination::Discard || node->child(2)->kind != Kind::Constant) code_.jump(end);
    code_.place(otherwise);
    compile(node->child(2), destination);
    code_.place(end);
}

void Linearizer::loop(const Node* node) {
    if (node->hoisted != nullptr && !node->hoisted->empty()) {
        for (const Node* hoisted : *node->hoisted) compile(hoisted, kDiscard);
        latest_world();
    }
    const Label head = code_.new_label();
    code_.place(head, lambda_->has_labels && node->value == nullptr);
    ++loop_depth_;
    if (node->value != nullptr) {
        in_region({Region::Plain, node->child(0)}, kDiscard);
    } else {
        compile(node->child(0), kDiscard);
        if (counted_files) count_line();  // a `while` tests its condition again
    }
    --loop_depth_;
    code_.jump(head);
}

void Linearizer::change_flags(const Node* node) {
    if (node->kind != Kind::EndFlag) {
        saved_flags_.push_back(code_.flags);
        const auto flag = static_cast<uint8_t>(node->number);
        const uint8_t rivals = flag == lowered::kInbounds ? flag : lowered::kInlineCall | lowered::kNoInlineCall;
        code_.flags = (code_.flags & ~rivals) | (node->kind == Kind::BeginFlag ? flag : 0);
    } else if (!saved_flags_.empty()) {
        code_.flags = saved_flags_.back();
        saved_flags_.pop_back();
    }
}

}  // namespace juliet::lowering
