// Scope resolution: what each name refers to, what closures capture, and where nested definitions run.
//
// Methods are defined by top-level code only. So the methods of a local function are hoisted to just before the global
// method or the top-level loop that contains them, and their signatures are resolved as top-level code.
#include <algorithm>
#include <cstdio>

#include "frontend/lowering/desugarer.h"
#include "frontend/lowering/passes.h"
#include "runtime/method.h"

namespace juliet::lowering {
namespace {

struct Frame;

struct Declaration {
    Variable* variable = nullptr;  // null for a global
    Frame* frame = nullptr;
    Value type = nullptr;  // surface syntax, kept alive by the tree
    bool is_resolving_type = false;
    Declaration* shadowed = nullptr;
};

// The scopes that are being resolved, and the innermost declaration of each name in them.
struct FrameStack {
    Frame* top = nullptr;
    std::unordered_map<Symbol*, Declaration*> innermost;
};

// A scope that is being resolved. `outer` is the frame below it, except for a declared type, which skips some.
struct Frame {
    Frame(FrameStack& stack, Frame* outer, Scope* scope, bool is_soft)
        : stack(stack), below(stack.top), outer(outer), scope(scope), is_soft(is_soft) {
        if (below != nullptr) height = below->height + 1;
        skipping = outer != below ? this : outer != nullptr ? outer->skipping : nullptr;
        stack.top = this;
    }
    ~Frame() {
        for (const auto& [name, declaration] : names) stack.innermost[name] = declaration.shadowed;
        stack.top = below;
    }
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;

    [[nodiscard]] bool is_top_level() const { return outer == nullptr; }

    // Null declares a global.
    void declare(Symbol* name, Variable* variable) {
        Declaration*& innermost = stack.innermost[name];
        const auto [entry, is_new] = names.try_emplace(name);
        entry->second = {.variable = variable, .frame = this, .shadowed = is_new ? innermost : entry->second.shadowed};
        innermost = &entry->second;
    }

    [[nodiscard]] bool sees(const Frame* lower) const {
        for (const Frame* gap = skipping; gap != nullptr && lower->height < gap->height; gap = gap->outer->skipping) {
            if (lower->height > gap->outer->height) return false;
        }
        return true;
    }

    FrameStack& stack;
    Frame* below;
    Frame* outer;
    const Frame* skipping;  // the innermost of this frame and its outer ones that skips some
    size_t height = 0;
    Scope* scope;
    bool is_soft;  // only soft scopes lie between this one and the top level
    std::unordered_map<Symbol*, Declaration> names;
};

class Resolver {
public:
    Resolver(Tree& tree, Desugarer& desugarer, Lambda* top_level, bool soft_scope)
        : tree_(tree), desugarer_(desugarer), top_level_(top_level), lambda_(top_level), soft_scope_(soft_scope) {}

    void run() {
        Frame frame(frames_, nullptr, &top_level_->scope, true);
        top_frame_ = &frame;
        top_level_->body = resolve_scope(top_level_->body);
        for (Closure& closure : tree_.closures()) order_captures(closure);
    }

private:
    // The method whose signature is being resolved.
    struct SignatureContext {
        Lambda* method;
        uint32_t first_own_variable;
        bool uses_locals = false;
    };

    // ---- Declarations

    // The body of the innermost frame.
    Node* resolve_scope(Node* body) {
        std::vector<std::pair<Symbol*, const Node*>> assigned;
        const Node* line = line_;
        collect(body, assigned, line);
        for (const auto& [name, place] : assigned) declare_assigned(name, place);
        note_types(body);
        return resolve(body);
    }

    // Makes the explicit declarations of the current scope, and lists the names that it assigns.
    void collect(const Node* node, std::vector<std::pair<Symbol*, const Node*>>& assigned, const Node*& line) {
        if (node->kind == Kind::Line) line = node;
        if (node->children.empty() || node->kind == Kind::Scope) return;
        check_stack();
        if (auto* name = node->child(0)->kind == Kind::Name ? as<Symbol>(node->child(0)->value) : nullptr) {
            if (node->kind == Kind::DeclareLocal) declare_local(name);
            if (node->kind == Kind::DeclareGlobal) declare_global(name);
            if (node->kind == Kind::Assign || node->kind == Kind::DefineConstant || node->kind == Kind::Function) {
                assigned.emplace_back(name, line);
            }
        }
        for (const Node* child : node->children) collect(child, assigned, line);
    }

