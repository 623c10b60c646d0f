"""Check each program of a folder as it stands and with -DBUG. A line marked HERE must be in a finding or its notes."""

import json
import subprocess
import sys
from pathlib import Path


def warnings(source, flags):
    output = subprocess.run(["parlens", "check", "--format", "json", source, "--", *flags], capture_output=True)
    assert output.returncode in (0, 1), output.stderr
    return [finding for finding in json.loads(output.stdout)["findings"] if finding["level"] == "warning"]


sources = sorted(Path(sys.argv[1]).iterdir())
assert sources
for source in sources:
    marked = {number for number, line in enumerate(source.read_text().splitlines(), 1) if "HERE" in line}
    assert not (alarms := warnings(source, sys.argv[2:])), (source.name, alarms)
    lines = {place["line"] for it in warnings(source, [*sys.argv[2:], "-DBUG"]) for place in [it, *it["notes"]]}
    assert lines & marked, (source.name, lines)
