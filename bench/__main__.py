"""Time Parlens beside its peers, and print Markdown tables."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from bench import analyses, checks, coverage, interfaces, overhead, parcoach, scaling, synthetic
from bench.common import HALO, Compile, Setup, output_of, read_compiles

BENCHMARKS = {
    "analyses": analyses.run,
    "checks": checks.run,
    "coverage": coverage.run,
    "interfaces": interfaces.run,
    "overhead": overhead.run,
    "scaling": scaling.run,
    "parcoach": parcoach.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=BENCHMARKS, action="append", help="run this benchmark alone")
    parser.add_argument("--modules", type=Path, nargs="+", metavar="FILE", help="bitcode to analyse")
    parser.add_argument(
        "--compiles",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="files with a compile command on each line, with its source last and no -O, -c or -o; "
        "each runs in its file's folder",
    )
    parser.add_argument("--options", default="", help="the plugin's options in those compiles")
    parser.add_argument(
        "--parcoach", type=Path, metavar="FILE", help="that peer's program; it needs clang-15 and llvm-15"
    )
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        clang = ("clang", *output_of("pkg-config", "--cflags-only-I", "mpich").split())
        small, large = (synthetic.write_program(scratch / f"generated-{size}.c", size) for size in (50, 2500))
        compiles = [job for path in args.compiles or [] for job in read_compiles(path)]
        compiles = compiles or [Compile((*clang, str(source)), scratch) for source in (HALO, small)]
        modules = args.modules or []
        for source in [] if modules else [HALO, small, large]:
            modules.append(scratch / f"{source.stem}.bc")
            subprocess.run([*clang, "-g", "-c", "-emit-llvm", source, "-o", modules[-1]], check=True)

        for name in args.only or BENCHMARKS:
            BENCHMARKS[name](Setup(args.build, scratch, modules, compiles, args.options, args.parcoach, clang))


if __name__ == "__main__":
    main()
