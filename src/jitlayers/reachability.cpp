#include "jitlayers/reachability.h"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "codegen/ssa/flow.h"
#include "interpreter/top_level.h"
#include "jitlayers/interpreted_modules.h"
#include "jitlayers/profile.h"
#include "optimizer/compile.h"
#include "runtime/method_table.h"
#include "runtime/object.h"
#include "runtime/types.h"

namespace juliet::jit {
namespace {

constexpr size_t kMostGuessesAtOneCall = 32;

bool add_combinations(Value signature, Values known, size_t limit, gc::Vector<Value>& calls) {
    const auto* tuple = as<DataType>(unwrap_union_all(signature));
    if (tuple == nullptr) {
        Value alternatives = unwrap_union_all(signature);
        for (size_t i = 0; is<UnionType>(alternatives) && i < union_member_count(alternatives); ++i) {
            if (!add_combinations(rewrap_union_all(union_member(alternatives, i), signature), known, limit, calls))
                return false;
        }
        return true;
    }
    std::vector<gc::Vector<Value>> choices;
    size_t count = 1;
    for (Value parameter : *tuple->parameters) {
        if (is<Vararg>(parameter)) return false;
        choices.push_back(exact_subtypes(rewrap_union_all(parameter, signature), known));
        count = std::min(count * choices.back().size(), limit + 1);
    }
    if (calls.size() + count > limit) return false;
    for (size_t number = 0; number < count; ++number) {
        gc::Vector<Value> types;
        size_t rest = number;
        for (const gc::Vector<Value>& each : choices) {
            types.push_back(each[rest % each.size()]);
            rest /= each.size();
        }
        Value call = make_tuple_type(types);
        if (is_subtype(call, signature) && std::ranges::find(calls, call) == calls.end()) calls.push_back(call);
    }
    return true;
}

class Reacher {
public:
    void add(CodeInstance* code) {
        if (code == nullptr || !seen_.insert(code).second) return;
        entry_slot_of(code);
        reached_.instances.push_back(code);
    }

    void add_call(Value signature) {
        add(code_for_call(signature));
        if (calls_.insert(signature).second) reached_.calls.push_back(signature);
    }

    void add_compiled_user_code() {
        for (Value table : core.method_tables->values()) {
            for (Value item : static_cast<MethodTable*>(table)->methods->values()) {
                const auto* method = static_cast<Method*>(item);
                if (method->specializations == nullptr || !is_user_method(method)) continue;
                for (Value instance : *method->specializations->items) {
                    if (instance != nullptr) add_compiled(static_cast<MethodInstance*>(instance));
                }
            }
        }
    }

    ReachedCode finish() {
        for (size_t next = 0; next < reached_.instances.size();) {
            for (; next < reached_.instances.size(); ++next) scan(reached_.instances[next]);
            for (Value signature : dynamic_calls_) guess_targets(signature);
        }
        reached_.libraries.assign(libraries_.begin(), libraries_.end());
        return std::move(reached_);
    }

private:
    void add_compiled(const MethodInstance* instance) {
        if (instance->method->name->view().starts_with('@') || is_interpreted_module(instance->method->module)) return;
        for (CodeInstance* code = instance->code; code != nullptr; code = code->next) {
            if (code->entry != 0 && code->owner == nullptr && code->max_world == kLastWorld &&
                entry_slots[code->entry].boxed.load() != nullptr) {
                add(code);
            }
        }
    }

    // Too many combinations for the whole call still leave the methods that name exact types.
    void guess_targets(Value signature) {
        gc::Vector<Value> calls;
        if (!add_exact_calls(signature, known_types_, kMostGuessesAtOneCall, calls)) {
            for (const MethodMatch& match : find_methods(signature, latest_world(), kMostGuessesAtOneCall).matches) {
                if (is_user_method(match.method))
                    add_combinations(match.signature, known_types_, kMostGuessesAtOneCall, calls);
            }
        }
        for (Value call : calls) add_call(call);
    }

