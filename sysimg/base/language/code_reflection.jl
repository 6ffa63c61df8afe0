# What the compiler makes of a call.

export code_lowered, code_typed
public infer_effects

# Code as text, in the compiler's own notation.
struct CodeListing
    text::String
end
show(io::IO, listing::CodeListing) = print(io, chomp(listing.text))

describe_code(@nospecialize(f), @nospecialize(types), form::Symbol) =
    ccall(:juliet_describe_code, Any, (Any, Any), signature_type(f, types), form)::SimpleVector

"`code_lowered(f, types)` lists the lowered code of each method of `f` that may match, for printing."
code_lowered(@nospecialize(f), @nospecialize(types = Tuple)) =
    CodeListing[CodeListing(found[1]) for found in describe_code(f, types, :lowered)]

"`code_typed(f, types; optimize = true)` lists `code => return_type` for each method of `f` that may match. The code is for printing."
code_typed(@nospecialize(f), @nospecialize(types = default_tt(f)); optimize::Bool = true) =
    Any[CodeListing(found[1]) => found[2] for found in describe_code(f, types, optimize ? :optimized : :inferred)]

# Each field is a guarantee. The order is that of the bits in `inference/effects.h`.
struct Effects
    consistent::Bool
    effect_free::Bool
    nothrow::Bool
    terminates::Bool
end

"`infer_effects(f, types)` says what such a call surely is: `consistent`, `effect_free`, `nothrow`, and whether it `terminates`."
function infer_effects(@nospecialize(f), @nospecialize(types = default_tt(f)))
    bits = hasmethod(f, types) ? 0b1111 : 0b1011
    for found in describe_code(f, types, :effects)
        bits &= found[1]::Int
    end
    return Effects(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0)
end
