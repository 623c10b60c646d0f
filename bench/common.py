"""What the benchmarks share: their inputs, ways to measure, and the table that they print."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
HALO = ROOT / "examples" / "halo.c"
MAX_RUNS = 5


@dataclass(frozen=True)
class Compile:
    """One file's compile, without any -O, -c or -o."""

    words: tuple[str, ...]
    folder: Path

    @property
    def name(self) -> str:
        sources = [word for word in self.words[1:] if re.search(r"\.(c|cc|cpp|cxx|f|f90)$", word, re.IGNORECASE)]
        return Path(sources[-1]).name


@dataclass(frozen=True)
class Setup:
    build: Path
    scratch: Path
    modules: Sequence[Path]
    compiles: Sequence[Compile]
    options: str
    parcoach: Path | None
    clang: tuple[str, ...]

    @property
    def command(self) -> Path:
        return self.build / "bin" / "parlens"

    @property
    def plugin(self) -> Path:
        return self.build / "lib" / "libParlens.so"


def output_of(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True)


class Usage(NamedTuple):
    """The CPU time of a command with its children, and the memory of the largest."""

    seconds: float
    megabytes: float
    status: int


def usage_of(words: Sequence[str | Path], folder: Path) -> Usage:
    child = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, status)


def least_usage(words: Sequence[str | Path], folder: Path) -> Usage:
    """The best of up to five runs, which stop once they have taken a third of a second. A failure is an error."""
    runs = [usage_of(words, folder)]
    while len(runs) < MAX_RUNS and sum(run.seconds for run in runs) < 1 / 3:
        runs.append(usage_of(words, folder))
    if os.waitstatus_to_exitcode(runs[0].status) not in (0, 1):
        raise RuntimeError(f"failed: {shlex.join(map(str, words))}")
    return min(runs)


def read_compiles(path: Path) -> list[Compile]:
    return [Compile(tuple(shlex.split(line)), path.parent) for line in path.read_text().splitlines() if line.strip()]


def count_instructions(words: Sequence[str], folder: Path, environment: Mapping[str, str] | None = None) -> int:
    """The instructions that a command and its children execute. Unlike a time, this repeats to within 0.01%."""
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    settings = [f"{name}={value}" for name, value in (environment or {}).items()]
    command = ["env", *settings, *valgrind, "--trace-children=yes", *words]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stderr
    return sum(int(count.replace(",", "")) for count in re.findall(r"I\s+refs:\s+([\d,]+)", log))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
