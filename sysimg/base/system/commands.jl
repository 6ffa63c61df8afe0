# Descriptions of programs to run, and of how their standard streams are connected.

export Cmd, pipeline, ignorestatus, detach, setenv, addenv, setcpuaffinity
public AbstractCmd, julia_cmd

abstract type AbstractCmd end

const DETACHED = 0x00000008

"`Cmd(words)`, `Cmd(cmd; ignorestatus, detach, env, dir)`: a program with its arguments, as backticks make."
struct Cmd <: AbstractCmd
    exec::Vector{String}
    ignorestatus::Bool
    flags::UInt32
    env::Union{Vector{String},Nothing}
    dir::String
    cpus::Union{Vector{UInt16},Nothing}
end

Cmd(words::Vector{<:AbstractString}) = Cmd(String[checked_word(word) for word in words], false, 0, nothing, "", nothing)

function Cmd(cmd::Cmd; ignorestatus::Bool = cmd.ignorestatus, env = cmd.env, dir::AbstractString = cmd.dir,
             cpus = cmd.cpus, detach::Bool = cmd.flags & DETACHED != 0, windows_verbatim::Bool = false,
             windows_hide::Bool = false)
    entries = env === nothing ? nothing : String[environment_entry(entry) for entry in env]
    return Cmd(cmd.exec, ignorestatus, detach * DETACHED, entries, checked_word(dir), cpus)
end

environment_entry(entry::AbstractString) = checked_word(entry)
environment_entry(entry::Union{Pair,Tuple}) = checked_word(string(entry[1], '=', entry[2]))

checked_word(word::AbstractString) =
    containsnul(word) ? throw(ArgumentError("strings containing NUL cannot be passed to spawned processes")) :
        String(word)

has_settings(cmd::Cmd) =
    cmd.ignorestatus || cmd.flags != 0 || cmd.env !== nothing || cmd.dir != "" || cmd.cpus !== nothing

# The words that an interpolated value stands for.
interpolated_words(text::AbstractString) = String[checked_word(text)]
interpolated_words(::Nothing) = throw(ArgumentError("`nothing` can not be interpolated into commands (`Cmd`)"))
interpolated_words(x) =
    applicable(iterate, x) ? vec(String[checked_word(string(item)) for item in x]) : interpolated_words(string(x))
function interpolated_words(cmd::Cmd)
    has_settings(cmd) &&
        throw(ArgumentError("Non-default environment behavior is only permitted for the first interpolant."))
    return cmd.exec
end

# A word whose parts hold several values stands for every combination of them.
function expand_word(@nospecialize(parts::Tuple))
    combinations = [""]
    for part in parts
        endings = interpolated_words(part)::Vector{String}
        combinations = String[start * ending for start in combinations for ending in endings]
    end
    return combinations
end

function cmd_gen(@nospecialize(words::Tuple))
    inherits = !isempty(words) && length(words[1]) == 1 && words[1][1] isa Cmd
    model = inherits ? words[1][1]::Cmd : Cmd(String[])
    exec = copy(model.exec)
    for i in (1 + inherits):length(words)
        append!(exec, expand_word(words[i]))
    end
    return Cmd(exec, model.ignorestatus, model.flags, model.env, model.dir, model.cpus)
end

macro cmd(text::String)
    words = shell_words(text; interpolate = true, special = SHELL_SPECIAL, filename = string(__source__.file))
    return Expr(:call, cmd_gen, Expr(:tuple, (Expr(:tuple, word...) for word in words)...))
end

for f in (:length, :firstindex, :lastindex, :keys, :first, :last)
    @eval $f(cmd::Cmd) = $f(cmd.exec)
end
iterate(cmd::Cmd, i::Int = 1) = iterate(cmd.exec, i)
getindex(cmd::Cmd, i) = cmd.exec[i]
eltype(::Type{Cmd}) = String

command_parts(cmd::AbstractCmd) = Any[getfield(cmd, i) for i in 1:nfields(cmd)]
==(a::T, b::T) where {T<:AbstractCmd} = command_parts(a) == command_parts(b)
hash(cmd::AbstractCmd, h::UInt) = hash(command_parts(cmd), h)

shell_escape(cmd::Cmd; special::AbstractString = "") = shell_escape(cmd.exec...; special)
shell_escape_posixly(cmd::Cmd) = shell_escape_posixly(cmd.exec...)

function show(io::IO, cmd::Cmd)
    text = '`' * replace(shell_escape(cmd; special = SHELL_SPECIAL), '`' => "\\`") * '`'
    if cmd.env !== nothing || cmd.dir != ""
        text = string("setenv(", text, cmd.env === nothing ? "" : ",$(cmd.env)", cmd.dir == "" ? "" :
                      "; dir=$(repr(cmd.dir))", ')')
    end
    print(io, cmd.cpus === nothing ? text : "setcpuaffinity($text, $(map(Int, cmd.cpus)))")
end

"`ignorestatus(command)`: the command, with a failing exit status not counting as an error."
ignorestatus(cmd::Cmd) = Cmd(cmd; ignorestatus = true)

