# The LLVM IR and the assembly of a method.

export code_llvm, @code_llvm, code_native, @code_native

# In the order of `Listing`, in `codegen/backend.h`.
const LISTING_FORMS = (:translated, :optimized, :intel, :att)

struct Listing
    text::String  # of a whole module
    name::String  # of the function there
    locations::Core.SimpleVector
end

function listing(@nospecialize(f), @nospecialize(types), form::Symbol, has_locations::Bool)
    f isa Core.Builtin && throw(ArgumentError("argument is not a generic function"))
    found = ccall(:juliet_listing, Any, (Any, UInt8, Bool), Base.signature_type(f, types),
                  findfirst(==(form), LISTING_FORMS) - 1, has_locations)
    found === nothing && error("no unique matching method found for the specified argument types")
    return Listing(found...)
end

# Outermost first. LLVM's line 0 is no place.
function frames_at(listing::Listing, line::Int)
    items = line == 0 ? Core.svec() : listing.locations[line]
    return String["@ $(items[i + 1]):$(items[i + 2]) within `$(items[i])`" for i in length(items) - 2:-3:1]
end

# Prints comments that close the frames which have ended and open the new ones, and gives the frames that are open.
function print_frame_change(io::IO, open::Vector{String}, frames::Vector{String})
    common = count(identity, accumulate(&, map(==, open, frames)))
    common < length(open) && println(io, "; ", '│'^common, '└'^(length(open) - common))
    for depth in common + 1:length(frames)
        println(io, "; ", '│'^(depth - 1), "┌ ", frames[depth])
    end
    return frames
end

# LLVM's IR writes unusual bytes of a name in hexadecimal.
unescape_ir_name(name::AbstractString) =
    replace(name, r"\\(\\|[0-9A-F]{2})" => escape -> escape == "\\\\" ? escape[2:end] : String(hex2bytes(escape[2:end])))

function definition_in(module_text::String, name::String)
    for definition in eachmatch(r"^define [^@\n]*@(?|\"(.*?)\"|(.*?))\(.*\{\n(?s:.*?)^\}\n"m, module_text)
        unescape_ir_name(definition[1]) == name && return String(definition.match)
    end
    return module_text
end

function print_annotated_ir(io::IO, listing::Listing, raw::Bool)
    lines = Dict(each[1] => parse(Int, each[2])
                 for each in eachmatch(r"^!(\d+) = (?:distinct )?!DILocation\(line: (\d+)"m, listing.text))
    open = String[]
    for line in eachline(IOBuffer(definition_in(listing.text, listing.name)))
        place = match(r", !dbg !(\d+)", line)
        frames = place === nothing ? String[] : frames_at(listing, get(lines, place[1], 0))
        (line == "}" || !isempty(frames)) && (open = print_frame_change(io, open, frames))
        println(io, replace(line, raw ? r",? !dbg !\d+" => "" : r",? ![\w.]+ !\d+" => ""))
    end
end

"""
`code_llvm([io,] f, types; optimize = true, debuginfo = :source, raw = false, dump_module = false)` prints the LLVM IR of
`f` for such arguments. `debuginfo = :none` leaves out the source lines, `raw` keeps LLVM's metadata, and `dump_module`
shows all that is compiled with the function, without source lines.
"""
function code_llvm(io::IO, @nospecialize(f), @nospecialize(types = Base.default_tt(f)); optimize::Bool = true,
                   dump_module::Bool = false, raw::Bool = false, debuginfo::Symbol = :default)
    found = listing(f, types, optimize ? :optimized : :translated, shows_locations(debuginfo) && !dump_module)
    return dump_module ? print(io, found.text) : print_annotated_ir(io, found, raw)
end

code_llvm(@nospecialize(f), @nospecialize(types = Base.default_tt(f)); options...) =
    code_llvm(stdout, f, types; options...)

# Assembly has an unusual name in quotes.
is_label_of(name::String, line::AbstractString) =
    startswith(line, name * ':') || startswith(line, '"' * replace(name, '\\' => "\\\\", '"' => "\\\"", '\n' => "\\n") * "\":")

# From the function's first directive, or from its constants if it has any, to its end.
function assembly_lines(listing::Listing, has_directives::Bool)
    lines = split(listing.text, '\n')
    label = findfirst(line -> is_label_of(listing.name, line), lines)::Int
    stop = findnext(startswith(".Lfunc_end"), lines, label)::Int
    has_directives || return lines[label + 1:stop - 1]
    earlier_end = something(findprev(startswith("\t.cfi_endproc"), lines, label), 0)
    return lines[earlier_end + 1:stop + 1]
end

"""
`code_native([io,] f, types; syntax = :intel, debuginfo = :source, dump_module = true, raw = false)` prints the assembly
that LLVM makes of `f` for such arguments. The other syntax is `:att`. `dump_module = false` leaves out the constants and
directives, and `raw` keeps those for unwinding.
"""
function code_native(io::IO, @nospecialize(f), @nospecialize(types = Base.default_tt(f)); syntax::Symbol = :intel,
                     debuginfo::Symbol = :default, dump_module::Bool = true, raw::Bool = false, binary::Bool = false)
    syntax in (:intel, :att) || throw(ArgumentError("'syntax' must be either :intel or :att"))
    binary && throw(ArgumentError("code_native cannot show the bytes of instructions"))
    found, open = listing(f, types, syntax, shows_locations(debuginfo)), String[]
    println(io, "\t.text")
    for line in assembly_lines(found, dump_module)
        if startswith(line, "\t.loc\t")
            frames = frames_at(found, parse(Int, split(line)[3]))
            isempty(frames) || (open = print_frame_change(io, open, frames))
        elseif !occursin(r"^(\.Ltmp|\.Lfunc_begin|\t\.file|\t\.text$)", line) && (raw || !startswith(line, "\t.cfi"))
            startswith(line, ".Lfunc_end") && (open = print_frame_change(io, open, String[]))
            println(io, line)
        end
    end
    print_frame_change(io, open, String[])
    return nothing
end

code_native(@nospecialize(f), @nospecialize(types = Base.default_tt(f)); options...) =
    code_native(stdout, f, types; options...)

"`@code_llvm [option = value...] call` prints the LLVM IR that the call would run."
macro code_llvm(arguments...)
    return query_expression(code_llvm, arguments)
end

"`@code_native [option = value...] call` prints the assembly that the call would run."
macro code_native(arguments...)
    return query_expression(code_native, arguments)
end
