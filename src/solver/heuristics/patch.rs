//! Tours from a ranking of legs: by cost, or by the solution of a relaxation, which may be
//! fractional or fall into subtours.

use super::circuit::fits;
use super::neighbours::Neighbours;
use super::ruin_recreate::add_and_drop;
use super::slot::{BySlot, Slot};
use crate::graph::UnionFind;
use crate::solver::problem::{Budget, DEPOT, Stop, Tour};

/// Takes the pairs of stops in `wanted` in order, as long as they form paths, and then the cheapest
/// legs between near ends. The paths that are left are strung together by nearest ends. Optional stops that `skip` names are left out. `None` if the
/// budget runs out while paths that lie far apart are still to be joined.
pub(crate) fn patch(
    neighbours: &Neighbours<'_>,
    wanted: &[(Stop, Stop)],
    skip: impl Fn(Stop) -> bool,
    budget: &Budget<'_>,
) -> Option<Tour> {
    let Neighbours { problem, ends, .. } = neighbours;
    let stops = problem.stops();
    let mut mate = BySlot::filled(stops, None);
    let mut paths = UnionFind::new(stops);
    let free = |mate: &BySlot<Option<Slot>>, slot: Slot| {
        let usable = if ends.is_folded(slot.stop()) { 2 } else { 1 };
        [slot, slot.twin()]
            .into_iter()
            .take(usable)
            .find(|&slot| mate[slot].is_none() && !skip(slot.stop()))
    };
    let mut join = |mate: &mut BySlot<_>, (from, to)| {
        if let Some((a, b)) = free(mate, Slot::departure(from)).zip(free(mate, Slot::arrival(to)))
            && paths.join(from, to)
        {
            (mate[a], mate[b]) = (Some(b), Some(a));
        }
    };
    wanted.iter().for_each(|&pair| join(&mut mate, pair));
    let loose = (0..stops).filter(|&from| free(&mate, Slot::departure(from)).is_some());
    let mut pairs: Vec<_> = loose
        .flat_map(|from| neighbours.near[Slot::departure(from)].iter().map(move |&to| (from, to)))
        .filter(|&(_, to)| free(&mate, Slot::arrival(to)).is_some())
        .collect();
    pairs.sort_by_cached_key(|&(from, to)| {
        neighbours.distance(Slot::departure(from), Slot::arrival(to))
    });
    pairs.into_iter().for_each(|pair| join(&mut mate, pair));

    let follow = |entry: Slot| std::iter::successors(Some(entry), |&slot| mate[slot.twin()]);
    // Begin at the free end behind the depot, so that the depot is passed the right way round.
    let mut entry = follow(Slot::departure(DEPOT)).last().map(|slot| slot.twin());
    let mut free: Vec<Slot> =
        Slot::all(stops).filter(|&slot| mate[slot].is_none() && !skip(slot.stop())).collect();
    let (mut order, mut is_taken) = (Vec::new(), vec![false; stops]);
    let mut left = free.len();
    while let Some(first) = entry {
        order.extend(follow(first).map(Slot::stop));
        let exit = follow(first).last().unwrap_or(first).twin();
        (is_taken[first.stop()], is_taken[exit.stop()], left) = (true, true, left - 2);
        let is_entry =
            |slot: Slot| !is_taken[slot.stop()] && mate[slot].is_none() && fits(ends, exit, slot);
        entry = if left == 0 {
            None
        } else if problem.is_tabulated() {
            free.retain(|slot| !is_taken[slot.stop()]);
            free.iter()
                .copied()
                .filter(|&slot| is_entry(slot))
                .min_by_key(|&slot| neighbours.at_hand(exit, slot).unwrap_or_else(|floor| floor))
        } else if budget.is_spent() {
            return None;
        } else {
            let entry_of =
                |stop| Slot::both(stop).into_iter().find(|&slot| !skip(stop) && is_entry(slot));
            let nearest = problem.nearest(exit.stop(), 1, &|stop, _| entry_of(stop).is_some());
            nearest.first().and_then(|&(_, stop)| entry_of(stop))
        };
    }
    Some(Tour::new(problem, order))
}

/// The tour that takes the cheapest legs first. `None` if the budget runs out.
pub(super) fn greedy(neighbours: &Neighbours<'_>, budget: &Budget<'_>) -> Option<Tour> {
    let problem = neighbours.problem;
    let through_all = || patch(neighbours, &[], |_| false, budget);
    if !problem.has_optional_stops() {
        return through_all();
    }
    // On a large problem, the walk to the nearest stop that pays soon ends in a corner.
    let thinned = (!problem.is_tabulated())
        .then(through_all)
        .flatten()
        .map(|tour| add_and_drop(neighbours, &tour, []));
    super::nearest(problem, budget).into_iter().chain(thinned).min_by_key(Tour::cost)
}
