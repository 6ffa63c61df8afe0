#include "frontend/lowering.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "ir/lowered.h"
#include "julia_source.h"

namespace juliet {
namespace {

using lowered::Op;

Value syntax_of(const std::string& source) { return parse(source, "test.jl"_sym, ParseRule::Statement).tree; }

CodeInfo* top_level_code(const std::string& source) {
    return lower_top_level(core.main_module, expand_macros(core.main_module, syntax_of(source)), {"test.jl"_sym, 1});
}

// The body of the last method that `source` defines.
CodeInfo* method_code(const std::string& source) {
    CodeInfo* last = nullptr;
    for (Value constant : *top_level_code(source)->constants) {
        if (is<CodeInfo>(constant)) last = as<CodeInfo>(constant);
    }
    return last;
}

size_t count(const CodeInfo* code, Op op) {
    return std::ranges::count(lowered::statements(code), op, &lowered::Statement::op);
}

bool makes_box(const std::string& source) {
    const Values constants = method_code(source)->constants->values();
    return std::ranges::find(constants, core.box_type) != constants.end();
}

std::string error_of(const std::string& source) {
    Value error = catching([&] { top_level_code(source); });
    return error != nullptr ? std::string(as<String>(get_field(error, 0))->view()) : "";
}

std::string repeated(const std::string& text, size_t times) {
    std::string result;
    for (size_t i = 0; i < times; ++i) result += text;
    return result;
}

TEST(Lowering, UsesAssignedSlotsAsOperands) {
    const CodeInfo* code = method_code("function f(c, a); if c; x = a else x = 2 end; g(x, a) end");
    EXPECT_EQ(count(code, Op::ReadSlot), 0U);
    EXPECT_EQ(count(code, Op::Copy), 0U);
    EXPECT_EQ(code->argument_count, 3U);
}

TEST(Lowering, ChecksReadsThatMayFindNoValue) {
    EXPECT_EQ(count(method_code("function f(c); c && (x = 1); x end"), Op::ReadSlot), 1U);
    EXPECT_EQ(count(method_code("function f(); local x; try x = g() catch; return x end; x end"), Op::ReadSlot), 1U);
    EXPECT_EQ(count(method_code("function f(c); c && @goto a; x = 1; @label a; x end"), Op::ReadSlot), 1U);
    EXPECT_EQ(count(method_code("function f(c); while c; c && (x = 1); g(x) end end"), Op::ClearSlot), 1U);
}

TEST(Lowering, CopiesAnOperandThatALaterOneAssigns) {
    EXPECT_EQ(count(method_code("f(x) = g(x, begin x = 2 end)"), Op::Copy), 1U);
    EXPECT_EQ(count(method_code("f(x) = g(begin x = 2 end, x)"), Op::Copy), 0U);
}

TEST(Lowering, BoxesOnlyWhatMayChangeAfterItIsCaptured) {
    EXPECT_FALSE(makes_box("function f(a); b = a; () -> a + b end"));
    EXPECT_FALSE(makes_box("function f(a); a < 0 && (a = -a); () -> a end"));
    EXPECT_FALSE(makes_box("function f(a); for i in a; j = i; g(() -> i + j) end end"));
    EXPECT_FALSE(makes_box("function f(); down(n) = n == 0 || down(n - 1); down end"));
    EXPECT_TRUE(makes_box("function f(a); g(() -> a); a = 1 end"));
    EXPECT_TRUE(makes_box("function f(a); () -> (a = 1) end"));
    EXPECT_TRUE(makes_box("function f(a); local x; for i in a; x = i; g(() -> x) end end"));
    EXPECT_TRUE(makes_box("function f(c); c && (x = 1); () -> x end"));
    EXPECT_TRUE(makes_box("function f(); @label a; x = g(); g(() -> x); @goto a end"));
}

TEST(Lowering, GivesHandlersOnlyToTheBodyOfATry) {
    const CodeInfo* code = method_code("f(a, b, c) = try a() catch; b() else c() end");
    std::vector<bool> handled;
    for (const lowered::Statement& statement : lowered::statements(code)) {
        if (statement.op == Op::Call) handled.push_back(statement.handler != lowered::kNoHandler);
    }
    EXPECT_EQ(handled, (std::vector<bool>{true, false, false}));
}

TEST(Lowering, EmitsACleanupOnce) {
    const auto size = [](size_t depth) {
        return lowered::statements(
                   method_code("f(c) = " + repeated("try c && return 1 finally ", depth) + repeated("end ", depth)))
            .size();
    };
    EXPECT_LT(size(20), 3 * size(10));
}

TEST(Lowering, DropsUnreachableCode) {
    EXPECT_EQ(lowered::print(method_code("function f(x); return x; g(x) end")), "0: return x@1\n");
}

TEST(Lowering, RecordsAnnotations) {
    const CodeInfo* code = method_code("@inline function f(a, @nospecialize(b), c...); while a; @inbounds b() end end");
    EXPECT_EQ(code->flags, kInlineHint | kHasLoops | kVarargs);
    EXPECT_EQ(code->unspecialized, 4U);
    for (const lowered::Statement& statement : lowered::statements(code)) {
        if (statement.op == Op::Call) EXPECT_EQ(statement.flags, lowered::kInbounds);
    }
}

TEST(Lowering, DefinesTheClosuresOfATopLevelLoopBeforeIt) {
    const auto statements = lowered::statements(top_level_code("while g(); h(x -> x) end"));
    const lowered::Statement& back_edge = *std::ranges::find_if(statements, [&](const lowered::Statement& statement) {
        return statement.op == Op::Goto && &statements[statement.target] < &statement;
    });
    EXPECT_EQ(std::ranges::count(statements.subspan(back_edge.target), Op::LatestWorld, &lowered::Statement::op), 0);
}

TEST(Lowering, LocatesMacroExpansionsInBothFiles) {
    run_julia(R"(macro elsewhere() Expr(:block, LineNumberNode(70, :other), :(g())) end)");
    const CodeInfo* code = method_code("function f()\n\n@elsewhere\nend");
    const auto locations = code->locations->as_span<SourceLocation>();
    EXPECT_EQ(code->constants->at(locations[0].file), "other"_sym);
    EXPECT_EQ(locations[0].line, 70);
    ASSERT_NE(locations[0].expanded_at, SourceLocation::kNoParent);
    EXPECT_EQ(locations[locations[0].expanded_at].line, 3);
}

TEST(Lowering, RejectsMalformedTreesWithoutCrashing) {
    const Value leaves[] = {"x"_sym,
                            box_int(1),
                            make_expr("block"_sym),
                            make_expr("call"_sym),
                            make_expr("tuple"_sym),
                            make_expr("::"_sym),
                            make_expr("parameters"_sym),
                            syntax_of("f(x)"),
                            syntax_of("x = 1")};
    size_t rejected = 0;
    for (const char* head : {"call",      "=",     "+=",        ".=",       ".+=",
                             "function",  "->",    "macro",     "let",      "for",
                             "while",     "try",   "struct",    "abstract", "where",
                             "curly",     "ref",   "generator", "flatten",  "typed_comprehension",
                             "ncat",      "vcat",  "do",        ".",        "comparison",
                             "const",     "local", "global",    "tuple",    "quote",
                             "isdefined", "meta",  "macrocall", "escape"}) {
        for (Value first : leaves) {
            for (Value second : leaves) {
                const Value arguments[] = {first, second, second};
                for (size_t size = 0; size <= 3; ++size) {
                    Value tree = make_expr("hygienic-scope"_sym,
                                           {make_expr(intern(head), Values(arguments, size)), core.main_module});
                    rejected += catching([&] {
                                    lower_top_level(core.main_module, expand_macros(core.main_module, tree),
                                                    {"test.jl"_sym, 1, true});
                                }) != nullptr;
                }
            }
        }
    }
    EXPECT_GT(rejected, 0U);
}

TEST(Lowering, NamesTheCauseOfInvalidSyntax) {
    EXPECT_EQ(error_of("f(x, x) = 1"), "syntax: function argument name not unique: \"x\"");
    EXPECT_EQ(error_of("begin\n1 = 2\nend"), "syntax: invalid assignment location \"1\" around test.jl:2");
}

TEST(MacroExpansion, RenamesWhatItBindsAndQualifiesTheRest) {
    run_julia("module Hygienic; macro m(x) :(own = other($(esc(x)))) end end");
    const auto* assignment = as<Expr>(expand_macros(core.main_module, syntax_of("Hygienic.@m own")));
    const auto* call = as<Expr>(assignment->arg(1));
    EXPECT_TRUE(as<Symbol>(assignment->arg(0))->view().ends_with("#own"));
    EXPECT_EQ(as<GlobalRef>(call->arg(0))->module->name, "Hygienic"_sym);
    EXPECT_EQ(call->arg(1), "own"_sym);
}

TEST(MacroExpansion, SharesCodeWithoutMacros) {
    Value tree = syntax_of("f(x) = :(@unknown $x)");
    EXPECT_EQ(expand_macros(core.main_module, tree), tree);
}

}  // namespace
}  // namespace juliet
