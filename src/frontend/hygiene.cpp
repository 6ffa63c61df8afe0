// Macro hygiene.
//
// An expansion gives each name one new spelling, whichever of its constructs binds it; ordinary scoping then tells
// those variables apart. So all that has to be tracked is whether a name is bound at all at a given place.
#include "frontend/hygiene.h"

#include <unordered_map>

#include "frontend/syntax_forms.h"
#include "runtime/module.h"

namespace juliet {
namespace {

enum class Spelling : uint8_t {
    Renamed,
    Kept,  // keywords, declared globals and type names are seen from outside
};

struct Environment;

// One macro call.
struct Expansion {
    Module* module;
    const Environment* caller;  // null in code that no macro made
    std::unordered_map<Symbol*, Symbol*> new_names;

    Symbol* rename(Symbol* name) {
        Symbol*& renamed = new_names[name];
        if (renamed == nullptr) {
            renamed = intern("#" + std::string(gensym("")->view().substr(2)) + "#" + std::string(name->view()));
        }
        return renamed;
    }
};

// The names that one construct of an expansion binds.
struct Environment {
    Expansion* expansion;
    const Environment* outer;
    std::unordered_map<Symbol*, Spelling> names;

    [[nodiscard]] const Spelling* find(Symbol* name) const {
        for (const Environment* level = this; level != nullptr; level = level->outer) {
            if (auto found = level->names.find(name); found != level->names.end()) return &found->second;
        }
        return nullptr;
    }
};

Value unescaped(Value value) {
    while (true) {
        Expr* wrapper = as_nonempty(value, "escape"_sym);
        if (wrapper == nullptr) wrapper = as_nonempty(value, "hygienic-scope"_sym);
        if (wrapper == nullptr) return value;
        value = wrapper->arg(0);
    }
}

// Like `is_call_signature`, through escapes.
bool is_signature(Value value) {
    while (auto* expr = as<Expr>(unescaped(value))) {
        if (expr->size() == 0) return false;
        if (expr->head == "call"_sym) return true;
        if (expr->head != "where"_sym && as_form(expr, "::"_sym, 2) == nullptr) return false;
        value = expr->arg(0);
    }
    return false;
}

bool defines_function(const Expr* expr) {
    return expr->head == "="_sym ? expr->size() == 2 && is_signature(expr->arg(0)) : is_function_definition(expr);
}

bool defines_type(const Expr* expr) {
    if (expr->head == "struct"_sym) return expr->size() == 3;
    return (expr->head == "abstract"_sym || expr->head == "primitive"_sym) && expr->size() > 0;
}

bool is_opaque(const Symbol* head) {
    return head == "quote"_sym || head == "inert"_sym || head == "module"_sym || head == "toplevel"_sym ||
           head == "macrocall"_sym;
}

bool opens_scope(const Symbol* head) {
    return head == "let"_sym || head == "for"_sym || head == "generator"_sym || head == "where"_sym;
}

// Finds the names that code binds. `depth` counts the inner expansions around the code: names in those are ours only
// where they are escaped, and there the constructs of the inner macro cannot scope them.
class Collector {
public:
    explicit Collector(Environment& environment) : environment_(environment) {}

    // A function whose definition is a macro's whole result is a global of the macro's module, and is not renamed.
    void macro_result(Value value) {
        Value unwrapped = value;
        int depth = 0;
        Expr* expr = unwrap(unwrapped, depth);
        const bool is_function =
            expr != nullptr && (defines_function(expr) || as_form(expr, "function"_sym, 1) != nullptr);
        if (!is_function || depth != 0) statement(value, 0);
    }

    void statement(Value value, int depth) {
        check_stack();
        Expr* expr = unwrap(value, depth);
        if (expr == nullptr || is_opaque(expr->head) || expr->size() == 0) return;
        if (defines_function(expr) || as_form(expr, "function"_sym, 1) != nullptr) {
            if (expr->head != "->"_sym && expr->head != "macro"_sym) function_name(expr->arg(0), depth);
            if (depth > 0) construct(expr, depth);
        } else if (defines_type(expr)) {
            type_name(expr->arg(expr->head == "struct"_sym ? 1 : 0), depth);
            if (depth > 0) construct(expr, depth);
        } else if (opens_scope(expr->head)) {
            if (depth > 0) construct(expr, depth);
        } else if (expr->head == "tuple"_sym) {
            for (Value element : expr->values()) {
                Expr* field = as_form(element, "="_sym, 2);
                statement(field != nullptr ? field->arg(1) : element, depth);
            }
        } else {
            bindings(expr, depth);
            for (Value part : expr->values()) statement(part, depth);
        }
    }

