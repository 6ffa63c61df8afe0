#!/usr/bin/env python3
"""Plant one fault at a time in the functions of Julia programs, and count how many `juliet --check` finds.

A fault is found if the check exits with 1 and its output names the planted line. A change that is not found counts as a
miss if it makes the program print something else or end otherwise; if not, it was no fault, or lay in code that never
runs. A wrong argument counts only if the program ends with a `MethodError`.
"""

import argparse
import collections
import pathlib
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator

Edit = tuple[int, int, str]  # the start and end of the text to replace, and its replacement

NOT_CODE = re.compile(r'"""(?:\\.|.)*?"""|"(?:\\.|\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^"\\])*"|(?<![\w\])])\'(?:\\[^\']+|\\\'|[^\'\\])\'|#.*?$',
                      re.DOTALL | re.MULTILINE)
LONG_BODY = re.compile(r"^( *)(?:@\S+ )*function [^\n]*\n(.*?)^\1end", re.DOTALL | re.MULTILINE)
SHORT_BODY = re.compile(r"^(?:@\S+ )*[\w.:!]+\([^\n]*?\)(?: where \S+)? = (.*)$", re.MULTILINE)
CALL = re.compile(r"(?<![\w.@:$!])([A-Za-z_][\w!]*)\(")
KEYWORDS = set("""if else elseif end for while in isa do begin let return break continue function try catch finally local
                  global const true false where quote new""".split())


def blanked(text: str) -> str:
    """The text with its strings, characters and comments filled in, so that offsets stay."""
    return NOT_CODE.sub(lambda m: re.sub(r"[^\n]", " " if m[0].startswith("#") else "§", m[0]), text)


def arguments_of(code: str, start: int) -> list[tuple[int, int]]:
    """The spans of the positional arguments of the call whose bracket ends at `start`."""
    spans, depth = [], 0
    for i in range(start, len(code)):
        depth += (code[i] in "([{") - (code[i] in ")]}")
        if depth < 0 or (depth == 0 and code[i] in ",;"):
            spans.append((start, i))
            start = i + 1
            if code[i] != ",":
                is_definition = re.match(r"\) = ", code[i:])
                plain = [s for s in spans if code[s[0]:s[1]].strip() and not re.match(r"\s*\w+\s*=[^=>]", code[s[0]:s[1]])]
                return [] if is_definition or any(" for " in code[a:b] for a, b in spans) else plain
    return []


def misspelt(match: re.Match[str], chooser: random.Random) -> Edit:
    name = match[1].rstrip("!")
    swapped = name[:-2] + name[-1] + name[-2] if len(name) > 3 and name[-1] != name[-2] and name[-1].isalpha() else name + "q"
    return match.start(1), match.start(1) + len(name), chooser.choice([swapped, name + "_x"])


def edits_in(code: str, start: int, end: int, chooser: random.Random) -> Iterator[tuple[str, Edit]]:
    for match in re.compile(r"(?<![\w.@:$!§])([a-z_][\w!]*)(?![\w!§])(?!\s*(=[^=]|in |->|::|,[\w, ()]*(= |in |->)))").finditer(code, start, end):
        if match[1] not in KEYWORDS and match[1] != "_":
            yield "name", misspelt(match, chooser)
    for match in re.compile(r"(?<=[a-z_\])])\.([a-z_]\w*)\b(?![(!])").finditer(code, start, end):
        yield "field", misspelt(match, chooser)
    for match in re.compile(r"\w\([^()\n]*[;,] (\w+) ?= ?[^=>]").finditer(code, start, end):
        yield "keyword", misspelt(match, chooser)
    for match in CALL.finditer(code, start, end):
        spans = arguments_of(code, match.end())
        if spans:
            yield "missing argument", (spans[-1][0] - (len(spans) > 1), spans[-1][1], "")
            first, last = chooser.choice(spans)
            others = ["1.5", "[1, 2]"] if "§" in code[first:last] else ['"oops"', f"string({code[first:last]})"]
            yield "argument type", (first, last, chooser.choice(others + [":oops", "nothing"]))


def edits_by_kind(text: str, chooser: random.Random) -> dict[str, list[Edit]]:
    code, edits = blanked(text), collections.defaultdict(list)
    for start, end in [m.span(2) for m in LONG_BODY.finditer(code)] + [m.span(1) for m in SHORT_BODY.finditer(code)]:
        for kind, edit in edits_in(code, start, end, chooser):
            edits[kind].append(edit)
    return edits


class Subject:
    def __init__(self, juliet: str, path: pathlib.Path, folder: str):
        self.juliet, self.path, self.folder, self.text = juliet, path, folder, path.read_text()

    def start(self, options: list[str], text: str) -> subprocess.CompletedProcess[str]:
        copy = pathlib.Path(self.folder, self.path.name)
        copy.write_text(text)
        words = [word for line in re.findall(r"^# args: (.*)$", text, re.MULTILINE) for word in shlex.split(line)]
        source = self.path.with_suffix(".in")
        return subprocess.run([self.juliet, "--startup-file=no", *options, str(copy), *words], cwd=self.folder, timeout=120,
                              input=source.read_text() if source.exists() else "", capture_output=True, text=True,
                              errors="replace")

    def outcome(self, kind: str, edit: Edit) -> str:
        text = self.text[:edit[0]] + edit[2] + self.text[edit[1]:]
        line = self.text.count("\n", 0, edit[0]) + 1
        check = self.start(["--check"], text)
        if "ParseError" in check.stdout or "syntax: " in check.stdout:
            return "harmless"
        if check.returncode == 1 and re.search(rf"{re.escape(self.path.name)}:{line}\b", check.stdout):
            return "found"
        try:
            run = self.start([], text)
        except subprocess.TimeoutExpired:
            return "harmless"
        fails = "MethodError" in run.stderr if "argument" in kind else run.stdout != self.path.with_suffix(".out").read_text()
        if fails:
            print(f"missed {kind} at {self.path.name}:{line} (status {check.returncode}): {text.splitlines()[line - 1].strip()}", flush=True)
        return "missed" if fails else "harmless"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("juliet")
    parser.add_argument("programs", nargs="+", type=pathlib.Path)
    parser.add_argument("--faults", type=int, default=5, help="for each program")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    false_reports = 0
    for number, path in enumerate(options.programs):
        chooser = random.Random(f"{options.seed} {path.name}")
        with tempfile.TemporaryDirectory() as folder:
            subject = Subject(str(pathlib.Path(options.juliet).resolve()), path, folder)
            clean = subject.start(["--check"], subject.text)
            if clean.returncode != 0 or clean.stdout or clean.stderr:
                print(f"false report for {path}:\n{clean.stdout}{clean.stderr}")
                false_reports += 1
            edits = sorted(edits_by_kind(subject.text, chooser).items())
            for turn in range(options.faults if edits else 0):
                kind, choices = edits[(number * options.faults + turn) % len(edits)]
                counts[kind][subject.outcome(kind, chooser.choice(choices))] += 1
    for kind, count in sorted(counts.items()):
        print(f"{kind}: found {count['found']} of {count['found'] + count['missed']}")
    found, missed = (sum(count[key] for count in counts.values()) for key in ("found", "missed"))
    print(f"found {found} of {found + missed} faults, with {false_reports} false reports")
    return 0 if false_reports == 0 and found > 0 and found >= 0.8 * (found + missed) else 1


if __name__ == "__main__":
    sys.exit(main())
