// Linear scan (Poletto and Sarkar) without splitting. When registers run out, the range that gains least from one
// goes to the frame. A range may keep a register that calls overwrite, at the price of a store and a load around each
// call that it spans: so the cold calls of a hot loop cost that loop nothing.
#include "codegen/baseline/allocation.h"

#include <algorithm>
#include <bit>
#include <queue>

namespace juliet::baseline {
namespace {

constexpr RegisterSet kPreserved = 0xF008;    // rbx and r12 to r15
constexpr RegisterSet kOverwritten = 0x0FC0;  // rsi, rdi and r8 to r11
constexpr RegisterSet kVectors = RegisterSet{0x3FFF} << kFirstVectorRegister;

class Allocator {
public:
    explicit Allocator(const Analysis& analysis) : analysis_(analysis), ranges_(analysis.ranges) {}

    Allocation run() {
        result_.homes.resize(ranges_.size());
        result_.set_aside.resize(analysis_.call_sites.size());
        result_.frame_size = sizeof(kSavedRegisters) * sizeof(uint64_t);
        sort_ranges();
        index_calls();
        for (const uint64_t key : order_) choose_register(static_cast<uint32_t>(key));
        for (const uint64_t key : order_) settle(static_cast<uint32_t>(key));
        for (const FrameSlot& slot : analysis_.function.slots) {
            result_.slot_offsets.push_back(reserve(slot.size, std::max<uint32_t>(slot.alignment, 8)));
        }
        reserve(outgoing_size(), 16);
        return std::move(result_);
    }

private:
    struct Tenant {
        uint32_t range = kNone;
        uint32_t end = 0;
        float gain = 0;
    };
    // The end of a range in the frame, and its offset.
    using Lease = std::pair<uint32_t, int32_t>;
    using Leases = std::priority_queue<Lease, std::vector<Lease>, std::greater<>>;

    void sort_ranges() {
        for (uint32_t range = 0; range < ranges_.size(); ++range) {
            if (!ranges_[range].is_empty()) order_.push_back(uint64_t{ranges_[range].start} << 32 | range);
        }
        std::sort(order_.begin(), order_.end());
    }

    void index_calls() {
        const std::vector<CallSite>& sites = analysis_.call_sites;
        calls_before_.resize(analysis_.function.instructions.size() + 2);
        frequency_before_.resize(sites.size() + 1);
        uint32_t count = 0;
        for (uint32_t position = 0; position < calls_before_.size(); ++position) {
            calls_before_[position] = count;
            if (count < sites.size() && sites[count].position == position) {
                frequency_before_[count + 1] = frequency_before_[count] + sites[count].frequency;
                ++count;
            }
        }
    }

    // The indices of the call sites that lie strictly inside `range`, as a half-open interval.
    [[nodiscard]] std::pair<uint32_t, uint32_t> calls_inside(const LiveRange& range) const {
        const uint32_t first = calls_before_[range.start + 1];
        return {first, std::max(first, calls_before_[range.end])};
    }

    void choose_register(uint32_t index) {
        const Type type = analysis_.type_of_range(index);
        if (type == Type::I128) return;
        const LiveRange& range = ranges_[index];
        const auto [first_call, end_call] = calls_inside(range);
        const auto call_cost = static_cast<float>(2 * (frequency_before_[end_call] - frequency_before_[first_call]));

        Register best = kInFrame;
        float best_profit = 0;
        float best_gain = 0;
        const auto consider = [&](RegisterSet candidates, float gain) {
            for (; candidates != 0 && gain > best_profit; candidates &= candidates - 1) {
                const auto candidate = static_cast<Register>(std::countr_zero(candidates));
                const Tenant& tenant = tenants_[candidate];
                const float profit = gain - (tenant.end <= range.start ? 0 : tenant.gain);
                if (profit <= best_profit) continue;
                best = candidate;
                best_profit = profit;
                best_gain = gain;
            }
        };
        consider(is_float(type) ? kVectors : kOverwritten, range.weight - call_cost);
        if (!is_float(type)) consider(kPreserved, range.weight);
        if (best == kInFrame) return;
        if (tenants_[best].end > range.start) result_.homes[tenants_[best].range].where = kInFrame;
        tenants_[best] = {index, range.end, best_gain};
        result_.homes[index].where = best;
    }

    void settle(uint32_t index) {
        const LiveRange& range = ranges_[index];
        Home& home = result_.homes[index];
        if (home.where == kInFrame) {
            const bool is_wide = analysis_.type_of_range(index) == Type::I128;
            Leases& leases = is_wide ? wide_leases_ : leases_;
            if (!leases.empty() && leases.top().first < range.start) {
                home.offset = leases.top().second;
                leases.pop();
            } else {
                home.offset = reserve(is_wide ? 16 : 8, 8);
            }
            leases.emplace(range.end, home.offset);
            return;
        }
        const RegisterSet bit = RegisterSet{1} << home.where;
        result_.used |= bit;
        const auto [first_call, end_call] = calls_inside(range);
        if ((bit & kPreserved) != 0 || first_call == end_call) return;
        if (result_.aside_offsets[home.where] == 0) result_.aside_offsets[home.where] = reserve(8, 8);
        for (uint32_t call = first_call; call < end_call; ++call) result_.set_aside[call] |= bit;
    }

    int32_t reserve(uint32_t size, uint32_t alignment) {
        result_.frame_size = (result_.frame_size + size + alignment - 1) & ~(alignment - 1);
        return -static_cast<int32_t>(result_.frame_size);
    }

    [[nodiscard]] uint32_t outgoing_size() const {
        uint32_t size = 0;
        for (const Call& call : analysis_.function.calls) {
            ArgumentPlaces places;
            for (const ValueId argument : analysis_.function.arguments_of(call)) {
                places.next(analysis_.at(argument).type);
            }
            size = std::max(size, places.stack_size());
        }
        return size;
    }

    const Analysis& analysis_;
    const std::vector<LiveRange>& ranges_;
    Allocation result_;
    std::vector<uint64_t> order_;  // the start of each range, above its index
    std::vector<uint32_t> calls_before_;
    std::vector<double> frequency_before_;
    Tenant tenants_[kRegisterCount];
    Leases leases_;
    Leases wide_leases_;
};

}  // namespace

Home ArgumentPlaces::next(Type type) {
    static constexpr Register kIntegerRegisters[] = {7, 6, 2, 1, 8, 9};  // rdi, rsi, rdx, rcx, r8, r9
    constexpr uint32_t kVectorArguments = 8;
    if (is_float(type) && vectors_ < kVectorArguments)
        return {static_cast<Register>(kFirstVectorRegister + vectors_++)};
    if (!is_float(type) && integers_ < sizeof(kIntegerRegisters)) return {kIntegerRegisters[integers_++]};
    stack_size_ += 8;
    return {kInFrame, static_cast<int32_t>(stack_size_ - 8)};
}

Allocation allocate_homes(const Analysis& analysis) { return Allocator(analysis).run(); }

}  // namespace juliet::baseline
