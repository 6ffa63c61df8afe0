// Guesses for dynamic calls in a user's code, from the types that the interpreter saw there.
// A guess is a case that is tried before the call's own plan. It never changes what is known of the result.
#include "inference/speculation.h"

#include <algorithm>

#include "inference/session.h"
#include "interpreter/interpreter.h"

namespace juliet {
namespace {

bool is_exact(Lattice argument) {
    return argument.constant() != nullptr || (is_concrete(argument.type()) && !is_kind(argument.type()));
}

bool is_common_number(Value type) { return type == core.int64_type || type == core.float64_type; }

bool is_arithmetic(Value callee) {
    const TypeName* name = type_of(callee)->name;
    if (name->module != core.base_module) return false;
    for (const std::string_view known : {"+", "-", "*", "/", "<", "<=", ">", ">=", "=="}) {
        if (name->singleton_name->view() == known) return true;
    }
    return false;
}

// The types that the interpreter last saw at a call, followed by any others that it saw before those. Null if it never
// got there, and `nothing` if it never ran the code.
Value observed_types(const CodeInfo* code, uint32_t statement) {
    if ((code->flags & kCarriesProfile) != 0)
        return static_cast<SimpleVector*>(code->constants->values().back())->at(statement);
    if (code->bytecode == nullptr) return core.nothing;
    const auto [last, earlier] = observed_calls(code, statement);
    if (last == nullptr) return nullptr;
    if (earlier == nullptr || std::ranges::equal(last->types->values(), earlier->types->values())) return last->types;
    ScannedList<Value> both;
    both.append(last->types->values());
    both.append(earlier->types->values());
    return make_svec(both);
}

}  // namespace

bool is_library_module(const Module* module) {
    while (module != core.base_module && module != core.core_module && module->parent != module)
        module = module->parent;
    return module == core.base_module || module == core.core_module;
}

SimpleVector* profile_of_statements(const CodeInfo* code, std::span<const uint32_t> statements) {
    SimpleVector* profile = allocate_svec(statements.size());
    for (size_t i = 0; i < statements.size(); ++i) profile->set(i, observed_types(code, statements[i]));
    return profile;
}

void Session::add_guess(Frame& frame, const CallSite& site, Values types, ScannedList<CallCase, 2>& guesses) {
    ScannedList<Lattice> arguments;
    for (size_t i = 0; i < types.size(); ++i) {
        arguments.push_back(meet(site.arguments[i].unconditional(), types[i]));
        if (!is_exact(arguments.back())) return;
    }
    if (arguments[0].constant() != nullptr && is_builtin(arguments[0].constant())) return;
    const Plan guess = infer_generic_call(frame, {arguments, {}, site.flags});
    if (guess.kind == PlanKind::Methods && guess.is_exhaustive && guess.count == 1)
        guesses.push_back(frame.cases[guess.first]);
}

void Session::speculate(Frame& frame, uint32_t statement, const CallSite& site, Plan& plan) {
    if (plan.kind != PlanKind::Dynamic && plan.kind != PlanKind::Methods) return;
    if (!parameters_.speculates || site.is_cold || plan.result.is_bottom()) return;
    size_t abstract = 0;
    for (const Lattice argument : site.arguments) {
        // Small unions have been split already.
        abstract += is_exact(argument) || (plan.kind == PlanKind::Methods && is<UnionType>(argument.encoded())) ? 0 : 1;
    }
    if (abstract == 0 || is_library_module(frame.code->module)) return;
    if (plan.kind == PlanKind::Methods) {
        bool is_resolved = true;
        for (const CallCase& one : std::span(frame.cases).subspan(plan.first, plan.count)) {
            if (one.forwarder != nullptr) {
                is_resolved = is_resolved && is_concrete(one.result.type());
                continue;
            }
            const bool is_direct =
                one.target != nullptr || one.source == nullptr || !has_flag(one.source, kHasDynamicParts);
            is_resolved = is_resolved && is_direct &&
                          (one.target != nullptr || one.result.constant() != nullptr ||
                           (one.source != nullptr && has_flag(one.source, kShouldInline)));
        }
        if (is_resolved) return;
    }

    ScannedList<CallCase, 2> guesses;
    Value observed = observed_types(frame.code, statement);
    const size_t count = site.arguments.size();
    ScannedList<Value> tried;
    const auto guess = [&](Values types) {
        for (size_t first = 0; first < tried.size(); first += count) {
            if (std::ranges::equal(types, Values(tried).subspan(first, count))) return;
        }
        tried.append(types);
        add_guess(frame, site, types, guesses);
    };
    const auto* seen = as<SimpleVector>(observed);
    for (size_t first = 0; seen != nullptr && first + count <= seen->size(); first += count)
        guess(seen->values().subspan(first, count));

    // Arithmetic that was never run may be on either common type of number, and that which varied on a mixture.
    Value callee = site.arguments[0].constant();
    const bool has_varied = guesses.size() > 1 && count == 3 && std::ranges::count_if(tried, is_common_number) == 4;
    if ((observed == core.nothing || has_varied) && callee != nullptr && is_arithmetic(callee)) {
        for (Value first : {core.int64_type, core.float64_type}) {
            for (Value other : {core.int64_type, core.float64_type}) {
                if (first != other && !has_varied) continue;
                ScannedList<Value> types;
                for (const Lattice argument : site.arguments)
                    types.push_back(is_exact(argument) ? argument.type() : types.size() == 1 ? first : other);
                guess(types);
            }
        }
    }
    plan.first_guess = static_cast<uint32_t>(frame.cases.size());
    plan.guess_count = static_cast<uint8_t>(guesses.size());
    frame.cases.append(guesses);
}

}  // namespace juliet
