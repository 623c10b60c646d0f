"""Describe one parameter of an MPI routine in the words of the model format."""

import re

from codegen import mpi_facts_effects as effects
from codegen.mpi_facts_roles import role_of
from codegen.mpi_routines_forum import HANDLE_KINDS, IERROR, Parameter, Routine

ACCESSES_BY_DIRECTION = {"in": ["read"], "out": ["write"], "inout": ["read", "write"]}
EXTENT_WORDS = {"element", "sizeof"}


def describe_parameter(routine: Routine, parameter: Parameter) -> str:
    if parameter.kind == "VARARGS":
        return "...: only(c)"
    key = key_of(routine, parameter)
    words = [f"role({role_of(routine.name, parameter)})"]
    if parameter.const:
        words.append("const")
    if parameter.array:
        words.append("array")
    words += describe_passing(routine, parameter)
    if parameter.sign and key not in effects.MAY_BE_PROC_NULL:
        words.append(parameter.sign)
    if parameter.root_only and key not in effects.NOT_ROOT_ONLY:
        words.append("root-only")
    if "write" in accesses_of(routine, parameter) and parameter != IERROR:
        words += describe_output(routine, parameter)
    if parameter.only:
        words.append(f"only({parameter.only})")
    return f"{parameter.name}: {' '.join(words)}"


def describe_passing(routine: Routine, parameter: Parameter) -> list[str]:
    if not parameter.by_address:
        return ["handle"] if parameter.kind in HANDLE_KINDS else []
    words = []
    for access in accesses_of(routine, parameter):
        extent = extent_of(routine, parameter, access)
        words.append(f"{access}[{extent}]" if extent else access)
    if lifetime := lifetime_of(routine, parameter):
        words.append(f"keep({lifetime})")
    return words


def describe_output(routine: Routine, parameter: Parameter) -> list[str]:
    inputs = inputs_of(routine, parameter)
    words = [] if inputs is None else [f"from({inputs})"]
    if routine.name in effects.RECEIVING_ROUTINES and parameter.kind == "BUFFER":
        words.append("varies")
    elif spread := effects.SPREAD.first(key_of(routine, parameter)):
        words.append(spread)
    return words


def accesses_of(routine: Routine, parameter: Parameter) -> list[str]:
    if not parameter.by_address:
        return []
    if stated := effects.ACCESSES.first(key_of(routine, parameter)):
        return stated.split()
    role = role_of(routine.name, parameter)
    if role == "callback":
        return ["call()"]
    if role == "attribute" and parameter.direction == "in":
        return ["pointer"]
    return ACCESSES_BY_DIRECTION[parameter.direction]


def extent_of(routine: Routine, parameter: Parameter, access: str) -> str:
    key = key_of(routine, parameter)
    role = role_of(routine.name, parameter)
    if access not in ("read", "write") or role == "string" or (access == "read" and key in effects.READ_WITHOUT_EXTENT):
        return ""
    if (stated := effects.EXTENTS.first(key)) is not None:
        names = set(re.findall(r"[a-z_]+", stated.replace("size(", "("))) - EXTENT_WORDS
        if unknown := sorted(name for name in names if not routine.has(name)):
            raise ValueError(f"the extent of MPI_{key} uses {', '.join(unknown)}, which it does not take")
        return stated
    if role == "buffer":
        raise ValueError(f"the buffer MPI_{key} has no extent, not even an empty one")
    if not parameter.array:
        return "element"
    if parameter.length:
        addressed = {other.name for other in routine.parameters if other.by_address}
        return " * ".join([*(f"*{name}" if name in addressed else name for name in parameter.length), "element"])
    return "size(comm) * element" if routine.name in effects.ARRAYS_BY_RANK else ""


def lifetime_of(routine: Routine, parameter: Parameter) -> str | None:
    if stated := effects.KEPT_UNTIL.first(key_of(routine, parameter)):
        return stated
    if role_of(routine.name, parameter) in ("attribute", "callback") and parameter.direction == "in":
        return None if routine.name in effects.PREDEFINED_CALLBACKS else "forever"
    if parameter.kind == "BUFFER" or parameter.array:
        return effects.OUTLIVING_ROUTINES.first(routine.name)
    return None


def inputs_of(routine: Routine, output: Parameter) -> str | None:
    """Return the inputs that an output depends on, or None if that is all of several."""
    if (stated := effects.INPUTS.first(key_of(routine, output))) is not None:
        return stated
    if output.kind == "REQUEST" and output.direction == "out":
        return ""
    inputs = [other for other in routine.parameters if accesses_of(routine, other) != ["write"]]
    # The contents of a buffer flow only into other buffers, never into a status, a position or a handle.
    relevant = [
        other.name
        for other in inputs
        if output.kind == "BUFFER" or other.kind != "BUFFER" or "read" not in accesses_of(routine, other)
    ]
    return ", ".join(relevant) if len(relevant) < len(inputs) or len(inputs) <= 1 else None


def key_of(routine: Routine, parameter: Parameter) -> str:
    return f"{routine.name}.{parameter.name}"
