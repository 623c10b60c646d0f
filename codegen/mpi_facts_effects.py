"""What MPI routines do to memory and hidden state, where the Forum's directions do not tell the whole truth."""

from codegen.mpi_facts_classes import CALLBACKS, NONBLOCKING, PERSISTENT, RECEIVES, REDUCE_SCATTERS
from codegen.mpi_facts_standard import CONVERSIONS, TRANSFERS
from codegen.mpi_routines_names import Names, Table, all_forms

NEVER_RETURNS = Names("Abort")
VARYING_RESULT = Names("Wtime Wtick")
STATELESS = Names(f"Aint_* Get_address Address Sizeof F_sync_reg {CALLBACKS}")
# A routine that hands out a new reference to an object, such as Comm_group, changes state and is not a query.
QUERIES = Names(
    CONVERSIONS
    + """
    Comm_{rank,size,remote_size,compare,test_inter,get_parent} Group_{rank,size,compare,translate_ranks}
    {Comm,Type,Win}_get_{attr,name} Attr_get Cart_{coords,get,map,rank,shift} Cartdim_get Dims_create Topo_test
    Graph_{get,map,neighbors*} Graphdims_get Dist_graph_neighbors* Get_{count,elements*} Status_* Test_cancelled
    Type_{size*,extent,lb,ub,get_extent*,get_true_extent*,get_envelope,get_value_index,match_size} Pack* Unpack*
    Op_commutative Win_shared_query Error_{class,string} Get_{version,library_version,processor_name} Wtime Wtick
    Initialized Finalized Query_thread Is_thread_main Info_get* Session_get_{num_psets,nth_pset}
    Abi_get_{version,fortran_booleans} File_get_{amode,atomicity,byte_offset,position*,size,type_extent}
    T_category_* T_enum_* T_*_get_{num,index} T_{cvar,pvar}_{get_info,read} T_event_{copy,read,get_source}
    T_*_get_timestamp"""
)

ATTACHED_BUFFERS = "Buffer_attach.buffer *_attach_buffer.buffer"
WINDOW_MEMORY = "Win_{create,attach}.base"
# With MPI_IN_PLACE these take their input from the receive buffer. A scatter's in-place root has no receive buffer.
IN_PLACE = "{G,Allg}ather{,v} Alltoall{,v,w} Reduce Allreduce Scan Exscan " + REDUCE_SCATTERS

ACCESSES = Table(
    "access",
    [
        ("write", "*DUP_FN.attribute_val_out Precv_init.buf"),
        ("read write", all_forms(IN_PLACE, "recvbuf") + f"{ATTACHED_BUFFERS} {WINDOW_MEMORY}"),
        ("read", "Info_create_env.argv"),
        ("free", "Free_mem.base"),
        ("pointer", "{Get_address,Address}.location Win_detach.base Sizeof.x CONVERSION_FN_NULL.{userbuf,filebuf}"),
    ],
)

KEPT_UNTIL = Table(
    "lifetime",
    {
        "buffer": ATTACHED_BUFFERS,
        "window": WINDOW_MEMORY,
        "request": "Comm_idup{,_with_info}.newcomm",
    },
)
# These go on using their buffers and arrays after they return. The Forum's `asynchronous` flag misses some of those.
OUTLIVING_ROUTINES = Table("lifetime", {"request": f"{NONBLOCKING} {PERSISTENT} File_*_begin", "epoch": TRANSFERS})
PREDEFINED_CALLBACKS = Names(CALLBACKS)

# The Forum marks this as significant only at the root, unlike in the other forms of the scatter.
NOT_ROOT_ONLY = Names("Scatterv_init.recvbuf")
MAY_BE_PROC_NULL = Names("*.target_rank Win_*.rank")

