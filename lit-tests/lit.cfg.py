"""Run with scripts/test, or: lit --param build=BUILD_DIR --param llvm=MAJOR_VERSION lit-tests"""

# ruff: noqa: F821  (lit defines `config` and `lit_config`)

import os
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).parent
build = Path(lit_config.params["build"]).resolve()
version = int(lit_config.params["llvm"])
tools = Path(lit_config.params.get("tools", f"/usr/lib/llvm-{version}/bin"))
plugin = build / "lib" / "libParlens.so"


def include_flags(package):
    return subprocess.check_output(["pkg-config", "--cflags-only-I", package], text=True).strip()


config.name = "Parlens"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".c", ".cpp", ".cu", ".cl", ".f90", ".F90", ".test"]
config.excludes = ["Inputs", "plugins"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), str(tools), os.environ["PATH"]])
config.available_features.add(f"llvm-{version}")

flang = "flang" if version >= 20 else "flang-new"
# Before 22, a compiler reads -mllvm before it loads a pass plugin, so the plugin must be loaded early too.
early_clang, early_flang = ("", "") if version >= 22 else (f"-fplugin={plugin}", f"-Xflang -load -Xflang {plugin}")
other_opt = Path(f"/usr/lib/llvm-{19 if version == 22 else 22}/bin/opt")
if other_opt.exists():
    config.available_features.add("other-llvm")

config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={plugin} -disable-output"),
    ("%clangxx", f"clang++ -fpass-plugin={plugin}"),
    ("%clang", f"clang -fpass-plugin={plugin}"),
    ("%flang", f"{flang} -fpass-plugin={plugin}"),
    ("%bare-flang", flang),
    ("%early-clang", early_clang),
    ("%early-flang", early_flang),
    ("%other-opt", str(other_opt)),
    ("%plugin", str(plugin)),
    ("%build", str(build)),
    ("%lib", str(build / "lib")),
    ("%mpich", include_flags("mpich")),
    ("%openmpi", include_flags("ompi-c")),
    ("%root", str(tests.parent)),
    ("%python", sys.executable),
    ("%json", f"python3 {tests / 'Inputs' / 'query_json.py'}"),
]
