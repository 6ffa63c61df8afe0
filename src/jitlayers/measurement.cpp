#include "jitlayers/measurement.h"

#include <atomic>

#include "gc/collector.h"
#include "runtime/native.h"

namespace juliet::jit {
namespace {

std::atomic<int64_t> measurements = 0;
std::atomic<uint64_t> compiler_bytes = 0;
std::atomic<uint64_t> compiler_objects = 0;

}  // namespace

void set_measuring(bool begins) { measurements += begins ? 1 : -1; }
bool is_measuring() { return measurements.load(std::memory_order_relaxed) != 0; }

UnmeasuredScope::UnmeasuredScope(bool is_outermost) : is_counting_(is_outermost && is_measuring()) {
    if (!is_counting_) return;
    const gc::Statistics before = gc::statistics();
    bytes_ = before.allocated_bytes;
    objects_ = before.allocation_count;
}

UnmeasuredScope::~UnmeasuredScope() {
    if (!is_counting_) return;
    const gc::Statistics after = gc::statistics();
    compiler_bytes += after.allocated_bytes - bytes_;
    compiler_objects += after.allocation_count - objects_;
}

JULIET_NATIVE(void, juliet_set_measuring, (bool begins)) { set_measuring(begins); }

JULIET_NATIVE(uint64_t, juliet_measured_bytes, ()) { return gc::statistics().allocated_bytes - compiler_bytes; }

JULIET_NATIVE(uint64_t, juliet_measured_objects, ()) { return gc::statistics().allocation_count - compiler_objects; }

}  // namespace juliet::jit
