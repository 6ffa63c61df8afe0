// Calls of generic functions: union splitting, the limit on recursion, evaluation and propagation of constants.
#include <algorithm>

#include "inference/session.h"
#include "inference/speculation.h"
#include "runtime/object.h"

namespace juliet {
namespace {

constexpr uint32_t kMaxSignatureSize = 600;
// How often a method may recur in one chain of calls without its signature shrinking.
constexpr uint32_t kMaxLevelRecursion = 34;  // enough to walk or count through a tuple
constexpr uint32_t kMaxGrowingRecursion = 4;
constexpr uint32_t kMaxAbstractRecursion = 2;

Plan unknown_call() { return {.result = Lattice::any()}; }

// Whether the methods of every callee of this type lie in a few known tables. Searching all would take too long.
bool has_known_methods(Value callee_type) {
    if (const auto* both = as<UnionType>(callee_type)) return has_known_methods(both->a) && has_known_methods(both->b);
    const auto* type = as<DataType>(unwrap_union_all(callee_type));
    if (type == nullptr || is_kind(type)) return false;
    if (type->name == core.type_name) return Lattice::of(callee_type).constant() != nullptr;
    return !type->name->is_abstract && type->super != core.builtin_type;
}

bool is_dispatch_tuple(Value signature) {
    return is<DataType>(signature) && static_cast<DataType*>(signature)->has(kDispatchTuple);
}

// Whether inferring `instance` under `caller` would continue a recursion that may never end.
bool recurs_too_often(const Frame* caller, const MethodInstance* instance) {
    const Method* method = instance->method;
    uint32_t size = 0;
    uint32_t level = 0;
    uint32_t growing = 0;
    for (const Frame* frame = caller; frame != nullptr; frame = frame->parent) {
        if (frame->instance->method != method) continue;
        if (frame->instance == instance) return false;
        if (size == 0) size = type_size(instance->signature, kMaxSignatureSize);
        const uint32_t earlier = type_size(frame->instance->signature, kMaxSignatureSize);
        level += earlier == size ? 1 : 0;
        growing += earlier < size || size >= kMaxSignatureSize ? 1 : 0;
    }
    if (size == 0) return false;
    if (!is_dispatch_tuple(instance->signature)) return level + growing >= kMaxAbstractRecursion;
    const bool wants_inlining = method->source != nullptr && method->source->has(kInlineHint);
    return level + growing >= kMaxLevelRecursion || (!wants_inlining && growing >= kMaxGrowingRecursion);
}

MethodInstance* widest_instance(Method* method) {
    ScannedList<Value> vars;
    for (auto* level = as<UnionAll>(method->signature); level != nullptr; level = as<UnionAll>(level->body)) {
        vars.push_back(level->var);
    }
    return specialize(method, method->signature, make_svec(vars));
}

// The vagueness of a frame for `instance`. A method that the arguments only might reach is followed less far.
uint32_t vagueness_of(const Caller& caller, const MethodInstance* instance, Lattices arguments) {
    if (is_dispatch_tuple(instance->signature) || !is_library_module(instance->method->module)) return 0;
    const auto* signature = as<DataType>(instance->signature);
    bool is_certain = signature != nullptr && signature->parameters->size() == arguments.size();
    for (size_t i = 0; is_certain && i < arguments.size(); ++i)
        is_certain = egal(signature->parameter(i), arguments[i].type());
    const uint32_t step = !is_certain ? 3 : instance->method->source->has(kHasLoops) ? 2 : 1;
    return (caller.frame != nullptr ? caller.frame->vagueness : 0) + step;
}

// Whether the code for this library call would have to ask the type system, or to handle layouts that it does not know.
bool needs_unknown_parameters(const MethodInstance* instance) {
    const Method* method = instance->method;
    if (is_dispatch_tuple(instance->signature) || !is_library_module(method->module)) return false;
    const auto* signature = as<DataType>(instance->signature);
    if (signature == nullptr || method->source->has(kFoldable)) return true;
    for (int32_t i = 1; Value parameter : *signature->parameters) {
        const auto* type = as<DataType>(parameter);
        const bool is_rest = method->is_vararg && i++ >= method->argument_count;
        if (type == nullptr || is_kind(type) || (is_rest && !type->has(kConcrete) && type->name != core.type_name))
            return true;
    }
    return false;
}

// How much an argument says beyond its type.
enum class Detail : uint8_t {
    None,
    Values,     // numbers and the like, which inlining folds anyway
    Structure,  // names and types, on which the types inside the callee depend
};

Detail detail_of(Lattice argument) {
    if (argument.is_just_type() || argument.is_conditional()) return Detail::None;
    if (argument.is_partial()) {
        for (const Lattice field : argument.fields()) {
            Value constant = field.constant();
            if (detail_of(field) == Detail::Structure || (constant != nullptr && is_type(constant))) {
                return Detail::Structure;
            }
        }
        return Detail::Values;
    }
    Value constant = argument.constant();
    if (constant == nullptr || is<Symbol>(constant) || is<Module>(constant) || is<TypeName>(constant)) {
        return Detail::Structure;
    }
    for (size_t i = 0; is_tuple(constant) && i < field_count(constant); ++i) {
        if (layout_of(constant)->fields()[i].kind != FieldKind::Reference) continue;
        Value element = get_field(constant, i);
        if (is<Symbol>(element) || is_type(element)) return Detail::Structure;
    }
    return Detail::Values;
}

struct ArgumentDetail {
    Detail most = Detail::None;
    bool all_constant = true;
};

ArgumentDetail detail_of(Lattices arguments) {
    if (arguments.back().is_rest()) return {Detail::None, false};
    ArgumentDetail detail;
    for (const Lattice argument : arguments) {
        detail.most = std::max(detail.most, detail_of(argument));
        detail.all_constant = detail.all_constant && argument.constant() != nullptr;
    }
    return detail;
}

bool is_imprecise(Lattice result) {
    return result.constant() == nullptr && !result.is_bottom() &&
           (!is_concrete(result.type()) || is_kind(result.type()));
}

// Whether something is known of every argument that the general code looks at, so that its result may be constant.
bool knows_used_arguments(const CodeInstance* general, const CodeInfo* code, Lattices arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
        const bool is_used = (general->flags & used_argument_flag(std::min<size_t>(i, code->argument_count - 1))) != 0;
        if (is_used && arguments[i].constant() == nullptr && !arguments[i].is_partial()) return false;
    }
    return true;
}

bool constants_would_help(const CodeInstance* general, const CodeInfo* code, Lattices arguments,
                          ArgumentDetail detail) {
    if (has_flag(general, kConstantResult) || code->has(kNoInlineHint)) return false;
    if (has_flag(general, kRecursive) && detail.most != Detail::Structure) return false;
    const Lattice result = result_of(general);
    if (result.is_bottom()) return false;
    if (!has_flag(general, kShouldInline) && !code->has(kInlineHint)) {
        return is_imprecise(result) && !code->has(kHasLoops);
    }
    if (detail.most == Detail::Structure || has_flag(general, kHasDynamicParts)) return true;
    if (is_imprecise(result)) {
        // No index tells what a mutable container holds, or where it ends.
        const auto* subject = arguments.size() > 1 ? as<DataType>(arguments[1].type()) : nullptr;
        const bool is_lookup = !is<UnionType>(result.type()) || fits(core.nothing_type, result.type());
        return !is_lookup || subject == nullptr || !subject->name->is_mutable || is_kind(subject);
    }
    auto* type = static_cast<DataType*>(result.type());
    return result.constant() == nullptr && type->has(kIsBits) && !code->has(kHasLoops) &&
           knows_used_arguments(general, code, arguments);
}

// What the callee's slots start as: the actual arguments where they say more than the signature. False if none does.
bool bind_arguments(const MethodInstance* instance, const CodeInfo* code, Lattices actual,
                    ScannedList<Lattice>& bound) {
    infer_argument_types(instance, code, bound);
    bool says_more = false;
    for (size_t i = 0; i < bound.size(); ++i) {
        const bool is_rest = code->has(kVarargs) && i + 1 == bound.size();
        const Lattice given = is_rest ? Lattice::tuple(actual.subspan(i)) : actual[i].unconditional();
        if (given.is_just_type() || !is_within(given, bound[i])) continue;
        says_more = true;
        bound[i] = given;
    }
    return says_more;
}

// A callee's result in terms of the caller's slots.
Lattice translate_result(Lattice result, const CallSite& site) {
    if (result.is_template()) {
        // Each call makes a variable of its own, though the callee was inferred once.
        auto* var = as<TypeVar>(result.constant_or_template());
        bool is_new = var != nullptr;
        for (const Lattice argument : site.arguments) is_new = is_new && argument.constant_or_template() != var;
        return is_new ? Lattice::type_template(make_type_var(var->name, var->lower, var->upper)) : result;
    }
    if (!result.is_conditional()) return result;
    if (result.slot() >= site.arguments.size()) return Lattice::boolean();
    const Lattice argument = site.arguments[result.slot()];
    if (argument.is_conditional()) {
        const auto implied = [&](bool outcome) {
            Value value = result.when(outcome).constant();
            return value != nullptr ? argument.when(value == core.true_value) : Lattice::any();
        };
        return Lattice::conditional(argument.slot(), implied(true), implied(false));
    }
    const uint32_t slot = site.slot_of(result.slot());
    return slot != kNoSlot ? Lattice::conditional(slot, result.when(true), result.when(false)) : Lattice::boolean();
}

// The combinations of the members of the arguments that are unions.
class UnionSplit {
public:
    UnionSplit(Lattices arguments, size_t limit) : original_(arguments), current_(arguments) {
        for (size_t i = 0; i < arguments.size() && count_ <= limit; ++i) {
            if (!is<UnionType>(arguments[i].encoded())) continue;
            positions_.push_back(static_cast<uint32_t>(i));
            count_ *= union_member_count(arguments[i].type());
        }
        if (count_ <= limit) return;
        count_ = 1;
        positions_.clear();
    }

