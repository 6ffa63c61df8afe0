// Recording machine-level code, with the few foldings that save every backend work, and printing it.
#include "codegen/builder.h"

#include "support/fatal.h"

namespace juliet::machine {
namespace {

// Constants are kept sign-extended, so that equal ones have equal immediates.
int64_t normalize(Type type, int64_t bits) {
    const uint32_t unused = size_of(type) < 8 ? 64 - 8 * size_of(type) : 0;
    return static_cast<int64_t>(static_cast<uint64_t>(bits) << unused) >> unused;
}

bool gives_truth_value(Op op) { return op >= Op::SAddOverflows && op <= Op::FLe; }

}  // namespace

Builder::Builder(Function& function) : function_(function) {
    begin(new_block());
    for (uint32_t i = 0; i < function.parameters.size(); ++i) {
        append({.op = Op::Parameter, .type = function.parameters[i].type, .a = i});
    }
}

ValueId Builder::append(Instruction instruction) {
    if (!is_open_) begin(new_block(true));
    instruction.location = location_;
    function_.instructions.push_back(instruction);
    is_open_ = !is_terminator(instruction.op);
    return static_cast<ValueId>(function_.instructions.size() - 1);
}

BlockId Builder::new_block(bool is_cold) {
    function_.blocks.push_back({is_cold || (current_ != kNone && function_.blocks[current_].is_cold)});
    return static_cast<BlockId>(function_.blocks.size() - 1);
}

void Builder::begin(BlockId block) {
    jump(block);
    current_ = block;
    is_open_ = true;
    append({.op = Op::Label, .a = block});
}

void Builder::jump(BlockId target) {
    if (is_open_) append({.op = Op::Jump, .a = target});
}

void Builder::branch(ValueId condition, BlockId if_true, BlockId if_false) {
    if (is_constant(condition)) {
        jump(constant_of(condition) != 0 ? if_true : if_false);
    } else {
        append({.op = Op::Branch, .a = condition, .b = if_true, .c = if_false});
    }
}

void Builder::return_value(ValueId value) {
    JULIET_ASSERT(function_.result == (value == kNone ? Type::Void : type_of(value)));
    append({.op = Op::Return, .a = value});
}

void Builder::unreachable() {
    if (is_open_) append({.op = Op::Unreachable});
}

ValueId Builder::constant(Type type, int64_t bits) {
    return append({.op = Op::Constant, .type = type, .immediate = normalize(type, bits)});
}

ValueId Builder::symbol_address(SymbolId symbol, Type type) {
    return append({.op = Op::SymbolAddress, .type = type, .a = symbol});
}

ValueId Builder::stack_pointer() { return append({.op = Op::StackPointer, .type = Type::I64}); }

ValueId Builder::unary(Op op, ValueId operand, uint16_t flags) {
    return append({.op = op, .type = type_of(operand), .flags = flags, .a = operand});
}

ValueId Builder::binary(Op op, ValueId left, ValueId right, uint16_t flags) {
    const Type type = type_of(left);
    JULIET_ASSERT(type == type_of(right) || (is_address(type) && is_address(type_of(right))));
    if (is_constant(left) && is_constant(right) && type != Type::I128) {
        const auto a = static_cast<uint64_t>(constant_of(left));
        const auto b = static_cast<uint64_t>(constant_of(right));
        switch (op) {
            case Op::Add: return constant(type, static_cast<int64_t>(a + b));
            case Op::Sub: return constant(type, static_cast<int64_t>(a - b));
            case Op::Xor: return constant(type, static_cast<int64_t>(a ^ b));
            case Op::Eq: return truth(a == b);
            case Op::Ne: return truth(a != b);
            case Op::ULt: return truth(a < b);
            case Op::ULe: return truth(a <= b);
            default: break;
        }
    }
    if (op == Op::And || op == Op::Or) {
        if (is_constant(left)) std::swap(left, right);
        if (is_constant(right) && constant_of(right) == 0) return op == Op::And ? right : left;
    }
    return append({.op = op, .type = gives_truth_value(op) ? Type::I8 : type, .flags = flags, .a = left, .b = right});
}

ValueId Builder::binary_with(Op op, ValueId left, int64_t right, uint16_t flags) {
    return binary(op, left, constant(type_of(left), right), flags);
}

ValueId Builder::multiply_add(ValueId left, ValueId right, ValueId addend, uint16_t flags) {
    return append({.op = Op::FMulAdd, .type = type_of(left), .flags = flags, .a = left, .b = right, .c = addend});
}

ValueId Builder::select(ValueId condition, ValueId if_true, ValueId if_false) {
    JULIET_ASSERT(type_of(if_true) == type_of(if_false));
    if (is_constant(condition)) return constant_of(condition) != 0 ? if_true : if_false;
    return append({.op = Op::Select, .type = type_of(if_true), .a = condition, .b = if_true, .c = if_false});
}

ValueId Builder::convert(Op op, Type type, ValueId operand) {
    const Type from = type_of(operand);
    if (from == type) return operand;
    if (is_constant(operand) && is_integer(from) && is_integer(type)) {
        if (op != Op::ZeroExtend || constant_of(operand) >= 0) return constant(type, constant_of(operand));
    }
    return append({.op = op, .type = type, .a = operand});
}

ValueId Builder::bitcast(Type type, ValueId operand) {
    const Type from = type_of(operand);
    JULIET_ASSERT(size_of(type) == size_of(from));
    if ((is_float(from) && is_address(type)) || (is_address(from) && is_float(type))) {
        operand = convert(Op::Bitcast, Type::I64, operand);
    }
    return convert(Op::Bitcast, type, operand);
}

ValueId Builder::resize(Type type, ValueId integer) {
    return convert(size_of(type) < size_of(type_of(integer)) ? Op::Truncate : Op::ZeroExtend, type, integer);
}

VariableId Builder::new_variable(Type type) {
    function_.variables.push_back(type);
    return static_cast<VariableId>(function_.variables.size() - 1);
}

ValueId Builder::get(VariableId variable) {
    return append({.op = Op::Get, .type = function_.variables[variable], .a = variable});
}

void Builder::set(VariableId variable, ValueId value) {
    JULIET_ASSERT(function_.variables[variable] == type_of(value));
    append({.op = Op::Set, .a = value, .b = variable});
}

SlotId Builder::new_slot(uint32_t size, uint32_t alignment) {
    function_.slots.push_back({size, alignment});
    return static_cast<SlotId>(function_.slots.size() - 1);
}

ValueId Builder::slot_address(SlotId slot) { return append({.op = Op::SlotAddress, .type = Type::Ptr, .a = slot}); }

ValueId Builder::offset(ValueId address, ValueId index, int64_t scale, uint16_t flags) {
    if (is_constant(index) && constant_of(index) == 0) return bitcast(Type::Ptr, address);
    return append({.op = Op::Offset, .type = Type::Ptr, .flags = flags, .a = address, .b = index, .immediate = scale});
}

ValueId Builder::offset(ValueId address, int64_t bytes) { return offset(address, int64(bytes), 1); }

ValueId Builder::load(Type type, ValueId address, int64_t offset, Access access) {
    JULIET_ASSERT(is_address(type_of(address)));
    return append({Op::Load, type, access.flags, address, access.alias, access.readable, offset});
}

void Builder::store(ValueId address, int64_t offset, ValueId value, Access access) {
    JULIET_ASSERT(is_address(type_of(address)));
    append({Op::Store, Type::Void, access.flags, address, value, access.alias, offset});
}

void Builder::copy(ValueId destination, ValueId source, int64_t bytes) {
    if (bytes > 0) append({.op = Op::Copy, .a = destination, .b = source, .immediate = bytes});
}

void Builder::zero(ValueId destination, int64_t bytes) {
    if (bytes > 0) append({.op = Op::Zero, .a = destination, .immediate = bytes});
}

void Builder::fence() { append({.op = Op::Fence}); }

void Builder::keep_alive(ValueId value) { append({.op = Op::KeepAlive, .a = value}); }

ValueId Builder::call(Call callee, Type result, std::span<const ValueId> arguments, uint16_t flags) {
    callee.first_argument = static_cast<uint32_t>(function_.arguments.size());
    callee.argument_count = static_cast<uint32_t>(arguments.size());
    callee.handler = (callee.flags & kLeaf) != 0 ? kNone : handler_;
    function_.arguments.insert(function_.arguments.end(), arguments.begin(), arguments.end());
    function_.calls.push_back(callee);
    const auto index = static_cast<uint32_t>(function_.calls.size() - 1);
    const ValueId value = append({.op = Op::Call, .type = result, .flags = flags, .a = index});
    if ((callee.flags & kNoReturn) != 0) unreachable();
    return value;
}

namespace {

std::string print_call(const Module& module, const Function& function, const Call& call) {
    std::string text =
        call.symbol != kNone ? " " + module.symbols[call.symbol].name : " %" + std::to_string(call.target);
    for (const ValueId argument : function.arguments_of(call)) text += " %" + std::to_string(argument);
    if (call.handler != kNone) text += " handler " + std::to_string(call.handler);
    return text;
}

std::string print_instruction(const Module& module, const Function& function, ValueId id) {
#define JULIET_DECLARE(name, values) #name,
    static constexpr const char* kOpNames[] = {JULIET_MACHINE_OPS(JULIET_DECLARE)};
#undef JULIET_DECLARE
    static constexpr const char* kTypeNames[] = {"void", "i8", "i16", "i32", "i64", "i128", "f32", "f64", "ref", "ptr"};

    const Instruction& instruction = function.instructions[id];
    if (instruction.op == Op::Label) {
        return std::to_string(instruction.a) + (function.blocks[instruction.a].is_cold ? ": cold" : ":");
    }
    std::string text = "    ";
    if (instruction.type != Type::Void) {
        text += "%" + std::to_string(id) + " = " + kTypeNames[static_cast<size_t>(instruction.type)] + " ";
    }
    text += kOpNames[static_cast<size_t>(instruction.op)];
    if (instruction.op == Op::Call) return text + print_call(module, function, function.calls[instruction.a]);
    if (instruction.op == Op::SymbolAddress) return text + " " + module.symbols[instruction.a].name;
    const uint32_t operands[] = {instruction.a, instruction.b, instruction.c};
    for (uint32_t i = 0; i < 3 && operands[i] != kNone; ++i) {
        text += (i < value_operand_count(instruction.op) ? " %" : " ") + std::to_string(operands[i]);
    }
    if (instruction.immediate != 0 || instruction.op == Op::Constant) {
        text += " #" + std::to_string(instruction.immediate);
    }
    return text;
}

}  // namespace

std::string print(const Module& module) {
    std::string text;
    for (const Function& function : module.functions) {
        text += "function " + module.symbols[function.symbol].name + "\n";
        for (ValueId id = 0; id < function.instructions.size(); ++id) {
            text += print_instruction(module, function, id) + "\n";
        }
    }
    return text;
}

}  // namespace juliet::machine
