// Scalar replacement of mutable objects, array headers and boxes among them, that are only read and written.
//
// A block that throws out of the function may also let such an object escape, say into a `BoundsError`. Nothing else
// runs afterwards, so that block gets a copy of its own.
#include "inference/transfer.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using namespace ssa;

constexpr uint32_t kMaxFields = 32;

bool leaves_function(const Function& function, const Block& block) {
    return block.handler == kNone && is_cold(function, block);
}

DataType* made_type(const Function& function, ValueId id) {
    return function[id].op == Op::New ? static_cast<DataType*>(function[id].type) : nullptr;
}

// Makes the immutable values that only a throwing block needs there, so that what they hold does not escape earlier.
void sink_into_throws(Function& function) {
    const std::vector<BlockId> homes = blocks_of_values(function);
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        if (!leaves_function(function, function.blocks[b])) continue;
        auto& instructions = function.blocks[b].instructions;
        for (size_t i = 0; i < instructions.size() && instructions.size() < 256;) {
            const ValueId user = instructions[i];
            const size_t before = instructions.size();
            for (size_t j = 0; function[user].op != Op::Phi && j < function[user].operand_count; ++j) {
                const ValueId source = strip_pis(function, function.operand(user, j));
                const DataType* type = made_type(function, source);
                if (type == nullptr || type->name->is_mutable || type->has(kIsBits)) continue;
                if (source >= homes.size() || homes[source] == b) continue;
                const ValueId copy = add_value(function, function[source], ValueList(function.operands(source)));
                function.operands(user)[j] = copy;
                instructions.insert_at(i, copy);
            }
            if (instructions.size() == before) ++i;
        }
    }
}

struct Use {
    BlockId block;
    ValueId user;
};

struct Candidate {
    ValueId object;
    BlockId home;
    bool escapes = false;
    SmallVector<Use, 8> uses;  // in reverse postorder
};

// The field that an `isdefined` asks about, or -1.
int64_t tested_field(const Function& function, ValueId user, DataType* type) {
    if (!function[user].calls(BuiltinId::IsDefined) || function[user].operand_count != 2) return -1;
    Value name = function.constant(function.operand(user, 1));
    return name != nullptr ? resolve_field(type, name) : -1;
}

std::vector<Candidate> find_candidates(const Function& function) {
    std::vector<Candidate> candidates;
    std::vector<uint32_t> numbers(function.values.size(), kNone);
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId id : function.blocks[b].instructions) {
            const DataType* type = made_type(function, id);
            if (type == nullptr || !type->name->is_mutable || type->layout->field_count > kMaxFields) continue;
            numbers[id] = static_cast<uint32_t>(candidates.size());
            candidates.push_back({id, b, false, {}});
        }
    }
    for (BlockId b = 0; b < function.blocks.size(); ++b) {
        for (const ValueId user : function.blocks[b].instructions) {
            const Instruction& instruction = function[user];
            for (size_t i = 0; instruction.op != Op::Pi && i < instruction.operand_count; ++i) {
                const uint32_t number = numbers[strip_pis(function, function.operand(user, i))];
                if (number == kNone) continue;
                Candidate& candidate = candidates[number];
                DataType* type = made_type(function, candidate.object);
                const bool is_access = i == 0 && function[function.operand(user, 0)].type == type &&
                                       (instruction.op == Op::GetField || instruction.op == Op::SetField ||
                                        tested_field(function, user, type) >= 0);
                const bool is_last_use = b != candidate.home && instruction.op != Op::Phi &&
                                         leaves_function(function, function.blocks[b]) &&
                                         function[candidate.object].operand_count == type->layout->field_count;
                const bool is_kept = instruction.calls(BuiltinId::KeepAlive);
                candidate.escapes = candidate.escapes || (!is_access && !is_last_use && !is_kept);
                if (candidate.uses.empty() || candidate.uses.back().user != user) candidate.uses.push_back({b, user});
            }
        }
    }
    return candidates;
}

