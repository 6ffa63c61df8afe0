// Writing one function of machine-level code. `codegen/machine.h` says what each operation means.
#pragma once

#include <initializer_list>

#include "codegen/machine.h"

namespace juliet::machine {

struct Access {
    AliasClass alias = kAnyMemory;
    uint16_t flags = 0;
    uint32_t readable = 0;  // of a loaded address
};

class Builder {
public:
    // Opens the entry block of `function`, whose parameters are set.
    explicit Builder(Function& function);

    [[nodiscard]] Function& function() const { return function_; }
    [[nodiscard]] Type type_of(ValueId value) const { return function_.instructions[value].type; }
    [[nodiscard]] bool is_constant(ValueId value) const { return function_.instructions[value].op == Op::Constant; }
    [[nodiscard]] int64_t constant_of(ValueId value) const { return function_.instructions[value].immediate; }

    // These two apply to all that is written from now on.
    void set_location(uint32_t location) { location_ = location; }
    void set_handler(BlockId handler) { handler_ = handler; }
    [[nodiscard]] uint32_t location() const { return location_; }

    // ---- Blocks. Each is written in one go. What follows a terminator goes into a block that nothing reaches.

    BlockId new_block(bool is_cold = false);  // also cold if the current one is
    void begin(BlockId block);                // the current block, if it is still open, jumps there
    [[nodiscard]] bool is_open() const { return is_open_; }
    [[nodiscard]] bool is_cold() const { return function_.blocks[current_].is_cold; }
    void jump(BlockId target);
    void branch(ValueId condition, BlockId if_true, BlockId if_false);
    void return_value(ValueId value = kNone);
    void unreachable();

    // ---- Values

    [[nodiscard]] static ValueId parameter(uint32_t index) { return index + 1; }
    ValueId constant(Type type, int64_t bits);
    ValueId int64(int64_t value) { return constant(Type::I64, value); }
    ValueId truth(bool value) { return constant(Type::I8, value ? 1 : 0); }
    ValueId symbol_address(SymbolId symbol, Type type);
    ValueId stack_pointer();
    ValueId unary(Op op, ValueId operand, uint16_t flags = 0);
    ValueId binary(Op op, ValueId left, ValueId right, uint16_t flags = 0);  // comparisons too
    ValueId binary_with(Op op, ValueId left, int64_t right, uint16_t flags = 0);
    ValueId multiply_add(ValueId left, ValueId right, ValueId addend, uint16_t flags = 0);
    ValueId negation(ValueId condition) { return binary_with(Op::Xor, condition, 1); }
    ValueId select(ValueId condition, ValueId if_true, ValueId if_false);
    ValueId convert(Op op, Type type, ValueId operand);  // nothing if the operand has that type
    ValueId bitcast(Type type, ValueId operand);         // between any two types of one size
    ValueId resize(Type type, ValueId integer);          // truncates, or extends with zeros

    VariableId new_variable(Type type);
    ValueId get(VariableId variable);
    void set(VariableId variable, ValueId value);

    // ---- Memory

    SlotId new_slot(uint32_t size, uint32_t alignment);
    ValueId slot_address(SlotId slot);
    ValueId offset(ValueId address, ValueId index, int64_t scale, uint16_t flags = 0);
    ValueId offset(ValueId address, int64_t bytes);
    ValueId load(Type type, ValueId address, int64_t offset, Access access = {});
    void store(ValueId address, int64_t offset, ValueId value, Access access = {});
    void copy(ValueId destination, ValueId source, int64_t bytes);
    void zero(ValueId destination, int64_t bytes);
    void fence();
    void keep_alive(ValueId value);

    // ---- Calls. `callee` has its symbol or target, and its flags.

    ValueId call(Call callee, Type result, std::span<const ValueId> arguments, uint16_t flags = 0);
    ValueId call(Call callee, Type result, std::initializer_list<ValueId> arguments, uint16_t flags = 0) {
        return call(callee, result, std::span(arguments.begin(), arguments.size()), flags);
    }

    // Runs `body` to write what happens only if `condition` holds.
    template <class Body>
    void when(ValueId condition, Body body, bool is_cold = false) {
        if (is_constant(condition) && constant_of(condition) == 0) return;
        const BlockId then = new_block(is_cold);
        const BlockId after = new_block();
        branch(condition, then, after);
        begin(then);
        body();
        begin(after);
    }
    template <class Body>
    void rarely(ValueId condition, Body body) {
        when(condition, body, true);
    }

private:
    ValueId append(Instruction instruction);

    Function& function_;
    uint32_t location_ = kNone;
    BlockId handler_ = kNone;
    BlockId current_ = kNone;
    bool is_open_ = false;
};

std::string print(const Module& module);

}  // namespace juliet::machine
