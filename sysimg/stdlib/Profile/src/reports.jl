# `Profile.print`: the samples as a tree or as a flat list.

struct ProfileFormat
    C::Bool
    combine::Bool
    maxdepth::Int
    mincount::Int
    noisefloor::Float64
    sortedby::Symbol
    recur::Symbol
    columns::Int
end

# Frames with equal keys are shown as one.
const FrameKey = Tuple{Symbol,Symbol,Int,UInt64}
key_of(frame::StackFrame, format::ProfileFormat) =
    (frame.func, frame.file, frame.line, format.combine ? UInt64(0) : frame.pointer)

mutable struct Node
    const frame::StackFrame
    count::Int
    overhead::Int  # the samples that end here
    const children::Dict{FrameKey,Node}
end
Node(frame::StackFrame) = Node(frame, 0, 0, Dict{FrameKey,Node}())

child!(node::Node, frame::StackFrame, format::ProfileFormat) = get!(() -> Node(frame), node.children, key_of(frame, format))

# The frames that start a program are the same in every sample.
function shown_stack(sample::Sample, lookup::FrameLookup, format::ProfileFormat)
    return filter!(frame -> (format.C || !frame.from_c) && !Base.is_launcher_frame(frame), stack_of(sample, lookup))
end

# A frame that is already on the path leads back there, and each node on the way counts once.
function add_to_tree!(root::Node, stack::Vector{StackFrame}, format::ProfileFormat)
    path, visited = [root], IdSet{Node}()
    for frame in stack
        earlier = format.recur === :off ? nothing : findlast(node -> node.frame == frame, path)
        earlier === nothing ? push!(path, child!(path[end], frame, format)) : resize!(path, earlier)
        is_repeated = format.recur !== :off && path[end] in visited
        format.recur === :off || push!(visited, path[end])
        (format.recur === :flatc || !is_repeated) && (path[end].count += 1)
    end
    root.count += 1
    path[end].overhead += 1
end

function add_to_list!(root::Node, stack::Vector{StackFrame}, format::ProfileFormat)
    nodes = Node[child!(root, frame, format) for frame in stack]
    for node in (format.recur === :flatc ? nodes : unique(objectid, nodes))
        node.count += 1
    end
    isempty(nodes) || (nodes[end].overhead += 1)
end

function working_folder()
    try
        return joinpath(pwd(), "")
    catch e
        e isa Base.IOError || rethrow()
        return ""  # it was deleted
    end
end

function short_path(file::Symbol)
    path = String(file)
    startswith(path, "base/") && return "@Base/" * path[6:end]
    return startswith(path, "stdlib/") ? "@" * path[8:end] : String(chopprefix(path, working_folder()))
end

place_of(frame::StackFrame) = frame.line < 0 ? short_path(frame.file) : string(short_path(frame.file), ':', frame.line)
call_of(frame::StackFrame) = frame.inlined ? String(frame.func) : sprint(Base.show_frame_call, frame)

keep_start(text::String, width::Int) = length(text) <= width ? text : first(text, max(width - 1, 1)) * '…'
keep_end(text::String, width::Int) = length(text) <= width ? text : '…' * last(text, max(width - 1, 1))

source_order(node::Node) = (String(node.frame.file), node.frame.line, String(node.frame.func))

function sorted_children(node::Node, format::ProfileFormat)
    children = sort!(collect(values(node.children)); by = source_order)
    format.sortedby === :filefuncline && return children
    return sort!(children; by = child -> format.sortedby === :count ? child.count : child.overhead)
end

# Deep levels say in a number how much further they would be indented.
function indentation(depth::Int, columns::Int)
    most = columns ÷ 2
    guides = String([level % 5 == 0 ? '╎' : ' ' for level in 1:min(depth, most)])
    return depth > most ? string(guides, '+', depth - most, ' ') : guides
end

function print_tree(io::IO, root::Node, format::ProfileFormat)
    overhead_width = ndigits(root.count)
    pending = Tuple{Node,Int,Int}[]
    function push_children!(node::Node, depth::Int)
        least = max(format.mincount, node === root ? 0 : floor(Int, format.noisefloor * sqrt(node.count)))
        children = filter!(child -> child.count >= least, sorted_children(node, format))
        width = maximum(child -> ndigits(child.count), children; init = 1)
        depth <= format.maxdepth && append!(pending, [(child, depth, width) for child in reverse!(children)])
    end
    push_children!(root, 0)
    while !isempty(pending)
        node, depth, width = pop!(pending)
        start = string(lpad(node.overhead > 0 ? string(node.overhead) : "", overhead_width), '╎',
                       indentation(depth, format.columns), rpad(node.count, width), ' ')
        room = max(format.columns - length(start), 24)
        place = keep_end(place_of(node.frame), max(room ÷ 2, room - length(call_of(node.frame)) - 2))
        println(io, start, keep_start(string(place, isempty(place) ? "" : "  ", call_of(node.frame)), room))
        push_children!(node, depth + 1)
    end
end

