"""OpenMP's directives and clauses, from LLVM's OMP.td and from the facts of the specifications that it lacks."""

import json
import subprocess
from typing import Any

INCLUDE = "/usr/lib/llvm-22/include"

# The version that introduced each. Directives and clauses that are not named here were in the first.
DIRECTIVES_SINCE = {
    20: "workshare, parallel workshare",
    30: "task, taskwait",
    31: "taskyield",
    40: "simd, declare simd, declare reduction, declare target, target, target data, target update, teams, distribute, "
    "taskgroup, cancel, cancellation point",
    45: "taskloop, target enter data, target exit data, target parallel, target simd",
    50: "allocate, declare mapper, declare variant, depobj, loop, metadirective, begin metadirective, requires, scan, "
    "parallel master, master taskloop",
    51: "assume, assumes, begin assumes, begin declare target, begin declare variant, dispatch, error, interop, "
    "masked, nothing, scope, tile, unroll",
    52: "allocators",
    60: "declare_induction, fuse, groupprivate, interchange, reverse, stripe, taskgraph, workdistribute, target loop",
}
CLAUSES_SINCE = {
    20: "num_threads copyprivate",
    30: "collapse untied",
    31: "final mergeable read write update capture",
    40: "aligned depend device dist_schedule from inbranch linear map notinbranch num_teams proc_bind safelen seq_cst "
    "simdlen thread_limit to uniform initializer",
    45: "defaultmap grainsize hint is_device_ptr link nogroup num_tasks priority simd threads use_device_ptr",
    50: "acq_rel acquire affinity allocate allocator atomic_default_mem_order bind destroy detach device_type "
    "dynamic_allocators exclusive in_reduction inclusive match nontemporal order relaxed release reverse_offload "
    "task_reduction unified_address unified_shared_memory use_device_addr uses_allocators when",
    51: "absent adjust_args align append_args at compare contains fail filter full has_device_addr holds indirect init "
    "message no_openmp no_openmp_routines no_parallelism nocontext novariants partial severity sizes use weak",
    52: "doacross enter otherwise",
    60: "apply collector combiner counts device_safesync graph_id graph_reset induction inductor init_complete interop "
    "local looprange memscope no_openmp_constructs permutation replayable safesync self_maps threadset transparent",
    61: "dyn_groupprivate",
}
# Clauses that a directive gained later than both came.
LATER_CLAUSES = {
    "simd": "simdlen:45 if:50",
    "target": "nowait:45 depend:45 private:45 firstprivate:45 thread_limit:51",
    "target update": "nowait:45 depend:45",
    "ordered": "depend:45",
    "taskwait": "depend:50 nowait:51",
    "taskloop": "reduction:50",
    "atomic": "hint:50",
}
# A directive, a clause or `*`, how the clause's details start or `*`, the version, and what replaces it.
DEPRECATED = [
    ("master", "*", "*", 51, "masked"),
    ("*", "proc_bind", "master", 51, "proc_bind(primary)"),
    ("*", "reduction", "-:", 52, "reduction(+:...)"),
    ("ordered", "depend", "*", 52, "doacross"),
    ("declare target", "to", "*", 52, "enter"),
    ("metadirective", "default", "*", 52, "otherwise"),
    ("*", "linear", "ref(", 52, "linear(list: ref)"),
    ("*", "linear", "val(", 52, "linear(list: val)"),
    ("*", "linear", "uval(", 52, "linear(list: uval)"),
]
# The construct that `cancel` names is parsed as a clause.
CANCELLED = ["parallel", "do", "for", "sections", "taskgroup"]
# LLVM marks these implicit, but they can be written.
WRITTEN = {"otherwise", "when"}


def generate() -> dict[str, str]:
    command = ["llvm-tblgen-22", "--dump-json", "-I", INCLUDE, f"{INCLUDE}/llvm/Frontend/OpenMP/OMP.td"]
    records: dict[str, Any] = json.loads(subprocess.check_output(command))

    def name(record: str) -> str:
        return str(records[records[record]["spellings"][0]["def"]]["spelling"])

    since = {each: version for version, names in DIRECTIVES_SINCE.items() for each in names.split(", ")}
    rows = ["directive\tbegin metadirective\tblock\t50\t\t"]
    for record in records["!instanceof"]["Directive"]:
        own, leaves = name(record), [name(leaf["def"]) for leaf in records[record]["leafConstructs"]]
        if own == "unknown" or own.startswith("end "):
            continue
        last = records[record]["leafConstructs"][-1]["def"] if leaves else record
        kinds = {"AS_Block": "block", "AS_LoopNest": "loop", "AS_LoopSeq": "block"}
        association = kinds.get(records[last]["association"]["def"], "none")
        version = max(
            [10, *(first for part, first in since.items() if f" {part} " in f" {own} " and _fits(part, own, leaves))]
        )
        later = " ".join(LATER_CLAUSES[part] for part in leaves or [own] if part in LATER_CLAUSES and not leaves[1:])
        rows.append(f"directive\t{own}\t{association}\t{version}\t{','.join(leaves)}\t{later}")

    since = {each: version for version, names in CLAUSES_SINCE.items() for each in names.split()}
    written = (record for record in records["!instanceof"]["Clause"] if not records[record]["isImplicit"])
    for clause in sorted({*map(name, written), *WRITTEN, *CANCELLED} - {"cancellation_construct_type", "unknown"}):
        rows.append(f"clause\t{clause}\t{since.get(clause, 10)}")
    rows += ["\t".join(["deprecated", *map(str, row)]) for row in DEPRECATED]
    header = [
        "# OpenMP's directives and clauses, from OMP.td of LLVM 22 (Apache-2.0 WITH LLVM-exception).",
        "# Versions are those of the OpenMP specifications. Generated by scripts/codegen; do not edit.",
        "# directive NAME ASSOCIATION SINCE LEAVES LATER-CLAUSES; clause NAME SINCE;",
        "# deprecated DIRECTIVE CLAUSE DETAILS VERSION REPLACEMENT",
    ]
    return {"openmp/directives.tsv": "\n".join(header + rows) + "\n"}


def _fits(part: str, directive: str, leaves: list[str]) -> bool:
    """Whether a directive is, or is combined from, one that has a version."""
    return part == directive or bool(leaves)
