# The terminal: its raw mode, and the keys that it sends.

const KEYBOARD, SCREEN = Base.STANDARD_INPUT, Base.STANDARD_OUTPUT

# Linux's `struct termios`, as words.
const TERMIOS_WORDS, INPUT_FLAGS, LOCAL_FLAGS = 15, 1, 4
const IXON, ISIG, ICANON, ECHO, IEXTEN = 0x0400, 0x0001, 0x0002, 0x0008, 0x8000
const TCSADRAIN = 1
const PASTE_ON, PASTE_OFF, PASTE_END = "\e[?2004h", "\e[?2004l", "\e[201~"

can_edit() = stdin isa Base.TTY && stdout isa Base.TTY && get(ENV, "TERM", "") != "dumb"

# The settings that programs expect, and those that pass on each key at once. Enter arrives as '\n' under both.
struct Terminal
    cooked::Vector{UInt32}
    raw::Vector{UInt32}
end

function Terminal()
    cooked = zeros(UInt32, TERMIOS_WORDS)
    systemerror("tcgetattr", ccall(:tcgetattr, Cint, (Cint, Ptr{UInt32}), KEYBOARD.descriptor, cooked) != 0)
    raw = copy(cooked)
    raw[INPUT_FLAGS] &= ~UInt32(IXON)
    raw[LOCAL_FLAGS] &= ~UInt32(ISIG | ICANON | ECHO | IEXTEN)
    return Terminal(cooked, raw)
end

function set_raw(terminal::Terminal, is_raw::Bool)
    print(SCREEN, is_raw ? PASTE_ON : PASTE_OFF)
    settings = is_raw ? terminal.raw : terminal.cooked
    ccall(:tcsetattr, Cint, (Cint, Cint, Ptr{UInt32}), KEYBOARD.descriptor, TCSADRAIN, settings)
    flush(SCREEN)
end

has_typeahead() = bytesavailable(KEYBOARD) > 0

# All that one key sends: a character, or an escape sequence. It is empty when the terminal has gone.
function read_key()
    eof(KEYBOARD) && return ""
    key = string(read(KEYBOARD, Char))
    (key == "\e" && !eof(KEYBOARD)) || return key
    key *= read(KEYBOARD, Char)
    (key == "\e[" || key == "\eO") || return key
    while !eof(KEYBOARD)
        key *= read(KEYBOARD, Char)
        '@' <= key[end] <= '~' && break
    end
    return key[2] == 'O' ? "\e[" * key[3:end] : key
end

read_paste() = readuntil(KEYBOARD, PASTE_END)
