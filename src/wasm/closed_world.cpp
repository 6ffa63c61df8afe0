// Dynamic calls are resolved by rapid type analysis (Bacon and Sweeney, 1996): an argument of abstract type may have
// any type that the program is seen to put in an abstract place.
//
// Code is *required* if the roots reach it outside of error paths, and then what it cannot do refuses the program. The
// rest is optional: error paths, and the library's methods that a dynamic call only might reach. There, what cannot be
// done throws when it is tried.
#include "wasm/closed_world.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "codegen/ssa/flow.h"
#include "codegen/ssa/source_table.h"
#include "jitlayers/reachability.h"
#include "optimizer/compile.h"
#include "runtime/object.h"
#include "runtime/types.h"
#include "wasm/foreign.h"

namespace juliet::wasm {
namespace {

constexpr size_t kMostTargets = 400;
constexpr size_t kMostTargetsOnErrorPath = 16;
constexpr size_t kMostMadeTypes = 100;
constexpr size_t kMostInstances = 20000;

using Frames = gc::Vector<SourceFrame>;

struct Site {
    Value target;  // a code instance, or the signature of a dynamic call
    bool is_cold;
    Frames frames;
};

struct Summary {
    std::vector<Site> invokes;
    std::vector<Site> dynamic_calls;
    std::vector<Site> made_types;  // see `note_made_type`
    gc::Vector<Value> boxed_types;
    gc::Vector<Value> constants;
    std::string action;  // the first that is unavailable, outside of error paths
    Frames action_frames;
    enum class Fitness : uint8_t { Unknown, Fits, DoesNotFit } fitness = Fitness::Unknown;
    bool has_error_paths = true;
    bool is_included = false;
    bool is_required = false;
    const Summary* caller = nullptr;  // by which it is required
    const Site* call = nullptr;
};

class AlonePolicy final : public codegen::Policy {
public:
    codegen::Linkage linkage_of(CodeInstance* /*callee*/, bool /*is_cold*/) override {
        return codegen::Linkage::Direct;
    }
};

Frames frames_at(const ssa::Function& function, ssa::LocationId id) {
    Frames frames;
    for (; id != ssa::kNone; id = function.locations[id].inlined_at) {
        const ssa::Location& location = function.locations[id];
        describe_statement(location.code, location.statement, location.origin, frames);
    }
    return frames;
}

// Whether operand `index` goes to a place that may hold values of several types.
bool widens(const ssa::Function& function, ssa::ValueId id, size_t index) {
    const ssa::Instruction& instruction = function[id];
    const auto is_open_field = [](Value type, size_t field) {
        return !is_concrete(type) || !is_concrete(field_types(static_cast<DataType*>(type))->at(field));
    };
    switch (instruction.op) {
        case ssa::Op::Phi: return !is_concrete(instruction.type);
        case ssa::Op::Return: return !is_concrete(function.return_type);
        case ssa::Op::StoreSlot: return !is_concrete(function.slot_types[instruction.index]);
        case ssa::Op::StoreGlobal:
        case ssa::Op::Call: return true;
        case ssa::Op::New: return is_open_field(instruction.type, index);
        case ssa::Op::SetField:
            return index == 1 && is_open_field(function[function.operand(id, 0)].type, instruction.index);
        case ssa::Op::Invoke: {
            const auto* signature = as<DataType>(static_cast<CodeInstance*>(instruction.object)->instance->signature);
            return signature == nullptr || !signature->has(kDispatchTuple);
        }
        case ssa::Op::Builtin: break;
        default: return false;
    }
    switch (instruction.builtin) {
        case BuiltinId::MemoryRefSet: {
            Value reference = function[function.operand(id, 0)].type;
            return index == 1 &&
                   !(is_concrete(reference) && is_concrete(static_cast<DataType*>(reference)->parameter(1)));
        }
        case BuiltinId::IfElse: return !is_concrete(instruction.type);
        case BuiltinId::SetField:
        case BuiltinId::SwapField:
        case BuiltinId::ReplaceField: return index >= 2;
        case BuiltinId::CompilerBarrier: return index == 1;
        case BuiltinId::Tuple:
        case BuiltinId::Rethrow:
        case BuiltinId::Throw: return true;
        default: return false;
    }
}

class Closer {
public:
    explicit Closer(const machine::WasmRuntime& runtime) : runtime_(runtime) {}

