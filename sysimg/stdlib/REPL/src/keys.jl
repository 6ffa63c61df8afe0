# What each key does. An action returns `:submit` or `:quit` to end the editing.

function is_incomplete(text::String)
    statements = Meta.parseall(text).args
    return !isempty(statements) && Meta.isexpr(statements[end], :incomplete)
end

is_ready(e::Editor) = e.mode !== JULIA_MODE || !is_incomplete(String(e.text))

# A new line is indented like the one above, unless it is being pasted and brings its own indentation.
function break_line!(e::Editor)
    indent = has_typeahead() ? Char[] : collect(Iterators.takewhile(==(' '), e.text[(line_start(e) + 1):e.cursor]))
    return insert_text!(e, pushfirst!(indent, '\n'))
end

function type_character!(e::Editor, c::Char)
    switches = e.mode === JULIA_MODE && e.cursor == 0 && c in "?;"
    return switches ? (e.mode = c == '?' ? HELP_MODE : SHELL_MODE) : insert_text!(e, string(c))
end

delete_backward!(e::Editor) = e.cursor == 0 ? (e.mode = JULIA_MODE) : edit!(e, glyph_start(e), e.cursor)
delete_forward!(e::Editor) = edit!(e, e.cursor, glyph_end(e))
kill_to!(e::Editor, position::Int) = e.killed = edit!(e, e.cursor, position)
undo!(e::Editor) = isempty(e.undo_stack) || ((e.text, e.cursor) = pop!(e.undo_stack))

function swap_characters!(e::Editor)
    second = min(e.cursor + 1, length(e.text))
    second >= 2 && edit!(e, second - 2, second, e.text[[second, second - 1]])
end

function abandon!(e::Editor)
    step_below(e, "^C\n")
    edit!(e, 0, length(e.text))
    e.mode = JULIA_MODE
end

function clear_screen!(e::Editor)
    print(SCREEN, "\e[H\e[2J")
    e.cursor_row, e.drawn = 0, ""
end

const SIGTSTP = 20

function suspend!(e::Editor)
    step_below(e)
    set_raw(e.terminal, false)
    ccall(:raise, Cint, (Cint,), SIGTSTP)
    set_raw(e.terminal, true)
end

function complete!(e::Editor)
    e.mode === JULIA_MODE && all(isspace, e.text[(line_start(e) + 1):e.cursor]) && return insert_text!(e, " "^TAB_WIDTH)
    (; replaced, words) = completions(e.mode, before_cursor(e))
    isempty(words) && return
    start = common_start(words)
    (length(words) == 1 || length(start) > replaced) && return edit!(e, e.cursor - replaced, e.cursor, start)
    step_below(e)
    print_in_columns(words)
end

# Steps through the entries that start with what had been typed, and at last back to that.
function recall!(e::Editor, step::Int)
    entries, shown = e.history.entries, current_input(e)
    e.recalled > length(entries) && (e.draft = shown)
    found = find_entry(entry -> entry !== shown &&
                       startswith(entry.text, e.draft.text), e.history, e.recalled + step, step)
    found === nothing && step < 0 && return
    e.recalled = something(found, length(entries) + 1)
    show_input!(e, get(entries, e.recalled, e.draft))
end

function move_vertically!(e::Editor, step::Int)
    start, stop = line_start(e), line_end(e)
    (step < 0 ? start == 0 : stop == length(e.text)) && return recall!(e, step)
    target = step < 0 ? line_start(e, start - 1) : stop + 1
    e.cursor = min(target + e.cursor - start, line_end(e, target))
end

# Searches as the query is typed. Enter keeps the match for editing, and any other editing key then has its usual
# effect.
function search_history!(e::Editor, step::Int)
    original, query, is_found = current_input(e), "", true
    e.recalled > length(e.history.entries) && (e.draft = Input(e.mode, ""))
    while true
        draw(e, string('(', is_found ? "" : "failed ", step < 0 ? "reverse" : "forward", "-i-search)`", query, "': "))
        key, start = read_key(), min(e.recalled, length(e.history.entries))
        if key == "\x12" || key == "\x13"
            step = key == "\x12" ? -1 : 1
            start = e.recalled + step
        elseif key == "\x7f" || key == "\b"
            query, start = String(chop(query)), step < 0 ? length(e.history.entries) : start
        elseif is_printable(key)
            query *= key
        elseif key == "\x03" || key == "\a"
            e.recalled = length(e.history.entries) + 1
            return show_input!(e, original)
        else
            return key == "\n" || key == "\r" ? nothing : press!(e, key)
        end
        found = find_entry(entry -> occursin(query, entry.text), e.history, start, step)
        (is_found = found !== nothing) || continue
        e.recalled = found
        show_input!(e, e.history.entries[found])
    end
