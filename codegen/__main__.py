"""Write the generated tables, or check that the committed ones are current."""

import argparse
import importlib
import sys
from pathlib import Path

# Each is a module of this package with `generate() -> dict[str, str]`: text by path under DATA.
GENERATORS = [
    "mpi_routines",
    "mpi_cxx",
    "mpi_constants",
    "mpi_fortran",
    "blas",
    "lapack",
    "gsl",
    "cxx_library",
    "cxx_library_llvm",
    "flang_runtime",
    "openmp_directives",
]
DATA = Path(__file__).resolve().parent.parent / "rust-core" / "data"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/codegen", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if a table is stale")
    parser.add_argument("generators", nargs="*", metavar="GENERATOR", help=f"any of {', '.join(GENERATORS)}")
    args = parser.parse_args()
    if unknown := sorted(set(args.generators) - set(GENERATORS)):
        parser.error(f"no generator is named {', '.join(unknown)}")

    stale = []
    for generator in args.generators or GENERATORS:
        for name, text in importlib.import_module(f"codegen.{generator}").generate().items():
            path = DATA / name
            if path.is_file() and path.read_text() == text:
                continue
            stale.append(name)
            if not args.check:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
    for name in stale:
        print(f"{name} is stale: run scripts/codegen" if args.check else f"wrote {name}")
    return int(args.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
