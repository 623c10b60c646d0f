"""Each interface beside its floor: the same tool without the plugin, reading the IR, or running the front end."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from bench.common import Compile, Setup, least_usage, print_table

Command = Sequence[str | Path]
ANALYSES = ["rma-statistics", "mpi-usage", "ext-info", "instr-types"]
FORMATS = {"report": ["text", "json", "csv", "html"], "check": ["text", "json", "sarif"]}
OPENMP_FORMATS = ["text", "json", "csv", "yaml", "summary"]


def run(setup: Setup) -> None:
    applications = [list(group) for _, group in groupby(setup.compiles, lambda job: job.folder)]
    columns = [dict(measure(setup, jobs, setup.scratch / f"faces-{at}")) for at, jobs in enumerate(applications)]
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    header = ["Interface", *(jobs[0].name if len(jobs) == 1 else jobs[0].folder.name for jobs in applications)]
    print_table("CPU milliseconds, and their ratio to the floor above", header, rows)


def measure(setup: Setup, jobs: list[Compile], scratch: Path) -> Iterator[tuple[str, str]]:
    folder, database, linked = jobs[0].folder, scratch / "compile_commands.json", scratch / "linked.bc"
    scratch.mkdir()
    files = [scratch / f"{index}.bc" for index in range(len(jobs))]
    compiles: list[Command] = [
        [*job.words, "-g", "-c", "-emit-llvm", "-o", file] for job, file in zip(jobs, files, strict=True)
    ]
    entries = [{"directory": str(folder), "arguments": job.words, "file": job.words[-1]} for job in jobs]
    database.write_text(json.dumps(entries))

    def group(floor: tuple[str, list[Command]], others: dict[str, list[Command]]) -> Iterator[tuple[str, str]]:
        base = sum(least_usage(command, folder).seconds for command in floor[1])
        yield f"*Floor: {floor[0]}*", f"*{base * 1000:,.0f}*"
        for name, commands in others.items():
            seconds = sum(least_usage(command, folder).seconds for command in commands)
            yield name, f"{seconds * 1000:,.0f} = {seconds / base:.2f}x"

    from_source: dict[str, list[Command]] = {
        "clang or flang with the plugin": [[*it[:-1], os.devnull, f"-fpass-plugin={setup.plugin}"] for it in compiles],
        "`report` from source": [[setup.command, "report", database]],
        "`check` from source": [[setup.command, "check", database]],
        **{f"`omp`, {it}": [[setup.command, "omp", "--format", it, database]] for it in OPENMP_FORMATS},
    }
    yield from group(("the front end", compiles), from_source)

    # Of several programs in one build, the first definition of each name is kept.
    subprocess.run(["llvm-link", files[0], *(f"--override={it}" for it in files[1:]), "-o", linked], check=True)
    opt: Command = ["opt", "-disable-output", linked]
    with_plugin: Command = [*opt, f"-load-pass-plugin={setup.plugin}"]
    example = f"-load-pass-plugin={setup.build / 'lib' / 'libParlensExample.so'}"
    from_ir: dict[str, list[Command]] = {
        **{f"opt, `print<{it}>`": [[*with_plugin, f"-passes=print<{it}>"]] for it in ANALYSES},
        "opt, `parlens`": [[*with_plugin, "-passes=parlens"]],
        "opt, `parlens<format=json>`": [[*with_plugin, "-passes=parlens<format=json>"]],
        "opt, the C++ headers": [[*with_plugin, example, "-passes=parlens-example"]],
        **{
            f"`{name}`, {it}": [[setup.command, name, "--format", it, linked]]
            for name, formats in FORMATS.items()
            for it in formats
        },
        "`report --no-check`": [
            [setup.command, "report", "--no-check", "--format=json", "-o", scratch / "r.json", linked]
        ],
        "`diff`": [[setup.command, "diff", scratch / "r.json", scratch / "r.json"]],
        "`explain`": [[setup.command, "explain", "MPI_Send"]],
    }
    yield from group(("opt reading the linked IR", [opt]), from_ir)
