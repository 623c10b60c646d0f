//! The MPI routines whose meaning the checks need beyond their classes and their parameters' roles.

use super::Routine;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Procedure {
    #[default]
    Other,
    /// May be called before `MPI_Init` and after `MPI_Finalize`.
    #[strum(
        serialize = "get_version",
        serialize = "get_library_version",
        serialize = "error_class",
        serialize = "error_string"
    )]
    Always,
    Initialized,
    Finalized,
    SessionInit,
    CommRank,
    CommSize,
    /// These keep the group, or may.
    #[strum(
        serialize = "comm_dup",
        serialize = "comm_dup_with_info",
        serialize = "dist_graph_create",
        serialize = "dist_graph_create_adjacent"
    )]
    #[strum(serialize = "comm_idup", serialize = "comm_idup_with_info")]
    CommDup,
    CommSplit,
    CommSplitType,
    #[strum(serialize = "comm_create", serialize = "comm_create_group")]
    CommCreate,
    CommGroup,
    WinGetGroup,
    GroupSize,
    GroupIncl,
    GroupExcl,
    CartCreate,
    CartSub,
    CartGet,
    CartShift,
    CartCoords,
    CartRank,
    DimsCreate,
    #[strum(serialize = "comm_free", serialize = "comm_disconnect", serialize = "type_free", serialize = "op_free")]
    #[strum(serialize = "group_free", serialize = "win_free", serialize = "file_close", serialize = "info_free")]
    Free,
    #[strum(serialize = "comm_set_errhandler", serialize = "win_set_errhandler", serialize = "errhandler_set")]
    SetErrorHandler,
    RequestFree,
    RequestGetStatus,
    Cancel,
    AllocMem,
    #[strum(serialize = "get_address", serialize = "address")]
    GetAddress,
    GetCount,
    Wtime,
    TypeCommit,
    TypeDup,
    TypeSize,
    TypeContiguous,
    TypeVector,
    #[strum(serialize = "type_create_hvector", serialize = "type_hvector")]
    TypeHvector,
    #[strum(serialize = "type_indexed", serialize = "type_create_indexed_block")]
    TypeIndexed,
    #[strum(serialize = "type_create_hindexed", serialize = "type_hindexed", serialize = "type_create_hindexed_block")]
    TypeHindexed,
    #[strum(serialize = "type_create_struct", serialize = "type_struct")]
    TypeStruct,
    TypeCreateResized,
    #[strum(serialize = "type_create_subarray", serialize = "type_create_darray")]
    TypeArray,
    #[strum(serialize = "ssend", serialize = "issend", serialize = "ssend_init")]
    SynchronousSend,
    #[strum(serialize = "bsend", serialize = "ibsend", serialize = "bsend_init")]
    BufferedSend,
    #[strum(serialize = "rsend", serialize = "irsend", serialize = "rsend_init")]
    ReadySend,
    #[strum(serialize = "win_flush_local", serialize = "win_flush_local_all")]
    FlushLocal,
    WinCreateDynamic,
    WinAllocateShared,
    Pready,
}

impl Procedure {
    pub fn of(routine: &Routine) -> Self {
        routine.name["MPI_".len()..].parse().unwrap_or_default()
    }
}

/// The others give a time, an address or a converted handle.
pub fn gives_error_code(routine: &Routine) -> bool {
    let name = &routine.name["MPI_".len()..];
    let converts =
        ["_c2f", "_f2c", "_toint", "_fromint"].iter().any(|end| name.ends_with(end)) && !name.starts_with("Status");
    !converts && !name.starts_with("Wti") && !name.starts_with("Aint")
}
