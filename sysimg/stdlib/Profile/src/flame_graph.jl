# `--profile`: the samples of a whole run as a flame graph, in one SVG file that needs no script.

# The kinds of code, with their names in the legend and their colours.
const KINDS = (interpreter = ("interpreted", "#8ecae6"), baseline = ("baseline", "#ffd166"), llvm = ("LLVM", "#f79256"),
               image = ("system image", "#a7d7a0"), runtime = ("runtime", "#cdb4db"), native = ("C", "#c9ced4"))

const GRAPH_WIDTH = 1200
const MARGIN = 10
const HEADING_HEIGHT = 58
const ROW_HEIGHT = 18
const CHARACTER_WIDTH = 7.3
const NARROWEST_BOX = 0.3

# A function, as one chain of callers reached it.
mutable struct Box
    const name::String
    const place::String
    count::Int
    inlined::Int
    const by_kind::Dict{Symbol,Int}
    const children::Dict{Tuple{String,String},Box}
end
Box(name::String, place::String) = Box(name, place, 0, 0, Dict{Symbol,Int}(), Dict{Tuple{String,String},Box}())

struct Step
    name::String
    place::String
    kind::Symbol
    is_inlined::Bool
end

function Step(frame::StackFrame, kind::Symbol)
    method = Base.frame_method(frame)
    place = method isa Method ? string(short_path(method.file), ':', method.line) : place_of(frame)
    is_runtime = kind === :native && startswith(String(frame.file), "libjulia")
    return is_runtime ? Step("runtime", "", :runtime, false) : Step(String(frame.func), place, kind, frame.inlined)
end

# Outermost first.
function steps_at(number::UInt64)
    kind, frames = describe(number)
    is_shown(frame::StackFrame) =
        frame.func !== Symbol("macro expansion") && frame.func !== :unknown && !Base.is_launcher_frame(frame)
    return Step[Step(frame, kind) for frame in reverse!(frames) if is_shown(frame)]
end

const LONGEST_FOLDED_CYCLE = 32

is_same_function(a::Step, b::Step) = a.name == b.name && a.place == b.place

# Functions that call each other in a cycle are shown once, or a deep recursion would make the picture as tall.
function without_recursion(steps::Vector{Step})
    kept = Step[]
    for step in steps
        push!(kept, step)
        repeats(period::Int) = all(i -> is_same_function(kept[end - i], kept[end - i - period]), 0:period - 1)
        period = findfirst(repeats, 1:min(LONGEST_FOLDED_CYCLE, length(kept) ÷ 2))
        period === nothing || resize!(kept, length(kept) - period)
    end
    return kept
end

# Of the C frames only the first is shown, and none where that is the interpreter at work.
function add_stack!(root::Box, steps::Vector{Step}, count::Int)
    box, caller_kind = root, :interpreter
    root.count += count
    for step in steps
        caller_kind in (:native, :runtime) && break
        step.kind === :runtime && step.name == "runtime" && caller_kind === :interpreter && box !== root && break
        caller_kind = step.kind
        box = get!(() -> Box(step.name, step.place), box.children, (step.name, step.place))
        box.count += count
        box.inlined += step.is_inlined * count
        box.by_kind[step.kind] = get(box.by_kind, step.kind, 0) + count
    end
end

# `words` has, for each stack, its count, its frames and a zero.
function call_tree(words::Vector{UInt64})
    root, known, start = Box("all", ""), Dict{UInt64,Vector{Step}}(), 1
    while start <= length(words)
        stop = findnext(iszero, words, start)::Int
        steps = Step[]
        for i in stop - 1:-1:start + 1
            append!(steps, get!(() -> steps_at(words[i]), known, words[i]))
        end
        add_stack!(root, without_recursion(steps), Int(words[start]))
        start = stop + 1
    end
    return root
end

# XML has no way to write control characters or invalid bytes.
function escape_xml(text::String)
    is_allowed(c::Char) = isvalid(c) && c >= ' ' && c != '\ufffe' && c != '\uffff'
    return replace(map(c -> is_allowed(c) ? c : '\ufffd', text),
                   '&' => "&amp;", '<' => "&lt;", '>' => "&gt;", '"' => "&quot;", '\'' => "&#39;")
end

struct PlacedBox
    box::Box
    left::Float64
    width::Float64
    depth::Int