// Rewrites the uses of one object. Its variables are its fields; for a box that starts empty, also whether it is full.
class Promotion {
public:
    Promotion(Function& function, const Candidate& candidate)
        : function_(function),
          candidate_(candidate),
          type_(made_type(function, candidate.object)),
          field_count_(type_->layout->field_count),
          has_flag_(type_ == core.box_type && function[candidate.object].operand_count == 0),
          width_(field_count_ + (has_flag_ ? 1 : 0)) {}

    bool run() {
        if (!is_defined_before_use() || !find_region()) return false;
        states_.resize(size_t{width_} * region_.size());
        const Use* use = candidate_.uses.begin();
        for (size_t i = 0; i < region_.size(); ++i) {
            enter(i);
            const Use* first = use;
            while (use != candidate_.uses.end() && use->block == region_[i]) ++use;
            rewrite_uses(i, {first, use});
        }
        for (const OpenPhi open : open_phis_) {
            ValueList operands;
            for (const BlockId predecessor : function_.blocks[open.block].predecessors) {
                operands.push_back(state_after(predecessor)[open.variable]);
            }
            set_operands(function_, open.phi, operands);
        }
        return true;
    }

private:
    struct OpenPhi {
        BlockId block;
        uint32_t variable;
        ValueId phi;
    };

    // The fields that `New` leaves out must be set before anything else happens to the object.
    [[nodiscard]] bool is_defined_before_use() const {
        uint64_t missing = 0;
        for (uint32_t i = function_[candidate_.object].operand_count; i < field_count_ && !has_flag_; ++i) {
            missing |= uint64_t{1} << i;
        }
        for (const Use use : candidate_.uses) {
            const Instruction& user = function_[use.user];
            if (missing == 0) break;
            if (user.op == Op::SetField && use.block == candidate_.home) {
                missing &= ~(uint64_t{1} << user.index);
            } else if (user.op != Op::SetField && (user.op != Op::GetField || (missing >> user.index & 1) != 0)) {
                return false;
            }
        }
        return true;
    }

    // The blocks in which the fields need values. False if an exception can come between a store and a load.
    bool find_region() {
        for (const Use use : candidate_.uses) {
            is_settled_ = is_settled_ && (function_[use.user].op != Op::SetField || use.block == candidate_.home);
        }
        region_.push_back(candidate_.home);
        if (is_settled_) {
            for (const Use use : candidate_.uses) {
                if (use.block != region_.back()) region_.push_back(use.block);
            }
            return true;
        }
        places_.resize(function_.blocks.size(), kNone);
        SmallVector<BlockId, 16> pending;
        for (const Use use : candidate_.uses) pending.push_back(use.block);
        for (places_[candidate_.home] = 0; !pending.empty();) {
            const BlockId block = pending.back();
            pending.pop_back();
            if (places_[block] != kNone) continue;
            if (function_.blocks[block].predecessors.empty()) return false;
            places_[block] = 0;
            pending.append(function_.blocks[block].predecessors);
        }
        for (BlockId b = candidate_.home + 1; b < function_.blocks.size(); ++b) {
            if (places_[b] == kNone) continue;
            places_[b] = static_cast<uint32_t>(region_.size());
            region_.push_back(b);
        }
        return true;
    }

    ValueId* state_at(size_t place) { return states_.data() + place * width_; }
    ValueId* state_after(BlockId block) { return state_at(places_[block]); }

    void enter(size_t place) {
        Block& block = function_.blocks[region_[place]];
        for (uint32_t i = 0; i < width_; ++i) {
            ValueId& variable = state_at(place)[i];
            if (place == 0) {
                const bool is_given = i < function_[candidate_.object].operand_count;
                variable = is_given            ? function_.operand(candidate_.object, i)
                           : i == field_count_ ? add_constant(function_, core.false_value)
                                               : add_undef(function_);
            } else if (is_settled_ || block.predecessors.size() == 1) {
                variable = (is_settled_ ? state_at(0) : state_after(block.predecessors[0]))[i];
            } else {
                variable = add_phi(function_, i < field_count_ ? field_types(type_)->at(i) : core.bool_type);
                block.instructions.insert_at(0, variable);
                open_phis_.push_back({region_[place], i, variable});
            }
        }
    }

