#!/usr/bin/env python3
"""Time the kernels as executables and as WebAssembly in Node.js, and print a Markdown table of the ratios to the JIT.

Each kernel's last lines, which warm it up and time it, become its `@main`. The executables are built for this
machine's processor. The three forms take turns, and each figure is the best of the runs.
"""

import argparse
import math
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile

from run import HERE, run

FIRST_LINE_OF_MAIN = "const SIZE ="
CHECKSUM_TOLERANCE = 1e-6


def wrapped_in_main(kernel: pathlib.Path) -> str:
    definitions, _, rest = kernel.read_text().partition(FIRST_LINE_OF_MAIN)
    return f"{definitions}function (@main)(args)\nSIZE ={rest}return 0\nend\n"


# `@simd` sums depend on the width of the vectors.
def agree(first: bytes, second: bytes) -> bool:
    words = [text.translate(None, b"(),").split() for text in (first, second)]
    try:
        return all(a == b or math.isclose(float(a), float(b), rel_tol=CHECKSUM_TOLERANCE)
                   for a, b in zip(*words, strict=True))
    except ValueError:
        return False


def measure(kernel: pathlib.Path, juliet: str, folder: pathlib.Path, runs: int) -> tuple[float, float]:
    source = folder / kernel.name
    source.write_text(wrapped_in_main(kernel))
    subprocess.run([juliet, "-C", "native", "--output-exe", source.with_suffix(""), source], check=True)
    subprocess.run([juliet, "--output-wasm", source.with_suffix(".wasm"), source], check=True)
    commands = [[juliet, "--startup-file=no", str(kernel)], [str(source.with_suffix(""))],
                ["node", str(source.with_suffix(".mjs"))]]
    rounds = [[run(command) for command in commands] for _ in range(runs)]
    if not all(agree(samples[0].output, sample.output) for samples in rounds for sample in samples):
        sys.exit(f"{kernel.stem}: the three forms print different things")
    jit, exe, wasm = (min(sample.seconds for sample in form) for form in zip(*rounds))
    print(f"| {kernel.stem} | {jit:.4f} | {exe / jit:.2f} | {wasm / jit:.2f} |", flush=True)
    return exe / jit, wasm / jit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help="by default, all")
    parser.add_argument("--juliet", default="build/bin/juliet", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    kernels = {path.stem: path for path in sorted((HERE / "kernels").glob("*.jl"))}
    if unknown := set(options.kernels) - set(kernels):
        parser.error(f"no such kernel: {', '.join(unknown)}")
    print("| kernel | JIT, s | executable | WebAssembly |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        ratios = [measure(kernels[name], options.juliet, pathlib.Path(folder), options.runs)
                  for name in options.kernels or kernels]
    exe, wasm = (statistics.geometric_mean(form) for form in zip(*ratios))
    print(f"| **geometric mean** | | **{exe:.2f}** | **{wasm:.2f}** |")


if __name__ == "__main__":
    main()
