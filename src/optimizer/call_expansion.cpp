// Turns the plan for a call into instructions: type tests for its cases, inlined bodies, direct and dynamic calls.
#include "inference/frame.h"
#include "inference/transfer.h"
#include "optimizer/emitter.h"
#include "optimizer/folding.h"

namespace juliet {
namespace {

using namespace ssa;

// A function that has grown to this many values inlines only what is tiny.
constexpr size_t kMaxInlinedValues = 40000;
constexpr uint32_t kTinyCost = 5;

Value folded_result(Lattice result, Effects effects) {
    return guarantees(effects, effect::kRemovable) ? result.constant() : nullptr;
}

class CallExpander {
public:
    CallExpander(Emitter& emitter, const Frame& frame, uint8_t flags)
        : emitter_(emitter), frame_(frame), flags_(flags) {}

    ValueId expand(const Plan& plan, ValueIds operands) {
        Value known = plan.builtin != BuiltinId::KeepAlive ? folded_result(plan.result, plan.effects) : nullptr;
        if (known != nullptr) return emitter_.constant(known);
        Emitter::Arrivals results;
        for (const CallCase& guess : std::span(frame_.cases).subspan(plan.first_guess, plan.guess_count)) {
            const Values types = tested_types(guess, operands.size());
            if (is_static(guess) && !types.empty() && !try_case(guess, types, false, operands, results)) break;
        }
        const ValueId result = expand_by_kind(plan, operands);
        if (results.empty()) return emitter_.refine(result, plan.result);
        emitter_.arrive(results, result);
        return emitter_.refine(emitter_.meet(results, plan.result.type()), plan.result);
    }

private:
    ValueId expand_by_kind(const Plan& plan, ValueIds operands) {
        switch (plan.kind) {
            case PlanKind::Builtin: return expand_builtin(plan, operands);
            case PlanKind::Methods: return expand_methods(plan, operands);
            case PlanKind::InvokeCase: return expand_invoke(plan, operands);
            case PlanKind::Splat: return expand_splat(plan, operands);
            case PlanKind::LoadGlobal:
                return emitter_.emit({.op = Op::LoadGlobal,
                                      .flags = flags_for(plan.effects),
                                      .type = plan.result.type(),
                                      .object = plan.binding});
            case PlanKind::StoreGlobal:
                emitter_.emit(
                    {.op = Op::StoreGlobal, .flags = kNoThrow, .type = core.nothing_type, .object = plan.binding},
                    operands.subspan(3, 1));
                return operands[3];
            default: return dynamic_call(operands, plan.result.type(), plan.effects);
        }
    }

    ValueId dynamic_call(ValueIds operands, Value type, Effects effects) {
        return emitter_.emit({.op = Op::Call, .flags = flags_for(effects), .type = type}, operands);
    }

    ValueId expand_builtin(const Plan& plan, ValueIds operands) {
        if (!builtin_info(plan.builtin).accepts(operands.size() - 1)) return dynamic_call(operands, core.bottom, 0);
        if (plan.builtin == BuiltinId::SplatNew && guarantees(plan.effects, effect::kNoThrow)) {
            ScannedList<Lattice> elements;
            if (append_elements(Lattice::of(emitter_.type(operands[2])), elements)) {
                ValueList fields;
                for (size_t i = 0; i < elements.size(); ++i)
                    fields.push_back(emitter_.field(operands[2], i, elements[i]));
                return emitter_.emit({.op = Op::New, .flags = kRemovable, .type = plan.result.type()}, fields);
            }
        }
        return emitter_.builtin(plan.builtin, operands.subspan(1), plan.result.type(), flags_for(plan.effects));
    }

    [[nodiscard]] bool should_inline(const CallCase& one) const {
        const CodeInstance* source = one.source;
        if (source == nullptr || (flags_ & lowered::kNoInlineCall) != 0) return false;
        if (emitter_.function().values.size() > kMaxInlinedValues && source->inlining_cost > kTinyCost) return false;
        return has_flag(source, (flags_ & lowered::kInlineCall) != 0 ? kCanInline : kShouldInline);
    }

