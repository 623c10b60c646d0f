//! The records that the importer fills. They borrow the importer's memory and LLVM's names.

pub use ffi::*;

#[cxx::bridge(namespace = "parlens::ir")]
mod ffi {
    /// A module, with the bodies that the caller asked for.
    struct Module<'a> {
        symbols: &'a [Symbol<'a>],
        bodies: &'a [Body<'a>],
        types: &'a [Type<'a>],
        fields: &'a [Field],
        pieces: &'a [Piece],
        scopes: &'a [Scope<'a>],
        locations: &'a [Location],
        /// The functions whose address is in the initial value of a variable.
        symbols_in_initializers: &'a [u32],
    }

    #[derive(Clone, Copy, Debug)]
    struct Symbol<'a> {
        name: &'a [u8],
        facts: SymbolFacts,
    }

    #[derive(Clone, Copy, Debug)]
    struct SymbolFacts {
        kind: SymbolKind,
        linkage: Linkage,
        is_constant: bool,
        /// Whether the module uses the symbol at all, even in bodies that were not imported.
        is_used: bool,
        /// A function's number of named parameters.
        arity: u32,
        /// A bit for each parameter that is a pointer.
        pointers: u64,
        /// The symbol that an alias stands for.
        aliasee: u32,
        /// The type of a variable.
        object_type: u32,
        /// The variable of the source, where debug information gives it.
        variable: u32,
        /// The size of a variable in bytes, up to 4 GiB.
        size: u32,
        /// A variable's first value.
        initial: Operand,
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

    /// A type of the IR, or of the source where debug information gives one.
    #[derive(Clone, Copy)]
    struct Type<'a> {
        /// Of a structure of the IR, or of a variable.
        name: &'a [u8],
        layout: Layout,
    }

    #[derive(Clone, Copy)]
    struct Layout {
        /// In bytes. Zero where it is not known.
        size: u64,
        kind: TypeKind,
        /// What an array holds, a pointer points to, or a variable is.
        element: u32,
        first_field: u32,
        field_count: u32,
    }

    #[derive(Debug)]
    #[repr(u32)]
    enum TypeKind {
        /// A union, a function, or any other type whose bytes have no one meaning.
        Opaque,
        /// Of unknown sign.
        Integer,
        Signed,
        Unsigned,
        Character,
        Boolean,
        Float,
        Complex,
        Pointer,
        Array,
        Structure,
        /// Gives a name to an object of the source.
        Variable,
    }

    #[derive(Clone, Copy)]
    struct Field {
        offset: u32,
        field_type: u32,
    }

    /// One scalar of a constant structure or array.
    #[derive(Clone, Copy)]
    struct Piece {
        offset: u32,
        size: u32,
        value: Operand,
    }

    #[derive(Clone, Copy)]
    struct Scope<'a> {
        directory: &'a [u8],
        file: &'a [u8],
        /// The symbol of the source function, where the debug information gives it.
        function: &'a [u8],
    }

    #[derive(Clone, Copy)]
    struct Location {
        scope: u32,
        line: u32,
        column: u32,
        /// The location of the call that this code was inlined into.
        inlined_at: u32,
    }

    /// A function's code. Each block and instruction owns the entries from its `first_...` up to its successor's.
    #[derive(Clone, Copy)]
    struct Body<'a> {
        symbol: u32,
        blocks: &'a [Block],
        successors: &'a [u32],
        instructions: &'a [Instruction],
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
        /// LLVM's number for the predicate of a comparison.
        predicate: u8,
        /// This and the next two are of the result or, for a store, a comparison or an extension, the first operand.
        category: Category,
        /// The width of an integer.
        bits: u8,
        /// In bytes. For an alloca, that of one element of what it allocates.
        size: u32,
        first_operand: u32,
        location: u32,
        /// The type of the object that the result points to.
        object_type: u32,
        /// The type that an `Offset` starts from, or the variable of the source that an alloca holds.
        base_type: u32,
        /// The bytes that an indirect call declares its `this` to have.
        receiver_size: u32,
    }

    #[derive(Debug)]
    enum Category {
        Other,
        Integer,
        Float,
        Pointer,
        Aggregate,
    }

    /// The kinds of instruction that the core tells apart, with their operands where they differ from LLVM's.
    #[derive(Debug)]
    enum Opcode {
        Other,
        Alloca,
        Load,
        Store,
        /// An atomic update of the address in the first operand.
        Atomic,
        /// Address, constant bytes, and then pairs of an index and its stride.
        Offset,
        /// Arguments, callee. Includes `invoke`, whose first successor is the normal one.
        Call,
        /// A call that only carries debug information.
        Marker,
        /// Address.
        LifetimeStart,
        LifetimeEnd,
        Return,
        /// The condition, if there is one.
        Branch,
        /// The value, and then that of each case. The first successor is the default.
        Switch,
        Unreachable,
        /// Pairs of a value and the position of its block.
        Phi,
        Select,
        Compare,
        Add,
        Subtract,
        Multiply,
        Divide,
        UnsignedDivide,
        Remainder,
        UnsignedRemainder,
        ShiftLeft,
        ShiftRight,
        UnsignedShiftRight,
        And,
        Or,
        Xor,
        Negate,
        Truncate,
        ZeroExtend,
        SignExtend,
        ToFloat,
        ToInteger,
        /// Any conversion that keeps the value.
        Copy,
        /// Aggregate, offset in bytes.
        Extract,
        /// Aggregate, value, offset in bytes, size of the value.
        Insert,
    }

    #[derive(Clone, Copy, Debug)]
    struct Operand {
        kind: OperandKind,
        /// The position of the instruction, argument, symbol or first piece.
        index: u32,
        /// The integer, the bits of the `double`, the offset from the symbol, or the number of pieces.
        value: i64,
    }

    #[derive(Debug)]
    #[repr(u32)]
    enum OperandKind {
        Other,
        Instruction,
        Argument,
        Symbol,
        /// A null pointer too, and a pointer that is cast from an integer.
        Integer,
        Float,
        Undefined,
        /// A constant whose bytes are zero but for its pieces.
        Aggregate,
    }

    /// A function that is defined elsewhere. In each set, bit N is parameter N and the last bit is all later ones.
    #[derive(Clone, Copy, Default)]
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
