#include "codegen/llvm/small_tables.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Operator.h>

#include <set>

namespace juliet::llvm_backend {
namespace {

constexpr size_t kMostElements = 4;
constexpr unsigned kOffsetBits = 64;

// A place in a frame slot, at `fixed + scale * index` bytes.
struct Offset {
    int64_t fixed = 0;
    llvm::Value* index = nullptr;
    int64_t scale = 0;
};

class Table {
public:
    Table(llvm::AllocaInst& slot, const llvm::LoopInfo& loops) : slot_(slot), loops_(loops) {}

    bool select_elements() {
        if (!gather_uses(&slot_, {}) || elements_.empty() || elements_.size() > kMostElements) return false;
        const auto is_worth_it = [&](const auto& read) {
            const llvm::Loop* loop = loops_.getLoopFor(read.first->getParent());
            return loop != nullptr && llvm::any_of(stores_, [&](const auto* store) { return loop->contains(store); });
        };
        if (!is_aligned_to_elements() || !llvm::any_of(indexed_reads_, is_worth_it)) return false;
        for (const auto& [load, offset] : indexed_reads_) replace(load, offset);
        return true;
    }

private:
    // False unless the slot is only read, and written at fixed offsets, as values of one type.
    bool gather_uses(llvm::Value* address, const Offset& offset) {
        return llvm::all_of(address->users(), [&](llvm::User* user) {
            if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
                Offset moved = offset;
                return advance(moved, *step) && gather_uses(step, moved);
            }
            if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) {
                if (offset.index != nullptr) indexed_reads_.emplace_back(load, offset);
                return load->isSimple() && has_element_type(load);
            }
            if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
                stores_.push_back(store);
                elements_.insert(offset.fixed);
                return store->isSimple() && offset.index == nullptr && store->getValueOperand() != address &&
                       has_element_type(store->getValueOperand());
            }
            return llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
        });
    }

    bool advance(Offset& offset, const llvm::GetElementPtrInst& step) const {
        llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indices;
        llvm::APInt fixed(kOffsetBits, 0);
        if (layout().getIndexTypeSizeInBits(step.getType()) != kOffsetBits ||
            !step.collectOffset(layout(), kOffsetBits, indices, fixed) || !fixed.isSignedIntN(32)) {
            return false;
        }
        offset.fixed += fixed.getSExtValue();
        if (indices.empty()) return true;
        if (indices.size() > 1 || offset.index != nullptr) return false;
        offset.index = indices.front().first;
        offset.scale = indices.front().second.getSExtValue();
        return offset.index->getType()->isIntegerTy(kOffsetBits);
    }

    bool has_element_type(const llvm::Value* value) {
        if (type_ == nullptr) type_ = value->getType();
        return value->getType() == type_ && type_->isSingleValueType() && !type_->isVectorTy();
    }

    // A read then gets one whole element, or bytes that nothing wrote.
    [[nodiscard]] bool is_aligned_to_elements() const {
        const auto size = static_cast<int64_t>(layout().getTypeAllocSize(type_).getFixedValue());
        const auto slot_size = slot_.getAllocationSize(layout());
        const auto is_element = [&](int64_t start) {
            return slot_size && start % size == 0 && start >= 0 &&
                   static_cast<uint64_t>(start + size) <= slot_size->getFixedValue();
        };
        return llvm::all_of(elements_, is_element) && llvm::all_of(indexed_reads_, [&](const auto& read) {
                   return read.second.fixed % size == 0 && read.second.scale > 0 && read.second.scale % size == 0;
               });
    }

    void replace(llvm::LoadInst* load, const Offset& offset) {
        llvm::IRBuilder<> builder(load);
        llvm::Value* chosen = nullptr;
        for (const int64_t start : elements_) {
            if ((start - offset.fixed) % offset.scale != 0) continue;
            llvm::Value* address = builder.CreatePtrAdd(&slot_, builder.getInt64(start));
            llvm::Value* element = builder.CreateAlignedLoad(type_, address, llvm::Align(1));
            llvm::Value* position = builder.getInt64((start - offset.fixed) / offset.scale);
            chosen = chosen == nullptr
                         ? element
                         : builder.CreateSelect(builder.CreateICmpEQ(offset.index, position), element, chosen);
        }
        // One read may be the index of another, so each stays until the next pass removes what is unused.
        if (chosen != nullptr) load->replaceAllUsesWith(chosen);
    }

    [[nodiscard]] const llvm::DataLayout& layout() const { return slot_.getDataLayout(); }

    llvm::AllocaInst& slot_;
    const llvm::LoopInfo& loops_;
    llvm::Type* type_ = nullptr;
    std::set<int64_t> elements_;
    llvm::SmallVector<llvm::StoreInst*, kMostElements> stores_;
    llvm::SmallVector<std::pair<llvm::LoadInst*, Offset>, 2> indexed_reads_;
};

}  // namespace

bool select_from_small_tables(const LoopFacts& facts) {
    bool has_changed = false;
    for (llvm::Instruction& each : facts.function.getEntryBlock()) {
        if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&each))
            has_changed |= Table(*slot, facts.loops).select_elements();
    }
    return has_changed;
}

}  // namespace juliet::llvm_backend
