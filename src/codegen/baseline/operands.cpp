// Getting values from their homes to where an instruction wants them, and results back.
#include <algorithm>

#include "codegen/baseline/emitter.h"

namespace juliet::baseline {

using namespace x86::regs;

namespace {

Mem frame(int32_t offset) { return x86::qword_ptr(rbp, offset); }
Xmm vector_register(Register where) { return x86::xmm(where - kFirstVectorRegister); }

}  // namespace

Gp Emitter::sized(const Gp& reg, uint32_t size) {
    switch (size) {
        case 1: return reg.r8();
        case 2: return reg.r16();
        case 4: return reg.r32();
        default: return reg.r64();
    }
}

bool Emitter::is_in(ValueId value, Register where) const { return value != kNone && home_of(value).where == where; }

bool Emitter::is_known(ValueId value, int64_t& bits) const {
    const Instruction& source = at(analysis_.source_of(value));
    if (source.op == Op::Constant) {
        bits = source.immediate;
    } else if (source.op == Op::SymbolAddress && context_.module.symbols[source.a].kind != SymbolKind::Defined) {
        bits = reinterpret_cast<int64_t>(context_.addresses[source.a]);
    } else {
        return false;
    }
    const uint32_t unused = size(value) < 8 ? 64 - 8 * size(value) : 0;
    bits = static_cast<int64_t>(static_cast<uint64_t>(bits) << unused) >> unused;
    return true;
}

void Emitter::load(const Gp& to, ValueId value) {
    const Instruction& source = at(analysis_.source_of(value));
    if (int64_t bits = 0; is_known(value, bits)) {
        as_.mov(bits == static_cast<uint32_t>(bits) ? Gp(to.r32()) : to, bits);
    } else if (source.op == Op::SymbolAddress) {
        as_.lea(to, x86::ptr(context_.entries[source.a]));
    } else if (source.op == Op::SlotAddress) {
        as_.lea(to, frame(allocation_.slot_offsets[source.a]));
    } else if (source.op == Op::StackPointer) {
        as_.mov(to, rsp);
    } else {
        move({static_cast<Register>(to.id())}, home_of(value), Type::I64);
    }
}

void Emitter::load(const Xmm& to, ValueId value) {
    const Operand from = float_operand(value);
    if (from != to) as_.emit(from.isReg() ? Inst::kIdMovaps : Inst::kIdMovsd, to, from);
}

void Emitter::load_extended(const Gp& to, ValueId value, bool is_signed) {
    const uint32_t bytes = size(value);
    if (bytes == 8) return load(to, value);
    const Operand from = register_or_memory(value, bytes, to);
    if (is_signed) {
        as_.emit(bytes == 4 ? Inst::kIdMovsxd : Inst::kIdMovsx, to, from);
    } else {
        as_.emit(bytes == 4 ? Inst::kIdMov : Inst::kIdMovzx, to.r32(), from);
    }
}

Gp Emitter::in_register(ValueId value, const Gp& scratch) {
    if (const Home home = home_of(value); home.where != kInFrame) return x86::gpq(home.where);
    if (at(value).op == Op::StackPointer) return rsp;
    load(scratch, value);
    return scratch;
}

Xmm Emitter::in_register(ValueId value, const Xmm& scratch) {
    if (const Home home = home_of(value); home.where != kInFrame) return vector_register(home.where);
    load(scratch, value);
    return scratch;
}

Operand Emitter::register_or_memory(ValueId value, uint32_t size, const Gp& scratch) {
    if (const Home home = home_of(value); home.offset != 0) return sized(frame(home.offset), size);
    return sized(in_register(value, scratch), size);
}

Operand Emitter::any_operand(ValueId value, uint32_t size, const Gp& scratch) {
    if (int64_t bits = 0; is_known(value, bits) && fits_32_bits(bits)) return asmjit::imm(bits);
    return register_or_memory(value, size, scratch);
}

Operand Emitter::float_operand(ValueId value) {
    if (int64_t bits = 0; is_known(value, bits)) {
        if (pool_.empty()) pool_label_ = as_.newLabel();
        pool_.push_back(bits);
        return x86::ptr(pool_label_, static_cast<int32_t>(sizeof(bits) * (pool_.size() - 1)));
    }
    const Home home = home_of(value);
    return home.where == kInFrame ? Operand(x86::ptr(rbp, home.offset)) : Operand(vector_register(home.where));
}

Operand Emitter::half_of(ValueId wide, int half, const Gp& scratch) {
    int64_t bits = 0;
    if (!is_known(wide, bits)) return frame(home_of(wide).offset + 8 * half);
    as_.mov(scratch, half == 0 ? bits : bits >> 63);
    return scratch;
}

Mem Emitter::memory_at(ValueId address, int64_t displacement) {
    Address parts = analysis_.address_of(address, displacement);
    Gp base = rbp;
    if (at(parts.base).op == Op::SlotAddress) {
        parts.displacement += allocation_.slot_offsets[at(parts.base).a];
    } else {
        base = in_register(parts.base, rcx);
    }
    if (!fits_32_bits(parts.displacement) || !fits_32_bits(parts.displacement + 256)) {
        as_.mov(rdx, parts.displacement);
        as_.lea(rcx, x86::ptr(base, rdx));
        base = rcx;
        parts.displacement = 0;
    }
    const auto offset = static_cast<int32_t>(parts.displacement);
    if (parts.index == kNone) return x86::ptr(base, offset);
    if (analysis_.is_remade(parts.index)) {
        load(rdx, parts.index);  // the stack pointer cannot be an index
        return x86::ptr(base, rdx, parts.shift, offset);
    }
    return x86::ptr(base, in_register(parts.index, rdx), parts.shift, offset);
}

Gp Emitter::result_register(ValueId result, ValueId operand) const {
    const Register where = home_of(result).where;
    return where == kInFrame || is_in(operand, where) ? rax : x86::gpq(where);
}

Xmm Emitter::result_vector(ValueId result, ValueId operand, ValueId other) const {
    const Register where = home_of(result).where;
    return where == kInFrame || is_in(operand, where) || is_in(other, where) ? xmm15 : vector_register(where);
}

void Emitter::define(ValueId result, const Gp& from) {
    move(home_of(result), {static_cast<Register>(from.id())}, Type::I64);
}

void Emitter::define(ValueId result, const Xmm& from) {
    move(home_of(result), {static_cast<Register>(kFirstVectorRegister + from.id())}, Type::F64);
}

void Emitter::define_wide(ValueId result) {
    if (const int32_t offset = home_of(result).offset; offset != 0) {
        as_.mov(frame(offset), rax);
        as_.mov(frame(offset + 8), rdx);
    }
}

void Emitter::load_wide(ValueId value) {
    if (const Operand low = half_of(value, 0, rax); low.isMem()) as_.emit(Inst::kIdMov, rax, low);
    if (const Operand high = half_of(value, 1, rdx); high.isMem()) as_.emit(Inst::kIdMov, rdx, high);
}

void Emitter::move(Home to, Home from, Type type) {
    if (to == from || to == Home{}) return;
    const auto operand = [&](Home home) -> Operand {
        if (home.where == kInFrame) return frame(home.offset);
        return is_float(type) ? Operand(vector_register(home.where)) : Operand(x86::gpq(home.where));
    };
    if (to.where == kInFrame && from.where == kInFrame) {
        for (int32_t offset = 0; offset < static_cast<int32_t>(size_of(type)); offset += 8) {
            as_.mov(rax, frame(from.offset + offset));
            as_.mov(frame(to.offset + offset), rax);
        }
    } else if (is_float(type)) {
        const bool uses_frame = to.where == kInFrame || from.where == kInFrame;
        as_.emit(uses_frame ? Inst::kIdMovsd : Inst::kIdMovaps, operand(to), operand(from));
    } else {
        as_.emit(Inst::kIdMov, operand(to), operand(from));
    }
}

void Emitter::move(Home to, ValueId value) {
    const Type type = at(value).type;
    if (!analysis_.is_remade(value)) {
        move(to, home_of(value), type);
    } else if (type == Type::I128) {
        load_wide(value);
        as_.mov(frame(to.offset), rax);
        as_.mov(frame(to.offset + 8), rdx);
    } else if (to.where == kInFrame) {
        as_.emit(Inst::kIdMov, frame(to.offset), any_operand(value, 8, rax));
    } else if (is_float(type)) {
        load(vector_register(to.where), value);
    } else {
        load(x86::gpq(to.where), value);
    }
}

void Emitter::move_at_once(std::span<Move> moves) {
    const auto copy = [&](Register to, Register from) {
        move({to}, {from}, to >= kFirstVectorRegister ? Type::F64 : Type::I64);
    };
    while (!moves.empty()) {
        const auto ready = std::find_if(moves.begin(), moves.end(), [&](Move each) {
            return each.to == each.from ||
                   std::none_of(moves.begin(), moves.end(), [&](Move other) { return other.from == each.to; });
        });
        if (ready != moves.end()) {
            copy(ready->to, ready->from);
            *ready = moves.back();
            moves = moves.first(moves.size() - 1);
            continue;
        }
        // Only cycles are left. Opening one lets it finish before the scratch register is needed again.
        const Register blocked = moves.front().from;
        const Register scratch = blocked >= kFirstVectorRegister ? kFirstVectorRegister + xmm15.id() : rax.id();
        copy(scratch, blocked);
        for (Move& each : moves) each.from = each.from == blocked ? scratch : each.from;
    }
}

}  // namespace juliet::baseline
