// Desugaring tuples, strings, indexing, array literals, generators and comprehensions.
#include <algorithm>

#include "frontend/lowering/desugarer.h"

namespace juliet::lowering {
namespace {

bool has_splat(Values values) {
    return std::any_of(values.begin(), values.end(), [](Value value) { return as_expr(value, "..."_sym) != nullptr; });
}

Value integer_tuple(const std::vector<int64_t>& numbers) {
    gc::Vector<Value> elements;
    for (const int64_t number : numbers) elements.push_back(box_int(number));
    return make_tuple(Values(elements));
}

bool contains_return(Value value) {
    check_stack();
    auto* expr = as<Expr>(value);
    if (expr == nullptr || is_function_definition(expr) || expr->head == "quote"_sym || expr->head == "generator"_sym) {
        return false;
    }
    return expr->head == "return"_sym || std::any_of(expr->values().begin(), expr->values().end(), contains_return);
}

// The layout of `[a b; c d;;; ...]`. Level 0 is the tightest separator: the space if there are rows, else `;`.
class NestedLiteral {
public:
    static constexpr int64_t kMaxDimensions = 1 << 16;

    NestedLiteral(int64_t dimensions, Values parts) {
        for (Value part : parts) find_rows(part);
        counts_.resize(static_cast<size_t>(std::max<int64_t>(dimensions, has_rows ? 2 : 1)));
        add_group(level_of(dimensions), parts, counts_.size());
    }

    // The extent of each dimension, or nothing if the groups of some level differ in size.
    [[nodiscard]] std::vector<int64_t> dimensions() const {
        std::vector<int64_t> extents;
        int64_t below = 1;
        for (const std::vector<int64_t>& level : counts_) {
            if (level.empty()) throw_syntax_error("an empty group in an array literal");
            if (below == 0 || std::count(level.begin(), level.end(), level[0]) != std::ssize(level)) return {};
            extents.push_back(level[0] / below);
            below = level[0];
        }
        if (has_rows) std::swap(extents[0], extents[1]);
        return extents;
    }

    // For each level, how many elements each of its groups has.
    [[nodiscard]] Value shape() const {
        gc::Vector<Value> levels;
        for (const std::vector<int64_t>& level : counts_) levels.push_back(integer_tuple(level));
        return make_tuple(Values(levels));
    }

    gc::Vector<Value> elements;
    bool has_rows = false;

private:
    static Expr* as_group(Value part) {
        Expr* group = as_nonempty(part, "nrow"_sym);
        return group != nullptr && is_int(group->arg(0)) ? group : nullptr;
    }

    void find_rows(Value part) {
        check_stack();
        if (as_expr(part, "row"_sym) != nullptr) has_rows = true;
        if (Expr* group = as_group(part)) {
            for (Value inner : group->values().subspan(1)) find_rows(inner);
        }
    }

    [[nodiscard]] size_t level_of(int64_t dimension) const {
        return static_cast<size_t>(std::max<int64_t>(dimension - 1, has_rows ? 1 : 0));
    }

    // A group of `level` is also the only member of the groups of the levels above it, up to `end`.
    void add_group(size_t level, Values parts, size_t end) {
        check_stack();
        if (level >= end) throw_syntax_error("invalid nesting in an array literal");
        const size_t first = elements.size();
        for (Value part : parts) {
            if (Expr* row = as_expr(part, "row"_sym)) {
                add_group(0, row->values(), level);
            } else if (Expr* group = as_group(part)) {
                add_group(level_of(unbox<int64_t>(group->arg(0))), group->values().subspan(1), level);
            } else {
                elements.push_back(part);
                for (size_t i = 0; i < level; ++i) counts_[i].push_back(1);
            }
        }
        for (size_t i = level; i < end; ++i) counts_[i].push_back(static_cast<int64_t>(elements.size() - first));
    }