end

# Of a pasted transcript, keeps what was typed at its prompts.
function without_prompts(text::String)
    occursin(r"^\s*(julia|juliet)> ", text) || return text
    kept, indent = String[], nothing
    for line in split(text, '\n')
        prompt = match(r"^\s*(julia|juliet)> ", line)
        indent = prompt !== nothing ? length(prompt.match) : is_incomplete(join(kept, '\n')) ? indent : nothing
        indent === nothing ||
            push!(kept, prompt !== nothing ? chopprefix(line, prompt.match) : chopprefix(line, " "^indent))
    end
    return join(kept, '\n')
end

# Pasted text is taken literally. It runs at once only if it ends its last line.
function paste!(e::Editor)
    text = replace(read_paste(), "\r\n" => "\n", "\r" => "\n")
    insert_text!(e, isempty(e.text) && e.mode === JULIA_MODE ? without_prompts(String(chomp(text))) : chomp(text))
    endswith(text, '\n') || return nothing
    return e.cursor == length(e.text) && is_ready(e) ? :submit : insert_text!(e, "\n")
end

const ACTIONS = Dict{String,Function}(key => action for (keys, action) in Pair{Tuple,Function}[
    ("",) => e -> :quit,
    ("\n", "\r") => e -> is_ready(e) ? :submit : break_line!(e),
    ("\e\n", "\e\r") => break_line!,
    ("\t",) => complete!,
    ("\x7f", "\b") => delete_backward!,
    ("\e[3~",) => delete_forward!,
    ("\x04",) => e -> isempty(e.text) ? :quit : delete_forward!(e),
    ("\x03",) => abandon!,
    ("\x1a",) => suspend!,
    ("\f",) => clear_screen!,
    ("\x02", "\e[D") => e -> e.cursor = glyph_start(e),
    ("\x06", "\e[C") => e -> e.cursor = glyph_end(e),
    ("\eb", "\e[1;5D", "\e[1;3D") => e -> e.cursor = word_start(e),
    ("\ef", "\e[1;5C", "\e[1;3C") => e -> e.cursor = word_end(e),
    ("\x01", "\e[H", "\e[1~", "\e[7~") => e -> e.cursor = line_start(e),
    ("\x05", "\e[F", "\e[4~", "\e[8~") => e -> e.cursor = line_end(e),
    ("\e[A",) => e -> move_vertically!(e, -1),
    ("\e[B",) => e -> move_vertically!(e, 1),
    ("\x10", "\e[5~") => e -> recall!(e, -1),
    ("\x0e", "\e[6~") => e -> recall!(e, 1),
    ("\x12",) => e -> search_history!(e, -1),
    ("\x13",) => e -> search_history!(e, 1),
    ("\v",) => e -> kill_to!(e, max(line_end(e), e.cursor + 1)),
    ("\x15",) => e -> kill_to!(e, line_start(e)),
    ("\x17",) => e -> kill_to!(e, word_start(e, !isspace)),
    ("\e\x7f", "\e\b") => e -> kill_to!(e, word_start(e)),
    ("\ed",) => e -> kill_to!(e, word_end(e)),
    ("\x19",) => e -> insert_text!(e, e.killed),
    ("\x14",) => swap_characters!,
    ("\x1f",) => undo!,
    ("\e[200~",) => paste!,
] for key in keys)

is_printable(key::String) = length(key) == 1 && !iscntrl(key[1])
press!(e::Editor, key::String) = is_printable(key) ? type_character!(e, key[1]) : get(ACTIONS, key, identity)(e)

# Returns what the user submits, or `nothing` if they leave.
function edit_input(history::History, mode::Mode)
    e, outcome = Editor(history, mode), nothing
    set_raw(e.terminal, true)
    try
        while outcome !== :submit && outcome !== :quit
            has_typeahead() || draw(e)
            outcome = press!(e, read_key())
        end
        step_below(e)
    finally
        set_raw(e.terminal, false)
    end
    return outcome === :submit ? current_input(e) : nothing
end
