#include "interpreter/interpreter.h"

#include <alloca.h>

#include <algorithm>

#include "interpreter/bytecode.h"
#include "runtime/builtins.h"
#include "runtime/finalizers.h"
#include "runtime/object.h"

namespace juliet {

LoopOutcome (*enter_hot_loop)(TaskState* task, LiveFrame frame, uint32_t header) = nullptr;
uint32_t hot_loop_interval = 200;

namespace {

using bytecode::Instruction;
using bytecode::Opcode;
using bytecode::Source;

// Frames of more bytes than this lie in scanned memory, so that a huge literal does not overflow a task's stack.
constexpr size_t kLargestStackFrame = size_t{32} << 10;

class Frame : public InterpretedFrame {
public:
    Frame(TaskState* task, MethodInstance* instance, CodeInfo* code, Value* registers)
        : InterpretedFrame{task->frame, instance, code, 0}, task_(task), registers_(registers) {
        std::atomic_signal_fence(std::memory_order_release);  // the profiler may read the frame at any time
        task->frame = this;
    }
    ~Frame() { task_->frame = caller; }
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;

    Value run(bytecode::Code bytes);

    Value run_with_handlers(bytecode::Code bytes) {
        while (true) {
            try {
                return run(bytes);
            } catch (const JuliaException&) {
                const uint32_t handler = lowered::statements(code)[statement].handler;
                if (handler == lowered::kNoHandler || in_compiled_loop_) throw;
                statement = handler;
            }
        }
    }

private:
    // An attempt to leave a huge function takes quadratic time and is likely to fail, so it is made more rarely.
    [[nodiscard]] size_t wait_for_size() const {
        return (lowered::statements(code).size() * code->slot_names->size() >> 22) << 14;
    }

    // Counts a back edge. Returns the function's result if compiled code has finished it.
    Value take_back_edge(uint32_t& header) {
        poll(task_, true);
        run_finalizers_before_allocating();
        ++instance->warmth;
        if (++back_edges_ < hot_loop_interval || enter_hot_loop == nullptr) [[likely]]
            return nullptr;
        if (back_edges_ < hot_loop_interval + wait_for_size()) return nullptr;
        back_edges_ = 0;
        in_compiled_loop_ = true;
        task_->frame = caller;
        const LoopOutcome outcome = enter_hot_loop(task_, LiveFrame(*this, registers_), header);
        task_->frame = this;
        in_compiled_loop_ = false;
        header = outcome.resume_at;
        return outcome.result;
    }

