"""`parlens check` beside PARCOACH's collective and one-sided checks, on the same bitcode from LLVM 15."""

import subprocess
from itertools import groupby
from pathlib import Path

from bench.common import Setup, print_table, usage_of

TIMEOUT = ["timeout", "20"]


def run(setup: Setup) -> None:
    if setup.parcoach is None:
        return
    rows, sums = [], [0.0, 0.0]
    for position, (folder, group) in enumerate(groupby(setup.compiles, lambda job: job.folder)):
        jobs = [job for job in group if job.words[0].startswith("clang")]
        files = [setup.scratch / f"parcoach-{position}-{index}.bc" for index in range(len(jobs))]
        for job, file in zip(jobs, files, strict=True):
            compiler = "clang++-15" if "++" in job.words[0] else "clang-15"
            subprocess.run(
                [compiler, *job.words[1:], "-w", "-g", "-c", "-emit-llvm", "-o", file], cwd=folder, check=True
            )
        for name, program in programs(folder.name, [job.name for job in jobs], files):
            linked = setup.scratch / "linked.bc"
            subprocess.run(["llvm-link-15", *program, "-o", linked], check=True)
            peer = [
                usage_of([*TIMEOUT, setup.parcoach, f"--check={kind}", "--disable-output", linked], setup.scratch)
                for kind in ("mpi", "rma")
            ]
            ours = usage_of([setup.command, "check", linked], setup.scratch).seconds
            theirs = sum(usage.seconds for usage in peer)
            if any(usage.status != 0 for usage in peer):
                rows.append([name, f"{ours:.3f}", "did not finish"])
                continue
            sums = [sums[0] + ours, sums[1] + theirs]
            rows.append([name, f"{ours:.3f}", f"{theirs:.3f} = **{theirs / ours:.1f}x**"])
    rows.append(["All that it finished", f"{sums[0]:.3f}", f"{sums[1]:.3f} = **{sums[1] / (sums[0] or 1):.1f}x**"])
    print_table("CPU seconds", ["Program", "Parlens", "PARCOACH"], rows)


def programs(application: str, names: list[str], files: list[Path]) -> list[tuple[str, list[Path]]]:
    """Each file with a `main`, and all that have none."""
    mains = [file for file in files if b" T main\n" in subprocess.check_output(["llvm-nm-15", file])]
    rest = [file for file in files if file not in mains]
    return [(f"{application}, {names[files.index(main)]}", [main, *rest]) for main in mains]
