"""Where each routine stands in the MPI standard: its chapter, its version, and whether it is on its way out."""

from codegen.mpi_routines_forum import IERROR, Parameter, Routine
from codegen.mpi_routines_names import Table, all_forms, expand

MPI_1_COLLECTIVES = "Barrier Bcast {Gather,Scatter,Allgather,Alltoall}{,v} Reduce Allreduce Reduce_scatter Scan"
COLLECTIVES = f"{MPI_1_COLLECTIVES} Alltoallw Exscan Reduce_scatter_block"
NEIGHBOURHOOD_COLLECTIVES = "Neighbor_allgather{,v} Neighbor_alltoall{,v,w}"
TRANSFERS = "Put Rput Get Rget {A,Ra}ccumulate {G,Rg}et_accumulate Fetch_and_op Compare_and_swap"
CONVERSIONS = "*_c2f *_f2c *_toint *_fromint Status_{c2f08,f082c,f082f,f2f08}"
CACHING = "{Comm,Type,Win}_{create,free}_keyval {Comm,Type,Win}_{get,set,delete}_attr"
MPI_1_CACHING = "Attr_{get,put,delete} Keyval_{create,free}"
SEND_BUFFERS = "Buffer_{attach,detach,flush,iflush} {Comm,Session}_{attach,detach,flush,iflush}_buffer"


def removed(name: str, *parameters: Parameter) -> Routine:
    return Routine(name, (*parameters, IERROR), ("c", "fortran"))


def output(name: str, kind: str) -> Parameter:
    return Parameter(name, kind, "out", by_address=True)


def array(name: str, kind: str, sign: str | None = None) -> Parameter:
    return Parameter(name, kind, by_address=True, array=True, length=("count",), sign=sign)


COUNT = Parameter("count", "DTYPE_NUM_ELEM", sign="nonnegative")
BLOCKS = (
    COUNT,
    array("array_of_blocklengths", "DTYPE_NUM_ELEM", "nonnegative"),
    array("array_of_displacements", "DISPLACEMENT"),
)
OLDTYPE = Parameter("oldtype", "DATATYPE")
NEWTYPE = output("newtype", "DATATYPE")
DATATYPE = Parameter("datatype", "DATATYPE")
COMM = Parameter("comm", "COMMUNICATOR")

REMOVED_IN = "3.0"
# The Forum's data has only the current standard. These signatures are MPI 2.2's, which had no `const`.
REMOVED_ROUTINES = [
    removed("Address", Parameter("location", "BUFFER", by_address=True), output("address", "DISPLACEMENT")),
    removed(
        "Errhandler_create", Parameter("function", "FUNCTION", by_address=True), output("errhandler", "ERRHANDLER")
    ),
    removed("Errhandler_get", COMM, output("errhandler", "ERRHANDLER")),
    removed("Errhandler_set", COMM, Parameter("errhandler", "ERRHANDLER")),
    removed("Type_extent", DATATYPE, output("extent", "DISPLACEMENT")),
    removed("Type_hindexed", *BLOCKS, OLDTYPE, NEWTYPE),
    removed(
        "Type_hvector",
        COUNT,
        Parameter("blocklength", "DTYPE_NUM_ELEM", sign="nonnegative"),
        Parameter("stride", "DTYPE_STRIDE_BYTES"),
        OLDTYPE,
        NEWTYPE,
    ),
    removed("Type_lb", DATATYPE, output("displacement", "DISPLACEMENT")),
    removed("Type_struct", *BLOCKS, array("array_of_types", "DATATYPE"), NEWTYPE),
    removed("Type_ub", DATATYPE, output("displacement", "DISPLACEMENT")),
]
REMOVED = " ".join(routine.name for routine in REMOVED_ROUTINES)
MPI_1_CALLBACKS = "DUP_FN NULL_COPY_FN NULL_DELETE_FN"

DEPRECATED = Table(
    "version that deprecated it",
    {"2.0": f"{REMOVED} {MPI_1_CACHING} {MPI_1_CALLBACKS}", "4.0": "Info_get Info_get_valuelen Sizeof", "4.1": "*_x"},
)

REPLACEMENTS = Table(
    "replacement",
    {
        "MPI_Get_address": "Address",
        "MPI_Comm_create_errhandler": "Errhandler_create",
        "MPI_Comm_get_errhandler": "Errhandler_get",
        "MPI_Comm_set_errhandler": "Errhandler_set",
        "MPI_Type_get_extent": "Type_{extent,lb,ub}",
        **{f"MPI_Type_create_{shape}": f"Type_{shape}" for shape in ("hindexed", "hvector", "struct")},
        "MPI_Comm_delete_attr": "Attr_delete",
        "MPI_Comm_get_attr": "Attr_get",
        "MPI_Comm_set_attr": "Attr_put",
        "MPI_Comm_create_keyval": "Keyval_create",
        "MPI_Comm_free_keyval": "Keyval_free",
        **{f"MPI_COMM_{name}": name for name in expand(MPI_1_CALLBACKS)},
        "MPI_Info_get_string": "Info_get Info_get_valuelen",
        '"storage_size() or c_sizeof()"': "Sizeof",
        **{f"MPI_{name}_c": f"{name}_x" for name in expand("{Get,Status_set}_elements Type_{size,get_extent}")},
        "MPI_Type_get_true_extent_c": "Type_get_true_extent_x",
    },
)

