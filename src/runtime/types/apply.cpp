// Applying parameters to types, and substituting for type variables.
#include <algorithm>

#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/types/internal.h"

namespace juliet {

using namespace types;

namespace {

// Rebuilds the parts of a type that change. Null stands for a type that cannot exist.
class Rewriter {
public:
    Rewriter(Values vars, Values replacements, OnInvalid on_invalid)
        : vars_(vars), replacements_(replacements), on_invalid_(on_invalid) {}
    Rewriter(const TypeName* from, TypeName* to) : on_invalid_(OnInvalid::ReturnNull), from_(from), to_(to) {}

    Value rewrite(Value type) {
        if (auto* data = as<DataType>(type)) {
            return data->has(kHasFreeTypeVars) || from_ != nullptr ? rewrite_data_type(data) : data;
        }
        if (is<TypeVar>(type)) return replacement_of(type);
        if (is<UnionType>(type)) return rewrite_union(type);
        if (auto* all = as<UnionAll>(type)) return rewrite_union_all(all);
        if (auto* vararg = as<Vararg>(type)) return rewrite_vararg(vararg);
        return type;
    }

private:
    struct Renaming {
        TypeVar* from;
        TypeVar* to;
        const Renaming* outer;
    };

    [[nodiscard]] Value replacement_of(Value var) const {
        for (const Renaming* renaming = renamings_; renaming != nullptr; renaming = renaming->outer) {
            if (renaming->from == var) return renaming->to;
        }
        for (size_t i = std::min(vars_.size(), replacements_.size()); i-- > 0;) {
            if (vars_[i] == var) return replacements_[i];
        }
        return var;
    }

    [[nodiscard]] bool is_refused(const Object* type) const {
        return type == nullptr || (on_invalid_ == OnInvalid::ReturnNull && !is_type_or_var(type));
    }

    Value rewrite_data_type(DataType* type) {
        check_stack();
        ValueList parameters;
        bool changed = type->name == from_;
        for (Value parameter : *type->parameters) {
            Value rewritten = rewrite(parameter);
            if (rewritten == nullptr) return nullptr;
            changed = changed || rewritten != parameter;
            parameters.push(rewritten);
        }
        return changed ? instantiate(type->name == from_ ? to_ : type->name, parameters.values(), on_invalid_) : type;
    }

    Value rewrite_union(Value type) {
        ValueList members;
        append_union_members(type, members);
        bool changed = false;
        for (Value& member : members) {
            Value rewritten = rewrite(member);
            changed = changed || rewritten != member;
            member = is_refused(rewritten) ? core.bottom : rewritten;
        }
        return changed ? make_union(members.values()) : type;
    }

    Value rewrite_union_all(UnionAll* all) {
        if (from_ == nullptr && !has_free_type_vars(all)) return all;
        check_stack();
        TypeVar* var = all->var;
        Value lower = rewrite(var->lower);
        Value upper = rewrite(var->upper);
        if (is_refused(lower) || is_refused(upper)) return nullptr;
        const bool would_capture = std::ranges::any_of(replacements_, [&](Value r) { return occurs_in(var, r); });
        if (would_capture || lower != var->lower || upper != var->upper) var = make_type_var(var->name, lower, upper);

        const Renaming renaming{all->var, var, renamings_};
        renamings_ = &renaming;
        Value body = rewrite(all->body);
        renamings_ = renaming.outer;
        if (is_refused(body)) return nullptr;
        return body == all->body && var == all->var ? all : make_union_all(var, body);
    }

    Value rewrite_vararg(Vararg* vararg) {
        if (vararg->element == nullptr) return vararg;
        Value element = rewrite(vararg->element);
        Value count = vararg->count != nullptr ? rewrite(vararg->count) : nullptr;
        if (element == vararg->element && count == vararg->count) return vararg;
        const bool valid_count =
            count == nullptr || is<TypeVar>(count) || (is_int(count) && unbox<int64_t>(count) >= 0);
        if (!valid_count && on_invalid_ == OnInvalid::ReturnNull) return nullptr;
        return make_vararg(element != nullptr ? element : core.bottom, count);
    }

