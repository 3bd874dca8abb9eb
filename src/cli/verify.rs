//! `chemman verify`.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{Source, check_one_standard_input};
use super::{Exit, output};
use crate::error::{Error, ErrorKind, Result};
use crate::instance::{Score, Sense, Verdict};
use crate::proof::Proof;
use crate::tours::shown;

/// Check a proof of a bound, in integer arithmetic
///
/// Says that no route scores better than the bound, and with a route that meets it, that the route
/// is optimal. A proof may also show that no route is valid. Exits 1 if the proof is rejected or the
/// route is not valid.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// The proof, from `solve --proof` or `bound --proof`
    proof: PathBuf,
    /// Compare this route with the bound
    #[arg(long, value_name = "ROUTE_FILE")]
    route: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    check_one_standard_input([&args.source.file, &args.proof].into_iter().chain(&args.route))?;
    let instance = args.source.load()?;
    instance.routing("verify")?;
    let route = args.route.map(|path| args.source.load_route(&instance, &path)).transpose()?;
    let verify =
        |proof: Proof| Ok(Some(proof.verify(&instance)?).filter(|_| !proof.claims_infeasible()));
    let (bound, rejection) = match Proof::open(&args.proof).and_then(verify) {
        Ok(bound) => (bound, None),
        Err(error) if error.kind() == ErrorKind::Rejected => (None, Some(error.to_string())),
        Err(error) => return Err(error),
    };
    // All that follows is in the proof's units.
    let rescaled = bound.as_ref().and_then(|bound| instance.rescaled_like(bound).ok()?);
    let instance = rescaled.unwrap_or(instance);
    let bound = bound.map(|bound| Score::single(bound.value()));
    let replay = route.as_ref().map(|route| instance.game.replay(route));
    let assessment = route.zip(bound.as_ref()).map(|it| instance.assess_replay(&it.0, it.1));
    let (is_optimal, gap) = assessment.map_or((false, None), |it| (it.is_optimal, it.gap));
    let score = replay
        .as_ref()
        .filter(|replay| replay.verdict == Verdict::Valid)
        .map(|replay| &replay.score);
    let fault = replay
        .as_ref()
        .and_then(|replay| replay.reason.as_ref())
        .map(|why| format!("the route is not valid: {why}"));
    if let Some((score, bound)) =
        score.zip(bound.as_ref()).filter(|(score, bound)| instance.kind.sense.prefers(score, bound))
    {
        return Err(Error::solver(format!(
            "the route's score {score} beats the verified bound {bound}"
        )));
    }
    let is_infeasible = rejection.is_none() && bound.is_none();
    if let Some(score) = score.filter(|_| is_infeasible) {
        return Err(Error::solver(format!(
            "it is verified that no route is valid, yet one scores {score}"
        )));
    }
    let length_bound = bound.as_ref().and_then(|bound| instance.length_bound(bound));
    if args.json {
        output::print_json(json!({
            "instance": instance.name(),
            "verified": rejection.is_none(),
            "bound": bound.as_ref().map(Score::value),
            "score": score.map(Score::value),
            "gap": gap,
            "optimal": is_optimal,
            "reason": rejection.as_ref().or(fault.as_ref()),
            "infeasible": is_infeasible,
            "length": score.and(replay.as_ref()).and_then(|replay| replay.length),
            "length_bound": length_bound,
            "read": instance.reading(),
            "scale": output::json_scale(instance.scale()),
        }))?;
    } else if is_infeasible {
        output::print_line("verified: no route is valid")?;
        fault.iter().try_for_each(output::print_line)?;
    } else if let Some(bound) = &bound {
        let side = if instance.kind.sense == Sense::Minimise { "below" } else { "above" };
        output::print_line(format_args!("verified: no route scores {side} {bound}"))?;
        if let Some((network, least)) =
            instance.network().zip(length_bound).filter(|it| it.0.is_scaled())
        {
            let counted = if network.has_prizes() { ", counting missed prizes" } else { "" };
            output::print_line(format_args!(
                "so none is shorter than {}{counted}",
                shown(least, true)
            ))?;
        }
        match score {
            Some(score) if is_optimal => {
                output::print_line(format_args!("optimal: the route scores {score}"))?
            }
            Some(score) => output::print_line(format_args!(
                "the route scores {score}, a gap of {}",
                output::percent(gap)
            ))?,
            None => fault.iter().try_for_each(output::print_line)?,
        }
    } else {
        output::print_line(format_args!("rejected: {}", rejection.as_deref().unwrap_or_default()))?;
    }
    Ok(if rejection.is_none() && fault.is_none() { Exit::Done } else { Exit::No })
}