    void note_type(Value type) {
        if (!is_exact_type(type) || !seen_.insert(type).second) return;
        known_types_.push_back(type);
        // A closure without arguments may be what a task runs.
        if (is_subtype(type, core.function_type) && static_cast<DataType*>(type)->instance == nullptr)
            add_call(make_tuple_type({&type, 1}));
    }

    void note_dynamic_call(const ssa::Function& function, std::span<const ssa::ValueId> call) {
        gc::Vector<Value> types;
        for (const ssa::ValueId id : call) types.push_back(function[id].type);
        if (std::ranges::count(types, core.bottom) != 0) return;
        Value signature = make_tuple_type(types);
        if (is_exact_type(types[0]) && seen_.insert(signature).second) dynamic_calls_.push_back(signature);
    }

    void note_library(Value callee) {
        if (callee == nullptr || !is_tuple(callee) || field_count(callee) != 2) return;
        Value library = get_field(callee, 1);
        std::string_view name;
        if (const auto* symbol = as<Symbol>(library)) name = symbol->view();
        if (const auto* text = as<String>(library)) name = text->view();
        const std::string_view stem = name.substr(0, name.find('.'));
        if (!name.empty() && stem != "libc" && stem != "libm" && stem != "libmvec" && stem != "libutf8proc")
            libraries_.emplace(name);
    }

    void scan(CodeInstance* code) {
        if (constant_result(code) != nullptr) return;
        const ssa::Function function = optimized_ir(code);
        const codegen::Flow flow = codegen::analyze_flow(function);
        const bool is_users = is_user_method(code->instance->method);
        for (ssa::BlockId block = 0; block < function.blocks.size(); ++block) {
            if (flow.is_cold[block] && !is_users) continue;
            for (const ssa::ValueId id : function.blocks[block].instructions) {
                const ssa::Instruction& instruction = function[id];
                if (instruction.op == ssa::Op::Invoke) add(static_cast<CodeInstance*>(instruction.object));
                if (instruction.calls(BuiltinId::ForeignCall)) note_library(function.constant(function.operand(id, 0)));
                if (!is_users || flow.is_cold[block]) continue;
                if (instruction.op == ssa::Op::Call) note_dynamic_call(function, function.operands(id));
                for (const ssa::ValueId operand : function.operands(id)) note_type(function[operand].type);
            }
        }
    }

    ReachedCode reached_;
    gc::Vector<Value> known_types_;
    gc::Vector<Value> dynamic_calls_;
    std::unordered_set<Value> seen_;  // members of those three
    std::unordered_set<Value> calls_;
    std::set<std::string> libraries_;
};

}  // namespace

bool is_exact_type(Value type) {
    if (const DataType* singleton = as_instance_of(type, core.type_name))
        return !has_free_type_vars(singleton->parameter(0));
    return is_concrete(type) && !is_kind(type);
}

gc::Vector<Value> exact_subtypes(Value type, Values known) {
    gc::Vector<Value> found;
    for (size_t i = 0; i < union_member_count(type); ++i) {
        Value member = union_member(type, i);
        if (is_exact_type(member)) {
            found.push_back(member);
            continue;
        }
        for (Value each : known) {
            if (is_subtype(each, member)) found.push_back(each);
        }
    }
    return found;
}

CodeInstance* code_for_call(Value signature) {
    MethodInstance* instance = find_specialization(signature, latest_world());
    return instance != nullptr ? infer_instance(instance, latest_world()) : nullptr;
}

bool add_exact_calls(Value signature, Values known, size_t limit, gc::Vector<Value>& calls) {
    const MethodMatches methods = find_methods(signature, latest_world(), kNoMatchLimit);
    gc::Vector<Value> found;
    for (const MethodMatch& match : methods.matches) {
        if (!add_combinations(match.signature, known, limit, found)) return false;
    }
    calls.insert(calls.end(), found.begin(), found.end());
    return true;
}

bool is_user_method(const Method* method) {
    const Values library = library_sources()->values();
    return std::ranges::find(library, method->file) == library.end();
}

ReachedCode reach_from(Values signatures) {
    Reacher reacher;
    for (Value signature : signatures) reacher.add_call(signature);
    reacher.add_compiled_user_code();
    return reacher.finish();
}

}  // namespace juliet::jit
