# Walks the inferred call tree, one method at a time.
module Descend

using ..Compiler: AbstractInterpreter, InferenceResult, Interpreter, Statement, infer, statements, widenconst
using ..Presentation

const PROMPT = "descend> "
const HELP = "Type a call's number to descend, u to go up, o for optimised code, s for source, q to quit."
const LIBRARY_FOLDER = "../lib/juliet/sysimg"

# A call that the user can choose, or a dynamic one, which has no result.
struct Choice
    line::Int
    text::String
    result::Union{InferenceResult,Nothing}
end

# The line of the method's own text on which a statement is.
function line_of(statement::Statement, method::Method)
    index = findfirst(line -> line.file === method.file && line.line >= method.line, statement.lines)
    return index === nothing ? Int(method.line) : statement.lines[index].line
end

function source_lines(method::Method)
    file = String(method.file)
    haskey(Base.ENTERED_TEXTS, file) && return readlines(IOBuffer(Base.ENTERED_TEXTS[file]))
    path = is_library_file(method.file) ? joinpath(Sys.BINDIR, LIBRARY_FOLDER, file) : file
    return isfile(path) ? readlines(path) : String[]
end

function choices_in(all::Vector{Statement}, method::Method)
    choices = Choice[]
    for statement in all
        (statement.dispatch === nothing || statement.dispatch === :builtin) && isempty(statement.callees) && continue
        line, type = line_of(statement, method), type_text(statement.type)
        remark = statement.dispatch === :dynamic ? "  (dynamic)" : statement.dispatch === :none ? "  (no method)" : ""
        if isempty(statement.callees) && !isempty(remark)
            push!(choices, Choice(line, "$(call_text(statement.arguments))::$type$remark", nothing))
        end
        for callee in map(without_keyword_wrappers, statement.callees)
            push!(choices, Choice(line, "$(result_text(callee))::$(type_text(callee.return_type))$remark", callee))
        end
    end
    return unique(choice -> (choice.line, choice.text), choices)
end

# For each line, the types of what it assigns and returns.
function annotations_in(all::Vector{Statement}, method::Method)
    notes = Dict{Int,Vector{Pair{String,Any}}}()
    for statement in all
        (statement.type === nothing || isempty(statement.arguments)) && continue
        label = statement.kind === :return ? "return" : statement.kind === :assignment ? string(statement.name) : "#"
        startswith(label, '#') && continue
        list = get!(() -> Pair{String,Any}[], notes, line_of(statement, method))
        type, index = widenconst(statement.arguments[1]), findfirst(note -> note.first == label, list)
        index === nothing ? push!(list, label => type) : (list[index] = label => Union{list[index].second,type})
    end
    return notes
end

function print_typed(io::IO, label::String, @nospecialize(known))
    type = known isa Core.TypeofVararg ? known : widenconst(known)
    is_exact = type isa Type && (Base.isdispatchtuple(Tuple{type}) || type === Union{})
    print(io, label)
    printstyled(io, "::", type_text(type); color = is_exact ? :cyan : :red)
end

# The last line of the definition, which may lie past that of its last statement.
function last_line(source::Vector{String}, first::Int, least::Int)
    for last in least:min(length(source), least + 20)
        Meta.isexpr(Meta.parse(join(source[first:last], '\n'), 1; raise = false)[1], :incomplete) || return last
    end
    return least
end

function print_source(io::IO, method::Method, all::Vector{Statement})
    source, notes = source_lines(method), annotations_in(all, method)
    first = Int(method.line)
    last = maximum(statement -> line_of(statement, method), all; init = first)
    has_source = 1 <= first && last <= length(source)
    numbers = has_source ? collect(first:last_line(source, first, last)) : sort!(collect(keys(notes)))
    width = has_source ? min(60, maximum(number -> textwidth(source[number]), numbers)) : 0
    for number in numbers
        text = has_source ? source[number] : ""
        print(io, lpad(number, 5), " | ", haskey(notes, number) ? rpad(text, width) : text)
        for (i, note) in enumerate(get(() -> Pair{String,Any}[], notes, number))
            print_typed(io, (i == 1 ? "  # " : ", ") * note.first, note.second)
        end
        println(io)
    end
end

# Returns the calls that have numbers.
function print_result(io::IO, result::InferenceResult)
    method, all = result.method, statements(result)
    print_typed(io, result_text(result), result.return_type)
    println(io, " at ", place_text(method_place(method)))
    named = [i for i in 2:method.nargs if !startswith(string(method.argument_names[i]), '#')]
    for i in named
        print_typed(io, string(i == named[1] ? "  with " : ", ", method.argument_names[i]), result.arguments[i])
    end
    isempty(named) || println(io)
    print_source(io, method, all)
    numbered = InferenceResult[]
    for choice in choices_in(all, method)
        choice.result === nothing || push!(numbered, choice.result)
        println(io, lpad(choice.result === nothing ? "" : "[$(length(numbered))]", 6), " line ", choice.line, ": ", choice.text)
    end
    return numbered
end

function print_optimized(io::IO, interpreter::AbstractInterpreter, result::InferenceResult)
    code = result.inferred
    # Code that is neither inlined nor called directly is optimised only on request.
    code === nothing && (code = only(infer(interpreter, result.method, result.signature)).inferred)
    println(io, code)
end

function walk(input::IO, output::IO, interpreter::AbstractInterpreter, root::InferenceResult)
    path = [without_keyword_wrappers(root)]
    numbered = print_result(output, path[end])
    println(output, HELP)
    while true
        print(output, PROMPT)
        flush(output)
        eof(input) && return println(output)
        command = strip(readline(input))
        input isa Base.TTY || println(output, command)
        number = tryparse(Int, command)
        if command == "q" || (command == "u" && length(path) == 1)
            return nothing
        elseif command == "o"
            print_optimized(output, interpreter, path[end])
        elseif command == "u" || command == "s" || (number !== nothing && 1 <= number <= length(numbered))
            command == "u" ? pop!(path) : command == "s" || push!(path, numbered[number])
            numbered = print_result(output, path[end])
        else
            println(output, number === nothing ? HELP : "There is no call number $number.")
        end
    end
end

"""
    descend(f, types; interpreter = Interpreter(), input = stdin, output = stdout)
    descend(signature::Type{<:Tuple}; ...)

Show the source of the method that such a call runs, with its types and its calls, and follow the calls that are chosen
on `input` until that ends or says `q`.
"""
descend(@nospecialize(f), @nospecialize(types); options...) = descend(Base.signature_type(f, types); options...)

function descend(@nospecialize(signature::Type); interpreter::AbstractInterpreter = Interpreter(), input::IO = stdin,
                 output::IO = stdout)
    found = infer(interpreter, signature)
    length(found) == 1 ||
        throw(ArgumentError("$(isempty(found) ? "no method" : "more than one method") can be inferred for $signature"))
    return walk(input, output, interpreter, found[1])
end

"`@descend [option = value...] f(x)` walks the call tree that inference finds for the call, which is not run. See `Compiler.descend`."
macro descend(arguments...)
    return Base.query_expression(descend, arguments)
end

end
