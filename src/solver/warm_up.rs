//! What the exact methods do before any LP: a good tour, and a bound from spanning trees.
//!
//! A large problem takes a second turn at both, because its LP will need long to do better.

use super::bounds::degrees;
use super::improver;
use super::incumbent::Incumbent;
use super::tree_bound::TreeBound;
use crate::proof::{Certificate, Step, UNIT};
use crate::solver::checkpoint::Floor;
use crate::solver::heuristics::eax::Evolution;
use crate::solver::heuristics::{Ascent, LocalSearch, Neighbours, Opening};
use crate::solver::problem::{
    Budget, Cost, DEPOT, Ends, Event, Meter, Phase, Problem, Random, Reversible, Stats, Task, Tour,
    seeded,
};

/// From this many stops on, a run is unlikely to get far with an LP. So there are two turns.
const LARGE: usize = 12_000;
/// The LP is started once a sweep closes less than this share of the gap.
const LEAST_GAIN: f64 = 0.04;

pub(super) struct WarmUp<'a> {
    pub(super) incumbent: Incumbent<'a>,
    pub(super) stats: Stats,
}

/// The first local search takes `effort` kicks for every three stops, and fewer below 1,000 stops. `None` if
/// the budget runs out before there is a tour.
pub(super) fn warm_up(task: Task<'_>, effort: usize) -> Option<WarmUp<'_>> {
    warm_up_from(task, task.start, effort, None, &|_, _| ())
}

/// The same, going on from the tour and the floor of an earlier warm-up. `keep` hears of the tour and the floor after each step.
pub(super) fn warm_up_from<'a>(
    task: Task<'a>,
    start: Option<&Tour>,
    effort: usize,
    earlier: Option<Floor>,
    keep: &dyn Fn(&Tour, Floor),
) -> Option<WarmUp<'a>> {
    let Task { problem, settings, budget, .. } = task;
    let mut meter = Meter::start(Phase::Heuristic);
    let mut best = degrees(problem, budget)?;
    let prices = earlier.as_ref().and_then(|earlier| ascent_prices(&earlier.certificate));
    let Opening { mut neighbours, mut tour, mut ascent } =
        Opening::with_prices(task, prices.as_deref())?;
    start
        .filter(|start| start.cost() < tour.cost())
        .into_iter()
        .for_each(|start| tour = start.clone());
    let (stops, mut random) = (problem.stops(), seeded(budget.seed));
    let first_turn = earlier.as_ref().map_or(0, |earlier| earlier.turns);
    earlier.into_iter().for_each(|earlier| best.raise(earlier.certificate));
    let keep = |tour: &Tour, best: &Certificate, turns| {
        keep(tour, Floor { turns, certificate: best.clone() });
    };
    keep(&tour, &best, first_turn);
    budget.report(Event::Bound(best.bound));
    // A plug-in's rows are checked against the best tour, so that should be good from the start.
    let is_worth_a_search =
        settings.heuristic.start && (!problem.is_small() || task.host.is_active());
    let turns = usize::from(ascent.is_some() && stops >= LARGE);
    if is_worth_a_search && turns > 0 && first_turn == 0 {
        tour = LocalSearch::new(&neighbours, &[]).improve(&tour, 0, &mut random, budget);
    }
    for turn in (first_turn..=turns).take_while(|_| !budget.is_spent()) {
        meter.enter(Phase::Ascent);
        let found = match &mut ascent {
            Some(ascent) => bound_by_ascent(problem, ascent, turn, budget),
            None => plain_bound(problem, &neighbours, budget),
        };
        found.into_iter().for_each(|found| best.raise(found));
        keep(&tour, &best, turn);
        budget.report(Event::Bound(best.bound));
        if let Some(ascent) = ascent.as_ref().filter(|_| turn > 0 && !budget.is_spent()) {
            neighbours.learn_from(ascent);
        }
        meter.enter(Phase::Heuristic);
        if is_worth_a_search && turns == 0 && !budget.is_spent() {
            let kicks = first_kicks(task, effort);
            tour = LocalSearch::new(&neighbours, &[]).improve(&tour, kicks, &mut random, budget);
        } else if is_worth_a_search && turn > 0 {
            let mut evolution = Evolution::new(problem, settings.eax);
            // The first sweep is expected to close a quarter of the gap.
            let mut gain = (tour.cost() - best.bound) / 4;
            while settings.eax.share * gain as f64 > LEAST_GAIN * (tour.cost() - best.bound) as f64
            {
                gain = sweep(&mut evolution, &neighbours, &mut tour, &mut random, budget);
                keep(&tour, &best, turn);
            }
        }
        keep(&tour, &best, turn + usize::from(!budget.is_spent()));
    }
    let incumbent = Incumbent::new(task, neighbours, tour, best.bound);
    Some(WarmUp { incumbent, stats: meter.finish() })
}

fn first_kicks(task @ Task { problem, settings, .. }: Task<'_>, effort: usize) -> usize {
    // More would keep a middling problem waiting for its LP, and the populations that follow it.
    let (stops, most) = (problem.stops(), if improver::breeds(task) { 1_000 } else { 20_000 });
    // Where ports bind, few solutions of the LP round to a good tour.
    let effort = if problem.has_binding_ports() { 4 * effort } else { effort };
    settings.local_search.scale((effort * stops * stops.clamp(300, 1_000) / 3_000).min(most))
}

/// Improves all windows of a tour once, and returns the gain, or 0 if the budget runs out.
fn sweep(
    evolution: &mut Evolution,
    neighbours: &Neighbours<'_>,
    tour: &mut Tour,
    random: &mut Random,
    budget: &Budget<'_>,
) -> Cost {
    while !budget.is_spent() {
        let step = evolution.step(neighbours, &|| tour.clone(), &[], random, budget);
        *tour = step.tour;
        budget.report(Event::Tour(tour.cost()));
        if let Some(gain) = step.gain {
            return gain;
        }
    }
    0
}

/// The prices behind a bound, if it came from an ascent. Those of a plain tree are all alike.
fn ascent_prices(certificate: &Certificate) -> Option<Vec<f32>> {
    let [Step::Tree(tree)] = &certificate.steps[..] else { return None };
    let prices = tree.prices.iter().map(|&price| (price as f64 / UNIT as f64) as f32);
    tree.prices.windows(2).any(|pair| pair[0] != pair[1]).then(|| prices.collect())
}

/// In the first turn the opening's steps suffice. The legs that improve on the ascent's tree are
/// given to it for its next steps.
fn bound_by_ascent(
    problem: &Problem,
    ascent: &mut Ascent<'_>,
    turn: usize,
    budget: &Budget<'_>,
) -> Option<Certificate> {
    if turn > 0 {
        ascent.climb(200, [0.1, 0.003], budget);
    }
    let mut tree =
        TreeBound::new(problem, &ascent.ends, |end| ascent.price(end), ascent.pairs(), budget)?;
    let (pairs, certificate): (Vec<_>, _) = (tree.pairs().collect(), tree.certificate());
    ascent.include(pairs);
    Some(certificate)
}

fn plain_bound(
    problem: &Problem,
    neighbours: &Neighbours<'_>,
    budget: &Budget<'_>,
) -> Option<Certificate> {
    if problem.has_optional_stops() || problem.stops() < 3 {
        return None;
    }
    let pairs: Vec<_> = neighbours.pairs(4).filter(|&(from, _)| from != DEPOT).collect();
    let ends = Ends::new(problem, Reversible::Nowhere);
    TreeBound::new(problem, &ends, |_| 0.0, &pairs, budget).map(|mut tree| tree.certificate())
}
