"""Declare MPI's constants in Fortran, with MPICH's values and common blocks."""

from collections.abc import Iterator

from codegen.mpi_constants import MPICH, list_constants, read_c_values, read_fortran_values

# The mpi_f08 type of each of the Forum's kinds of handle.
HANDLE_TYPES = {
    "COMMUNICATOR": "MPI_Comm",
    "DATATYPE": "MPI_Datatype",
    "ERRHANDLER": "MPI_Errhandler",
    "FILE": "MPI_File",
    "GROUP": "MPI_Group",
    "INFO": "MPI_Info",
    "MESSAGE": "MPI_Message",
    "OPERATION": "MPI_Op",
    "REQUEST": "MPI_Request",
    "SESSION": "MPI_Session",
    "WINDOW": "MPI_Win",
}
# MPICH's mpif.h lacks these, but its mpi.h has them.
ONLY_IN_C = ["SESSION_NULL", "ERRORS_ABORT", "COMM_TYPE_HW_GUIDED", "COMM_TYPE_HW_UNGUIDED"]
# Fortran's strings have no terminator, so these are one less than in C.
LENGTHS_ONLY_IN_C = ["MAX_STRINGTAG_LEN", "MAX_PSET_NAME_LEN"]
# Newer than the MPICH that is read. Each value need only differ from the others of its family.
NEWER = {
    "COMBINER_VALUE_INDEX": "20",
    "COMM_TYPE_RESOURCE_GUIDED": "4",
    "ERR_ERRHANDLER": "80",
    "ERR_ABI": "81",
    "ABI_VERSION": "-1",
    "ABI_SUBVERSION": "-1",
}
COMMON_BLOCKS = {
    "MPIPRIV1": "MPI_BOTTOM, MPI_IN_PLACE, MPI_STATUS_IGNORE",
    "MPIPRIV2": "MPI_STATUSES_IGNORE, MPI_ERRCODES_IGNORE",
    "MPIPRIVC": "MPI_ARGVS_NULL, MPI_ARGV_NULL",
    "MPIFCMB5": "MPI_UNWEIGHTED",
    "MPIFCMB9": "MPI_WEIGHTS_EMPTY",
    "MPIFCMBA": "MPI_BUFFER_AUTOMATIC",
}


def read_values() -> dict[str, str]:
    values = read_fortran_values([MPICH / "mpif.h"])
    values |= read_c_values(MPICH, ONLY_IN_C)
    values |= {name: str(int(value) - 1) for name, value in read_c_values(MPICH, LENGTHS_ONLY_IN_C).items()}
    unsupported = {c.name: values["DATATYPE_NULL"] for c in list_constants() if c.kind == "datatype"}
    return dict(sorted((NEWER | unsupported | values).items()))


def declare_constants(values: dict[str, str], is_f08: bool) -> Iterator[str]:
    """Yield statements that are short enough for fixed form, unless they are for mpi_f08."""
    kinds = {c.name: c.kind.upper().replace("ERROR-", "ERR") for c in list_constants()} | {"SESSION_NULL": "SESSION"}
    for name, value in values.items():
        if is_f08 and (handle := HANDLE_TYPES.get(kinds.get(name, ""))):
            yield f"type({handle}), parameter :: MPI_{name} = {handle}({value})"
        else:
            kind = f"({values['OFFSET_KIND']})" if name == "DISPLACEMENT_CURRENT" else ""
            yield f"integer{kind}, parameter :: MPI_{name} = {value}"
    yield "logical, parameter :: MPI_SUBARRAYS_SUPPORTED = .false."
    yield "logical, parameter :: MPI_ASYNC_PROTECTS_NONBLOCKING = .false."
    yield "integer MPI_BOTTOM, MPI_IN_PLACE, MPI_BUFFER_AUTOMATIC"
    yield "integer MPI_ERRCODES_IGNORE(1)"
    yield "integer MPI_UNWEIGHTED(1), MPI_WEIGHTS_EMPTY(1)"
    yield "character MPI_ARGVS_NULL(1, 1), MPI_ARGV_NULL(1)"
    if is_f08:
        yield "type(MPI_Status) MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE(1)"
    else:
        yield "integer MPI_STATUS_IGNORE(MPI_STATUS_SIZE)"
        yield "integer MPI_STATUSES_IGNORE(MPI_STATUS_SIZE, 1)"
    for block, members in COMMON_BLOCKS.items():
        yield f"common /{block}/ {members}"
