#!/usr/bin/env python3
"""Run random Julia programs in every tier, and report those on which a tier disagrees with the interpreter.

A program depends only on its number. One that fails is shrunk and saved as a script that runs by itself.
"""

import argparse
import concurrent.futures
import dataclasses
import os
import pathlib
import sys

import library
import marks
import modes
import programs
from modes import Mode
from shrink import shrink

PROGRAMS_PER_PROCESS = 500


@dataclasses.dataclass
class Failure:
    number: int
    mode: Mode
    batch: list[str]  # the programs of its process, up to this one


def verdict(expected: str, actual: str) -> str | None:
    """What kind of failure this is, if any. Shrinking keeps the kind."""
    if "crashed" in expected:
        return "the interpreter crashed"
    if "invalid" in expected:
        return "invalid in every mode" if "invalid" in actual else "invalid only in the interpreter"
    if "crashed" in actual:
        return "crashed"
    return None if expected == actual else "output differs"


def check(numbers: range, options: argparse.Namespace) -> list[Failure]:
    batch = [programs.program(number, options.scale) for number in numbers]
    expected = modes.interpreter(options.juliet).run(batch)
    failures: dict[int, Failure] = {}
    for mode in modes.compared(options.juliet, options.reference, numbers.start, options.stride):
        if mode.name not in options.modes:
            continue
        mode.seconds = options.seconds
        chosen = [i for i in range(0, len(batch), mode.stride)
                  if mode.name != "reference" or not batch[i].startswith(library.HEADING)]
        for i, actual in zip(chosen, mode.run([batch[i] for i in chosen])):
            if verdict(expected[i], actual):
                failures.setdefault(i, Failure(numbers[i], mode, [batch[j] for j in chosen if j <= i]))
    return [failures[i] for i in sorted(failures)]


def explain(failure: Failure, options: argparse.Namespace) -> str:
    """Shrinks the program, saves it, and says how to run it."""
    def verdicts(candidates: list[str]) -> list[str | None]:
        return list(map(verdict, modes.interpreter(options.juliet).run(candidates), failure.mode.run(candidates)))

    kept = failure.batch[-1:]
    [kind] = verdicts(kept)
    if kind is None:
        kind, kept = "fails only after the programs before it", failure.batch
    elif kind != "invalid in every mode":
        small = shrink(kept[0], lambda candidates: [each == kind for each in verdicts(candidates)])
        kept = [small] if verdicts([small]) == [kind] else kept
    options.failures.mkdir(parents=True, exist_ok=True)
    path = options.failures / f"{failure.number}.jl"
    path.write_text(modes.script([marks.indented(each) for each in kept], options.seconds))
    return f"{kind}\n{marks.indented(kept[-1])}To see its values: {failure.mode} {path} verbose"


def processor_seconds() -> float:
    return sum(os.times()[:4])


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--juliet", default="build/bin/juliet")
    parser.add_argument("--reference", help="a Julia 1.12 to compare with, if it is installed")
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--scale", type=int, default=1, help="makes each function this many times as long")
    parser.add_argument("--modes", nargs="+", choices=modes.NAMES, default=modes.NAMES)
    parser.add_argument("--stride", type=int, default=5, metavar="N",
                        help="the modes `replacement` and `reference` take one program in so many")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=int, default=60, help="the processor time after which a program has hung")
    parser.add_argument("--shrink", type=int, default=3, metavar="N", help="how many failures to shrink and save")
    parser.add_argument("--failures", type=pathlib.Path, default="build/differential", help="where to save them")
    parser.add_argument("--print", action="store_true", help="only print the programs, as a script")
    return parser.parse_args(arguments)


def main() -> int:
    options = parse_options(sys.argv[1:])
    numbers = range(options.first, options.first + options.count)
    if options.print:
        texts = [marks.indented(programs.program(each, options.scale)) for each in numbers]
        print(modes.script(texts, options.seconds, options.first))
        return 0
    if options.reference and not modes.is_reference(options.reference):
        print(f"`{options.reference}` is not Julia 1.12, so only Juliet's tiers are compared")
        options.reference = None
    batches = [numbers[i:i + PROGRAMS_PER_PROCESS] for i in range(0, len(numbers), PROGRAMS_PER_PROCESS)]
    failed = 0
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for batch, failures in zip(batches, pool.map(lambda batch: check(batch, options), batches)):
            for failure in failures:
                failed += 1
                details = f": {explain(failure, options)}" if failed <= options.shrink else ""
                print(f"FAIL program {failure.number}, {failure.mode.name}{details}", flush=True)
            print(f"programs {numbers.start} to {batch[-1]}: {failed} failed, {processor_seconds():.0f} s", flush=True)
    print(f"{len(numbers) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
