// Global variables, conditionals, and the builtins that call functions or depend on the world.
#include <algorithm>

#include "inference/session.h"
#include "inference/transfer.h"

namespace juliet {
namespace {

using Id = BuiltinId;

constexpr uint32_t kMaxNestedQueries = 6;

Plan folded(Plan plan, Value value) {
    plan.result = Lattice::exactly(value);
    plan.effects = effect::kTotal;
    return plan;
}

// `value` is in `slot`, and is compared with the constant `other`.
Lattice egal_conditional(uint32_t slot, Lattice value, Lattice other) {
    if (value.is_conditional() && other.type() == core.bool_type) {
        const bool outcome = other.constant() == core.true_value;
        return Lattice::conditional(value.slot(), value.when(outcome), value.when(!outcome));
    }
    if (slot == kNoSlot) return Lattice::boolean();
    // Knowing a number on one branch would only cause the code there to be inferred for it.
    const bool is_singleton = other.is_just_type() && !is_type(other.constant());
    return Lattice::conditional(slot, other.widened(), is_singleton ? subtract(value, other.type()) : value);
}

// What a Bool result of a builtin says about the caller's slots.
Lattice conditional_of(Id id, const CallSite& site) {
    const Lattices arguments = site.arguments;
    if (id == Id::Isa && site.slot_of(1) != kNoSlot) {
        const DenotedType type = denoted_type(arguments[2]);
        const Lattice value = arguments[1].unconditional();
        return Lattice::conditional(site.slot_of(1), meet(value, type.bound),
                                    type.exact ? subtract(value, type.bound) : value);
    }
    if (id == Id::Egal) {
        if (arguments[2].constant() != nullptr) return egal_conditional(site.slot_of(1), arguments[1], arguments[2]);
        if (arguments[1].constant() != nullptr) return egal_conditional(site.slot_of(2), arguments[2], arguments[1]);
    }
    if (id == Id::NotInt) {
        const Lattice value = arguments[1];
        if (value.is_conditional()) return Lattice::conditional(value.slot(), value.when(false), value.when(true));
        if (site.slot_of(1) != kNoSlot) {
            return Lattice::conditional(site.slot_of(1), Lattice::boolean(false), Lattice::boolean(true));
        }
    }
    return Lattice::boolean();
}

}  // namespace

ResolvedBinding Session::resolve(Caller& caller, Binding* binding) const {
    const ResolvedBinding resolved = resolve_binding(binding, world_);
    caller.valid.narrow(resolved.valid);
    caller.edges.push_back(binding);
    return resolved;
}

Plan Session::read_global(Caller& caller, Binding* binding) {
    const ResolvedBinding resolved = resolve(caller, binding);
    if (resolved.kind == BindingKind::Constant) return folded({}, resolved.target);
    if (CodeInstance* assumed = interpreter_.assumption(resolved.owner)) {
        depend_on(caller, assumed);
        if (assumed->return_detail != nullptr) {
            return {.result = result_of(assumed),
                    .effects = effect::kReads,
                    .kind = PlanKind::LoadGlobal,
                    .binding = resolved.owner};
        }
    }
    if (resolved.kind != BindingKind::Variable) return {.result = Lattice::any(), .effects = effect::kReads};
    // A variable never becomes unassigned again.
    return {.result = Lattice::of(resolved.target),
            .effects = with_if(effect::kReads, effect::kNoThrow, resolved.value() != nullptr),
            .kind = PlanKind::LoadGlobal,
            .binding = resolved.owner};
}

Plan Session::infer_global_builtin(Caller& caller, Id id, Lattices arguments, Plan general) {
    auto* module = as<Module>(arguments[0].constant());
    auto* name = as<Symbol>(arguments[1].constant());
    if (module == nullptr || name == nullptr) return general;
    Binding* binding = binding_of(module, name);
    if (id == Id::GetGlobal || id == Id::GetField) {
        if (arguments.size() > 2) return general;
        const Plan plan = read_global(caller, binding);
        return plan.kind == PlanKind::LoadGlobal || plan.result.constant() != nullptr ? plan : general;
    }
    const ResolvedBinding resolved = resolve(caller, binding);
    const bool is_own_variable = resolved.kind == BindingKind::Variable && resolved.owner == binding;
    switch (id) {
        case Id::BindingType: return is_own_variable ? folded(general, resolved.target) : general;
        case Id::DeclareVariable: {
            const bool changes_nothing = arguments.size() == 2 || arguments[2].constant() == core.true_value ||
                                         arguments[2].constant() == resolved.target;
            return is_own_variable && changes_nothing ? folded(general, core.nothing) : general;
        }
        case Id::SetGlobal:
            if (!is_own_variable || arguments.size() > 3 || !fits(arguments[2].type(), resolved.target)) return general;
            return {.result = general.result,
                    .effects = effect::kNoThrow | effect::kTerminates,
                    .kind = PlanKind::StoreGlobal,
                    .binding = binding};
        default:
            return arguments.size() == 2 && resolved.value() != nullptr ? folded(general, core.true_value) : general;
    }
}

Plan Session::infer_builtin(Caller& caller, Id id, const CallSite& site) {
    const Lattices arguments = site.arguments.subspan(1);
    const Transfer transfer = transfer_builtin(id, arguments);
    Plan plan{.result = transfer.result, .effects = transfer.effects, .kind = PlanKind::Builtin, .builtin = id};
    if (arguments.empty() || arguments.back().is_rest() || !builtin_info(id).accepts(arguments.size())) return plan;
    switch (id) {
        case Id::Isa:
        case Id::Egal:
        case Id::NotInt:
            if (plan.result.encoded() == core.bool_type) plan.result = conditional_of(id, site);
            return plan;
        case Id::GetField:
        case Id::GetGlobal:
        case Id::SetGlobal:
        case Id::IsDefined:
        case Id::IsDefinedGlobal:
        case Id::BindingType:
        case Id::DeclareVariable:
            return arguments[0].type() == core.module_type ? infer_global_builtin(caller, id, arguments, plan) : plan;
        case Id::ApplyIterate: return infer_splat(caller, site, plan);
        case Id::Invoke: return site.is_cold ? plan : infer_invoke(caller, site, plan);
        case Id::Applicable: return infer_applicable(caller, arguments, plan);
        case Id::ReturnType: return infer_return_type_call(caller, arguments[0], plan);
        default: return plan;
    }
}

Plan Session::infer_invoke(Caller& caller, const CallSite& site, Plan general) {
    const Lattice callee = site.arguments[1];
    auto* declared = as_instance_of(site.arguments[2].constant(), core.tuple_name);
    if (declared == nullptr || declared->has(kHasFreeTypeVars) || !is<DataType>(callee.type())) return general;
    if (callee.constant() != nullptr ? is_builtin(callee.constant()) : !is_concrete(callee.type())) return general;
    ScannedList<Value> types{callee.type()};
    types.append(declared->parameters->values());
    Value chosen = make_tuple_type(types);
    ScannedList<Lattice> arguments{callee};
    arguments.append(site.arguments.subspan(3));
    types.clear();
    for (const Lattice argument : arguments) types.push_back(argument.type());
    Value actual = make_tuple_type(types);
    if (!is_subtype(actual, chosen)) return general;

    const World latest = latest_world();
    const MethodMatches found = interpreter_.matching_methods(chosen, world_, kNoMatchLimit);
    const auto match = std::find_if(found.matches.begin(), found.matches.end(), [](const auto& m) { return m.covers; });
    gc::Vector<Value> environment;
    if (match == found.matches.end() || found.ambiguous || !is_subtype(actual, match->method->signature, environment)) {
        return general;
    }
    CodeInstance* choice = make_result(nullptr);
    {
        const std::lock_guard lock(world_lock);
        choice->min_world = found.valid.min;
        choice->max_world = latest_world() == latest ? found.valid.max : std::min(found.valid.max, latest);
        if (choice->max_world == kLastWorld) add_dispatch_edge(chosen, choice);
    }
    depend_on(caller, choice);
    MethodInstance* instance = specialize(match->method, actual, make_svec(environment));
    CallCase only = infer_case(caller, {arguments, {}, site.flags}, instance, dispatched_instance(instance));
    only.result = only.result.is_template() ? only.result.widened() : only.result.unconditional();
    caller.cases.push_back(only);
    return {.result = only.result,
            .effects = only.effects,
            .kind = PlanKind::InvokeCase,
            .first = static_cast<uint32_t>(caller.cases.size() - 1)};
}

Plan Session::infer_applicable(Caller& caller, Lattices arguments, Plan general) {
    if (overlaps(arguments[0].type(), core.builtin_type)) return general;
    const Lookup found = lookup(caller, arguments);
    if (found.has(Lookup::kTooMany) || found.has(Lookup::kAmbiguous)) return general;
    if (found.size() == 0) return folded(general, core.false_value);
    return found.has(Lookup::kCovered) ? folded(general, core.true_value) : general;
}

// The query has a session of its own, so that its answer does not depend on the frames that are unfinished here.
Plan Session::infer_return_type_call(Caller& caller, Lattice signature, Plan general) {
    const DenotedType queried = denoted_type(signature);
    if (!queried.exact) return general;
    uint32_t nesting = 0;
    for (const Session* session = this; session != nullptr; session = session->outer_) {
        const bool is_circular =
            session->queried_signature_ != nullptr && egal(session->queried_signature_, queried.bound);
        if (is_circular || ++nesting > kMaxNestedQueries) return general;
    }
    CodeInstance* answer = Session(interpreter_, world_, this).infer_call_type(queried.bound);
    depend_on(caller, answer);
    return folded(general, answer->return_type);
}

}  // namespace juliet
