//! The ladder of bounds, from the weakest to the best that time allows.

use super::Options;
use super::passes::{Handover, in_passes, tour_of};
use super::progress::Tracker;
use super::registry::BRANCH_CUT;
use crate::error::{Error, Result};
use crate::instance::{Instance, Reduction, Score};
use crate::proof::{Certificate, Proof};
use crate::solver::checkpoint::{CheckpointStatus, Checkpointer};
use crate::solver::plugin::Host;
use crate::solver::problem::{
    Budget, Cost, Event, Meter, Phase, Problem, Stats, Task, Termination,
};
use crate::solver::{bounds, subtour_bound};
#[cfg(feature = "highs")]
use crate::solver::{compact::Compact, compact_bound};

/// One bound on the score.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Rung {
    /// Such as `spanning-tree`, `subtour-lp`, `root` or `best`.
    pub name: &'static str,
    /// `None` if it does not apply or time ran out.
    pub value: Option<i64>,
    /// The same as a bound on the unrounded length, in an instance with places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<f64>,
    /// The time of this rung alone, without the shortest paths.
    pub seconds: f64,
}

/// The result of [`bound`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Ladder {
    /// From the weakest to the best. Empty if no route is valid.
    pub rungs: Vec<Rung>,
    /// The proof of the last rung, if the options ask for one.
    pub proof: Option<Proof>,
    /// Why the last rung ended.
    pub termination: Termination,
    /// The figures of branch-and-cut. The lower rungs' time counts as `other`.
    pub stats: Stats,
    /// What is in the checkpoint's file, if the options name one.
    pub checkpoint: Option<CheckpointStatus>,
    /// The last rung's length.
    pub length_bound: Option<f64>,
    /// What a length of 1 adds to the rungs' values, in an instance with places.
    pub scale: Option<f64>,
}

