// Scalar replacement of immutable values across phis.
//
// A field, a type test or a narrowing of a phi becomes a phi of the answers for the values that flow into it, if each
// of those answers is at hand. That is how the `nothing` or tuple of `iterate` turns into a Bool and two scalars.
#include "inference/transfer.h"
#include "optimizer/folding.h"
#include "optimizer/passes.h"
#include "runtime/object.h"

namespace juliet {
namespace {

using namespace ssa;

constexpr size_t kMaxPhisInWeb = 48;

// What an instruction asks of its first operand.
struct Question {
    enum Kind : uint8_t { None, Field, Test, Narrow };
    Kind kind = None;
    uint32_t index = 0;
    Value type = nullptr;  // that has the field, is tested for, or is narrowed to
    bool operator==(const Question&) const = default;
};

class Replacement {
public:
    explicit Replacement(Function& function) : function_(function) {}

    bool run() {
        for (BlockId b = 0; b < function_.blocks.size(); ++b) {
            for (const ValueId id : function_.blocks[b].instructions) {
                if (function_[id].op == Op::Phi) function_[id].index = b;
            }
        }
        for (const Block& block : function_.blocks) {
            for (const ValueId id : block.instructions) visit(id);
        }
        for (const Lifted& lifted : lifted_) {
            function_.blocks[function_[lifted.answer].index].instructions.insert_at(0, lifted.answer);
        }
        return !lifted_.empty();
    }

private:
    struct Lifted {
        Question question;
        ValueId answer;
        uint32_t earlier;  // the entry before this one for the same phi
    };

    Question question_of(ValueId id) {
        const Instruction& instruction = function_[id];
        if (instruction.op == Op::GetField) {
            auto* owner = as<DataType>(function_[function_.operand(id, 0)].type);
            if (owner != nullptr && !owner->name->is_mutable) return {Question::Field, instruction.index, owner};
        } else if (instruction.calls(BuiltinId::GetField)) {
            // A tuple whose exact type is known only at run time.
            auto* owner = as_instance_of(function_[function_.operand(id, 0)].type, core.tuple_name);
            Value position = function_.constant(function_.operand(id, 1));
            if (owner == nullptr || position == nullptr || !is_int(position)) return {};
            if (!instruction.has(kNoThrow) || !is_always_defined(owner, unbox<uint64_t>(position) - 1)) return {};
            return {Question::Field, static_cast<uint32_t>(unbox<int64_t>(position) - 1), owner};
        } else if (instruction.op == Op::Pi) {
            if (is_concrete(instruction.type)) return {Question::Narrow, 0, instruction.type};
        } else if (instruction.calls(BuiltinId::Isa) || instruction.calls(BuiltinId::Egal)) {
            Value other = function_.constant(function_.operand(id, 1));
            if (other == nullptr || !instruction.has(kNoThrow)) return {};
            if (instruction.calls(BuiltinId::Isa)) return {Question::Test, 0, other};
            if (type_of(other)->instance != nullptr) return {Question::Test, 0, type_of(other)};
        }
        return {};
    }

    void visit(ValueId id) {
        if (function_[id].operand_count == 0) return;
        ValueId& first = function_.operands(id)[0];
        first = resolve(function_, first);
        const ValueId phi = strip_pis(function_, first);
        if (function_[phi].op != Op::Phi || resolve(function_, id) != id) return;
        const Question question = question_of(id);
        // Narrowing pays only if it can spare a union its tag.
        if (question.kind == Question::None ||
            (question.kind == Question::Narrow && !is<UnionType>(function_[phi].type))) {
            return;
        }
        web_.clear();
        if (answer_of(phi, question) == kNone && !gather(phi, question)) return;
        const ValueId answer = lift(phi, question, id);
        Value type = function_[id].type;
        replace_value(function_, id, answer);
        function_[id].type = type;
    }