    TaskState* task_;
    Value* registers_;
    uint32_t back_edges_ = 0;
    bool in_compiled_loop_ = false;
};

Value read_global_quickly(Binding* binding, World world) {
    const Binding* owner = binding;
    for (int hop = 0; hop < 2; ++hop) {
        const BindingVersion* version = owner->newest;
        if (world < version->min_world) break;
        if (version->kind == BindingKind::Constant) return version->target;
        if (version->kind == BindingKind::Variable && owner->value != nullptr) return owner->value;
        if (version->kind != BindingKind::Implicit && version->kind != BindingKind::Imported) break;
        owner = static_cast<Binding*>(version->target);
    }
    return read_global(binding, world);
}

// Threads share a function's caches.
DispatchEntry* cached_entry(const SimpleVector* caches, uint32_t index) {
    return static_cast<DispatchEntry*>(__atomic_load_n(caches->begin() + index, __ATOMIC_ACQUIRE));
}

__attribute__((noinline)) const DispatchEntry* refill_cache(TaskState* task, Values call, SimpleVector* caches,
                                                            uint32_t index) {
    DispatchEntry* entry = cached_entry(caches, index + 1);
    if (entry != nullptr && entry->applies(call, task->world)) return entry;
    entry = dispatch(call, task->world);
    if (entry == nullptr) throw_method_error(call, task->world);
    caches->set(index + 1, cached_entry(caches, index));
    caches->set(index, entry);
    return entry;
}

Value call_through_cache(TaskState* task, Values call, SimpleVector* caches, uint32_t index) {
    const DispatchEntry* entry = cached_entry(caches, index);
    if (entry == nullptr || !entry->applies(call, task->world)) {
        if (is_builtin(call[0])) return call_builtin(task, builtin_id(call[0]), call.subspan(1));
        entry = refill_cache(task, call, caches, index);
    }
    return invoke(task, entry->target, call);
}

// Null if the signature does not determine it.
Value static_parameter(const MethodInstance* instance, uint32_t index) {
    const SimpleVector* values = instance->static_parameters;
    return index < values->size() && !is<TypeVar>(values->at(index)) ? values->at(index) : nullptr;
}

[[noreturn]] void throw_undefined_parameter(const MethodInstance* instance, uint32_t index) {
    const auto* level = static_cast<UnionAll*>(instance->method->signature);
    for (uint32_t i = 0; i < index; ++i) level = static_cast<UnionAll*>(level->body);
    throw_undefined_variable(level->var->name, "static_parameter"_sym);
}

Value Frame::run(bytecode::Code bytes) {
    TaskState* const task = task_;
    Value* const registers = registers_;
    Value* const arguments = registers + bytes.header().register_count;
    const Value* const constants = code->constants->begin();
    const Instruction* const instructions = bytes.instructions();
    const auto read = [=](Source source) { return ((source & 1) != 0 ? constants : registers)[source >> 1]; };
    const auto gather = [&](const Instruction& instruction) {
        const Source* sources = bytes.sources() + instruction.source;
#pragma clang loop vectorize(disable) unroll(disable)
        for (uint32_t i = 0; i < instruction.source_count; ++i) arguments[i] = read(sources[i]);
        return Values(arguments, instruction.source_count);
    };

    for (uint32_t next = statement;;) {
        const Instruction& instruction = instructions[next];
        statement = next;
        next += instruction.length;
        Value result = nullptr;
        switch (instruction.opcode) {
            case Opcode::Move: result = read(instruction.source); break;
            case Opcode::ReadSlot:
                result = registers[instruction.target];
                if (result == nullptr) {
                    throw_undefined_variable(static_cast<Symbol*>(code->slot_names->at(instruction.target)),
                                             "local"_sym);
                }
                break;
            case Opcode::Clear: registers[instruction.target] = nullptr; continue;
            case Opcode::IsDefined: result = box_bool(registers[instruction.target] != nullptr); break;
            case Opcode::ReadGlobal:
                result = read_global_quickly(static_cast<Binding*>(constants[instruction.target]), task->world);
                break;
            case Opcode::StaticParameter:
                result = static_parameter(instance, instruction.target);
                if (result == nullptr) throw_undefined_parameter(instance, instruction.target);
                break;
            case Opcode::IsStaticParameterDefined:
                result = box_bool(static_parameter(instance, instruction.target) != nullptr);
                break;
            case Opcode::Call:
                result = call_through_cache(task, gather(instruction), bytes.caches(), instruction.target);
                break;
            case Opcode::CallBuiltin: result = kBuiltins[instruction.target].function(task, gather(instruction)); break;
            case Opcode::JumpIfNot: {
                Value condition = read(instruction.source);
                if (type_of(condition) != core.bool_type) throw_type_error("if", "", core.bool_type, condition);
                if (unbox<bool>(condition)) continue;
                [[fallthrough]];
            }
            case Opcode::Jump: {
                uint32_t target = instruction.target;
                if (target < next) {
                    if (Value finished = take_back_edge(target)) return finished;
                }
                next = target;
                continue;
            }
            case Opcode::Return: return read(instruction.source);
            case Opcode::True: result = core.true_value; break;
            case Opcode::ExceptionDepth: result = box_int(static_cast<int64_t>(exception_depth(task))); break;
            case Opcode::CaughtException: result = current_exception(task); break;
            case Opcode::PopExceptions: pop_exceptions(task, unbox<size_t>(read(instruction.source))); continue;
            case Opcode::LatestWorld: task->world = latest_world(); continue;
            case Opcode::Nothing: continue;
        }
        registers[instruction.destination] = result;
    }
}

__attribute__((always_inline)) inline Value run_in(Value* registers, TaskState* task, MethodInstance* instance,
                                                   CodeInfo* code, Values call) {
    const bytecode::Code bytes(code);
    const size_t fixed = code->argument_count - (code->has(kVarargs) ? 1 : 0);
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t i = 0; i < fixed; ++i) registers[i] = call[i];
    if (code->has(kVarargs)) registers[fixed] = make_tuple(call.subspan(fixed));
    Frame frame(task, instance, code, registers);
    return bytes.header().has_handlers != 0 ? frame.run_with_handlers(bytes) : frame.run(bytes);
}

__attribute__((noinline)) Value run_in_large_frame(size_t size, TaskState* task, MethodInstance* instance,
                                                   CodeInfo* code, Values call) {
    gc::Vector<Value> registers(size);
    return run_in(registers.data(), task, instance, code, call);
}

}  // namespace

Value interpret(TaskState* task, MethodInstance* instance, Values call) {
    CodeInfo* code = instance->source != nullptr ? instance->source : source_of(instance);
    const bytecode::Header& header = bytecode::Code(code).header();
    const size_t size = size_t{header.register_count} + header.most_arguments;
    poll(task, true);
    if (size * sizeof(Value) > kLargestStackFrame) [[unlikely]]
        return run_in_large_frame(size, task, instance, code, call);
    auto* registers = static_cast<Value*>(alloca(size * sizeof(Value)));
    std::fill_n(registers, size, nullptr);
    return run_in(registers, task, instance, code, call);
}

Value& LiveFrame::ssa(uint32_t statement) const {
    return registers_[bytecode::Code(code()).instructions()[statement].destination];
}

std::array<const DispatchEntry*, 2> observed_calls(const CodeInfo* code, uint32_t statement) {
    if (code->bytecode == nullptr) return {};
    const bytecode::Code bytes(const_cast<CodeInfo*>(code));
    const Instruction& instruction = bytes.instructions()[statement];
    if (instruction.opcode != Opcode::Call) return {};
    return {cached_entry(bytes.caches(), instruction.target), cached_entry(bytes.caches(), instruction.target + 1)};
}

}  // namespace juliet
