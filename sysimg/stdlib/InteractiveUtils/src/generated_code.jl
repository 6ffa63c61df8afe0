# The LLVM IR and the assembly of a method.

export code_llvm, @code_llvm, code_native, @code_native

# In the order of `Listing`, in `codegen/backend.h`.
const LISTING_FORMS = (:translated, :optimized, :intel, :att)

struct Listing
    text::String  # of a whole module
    name::String  # of the function there
    locations::Core.SimpleVector
end

function shows_locations(debuginfo::Symbol)
    debuginfo in (:default, :source, :none) || throw(ArgumentError("'debuginfo' must be either :source or :none"))
    return debuginfo !== :none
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

function definition_in(module_text::String, name::String)
    for definition in eachmatch(r"^define [^@\n]*@\"?(.*?)\"?\(.*\{\n(?s:.*?)^\}\n"m, module_text)
        definition[1] == name && return String(definition.match)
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

# From the function's first directive, or from its constants if it has any, to its end.
function assembly_lines(listing::Listing, has_directives::Bool)
    lines = split(listing.text, '\n')
    label = findfirst(line -> startswith(line, listing.name * ':') || endswith(line, "# @" * listing.name), lines)::Int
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

is_broadcast(@nospecialize(ex)) = (isexpr(ex, :., 2) && isexpr(ex.args[2], :tuple)) ||
    (isexpr(ex, :call) && ex.args[1] isa Symbol && ex.args[1] !== :.. && startswith(String(ex.args[1]), '.'))

# A fused broadcast is shown as a function of the values that go into it.
function broadcast_as_call(@nospecialize(ex))
    parameters, values = Symbol[], Any[]
    function abstracted(@nospecialize(part))
        is_broadcast(part) || (push!(values, part); return last(push!(parameters, gensym())))
        part.head === :call && return Expr(:call, part.args[1], map(abstracted, part.args[2:end])...)
        return Expr(:., part.args[1], Expr(:tuple, map(abstracted, part.args[2].args)...))
    end
    body = abstracted(ex)
    return Expr(:call, Expr(:->, Expr(:tuple, parameters...), body), values...)
end

# The call of `show` for a macro's arguments: options, and then the call whose code is wanted.
function code_query(show::Function, arguments::Tuple)
    isempty(arguments) && throw(ArgumentError("expected a call whose code is to be shown"))
    ex = last(arguments)
    f, positional, keywords = Base.destructure_call(is_broadcast(ex) ? broadcast_as_call(ex) : literal_as_call(ex))
    if !isempty(keywords)
        f, positional = Core.kwcall, Any[Expr(:tuple, Expr(:parameters, keywords...)), f, positional...]
    end
    options = map(Base.front(arguments)) do option
        isexpr(option, :(=), 2) || throw(ArgumentError("expected an option such as `debuginfo = :none`, got `$option`"))
        Expr(:kw, option.args...)
    end
    return esc(Expr(:call, show, f, Expr(:call, argument_types, positional...), options...))
end

"`@code_llvm [option = value...] call` prints the LLVM IR that the call would run."
macro code_llvm(arguments...)
    return code_query(code_llvm, arguments)
end

"`@code_native [option = value...] call` prints the assembly that the call would run."
macro code_native(arguments...)
    return code_query(code_native, arguments)
end
