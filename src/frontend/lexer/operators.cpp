// The tables of operators.
#include "frontend/lexer/operators.h"

#include <algorithm>
#include <array>
#include <span>

#include "frontend/lexer/characters.h"

namespace juliet::syntax {
namespace {

using enum Precedence;

struct Spelling {
    std::string_view text;
    Kind kind;
    Precedence precedence;
};

// Operators of several characters or with a kind of their own. Those with one first byte are adjacent, longest first.
constexpr Spelling kSpellings[] = {
    {"===", Kind::Operator, Comparison},
    {"==", Kind::Operator, Comparison},
    {"=>", Kind::Operator, Pair},
    {"=", Kind::Equals, Assignment},
    {"...", Kind::Ellipsis, None},
    {"..", Kind::DotDot, Range},
    {".", Kind::Dot, Dot},
    {"::", Kind::DoubleColon, Declaration},
    {":=", Kind::Assignment, Assignment},
    {":", Kind::Colon, Range},
    {"++", Kind::PlusPlus, Plus},
    {"+=", Kind::Assignment, Assignment},
    {"+", Kind::Plus, Plus},
    {"-->", Kind::LongArrow, Arrow},
    {"--", Kind::Invalid, None},
    {"->", Kind::Lambda, None},
    {"-=", Kind::Assignment, Assignment},
    {"-", Kind::Minus, Plus},
    {"**", Kind::Invalid, None},
    {"*=", Kind::Assignment, Assignment},
    {"*", Kind::Star, Times},
    {"//=", Kind::Assignment, Assignment},
    {"//", Kind::Operator, Rational},
    {"/=", Kind::Assignment, Assignment},
    {"/", Kind::Operator, Times},
    {"<-->", Kind::Operator, Arrow},
    {"<--", Kind::Operator, Arrow},
    {"<<=", Kind::Assignment, Assignment},
    {"<<", Kind::Operator, Shift},
    {"<=", Kind::Operator, Comparison},
    {"<:", Kind::Subtype, Comparison},
    {"<|", Kind::Operator, PipeLeft},
    {"<", Kind::Operator, Comparison},
    {">>>=", Kind::Assignment, Assignment},
    {">>>", Kind::Operator, Shift},
    {">>=", Kind::Assignment, Assignment},
    {">>", Kind::Operator, Shift},
    {">=", Kind::Operator, Comparison},
    {">:", Kind::Subtype, Comparison},
    {">", Kind::Operator, Comparison},
    {"!==", Kind::Operator, Comparison},
    {"!=", Kind::Operator, Comparison},
    {"!", Kind::Operator, None},
    {"&&", Kind::LazyOperator, LazyAnd},
    {"&=", Kind::Assignment, Assignment},
    {"&", Kind::Ampersand, Times},
    {"||", Kind::LazyOperator, LazyOr},
    {"|>", Kind::Operator, PipeRight},
    {"|=", Kind::Assignment, Assignment},
    {"|", Kind::Operator, Plus},
    {"^=", Kind::Assignment, Assignment},
    {"^", Kind::Operator, Power},
    {"%=", Kind::Assignment, Assignment},
    {"%", Kind::Operator, Times},
    {"\\=", Kind::Assignment, Assignment},
    {"\\", Kind::Operator, Times},
    {"$=", Kind::Assignment, Assignment},
    {"$", Kind::Dollar, Plus},
    {"?", Kind::Question, Conditional},
    {"~", Kind::Tilde, Assignment},
    {"'", Kind::Prime, None},
    {"÷=", Kind::Assignment, Assignment},
    {"⊻=", Kind::Assignment, Assignment},
    {"−=", Kind::Assignment, Assignment},
    {"−", Kind::Minus, Plus},
    {"∈", Kind::ElementOf, Comparison},
};

// For each byte, the index of the first spelling that starts with it.
constexpr auto kFirstSpelling = [] {
    std::array<std::uint8_t, 256> first{};
    first.fill(std::size(kSpellings));
    for (std::size_t i = std::size(kSpellings); i-- > 0;) {
        first[static_cast<unsigned char>(kSpellings[i].text[0])] = static_cast<std::uint8_t>(i);
    }
    return first;
}();

struct CharacterClass {
    Kind kind;
    Precedence precedence;
    std::u32string_view members;  // in ascending order
};

constexpr CharacterClass kCharacterClasses[] = {
    {Kind::Operator, None, U"¬"},
    {Kind::Radical, None, U"√∛∜"},
    {Kind::Assignment, Assignment, U"≔≕⩴"},
    {Kind::Operator, Arrow,
     U"←→↔↚↛↜↝↞↠↢↣↤↦↩↪↫↬↮↶↷↺↻↼↽⇀⇁⇄⇆⇇⇉⇋⇌⇍⇎⇏⇐⇒⇔⇚⇛⇜⇝⇠⇢⇴⇶⇷⇸⇹⇺"
     U"⇻⇼⇽⇾⇿⟵⟶⟷⟹⟺⟻⟼⟽⟾⟿⤀⤁⤂⤃⤄⤅⤆⤇⤌⤍⤎⤏⤐⤑⤔⤕⤖⤗⤘⤝⤞⤟⤠⥄⥅⥆⥇⥈⥊⥋⥎⥐⥒⥓⥖"
     U"⥗⥚⥛⥞⥟⥢⥤⥦⥧⥨⥩⥪⥫⥬⥭⥰⥷⥺⧴⬰⬱⬲⬳⬴⬵⬶⬷⬸⬹⬺⬻⬼⬽⬾⬿⭀⭁⭂⭃⭄⭇⭈⭉⭊⭋⭌￩￫"},
    {Kind::Operator, Comparison,
     U"∈∉∊∋∌∍∝∥∦∷∺∻∽∾≁≂≃≄≅≆≇≈≉≊≋≌≍≎≐≑≒≓≖≗≘≙≚≛≜≝≞≟≠≡≢≣≤≥≦≧"
     U"≨≩≪≫≬≭≮≯≰≱≲≳≴≵≶≷≸≹≺≻≼≽≾≿⊀⊁⊂⊃⊄⊅⊆⊇⊈⊉⊊⊋⊏⊐⊑⊒⊜⊢⊣⊩⊬⊮⊰⊱⊲⊳"
     U"⊴⊵⊶⊷⋍⋐⋑⋕⋖⋗⋘⋙⋚⋛⋜⋝⋞⋟⋠⋡⋢⋣⋤⋥⋦⋧⋨⋩⋪⋫⋬⋭⋲⋳⋴⋵⋶⋷⋸⋹⋺⋻⋼⋽⋾⋿⟂⟈⟉⟒"
     U"⦷⧀⧁⧡⧣⧤⧥⩦⩧⩪⩫⩬⩭⩮⩯⩰⩱⩲⩳⩵⩶⩷⩸⩹⩺⩻⩼⩽⩾⩿⪀⪁⪂⪃⪄⪅⪆⪇⪈⪉⪊⪋⪌⪍⪎⪏⪐⪑⪒⪓"
     U"⪔⪕⪖⪗⪘⪙⪚⪛⪜⪝⪞⪟⪠⪡⪢⪣⪤⪥⪦⪧⪨⪩⪪⪫⪬⪭⪮⪯⪰⪱⪲⪳⪴⪵⪶⪷⪸⪹⪺⪻⪼⪽⪾⪿⫀⫁⫂⫃⫄⫅"
     U"⫆⫇⫈⫉⫊⫋⫌⫍⫎⫏⫐⫑⫒⫓⫔⫕⫖⫗⫘⫙⫪⫫⫷⫸⫹⫺"},
    {Kind::Operator, Range, U"…⁝⋮⋯⋰⋱"},
    {Kind::Operator, Plus,
     U"¦±−∓∔∨∪∸≏⊎⊔⊕⊖⊞⊟⊻⊽⋎⋓⟇⧺⧻⨈⨢⨣⨤⨥⨦⨧⨨⨩⨪⨫⨬⨭⨮⨹⨺⩁⩂⩅⩊⩌⩏⩐⩒⩔⩖⩗⩛"
     U"⩝⩡⩢⩣"},
    {Kind::Operator, Times,
     U"·×÷\u0387⅋∗∘∙∤∧∩≀⊍⊓⊗⊘⊙⊚⊛⊠⊡⊼⋄⋅⋆⋇⋉⋊⋋⋌⋏⋒⌿▷⟑⟕⟖⟗⦸⦼⦾⦿⧶⧷⨇⨝⨟⨰⨱⨲"
     U"⨳⨴⨵⨶⨷⨸⨻⨼⨽⩀⩃⩄⩋⩍⩎⩑⩓⩕⩘⩚⩜⩞⩟⩠⫛"},
    {Kind::Operator, Power, U"↑↓⇵⟰⟱⤈⤉⤊⤋⤒⤓⥉⥌⥍⥏⥑⥔⥕⥘⥙⥜⥝⥠⥡⥣⥥⥮⥯￪￬"},
};
static_assert(std::ranges::all_of(kCharacterClasses,
                                  [](const CharacterClass& c) { return std::ranges::is_sorted(c.members); }));

std::optional<Spelling> match_spelling(std::string_view text) {
    if (text.empty()) return std::nullopt;
    for (const Spelling& spelling :
         std::span(kSpellings).subspan(kFirstSpelling[static_cast<unsigned char>(text[0])])) {
        if (spelling.text[0] != text[0]) break;
        if (text.starts_with(spelling.text)) return spelling;
    }
    const auto [code, size] = decode_char(text, 0);
    if (code < 0x80) return std::nullopt;
    for (const auto& [kind, precedence, members] : kCharacterClasses) {
        if (std::ranges::binary_search(members, code)) return Spelling{text.substr(0, size), kind, precedence};
    }
    return std::nullopt;
}

bool takes_dot(const Spelling& spelling) {
    switch (spelling.kind) {
        case Kind::Colon:
        case Kind::DoubleColon:
        case Kind::Dollar:
        case Kind::Dot:
        case Kind::DotDot:
        case Kind::Ellipsis:
        case Kind::Lambda:
        case Kind::Prime:
        case Kind::Question: return false;
        default: return spelling.text != ":=" && spelling.text != "$=";
    }
}

bool takes_suffix(const Token& token) {
    if (token.kind == Kind::Prime) return true;
    if (token.is_syntactic_operator() || token.precedence <= Assignment) return false;
    return token.kind != Kind::Colon && token.kind != Kind::DoubleColon && token.kind != Kind::DotDot &&
           token.kind != Kind::Dollar && token.kind != Kind::Subtype;
}

bool is_unary(const Spelling& spelling) {
    switch (spelling.kind) {
        case Kind::Plus:
        case Kind::Minus:
        case Kind::Tilde:
        case Kind::Subtype:
        case Kind::Radical: return true;
        case Kind::Operator:
            return spelling.precedence == None || spelling.text == "±" || spelling.text == "∓" || spelling.text == "⋆";
        default: return false;
    }
}

}  // namespace

std::optional<Token> match_operator(std::string_view text, std::size_t offset) {
    std::optional<Spelling> spelling = match_spelling(text.substr(offset));
    if (!spelling) return std::nullopt;
    Token token{.begin = offset};
    if (spelling->kind == Kind::Dot) {
        if (const auto undotted = match_spelling(text.substr(offset + 1)); undotted && takes_dot(*undotted)) {
            token.dotted = true;
            spelling = undotted;
        }
    }
    token.kind = spelling->kind;
    token.precedence = spelling->precedence;
    token.unary = is_unary(*spelling);
    token.end = offset + (token.dotted ? 1 : 0) + spelling->text.size();
    if (token.kind == Kind::Invalid) {
        token.problem =
            spelling->text == "**"
                ? "use `x^y` instead of `x**y` for exponentiation, and `x...` instead of `**x` for splatting"
                : "invalid operator";
    } else if (takes_suffix(token)) {
        for (DecodedChar c = decode_char(text, token.end); is_operator_suffix(c.code);
             c = decode_char(text, token.end)) {
            token.end += c.size;
            token.suffixed = true;
            token.unary = false;
            if (token.kind != Kind::Prime) token.kind = Kind::Operator;
        }
    }
    return token;
}

}  // namespace juliet::syntax
