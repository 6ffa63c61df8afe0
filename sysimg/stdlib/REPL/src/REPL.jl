# The interactive prompt. It has a line editor of its own, since one input may span many lines.

"`REPL` is the interactive prompt that `juliet` starts on a terminal. It has no public names."
module REPL

import Markdown

# What the text at the prompt is taken for.
struct Mode
    name::String  # in the history file
    prompt::String
    color::Symbol
end

const JULIA_MODE = Mode("julia", "juliet> ", :green)
const HELP_MODE = Mode("help", "help?> ", :yellow)
const SHELL_MODE = Mode("shell", "shell> ", :red)
const MODES = (JULIA_MODE, HELP_MODE, SHELL_MODE)

struct Input
    mode::Mode
    text::String
end

include("terminal.jl")
include("history.jl")
include("symbols.jl")
include("keywords.jl")
include("completion.jl")
include("editor.jl")
include("keys.jl")
include("session.jl")

end
