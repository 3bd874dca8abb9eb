//! Results go to standard output, and notes to standard error. A closed pipe is no error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use comfy_table::{CellAlignment, Table, presets};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::files;
use crate::instance::{Instance, Score};
use crate::methods::warnings;
use crate::proof::Proof;
use crate::solver::checkpoint::CheckpointStatus;
use crate::solver::problem::Termination;
pub(super) use crate::text::percent;
use crate::tours::{Network, shown};

pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    stream(|out| out.write_all(text.as_ref()))
}

/// Like [`print`], for contents that are streamed.
pub(super) fn stream(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write to standard output", cause))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_line(line: impl Display) -> Result<()> {
    print(format!("{line}\n"))
}

/// Prints an object, with the warnings so far under `warnings`.
pub(super) fn print_json(mut result: Value) -> Result<()> {
    result["warnings"] = warnings_so_far().as_slice().into();
    print_line(result)
}

/// Prints names and values in two columns.
pub(super) fn print_fields(fields: &[(&str, String)]) -> Result<()> {
    let width = fields.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line = |(name, value): &(&str, String)| {
        format!("{name:width$}  {value}").trim_end().to_owned() + "\n"
    };
    print(fields.iter().map(line).collect::<String>())
}

/// A table with no lines, whose first column names each row and whose others hold figures.
pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        if index == 0 {
            column.set_padding((0, 0));
        } else {
            column.set_padding((3, 0)).set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Writes to a file, or to standard output if there is none or it is `-`.
pub(super) fn deliver(path: Option<&Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    match path.filter(|path| !files::is_standard_stream(path)) {
        Some(path) => files::write(path, contents),
        None => print(contents),
    }
}

pub(super) fn note(line: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{line}");
}

pub(super) fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
    warnings_so_far().push(warning.to_string());
}

/// The warnings so far. They can be global because a process runs one command.
fn warnings_so_far() -> MutexGuard<'static, Vec<String>> {
    static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn warn_if_numerical(termination: Termination) {
    warnings::numerical(termination).into_iter().for_each(warn);
}

pub(super) fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

/// Lengths for people, each under its name. There are none where the score is the length.
pub(super) fn length_fields(
    instance: &Instance,
    [length, missed_prizes]: [Option<f64>; 2],
    [bound, scale]: [Option<f64>; 2],
) -> Vec<(&'static str, String)> {
    let scale = scale.filter(|_| is_scaled(instance, scale));
    let figures = [
        ("length", length, false),
        ("missed prizes", missed_prizes, false),
        ("length bound", bound, true),
        ("scale", scale, false),
    ];
    let field = |(name, value, is_bound): (_, Option<f64>, _)| {
        let has_prizes = is_bound && missed_prizes.is_some();
        let remark = if has_prizes { " (with the missed prizes)" } else { "" };
        Some((name, shown(scale.and(value)?, is_bound) + remark))
    };
    figures.into_iter().filter_map(field).collect()
}

/// Whether the scores of a run in this scale are not the lengths themselves.
pub(super) fn is_scaled(instance: &Instance, scale: Option<f64>) -> bool {
    scale.is_some_and(|scale| scale != 1.0 || instance.network().is_some_and(Network::is_scaled))
}

/// A scale, as a whole number if it is one.
pub(super) fn json_scale(scale: Option<f64>) -> Value {
    match scale {
        Some(scale) if scale as u64 as f64 == scale => (scale as u64).into(),
        scale => scale.into(),
    }
}

/// Adds the keys that tell how an instance with places was read, and what its routes must be like.
pub(super) fn add_course(result: &mut Value, instance: &Instance) {
    result["no_return"] = instance.network().map(|network| network.course().is_open).into();
    result["revisit"] = instance.network().map(|network| network.course().revisits).into();
    result["read"] = instance.reading().into();
    [result["first"], result["last"]] = instance.end_names().map(Value::from);
}

/// The parts of a score as a JSON object, or null for a score that is one number.
pub(super) fn json_parts(score: Option<&Score>) -> Value {
    let parts: serde_json::Map<_, _> = score
        .iter()
        .flat_map(|score| score.parts())
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    if parts.is_empty() { Value::Null } else { parts.into() }
}

/// The sum of a score or a bound for each instance. There is none if one is missing, or if they do
/// not add up: scores in parts, those of different games, and lengths, which each have their unit.
pub(super) fn total<'a>(all: impl Iterator<Item = (&'a Instance, Option<Score>)>) -> Option<i64> {
    let (mut sum, mut game) = (0_i64, None);
    for (instance, score) in all {
        let score = score.filter(|score| score.parts().next().is_none())?;
        let is_alike = *game.get_or_insert(instance.game()) == instance.game();
        sum =
            sum.checked_add(score.value()).filter(|_| is_alike && instance.network().is_none())?;
    }
    Some(sum)
}

/// Warns if a proof was asked for and there is none, as for an instance with no valid route.
pub(super) fn warn_if_no_proof(proof: Option<&Proof>, path: Option<&Path>) {
    if let (None, Some(path)) = (proof, path) {
        warn(format_args!("there is no bound to prove, so {} is not written", path.display()));
    }
}

/// Saves the proof, if one was asked for and there is one.
pub(super) fn save_proof(proof: Option<&Proof>, path: Option<&Path>) -> Result<()> {
    match proof.zip(path) {
        Some((proof, path)) if files::is_standard_stream(path) => stream(|out| proof.write(out)),
        Some((proof, path)) => proof.save(path),
        None => Ok(()),
    }
}

/// What a run has left in its checkpoint, in words.
pub(super) fn checkpoint(status: &CheckpointStatus) -> String {
    let CheckpointStatus { resumed, saved, nodes, open, .. } = status;
    let resumed = if *resumed { "resumed and " } else { "" };
    if *saved {
        format!("{resumed}saved; nodes: {nodes} done, {open} open")
    } else {
        "not saved".into()
    }
}

/// Fails if a checkpoint could not be written.
pub(super) fn check_saved(status: Option<&CheckpointStatus>) -> Result<()> {
    status.and_then(|status| status.error.clone()).map_or(Ok(()), Err)
}