    ClosedWorld run(std::span<CodeInstance* const> roots, Values made_by_runtime) {
        for (Value each : made_by_runtime) note_type(is_type(each) ? each : type_of(each));
        for (CodeInstance* root : roots) include(root);
        for (CodeInstance* root : roots) require(root, nullptr, nullptr);
        const auto progress = [&] { return world_.instances.size() + types_.size() + required_count_; };
        for (size_t done = 0, before = 0; before != progress() && world_.refusal.empty();) {
            before = progress();
            for (; done < world_.instances.size(); ++done) absorb(summary_of(world_.instances[done]));
            note_opened_fields();
            for (size_t i = 0; i < done; ++i) resolve_calls(summary_of(world_.instances[i]));
            if (done > kMostInstances) world_.refusal = "the program's dynamic calls may reach too much code";
        }
        return std::move(world_);
    }

private:
    Summary& summary_of(CodeInstance* code) {
        const auto [entry, is_new] = summaries_.try_emplace(code);
        Summary& summary = entry->second;
        if (!is_new) return summary;
        kept_.push_back(code);
        if (Value constant = constant_result(code)) {
            summary.constants.push_back(constant);
            summary.boxed_types.push_back(dispatch_type(constant));
            return summary;
        }
        // A function that ends the program is all one error path.
        summary.has_error_paths = code->return_type != core.bottom || !jit::is_user_method(code->instance->method);
        read_ir(optimized_ir(code), summary);
        AlonePolicy policy;
        find_unavailable_action(codegen::lower_module({&code, 1}, policy), summary);
        return summary;
    }

    static Value dispatch_type(Value value) { return is_type(value) ? type_type_of(value) : type_of(value); }

    void read_ir(const ssa::Function& function, Summary& summary) {
        const codegen::Flow flow = codegen::analyze_flow(function);
        for (ssa::BlockId block = 0; block < function.blocks.size(); ++block) {
            for (const ssa::ValueId id : function.blocks[block].instructions) {
                const ssa::Instruction& instruction = function[id];
                gc::Vector<Value> types;
                for (const ssa::ValueId operand : function.operands(id)) {
                    Value constant = function.constant(operand);
                    if (constant != nullptr) summary.constants.push_back(constant);
                    types.push_back(constant != nullptr ? dispatch_type(constant) : function[operand].type);
                    if (widens(function, id, types.size() - 1)) summary.boxed_types.push_back(types.back());
                }
                if (instruction.op == ssa::Op::LoadGlobal) summary.constants.push_back(instruction.object);
                // These give values that were held in place until then.
                const bool reads = instruction.calls(BuiltinId::GetField) || instruction.calls(BuiltinId::MemoryRefGet);
                if (reads || instruction.op == ssa::Op::GetField) note_parts(instruction, types[0], summary);
                if (instruction.calls(BuiltinId::ApplyType) || instruction.calls(BuiltinId::Tuple))
                    note_made_type(function, id, flow.is_cold[block], summary);
                if (instruction.op != ssa::Op::Invoke && instruction.op != ssa::Op::Call) continue;
                if (std::ranges::count(types, core.bottom) != 0) continue;
                const bool is_direct = instruction.op == ssa::Op::Invoke;
                kept_.push_back(is_direct ? instruction.object : make_tuple_type(types));
                (is_direct ? summary.invokes : summary.dynamic_calls)
                    .push_back({kept_.back(), flow.is_cold[block] && summary.has_error_paths,
                                frames_at(function, instruction.location)});
            }
        }
    }

