"""Runs each command of the `sh` and `console` blocks of Markdown files, in the working directory.

A command must succeed, unless its output is shown. That must then match, up to a line of `...`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

library, include, readme, docs = sys.argv[1:]
environment = {**os.environ, "LD_LIBRARY_PATH": library, "CPATH": include.removeprefix("-I")}


def examples(page):
    for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        entries = re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
        for entry in entries if kind == "console" else block.replace("\\\n", "").splitlines():
            command, _, shown = entry.partition("\n")
            # These two run the tests themselves, or build.
            if not command.startswith("scripts/"):
                yield command, shown


def fault(command, shown):
    run = subprocess.run(
        ["bash", "-c", command], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    start, dots, _ = shown.partition("...\n")
    is_shown = run.stdout.startswith(start) if dots else run.stdout == shown
    return None if (is_shown if shown else run.returncode == 0) else f"$ {command}\n{run.stdout}"


found = [example for page in [Path(readme), *sorted(Path(docs).glob("*.md"))] for example in examples(page)]
faults = [text for example in found if (text := fault(*example))]
print(len(found), "examples")
sys.exit("\n".join(faults) if faults or not found else 0)