    void add_variable(Variable* variable) {
        adopt(variable);
        frame_->declare(variable->name, variable);
        if (variable->kind == VariableKind::Local) frame_->scope->variables.push_back(variable);
    }

    void adopt(Variable* variable) {
        variable->owner = lambda_;
        variable->order = variable_count_++;
    }

    void declare_local(Symbol* name) {
        const auto found = frame_->names.find(name);
        if (found == frame_->names.end()) return add_variable(tree_.variable(name, VariableKind::Local));
        const Variable* existing = found->second.variable;
        if (existing == nullptr)
            throw_syntax_error("variable " + quoted_source(name) + " declared both local and global");
        if (existing->kind != VariableKind::Local) {
            throw_syntax_error("local variable name " + quoted_source(name) + " conflicts with " +
                               (existing->kind == VariableKind::Argument ? "an argument" : "a static parameter"));
        }
    }

    void declare_global(Symbol* name) {
        const Declaration* visible = find(name);
        if (visible != nullptr && visible->variable != nullptr && visible->frame == frame_) {
            if (visible->variable->kind != VariableKind::Local) throw_syntax_error("misplaced \"global\" declaration");
            throw_syntax_error("variable " + quoted_source(name) + " declared both local and global");
        }
        if (visible != nullptr && visible->variable != nullptr && visible->variable->owner == lambda_ &&
            !lambda_->is_top_level()) {
            throw_syntax_error("misplaced \"global\" declaration");
        }
        frame_->declare(name, nullptr);
    }

    void declare_assigned(Symbol* name, const Node* line) {
        const Declaration* visible = find(name);
        if (visible != nullptr && visible->variable != nullptr &&
            visible->variable->kind == VariableKind::StaticParameter) {
            if (visible->frame == frame_) {
                throw_syntax_error("local variable name " + quoted_source(name) + " conflicts with a static parameter");
            }
            visible = nullptr;
        }
        if (visible != nullptr && (visible->variable != nullptr || visible->frame != top_frame_)) return;
        if (frame_->is_top_level()) {
            if (visible == nullptr) frame_->declare(name, nullptr);
            return;
        }
        if (frame_->is_soft && (visible != nullptr || is_global_variable(name))) {
            if (soft_scope_) return;
            warn_of_ambiguity(name, line);
        }
        add_variable(tree_.variable(name, VariableKind::Local));
    }

    [[nodiscard]] bool is_global_variable(Symbol* name) const {
        Binding* binding = binding_of(tree_.module(), name);
        return binding_kind(binding, latest_world()) == BindingKind::Variable && binding->value != nullptr;
    }

    void warn_of_ambiguity(const Symbol* name, const Node* place) const {
        const auto* line = place != nullptr ? as<LineNumberNode>(place->value) : nullptr;
        const Symbol* file = line != nullptr && is<Symbol>(line->file) ? as<Symbol>(line->file) : top_level_->file;
        const char* text = name->c_str();
        std::fprintf(stderr,
                     "┌ Warning: Assignment to `%s` in soft scope is ambiguous because a global variable by the same "
                     "name exists: `%s` will be treated as a new local. Disambiguate by using `local %s` to suppress "
                     "this warning or `global %s` to assign to the existing global variable.\n└ @ %s:%s\n",
                     text, text, text, text, file->c_str(),
                     std::to_string(line != nullptr ? line->line : top_level_->line).c_str());
    }

    [[nodiscard]] Declaration* find(Symbol* name) const {
        const auto found = frames_.innermost.find(name);
        Declaration* declaration = found != frames_.innermost.end() ? found->second : nullptr;
        while (declaration != nullptr && !frame_->sees(declaration->frame)) declaration = declaration->shadowed;
        return declaration;
    }

    // ---- Variables

    // Notes that the current code uses `variable`, which may belong to a function around it.
    void use(Variable* variable) {
        if (variable->owner == nullptr) adopt(variable);
        Lambda* user = lambda_;
        if (signature_ != nullptr && variable->order < signature_->first_own_variable) {
            if (variable->owner->is_top_level()) {
                signature_->uses_locals = true;
            } else if (variable->kind == VariableKind::StaticParameter && lambda_->is_top_level()) {
                user = signature_->method;
            } else {
                throw_syntax_error("local variable " + std::string(variable->name->view()) +
                                   " cannot be used in closure declaration");
            }
        }
        for (; user != variable->owner; user = user->parent) {
            Closure* closure = user->closure;
            if (!closure->positions.try_emplace(variable, 0).second) break;
            closure->captures.push_back(variable);
        }
    }

