# Character classes, letter case and display width. ASCII is decided here, and the rest by utf8proc.

export isletter, isdigit, isnumeric, isspace, ispunct, iscntrl, isprint, isxdigit, islowercase, isuppercase,
       lowercase, uppercase, titlecase, lowercasefirst, uppercasefirst, textwidth

# The general categories in utf8proc's numbering, then two of our own for characters that have none.
const CATEGORY_NAMES = (
    ("Cn", "Other, not assigned"), ("Lu", "Letter, uppercase"), ("Ll", "Letter, lowercase"),
    ("Lt", "Letter, titlecase"), ("Lm", "Letter, modifier"), ("Lo", "Letter, other"), ("Mn", "Mark, nonspacing"),
    ("Mc", "Mark, spacing combining"), ("Me", "Mark, enclosing"), ("Nd", "Number, decimal digit"),
    ("Nl", "Number, letter"), ("No", "Number, other"), ("Pc", "Punctuation, connector"), ("Pd", "Punctuation, dash"),
    ("Ps", "Punctuation, open"), ("Pe", "Punctuation, close"), ("Pi", "Punctuation, initial quote"),
    ("Pf", "Punctuation, final quote"), ("Po", "Punctuation, other"), ("Sm", "Symbol, math"),
    ("Sc", "Symbol, currency"), ("Sk", "Symbol, modifier"), ("So", "Symbol, other"), ("Zs", "Separator, space"),
    ("Zl", "Separator, line"), ("Zp", "Separator, paragraph"), ("Cc", "Other, control"), ("Cf", "Other, format"),
    ("Cs", "Other, surrogate"), ("Co", "Other, private use"), ("In", "Invalid, too high"),
    ("Ma", "Malformed, bad data"))
const CATEGORY_LU, CATEGORY_LT, CATEGORY_LO, CATEGORY_ND, CATEGORY_NO = 1, 3, 5, 9, 11
const CATEGORY_PC, CATEGORY_PO, CATEGORY_ZS, CATEGORY_TOO_HIGH, CATEGORY_MALFORMED = 12, 18, 23, 30, 31

has_code_point(c::AbstractChar) = !ismalformed(c) && !isoverlong(c)

function category_code(code::Integer)
    code > 0x10ffff && return CATEGORY_TOO_HIGH
    return ccall((:utf8proc_category, "libutf8proc.so.2"), Cint, (UInt32,), code) % Int
end
category_code(c::AbstractChar) = has_code_point(c) ? category_code(codepoint(c)) : CATEGORY_MALFORMED
category_abbrev(c) = CATEGORY_NAMES[category_code(c) + 1][1]
category_string(c) = CATEGORY_NAMES[category_code(c) + 1][2]

is_ascii_upper(c::AbstractChar) = 'A' <= c <= 'Z'
is_ascii_lower(c::AbstractChar) = 'a' <= c <= 'z'
other_ascii_case(c::T) where {T<:AbstractChar} = T(ascii_char(xor(first_byte(Char(c)), 0x20)))

"`isletter(c)`: whether Unicode classes a character as a letter."
isletter(c::AbstractChar) =
    isascii(c) ? is_ascii_lower(c) | is_ascii_upper(c) : CATEGORY_LU <= category_code(c) <= CATEGORY_LO
"`isdigit(c)`: whether a character is one of `0` to `9`."
isdigit(c::AbstractChar) = (c >= '0') & (c <= '9')
"`isxdigit(c)`: whether a character is a hexadecimal digit."
isxdigit(c::AbstractChar) = isdigit(c) || 'a' <= c <= 'f' || 'A' <= c <= 'F'
"`isnumeric(c)`: whether Unicode classes a character as a number."
isnumeric(c::AbstractChar) = isascii(c) ? isdigit(c) : CATEGORY_ND <= category_code(c) <= CATEGORY_NO
"`isspace(c)`: whether a character is white space."
@inline isspace(c::AbstractChar) =
    isascii(c) ? c == ' ' || '\t' <= c <= '\r' : c == '\u85' || category_code(c) == CATEGORY_ZS
"`ispunct(c)`: whether Unicode classes a character as punctuation."
ispunct(c::AbstractChar) = CATEGORY_PC <= category_code(c) <= CATEGORY_PO
"`iscntrl(c)`: whether a character is a control character of Latin-1."
iscntrl(c::AbstractChar) = c <= '\x1f' || c == '\x7f' || '\u80' <= c <= '\u9f'
"`isprint(c)`: whether a character is visible or a space."
isprint(c::AbstractChar) = isascii(c) ? ' ' <= c <= '~' : CATEGORY_LU <= category_code(c) <= CATEGORY_ZS

