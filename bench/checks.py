"""`parlens check` beside each application's -O2 build, and beside clang-tidy's MPI checks."""

import json
import os
from itertools import groupby
from pathlib import Path

from bench.common import Setup, print_table, usage_of

TIDY = ["clang-tidy", "--quiet", "--checks=-*,mpi-*,clang-analyzer-optin.mpi.MPI-Checker"]


def run(setup: Setup) -> None:
    check: list[str | Path] = [setup.command, "check"]
    rows = []
    for position, (folder, group) in enumerate(groupby(setup.compiles, lambda job: job.folder)):
        jobs, scratch = list(group), setup.scratch / f"checks-{position}"
        scratch.mkdir()
        build = sum(usage_of([*job.words, "-O2", "-c", "-o", os.devnull], folder).seconds for job in jobs)
        for index, job in enumerate(jobs):
            usage_of([*job.words, "-g", "-c", "-emit-llvm", "-o", scratch / f"{index}.bc"], folder)
        seconds, megabytes, _ = usage_of([*check, scratch], folder)
        row = [folder.name, f"{build:.1f}", f"{seconds:.2f} = **{seconds / build:.1%}**", f"{megabytes:.0f}", "", ""]
        if not any(job.words[0].startswith("flang") for job in jobs):
            database = scratch / "compile_commands.json"
            entries = [{"directory": str(folder), "arguments": job.words, "file": job.words[-1]} for job in jobs]
            database.write_text(json.dumps(entries))
            ours = usage_of([*check, database], folder).seconds
            tidy = sum(usage_of([*TIDY, "-p", scratch, job.words[-1]], folder).seconds for job in jobs)
            row[4:] = [f"{ours:.1f}", f"{tidy:.1f} = **{tidy / ours:.1f}x**"]
        rows.append(row)
    header = ["Application", "-O2 build", "From bitcode", "MB", "From source", "clang-tidy"]
    print_table("CPU seconds of `parlens check`", header, rows)
