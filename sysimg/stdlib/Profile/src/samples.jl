# Taking apart the words that `fetch` gives.

const META_WORDS = 4
const AWAKE = UInt64(1)

struct Sample
    frames::Vector{UInt64}  # innermost first
    thread::Int
    task::UInt64
    time::UInt64
end

has_meta(data::Vector{<:Unsigned}) = length(data) >= META_WORDS + 2 && data[end] == data[end - 1] == 0

function samples_in(data::Vector{<:Unsigned})
    samples, start, is_marked = Sample[], 1, has_meta(data)
    while start <= length(data)
        stop = something(findnext(iszero, data, start), length(data) + 1)
        if is_marked && stop - start >= META_WORDS
            push!(samples, Sample(data[start:stop - META_WORDS - 1], data[stop - 4], data[stop - 3], data[stop - 2]))
        elseif !is_marked
            push!(samples, Sample(data[start:stop - 1], 1, 1, 1))
        end
        start = stop + 1 + is_marked
    end
    return samples
end

function as_data(samples::Vector{Sample}, is_marked::Bool)
    data = UInt64[]
    for sample in samples
        append!(data, sample.frames)
        is_marked && push!(data, sample.thread, sample.task, sample.time, AWAKE, 0)
        push!(data, 0)
    end
    return data
end

strip_meta(data::Vector{<:Unsigned}) = as_data(samples_in(data), false)

"`Profile.add_fake_meta(data; threadid, taskid)` gives a thread and a task to samples that were fetched without them."
function add_fake_meta(data::Vector{<:Unsigned}; threadid::Integer = 1, taskid::Integer = 0xf0f0f0f0)
    threadid == 0 && error("Fake threadid cannot be zero")
    taskid == 0 && error("Fake taskid cannot be zero")
    has_meta(data) && error("input already has metadata")
    return as_data([Sample(sample.frames, threadid, taskid, i) for (i, sample) in enumerate(samples_in(data))], true)
end

"`Profile.flatten(data, frames)` gives the two again, with a number of its own for each inlined frame."
function flatten(data::Vector{<:Unsigned}, lookup::LineInfoDict)
    flat = LineInfoFlatDict()
    renumbered = Dict{UInt64,Vector{UInt64}}()
    for (number, frames) in lookup
        renumbered[number] = length(flat) .+ eachindex(frames)
        merge!(flat, LineInfoFlatDict(zip(renumbered[number], frames)))
    end
    expand(sample::Sample) = Sample(UInt64[each for number in sample.frames for each in renumbered[number]],
                                    sample.thread, sample.task, sample.time)
    return as_data(map(expand, samples_in(data)), has_meta(data)), flat
end

const FrameLookup = Union{LineInfoDict,LineInfoFlatDict}

# Outermost first.
function stack_of(sample::Sample, lookup::FrameLookup)
    stack = StackFrame[]
    for number in sample.frames
        found = get(lookup, number, UNKNOWN)
        found isa StackFrame ? push!(stack, found) : append!(stack, found)
    end
    return reverse!(stack)
end

"""
`Profile.callers(name[, data, frames]; filename, linerange)` gives pairs of a count and a frame that called the function
of this name, the most frequent first.
"""
callers(name::String; keywords...) = callers(name, retrieve()...; keywords...)
callers(f::Function, arguments...; keywords...) = callers(String(nameof(f)), arguments...; keywords...)

function callers(name::String, data::Vector{<:Unsigned}, lookup::FrameLookup;
                 filename::Union{AbstractString,Nothing} = nothing, linerange = nothing)
    filename === nothing && linerange !== nothing && throw(ArgumentError("if supplying linerange, you must also supply the filename"))
    matches(frame::StackFrame) = frame.func === Symbol(name) && (filename === nothing || frame.file === Symbol(filename)) &&
        (linerange === nothing || frame.line in linerange)
    counts = Dict{StackFrame,Int}()
    for sample in samples_in(data)
        stack = stack_of(sample, lookup)
        for i in 2:length(stack)
            matches(stack[i]) && !matches(stack[i - 1]) && (counts[stack[i - 1]] = get(counts, stack[i - 1], 0) + 1)
        end
    end
    return sort!([(count, frame) for (frame, count) in counts]; by = first, rev = true)
end
