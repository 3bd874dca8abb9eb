//! Tours from a ranking of legs: by cost, or by the solution of a relaxation, which may be
//! fractional or fall into subtours.

use super::circuit::{Slot, cheapest, fits};
use super::neighbours::Neighbours;
use crate::graph::UnionFind;
use crate::problem::{DEPOT, Stop, Tour};

/// Takes the pairs of stops in `wanted` in order, as long as they form paths, and then strings
/// the paths together by nearest ends. Optional stops that `skip` names are left out.
pub(crate) fn patch(
    neighbours: &Neighbours<'_>,
    wanted: &[(Stop, Stop)],
    skip: impl Fn(Stop) -> bool,
) -> Tour {
    let Neighbours { problem, ends, .. } = neighbours;
    let stops = problem.stops();
    let mut mate: Vec<Option<Slot>> = vec![None; 2 * stops];
    let mut paths = UnionFind::new(stops);
    for &(from, to) in wanted.iter().filter(|&&(from, to)| !skip(from) && !skip(to)) {
        let free = |slot: Slot| {
            let usable = if ends.is_folded(slot / 2) { 2 } else { 1 };
            [slot, slot ^ 1].into_iter().take(usable).find(|&slot| mate[slot].is_none())
        };
        if let (Some(a), Some(b)) = (free(2 * from + 1), free(2 * to))
            && paths.join(from, to)
        {
            (mate[a], mate[b]) = (Some(b), Some(a));
        }
    }
    let follow = |entry: Slot| std::iter::successors(Some(entry), |&slot| mate[slot ^ 1]);
    // Begin at the free end behind the depot, so that the depot is passed the right way round.
    let mut entry = follow(2 * DEPOT + 1).last().map(|slot| slot ^ 1);
    let mut free: Vec<Slot> =
        (0..2 * stops).filter(|&slot| mate[slot].is_none() && !skip(slot / 2)).collect();
    let mut order = Vec::new();
    while let Some(first) = entry {
        order.extend(follow(first).map(|slot| slot / 2));
        let exit = follow(first).last().unwrap_or(first) ^ 1;
        free.retain(|&slot| slot != first && slot != exit);
        let entries = free.iter().copied().filter(|&slot| fits(ends, exit, slot));
        entry = entries.min_by_key(|&slot| cheapest(problem, ends, exit, slot));
    }
    Tour::new(problem, order)
}

/// The tour that takes the cheapest legs first.
pub(crate) fn greedy(neighbours: &Neighbours<'_>) -> Tour {
    if neighbours.problem.has_optional_stops() {
        return super::nearest(neighbours.problem);
    }
    let near =
        |from: Stop| neighbours.near[2 * from + 1].iter().take(10).map(move |&to| (from, to));
    let mut pairs: Vec<_> = (0..neighbours.problem.stops()).flat_map(near).collect();
    pairs.sort_by_cached_key(|&(from, to)| neighbours.distance(2 * from + 1, 2 * to));
    patch(neighbours, &pairs, |_| false)
}
