//! Ends children and removes temporary folders when the process is interrupted or exits without unwinding.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, thread};

/// A private temporary folder.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self, String> {
        let mut leftovers = leftovers();
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("parlens-").permissions(private).tempdir();
        let path = folder.map_err(|error| format!("cannot make a temporary folder; check TMPDIR: {error}"))?.keep();
        leftovers.folders.push(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
        leftovers().folders.retain(|folder| *folder != self.0);
    }
}

pub struct Leftovers {
    pub process_groups: Vec<u32>,
    folders: Vec<PathBuf>,
}

pub fn leftovers() -> MutexGuard<'static, Leftovers> {
    static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { process_groups: Vec::new(), folders: Vec::new() });
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(install_handlers);
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn kill_process_group(leader: u32) {
    // SAFETY: The call takes no pointer, and the group is one that `run` made.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

fn remove_leftovers(leftovers: &Leftovers) {
    leftovers.process_groups.iter().copied().for_each(kill_process_group);
    for folder in &leftovers.folders {
        // A dying compiler can still add a file while the folder is being emptied.
        let _ = (0..20).any(|_| fs::remove_dir_all(folder).is_ok() || !folder.exists());
    }
}

fn install_handlers() {
    extern "C" fn at_exit() {
        remove_leftovers(&leftovers());
    }
    // SAFETY: The function lives as long as the process.
    unsafe { libc::atexit(at_exit) };
    let fatal = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];
    let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal.into_iter().filter(|signal| !is_ignored(*signal)))
    else {
        return;
    };
    thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is held to the end, so that no worker starts a child or reports a killed one.
            let leftovers = leftovers();
            remove_leftovers(&leftovers);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Under `nohup`, a hangup must stay harmless.
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: All zeroes is a valid `sigaction`, and a null new action only reads the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