    std::vector<std::vector<int64_t>> counts_;
};

}  // namespace

Node* Desugarer::tuple(Expr* expr) {
    if (Expr* fields = expr->size() > 0 ? as_expr(expr->arg(0), "parameters"_sym) : nullptr) {
        if (expr->size() > 1) fail("unexpected semicolon in tuple");
        return named_tuple(fields->values(), nullptr);
    }
    for (Value element : expr->values()) {
        if (as_expr(element, "="_sym) != nullptr) return named_tuple(expr->values(), nullptr);
    }
    return apply(tree_.constant(builtin_function(BuiltinId::Tuple)), arguments(expr->values()));
}

Node* Desugarer::string(Expr* expr) { return apply_library("string"_sym, expr->values()); }

void Desugarer::check_elements(Expr* expr) const {
    for (Value element : expr->values()) {
        if (as_expr(element, "parameters"_sym) != nullptr) fail("unexpected semicolon in array expression");
        if (as_expr(element, "="_sym) != nullptr) {
            fail("misplaced assignment statement in " + quoted_source(expr));
        }
    }
}

Node* Desugarer::vector(Expr* expr) {
    check_elements(expr);
    return apply_library("vect"_sym, expr->values());
}

Node* Desugarer::index_bound(Symbol* which) {
    Expr* call = call_syntax(library(which == "end"_sym ? "lastindex"_sym : "firstindex"_sym), {index_->array});
    if (!index_->is_only) {
        int64_t fixed = 1;
        Expr* sum = call_syntax(library("+"_sym));
        for (Value earlier : index_->earlier) {
            Expr* splat = as_form(earlier, "..."_sym, 1);
            if (splat != nullptr) sum->push(call_syntax(library("length"_sym), {splat->arg(0)}));
            if (splat == nullptr) ++fixed;
        }
        sum->push(box_int(fixed));
        call->push(sum->size() == 2 ? sum->arg(1) : sum);
    }
    return expression(call);
}

// `array` is a name or a stand-in.
Desugarer::Arguments Desugarer::indices(Value array, Values values, Nodes& prelude) {
    Arguments result;
    gc::Vector<Value> held(values.begin(), values.end());
    for (size_t i = 0; i < held.size(); ++i) {
        if (as_expr(held[i], "parameters"_sym) != nullptr) fail("unexpected semicolon in array expression");
        const IndexContext context{array, Values(held).first(i), held.size() == 1};
        const Override<const IndexContext*> inside(index_, &context);
        if (i + 1 < held.size() && as_expr(held[i], "..."_sym) != nullptr) held[i] = hold_value(held[i], prelude);
        result.push_back(arguments(Values(held).subspan(i, 1))[0]);
    }
    return result;
}

Node* Desugarer::indexing(Expr* expr) {
    Nodes prelude;
    const Values values = expr->values().subspan(1);
    if (std::any_of(values.begin(), values.end(), [](Value value) { return as_expr(value, "kw"_sym) != nullptr; })) {
        Expr* call = call_syntax(library("getindex"_sym));
        append(call, as<Expr>(hold_place(expr, prelude))->values());
        return tree_.block(prelude, expression(call));
    }
    Value array = hold(expr->arg(0), prelude);
    Arguments all = indices(array, values, prelude);
    all.insert(all.begin(), Argument{expression(array)});
    return tree_.block(prelude, apply(tree_.library_global("getindex"_sym), all));
}

Node* Desugarer::concatenation(Expr* expr) {
    check_elements(expr);
    const bool is_typed = expr->head->view().starts_with("typed_");
    Value element_type = is_typed ? expr->arg(0) : nullptr;
    const Values parts = expr->values().subspan(is_typed ? 1 : 0);
    if (expr->head->view().ends_with("ncat")) return concatenate_dimensions(element_type, parts);
    if (std::any_of(parts.begin(), parts.end(), [](Value part) { return as_expr(part, "row"_sym) != nullptr; })) {
        return concatenate_rows(element_type, parts);
    }
    return apply_library(expr->head, expr->values());
}

Node* Desugarer::concatenate_rows(Value element_type, Values rows) {
    std::vector<int64_t> lengths;
    gc::Vector<Value> elements;
    gc::Vector<Value> tuples;
    for (const Value& row : rows) {
        Expr* listed = as_expr(row, "row"_sym);
        if (listed != nullptr) check_elements(listed);
        const Values members = listed != nullptr ? listed->values() : Values(&row, 1);
        lengths.push_back(std::ssize(members));
        elements.insert(elements.end(), members.begin(), members.end());
        tuples.push_back(make_expr("tuple"_sym, members));
    }
    Expr* call = call_syntax(library(element_type != nullptr ? "typed_hvcat"_sym : "hvcat"_sym));
    if (element_type != nullptr) call->push(element_type);
    if (!has_splat(elements)) {
        call->push(integer_tuple(lengths));
        append(call, elements);
        return expression(call);
    }
    Nodes prelude;
    Expr* counted = make_expr("tuple"_sym);
    call->push(counted);
    for (Value row : tuples) {
        Value held = hold_value(row, prelude);
        counted->push(call_syntax(BuiltinId::FieldCount, {held}));
        call->push(make_expr("..."_sym, {held}));
    }
    return tree_.block(prelude, expression(call));
}

Node* Desugarer::concatenate_dimensions(Value element_type, Values parts) {
    const int64_t dimensions = is_int(parts[0]) ? unbox<int64_t>(parts[0]) : 0;
    if (dimensions < 1 || dimensions > NestedLiteral::kMaxDimensions) fail("malformed \"ncat\" expression");
    const NestedLiteral literal(dimensions, parts.subspan(1));
    Expr* call = call_syntax(library(element_type != nullptr ? "typed_hvncat"_sym : "hvncat"_sym));
    if (element_type != nullptr) call->push(element_type);
    if (std::equal(parts.begin() + 1, parts.end(), literal.elements.begin(), literal.elements.end())) {
        call->push(parts[0]);
    } else {
        if (has_splat(literal.elements)) fail("Splatting ... in an hvncat with multiple dimensions is not supported");
        const std::vector<int64_t> extents = literal.dimensions();
        call->push(extents.empty() ? literal.shape() : integer_tuple(extents));
        call->push(box_bool(literal.has_rows));
    }
    append(call, literal.elements);
    return expression(call);
}

// In `(x for a in as for x in a)` each element has its own copy of the `outer_names`, such as `a`.
Value Desugarer::generator_call(Expr* expr, bool flattens, std::vector<Symbol*> outer_names) {
    check_stack();
    if (expr->head == "flatten"_sym) {
        Expr* inner = expr->size() == 1 ? as_expr(expr->arg(0), "generator"_sym) : nullptr;
        if (inner == nullptr) fail("malformed \"flatten\" expression");
        return call_syntax(library("Flatten"_sym), {generator_call(inner, true, std::move(outer_names))});
    }
    if (expr->size() < 2) fail("malformed \"generator\" expression");
    Expr* filter = as_nonempty(expr->arg(1), "filter"_sym);
    const Values ranges = (filter != nullptr ? filter : expr)->values().subspan(1);
    Expr* variables = make_expr("tuple"_sym);
    Expr* product = call_syntax(library("product"_sym));
    for (Value range : ranges) {
        Expr* binding = as_form(range, "="_sym, 2);
        if (binding == nullptr) fail("invalid iteration specification " + quoted_source(range));
        variables->push(binding->arg(0));
        product->push(binding->arg(1));
    }
    Value pattern = ranges.size() == 1 ? variables->arg(0) : variables;
    Value source = ranges.size() == 1 ? product->arg(1) : product;
    const auto function_of = [&](Value body) -> Value {
        if (body == pattern && is<Symbol>(body) && !is_underscores(as<Symbol>(body))) return library("identity"_sym);
        if (contains_return(body)) fail("\"return\" not allowed inside comprehension or generator");
        if (is<Symbol>(pattern)) return make_expr("->"_sym, {pattern, body});
        Value binding = make_expr("="_sym, {pattern, "#element#"_sym});
        return make_expr("->"_sym, {"#element#"_sym, make_expr("let"_sym, {binding, body})});
    };
    if (filter != nullptr) source = call_syntax(library("Filter"_sym), {function_of(filter->arg(0)), source});

    Value body = expr->arg(0);
    auto* inner = as<Expr>(body);
    if (flattens && inner != nullptr && (inner->head == "generator"_sym || inner->head == "flatten"_sym)) {
        collect_assigned_names(pattern, outer_names);
        body = generator_call(inner, false, std::move(outer_names));
    } else if (!outer_names.empty() && inner != nullptr) {
        Expr* copies = make_expr("block"_sym);
        for (Symbol* outer : outer_names) copies->push(make_expr("="_sym, {outer, outer}));
        body = make_expr("let"_sym, {copies, body});
    }
    return call_syntax(library("Generator"_sym), {function_of(body), source});
}

Node* Desugarer::generator(Expr* expr) { return expression(generator_call(expr, false, {})); }

// `T[f(x) for x in xs]` is a plain loop. It needs no closure, so generated code may use it too.
Node* Desugarer::comprehension_loop(Value element_type, Value body, Expr* range) {
    if (contains_return(body)) fail("\"return\" not allowed inside comprehension or generator");
    Nodes statements;
    Value source = hold_value(range->arg(1), statements);
    Value result = hold_value(call_syntax(library("comprehension_storage"_sym), {element_type, source}), statements);
    Symbol* count = "#count#"_sym;
    Value pass =
        make_expr("block"_sym, {make_expr("="_sym, {count, call_syntax(BuiltinId::AddInt, {count, box_int(1)})}),
                                call_syntax(library("store_comprehended!"_sym), {result, source, count, body})});
    Value loop = make_expr("for"_sym, {make_expr("="_sym, {range->arg(0), source}), pass});
    statements.push_back(expression(make_expr("let"_sym, {make_expr("="_sym, {count, box_int(0)}), loop})));
    return tree_.block(statements, expression(result));
}

Node* Desugarer::comprehension(Expr* expr) {
    const size_t first = expr->head == "typed_comprehension"_sym ? 1 : 0;
    if (Expr* simple = first == 1 && expr->size() == 2 ? as_form(expr->arg(1), "generator"_sym, 2) : nullptr) {
        if (Expr* range = as_form(simple->arg(1), "="_sym, 2))
            return comprehension_loop(expr->arg(0), simple->arg(0), range);
    }
    Expr* call = call_syntax(library("collect"_sym));
    if (first == 1) call->push(expr->arg(0));
    call->push(expr->size() == first + 1 ? expr->arg(first)
                                         : make_expr("generator"_sym, expr->values().subspan(first)));
    return expression(call);
}

}  // namespace juliet::lowering
