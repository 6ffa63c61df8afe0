"""Type at the REPL through a pseudo-terminal, and check what it shows."""

import fcntl
import os
import pathlib
import pty
import re
import select
import struct
import sys
import termios

PROMPT = "juliet> "
UP, LEFT = "\x1b[A", "\x1b[D"
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")


class Session:
    def __init__(self, *options, **variables):
        environment = {"HOME": os.getcwd(), "PATH": os.environ["PATH"], "TERM": "xterm", **variables}
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
            os.execve(sys.argv[1], [sys.argv[1], *options], environment)
        self.received, self.checked = b"", 0
        self.expect(PROMPT)

    def text(self):
        return ESCAPE.sub("", self.received.decode(errors="ignore"))

    def screen(self):
        """The rows that a terminal would show, and the cursor's row and column."""
        rows, row, column = [""], 0, 0
        for count, command, c in re.findall(r"\x1b\[([0-9;?]*)([A-Za-z])|(.)", self.received.decode(), re.S):
            if command == "A":
                row -= int(count)
            elif command == "G" or c == "\r":
                column = int(count or 1) - 1
            elif command == "J":
                rows[row:] = [rows[row][:column]]
            elif c == "\n":
                row += 1
                rows += [""] * (row + 1 - len(rows))
            elif c:
                rows[row] = rows[row][:column].ljust(column) + c + rows[row][column + 1:]
                column += 1
        return rows, row, column

    def expect_screen(self, *wanted):
        while self.screen() != wanted:
            assert select.select([self.terminal], [], [], 60)[0], self.screen()
            self.received += os.read(self.terminal, 65536)

    def expect(self, wanted):
        while (found := self.text().find(wanted, self.checked)) < 0:
            assert select.select([self.terminal], [], [], 60)[0], f"no {wanted!r} in {self.text()[self.checked:]!r}"
            self.received += os.read(self.terminal, 65536)
        self.checked = found + len(wanted)

    def type(self, keys, *wanted):
        os.write(self.terminal, keys.encode())
        for text in wanted:
            self.expect(text)

    def enter(self, keys, result):
        self.type(keys + "\r", f"\n{result}\n", PROMPT)

    def leave(self):
        self.type("\x04")
        assert os.waitpid(self.pid, 0)[1] == 0
        os.close(self.terminal)


pathlib.Path("some_folder").mkdir()
pathlib.Path("some_folder/notes.txt").write_text("kept\n")

s = Session()
assert "Juliet" in s.text() and b"\x1b[32m" in s.received
s.enter("6 * 7", 42)
s.enter("ans + 1", 43)
s.enter("total = 0;\rfor i in 1:4\rtotal += i\rend\rtotal * 3", 30)

# Editing: within a line, on an earlier line, and a line that wraps.
s.enter(f"13{LEFT}2\x01-\x054x\x7f", -1234)
s.enter("1 + wrong\x172", 3)
s.enter(f"begin\r10\x1b\rend{UP}\x05 + 5", 15)
s.enter("length(\"" + "é" * 200 + "\")", 200)
s.enter("\x1b[200~twice(x) =\r\t2x\rtwice(8)\x1b[201~", 16)
s.enter("\x1b[200~julia> z = [1,\r            2];\r\rjulia> sum(z) * 7\r21\x1b[201~", 21)

# Completion.
s.enter("factori\t(5)", 120)
s.enter("\\alpha\t\\_12\t = 8;\rα₁₂ + 1", 9)
s.enter("point = (height = 77,);\rpoint.hei\t", 77)
s.enter("Iterators.takewh\t(isodd, [1, 2]) |> sum", 1)
s.enter('readline("some_f\tno\t")', '"kept"')
s.enter("using Delimi\t; nameof(readdlm)", ":readdlm")
s.type("findf\x7f\t", "findall", "findlast", PROMPT + "find")
s.type("\x03", "^C", PROMPT)

# Help, the shell, errors and Ctrl-C.
s.type("?", "help?> ")
s.type("closewrite\r", "nothing more will be written", PROMPT)
s.type(";cd some_folder\r", "some_folder\n", "shell> ")
s.type("cat no\t | tr k K\r", "\nKept\n", "shell> ")
s.type("\x7f", PROMPT)
s.type("fails() = error(\"on purpose\");\rfails()\r", "ERROR: on purpose", "fails()", PROMPT)
assert "session.jl" not in s.text()
for endless in ("while true end", "sleep(1000)", "readline()"):
    s.type(f'println("start", "ed"); {endless}\r', "started")
    s.type("\x03", "InterruptException", PROMPT)
s.enter("total", 10)
s.type("using Compiler; halved(x) = x / 2;\r@descend halved(1)\r", "halved(x) = x / 2;  # return::Float64", "descend> ")
s.type("q\r", PROMPT)
s.leave()

# The history outlives the session.
s = Session("-q", NO_COLOR="1")
assert "Juliet" not in s.text() and b"\x1b[32m" not in s.received
s.enter(f"6{UP}", 42)
s.enter("\x12ctoria\r", 120)
s.enter(f"beg{UP}", 15)
s.leave()

s = Session("--history-file=no", "--color=no", "--banner=no")
assert "Juliet" not in s.text() and b"\x1b[32m" not in s.received
s.type("f(" + "a" * 70 + ",\r")
s.expect_screen([PROMPT + "f(" + "a" * 69, "a,", " " * 8], 2, 8)
s.type(f"b){UP}\x05\x17")
s.expect_screen([PROMPT, " " * 8 + "b)"], 0, 8)
s.type("\x03", "^C", PROMPT)
s.enter(f"6{UP}", 6)
s.leave()

s = Session(TERM="dumb")
s.type("(1 +\r", " " * len(PROMPT))
s.enter("2)", 3)
assert b"\x1b" not in s.received
s.leave()
