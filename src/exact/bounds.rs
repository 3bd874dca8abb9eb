//! The combinatorial lower bounds. They use each pair's cheapest leg and ignore switches.

use crate::problem::{Budget, Cost, DEPOT, Problem, Stop};

/// A bound that takes one look at each pair of stops.
pub(crate) fn quick(problem: &Problem) -> Cost {
    spanning_tree(problem).unwrap_or_else(|| {
        // Each stop is left once, unless its prize is forfeited.
        let stops = 0..problem.stops();
        stops
            .clone()
            .filter_map(|from| stops.clone().filter_map(|to| arc(problem, from, to)).min())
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
    let one_way = problem.reversible() == crate::problem::Reversible::Nowhere;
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

/// The cost of giving `from` the successor `to`. A stop that is left out is its own successor.
fn arc(problem: &Problem, from: Stop, to: Stop) -> Option<Cost> {
    let may_stay_home = || (1..problem.stops()).all(|stop| problem.prize(stop).is_some());
    if from != to || (from == DEPOT && may_stay_home()) {
        Some(problem.cheapest(from, to))
    } else {
        problem.prize(from)
    }
}

/// The cheapest way to give each stop a different successor, by the Hungarian method.
/// `None` if the budget runs out.
pub(crate) fn assignment(problem: &Problem, budget: &Budget<'_>) -> Option<Cost> {
    const FAR: Cost = Cost::MAX / 4;
    let stops = problem.stops();
    let (mut leaving, mut entering) = (vec![0; stops], vec![0; stops + 1]);
    // The stop that precedes each stop. The extra entry is where a search begins.
    let mut before: Vec<Option<Stop>> = vec![None; stops + 1];
    for new in 0..stops {
        if budget.is_spent() {
            return None;
        }
        let mut slack = vec![FAR; stops];
        let mut via = vec![stops; stops];
        let mut is_done = vec![false; stops + 1];
        let mut to = stops;
        before[to] = Some(new);
        while let Some(from) = before[to] {
            is_done[to] = true;
            let mut nearest = (FAR, true, 0);
            for next in (0..stops).filter(|&next| !is_done[next]) {
                let reduced = arc(problem, from, next)
                    .map_or(FAR, |cost| cost - leaving[from] - entering[next]);
                if reduced < slack[next] {
                    (slack[next], via[next]) = (reduced, to);
                }
                nearest = nearest.min((slack[next], before[next].is_some(), next));
            }
            for other in 0..=stops {
                match before[other].filter(|_| is_done[other]) {
                    Some(from) => {
                        leaving[from] += nearest.0;
                        entering[other] -= nearest.0;
                    }
                    None => slack[other] -= nearest.0,
                }
            }
            to = nearest.2;
        }
        while to != stops {
            before[to] = before[via[to]];
            to = via[to];
        }
    }
    Some(leaving.iter().chain(&entering[..stops]).sum())
}
