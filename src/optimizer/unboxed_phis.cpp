// Gives a phi of abstract type an open union as its type if plain data flows into it, so that such data needs no box
// until it leaves the function. This is what makes the fast path of a guarded call free of allocation.
#include "inference/lattice.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;

constexpr size_t kMostUnboxedMembers = 3;

bool is_always_boxed(Value type) {
    if (const auto* both = as<UnionType>(type)) return is_always_boxed(both->a) || is_always_boxed(both->b);
    return !is_concrete(type) && type != core.bottom && !as_instance_of(type, core.type_name);
}

struct OpenPhi {
    ValueId id;
    SmallVector<Value, kMostUnboxedMembers> members;  // other instructions keep these alive
};

bool add_members(OpenPhi& phi, Value type) {
    if (const auto* both = as<UnionType>(type))
        return static_cast<int>(add_members(phi, both->a)) + add_members(phi, both->b) > 0;
    const auto* data = as<DataType>(type);
    const bool is_number = data != nullptr && data->has(kIsBits) && data->name->is_primitive;
    if (!is_number || phi.members.size() == kMostUnboxedMembers || phi.members.contains(type)) return false;
    phi.members.push_back(type);
    return true;
}

}  // namespace

void keep_phis_unboxed(Function& function) {
    std::vector<OpenPhi> phis;
    std::vector<uint32_t> numbers;
    for (const Block& block : function.blocks) {
        for (const ValueId id : block.instructions) {
            if (function[id].op != Op::Phi) break;
            if (!is_always_boxed(function[id].type)) continue;
            numbers.resize(function.values.size(), kNone);
            numbers[id] = static_cast<uint32_t>(phis.size());
            phis.push_back({id, {}});
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (OpenPhi& phi : phis) {
            for (const ValueId operand : function.operands(phi.id)) {
                if (function[operand].op != Op::Constant) changed = add_members(phi, function[operand].type) || changed;
                if (numbers[operand] == kNone || operand == phi.id) continue;
                for (Value member : phis[numbers[operand]].members) changed = add_members(phi, member) || changed;
            }
        }
    }
    for (const OpenPhi& phi : phis) {
        if (phi.members.empty()) continue;
        Value type = core.any_type;
        for (Value member : phi.members) {
            auto* wider = make<UnionType>();
            wider->a = member;
            wider->b = type;
            type = wider;
        }
        function[phi.id].type = type;
    }
}

}  // namespace juliet
