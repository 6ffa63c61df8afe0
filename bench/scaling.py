#!/usr/bin/env python3
"""Measure how time and memory grow when generated code becomes ten times as large.

Each program is run at two sizes. The figures are processor time and peak memory beyond those of an empty program.
"""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Callable


def each(n: int, template: str, separator: str = "\n") -> str:
    return separator.join(template.replace("#", str(i)).replace("¬", str(i - 1)) for i in range(1, n + 1))


def function(body: str) -> str:
    """Calls it often enough for it to be compiled."""
    return f"function f(x)\n{body}\nend\nfor i in 1:400; f(i); end"


def methods(n: int, definition: str, call: str) -> str:
    return f"{each(n, definition)}\n{each(n, call)}\n@assert length(methods(f)) == {n}"


PROGRAMS: dict[str, tuple[int, Callable[[int], str]]] = {
    "statements": (1000, lambda n: function(each(n, "x = x * 3 + #"))),
    "variables": (1000, lambda n: function("v0 = x\n" + each(n, "v# = v¬ * 3 + #"))),
    "branches": (1000, lambda n: function("v0 = x\n" + each(n, "v# = isodd(v¬) ? v¬ + # : x"))),
    "loops": (1000, lambda n: function(each(n, "for i in 1:2; x += i * #; end") + "\nx")),
    "closures": (1000, lambda n: function("v0 = x\n" + each(n, "v# = (y -> y + x)(v¬)"))),
    "handlers": (1000, lambda n: function(each(n, "try x = div(#, x) + 1 catch; x = 1 end"))),
    "elseif": (1000, lambda n: function("if x == 0; 0\n" + each(n, "elseif x == #; x + #") + "\nelse x end")),
    "early-returns": (500, lambda n: function(each(n, "if x > #; v# = x") + "\n" + "else return 0 end\n" * n)),
    "let": (1000, lambda n: function("let v0 = x, " + each(n, "v# = v¬ + x", ", ") + f"\nv{n} end")),
    "keywords": (1000, lambda n: f"f(; {each(n, 'k# = #', ', ')}) = k1 + k{n}\nf(); f(k1 = 2)"),
    "literal": (10000, lambda n: f"a = [{each(n, '#', ', ')}]\n@assert length(a) == {n}"),
    "mixed-literal": (10000, lambda n: f"a = [{each(n // 2, '#, #.5', ', ')}]\n@assert a isa Vector{{Float64}}"),
    "matrix-literal": (10000, lambda n: f"a = [{each(n // 2, '# 0.5')}]\n@assert length(a) == {n}"),
    "literal-in-function": (10000, lambda n: function(f"[x, {each(n, '#', ', ')}]")),
    "methods": (1000, lambda n: methods(n, "f(::Val{#}, x) = #", "f(Val(#), 1)")),
    "methods-on-structs": (1000, lambda n: methods(n, "struct S#{T} end; f(::S#{T}) where {T} = #", "f(S#{Int}())")),
}


def measure(juliet: str, source: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "program.jl")
        path.write_text(source)
        process = subprocess.Popen([juliet, "--startup-file=no", str(path)])
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"a program failed:\n{source[:200]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(PROGRAMS), help=", ".join(PROGRAMS))
    parser.add_argument("--juliet", default="build/bin/juliet")
    options = parser.parse_args()
    measure(options.juliet, "")  # may rebuild a stale image
    base_seconds, base_megabytes = measure(options.juliet, "")
    print("| program | size | seconds | MB | size | seconds | MB |\n| --- | --: | --: | --: | --: | --: | --: |")
    for name in options.names:
        size, source = PROGRAMS[name]
        cells = [name]
        for n in (size, 10 * size):
            seconds, megabytes = measure(options.juliet, source(n))
            cells += [f"{n:,}", f"{seconds - base_seconds:.2f}", f"{megabytes - base_megabytes:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
