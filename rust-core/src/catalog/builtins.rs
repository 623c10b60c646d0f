//! The few library functions whose exact meaning matters, beyond what a model can say.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// To, from, bytes.
    Copy,
    /// To, byte, bytes.
    Fill,
    /// Gives memory that holds nothing yet, or zeros.
    Allocate,
    AllocateZeroed,
    /// Puts such memory, of the size in its third argument, where its first points.
    AllocateThrough,
    /// These give -1 where there is no option, and null where there is no such variable.
    NextOption,
    Environment,
    Real(RealFunction),
    /// OpenMP's, with which threads can order what they do by hand.
    Flush,
    /// Gives its first argument.
    Identity,
    /// Compares the handles of Fortran's derived types.
    AreEqual,
    AreUnequal,
    /// Of a Fortran descriptor.
    IsContiguous,
    /// Fills the descriptor in its first argument with a temporary copy, and frees that in its second.
    CopyIn,
    CopyOut,
    OnArrays(ArrayRoutine),
    /// Gives a value that differs between processes: a time, or a name of the process or host.
    Local,
    Minimum,
    Maximum,
    Absolute,
    /// Ends the process, with the status in its first argument.
    Exit,
    /// Fortran's `stop` with a message, which is an error only if its third argument says so.
    Stop,
    /// Ends a Fortran program well. Its caller returns 0 next, so it need not end a path itself.
    EndOfProgram,
    /// Leaves for a handler that may go on.
    Throw,
}

/// Of flang's runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayRoutine {
    Assign,
    SetBounds,
    Allocate,
    AllocateFromSource,
    Deallocate,
    Print,
    StartConstructor,
    PushScalar,
    PushArray,
    Reduce(Reduction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Product,
    Maximum,
    Minimum,
}

impl ArrayRoutine {
    fn of(name: &str) -> Option<Self> {
        let verb = name.strip_prefix("Allocatable").or(name.strip_prefix("Pointer")).unwrap_or(name);
        let reduction = verb.split_once("Integer").or(verb.split_once("Real")).map(|(start, _)| start);
        Some(match reduction.unwrap_or(verb) {
            "Assign" | "AssignTemporary" => Self::Assign,
            "SetBounds" => Self::SetBounds,
            "Allocate" => Self::Allocate,
            "AllocateSource" => Self::AllocateFromSource,
            "Deallocate" => Self::Deallocate,
            "ioOutputDescriptor" => Self::Print,
            "InitArrayConstructorVector" => Self::StartConstructor,
            "PushArrayConstructorSimpleScalar" => Self::PushScalar,
            "PushArrayConstructorValue" => Self::PushArray,
            "Sum" => Self::Reduce(Reduction::Sum),
            "Product" => Self::Reduce(Reduction::Product),
            "Maxval" => Self::Reduce(Reduction::Maximum),
            "Minval" => Self::Reduce(Reduction::Minimum),
            _ => return None,
        })
    }
}

/// Those with which programs lay out their ranks and their work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum RealFunction {
    Sqrt,
    Cbrt,
    Pow,
    Log,
    Log2,
    Floor,
    Ceil,
    Round,
    Fabs,
    Fmuladd,
}

impl RealFunction {
    pub fn apply(self, first: f64, second: f64, third: f64) -> f64 {
        match self {
            Self::Sqrt => first.sqrt(),
            Self::Cbrt => first.cbrt(),
            Self::Pow => first.powf(second),
            Self::Log => first.ln(),
            Self::Log2 => first.log2(),
            Self::Floor => first.floor(),
            Self::Ceil => first.ceil(),
            Self::Round => first.round(),
            Self::Fabs => first.abs(),
            Self::Fmuladd => first * second + third,
        }
    }
}

impl Builtin {
    pub fn of(symbol: &[u8]) -> Option<Self> {
        let name = str::from_utf8(symbol).ok()?;
        // An intrinsic's name goes on with its types.
        let name = name.strip_prefix("llvm.").map_or(name, |rest| rest.split('.').next().unwrap_or(rest));
        Some(match name {
            "memcpy" | "memmove" | "__memcpy_chk" | "__memmove_chk" => Self::Copy,
            "memset" | "__memset_chk" => Self::Fill,
            "malloc" | "_Znwm" | "_Znam" => Self::Allocate,
            "calloc" => Self::AllocateZeroed,
            "posix_memalign" => Self::AllocateThrough,
            "__kmpc_flush" => Self::Flush,
            "getenv" | "secure_getenv" => Self::Environment,
            "getopt" | "getopt_long" | "getopt_long_only" => Self::NextOption,
            "expect" | "threadlocal" | "launder" => Self::Identity,
            "smin" => Self::Minimum,
            "smax" => Self::Maximum,
            "abs" | "labs" => Self::Absolute,
            "_FortranAIsContiguous" => Self::IsContiguous,
            "_FortranACopyInAssign" => Self::CopyIn,
            "_FortranACopyOutAssign" => Self::CopyOut,
            "time" | "clock" | "gettimeofday" | "clock_gettime" | "omp_get_wtime" | "getpid" | "gethostname" => {
                Self::Local
            }
            "_FortranACpuTime" | "_FortranASystemClockCount" => Self::Local,
            _ if name.starts_with("_QMmpi") && name.contains("Pequal_") => Self::AreEqual,
            _ if name.starts_with("_QMmpi") && name.contains("Punequal_") => Self::AreUnequal,
            "exit" | "_exit" | "_Exit" | "quick_exit" | "_FortranAStopStatement" | "_FortranAExit" => Self::Exit,
            "_FortranAStopStatementText" => Self::Stop,
            "_FortranAProgramEndStatement" => Self::EndOfProgram,
            "__cxa_throw" | "__cxa_rethrow" | "_Unwind_Resume" | "pthread_exit" => Self::Throw,
            _ if name.contains("longjmp") || name.contains("__throw_") => Self::Throw,
            _ if let Some(rest) = name.strip_prefix("_FortranA") => Self::OnArrays(ArrayRoutine::of(rest)?),
            _ => Self::Real(name.parse().ok()?),
        })
    }
}
