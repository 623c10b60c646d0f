"""Checks each snippet of a file twice: with the first argument of each `EITHER`, and with the second.

A snippet starts with `== RULE: what it shows`, and is the middle of `main`. The first run must give no warning, and the
second one of that rule.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROGRAM = """#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#define W MPI_COMM_WORLD
#define I MPI_STATUS_IGNORE
#define EITHER(good, bad) {choice}
int omp_get_thread_num(void);
void unknown(void);
int my_rank;
static int is_root(void) {{ if (my_rank == 0) return 1; return 0; }}
int main(int argc, char **argv) {{
  int rank, size, level, a[8] = {{0}}, b[32] = {{0}}, *base;
  MPI_Request r; MPI_Comm c; MPI_Win w; MPI_Status s;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(W, &rank); MPI_Comm_size(W, &size);
  my_rank = rank;
{body}
  MPI_Finalize();
  return 0;
}}
"""

FORTRAN_PROGRAM = """#define W MPI_COMM_WORLD
#define EITHER(good, bad) {choice}
program snippet
  use mpi
  integer :: e, rank, ranks, r, c, pair(2), requests(2), status(MPI_STATUS_SIZE)
  integer, allocatable :: a(:), b(:)
  real(8), allocatable :: grid(:, :)
  call mpi_init(e)
  call mpi_comm_rank(W, rank, e)
  call mpi_comm_size(W, ranks, e)
{body}
  call mpi_finalize(e)
end
"""

snippets, folder, flags = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
folder.mkdir(exist_ok=True, parents=True)
program, suffix = (FORTRAN_PROGRAM, "F90") if snippets.stem == "fortran" else (PROGRAM, "c")


def faults(numbered):
    number, (title, body) = numbered
    found = []
    for choice, expected in (("good", set()), ("bad", {title.split(":")[0]})):
        source = folder / f"{number}-{choice}.{suffix}"
        source.write_text(program.format(choice=choice, body=body))
        command = ["parlens", "check", "--format", "json", source, "--", "-fopenmp", *flags]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        warnings = [it for it in json.loads(run.stdout)["findings"] if it["level"] == "warning"]
        if {it["rule"] for it in warnings} != expected or run.returncode == 2:
            found.append(f"{title} ({source}): {[it['message'] for it in warnings]} {run.stderr}")
    return found


cases = [text.split("\n", 1) for text in snippets.read_text().split("\n== ")[1:]]
failures = [fault for found in ThreadPoolExecutor(2).map(faults, enumerate(cases)) for fault in found]
sys.exit("\n".join(failures) if failures or not cases else 0)
