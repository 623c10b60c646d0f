//! Reads one file of IR. LLVM can crash on a damaged file, so this runs in a child process.

use std::ffi::{CStr, c_char};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::ptr::null_mut;
use std::time::Duration;

#[cfg(feature = "llvm-19")]
use llvm_sys_19 as llvm;
#[cfg(not(feature = "llvm-19"))]
use llvm_sys_22 as llvm;

use llvm::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm::prelude::LLVMModuleRef;

unsafe extern "C" {
    fn closefrom(first: i32);
    #[link_name = "parlensNameOpcodes"]
    pub safe fn name_opcodes();
    #[link_name = "parlensExportModule"]
    fn export_module(module: LLVMModuleRef) -> bool;
}

/// LLVM reads the largest real modules in seconds, but a damaged one can make it loop.
const READ_LIMIT: Duration = Duration::from_secs(600);

pub fn read_in_child(file: &Path) -> Result<Vec<u64>, String> {
    let (mut child, file) = (Command::new("reader"), file.to_owned());
    // Loading LLVM into a new program takes longer than reading most files, so the child is a fork that never execs.
    // SAFETY: glibc keeps its allocator usable in a fork, and the child takes no other lock that our threads take.
    unsafe { child.pre_exec(move || run_in_fork(&file)) };
    let output =
        parlens_inputs::run(&mut child, READ_LIMIT).map_err(|cause| format!("it is damaged: LLVM's {cause}"))?;
    match output.status.success() {
        true => Ok(bytemuck::pod_collect_to_vec(&output.stdout)),
        false => {
            Err(String::from_utf8_lossy(&output.stderr).trim().lines().last().unwrap_or("it is damaged").to_owned())
        }
    }
}

fn run_in_fork(file: &Path) -> ! {
    use std::os::fd::FromRawFd;
    // SAFETY: these change only this process, which owns no descriptor but the three standard ones.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        [libc::SIGINT, libc::SIGTERM, libc::SIGHUP]
            .into_iter()
            .for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        // The parent waits for one of these to close before it reads our output.
        closefrom(3);
        let failure = send_module(file).err();
        failure.iter().for_each(|cause| _ = writeln!(std::fs::File::from_raw_fd(2), "{cause}"));
        libc::_exit(failure.is_some().into())
    }
}

/// Writes the module to standard output. Nothing is freed, since the process ends next.
fn send_module(path: &Path) -> Result<(), String> {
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
