"""How many of a program's external functions are known, and from where."""

import json
import subprocess
from collections import Counter

from bench.common import Setup, print_table

SOURCES = ["table", "attributes", "signature", "unknown"]


def run(setup: Setup) -> None:
    rows = []
    for module in setup.modules:
        opt = ["opt", f"-load-pass-plugin={setup.plugin}", "-passes=parlens<format=json>", "-disable-output"]
        report = json.loads(subprocess.run([*opt, module], capture_output=True, check=True).stderr)
        counts = Counter(external["source"] for external in report["externals"].values())
        known = f"**{1 - counts['unknown'] / max(1, counts.total()):.1%}**"
        names = ", ".join(report["unknown_externals"][:5])
        rows.append([module.stem, *(str(counts[source]) for source in SOURCES), known, names])
    print_table("External functions by source", ["Module", *SOURCES, "Known", "Most-called unknown"], rows)
