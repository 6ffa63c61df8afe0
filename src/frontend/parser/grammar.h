// The recursive-descent parser. Each group of rules is defined in the file that its heading names.
//
// A rule starts at the next token, consumes what it parses, and throws `SyntaxError` at the first fault. No rule
// backtracks or looks more than three tokens ahead, so parsing takes linear time.
#pragma once

#include <vector>

#include "frontend/limits.h"
#include "frontend/parser/token_stream.h"
#include "runtime/ast.h"

namespace juliet::syntax {

class Parser : public TokenStream {
public:
    Parser(std::string_view source, Symbol* file, std::size_t offset, std::int64_t first_line)
        : TokenStream(source, offset, first_line), file_(file) {}

    // The statements of one line at top level, and the line break.
    Value parse_top_level_line();
    Value parse_atom();
    Value line_node(std::int64_t line) const { return make_line_number(line, file_); }

private:
    // ---- The arguments of the nodes under construction lie on one stack. A `Mark` is where those of a node begin.
    using Mark = std::size_t;
    Mark mark() const { return pending_.size(); }
    void push(Value value) { pending_.push_back(value); }
    Mark start_with(Value first) {
        push(first);
        return mark() - 1;
    }
    Values pending_from(Mark first) const { return Values(pending_).subspan(first); }
    Expr* finish(Symbol* head, Mark first) {
        Expr* node = make_expr(head, pending_from(first));
        pending_.resize(first);
        return node;
    }

    // ---- expressions.cpp: operators, from the loosest to the tightest
    [[nodiscard]] Nesting descend();  // every cycle of rules passes through this
    Value parse_statement();          // allows a tuple without parentheses
    Value parse_expression();         // stops at a comma
    Value parse_assignment(bool allows_commas);
    Value parse_bare_tuple();
    Value parse_binary(Precedence loosest);
    bool starts_next_element(const Token& token) const;
    Value parse_operation(Value left);
    Value parse_conditional(Value condition);
    Value parse_comparison_chain(Value first);
    Value parse_range(Value first);
    Value parse_subtype_bound();
    Value parse_where_clauses(Value body);
    Value parse_juxtaposition();
    bool is_juxtaposed(Value previous) const;
    Value parse_unary();
    Value parse_signed_number();
    Value parse_unary_with_parentheses();
    Value parse_power();
    Value parse_annotations(Value operand);
    Value parse_power_of(Value base);
    Value parse_sigil();
    Value function_body(Value body, std::int64_t line);

    // ---- calls.cpp: what follows an operand directly
    Value parse_call();
    Value parse_postfix(Value operand);
    Value parse_arguments(Symbol* head, Value callee);
    Value parse_do_block(Value call);
    Value parse_member(Value object);
    Value parse_macro_call(Value module);
    Value parse_macro_name(Value module);
    void parse_spaced_macro_arguments(Value name);

    // ---- atoms.cpp
    Value parse_quoted();
    Value parse_quoted_atom();
    Symbol* parse_name();
    Symbol* symbol(const Token& token) const;
    Value parse_text_macro(Value module, Symbol* prefix);

    // ---- brackets.cpp
    // Items between commas and semicolons, on the pending stack.
    struct Items {
        struct Section {
            Mark first;
            std::int64_t line;
        };
        Mark first;
        std::vector<Section> sections;  // one behind each semicolon
        bool has_commas = false;
    };
    enum class Keywords : std::uint8_t { None, AfterSemicolon, Everywhere };  // where `a = b` is a keyword argument

    void enter_parentheses();
    Items parse_items(Kind closer, bool for_is_generator = false);
    void parse_more_items(Items& items, Kind closer);
    void arrange_arguments(const Items& items, Keywords keywords);
    bool is_argument_list(const Items& items) const;
    Value finish_parenthesized(const Items& items);
    Value finish_block(const Items& items);
    Value parse_generator(Value element);
    void parse_iterations();
    Value parse_iteration();

    // ---- arrays.cpp
    Expr* parse_square_brackets(bool is_index);
    Expr* parse_concatenation(Kind closer, Value first);
    int parse_semicolons();
    Value parse_indexing(Value collection);
    Expr* parse_braces();

    // ---- blocks.cpp: statements and control flow
    enum class BlockKind : std::uint8_t { Plain, Documented, Module, Fields };
    bool at_keyword_form() const;
    Value parse_keyword_form();
    void parse_block_items(BlockKind kind);
    void parse_block_item(BlockKind kind);
    Expr* parse_block(BlockKind kind = BlockKind::Plain);
    Expr* parse_block_to_end(BlockKind kind = BlockKind::Plain);
    void expect_end();
    bool at_documented_item();
    Value parse_loop_body();
    Value parse_for();
    Value parse_if(Symbol* head);
    Value parse_let();
    Value parse_try();

    // ---- declarations.cpp
    Value parse_function(const Token& keyword);
    Value parse_signature_start();
    Value parse_struct(bool is_mutable);
    Value parse_bodiless_type(const Token& keyword);
    Value parse_module(const Token& keyword);
    Value parse_variable_declaration(const Token& keyword);
    bool at_public_statement() const;
    Value parse_name_list(Symbol* head);
    Value parse_imports(Symbol* head);
    Value parse_import();
    Value parse_import_path();
    Value parse_imported_name();

    // ---- literals.cpp
    Value parse_number(bool is_negative = false);
    Value big_number(Symbol* macro, std::string_view digits);
    Value unsigned_number(std::string_view literal);
    bool is_number(Value value) const;
    Value parse_char();
    Value parse_string();
    Value parse_raw_text();
    Value parse_text(bool raw);
    Value parse_interpolation();
    Value core_macro_call(Symbol* macro, Value location, std::initializer_list<Value> arguments);

    Symbol* file_;
    std::size_t depth_ = 0;
    gc::Vector<Value> pending_;
    Value last_big_number_ = nullptr;     // tells such a literal from a macro call
    Value last_juxtaposition_ = nullptr;  // tells `2x` from `2 * x`
};

// Whether assigning to `target` defines a method.
bool is_call_signature(Value target);

// The keyword argument that `item` spells, or else `item`.
Value as_keyword_argument(Value item);

}  // namespace juliet::syntax
