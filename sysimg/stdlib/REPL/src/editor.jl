# The text being edited, and drawing it.
# Invariant: between keys the terminal's cursor is `cursor_row` rows below the first row that was drawn.

mutable struct Editor
    const history::History
    const terminal::Terminal
    mode::Mode
    text::Vector{Char}
    cursor::Int  # the number of characters before it
    cursor_row::Int
    drawn::String  # what is on the screen, if the cursor is at its end
    killed::Vector{Char}
    const undo_stack::Vector{Tuple{Vector{Char},Int}}
    recalled::Int  # the place in the history; past its end for the draft
    draft::Input
end
Editor(history::History, mode::Mode) =
    Editor(history, Terminal(), mode, Char[], 0, 0, "", Char[], [], length(history.entries) + 1, Input(mode, ""))

current_input(e::Editor) = Input(e.mode, String(e.text))
before_cursor(e::Editor) = String(e.text[1:e.cursor])

function show_input!(e::Editor, input::Input)
    e.mode, e.text = input.mode, collect(input.text)
    e.cursor = length(e.text)
    return nothing
end

# Replaces what lies between two positions, leaves the cursor after the new text, and returns the old.
function edit!(e::Editor, a::Int, b::Int, new = Char[])
    push!(e.undo_stack, (copy(e.text), e.cursor))
    a, b = minmax(clamp(a, 0, length(e.text)), clamp(b, 0, length(e.text)))
    old = splice!(e.text, (a + 1):b, collect(Char, new))
    e.cursor, e.recalled = a + length(new), length(e.history.entries) + 1
    return old
end

insert_text!(e::Editor, new) = edit!(e, e.cursor, e.cursor, new)

line_start(e::Editor, position::Int = e.cursor) = something(findprev(==('\n'), e.text, position), 0)
line_end(e::Editor, position::Int = e.cursor) =
    something(findnext(==('\n'), e.text, position + 1), length(e.text) + 1) - 1

# A combining mark moves with the character that it stands on.
starts_glyph(c::Char) = textwidth(c) > 0 || iscntrl(c)
glyph_start(e::Editor) = something(findprev(starts_glyph, e.text, e.cursor), 1) - 1
glyph_end(e::Editor) = something(findnext(starts_glyph, e.text, e.cursor + 2), length(e.text) + 1) - 1

word_start(e::Editor, is_word = Base.is_id_char) =
    something(findprev(!is_word, e.text, something(findprev(is_word, e.text, e.cursor), 0)), 0)

function word_end(e::Editor)
    after = length(e.text) + 1
    return something(findnext(!Base.is_id_char, e.text,
                              something(findnext(Base.is_id_char, e.text, e.cursor + 1), after)), after) - 1
end

const TAB_WIDTH = 4

glyph(c::Char) = c == '\t' ? " "^TAB_WIDTH : !isvalid(c) || iscntrl(c) ? "?" : string(c)
styled(text::String, color::Symbol) =
    sprint(io -> printstyled(io, text; color, bold = true); context = :color => get(SCREEN, :color, false))

# Breaks the input into the rows of the screen. Returns them, and the row and the column of the cursor from 0.
function lay_out(e::Editor, prompt::String, columns::Int)
    indent = textwidth(prompt)
    rows, row, column, cursor = String[], IOBuffer(), indent, (0, indent)
    print(row, styled(prompt, e.mode.color))
    for (i, c) in enumerate(e.text)
        shown = c == '\n' ? " "^indent : glyph(c)
        # The last column stays empty, since terminals differ in when they wrap.
        if c == '\n' || column + textwidth(shown) >= columns
            push!(rows, String(take!(row)))
            column = 0
        end
        print(row, shown)
        column += textwidth(shown)
        i == e.cursor && (cursor = (length(rows), column))
    end
    return push!(rows, String(take!(row))), cursor...
end

move_up(count::Int) = count > 0 ? "\e[$(count)A" : ""

# An input that is taller than the screen shows the part around the cursor, unless it is `final`.
function draw(e::Editor, prompt::String = e.mode.prompt; final::Bool = false)
    height, columns = displaysize(SCREEN)
    rows, row, column = lay_out(e, prompt, columns)
    if length(rows) > height && !final
        hidden = clamp(row - height ÷ 2, 0, length(rows) - height)
        rows, row = rows[(hidden + 1):(hidden + height)], row - hidden
    end
    is_at_end = e.cursor == length(e.text)
    picture, drawn = join(rows, '\n'), e.drawn
    if is_at_end && !isempty(drawn) && startswith(picture, drawn)
        print(SCREEN, chopprefix(picture, drawn))
    else
        print(SCREEN, move_up(e.cursor_row), "\r\e[J", picture)
        is_at_end || print(SCREEN, move_up(length(rows) - 1 - row), "\e[$(column + 1)G")
    end
    e.cursor_row, e.drawn = row, is_at_end ? picture : ""
    flush(SCREEN)
end

# Leaves the input on the screen, and goes to a fresh line below it.
function step_below(e::Editor, remark::String = "")
    cursor, e.cursor = e.cursor, length(e.text)
    draw(e; final = true)
    println(SCREEN, remark)
    e.cursor, e.cursor_row, e.drawn = cursor, 0, ""
    return nothing
end

const MOST_LISTED = 200

function print_in_columns(words::Vector{String})
    shown = first(words, MOST_LISTED)
    width = maximum(textwidth, shown) + 2
    height = cld(length(shown), max(displaysize(SCREEN)[2] ÷ width, 1))
    for row in 1:height
        println(SCREEN, rstrip(join(rpad(word, width) for word in shown[row:height:end])))
    end
    length(words) > MOST_LISTED && println(SCREEN, "… and ", length(words) - MOST_LISTED, " more")
    return nothing
end
