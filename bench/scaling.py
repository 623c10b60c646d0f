"""How time and memory grow when one dimension of a program is ten times as large."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.common import Setup, least_usage, print_table

ROUNDS = 3
HEAD = "#include <mpi.h>\n#define W MPI_COMM_WORLD\n"
SEND = "MPI_Isend(a + {0} % 9, 1, MPI_INT, n, {0} % 99, W, &r); MPI_Wait(&r, MPI_STATUS_IGNORE);"


def main_of(body: str) -> str:
    start = "int main(int n, char **v) { int a[16] = {0}; MPI_Request r; MPI_Init(&n, &v); MPI_Comm_rank(W, &n);"
    return f"{start}\n{body}\nMPI_Finalize(); }}\n"


def function(index: int, rest: str = "") -> str:
    return f"void f{index}(int *a, int n) {{ MPI_Request r; if (a[0] > {index}) {{ {SEND.format(index)} }} {rest} }}\n"


def functions(size: int) -> list[str]:
    return ["".join(map(function, range(size))) + main_of("".join(f"f{it}(a, n);\n" for it in range(size)))]


def blocks(size: int) -> list[str]:
    step = "if (a[{0} % 9] > n) a[1] += {0}; else for (int i = 0; i < n; i++) a[2] += i;\n"
    return [main_of("".join(step.format(it) + ("MPI_Barrier(W);" if it % 50 == 0 else "") for it in range(size)))]


def depth(size: int) -> list[str]:
    chain = "".join(function(it, f"f{it - 1}(a, n);" if it else "MPI_Barrier(W);") for it in range(size))
    return [chain + main_of(f"f{size - 1}(a, n);")]


def sites(size: int) -> list[str]:
    return [main_of("\n".join(SEND.format(it) + " if (n == 0) MPI_Barrier(W);" * (it % 10 == 0) for it in range(size)))]


def files(size: int) -> list[str]:
    calls = "".join(f"void f{it}(int *, int); f{it}(a, n);\n" for it in range(size))
    return [*map(function, range(size)), main_of(calls)]


DIMENSIONS: list[tuple[str, Callable[[int], list[str]], int]] = [
    ("Functions", functions, 1000),
    ("Blocks in one function", blocks, 1000),
    ("Call depth", depth, 1000),
    ("Call sites", sites, 1000),
    ("Files", files, 50),
]


def compile_into(folder: Path, sources: list[str], clang: tuple[str, ...]) -> None:
    folder.mkdir()
    for index, source in enumerate(sources):
        command = [*clang, "-g", "-w", "-c", "-emit-llvm", "-xc", "-", "-o", str(folder / f"{index}.bc")]
        subprocess.run(command, input=HEAD + source, text=True, check=True)


def run(setup: Setup) -> None:
    rows = []
    for name, generate, size in DIMENSIONS:
        folders = [setup.scratch / f"{generate.__name__}-{factor}" for factor in (1, 10)]
        for folder, factor in zip(folders, (1, 10), strict=True):
            compile_into(folder, generate(size * factor), setup.clang)
        floor: list[str | Path] = ["opt", "-disable-output", "0.bc"]
        commands: list[list[str | Path]] = [
            [setup.command, "report", "--format", "html", "."],
            [*floor, f"-load-pass-plugin={setup.plugin}", "-passes=parlens<format=json>"],
            floor,
        ]
        row = [f"{name}: {size:,}", "", "", ""]
        for column, command in enumerate(commands[:1] if generate is files else commands, start=1):
            small, large = (min(least_usage(command, folder) for _ in range(ROUNDS)) for folder in folders)
            growth = f"**{large.seconds / small.seconds:.1f}x**, {large.megabytes / small.megabytes:.1f}x"
            row[column] = f"{small.seconds:.2f} to {large.seconds:.2f} s = {growth}"
        rows.append(row)
    header = ["From", "`parlens report`", "Plugin in opt", "opt alone"]
    print_table("CPU time and memory at ten times the size", header, rows)
