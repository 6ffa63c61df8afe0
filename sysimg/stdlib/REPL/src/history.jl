# Earlier inputs, and the file that keeps them. The file has Julia's format: comments, then lines that start with a tab.

mutable struct History
    const entries::Vector{Input}  # oldest first
    path::Union{String,Nothing}
end

history_path() = get(ENV, "JULIA_HISTORY") do
    joinpath(get(ENV, "XDG_STATE_HOME", joinpath(homedir(), ".local", "state")), "juliet", "history.jl")
end

function read_entries!(entries::Vector{Input}, path::String)
    mode, lines = JULIA_MODE, String[]
    for line in push!(readlines(path), "")
        startswith(line, '\t') && (push!(lines, line[2:end]); continue)
        isempty(lines) || mode === nothing || push!(entries, Input(mode, join(lines, '\n')))
        empty!(lines)
        if startswith(line, "# mode: ")
            known = findfirst(m -> m.name == strip(chopprefix(line, "# mode: ")), MODES)
            mode = known === nothing ? nothing : MODES[known]
        end
    end
end

# A file that cannot be used is reported once, and the session goes on without it.
function with_file(f, history::History)
    history.path === nothing && return
    try
        f(history.path)
    catch e
        e isa Union{SystemError,Base.IOError} || rethrow()
        println(stderr, "The history will not be saved: ", sprint(showerror, e))
        history.path = nothing
    end
end

function History(is_kept::Bool)
    history = History(Input[], is_kept ? abspath(history_path()) : nothing)
    with_file(path -> isfile(path) && read_entries!(history.entries, path), history)
    return history
end

# Each entry is appended in one write, so that sessions can share the file. Only its owner may read it.
function record!(history::History, input::Input)
    (all(isspace, input.text) || (!isempty(history.entries) && history.entries[end] === input)) && return
    push!(history.entries, input)
    with_file(history) do path
        ispath(path) || (mkpath(dirname(path)); chmod(touch(path), 0o600))
        entry = string("# time: ", Libc.strftime("%F %T %Z", time()), "\n# mode: ", input.mode.name, "\n\t",
                       replace(input.text, "\n" => "\n\t"), '\n')
        open(io -> write(io, entry), path, "a")
    end
end

# The nearest entry that passes `test`, from `start` on in the direction of `step`.
function find_entry(test, history::History, start::Int, step::Int)
    while 1 <= start <= length(history.entries)
        test(history.entries[start]) && return start
        start += step
    end
    return nothing
end
