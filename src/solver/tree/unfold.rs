//! From the search of a [`Mirror`](crate::solver::problem::Mirror) to one of its directed problem.
//!
//! No leg is cheaper than in the mirror, so all the cuts, branches and multipliers still hold. What
//! stays open are the few nodes that hold a tour within the mirror's margin of the best.

use std::collections::BTreeSet;

use crate::solver::checkpoint::Search;
use crate::solver::problem::{End, Ends, Problem, Reversible, Tour};

/// Gives the best tour its better direction, and each leg of an LP its reverse.
pub(super) fn unfold(search: &mut Search, problem: &Problem) {
    let best = &mut search.best.value;
    let ways = [best.order.clone(), best.order.iter().rev().copied().collect()];
    let [forwards, backwards] = ways.map(|order| Tour::new(problem, order));
    let tour = std::cmp::min_by_key(forwards, backwards, Tour::cost);
    (best.cost, best.order) = (tour.cutoff(), tour.order().to_vec());

    let ends = Ends::new(problem, Reversible::Nowhere);
    let reverse = |[from, to]: [usize; 2]| [to, from].map(|it| ends.opposite(it as End) as usize);
    for lp in search.nodes.iter_mut().filter_map(|node| node.value.lp.as_mut()) {
        let legs: BTreeSet<_> = lp.legs.iter().flat_map(|&leg| [leg, reverse(leg)]).collect();
        lp.legs = legs.into_iter().collect();
        lp.basis.clear();
    }
    search.folding = Reversible::Nowhere;
}