    // A function finds itself in its callee, and need not capture the variable that names it.
    static void order_captures(Closure& closure) {
        if (closure.self != nullptr && closure.self->assignments > 1) closure.self = nullptr;
        std::erase(closure.captures, closure.self);
        std::vector<Variable*> ordered;
        for (const bool is_static : {true, false}) {
            closure.static_count = static_cast<uint32_t>(ordered.size());
            for (Variable* variable : closure.captures) {
                if ((variable->kind == VariableKind::StaticParameter) == is_static) ordered.push_back(variable);
            }
        }
        closure.captures = std::move(ordered);
        for (uint32_t i = 0; i < closure.captures.size(); ++i) closure.positions[closure.captures[i]] = i;
    }

    // A `Read` or a `Global`.
    Node* resolve_target(Node* target) {
        if (target->kind == Kind::Name) {
            const Declaration* declaration = find(as<Symbol>(target->value));
            if (declaration == nullptr || declaration->variable == nullptr) {
                return tree_.global(tree_.module(), as<Symbol>(target->value));
            }
            target = tree_.read(declaration->variable);
        }
        if (target->kind == Kind::Read) use(target->variable);
        return target;
    }

    Declaration* typed_declaration(const Node* target) {
        Declaration* declaration = target->kind == Kind::Name ? find(as<Symbol>(target->value)) : nullptr;
        return declaration != nullptr && declaration->type != nullptr && !declaration->is_resolving_type ? declaration
                                                                                                         : nullptr;
    }

    // The type as seen from where the variable is declared.
    Node* declared_type(Declaration* declaration) {
        const Override<bool> busy(declaration->is_resolving_type, true);
        Frame frame(frames_, declaration->frame, frame_->scope, false);
        return resolve_scope(desugarer_.expression(declaration->type));
    }

    Node* resolve_name(Node* node) {
        Node* result = resolve_target(node);
        Declaration* typed = typed_declaration(node);
        if (typed == nullptr) return result;
        Node* with_type = tree_.node(Kind::Read, {declared_type(typed)});
        with_type->variable = result->variable;
        return with_type;
    }

    void count_assignment(Variable* variable) const {
        ++variable->assignments;
        if (variable->owner != lambda_) variable->is_boxed = true;
    }

    Node* resolve_assignment(Node* node) {
        Node* target = resolve_target(node->child(0));
        if (target->kind == Kind::Global) return assign_global(as<Binding>(target->value), node->child(1));
        count_assignment(target->variable);
        Declaration* typed = typed_declaration(node->child(0));
        if (typed == nullptr) return tree_.node(Kind::Assign, {target, resolve(node->child(1))});
        Variable* value = tree_.temporary();
        Variable* type = tree_.temporary();
        Node* first = resolve(tree_.bind(value, node->child(1)));
        adopt(type);
        Node* second = tree_.bind(type, declared_type(typed));
        Node* converted = resolve(tree_.converted(tree_.read(type), tree_.read(value)));
        return tree_.block({first, second, tree_.node(Kind::Assign, {target, converted}), tree_.read(value)});
    }

    // ---- Globals

    Node* binding_call(BuiltinId id, const Binding* binding, Node* argument = nullptr) {
        Node* module = tree_.constant(binding->module);
        Node* name = tree_.constant(binding->name);
        return argument != nullptr ? tree_.call(id, {module, name, argument}) : tree_.call(id, {module, name});
    }

    // Runs `declaration` here, or before the function or loop around this place.
    Node* declare_once(Node* declaration) {
        Node* statements = tree_.block({declaration, tree_.node(Kind::LatestWorld)});
        if (hoisted_ == nullptr) return statements;
        hoisted_->push_back(statements);
        return tree_.nothing();
    }

    Node* assign_global(Binding* binding, Node* value) {
        const bool is_declared = binding_kind(binding, latest_world()) == BindingKind::Variable;
        const bool is_untyped = is_declared && resolve_binding(binding, latest_world()).target == core.any_type;
        Variable* given = tree_.temporary();
        Nodes statements = {tree_.bind(given, value)};
        if (!is_declared && binding->module == tree_.module()) {
            statements.push_back(
                declare_once(binding_call(BuiltinId::DeclareVariable, binding, tree_.constant(core.true_value))));
        }
        Node* stored = tree_.read(given);
        if (!is_untyped) stored = tree_.converted(binding_call(BuiltinId::BindingType, binding), stored);
        statements.push_back(binding_call(BuiltinId::SetGlobal, binding, stored));
        return resolve(tree_.block(statements, tree_.read(given)));
    }

