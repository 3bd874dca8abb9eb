//! The plain baselines. They order stops by their cheapest legs; ports are then chosen exactly.

use crate::problem::{Budget, Cost, DEPOT, Problem, Stop, Tour};

/// Always goes to the nearest stop. An optional one must have a prize above its detour.
pub(crate) fn nearest(problem: &Problem) -> Tour {
    let mut left: Vec<Stop> = (1..problem.stops()).collect();
    let mut order = vec![DEPOT];
    loop {
        let here = order[order.len() - 1];
        let pays = |stop| {
            problem.prize(stop).is_none_or(|prize| prize > detour(problem, here, stop, DEPOT))
        };
        let candidates = (0..left.len()).filter(|&index| pays(left[index]));
        match candidates.min_by_key(|&index| problem.cheapest(here, left[index])) {
            Some(index) => order.push(left.remove(index)),
            None => return Tour::new(problem, order),
        }
    }
}

pub(super) fn detour(problem: &Problem, from: Stop, via: Stop, to: Stop) -> Cost {
    problem.cheapest(from, via) + problem.cheapest(via, to) - problem.cheapest(from, to)
}

/// Farthest insertion: takes the stop farthest from the tour, and puts it where it adds least.
pub(crate) fn insertion(problem: &Problem, budget: &Budget<'_>) -> Tour {
    let mut left: Vec<_> =
        (1..problem.stops()).map(|stop| (problem.cheapest(DEPOT, stop), stop)).collect();
    let mut order = vec![DEPOT];
    while let Some(farthest) = (0..left.len()).max_by_key(|&index| left[index]) {
        let (_, stop) = left.swap_remove(farthest);
        if budget.is_spent() {
            order.push(stop);
            continue;
        }
        let added = |at: usize| detour(problem, order[at], stop, order[(at + 1) % order.len()]);
        let at = (0..order.len()).min_by_key(|&at| added(at)).unwrap_or(0);
        order.insert(at + 1, stop);
        for (distance, other) in &mut left {
            *distance = problem.cheapest(stop, *other).min(*distance);
        }
    }
    drop_losses(problem, &mut order);
    Tour::new(problem, order)
}

/// Drops optional stops, the worst first, while one costs more than its prize.
pub(super) fn drop_losses(problem: &Problem, order: &mut Vec<Stop>) {
    loop {
        let loss = |at: usize| {
            let prize = problem.prize(order[at])?;
            Some((
                detour(problem, order[at - 1], order[at], order[(at + 1) % order.len()]) - prize,
                at,
            ))
        };
        match (1..order.len()).filter_map(loss).max() {
            Some((loss, at)) if loss > 0 => order.remove(at),
            _ => return,
        };
    }
}

/// Reverses stretches of `start` for as long as that makes it cheaper.
pub(crate) fn two_opt(problem: &Problem, start: Tour, budget: &Budget<'_>) -> Tour {
    let mut order = start.order().to_vec();
    let cost = |from, to| problem.cheapest(from, to);
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for first in (1..order.len()).take_while(|_| !budget.is_spent()) {
            // What the stretch costs more when it is travelled backwards.
            let mut backwards = 0;
            for last in first + 1..order.len() {
                let (before, after) = (order[first - 1], order[(last + 1) % order.len()]);
                backwards +=
                    cost(order[last], order[last - 1]) - cost(order[last - 1], order[last]);
                let old = cost(before, order[first]) + cost(order[last], after);
                if cost(before, order[last]) + cost(order[first], after) + backwards < old {
                    order[first..=last].reverse();
                    backwards = -backwards;
                    improved = true;
                }
            }
        }
    }
    let tour = Tour::new(problem, order);
    if tour.cost() < start.cost() { tour } else { start }
}
