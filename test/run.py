#!/usr/bin/env python3
"""Run GoogleTest programs and Julia cases, and end with one line that counts both.

A case is NAME.jl, with the standard output that it must give in NAME.out and, optionally, its standard input in
NAME.in. It runs in an empty folder. Files and folders that start with "_" only support cases. Leading comments may say:

    # flags: -t 2          options before the file name
    # args: a "b c"        arguments after it
    # env: NAME=value      a variable
    # exit: 1              the exit status, if not 0
    # stderr: some text    text that standard error must contain

With the flag --output-exe or --output-wasm, a case is built in that form and the result is run.
"{dir}" in them stands for the case's folder. A script NAME.sh is run with the program's path, and must exit with 0.
"""

import argparse
import concurrent.futures
import dataclasses
import difflib
import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator

Outcome = tuple[int, list[str]]  # how many checks passed, and a report for each that failed


@dataclasses.dataclass
class Job:
    path: pathlib.Path
    juliet: str
    flags: list[str]
    timeout: float

    def execute(self, command: list[str], env: dict[str, str], stdin: bytes) -> subprocess.CompletedProcess[bytes]:
        with tempfile.TemporaryDirectory() as folder:
            return subprocess.run(command, cwd=folder, env=env, input=stdin, capture_output=True, timeout=self.timeout)

    def directive(self, key: str) -> list[str]:
        header = re.match(r"(#.*\n)*", self.path.read_text(errors="replace"))
        return re.findall(rf"^# {key}: (.*?)\r?$", header[0] if header else "", re.MULTILINE)

    def words(self, key: str) -> list[str]:
        return [w.replace("{dir}", str(self.path.parent)) for text in self.directive(key) for w in shlex.split(text)]

    def run_case(self) -> subprocess.CompletedProcess[bytes]:
        env = {k: v for k, v in os.environ.items() if k not in ("JULIA_NUM_THREADS", "JULIA_THREADS")}
        env.update(word.split("=", 1) for word in self.words("env"))
        source = self.path.with_suffix(".in")
        stdin = source.read_bytes() if source.exists() else b""
        start = [self.juliet, "--startup-file=no", *self.flags]
        if self.flags not in (["--output-exe"], ["--output-wasm"]):
            return self.execute([*start, *self.words("flags"), str(self.path), *self.words("args")], env, stdin)
        with tempfile.TemporaryDirectory() as folder:
            built = self.execute([*start, f"{folder}/app", str(self.path)], env, b"")
            command = [f"{folder}/app"] if self.flags == ["--output-exe"] else ["node", f"{folder}/app.mjs"]
            return built if built.returncode else self.execute([*command, *self.words("args")], env, stdin)

    def case_fault(self) -> str | None:
        result = self.run_case()
        errors = result.stderr.decode(errors="replace")
        if result.returncode != int((self.directive("exit") or ["0"])[0]):
            return f"exit status {result.returncode}\n{errors[:2000]}"
        for text in self.directive("stderr"):
            if text not in errors:
                return f"standard error lacks {text!r}\n{errors[:2000]}"
        expected = self.path.with_suffix(".out").read_bytes()
        if result.stdout == expected:
            return None
        sides = [text.decode(errors="replace").splitlines() for text in (expected, result.stdout)]
        return "output differs\n" + "\n".join(list(difflib.unified_diff(*sides, lineterm="", n=1))[2:30])

    def run_program(self) -> Outcome:
        is_script = self.path.suffix == ".sh"
        command = ["bash", str(self.path), self.juliet] if is_script else [str(self.path)]
        result = self.execute(command, dict(os.environ), b"")
        text = (result.stdout + result.stderr).decode(errors="replace")
        passed = int(result.returncode == 0) if is_script else text.count("[       OK ]")
        details = "\n".join(line for line in text.splitlines() if not re.match(r"\[( RUN| +OK|-+)", line))
        return passed, [f"exit status {result.returncode}\n{details[-4000:]}"] if result.returncode else []

    def run(self) -> Outcome:
        try:
            if self.path.suffix != ".jl":
                return self.run_program()
            fault = self.case_fault()
        except subprocess.TimeoutExpired:
            fault = f"no answer in {self.timeout:g} s"
        return (0, [fault]) if fault else (1, [])


def files_under(root: pathlib.Path) -> list[pathlib.Path]:
    if not root.is_dir():
        return [root]
    return [path for path in sorted(root.rglob("*")) if path.suffix in (".jl", ".sh")
            and not any(part.startswith("_") for part in path.relative_to(root).parts)]


def jobs(arguments: list[str], juliet: str, timeout: float) -> Iterator[Job]:
    flags: list[str] = []
    for argument in arguments:
        if argument.startswith("with:"):
            flags = shlex.split(argument.removeprefix("with:"))
        else:
            yield from (Job(path.resolve(), juliet, flags, timeout) for path in files_under(pathlib.Path(argument)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tests", nargs="+", help="programs, cases and folders; with:FLAGS applies to those after it")
    parser.add_argument("--juliet", default="build/bin/juliet")
    parser.add_argument("--timeout", type=float, default=300)
    options = parser.parse_args()
    work = list(jobs(options.tests, os.path.abspath(options.juliet), options.timeout))
    passed = failed = 0
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for job, (count, faults) in zip(work, pool.map(Job.run, work)):
            passed += count
            failed += len(faults)
            for fault in faults:
                print(f"FAIL {os.path.relpath(job.path)} {shlex.join(job.flags)}: {fault}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
