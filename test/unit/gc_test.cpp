// The collector: roots, generations, weak references, finalizers and threads.
// Stacks are scanned conservatively, so tests of what dies make many objects and allow for a few survivors.
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "gc/collector.h"
#include "julia_source.h"
#include "runtime/finalizers.h"

namespace juliet {
namespace {

using gc::Collection;

constexpr size_t kMany = 1000;
constexpr size_t kStaleRoots = 20;

String* numbered(size_t number) { return make_string("number " + std::to_string(number)); }
bool is_numbered(Value value, size_t number) {
    return is<String>(value) && static_cast<String*>(value)->view() == "number " + std::to_string(number);
}

// Reuses the cells of whatever was freed.
void churn() {
    for (size_t i = 0; i < 400'000; ++i) make_string("some garbage");
}

Value make_weak(Value target) {
    Value weak = gc::allocate(sizeof(Value), core.weak_ref_type);
    *bytes_at<Value>(weak) = target;
    return weak;
}

Value make_tree(int depth) {
    return depth == 0 ? core.nothing : make_svec({make_tree(depth - 1), make_tree(depth - 1)});
}
size_t count_nodes(Value tree) {
    const auto* node = as<SimpleVector>(tree);
    return node == nullptr ? 0 : 1 + count_nodes(node->at(0)) + count_nodes(node->at(1));
}

TEST(Collector, KeepsWhatContainersHold) {
    gc::Vector<Value> values;
    for (size_t i = 0; i < kMany; ++i) values.push_back(numbered(i));
    gc::collect(Collection::Full);
    churn();
    for (size_t i = 0; i < kMany; ++i) ASSERT_TRUE(is_numbered(values[i], i));
}

TEST(Collector, InteriorPointersKeepObjectsAlive) {
    gc::Vector<const char*> texts;
    for (const size_t length : {20, 1000, 100'000})
        texts.push_back(make_string(std::string(length, 'x'))->data() + length - 3);
    gc::collect(Collection::Full);
    for (const size_t length : {20, 1000, 100'000}) {
        for (size_t i = 0; i < 200; ++i) make_string(std::string(length, 'y'));
    }
    for (const char* text : texts) EXPECT_STREQ(text, "xxx");
}

TEST(Collector, OldObjectsKeepYoungOnes) {
    for (const size_t length : {3, 500, 100'000}) {
        SimpleVector* old = allocate_svec(length);
        gc::collect(Collection::Minor);
        ASSERT_NE(type_word(old) & kOldBit, 0U);
        for (size_t i = 0; i < length; i += 97) old->set(i, numbered(i));
        gc::collect(Collection::Minor);
        churn();
        for (size_t i = 0; i < length; i += 97) ASSERT_TRUE(is_numbered(old->at(i), i));
    }
}

TEST(Collector, ImageObjectsKeepOldOnes) {
    static uintptr_t image[2 + kMany] = {0, kMany};
    image[0] = reinterpret_cast<uintptr_t>(core.simple_vector_type) | kImageBit | kOldBit | kWatchedBit;
    auto* outside = reinterpret_cast<SimpleVector*>(image + 1);
    {
        gc::Vector<Value> values;
        for (size_t i = 0; i < kMany; ++i) values.push_back(numbered(i));
        gc::collect(Collection::Minor);
        for (size_t i = 0; i < kMany; ++i) outside->set(i, values[i]);
    }
    gc::collect(Collection::Full);
    gc::collect(Collection::Full);
    churn();
    for (size_t i = 0; i < kMany; ++i) ASSERT_TRUE(is_numbered(outside->at(i), i));
}

TEST(Collector, ReusedCellsAreZero) {
    for (size_t round = 0; round < 20'000; ++round) {
        const size_t length = 1 + round % 700;
        SimpleVector* vector = allocate_svec(length);
        ASSERT_TRUE(std::ranges::all_of(*vector, [](Value value) { return value == nullptr; }));
        std::ranges::fill(*vector, core.nothing);
    }
}

TEST(Collector, ClearsOnlyWeakReferencesToTheDead) {
    gc::Vector<Value> weak;
    for (size_t i = 0; i < kMany; ++i) weak.push_back(make_weak(numbered(i)));
    const gc::Vector<Value> kept = {*bytes_at<Value>(weak.back())};
    gc::collect(Collection::Full);
    const auto cleared = std::ranges::count_if(weak, [](Value w) { return *bytes_at<Value>(w) == core.nothing; });
    EXPECT_GE(static_cast<size_t>(cleared), kMany - kStaleRoots);
    EXPECT_EQ(*bytes_at<Value>(weak.back()), kept[0]);
}

TEST(Collector, QueuesFinalizersAndRunsEachOnce) {
    static size_t finalized = 0;
    void (*const callback)(Value) = [](Value object) { finalized += is_numbered(object, 7) ? 1 : 0; };
    for (size_t i = 0; i < kMany; ++i) gc::add_finalizer({numbered(7), box(core.void_pointer_type, callback)});
    gc::collect(Collection::Minor);
    gc::collect(Collection::Full);
    churn();
    EXPECT_EQ(finalized, 0U);
    run_due_finalizers(current_task());
    gc::collect(Collection::Full);
    run_due_finalizers(current_task());
    EXPECT_GE(finalized, kMany - kStaleRoots);
    EXPECT_LE(finalized, kMany);
}

TEST(Collector, CountsAllocationsExactly) {
    const gc::Statistics before = gc::statistics();
    for (size_t i = 0; i < 1'000'000; ++i) allocate_svec(2);
    const gc::Statistics after = gc::statistics();
    EXPECT_EQ(after.allocation_count - before.allocation_count, 1'000'000U);
    EXPECT_EQ(after.allocated_bytes - before.allocated_bytes, 32'000'000U);
}

TEST(Collector, GivesMemoryBack) {
    gc::Vector<Value> vectors;
    for (size_t i = 0; i < 100'000; ++i) vectors.push_back(allocate_svec(400));
    const uint64_t peak = gc::statistics().mapped_bytes;
    vectors = gc::Vector<Value>();
    gc::collect(Collection::Full);
    EXPECT_LT(gc::statistics().mapped_bytes, peak * 3 / 4);
}

TEST(Collector, ThrowsWhenMemoryRunsOut) {
    Value exception = catching([] { gc::allocate_uninitialized(size_t{1} << 50, core.string_type); });
    ASSERT_NE(exception, nullptr);
    EXPECT_EQ(type_of(exception), run_julia("OutOfMemoryError"));
}

TEST(Collector, ThreadsAllocateAndMarkTogether) {
    gc::set_marker_count(3);
    std::atomic<size_t> intact = 0;
    const auto work = [&] {
        adopt_thread();
        Value kept = make_tree(17);
        for (int round = 0; round < 100; ++round) {
            intact += count_nodes(make_tree(12)) == 4095 ? 1 : 0;
            if (round % 40 == 0) gc::collect(Collection::Full);
        }
        intact += count_nodes(kept) == 131'071 ? 1 : 0;
        gc::detach_thread();
    };
    {
        const gc::BlockingRegion blocked;
        const std::jthread threads[] = {std::jthread(work), std::jthread(work), std::jthread(work)};
    }
    EXPECT_EQ(intact, 3 * 101U);
}

TEST(CollectorDeathTest, StressFindsAMissingBarrier) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto store_without_barrier = [] {
        const gc::Vector<SimpleVector*> old = {allocate_svec(1)};
        gc::collect(Collection::Minor);
        *old[0]->begin() = numbered(1);
        gc::set_stress(1'000'000);
        gc::collect(Collection::Minor);
    };
    EXPECT_DEATH(store_without_barrier(), "without a write barrier");
}

}  // namespace
}  // namespace juliet
