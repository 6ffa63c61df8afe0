// The trees, line numbers and errors that the parser gives.
#include "frontend/parser.h"

#include <gtest/gtest.h>

#include "runtime/errors.h"

namespace juliet {
namespace {

ParseResult parse_text(std::string_view text, ParseRule rule = ParseRule::Statement, size_t offset = 0) {
    return parse(text, "test.jl"_sym, rule, 1, offset);
}

// A tree as an S-expression, with `L3` for a line number and `:x` for a quote node.
std::string shape(Value tree) {
    if (const auto* expr = as<Expr>(tree)) {
        std::string text = "(" + std::string(expr->head->view());
        for (Value argument : expr->values()) text += " " + shape(argument);
        return text + ")";
    }
    if (const auto* line = as<LineNumberNode>(tree)) return "L" + std::to_string(line->line);
    if (const auto* quoted = as<QuoteNode>(tree)) return ":" + shape(quoted->value);
    if (const auto* global = as<GlobalRef>(tree)) return "Core." + shape(global->name);
    if (const auto* name = as<Symbol>(tree)) return std::string(name->view());
    if (const auto* text = as<String>(tree)) return '"' + std::string(text->view()) + '"';
    return describe(tree);
}

void expect_shapes(std::initializer_list<std::pair<const char*, const char*>> cases) {
    for (const auto& [source, expected] : cases) {
        const ParseResult result = parse_text(source);
        EXPECT_EQ(result.error.empty() ? shape(result.tree) : result.error, expected) << source;
    }
}

template <class T>
void expect_literal(const char* source, DataType* type, T bits) {
    EXPECT_TRUE(egal(parse_text(source).tree, box(type, bits))) << source;
}

TEST(Parser, OperatorsBindAndGroup) {
    expect_shapes({
        {"a + b + c - d * e * f", "(call - (call + a b c) (call * d e f))"},
        {"-a ^ b ^ -c", "(call - (call ^ a (call ^ b (call - c))))"},
        {"-2 ^ 2x", "(call - (call ^ 2 (call * 2 x)))"},
        {"a < b .<= c", "(comparison a < b .<= c)"},
        {"a <: b || c && d", "(|| (<: a b) (&& c d))"},
        {"a:b:c:d...", "(... (call : (call : a b c) d))"},
        {"a ? b : c ? (1:2) : e", "(if a b (if c (call : 1 2) e))"},
        {"a, b = c .+= d", "(= (tuple a b) (.+= c d))"},
        {"a ⊕₁ √b'", "(call ⊕₁ a (call √ (' b)))"},
        {"2x = 1", "(= (call * 2 x) 1)"},
        {"-(a, b)^2", "(call ^ (call - a b) 2)"},
        {"x::T where {T <: A, S}", "(:: x (where T (<: T A) S))"},
        {"f(.+, :, :(=))", "(call f (. +) : :=)"},
    });
}

TEST(Parser, ArgumentsAndTuples) {
    expect_shapes({
        {"f(a, k = 1; j = 2; i)", "(call f (parameters (parameters i) (kw j 2)) a (kw k 1))"},
        {"f.(a).b.:c", "(. (. (. f (tuple a)) :b) :c)"},
        {"(a = 1,)", "(tuple (= a 1))"},
        {"(; a = 1)", "(tuple (parameters (kw a 1)))"},
        {"(a;\nb)", "(block a L2 b)"},
        {"f(a) do x\n x end", "(do (call f a) (-> (tuple x) (block L2 x)))"},
    });
}

TEST(Parser, ArraysAndGenerators) {
    expect_shapes({
        {"[a -b; c - d]", "(vcat (row a (call - b)) (call - c d))"},
        {"T[a; b;; c; d]", "(typed_ncat T 2 (nrow 1 a b) (nrow 1 c d))"},
        {"[a b;;\n c]", "(hcat a b c)"},
        {"a[begin:end, :end]", "(ref a (call : begin end) :end)"},
        {"[x for x in a if p for y = b]",
         "(comprehension (flatten (generator (generator x (= y b)) (filter p (= x a)))))"},
        {"{a b}", "(bracescat (row a b))"},
    });
}

TEST(Parser, BlocksCarryTheirLines) {
    expect_shapes({
        {"f(x) =\n x", "(= (call f x) (block L1 x))"},
        {"function f(x)::T where T\n x\nend", "(function (where (:: (call f x) T) T) (block L1 L2 x))"},
        {"if a\n b\nelseif c\nelse d end", "(if a (block L2 b) (elseif (block L3 c) (block L3) (block L4 d)))"},
        {"for i in a\n b\nend", "(for (= i a) (block L2 b L3))"},
        {"try a catch; b else c end", "(try (block L1 a) false (block L1 b) false (block L1 c))"},
        {"mutable struct S\n \"doc\"\n const x\nend", "(struct true S (block L2 \"doc\" (const x)))"},
        {"module M\n\"doc\"\nf\nend", "(module true M (block L1 L2 (macrocall Core.@doc L2 \"doc\" f)))"},
        {"import ..A.B: c as d, @m", "(import (: (. . . A B) (as (. c) d) (. @m)))"},
    });
}

TEST(Parser, MacroCalls) {
    expect_shapes({
        {"@A.m a -b", "(macrocall (. A :@m) L1 a (call - b))"},
        {"@m(a = 1) + b", "(call + (macrocall @m L1 (= a 1)) b)"},
        {"@. a", "(macrocall @__dot__ L1 a)"},
        {R"(r"\d\""i)", R"((macrocall @r_str L1 "\d"" "i"))"},
        {"`a $b`", "(macrocall Core.@cmd L1 \"a $b\")"},
    });
}

TEST(Parser, Strings) {
    expect_shapes({
        {R"x("a$b$(c + 1)\u00e9\x41")x", R"((string "a" b (call + c 1) "éA"))"},
        {"\"\"\"\r\n  a\r\n\r\n   $b\r\n  \"\"\"", "(string \"a\n\n \" b \"\n\")"},
        {"\"a\\\n   b\"", "\"ab\""},
    });
}

TEST(Parser, NumbersAndCharacters) {
    expect_literal("-9_223_372_036_854_775_808", core.int64_type, INT64_MIN);
    expect_literal("0x001", core.uint16_type, uint16_t{1});
    expect_literal("0o377", core.uint8_type, uint8_t{255});
    expect_literal("1.5f3", core.float32_type, 1500.0F);
    expect_literal("0x1.8p1", core.float64_type, 3.0);
    expect_literal("1e-400", core.float64_type, 0.0);
    expect_literal("'α'", core.char_type, uint32_t{0xceb10000});
    expect_shapes({{"9223372036854775808", "(macrocall Core.@int128_str nothing \"9223372036854775808\")"}});
}

TEST(Parser, NamesAreNormalized) {
    EXPECT_EQ(parse_text("e\u0301\u00b5").tree, intern("\u00e9\u03bc"));
    EXPECT_EQ(parse_text("\ufeff#!/bin/juliet\nvar\"a b\"").tree, intern("a b"));
}

TEST(Parser, StatementsAreReadOneByOne) {
    constexpr std::string_view kText = "a # first\n\nb; c\n";
    const ParseResult first = parse_text(kText);
    EXPECT_EQ(first.next_offset, 10U);
    const ParseResult second = parse_text(kText, ParseRule::Statement, first.next_offset);
    EXPECT_EQ(shape(second.tree), "(toplevel b c)");
    EXPECT_EQ(parse_text(kText, ParseRule::Statement, second.next_offset).tree, core.nothing);
}

TEST(Parser, ErrorShowsItsPlaceAndKeepsEarlierStatements) {
    const ParseResult result = parse_text("a\né = (b * 2]\nc", ParseRule::All);
    EXPECT_EQ(shape(result.tree), "(toplevel L1 a)");
    EXPECT_EQ(result.error, "# Error @ test.jl:2:11\né = (b * 2]\n          ^ Expected `)` or `,`");
    EXPECT_EQ(result.error_line, 2);
}

TEST(Parser, TellsIncompleteInputFromWrongInput) {
    for (const char* source : {"f(1,", "begin x", "\"open", "a +", "[1 2", "#= comment", "'a", "function f"}) {
        EXPECT_TRUE(parse_text(source).incomplete) << source;
    }
    for (const char* source :
         {"1 +* 2", "f(x))", "a b", "end", "'ab'", "\"\\q\"", "1e400", "f (x)", "[a b;; c]", "\xff"}) {
        const ParseResult result = parse_text(source);
        EXPECT_FALSE(result.error.empty() || result.incomplete) << source;
    }
}

TEST(Parser, AbsurdNestingIsAnError) {
    for (const char* opening : {"(", "[", "!", "x = ", "$", "\"$(", "@m ", "begin ", "a^", "a || ", ":("}) {
        std::string source;
        for (int depth = 0; depth < 2'000'000; ++depth) source += opening;
        // A small stack overflows before the limit is reached.
        catching([&] { EXPECT_NE(parse_text(source).error.find("levels deep"), std::string::npos) << opening; });
    }
}

TEST(Parser, EveryPrefixOfAProgramParsesOrFailsWithAMessage) {
    constexpr std::string_view kText =
        "\"\"\"\n d\\n $(x)\n\"\"\"\nfunction A.f(x::T = 0x1p2; k...) where {T}\n"
        "  @m [a' -1.e3;; 'é'] r\"\\\"\"i #= c =# `a`\n  try g() do y; end catch e end\nend\nimport .A: b as c";
    for (size_t size = 0; size <= kText.size(); ++size) {
        const ParseResult result = parse_text(std::string(kText.substr(0, size)), ParseRule::All);
        EXPECT_TRUE(result.error.empty() || result.error.starts_with("# Error @ test.jl:")) << size;
    }
}

}  // namespace
}  // namespace juliet