    Node* define_constant(Node* node) {
        Node* target = resolve_target(node->child(0));
        if (target->kind == Kind::Read && node->number != 0) return resolve_assignment(node);
        if (target->kind == Kind::Read) throw_syntax_error("unsupported `const` declaration on local variable");
        if (!lambda_->is_top_level()) throw_syntax_error("`global const` declaration not allowed inside function");
        Variable* given = tree_.temporary();
        return resolve(
            tree_.block({tree_.bind(given, node->child(1)),
                         binding_call(BuiltinId::DeclareConstant, as<Binding>(target->value), tree_.read(given)),
                         tree_.node(Kind::LatestWorld), tree_.read(given)}));
    }

    // Types apply to the whole scope, so they are noted before any of it is resolved.
    void note_types(const Node* node) {
        if (node->children.empty() || node->kind == Kind::Scope) return;
        check_stack();
        if (node->kind == Kind::DeclareType && node->child(0)->kind == Kind::Name) {
            auto* name = as<Symbol>(node->child(0)->value);
            Declaration* declaration = find(name);
            if (declaration != nullptr && declaration->variable != nullptr) {
                if (declaration->variable->owner != lambda_)
                    throw_syntax_error("type of " + quoted_source(name) + " declared in inner scope");
                if (declaration->type != nullptr)
                    throw_syntax_error("multiple type declarations for " + quoted_source(name));
                declaration->type = node->value;
            }
        }
        for (const Node* child : node->children) note_types(child);
    }

    Node* declare_type(Node* node) {
        const Node* target = resolve_target(node->child(0));
        if (target->kind == Kind::Read) return tree_.nothing();
        const auto* binding = as<Binding>(target->value);
        if (!lambda_->is_top_level()) {
            throw_syntax_error("type declaration for global \"(thismodule)." + std::string(binding->name->view()) +
                               "\" not at top level");
        }
        Node* type = resolve(desugarer_.expression(node->value));
        return tree_.block({binding_call(BuiltinId::DeclareVariable, binding, type), tree_.node(Kind::LatestWorld)});
    }

    Node* claim_global(Node* node) {
        const auto* binding = as<Binding>(resolve_target(node->child(0))->value);
        if (node->number != 0 || !frame_->is_top_level()) return tree_.nothing();
        return declare_once(binding_call(BuiltinId::DeclareVariable, binding));
    }

    // `Expr(:locals)`: a dictionary of the visible variables that have values.
    Node* list_locals() {
        std::vector<Variable*> visible;
        for (const Frame* frame = frame_; frame != nullptr; frame = frame->outer) {
            for (const auto& [name, declaration] : frame->names) {
                const bool is_internal = name->view().starts_with('#');
                if (declaration.variable != nullptr && !is_internal && find(name) == &declaration)
                    visible.push_back(declaration.variable);
            }
        }
        std::sort(visible.begin(), visible.end(),
                  [](const Variable* a, const Variable* b) { return a->order < b->order; });
        Variable* table = tree_.temporary();
        Node* type = tree_.call(
            BuiltinId::ApplyType,
            {tree_.library_global("Dict"_sym), tree_.constant(core.symbol_type), tree_.constant(core.any_type)});
        Nodes statements = {tree_.bind(table, tree_.call(type, {}))};
        for (Variable* variable : visible) {
            Node* entry = tree_.call_library("setindex!"_sym,
                                             {tree_.read(table), tree_.read(variable), tree_.constant(variable->name)});
            statements.push_back(
                tree_.branch(tree_.node(Kind::IsDefined, {tree_.read(variable)}), entry, tree_.nothing()));
        }
        return resolve(tree_.block(statements, tree_.read(table)));
    }

    // ---- Functions

    void find_closure(Node* node) {
        Definition* definition = node->definition;
        if (definition->is_anonymous) {
            definition->closure = tree_.closure(nullptr, lambda_, false);
            definition->makes_closure = true;
            return;
        }
        if (node->children.empty()) return;
        node->children[0] = resolve_target(node->child(0));
        if (node->child(0)->kind != Kind::Read) return;
        Variable* variable = node->child(0)->variable;
        if (variable->kind == VariableKind::Argument) {
            throw_syntax_error("cannot add method to function argument " + std::string(variable->name->view()));
        }
        if (variable->function == nullptr || variable->function->parent != lambda_) {
            variable->function = tree_.closure(variable->name, lambda_, false);
            variable->function->first_later_variable = variable_count_;
            variable->function->self = variable->owner == lambda_ ? variable : nullptr;
            definition->makes_closure = true;
            count_assignment(variable);
        }
        definition->closure = variable->function;
    }

