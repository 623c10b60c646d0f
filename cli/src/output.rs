//! Writes a result to standard output, or whole to a file.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Text keeps its styles only on a terminal, and only without `NO_COLOR`.
pub fn write_styled(text: &str, file: Option<&Path>) -> Result<(), String> {
    match (file, anstream::AutoStream::choice(&io::stdout())) {
        (None, anstream::ColorChoice::Always | anstream::ColorChoice::AlwaysAnsi) => write(text, file),
        _ => write(&anstream::adapter::strip_str(text).to_string(), file),
    }
}

pub fn write(text: &str, file: Option<&Path>) -> Result<(), String> {
    match file {
        Some(path) => replace(path, text).map_err(|error| format!("cannot write {}: {error}", path.display())),
        None => match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
            // The reader, such as `head`, has had all that it wants.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the result: {error}")),
            _ => Ok(()),
        },
    }
}

/// Writes a line to standard error. If that is full or closed, the status is all that is left.
pub fn complain(message: impl std::fmt::Display) {
    _ = writeln!(anstream::stderr(), "parlens: {message}");
}

/// Fails before the work starts, if its result could not be saved.
pub fn check_writable(file: Option<&Path>) -> Result<(), String> {
    match file.map(|path| (path, std::path::absolute(path))) {
        Some((path, Ok(whole))) if !whole.parent().is_some_and(Path::is_dir) => {
            Err(format!("cannot write {}: its folder does not exist", path.display()))
        }
        Some((path, _)) if path.is_dir() => Err(format!("cannot write {}: it is a folder", path.display())),
        _ => Ok(()),
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fs::write(path, text);
    }
    // A link keeps pointing to the file.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = existing.map_or(Permissions::from_mode(0o666), |metadata| metadata.permissions());
    let mut file = tempfile::Builder::new()
        .prefix(".parlens-")
        .permissions(permissions)
        .tempfile_in(path.parent().unwrap_or(&path))?;
    file.as_file_mut().write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
