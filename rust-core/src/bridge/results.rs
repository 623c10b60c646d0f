//! The results that other plugins see. The header generated from this file is installed as `parlens/Results.h`.

pub use ffi::*;

#[cxx::bridge(namespace = "parlens")]
mod ffi {
    /// Call sites of MPI's one-sided routines. The fields have the names of the JSON keys.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
    struct RMAStatistics {
        /// Calls to any MPI routine.
        mpi: u32,
        put: u32,
        get: u32,
        /// The atomic operations too.
        accumulate: u32,
        /// The four constructors.
        win: u32,
        free: u32,
        fence: u32,
        flush: u32,
        lock: u32,
        unlock: u32,
        lock_all: u32,
        unlock_all: u32,
        post: u32,
        start: u32,
        complete: u32,
        /// Waiting for or testing the end of an exposure epoch.
        wait: u32,
        sync: u32,
        /// Every other window routine: attach, detach, queries, attributes and so on.
        other_window: u32,
        barrier: u32,
        /// The sum of the counters from `put` to `other_window`.
        total_rma: u32,
        /// The sum of `put`, `get` and `accumulate`.
        total_one_sided: u32,
    }

    /// Where an answer about an external function comes from.
    #[derive(Debug)]
    enum EffectSource {
        /// Nothing is known: the function may touch anything that its arguments lead to.
        Unknown,
        /// The type alone limits what it can do to its arguments.
        Signature,
        /// The declaration's attributes.
        Attributes,
        /// The built-in catalog.
        Table,
        /// The user's model file.
        User,
    }

    /// What a call may do. In each set, bit N is argument N, and the last bit is the variadic tail.
    #[derive(Clone, Copy, Debug)]
    struct ExternalEffects {
        source: EffectSource,
        /// The number of named parameters.
        arity: u32,
        is_variadic: bool,
        returns_pointer: bool,
        never_returns: bool,
        /// Hidden state is all that the arguments do not lead to: globals, files, the library's own memory.
        reads_state: bool,
        writes_state: bool,
        reads: u64,
        /// Includes writes that land after the call returns.
        writes: u64,
        frees: u64,
        /// The addresses that may still be used after the call returns.
        keeps: u64,
    }

    /// The counters of the instruction census. Each has its name in snake case in reports.
    #[derive(Debug)]
    enum Counter {
        Functions,
        Kernels,
        AddressTakenFunctions,
        FunctionsWithDebugInfo,
        All,
        Blocks,
        UsedInOtherBlocks,
        NotUsedInOtherBlocks,
        Loops,
        OuterLoops,
        /// The one counter that is not summed over functions.
        MaxLoopDepth,
        InLoops,
        /// The instructions in the headers of loops at depth 1 and 2.
        InLoopHeaders,
        Calls,
        DefinedCalls,
        ExternalCalls,
        IndirectCalls,
        IntrinsicCalls,
        AssemblyCalls,
        AssemblyCallsWithPointers,
        Allocas,
        ScalarAllocas,
        AggregateAllocas,
        // Each of the next four is followed by its share in each address space.
        Loads,
        PrivateLoads,
        GlobalLoads,
        ConstantLoads,
        LocalLoads,
        GenericLoads,
        OtherLoads,
        Stores,
        PrivateStores,
        GlobalStores,
        ConstantStores,
        LocalStores,
        GenericStores,
        OtherStores,
        MemoryIntrinsics,
        PrivateMemoryIntrinsics,
        GlobalMemoryIntrinsics,
        ConstantMemoryIntrinsics,
        LocalMemoryIntrinsics,
        GenericMemoryIntrinsics,
        OtherMemoryIntrinsics,
        Atomics,
        PrivateAtomics,
        GlobalAtomics,
        ConstantAtomics,
        LocalAtomics,
        GenericAtomics,
        OtherAtomics,
        StoresOutsidePrivate,
        GenericPointers,
        AddressSpaceCasts,
        Fences,
        Barriers,
        CrossLaneOperations,
        ImageAccesses,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct InstructionCounts {
        /// By `Counter`.
        counters: [u32; 58],
        /// By the host's own opcode numbers.
        opcodes: [u32; 96],
        /// The function is one half of an OpenCL kernel whose other half holds its code, so no total includes it.
        is_duplicate: bool,
    }
}