    [[nodiscard]] size_t count() const { return count_; }
    [[nodiscard]] std::span<const uint32_t> positions() const { return positions_; }

    Lattices combination(size_t number) {
        for (const uint32_t i : positions_) {
            const size_t members = union_member_count(original_[i].type());
            current_[i] = Lattice::of(union_member(original_[i].type(), number % members));
            number /= members;
        }
        return current_;
    }

private:
    Lattices original_;
    ScannedList<Lattice> current_;
    SmallVector<uint32_t, 4> positions_;
    size_t count_ = 1;
};

}  // namespace

Plan Session::infer_call(Caller& caller, const CallSite& site) {
    if (Value callee = site.arguments[0].constant(); callee != nullptr && is_builtin(callee)) {
        return infer_builtin(caller, builtin_id(callee), site);
    }
    if (site.is_cold || site.arguments[0].is_rest() || !has_known_methods(site.arguments[0].type()))
        return unknown_call();
    return infer_generic_call(caller, site);
}

Plan Session::infer_generic_call(Caller& caller, const CallSite& site) {
    UnionSplit split(site.arguments, parameters_.max_union_split);
    ScannedList<Lookup, 4> lookups;
    for (size_t i = 0; i < split.count(); ++i) {
        lookups.push_back(lookup(caller, split.combination(i)));
        if (lookups.back().has(Lookup::kTooMany)) return unknown_call();
    }
    Plan plan{.result = Lattice::bottom(), .effects = effect::kTotal, .kind = PlanKind::Methods, .is_exhaustive = true};
    ScannedList<CallCase, 4> cases;
    // For a Bool result, the members of the one split argument for which it may be false and true.
    Lattice members_when[2] = {Lattice::bottom(), Lattice::bottom()};
    for (size_t i = 0; i < split.count(); ++i) {
        const Lookup found = lookups[i];
        CallSite narrowed = site;
        narrowed.arguments = split.combination(i);
        if (!found.has(Lookup::kCovered) || found.has(Lookup::kAmbiguous)) {
            plan.effects &= ~effect::kNoThrow;
            plan.is_exhaustive = false;
        }
        if (found.has(Lookup::kAmbiguous)) plan.kind = PlanKind::Dynamic;
        for (size_t j = 0; j < found.size(); ++j) {
            const bool is_forwarded = found.forwarded(j) != nullptr && !site.arguments.back().is_rest();
            CallCase one = is_forwarded ? infer_forwarded(caller, narrowed, found.instance(j), found.forwarded(j))
                                        : infer_case(caller, narrowed, found.instance(j), found.dispatched(j));
            if (!is_forwarded) one.result = translate_result(one.result, site);
            plan.result = join(plan.result, one.result);
            plan.effects &= one.effects;
            cases.push_back(one);
            for (const bool outcome : {false, true}) {
                if (split.positions().size() != 1 || one.result.encoded() == box_bool(!outcome)) continue;
                members_when[outcome] = join(members_when[outcome], narrowed.arguments[split.positions()[0]]);
            }
        }
    }
    if (plan.result.encoded() == core.bool_type && split.positions().size() == 1) {
        const uint32_t slot = site.slot_of(split.positions()[0]);
        if (slot != kNoSlot) plan.result = Lattice::conditional(slot, members_when[1], members_when[0]);
    }
    plan.first = static_cast<uint32_t>(caller.cases.size());
    plan.count = static_cast<uint32_t>(cases.size());
    caller.cases.append(cases);
    return plan;
}