    // What a construct with a scope of its own binds inside.
    void construct(Expr* expr, int depth) {
        const Symbol* head = expr->head;
        if (expr->size() == 0) return;
        if (defines_function(expr)) {
            const bool named = head != "->"_sym && is_signature(expr->arg(0));
            parameters(named || head != "->"_sym ? expr->arg(0) : anonymous_signature(expr->arg(0)), depth);
            if (head == "macro"_sym) {
                bind("__module__"_sym, depth, Spelling::Kept);
                bind("__source__"_sym, depth, Spelling::Kept);
            }
            statement(expr->arg(1), depth);
        } else if (defines_type(expr)) {
            type_parameters(expr->arg(head == "struct"_sym ? 1 : 0), depth);
            if (head == "struct"_sym) statement(expr->arg(2), depth);
        } else if (head == "where"_sym) {
            for (Value variable : expr->values().subspan(1)) type_variable(variable, depth);
        } else if (expr->size() > 0) {
            if (head == "let"_sym) let_variables(expr->arg(0), depth);
            for (Value part : expr->values()) statement(part, depth);
        }
    }

private:
    // Strips escapes and inner expansions. Null for what is not an `Expr`, or belongs to our caller.
    static Expr* unwrap(Value& value, int& depth) {
        while (auto* expr = as<Expr>(value)) {
            const bool escapes = expr->head == "escape"_sym;
            if (expr->size() == 0 || (!escapes && expr->head != "hygienic-scope"_sym)) return expr;
            depth += escapes ? -1 : 1;
            value = depth < 0 ? core.nothing : expr->arg(0);
        }
        return nullptr;
    }

    void bind(Value value, int depth, Spelling spelling) {
        auto* name = as<Symbol>(value);
        if (name == nullptr || depth != 0) return;
        if (spelling == Spelling::Kept) {
            environment_.names[name] = spelling;
        } else if (environment_.find(name) == nullptr) {
            environment_.names.emplace(name, spelling);
        }
    }

    void bindings(const Expr* expr, int depth) {
        if (expr->head == "="_sym) {
            pattern(expr->arg(0), depth, Spelling::Renamed);
        } else if (expr->head == "local"_sym || expr->head == "global"_sym) {
            const Spelling spelling = expr->head == "local"_sym ? Spelling::Renamed : Spelling::Kept;
            for (Value declared : expr->values()) pattern(declared, depth, spelling);
        } else if (expr->head == "try"_sym && expr->size() > 1) {
            pattern(expr->arg(1), depth, Spelling::Renamed);
        }
    }

    void pattern(Value value, int depth, Spelling spelling) {
        check_stack();
        Expr* expr = unwrap(value, depth);
        if (expr == nullptr) return bind(value, depth, spelling);
        const Symbol* head = expr->head;
        if (expr->size() == 0) return;
        if (head == "tuple"_sym || head == "parameters"_sym) {
            for (Value element : expr->values()) pattern(element, depth, spelling);
        } else if (head == "meta"_sym) {
            for (Value element : expr->values().subspan(1)) pattern(element, depth, spelling);
        } else if (head == "curly"_sym) {
            pattern(expr->arg(0), depth, spelling);
            for (Value variable : expr->values().subspan(1)) type_variable(variable, depth);
        } else if (head == "..."_sym || head == "kw"_sym || head == "="_sym || head == "outer"_sym ||
                   head == "const"_sym || head == "function"_sym || head == "call"_sym || head == "where"_sym ||
                   (head == "::"_sym && expr->size() == 2)) {
            pattern(expr->arg(0), depth, spelling);
        }
    }

    void let_variables(Value value, int depth) {
        Expr* block = as_expr(value, "block"_sym);
        if (block == nullptr) return pattern(value, depth, Spelling::Renamed);
        for (Value binding : block->values()) pattern(binding, depth, Spelling::Renamed);
    }

