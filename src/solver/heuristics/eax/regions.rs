//! A division of the stops into compact regions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::RngExt;

use crate::solver::heuristics::Neighbours;
use crate::solver::heuristics::slot::Slot;
use crate::solver::problem::{Cost, DEPOT, Random, Stop, Tour};

/// Divides the stops but the depot into regions of about `size`, in another way at each call. They
/// grow at the same pace from stops that are evenly spaced along the tour.
pub(super) fn regions(
    neighbours: &Neighbours<'_>,
    tour: &Tour,
    size: usize,
    random: &mut Random,
) -> Vec<Vec<Stop>> {
    let order = &tour.order()[1..];
    let (count, first) = (order.len().div_ceil(size), random.random_range(0..order.len()));
    let mut position = vec![0; order.len() + 1];
    order.iter().enumerate().for_each(|(at, &stop)| position[stop] = at);
    let centre = |region| order[(first + region * order.len() / count) % order.len()];
    let mut fronts: Vec<_> =
        (0..count).map(|it| BinaryHeap::from([Reverse((0 as Cost, centre(it)))])).collect();
    let (mut regions, mut is_taken) = (vec![Vec::new(); count], vec![false; position.len()]);
    is_taken[DEPOT] = true;
    while fronts.iter().any(|front| !front.is_empty()) {
        for (front, region) in fronts.iter_mut().zip(&mut regions) {
            let mut nearest = std::iter::from_fn(|| front.pop());
            let Some(Reverse((distance, from))) = nearest.find(|it| !is_taken[it.0.1]) else {
                continue;
            };
            is_taken[from] = true;
            region.push(from);
            let along = [1, order.len() - 1].map(|it| order[(position[from] + it) % order.len()]);
            let others = neighbours.tried[Slot::departure(from)].iter().chain(&along);
            let step =
                |&to: &Stop| Reverse((distance + neighbours.problem.floor(from, to).abs(), to));
            front.extend(others.filter(|&&to| !is_taken[to]).map(step));
        }
    }
    regions.retain(|region| !region.is_empty());
    regions
}
