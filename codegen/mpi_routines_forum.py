"""Read the MPI Forum's apis.json into signatures as the C binding passes them."""

import json
from dataclasses import dataclass
from importlib import resources
from typing import Any

HANDLE_KINDS = {
    *("COMMUNICATOR", "DATATYPE", "ERRHANDLER", "FILE", "GROUP", "INFO", "MESSAGE", "OPERATION", "REQUEST"),
    *("SESSION", "WINDOW", "CVAR", "EVENT_INSTANCE", "EVENT_REGISTRATION", "PVAR", "PVAR_SESSION", "TOOLS_ENUM"),
}
# C passes these by address whatever their direction.
POINTER_KINDS = {
    *("ARGUMENT_LIST", "ATTRIBUTE_VAL", "ATTRIBUTE_VAL_10", "BUFFER", "C_BUFFER", "C_BUFFER2", "C_BUFFER3"),
    *("EVENT_CB_FUNCTION", "EVENT_DROP_CB_FUNCTION", "EVENT_FREE_CB_FUNCTION", "EXTRA_STATE", "EXTRA_STATE2"),
    *("F08_STATUS", "F90_STATUS", "FUNCTION", "STATUS", "STRING", "STRING_2DARRAY", "STRING_ARRAY", "TOOL_MPI_OBJ"),
}


@dataclass(frozen=True)
class Parameter:
    name: str
    # The Forum's kind, without the prefix that marks a large-count type and the suffix that gives `sign`.
    kind: str
    direction: str = "in"
    by_address: bool = False
    const: bool = False
    array: bool = False
    # The number of elements of an array, as factors, if the Forum gives it.
    length: tuple[str, ...] = ()
    sign: str | None = None
    root_only: bool = False
    only: str | None = None


@dataclass(frozen=True)
class Routine:
    # Without the `MPI_` prefix, as in every list of the generator.
    name: str
    parameters: tuple[Parameter, ...]
    bindings: tuple[str, ...]
    returns_handle: bool = False

    def has(self, name: str) -> bool:
        return any(parameter.name == name for parameter in self.parameters)


IERROR = Parameter("ierror", "ERROR_CODE", "out", by_address=True, only="fortran")


def load_routines() -> list[Routine]:
    """Return the procedures and predefined callbacks. Callback types name no symbol, so they are left out."""
    entries = json.loads(resources.files("pympistandard").joinpath("data/apis.json").read_text(encoding="utf-8"))
    return [read_routine(entry) for entry in entries.values() if not entry["attributes"]["callback"]]


def read_routine(entry: dict[str, Any]) -> Routine:
    attributes = entry["attributes"]
    bindings = {
        "c": attributes["c_expressible"],
        "large": any(parameter["kind"].startswith("POLY") for parameter in entry["parameters"]),
        "fortran": attributes["f90_expressible"],
        "f08": attributes["f08_expressible"],
    }
    parameters = [read_parameter(parameter) for parameter in entry["parameters"]]
    # The Forum gives an ierror even to routines that Fortran does not have.
    if not (bindings["fortran"] or bindings["f08"]):
        parameters = [parameter for parameter in parameters if parameter != IERROR]
    return Routine(
        name=entry["name"].removeprefix("MPI_"),
        parameters=tuple(parameters),
        bindings=tuple(binding for binding, exists in bindings.items() if exists),
        returns_handle=entry["return_kind"] in HANDLE_KINDS,
    )


def read_parameter(entry: dict[str, Any]) -> Parameter:
    # The predefined callbacks spell ierror in two ways, and most call it an input.
    if "c_parameter" in entry["suppress"]:
        return IERROR
    kind = entry["kind"].removeprefix("POLY")
    sign = "nonnegative" if kind.endswith("_NNI") else "positive" if kind.endswith("_PI") else None
    kind = kind.removesuffix("_NNI").removesuffix("_PI")

    length = entry["length"]
    # Init takes the address of argv, whereas Info_create_env takes the array itself.
    is_sequence = length is not None and kind not in ("STRING", "F90_STATUS") and not entry["pointer"]
    factors = length if isinstance(length, list) else [length]
    # `pointer` is true or false only where the Forum overrides what the direction implies.
    addressed = entry["param_direction"] != "in" if entry["pointer"] is None else entry["pointer"]
    by_address = addressed or is_sequence or kind in POINTER_KINDS
    return Parameter(
        name=entry["name"],
        kind=kind,
        direction=entry["param_direction"] if by_address else "in",
        by_address=by_address,
        const=entry["constant"] and by_address,
        array=is_sequence or kind == "STRING_ARRAY",
        length=tuple(factors) if is_sequence and length not in ("", "*") else (),
        sign=sign,
        root_only=entry["root_only"],
        only="large" if entry["large_only"] else "c" if "f90_parameter" in entry["suppress"] else None,
    )
