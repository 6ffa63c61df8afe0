# The user's editor, pager and clipboard.

export edit, @edit, less, @less, clipboard

function source_path(file::AbstractString)
    in_library = Base.library_path(String(file))
    return !isfile(file) && isfile(in_library) ? in_library : String(file)
end

function editor()
    choice = get(ENV, "JULIA_EDITOR", get(ENV, "VISUAL", get(ENV, "EDITOR", nothing)))
    words = choice === nothing ? [Sys.which("editor") === nothing ? "vi" : "editor"] : Base.shell_split(choice)
    isempty(words) && error("editor is empty")
    return Cmd(words)
end

# The arguments that open a file at a place, and whether the editor takes over the terminal.
function editor_arguments(command::Cmd, path::String, line::Integer, column::Integer)
    name = basename(command.exec[1])
    is_windowed = name in ("gvim", "gedit", "mate", "subl", "atom", "zed", "kate") || startswith(name, "code") ||
        (startswith(name, "emacs") && !any(in(("-nw", "-t", "--no-window-system")), command.exec))
    place = column > 0 ? "$line:$column" : "$line"
    arguments = line <= 0 ? [path] :
        startswith(name, "code") ? ["-g", "$path:$place"] :
        name in ("subl", "atom", "zed", "hx", "micro") ? ["$path:$place"] :
        name in ("mate", "kate") ? [path, "-l", "$line"] :
        startswith(name, "emacs") || name in ("gedit", "kak") ? ["+$place", path] :
        occursin(r"^(editor|[gn]?vim?|nano|pico|joe|mg)\b", name) ? ["+$line", path] : [path]
    return arguments, !is_windowed
end

"""
`edit(path[, line[, column]])`, `edit(f[, types])` and `edit(module)` open a file or a definition in the editor that
`JULIA_EDITOR`, `VISUAL` or `EDITOR` names.
"""
function edit(path::AbstractString, line::Integer = 0, column::Integer = 0)
    command = editor()
    arguments, has_terminal = editor_arguments(command, source_path(path), line, column)
    run(`$command $arguments`; wait = has_terminal)
    return nothing
end

function edit(mod::Module)
    path = pathof(mod)
    path === nothing && error("could not find source file for module: $mod")
    return edit(path)
end

edit(method::Method) = edit(functionloc(method)...)
edit(@nospecialize(f)) = length(methods(f)) > 1 ? methods(f) : edit(functionloc(f)...)
edit(@nospecialize(f), index::Integer) = edit(methods(f)[index])
edit(@nospecialize(f), @nospecialize(types)) = edit(functionloc(f, types)...)

"`less(path[, line])` and `less(f[, types])` show a file or a definition in the pager that `PAGER` names."
function less(path::AbstractString, line::Integer = 1)
    run(`$(Base.shell_split(get(ENV, "PAGER", "less"))) +$(line)g $(source_path(path))`)
    return nothing
end

less(@nospecialize(f)) = less(functionloc(f)...)
less(@nospecialize(f), @nospecialize(types)) = less(functionloc(f, types)...)

"`@edit call` opens the method that the call would run in the editor."
macro edit(ex)
    return ex isa Symbol ? :(edit($(esc(ex)))) : query_call(edit, ex)
end

"`@less call` shows the method that the call would run in the pager."
macro less(ex)
    return ex isa Symbol ? :(less($(esc(ex)))) : query_call(less, ex)
end

function clipboard_commands()
    choices = [(copy = `xclip -silent -in -selection clipboard`, paste = `xclip -quiet -out -selection clipboard`),
               (copy = `xsel --input --clipboard`, paste = `xsel --output --clipboard`)]
    haskey(ENV, "WAYLAND_DISPLAY") && pushfirst!(choices, (copy = `wl-copy`, paste = `wl-paste --no-newline`))
    for choice in choices
        Sys.which(choice.copy.exec[1]) === nothing || return choice
    end
    error("no clipboard command found, please install xsel or xclip or wl-clipboard")
end

"`clipboard(x)` puts `x`, as it prints, on the clipboard. `clipboard()` is the text that is there."
clipboard(x) = (open(io -> print(io, x), clipboard_commands().copy, "w"); nothing)
clipboard() = read(clipboard_commands().paste, String)
