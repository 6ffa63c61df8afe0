// Each function is copied with these changes:
// - An object's symbol becomes its address, and a stored address is widened to 8 bytes.
// - After a call that may throw comes a test of `is_unwinding`, which leads to the handler or out of the function.
// - Before a call that may collect, the addresses that are needed later are copied into the frame.
// - Polls, barriers and orderings go, and calls of the runtime are adapted to its exact signatures.
#include "wasm/legalize.h"

#include <algorithm>
#include <map>
#include <utility>

#include "codegen/builder.h"
#include "wasm/foreign.h"
#include "wasm/live_addresses.h"

namespace juliet::wasm {
namespace {

using codegen::ReferentKind;
using machine::BlockId;
using machine::Instruction;
using machine::kNone;
using machine::Op;
using machine::SymbolId;
using machine::Type;
using machine::ValueId;

constexpr uint32_t kUnwindingAddress = kImageAddress + offsetof(ImageHeader, is_unwinding);
constexpr const char* kUnavailable = "juliet_throw_unavailable";

struct Effects {
    bool throws = false;
    bool collects = false;

    bool operator==(const Effects&) const = default;
};

// What a call turns into.
struct Callee {
    enum class Kind : uint8_t { Nothing, Julia, Runtime } kind = Kind::Nothing;
    uint32_t function = kNone;
    std::string name{};
    std::vector<ValueId> arguments{};
};

Effects runtime_effects(const std::string& name) {
    const bool calls = name.starts_with("juliet_call") || name == "juliet_builtin_ApplyIterate" ||
                       name == "juliet_builtin_InvokeLatest";
    const bool makes_memory = name == "juliet_memory_new";
    const auto is_among = [&](std::initializer_list<std::string_view> prefixes) {
        return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
    };
    return {calls || makes_memory || is_among({"juliet_throw", "juliet_builtin", "juliet_failing"}),
            calls || makes_memory || is_among({"juliet_allocate", "juliet_box_int", "juliet_string_new"})};
}

class Legalizer {
public:
    Legalizer(const codegen::LoweredModule& lowered, const machine::WasmRuntime& runtime, HeapImage& image)
        : lowered_(lowered), runtime_(runtime), image_(image) {
        result_.alias_parents = lowered.module.alias_parents;
        for (uint32_t i = 0; i < functions().size(); ++i) defined_[functions()[i].symbol] = i;
    }

    machine::Module run(std::span<const Entry> entries, std::span<const FunctionPointer> pointers);

    [[nodiscard]] const std::vector<machine::Function>& functions() const { return lowered_.module.functions; }
    [[nodiscard]] Callee callee_at(const machine::Function& function, ValueId position) const;
    [[nodiscard]] Effects effects_of(const Callee& callee) const {
        if (callee.kind == Callee::Kind::Julia) return effects_.at(callee.function);
        return callee.kind == Callee::Kind::Runtime ? runtime_effects(callee.name) : Effects();
    }
    SymbolId symbol(const std::string& name, machine::SymbolKind kind);
    SymbolId function_symbol(uint32_t function) {
        return symbol("jl." + std::to_string(function), machine::SymbolKind::Defined);
    }
    ValueId call_runtime(machine::Builder& b, const std::string& name, std::span<const ValueId> arguments, Type result,
                         uint16_t flags);
    uint32_t address_of(SymbolId symbol);

private:
    void reach(uint32_t function);
    void infer_effects();
    void add_entry(const Entry& entry);
    void add_pointer_filler(std::span<const FunctionPointer> pointers);

    const codegen::LoweredModule& lowered_;
    const machine::WasmRuntime& runtime_;
    HeapImage& image_;
    machine::Module result_;
    std::map<SymbolId, uint32_t> defined_;
    std::map<std::string, SymbolId> symbols_;
    std::map<uint32_t, Effects> effects_;  // of the functions that are reached
    std::map<uint32_t, std::vector<uint32_t>> callers_;
};

ValueId constant_address(machine::Builder& b, Type type, uint32_t address) { return b.bitcast(type, b.int64(address)); }

// Between integers and addresses of any width.
ValueId adapt(machine::Builder& b, ValueId value, Type type) {
    if (b.type_of(value) == type) return value;
    if (machine::is_address(b.type_of(value))) value = b.bitcast(Type::I64, value);
    return machine::is_address(type) ? b.bitcast(type, b.resize(Type::I64, value)) : b.resize(type, value);
}

class FunctionLegalizer {
public:
    FunctionLegalizer(Legalizer& module, const machine::Function& source, machine::Function& result)
        : module_(module), source_(source), b_(result), values_(source.instructions.size(), kNone) {}