"`isuppercase(c)`: whether a character is an upper-case letter."
isuppercase(c::AbstractChar) = isascii(c) ? is_ascii_upper(c) :
    has_code_point(c) && ccall((:utf8proc_isupper, "libutf8proc.so.2"), Cint, (UInt32,), codepoint(c)) != 0
"`islowercase(c)`: whether a character is a lower-case letter."
islowercase(c::AbstractChar) = isascii(c) ? is_ascii_lower(c) :
    has_code_point(c) && ccall((:utf8proc_islower, "libutf8proc.so.2"), Cint, (UInt32,), codepoint(c)) != 0
iscased(c::AbstractChar) = isascii(c) ? isletter(c) : CATEGORY_LU <= category_code(c) <= CATEGORY_LT

"`lowercase(text)`: a character or string in lower case."
lowercase(c::T) where {T<:AbstractChar} = isascii(c) ? (is_ascii_upper(c) ? other_ascii_case(c) : c) :
    T(ccall((:utf8proc_tolower, "libutf8proc.so.2"), UInt32, (UInt32,), codepoint(c)))
"`uppercase(text)`: a character or string in upper case."
uppercase(c::T) where {T<:AbstractChar} = isascii(c) ? (is_ascii_lower(c) ? other_ascii_case(c) : c) :
    T(ccall((:utf8proc_toupper, "libutf8proc.so.2"), UInt32, (UInt32,), codepoint(c)))
"`titlecase(text; wordsep, strict = true)`: capitalise each word, and with `strict` put the rest in lower case."
titlecase(c::T) where {T<:AbstractChar} = isascii(c) ? uppercase(c) :
    T(ccall((:utf8proc_totitle, "libutf8proc.so.2"), UInt32, (UInt32,), codepoint(c)))

# A copy of an ASCII string with the case of the 26 letters from `first_letter` on swapped.
function swap_ascii_case(s::DenseString, first_letter::UInt8)
    result = Core._string_new(ncodeunits(s))
    GC.@preserve result for i in 1:ncodeunits(s)
        byte = unsafe_byte(s, i)
        unsafe_store!(pointer(result), byte - first_letter < 0x1a ? xor(byte, 0x20) : byte, i)
    end
    return result
end

lowercase(s::AbstractString) = s isa DenseString && isascii(s) ? swap_ascii_case(s, 0x41) : map(lowercase, s)
uppercase(s::AbstractString) = s isa DenseString && isascii(s) ? swap_ascii_case(s, 0x61) : map(uppercase, s)

function titlecase(s::AbstractString; wordsep::Function = !isletter, strict::Bool = true)
    out = IOBuffer(sizehint = ncodeunits(s))
    starts_word, previous, state = true, '\0', RefValue{Int32}(0)
    for c in s
        if starts_character!(state, previous, c) && wordsep(c)
            print(out, c)
            starts_word = true
        else
            print(out, starts_word ? titlecase(c) : strict ? lowercase(c) : c)
            starts_word = false
        end
        previous = c
    end
    return takestring!(out)
end

# WebAssembly, which has no utf8proc, replaces this.
starts_character!(state::Ref{Int32}, before::AbstractChar, after::AbstractChar) =
    is_grapheme_break!(state, before, after)

function is_grapheme_break!(state::Ref{Int32}, before::AbstractChar, after::AbstractChar)
    if !(has_code_point(before) && has_code_point(after))
        state[] = 0
        return true
    end
    return ccall((:utf8proc_grapheme_break_stateful, "libutf8proc.so.2"), Bool, (UInt32, UInt32, Ref{Int32}),
                 codepoint(before), codepoint(after), state)
end

map_first(f, s::AbstractString) = isempty(s) ? "" : string(f(first(s)), SubString(s, nextind(s, 1)))

"`uppercasefirst(s)`: `s` with its first character in title case."
uppercasefirst(s::AbstractString) = map_first(titlecase, s)
"`lowercasefirst(s)`: `s` with its first character in lower case."
lowercasefirst(s::AbstractString) = map_first(lowercase, s)

"`textwidth(text)`: the number of terminal columns that a character or string takes."
function textwidth(c::AbstractChar)
    isascii(c) && return Int(' ' <= c <= '~')
    has_code_point(c) || return 1
    return ccall((:utf8proc_charwidth, "libutf8proc.so.2"), Cint, (UInt32,), codepoint(c)) % Int
end

function textwidth(s::AbstractString)
    width = 0
    for c in s
        width += textwidth(c)
    end
    return width
end
