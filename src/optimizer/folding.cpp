// The rules that simplify single instructions, and that turn builtins on known types into `New` and field accesses.
#include "optimizer/folding.h"

#include "inference/transfer.h"
#include "runtime/object.h"

namespace juliet {
namespace {

using namespace ssa;
using Id = BuiltinId;

class Folder {
public:
    Folder(Function& function, ValueId id) : function_(function), id_(id) {}

    ValueId run() {
        if (self().has(kRemovable)) {
            if (Value only = Lattice::of(self().type).constant()) return add_constant(function_, only);
        }
        switch (self().op) {
            case Op::Pi: return fold_pi();
            case Op::Phi: return fold_phi();
            case Op::GetField: return fold_get_field();
            case Op::New: return fold_new();
            case Op::Builtin: return is_intrinsic(self().builtin) ? fold_intrinsic() : fold_builtin();
            case Op::CheckDefined: return constant(0) == core.true_value ? add_constant(function_, core.nothing) : id_;
            case Op::AsCondition: return type(0) == core.bool_type ? operand(0) : id_;
            default: return id_;
        }
    }

private:
    // Adding values moves the instructions, so no reference to one is kept.
    Instruction& self() { return function_[id_]; }
    [[nodiscard]] ValueId operand(size_t i) const { return function_.operand(id_, i); }
    [[nodiscard]] Value constant(size_t i) const { return function_.constant(operand(i)); }
    [[nodiscard]] Value type(size_t i) const { return function_[operand(i)].type; }

    // The result is `value`, of which this instruction may know a narrower type.
    ValueId become(ValueId value) {
        value = resolve(function_, value);
        Value own = self().type;
        if (is_floating(function_[value].op) && function_[value].op != Op::Argument) {
            // A constant of another type shows that this code never runs.
            const Value known = function_.constant(value);
            return known == nullptr || isa(known, own) ? value : add_undef(function_);
        }
        if (fits(function_[value].type, own)) return value;
        if (function_[value].op == Op::Pi && fits(own, function_[value].type)) value = function_.operand(value, 0);
        replace_value(function_, id_, value);
        self().type = own;
        return id_;
    }

    ValueId fold_pi() { return become(operand(0)); }

    ValueId fold_phi() {
        ValueId only = kNone;
        bool is_trivial = true;
        Value common = core.bottom;
        for (const ValueId incoming : function_.operands(id_)) {
            const ValueId source = strip_pis(function_, incoming);
            if (source == id_) continue;
            is_trivial = is_trivial && (only == kNone || is_same_value(function_, only, source));
            only = source;
            Value type = function_[incoming].type;
            if (type != core.bottom && type != common) common = common == core.bottom ? type : core.any_type;
        }
        if (only == kNone) return add_undef(function_);
        if (is_trivial) return become(only);
        if (common != core.bottom && common != self().type && fits(common, self().type)) self().type = common;
        return id_;
    }

    ValueId fold_get_field() {
        if (!is_concrete(type(0))) return type(0) == core.bottom ? add_undef(function_) : id_;
        auto* owner = static_cast<DataType*>(type(0));
        const uint32_t index = self().index;
        if (!is_constant_field(owner, index)) return id_;
        const ValueId source = strip_pis(function_, operand(0));
        const Instruction& made = function_[source];
        if (made.op == Op::New && made.type == owner && index < made.operand_count) {
            return become(function_.operand(source, index));
        }
        if (owner->name == core.memory_name && index == 0 && made.calls(Id::MemoryNew) &&
            function_[function_.operand(source, 1)].type == core.int64_type) {
            return function_.operand(source, 1);
        }
        if (owner->name == core.memory_ref_name && index == 1) return fold_memory_of(source);
        if (Value object = constant(0)) {
            const Lattice arguments[] = {Lattice::exactly(object), Lattice::exactly(box_int(index + 1))};
            const Transfer field = transfer_get_field(arguments);
            Value known = guarantees(field.effects, effect::kTotal) ? field.result.constant() : nullptr;
            if (known != nullptr) return add_constant(function_, known);
        }
        return id_;
    }

