// The type system: construction, layouts, subtyping, intersection and specificity.
#include <gtest/gtest.h>

#include "julia_source.h"
#include "runtime/types.h"

namespace juliet {
namespace {

class Types : public testing::Test {
protected:
    static void SetUpTestSuite() {
        run_julia(R"(
            abstract type Shape end
            abstract type Round <: Shape end
            struct Circle <: Round end
            struct Ring <: Round end
            struct Square <: Shape end
            abstract type Container{T} end
            struct Crate{T} <: Container{T} end
            struct Shelf{K, V} <: Container{V} end
        )");
    }

    static DataType* data_type(const char* source) { return as<DataType>(run_julia(source)); }

    static void expect_strict_subtype(const char* a, const char* b) {
        EXPECT_TRUE(is_subtype(run_julia(a), run_julia(b))) << a << " <: " << b;
        EXPECT_FALSE(is_subtype(run_julia(b), run_julia(a))) << b << " <: " << a;
    }
    static void expect_unrelated(const char* a, const char* b) {
        EXPECT_FALSE(is_subtype(run_julia(a), run_julia(b))) << a << " <: " << b;
        EXPECT_FALSE(is_subtype(run_julia(b), run_julia(a))) << b << " <: " << a;
    }
    static void expect_equal(const char* a, const char* b) {
        EXPECT_TRUE(types_equal(run_julia(a), run_julia(b))) << a << " == " << b;
    }
    static void expect_intersection(const char* a, const char* b, const char* expected) {
        for (Value result : {intersect(run_julia(a), run_julia(b)), intersect(run_julia(b), run_julia(a))}) {
            EXPECT_TRUE(types_equal(result, run_julia(expected))) << a << " and " << b << " gave " << describe(result);
        }
    }
    static void expect_more_specific(const char* a, const char* b) {
        EXPECT_TRUE(is_more_specific(run_julia(a), run_julia(b))) << a << " before " << b;
        EXPECT_FALSE(is_more_specific(run_julia(b), run_julia(a))) << b << " before " << a;
    }
    static Value first_static_parameter(const char* a, const char* b) {
        gc::Vector<Value> environment;
        EXPECT_TRUE(is_subtype(run_julia(a), run_julia(b), environment));
        return environment.at(0);
    }
};

TEST_F(Types, EqualInstancesAreIdentical) {
    EXPECT_EQ(run_julia("Crate{Tuple{Union{Circle, Ring}}}"), run_julia("Crate{Union{Tuple{Ring}, Tuple{Circle}}}"));
    EXPECT_EQ(run_julia("Crate{Tuple{T} where T}"), run_julia("Crate{Tuple{Any}}"));
    EXPECT_EQ(run_julia("Crate{Crate{S} where S}"), run_julia("Crate{Crate}"));
    EXPECT_EQ(run_julia("Crate{Tuple{Crate{<:Round}}}"), run_julia("Crate{Tuple{Crate{T}} where T <: Round}"));
    EXPECT_EQ(run_julia("Crate{Union{Ring, Crate}}"), run_julia("Crate{Union{Ring, Crate{T}} where T}"));
    EXPECT_EQ(run_julia("NTuple{2, Ring}"), run_julia("Tuple{Ring, Ring}"));
    EXPECT_EQ(run_julia("Union{Circle, Round, Union{}}"), run_julia("Round"));
}

TEST_F(Types, ParametersAreChecked) {
    EXPECT_THROW(run_julia("Complex{String}"), std::runtime_error);
    EXPECT_THROW(run_julia("Crate{\"text\"}"), std::runtime_error);
    EXPECT_THROW(run_julia("Crate{Int, Int}"), std::runtime_error);
    EXPECT_THROW(run_julia("Tuple{Union{}}"), std::runtime_error);
    EXPECT_THROW(run_julia("NamedTuple{(:a, :a), Tuple{Int, Int}}"), std::runtime_error);
}

TEST_F(Types, DefinitionsMayNameThemselves) {
    run_julia("struct Own{T} <: Container{Own{T}} end");
    EXPECT_EQ(data_type("Own{Int}")->super, run_julia("Container{Own{Int}}"));
    run_julia("struct Nest{T}; inner::Union{Nothing, Nest{Vector{T}}}; end");
    EXPECT_EQ(data_type("Nest{Int}")->layout->fields()[0].kind, FieldKind::Reference);
    run_julia("struct Link; next::Ptr{Link}; end");
    EXPECT_TRUE(data_type("Link")->has(kIsBits));
    run_julia("struct Branch; children::Memory{Tuple{Branch, Int}}; end");
    EXPECT_EQ(data_type("Memory{Tuple{Branch, Int}}")->layout->size, 16U);
}

TEST_F(Types, FieldsLieAsInC) {
    run_julia("struct Mixed; a::Int8; b::Int128; c::Union{Int16, Nothing}; d::Tuple{Int, String}; end");
    const Layout* layout = data_type("Mixed")->layout;
    EXPECT_EQ(layout->fields()[1].offset, 16U);
    EXPECT_EQ(layout->fields()[2].kind, FieldKind::Union);
    EXPECT_EQ(layout->fields()[2].size, 3U);
    ASSERT_EQ(layout->pointer_count, 1U);
    EXPECT_EQ(layout->pointer_offsets()[0], 48U);
    EXPECT_EQ(layout->size, 64U);
    EXPECT_NE(data_type("Tuple{Circle, Nothing}")->instance, nullptr);
}

TEST_F(Types, ParametersAreInvariantAndTuplesCovariant) {
    expect_unrelated("Crate{Circle}", "Crate{Round}");
    expect_strict_subtype("Crate{Circle}", "Container{<:Round}");
    expect_strict_subtype("Tuple{Circle, Ring}", "Tuple{Vararg{Round}}");
    expect_unrelated("Crate{Crate}", "Crate{Crate{T}} where T");
    expect_equal("Tuple{Crate}", "Tuple{Crate{T}} where T");
    expect_strict_subtype("Tuple{Crate{T}, Crate{T}} where T", "Tuple{Crate, Crate}");
}

TEST_F(Types, UnionsDistributeOverTuples) {
    expect_equal("Tuple{Union{Circle, Square}, Ring}", "Union{Tuple{Circle, Ring}, Tuple{Square, Ring}}");
    expect_strict_subtype("Tuple{Union{Crate{Circle}, Crate{Ring}}}", "Tuple{Crate{T}} where T");
}

TEST_F(Types, DiagonalVariablesAreConcrete) {
    expect_strict_subtype("Tuple{Ring, Ring}", "Tuple{T, T} where T");
    expect_unrelated("Tuple{Round, Round}", "Tuple{T, T} where T");
    expect_unrelated("Tuple{Circle, Ring}", "Tuple{Vararg{T}} where T");
    expect_strict_subtype("Tuple{Circle, Ring, Crate{Round}}", "Tuple{T, T, Crate{T}} where T");
    expect_strict_subtype("Tuple{Type{Circle}, Type{Ring}}", "Tuple{T, T} where T");
}

TEST_F(Types, VarargLengthsAreVariables) {
    expect_strict_subtype("Tuple{Tuple{Ring, Ring}, Val{2}}", "Tuple{NTuple{N, Ring}, Val{N}} where N");
    expect_unrelated("Tuple{Tuple{Ring}, Val{2}}", "Tuple{NTuple{N, Ring}, Val{N}} where N");
    expect_strict_subtype("Tuple{NTuple{N, Ring}, NTuple{N, Ring}} where N", "NTuple{2, Tuple{Vararg{Ring}}}");
    expect_strict_subtype("Tuple{Ring, Vararg{Ring}}", "NTuple{N, Ring} where N");
}

TEST_F(Types, TypesAreValuesOfKinds) {
    expect_strict_subtype("Type{Circle}", "DataType");
    expect_strict_subtype("DataType", "Type");
    expect_unrelated("DataType", "Type{<:Shape}");
    EXPECT_TRUE(isa(run_julia("Crate"), run_julia("Type{<:Container}")));
    EXPECT_FALSE(isa(run_julia("Crate"), core.data_type_type));
}

TEST_F(Types, StaticParametersAreKnownOnlyIfDetermined) {
    EXPECT_EQ(first_static_parameter("Tuple{Circle, Crate{Round}}", "Tuple{T, Crate{T}} where T"), run_julia("Round"));
    EXPECT_EQ(first_static_parameter("Tuple{Type{Ring}}", "Tuple{T} where T"), core.data_type_type);
    EXPECT_TRUE(is<TypeVar>(first_static_parameter("Tuple{Round}", "Tuple{T} where T")));
    EXPECT_TRUE(is<TypeVar>(first_static_parameter("Tuple{Nothing}", "Tuple{Union{T, Nothing}} where T")));
    EXPECT_TRUE(is<TypeVar>(first_static_parameter("Tuple{Union{Int, Nothing}}", "Tuple{Union{T, Nothing}} where T")));
    EXPECT_TRUE(is<TypeVar>(first_static_parameter("Tuple{Vararg{Int}}", "Tuple{Vararg{T}} where T")));
    EXPECT_TRUE(is<TypeVar>(first_static_parameter("Tuple{Crate}", "Tuple{Crate{T}} where T")));
}

TEST_F(Types, IntersectionSolvesVariables) {
    expect_intersection("Tuple{Circle, Any}", "Tuple{T, T} where T", "Tuple{Circle, Circle}");
    expect_intersection("Shelf{Ring}", "Container{Square}", "Shelf{Ring, Square}");
    expect_intersection("Crate{<:Round}", "Crate{<:Square}", "Crate{Union{}}");
    expect_intersection("Tuple{Any, Crate{Round}}", "Tuple{T, Crate{T}} where T", "Tuple{Round, Crate{Round}}");
    expect_intersection("Tuple{Square, Crate{<:Round}}", "Tuple{T, Crate{T}} where T", "Union{}");
    expect_intersection("Tuple{Vararg{Circle}}", "Tuple{Vararg{Ring}}", "Tuple{}");
    expect_intersection("Tuple{Tuple, Val{2}}", "Tuple{NTuple{N, Ring}, Val{N}} where N",
                        "Tuple{NTuple{2, Ring}, Val{2}}");
}

TEST_F(Types, SpecificityOrdersOverlappingSignatures) {
    expect_more_specific("Tuple{Crate}", "Tuple{Container{Ring}}");
    expect_more_specific("Tuple{Union{Circle, Square}}", "Tuple{Round}");
    expect_more_specific("Tuple{Round, Round}", "Tuple{Shape, Vararg{Round}}");
    EXPECT_FALSE(is_more_specific(run_julia("Tuple{Circle, Shape}"), run_julia("Tuple{Shape, Circle}")));
}

}  // namespace
}  // namespace juliet
