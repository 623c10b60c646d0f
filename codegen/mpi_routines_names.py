"""Short lists of routines and parameters, written as patterns and checked against the catalog.

A list is patterns separated by spaces. A pattern names routines without their `MPI_` prefix, or parameters as
`Routine.parameter`. It may hold `*` and `{a,b}`, as in a shell; `*` never crosses the dot.
"""

import re
from collections.abc import Iterable, Mapping

from codegen.mpi_routines_forum import Routine

# Every list enrols here, so that none can escape `check_patterns`.
ALL_PATTERNS: set[str] = set()


class Names:
    """The set of names that some patterns match."""

    def __init__(self, text: str) -> None:
        patterns = expand(text)
        ALL_PATTERNS.update(patterns)
        self._expression = re.compile("|".join(map(to_expression, patterns)))

    def __contains__(self, name: str) -> bool:
        return self._expression.fullmatch(name) is not None


class Table:
    """Values, each with the names that it applies to. Rows are tried in order, so exceptions come first."""

    def __init__(self, subject: str, rows: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
        self._subject = subject
        self._rows = [(value, Names(text)) for value, text in (rows.items() if isinstance(rows, Mapping) else rows)]

    def every(self, name: str) -> list[str]:
        return [value for value, names in self._rows if name in names]

    def first(self, name: str) -> str | None:
        return next(iter(self.every(name)), None)

    def require(self, name: str) -> str:
        if (value := self.first(name)) is None:
            raise ValueError(f"MPI_{name} has no {self._subject}")
        return value


def check_patterns(routines: list[Routine]) -> None:
    """Fail if a pattern matches nothing, since a misspelt name would silently lose its fact."""
    names = [routine.name for routine in routines]
    names += [f"{routine.name}.{parameter.name}" for routine in routines for parameter in routine.parameters]
    lines = "\n".join(names)
    if unmatched := sorted(p for p in ALL_PATTERNS if not re.search(f"^{to_expression(p)}$", lines, re.MULTILINE)):
        raise ValueError(f"no MPI routine or parameter matches {', '.join(unmatched)}")


def all_forms(collectives: str, parameters: str = "") -> str:
    """Return the blocking, nonblocking and persistent forms of collectives, or the given parameters of these."""
    suffix = f".{parameters}" if parameters else ""
    forms = (form for name in expand(collectives) for form in (name, f"I{name.lower()}", f"{name}_init"))
    return "".join(f" {form}{suffix} " for form in forms)


def expand(text: str) -> list[str]:
    patterns = []
    for word in text.split():
        if braces := re.fullmatch(r"(.*?)\{([^{}]*)\}(.*)", word):
            before, choices, after = braces.groups()
            patterns += expand(" ".join(before + choice + after for choice in choices.split(",")))
        else:
            patterns.append(word)
    return patterns


def to_expression(pattern: str) -> str:
    return r"\w*".join(map(re.escape, pattern.split("*")))
