# The standard streams. Standard output is buffered; it is flushed before standard error is written, before standard
# input is waited for, and at exit, so that its order among them is that of the program.

export stdin, stdout, stderr, redirect_stdin, redirect_stdout, redirect_stderr, redirect_stdio

const STANDARD_INPUT = IOStream(0, "<fd 0>", true, false, false)
const STANDARD_OUTPUT = IOStream(1, "<fd 1>", false, true, false)
const STANDARD_ERROR = IOStream(2, "<fd 2>", false, true, false)
const STANDARD_STREAMS = (STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR)
STANDARD_INPUT.tied = STANDARD_ERROR.tied = STANDARD_OUTPUT
STANDARD_ERROR.buffering = :none

global stdin::IO = STANDARD_INPUT
global stdout::IO = STANDARD_OUTPUT
global stderr::IO = STANDARD_ERROR
"`stdin`: the standard input stream."
stdin
"`stdout`: the standard output stream."
stdout
"`stderr`: the standard error stream."
stderr

# `true` or `false` once `--color` has decided; otherwise terminals get colour.
const COLOR_OPTION = RefValue{Union{Bool,Nothing}}(nothing)

is_terminal(s::IOStream) = ccall(:isatty, Cint, (Cint,), s.descriptor) == 1

"`Base.TTY`: the type of a standard stream that is connected to a terminal."
struct TTY <: AbstractPipe
    stream::IOStream
end
pipe_reader(terminal::TTY) = terminal.stream
pipe_writer(terminal::TTY) = terminal.stream
lock(terminal::TTY) = lock(terminal.stream)
unlock(terminal::TTY) = unlock(terminal.stream)
fd(terminal::TTY) = fd(terminal.stream)
get(terminal::TTY, key, default) = get(terminal.stream, key, default)
displaysize(terminal::TTY) = displaysize(terminal.stream)
show(io::IO, terminal::TTY) = print(io, "Base.TTY(", fd(terminal), ')')

# Printing goes past a `TTY` to its stream, so that terminals need no compiled code of their own.
standard_output() = (io = stdout; io isa TTY ? io.stream : io)

# Forgets whatever an earlier process left in the system image.
function init_stdio()
    STANDARD_INPUT.input_start = STANDARD_INPUT.input_stop = 0
    global stdin = is_terminal(STANDARD_INPUT) ? TTY(STANDARD_INPUT) : STANDARD_INPUT
    global stdout = is_terminal(STANDARD_OUTPUT) ? TTY(STANDARD_OUTPUT) : STANDARD_OUTPUT
    global stderr = is_terminal(STANDARD_ERROR) ? TTY(STANDARD_ERROR) : STANDARD_ERROR
    STANDARD_OUTPUT.buffering = stdout isa TTY ? :line : :full
    return nothing
end

flush_standard_streams() = flush(STANDARD_OUTPUT)

function has_color(s::IOStream)
    (s === STANDARD_OUTPUT || s === STANDARD_ERROR) || return false
    chosen = COLOR_OPTION[]
    chosen === nothing || return chosen
    terminal = s === STANDARD_OUTPUT ? s.buffering === :line : is_terminal(s)
    return terminal && isempty(get(ENV, "NO_COLOR", "")) && get(ENV, "TERM", "") != "dumb"
end

get(s::IOStream, key, default) = key === :color && has_color(s) ? true : default

const TIOCGWINSZ = 0x5413

function displaysize(s::IOStream)
    window = RefValue((0x0000, 0x0000, 0x0000, 0x0000))
    known = ccall(:ioctl, Cint, (Cint, Culong, Ptr{Cvoid}...), s.descriptor, TIOCGWINSZ, window) == 0
    rows, columns = window[]
    return known && rows > 0 && columns > 0 ? (Int(rows), Int(columns)) : displaysize()
end

# Redirection changes both the global variable and the descriptor, so that C code and child processes follow it.

struct RedirectStdStream <: Function
    unix_fd::Int
    writable::Bool
end

"`redirect_stdin([f,] stream)`: take standard input from `stream`; with `f`, only while that runs."
const redirect_stdin = RedirectStdStream(0, false)
"`redirect_stdout([f,] stream)`: send standard output to `stream`; with `f`, only while that runs."
const redirect_stdout = RedirectStdStream(1, true)
"`redirect_stderr([f,] stream)`: send standard error to `stream`; with `f`, only while that runs."
const redirect_stderr = RedirectStdStream(2, true)

const F_DUPFD_CLOEXEC = 1030

standard_name(redirect::RedirectStdStream) = (:stdin, :stdout, :stderr)[redirect.unix_fd + 1]

# Points the standard descriptor at `descriptor`. The stream that used it goes on with a duplicate, so that references
# to it, and redirecting back to it, still work.
function replace_descriptor(redirect::RedirectStdStream, descriptor::Cint)
    original = STANDARD_STREAMS[redirect.unix_fd + 1]
    flush(getglobal(Base, standard_name(redirect)))
    Libc.flush_cstdio()
    descriptor == redirect.unix_fd && return
    if original.descriptor == redirect.unix_fd
        original.descriptor = ccall(:fcntl, Cint, (Cint, Cint, Cint...), original.descriptor, F_DUPFD_CLOEXEC, 3)
    end
    systemerror("dup2", ccall(:dup2, Cint, (Cint, Cint), descriptor, redirect.unix_fd) < 0)
    if descriptor == original.descriptor
        ccall(:close, Cint, (Cint,), descriptor)
        original.descriptor = redirect.unix_fd
    end
    return
end

function (redirect::RedirectStdStream)(s::IOStream)
    replace_descriptor(redirect, s.descriptor)
    return setglobal!(Base, standard_name(redirect), s)
end

function (redirect::RedirectStdStream)(::DevNull)
    open(null -> replace_descriptor(redirect, null.descriptor), "/dev/null", "r+")
    return setglobal!(Base, standard_name(redirect), devnull)
end

function (redirect::RedirectStdStream)(io::AbstractPipe)
    redirect(redirect.writable ? pipe_writer(io) : pipe_reader(io))
    return setglobal!(Base, standard_name(redirect), io)
end

function (redirect::RedirectStdStream)(f::Function, stream)
    previous = getglobal(Base, standard_name(redirect))
    redirect(stream)
    try
        return f()
    finally
        redirect(previous)
    end
end

# Calls `f` with the stream for `target`, which may be the name of a file to open meanwhile.
with_stream(f, target, mode::String) = target isa AbstractString ? open(f, target, mode) : f(target)
redirected(f, redirect::RedirectStdStream, stream) = stream === nothing ? f() : redirect(f, stream)

"`redirect_stdio([f]; stdin, stdout, stderr)`: redirect several standard streams; with `f`, file names are allowed too."
function redirect_stdio(; stdin = nothing, stdout = nothing, stderr = nothing)
    stdin === nothing || redirect_stdin(stdin)
    stderr === nothing || redirect_stderr(stderr)
    stdout === nothing || redirect_stdout(stdout)
    return nothing
end

function redirect_stdio(f; stdin = nothing, stdout = nothing, stderr = nothing)
    stdin isa AbstractString && (stdin == stdout || stdin == stderr) &&
        throw(ArgumentError("stdin and $(stdin == stdout ? "stdout" : "stderr") cannot be the same path"))
    with_stream(stdin, "r") do input
        with_stream(stdout, "w") do output
            with_stream(stderr == stdout ? output : stderr, "w") do errors
                redirected(redirect_stdin, input) do
                    redirected(() -> redirected(f, redirect_stderr, errors), redirect_stdout, output)
                end
            end
        end
    end
end
