//! What the tests of the command line share.

use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use serde_json::Value;

/// The program, started at the top of the checkout.
pub(crate) fn chemman() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chemman"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

/// What a command prints with `--json`, whatever its exit status.
pub(crate) fn json(command: &mut Command) -> Value {
    json_of(&command.arg("--json").output().unwrap())
}

/// The JSON that a finished command printed.
pub(crate) fn json_of(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no JSON; it said: {}", String::from_utf8_lossy(&output.stderr)))
}

/// A file of the checkout.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file of other people's data. Tests that call this are ignored unless asked for.
pub(crate) fn outside_data(path: &str) -> PathBuf {
    let folder =
        std::env::var_os("CHEMMAN_DATA").expect("CHEMMAN_DATA names the folder of outside data");
    Path::new(&folder).join(path)
}

/// The rows of a CSV file, each by its column names.
pub(crate) fn csv_rows(path: &Path) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

/// A folder that is removed at the end of the test.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::write(&path, contents).unwrap();
        path
    }
}