    void run() {
        find_safepoints();
        for (const machine::Block& block : source_.blocks) blocks_.push_back(b_.new_block(block.is_cold));
        b_.function().variables = source_.variables;
        b_.function().slots = source_.slots;
        size_t most_live = 0;
        for (const auto& [call, live] : live_)
            most_live = std::max(most_live, live.values.size() + live.variables.size());
        if (!live_.empty()) roots_ = b_.slot_address(b_.new_slot((most_live + 1) * sizeof(uint32_t), sizeof(uint32_t)));
        for (ValueId id = 0; id < source_.instructions.size(); ++id) values_[id] = translate(id);
        for (const auto& [handler, block] : landings_) write_landing(handler, block);
    }

private:
    void find_safepoints() {
        std::vector<bool> is_safepoint(source_.instructions.size());
        for (ValueId id = 0; id < source_.instructions.size(); ++id) {
            is_safepoint[id] =
                source_.instructions[id].op == Op::Call && module_.effects_of(module_.callee_at(source_, id)).collects;
        }
        if (std::ranges::count(is_safepoint, true) != 0) live_ = live_addresses(source_, is_safepoint);
    }

    void write_landing(BlockId handler, BlockId block) {
        b_.begin(block);
        if (handler == kNone)
            return b_.return_value(source_.result == Type::Void ? kNone : b_.constant(source_.result, 0));
        b_.store(constant_address(b_, Type::Ptr, kUnwindingAddress), 0, b_.constant(Type::I32, 0));
        b_.jump(blocks_[handler]);
    }

    BlockId landing(BlockId handler) {
        const auto [entry, is_new] = landings_.try_emplace(handler);
        if (is_new) entry->second = b_.new_block(true);
        return entry->second;
    }

    void save(size_t index, ValueId address) {
        b_.store(roots_, static_cast<int64_t>(index * sizeof(uint32_t)), adapt(b_, address, Type::I32),
                 {.flags = machine::kVolatile});
    }

    // A call that throws gives no result, so nothing may be promised of that.
    ValueId call(ValueId id) {
        const Instruction& instruction = source_.instructions[id];
        const machine::Call& original = source_.calls[instruction.a];
        Callee callee = module_.callee_at(source_, id);
        if (callee.kind == Callee::Kind::Nothing) return kNone;
        const Effects effects = module_.effects_of(callee);
        if (const auto live = live_.find(id); live != live_.end()) {
            size_t index = 1;
            for (const ValueId each : live->second.values) save(index++, values_[each]);
            for (const machine::VariableId each : live->second.variables) save(index++, b_.get(each));
        }
        for (ValueId& argument : callee.arguments) argument = values_[argument];
        const uint16_t flags =
            effects == Effects() ? original.flags & (machine::kLeaf | machine::kNoWrites | machine::kNoAccess) : 0;
        const ValueId result =
            callee.kind == Callee::Kind::Julia
                ? b_.call({.symbol = module_.function_symbol(callee.function)}, instruction.type, callee.arguments)
                : module_.call_runtime(b_, callee.name, callee.arguments, instruction.type, flags);
        if (!effects.throws) return result;
        if (source_.instructions[id + 1].op == Op::Unreachable || callee.name == kUnavailable) {
            b_.jump(landing(original.handler));
            return result;
        }
        const BlockId next = b_.new_block();
        const ValueId is_unwinding = b_.load(Type::I32, constant_address(b_, Type::Ptr, kUnwindingAddress), 0);
        b_.branch(b_.binary_with(Op::Ne, is_unwinding, 0), landing(original.handler), next);
        b_.begin(next);
        return result;
    }

