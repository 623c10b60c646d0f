//! The closed sets of words in the format. Each is spelled in kebab case in model files and in reports.

macro_rules! vocabulary {
    ($($(#[$set_doc:meta])* $set:ident { $($(#[$doc:meta])* $word:ident),* $(,)? })*) => {$(
        $(#[$set_doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize, rkyv::Portable, serde::Serialize)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::VariantNames, strum::FromRepr, strum::Display)]
        #[rkyv(as = Self)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        #[repr(u8)]
        pub enum $set { $($(#[$doc])* $word),* }
    )*};
}

vocabulary! {
    /// How an argument is passed.
    Passing {
        /// An integer or a floating-point number.
        Value,
        /// An opaque value: an integer in one library and a pointer in another.
        Handle,
        Pointer,
    }

    /// Until when a function goes on using an address after it has returned.
    Keep { Request, Epoch, Window, Buffer, Forever }

    /// What a function returns.
    Returns {
        Nothing,
        Value,
        Handle,
        /// A pointer about which no more is known.
        Pointer,
        /// A new allocation.
        Fresh,
        /// A pointer into one of the arguments.
        Alias,
        /// A pointer to the library's own storage.
        Static,
        /// The function does not return.
        Never,
    }

    /// How an output compares between processes.
    Spread {
        /// Equal wherever the inputs that it depends on are equal.
        FollowsInputs,
        /// Can differ even for equal inputs: a rank, a clock, a file, a message.
        Varies,
        /// Equal on all ranks of the communicator, whatever their inputs.
        Uniform,
    }

    /// What a parameter means to MPI.
    Role {
        Buffer, Count, Datatype, Operation, Communicator, Window, File, Group, Info, Request, Status, Message,
        Session, ErrorHandler, Rank, Root, Source, Destination, Target, Tag, Displacement, Offset, Size, Length, Index,
        Partition, Assertion, LockType, ThreadLevel, Color, Key, Keyval, Attribute, Flag, String, Callback, Address,
        ErrorCode, ToolHandle, Other,
    }

    /// The chapters of the MPI 5.0 standard that define routines.
    Chapter {
        PointToPoint, Partitioned, Datatypes, Collectives, Communicators, Topologies, Environment, Info, Processes,
        OneSided, ExternalInterfaces, Io, Tools, Deprecated, Removed, LanguageBindings, Abi,
    }

    /// What kind of MPI routine one is. Each routine has one main class, which is one of the first eleven.
    Class {
        PointToPoint, Collective, OneSided, Io, Completion, Datatype, Communicator, Topology, Environment, Tool,
        Callback,
        Send, Receive, Probe, Nonblocking, Persistent, Partitioned, Neighbourhood,
        OneToAll, AllToOne, AllToAll,
        Scatter, Gather, Allgather, Alltoall, Bcast, Reduce, Scan, Barrier,
        Wait, WaitOne, Waitall, Test, Start, Initialize, Finalize, Abort,
    }

    /// The counter of the RMA statistics that a routine adds to.
    RmaCounter {
        Put, Get, Accumulate, Win, Free, Fence, Flush, Lock, Unlock, LockAll, UnlockAll, Post, Start, Complete, Wait,
        Sync, OtherWindow, Barrier,
    }

    /// What a function of a threading runtime does, for the counts and rules that must know more than its effects.
    Action {
        Parallel, Teams, SerializedParallel, Worksharing, NextChunk, Barrier, Single, Master, Critical, Ordered,
        EndExclusive, Lock, Unlock, Reduce, CreateTask, Task, Taskwait, Target, TargetData, ThreadId, ThreadCount,
        SetThreadCount,
    }

    /// The parameter lists that one MPI routine can have.
    Form { C, CLarge, Fortran, FortranLarge }
}

impl Form {
    pub const fn is_fortran(self) -> bool {
        matches!(self, Self::Fortran | Self::FortranLarge)
    }

    pub const fn is_large(self) -> bool {
        matches!(self, Self::CLarge | Self::FortranLarge)
    }
}