CHAPTERS = Table(
    "chapter",
    {
        "removed": REMOVED,
        "deprecated": f"{MPI_1_CACHING} {MPI_1_CALLBACKS} Info_get Info_get_valuelen Sizeof *_x",
        "abi": "Abi_* *_toint *_fromint",
        "language-bindings": f"{CONVERSIONS} F_sync_reg Type_create_f90_* Type_match_size",
        "tools": "T_* Pcontrol",
        "external-interfaces": "Grequest_* Status_set_*",
        "environment": """
            *_errhandler Errhandler_free {Add,Remove}_error_* Error_{class,string} {Alloc,Free}_mem Wtime Wtick
            Get_{version,library_version,processor_name,hw_resource_info}""",
        "partitioned": "Psend_init Precv_init Pready* Parrived",
        "point-to-point": f"""
            {SEND_BUFFERS} {{S,Bs,Rs,Ss}}end{{,_init}} I{{,b,r,s}}send {{S,Is}}endrecv{{,_replace}} Recv{{,_init}}
            {{I,M,Im}}recv {{P,Ip,Mp,Imp}}robe Wait* Test* Start{{,all}} Cancel Request_* Get_count Status_get_*""",
        "collectives": all_forms(COLLECTIVES) + "Op_* Reduce_local Type_get_value_index",
        "topologies": all_forms(NEIGHBOURHOOD_COLLECTIVES) + "Cart* Graph* Dist_graph_* Dims_create Topo_test",
        "processes": """
            Init Init_thread Initialized Finalize Finalized Abort Query_thread Is_thread_main Session_*
            Comm_{spawn,spawn_multiple,get_parent,accept,connect,disconnect,join} {Open,Close}_port
            {Publish,Unpublish,Lookup}_name""",
        "communicators": CACHING + " Comm_* Group_* Intercomm_* {Type,Win}_{get,set}_name {COMM,TYPE,WIN}_*_FN",
        "datatypes": "Type_* Pack* Unpack* Get_address Get_elements Aint_*",
        "info": "Info_*",
        "one-sided": f"{TRANSFERS} Win_*",
        "io": "File_* Register_datarep CONVERSION_FN_NULL",
    },
)

LATER_COLLECTIVES = expand(f"{COLLECTIVES} {NEIGHBOURHOOD_COLLECTIVES}")

# Newest first, so that an old family's pattern does not take its later members.
VERSIONS = Table(
    "version",
    {
        "5.0": "Abi_* *_toint *_fromint",
        "4.1": """
            Buffer_{flush,iflush} {Comm,Session}_*_buffer Remove_error_* Status_{get,set}_{source,tag,error}
            Request_get_status_* Type_get_value_index Get_hw_resource_info""",
        "4.0": " ".join(f"{name}_init" for name in LATER_COLLECTIVES)
        + """
            Psend_init Precv_init Pready* Parrived Isendrecv* Session_* Group_from_session_pset Comm_idup_with_info
            Comm_create_from_group Intercomm_create_from_groups Info_create_env Info_get_string
            T_event_* T_source_* T_category_get_{events,num_events}""",
        "3.1": "Aint_* File_i{read,write}{,_at}_all T_*_get_index",
        "3.0": " ".join(f"I{name.lower()}" for name in LATER_COLLECTIVES)
        + """
            Neighbor_* T_* *_x Message_* {M,Im}{probe,recv} Status_{c2f08,f082c,f082f,f2f08} F_sync_reg
            Comm_{dup_with_info,idup,create_group,split_type} {Comm,Win}_{get,set}_info Get_library_version
            Type_create_hindexed_block Rput Rget Raccumulate {G,Rg}et_accumulate Fetch_and_op Compare_and_swap
            Win_{allocate*,shared_query,create_dynamic,attach,detach,lock_all,unlock_all,flush*,sync}""",
        "2.2": "Dist_graph_* Op_commutative Reduce_local Reduce_scatter_block",
        "2.0": CACHING
        + """
            Put Get Accumulate Win_* File_* Register_datarep CONVERSION_FN_NULL {COMM,TYPE,WIN}_*_FN Info_* *_c2f *_f2c
            Alltoallw Exscan Type_{create_*,dup,get_*,set_name,match_size} Get_address Pack_external* Unpack_external
            Sizeof Grequest_* Status_set_{elements,cancelled} Request_get_status Comm_*_errhandler Comm_{get,set}_name
            Comm_{spawn,spawn_multiple,get_parent,accept,connect,disconnect,join} {Open,Close}_port
            {Publish,Unpublish,Lookup}_name {Alloc,Free}_mem Add_error_* Init_thread Query_thread Is_thread_main
            Finalized""",
        "1.2": "Get_version",
        "1.0": f"{REMOVED} {MPI_1_CACHING} {MPI_1_CALLBACKS} {MPI_1_COLLECTIVES}"
        + """
            {S,Bs,Rs,Ss}end{,_init} I{,b,r,s}send Sendrecv{,_replace} Recv{,_init} Irecv Probe Iprobe
            Buffer_{attach,detach} {Wait,Test}{,all,any,some} Test_cancelled Start{,all} Cancel Request_free
            Get_{count,elements} Type_{contiguous,vector,indexed,size,commit,free} Pack Pack_size Unpack
            Op_{create,free} Group_{size,rank,translate_ranks,compare,union,intersection,difference,free}
            Group_{,range_}{incl,excl} Comm_{size,rank,compare,dup,create,split,free,group,test_inter}
            Comm_remote_{size,group} Intercomm_{create,merge} Cart_{create,get,rank,coords,shift,sub,map} Cartdim_get
            Graph_{create,get,map,neighbors,neighbors_count} Graphdims_get Dims_create Topo_test Init Initialized
            Finalize Abort Get_processor_name Errhandler_free Error_{class,string} Wtime Wtick Pcontrol""",
    },
)
