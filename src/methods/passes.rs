//! Runs a method again while its result shows that the lengths need another scale.
//!
//! Nearly every run takes one pass. It takes more if every route needs one of the huge legs that the
//! instance's own scale leaves out, or if the best route is so short that its rounding matters.

use std::time::Instant;

use super::Options;
use crate::error::{Error, Result};
use crate::instance::Instance;
use crate::proof::Scaling;
use crate::solver::checkpoint::Checkpointed;
use crate::solver::problem::{Problem, Stats, Termination, Tour};

/// What a pass leaves to the next.
pub(super) struct Handover {
    pub(super) route: Option<String>,
    pub(super) termination: Termination,
    pub(super) stats: Stats,
}

/// The tour that follows a valid route, unless the problem may have left that route out.
pub(super) fn tour_of(instance: &Instance, problem: &Problem, route: &str) -> Option<Tour> {
    let routing = instance.game.routing()?;
    let is_kept = |least| instance.game.replay(route).score.value() <= least;
    routing
        .cost_of_left_out()
        .is_none_or(is_kept)
        .then(|| Tour::new(problem, routing.order_of(route)))
}

/// The scale in which a saved search of this instance must go on, and whether that is a share.
fn saved_scale(instance: &Instance, options: &Options) -> Option<(Scaling, bool)> {
    instance.network()?;
    let (saved, is_share) = options.checkpoint.saved_identity()?;
    instance.check_identity(&saved).ok()?;
    instance.rescaled(saved.scale).ok()?;
    Some((saved.scale, is_share))
}

/// `pass` gets the instance in some scale, options that start from the best route so far, and the
/// figures to add its own to. The result is that of the last pass.
pub(super) fn in_passes<T>(
    instance: &Instance,
    options: &Options,
    mut pass: impl FnMut(&Instance, &Options, Stats) -> Result<(T, Handover)>,
) -> Result<T> {
    let mut options =
        Options { started: options.started.or(Some(Instant::now())), ..options.clone() };
    let saved = saved_scale(instance, &options);
    // Plug-ins speak of single places.
    let merged =
        instance.network().filter(|_| options.settings.merging && options.plugins.is_empty());
    let first = || (merged.map_or(instance.scaling(), |network| network.merged_scaling()), false);
    let (mut scaling, is_share) = saved.unwrap_or_else(first);
    let mut stats = Stats::default();
    loop {
        let rescaled = instance.rescaled(scaling).map_err(Error::solver)?;
        let instance = rescaled.as_ref().unwrap_or(instance);
        let (result, Handover { route, termination, stats: so_far }) =
            pass(instance, &options, stats)?;
        let has_ended_by_itself =
            matches!(termination, Termination::Finished | Termination::Precision);
        // A share is of use only in the scale of its checkpoint.
        let may_go_on = has_ended_by_itself && !is_share;
        let better = instance.network().filter(|_| may_go_on).and_then(|network| {
            let replay = route.as_ref().map(|route| instance.game.replay(route));
            network.better_scaling(replay.as_ref(), termination == Termination::Precision)
        });
        let Some(better) = better else { return Ok(result) };
        (scaling, stats) = (better, Stats { root_bound: None, root_seconds: None, ..so_far });
        options.start = route.map(|route| instance.game.route_file(&route));
        options.checkpoint.is_outdated = true;
    }
}
