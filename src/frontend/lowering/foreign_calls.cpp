// Desugaring `ccall` and `cfunction`.
#include "frontend/lowering/desugarer.h"

namespace juliet::lowering {
namespace {

bool is_convention(Value value) {
    const Symbol* name = plain_name(value);
    return name == "cdecl"_sym || name == "stdcall"_sym || name == "fastcall"_sym || name == "thiscall"_sym ||
           name == "llvmcall"_sym;
}

// Reads the last element of `(convention, effects, gc_safe)`, which is a tuple or syntax for one.
bool is_gc_safe(Value options) {
    if (auto* quoted = as<QuoteNode>(options)) options = quoted->value;
    if (Expr* tuple = as_form(options, "tuple"_sym, 3)) return tuple->arg(2) == core.true_value;
    return is_tuple(options) && field_count(options) == 3 && get_field(options, 2) == core.true_value;
}

}  // namespace

// All arguments pass through `cconvert`, then all through `unsafe_convert`. The results of the first stay alive until
// the call returns.
Node* Desugarer::foreign_call(Expr* expr) {
    Values rest = expr->values().subspan(1);
    if (rest.size() < 3) fail("too few arguments to ccall");
    Nodes prelude;
    Value callee = hold_value(rest[0], prelude);
    rest = rest.subspan(1);

    const bool is_intrinsic = plain_name(rest[0]) == "llvmcall"_sym;
    int64_t fixed_count = -1;
    bool gc_safe = false;
    if (Expr* options = as_form(rest[0], "cconv"_sym, 2)) {
        gc_safe = is_gc_safe(options->arg(0));
        if (is_int(options->arg(1)) && unbox<int64_t>(options->arg(1)) > 0)
            fixed_count = unbox<int64_t>(options->arg(1));
        rest = rest.subspan(1);
    } else if (is_convention(rest[0])) {
        rest = rest.subspan(1);
    }
    if (rest.size() < 2) fail("too few arguments to ccall");
    Expr* declared = as_expr(rest[1], "tuple"_sym);
    if (declared == nullptr) {
        if (as_expr(rest[0], "tuple"_sym) != nullptr)
            fail("ccall argument types must be a tuple; try \"(T,)\" and check if you specified a correct return type");
        fail("ccall argument types must be a tuple; try \"(T,)\"");
    }
    const Values values = rest.subspan(2);

    gc::Vector<Value> types(declared->values().begin(), declared->values().end());
    if (Expr* repeated = types.empty() ? nullptr : as_form(types.back(), "..."_sym, 1)) {
        types.pop_back();
        if (types.empty()) fail("C ABI prohibits vararg without one required argument");
        fixed_count = static_cast<int64_t>(types.size());
        while (types.size() < values.size()) types.push_back(repeated->arg(0));
    }
    if (types.size() > values.size()) fail("more types than arguments for ccall");
    if (types.size() < values.size()) fail("more arguments than types for ccall");

    if (is_intrinsic) {
        Expr* literals = call_syntax(BuiltinId::Tuple);
        Expr* operands = call_syntax(BuiltinId::Tuple);
        for (Value value : values) literals->push(is_int(value) ? value : core.nothing);
        append(operands, values);
        Expr* call = call_syntax(library("llvm_intrinsic"_sym),
                                 {callee, rest[0], call_syntax(library("Val"_sym), {literals}), declared, operands});
        return tree_.block(prelude, expression(call));
    }

    Expr* type_vector = call_syntax(BuiltinId::Svec);
    Expr* call =
        call_syntax(BuiltinId::ForeignCall, {callee, rest[0], type_vector, box_int(fixed_count), box_bool(gc_safe)});
    Expr* preserved = make_expr("gc_preserve"_sym, {call});
    for (size_t i = 0; i < values.size(); ++i) {
        if (as_expr(types[i], "..."_sym) != nullptr) fail("only the trailing ccall argument type should have \"...\"");
        if (as_expr(values[i], "..."_sym) != nullptr) fail("\"...\" is not supported in the arguments of ccall");
        const bool is_object = plain_name(types[i]) == "Any"_sym;
        Value type = hold_value(types[i], prelude);
        Value root =
            hold_value(is_object ? values[i] : call_syntax(library("cconvert"_sym), {type, values[i]}), prelude);
        type_vector->push(type);
        call->push(is_object ? root : call_syntax(library("unsafe_convert"_sym), {type, root}));
        preserved->push(root);
    }
    return tree_.block(prelude, expression(values.empty() ? call : preserved));
}

// `Expr(:cfunction, pointer type, function, result type, argument types[, convention])`. A quoted function is an
// expression all the same.
Node* Desugarer::foreign_function(Expr* expr) {
    auto* quoted = as<QuoteNode>(expr->arg(1));
    Value types = expr->arg(3);
    if (Expr* tuple = as_expr(types, "tuple"_sym)) {
        Expr* vector = call_syntax(BuiltinId::Svec);
        append(vector, tuple->values());
        types = vector;
    }
    return expression(
        call_syntax(BuiltinId::CFunction, {quoted != nullptr ? quoted->value : expr->arg(1), expr->arg(2), types}));
}

}  // namespace juliet::lowering
