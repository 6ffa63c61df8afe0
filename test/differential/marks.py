"""Source text with invisible marks around the parts that shrinking may remove or replace.

What keeps a program terminating, such as the counter of a `while` loop, is never marked apart from its loop.
"""

import dataclasses
import re
from collections.abc import Iterator

OPEN_VALUE, END_OF_SIMPLEST, CLOSE_VALUE, OPEN_STATEMENT, CLOSE_STATEMENT = "\x01\x02\x03\x04\x05"
MARK = re.compile(f"{OPEN_VALUE}([^{END_OF_SIMPLEST}]*){END_OF_SIMPLEST}|[{CLOSE_VALUE}-{CLOSE_STATEMENT}]")


def value(text: str, simplest: str) -> str:
    """Marks an expression. `simplest` is the plainest expression of its type, and also stands for that type."""
    return f"{OPEN_VALUE}{simplest}{END_OF_SIMPLEST}{text}{CLOSE_VALUE}"


def statement(text: str) -> str:
    return f"{OPEN_STATEMENT}{text}\n{CLOSE_STATEMENT}"


def plain(marked: str) -> str:
    return MARK.sub("", marked)


def indented(marked: str) -> str:
    lines = []
    depth = 0
    for line in marked.split("\n"):
        text = line.lstrip(CLOSE_STATEMENT)
        depth -= len(line) - len(text)
        lines.append("    " * (depth - (not text.startswith(OPEN_STATEMENT))) + plain(text))
        depth += text.count(OPEN_STATEMENT) - text.count(CLOSE_STATEMENT)
    return "\n".join(lines)


@dataclasses.dataclass
class Part:
    start: int
    simplest: str | None  # None for a statement
    end: int = 0
    inner: list["Part"] = dataclasses.field(default_factory=list)

    def nearest(self) -> Iterator["Part"]:
        """The outermost parts inside this one that could stand in its place."""
        pending = self.inner[::-1]
        while pending:
            part = pending.pop()
            if part.simplest == self.simplest:
                yield part
            else:
                pending += part.inner[::-1]


def parts(marked: str) -> list[Part]:
    found: list[Part] = []
    unclosed = [Part(0, None)]
    for mark in MARK.finditer(marked):
        if mark[0] in (CLOSE_VALUE, CLOSE_STATEMENT):
            unclosed.pop().end = mark.end()
        else:
            found.append(Part(mark.start(), mark[1]))
            unclosed[-1].inner.append(found[-1])
            unclosed.append(found[-1])
    return found