function print_list(io::IO, root::Node, format::ProfileFormat)
    nodes = filter!(node -> node.count >= format.mincount, sorted_children(root, format))
    count_width = max(6, maximum(node -> ndigits(node.count), nodes; init = 1))
    line_width = max(5, maximum(node -> ndigits(node.frame.line), nodes; init = 1))
    room = max(format.columns - 2count_width - line_width - 7, 24)
    file_width = clamp(maximum(node -> length(short_path(node.frame.file)), nodes; init = 4), 4, room ÷ 2)
    row(count, overhead, file, line, call) =
        println(io, lpad(count, count_width), ' ', lpad(overhead, count_width + 3), ' ',
                rpad(keep_end(file, file_width), file_width), ' ', lpad(line, line_width), ' ',
                keep_start(call, room - file_width))
    row("Count", "Overhead", "File", "Line", "Function")
    row("=====", "========", "====", "====", "========")
    for node in nodes
        frame = node.frame
        row(node.count, node.overhead, short_path(frame.file), frame.line < 0 ? "?" : frame.line, call_of(frame))
    end
end

function print_samples(io::IO, samples::Vector{Sample}, lookup::FrameLookup, is_tree::Bool, format::ProfileFormat)
    root = Node(UNKNOWN)
    for sample in samples
        (is_tree ? add_to_tree! : add_to_list!)(root, shown_stack(sample, lookup, format), format)
    end
    return is_tree ? print_tree(io, root, format) : print_list(io, root, format)
end

group_title(kind::Symbol, id::UInt64) = kind === :thread ? "Thread $id" : "Task $(repr(id))"
group_of(sample::Sample, kind::Symbol) = kind === :thread ? UInt64(sample.thread) : sample.task

# Only running threads are sampled.
totals(samples::Vector{Sample}) = "Total snapshots: $(length(samples)). Utilization: 100%"

function print_groups(print_group, io::IO, samples::Vector{Sample}, kinds::Vector{Symbol}, indent::String = "")
    for id in sort!(unique(group_of(sample, kinds[1]) for sample in samples))
        members = filter(sample -> group_of(sample, kinds[1]) == id, samples)
        if length(kinds) > 1
            println(io, group_title(kinds[1], id))
            print_groups(print_group, io, members, kinds[2:end], " ")
        else
            println(io, indent, group_title(kinds[1], id), ' ', totals(members))
            print_group(members)
            println(io)
        end
    end
end

function grouping(groupby::Union{Symbol,AbstractVector{Symbol}})
    groupby === :none && return Symbol[]
    kinds = groupby isa Symbol ? [groupby] : collect(groupby)
    !isempty(kinds) && allunique(kinds) && all(in((:thread, :task)), kinds) && return kinds
    throw(ArgumentError("Unrecognized groupby option: $groupby. Options are :none (default), :task, :thread, " *
                        "[:task, :thread], or [:thread, :task]"))
end

"""
`Profile.print([io,] [data[, frames]]; keywords...)` shows the samples; `Profile.print(path[, columns])` writes a file.

- `format`: `:tree`, or `:flat` for one row a line.
- `C`: show the frames of C code too.
- `combine`: show all instructions of a line as one.
- `maxdepth`, `mincount`: leave out deeper or rarer frames.
- `noisefloor`: leave out a frame whose count is below this times the square root of its parent's.
- `sortedby`: `:filefuncline`, `:count` or `:overhead`.
- `recur`: `:off`; `:flat` to fold recursion; `:flatc` to fold it and count each level.
- `groupby`: `:thread`, `:task`, or a vector of both.
- `threads`, `tasks`: show only these.
"""
function print(io::IO, data::Vector{<:Unsigned} = fetch(), lookup::FrameLookup = getdict(data);
               format::Symbol = :tree, C::Bool = false, combine::Bool = true, maxdepth::Integer = typemax(Int),
               mincount::Integer = 0, noisefloor::Real = 0, sortedby::Symbol = :filefuncline,
               groupby::Union{Symbol,AbstractVector{Symbol}} = :none, recur::Symbol = :off,
               threads = nothing, tasks = nothing)
    format in (:tree, :flat) || throw(ArgumentError("output format $(repr(format)) not recognized"))
    recur in (:off, :flat, :flatc) || throw(ArgumentError("recur value not recognized"))
    sortedby in (:filefuncline, :count, :overhead) || throw(ArgumentError("sortedby value not recognized"))
    kinds = grouping(groupby)
    settings = ProfileFormat(C, combine, maxdepth, mincount, noisefloor, sortedby, recur, displaysize(io)[2])
    samples = filter!(samples_in(data)) do sample
        (threads === nothing || sample.thread in threads) && (tasks === nothing || sample.task in tasks)
    end
    format === :tree && println(io, "Overhead ╎ [+additional indent] Count File:Line  Function\n", '='^57)
    print_group(members::Vector{Sample}) = print_samples(io, members, lookup, format === :tree, settings)
    if isempty(samples)
        @warn "There were no samples collected.\nRun your program longer (perhaps by running it multiple times),\n" *
              "or adjust the delay between samples with `Profile.init()`."
    elseif isempty(kinds)
        print_group(samples)
        println(io, totals(samples), " across all threads and tasks. ",
                "Use the `groupby` kwarg to break down by thread and/or task.")
    else
        print_groups(print_group, io, samples, kinds)
    end
    return nothing
end

print(data::Vector{<:Unsigned} = fetch(), lookup::FrameLookup = getdict(data); keywords...) =
    print(stdout, data, lookup; keywords...)

function print(path::String, columns::Int = 1000, arguments...; keywords...)
    open(file -> print(IOContext(file, :displaysize => (1000, columns)), arguments...; keywords...), path, "w")
end