    ValueId fold_memory_of(ValueId reference) {
        while (function_[reference].calls(Id::MemoryRefNew)) {
            reference = function_.operand(reference, 0);
            if (function_[reference].type == self().type) return reference;
            reference = strip_pis(function_, reference);
        }
        return id_;
    }

    ValueId fold_new() {
        auto* made = static_cast<DataType*>(self().type);
        if (made->name->is_mutable || self().operand_count != made->layout->field_count) return id_;
        ScannedList<Value> fields;
        for (size_t i = 0; i < self().operand_count; ++i) {
            if (constant(i) == nullptr || !isa(constant(i), field_types(made)->at(i))) return id_;
            fields.push_back(constant(i));
        }
        return add_constant(function_, make_struct(made, fields));
    }

    bool is_int_constant(size_t i, int64_t value) const {
        return constant(i) != nullptr && is_int(constant(i)) && unbox<int64_t>(constant(i)) == value;
    }

    // The operand that an operation with a neutral element gives, or `kNone`.
    ValueId unchanged_operand() {
        const auto other_than = [&](bool first_is_neutral, bool second_is_neutral) {
            return second_is_neutral ? operand(0) : first_is_neutral ? operand(1) : kNone;
        };
        switch (self().builtin) {
            case Id::AddInt: return other_than(is_int_constant(0, 0), is_int_constant(1, 0));
            case Id::SubInt: return other_than(false, is_int_constant(1, 0));
            case Id::MulInt: return other_than(is_int_constant(0, 1), is_int_constant(1, 1));
            case Id::AndInt: return other_than(constant(0) == core.true_value, constant(1) == core.true_value);
            case Id::OrInt: return other_than(constant(0) == core.false_value, constant(1) == core.false_value);
            case Id::NotInt: return function_[operand(0)].calls(Id::NotInt) ? function_.operand(operand(0), 0) : kNone;
            case Id::Bitcast: return type(1) == self().type ? operand(1) : kNone;
            default: return kNone;
        }
    }

    ValueId fold_intrinsic() {
        if (self().has(kNoThrow)) {
            if (const ValueId same = unchanged_operand(); same != kNone) return become(same);
        }
        size_t constants = 0;
        for (size_t i = 0; i < self().operand_count; ++i) constants += constant(i) != nullptr ? 1 : 0;
        const bool may_improve = constants == self().operand_count ||
                                 (constants > 0 && (!self().has(kNoThrow) || type(0) == core.bool_type));
        ScannedList<Lattice> arguments;
        return may_improve && describe_operands(arguments) ? apply_transfer(arguments) : id_;
    }

    // False if one never has a value.
    bool describe_operands(ScannedList<Lattice>& arguments) {
        for (size_t i = 0; i < self().operand_count; ++i) {
            if (type(i) == core.bottom) return false;
            arguments.push_back(constant(i) != nullptr ? Lattice::exactly(constant(i)) : Lattice::of(type(i)));
        }
        return true;
    }

    ValueId apply_transfer(Lattices arguments) {
        const Transfer transfer = transfer_builtin(self().builtin, arguments);
        if (transfer.result.is_bottom()) return id_;
        self().flags |= flags_for(transfer.effects);
        Value known = transfer.result.constant();
        if (known != nullptr && self().has(kRemovable)) return add_constant(function_, known);
        if (fits(transfer.result.type(), self().type)) self().type = transfer.result.type();
        return id_;
    }

    ValueId rewrite(Op op, uint32_t index, ValueIds operands) {
        set_operands(function_, id_, operands);
        self().op = op;
        self().builtin = Id::None;
        self().index = index;
        return run();
    }

