//! `chemman bound`.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Value, json};

use super::arguments::{
    LimitArgs, Source, check_distinct, check_one_standard_input, check_output, in_equal_shares,
};
use super::engine::Engine;
use super::{Exit, live, output};
use crate::error::Result;
use crate::instance::{Instance, Score};
use crate::methods::{Ladder, Options, Rung, bound};
use crate::outputs::Contents;
use crate::tours::shown;

/// Compute a ladder of bounds on the score, from the simplest to the best
///
/// The rungs are spanning-tree, assignment, the LPs of the compact models and of subtour cuts, the
/// root of branch-and-cut, and the best that it reaches in the time. A rung that does not apply or
/// did not finish shows as -. In a game that maximises, these are upper bounds.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// Further instances, which share the time limit; their bounds are added up
    #[arg(value_name = "FILE", conflicts_with_all = ["proof", "checkpoint"])]
    more: Vec<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: Engine,
    /// Write a proof of the best bound to this file, for `chemman verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let started = Instant::now();
    let files = || [&args.source.file].into_iter().chain(&args.more);
    check_one_standard_input(files())?;
    let instances = files().map(|file| args.source.load_file(file)).collect::<Result<Vec<_>>>()?;
    let options = args.engine.apply(args.limits.options(started))?.proof(args.proof.is_some());
    match &instances[..] {
        [only] => args.bound_one(only, options)?,
        several => args.bound_several(several, &options)?,
    }
    Ok(Exit::Done)
}

impl Args {
    fn bound_one(&self, instance: &Instance, options: Options) -> Result<()> {
        let (proof, checkpoint) = (self.proof.as_ref(), self.engine.checkpoint.as_ref());
        proof.iter().try_for_each(|path| check_output(instance, path, Contents::PROOF))?;
        check_distinct(&[("--proof", proof), ("--checkpoint", checkpoint)])?;
        let ladder = self.ladder(instance, options)?;
        output::warn_if_no_proof(ladder.proof.as_ref(), self.proof.as_deref());
        let printed = if self.proof.as_deref().is_some_and(crate::files::is_standard_stream) {
            Ok(())
        } else if self.json {
            output::print_json(as_json(instance, &ladder))
        } else {
            print(instance, &ladder)
        };
        let proved = output::save_proof(ladder.proof.as_ref(), self.proof.as_deref());
        printed.and(proved).and(output::check_saved(ladder.checkpoint.as_ref()))
    }

    fn bound_several(&self, instances: &[Instance], options: &Options) -> Result<()> {
        instances.iter().try_for_each(|instance| instance.routing("bound").map(drop))?;
        let climb = |instance: &Instance, options| {
            if self.engine.log {
                output::note(instance.name());
            }
            self.ladder(instance, options)
        };
        let ladders = in_equal_shares(instances.iter(), |it| it.game.size(), options, climb)?;
        let done = || instances.iter().zip(&ladders);
        let best = |ladder: &Ladder| ladder.rungs.last()?.value.map(Score::single);
        let total = output::total(done().map(|(instance, ladder)| (instance, best(ladder))));
        if self.json {
            let all: Value = done().map(|(instance, ladder)| as_json(instance, ladder)).collect();
            return output::print_json(json!({ "instances": all, "total": total }));
        }
        for (instance, ladder) in done() {
            output::print_line(instance.name())?;
            print(instance, ladder)?;
            output::print_line("")?;
        }
        output::print_fields(&Vec::from_iter(total.map(|total| ("total", total.to_string()))))
    }

    fn ladder(&self, instance: &Instance, options: Options) -> Result<Ladder> {
        let ladder = live::follow(options, self.engine.log, |options| bound(instance, options))?;
        let about =
            if self.more.is_empty() { String::new() } else { format!("{}: ", instance.name()) };
        if ladder.rungs.is_empty() {
            let reason = instance.network().and_then(|network| network.stranded_place());
            let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
            output::note(format_args!(
                "{about}no route is valid, so there is nothing to bound{reason}"
            ));
        }
        for warning in ladder.warnings(instance) {
            output::warn(format_args!("{about}{warning}"));
        }
        Ok(ladder)
    }
}

fn as_json(instance: &Instance, ladder: &Ladder) -> Value {
    let mut result = json!({
        "instance": instance.name(),
        "game": instance.game(),
        "climb": instance.climb(),
        "sense": instance.kind.sense,
        "bounds": ladder.rungs,
        "termination": ladder.termination,
        "stats": ladder.stats,
        "checkpoint": ladder.checkpoint,
        "infeasible": ladder.rungs.is_empty(),
        "length_bound": ladder.length_bound,
        "scale": output::json_scale(ladder.scale),
    });
    output::add_course(&mut result, instance);
    result
}

fn print(instance: &Instance, ladder: &Ladder) -> Result<()> {
    let is_scaled = output::is_scaled(instance, ladder.scale);
    let row = |&Rung { name, value, length, seconds }: &Rung| {
        let length = length.filter(|_| is_scaled).map(|length| shown(length, true));
        [name.into(), length.unwrap_or(output::or_dash(value)), format!("{seconds:.3}")]
    };
    let table = output::table(
        ["bound", if is_scaled { "length" } else { "value" }, "seconds"],
        ladder.rungs.iter().map(row),
    );
    let mut fields =
        output::length_fields(instance, [None; 2], [ladder.length_bound, ladder.scale]);
    fields.extend(instance.reading().map(|reading| ("read", reading.into())));
    fields.extend(ladder.checkpoint.iter().map(|it| ("checkpoint", output::checkpoint(it))));
    let space = if fields.is_empty() { "" } else { "\n" };
    output::print_line(table + space).and(output::print_fields(&fields))
}
