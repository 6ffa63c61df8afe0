// What the passes leave of small functions.
#include <gtest/gtest.h>

#include "ir/ssa_compact.h"
#include "julia_source.h"
#include "optimizer/compile.h"
#include "optimizer/passes.h"

namespace juliet {
namespace {

using ssa::Op;

// The verified IR of `function`, an expression, for these argument types.
class Optimized {
public:
    Optimized(const std::string& function, const std::string& types) {
        Value signature = run_julia("Tuple{typeof(" + function + ")," + types + "}");
        ir = optimized_ir(infer_instance(find_specialization(signature, latest_world()), latest_world()));
        EXPECT_EQ(verify(ir), "") << print(ir);
    }

    // These count only outside the blocks that throw.
    [[nodiscard]] int count(Op op) const {
        return count_if([&](const ssa::Instruction& instruction) { return instruction.op == op; });
    }
    [[nodiscard]] int count(BuiltinId id) const {
        return count_if([&](const ssa::Instruction& instruction) { return instruction.calls(id); });
    }
    [[nodiscard]] int calls() const { return count(Op::Call) + count(Op::Invoke) + count(BuiltinId::ApplyIterate); }

    template <class Predicate>
    [[nodiscard]] int count_if(Predicate matches) const {
        int total = 0;
        for (const ssa::Block& block : ir.blocks) {
            for (const ssa::ValueId id : block.instructions) total += !is_cold(ir, block) && matches(ir[id]) ? 1 : 0;
        }
        return total;
    }