    ValueId fold_builtin() {
        const Id id = self().builtin;
        if (id == Id::KeepAlive) return fold_keep_alive();
        if (id == Id::Tuple && is_concrete(self().type)) return rewrite(Op::New, 0, ValueList(function_.operands(id_)));
        ScannedList<Lattice> arguments;
        const bool is_opaque = id == Id::ForeignCall || id == Id::CompilerBarrier || id == Id::ApplyIterate ||
                               id == Id::Throw || self().type == core.bottom;
        if (is_opaque || !describe_operands(arguments)) return id_;
        if (const ValueId known = apply_transfer(arguments); known != id_) return known;
        const bool cannot_throw = self().has(kNoThrow);
        switch (id) {
            case Id::Tuple: return is_concrete(self().type) ? fold_builtin() : id_;
            case Id::New:
                if (!cannot_throw || !is_concrete(self().type)) return id_;
                return rewrite(Op::New, 0, ValueList(function_.operands(id_).subspan(1)));
            case Id::GetField: return lower_get_field(arguments);
            case Id::SetField: return lower_set_field();
            case Id::TypeAssert: return cannot_throw ? become(operand(0)) : id_;
            case Id::IfElse:
                if (constant(0) != nullptr && cannot_throw)
                    return become(operand(constant(0) == core.true_value ? 1 : 2));
                return cannot_throw && is_same_value(function_, operand(1), operand(2)) ? become(operand(1)) : id_;
            case Id::Egal:
                if (is_same_value(function_, operand(0), operand(1))) return add_constant(function_, core.true_value);
                return constant(1) == core.true_value && type(0) == core.bool_type ? operand(0) : id_;
            case Id::MemoryRefNew: return fold_memory_ref();
            case Id::MemoryRefOffset: {
                const ValueId reference = strip_pis(function_, operand(0));
                const bool is_first =
                    function_[reference].calls(Id::MemoryRefNew) && function_[reference].operand_count == 1;
                return is_first ? add_constant(function_, box_int(1)) : id_;
            }
            default: return id_;
        }
    }

    ValueId fold_memory_ref() {
        const bool stays =
            self().operand_count == 3 && self().has(kNoThrow) && is_int_constant(1, 1) && type(0) == self().type;
        return stays ? operand(0) : id_;
    }

    // The field that operand 1 names in the concrete type of operand 0, if plain accesses can reach it; otherwise -1.
    int64_t plain_field() {
        if (!is_concrete(type(0)) || constant(1) == nullptr || type(0) == core.module_type) return -1;
        auto* owner = static_cast<DataType*>(type(0));
        const int64_t index = owner->layout != nullptr ? resolve_field(owner, constant(1)) : -1;
        return index >= 0 && !is_atomic_field(owner, index) ? index : -1;
    }

    ValueId lower_get_field(Lattices arguments) {
        if (!are_plain_access_options(arguments.subspan(2))) return id_;
        if (const int64_t index = plain_field(); index >= 0) return rewrite(Op::GetField, index, ValueList{operand(0)});
        // A tuple whose type is known only at run time.
        const ValueId source = strip_pis(function_, operand(0));
        if (!function_[source].calls(Id::Tuple) || constant(1) == nullptr || !is_int(constant(1))) return id_;
        const uint64_t index = unbox<uint64_t>(constant(1)) - 1;
        return index < function_[source].operand_count ? become(function_.operand(source, index)) : id_;
    }

    // `SetField` gives nothing. No one misses the result, since `Emitter::builtin` hands out the operand instead.
    ValueId lower_set_field() {
        const int64_t index = self().has(kNoThrow) ? plain_field() : -1;
        if (index < 0) return id_;
        self().type = core.nothing_type;
        return rewrite(Op::SetField, index, ValueList{operand(0), operand(2)});
    }

    ValueId fold_keep_alive() {
        ValueList kept;
        for (const ValueId value : function_.operands(id_)) {
            auto* known = as<DataType>(function_[value].type);
            const bool needs_nothing = function_[value].op == Op::Constant || function_[value].op == Op::Undef;
            if (!needs_nothing && (known == nullptr || !known->has(kIsBits))) kept.push_back(value);
        }
        set_operands(function_, id_, kept);
        self().flags = kNoThrow;
        return kept.empty() ? add_constant(function_, core.nothing) : id_;
    }

    Function& function_;
    ValueId id_;
};

}  // namespace

bool is_same_value(const Function& function, ValueId a, ValueId b) {
    a = strip_pis(function, a);
    b = strip_pis(function, b);
    if (a == b || (function[a].op == Op::Undef && function[b].op == Op::Undef)) return true;
    return function.constant(a) != nullptr && function.constant(b) != nullptr &&
           egal(function.constant(a), function.constant(b));
}

ValueId fold(Function& function, ValueId id) { return Folder(function, id).run(); }

}  // namespace juliet
