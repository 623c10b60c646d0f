//! The records that the importer fills. They borrow the importer's memory and LLVM's names.

pub use ffi::*;

#[cxx::bridge(namespace = "parlens::ir")]
mod ffi {
    /// A module, with the bodies that the caller asked for.
    struct Module<'a> {
        symbols: &'a [Symbol<'a>],
        bodies: &'a [Body<'a>],
        types: &'a [Type<'a>],
        locations: &'a [Location<'a>],
        /// The functions whose address is in the initial value of a variable.
        symbols_in_initializers: &'a [u32],
    }

    #[derive(Clone, Copy, Debug)]
    struct Symbol<'a> {
        name: &'a [u8],
        kind: SymbolKind,
        linkage: Linkage,
        /// A function's number of named parameters.
        arity: u32,
        /// The symbol that an alias stands for.
        aliasee: u32,
        /// The type of a variable.
        object_type: u32,
        /// A constant integer variable's value, if `has_value`.
        value: i64,
        has_value: bool,
    }

    #[derive(Debug)]
    enum SymbolKind {
        Function,
        Alias,
        Variable,
    }

    #[derive(Debug)]
    enum Linkage {
        /// Defined in another module.
        External,
        /// Defined here and perhaps in other modules too, as inline functions and templates are.
        Shared,
        /// Defined here, for this module alone.
        Local,
        /// Defined here, for all modules.
        Exported,
    }

    /// A named structure. An array has the type of its elements.
    struct Type<'a> {
        name: &'a [u8],
    }

    struct Location<'a> {
        file: &'a [u8],
        /// The symbol of the source function, where the debug information gives it.
        function: &'a [u8],
        line: u32,
        column: u32,
        /// The location of the call that this code was inlined into.
        inlined_at: u32,
    }

    /// A function's code. Each block and instruction owns the entries from its `first_...` up to its successor's.
    struct Body<'a> {
        symbol: u32,
        blocks: &'a [Block],
        successors: &'a [u32],
        instructions: &'a [Instruction],
        /// Empty unless the caller asked for operands.
        operands: &'a [Operand],
    }

    #[derive(Clone, Copy)]
    struct Block {
        first_instruction: u32,
        first_successor: u32,
    }

    #[derive(Clone, Copy)]
    struct Instruction {
        opcode: Opcode,
        first_operand: u32,
        location: u32,
        /// The type of the object that the result points to.
        object_type: u32,
        /// The type that an `Offset` starts from.
        base_type: u32,
        /// The bytes that an indirect call declares its `this` to have.
        receiver_size: u32,
    }

    /// The kinds of instruction that the core tells apart, with their operands.
    #[derive(Debug)]
    enum Opcode {
        Other,
        Alloca,
        /// Address.
        Load,
        /// Value, address.
        Store,
        /// Address, and the bytes added if they are constant.
        Offset,
        /// Arguments, callee. Includes `invoke`.
        Call,
        /// A call that only marks a lifetime or carries debug information.
        Marker,
        /// The result, if there is one.
        Return,
    }

    #[derive(Clone, Copy, Debug)]
    struct Operand {
        kind: OperandKind,
        /// The position of the instruction, argument or symbol.
        index: u32,
        /// The integer, or the offset from the symbol.
        value: i64,
    }

    #[derive(Debug)]
    enum OperandKind {
        Other,
        Instruction,
        Argument,
        Symbol,
        Integer,
    }

    /// A function that is defined elsewhere. In each set, bit N is parameter N and the last bit is all later ones.
    #[derive(Clone, Copy)]
    struct Declaration<'a> {
        name: &'a [u8],
        arity: u32,
        pointers: u64,
        is_variadic: bool,
        returns_value: bool,
        returns_pointer: bool,
        is_intrinsic: bool,
        attributes: Attributes,
    }

    /// What a declaration's attributes promise. The default promises nothing.
    #[derive(Clone, Copy, Default)]
    struct Attributes {
        never_reads_arguments: bool,
        never_writes_arguments: bool,
        never_reads_state: bool,
        never_writes_state: bool,
        never_frees: bool,
        never_returns: bool,
        unread: u64,
        unwritten: u64,
        unkept: u64,
    }
}