end

function lay_out(root::Box)
    placed = [PlacedBox(root, MARGIN, GRAPH_WIDTH - 2MARGIN, 0)]
    for parent in placed  # which grows meanwhile
        left = parent.left
        for child in sort!(collect(values(parent.box.children)); by = box -> (box.name, box.place))
            width = parent.width * child.count / parent.box.count
            width >= NARROWEST_BOX && push!(placed, PlacedBox(child, left, width, parent.depth + 1))
            left += width
        end
    end
    return placed
end

percentage(part::Int, whole::Int) = string(round(100part / max(whole, 1); digits = 1), '%')

function tooltip(box::Box, total::Int)
    shares = String[string(KINDS[kind][1], ' ', percentage(box.by_kind[kind], box.count))
                    for kind in keys(KINDS) if haskey(box.by_kind, kind)]
    box.inlined > 0 && push!(shares, "inlined " * percentage(box.inlined, box.count))
    return string(box.name, isempty(box.place) ? "" : " at ", box.place, " (", box.count, " samples, ",
                  percentage(box.count, total), isempty(shares) ? "" : "; ", join(shares, ", "), ')')
end

function write_box(io::IO, placed::PlacedBox, top::Int, total::Int)
    box, left = placed.box, round(placed.left; digits = 1)
    colour = isempty(box.by_kind) ? "#e4e7eb" : KINDS[argmax(box.by_kind)][2]
    Base.print(io, "<g><title>", escape_xml(tooltip(box, total)), """</title><rect x="$left" y="$top" """,
               """width="$(round(placed.width; digits = 1))" height="$(ROW_HEIGHT - 1)" fill="$colour"/>""")
    room = floor(Int, (placed.width - 6) / CHARACTER_WIDTH)
    if room >= min(3, length(box.name))
        label = length(box.name) + length(box.place) < room ? rstrip(box.name * ' ' * box.place) : box.name
        Base.print(io, """<text x="$(round(left + 3; digits = 1))" y="$(top + 13)\"""",
                   2box.inlined > box.count ? " class=\"inlined\">" : ">", escape_xml(keep_start(String(label), room)),
                   "</text>")
    end
    println(io, "</g>")
end

function write_legend(io::IO)
    left = MARGIN
    for (label, colour) in KINDS
        println(io, """<rect x="$left" y="32" width="12" height="12" fill="$colour"/>""",
                """<text x="$(left + 16)" y="42">$label</text>""")
        left += 34 + ceil(Int, CHARACTER_WIDTH * length(label))
    end
    println(io, """<text x="$left" y="42" class="inlined">inlined</text>""")
end

function write_flame_graph(io::IO, root::Box, title::String)
    placed = lay_out(root)
    rows = placed[end].depth + 1
    height = HEADING_HEIGHT + rows * ROW_HEIGHT + MARGIN
    Base.print(io, """
        <?xml version="1.0" encoding="UTF-8"?>
        <svg xmlns="http://www.w3.org/2000/svg" width="$GRAPH_WIDTH" height="$height" viewBox="0 0 $GRAPH_WIDTH $height">
        <style>
        text { font: 12px monospace; fill: #1f2933; pointer-events: none }
        g rect { stroke: white; stroke-width: 0.5 }
        g:hover rect { stroke: black }
        .inlined { font-style: italic }
        .heading { font-size: 15px; font-weight: bold }
        </style>
        <rect width="100%" height="100%" fill="white"/>
        <text x="$MARGIN" y="21" class="heading">$(escape_xml(title))</text>
        """)
    write_legend(io)
    for each in placed
        write_box(io, each, HEADING_HEIGHT + (rows - 1 - each.depth) * ROW_HEIGHT, root.count)
    end
    println(io, "</svg>")
end

# Samples from now until the process ends.
function profile_run(output::String, program::String)
    nanoseconds = delay_in_nanoseconds()
    ccall(:juliet_profile_run, Cvoid, (Int64,), nanoseconds)
    Base.write_at_exit("profile") do
        root = call_tree(as_words(ccall(:juliet_profile_finish_run, Any, ())::String))
        title = "$program: $(root.count) samples, one for each $(nanoseconds / 1e6) ms of processor time"
        open(file -> write_flame_graph(file, root, title), output, "w")
    end
end
