// Addresses, loads and stores. The processor already keeps them in the order that atomic accesses ask for.
#include <algorithm>
#include <bit>

#include "codegen/baseline/emitter.h"

namespace juliet::baseline {

using namespace x86::regs;

void Emitter::emit_offset(ValueId result) {
    const Instruction& offset = at(result);
    const Gp to = result_register(result);
    if (analysis_.address_of(result, 0).base != result) {
        as_.lea(to, memory_at(result, 0));
    } else {
        if (fits_32_bits(offset.immediate)) {
            as_.emit(Inst::kIdImul, rdx, register_or_memory(offset.b, 8, rdx), asmjit::imm(offset.immediate));
        } else {
            as_.mov(rdx, offset.immediate);
            as_.emit(Inst::kIdImul, rdx, register_or_memory(offset.b, 8, rcx));
        }
        as_.lea(to, x86::ptr(in_register(offset.a, rcx), rdx));
    }
    define(result, to);
}

void Emitter::emit_load(ValueId result) {
    const Instruction& load = at(result);
    const uint32_t bytes = size(result);
    const Mem from = memory_at(load.a, load.immediate);
    if (load.type == Type::I128) {
        as_.mov(rax, from);
        as_.mov(rdx, from.cloneAdjusted(8));
        define_wide(result);
    } else if (is_float(load.type)) {
        const Xmm to = result_vector(result);
        as_.emit(bytes == 4 ? Inst::kIdMovss : Inst::kIdMovsd, to, from);
        define(result, to);
    } else {
        const Gp to = result_register(result);
        as_.emit(bytes < 4 ? Inst::kIdMovzx : Inst::kIdMov, sized(to, std::max(bytes, 4U)), sized(from, bytes));
        define(result, to);
    }
}

void Emitter::emit_store(const Instruction& store) {
    const uint32_t bytes = size(store.b);
    const Mem to = memory_at(store.a, store.immediate);
    int64_t bits = 0;
    if (at(store.b).type == Type::I128) {
        for (const int half : {0, 1}) {
            if (const Operand from = half_of(store.b, half, rax); from.isMem()) as_.emit(Inst::kIdMov, rax, from);
            as_.mov(to.cloneAdjusted(int64_t{8} * half), rax);
        }
    } else if (is_known(store.b, bits) && fits_32_bits(bits)) {
        as_.mov(sized(to, bytes), bits);
    } else if (is_float(at(store.b).type)) {
        as_.emit(bytes == 4 ? Inst::kIdMovss : Inst::kIdMovsd, to, in_register(store.b, xmm15));
    } else {
        as_.mov(to, sized(in_register(store.b, rax), bytes));
    }
}

// `Copy` and `Zero`. Neither splits an aligned word, which another thread may be reading.
void Emitter::emit_block_write(const Instruction& instruction) {
    constexpr int64_t kMostUnrolled = 128;
    // Wider loads of small objects would wait for the stores that have just filled in their fields.
    constexpr int64_t kMostWordByWord = 32;
    const bool is_copy = instruction.op == Op::Copy;
    int64_t bytes = instruction.immediate;

    Mem from;
    if (is_copy) {
        from = memory_at(instruction.b, 0);
        if (from.hasIndex() || from.baseId() == rcx.id() || bytes > kMostUnrolled) {
            as_.lea(rax, from);
            from = x86::ptr(rax);
        }
    } else {
        as_.xorps(xmm15, xmm15);
    }
    Mem to = memory_at(instruction.a, 0);
    if (to.hasIndex() || bytes > kMostUnrolled) {
        as_.lea(rcx, to);
        to = x86::ptr(rcx);
    }
    const auto write = [&](int64_t offset, uint32_t width) {
        if (width == 16) {
            if (is_copy) as_.movups(xmm15, from.cloneAdjusted(offset));
            as_.movups(to.cloneAdjusted(offset), xmm15);
        } else if (is_copy) {
            as_.mov(sized(rdx, width), from.cloneAdjusted(offset));
            as_.mov(to.cloneAdjusted(offset), sized(rdx, width));
        } else {
            as_.mov(sized(to.cloneAdjusted(offset), width), 0);
        }
    };
    if (bytes > kMostUnrolled) {
        const Label again = as_.newLabel();
        as_.mov(rdx, bytes / 16);
        as_.bind(again);
        write(0, 16);
        if (is_copy) as_.add(rax, 16);
        as_.add(rcx, 16);
        as_.dec(rdx);
        as_.jnz(again);
        bytes %= 16;
    }
    const int64_t widest = is_copy && bytes <= kMostWordByWord ? 8 : 16;
    for (int64_t offset = 0; offset < bytes;) {
        const uint32_t width = std::bit_floor(static_cast<uint32_t>(std::min(bytes - offset, widest)));
        write(offset, width);
        offset += width;
    }
}

}  // namespace juliet::baseline