"`detach(command)`: the command, to be run in a session of its own so that it can outlive this process."
detach(cmd::Cmd) = Cmd(cmd; detach = true)

"`setcpuaffinity(command, cpus)`: the command, to be run only on some processors, counted from 1."
setcpuaffinity(cmd::Cmd, cpus) = Cmd(cmd; cpus = cpus === nothing ? nothing : collect(UInt16, cpus))

"`setenv(command, variables; dir)`: the command, with exactly these environment variables."
setenv(cmd::Cmd, env = cmd.env; dir = cmd.dir) = Cmd(cmd; env, dir)
setenv(cmd::Cmd, first::Pair{<:AbstractString}, rest::Pair{<:AbstractString}...; dir = cmd.dir) =
    Cmd(cmd; env = (first, rest...), dir)

split_entry(entry::AbstractString) = (parts = split(entry, '='; limit = 2); parts[1] => get(parts, 2, ""))
split_entry(entry::Union{Pair,Tuple}) = entry

"`addenv(command, variables...; inherit = true)`: the command with more variables; `nothing` as a value removes one."
function addenv(cmd::Cmd, additions; inherit::Bool = true)
    env = Dict{String,String}(split_entry(entry) for entry in something(cmd.env, inherit ? ENV : String[]))
    for (name, value) in Iterators.map(split_entry, additions)
        value === nothing ? delete!(env, string(name)) : (env[string(name)] = string(value))
    end
    return setenv(cmd, env)
end
addenv(cmd::Cmd, additions::Pair{<:AbstractString}...; inherit::Bool = true) = addenv(cmd, additions; inherit)

"`Base.julia_cmd()`: a command that starts this runtime again."
julia_cmd() = Cmd([Sys.executable_path()])

# `b` reads the standard output of `a`.
struct OrCmds <: AbstractCmd
    a::AbstractCmd
    b::AbstractCmd
end

# `b` reads the standard error of `a`.
struct ErrOrCmds <: AbstractCmd
    a::AbstractCmd
    b::AbstractCmd
end

# Both run at once, with the same streams.
struct AndCmds <: AbstractCmd
    a::AbstractCmd
    b::AbstractCmd
end

struct FileRedirect
    filename::String
    append::Bool
end

const Redirectable = Union{IO,FileRedirect,RawFD}

struct CmdRedirect <: AbstractCmd
    cmd::AbstractCmd
    handle::Redirectable
    stream_no::Int
end

(&)(a::AbstractCmd, b::AbstractCmd) = AndCmds(a, b)
ignorestatus(cmd::T) where {T<:Union{OrCmds,ErrOrCmds,AndCmds}} = T(ignorestatus(cmd.a), ignorestatus(cmd.b))
ignorestatus(cmd::CmdRedirect) = CmdRedirect(ignorestatus(cmd.cmd), cmd.handle, cmd.stream_no)

show(io::IO, cmd::Union{OrCmds,ErrOrCmds}) =
    print(io, "pipeline(", cmd.a, cmd isa OrCmds ? ", stdout=" : ", stderr=", cmd.b, ')')
show(io::IO, cmd::AndCmds) = print(io, cmd.a, " & ", cmd.b)
show(io::IO, cmd::CmdRedirect) =
    print(io, "pipeline(", cmd.cmd, ", ", ("stdin<", "stdout>", "stderr>")[cmd.stream_no + 1], cmd.handle, ')')

connect_stream(cmd::AbstractCmd, ::Nothing, ::Int, ::Bool) = cmd
connect_stream(cmd::AbstractCmd, handle::Redirectable, stream_no::Int, ::Bool) = CmdRedirect(cmd, handle, stream_no)
connect_stream(cmd::AbstractCmd, filename::AbstractString, stream_no::Int, append::Bool) =
    CmdRedirect(cmd, FileRedirect(filename, append), stream_no)
connect_stream(cmd::AbstractCmd, other::AbstractCmd, stream_no::Int, ::Bool) =
    stream_no == 0 ? OrCmds(other, cmd) : stream_no == 1 ? OrCmds(cmd, other) : ErrOrCmds(cmd, other)

"`pipeline(command; stdin, stdout, stderr, append)`, `pipeline(from, to, ...)`: connect commands, files and streams."
function pipeline(cmd::AbstractCmd; stdin = nothing, stdout = nothing, stderr = nothing, append::Bool = false)
    append && stdout === nothing && stderr === nothing &&
        throw(ArgumentError("append set to true, but no output redirections specified"))
    return connect_stream(connect_stream(connect_stream(cmd, stdin, 0, false), stdout, 1, append), stderr, 2, append)
end
pipeline(cmd::AbstractCmd, destination) = pipeline(cmd; stdout = destination)
pipeline(source::Union{Redirectable,AbstractString}, cmd::AbstractCmd) = pipeline(cmd; stdin = source)
pipeline(a, b, c, rest...) = pipeline(pipeline(a, b), c, rest...)
