"""`parlens check` beside each application's -O2 build, and beside clang-tidy's MPI checks."""

import json
import os
import subprocess
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from bench.common import Setup, print_table

TIDY = ["clang-tidy", "--quiet", "--checks=-*,mpi-*,clang-analyzer-optin.mpi.MPI-Checker"]


def usage_of(words: Sequence[str | Path], folder: Path) -> tuple[float, float]:
    """The CPU seconds of a command with its children, and the megabytes of the largest."""
    child = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def run(setup: Setup) -> None:
    check: list[str | Path] = [setup.build / "bin" / "parlens", "check"]
    rows = []
    for position, (folder, group) in enumerate(groupby(setup.compiles, lambda job: job.folder)):
        jobs, scratch = list(group), setup.scratch / f"checks-{position}"
        scratch.mkdir()
        build = sum(usage_of([*job.words, "-O2", "-c", "-o", os.devnull], folder)[0] for job in jobs)
        for index, job in enumerate(jobs):
            usage_of([*job.words, "-g", "-c", "-emit-llvm", "-o", scratch / f"{index}.bc"], folder)
        seconds, megabytes = usage_of([*check, scratch], folder)
        row = [folder.name, f"{build:.1f}", f"{seconds:.2f} = **{seconds / build:.1%}**", f"{megabytes:.0f}", "", ""]
        if not any(job.words[0].startswith("flang") for job in jobs):
            database = scratch / "compile_commands.json"
            entries = [{"directory": str(folder), "arguments": job.words, "file": job.words[-1]} for job in jobs]
            database.write_text(json.dumps(entries))
            ours = usage_of([*check, database], folder)[0]
            tidy = sum(usage_of([*TIDY, "-p", scratch, job.words[-1]], folder)[0] for job in jobs)
            row[4:] = [f"{ours:.1f}", f"{tidy:.1f} = **{tidy / ours:.1f}x**"]
        rows.append(row)
    header = ["Application", "-O2 build", "From bitcode", "MB", "From source", "clang-tidy"]
    print_table("CPU seconds of `parlens check`", header, rows)
