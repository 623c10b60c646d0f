//! Reads one file of IR. LLVM can crash on a damaged file, so this runs in a child process.

use std::ffi::{CStr, c_char};
use std::path::Path;
use std::ptr::null_mut;

#[cfg(feature = "llvm-19")]
use llvm_sys_19 as llvm;
#[cfg(not(feature = "llvm-19"))]
use llvm_sys_22 as llvm;

use llvm::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm::prelude::LLVMModuleRef;

unsafe extern "C" {
    #[link_name = "parlensNameOpcodes"]
    pub safe fn name_opcodes();
    #[link_name = "parlensExportModule"]
    fn export_module(module: LLVMModuleRef) -> bool;
}

/// Writes the module to standard output. Nothing is freed, since the process ends next.
pub fn send_module(path: &Path) -> Result<(), String> {
    let mut bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
    if bytes.trim_ascii().is_empty() {
        return Err("the file is empty".to_owned());
    }
    // LLVM's text parser needs a terminator, and knows no byte-order mark.
    bytes.push(0);
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let (mut module, mut message) = (null_mut(), null_mut::<c_char>());
    // SAFETY: the bytes outlive the module, and LLVM sets `message` to a C string whenever it fails.
    unsafe {
        let cause = |message| CStr::from_ptr(message).to_string_lossy().lines().next().unwrap_or_default().to_owned();
        let buffer = llvm::core::LLVMCreateMemoryBufferWithMemoryRange(
            bytes.as_ptr().cast(),
            bytes.len() - 1,
            c"line".as_ptr(),
            0,
        );
        let context = llvm::core::LLVMContextCreate();
        llvm::core::LLVMContextSetDiscardValueNames(context, bytes.starts_with(b"BC").into());
        #[allow(deprecated, reason = "LLVM 19 lacks its replacement")]
        if llvm::ir_reader::LLVMParseIRInContext(context, buffer, &mut module, &mut message) != 0 {
            let cause = cause(message).replace("line: error: ", "").replacen("line:", "line ", 1);
            return Err(format!(
                "LLVM {} cannot read it; it is damaged, or from a newer LLVM: {cause}",
                env!("PARLENS_LLVM_VERSION")
            ));
        }
        if LLVMVerifyModule(module, LLVMVerifierFailureAction::LLVMReturnStatusAction, &mut message) != 0 {
            return Err(format!("it is not valid IR: {}", cause(message)));
        }
        export_module(module).then_some(()).ok_or("its module could not be sent".to_owned())
    }
}
