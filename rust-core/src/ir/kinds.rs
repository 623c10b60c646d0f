//! What the instruction census needs of a function: the kind of each instruction, and no operand.

pub use ffi::*;

#[cxx::bridge(namespace = "parlens::ir")]
mod ffi {
    extern "C++" {
        include!("parlens-core/src/ir/records.rs.h");
        type Block = crate::ir::Block;
    }

    struct Kinds<'a> {
        /// The module's target triple.
        target: &'a [u8],
        blocks: &'a [Block],
        successors: &'a [u32],
        instructions: &'a [Kind],
        /// This and `calls` are filled only for a GPU target.
        symbol: &'a [u8],
        calls: &'a [NamedCall<'a>],
        is_kernel: bool,
        is_used: bool,
        is_address_taken: bool,
        has_debug_info: bool,
    }

    #[derive(Clone, Copy)]
    struct Kind {
        /// The host's own number.
        opcode: u8,
        family: Family,
        /// The address space that is accessed, or that a memory intrinsic writes.
        space: u8,
        /// The address space of the result, if `gives_pointer`.
        result_space: u8,
        gives_pointer: bool,
        is_used_in_other_block: bool,
        is_atomic: bool,
        /// A store whose address is an offset from an alloca.
        is_to_stack: bool,
    }

    enum Family {
        Other,
        Load,
        Store,
        ReadModifyWrite,
        Fence,
        ScalarAlloca,
        AggregateAlloca,
        AddressSpaceCast,
        DefinedCall,
        ExternalCall,
        IndirectCall,
        Intrinsic,
        MemoryIntrinsic,
        Assembly,
        AssemblyWithPointers,
    }

    struct NamedCall<'a> {
        /// The callee's symbol, or the text of inline assembly.
        name: &'a [u8],
        /// The address space of the first pointer argument.
        space: u8,
    }
}