SENT = "sendcount * sizeof(sendtype)"
RECEIVED = "recvcount * sizeof(recvtype)"
# An empty extent says that the arguments do not give one.
EXTENTS = Table(
    "extent",
    [
        ("", all_forms("Neighbor_alltoall{,v,w}", "*buf") + all_forms("Neighbor_allgather{,v}", "recvbuf")),
        ("", all_forms("{G,Allg}atherv Reduce_scatter", "recvbuf") + all_forms("Scatterv Reduce_scatter", "sendbuf")),
        ("", all_forms("Alltoall{v,w}", "*buf") + "File_*_end.buf T_*.buf T_*.buffer F_sync_reg.buf"),
        ("", "Status_*.f_status T_*.obj_handle"),
        ("size(comm) * " + SENT, all_forms("Scatter Alltoall", "sendbuf")),
        ("size(comm) * " + RECEIVED, all_forms("Gather Allgather Alltoall", "recvbuf")),
        ("size(comm) * recvcount * sizeof(datatype)", all_forms("Reduce_scatter_block", "sendbuf")),
        ("recvcount * sizeof(datatype)", all_forms("Reduce_scatter_block", "recvbuf")),
        ("count * sizeof(datatype)", all_forms("Reduce Allreduce Scan Exscan", "*buf") + "Reduce_local.*buf"),
        (SENT, "*.sendbuf"),
        (RECEIVED, "*.recvbuf"),
        ("partitions * count * sizeof(datatype)", "P{send,recv}_init.buf"),
        ("count * sizeof(datatype)", all_forms("Bcast", "buffer") + "*.buf"),
        ("sizeof(datatype)", "{Fetch_and_op,Compare_and_swap}.*_addr"),
        ("origin_count * sizeof(origin_datatype)", "*.origin_addr"),
        ("result_count * sizeof(result_datatype)", "*.result_addr"),
        ("incount * sizeof(datatype)", "Pack{,_external}.inbuf"),
        ("outsize", "Pack{,_external}.outbuf"),
        ("insize", "Unpack{,_external}.inbuf"),
        ("outcount * sizeof(datatype)", "Unpack{,_external}.outbuf"),
        ("size", f"{ATTACHED_BUFFERS} {WINDOW_MEMORY}"),
        ("logical_size", "Abi_*.logical_{true,false}"),
        ("incount * element", "*some.array_of_{indices,statuses}"),
        ("count * element", "*all.array_of_statuses"),
        ("indegree * element", "Dist_graph_create_adjacent.sourceweights"),
        ("outdegree * element", "Dist_graph_create_adjacent.destweights"),
        ("maxindegree * element", "Dist_graph_neighbors.sourceweights"),
        ("maxoutdegree * element", "Dist_graph_neighbors.destweights"),
    ],
)
# The arrays of these have one element for each rank; a neighbourhood's have one for each neighbour.
ARRAYS_BY_RANK = Names(all_forms("{Gather,Scatter,Allgather,Alltoall}v Alltoallw Reduce_scatter"))
# In place, the input is larger than the result, and only the value of sendbuf tells the two cases apart.
READ_WITHOUT_EXTENT = Names(all_forms("Reduce_scatter_block", "recvbuf"))

# The first row wins, and an empty word marks an ordinary output.
SPREAD = Table(
    "spread",
    [
        ("", "*.request Status_*.* Topo_test.status T_init_thread.provided T_*_free.*"),
        ("uniform", all_forms("Bcast", "buffer") + all_forms("Allreduce Allgather{,v}", "recvbuf")),
        ("varies", "*.recvbuf *.status *.array_of_statuses T_*.*"),
        (
            "varies",
            WINDOW_MEMORY
            + """
            {Get,Rget}.origin_addr *.result_addr File_{,i}read*.buf File_get_{position,position_shared}.offset
            File_get_size.size {Test,Testall,Testany,Iprobe,Improbe,Parrived,Win_test,Is_thread_main}.flag
            Request_get_status*.flag {M,Im}probe.message *any.index *some.{outcount,array_of_indices}
            {Comm,Group}_rank.rank {Cart,Graph}_map.newrank Cart_get.coords Cart_shift.rank_* Dist_graph_neighbors*.*
            Comm_{split,split_type,create,create_group}.newcomm Cart_sub.newcomm Cart_create.comm_cart
            Graph_create.comm_graph Comm_join.intercomm Group_from_session_pset.newgroup
            Session_get_{num_psets,nth_pset,pset_info}.* Get_processor_name.* Get_hw_resource_info.hw_info
            Info_create_env.info Open_port.port_name Add_error_class.errorclass Add_error_code.errorcode
            {Get_address,Address}.address *.baseptr *.buffer_addr *_get_attr.* Attr_get.* {Comm,Type,Win}_get_name.*""",
        ),
    ],
)
# What these write into a buffer came from another process.
RECEIVING_ROUTINES = Names(RECEIVES)

# The inputs of an output, where the general rules would name too many.
INPUTS = Table(
    "inputs",
    [
        ("attribute_val_in", "*DUP_FN.attribute_val_out"),
        ("", "*_FN.flag Sizeof.size"),
        ("required", "Init_thread.provided"),
        ("comm", "{Cart,Graph}_get.* Dist_graph_neighbors.*"),
        ("comm, rank", "Cart_coords.coords Graph_neighbors.neighbors"),
        ("datatype", "Type_get_contents.*"),
    ],
)