    void function_name(Value value, int depth) {
        while (Expr* expr = unwrap(value, depth)) {
            if (expr->size() == 0) return;
            if (expr->head == "call"_sym) {
                value = expr->arg(0);
                unwrap(value, depth);
                break;
            }
            if (expr->head != "where"_sym && expr->head != "::"_sym) return;
            value = expr->arg(0);
        }
        bind(value, depth, Spelling::Renamed);
    }

    void parameters(Value value, int depth) {
        check_stack();
        Expr* expr = unwrap(value, depth);
        if (expr == nullptr || expr->size() == 0) return;
        if (expr->head == "where"_sym || expr->head == "::"_sym) {
            parameters(expr->arg(0), depth);
            if (expr->head == "::"_sym) return;
            for (Value variable : expr->values().subspan(1)) type_variable(variable, depth);
            return;
        }
        const bool named = expr->head == "call"_sym;
        if (named && as_expr(expr->arg(0), "::"_sym) != nullptr) pattern(expr->arg(0), depth, Spelling::Renamed);
        for (Value parameter : expr->values().subspan(named ? 1 : 0)) {
            Expr* keywords = as_expr(parameter, "parameters"_sym);
            if (keywords == nullptr) {
                pattern(parameter, depth, Spelling::Renamed);
                continue;
            }
            for (Value keyword : keywords->values()) {
                pattern(keyword, depth, as_expr(keyword, "..."_sym) != nullptr ? Spelling::Renamed : Spelling::Kept);
            }
        }
    }

    void type_variable(Value value, int depth) {
        if (Expr* expr = unwrap(value, depth)) {
            if (expr->size() == 0) return;
            value = expr->arg(expr->head == "comparison"_sym && expr->size() == 5 ? 2 : 0);
            unwrap(value, depth);
        }
        bind(value, depth, Spelling::Renamed);
    }

    void type_name(Value value, int depth) {
        while (Expr* expr = unwrap(value, depth)) {
            if (expr->size() == 0) return;
            value = expr->arg(0);
        }
        bind(value, depth, Spelling::Kept);
    }

    void type_parameters(Value value, int depth) {
        while (Expr* expr = unwrap(value, depth)) {
            if (expr->size() == 0) return;
            if (expr->head == "curly"_sym) {
                for (Value variable : expr->values().subspan(1)) type_variable(variable, depth);
            }
            value = expr->arg(0);
        }
    }

