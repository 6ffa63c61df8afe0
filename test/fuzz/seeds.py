#!/usr/bin/env python3
"""Cut the Julia programs of the tests into paragraphs, as first inputs for a fuzzer.

`seeds.py FOLDER` fills FOLDER, and writes the words and operators of the language to FOLDER.dict.
"""

import hashlib
import pathlib
import re
import sys

LONGEST_SEED = 600
WORDS = """baremodule begin break catch const continue do else elseif end export for function global if import let local
macro module quote return struct try finally using while mutable abstract primitive type where outer public new ccall
in isa nothing _ ... :: <: >: -> => && || .&& .= .+ += ;; $( :( var" @goto @label @inbounds @simd @generated @isdefined
@nospecialize @preserve @locals @view @. @assert @inline @hygienic @escaped @cfunction"""


def main() -> None:
    folder = pathlib.Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    tests = pathlib.Path(__file__).resolve().parent.parent
    programs = [path for name in ("cases/language", "cases/lowering", "conformance/core", "conformance/errors",
                                  "conformance/language") for path in (tests / name).rglob("*.jl")]
    seeds = [part for path in programs for part in re.split(rb"\n\n(?=\S)", path.read_bytes())]
    for name in ("parser_test.cpp", "lowering_test.cpp"):
        seeds += re.findall(rb'"([^"\\\n]{4,})"', (tests / "unit" / name).read_bytes())
    for seed in seeds:
        code = re.sub(rb"(?m)^#.*\n", b"", seed)
        if len(code) <= LONGEST_SEED:
            (folder / hashlib.sha1(code).hexdigest()).write_bytes(code)
    escaped = (word.replace('"', '\\"') for word in WORDS.split())
    folder.with_suffix(".dict").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main()