    // A call that always throws runs at most once for each exception, so it is not worth any code.
    [[nodiscard]] bool is_static(const CallCase& one) const {
        if (one.result.is_bottom()) return false;
        if (one.forwarder != nullptr) return true;
        return folded_result(one.result, one.effects) != nullptr || one.target != nullptr || should_inline(one);
    }

    ValueId emit_bounds_check() {
        const bool is_off = (flags_ & lowered::kInbounds) != 0;
        if (is_off || !frame_.code->has(kPropagatesInbounds)) return emitter_.constant(box_bool(!is_off));
        return emitter_.emit({.op = Op::BoundsCheck, .flags = kRemovable, .type = core.bool_type});
    }

    ValueId expand_forwarder(const CallCase& one, ValueIds operands) {
        const Forwarder forwarder(one.forwarder->source);
        ValueList call;
        for (const lowered::Operand operand : forwarder.operands) {
            Value constant = one.forwarded->at(call.size());
            call.push_back(constant != nullptr                          ? emitter_.constant(constant)
                           : operand.kind == lowered::OperandKind::Slot ? operands[operand.index]
                                                                        : emit_bounds_check());
        }
        const LocationId outer = emitter_.location();
        auto& locations = emitter_.function().locations;
        locations.push_back({one.forwarder->source, one.forwarder, forwarder.statement, outer});
        emitter_.set_location(static_cast<LocationId>(locations.size() - 1));
        const ValueId result = expand(frame_.plans[one.plan], call);
        emitter_.set_location(outer);
        return result;
    }

    ValueId expand_case(const CallCase& one, ValueIds operands) {
        if (!is_static(one)) return dynamic_call(operands, one.result.type(), one.effects);
        if (Value known = folded_result(one.result, one.effects)) return emitter_.constant(known);
        if (one.forwarder != nullptr) return expand_forwarder(one, operands);
        if (should_inline(one)) {
            const BoundsChecks checks = (flags_ & lowered::kInbounds) != 0      ? BoundsChecks::Off
                                        : frame_.code->has(kPropagatesInbounds) ? BoundsChecks::Inherited
                                                                                : BoundsChecks::On;
            return emitter_.refine(inline_call(emitter_, one.source, operands, checks), one.result);
        }
        if (has_flag(one.target, kConstantResult)) return emitter_.constant(result_of(one.target).constant());
        const Instruction call{
            .op = Op::Invoke, .flags = flags_for(one.effects), .type = one.result.type(), .object = one.target};
        return emitter_.refine(emitter_.emit(call, operands), one.result);
    }

    // The type that each operand must have for a case. Empty if testing them one by one would not do.
    static Values tested_types(const CallCase& one, size_t count) {
        auto* signature = as<DataType>(one.signature);
        if (signature == nullptr || signature->parameters->size() != count) return {};
        return is<Vararg>(signature->parameter(count - 1)) ? Values() : signature->parameters->values();
    }

    // Goes on where the operands have these types, and returns the block for where they do not; `kNone` if they must.
    BlockId emit_tests(Values types, ValueIds operands) {
        BlockId otherwise = kNone;
        for (size_t i = 0; i < types.size(); ++i) {
            const ValueId test[] = {operands[i], emitter_.constant(types[i])};
            const ValueId passes = emitter_.builtin(BuiltinId::Isa, test, core.bool_type, kRemovable);
            if (emitter_.function().constant(passes) == core.true_value) continue;
            if (otherwise == kNone) otherwise = emitter_.new_block();
            const BlockId next = emitter_.new_block();
            emitter_.branch(passes, next, otherwise);
            emitter_.enter(next);
        }
        return otherwise;
    }

