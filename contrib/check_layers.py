#!/usr/bin/env python3
"""Check that each folder of src/ includes only itself and the folders before it."""

import pathlib
import re
import sys
from collections.abc import Iterator

LAYERS = ["support", "gc", "runtime", "threading", "ir", "frontend", "interpreter", "inference", "optimizer",
          "codegen", "jitlayers", "profiling", "image", "wasm", "api", "cli"]
INCLUDE = re.compile(r'#include "(\w+)/')


def faults(root: pathlib.Path) -> Iterator[str]:
    for path in sorted(p for p in root.rglob("*") if p.suffix in (".cpp", ".h")):
        layer = path.relative_to(root).parts[0]
        if layer not in LAYERS:
            yield f"{path}: {layer} is not a layer"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if (match := INCLUDE.match(line)) and match[1] not in LAYERS[:LAYERS.index(layer) + 1]:
                yield f"{path}:{number}: {layer} may not include {match[1]}"


if __name__ == "__main__":
    found = list(faults(pathlib.Path(__file__).resolve().parent.parent / "src"))
    sys.exit("\n".join(found) if found else 0)
