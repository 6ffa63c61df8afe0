// A dynamic call is compiled for each combination of its arguments' kinds that some method accepts.
#include <algorithm>

#include "inference/speculation.h"
#include "jitlayers/reachability.h"
#include "optimizer/compile.h"
#include "runtime/types.h"
#include "wasm/closer.h"

namespace juliet::wasm {
namespace {

constexpr size_t kFewCombinations = 16;
constexpr size_t kMostCombinations = 5000;
constexpr size_t kMostCombinationsOnErrorPath = 200;
constexpr size_t kDeepestArgument = 6;
constexpr const char* kArithmetic[] = {"+", "-", "*", "/", "^", "add_sum", "mul_prod"};

Value base(const char* name) { return find_global(core.base_module, intern(name)); }

// Handling one is part of its error path.
bool is_library_exception(Value kind) {
    return is_subtype(kind, core_global("Exception"_sym)) &&
           is_library_module(static_cast<DataType*>(kind)->name->module);
}

// All containers of `Any` count as one, so an operand that is really a number often seems to be any list of the program
// too. Arithmetic on those lists would make new types of lists without end. Gives whether it dropped any.
bool drop_lists_among_numbers(Choices& choices) {
    const auto is_operator = [&](const char* name) { return choices[0][0] == type_of(base(name)); };
    if (choices[0].size() != 1 || std::ranges::none_of(kArithmetic, is_operator)) return false;
    const auto is_number = [](Value kind) { return is_subtype(kind, base("Number")); };
    const auto is_list = [&](Value kind) {
        const DataType* array = as_instance_of(kind, core.array_name);
        return array != nullptr && !(is_concrete(array->parameter(0)) && is_number(array->parameter(0)));
    };
    size_t dropped = 0;
    for (gc::Vector<Value>& kinds : choices) {
        if (std::ranges::any_of(kinds, is_number)) dropped += std::erase_if(kinds, is_list);
    }
    return dropped != 0;
}

// Keeps the kinds that may stand at each position of a signature.
Choices narrowed(Choices choices, Value signature) {
    const auto* tuple = as<DataType>(unwrap_union_all(signature));
    for (size_t i = 0; tuple != nullptr && i < tuple->parameters->size() && !is<Vararg>(tuple->parameter(i)); ++i) {
        Value bound = rewrap_union_all(tuple->parameter(i), signature);
        std::erase_if(choices[i], [&](Value kind) { return !is_subtype(kind, bound); });
    }
    return choices;
}

// The result, if the call needs no code: a foldable function of types and singletons is run at once.
Value evaluated(const MethodInstance* instance, Values kinds) {
    gc::Vector<Value> call;
    for (Value kind : kinds) call.push_back(only_value_of(kind));
    if (!instance->method->source->has(kFoldable) || std::ranges::count(call, nullptr) != 0) return nullptr;
    Value result = nullptr;
    catching([&] { result = apply(current_task(), Values(call)); });
    return result;
}

}  // namespace

void Closer::invoke(Site& site, CodeInstance* code, Places arguments, bool is_required) {
    Body& callee = bodies_[code];
    if (code->instance->method->name == "throw_long_splat"_sym && is_required)
        site.body->obstacles.push_back({"splats more than 24 values into a call, or more than 4 of mixed types",
                                        site.body->frames_at(site.id), true});
    is_required = is_required && (!site.body->is_error_path[site.block] || callee.is_users());
    if (is_required) site.body->required_calls.push_back({&callee, site.id});
    if (!is_required && !callee.is_included && !bodies_.fits(callee)) return;
    include(callee);
    if (site.instruction().op == ssa::Op::Invoke) flow_.connect(callee.result, site.result());
    if (constant_result(code) != nullptr) return;
    const size_t fixed = callee.function.argument_count - (takes_varargs(code->instance) ? 1 : 0);
    for (size_t i = 0; i < fixed; ++i) flow_.connect(arguments[i], callee.values[i]);
    if (takes_varargs(code->instance)) make_tuples(site, arguments.subspan(fixed), callee.values[fixed]);
}

const CallTarget* Closer::target_of(Values kinds) {
    auto* signature = static_cast<DataType*>(make_tuple_type(kinds));
    const auto [entry, is_new] = targets_.try_emplace(signature);
    if (is_new) kept_.push_back(signature);
    if (MethodInstance* instance = is_new ? find_specialization(signature, latest_world()) : nullptr) {
        CallTarget target{signature, nullptr, nullptr};
        if (self_nesting(signature) <= kDeepestArgument) {
            target.result = evaluated(instance, kinds);
            if (target.result == nullptr) target.code = infer_instance(instance, latest_world());
            if (target.code != nullptr) target.result = constant_result(target.code);
        }
        entry->second = world_.calls.size();
        world_.calls.push_back(target);
    }
    return entry->second ? &world_.calls[*entry->second] : nullptr;
}

// These accessors are compiled for any name or position, so their results would mix all the fields.
bool Closer::reads_one_field(Site& site, Values kinds, const CodeInstance* code) {
    const Method* method = code->instance->method;
    if (site.instruction().op != ssa::Op::Call || kinds.size() < 3 || kinds.size() != site.operands.size())
        return false;
    auto* owner = static_cast<DataType*>(kinds[1]);
    Value key = site.constant(2);
    if (key == nullptr || !is_concrete(owner) || !is_library_module(method->module)) return false;
    const bool is_record =
        owner->name == core.tuple_name || owner->name == core.named_tuple_name || is_subtype(owner, base("Pair"));
    const bool destructures = method->name == "indexed_iterate"_sym;
    int64_t index = -1;
    if (is<Symbol>(key) && method->name == "getproperty"_sym && method->source->has(kInlineHint) &&
        is<DataType>(method->signature) && static_cast<DataType*>(method->signature)->parameter(1) == core.any_type) {
        index = field_index(owner, static_cast<Symbol*>(key));
    } else if (is_int(key) && is_record && (destructures || method->name == "getindex"_sym)) {
        index = unbox<int64_t>(key) - 1;
    } else {
        return false;
    }
    if (index < 0 || index >= owner->layout->field_count) return true;
    const Place field = flow_.field(owner, index);
    if (!destructures) return flow_.connect(field, site.result()), true;
    if (!flow_.is_fixed(field)) return false;
    make_tuples(site, {{field, flow_.make_place(core.int64_type)}}, site.result());
    return true;
}

void Closer::call_exactly(Site& site, Values kinds) {
    if (!site.is_new(kinds)) return;
    if (const auto* callee = static_cast<DataType*>(kinds[0]); callee->super == core.builtin_type) {
        site.obstacle = {"makes a dynamic call of the builtin `" + describe(callee->instance) + "`", {}};
        return;
    }
    const CallTarget* found = target_of(kinds);
    if (found == nullptr) return flow_.add(exception_field("MethodError", 0), kinds[0]);
    const CallTarget target = *found;
    if (target.result != nullptr) return flow_.connect(flow_.constant(target.result), site.result());
    if (target.code == nullptr) {
        if (self_nesting(target.signature) <= kDeepestArgument) {
            site.obstacle = {"makes a call that cannot be compiled, of type " + describe(target.signature), {}};
        } else if (site.obstacle.action.empty()) {
            site.obstacle = {"nests a type too deeply in itself", {}, true};
        }
        return;
    }
    std::vector<Place> arguments;
    for (Value kind : kinds) arguments.push_back(flow_.make_place(kind));
    invoke(site, target.code, arguments, std::ranges::none_of(kinds, is_library_exception));
    const Body& callee = bodies_[target.code];
    if (callee.is_included && !reads_one_field(site, kinds, target.code)) flow_.connect(callee.result, site.result());
}

// Functions such as `println` take many arguments one at a time, so the runtime hands those over as a list.
bool Closer::gather(Site& site, Values head, Places rest) {
    if (only_value_of(head[0]) == nullptr) return false;
    auto* list = static_cast<DataType*>(apply_type(base("Gathered"), {head[0]}));
    const Value kinds[] = {type_of(base("gathered")), head[0], head[1], list};
    if (target_of(kinds) == nullptr) return false;
    if (std::ranges::count(world_.gatherers, list) == 0) world_.gatherers.push_back(list);
    for (const Place argument : rest) flow_.connect(argument, flow_.field(list, 0));
    call_exactly(site, kinds);
    return true;
}

void Closer::call(Site& site, Places arguments) {
    Choices choices;
    gc::Vector<Value> bounds;
    bool is_known = true;
    for (const Place argument : arguments) {
        gc::Vector<Value>& kinds = choices.emplace_back(flow_.kinds(argument));
        if (kinds.empty()) return;
        is_known = std::erase(kinds, core.any_type) == 0 && is_known;
        bounds.push_back(kinds.size() == 1 ? kinds[0] : core.any_type);
    }
    const auto refuse = [&] {
        site.obstacle = {"makes a call that cannot be resolved, of type " + describe(make_tuple_type(bounds)), {}};
    };
    if (drop_lists_among_numbers(choices) && site.obstacle.action.empty())
        site.obstacle = {"does arithmetic on an array of mixed elements where it may also find a number", {}, true};
    if (!is_known) refuse();
    const auto visit = [&](Values kinds) { call_exactly(site, kinds); };
    if (for_each_combination(choices, kFewCombinations, visit)) return;
    const size_t limit = site.body->is_error_path[site.block] ? kMostCombinationsOnErrorPath : kMostCombinations;
    for (Value callee : gc::Vector<Value>(choices[0])) {
        Choices left = choices;
        left[0] = {bounds[0] = callee};
        if (arguments.size() > 3)
            std::erase_if(left[1], [&](Value first) { return gather(site, {{callee, first}}, arguments.subspan(2)); });
        if (for_each_combination(left, kFewCombinations, visit)) continue;
        flow_.add(exception_field("MethodError", 0), callee);
        for (const MethodMatch& match : find_methods(make_tuple_type(bounds), latest_world(), kNoMatchLimit).matches) {
            if (!for_each_combination(narrowed(left, match.signature), limit, visit)) refuse();
        }
    }
}

}  // namespace juliet::wasm
