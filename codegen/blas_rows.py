"""Rows of the numerical libraries, and their folding into families."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from codegen.c_headers import Parameter, Prototype

SIZES = {
    "char": 1,
    "unsigned char": 1,
    "short": 2,
    "unsigned short": 2,
    "int": 4,
    "unsigned int": 4,
    "float": 4,
    "long": 8,
    "unsigned long": 8,
    "double": 8,
    "long double": 16,
    "_Complex float": 8,
    "_Complex double": 16,
}
PRECISIONS = {"s": 4, "d": 8, "c": 8, "z": 16}


@dataclass(frozen=True)
class Row:
    prefix: str
    variant: str
    """The part of the name that says which type of element it works on."""
    suffix: str
    body: str
    """All that follows the name."""
    element: int = 0


def access(verbs: str, extent: str | None = None) -> str:
    """`read[n] write[n]` for the verbs `read write` and the extent `n`."""
    return " ".join(f"{verb}[{extent}]" if extent else verb for verb in verbs.split())


def strided(count: str, stride: str, size: str) -> str:
    return f"(1 + ({count} - 1) * {stride}) * {size}"


def matrix(rows: str, columns: str, leading: str, *, is_column_major: bool) -> str:
    """The bytes up to a matrix's last element. If it may be stored either way round, the larger of the two."""
    spans = [f"({columns} - 1) * {leading} + {rows}", f"({rows} - 1) * {leading} + {columns}"]
    if is_column_major or rows == columns:
        return f"({spans[0]}) * element"
    return f"max({spans[0]}, {spans[1]}) * element"


def pieces(name: str, parameter: Parameter) -> list[str]:
    """The IR parameters of something that C passes by value."""
    if parameter.pieces == ("byval",):
        return [f"{name}: read"]
    return [f"{name}_re", f"{name}_im"] if len(parameter.pieces) == 2 else [name]


def plain_result(function: Prototype) -> str:
    return "" if function.result.base == "void" or function.has_hidden_result else "value"


def body(parameters: Iterable[str], result: str, *words: str) -> str:
    return " ".join(filter(None, [f"({', '.join(parameters)})", result and f"-> {result}", *words]))


def fold(rows: Iterable[Row]) -> str:
    """One line for each distinct body, with the names that share it in braces and lists."""
    families: dict[tuple[str, str, str], dict[str, int]] = defaultdict(dict)
    for row in rows:
        families[row.prefix, row.suffix, row.body][row.variant] = row.element

    lines: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (prefix, suffix, text), elements in families.items():
        variants = sorted(elements, key=lambda variant: (elements[variant], variant))
        if re.search(r"\[[^]]*\belement\b", text):
            sizes = [str(elements[variant]) for variant in variants]
            text += f" element({', '.join(sizes if len(set(sizes)) > 1 else sizes[:1])})"
        lines[text][prefix + _choice(variants)].append(suffix)
    return "".join(
        sorted(
            ", ".join(start + _choice(sorted(suffixes)) for start, suffixes in sorted(names.items())) + f"{text}\n"
            for text, names in lines.items()
        )
    )


def _choice(alternatives: list[str]) -> str:
    return alternatives[0] if len(alternatives) == 1 else f"{{{','.join(alternatives)}}}"
