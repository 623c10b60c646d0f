//! The few library functions whose exact meaning matters, beyond what a model can say.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// To, from, bytes.
    Copy,
    /// To, byte, bytes.
    Fill,
    /// Ends the process, with the status in its first argument.
    Exit,
    /// Fortran's `stop` with a message, which is an error only if its third argument says so.
    Stop,
    /// Leaves for a handler that may go on.
    Throw,
}

impl Builtin {
    pub fn of(symbol: &[u8]) -> Option<Self> {
        let name = str::from_utf8(symbol).ok()?;
        // An intrinsic's name goes on with its types.
        let name = name.strip_prefix("llvm.").map_or(name, |rest| rest.split('.').next().unwrap_or(rest));
        Some(match name {
            "memcpy" | "memmove" | "__memcpy_chk" | "__memmove_chk" => Self::Copy,
            "memset" | "__memset_chk" => Self::Fill,
            "exit" | "_exit" | "_Exit" | "quick_exit" | "_FortranAStopStatement" | "_FortranAExit" => Self::Exit,
            "_FortranAStopStatementText" => Self::Stop,
            "__cxa_throw" | "__cxa_rethrow" | "_Unwind_Resume" | "pthread_exit" => Self::Throw,
            _ if name.contains("longjmp") || name.contains("__throw_") => Self::Throw,
            _ => return None,
        })
    }
}
