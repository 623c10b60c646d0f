"""Read the prototypes of C headers through clang, and match their parameters to those of the x86-64 IR."""

import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

CLANG = ["clang-22", "--target=x86_64-linux-gnu", "-xc", "-w", "-fno-color-diagnostics"]
# Clang's own names in the types of library builtins. No program can spell them.
BUILTIN_TYPES = {"__size_t": "unsigned long", "__signed_size_t": "long", "__ptrdiff_t": "long"}
QUALIFIERS = re.compile(r"\b(?:const|volatile|restrict|__restrict)\b")
# One line of clang's tree: its depth, kind, name and type as written.
DECLARATION = re.compile(r"([|` -]+)(Function|ParmVar|Typedef|Field)Decl [^']*?(?: ([A-Za-z_]\w*))? '([^']*)'")
RECORD = re.compile(r"[|`]-RecordDecl (0x\w+) .* (struct|union)(?: (\w+))? definition$")


@dataclass(frozen=True)
class CType:
    spelling: str
    """As the header has it: `const gsl_vector *`."""
    base: str
    """What the pointers lead to, without qualifiers and with typedefs resolved. A structure keeps its first name."""
    depth: int
    """The levels of pointer. An array parameter counts as one."""
    is_const: bool
    """Whether a pointer's direct target is constant."""
    is_function: bool
    """Whether it points to a function. `base` is then the whole type."""


@dataclass(frozen=True)
class Parameter:
    name: str
    """`argN`, counting from 1, where the header gives none."""
    type: CType
    pieces: tuple[str, ...]
    """The IR parameters that carry it: types such as `ptr`, `i32` and `double`, or `byval` for a copy in memory."""


@dataclass(frozen=True)
class Prototype:
    name: str
    parameters: tuple[Parameter, ...]
    result: CType
    is_variadic: bool
    has_hidden_result: bool
    """Whether the IR has an `sret` pointer before the other parameters."""


@dataclass
class Header:
    functions: dict[str, Prototype] = field(default_factory=dict)
    """In order of declaration, without the static ones. Names are those of C: `asm` labels are not applied."""
    records: dict[str, dict[str, CType]] = field(default_factory=dict)
    """The fields of each structure, by its `CType.base`."""


@dataclass
class _Declared:
    type: str
    members: list[tuple[str, str]] = field(default_factory=list)


def includes(names: Iterable[str]) -> str:
    return "".join(f"#include <{name}>\n" for name in names)


def read(source: str, flags: Sequence[str] = ()) -> Header:
    """Everything that the C text `source` declares, itself or through what it includes."""
    functions, typedefs, records = _declarations(_clang(source, [*flags, "-fsyntax-only", "-Xclang", "-ast-dump"]))
    typedefs |= BUILTIN_TYPES
    known: dict[str, CType] = {}

    def resolve(spelling: str) -> CType:
        if spelling not in known:
            known[spelling] = _resolve(spelling, typedefs)
        return known[spelling]

    signatures = {
        name: (resolve(_result_of(function.type)), *(resolve(spelling) for _, spelling in function.members))
        for name, function in functions.items()
    }
    shapes = {name: tuple("void *" if t.depth else t.base for t in types) for name, types in signatures.items()}
    lowered = _lower(source, flags, sorted(set(shapes.values())))

    header = Header(records={name: {n: resolve(t) for n, t in fields} for name, fields in records.items()})
    for name, function in functions.items():
        result, *types = signatures[name]
        has_hidden_result, pieces = lowered[shapes[name]]
        parameters = tuple(
            Parameter(member or f"arg{index + 1}", types[index], pieces[index])
            for index, (member, _) in enumerate(function.members)
        )
        is_variadic = re.search(r"\.\.\.\)( __attribute__.*)?$", function.type) is not None
        header.functions[name] = Prototype(name, parameters, result, is_variadic, has_hidden_result)
    return header


