"""What kind of operation each MPI routine is, what it is collective over, and which RMA counter takes it."""

from codegen.mpi_facts_standard import (
    CACHING,
    COLLECTIVES,
    CONVERSIONS,
    MPI_1_CACHING,
    NEIGHBOURHOOD_COLLECTIVES,
    SEND_BUFFERS,
    TRANSFERS,
)
from codegen.mpi_routines_names import Table, all_forms, expand

ALL_COLLECTIVES = f"{COLLECTIVES} {NEIGHBOURHOOD_COLLECTIVES}"
CALLBACKS = "*_FN CONVERSION_FN_NULL"
SENDS = "{S,Bs,Rs,Ss}end{,_init} I{,b,r,s}send Psend_init {S,Is}endrecv{,_replace}"
RECEIVES = "Recv{,_init} {I,M,Im}recv Precv_init {S,Is}endrecv{,_replace}"
PROBES = "{P,Ip,Mp,Imp}robe"
PARTITIONED = "Psend_init Precv_init Pready* Parrived"
WINDOW_CONSTRUCTORS = "Win_{create,create_dynamic,allocate,allocate_shared}"
REDUCE_SCATTERS = "Reduce_scatter{,_block}"

NONBLOCKING = " ".join(f"I{name.lower()}" for name in expand(ALL_COLLECTIVES)) + (
    " I{,b,r,s}send I{,m}recv Isendrecv{,_replace} Rput Rget Raccumulate Rget_accumulate File_i{read,write}*"
    " Comm_idup{,_with_info} Buffer_iflush *_iflush_buffer Grequest_start"
)
PERSISTENT = " ".join(f"{name}_init" for name in expand(ALL_COLLECTIVES + " {S,Bs,Rs,Ss,Ps}end Recv Precv"))

MAIN_CLASSES = Table(
    "class",
    {
        "callback": CALLBACKS,
        "tool": "T_* Pcontrol",
        "one-sided": f"{TRANSFERS} Win_*",
        "collective": all_forms(ALL_COLLECTIVES),
        "point-to-point": f"{SENDS} {RECEIVES} {PROBES} {PARTITIONED} {SEND_BUFFERS}",
        "environment": CONVERSIONS
        + """
            Init Init_thread Initialized Finalize Finalized Abort Query_thread Is_thread_main Session_* Info_* Abi_*
            *_errhandler Errhandler_* {Add,Remove}_error_* Error_{class,string} {Alloc,Free}_mem Wtime Wtick
            Get_{version,library_version,processor_name,hw_resource_info} Op_* Reduce_local F_sync_reg
            Comm_{spawn,spawn_multiple,get_parent,accept,connect,disconnect,join} {Open,Close}_port
            {Publish,Unpublish,Lookup}_name""",
        # A status describes a completed operation of any kind, so its accessors are not point-to-point.
        "completion": "Wait* Test* Start{,all} Cancel Request_* Grequest_* Status_* Get_count",
        "io": "File_* Register_datarep",
        "topology": "Cart* Graph* Dist_graph_* Dims_create Topo_test",
        "communicator": f"Comm_* Group_* Intercomm_* {CACHING} {MPI_1_CACHING}",
        "datatype": "Type_* Pack* Unpack* Get_address Address Get_elements{,_x} Aint_* Sizeof",
    },
)

# Every row that matches applies.
FURTHER_CLASSES = Table(
    "further class",
    {
        "send": SENDS,
        "receive": RECEIVES,
        "probe": PROBES,
        "nonblocking": NONBLOCKING,
        "persistent": PERSISTENT,
        "partitioned": PARTITIONED,
        "neighbourhood": all_forms(NEIGHBOURHOOD_COLLECTIVES),
        "one-to-all": all_forms("Bcast Scatter{,v}"),
        "all-to-one": all_forms("Gather{,v} Reduce"),
        "all-to-all": all_forms("Allgather{,v} Alltoall{,v,w} Allreduce " + REDUCE_SCATTERS),
        "scatter": all_forms("Scatter{,v}"),
        "gather": all_forms("{G,Allg,Neighbor_allg}ather{,v}"),
        "allgather": all_forms("{A,Neighbor_a}llgather{,v}"),
        "alltoall": all_forms("{A,Neighbor_a}lltoall{,v,w}"),
        "bcast": all_forms("Bcast"),
        "reduce": all_forms(f"Reduce Allreduce {REDUCE_SCATTERS}"),
        "scan": all_forms("Scan Exscan"),
        "barrier": all_forms("Barrier"),
        "wait": "Wait{,all,any,some}",
        "wait-one": "Wait",
        "waitall": "Waitall",
        "test": "Test{,all,any,some}",
        "start": "Start{,all}",
        "initialize": "Init Init_thread",
        "finalize": "Finalize",
        "abort": "Abort",
    },
)

COLLECTIVE_OVER = Table(
    "parameter that it is collective over",
    {
        # These are collective over processes that no argument names.
        "": "Init Init_thread Finalize",
        "comm": all_forms(ALL_COLLECTIVES)
        + WINDOW_CONSTRUCTORS
        + """
            Comm_{,i}dup{,_with_info} Comm_{create,split,split_type,free,set_info} Cart_sub File_open
            Comm_{spawn,spawn_multiple,accept,connect,disconnect}""",
        "comm_old": "{Cart,Graph,Dist_graph}_create Dist_graph_create_adjacent",
        "group": "Comm_create_group Comm_create_from_group",
        "local_comm": "Intercomm_create",
        "local_group": "Intercomm_create_from_groups",
        "intercomm": "Intercomm_merge",
        "win": "Win_{fence,free,set_info}",
        "fh": "File_{close,preallocate,sync,seek_shared,*_all*,*_ordered*} File_set_{size,info,view,atomicity}",
        "session": "Session_finalize",
    },
)

COUNTERS = Table(
    "counter",
    {
        "put": "Put Rput",
        "get": "Get Rget",
        "accumulate": "{A,Ra}ccumulate {G,Rg}et_accumulate Fetch_and_op Compare_and_swap",
        "win": WINDOW_CONSTRUCTORS,
        "free": "Win_free",
        "fence": "Win_fence",
        "flush": "Win_flush{,_local}{,_all}",
        "lock": "Win_lock",
        "unlock": "Win_unlock",
        "lock-all": "Win_lock_all",
        "unlock-all": "Win_unlock_all",
        "post": "Win_post",
        "start": "Win_start",
        "complete": "Win_complete",
        "wait": "Win_wait Win_test",
        "sync": "Win_sync",
        "other-window": "Win_*",
        "barrier": all_forms("Barrier"),
    },
)
