#!/usr/bin/env python3
"""Time Juliet beside another Julia runtime, and print a Markdown table of the ratios.

A group is a folder here, whose programs warm up and then print "seconds: X" for one call. Four more are:

    startup    the wall time of -e 'println(1)'
    latency    the wall time of each whole script in test/conformance/programs
    cold       how much longer a kernel's first call takes than its steady one; Juliet alone
    pauses     the collector's median and longest pause in each program of alloc

The two runtimes take turns. Each figure is the best of the runs, and counts only if both print the same.
"""

import argparse
import dataclasses
import math
import os
import pathlib
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time

sys.dont_write_bytecode = True
import chart

HERE = pathlib.Path(__file__).resolve().parent
GROUPS = ["startup", "latency", "kernels", "cold", "alloc", "pauses", "dynamic", "library", "threads"]
SECONDS = re.compile(rb"^seconds: (\S+)\n\Z", re.MULTILINE)
STARTUP_RUNS = 20


@dataclasses.dataclass
class Sample:
    seconds: float
    megabytes: float
    output: bytes


def run(command: list[str], stdin: pathlib.Path | None = None) -> Sample:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out, open(stdin or os.devnull) as source:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=source, stdout=out, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        output = out.read()
    if reported := SECONDS.search(output):
        seconds, output = float(reported[1]), output[:reported.start()]
    return Sample(seconds, usage.ru_maxrss / 1024, output + b"status %d" % process.returncode)


def arguments_of(program: pathlib.Path) -> list[str]:
    def words(key: str) -> list[str]:
        lines = re.findall(rf"^# {key}: (.*)$", program.read_text(), re.MULTILINE)
        return [word.replace("{dir}", str(program.parent)) for line in lines for word in shlex.split(line)]

    return [*words("flags"), str(program), *words("args")]


def compare(name: str, runtimes: list[str], arguments: list[str], stdin: pathlib.Path | None, runs: int) -> float:
    rounds = [[run([runtime, "--startup-file=no", *arguments], stdin) for runtime in runtimes] for _ in range(runs)]
    if any(ours.output != theirs.output for ours, theirs in rounds):
        sys.exit(f"{name}: the two runtimes print different things")
    ours, theirs = (min(side, key=lambda sample: sample.seconds) for side in zip(*rounds))
    ratio = ours.seconds / theirs.seconds
    print(f"| {name} | {ours.seconds:.4f} | {theirs.seconds:.4f} | {ratio:.3f} | {ours.megabytes:.0f} | "
          f"{theirs.megabytes:.0f} |", flush=True)
    return ratio


def compare_group(group: str, runtimes: list[str], runs: int) -> dict[str, float]:
    print("| benchmark | Juliet, s | other, s | ratio | Juliet, MB | other, MB |\n|---|--:|--:|--:|--:|--:|")
    if group == "startup":
        return {group: compare(group, runtimes, ["-e", "println(1)"], None, STARTUP_RUNS)}
    folder = HERE.parent / "test/conformance/programs" if group == "latency" else HERE / group
    ratios = {}
    for program in sorted(folder.glob("[!_]*.jl")):
        stdin = program.with_suffix(".in")
        ratios[f"{group}/{program.stem}"] = compare(program.stem, runtimes, arguments_of(program),
                                                    stdin if stdin.exists() else None, runs)
    print(f"| **geometric mean** | | | **{statistics.geometric_mean(ratios.values()):.3f}** | | |")
    return ratios


def measure_cold_calls(juliet: str, runs: int) -> None:
    print("| kernel | first call, s | steady, s | difference, s |\n|---|--:|--:|--:|")
    for program in sorted((HERE / "kernels").glob("*.jl")):
        # Without its line that warms up, a kernel times its first call.
        without_warm_up = re.sub(r"^bench\(SIZE\)$", "", program.read_text(), flags=re.MULTILINE)
        cold = min(run([juliet, "-e", without_warm_up]).seconds for _ in range(runs))
        steady = min(run([juliet, str(program)]).seconds for _ in range(runs))
        print(f"| {program.stem} | {cold:.3f} | {steady:.3f} | {cold - steady:.3f} |", flush=True)


def measure_pauses(runtimes: list[str]) -> None:
    print("| benchmark | Juliet: pauses | median, ms | longest, ms | other: pauses | median, ms | longest, ms |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for program in sorted((HERE / "alloc").glob("*.jl")):
        cells = [program.stem]
        for runtime in runtimes:
            command = [runtime, "--startup-file=no", "-e", f'GC.enable_logging(true); include("{program}")']
            log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
            pauses = [float(pause) for pause in re.findall(r"GC: pause ([\d.]+)ms", log)]
            figures = [f"{statistics.median(pauses):.2f}", f"{max(pauses):.2f}"] if pauses else ["", ""]
            cells += [str(len(pauses)), *figures]
        print(f"| {' | '.join(cells)} |", flush=True)


def with_latency_as_one(ratios: dict[str, float]) -> dict[str, float]:
    scripts = [ratio for name, ratio in ratios.items() if name.startswith("latency/")]
    mean = {"latency, geometric mean": statistics.geometric_mean(scripts)} if scripts else {}
    return mean | {name: ratio for name, ratio in ratios.items() if not name.startswith("latency/")}


def main() -> int | str:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--juliet", default="build/bin/juliet", type=os.path.abspath)
    parser.add_argument("--other", default="julia", help="the runtime to compare with")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--at-most", type=float, default=math.inf, help="fail if any ratio is above this")
    parser.add_argument("--chart", type=pathlib.Path, help="also draw the ratios in this SVG file")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    other = os.path.abspath(options.other) if os.sep in options.other else options.other
    ratios: dict[str, float] = {}
    for group in options.groups or GROUPS:
        print(f"\n### {group}\n")
        try:
            if group == "cold":
                measure_cold_calls(options.juliet, options.runs)
            elif group == "pauses":
                measure_pauses([options.juliet, other])
            else:
                ratios |= compare_group(group, [options.juliet, other], options.runs)
        except FileNotFoundError as error:
            sys.exit(f"cannot run {error.filename}; name the runtime to compare with in JULIA= or --other")
    if options.chart:
        options.chart.write_text(chart.draw(with_latency_as_one(ratios)))
    slower = sum(ratio > options.at_most for ratio in ratios.values())
    return f"{slower} ratios are above {options.at_most}" if slower else 0


if __name__ == "__main__":
    sys.exit(main())