def _clang(source: str, flags: Sequence[str]) -> str:
    done = subprocess.run([*CLANG, *flags, "-"], input=source, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"clang cannot read the headers; is their package installed?\n{done.stderr[:2000]}")
    return done.stdout


def _declarations(tree: str) -> tuple[dict[str, _Declared], dict[str, str], dict[str, list[tuple[str, str]]]]:
    functions: dict[str, _Declared] = {}
    typedefs: dict[str, str] = {}
    records: dict[str, list[tuple[str, str]]] = {}
    members: list[tuple[str, str]] = []
    unnamed_record = None
    for line in tree.splitlines():
        if record := RECORD.match(line):
            members = []
            if record[3]:
                records[f"{record[2]} {record[3]}"] = members
            else:
                unnamed_record = members
        elif found := DECLARATION.match(line):
            indent, kind, name, spelling = found.groups("")
            if len(indent) == 4 and kind in ("ParmVar", "Field"):
                members.append((name, spelling))
            elif len(indent) == 2:
                members = []
                if kind == "Function" and " implicit " not in line and " static" not in line[found.end() :]:
                    functions.setdefault(name, _Declared(spelling, members))
                elif kind == "Typedef" and unnamed_record is not None and spelling.split()[1:] == [name]:
                    records[name] = unnamed_record
                elif kind == "Typedef" and spelling not in (name, f"enum {name}"):
                    typedefs[name] = spelling
                unnamed_record = None
    return functions, typedefs, records


def _result_of(function_type: str) -> str:
    result, _, rest = function_type.partition("(")
    return "void (*)()" if rest.startswith("*") else result.strip()


def _resolve(spelling: str, typedefs: dict[str, str]) -> CType:
    if re.search(r"\)\s*\(|^[^(]*\((?!\*|unnamed|anonymous)", spelling):
        return CType(spelling, spelling, spelling.partition(")")[0].partition("(")[2].count("*"), False, True)
    levels = re.sub(r"\[[^]]*\]|[()]", "", spelling).split("*")
    base = " ".join(QUALIFIERS.sub("", levels[0]).split())
    depth = len(levels) - 1
    is_const = depth > 0 and "const" in levels[-2].split()
    if base not in typedefs:
        return CType(spelling, base, depth, is_const, False)
    inner = _resolve(typedefs[base], typedefs)
    if depth == 0:
        is_const = inner.is_const
    elif depth == 1 and inner.depth == 0:
        is_const |= "const" in typedefs[base].split()
    return CType(spelling, inner.base, depth + inner.depth, is_const, inner.is_function)


def _lower(
    source: str, flags: Sequence[str], shapes: list[tuple[str, ...]]
) -> dict[tuple[str, ...], tuple[bool, list[tuple[str, ...]]]]:
    """Defines a function of each shape, since clang names the IR parameters of a definition after those of C."""
    probes = "".join(
        f"__typeof__({result}) probe{number}({', '.join(f'__typeof__({t}) p{i}' for i, t in enumerate(types))})"
        " { __builtin_unreachable(); }\n"
        for number, (result, *types) in enumerate(shapes)
    )
    module = _clang(f"{source}\n{probes}", [*flags, "-S", "-emit-llvm", "-fno-discard-value-names", "-o", "-"])
    lowered = {}
    for number, text in re.findall(r"^define .*@probe(\d+)\((.*)\) .*\{$", module, re.MULTILINE):
        shape = shapes[int(number)]
        pieces: list[tuple[str, ...]] = [() for _ in shape[1:]]
        position = -1
        for piece in filter(None, re.sub(r"\([^()]*\)", "", text).split(", ")):
            if " sret" not in piece:
                # A parameter that is copied on entry has a number for a name.
                named = re.search(r"%p(\d+)", piece)
                position = int(named[1]) if named else position + 1
                kind = piece[: piece.index(">") + 1] if piece.startswith("<") else piece.split()[0]
                pieces[position] += ("byval" if " byval" in piece else kind,)
        lowered[shape] = (" sret(" in text, pieces)
    return lowered