    // Goes on where the case does not apply. False if there is no such place.
    bool try_case(const CallCase& one, Values types, bool is_certain, ValueIds operands, Emitter::Arrivals& results) {
        const BlockId otherwise = is_certain ? kNone : emit_tests(types, operands);
        ValueList narrowed(operands);
        for (size_t i = 0; i < types.size(); ++i) narrowed[i] = emitter_.refine(narrowed[i], Lattice::of(types[i]));
        emitter_.arrive(results, expand_case(one, narrowed));
        if (otherwise != kNone) emitter_.enter(otherwise);
        return otherwise != kNone;
    }

    ValueId expand_methods(const Plan& plan, ValueIds operands) {
        const std::span<const CallCase> cases(frame_.cases.data() + plan.first, plan.count);
        if (cases.size() == 1 && plan.is_exhaustive) return expand_case(cases[0], operands);
        size_t wanted = cases.size();
        while (wanted > 0 && !is_static(cases[wanted - 1])) --wanted;
        Emitter::Arrivals results;
        size_t done = 0;
        for (; done < wanted; ++done) {
            const Values types = tested_types(cases[done], operands.size());
            const bool is_certain = plan.is_exhaustive && done + 1 == cases.size();
            if (types.empty() && !is_certain) break;
            if (!try_case(cases[done], types, is_certain, operands, results))
                return emitter_.meet(results, plan.result.type());
        }
        // If all cases were tried, this throws the `MethodError`.
        bool may_return = false;
        for (const CallCase& one : cases.subspan(done)) may_return = may_return || !one.result.is_bottom();
        emitter_.arrive(results, dynamic_call(operands, may_return ? plan.result.type() : core.bottom, plan.effects));
        return emitter_.meet(results, plan.result.type());
    }

    ValueId expand_invoke(const Plan& plan, ValueIds operands) {
        const CallCase& only = frame_.cases[plan.first];
        if (!is_static(only)) return emitter_.builtin(BuiltinId::Invoke, operands.subspan(1), plan.result.type());
        ValueList call{operands[1]};
        call.append(operands.subspan(3));
        return expand_case(only, call);
    }

    // Emits the calls of `iterate` that are the `count` plans at `steps`.
    void unroll_iteration(const Plan* steps, size_t count, ValueId iterate, ValueId collection, ValueList& elements) {
        ValueList call{iterate, collection};
        for (size_t i = 0; i < count; ++i) {
            const ValueId next = expand(steps[i], call);
            if (i + 1 == count) return;
            ScannedList<Lattice> parts;
            append_elements(steps[i].result, parts);
            elements.push_back(emitter_.field(next, 0, parts[0]));
            call.resize(2);
            call.push_back(emitter_.field(next, 1, parts[1]));
        }
    }

    ValueId expand_splat(const Plan& plan, ValueIds operands) {
        const Plan* step = frame_.plans.data() + plan.first;
        ValueList call{operands[2]};
        for (const ValueId collection : operands.subspan(3)) {
            if (step->kind == PlanKind::IterateStep) {
                unroll_iteration(step + 1, step->count, operands[1], collection, call);
                step += step->count;
            } else if (step->kind == PlanKind::SvecStep) {
                for (Value item : *as<SimpleVector>(step->result.constant())) call.push_back(emitter_.constant(item));
            } else {
                ScannedList<Lattice> elements;
                append_elements(step->result, elements);
                for (size_t i = 0; i < elements.size(); ++i) call.push_back(emitter_.field(collection, i, elements[i]));
            }
            ++step;
        }
        return expand(*step, call);
    }

    Emitter& emitter_;
    const Frame& frame_;
    const uint8_t flags_;
};

}  // namespace

ValueId emit_call(Emitter& emitter, const Frame& frame, const Plan& plan, ValueIds operands, uint8_t flags) {
    return CallExpander(emitter, frame, flags).expand(plan, operands);
}

}  // namespace juliet
