"""Makes a failing program small, trying many candidates in each process."""

import dataclasses
from collections.abc import Callable, Iterable

import marks

CANDIDATES_PER_TRY = 24


@dataclasses.dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


def edits_of(program: str) -> list[Edit]:
    """All that make the program shorter, those that gain most first."""
    edits = []
    for part in marks.parts(program):
        inner = [program[each.start:each.end] for each in part.nearest()]
        texts = ["", "".join(inner)] if part.simplest is None else [part.simplest, *inner]
        size = len(marks.plain(program[part.start:part.end]))
        gains = {text: size - len(marks.plain(text)) for text in texts}
        edits += [(gain, Edit(part.start, part.end, text)) for text, gain in gains.items() if gain > 0]
    return [edit for _, edit in sorted(edits, key=lambda each: -each[0])]


def without_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    kept: list[Edit] = []
    for edit in edits:
        if all(edit.end <= other.start or other.end <= edit.start for other in kept):
            kept.append(edit)
    return kept


def edited(program: str, edits: list[Edit]) -> str:
    for edit in sorted(edits, key=lambda each: -each.start):
        program = program[:edit.start] + edit.text + program[edit.end:]
    return program


def shrink(program: str, still_fail: Callable[[list[str]], list[bool]]) -> str:
    """Sweeps over the edits, and leaves those that were in vain until a whole sweep is over."""
    while True:
        before = program
        in_vain: set[tuple[str, str]] = set()

        def key(edit: Edit) -> tuple[str, str]:
            return program[max(edit.start - 12, 0):edit.end], edit.text

        while edits := [edit for edit in edits_of(program) if key(edit) not in in_vain][:CANDIDATES_PER_TRY]:
            outcomes = still_fail([edited(program, [edit]) for edit in edits])
            in_vain.update(key(edit) for edit, fails in zip(edits, outcomes) if not fails)
            good = without_overlaps(edit for edit, fails in zip(edits, outcomes) if fails)
            if good:
                combined = [edited(program, good[:count]) for count in range(1, len(good) + 1)]
                outcomes = [True, *still_fail(combined[1:])]
                program = [candidate for candidate, fails in zip(combined, outcomes) if fails][-1]
        if program == before:
            return program
