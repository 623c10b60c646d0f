"""drive_page.py PAGE.html: filters and sorts a report's call sites in headless Chromium, and fails if that is wrong."""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    browser = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    driver = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    page = Path(sys.argv[1]).read_text(encoding="utf-8").replace("</body>", f"<script>{driver}</script></body>")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, "page.html")
        copy.write_text(page, encoding="utf-8")
        # Chromium refuses to start its sandbox as root.
        sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [browser, *FLAGS, *sandbox, f"--user-data-dir={folder}/profile", "--dump-dom", copy.as_uri()]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=120)
    found = re.search(r'<pre id="verdict">(.*?)</pre>', run.stdout, re.DOTALL)
    if not found:
        sys.exit(f"the page gave no verdict\n{run.stderr}")
    verdict = html.unescape(found[1])
    print(verdict)
    sys.exit(0 if verdict.startswith("PASS") else 1)


if __name__ == "__main__":
    main()
