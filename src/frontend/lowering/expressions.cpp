// Desugaring: the table of forms, names and temporaries, quoting, and the forms that only annotate code.
#include "frontend/lowering/desugarer.h"
#include "ir/lowered.h"

namespace juliet::lowering {

Expr* call_syntax(Value callee, std::initializer_list<Value> arguments) {
    Expr* call = make_expr("call"_sym, {callee});
    for (Value argument : arguments) call->push(argument);
    return call;
}

void append(const Expr* expr, Values values) {
    for (Value value : values) expr->push(value);
}

const Desugarer::Form* Desugarer::find_form(const Symbol* head) {
    constexpr size_t kAny = ~size_t{0};
    using D = Desugarer;
    static const std::unordered_map<std::string_view, Form> forms = {
        {"#temporary", {&D::temporary, 1, 1}},
        {"block", {&D::block, 0, kAny}},
        {"call", {&D::call, 1, kAny}},
        {"do", {&D::do_block, 2, 2}},
        {".", {&D::dot, 1, 2}},
        {"comparison", {&D::comparison, 1, kAny}},
        {"<:", {&D::operator_call, 0, kAny}},
        {">:", {&D::operator_call, 0, kAny}},
        {"-->", {&D::operator_call, 0, kAny}},
        {"'", {&D::operator_call, 1, 1}},
        {".&&", {&D::broadcast, 2, 2}},
        {".||", {&D::broadcast, 2, 2}},
        {"cfunction", {&D::foreign_function, 4, 5}},
        {"tuple", {&D::tuple, 0, kAny}},
        {"string", {&D::string, 0, kAny}},
        {"vect", {&D::vector, 0, kAny}},
        {"ref", {&D::indexing, 1, kAny}},
        {"hcat", {&D::concatenation, 0, kAny}},
        {"vcat", {&D::concatenation, 0, kAny}},
        {"ncat", {&D::concatenation, 1, kAny}},
        {"typed_hcat", {&D::concatenation, 1, kAny}},
        {"typed_vcat", {&D::concatenation, 1, kAny}},
        {"typed_ncat", {&D::concatenation, 2, kAny}},
        {"generator", {&D::generator, 2, kAny}},
        {"flatten", {&D::generator, 1, 1}},
        {"comprehension", {&D::comprehension, 1, kAny}},
        {"typed_comprehension", {&D::comprehension, 2, kAny}},
        {"=", {&D::assignment, 2, 2}},
        {".=", {&D::broadcast_assignment, 2, 2}},
        {"local", {&D::declaration, 1, kAny}},
        {"global", {&D::declaration, 1, kAny}},
        {"const", {&D::constant_declaration, 1, 2}},
        {"if", {&D::conditional, 2, 3}},
        {"elseif", {&D::conditional, 2, 3}},
        {"&&", {&D::short_circuit, 0, kAny}},
        {"||", {&D::short_circuit, 0, kAny}},
        {"let", {&D::let, 2, 2}},
        {"while", {&D::while_loop, 2, 2}},
        {"for", {&D::for_loop, 2, 2}},
        {"break", {&D::loop_exit, 0, 0}},
        {"continue", {&D::loop_exit, 0, 0}},
        {"return", {&D::return_statement, 0, 1}},
        {"try", {&D::try_statement, 3, 5}},
        {"tryfinally", {&D::try_finally, 2, 3}},
        {"symboliclabel", {&D::label, 1, 1}},
        {"symbolicgoto", {&D::label, 1, 1}},
        {"function", {&D::function, 1, 2}},
        {"->", {&D::arrow, 2, 2}},
        {"macro", {&D::macro, 1, 2}},
        {"where", {&D::where, 1, kAny}},
        {"curly", {&D::curly, 1, kAny}},
        {"::", {&D::type_assertion, 1, 2}},
        {"abstract", {&D::abstract_type, 1, 1}},
        {"primitive", {&D::abstract_type, 2, 2}},
        {"struct", {&D::struct_type, 3, 3}},
        {"quote", {&D::quote, 1, 1}},
        {"inert", {&D::inert, 1, 1}},
        {"new", {&D::builtin_form, 1, kAny}},
        {"splatnew", {&D::builtin_form, 2, 2}},
        {"copyast", {&D::builtin_form, 1, 1}},
        {"isdefined", {&D::is_defined, 1, 2}},
        {"islocal", {&D::is_defined, 1, 1}},
        {"gc_preserve", {&D::preserve, 1, kAny}},
        {"meta", {&D::meta, 0, kAny}},
        {"inbounds", {&D::statement_flag, 1, 1}},
        {"inline", {&D::statement_flag, 1, 1}},
        {"noinline", {&D::statement_flag, 1, 1}},
        {"boundscheck", {&D::marker, 0, 1}},
        {"loopinfo", {&D::marker, 0, kAny}},
        {"locals", {&D::marker, 0, 0}},
        {"the_exception", {&D::marker, 0, 0}},
        {"latestworld", {&D::marker, 0, 0}},
        {"latestworld-if-toplevel", {&D::marker, 0, 0}},
        {"thismodule", {&D::module_reference, 0, 0}},
        {"top", {&D::module_reference, 1, 1}},
        {"core", {&D::module_reference, 1, 1}},
        {"unnecessary", {&D::first_argument, 1, 1}},
        {"line", {&D::ignored, 0, kAny}},
        {"null", {&D::ignored, 0, 0}},
        {"purity", {&D::ignored, 0, kAny}},
        {"softscope", {&D::ignored, 0, 1}},
        {"aliasscope", {&D::ignored, 0, 0}},
        {"popaliasscope", {&D::ignored, 0, 0}},
        {"module", {&D::evaluated_at_top_level, 0, kAny}},
        {"toplevel", {&D::evaluated_at_top_level, 0, kAny}},
        {"using", {&D::evaluated_at_top_level, 0, kAny}},
        {"import", {&D::evaluated_at_top_level, 0, kAny}},
        {"export", {&D::evaluated_at_top_level, 0, kAny}},
        {"public", {&D::evaluated_at_top_level, 0, kAny}},
    };
    const auto found = forms.find(head->view());
    return found != forms.end() ? &found->second : nullptr;
}

Node* Desugarer::expression(Value value) {
    if (auto* symbol = as<Symbol>(value)) return name(symbol);
    if (auto* global = as<GlobalRef>(value)) return tree_.global(global->module, global->name);
    if (auto* quoted = as<QuoteNode>(value)) return tree_.constant(quoted->value);
    if (auto* line = as<LineNumberNode>(value)) {
        if (auto* file = as<Symbol>(line->file)) file_ = file;
        line_ = line->line;
        has_seen_line_ = true;
        return tree_.leaf(Kind::Line, line);
    }
    auto* expr = as<Expr>(value);
    if (expr == nullptr) return tree_.constant(value);
    check_stack();
    const Form* form = find_form(expr->head);
    if (form == nullptr) return misplaced(expr);
    if (expr->size() < form->least || expr->size() > form->most) {
        fail("malformed " + quoted_source(expr->head) + " expression");
    }
    return (this->*form->handler)(expr);
}

Lambda* Desugarer::top_level(Value value) {
    Lambda* lambda = tree_.lambda();
    lambda->name = "top-level scope"_sym;
    lambda->file = file_;
    lambda->line = line_;
    lambda->flags = kTopLevel;
    function_ = {lambda};
    lambda->body = tree_.node(Kind::Return, {expression(value)});
    return lambda;
}

void Desugarer::fail(const std::string& message) const {
    if (!has_seen_line_) throw_syntax_error(message);
    throw_syntax_error(message + " around " + std::string(file_->view()) + ":" + std::to_string(line_));
}

void Desugarer::require_top_level(const Expr* expr) const {
    if (!function_.lambda->is_top_level())
        throw_syntax_error(quoted_source(expr->head) + " expression not at top level");
}

// Any head that is not in the table: an updating operator, or an error.
Node* Desugarer::misplaced(Expr* expr) {
    const std::string_view head = expr->head->view();
    if (head.size() > 1 && head.back() == '=' && head != ":=" && expr->size() == 2) {
        return update(expr, head.substr(0, head.size() - 1));
    }
    if ((head == "error" || head == "incomplete") && expr->size() > 0) {
        if (auto* message = as<String>(expr->arg(0))) throw_syntax_error(message->view());
        throw_value(expr->arg(0));
    }
    if (head == "...") fail("\"...\" expression outside call");
    if (head == "$") fail("\"$\" expression outside quote");
    if (head == "braces") fail("{ } vector syntax is discontinued");
    if (head == "bracescat") fail("{ } matrix syntax is discontinued");
    if (head == "parameters") fail("unexpected semicolon in " + quoted_source(expr));
    if (head == "escape") fail("\"esc(...)\" used outside of macro expansion");
    if (head == "generated") fail("\"@generated\" used outside the condition of an \"if\" in a function");
    if (head == ":=") fail("unsupported assignment operator \":=\"");
    const std::string source = quoted_source(expr);
    fail("invalid syntax " + source.substr(1, source.size() - 2));
}

Node* Desugarer::target(Value name) {
    if (auto* global = as<GlobalRef>(name)) return tree_.global(global->module, global->name);
    return tree_.leaf(Kind::Name, name);
}

Node* Desugarer::name(Symbol* symbol) {
    if (index_ != nullptr && (symbol == "end"_sym || symbol == "begin"_sym)) return index_bound(symbol);
    if (is_underscores(symbol) && !reads_underscores_) {
        fail("all-underscore identifiers are write-only and their values cannot be used in expressions");
    }
    return target(symbol);
}

Value Desugarer::stand_in(Node* value, Nodes& prelude) {
    stand_ins_.push_back(tree_.temporary());
    prelude.push_back(tree_.bind(stand_ins_.back(), value));
    return make_expr("#temporary"_sym, {box_int(static_cast<int64_t>(stand_ins_.size() - 1))});
}

Value Desugarer::hold_value(Value value, Nodes& prelude) {
    if (as_expr(value, "#temporary"_sym) != nullptr) return value;
    if (Expr* splat = as_form(value, "..."_sym, 1)) return make_expr(splat->head, {hold_value(splat->arg(0), prelude)});
    const bool is_literal = !is<Expr>(value) && plain_name(value) == nullptr;
    return is_literal ? value : stand_in(expression(value), prelude);
}

Value Desugarer::hold(Value value, Nodes& prelude) {
    const bool is_name = plain_name(value) != nullptr && value != "end"_sym && value != "begin"_sym;
    return is_name ? value : hold_value(value, prelude);
}

Value Desugarer::library(Symbol* name) { return make_global_ref(tree_.library(), name); }

Node* Desugarer::temporary(Expr* expr) {
    if (!is_int(expr->arg(0)) || unbox<size_t>(expr->arg(0)) >= stand_ins_.size()) return misplaced(expr);
    return tree_.read(stand_ins_[unbox<size_t>(expr->arg(0))]);
}

Node* Desugarer::block(Expr* expr) {
    Nodes statements;
    statements.reserve(expr->size());
    // Line numbers at the end do not take the place of the block's value.
    size_t end = expr->size();
    while (end > 0 && is<LineNumberNode>(expr->arg(end - 1))) --end;
    for (Value statement : expr->values().first(end)) statements.push_back(expression(statement));
    return tree_.node(Kind::Block, statements);
}

Node* Desugarer::first_argument(Expr* expr) { return expression(expr->arg(0)); }

Node* Desugarer::ignored(Expr* /*expr*/) { return tree_.nothing(); }

Node* Desugarer::marker(Expr* expr) {
    const Symbol* head = expr->head;
    if (head == "boundscheck"_sym) return tree_.node(Kind::BoundsCheck);
    if (head == "locals"_sym) return tree_.node(Kind::Locals);
    if (head == "the_exception"_sym) return tree_.node(Kind::CaughtException);
    if (head != "loopinfo"_sym) return tree_.node(Kind::LatestWorld);
    for (Value hint : expr->values()) {
        if (hint == "julia.simdloop"_sym) return tree_.node(Kind::SimdLoop);
    }
    return tree_.nothing();
}

Node* Desugarer::statement_flag(Expr* expr) {
    const bool is_on = expr->arg(0) == core.true_value;
    if (expr->head == "inbounds"_sym) {
        const Kind kind = is_on ? Kind::BeginFlag : expr->arg(0) == core.false_value ? Kind::ClearFlag : Kind::EndFlag;
        return tree_.numbered(kind, lowered::kInbounds);
    }
    return tree_.numbered(is_on ? Kind::BeginFlag : Kind::EndFlag,
                          expr->head == "inline"_sym ? lowered::kInlineCall : lowered::kNoInlineCall);
}

Node* Desugarer::meta(Expr* expr) {
    Lambda* lambda = function_.lambda;
    if (lambda->is_top_level() || expr->size() == 0) return tree_.nothing();
    if (expr->arg(0) == "nospecialize"_sym) {
        for (const Variable* argument : lambda->arguments) {
            bool is_named = expr->size() == 1 && argument->index > 0;
            for (Value name : expr->values().subspan(1)) is_named = is_named || name == argument->name;
            if (is_named && argument->index < 64) lambda->unspecialized |= uint64_t{1} << argument->index;
        }
        return tree_.nothing();
    }
    for (Value mark : expr->values()) {
        if (mark == "inline"_sym) lambda->flags |= kInlineHint;
        if (mark == "noinline"_sym) lambda->flags |= kNoInlineHint;
        if (mark == "propagate_inbounds"_sym) lambda->flags |= kPropagatesInbounds;
        if (mark == "foldable"_sym) lambda->flags |= kFoldable;
    }
    return tree_.nothing();
}

Node* Desugarer::builtin_form(Expr* expr) {
    const BuiltinId id = expr->head == "new"_sym        ? BuiltinId::New
                         : expr->head == "splatnew"_sym ? BuiltinId::SplatNew
                                                        : BuiltinId::CopyAst;
    return apply(tree_.constant(builtin_function(id)), arguments(expr->values()));
}

Node* Desugarer::module_reference(Expr* expr) {
    if (expr->size() == 0) return tree_.constant(tree_.module());
    auto* symbol = as<Symbol>(expr->arg(0));
    if (symbol == nullptr) return misplaced(expr);
    return tree_.global(expr->head == "top"_sym ? tree_.library() : core.core_module, symbol);
}

Node* Desugarer::evaluated_at_top_level(Expr* expr) {
    require_top_level(expr);
    Nodes statements;
    Value result =
        stand_in(tree_.call(BuiltinId::Eval, {tree_.constant(tree_.module()), tree_.constant(expr)}), statements);
    statements.push_back(tree_.node(Kind::LatestWorld));
    return tree_.block(statements, expression(result));
}

Node* Desugarer::is_defined(Expr* expr) {
    if (plain_name(expr->arg(0)) == nullptr) fail("malformed \"" + std::string(expr->head->view()) + "\" expression");
    return tree_.node(expr->head == "islocal"_sym ? Kind::IsLocal : Kind::IsDefined, {target(expr->arg(0))});
}

Node* Desugarer::preserve(Expr* expr) {
    Nodes prelude;
    Nodes children = {nullptr};
    for (Value kept : expr->values().subspan(1)) children.push_back(expression(stand_in(expression(kept), prelude)));
    children[0] = expression(expr->arg(0));
    return tree_.block(prelude, tree_.node(Kind::Preserve, children));
}

Node* Desugarer::quote(Expr* expr) {
    if (Expr* interpolated = as_expr(expr->arg(0), "$"_sym)) {
        if (interpolated->size() != 1) fail("\"...\" expression outside call");
        return expression(interpolated->arg(0));
    }
    Node* built = interpolate(expr->arg(0), 0);
    return built != nullptr ? built : literal_tree(expr->arg(0));
}

Node* Desugarer::inert(Expr* expr) { return tree_.constant(expr->arg(0)); }

// Each evaluation of a quote gives a tree of its own.
Node* Desugarer::literal_tree(Value tree) {
    return is<Expr>(tree) ? tree_.call(BuiltinId::CopyAst, {tree_.constant(tree)}) : tree_.constant(tree);
}

// The code that builds `quoted`; null if nothing is interpolated into it.
Node* Desugarer::interpolate(Value quoted, int depth) {
    check_stack();
    if (auto* node = as<QuoteNode>(quoted)) {
        Expr* direct = depth == 0 ? as_form(node->value, "$"_sym, 1) : nullptr;
        Node* inner = direct != nullptr ? expression(direct->arg(0)) : interpolate(node->value, depth);
        return inner != nullptr ? tree_.call(BuiltinId::New, {tree_.constant(core.quote_node_type), inner}) : nullptr;
    }
    auto* expr = as<Expr>(quoted);
    if (expr == nullptr) return nullptr;
    if (expr->head == "quote"_sym) ++depth;
    if (expr->head == "$"_sym) --depth;

    Arguments parts;
    size_t done = 0;
    const auto catch_up = [&](size_t end) {
        if (parts.empty()) parts.push_back({tree_.constant(expr->head)});
        for (; done < end; ++done) parts.push_back({literal_tree(expr->arg(done))});
        ++done;
    };
    for (size_t i = 0; i < expr->size(); ++i) {
        if (Expr* interpolated = depth == 0 ? as_expr(expr->arg(i), "$"_sym) : nullptr) {
            catch_up(i);
            for (const Argument& part : arguments(interpolated->values())) parts.push_back(part);
        } else if (Node* built = interpolate(expr->arg(i), depth)) {
            catch_up(i);
            parts.push_back({built});
        }
    }
    if (parts.empty()) return nullptr;
    catch_up(expr->size());
    return apply(tree_.constant(builtin_function(BuiltinId::NewExpr)), parts);
}

}  // namespace juliet::lowering
