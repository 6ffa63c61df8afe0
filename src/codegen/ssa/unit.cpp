#include "codegen/ssa/unit.h"

#include "codegen/ssa/function.h"
#include "codegen/ssa/source_table.h"
#include "optimizer/compile.h"
#include "runtime/list.h"
#include "support/hash.h"

namespace juliet::codegen {
namespace {

using machine::SymbolKind;

// Strings and boxed bits have no identity, so all code shares one copy of each.
Value pooled(Value constant) {
    if (!is<String>(constant) && !type_of(constant)->has(kIsBits)) return constant;
    if (type_of(constant)->instance != nullptr || type_of(constant) == core.bool_type) return constant;
    const auto hash_of = [](Value item) { return object_id(item); };
    const uint64_t hash = hash_of(constant);
    const std::lock_guard lock(world_lock);
    List* pool = lasting_list("code_constants"_sym, make_hash_set);
    if (Value known = hash_set_find<Object>(pool, hash, [&](Value item) { return egal(item, constant); })) return known;
    hash_set_insert(pool, constant, hash_of);
    return constant;
}

std::string_view label_of(Value object) {
    if (const auto* type = as<DataType>(object)) return type->name->name->view();
    if (const auto* binding = as<Binding>(object)) return binding->name->view();
    return type_of(object)->name->name->view();
}

std::string name_of(const CodeInstance* code) {
    const Method* method = code->instance->method;
    return std::string(method != nullptr ? method->name->view() : "loop");
}

}  // namespace

Unit::Unit(Policy& policy) : policy_(policy) { result_.module.alias_parents.resize(kFixedAliasCount); }

Value Unit::keep(Value object) {
    kept_.push_back(object);
    return object;
}

SymbolId Unit::new_symbol(Referent referent, std::string name, uint32_t readable) {
    const auto id = static_cast<SymbolId>(result_.referents.size());
    SymbolKind kind = SymbolKind::Function;
    switch (referent.kind) {
        case ReferentKind::Defined: kind = SymbolKind::Defined; break;
        case ReferentKind::Object:
        case ReferentKind::EntrySlot:
        case ReferentKind::Profile:
        case ReferentKind::ForeignCell: kind = SymbolKind::Data; break;
        default: break;
    }
    // The prefix and the number keep any Julia name from meaning something to a backend or a linker.
    if (referent.kind != ReferentKind::Native) name = "jl." + name + "." + std::to_string(id);
    result_.referents.push_back(referent);
    result_.module.symbols.push_back({std::move(name), kind, readable});
    return id;
}

SymbolId Unit::symbol(ReferentKind kind, Value object, std::string_view name) {
    const auto [entry, is_new] = symbols_.try_emplace({kind, object});
    if (is_new) entry->second = new_symbol({kind, object}, std::string(name));
    return entry->second;
}

SymbolId Unit::object_symbol(Value object) {
    if (const auto known = symbols_.find({ReferentKind::Object, object}); known != symbols_.end()) return known->second;
    Value shared = pooled(keep(object));
    const SymbolId id = symbol(ReferentKind::Object, shared, label_of(shared));
    result_.module.symbols[id].readable = shape(type_of(shared)).size;
    symbols_[{ReferentKind::Object, object}] = id;
    return id;
}

SymbolId Unit::runtime_symbol(Runtime id) {
    const auto [entry, is_new] = runtime_symbols_.try_emplace(id);
    if (is_new) entry->second = new_symbol({ReferentKind::Native}, runtime_call(id).name);
    return entry->second;
}

SymbolId Unit::helper_symbol(Helper helper) {
    const auto [entry, is_new] = helper_symbols_.try_emplace(helper);
    if (is_new) entry->second = new_symbol({ReferentKind::Defined}, "helper");
    return entry->second;
}

SymbolId Unit::specialized_symbol(CodeInstance* code) {
    if (!includes(code)) pending_.push_back(code);
    return symbol(ReferentKind::Defined, code, name_of(code));
}

AliasClass Unit::alias_class(Value owner, size_t index, AliasClass parent) {
    std::vector<AliasClass>& parents = result_.module.alias_parents;
    const auto [entry, is_new] = aliases_.try_emplace({owner, index}, static_cast<AliasClass>(parents.size()));
    if (is_new) parents.push_back(parent);
    return entry->second;
}

AliasClass Unit::field_alias(DataType* type, size_t index) {
    if (!type->name->is_mutable) return kImmutableAlias;
    return alias_class(type, index, type->name == core.array_name ? machine::kAnyMemory : kDataAlias);
}

AliasClass Unit::element_alias(DataType* memory_type) { return alias_class(memory_type, ~size_t{0}, kDataAlias); }

uint32_t Unit::add_function(machine::Function function, SymbolId symbol) {
    function.symbol = symbol;
    result_.module.functions.push_back(std::move(function));
    return static_cast<uint32_t>(result_.module.functions.size() - 1);
}

void Unit::add_instance(CodeInstance* code) {
    const SymbolId symbol = specialized_symbol(code);
    const Signature signature(*this, code);
    LoweredFunction lowered{code, 0, 0, nullptr};
    if (Value constant = constant_result(code)) {
        machine::Function function = lower_constant_function(*this, signature, constant);
        lowered.sources = make_source_table({}, function);
        lowered.specialized = add_function(std::move(function), symbol);
    } else {
        const ssa::Function source = optimized_ir(code);
        machine::Function function = lower_function(*this, source, signature, code);
        if (!policy_.runs_here) keep_only_call_locations(function);
        lowered.sources = make_source_table(source, function);
        lowered.specialized = add_function(std::move(function), symbol);
    }
    lowered.boxed = add_function(lower_boxed_entry(*this, signature, symbol),
                                 new_symbol({ReferentKind::Defined}, "boxed." + name_of(code)));
    result_.functions.push_back(lowered);
}

void Unit::add_continuation(CodeInstance* code, ssa::BlockId header) {
    const ssa::Function whole = optimized_ir(code);
    const ssa::Function rest = continuation_of(whole, header);
    const Signature signature = continuation_signature(*this, whole, live_values(whole, header), code);
    machine::Function function = lower_function(*this, rest, signature, code);
    SimpleVector* sources = make_source_table(rest, function);
    const uint32_t index =
        add_function(std::move(function), new_symbol({ReferentKind::Defined}, "loop." + name_of(code)));
    result_.functions.push_back({code, index, kNone, sources});
}

LoweredModule Unit::finish() {
    for (; !pending_.empty(); pending_.pop_front()) add_instance(pending_.front());
    for (const auto& [helper, symbol] : helper_symbols_) add_function(lower_helper(*this, helper), symbol);
    return std::move(result_);
}

LoweredModule lower_module(std::span<CodeInstance* const> roots, Policy& policy) {
    Unit unit(policy);
    for (CodeInstance* root : roots) unit.specialized_symbol(root);
    return unit.finish();
}

LoweredModule lower_continuation(CodeInstance* code, ssa::BlockId header, Policy& policy) {
    Unit unit(policy);
    unit.add_continuation(code, header);
    return unit.finish();
}

}  // namespace juliet::codegen
