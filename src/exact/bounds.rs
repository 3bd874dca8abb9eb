//! The combinatorial lower bounds. They use each pair's cheapest leg and ignore switches.

use crate::graph::assignment_prices;
use crate::problem::{Budget, Cost, DEPOT, Problem, Reversible};

/// A bound that takes one look at each pair of stops.
pub(crate) fn quick(problem: &Problem) -> Cost {
    spanning_tree(problem).unwrap_or_else(|| {
        // Each stop is left once, unless its prize is forfeited.
        let stops = 0..problem.stops();
        stops
            .clone()
            .filter_map(|from| stops.clone().filter_map(|to| problem.succession(from, to)).min())
            .sum()
    })
}

/// A tour without its last leg is a spanning tree. That is false if stops are optional.
pub(crate) fn spanning_tree(problem: &Problem) -> Option<Cost> {
    if problem.has_optional_stops() {
        return None;
    }
    let others = 1..problem.stops();
    let last_leg = others.clone().map(|stop| problem.cheapest(stop, DEPOT)).min();
    let mut total = last_leg.unwrap_or(problem.cheapest(DEPOT, DEPOT));
    let one_way = problem.reversible() == Reversible::Nowhere;
    let mut outside: Vec<_> = others.map(|stop| (problem.cheapest(DEPOT, stop), stop)).collect();
    while let Some(nearest) = (0..outside.len()).min_by_key(|&index| outside[index].0) {
        let (cost, stop) = outside.swap_remove(nearest);
        total += cost;
        for (distance, other) in &mut outside {
            *distance = problem.cheapest(stop, *other).min(*distance);
            if one_way {
                *distance = problem.cheapest(*other, stop).min(*distance);
            }
        }
    }
    Some(total)
}

/// The cheapest way to give each stop a different successor. `None` if the budget runs out.
pub(crate) fn assignment(problem: &Problem, budget: &Budget<'_>) -> Option<Cost> {
    let cost = |from, to| problem.succession(from, to);
    let (leaving, entering) = assignment_prices(problem.stops(), cost, || budget.is_spent())?;
    Some(leaving.iter().chain(&entering).sum())
}
