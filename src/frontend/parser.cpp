// The entry points of the parser, for C++ and for the library.
#include "frontend/parser.h"

#include <algorithm>

#include "frontend/lexer/characters.h"
#include "frontend/lexer/operators.h"
#include "frontend/parser/grammar.h"
#include "frontend/syntax_error.h"
#include "runtime/errors.h"
#include "runtime/native.h"

namespace juliet {
namespace {

using syntax::Kind;

// Leaves what was parsed before an error in `tree`.
void parse_by_rule(syntax::Parser& parser, ParseRule rule, Value& tree) {
    const int64_t first_line = parser.line_at(parser.consumed());
    parser.skip_newlines();
    if (rule == ParseRule::All) {
        Expr* statements = make_expr("toplevel"_sym);
        tree = statements;
        for (; !parser.at(Kind::EndOfInput); parser.skip_newlines()) {
            Value line = parser.line_node(parser.next_line());
            Value statement = parser.parse_top_level_line();
            statements->push(line);
            statements->push(statement);
        }
        if (statements->size() == 0) statements->push(parser.line_node(first_line));
        parser.advance();
    } else if (rule == ParseRule::Atom) {
        tree = parser.parse_atom();
    } else if (!parser.accept(Kind::EndOfInput)) {
        tree = parser.parse_top_level_line();
    }
}

// The operator that is spelt `name`, if there is one.
std::optional<syntax::Token> whole_operator(const Symbol* name) {
    const std::optional<syntax::Token> token = syntax::match_operator(name->view(), 0);
    if (!token || token->kind == Kind::Invalid || token->end != name->view().size()) return std::nullopt;
    return token;
}

ParseRule parse_rule(Value name) {
    if (name == "all"_sym) return ParseRule::All;
    if (name == "statement"_sym) return ParseRule::Statement;
    if (name == "atom"_sym) return ParseRule::Atom;
    throw_argument_error("unknown grammar rule " + describe(name));
}

}  // namespace

ParseResult parse(std::string_view text, Symbol* file, ParseRule rule, int64_t first_line, size_t offset) {
    syntax::Parser parser(text, file, offset, first_line);
    ParseResult result{.tree = core.nothing, .next_offset = text.size(), .error = {}};
    try {
        parse_by_rule(parser, rule, result.tree);
        result.next_offset = parser.consumed();
    } catch (syntax::SyntaxError& error) {
        // The end of the input is shown on the last line that has anything on it.
        if (error.offset == text.size()) error.offset = std::max(offset, text.find_last_not_of(" \t\r\n") + 1);
        result.error_line = parser.line_at(error.offset);
        result.error = syntax::describe(error, text, file->view(), result.error_line);
        result.incomplete = error.incomplete;
    }
    return result;
}

JULIET_NATIVE(Value, juliet_parse, (Value text, Value file, int64_t first_line, int64_t offset, Value rule)) {
    const std::string_view source = expect<String>(text, "parse")->view();
    if (offset < 0 || offset > std::ssize(source)) throw_bounds_error(text, box_int(offset + 1));
    Symbol* file_name = is<Symbol>(file) ? static_cast<Symbol*>(file) : intern(expect<String>(file, "parse")->view());
    const ParseRule grammar_rule = parse_rule(rule);
    ParseResult result = parse(source, file_name, grammar_rule, first_line, static_cast<size_t>(offset));
    if (!result.error.empty()) {
        Value error = make_expr(result.incomplete ? "incomplete"_sym : "error"_sym, {make_string(result.error)});
        if (grammar_rule == ParseRule::All) {
            static_cast<Expr*>(result.tree)->push(make_line_number(result.error_line, file_name));
            static_cast<Expr*>(result.tree)->push(error);
        } else {
            result.tree = error;
        }
    }
    return make_svec({result.tree, box_int(static_cast<int64_t>(result.next_offset))});
}

JULIET_NATIVE(bool, juliet_is_identifier_start, (uint32_t code)) { return syntax::is_identifier_start(code); }
JULIET_NATIVE(bool, juliet_is_identifier_part, (uint32_t code)) { return syntax::is_identifier_char(code); }
JULIET_NATIVE(bool, juliet_is_operator, (Value name)) {
    return whole_operator(expect<Symbol>(name, "isoperator")).has_value();
}

JULIET_NATIVE(int64_t, juliet_operator_precedence, (Value name)) {
    if (name == "in"_sym || name == "isa"_sym) return static_cast<int64_t>(syntax::Precedence::Comparison);
    const std::optional<syntax::Token> token = whole_operator(expect<Symbol>(name, "operator_precedence"));
    return token ? static_cast<int64_t>(token->precedence) : 0;
}

}  // namespace juliet
