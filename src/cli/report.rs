//! `chemman report`.

use std::path::{Path, PathBuf};

use super::{Exit, output};
use crate::error::Result;
use crate::experiment::Results;
use crate::report;

const MAX_CONTRADICTIONS_SHOWN: usize = 20;

/// Make tables and charts from the results of `run`, and merge shards
///
/// Writes summary.md, table.tex, report.html, and charts in SVG and PNG. Exits 1 if a score beats
/// a bound or a proof was rejected.
#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of results, or a folder that holds shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to write [default: DIR if there is one, else out/report]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let found = args.folders.iter().map(|folder| Results::find(folder));
    let sources = found.collect::<Result<Vec<_>>>()?.concat();
    let out = args.out.unwrap_or_else(|| match args.folders.as_slice() {
        [only] => only.clone(),
        _ => "out/report".into(),
    });
    write(&sources, &out)
}

pub(super) fn write(sources: &[PathBuf], out: &Path) -> Result<Exit> {
    let results = Results::merge(sources)?;
    let report = report::write(&results, out)?;
    let mut runs = sources[0].join("runs.csv");
    if sources.len() > 1 {
        results.save(out, "merged-")?;
        runs = out.join("merged-runs.csv");
    }
    let shown = |name: &str| out.join(name).display().to_string();
    let mut files = vec![("runs", runs.display().to_string()), ("report", shown("report.html"))];
    files.push(("tables", format!("{}, table.tex", shown("summary.md"))));
    if !report.charts.is_empty() {
        files.push((
            "charts",
            format!("{}.png, each also as .svg", shown(&report.charts.join(".png, "))),
        ));
    }
    output::print_line(report.overview)?;
    output::print_fields(&files)?;
    report.warnings.iter().for_each(output::warn);
    for contradiction in report.contradictions.iter().take(MAX_CONTRADICTIONS_SHOWN) {
        output::note(format_args!("CONTRADICTION: {contradiction}"));
    }
    if let more @ 1.. = report.contradictions.len().saturating_sub(MAX_CONTRADICTIONS_SHOWN) {
        output::note(format_args!("and {more} more, listed in {}", shown("summary.md")));
    }
    Ok(if report.contradictions.is_empty() { Exit::Done } else { Exit::No })
}
