"""The ways to run programs, many to a process."""

import dataclasses
import os
import pathlib
import random
import re
import shlex
import shutil
import subprocess
import tempfile

import marks

PRELUDE = pathlib.Path(__file__).with_name("prelude.jl").read_text()
NEVER = 10**12
NAMES = ["baseline", "profiled", "llvm", "replacement", "reference"]


class NothingRan(Exception):
    pass


def script(programs: list[str], seconds: int, first: int = 0) -> str:
    runs = (f"run_program({i}, {seconds}, quote\n{text}end)\n" for i, text in enumerate(programs, first))
    return PRELUDE + "".join(runs)


@dataclasses.dataclass
class Mode:
    name: str
    command: list[str]
    variables: dict[str, str] = dataclasses.field(default_factory=dict)
    stride: int = 1  # it takes one program in so many
    seconds: int = 60  # of processor time for one program

    def __str__(self) -> str:
        return shlex.join([*(f"{name}={value}" for name, value in self.variables.items()), *self.command])

    def run(self, programs: list[str]) -> list[str]:
        """What each program prints. After one that ends the process, a new process takes the rest."""
        outputs: list[str] = []
        while len(outputs) < len(programs):
            with tempfile.NamedTemporaryFile("w", suffix=".jl") as file:
                file.write(script([marks.plain(each) for each in programs[len(outputs):]], self.seconds))
                file.flush()
                result = subprocess.run([*self.command, "--startup-file=no", file.name], env=os.environ | self.variables,
                                        stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
            printed = re.split(r"^program \d+\n", result.stdout, flags=re.MULTILINE)[1:]
            if not printed:
                raise NothingRan(f"{self} ran no program:\n{result.stderr}")
            if result.returncode != 0:
                printed[-1] += f"crashed with status {result.returncode}\n{result.stderr[-600:]}"
            outputs += printed
        return outputs


def interpreter(juliet: str) -> Mode:
    return Mode("interpret", [juliet, "--tier=interpret"])


def is_reference(command: str) -> bool:
    """Whether `command` runs a Julia of the version that Juliet follows."""
    if not shutil.which(command):
        return False
    return " 1.12." in subprocess.run([command, "--version"], capture_output=True, text=True).stdout


def compared(juliet: str, reference: str | None, seed: int, stride: int) -> list[Mode]:
    """The modes that must agree with the interpreter. `seed` varies when frames are replaced and garbage collected."""
    choose = random.Random(seed)
    stress = f"--gc-stress={choose.randint(50_000, 100_000)}"
    early, late = choose.choice([1, 2, 3]), choose.choice([4, 6, 11])
    modes = [Mode("baseline", [juliet, "--tier=baseline"], {"JULIET_DUMP": "verify"}),
             Mode("profiled", [juliet, stress], {"JULIET_DUMP": "verify", "JULIET_HURRY": f"{late},{NEVER}"}),
             Mode("llvm", [juliet, "--tier=llvm"]),
             Mode("replacement", [juliet], {"JULIET_HURRY": f"{early},{choose.choice([3, 4, 7])}"}, stride)]
    return modes + ([Mode("reference", [reference, "--compile=min", "-O0"], {}, stride)] if reference else [])
