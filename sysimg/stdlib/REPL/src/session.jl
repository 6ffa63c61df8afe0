# The loop that reads an input, acts on it in its mode, and shows the result.

# `Main` uses this module, so a program's own `ans` or `err` takes precedence.
baremodule Results
export ans, err
global ans = nothing
global err = nothing
end

# Shows values in what fits on the terminal.
struct REPLDisplay <: AbstractDisplay end

Base.display(::REPLDisplay, @nospecialize(x)) = display(REPLDisplay(), MIME"text/plain"(), x)
Base.display(::REPLDisplay, mime::MIME"text/plain", @nospecialize(x)) =
    display(TextDisplay(IOContext(stdout, :limit => true, :module => Main)), mime, x)

# A semicolon at the end hides the value, even before a comment. Parsing tells a comment from a `#` in a string.
function hides_value(text::String)
    endswith(rstrip(text), ';') && return true
    return any(eachmatch(r";\s*#.*\s*\z", text; overlap = true)) do comment
        !is_incomplete(text[1:comment.offset])
    end
end

function evaluate(text::String, number::Int)
    filename = "REPL[$number]"
    Base.ENTERED_TEXTS[filename] = text
    statements = Meta.parseall(text; filename)
    value = ccall(:juliet_eval_soft, Any, (Any, Any), Main, statements)
    setglobal!(Results, :ans, value)
    value === nothing || hides_value(text) || invokelatest(display, value)
    return nothing
end

fielddoc(type, field::Symbol) =
    Markdown.field_documentation(type isa Docs.Binding ? type : Docs.binding_of(type), field)

const HELP_INTRODUCTION = """
Type `?` and a name to read about it, or `?"words"` to search the documentation.
Type `;` to run shell commands, Tab to complete, Ctrl-R to search the history, and Ctrl-D to leave."""

function show_help(topic::AbstractString)
    topic in ("", "?", "help") && return println(HELP_INTRODUCTION)
    haskey(KEYWORDS, first(split(topic))) && return println(KEYWORDS[first(split(topic))])
    expression = Meta.parse(topic; raise = false)
    expression isa String && return Base.standard_library(:InteractiveUtils).apropos(expression)
    is_name = expression isa Symbol || Meta.isexpr(expression, (:error, :incomplete))
    found = is_name ? Docs.doc(Docs.Binding(Main, Symbol(topic))) : Core.eval(Main, :($Base.@doc $expression))
    invokelatest(display, found)
    if is_name && !isdefinedglobal(Main, Symbol(topic))
        nearest = Base.nearest_spelling(String(topic), collect(global_names()))
        nearest === nothing || println("Perhaps you meant `", nearest, "`.")
    end
    return nothing
end

function change_folder(arguments::Vector{String})
    length(arguments) <= 1 || throw(ArgumentError("cd takes one folder"))
    previous = pwd()
    cd(isempty(arguments) ? homedir() : arguments[1] == "-" ? get(ENV, "OLDPWD", previous) : expanduser(arguments[1]))
    ENV["OLDPWD"] = previous
    println(pwd())
end

# `$name` stands for a global that `Main` itself defines; the shell expands all else.
function run_shell(text::String)
    own = names(Main; all = true)
    command = replace(text, r"(?<!\\)\$\w+" => word -> (name = Symbol(word[2:end])) in own ?
                                                       Base.shell_escape_posixly(string(getglobal(Main, name))) : word)
    occursin(r"^\s*cd(\s[^;&|]*)?$", command) && return change_folder(Base.shell_split(command)[2:end])
    run(ignorestatus(`$(get(ENV, "JULIA_SHELL", get(ENV, "SHELL", "/bin/sh"))) -c $command`))
    return nothing
end

function act_on(input::Input, number::Int)
    input.mode === HELP_MODE && return show_help(strip(input.text))
    return input.mode === SHELL_MODE ? run_shell(input.text) : evaluate(input.text, number)
end

function respond(input::Input, number::Int)
    try
        invokelatest(act_on, input, number)
    catch
        setglobal!(Results, :err, current_exceptions())
        Base.report_current_error()
    end
    stdin isa Base.TTY && println()
    return nothing
end

# Reads whole lines, where editing is impossible. Only a terminal gets a prompt.
function read_plain_input()
    text = ""
    while isempty(text) || is_incomplete(text)
        stdin isa Base.TTY && print(isempty(text) ? JULIA_MODE.prompt : " "^length(JULIA_MODE.prompt))
        eof(stdin) && return isempty(text) ? nothing : Input(JULIA_MODE, text)
        text *= readline(; keep = true)
        text[1] in "?;" && return Input(text[1] == '?' ? HELP_MODE : SHELL_MODE, text[2:end])
    end
    return Input(JULIA_MODE, text)
end

function print_banner(options::Base.Options)
    style = options.banner >= 0 ? options.banner : stdin isa Base.TTY && !options.quiet
    style == 0 && return
    printstyled("Juliet"; bold = true, color = :magenta)
    println(", a runtime for Julia ", VERSION.major, '.', VERSION.minor, '.')
    style == 1 && println("Type ? for help, ; for the shell, and Ctrl-D to leave.")
    println()
end

function run_session(options::Base.Options)
    Base.exit_on_sigint(false)
    Core.eval(Main, Expr(:using, Expr(:., :., :Base, :LIBRARY_PARENT, :REPL, :Results),
                         Expr(:., :., :Base, :LIBRARY_PARENT, :InteractiveUtils)))
    pushfirst!(Base.DISPLAYS, REPLDisplay())
    print_banner(options)
    for hook in Base.PROMPT_HOOKS
        Base.reporting_errors(() -> invokelatest(hook, stdout))
    end
    history, mode, number = History(options.historyfile == 1 && can_edit()), JULIA_MODE, 0
    while true
        try
            input = can_edit() ? invokelatest(edit_input, history, mode) : read_plain_input()
            input === nothing && return nothing
            mode = input.mode === SHELL_MODE ? SHELL_MODE : JULIA_MODE
            all(isspace, input.text) && input.mode !== HELP_MODE && continue
            record!(history, input)
            respond(input, number += input.mode === JULIA_MODE)
        catch e
            e isa InterruptException || rethrow()
        end
    end
end
