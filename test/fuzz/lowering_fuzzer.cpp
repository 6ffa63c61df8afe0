// Whatever parses is expanded and lowered to sound code, or is refused with a Julia exception. The same holds for a
// damaged copy of it, since macros can build trees that no text gives. The code is never run.
#include <algorithm>
#include <bitset>
#include <random>
#include <utility>
#include <vector>

#include "../unit/julia_source.h"
#include "api/startup.h"
#include "frontend/lowering.h"
#include "interpreter/bytecode.h"
#include "ir/lowered.h"
#include "jitlayers/tiers.h"
#include "support/fatal.h"

namespace juliet {
namespace {

using lowered::Op;

// The macros that an input may call. None of them evaluates its arguments.
constexpr std::string_view kPrelude = R"(module Fuzzed
using Base.GC: @preserve
using Base: @locals
macro hygienic(code) code end
macro escaped(code) esc(code) end
const MACROS = Core.svec(Symbol.('@', split("goto label inbounds simd generated isdefined nospecialize preserve locals " *
                                       "view __dot__ assert inline hygienic escaped cfunction boundscheck show"))...)
const HEADS = Core.svec(Symbol.(split(raw"block call do . comparison <: >: ' .&& cfunction tuple string vect ref hcat vcat " *
    raw"ncat row nrow typed_hcat typed_vcat typed_ncat generator flatten filter comprehension typed_comprehension = .= += " *
    raw".+= local global const if && || let while for break continue return try tryfinally symboliclabel symbolicgoto " *
    raw"function -> macro where curly :: abstract primitive struct quote inert $ new splatnew isdefined islocal " *
    raw"gc_preserve meta inbounds loopinfo locals the_exception top core escape hygienic-scope toplevel module ... kw " *
    raw"parameters outer atomic generated error"))...)
end)";

struct Setting {
    Module* module;
    Values macros;
    Values heads;
};

Setting start() {
    if (!start_runtime()) fatal("cannot start the runtime");
    jit::choose_tiers(TierChoice::Baseline);  // loading the plug-in would bring a second copy of the sanitizers
    auto* module = static_cast<Module*>(run_julia(kPrelude));
    const auto list = [&](Symbol* name) { return static_cast<SimpleVector*>(find_global(module, name))->values(); };
    return {module, list("MACROS"_sym), list("HEADS"_sym)};
}

void collect_nodes(Value tree, gc::Vector<Expr*>& nodes, bool quoted_too) {
    if (auto* quoted = as<QuoteNode>(tree); quoted && quoted_too) return collect_nodes(quoted->value, nodes, true);
    auto* expr = as<Expr>(tree);
    if (expr == nullptr) return;
    nodes.push_back(expr);
    for (Value part : expr->values()) collect_nodes(part, nodes, quoted_too);
}

// A call of any other macro becomes one that exercises hygiene.
void disarm_macros(Value tree, const Setting& setting) {
    gc::Vector<Expr*> nodes;
    collect_nodes(tree, nodes, true);
    for (Expr* node : nodes) {
        if (node->head != "macrocall"_sym || node->size() == 0) continue;
        if (std::ranges::find(setting.macros, node->arg(0)) == setting.macros.end()) {
            node->args->set(0, "@hygienic"_sym);
        }
    }
}

Value damaged(Value tree, const Setting& setting, std::minstd_rand& random) {
    tree = copy_ast(tree);
    gc::Vector<Expr*> nodes;
    collect_nodes(tree, nodes, false);  // copies share what is quoted, so editing that could make a cycle
    if (nodes.empty()) return tree;
    for (size_t edits = 1 + random() % 2; edits > 0; --edits) {
        Expr* node = nodes[random() % nodes.size()];
        auto* head = static_cast<Symbol*>(setting.heads[random() % setting.heads.size()]);
        const Value leaves[] = {
            core.nothing,          box_int(1), "x"_sym,        make_expr(head),
            make_quote_node(head), head,       setting.module, copy_ast(nodes[random() % nodes.size()])};
        Value leaf = leaves[random() % std::size(leaves)];
        const size_t place = random() % std::max<size_t>(node->size(), 1);
        switch (node->size() == 0 ? random() % 2 : random() % 5) {
            case 0: gc::store(node, node->head, head); break;
            case 1: node->push(leaf); break;
            case 2: node->args->set(place, leaf); break;
            case 3: node->args->set(place, make_expr(head, {node->arg(place)})); break;
            default: node->args->length = static_cast<int64_t>(place);
        }
    }
    return random() % 4 == 0 ? make_expr("hygienic-scope"_sym, {tree, setting.module}) : tree;
}

// Every operand must have a value on every path to its statement: the interpreter does not check.
void verify_operands(const CodeInfo* code) {
    using Known = std::bitset<1024>;  // the slots, then the statements
    const auto statements = lowered::statements(code);
    const size_t slots = code->slot_names->size();
    if (slots + statements.size() > Known().size()) return;
    std::vector<Known> before(statements.size(), Known().set());
    before[0] = Known().set() >> (Known().size() - code->argument_count);
    for (bool changed = true; std::exchange(changed, false);) {
        const auto flow = [&](size_t to, const Known& known) {
            if (to >= statements.size()) fatal("control leaves the code:\n%s", lowered::print(code).c_str());
            changed = changed || (before[to] & ~known).any();
            before[to] &= known;
        };
        for (size_t i = 0; i < statements.size(); ++i) {
            const lowered::Statement& statement = statements[i];
            Known known = before[i];
            if (known.all()) continue;  // not reached
            for (const lowered::Operand operand : lowered::operands(code, statement)) {
                if (operand.kind == lowered::OperandKind::Constant) continue;
                if (known[operand.index + (operand.kind == lowered::OperandKind::Ssa ? slots : 0)]) continue;
                fatal("an operand of statement %zu may have no value:\n%s", i, lowered::print(code).c_str());
            }
            if (statement.handler != lowered::kNoHandler) flow(statement.handler, known);
            known[slots + i] = true;
            if (statement.op == Op::Assign || statement.op == Op::ReadSlot) known[statement.target] = true;
            if (statement.op == Op::ClearSlot) known[statement.target] = false;
            if (statement.op == Op::Goto || statement.op == Op::GotoIfNot) flow(statement.target, known);
            if (statement.op != Op::Goto && statement.op != Op::Return) flow(i + 1, known);
        }
    }
}

void verify(CodeInfo* code) {
    verify_operands(code);
    const bytecode::Code compiled(code);
    for (Value constant : *code->constants) {
        if (auto* method = as<CodeInfo>(constant)) verify(method);
    }
}

void lower(Value tree, const Setting& setting) {
    disarm_macros(tree, setting);
    catching([&] { verify(lower_top_level(setting.module, expand_macros(setting.module, tree), {"fuzz.jl"_sym, 1})); });
}

void lower_statements(Value tree, const Setting& setting, std::minstd_rand& random) {
    if (const Expr* statements = as_expr(tree, "toplevel"_sym)) {
        for (Value statement : statements->values()) lower_statements(statement, setting, random);
    } else if (is<Expr>(tree)) {
        lower(tree, setting);
        lower(damaged(tree, setting, random), setting);
    }
}

}  // namespace
}  // namespace juliet

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace juliet;
    static const Setting setting = start();
    const std::string_view text(data, size);
    std::minstd_rand random(std::hash<std::string_view>()(text));
    lower_statements(parse(text, "fuzz.jl"_sym, ParseRule::All).tree, setting, random);
    return 0;
}