    [[nodiscard]] bool is_object(ValueId operand) const { return strip_pis(function_, operand) == candidate_.object; }

    void insert_before(BlockId b, ValueId user, ValueId added) {
        auto& instructions = function_.blocks[b].instructions;
        function_[added].location = function_[user].location;
        instructions.insert_at(instructions.index_of(user), added);
    }

    void rewrite_uses(size_t place, std::span<const Use> uses) {
        if (uses.empty()) return;
        ValueId* state = state_at(place);
        const BlockId b = region_[place];
        const bool gets_copy = place != 0 && leaves_function(function_, function_.blocks[b]) &&
                               function_[candidate_.object].operand_count == field_count_;
        if (gets_copy) {
            const ValueId copy = add_value(function_, function_[candidate_.object], {state, field_count_});
            insert_before(b, uses[0].user, copy);
            for (const Use use : uses) {
                for (ValueId& operand : function_.operands(use.user)) operand = is_object(operand) ? copy : operand;
            }
            return;
        }
        for (const Use use : uses) rewrite(b, use.user, state);
    }

    void rewrite(BlockId b, ValueId user, ValueId* state) {
        const Instruction instruction = function_[user];
        if (instruction.op == Op::SetField) {
            state[instruction.index] = function_.operand(user, 1);
            if (has_flag_) state[field_count_] = add_constant(function_, core.true_value);
            replace_value(function_, user, add_constant(function_, core.nothing));
        } else if (instruction.op == Op::GetField) {
            if (has_flag_) {
                const Instruction check{.op = Op::CheckDefined, .type = core.nothing_type, .object = "contents"_sym};
                insert_before(b, user, add_value(function_, check, {state + field_count_, 1}));
            }
            replace_value(function_, user, state[instruction.index]);
            function_[user].type = instruction.type;
        } else if (instruction.calls(BuiltinId::IsDefined)) {
            replace_value(function_, user, has_flag_ ? state[field_count_] : add_constant(function_, core.true_value));
        } else {
            ValueList kept(ValueIds(state, field_count_));
            for (const ValueId operand : function_.operands(user)) {
                if (!is_object(operand)) kept.push_back(operand);
            }
            set_operands(function_, user, kept);
        }
    }

    Function& function_;
    const Candidate& candidate_;
    DataType* const type_;
    const uint32_t field_count_;
    const bool has_flag_;
    const uint32_t width_;
    bool is_settled_ = true;  // all stores are in the block that makes the object
    SmallVector<BlockId, 16> region_;
    SmallVector<uint32_t, 32> places_;  // of each block in `region_`
    SmallVector<ValueId, 64> states_;
    SmallVector<OpenPhi, 8> open_phis_;
};

bool makes_mutables(const Function& function) {
    for (const Block& block : function.blocks) {
        for (const ValueId id : block.instructions) {
            const DataType* type = made_type(function, id);
            if (type != nullptr && type->name->is_mutable && !is_cold(function, block)) return true;
        }
    }
    return false;
}

}  // namespace

bool replace_mutables(Function& function) {
    if (!makes_mutables(function)) return false;
    if (function.blocks.size() > 1) {
        sink_into_throws(function);
        remove_dead_code(function);
    }
    bool changed = false;
    // An object that another holds escapes for now, so no promotion changes the uses of another candidate.
    for (const Candidate& candidate : find_candidates(function)) {
        changed = (!candidate.escapes && Promotion(function, candidate).run()) || changed;
    }
    return changed;
}

}  // namespace juliet
