//! `chemman score`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::arguments::{Source, pairs};
use super::{Exit, output};
use crate::error::Result;
use crate::files;
use crate::instance::{Instance, Replay, Verdict};
use crate::tours::shown;

/// Check routes against the rules, and give their scores
///
/// Names the first illegal move, or what is left to collect. Exits 1 unless every route is valid.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// The route to check
    route_file: PathBuf,
    /// Further mazes, each followed by its route; the scores are added up
    #[arg(value_name = "FILE ROUTE_FILE")]
    more: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

struct Scored {
    instance: Instance,
    /// The name of the route's file.
    name: String,
    replay: Replay,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let paths = [vec![args.source.file.clone(), args.route_file], args.more].concat();
    let score = |[file, route_file]: &[PathBuf; 2]| {
        let instance = args.source.load_file(file)?;
        let replay = instance.game.replay(&instance.load_route(route_file, output::warn)?);
        Ok(Scored { instance, name: files::short_label(route_file), replay })
    };
    let all = pairs(&paths)?.iter().map(score).collect::<Result<Vec<_>>>()?;
    let scores =
        all.iter().map(|it| (&it.instance, it.is_valid().then(|| it.replay.score.clone())));
    let total = output::total(scores);
    match &all[..] {
        [only] if args.json => output::print_json(only.json())?,
        [only] => output::print_fields(&only.fields())?,
        _ if args.json => {
            let routes: Value = all.iter().map(Scored::json).collect();
            output::print_json(json!({ "routes": routes, "total": total }))?;
        }
        _ => output::print(overview(&all, total))?,
    }
    Ok(if all.iter().all(Scored::is_valid) { Exit::Done } else { Exit::No })
}

/// A row for each route, and below them the reason for each that is not valid.
fn overview(all: &[Scored], total: Option<i64>) -> String {
    let row = |Scored { instance, name, replay }: &Scored| {
        let length = replay.length.filter(|_| output::is_scaled(instance, instance.scale()));
        let score =
            length.map_or(replay.score.to_string(), |it| format!("length {}", shown(it, false)));
        [instance.name().into(), name.clone(), replay.verdict.to_string(), score]
    };
    let total =
        total.map(|total| ["total".into(), String::new(), String::new(), total.to_string()]);
    let table =
        output::table(["instance", "route", "verdict", "score"], all.iter().map(row).chain(total));
    let reason = |it: &Scored| Some(format!("{}: {}\n", it.name, it.replay.reason.as_ref()?));
    format!("{table}\n{}", all.iter().filter_map(reason).collect::<String>())
}

impl Scored {
    fn is_valid(&self) -> bool {
        self.replay.verdict == Verdict::Valid
    }

    fn json(&self) -> Value {
        let Self { instance, name, replay } = self;
        let tile = replay.fault.and_then(|fault| fault.tile);
        let mut result = json!({
            "instance": instance.name(),
            "route_file": name,
            "verdict": replay.verdict.to_string(),
            "score": replay.score.value(),
            "parts": output::json_parts(Some(&replay.score)),
            "reason": replay.reason,
            "move": replay.fault.map(|fault| fault.number),
            "row": tile.map(|tile| tile.row + 1),
            "column": tile.map(|tile| tile.column + 1),
            "length": replay.length,
            "missed_prizes": replay.missed_prizes,
            "read": instance.reading(),
            "scale": output::json_scale(instance.scale()),
        });
        for &(name, count) in &replay.counts {
            result[name] = count.into();
        }
        result
    }

    fn fields(&self) -> Vec<(&'static str, String)> {
        let Self { instance, replay, .. } = self;
        let mut fields = Vec::from_iter(instance.reading().map(|reading| ("read", reading.into())));
        fields.push(("verdict", replay.verdict.to_string()));
        fields.extend(output::length_fields(
            instance,
            [replay.length, replay.missed_prizes],
            [None, instance.scale()],
        ));
        fields.push(("score", replay.score.to_string()));
        fields.extend(replay.counts.iter().map(|&(name, count)| (name, count.to_string())));
        fields.extend(replay.reason.clone().map(|reason| ("reason", reason)));
        fields
    }
}
