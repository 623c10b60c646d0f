"""Makes C programs of any size, so that the benchmarks run with no outside input."""

import random
from pathlib import Path

# Real programs keep their MPI calls in a few functions.
MPI_SHARE = 0.02


def write_program(path: Path, functions: int, seed: int = 1) -> Path:
    chance = random.Random(seed)
    lines = ["#include <math.h>", "#include <mpi.h>", "#include <stdio.h>"]
    for index in range(functions):
        lines.append(f"double f{index}(double *a, int n, MPI_Win w) {{ double s = 0;")
        for _ in range(chance.randint(1, 6)):
            step = chance.choice(["s += a[i] * a[n - i];", "a[i] = sqrt(s + i);", 'if (a[i] < 0) printf("%d", i);'])
            lines.append(f"  for (int i = 0; i < n; i++) {{ {step} }}")
        if index and chance.random() < 0.8:
            lines.append(f"  s += f{chance.randrange(index)}(a, n / 2, w);")
        if chance.random() < MPI_SHARE:
            lines.append(
                "  MPI_Win_fence(0, w); MPI_Put(a, n, MPI_DOUBLE, 0, 0, n, MPI_DOUBLE, w); MPI_Win_fence(0, w);"
            )
        lines.append("  return s; }")
    path.write_text("\n".join(lines) + "\n")
    return path
