#include <algorithm>
#include <utility>

#include "optimizer/compile.h"
#include "runtime/types.h"
#include "wasm/closer.h"
#include "wasm/heap_image.h"

namespace juliet::wasm {
namespace {

using ssa::Op;

constexpr size_t kMostInstances = 20000;
constexpr Place kUnset{~uint32_t{0}};

size_t self_nesting(Value type, std::vector<const TypeName*>& outer) {
    const auto* data = as<DataType>(type);
    if (data == nullptr) return 0;
    outer.push_back(data->name);
    auto most = static_cast<size_t>(std::ranges::count(outer, data->name));
    for (Value parameter : *data->parameters) most = std::max(most, self_nesting(parameter, outer));
    outer.pop_back();
    return most;
}

// The value that a condition tests, and the type for which it holds. That is null for any other condition.
std::pair<ssa::ValueId, Value> tested_by(const ssa::Function& function, ssa::ValueId condition) {
    const bool is_isa = function[condition].calls(BuiltinId::Isa);
    if (!is_isa && !function[condition].calls(BuiltinId::Egal)) return {};
    Value other = function.constant(function.operand(condition, 1));
    if (other == nullptr || (is_isa ? !is_type(other) : type_of(other)->instance == nullptr)) return {};
    return {function.operand(condition, 0), is_isa ? other : type_of(other)};
}

}  // namespace

size_t self_nesting(Value type) {
    std::vector<const TypeName*> outer;
    return self_nesting(type, outer);
}

bool for_each_combination(const Choices& choices, size_t limit, const std::function<void(Values)>& visit) {
    size_t count = 1;
    for (const gc::Vector<Value>& each : choices) count = std::min(count * each.size(), limit + 1);
    gc::Vector<Value> chosen(choices.size());
    for (size_t number = 0; number < count && count <= limit; ++number) {
        for (size_t i = 0, rest = number; i < choices.size(); rest /= choices[i++].size())
            chosen[i] = choices[i][rest % choices[i].size()];
        visit(chosen);
    }
    return count <= limit;
}

Closer::Closer(const machine::WasmRuntime& runtime) : bodies_(runtime), thrown_(flow_.make_place(core.any_type)) {
    for (Value root : runtime_roots()) {
        if (is_concrete(root) && is_subtype(root, core_global("Exception"_sym))) flow_.add(thrown_, root);
    }
    for (const char* type : {"ArgumentError", "ErrorException"}) flow_.add(exception_field(type, 0), core.string_type);
    flow_.add(exception_field("BoundsError", 1), core.int64_type);
    flow_.add(exception_field("TypeError", 1), core.string_type);
    flow_.add(exception_field("MethodError", 1), core.any_type);
    flow_.add(exception_field("FieldError", 0), core.any_type);
}

Place Closer::exception_field(const char* type, size_t index) {
    return flow_.field(static_cast<DataType*>(core_global(intern(type))), index);
}

ClosedWorld Closer::run(std::span<CodeInstance* const> roots) {
    std::vector<Body*> bodies;
    for (CodeInstance* root : roots) include(*bodies.emplace_back(&bodies_[root]));
    while (world_.instances.size() <= kMostInstances) {
        if (!blocks_to_scan_.empty()) {
            const auto [body, block] = blocks_to_scan_.front();
            blocks_to_scan_.pop_front();
            for (const ssa::ValueId id : body->function.blocks[block].instructions) reach_instruction(*body, block, id);
        } else if (const std::optional<TypeFlow::Watcher> woken = flow_.next_woken()) {
            run_site(sites_[*woken]);
        } else {
            break;
        }
    }
    if (world_.instances.size() > kMostInstances) blame_widest_site();
    for (Site& site : sites_) {
        if (site.instruction().op != Op::Invoke && site.done.size() > 1) site.body->polymorphic.insert(site.id);
        if (site.obstacle.action.empty() || site.body->is_error_path[site.block]) continue;
        site.obstacle.frames = site.body->frames_at(site.id);
        site.body->obstacles.push_back(site.obstacle);
    }
    world_.verdict = judge(bodies);
    if (world_.verdict.refusal.empty() && world_.instances.size() > kMostInstances)
        world_.verdict.refusal = "the program's dynamic calls may reach too much code";
    return std::move(world_);
}

void Closer::blame_widest_site() {
    const auto width = [](const Site& site) { return std::pair(site.body->is_users(), site.done.size()); };
    std::ranges::max_element(sites_, {}, width)->obstacle = {
        "makes a dynamic call that may reach too much code; assert the types of its arguments", {}};
}

void Closer::include(Body& body) {
    if (std::exchange(body.is_included, true)) return;
    world_.instances.push_back(body.code);
    if (Value constant = constant_result(body.code)) {
        body.result = flow_.constant(constant);
        return;
    }
    body.result = flow_.make_place(body.function.return_type);
    body.values.resize(body.function.values.size(), kUnset);
    body.is_reached.resize(body.function.blocks.size());
    for (Value type : body.function.slot_types) body.slots.push_back(flow_.make_place(type));
    for (ssa::ValueId id = 0; id < body.function.argument_count; ++id) place_of(body, id);
    reach_block(body, 0);
}

Place Closer::place_of(Body& body, ssa::ValueId id) {
    if (body.values[id] != kUnset) return body.values[id];
    const ssa::Instruction& instruction = body.function[id];
    return body.values[id] = instruction.op == Op::Constant ? flow_.constant(instruction.object)
                             : instruction.op == Op::Undef  ? flow_.make_place(core.bottom)
                                                            : flow_.make_place(instruction.type);
}

void Closer::reach_block(Body& body, ssa::BlockId block) {
    if (block == ssa::kNone || body.is_reached[block]) return;
    body.is_reached[block] = true;
    blocks_to_scan_.emplace_back(&body, block);
    reach_block(body, body.function.blocks[block].handler);
}

void Closer::reach_edge(Body& body, ssa::BlockId from, ssa::BlockId to) {
    const ssa::Block& target = body.function.blocks[to];
    const size_t index = std::ranges::find(target.predecessors, from) - target.predecessors.begin();
    for (const ssa::ValueId id : target.instructions) {
        if (body.function[id].op == Op::Phi)
            flow_.connect(place_of(body, body.function.operand(id, index)), place_of(body, id));
    }
    reach_block(body, to);
}

void Closer::reach_instruction(Body& body, ssa::BlockId block, ssa::ValueId id) {
    const ssa::Instruction& instruction = body.function[id];
    if (instruction.op == Op::Phi) return;
    if (const auto action = body.unavailable.find(id); action != body.unavailable.end())
        body.obstacles.push_back({action->second, body.frames_at(id)});
    std::vector<Place> operands;
    for (const ssa::ValueId operand : body.function.operands(id)) operands.push_back(place_of(body, operand));
    const Place result = ssa::is_terminator(instruction.op) ? kUnset : place_of(body, id);
    auto* binding = static_cast<Binding*>(instruction.object);
    switch (instruction.op) {
        case Op::Pi: return flow_.connect(operands[0], result);
        case Op::LoadGlobal: return flow_.connect(flow_.global(binding), result);
        case Op::StoreGlobal: return flow_.connect(operands[0], flow_.global(binding));
        case Op::LoadSlot: return flow_.connect(body.slots[instruction.index], result);
        case Op::StoreSlot: return flow_.connect(operands[0], body.slots[instruction.index]);
        case Op::CaughtException: return flow_.connect(thrown_, result);
        case Op::Return: return flow_.connect(operands[0], body.result);
        case Op::Jump: return reach_edge(body, block, body.function.blocks[block].successors[0]);
        case Op::AsCondition:
            flow_.add(exception_field("TypeError", 2), type_type_of(core.bool_type));
            return flow_.connect(operands[0], exception_field("TypeError", 3));
        case Op::New:
            for (size_t i = 0; i < operands.size(); ++i)
                flow_.connect(operands[i], flow_.field(static_cast<DataType*>(instruction.type), i));
            return;
        case Op::Branch:
            if (const auto [tested, type] = tested_by(body.function, body.function.operand(id, 0)); type != nullptr)
                operands[0] = place_of(body, tested);
            break;
        case Op::GetField:
        case Op::SetField:
        case Op::Builtin:
        case Op::Call:
        case Op::Invoke: break;
        default: return;
    }
    if (instruction.op == Op::Builtin && is_intrinsic(instruction.builtin) && flow_.is_fixed(result)) return;
    const auto watcher = static_cast<TypeFlow::Watcher>(sites_.size());
    for (const Place operand : operands) flow_.watch(operand, watcher);
    sites_.push_back({&body, block, id, std::move(operands)});
    flow_.wake(watcher);
}

void Closer::run_site(Site& site) {
    const ssa::Instruction& instruction = site.instruction();
    switch (instruction.op) {
        case Op::Branch: return branch(site);
        case Op::GetField: return access_fields(site, box_int(instruction.index + 1), std::nullopt);
        case Op::SetField: return access_fields(site, box_int(instruction.index + 1), site.operands[1]);
        case Op::Call: return call(site, site.operands);
        case Op::Invoke:
            return invoke(site, static_cast<CodeInstance*>(instruction.object), site.operands, site.is_new({}));
        default: return builtin(site);
    }
}

// A type test that no value can pass, or none fail, leads only one way.
void Closer::branch(Site& site) {
    const ssa::Function& function = site.body->function;
    Value type = tested_by(function, function.operand(site.id, 0)).second;
    bool may_go[2] = {type == nullptr, type == nullptr};
    for (Value kind : flow_.kinds(site.operands[0])) {
        if (type == nullptr || kind == core.any_type) {
            may_go[0] = may_go[1] = true;
        } else {
            may_go[is_subtype(kind, type) ? 0 : 1] = true;
        }
    }
    for (size_t i = 0; i < 2; ++i) {
        if (may_go[i]) reach_edge(*site.body, site.block, function.blocks[site.block].successors[i]);
    }
}

ClosedWorld close_world(std::span<CodeInstance* const> roots, const machine::WasmRuntime& runtime) {
    return Closer(runtime).run(roots);
}

}  // namespace juliet::wasm
