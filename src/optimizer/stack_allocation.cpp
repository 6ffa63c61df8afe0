// Puts the objects that do not escape into the frame. A function that returns a new object is inlined first where that
// object would then be one of them.
#include "inference/abstract_interpreter.h"
#include "optimizer/emitter.h"
#include "optimizer/escapes.h"
#include "optimizer/passes.h"
#include "runtime/object.h"

namespace juliet {
namespace {

using namespace ssa;

constexpr uint32_t kMostInlinedCost = 800;  // for one callee
constexpr size_t kMostValues = 12000;
constexpr int kMostInliningRounds = 4;
constexpr size_t kMostFrameBytes = 6144;

bool calls_maker(const Instruction& instruction) {
    if (instruction.op != Op::Invoke) return false;
    const auto* callee = static_cast<CodeInstance*>(instruction.object);
    return has_flag(callee, kReturnsFresh) && has_flag(callee, kCanInline) &&
           callee->inlining_cost <= kMostInlinedCost && !callee->instance->source->has(kNoInlineHint);
}

void inline_at(Function& function, BlockId b, size_t position) {
    const BlockId after = add_block(function, function.blocks[b].handler);
    Block& block = function.blocks[b];
    Block& rest = function.blocks[after];
    const ValueId call = block.instructions[position];
    rest.instructions.append(std::span(block.instructions).subspan(position));
    block.instructions.resize(position);
    std::swap(rest.successors, block.successors);
    for (const BlockId successor : rest.successors) {
        auto& predecessors = function.blocks[successor].predecessors;
        predecessors[predecessors.index_of(b)] = after;
    }
    Emitter emitter(function);
    emitter.enter(b);
    emitter.set_location(function[call].location);
    const ValueId result = inline_call(emitter, static_cast<CodeInstance*>(function[call].object),
                                       ValueList(function.operands(call)), BoundsChecks::On);
    replace_value(function, call, emitter.narrow(result, function[call].type));
    emitter.jump(after);
}

bool inline_makers(Function& function, const Escapes& escapes) {
    bool changed = false;
    for (auto b = static_cast<BlockId>(function.blocks.size()); b-- > 0;) {
        if (is_cold(function, function.blocks[b])) continue;
        for (size_t i = function.blocks[b].instructions.size(); i-- > 0 && function.values.size() < kMostValues;) {
            const ValueId id = function.blocks[b].instructions[i];
            if (!calls_maker(function[id]) || !escapes.is_local(id, b) || (escapes[id].contents & ~kThrown) != 0)
                continue;
            inline_at(function, b, i);
            changed = true;
        }
    }
    if (changed) sort_blocks(function);
    return changed;
}

// The bytes that a `memorynew` would take in the frame; 0 if it cannot lie there.
size_t frame_bytes_of_memory(const Function& function, ValueId id, bool is_recursive) {
    const DataType* type = as_instance_of(function.constant(function.operand(id, 0)), core.memory_name);
    if (type == nullptr || !type->has(kConcrete) || type->parameter(0) != "not_atomic"_sym) return 0;
    const Layout* layout = type->layout;
    if (layout->element_kind == FieldKind::Union || layout->size == 0 || layout->size > kLargestStackMemory) return 0;
    if (function[function.operand(id, 1)].type != core.int64_type) return 0;
    if (Value length = function.constant(function.operand(id, 1))) {
        const auto count = unbox<uint64_t>(length);
        if (count <= kLargestStackMemory / layout->size) return sizeof(Memory) + count * layout->size;
    }
    const bool is_bits = layout->element_kind == FieldKind::Inline && layout->pointer_count == 0;
    return is_bits && !is_recursive ? sizeof(Memory) + kStackBufferBytes : 0;
}

bool has_candidates(const Function& function) {
    for (const Block& block : function.blocks) {
        for (const ValueId id : block.instructions) {
            const Instruction& instruction = function[id];
            if (makes_small_mutable(instruction) || instruction.calls(BuiltinId::MemoryNew) ||
                calls_maker(instruction)) {
                return true;
            }
        }
    }
    return false;
}

void mark_local_objects(Function& function, const Escapes& escapes, bool is_recursive) {
    size_t frame_bytes = 0;
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId id : function.blocks[b].instructions) {
            if (!escapes.is_local(id, b)) continue;
            // The analysis counts on these, for what they hold.
            if (makes_small_mutable(function[id])) function[id].flags |= kOnStack;
            const size_t bytes =
                function[id].calls(BuiltinId::MemoryNew) ? frame_bytes_of_memory(function, id, is_recursive) : 0;
            if (bytes == 0 || frame_bytes + bytes > kMostFrameBytes) continue;
            frame_bytes += bytes;
            function[id].flags |= kOnStack;
        }
    }
}

// The callers of any function may have relied on its summary.
void mark_copying_calls(Function& function) {
    for (const Block& block : function.blocks) {
        if (!is_cold(function, block)) continue;
        for (const ValueId id : block.instructions) {
            if (function[id].op == Op::Call) function[id].flags |= kOnStack;
        }
    }
}

}  // namespace

void allocate_on_stack(Function& function, bool is_recursive) {
    for (int round = 0; has_candidates(function); ++round) {
        const Escapes escapes(function);
        if (round == kMostInliningRounds || !inline_makers(function, escapes)) {
            mark_local_objects(function, escapes, is_recursive);
            break;
        }
        fold_constants(function);
        optimize(function);
    }
    mark_copying_calls(function);
}

}  // namespace juliet
