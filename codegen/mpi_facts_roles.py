"""What each parameter of an MPI routine means to a check: its role."""

from codegen.mpi_routines_forum import Parameter
from codegen.mpi_routines_names import Table

KINDS_BY_ROLE = {
    "address": "C_BUFFER C_BUFFER2 LOCATION_SMALL",
    "assertion": "ASSERT",
    # Extra state is an attribute too: a pointer in C, and an integer in Fortran, that the library only stores.
    "attribute": "ATTRIBUTE_VAL ATTRIBUTE_VAL_10 EXTRA_STATE EXTRA_STATE2",
    "buffer": "BUFFER C_BUFFER3",
    "callback": "FUNCTION EVENT_CB_FUNCTION EVENT_DROP_CB_FUNCTION EVENT_FREE_CB_FUNCTION",
    "color": "COLOR",
    "communicator": "COMMUNICATOR",
    "count": "DTYPE_NUM_ELEM TOOLS_NUM_ELEM_SMALL XFER_NUM_ELEM",
    "datatype": "DATATYPE",
    "displacement": "DISPLACEMENT DISPLACEMENT_AINT_COUNT DISPLACEMENT_COUNT DTYPE_STRIDE_BYTES RMA_DISPLACEMENT",
    "error-code": "ERROR_CLASS ERROR_CODE",
    "error-handler": "ERRHANDLER",
    "file": "FILE",
    "flag": "LOGICAL LOGICAL_OPTIONAL",
    "group": "GROUP",
    "index": """
        CAT_INDEX CVAR_INDEX CVAR_INDEX_SPECIAL EVENT_INDEX INDEX KEY_INDEX PVAR_INDEX SOURCE_INDEX TOOLENUM_INDEX""",
    "info": "INFO",
    "key": "KEY",
    "keyval": "KEYVAL",
    "length": """
        ARGUMENT_COUNT ARRAY_LENGTH DEGREE INFO_VALUE_LENGTH NUM_DIMS NUM_PARAM_VALUES STRING_LENGTH TOOLENUM_SIZE""",
    "lock-type": "LOCK_TYPE",
    "message": "MESSAGE",
    "offset": "LOCATION OFFSET",
    "operation": "OPERATION",
    "partition": "PARTITION",
    "rank": "RANK",
    "request": "REQUEST",
    "session": "SESSION",
    "size": """
        ALLOC_MEM_NUM_BYTES DISPOFFSET DTYPE_PACK_SIZE NUM_BYTES NUM_BYTES_SMALL TYPECLASS_SIZE WINDOW_SIZE
        WIN_ATTACH_SIZE""",
    "status": "F08_STATUS F90_STATUS STATUS",
    "string": "STRING STRING_2DARRAY STRING_ARRAY",
    "tag": "TAG",
    "thread-level": "THREAD_LEVEL",
    "tool-handle": "CVAR EVENT_INSTANCE EVENT_REGISTRATION PVAR PVAR_SESSION TOOLS_ENUM",
    "window": "WINDOW",
    "other": """
        ACCESS_MODE ARGUMENT_LIST BIND_TYPE CALLBACK_SAFETY COMBINER COMM_COMPARISON COMM_SIZE COORDINATE DIMENSION
        DISTRIB_ENUM DTYPE_DISTRIBUTION F90_COMM F90_DATATYPE F90_ERRHANDLER F90_FILE F90_GROUP F90_INFO F90_MESSAGE
        F90_OP F90_REQUEST F90_SESSION F90_WIN FILE_DESCRIPTOR GENERIC_DTYPE_COUNT GENERIC_DTYPE_INT GROUP_COMPARISON
        LOGICAL_VOID MATH ORDER PROCESS_GRID_SIZE PROFILE_LEVEL PVAR_CLASS SOURCE_ORDERING SPLIT_TYPE
        TOOLS_TICK_COUNT TOOL_MPI_OBJ TOOL_VAR_VALUE TOOL_VAR_VERBOSITY TOPOLOGY_TYPE TYPECLASS UPDATE_MODE
        UPDATE_NUMBER VARIABLE_SCOPE VERSION WEIGHT""",
}
ROLE_OF_KIND = {kind: role for role, kinds in KINDS_BY_ROLE.items() for kind in kinds.split()}

# The Forum chooses a kind for its C type, so the kind does not always give the meaning.
EXCEPTIONS = Table(
    "role",
    [
        ("rank", "Status_{get,set}_source.source"),
        ("source", "*.source"),
        ("destination", "*.dest"),
        ("root", "*.root"),
        ("target", "*.target_rank Win_{lock,unlock,flush,flush_local}.rank"),
        ("address", "{Get_address,Address}.address"),
        ("buffer", "T_event_{copy,read}.buffer"),
        ("count", "Get_elements_x.count"),
        ("displacement", "*.lb *.true_lb Type_vector.stride Cart_shift.disp"),
        ("length", "Info_get_nkeys.nkeys T_*.num_*"),
        ("offset", "{Pack,Unpack}.position"),
        ("size", "*.extent *.true_extent *.disp_unit Type_size{,_x}.size File_{get_size,set_size,preallocate}.size"),
        ("other", "*_fromint.*"),
    ],
)


def role_of(routine: str, parameter: Parameter) -> str:
    role = EXCEPTIONS.first(f"{routine}.{parameter.name}") or ROLE_OF_KIND.get(parameter.kind)
    if role is None:
        raise ValueError(f"the kind {parameter.kind} of {parameter.name} in MPI_{routine} has no role")
    return role