    [[nodiscard]] bool is_at_hand(ValueId leaf, Question question) const {
        const Instruction& instruction = function_[leaf];
        if (!overlaps(instruction.type, question.type)) return true;
        if (instruction.op == Op::Constant && question.kind != Question::Field) return true;
        if (!fits(instruction.type, question.type)) return false;
        if (question.kind != Question::Field) return true;
        if (instruction.op == Op::Constant) return is_field_defined(instruction.object, question.index);
        return (instruction.op == Op::New || instruction.calls(BuiltinId::Tuple)) &&
               question.index < instruction.operand_count;
    }

    // What flows in by an operand of a phi: another phi, or the value that best answers the question.
    [[nodiscard]] ValueId source_of(ValueId operand, Question question) const {
        operand = resolve(function_, operand);
        const ValueId source = strip_pis(function_, operand);
        const bool is_decided = !overlaps(function_[operand].type, question.type) ||
                                (question.kind != Question::Field && fits(function_[operand].type, question.type));
        return is_decided ? operand : source;
    }

    [[nodiscard]] bool is_inner_phi(ValueId source, Question question) const {
        return function_[source].op == Op::Phi && !is_at_hand(source, question);
    }

    // Finds the phis that need an answer. False if some value that flows into them has none.
    bool gather(ValueId root, Question question) {
        web_.push_back(root);
        for (size_t i = 0; i < web_.size(); ++i) {
            for (const ValueId operand : function_.operands(web_[i])) {
                const ValueId source = source_of(operand, question);
                if (is_at_hand(source, question)) continue;
                if (function_[source].op != Op::Phi || web_.size() >= kMaxPhisInWeb) return false;
                if (!web_.contains(source) && answer_of(source, question) == kNone) web_.push_back(source);
            }
        }
        return true;
    }

    [[nodiscard]] ValueId answer_of(ValueId phi, Question question) const {
        for (uint32_t i = phi < latest_.size() ? latest_[phi] : kNone; i != kNone; i = lifted_[i].earlier) {
            if (lifted_[i].question == question) return lifted_[i].answer;
        }
        return kNone;
    }

    ValueId leaf_answer(ValueId leaf, Question question) {
        Value constant = function_.constant(leaf);
        const bool matches =
            constant != nullptr ? isa(constant, question.type) : overlaps(function_[leaf].type, question.type);
        if (question.kind == Question::Test) return add_constant(function_, box_bool(matches));
        if (!matches) return add_undef(function_);
        if (question.kind == Question::Narrow) return leaf;
        if (constant != nullptr) return add_constant(function_, get_field(constant, question.index));
        return function_.operand(leaf, question.index);
    }

    ValueId lift(ValueId root, Question question, ValueId asker) {
        Value type = question.kind == Question::Field
                         ? field_types(static_cast<DataType*>(question.type))->at(question.index)
                         : function_[asker].type;
        for (const ValueId phi : web_) {
            const ValueId answer = add_phi(function_, type);
            function_[answer].index = function_[phi].index;
            if (latest_.size() <= phi) latest_.resize(function_.values.size(), kNone);
            lifted_.push_back({question, answer, latest_[phi]});
            latest_[phi] = static_cast<uint32_t>(lifted_.size() - 1);
        }
        for (const ValueId phi : web_) {
            ValueList answers(function_.operands(phi));
            for (ValueId& operand : answers) {
                const ValueId source = source_of(operand, question);
                operand = is_inner_phi(source, question) ? answer_of(source, question) : leaf_answer(source, question);
            }
            set_operands(function_, answer_of(phi, question), answers);
        }
        return answer_of(root, question);
    }

    Function& function_;
    SmallVector<ValueId, 16> web_;
    ScannedList<Lifted, 16> lifted_;
    SmallVector<uint32_t, 64> latest_;  // for each phi, its last entry in `lifted_`
};

}  // namespace

bool replace_immutables(Function& function) { return function.blocks.size() > 1 && Replacement(function).run(); }

}  // namespace juliet
