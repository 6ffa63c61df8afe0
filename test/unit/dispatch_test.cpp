#include "runtime/dispatch.h"

#include <gtest/gtest.h>

#include "julia_source.h"
#include "runtime/signature_filter.h"
#include "runtime/types.h"

namespace juliet {
namespace {

MethodMatches matches_of(const std::string& signature, size_t limit = kNoMatchLimit) {
    Value type = run_julia(signature);
    return find_methods(type, latest_world(), limit);
}

CodeInstance* code_for(const std::string& signature) {
    Value type = run_julia(signature);
    auto* code = make<CodeInstance>();
    code->max_world = kLastWorld;
    gc::store(code, code->instance, find_specialization(type, latest_world()));
    return code;
}

TEST(Dispatch, ChoosesTheMostSpecificMethodInAnyOrderOfDefinition) {
    run_julia("pick(::Integer) = 1; pick(::Any) = 2; pick(::Bool) = 3; pick(::Type{Int}) = 4; pick(::Type) = 5");
    EXPECT_EQ(describe(run_julia("(pick(1), pick(:a), pick(true), pick(Int), pick(Vector))")), "(1, 2, 3, 4, 5)");
}

TEST(Dispatch, ListsMatchesMostSpecificFirstWithoutHiddenOnes) {
    run_julia("listed(::Any) = 1; listed(::Real) = 2; listed(::Int) = 3; listed(::String) = 4");
    const MethodMatches found = matches_of("Tuple{typeof(listed), Integer}");
    ASSERT_EQ(found.matches.size(), 2U);
    EXPECT_EQ(found.matches[0].method->signature, run_julia("Tuple{typeof(listed), Int}"));
    EXPECT_FALSE(found.matches[0].covers);
    EXPECT_TRUE(found.matches[1].covers);
    EXPECT_TRUE(found.covered);
    EXPECT_FALSE(found.ambiguous);
    EXPECT_TRUE(matches_of("Tuple{typeof(listed), Any}", 3).too_many);
}

TEST(Dispatch, ReportsAnAmbiguityUntilAMethodResolvesIt) {
    run_julia("both(::Int, ::Any) = 1; both(::Any, ::Int) = 2");
    EXPECT_TRUE(matches_of("Tuple{typeof(both), Any, Any}").ambiguous);
    EXPECT_EQ(run_julia("try both(1, 1) catch e; e isa MethodError end"), core.true_value);
    run_julia("both(::Int, ::Int) = 3");
    EXPECT_FALSE(matches_of("Tuple{typeof(both), Any, Any}").ambiguous);
}

TEST(Dispatch, AnOldWorldKeepsItsMethods) {
    Value function = run_julia("aged(x) = 1; aged");
    const World before = latest_world();
    EXPECT_EQ(apply({function, box_int(0)}), box_int(1));
    run_julia("aged(x::Int) = 2");
    EXPECT_EQ(apply({function, box_int(0)}), box_int(2));
    const WorldScope old(current_task(), before);
    EXPECT_EQ(apply({function, box_int(0)}), box_int(1));
}

TEST(Dispatch, OnlyAMethodThatCanWinEndsDependentCode) {
    run_julia("edged(x::Real) = 1; caller() = 1; outer() = 1");
    CodeInstance* caller = code_for("Tuple{typeof(caller)}");
    CodeInstance* outer = code_for("Tuple{typeof(outer)}");
    add_dispatch_edge(run_julia("Tuple{typeof(edged), Int}"), caller);
    add_code_edge(caller, outer);

    run_julia("edged(x::String) = 2; edged(x::Any) = 3");
    EXPECT_EQ(caller->max_world, kLastWorld);
    run_julia("edged(x::Integer) = 4");
    EXPECT_EQ(caller->max_world, latest_world() - 1);
    EXPECT_EQ(outer->max_world, latest_world() - 1);
}

TEST(Dispatch, RedefiningAConstantEndsCodeThatReadItThroughAnImport) {
    run_julia("module Source; export LIMIT; const LIMIT = 1; end; using .Source; reader() = LIMIT");
    CodeInstance* reader = code_for("Tuple{typeof(reader)}");
    Binding* binding = binding_of(core.main_module, "LIMIT"_sym);
    add_binding_edge(binding, reader);
    const World before = latest_world();
    run_julia("@eval Source const LIMIT = 2");
    EXPECT_LT(reader->max_world, latest_world());
    EXPECT_EQ(read_global(binding, before), box_int(1));
    EXPECT_EQ(read_global(binding, latest_world()), box_int(2));
}

TEST(Dispatch, SharesOneInstanceAmongUnspecializedAndLongCalls) {
    run_julia("loose(@nospecialize(x)) = 1; many(xs...) = 1");
    EXPECT_EQ(code_for("Tuple{typeof(loose), Int}")->instance, code_for("Tuple{typeof(loose), String}")->instance);
    EXPECT_EQ(code_for("Tuple{typeof(many), Vararg{Int, 40}}")->instance,
              code_for("Tuple{typeof(many), Vararg{Int, 50}}")->instance);
}

TEST(SignatureFilter, NeverRulesOutSignaturesThatIntersect) {
    const auto* types = static_cast<SimpleVector*>(run_julia(R"(Core.svec(
        (Tuple{T} for T in (Any, Int, Real, Union{Int,String}, Vector, Vector{Int}, AbstractArray, Type, DataType,
                            UnionAll, Union, Type{Int}, Type{<:Real}, Type{Vector}, Type{<:AbstractArray}, Type{Any},
                            Type{Union{}}, Type{Union{Int,String}}, Type{Type{Int}}, Type{DataType}, Type{<:Type},
                            Type{Real}, Type{Tuple{Int}}, Type{<:Tuple}, Tuple, Function, typeof(sin)))...,
        Tuple, Tuple{}, Tuple{Int,Vararg{Int}}))"));
    for (Value method : *types) {
        for (Value query : *types) {
            if (intersect(method, query) == core.bottom) continue;
            EXPECT_TRUE(SignatureFilter::of_method(method).may_meet(SignatureFilter::of_query(query)))
                << describe(method) << " and " << describe(query);
        }
    }
}

}  // namespace
}  // namespace juliet