    Environment& environment_;
};

Value resolve(Value value, const Environment* environment);

Expr* resolve_arguments(Expr* expr, const Environment* environment, size_t first = 0) {
    return map_arguments(expr, [&](Value part, size_t i) { return i < first ? part : resolve(part, environment); });
}

Value resolve_name(Symbol* name, const Environment& environment) {
    if (name == "end"_sym || name == "begin"_sym || name == "new"_sym || name == "ccall"_sym || name == "cglobal"_sym ||
        name == "#self#"_sym || is_underscores(name)) {
        return name;
    }
    const Spelling* spelling = environment.find(name);
    if (spelling == nullptr) return make_global_ref(environment.expansion->module, name);
    return *spelling == Spelling::Kept ? name : environment.expansion->rename(name);
}

Value resolve_expansion(Expr* scope, const Environment* caller) {
    auto* module = scope->size() >= 2 ? as<Module>(scope->arg(1)) : nullptr;
    if (module == nullptr) throw_syntax_error("malformed \"hygienic-scope\" expression");
    Expansion expansion{module, caller, {}};
    Environment environment{&expansion, nullptr, {}};
    Collector(environment).macro_result(scope->arg(0));
    return resolve(scope->arg(0), &environment);
}

// `name = value` in a call or a named tuple, where the name is no variable.
Value resolve_named(Expr* pair, const Environment* environment) {
    return map_arguments(pair, [&](Value part, size_t i) {
        return i == 0 && is<Symbol>(unescaped(part)) ? unescaped(part) : resolve(part, environment);
    });
}

Value resolve_keyword(Value keyword, const Environment* environment) {
    if (Expr* pair = as_form(keyword, "="_sym, 2)) return resolve_named(pair, environment);
    Value resolved = resolve(keyword, environment);
    Value name = unescaped(keyword);
    return is<Symbol>(name) && resolved != name ? make_expr("kw"_sym, {name, resolved}) : resolved;
}

// A signature or the left side of an assignment, in which `kw` and `parameters` hold variables.
Value resolve_pattern(Value value, const Environment* environment) {
    check_stack();
    auto* expr = as<Expr>(value);
    if (expr == nullptr || environment == nullptr) return resolve(value, environment);
    const Symbol* head = expr->head;
    if (head == "escape"_sym && expr->size() == 1) return resolve_pattern(expr->arg(0), environment->expansion->caller);
    const bool all = head == "call"_sym || head == "tuple"_sym || head == "parameters"_sym || head == "block"_sym;
    const bool first = head == "kw"_sym || head == "="_sym || head == "where"_sym || head == "::"_sym;
    if (head == "meta"_sym) {
        return map_arguments(expr,
                             [&](Value part, size_t i) { return i == 0 ? part : resolve_pattern(part, environment); });
    }
    if (!all && !first) return resolve(value, environment);
    return map_arguments(expr, [&](Value part, size_t i) {
        return all || i == 0 ? resolve_pattern(part, environment) : resolve(part, environment);
    });
}

// `(; a, b) = x` reads the properties `a` and `b`, whatever the variables come to be called.
Value resolve_assigned(Value target, const Environment* environment) {
    Expr* tuple = as_form(target, "tuple"_sym, 1);
    Expr* properties = tuple != nullptr ? as_expr(tuple->arg(0), "parameters"_sym) : nullptr;
    if (properties == nullptr) return resolve_pattern(target, environment);
    Expr* renamed = map_arguments(properties, [&](Value property, size_t) -> Value {
        Expr* typed = as_form(property, "::"_sym, 2);
        Value name = unescaped(typed != nullptr ? typed->arg(0) : property);
        Value variable = resolve(property, environment);
        return is<Symbol>(name) && variable != name ? make_expr("#property"_sym, {name, variable}) : variable;
    });
    return make_expr("tuple"_sym, {renamed});
}

Value resolve_field(Value field, const Environment* environment) {
    check_stack();
    auto* expr = as<Expr>(field);
    if (expr == nullptr) return field;
    if (expr->head == "block"_sym || expr->head == "const"_sym || expr->head == "atomic"_sym) {
        return map_arguments(expr, [&](Value part, size_t) { return resolve_field(part, environment); });
    }
    return as_form(expr, "::"_sym, 2) != nullptr ? resolve_named(expr, environment) : resolve(field, environment);
}

// The first value of a `let`, a `for` or a generator is computed outside the scope of the variable.
Value resolve_bindings(Value bindings, const Environment* outer, const Environment* inner) {
    if (Expr* block = as_expr(bindings, "block"_sym)) {
        Environment earlier{outer->expansion, outer, {}};
        return map_arguments(block, [&](Value binding, size_t) {
            Value resolved = resolve_bindings(binding, &earlier, inner);
            Collector(earlier).construct(make_expr("let"_sym, {binding}), 0);
            return resolved;
        });
    }
    Expr* assignment = as_form(bindings, "="_sym, 2);
    if (assignment == nullptr || defines_function(assignment)) return resolve(bindings, inner);
    return make_expr("="_sym, {resolve_assigned(assignment->arg(0), inner), resolve(assignment->arg(1), outer)});
}

Value resolve_construct(Expr* expr, const Environment* outer) {
    Environment inner{outer->expansion, outer, {}};
    Collector(inner).construct(expr, 0);
    const Symbol* head = expr->head;
    const bool is_function = defines_function(expr);
    return map_arguments(expr, [&](Value part, size_t i) {
        if (is_function && i == 0) return resolve_pattern(part, &inner);
        if (head == "struct"_sym && i == 2) return resolve_field(part, &inner);
        const bool binds = head == "generator"_sym ? i == 1 : i == 0 && (head == "let"_sym || head == "for"_sym);
        return binds ? resolve_bindings(part, outer, &inner) : resolve(part, &inner);
    });
}

// The statements of a `toplevel` are expanded one by one as they run, so they take their hygiene along.
Value defer(Value statement, const Environment* environment) {
    if (is<LineNumberNode>(statement)) return statement;
    for (; environment != nullptr; environment = environment->expansion->caller) {
        statement = make_expr("hygienic-scope"_sym, {statement, environment->expansion->module});
    }
    return statement;
}

Value without_escapes(Value value) {
    check_stack();
    auto* expr = as<Expr>(unescaped(value));
    if (expr == nullptr) return unescaped(value);
    return map_arguments(expr, [](Value part, size_t) { return without_escapes(part); });
}

class QuoteResolver final : public InterpolationMapper {
public:
    explicit QuoteResolver(const Environment* environment) : environment_(environment) {}

private:
    Value replace_interpolated(Value expression) override { return resolve(expression, environment_); }
    const Environment* environment_;
};

Value resolve_in_expansion(Expr* expr, const Environment* environment) {
    Symbol* head = expr->head;
    if (head == "escape"_sym && expr->size() == 1) return resolve(expr->arg(0), environment->expansion->caller);
    if (defines_function(expr) || defines_type(expr) || opens_scope(head)) return resolve_construct(expr, environment);
    if (head == "="_sym && expr->size() == 2) {
        return make_expr(head, {resolve_assigned(expr->arg(0), environment), resolve(expr->arg(1), environment)});
    }
    if (head == "kw"_sym) return resolve_named(expr, environment);
    if (head == "parameters"_sym) {
        return map_arguments(expr, [&](Value keyword, size_t) { return resolve_keyword(keyword, environment); });
    }
    if (head == "tuple"_sym) {
        return map_arguments(expr, [&](Value element, size_t) {
            Expr* field = as_form(element, "="_sym, 2);
            return field != nullptr ? resolve_named(field, environment) : resolve(element, environment);
        });
    }
    if (head == "."_sym && expr->size() == 2 && is<QuoteNode>(expr->arg(1))) {
        Value field = unescaped(as<QuoteNode>(expr->arg(1))->value);
        return make_expr(head, {resolve(expr->arg(0), environment), make_quote_node(field)});
    }
    if (head == "symboliclabel"_sym || head == "symbolicgoto"_sym) {
        return map_arguments(expr, [&](Value label, size_t) {
            return is<Symbol>(label) ? environment->expansion->rename(as<Symbol>(label)) : resolve(label, environment);
        });
    }
    if (head == "meta"_sym) {
        const bool names_arguments =
            expr->size() > 0 && (expr->arg(0) == "nospecialize"_sym || expr->arg(0) == "specialize"_sym);
        return names_arguments ? resolve_pattern(expr, environment) : expr;
    }
    if (head == "toplevel"_sym)
        return map_arguments(expr, [&](Value part, size_t) { return defer(part, environment); });
    if (head == "module"_sym) return map_arguments(expr, [](Value part, size_t) { return unescaped(part); });
    if (head == "using"_sym || head == "import"_sym || head == "export"_sym || head == "public"_sym) {
        return without_escapes(expr);
    }
    if (head == "inbounds"_sym || head == "loopinfo"_sym || head == "top"_sym || head == "core"_sym ||
        head == "line"_sym || head == "boundscheck"_sym || head == "cconv"_sym) {
        return expr;
    }
    return resolve_arguments(expr, environment);
}

Value resolve(Value value, const Environment* environment) {
    check_stack();
    if (auto* name = as<Symbol>(value)) return environment != nullptr ? resolve_name(name, *environment) : name;
    auto* expr = as<Expr>(value);
    if (expr == nullptr || expr->head == "inert"_sym || expr->head == "macrocall"_sym) return value;
    if (expr->head == "hygienic-scope"_sym) return resolve_expansion(expr, environment);
    if (expr->head == "quote"_sym) {
        QuoteResolver resolver(environment);
        return map_arguments(expr, [&](Value part, size_t) { return resolver.map_interpolations(part); });
    }
    if (environment != nullptr) return resolve_in_expansion(expr, environment);
    return is_opaque(expr->head) ? expr : resolve_arguments(expr, nullptr);
}

}  // namespace

Value resolve_hygiene(Expr* scope) { return resolve_expansion(scope, nullptr); }

}  // namespace juliet