    ValueId copy(Instruction instruction) {
        uint32_t* operands[] = {&instruction.a, &instruction.b, &instruction.c};
        for (uint32_t i = 0; i < machine::value_operand_count(instruction.op); ++i)
            *operands[i] = values_[*operands[i]];
        // A load that could move past a collection might read an object that no frame names any more.
        instruction.flags &= ~(machine::kAtomic | (live_.empty() ? 0 : machine::kInvariant));
        if (instruction.op == Op::Store && machine::is_address(b_.type_of(instruction.b)))
            instruction.b = b_.bitcast(Type::I64, instruction.b);
        if (!b_.is_open()) b_.begin(b_.new_block(true));
        b_.function().instructions.push_back(instruction);
        return static_cast<ValueId>(b_.function().instructions.size() - 1);
    }

    ValueId translate(ValueId id) {
        const Instruction& instruction = source_.instructions[id];
        switch (instruction.op) {
            case Op::Label: b_.begin(blocks_[instruction.a]); return kNone;
            case Op::Parameter: return machine::Builder::parameter(instruction.a);
            case Op::SymbolAddress: return constant_address(b_, instruction.type, module_.address_of(instruction.a));
            case Op::SlotAddress: {
                // A slot whose address is stored stays in memory, where the collector sees what it holds.
                const ValueId address = b_.slot_address(instruction.a);
                if (roots_ != kNone) save(0, address);
                return address;
            }
            case Op::Fence:
            case Op::KeepAlive: return kNone;
            case Op::Call: return call(id);
            case Op::Jump: b_.jump(blocks_[instruction.a]); return kNone;
            case Op::Branch:
                b_.branch(values_[instruction.a], blocks_[instruction.b], blocks_[instruction.c]);
                return kNone;
            case Op::Return: b_.return_value(instruction.a == kNone ? kNone : values_[instruction.a]); return kNone;
            case Op::Unreachable: b_.unreachable(); return kNone;
            default: return copy(instruction);
        }
    }

