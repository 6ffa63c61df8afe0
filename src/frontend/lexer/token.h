// The tokens of Julia source. A token is a range of bytes and what the lexer learnt about it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace juliet::syntax {

// How tightly a binary operator binds. The numbers are those that `Base.operator_precedence` gives.
enum class Precedence : std::uint8_t {
    None,
    Assignment,
    Pair,
    Conditional,
    Arrow,
    LazyOr,
    LazyAnd,
    Comparison,
    PipeLeft,
    PipeRight,
    Range,
    Plus,
    Times,
    Rational,
    Shift,
    Power,
    Declaration,
    Dot,
};

// The order matters: the predicates of `Token` test ranges.
enum class Kind : std::uint8_t {
    Invalid,  // `Token::problem` says why
    Newline,

    // Tokens that end an expression.
    EndOfInput,
    Comma,
    Semicolon,
    RightParen,
    RightBracket,
    RightBrace,
    Else,  // from here on, words
    ElseIf,
    Catch,
    Finally,
    End,

    // Reserved words that start an expression.
    BareModule,
    Begin,
    Break,
    Const,
    Continue,
    Do,
    Export,
    For,
    Function,
    Global,
    If,
    Import,
    Let,
    Local,
    Macro,
    Module,
    Quote,
    Return,
    Struct,
    Try,
    Using,
    While,

    True,
    False,

    // Names, and words that are names wherever they have no meaning of their own.
    Identifier,
    Abstract,
    As,
    Mutable,
    Outer,
    Primitive,
    Public,
    Type,
    Var,
    In,
    Isa,
    Where,

    Integer,
    Float,
    UnsignedInteger,  // binary, octal or hexadecimal
    Char,
    StringOpen,   // `"` or `"""`; the parser reads the contents through `string_literal.h`
    CommandOpen,  // one backtick or three
    LeftParen,
    LeftBracket,
    LeftBrace,
    At,

    // Operators that are syntax, and name no function.
    Equals,
    Assignment,  // `+=`, `:=` and the like
    LazyOperator,
    Question,
    Dot,
    Ellipsis,
    Lambda,

    // Operators that the grammar tells apart, then all others. One with a suffix is always `Operator`.
    Ampersand,
    Colon,
    Dollar,
    DotDot,
    DoubleColon,
    ElementOf,
    LongArrow,
    Minus,
    Plus,
    PlusPlus,
    Prime,
    Radical,
    Star,
    Subtype,  // `<:` and `>:`
    Tilde,
    Operator,
};

struct Token {
    Kind kind = Kind::Newline;
    Precedence precedence = Precedence::None;
    bool space_before = false;  // a comment or a line break counts as space
    bool dotted = false;
    bool suffixed = false;
    bool unary = false;       // may be applied as a prefix
    bool unfinished = false;  // invalid only because the input ends
    std::size_t begin = 0;
    std::size_t end = 0;
    const char* problem = nullptr;

    // True for the token itself, and not for its broadcasting form.
    bool is(Kind other) const { return kind == other && !dotted; }
    bool is_between(Kind first, Kind last) const { return first <= kind && kind <= last; }

    bool is_word() const { return is_between(Kind::Else, Kind::Where); }
    bool is_name() const { return is_between(Kind::Identifier, Kind::Where); }
    bool is_number() const { return is_between(Kind::Integer, Kind::UnsignedInteger); }
    bool is_operator() const { return kind >= Kind::Equals; }
    bool is_syntactic_operator() const { return is_between(Kind::Equals, Kind::Lambda); }
    bool opens_text() const { return kind == Kind::StringOpen || kind == Kind::CommandOpen; }
};

}  // namespace juliet::syntax