    ssa::Function ir;
};

TEST(Inlining, LeavesNothingOfTupleRecursionKeywordsAndSplats) {
    run_julia("weigh(x; by = 2, plus = 0) = x * by + plus");
    const Optimized code("t -> +(map(x -> weigh(x; by = 3), t)...)", "NTuple{5,Int}");
    EXPECT_EQ(code.calls(), 0);
    EXPECT_EQ(code.count(Op::New), 0);
    EXPECT_EQ(code.count(BuiltinId::MulInt), 5);
    EXPECT_EQ(code.ir.blocks.size(), 1U);
}

TEST(Inlining, ObeysNoinline) {
    run_julia("@noinline kept_apart(x) = x + 1");
    EXPECT_EQ(Optimized("x -> kept_apart(x)", "Int").count(Op::Invoke), 1);
}

TEST(Inlining, InboundsReachesOnlyThroughFunctionsThatPropagateIt) {
    run_julia("Base.@propagate_inbounds passes_on(a, i) = a[i]; @inline keeps_checks(a, i) = a[i]");
    EXPECT_EQ(Optimized("(a, i) -> @inbounds passes_on(a, i)", "Vector{Int},Int").count(Op::Branch), 0);
    EXPECT_EQ(Optimized("(a, i) -> @inbounds keeps_checks(a, i)", "Vector{Int},Int").count(Op::Branch), 1);
    EXPECT_EQ(Optimized("(a, i) -> passes_on(a, i)", "Vector{Int},Int").count(Op::Branch), 1);
}

TEST(CallExpansion, SplitsUnions) {
    const Optimized code("x -> x + 1", "Int");
    EXPECT_EQ(code.count(BuiltinId::Isa), 0);
    const Optimized split("r -> r[] + 1", "Base.RefValue{Union{Int,Float64}}");
    EXPECT_EQ(split.calls(), 0);
    EXPECT_EQ(split.count(BuiltinId::Isa), 1);
}

TEST(ConstantFolding, FoldsBranchesOnInlinedConstants) {
    run_julia("choose(x, n) = n > 2 ? x * x : x - 1");
    const Optimized code("x -> choose(x, 3)", "Int");
    EXPECT_EQ(code.ir.blocks.size(), 1U);
    EXPECT_EQ(code.count(BuiltinId::SubInt), 0);
}

TEST(DeadCode, KeepsWhatMayThrow) {
    const Optimized code("(x, y) -> (x * y; div(x, y); x)", "Int,Int");
    EXPECT_EQ(code.count(BuiltinId::MulInt), 0);
    EXPECT_EQ(code.count(BuiltinId::CheckedSdivInt), 1);
}

TEST(ImmutableReplacement, TakesApartTheResultsOfIterate) {
    const Optimized code("a -> (s = 0; for (i, x) in enumerate(a); s += i * x; end; s)", "Vector{Int}");
    EXPECT_EQ(code.count(Op::New), 0);
    EXPECT_EQ(code.count_if([](const ssa::Instruction& value) { return is<UnionType>(value.type); }), 0);
}

TEST(JumpThreading, LeavesOnePhiForEachLoopVariable) {
    const Optimized code("n -> (s = 0; for i in 1:n; s += i; end; s)", "Int");
    EXPECT_EQ(code.count_if([](const auto& value) { return value.op == Op::Phi && value.type == core.bool_type; }), 0);
    EXPECT_LE(code.count(Op::Phi), 3);
}

TEST(MutableReplacement, RemovesObjectsThatDoNotEscape) {
    EXPECT_EQ(Optimized("n -> (r = Ref(0); for i in 1:n; r[] += i; end; r[])", "Int").count(Op::New), 0);
    EXPECT_EQ(Optimized("n -> (r = Ref(0); r[] += n; r)", "Int").count(Op::New), 1);
}

TEST(MutableReplacement, RemovesBoxesOfInlinedClosures) {
    const Optimized code("function (x); y = 1; set = () -> (y = x); set(); y; end", "Int");
    EXPECT_EQ(code.count(Op::New), 0);
}

TEST(MutableReplacement, KeepsAnObjectThatAHandlerReads) {
    const Optimized code("n -> (r = Ref(0); try r[] = 1; r[] = div(1, n) catch; end; r[])", "Int");
    EXPECT_EQ(code.count(Op::New), 1);
}

int stack_objects(const Optimized& code) {
    return code.count_if([](const ssa::Instruction& value) { return value.has(ssa::kOnStack); });
}

TEST(StackAllocation, FollowsObjectsThroughCallsThatDoNotRetainThem) {
    run_julia(
        "const KEPT = []; @noinline reads(r) = r[] + 1; @noinline gives_back(r) = (r[] += 1; r); @noinline keeps(r) = "
        "(push!(KEPT, r); 1)");
    EXPECT_EQ(stack_objects(Optimized("x -> reads(gives_back(Ref(x)))", "Int")), 1);
    EXPECT_EQ(stack_objects(Optimized("x -> keeps(gives_back(Ref(x)))", "Int")), 0);
    EXPECT_EQ(stack_objects(Optimized("x -> gives_back(Ref(x))", "Int")), 0);
}

TEST(StackAllocation, LeavesOnTheHeapWhatTheNextRoundStillUses) {
    run_julia("@noinline distance(a, b) = a[] - b[]");
    const Optimized code("(old, n) -> (s = 0; for i in 1:n; new = Ref(i); s += distance(new, old); old = new; end; s)",
                         "Base.RefValue{Int},Int");
    EXPECT_EQ(code.count(Op::New), 1);
    EXPECT_EQ(stack_objects(code), 0);
}

TEST(UnboxedPhis, KeepsTheResultsOfGuardedCallsUnboxed) {
    const Optimized code("v -> v[1] * 2 + 1", "Vector{Any}");
    EXPECT_EQ(code.count(BuiltinId::MulInt), 1);
    EXPECT_EQ(code.count(BuiltinId::MulFloat), 1);
    EXPECT_GT(
        code.count_if([](const ssa::Instruction& value) { return value.op == Op::Phi && is<UnionType>(value.type); }),
        0);
}

TEST(Construction, PassesVariablesToHandlersInFrameSlots) {
    const Optimized code("n -> (y = 1; try y = 2; y = div(1, n) catch; end; y)", "Int");
    EXPECT_EQ(code.ir.slot_types.size(), 1U);
    EXPECT_EQ(code.count(Op::LoadSlot), 1);
}

TEST(Construction, ChecksOnlyVariablesThatMayBeUnassigned) {
    EXPECT_EQ(Optimized("c -> (if c; y = 1; end; y + y)", "Bool").count(Op::CheckDefined), 1);
    EXPECT_EQ(Optimized("c -> (if c; y = 1; else y = 2; end; y)", "Bool").count(Op::CheckDefined), 0);
}

TEST(Continuation, CopiesEachLoopAroundTheHeader) {
    const Optimized code("n -> (s = 0; for i in 1:n, j in 1:i; s += i * j; end; s)", "Int");
    ssa::BlockId inner = 0;
    for (ssa::BlockId b = 0; b < code.ir.blocks.size(); ++b) inner = loop_blocks(code.ir, b).empty() ? inner : b;
    const ssa::Function rest = continuation_of(code.ir, inner);
    EXPECT_EQ(verify(rest), "");
    EXPECT_EQ(rest.argument_count, live_values(code.ir, inner).size());
    int multiplications = 0;
    for (const ssa::Block& block : rest.blocks) {
        for (const ssa::ValueId id : block.instructions) multiplications += rest[id].calls(BuiltinId::MulInt) ? 1 : 0;
    }
    EXPECT_EQ(multiplications, 2);
}

TEST(CompactForm, RoundTrips) {
    const Optimized code("(a, n) -> try sum(a) + a[n] catch; 0 end", "Vector{Int},Int");
    const ssa::Function once = ssa::CompactFunction(compact(code.ir)).expand();
    EXPECT_EQ(verify(once), "");
    EXPECT_EQ(print(ssa::CompactFunction(compact(once)).expand()), print(once));
}

TEST(Verifier, RejectsAUseBeforeItsDefinition) {
    Optimized code("x -> (x + 1) * x", "Int");
    std::swap(code.ir.blocks[0].instructions[0], code.ir.blocks[0].instructions[1]);
    EXPECT_NE(verify(code.ir).find("not dominated"), std::string::npos);
}

}  // namespace
}  // namespace juliet