    // The site's target has a pair for the constructor and for each parameter: `true` and a constant, or `false` and
    // a bound of the types that it may be. The constructor of a tuple's type is `nothing`.
    void note_made_type(const ssa::Function& function, ssa::ValueId id, bool is_cold, Summary& summary) {
        const bool is_tuple = function[id].calls(BuiltinId::Tuple);
        gc::Vector<Value> parts;
        if (is_tuple) parts = {core.true_value, core.nothing};
        for (const ssa::ValueId operand : function.operands(id)) {
            const DataType* some_type = as_instance_of(unwrap_union_all(function[operand].type), core.type_name);
            Value bound = is_tuple ? function[operand].type : core.bottom;
            if (!is_tuple && some_type != nullptr) {
                const auto* variable = as<TypeVar>(some_type->parameter(0));
                bound = variable != nullptr ? variable->upper : some_type->parameter(0);
            }
            if (!is_tuple && function[operand].calls(BuiltinId::TypeOf))
                bound = function[function.operand(operand, 0)].type;
            Value constant = is_tuple ? nullptr : function.constant(operand);
            parts.insert(parts.end(), {box_bool(constant != nullptr), constant != nullptr ? constant : bound});
        }
        kept_.push_back(make_svec(parts));
        summary.made_types.push_back({kept_.back(), is_cold, frames_at(function, function[id].location)});
    }

    // Returns false if the types cannot be listed. They nest at most two deep, so that the list ends.
    bool list_made_types(const SimpleVector* parts) {
        std::vector<gc::Vector<Value>> choices;
        size_t count = 1;
        for (size_t i = 0; i < parts->size(); i += 2) {
            Value part = parts->at(i + 1);
            const bool is_constant = parts->at(i) == core.true_value;
            if (!is_constant && (part == core.bottom || has_free_type_vars(part))) return false;
            choices.push_back(is_constant ? gc::Vector<Value>{part} : jit::exact_subtypes(part, types_));
            if (!is_constant)
                std::erase_if(choices.back(), [&](Value type) {
                    return !is_concrete(type) || (type != part && made_depth_[type] > 1);
                });
            count = std::min(count * choices.back().size(), kMostMadeTypes + 1);
        }
        for (size_t number = 0; number < count && count <= kMostMadeTypes; ++number) {
            gc::Vector<Value> chosen{core.nothing};
            size_t rest = number;
            int depth = 0;
            for (const gc::Vector<Value>& each : choices) {
                chosen.push_back(each[rest % each.size()]);
                rest /= each.size();
                depth = std::max(depth, made_depth_[chosen.back()]);
            }
            const bool is_tuple = chosen[1] == core.nothing;
            const Values parameters = Values(chosen).subspan(2);
            if (catching([&] {
                    chosen[0] = is_tuple ? make_tuple_type(parameters) : apply_type(chosen[1], parameters);
                }) != nullptr)
                continue;
            if (!seen_types_.contains(chosen[0])) made_depth_[chosen[0]] = depth + 1;
            note_type(chosen[0]);
            const auto is_same = [&](const SimpleVector* known) { return std::ranges::equal(*known, chosen, egal); };
            if (!is_tuple && std::ranges::none_of(world_.applied_types, is_same))
                world_.applied_types.push_back(make_svec(chosen));
        }
        return count <= kMostMadeTypes;
    }

    void note_parts(const ssa::Instruction& read, Value owner, Summary& summary) {
        if (is_concrete(read.type)) return;
        summary.boxed_types.push_back(read.type);
        if (!read.calls(BuiltinId::GetField)) return;
        if (!is_concrete(owner)) {
            if (std::ranges::count(opened_types_, owner) == 0) opened_types_.push_back(owner);
            return;
        }
        for (Value field : *field_types(static_cast<DataType*>(owner))) summary.boxed_types.push_back(field);
    }

