//! `chemman report`.

use std::path::{Path, PathBuf};

use super::{Exit, output};
use crate::error::Result;
use crate::experiment::Results;

pub(super) fn write(folders: &[PathBuf], out: &Path) -> Result<Exit> {
    let results = Results::merge(folders)?;
    output::print_line(format_args!("{} runs in {}", results.rows.len(), out.display()))?;
    Ok(Exit::Done)
}
