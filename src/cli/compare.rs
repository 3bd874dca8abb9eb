//! `chemman compare`.

use std::path::{Path, PathBuf};

use super::report::{StyleArgs, chart_files};
use super::{Exit, output};
use crate::error::Result;
use crate::lab::Results;
use crate::lab::report::{self, Measure, SCATTER, Side};

/// Say whether one solver is better than another, and by how much
///
/// OLD and NEW are folders of results, or one series in each, written DIR:SERIES. Of two folders,
/// the series that have the same name are compared.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The baseline: DIR or DIR:SERIES, or with --in, SERIES
    old: String,
    /// What is set against it
    new: String,
    /// The folder of results that holds both series
    #[arg(long = "in", value_name = "DIR")]
    within: Option<PathBuf>,
    /// What to compare
    #[arg(long, value_name = "MEASURE", default_value = "time")]
    by: Measure,
    /// Where to write the scatter plot
    #[arg(long, value_name = "DIR", default_value = "out/compare")]
    out: PathBuf,
    #[command(flatten)]
    style: StyleArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let [old, new] = [&args.old, &args.new].map(|text| match &args.within {
        Some(folder) => (folder.as_path(), Some(text.as_str())),
        None => split(text),
    });
    let load = |folder| Results::merge(&Results::find(folder)?);
    let results = [load(old.0)?, load(new.0)?];
    let sides = [(old, &results[0]), (new, &results[1])].map(|((folder, series), results)| Side {
        results,
        folder: folder.display().to_string(),
        series,
    });
    let style = args.style.into();
    let compared = report::compare(&sides, args.by, &args.out, style)?;
    if args.json {
        output::print_json(compared.json)?;
    } else {
        output::print_line(compared.text)?;
        output::print_fields(&[("chart", chart_files(&args.out, &[SCATTER], style))])?;
    }
    Ok(Exit::Done)
}

/// The folder and the series in `DIR:SERIES`. Either name may hold a colon itself.
fn split(text: &str) -> (&Path, Option<&str>) {
    let whole = (Path::new(text), None);
    let parts =
        text.rmatch_indices(':').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
    [whole].into_iter().chain(parts).find(|(folder, _)| folder.is_dir()).unwrap_or(whole)
}