    void find_unavailable_action(const codegen::LoweredModule& lowered, Summary& summary) const {
        const machine::Function& function = lowered.module.functions[lowered.functions[0].specialized];
        bool is_cold = false;
        for (size_t i = 0; i < function.instructions.size() && summary.action.empty(); ++i) {
            const machine::Instruction& instruction = function.instructions[i];
            if (instruction.op == machine::Op::Label)
                is_cold = function.blocks[instruction.a].is_cold && summary.has_error_paths;
            if (is_cold || (summary.action = unavailable_action(runtime_, lowered, function, i)).empty()) continue;
            const machine::CodeLocation location{0, instruction.location};
            codegen::describe_offset(lowered.functions[0].sources, {&location, 1}, 0, summary.action_frames);
        }
    }

    // A cycle of calls is taken to fit.
    bool fits(CodeInstance* code) {
        using enum Summary::Fitness;
        Summary& summary = summary_of(code);
        if (summary.fitness != Unknown) return summary.fitness == Fits;
        summary.fitness = Fits;
        const auto callee_fits = [&](const Site& site) {
            return site.is_cold || fits(static_cast<CodeInstance*>(site.target));
        };
        if (!summary.action.empty() || !std::ranges::all_of(summary.invokes, callee_fits)) summary.fitness = DoesNotFit;
        return summary.fitness == Fits;
    }

    void include(CodeInstance* code) {
        if (!std::exchange(summary_of(code).is_included, true)) world_.instances.push_back(code);
    }

    void require(CodeInstance* code, const Summary* caller, const Site* call) {
        Summary& summary = summary_of(code);
        if (std::exchange(summary.is_required, true) || !world_.refusal.empty()) return;
        ++required_count_;
        summary.caller = caller;
        summary.call = call;
        if (!summary.action.empty()) refuse(summary.action, summary.action_frames, summary);
        for (const Site& site : summary.invokes) {
            if (!site.is_cold) require(static_cast<CodeInstance*>(site.target), &summary, &site);
        }
    }

    void refuse(const std::string& action, Frames frames, const Summary& where) {
        if (!world_.refusal.empty()) return;
        for (const Summary* each = &where; each->call != nullptr; each = each->caller)
            frames.insert(frames.end(), each->call->frames.begin(), each->call->frames.end());
        world_.refusal = "WebAssembly cannot hold a program that " + action;
        for (const SourceFrame& frame : frames) {
            if (frame.file->view().ends_with("wasm/target.jl") && &frame != &frames.front()) continue;
            world_.refusal += std::string("\n  in ") + frame.function->c_str() + " at " + frame.file->c_str() + ":" +
                              std::to_string(frame.line);
        }
    }

    void absorb(const Summary& summary) {
        for (const Site& site : summary.invokes) {
            auto* callee = static_cast<CodeInstance*>(site.target);
            if (summary_of(callee).is_required || fits(callee)) include(callee);
        }
        for (Value type : summary.boxed_types) note_type(type);
        for (Value constant : summary.constants) note_contents(constant);
    }

    void note_type(Value type) {
        for (size_t i = 0; i < union_member_count(type); ++i) {
            Value member = union_member(type, i);
            if (jit::is_exact_type(member) && seen_types_.insert(member).second) types_.push_back(member);
        }
    }

    void note_contents(Value root) {
        for (gc::Vector<Value> pending{root}; !pending.empty();) {
            Value object = pending.back();
            pending.pop_back();
            DataType* type = type_of(object);
            if (type->has(kIsBits) || is_type(object) ||
                (type->name->is_mutable && !seen_objects_.insert(object).second))
                continue;
            const auto visit = [&](Value part, Value declared) {
                if (part == nullptr) return;
                if (!is_concrete(declared)) note_type(dispatch_type(part));
                pending.push_back(part);
            };
            if (const auto* binding = as<Binding>(object)) {
                visit(binding->value, core.any_type);
            } else if (type->layout->kind == LayoutKind::Memory) {
                auto* memory = static_cast<Memory*>(object);
                Value element = memory_element_type(type);
                const bool is_plain = is_concrete(element) && static_cast<DataType*>(element)->has(kIsBits);
                for (int64_t i = 0; !is_plain && i < memory->length; ++i)
                    visit(get_element(memory_ref_at(memory, i)), element);
            } else if (type->layout->kind == LayoutKind::Fields && !is<Module>(object) && !is<Method>(object) &&
                       !is<TypeName>(object)) {
                for (size_t i = 0; i < field_count(object); ++i) visit(get_field(object, i), field_types(type)->at(i));
            }
        }
    }

