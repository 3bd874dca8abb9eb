//! What the exact methods do before any LP: a good tour, and a bound from spanning trees.
//!
//! The two improve in turns of growing length, so that a run has both whenever it is stopped. Only
//! a large problem takes several, because its LP will need long to do better.

use super::bounds::degrees;
use super::improver;
use super::incumbent::Incumbent;
use super::tree_bound::TreeBound;
use crate::proof::{Certificate, Step, UNIT};
use crate::solver::checkpoint::Floor;
use crate::solver::heuristics::{Ascent, LocalSearch, Neighbours, Opening};
use crate::solver::problem::{
    Budget, DEPOT, Ends, Event, Meter, Phase, Problem, Reversible, Stats, Task, Tour, seeded,
};

/// From this many stops on, a run is unlikely to get far with an LP or a population. So there are three turns.
pub(super) const LARGE: usize = 12_000;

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
    let mut search = |tour: &mut Tour, neighbours: &Neighbours<'_>, kicks, meter: &mut Meter| {
        meter.enter(Phase::Heuristic);
        if is_worth_a_search && !budget.is_spent() {
            let kicks = settings.local_search.scale(kicks);
            *tour = LocalSearch::new(neighbours, &[]).improve(tour, kicks, &mut random, budget);
        }
    };
    let turns = if ascent.is_some() && stops >= LARGE { 2 } else { 0 };
    if turns > 0 && first_turn == 0 {
        search(&mut tour, &neighbours, 0, &mut meter);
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
        // More would keep a middling problem waiting for its LP, and the populations that follow it.
        let most = if improver::breeds(task) { 1_000 } else { 20_000 };
        // Where ports bind, few solutions of the LP round to a good tour.
        let effort = if problem.has_binding_ports() { 4 * effort } else { effort };
        let few = (effort * stops * stops.clamp(300, 1_000) / 3_000).min(most);
        search(&mut tour, &neighbours, if turns == 0 { few } else { stops << turn }, &mut meter);
        keep(&tour, &best, turn + usize::from(!budget.is_spent()));
    }
    let incumbent = Incumbent::new(task, neighbours, tour, best.bound);
    Some(WarmUp { incumbent, stats: meter.finish() })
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
        let first = 0.1 / turn as f32;
        ascent.climb(100 << turn, [first, first / 30.0], budget);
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
