//! `chemman import`.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{Source, check_one_standard_input, check_route_output};
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::export::{Family, Format, Reduced, import};
use crate::files;
use crate::outputs::Input;

/// Turn another solver's tour of an export into a route
///
/// Give the instance that was exported, not the export. The tour shows which export it belongs to.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// A tour of the .gtsp, .atsp or .tsp export: a TSPLIB .tour or Concorde's .sol
    tour: PathBuf,
    /// Write the route to this file; with -, print the route alone
    #[arg(long, value_name = "ROUTE_FILE")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    check_one_standard_input([&args.tour, &args.source.file])?;
    let instance = args.source.load()?;
    if let Some(out) = &args.out {
        Input::at(&args.tour).protect("the tour", out)?;
        check_route_output(&instance, out)?;
    }
    let text = files::decode(&files::read(&args.tour, files::Limits::TOUR)?);
    let reduced = Reduced::new(&instance, "import", Format::Tours(Family::Tsp))?;
    let (family, route) = import(&reduced, &text, &files::label(&args.tour), output::warn)?;
    let replay = instance.game.replay(&route);
    if let Some(reason) = replay.reason {
        return Err(Error::solver(format!("the imported route does not replay: {reason}")));
    }
    if let Some(out) = &args.out {
        output::deliver(Some(out), instance.route_file(&route, out))?;
    }
    match &args.out {
        Some(out) if files::is_standard_stream(out) => {}
        _ if args.json => output::print_json(json!({
            "instance": instance.name(),
            "format": family.extension(),
            "verdict": replay.verdict.to_string(),
            "score": replay.score.value(),
            "route": route,
        }))?,
        _ => output::print_fields(&[
            ("format", family.extension().into()),
            ("verdict", replay.verdict.to_string()),
            ("score", replay.score.to_string()),
            ("route", route),
        ])?,
    }
    Ok(Exit::Done)
}
