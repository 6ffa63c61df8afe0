// Where `--code-coverage` counts. A line counts each time that control comes to a statement which begins on it, though
// only once for statements that follow or contain each other there. Top-level code is not counted.
#include <algorithm>

#include "frontend/lowering/desugarer.h"
#include "frontend/lowering/linearizer.h"
#include "runtime/line_counters.h"

namespace juliet::lowering {
namespace {

// The `number` of a `Line` that was added for a loop.
constexpr uint32_t kEndOfPass = 1;
constexpr uint32_t kJumpBack = 2;  // counts even if its line just has

bool has_exit(const Node* node, uint32_t number) {
    check_stack();
    if (node->kind == Kind::Exit) return node->number == number;
    return std::ranges::any_of(node->children, [&](const Node* child) { return has_exit(child, number); });
}

// The parser ends the body of a loop with the line of its `end`.
LineNumberNode* closing_line(Value body) {
    const Expr* block = as_nonempty(body, "block"_sym);
    return block != nullptr ? as<LineNumberNode>(block->values().back()) : nullptr;
}

// A bare `begin` does nothing. The block that a macro gives starts on a line of its own definition.
bool is_plain_block(const Node* node, const LineNumberNode* line) {
    if (node->kind != Kind::Block || node->children.empty() || node->child(0)->kind != Kind::Line) return false;
    const auto* first = as<LineNumberNode>(node->child(0)->value);
    return first->file == line->file && first->line > line->line;
}

// What is left of a declaration, or a label, which jumps reach without passing its line.
bool is_empty(const Node* node) {
    check_stack();
    if (node->kind == Kind::Block) return std::ranges::all_of(node->children, is_empty);
    return node->kind == Kind::Label || (node->kind == Kind::Constant && node->value == core.nothing);
}

Node* loop_line(Tree& tree, LineNumberNode* end, uint32_t role) {
    Node* line = tree.leaf(Kind::Line, end);
    line->number = role;
    return line;
}

}  // namespace

Node* Desugarer::count_pass(Node* pass, Value body) {
    LineNumberNode* end = counted_files ? closing_line(body) : nullptr;
    if (end == nullptr) return pass;
    const auto is_on_end = [&](Value each) { return is<LineNumberNode>(each) && egal(each, end); };
    if (std::ranges::count_if(as<Expr>(body)->values(), is_on_end) > 1) return pass;
    return tree_.block({pass, loop_line(tree_, end, kEndOfPass), tree_.nothing()});
}

// The reference counts the `end` of a `for` once more for each jump back, except over an array or with a `break`.
Node* Desugarer::count_jump_back(Node* pass, Value body, Value collection, uint32_t leave) {
    LineNumberNode* end = closing_line(body);
    if (end == nullptr || has_exit(pass, leave)) return tree_.nothing();
    Node* is_array = tree_.call(BuiltinId::Isa, {expression(collection), tree_.constant(core.array_name->wrapper)});
    return tree_.branch(is_array, tree_.nothing(), tree_.block({loop_line(tree_, end, kJumpBack), tree_.nothing()}));
}

void Linearizer::count_statement(const Node* line, const Node* next) {
    if (line->number == 0 && (is_empty(next) || is_plain_block(next, as<LineNumberNode>(line->value)))) return;
    const Place place{code_.location.file, code_.location.line};
    if (line->number == kJumpBack || std::ranges::find(counted_lines_, place) == counted_lines_.end()) count_line();
    counted_lines_.back() = place;
}

void Linearizer::count_line() {
    auto* file = as<Symbol>(code_.constant_value({OperandKind::Constant, code_.location.file}));
    if (lambda_->is_top_level() || lambda_->is_wrapper) return;
    if (file == nullptr || !counted_files || !counted_files->has(file)) return;
    const std::optional<uint32_t> counter = add_line_counter(file, code_.location.line, first_counter_);
    if (!counter) return;
    if (!first_counter_) first_counter_ = counter;
    code_.call(BuiltinId::ForeignCall, {code_.constant(line_counting_function()), code_.constant(core.nothing_type),
                                        code_.constant(make_svec({core.int64_type})), code_.constant(box_int(-1)),
                                        code_.constant(core.false_value), code_.constant(box_int(*counter))});
}

}  // namespace juliet::lowering