    Node* resolve_function(Node* node) {
        find_closure(node);
        const Definition* definition = node->definition;
        for (Lambda* method : definition->methods) {
            const bool is_local = definition->closure != nullptr && method->callee_index != Lambda::kNoCallee;
            if (!is_local && !lambda_->is_top_level()) {
                throw_syntax_error("Global method definition around " + std::string(method->file->view()) + ":" +
                                   std::to_string(method->line) +
                                   " needs to be placed at the top level, or use \"eval\".");
            }
            method->parent = lambda_;
            method->closure = is_local ? definition->closure : tree_.closure(method->name, lambda_, true);
            const bool uses_locals = resolve_signature(method);
            method->is_hoisted = is_local && hoisted_ != nullptr && !(uses_locals && lambda_->is_top_level());
            resolve_body(method);
            if (!method->is_hoisted) continue;
            hoisted_->push_back(tree_.node(Kind::Method));
            hoisted_->back()->lambda = method;
        }
        if (definition->closure == nullptr && !lambda_->is_top_level()) {
            throw_syntax_error("Global method definition needs to be placed at the top level, or use \"eval\".");
        }
        return node;
    }

    bool resolve_signature(Lambda* method) {
        SignatureContext context{method, variable_count_};
        const Override<SignatureContext*> signature(signature_, &context);
        const Override<Lambda*> top_level(lambda_, top_level_);
        method->signature = resolve(method->signature);
        return context.uses_locals;
    }

    void resolve_body(Lambda* method) {
        const Override<Nodes*> hoisted(hoisted_, &method->hoisted);
        const Override<Lambda*> inside(lambda_, method);
        Frame frame(frames_, frame_, &method->scope, false);
        for (Variable* parameter : method->static_parameters) add_variable(parameter);
        for (Variable* argument : method->arguments) {
            add_variable(argument);
            argument->assignments = 1;
        }
        method->body = resolve_scope(method->body);
    }

    // ---- The walk

    Node* resolve(Node* node) {
        check_stack();
        switch (node->kind) {
            case Kind::Name: return resolve_name(node);
            case Kind::Read: return resolve_target(node);
            case Kind::Assign: return resolve_assignment(node);
            case Kind::DefineConstant: return define_constant(node);
            case Kind::DeclareType: return declare_type(node);
            case Kind::DeclareLocal: return tree_.nothing();
            case Kind::DeclareGlobal: return claim_global(node);
            case Kind::Locals: return list_locals();
            case Kind::Function: return resolve_function(node);
            case Kind::Line: line_ = node; return node;
            case Kind::Bind: adopt(node->variable); break;
            case Kind::IsDefined: node->children[0] = resolve_target(node->child(0)); return node;
            case Kind::IsLocal: return tree_.constant(box_bool(resolve_target(node->child(0))->kind == Kind::Read));
            case Kind::RequireLocal:
                if (resolve_target(node->child(0))->kind == Kind::Read) return tree_.nothing();
                throw_syntax_error("no outer local variable declaration exists for \"for outer\"");
            case Kind::Scope: {
                Frame frame(frames_, frame_, node->scope, frame_->is_soft && node->scope->is_soft);
                node->children[0] = resolve_scope(node->child(0));
                return node;
            }
            case Kind::Loop: {
                node->hoisted = hoisted_ == nullptr ? tree_.list() : nullptr;
                const Override<Nodes*> hoisted(hoisted_, hoisted_ == nullptr ? node->hoisted : hoisted_);
                node->children[0] = resolve(node->child(0));
                return node;
            }
            default: break;
        }
        for (Node*& child : node->children) child = resolve(child);
        return node;
    }

    Tree& tree_;
    Desugarer& desugarer_;
    Lambda* top_level_;
    Lambda* lambda_;
    bool soft_scope_;
    FrameStack frames_;
    Frame*& frame_ = frames_.top;
    const Frame* top_frame_ = nullptr;
    SignatureContext* signature_ = nullptr;
    Nodes* hoisted_ = nullptr;  // null where top-level code runs at most once
    const Node* line_ = nullptr;
    uint32_t variable_count_ = 0;
};

}  // namespace

void resolve_scopes(Tree& tree, Desugarer& desugarer, Lambda* top_level, bool soft_scope) {
    Resolver(tree, desugarer, top_level, soft_scope).run();
}

}  // namespace juliet::lowering
