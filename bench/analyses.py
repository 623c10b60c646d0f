"""Each analysis beside the direct method, in one process."""

import json
import re

from bench.common import ROOT, Setup, output_of, print_table

JOBS = {
    "rma": "RMA statistics",
    "rma-managed": "the same through `getResult`",
    "ext-info": "ExtInfo",
    "census": "Census",
}


def run(setup: Setup) -> None:
    # The direct method's table has one C and one Fortran name for each MPI routine, and nothing else.
    routines = re.findall(r"^MPI_\w+", (ROOT / "rust-core/data/mpi/routines.model").read_text(), re.MULTILINE)
    table = setup.scratch / "table.txt"
    table.write_text("".join(f"{name}\n{name.lower()}_\n" for name in routines))

    rows = []
    for module in setup.modules:
        samples = max(5, min(301, 10_000_000 // module.stat().st_size))
        times = json.loads(output_of(setup.build / "bin" / "parlens-time-analyses", module, table, str(samples)))
        pairs = [(times[job], times[f"{job}-direct"]) for job in JOBS]
        cells = [f"{ours:,.0f} / {direct:,.0f} = **{direct / ours:.1f}x**" for ours, direct in pairs]
        rows.append([module.stem, f"{times['instructions']:,}", *cells])
    print_table(
        "Microseconds, Parlens / direct method (for the census, func-properties)",
        ["Module", "Instructions", *JOBS.values()],
        rows,
    )
