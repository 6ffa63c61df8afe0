// Where builtins move values. Those that need the type system are run now, for all the types that can reach them.
#include <algorithm>

#include "runtime/object.h"
#include "runtime/types.h"
#include "wasm/closer.h"
#include "wasm/memory_map.h"

namespace juliet::wasm {
namespace {

constexpr size_t kMostMadeTypes = 3000;
constexpr size_t kDeepestMadeType = 4;

// The positions that a field's name or number may mean. A null name stands for any.
std::pair<size_t, size_t> fields_named(DataType* type, Value name) {
    const int64_t count = type->layout->field_count;
    if (name == nullptr) return {0, count};
    const int64_t index = is<Symbol>(name) ? field_index(type, static_cast<Symbol*>(name))
                          : is_int(name)   ? unbox<int64_t>(name) - 1
                                           : -1;
    return index >= 0 && index < count ? std::pair<size_t, size_t>(index, index + 1) : std::pair<size_t, size_t>();
}

// All that can name a field of one of these types.
gc::Vector<Value> field_keys(Values types) {
    gc::Vector<Value> keys;
    size_t most = 0;
    for (Value type : types) {
        auto* data = as<DataType>(unwrap_union_all(type));
        if (data == nullptr || data->name->is_abstract) continue;
        most = std::max(most, field_types(data)->size());
        const SimpleVector* names = field_names(data);
        for (Value name : names != nullptr ? names->values() : Values()) {
            if (std::ranges::count(keys, name) == 0) keys.push_back(name);
        }
    }
    for (size_t i = 1; i <= most; ++i) keys.push_back(box_int(static_cast<int64_t>(i)));
    return keys;
}

}  // namespace

void Closer::make_tuples(Site& site, Places elements, Place result) {
    Choices choices;
    for (const Place element : elements) {
        gc::Vector<Value>& types = choices.emplace_back();
        for (Value kind : flow_.kinds(element)) {
            DataType* type = concrete_type_of(kind);
            if (type == nullptr) flow_.add(result, core.any_type);
            if (type != nullptr && (type == kind || std::ranges::count(types, type) == 0)) types.push_back(type);
        }
    }
    const auto make = [&](Values types) {
        auto* tuple = static_cast<DataType*>(make_tuple_type(types));
        if (!flow_.is_fixed(result) && self_nesting(tuple) > kDeepestMadeType) {
            if (site.obstacle.action.empty()) site.obstacle = {"nests a type too deeply in itself", {}, true};
            return;
        }
        if (site.is_new({{tuple}})) world_.objects.push_back(tuple);
        for (size_t i = 0; i < types.size(); ++i) flow_.connect(elements[i], flow_.field(tuple, i));
        flow_.add(result, tuple);
    };
    if (!for_each_combination(choices, kMostMadeTypes, make)) flow_.add(result, core.any_type);
}

void Closer::make_structs(Site& site) {
    for (Value kind : gc::Vector<Value>(flow_.kinds(site.operands[0]))) {
        if (kind == core.any_type) site.obstacle = {"makes a value whose type is not known", {}};
        Value named = type_named_by(kind);
        if (named == nullptr || !is_concrete(named)) continue;
        auto* type = static_cast<DataType*>(named);
        const size_t count = type->layout->field_count;
        flow_.add(site.result(), type);
        for (size_t i = 0; site.instruction().calls(BuiltinId::New) && i < count && i + 1 < site.operands.size(); ++i)
            flow_.connect(site.operands[i + 1], flow_.field(type, i));
        if (!site.instruction().calls(BuiltinId::SplatNew)) continue;
        for (Value tuple : gc::Vector<Value>(flow_.kinds(site.operands[1]))) {
            const DataType* given = as_instance_of(tuple, core.tuple_name);
            for (size_t i = 0; given != nullptr && given->parameters->size() == count && i < count; ++i)
                flow_.connect(flow_.field(static_cast<DataType*>(tuple), i), flow_.field(type, i));
        }
    }
}

void Closer::access_fields(Site& site, Value name, std::optional<Place> stored) {
    const ssa::Instruction& instruction = site.instruction();
    Place result = site.result();
    if (instruction.calls(BuiltinId::ReplaceField) && is_concrete(instruction.type))
        result = flow_.field(static_cast<DataType*>(instruction.type), 0);
    for (Value kind : gc::Vector<Value>(flow_.kinds(site.operands[0]))) {
        DataType* type = concrete_type_of(kind);
        if (type == nullptr) {
            if (stored) site.obstacle = {"sets a field of a value whose type is not known", {}};
            flow_.add(result, core.any_type);
            continue;
        }
        if (instruction.op == ssa::Op::Builtin && !instruction.has(ssa::kNoThrow))
            flow_.add(exception_field("BoundsError", 0), kind);
        Value named = type_named_by(kind);
        for (auto [i, end] = fields_named(type, name); i < end; ++i) {
            if (stored) flow_.connect(*stored, flow_.field(type, i));
            Value part = named != nullptr ? get_field(named, i) : nullptr;
            if (named == nullptr || part != nullptr)
                flow_.connect(part != nullptr ? flow_.constant(part) : flow_.field(type, i), result);
        }
    }
}

void Closer::access_elements(Site& site, std::optional<Place> stored) {
    for (Value kind : gc::Vector<Value>(flow_.kinds(site.operands[0]))) {
        const DataType* reference = as_instance_of(kind, core.memory_ref_name);
        if (reference == nullptr) continue;
        const Place elements = flow_.elements(memory_element_type(reference));
        if (stored) flow_.connect(*stored, elements);
        flow_.connect(stored.value_or(elements), site.result());
    }
}

void Closer::answer(Site& site) {
    const BuiltinId id = site.instruction().builtin;
    const bool takes_field = id == BuiltinId::FieldType || id == BuiltinId::FieldIndex || id == BuiltinId::FieldOffset;
    bool is_known = true;
    Choices choices;
    for (size_t i = 0; i < site.operands.size(); ++i) {
        const gc::Vector<Value>& kinds = flow_.kinds(site.operands[i]);
        gc::Vector<Value> values;
        if (site.constant(i) != nullptr) {
            values = {site.constant(i)};
        } else if (takes_field && i == 1) {
            values = field_keys(choices[0]);
        } else {
            for (Value kind : kinds) {
                if (kind == core.bool_type) values.insert(values.end(), {core.true_value, core.false_value});
                if (only_value_of(kind) != nullptr) values.push_back(only_value_of(kind));
            }
            const bool lacks_values = values.empty() && !kinds.empty() && id != BuiltinId::SizeOf;
            is_known = is_known && !lacks_values && std::ranges::count(kinds, core.any_type) == 0;
        }
        choices.push_back(std::move(values));
    }
    if (!site.obstacle.is_limit) site.obstacle = {};
    const auto evaluate = [&](Values arguments) {
        Value result = nullptr;
        if (!site.is_new(arguments) || catching([&] { result = call_builtin(current_task(), id, arguments); })) return;
        kept_.push_back(make_svec(arguments));
        if (id == BuiltinId::ApplyType && self_nesting(result) > kDeepestMadeType) {
            site.obstacle = {"nests a type too deeply in itself", {}, true};
            return;
        }
        std::vector<Value> question{builtin_function(id)};
        question.insert(question.end(), arguments.begin(), arguments.end());
        if (answered_.insert(question).second) world_.answers.push_back({id, as<SimpleVector>(kept_.back()), result});
        flow_.connect(flow_.constant(result), site.result());
    };
    if (for_each_combination(choices, id == BuiltinId::ApplyType ? kMostMadeTypes : 10 * kMostMadeTypes, evaluate) &&
        is_known)
        return;
    site.obstacle = {id == BuiltinId::ApplyType ? "makes a type that cannot be known before it runs"
                                                : "needs the builtin `" + std::string(builtin_info(id).name) +
                                                      "` for types that are not known",
                     {}};
}

void Closer::builtin(Site& site) {
    const Places operands = site.operands;
    const Place result = site.result();
    switch (site.instruction().builtin) {
        case BuiltinId::TypeOf:
            for (Value kind : gc::Vector<Value>(flow_.kinds(operands[0]))) {
                DataType* type = concrete_type_of(kind);
                flow_.add(result, type != nullptr ? type_type_of(type) : core.any_type);
            }
            return;
        case BuiltinId::TypeAssert:
            flow_.connect(operands[0], result);
            flow_.connect(operands[1], exception_field("TypeError", 2));
            flow_.connect(operands[0], exception_field("TypeError", 3));
            [[fallthrough]];
        case BuiltinId::Isa:
            for (Value kind : flow_.kinds(operands[1])) {
                if (kind == core.any_type) site.obstacle = {"tests for a type that cannot be known before it runs", {}};
                if (site.constant(1) == nullptr && type_named_by(kind) != nullptr && site.is_new({{kind}}))
                    world_.tested_types.push_back(type_named_by(kind));
            }
            return;
        case BuiltinId::IfElse: flow_.connect(operands[2], result); [[fallthrough]];
        case BuiltinId::CompilerBarrier: return flow_.connect(operands[1], result);
        case BuiltinId::Throw:
        case BuiltinId::Rethrow:
            for (const Place exception : operands) flow_.connect(exception, thrown_);
            return;
        case BuiltinId::ThrowMethodError: return flow_.connect(operands[0], exception_field("MethodError", 0));
        case BuiltinId::Tuple: return make_tuples(site, operands, result);
        case BuiltinId::Svec:
            for (const Place item : operands) flow_.connect(item, flow_.vector_items());
            return;
        case BuiltinId::SvecRef: return flow_.connect(flow_.vector_items(), result);
        case BuiltinId::New:
        case BuiltinId::SplatNew: return make_structs(site);
        case BuiltinId::GetField: return access_fields(site, site.constant(1), std::nullopt);
        case BuiltinId::SetField:
        case BuiltinId::SwapField: return access_fields(site, site.constant(1), operands[2]);
        case BuiltinId::ReplaceField: return access_fields(site, site.constant(1), operands[3]);
        case BuiltinId::MemoryRefNew:
            if (!site.instruction().has(ssa::kNoThrow)) flow_.connect(operands[0], exception_field("BoundsError", 0));
            return flow_.add(result, core.any_type);
        case BuiltinId::MemoryRefGet: return access_elements(site, std::nullopt);
        case BuiltinId::MemoryRefSet: return access_elements(site, operands[1]);
        case BuiltinId::InvokeLatest: return call(site, operands);
        case BuiltinId::ApplyIterate: {
            std::vector<Place> arguments(operands.begin(), operands.end());
            arguments[0] = flow_.constant(find_global(core.base_module, "splatted"_sym));
            return call(site, arguments);
        }
#define JULIET_CASE(id) case BuiltinId::id:
            JULIET_WASM_ANSWERED_BUILTINS(JULIET_CASE)
#undef JULIET_CASE
        case BuiltinId::SizeOf: return answer(site);
        default: return flow_.add(result, core.any_type);
    }
}

}  // namespace juliet::wasm
