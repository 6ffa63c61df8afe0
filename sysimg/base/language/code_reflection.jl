# What the compiler makes of a call.

export code_lowered, code_typed
public infer_effects

# What was entered at the REPL, by the file name that its methods have.
const ENTERED_TEXTS = Dict{String,String}()

# Code as text, in the compiler's own notation.
struct CodeListing
    text::String
end
show(io::IO, listing::CodeListing) = print(io, chomp(listing.text))

describe_code(@nospecialize(signature::Type), form::Symbol) =
    ccall(:juliet_describe_code, Any, (Any, Any), signature, form)::SimpleVector

function shows_locations(debuginfo::Symbol)
    debuginfo in (:default, :source, :none) || throw(ArgumentError("'debuginfo' must be either :source or :none"))
    return debuginfo !== :none
end

"`code_lowered(f, types)` lists the lowered code of each method of `f` that may match, for printing."
function code_lowered(@nospecialize(f), @nospecialize(types = Tuple); debuginfo::Symbol = :default)
    shows_locations(debuginfo)
    return CodeListing[CodeListing(found[1]) for found in describe_code(signature_type(f, types), :lowered)]
end

"`code_typed(f, types; optimize = true)` lists `code => return_type` for each method of `f` that may match. The code is for printing."
code_typed(@nospecialize(f), @nospecialize(types = default_tt(f)); options...) =
    code_typed_by_type(signature_type(f, types); options...)

function code_typed_by_type(@nospecialize(signature::Type); optimize::Bool = true, debuginfo::Symbol = :default)
    shows_locations(debuginfo)
    return Any[CodeListing(found[1]) => found[2] for found in describe_code(signature, optimize ? :optimized : :inferred)]
end

# Each field is a guarantee. The order is that of the bits in `inference/effects.h`.
struct Effects
    consistent::Bool
    effect_free::Bool
    nothrow::Bool
    terminates::Bool
end

Effects(bits::Integer) = Effects(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0)

function show(io::IO, effects::Effects)
    marks = (getfield(effects, i) ? '+' : '!' for i in 1:4)
    print(io, '(', join((string(mark, letter) for (mark, letter) in zip(marks, "cent")), ','), ')')
end

"`infer_effects(f, types)` says what such a call surely is: `consistent`, `effect_free`, `nothrow`, and whether it `terminates`."
infer_effects(@nospecialize(f), @nospecialize(types = default_tt(f))) =
    Effects(ccall(:juliet_call_effects, Int, (Any,), signature_type(f, types)))

Core.eval(Core, :(struct Const
    val
end))

# What packages ask of the compiler. The library `Compiler` has these too, and the rest.
Core.eval(Core, :(baremodule Compiler
    using Core: Const
    const Effects = $Effects
    return_type(signature::Type{<:Tuple}) = Core._return_type(signature)
    return_type(f, types::Type) = $_return_type(f, types)
    widenconst(known::Const) = Core.Typeof(getfield(known, :val))
    widenconst(type::Type) = type
    is_consistent(effects::Effects) = getfield(effects, :consistent)
    is_effect_free(effects::Effects) = getfield(effects, :effect_free)
    is_nothrow(effects::Effects) = getfield(effects, :nothrow)
    is_terminates(effects::Effects) = getfield(effects, :terminates)
    is_foldable(effects::Effects) = is_consistent(effects) && is_effect_free(effects) && is_terminates(effects)
    is_foldable_nothrow(effects::Effects) = is_foldable(effects) && is_nothrow(effects)
    is_removable_if_unused(effects::Effects) = is_effect_free(effects) && is_nothrow(effects) && is_terminates(effects)
end))

const Compiler = Core.Compiler
