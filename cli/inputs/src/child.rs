//! Runs one child process that can neither hang us nor outlive us.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::cleanup::{kill_process_group, leftovers};

/// Runs `command` with no input and captures its output. Any exit status is `Ok`; a signal or a timeout is an error.
pub fn run(command: &mut Command, limit: Duration) -> Result<Output, String> {
    let program = Path::new(command.get_program());
    let name = program.file_name().unwrap_or_default().display().to_string();
    // A compiler driver has children of its own, which a group lets us end together with it.
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    #[cfg(target_os = "linux")]
    die_with_parent(command);
    let child = {
        let mut leftovers = leftovers();
        let child = command.spawn().map_err(|error| format!("cannot start {name}: {error}"))?;
        leftovers.process_groups.push(child.id());
        child
    };
    let leader = child.id();
    let (finished, wait_for_finish) = mpsc::channel::<()>();
    let watchdog = thread::spawn(move || {
        let timed_out = wait_for_finish.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
        if timed_out {
            kill_process_group(leader);
        }
        timed_out
    });
    let output = child.wait_with_output();
    drop(finished);
    let timed_out = watchdog.join().unwrap_or(false);
    leftovers().process_groups.retain(|group| *group != leader);
    if timed_out {
        return Err(format!("{name} was stopped because it ran for more than {limit:?}"));
    }
    let output = output.map_err(|error| format!("cannot read the output of {name}: {error}"))?;
    match output.status.signal() {
        None => Ok(output),
        Some(libc::SIGKILL) => Err(format!("{name} was killed (SIGKILL), perhaps for lack of memory")),
        Some(signal) => {
            let known_name = signal_hook::low_level::signal_name(signal);
            let signal = known_name.map_or_else(|| format!("signal {signal}"), str::to_owned);
            let errors = String::from_utf8_lossy(&output.stderr);
            let detail = errors.lines().next().map(|line| format!(": {line}")).unwrap_or_default();
            Err(format!("{name} crashed ({signal}){detail}"))
        }
    }
}

#[cfg(target_os = "linux")]
fn die_with_parent(command: &mut Command) {
    let parent = std::process::id() as libc::pid_t;
    // SAFETY: Between fork and exec the closure only makes system calls.
    unsafe {
        command.pre_exec(move || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            // A crash must not leave a core file in the user's folder.
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            if libc::getppid() != parent {
                libc::_exit(1);
            }
            Ok(())
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, milliseconds: u64) -> Result<Output, String> {
        run(Command::new("sh").args(["-c", script]), Duration::from_millis(milliseconds))
    }

    #[test]
    fn statuses_signals_and_timeouts_differ() {
        assert_eq!(shell("exit 3", 60_000).unwrap().status.code(), Some(3));
        assert_eq!(shell("kill -SEGV $$", 60_000).unwrap_err(), "sh crashed (SIGSEGV)");
        assert!(shell("sleep 600 & wait", 50).unwrap_err().contains("more than 50ms"));
    }
}
