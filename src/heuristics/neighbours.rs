//! The few legs at each slot that the local search tries.

use super::circuit::{Slot, cheapest, fits};
use crate::graph::assignment_prices;
use crate::problem::{Budget, Cost, DEPOT, Ends, Problem, Reversible, Stop};

/// How many near stops are kept for each slot. Kicks use them all.
const KEPT: usize = 24;
/// How many of them moves try.
const TRIED: usize = 8;
/// Beyond this many stops the assignment problem takes longer than its potentials save.
const MAX_ASSIGNMENT: usize = 1_500;

pub(crate) struct Neighbours<'a> {
    pub(super) problem: &'a Problem,
    pub(super) ends: Ends,
    /// Subtracted from the cost of every leg at a slot. That changes no tour's rank, but it makes
    /// the cheap legs those that good tours use.
    pub(super) potentials: Vec<Cost>,
    /// For each slot, the nearest stops in order.
    pub(super) near: Vec<Vec<Stop>>,
}

/// For each slot, the slots to try, each with a lower bound on the leg's cost, cheapest first.
pub(super) type Candidates = Vec<Vec<(Cost, Slot)>>;

impl<'a> Neighbours<'a> {
    pub(crate) fn new(problem: &'a Problem, budget: &Budget<'_>) -> Self {
        let stops = problem.stops();
        let ends = Ends::new(problem, problem.reversible());
        let mut neighbours =
            Self { problem, ends, potentials: vec![0; 2 * stops], near: Vec::new() };
        if problem.reversible() == Reversible::Nowhere && stops <= MAX_ASSIGNMENT {
            let cost = |from, to| problem.succession(from, to);
            if let Some((leaving, entering)) = assignment_prices(stops, cost, || budget.is_spent())
            {
                neighbours.potentials =
                    entering.into_iter().zip(leaving).flat_map(<[_; 2]>::from).collect();
            }
        }
        for slot in 0..2 * stops {
            let is_twin = slot % 2 == 1 && neighbours.ends.is_folded(slot / 2);
            let near =
                if is_twin { neighbours.near[slot - 1].clone() } else { neighbours.nearest(slot) };
            neighbours.near.push(near);
        }
        if problem.reversible() == Reversible::BetweenStops && stops > 1 {
            // The last leg of a path is often free. Make it look as dear as a usual leg.
            let far = |stop: Stop| {
                neighbours.near[2 * stop].iter().take(4).map(|&to| problem.cheapest(stop, to)).max()
            };
            let usual = (1..stops).filter_map(far).sum::<Cost>() / stops as Cost;
            let last = (1..stops).map(|stop| problem.cheapest(stop, DEPOT)).min().unwrap_or(0);
            neighbours.potentials[2 * DEPOT] = last - usual;
        }
        neighbours
    }

    /// A lower bound on the cost of a leg between two slots that fit, less their potentials.
    #[inline]
    pub(super) fn distance(&self, a: Slot, b: Slot) -> Cost {
        cheapest(self.problem, &self.ends, a, b) - self.potentials[a] - self.potentials[b]
    }

    /// The depot is left out, because the legs to it may be free.
    fn nearest(&self, slot: Slot) -> Vec<Stop> {
        let others = (1..self.problem.stops()).filter(|&stop| stop != slot / 2);
        // Ties are broken differently for each slot, so that the lists do not all agree.
        let key = |stop: Stop| {
            (
                self.distance(slot, 2 * stop + 1 - slot % 2),
                (stop * 40_503 + slot * 7_919) % 1_009,
                stop,
            )
        };
        let mut near: Vec<_> = others.map(key).collect();
        if near.len() > KEPT {
            near.select_nth_unstable(KEPT);
            near.truncate(KEPT);
        }
        near.sort_unstable();
        near.into_iter().map(|(_, _, stop)| stop).collect()
    }

    /// The near stops, or with `hints` (pairs of stops that good tours join) those and fewer near ones.
    pub(super) fn candidates(&self, hints: &[(Stop, Stop)]) -> Candidates {
        let tried = if hints.is_empty() { TRIED } else { 3 };
        let mut lists: Vec<Vec<Stop>> =
            self.near.iter().map(|near| near.iter().take(tried).copied().collect()).collect();
        for &(from, to) in hints {
            for (slot, other) in [(2 * from + 1, to), (2 * to, from)] {
                lists[slot].push(other);
                if self.ends.is_folded(slot / 2) {
                    lists[slot ^ 1].push(other);
                }
            }
        }
        let with_costs = |(slot, stops): (Slot, &Vec<Stop>)| {
            let slots = stops.iter().chain(&[DEPOT]).flat_map(|stop| [2 * stop, 2 * stop + 1]);
            let fitting = slots.filter(|&other| fits(&self.ends, slot, other));
            let mut list: Vec<_> =
                fitting.map(|other| (self.distance(slot, other), other)).collect();
            list.sort_unstable();
            list.dedup();
            list
        };
        lists.iter().enumerate().map(with_costs).collect()
    }
}
