// What inference finds, what it caches, and when that ends.
#include <gtest/gtest.h>

#include "inference/session.h"
#include "inference/transfer.h"
#include "julia_source.h"
#include "optimizer/compile.h"
#include "optimizer/finish.h"

namespace juliet {
namespace {

Value signature_of(const std::string& function, const std::string& types) {
    return run_julia("Tuple{typeof(" + function + ")," + types + "}");
}

MethodInstance* instance_for(const std::string& function, const std::string& types) {
    Value signature = signature_of(function, types);
    return find_specialization(signature, latest_world());
}

CodeInstance* inferred(const std::string& function, const std::string& types = "") {
    MethodInstance* instance = instance_for(function, types);
    return infer_instance(instance, latest_world());
}

testing::AssertionResult returns(const std::string& function, const std::string& types, const std::string& expected) {
    Value signature = signature_of(function, types);
    Value found = infer_return_type(signature, latest_world());
    if (types_equal(found, run_julia(expected))) return testing::AssertionSuccess();
    return testing::AssertionFailure() << function << " gives " << describe(found);
}

Lattice type(const std::string& source) { return Lattice::of(run_julia(source)); }
Lattice constant(const std::string& source) { return Lattice::exactly(run_julia(source)); }

TEST(Lattice, JoinsConstantsToTheirTypeAndKeepsSharedFields) {
    EXPECT_EQ(join(constant("1"), constant("2")), type("Int"));
    EXPECT_EQ(join(constant("1"), constant("1")), constant("1"));
    const Lattice pair = join(constant("(1, 2.0)"), constant("(1, 3.0)"));
    ASSERT_TRUE(pair.is_partial());
    EXPECT_EQ(pair.fields()[0], constant("1"));
    EXPECT_EQ(pair.fields()[1], type("Float64"));
}

TEST(Lattice, KeepsUnionsSmall) {
    EXPECT_EQ(join(type("Int"), constant("nothing")), type("Union{Int,Nothing}"));
    EXPECT_EQ(join(type("Union{Int8,Int16,Int32,Int64}"), type("Int128")), type("Signed"));
}

TEST(Lattice, RepeatedNestingStopsGrowing) {
    Lattice value = type("Int");
    for (int round = 0;; ++round) {
        ASSERT_LT(round, 100);
        const Lattice next = join(value, Lattice::tuple({&value, 1}).widened());
        if (next == value) break;
        value = next;
    }
}

TEST(Lattice, NarrowsUnions) {
    EXPECT_EQ(meet(type("Union{Int,String}"), run_julia("Real")), type("Int"));
    EXPECT_EQ(subtract(type("Union{Int,String}"), run_julia("Real")), type("String"));
    EXPECT_TRUE(meet(constant("1"), run_julia("String")).is_bottom());
}

TEST(Transfer, KnowsWhichDivisionsCannotThrow) {
    const auto effects = [](const std::string& divisor) {
        const Lattice arguments[] = {type("Int"), constant(divisor)};
        return transfer_builtin(BuiltinId::CheckedSdivInt, arguments).effects;
    };
    EXPECT_EQ(effects("3"), effect::kTotal);
    EXPECT_EQ(effects("0"), effect::kFoldable);
    EXPECT_EQ(effects("-1"), effect::kFoldable);
}

TEST(Inference, CachesAConstantResultWithoutCode) {
    run_julia("the_answer(x) = length((x, x)) * 21");
    const CodeInstance* code = inferred("the_answer", "Float64");
    ASSERT_NE(constant_result(code), nullptr);
    EXPECT_TRUE(egal(constant_result(code), box_int(42)));
    EXPECT_EQ(code->inferred, nullptr);
    EXPECT_EQ(code->entry, 0U);
    EXPECT_EQ(inferred("the_answer", "Float64"), code);
}

TEST(Inference, KeepsCodeForAConstantResultWithEffects) {
    run_julia("noisy_answer(r) = (r[] = 1; 42)");
    const CodeInstance* code = inferred("noisy_answer", "Base.RefValue{Int}");
    EXPECT_EQ(constant_result(code), nullptr);
    EXPECT_NE(code->inferred, nullptr);
}

TEST(Inference, NarrowsByConditions) {
    run_julia(R"(
        or_zero(x) = x === nothing ? 0 : x
        through_calls(x) = !isnothing(x) && x > 0 ? x : 0
        through_variable(x) = (ok = x isa Int; ok ? x : 0)
        reassigned(x) = (ok = x isa Int; x = "s"; ok ? x : "t"))");
    EXPECT_TRUE(returns("or_zero", "Union{Int,Nothing}", "Int"));
    EXPECT_TRUE(returns("through_calls", "Union{Int,Nothing}", "Int"));
    EXPECT_TRUE(returns("through_variable", "Any", "Int"));
    EXPECT_TRUE(returns("reassigned", "Any", "String"));
}

TEST(Inference, SolvesMutualRecursion) {
    run_julia("ping(n) = n == 0 ? 1 : pong(n - 1); pong(n) = n == 0 ? 2.0 : ping(n - 1)");
    EXPECT_TRUE(returns("ping", "Int", "Union{Int,Float64}"));
}

TEST(Inference, EndsOnSignaturesThatGrowForEver) {
    run_julia(
        "nest(x, n) = n == 0 ? 0 : nest((x,), n - 1) + nest([x], n - 1); count_up(::Val{N}) where {N} = count_up(Val(N "
        "+ 1))");
    EXPECT_TRUE(isa(box_int(0), inferred("nest", "Int,Int")->return_type));
    EXPECT_NE(inferred("count_up", "Val{0}"), nullptr);
}

TEST(Inference, IsExactForTuplesKeywordsAndBroadcasts) {
    run_julia(R"(
        flip(t) = reverse(map(x -> (x, 1), t))
        scaled(x; by = 2, plus = 0) = x * by + plus
        use_keywords(x) = scaled(x; plus = 0.5)
        spread(p) = tuple(p..., 1)
        fused(a, b) = a .* 2 .+ b
        @generated arity(xs...) = Val(length(xs))
        as_real(x) = invoke(abs2, Tuple{Real}, x))");
    EXPECT_TRUE(returns("flip", "Tuple{Int,String,Char,Bool,Int8}",
                        "Tuple{Tuple{Int8,Int},Tuple{Bool,Int},Tuple{Char,Int},Tuple{String,Int},Tuple{Int,Int}}"));
    EXPECT_TRUE(returns("use_keywords", "Int", "Float64"));
    EXPECT_TRUE(returns("spread", "Pair{Int,String}", "Tuple{Int,String,Int}"));
    EXPECT_TRUE(returns("fused", "Matrix{Int},Vector{Float32}", "Matrix{Float32}"));
    EXPECT_TRUE(returns("arity", "Int,Int", "Val{2}"));
    EXPECT_TRUE(returns("as_real", "Int", "Int"));
}

TEST(Inference, FoldsTypesWithFreshVariables) {
    run_julia("holds_reals(x) = x isa Pair{<:Real,<:Real}; two_variables() = TypeVar(:T) === TypeVar(:T)");
    EXPECT_EQ(constant_result(inferred("holds_reals", "Pair{Int,Float64}")), core.true_value);
    EXPECT_NE(constant_result(inferred("two_variables")), core.true_value);
}

TEST(Inference, DoesNotRunEffectsOnTheWayToAThrow) {
    run_julia(R"(
        const complaints = Int[]
        checked(x) = x < 0 ? (push!(complaints, x); error("negative")) : x
        check_constant() = checked(-1))");
    EXPECT_TRUE(returns("check_constant", "", "Union{}"));
    EXPECT_EQ(run_julia("isempty(complaints)"), core.true_value);
}

TEST(Inference, TakesOnlyTheLibrarysFunctionsForThrowers) {
    run_julia("throw_dice(n) = n + 1; play(n) = throw_dice(2n)");
    EXPECT_TRUE(returns("play", "Int", "Int"));
}

TEST(Inference, EndsAResultWhenAMethodOrAConstantChanges) {
    run_julia("const FACTOR = 2; inner(x) = 1; outer(x) = inner(x) * FACTOR");
    const CodeInstance* first = inferred("outer", "Int");
    run_julia("inner(x::String) = 3");
    EXPECT_EQ(first->max_world, kLastWorld);
    run_julia("inner(x::Int) = 5");
    EXPECT_EQ(first->max_world, latest_world() - 1);
    const CodeInstance* second = inferred("outer", "Int");
    EXPECT_TRUE(egal(constant_result(second), box_int(10)));
    run_julia("const FACTOR = 3");
    EXPECT_LT(second->max_world, latest_world());
    EXPECT_TRUE(egal(constant_result(inferred("outer", "Int")), box_int(15)));
}

class CountingInterpreter : public OptimizingInterpreter {
public:
    CountingInterpreter(InferenceParameters parameters, List* cache)
        : OptimizingInterpreter(parameters, cache, cache) {}
    int optimized = 0;
    int cached_results = 0;

private:
    void transform_optimized(const CodeInstance* /*code*/, ssa::Function& /*function*/) override { ++optimized; }
    Value transform_cached(const CodeInstance* /*code*/, Value inferred) override {
        ++cached_results;
        return inferred;
    }
};

TEST(AbstractInterpreter, AnotherOneHasItsOwnCacheAndHooks) {
    run_julia("private_inner(x) = x * x; private_outer(x) = private_inner(x) + 1");
    MethodInstance* instance = instance_for("private_outer", "Int");
    CountingInterpreter interpreter({}, make_hash_set());
    EXPECT_EQ(Session(interpreter, latest_world()).infer(instance)->return_type, core.int64_type);
    EXPECT_EQ(instance->code, nullptr);
    EXPECT_GE(interpreter.optimized, 2);
    EXPECT_GE(interpreter.cached_results, interpreter.optimized);
    EXPECT_GE(interpreter.results().size(), 2U);
}

TEST(AbstractInterpreter, AnswersAnyPastItsBudget) {
    run_julia("@noinline far(x) = x * x; near(x) = far(x)");
    CountingInterpreter interpreter({.max_steps = 1}, make_hash_set());
    MethodInstance* instance = instance_for("near", "Int");
    EXPECT_EQ(Session(interpreter, latest_world()).infer(instance)->return_type, core.any_type);
}

}  // namespace
}  // namespace juliet
