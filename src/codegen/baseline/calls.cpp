// Calls in the System V convention, and the landing pads of those that have a handler.
#include <algorithm>
#include <bit>
#include <cstring>

#include "codegen/baseline/code_memory.h"
#include "codegen/baseline/emitter.h"

namespace juliet::baseline {

using namespace x86::regs;

void Emitter::transfer_set_aside(ValueId call, bool is_restoring) {
    const std::vector<CallSite>& sites = analysis_.call_sites;
    const auto site =
        std::partition_point(sites.begin(), sites.end(), [&](CallSite each) { return each.position < call; });
    if (site == sites.end() || site->position != call) return;
    for (RegisterSet left = allocation_.set_aside[site - sites.begin()]; left != 0; left &= left - 1) {
        const Home live{static_cast<Register>(std::countr_zero(left))};
        const Home aside{kInFrame, allocation_.aside_offsets[live.where]};
        const Type type = live.where >= kFirstVectorRegister ? Type::F64 : Type::I64;
        move(is_restoring ? live : aside, is_restoring ? aside : live, type);
    }
}

// Also puts `target`, if there is one, into r11. Gives the number of arguments in vector registers.
uint32_t Emitter::pass_arguments(std::span<const ValueId> arguments, ValueId target) {
    Move moves[kRegisterCount];
    size_t move_count = 0;
    std::pair<Home, ValueId> loads[kRegisterCount];
    size_t load_count = 0;
    const auto pass = [&](Home to, ValueId value) {
        const Home from = home_of(value);
        if (to.where != kInFrame) {
            if (from.where != kInFrame) {
                moves[move_count++] = {to.where, from.where};
            } else {
                loads[load_count++] = {to, value};
            }
        } else if (from.where != kInFrame && is_float(at(value).type)) {
            as_.movsd(x86::ptr(rsp, to.offset), in_register(value, xmm15));
        } else {
            as_.mov(x86::ptr(rsp, to.offset), in_register(value, rax));
        }
    };
    ArgumentPlaces places;
    for (const ValueId argument : arguments) pass(places.next(at(argument).type), argument);
    if (target != kNone) pass({static_cast<Register>(r11.id())}, target);
    move_at_once({moves, move_count});
    for (const auto& [to, value] : std::span(loads, load_count)) move(to, value);
    return places.vector_count();
}

void Emitter::call_symbol(SymbolId symbol) {
    if (context_.module.symbols[symbol].kind == SymbolKind::Defined) {
        as_.call(context_.entries[symbol]);
    } else {
        as_.mov(r11, reinterpret_cast<uintptr_t>(context_.addresses[symbol]));
        as_.call(r11);
    }
}

void Emitter::take_result(ValueId result) {
    const bool is_vector = is_float(at(result).type) && home_of(result) != Home{};
    if (is_vector) as_.movaps(xmm15, xmm0);
    transfer_set_aside(result, true);
    if (is_vector) {
        define(result, xmm15);
    } else {
        define(result, rax);
    }
}

void Emitter::emit_call(ValueId result) {
    const Call& call = function_.calls[at(result).a];
    transfer_set_aside(result, false);
    const uint32_t vector_count = pass_arguments(function_.arguments_of(call), call.target);
    if (call.fixed_arguments != kNone) as_.mov(eax, vector_count);
    if (call.symbol != kNone) {
        call_symbol(call.symbol);
    } else {
        as_.call(r11);
    }
    if (call.handler != kNone) {
        as_.embed(kHandlerMark, sizeof(kHandlerMark));
        as_.embedInt32(0);
        landing_pads_.push_back({as_.offset(), result});
    }
    if ((call.flags & kNoReturn) == 0) take_result(result);
}

void Emitter::call_helper(ValueId result, const void* helper, std::initializer_list<ValueId> arguments) {
    transfer_set_aside(result, false);
    pass_arguments({arguments.begin(), arguments.size()}, kNone);
    as_.mov(rax, reinterpret_cast<uintptr_t>(helper));
    as_.call(rax);
    take_result(result);
}

void Emitter::emit_landing_pads() {
    for (const LandingPad& pad : landing_pads_) {
        const auto distance = static_cast<int32_t>(as_.offset() - pad.mark_end);
        std::memcpy(as_.bufferData() + pad.mark_end - sizeof(distance), &distance, sizeof(distance));
        note_location(at(pad.call).location);
        as_.mov(rdi, rax);
        call_symbol(context_.module.end_unwinding);
        transfer_set_aside(pad.call, true);
        as_.jmp(labels_[function_.calls[at(pad.call).a].handler]);
    }
}

}  // namespace juliet::baseline
