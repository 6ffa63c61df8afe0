// `f(collections...)`: finds the elements of each collection, and then infers the call.
#include <algorithm>

#include "inference/session.h"
#include "inference/transfer.h"

namespace juliet {
namespace {

constexpr uint32_t kMaxStateRounds = 8;

Value element_type(Lattice element) {
    return element.is_rest() ? vararg_element(static_cast<Vararg*>(element.type())) : element.type();
}

// Folds all from the first element of unknown position on into one rest.
void merge_tail(ScannedList<Lattice>& elements, size_t limit) {
    size_t first = 0;
    while (first < elements.size() && first < limit && !elements[first].is_rest()) ++first;
    if (first == elements.size()) return;
    Value joined = core.bottom;
    for (size_t i = first; i < elements.size(); ++i) joined = join_types(joined, element_type(elements[i]));
    elements.resize(first);
    if (joined != core.bottom) elements.push_back(Lattice::rest(joined));
}

// The element type of an `Array` or a `Memory`, which the runtime splats without calling `iterate`. Otherwise null.
Value stored_element_type(Value type) {
    auto* data = as<DataType>(unwrap_union_all(type));
    if (data == nullptr || (data->name != core.array_name && data->name != core.memory_name)) return nullptr;
    return close_type(data->parameter(data->name == core.array_name ? 0 : 1), type);
}

Lattice field_of(Lattice pair, int64_t index) {
    const Lattice arguments[] = {pair, Lattice::exactly(box_int(index))};
    return transfer_get_field(arguments).result;
}

}  // namespace

// Follows the iteration protocol. True if the number of elements is known, and `steps` then has all the calls.
bool Session::iterate_collection(Caller& caller, Lattice iterate, Lattice collection, ScannedList<Lattice>& elements,
                                 ScannedList<Plan>& steps) {
    const size_t header = steps.size();
    steps.push_back({.result = Lattice::nothing(), .effects = effect::kTotal, .kind = PlanKind::IterateStep});
    ScannedList<Lattice, 3> arguments{iterate, collection};
    Lattice next;
    for (uint32_t count = 0;; ++count) {
        steps.push_back(infer_call(caller, {arguments, {}}));
        ++steps[header].count;
        next = steps.back().result;
        if (next.type() == core.nothing_type) return true;
        ScannedList<Lattice> parts;
        const bool has_element = append_elements(next, parts) && parts.size() == 2 && !parts[1].is_rest();
        if (!has_element || count >= parameters_.max_splat) break;
        elements.push_back(parts[0]);
        arguments.resize(2);
        arguments.push_back(parts[1]);
    }
    Value element = core.bottom;
    Value state = core.bottom;
    for (uint32_t round = 0; !(next = subtract(next.widened(), core.nothing_type)).is_bottom(); ++round) {
        element = round < kMaxStateRounds ? join_types(element, field_of(next, 1).type()) : core.any_type;
        Value wider = join_types(state, field_of(next, 2).type());
        if (wider == state || element == core.any_type) break;
        state = wider;
        const Lattice again[] = {iterate, collection, Lattice::of(state)};
        next = infer_call(caller, {again, {}}).result;
    }
    elements.push_back(Lattice::rest(element));
    return false;
}

Plan Session::infer_splat(Caller& caller, const CallSite& site, Plan general) {
    ScannedList<Lattice> arguments{site.arguments[2]};
    ScannedList<Plan> steps;
    bool is_expandable = true;
    Effects effects = effect::kTotal;
    for (const Lattice collection : site.arguments.subspan(3)) {
        Plan step{.result = collection, .effects = effect::kTotal, .kind = PlanKind::TupleStep};
        if (append_elements(collection, arguments)) {
            steps.push_back(step);
        } else if (auto* items = as<SimpleVector>(collection.constant())) {
            for (Value item : *items) arguments.push_back(Lattice::exactly(item));
            step.kind = PlanKind::SvecStep;
            steps.push_back(step);
        } else if (Value element = stored_element_type(collection.type())) {
            arguments.push_back(Lattice::rest(element));
            effects &= effect::kReads;
            is_expandable = false;
        } else if (site.is_cold || collection.type() == core.simple_vector_type || collection.is_any()) {
            arguments.push_back(Lattice::rest(core.any_type));
            effects = effect::kUnknown;
        } else if (!iterate_collection(caller, site.arguments[1], collection, arguments, steps)) {
            effects = effect::kUnknown;
            is_expandable = false;
        }
    }
    merge_tail(arguments, 1 + std::max<size_t>(parameters_.max_splat, site.arguments.size()));
    for (const Lattice argument : arguments) {
        if (argument.is_bottom()) return general;
    }
    is_expandable = is_expandable && !arguments.back().is_rest();

    // Without the number of arguments there is no static call to gain, only the type of the result.
    steps.push_back(infer_call(caller, {arguments, {}, site.flags, site.is_cold}));
    for (const Plan& step : steps) effects &= step.effects;
    general.result = steps.back().result.unconditional();
    general.effects = effects;
    if (is_expandable) general.kind = PlanKind::Splat;  // otherwise only tools read the steps
    general.first = static_cast<uint32_t>(caller.plans.size());
    general.count = static_cast<uint32_t>(steps.size());
    caller.plans.append(steps);
    return general;
}

}  // namespace juliet
