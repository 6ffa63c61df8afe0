// Which reads find their variable assigned, and which captured variables need a box.
//
// One walk in the order of evaluation keeps the set of variables that are assigned on every path so far. A closure
// may copy a variable, rather than share a box, if it is assigned then and no assignment can run afterwards.
#include <algorithm>
#include <unordered_set>

#include "frontend/lowering/passes.h"

namespace juliet::lowering {
namespace {

bool ends_with_jump(const Node* node) {
    while ((node->kind == Kind::Block || node->kind == Kind::Scope) && !node->children.empty()) {
        node = node->children.back();
    }
    return node->kind == Kind::Return || node->kind == Kind::Exit;
}

class FlowAnalysis {
public:
    explicit FlowAnalysis(Lambda* lambda) : lambda_(lambda) {}

    void run() {
        for (Variable* argument : lambda_->arguments) argument->assigned_since = kAlways;
        visit(lambda_->body);
        for (Variable* variable : captured_) {
            if (variable->last_assignment > std::min(variable->first_capture, first_label_)) variable->is_boxed = true;
        }
    }

private:
    static constexpr uint32_t kAlways = ~uint32_t{0};  // assigned before any jump could skip it

    struct Change {
        Variable* variable;
        uint32_t assigned_since;  // before the change
    };
    struct Mark {
        size_t changes;
        bool is_reachable;
    };

    [[nodiscard]] bool is_assigned(const Variable* variable) const { return variable->assigned_since > last_label_; }

    [[nodiscard]] Mark mark() const { return {changes_.size(), is_reachable_}; }

    void undo(Mark mark) {
        for (; changes_.size() > mark.changes; changes_.pop_back()) {
            changes_.back().variable->assigned_since = changes_.back().assigned_since;
        }
        is_reachable_ = mark.is_reachable;
    }

    void set_assigned(Variable* variable, uint32_t since) {
        if (is_assigned(variable)) return;
        changes_.push_back({variable, variable->assigned_since});
        variable->assigned_since = since;
    }

    void assign(Variable* variable) {
        ++assignment_count_;
        if (variable->owner != lambda_) return;
        variable->last_assignment = ++time_;
        set_assigned(variable, branch_depth_ == 0 && !has_jumped_ ? kAlways : time_);
    }

    bool read(Variable* variable) const {
        if (variable->kind == VariableKind::Temporary || variable->kind == VariableKind::StaticParameter) return true;
        if (variable->owner != lambda_) return false;
        if (!is_assigned(variable)) variable->may_be_read_unassigned = true;
        return is_assigned(variable);
    }

    void capture(const Closure* closure) {
        for (Variable* variable : closure->captures) {
            if (variable->owner != lambda_) continue;
            if (!read(variable)) variable->is_boxed = true;
            // In a loop inside the variable's scope, this capture also comes before all that the loop does.
            const uint32_t time = variable->loop_depth < loops_.size() ? loops_[variable->loop_depth] : time_;
            variable->first_capture = std::min(variable->first_capture, time);
            captured_.push_back(variable);
        }
    }

    // Exactly one of two ways is taken; afterwards a variable is assigned if each way that ends assigns it.
    template <class First, class Second>
    void alternatives(First first, Second second) {
        const Mark start = mark();
        ++branch_depth_;
        first();
        const bool first_ends = is_reachable_;
        std::vector<Change> results;
        for (size_t i = start.changes; first_ends && i < changes_.size(); ++i) {
            results.push_back({changes_[i].variable, changes_[i].variable->assigned_since});
        }
        undo(start);
        second();
        --branch_depth_;
        if (!first_ends) return;
        for (Change& result : results) {
            if (is_reachable_) result.assigned_since = std::min(result.assigned_since, result.variable->assigned_since);
        }
        undo({start.changes, true});
        for (const Change& result : results) {
            if (result.assigned_since != 0) set_assigned(result.variable, result.assigned_since);
        }
    }

    // Code that may be left at any point, or not be run.
    void visit_optional(Node* node) {
        const Mark start = mark();
        ++branch_depth_;
        visit(node);
        --branch_depth_;
        undo(start);
    }