/// It raises the certificate, if it can prove its bound.
type Bound = fn(Task<'_>, &mut Certificate) -> Result<Option<Cost>>;

/// The rungs below branch-and-cut, each with the share of the remaining time that it may take.
const LOWER_RUNGS: &[(&str, f64, Bound)] = &[
    ("spanning-tree", 1.0, |task, best| Ok(bounds::spanning_tree(task.problem, task.budget, best))),
    ("assignment", 0.25, |task, best| Ok(bounds::assignment(task.problem, task.budget, best))),
    #[cfg(feature = "highs")]
    ("mtz-lp", 0.05, |task, _| compact_bound(task, Compact::Mtz)),
    #[cfg(feature = "highs")]
    ("lifted-mtz-lp", 0.05, |task, _| compact_bound(task, Compact::LiftedMtz)),
    #[cfg(feature = "highs")]
    ("flow-lp", 0.1, |task, _| compact_bound(task, Compact::Flow)),
    ("subtour-lp", 0.5, subtour_bound),
];

/// Computes bounds on the score, from the simplest to the best that the limits allow.
///
/// # Errors
/// If the game's routes are no tours, the options have plug-ins, or the checkpoint is bad.
pub fn bound(instance: &Instance, options: &Options) -> Result<Ladder> {
    if !options.plugins.is_empty() {
        return Err(Error::input(
            "the ladder of bounds takes no plug-ins; use solve or relaxation",
        ));
    }
    in_passes(instance, options, |instance, options, stats| {
        let (ladder, route) = climb(instance, options, stats)?;
        let handover =
            Handover { route, termination: ladder.termination, stats: ladder.stats.clone() };
        Ok((ladder, handover))
    })
}

/// The ladder, and for an instance with places the best route that was found on the way.
fn climb(
    instance: &Instance,
    options: &Options,
    mut stats: Stats,
) -> Result<(Ladder, Option<String>)> {
    let routing = instance.routing("bound")?;
    let mut budget = options.budget()?;
    budget.reserve_a_pass(instance.game.size());
    let checkpointer = Checkpointer::open(&options.checkpoint, instance)?;
    let checkpointer = checkpointer.as_ref();
    let meter = Meter::start(Phase::Legs);
    let for_legs = &Checkpointer::budget_for_legs(checkpointer, &budget);
    let reduction = routing
        .reduce(for_legs)
        .with_legs(|problem| problem.prepare(options.settings.neighbours, for_legs));
    stats.merge(&meter.finish());
    if matches!(reduction, Reduction::Infeasible) {
        let ladder = Ladder {
            rungs: Vec::new(),
            proof: None,
            termination: Termination::Proven,
            stats,
            checkpoint: checkpointer.map(Checkpointer::status),
            length_bound: None,
            scale: instance.scale(),
        };
        return Ok((ladder, None));
    }
    let (sense, is_exact) = (instance.kind.sense, reduction.is_exact());
    let tracker = Tracker::new(options, budget.started, instance);
    let problem = reduction.into_problem();
    let ceiling = problem.as_ref().map_or(Cost::MAX, Problem::ceiling);
    let listener = |event| tracker.listen(routing, is_exact, ceiling, event);
    let heard = &Budget { listener: Some(&listener), ..budget.until(&tracker.is_close_enough) };
    let mut route = options.start.as_ref().map(|it| instance.parse_route(it)).transpose()?;
    let start = problem.as_ref().zip(route.as_ref()).and_then(|it| tour_of(instance, it.0, it.1));
    let left_out = routing.cost_of_left_out();
    let settings = &options.settings.bound_first(problem.as_ref().map_or(0, Problem::stops));
    let task = problem.as_ref().map(|problem| Task {
        problem,
        settings,
        budget: heard,
        start: start.as_ref(),
        host: Host::none(),
    });
    let rung = |name, cost: Option<Cost>, seconds| {
        let cost = match left_out {
            Some(least) => cost.map(|cost| cost.min(ceiling).min(least)),
            None => cost.filter(|&cost| cost < ceiling),
        };
        let value = cost.map(|cost| sense.score(routing.base_score(), cost).value());
        let length = value.and_then(|value| instance.length_bound(&Score::single(value)));
        Rung { name, value, length, seconds }
    };

    let mut certificate = Certificate::without_legs(routing);
    let (mut rungs, mut best) = (Vec::new(), None);
    // A resumed run is there for the search, which keeps the best of these from the first run.
    let is_resumed = checkpointer.is_some_and(|checkpointer| checkpointer.status().resumed);
    let for_rungs = budget.share(if is_resumed { 0.1 } else { 1.0 });
    for &(name, share, bound) in LOWER_RUNGS {
        let (began, budget) = (budget.seconds(), &for_rungs.share(share));
        let cost =
            task.map_or(Ok(None), |task| bound(Task { budget, ..task }, &mut certificate))?;
        rungs.push(rung(name, cost, budget.seconds() - began));
        cost.inspect(|&cost| heard.report(Event::Bound(cost)));
        best = best.max(cost);
    }
    let began = budget.seconds();
    if let Some(checkpointer) = checkpointer {
        checkpointer.keep_floor(certificate.clone());
    }
    let mut own = Termination::Finished;
    if let Some(task) = task
        && let Some(outcome) =
            BRANCH_CUT.run(task, Some(&mut certificate).filter(|_| options.proof), checkpointer)?
    {
        (best, own) = (best.max(outcome.bound), outcome.termination);
        stats.merge(&outcome.stats);
        let found = instance.network().map(|_| routing.expand(&outcome.tour));
        route = found.filter(|found| instance.game.replay(found).reason.is_none()).or(route);
    }
    let root = rung("root", stats.root_bound, stats.root_seconds.map_or(0.0, |at| at - began));
    stats.root_bound = root.value;
    rungs.push(root);
    let best = best.max(Some(certificate.bound));
    best.inspect(|&cost| heard.report(Event::Bound(cost)));
    rungs.push(rung("best", best, budget.seconds() - began));
    stats.best_route_seconds = tracker.best_route_seconds();
    stats.book_rest(budget.seconds());
    let proof = options.proof.then(|| Proof::below(instance, certificate, ceiling));
    let bound = rungs.last().and_then(|rung| rung.value).map(Score::single);
    let assessment =
        route.as_ref().zip(bound.as_ref()).map(|it| instance.assess_replay(it.0, it.1));
    let mut standing = assessment.map_or((tracker.gap(), true), |it| (it.gap, it.is_precise));
    if left_out.is_some_and(|least| best >= Some(ceiling.min(least))) {
        own = Termination::Precision;
    } else if best >= Some(ceiling) && proof.as_ref().is_none_or(Proof::claims_infeasible) {
        (rungs, standing) = (Vec::new(), (Some(0.0), true));
    }
    let ladder = Ladder {
        rungs,
        proof,
        termination: tracker.termination(&budget, standing, own),
        stats,
        checkpoint: checkpointer.map(Checkpointer::status),
        length_bound: bound.and_then(|bound| instance.length_bound(&bound)),
        scale: instance.scale(),
    };
    Ok((ladder, route))
}
