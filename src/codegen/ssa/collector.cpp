// What generated code does for the collector: allocation, write barriers and polls.
//
// For an optimizing backend each of these is a call of a helper that reads all memory and writes none that the
// program sees. So no store moves past it, loads still leave loops, and its result may alias anything.
#include "codegen/ssa/emitter.h"
#include "runtime/counters.h"

namespace juliet::codegen {
namespace {

constexpr int64_t kTypeWordOffset = -int64_t{sizeof(uintptr_t)};
constexpr int64_t kLimitOffset = offsetof(TaskState, stack) + offsetof(gc::Stack, limit);
constexpr int64_t kMutatorOffset = offsetof(TaskState, stack) + offsetof(gc::Stack, mutator);

}  // namespace

bool Emitter::uses_helpers() const { return unit.policy().is_optimizing && !b.is_cold(); }

ValueId Emitter::call_helper(Helper helper, std::initializer_list<ValueId> arguments, uint16_t flags,
                             uint32_t readable) {
    const bool allocates = helper == Helper::Allocate || helper == Helper::BoxInt;
    if (!unit.policy().is_optimizing) {
        write_helper(helper, arguments);
        return kNone;
    }
    return b.call({.symbol = unit.helper_symbol(helper), .readable = readable, .flags = flags},
                  allocates ? Type::Ref : Type::Void, arguments, allocates ? machine::kNonNull : 0);
}

ValueId Emitter::allocate(DataType* type, size_t payload) {
    const size_t cell = gc::cell_size(payload);
    const ValueId size = b.int64(static_cast<int64_t>(payload));
    const auto readable = static_cast<uint32_t>(cell - sizeof(uintptr_t));
    if (cell > gc::kMaxInlineCell || !uses_helpers())
        return call(Runtime::Allocate, {reference_to(type), size}, readable);
    return call_helper(Helper::Allocate, {task(), reference_to(type), b.int64(static_cast<int64_t>(cell)), size},
                       machine::kNoWrites, readable);
}

ValueId Emitter::bump_allocate(ValueId type, ValueId cell, ValueId payload) {
    static_assert(gc::inline_size_class(24) == 1 && sizeof(gc::FreeRun) == 16, "the run of a cell is at 2 * cell - 32");
    const Access access{kRuntimeAlias, machine::kVolatile};
    const ValueId run = b.offset(b.load(Type::Ptr, task(), kMutatorOffset, access), cell, 2);
    const int64_t first_run = int64_t{offsetof(gc::Mutator, runs)} - 32;
    const ValueId cursor = b.load(Type::Ptr, run, first_run + int64_t{offsetof(gc::FreeRun, cursor)}, access);
    const ValueId end = b.load(Type::Ptr, run, first_run + int64_t{offsetof(gc::FreeRun, end)}, access);
    const machine::VariableId result = b.new_variable(Type::Ref);
    const BlockId done = b.new_block();
    b.rarely(b.binary(Op::ULe, end, cursor), [&] {
        b.set(result, call(Runtime::Allocate, {type, payload}));
        b.jump(done);
    });
    b.store(run, first_run + int64_t{offsetof(gc::FreeRun, cursor)}, b.offset(cursor, cell, 1), access);
    b.store(cursor, 0, type);
    b.set(result, b.bitcast(Type::Ref, b.offset(cursor, -kTypeWordOffset)));
    b.begin(done);
    return b.get(result);
}

ValueId Emitter::stack_object(DataType* type, size_t payload) {
    const ValueId cell = temporary(static_cast<uint32_t>(gc::cell_size(payload)));
    // With these bits the collector does not follow a reference to it.
    b.store(cell, 0, b.offset(reference_to(type), kOldBit | kImageBit), {kTypeWordAlias});
    return b.bitcast(Type::Ref, b.offset(cell, -kTypeWordOffset));
}

void Emitter::write_barrier(ValueId parent, ValueId slot, ValueId child) {
    call_helper(Helper::Barrier, {task(), parent, slot, child}, machine::kLeaf | machine::kNoWrites);
}

void Emitter::range_barrier(ValueId parent, ValueId slot, ValueId bytes) {
    call_helper(Helper::RangeBarrier, {task(), parent, slot, bytes}, machine::kLeaf | machine::kNoWrites);
}

void Emitter::poll(uint16_t flags) { call_helper(Helper::Poll, {task()}, flags | machine::kNoWrites); }

void Emitter::write_helper(Helper helper, std::span<const ValueId> arguments) {
    const auto flags_of = [&](ValueId object) { return b.load(Type::I8, object, kTypeWordOffset); };
    const auto has_any = [&](ValueId flags, int64_t wanted) {
        return b.binary_with(Op::Ne, b.binary_with(Op::And, flags, wanted), 0);
    };
    switch (helper) {
        case Helper::Poll: {
            const ValueId limit = b.load(Type::I64, task(), kLimitOffset, {kRuntimeAlias, machine::kVolatile});
            b.rarely(b.binary(Op::ULt, b.stack_pointer(), limit),
                     [&] { call(Runtime::Poll, {task(), b.stack_pointer()}); });
            return;
        }
        case Helper::Allocate: b.return_value(bump_allocate(arguments[1], arguments[2], arguments[3])); return;
        case Helper::BoxInt: {
            const ValueId index = b.binary_with(Op::Sub, arguments[1], kFirstSmallInteger);
            b.when(b.binary_with(Op::ULt, index, kSmallIntegerCount), [&] {
                const ValueId entry = b.offset(reference_to(core.small_integers), index, sizeof(Value));
                b.return_value(b.load(Type::Ref, entry, sizeof(SimpleVector), {kImmutableAlias}));
            });
            const ValueId object = bump_allocate(reference_to(core.int64_type), b.int64(gc::cell_size(sizeof(int64_t))),
                                                 b.int64(sizeof(int64_t)));
            b.store(object, 0, arguments[1]);
            b.return_value(object);
            return;
        }
        case Helper::Barrier: {
            const ValueId parent = flags_of(arguments[1]);
            b.when(has_any(parent, kWatchedBit), [&] {
                const ValueId lacking = b.binary(Op::And, parent, b.binary_with(Op::Xor, flags_of(arguments[3]), -1));
                b.rarely(has_any(lacking, kOldBit | kImageBit),
                         [&] { call(Runtime::Remember, {arguments[1], arguments[2], b.int64(sizeof(Value))}); });
            });
            return;
        }
        case Helper::RangeBarrier:
            b.rarely(has_any(flags_of(arguments[1]), kWatchedBit),
                     [&] { call(Runtime::Remember, {arguments[1], arguments[2], arguments[3]}); });
            return;
    }
}

machine::Function lower_helper(Unit& unit, Helper helper) {
    machine::Function function{.parameters = {{Type::Ptr}}, .is_helper = true};
    const auto declare = [&](Type result, std::initializer_list<Type> parameters) {
        function.result = result;
        for (const Type type : parameters) function.parameters.push_back({type});
    };
    switch (helper) {
        case Helper::Poll: break;
        case Helper::Allocate: declare(Type::Ref, {Type::Ref, Type::I64, Type::I64}); break;
        case Helper::BoxInt: declare(Type::Ref, {Type::I64}); break;
        case Helper::Barrier: declare(Type::Void, {Type::Ref, Type::Ptr, Type::Ref}); break;
        case Helper::RangeBarrier: declare(Type::Void, {Type::Ref, Type::Ptr, Type::I64}); break;
    }
    Emitter emitter(unit, function);
    const ValueId arguments[] = {machine::Builder::parameter(0), machine::Builder::parameter(1),
                                 machine::Builder::parameter(2), machine::Builder::parameter(3)};
    emitter.write_helper(helper, arguments);
    if (emitter.b.is_open()) emitter.b.return_value();
    return function;
}

}  // namespace juliet::codegen
