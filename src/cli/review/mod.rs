//! `chemman review`.

mod json;
mod text;

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::arguments::{LimitArgs, Rules, in_equal_shares, pairs};
use super::{Exit, live, output};
use crate::error::Result;
use crate::files;
use crate::instance::{Instance, Replay, Verdict};
use crate::review::{Figures, Review, Span};

/// Show where Chem-Man routes lose against the optimum, without giving a better route away
///
/// A coin's loss is how much the best possible final score rose with the moves that led to it. A
/// route may be unfinished. Exits 1 if one has an illegal move.
#[derive(clap::Args)]
pub(super) struct Args {
    /// A maze and its route; further pairs are added up
    #[arg(required = true, num_args = 2.., value_names = ["MAZE", "ROUTE"])]
    files: Vec<PathBuf>,
    /// Reveal one step: the coin to go to instead, at the first loss
    #[arg(long)]
    hint: bool,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print the result as JSON, with the loss of every coin
    #[arg(long)]
    json: bool,
}

struct Entry {
    instance: Instance,
    /// The name of the route's file.
    name: String,
    route: String,
    replay: Replay,
    /// A route with an illegal move gets none.
    review: Option<Review>,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let started = Instant::now();
    let entries = pairs(&args.files)?.iter().map(|[maze, route]| args.load(maze, route));
    let mut entries = entries.collect::<Result<Vec<_>>>()?;
    let options = args.limits.options(started);
    let legal = entries.iter_mut().filter(|entry| entry.replay.verdict != Verdict::Invalid);
    let review = |entry: &mut Entry, options| {
        let review = live::review(&entry.instance, &entry.route, &options)?;
        entry.review = Some(Review { hint: review.hint.filter(|_| args.hint), ..review });
        Ok(())
    };
    in_equal_shares(legal, |entry| entry.instance.game.size(), &options, review)?;

    let figures = entries.iter().map(|entry| Some(entry.review.as_ref()?.figures));
    let total =
        figures.into_iter().try_fold(Figures::default(), |sum, figures| Some(sum.plus(figures?)));
    if args.json {
        output::print_json(json::of(&entries, total))?;
    } else {
        output::print(text::of(&entries, total, args.hint))?;
    }
    Ok(if total.is_some() { Exit::Done } else { Exit::No })
}

impl Args {
    fn load(&self, maze: &Path, route_file: &Path) -> Result<Entry> {
        let instance = self.rules.apply(Instance::open(maze)?)?;
        instance.reviewable()?.stages("");
        instance.routing("review")?;
        let route = instance.load_route(route_file, output::warn)?;
        let replay = instance.game.replay(&route);
        Ok(Entry { instance, name: files::short_label(route_file), route, replay, review: None })
    }
}

fn spans(figures: Figures) -> [(&'static str, Span); 5] {
    let Figures { best_open, optimum, loss, path_loss, order_loss, .. } = figures;
    [
        ("best_open", best_open),
        ("optimum", optimum),
        ("loss", loss),
        ("path_loss", path_loss),
        ("order_loss", order_loss),
    ]
}