// Not set if the call throws: it will do that at run time.
Lattice Session::evaluate_call(MethodInstance* instance, Lattices arguments) const {
    ScannedList<Value> call;
    for (const Lattice argument : arguments) call.push_back(argument.constant());
    const WorldScope scope(task_, world_);
    Value result = nullptr;
    catching([&] { result = invoke(task_, instance, call); });
    return result != nullptr ? Lattice::exactly(result) : Lattice();
}

CallCase Session::infer_case(Caller& caller, const CallSite& site, MethodInstance* instance,
                             MethodInstance* dispatched) {
    CallCase found{instance->signature, nullptr, nullptr, Lattice::any(), effect::kUnknown};
    const auto take = [&](const Callee& callee) {
        if (callee.code == nullptr) return false;
        found.source = found.analysed = callee.code;
        found.result = callee.result;
        found.effects = callee.effects;
        return true;
    };
    const ArgumentDetail detail = detail_of(site.arguments);
    const auto evaluate = [&] {
        if (!detail.all_constant) return false;
        const Lattice result = evaluate_call(dispatched != nullptr ? dispatched : instance, site.arguments);
        if (result.is_set()) found = {instance->signature, nullptr, nullptr, result, effect::kTotal};
        return result.is_set();
    };
    const uint32_t vagueness = dispatched != nullptr ? 0 : vagueness_of(caller, instance, site.arguments);
    const auto propagate = [&](CodeInfo* code) {
        ScannedList<Lattice> bound;
        if (!bind_arguments(instance, code, site.arguments, bound)) return Callee{};
        return infer_with_constants(caller, instance, code, bound, vagueness);
    };

    Method* method = instance->method;
    CodeInfo* written = method->generator == nullptr ? method->source : nullptr;
    // The library's promises hold whatever methods are added, so its foldable functions need no edges.
    const bool is_trusted = written != nullptr && written->has(kFoldable) && is_library_module(method->module);
    const bool may_run = parameters_.evaluates_calls || (parameters_.evaluates_types && detail.most != Detail::Values);
    if (is_trusted && may_run && evaluate()) return found;
    if (!parameters_.enters_families && dispatched == nullptr && needs_unknown_parameters(instance)) return found;

    if (interpreter_.cached(instance, world_, false) == nullptr && recurs_too_often(caller.frame, instance)) {
        take(infer_callee(caller, widest_instance(method), false, vagueness));
        found.source = nullptr;
        return found;
    }

    // What is inlined for a name, like `getproperty`, is of no use in general.
    const bool is_inlined =
        written != nullptr && written->has(kInlineHint) && (site.flags & lowered::kNoInlineCall) == 0;
    const bool has_typed_box = detail.most != Detail::None && holds_typed_box(site.arguments);
    if (has_typed_box && written != nullptr) {
        const Callee exact = propagate(written);
        if (exact.is_finished && (has_flag(exact.code, kShouldInline) || has_flag(exact.code, kConstantResult))) {
            take(exact);
            return found;
        }
    } else if (is_inlined && detail.most == Detail::Structure && take(propagate(written))) {
        find_target(caller, found, dispatched);
        return found;
    }

    // Code that is never inlined runs as dispatch specializes it, so more exact types would tell little.
    const bool is_opaque =
        written != nullptr && (written->has(kNoInlineHint) || is_trusted) && written->unspecialized != 0;
    MethodInstance* inferred = is_opaque && dispatched != nullptr ? dispatched : instance;
    const Callee general = infer_callee(caller, inferred, inferred == dispatched, vagueness);
    if (!take(general)) return found;
    if (general.is_finished && has_flag(general.code, kConstantResult)) return found;
    const bool is_pure = !is_trusted && general.is_finished && guarantees(general.effects, effect::kFoldable);
    if (is_pure && parameters_.evaluates_calls && evaluate()) return found;

    if (detail.most != Detail::None && inferred == instance && !has_typed_box) {
        CodeInfo* code = source_of(instance);
        const bool helps = general.is_finished ? constants_would_help(general.code, code, site.arguments, detail)
                                               : detail.most == Detail::Structure && !code->has(kHasLoops);
        if (helps && take(propagate(code))) {
            if (!is_within(found.result, general.result) && general.is_finished) found.result = general.result;
            found.effects |= general.effects;
            if (!has_flag(found.source, kShouldInline)) found.source = general.code;
        }
    }
    if (inferred == dispatched) {
        found.target = general.code;
    } else if ((site.flags & lowered::kNoInlineCall) != 0 || !has_flag(found.source, kShouldInline)) {
        find_target(caller, found, dispatched);
    }
    return found;
}

void Session::find_target(Caller& caller, CallCase& found, MethodInstance* dispatched) {
    const bool is_folded = found.result.constant() != nullptr && guarantees(found.effects, effect::kRemovable);
    if (dispatched == nullptr || is_folded || found.result.is_bottom() || has_flag(found.source, kShouldInline)) return;
    if (interpreter_.cached(dispatched, world_, true) == nullptr && recurs_too_often(caller.frame, dispatched)) return;
    found.target = infer_callee(caller, dispatched, true).code;
}

}  // namespace juliet