    Legalizer& module_;
    const machine::Function& source_;
    machine::Builder b_;
    std::vector<ValueId> values_;
    std::vector<BlockId> blocks_;
    std::map<BlockId, BlockId> landings_;  // by handler, where `kNone` leaves the function
    std::map<ValueId, LiveAddresses> live_;
    ValueId roots_ = kNone;
};

Callee Legalizer::callee_at(const machine::Function& function, ValueId position) const {
    using enum Callee::Kind;
    const machine::Call& call = function.calls[function.instructions[position].a];
    const std::span<const ValueId> given = function.arguments_of(call);
    const std::vector<ValueId> arguments(given.begin(), given.end());
    if (const auto defined = defined_.find(call.symbol); defined != defined_.end()) {
        if (!functions()[defined->second].is_helper) return {Julia, defined->second, "", arguments};
        // The helpers that give nothing are polls and barriers. The others take the task and an integer, or the task,
        // a type, the cell's size and the payload's.
        if (functions()[defined->second].result == Type::Void) return {};
        if (given.size() == 2) return {Runtime, kNone, "juliet_box_int", {given[1]}};
        return {Runtime, kNone, "juliet_allocate", {given[1], given[3]}};
    }
    const RuntimeFunction found = runtime_function(runtime_, lowered_, function, position);
    return found.signature != nullptr ? Callee{Runtime, kNone, found.name, arguments}
                                      : Callee{Runtime, kNone, kUnavailable};
}

SymbolId Legalizer::symbol(const std::string& name, machine::SymbolKind kind) {
    const auto [entry, is_new] = symbols_.try_emplace(name, result_.symbols.size());
    if (is_new) result_.symbols.push_back({name, kind});
    return entry->second;
}

ValueId Legalizer::call_runtime(machine::Builder& b, const std::string& name, std::span<const ValueId> arguments,
                                Type result, uint16_t flags) {
    const machine::WasmSignature& signature = runtime_.functions.at(name);
    std::vector<ValueId> adapted;
    for (size_t i = 0; i < arguments.size(); ++i) adapted.push_back(adapt(b, arguments[i], signature.parameters[i]));
    const ValueId value =
        b.call({.symbol = symbol(name, machine::SymbolKind::Function), .flags = flags}, signature.result, adapted);
    if (result == Type::Void) return kNone;
    if (signature.result == Type::Void) return b.constant(result, 0);
    return result == Type::I64 ? b.convert(Op::SignExtend, result, value) : adapt(b, value, result);
}

// The cell of a foreign function that is not available is any word that stays zero.
uint32_t Legalizer::address_of(SymbolId symbol) {
    const codegen::Referent referent = lowered_.referents[symbol];
    if (referent.kind != ReferentKind::Object) return sizeof(uint64_t);
    image_.add_tested_type(referent.object);
    return image_.address_of(referent.object);
}

void Legalizer::reach(uint32_t function) {
    for (std::vector<uint32_t> pending{function}; !pending.empty();) {
        const uint32_t index = pending.back();
        pending.pop_back();
        if (effects_.contains(index)) continue;
        Effects& effects = effects_[index];
        for (ValueId id = 0; id < functions()[index].instructions.size(); ++id) {
            if (functions()[index].instructions[id].op != Op::Call) continue;
            const Callee callee = callee_at(functions()[index], id);
            if (callee.kind == Callee::Kind::Julia) {
                pending.push_back(callee.function);
                callers_[callee.function].push_back(index);
            } else {
                effects = {effects.throws || effects_of(callee).throws,
                           effects.collects || effects_of(callee).collects};
            }
        }
    }
}

void Legalizer::infer_effects() {
    std::vector<uint32_t> pending;
    for (const auto& [function, effects] : effects_) pending.push_back(function);
    while (!pending.empty()) {
        const uint32_t callee = pending.back();
        pending.pop_back();
        for (const uint32_t caller : callers_[callee]) {
            const Effects joined{effects_[caller].throws || effects_[callee].throws,
                                 effects_[caller].collects || effects_[callee].collects};
            if (std::exchange(effects_[caller], joined) != joined) pending.push_back(caller);
        }
    }
}

void Legalizer::add_entry(const Entry& entry) {
    const machine::Function& target = functions()[entry.function];
    const bool is_narrow = target.result == Type::I8 || target.result == Type::I16;
    machine::Function function{.symbol = symbol(entry.name, machine::SymbolKind::Defined),
                               .result = is_narrow ? Type::I32 : target.result};
    for (const machine::Parameter& each : std::span(target.parameters).subspan(1))
        function.parameters.push_back({each.type});
    machine::Builder b(function);
    if (entry.prepares) call_runtime(b, "juliet_prepare", {}, Type::Void, 0);
    std::vector<ValueId> arguments{constant_address(b, Type::Ptr, kImageAddress)};  // nothing reads the task
    for (uint32_t i = 0; i < function.parameters.size(); ++i) arguments.push_back(machine::Builder::parameter(i));
    ValueId result = b.call({.symbol = function_symbol(entry.function)}, target.result, arguments);
    if (is_narrow) result = b.convert(entry.is_result_signed ? Op::SignExtend : Op::ZeroExtend, Type::I32, result);
    b.return_value(target.result == Type::Void ? kNone : result);
    result_.functions.push_back(std::move(function));
}

void Legalizer::add_pointer_filler(std::span<const FunctionPointer> pointers) {
    machine::Function function{.symbol = symbol("juliet_fill_calls", machine::SymbolKind::Defined)};
    machine::Builder b(function);
    for (const FunctionPointer& pointer : pointers) {
        b.store(constant_address(b, Type::Ptr, pointer.address), 0,
                b.symbol_address(function_symbol(pointer.function), Type::Ptr));
    }
    b.return_value();
    result_.functions.push_back(std::move(function));
}

machine::Module Legalizer::run(std::span<const Entry> entries, std::span<const FunctionPointer> pointers) {
    for (const Entry& entry : entries) reach(entry.function);
    for (const FunctionPointer& pointer : pointers) reach(pointer.function);
    infer_effects();
    for (const auto& [index, effects] : effects_) {
        const machine::Function& source = functions()[index];
        machine::Function function{
            .symbol = function_symbol(index), .result = source.result, .parameters = source.parameters};
        FunctionLegalizer(*this, source, function).run();
        result_.functions.push_back(std::move(function));
    }
    for (const Entry& entry : entries) add_entry(entry);
    add_pointer_filler(pointers);
    return std::move(result_);
}

}  // namespace

machine::Module legalize(const codegen::LoweredModule& lowered, std::span<const Entry> entries,
                         std::span<const FunctionPointer> pointers, const machine::WasmRuntime& runtime,
                         HeapImage& image) {
    return Legalizer(lowered, runtime, image).run(entries, pointers);
}

}  // namespace juliet::wasm
