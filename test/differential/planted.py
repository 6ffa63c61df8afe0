#!/usr/bin/env python3
"""Plant miscompilations one at a time, and count those that the generated programs expose.

Each fault is a replacement in one source file. A copy of that file is compiled and linked into a tree of its own, so the
sources and the ordinary build stay as they are. Text is matched whatever its spacing; a fault that no longer matches is
reported as stale, and has to be rewritten for the new code.
"""

import argparse
import dataclasses
import pathlib
import re
import subprocess
import sys

import run
from modes import NothingRan

LEAST_CAUGHT = 8
PROGRAMS_PER_TRY = 50


@dataclasses.dataclass
class Fault:
    path: str
    effect: str
    modes: list[str]  # those that run the faulty code, to save time
    right: str
    wrong: str

    def planted(self) -> str | None:
        pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", self.right)))
        source = pathlib.Path("src", self.path)
        text, count = re.subn(pattern, lambda _: self.wrong, source.read_text() if source.exists() else "")
        return text if count == 1 else None


EARLY = ["baseline", "profiled"]
FAULTS = [
    Fault("inference/statements.cpp", "a handler misses the types that its `try` assigns", EARLY,
          "frame.graph.live_in(handler).contains(slot)", "false"),
    Fault("inference/typed_boxes.cpp", "a captured variable keeps its type when its closure escapes", EARLY,
          "fits(found[i], guesses[i].type)", "fits(found[i], guesses[i].type) || found[i] == core.any_type"),
    Fault("optimizer/folding.cpp", "`0 - x` becomes `x`", EARLY,
          "other_than(false, is_int_constant(1, 0))", "other_than(is_int_constant(0, 0), is_int_constant(1, 0))"),
    Fault("optimizer/escapes.cpp", "an object that outlives its iteration lies in the frame", EARLY,
          "if (predecessor >= b) add(id,", "if (predecessor == kNone) add(id,"),
    Fault("optimizer/call_expansion.cpp", "a guess about two arguments goes unguarded", EARLY,
          "if (is_static(guess) && !types.empty() && !try_case(guess, types, false,",
          "if (is_static(guess) && !types.empty() && !try_case(guess, types, types.size() > 2,"),
    Fault("optimizer/ssa_continuation.cpp", "a replaced frame loses the variables of its handlers", ["replacement"],
          "i < original_.slot_types.size(); ++i) store(", "i < 0; ++i) store("),
    Fault("codegen/ssa/memory.cpp", "the buffer of a temporary array never grows", EARLY,
          "b.binary(Op::ULt, b.get(capacity), length)", "b.binary_with(Op::Eq, b.get(capacity), 0)"),
    Fault("codegen/baseline/integers.cpp", "`>>` drops the sign of a narrow integer", EARLY,
          "load_extended(to, shift.a, shift.op == Op::AShr)", "load_extended(to, shift.a, false)"),
    Fault("codegen/llvm/range_checks.cpp", "a hoisted bounds check leaves out the last iteration", ["llvm"],
          "facts_.dominators.dominates(exiting, block)", "true"),
    Fault("codegen/llvm/translate.cpp", "integer addition is assumed not to overflow", ["llvm"],
          "case Op::Add: return ir_.CreateAdd(a, b)", "case Op::Add: return ir_.CreateNSWAdd(a, b)"),
]


def failures(fault: Fault, juliet: pathlib.Path, numbers: range) -> list[run.Failure]:
    arguments = ["--juliet", str(juliet), "--stride", "1", "--seconds", "5", "--modes", *fault.modes]
    return run.check(numbers, run.parse_options(arguments))


def outcome_of(fault: Fault, options: argparse.Namespace) -> str:
    text = fault.planted()
    if text is None:
        return "stale"
    options.tree.mkdir(parents=True, exist_ok=True)
    (options.tree / "faulty.cpp").write_text(text)
    subprocess.run([options.make, "planted-tree", f"REPLACED=src/{fault.path}"], check=True, close_fds=False)
    for first in range(0, options.count, PROGRAMS_PER_TRY):
        try:
            found = failures(fault, options.tree / "bin/juliet", range(first, first + PROGRAMS_PER_TRY))
        except NothingRan:
            return "breaks the library before any program runs"
        for failure in found:
            if failures(fault, options.juliet, range(failure.number, failure.number + 1)):
                return f"program {failure.number} fails without it too"
            return f"caught by program {failure.number}, {failure.mode.name}"
    return "missed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help="take only the faults whose paths contain one of these words")
    parser.add_argument("--juliet", type=pathlib.Path, default="build/bin/juliet", help="the build without faults")
    parser.add_argument("--tree", type=pathlib.Path, default="build/planted", help="where `make planted-tree` builds")
    parser.add_argument("--make", default="make")
    parser.add_argument("--count", type=int, default=1000, help="how many programs may try for each fault")
    options = parser.parse_args()
    faults = [each for each in FAULTS if not options.only or any(word in each.path for word in options.only)]
    caught = 0
    for fault in faults:
        outcome = outcome_of(fault, options)
        caught += outcome.startswith("caught")
        print(f"{fault.path}: {fault.effect}: {outcome}", flush=True)
    print(f"{caught} of {len(faults)} caught")
    return 0 if caught * len(FAULTS) >= LEAST_CAUGHT * len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