    // A field of a value whose type is abstract may be one of any of its known subtypes.
    void note_opened_fields() {
        for (Value opened : opened_types_) {
            for (size_t i = 0; i < types_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
                if (!is_concrete(types_[i]) || !is_subtype(types_[i], opened)) continue;
                for (Value field : *field_types(static_cast<DataType*>(types_[i]))) note_type(field);
            }
        }
    }

    bool add_calls(const Site& site, gc::Vector<Value>& calls) {
        gc::Vector<Value> types(static_cast<DataType*>(site.target)->parameters->begin(),
                                static_cast<DataType*>(site.target)->parameters->end());
        gc::Vector<Value> known = types_;
        const auto is_some_type = [](Value type) {
            return !jit::is_exact_type(type) && is_subtype(type, core.type_name->wrapper);
        };
        for (size_t i = 0; i < types_.size() && std::ranges::any_of(types, is_some_type); ++i) {
            if (is_concrete(types_[i])) known.push_back(type_type_of(types_[i]));  // it may come from `typeof`
        }
        for (Value callee : jit::exact_subtypes(types[0], known)) {
            types[0] = callee;
            if (!jit::add_exact_calls(make_tuple_type(types), known,
                                      site.is_cold ? kMostTargetsOnErrorPath : kMostTargets, calls))
                return false;
        }
        return true;
    }

    void resolve_calls(const Summary& summary) {
        for (const Site& site : summary.made_types) {
            const auto* parts = static_cast<SimpleVector*>(site.target);
            const bool is_tuple = parts->at(1) == core.nothing;  // the runtime can make any of those
            if ((is_tuple && site.is_cold) || list_made_types(parts) || is_tuple) continue;
            if (summary.is_required && !site.is_cold)
                refuse("makes a type that cannot be known before it runs", site.frames, summary);
        }
        for (const Site& site : summary.dynamic_calls) {
            const bool is_required = summary.is_required && !site.is_cold;
            gc::Vector<Value> calls;
            if (!add_calls(site, calls) && is_required) {
                refuse("makes a call that cannot be resolved, of type " + describe(site.target), site.frames, summary);
            }
            gc::Vector<CodeInstance*> misfits;
            for (Value call : calls) {
                CodeInstance* code = jit::code_for_call(call);
                if (code == nullptr) continue;
                if (is_required && jit::is_user_method(code->instance->method)) require(code, &summary, &site);
                const bool is_usable = fits(code);
                if (is_usable) note_type(code->return_type);
                is_usable ? include(code) : misfits.push_back(code);
                if (seen_calls_.insert(call).second)
                    world_.calls.push_back({static_cast<DataType*>(call), is_usable ? code : nullptr});
            }
            if (is_required && !calls.empty() && misfits.size() == calls.size()) require(misfits[0], &summary, &site);
        }
    }

    const machine::WasmRuntime& runtime_;
    ClosedWorld world_;
    std::unordered_map<CodeInstance*, Summary> summaries_;
    size_t required_count_ = 0;
    gc::Vector<Value> kept_;  // what summaries name
    gc::Vector<Value> types_;
    gc::Vector<Value> opened_types_;
    std::unordered_map<Value, int> made_depth_;
    std::unordered_set<Value> seen_types_;
    std::unordered_set<Value> seen_objects_;
    std::unordered_set<Value> seen_calls_;
};

}  // namespace

ClosedWorld close_world(std::span<CodeInstance* const> roots, Values made_by_runtime,
                        const machine::WasmRuntime& runtime) {
    return Closer(runtime).run(roots, made_by_runtime);
}

}  // namespace juliet::wasm
