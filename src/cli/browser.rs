//! Shows a file in the user's browser.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::output;

const SYSTEM_OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};

/// Opens `path` with `$BROWSER`, or else with the system's opener. The file is written by now, so
/// a failure is only a warning.
pub(super) fn open(path: &Path) {
    let chosen = std::env::var_os("BROWSER").filter(|browser| !browser.is_empty());
    let program = chosen.unwrap_or_else(|| SYSTEM_OPENER.into());
    if let Err(cause) = launch(&program, path) {
        let (path, program) = (path.display(), program.display());
        output::warn(format_args!(
            "cannot open {path} with {program}: {cause}; open it yourself, or set BROWSER"
        ));
    }
}

fn launch(program: &OsString, path: &Path) -> io::Result<()> {
    // An absolute path cannot be taken for an option or a web address.
    let mut child = Command::new(program)
        .arg(std::path::absolute(path)?)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // An opener fails at once, while a browser runs until it is closed.
    for _ in 0..50 {
        match child.try_wait()? {
            // Explorer reports a failure even when it succeeds.
            Some(status) if status.success() || cfg!(windows) => break,
            Some(status) => return Err(io::Error::other(status.to_string())),
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    Ok(())
}