    // What the first way assigns is undone and done again unless it jumps away, so a way that does so goes first.
    void visit_conditional(const Node* node) {
        visit(node->child(0));
        const size_t first = ends_with_jump(node->child(2)) && !lambda_->has_labels ? 2 : 1;
        alternatives([&] { visit(node->child(first)); }, [&] { visit(node->child(3 - first)); });
    }

    void visit_method(Lambda* method) {
        for (Node* node : method->hoisted) visit(node);
        visit(method->signature);
        if (method->closure->is_global) capture(method->closure);
        FlowAnalysis(method).run();
    }

    void visit_function(const Node* node) {
        const Definition* definition = node->definition;
        for (Lambda* method : definition->methods) {
            if (!method->is_hoisted) visit_method(method);
        }
        if (definition->makes_closure) capture(definition->closure);
        if (definition->closure == nullptr || node->children.empty()) return;
        Node* target = node->child(0);
        if (definition->makes_closure) assign(target->variable);
        target->is_certain = read(target->variable);
    }

    void visit_loop(const Node* node) {
        if (node->hoisted != nullptr) {
            for (Node* hoisted : *node->hoisted) visit(hoisted);
        }
        loops_.push_back(++time_);
        // A jump to a label in the loop can come back here.
        if (lambda_->has_labels) last_label_ = time_;
        visit_optional(node->child(0));
        loops_.pop_back();
        is_reachable_ = false;
    }

    void visit_exitable(const Node* node) {
        const Mark start = mark();
        ++branch_depth_;
        visit(node->child(0));
        --branch_depth_;
        if (exits_.contains(node->number)) undo({start.changes, true});
    }

    void visit(Node* node) {
        check_stack();
        const uint32_t assignments_before = assignment_count_;
        switch (node->kind) {
            case Kind::Read:
                node->is_certain = read(node->variable);
                if (!node->children.empty()) visit_optional(node->child(0));
                break;
            case Kind::Assign:
                visit(node->child(1));
                assign(node->child(0)->variable);
                break;
            case Kind::Scope:
                for (Variable* variable : node->scope->variables)
                    variable->loop_depth = static_cast<uint32_t>(loops_.size());
                visit(node->child(0));
                break;
            case Kind::If: visit_conditional(node); break;
            case Kind::TryCatch:
                alternatives(
                    [&] {
                        visit(node->child(0));
                        if (node->children.size() == 3) visit(node->child(2));
                    },
                    [&] { visit(node->child(1)); });
                break;
            case Kind::TryFinally:
                visit_optional(node->child(0));
                visit_optional(node->child(1));
                break;
            case Kind::Loop: visit_loop(node); break;
            case Kind::Exitable: visit_exitable(node); break;
            case Kind::Function: visit_function(node); break;
            case Kind::Method: visit_method(node->lambda); break;
            case Kind::Label:
                last_label_ = ++time_;
                first_label_ = std::min(first_label_, time_);
                has_jumped_ = is_reachable_ = true;
                break;
            case Kind::Goto:
                has_jumped_ = true;
                is_reachable_ = false;
                break;
            case Kind::Exit:
                exits_.insert(node->number);
                is_reachable_ = false;
                break;
            case Kind::Return:
                visit(node->child(0));
                is_reachable_ = false;
                break;
            default:
                for (Node* child : node->children) visit(child);
        }
        node->assigns = assignment_count_ != assignments_before;
    }

    Lambda* lambda_;
    std::vector<Change> changes_;
    std::vector<uint32_t> loops_;  // when each loop around the current place began
    std::vector<Variable*> captured_;
    std::unordered_set<uint32_t> exits_;
    uint32_t time_ = 0;
    uint32_t last_label_ = 0;
    uint32_t first_label_ = kAlways;
    uint32_t assignment_count_ = 0;
    uint32_t branch_depth_ = 0;
    bool has_jumped_ = false;
    bool is_reachable_ = true;
};

}  // namespace

void analyze_variables(Lambda* top_level) { FlowAnalysis(top_level).run(); }

}  // namespace juliet::lowering