    Values vars_;
    Values replacements_;
    OnInvalid on_invalid_;
    const TypeName* from_ = nullptr;
    TypeName* to_ = nullptr;
    const Renaming* renamings_ = nullptr;
};

bool is_valid_parameter_type(const DataType* type) {
    if (type->has(kIsBits) || type == core.symbol_type || type == core.module_type) return true;
    if (type->name == core.named_tuple_name) type = static_cast<DataType*>(type->parameter(1));
    if (type->name != core.tuple_name) return false;
    check_stack();
    return std::ranges::all_of(*type->parameters, [](Value element) {
        return is_concrete(element) && is_valid_parameter_type(static_cast<DataType*>(element));
    });
}

bool is_within(Value parameter, Value lower, Value upper) {
    if (has_free_type_vars(parameter)) return true;  // checked when it is known
    if (!is_type(parameter)) return lower == core.bottom && (upper == core.any_type || is<TypeVar>(upper));
    return (has_free_type_vars(lower) || is_subtype(lower, parameter)) &&
           (has_free_type_vars(upper) || is_subtype(parameter, upper));
}

Value apply_vararg(Vararg* vararg, Values parameters) {
    if (parameters.empty()) return vararg;
    if (vararg->element == nullptr) {
        if (parameters.size() > 2) throw_argument_error("apply_type: too many arguments (expected 3)");
        return make_vararg(parameters[0], parameters.size() == 2 ? parameters[1] : nullptr);
    }
    if (vararg->count != nullptr) throw_type_error("Type{...} expression", "", core.union_all_type, vararg);
    if (parameters.size() > 1) throw_argument_error("apply_type: too many arguments (expected 2)");
    return make_vararg(vararg->element, parameters[0]);
}

Value apply_union_all(UnionAll* constructor, Values parameters) {
    auto* named = as<DataType>(unwrap_union_all(constructor));
    const bool is_wrapper = named != nullptr && named->name->wrapper == constructor;
    if (is_wrapper && named->parameters->size() == parameters.size()) {
        return instantiate(named->name, parameters, OnInvalid::Throw);
    }
    ValueList vars;
    Value body = constructor;
    for (; vars.size() < parameters.size() && is<UnionAll>(body); body = static_cast<UnionAll*>(body)->body) {
        vars.push(static_cast<UnionAll*>(body)->var);
    }
    const Values applied = parameters.first(vars.size());
    for (Value parameter : applied) {
        if (!is_valid_parameter(parameter)) throw_type_error("Type", "parameter", core.type_name->wrapper, parameter);
    }
    const std::string_view name = named != nullptr ? named->name->name->view() : "Type";
    check_bounds(name, vars.values(), applied, OnInvalid::Throw);
    Value result = substitute(body, vars.values(), applied, OnInvalid::Throw);
    if (applied.size() == parameters.size()) return result;
    if (!is<UnionAll>(result)) throw_error("too many parameters for type " + std::string(name));
    return apply_union_all(static_cast<UnionAll*>(result), parameters.subspan(applied.size()));
}

}  // namespace

namespace types {

bool is_valid_parameter(Value parameter) {
    return is_type_or_var(parameter) || is_valid_parameter_type(type_of(parameter));
}

// Drops variables that say no more than their upper bound, so that the hash of a parameter does not depend on them.
Value normalize_parameter(Value parameter) {
    if (is<DataType>(parameter)) return type_parameter_of(parameter) == core.bottom ? core.bottom_type : parameter;
    if (auto* both = as<UnionType>(parameter)) {
        check_stack();
        Value a = normalize_parameter(both->a);
        Value b = normalize_parameter(both->b);
        return a == both->a && b == both->b ? both : make_union(a, b);
    }
    auto* all = as<UnionAll>(parameter);
    if (all == nullptr) return parameter;
    check_stack();
    Value body = normalize_parameter(all->body);
    const Occurrences uses = occurrences(all->var, body);
    if (all->var->lower == all->var->upper || (uses.covariant <= 1 && !uses.invariant && !uses.in_bounds)) {
        Value var = all->var;
        return normalize_parameter(substitute_or_bottom(body, {&var, 1}, {&all->var->upper, 1}));
    }
    return body == all->body ? all : make_union_all(all->var, body);
}

bool check_bounds(std::string_view type_name, Values vars, Values parameters, OnInvalid on_invalid) {
    for (size_t i = 0; i < parameters.size(); ++i) {
        auto* var = static_cast<TypeVar*>(vars[i]);
        if (var->lower == core.bottom && var->upper == core.any_type) continue;
        Value lower = substitute_or_bottom(var->lower, vars.first(i), parameters);
        Value upper = substitute_or_bottom(var->upper, vars.first(i), parameters);
        if (is_within(parameters[i], lower, upper)) continue;
        if (on_invalid == OnInvalid::ReturnNull) return false;
        const bool rewritten = (lower != var->lower || upper != var->upper) && is_type(lower) && is_type(upper);
        throw_type_error(type_name, var->name->view(), rewritten ? make_type_var(var->name, lower, upper) : var,
                         parameters[i]);
    }
    return true;
}

Value substitute(Value type, Values vars, Values replacements, OnInvalid on_invalid) {
    return Rewriter(vars, replacements, on_invalid).rewrite(type);
}

Value substitute_or_bottom(Value type, Values vars, Values replacements) {
    Value result = substitute(type, vars, replacements, OnInvalid::ReturnNull);
    return result != nullptr ? result : core.bottom;
}

Value replace_type_name(Value type, const TypeName* from, TypeName* to) { return Rewriter(from, to).rewrite(type); }

}  // namespace types

Value substitute(Value type, std::span<TypeVar* const> vars, Values replacements) {
    return substitute(type, {reinterpret_cast<const Value*>(vars.data()), vars.size()}, replacements, OnInvalid::Throw);
}

Value instantiate_in(Value type, Value signature, Values environment) {
    ValueList vars;
    for (; is<UnionAll>(signature); signature = static_cast<UnionAll*>(signature)->body) {
        vars.push(static_cast<UnionAll*>(signature)->var);
    }
    return substitute(type, vars.values(), environment, OnInvalid::Throw);
}

Value apply_type(Value constructor, Values parameters) {
    if (auto* all = as<UnionAll>(constructor)) return apply_union_all(all, parameters);
    if (constructor == core.any_tuple_type) return make_tuple_type(parameters);
    if (constructor == core.union_type) return make_union(parameters);
    if (auto* vararg = as<Vararg>(constructor)) return apply_vararg(vararg, parameters);
    if (parameters.empty() && is_type(constructor)) return constructor;
    throw_type_error("Type{...} expression", "", core.union_all_type, constructor);
}

}  // namespace juliet
