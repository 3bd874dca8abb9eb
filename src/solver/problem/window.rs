//! A part of a large problem as a small one of its own, in which the rest of a tour stays as it is.
//!
//! Each stretch of the tour outside the window becomes one stop, a *link*. It has free legs to the
//! two stops that the stretch joins, and prohibitive ones to all others. The depot is the link
//! of the stretch that holds it. So the window's tours are those that keep every stretch.

use super::legs::LegTable;
use super::{Budget, Cost, DEPOT, Leg, MAX_COST, Problem, Reversible, Site, Stop, Tour};

/// Legs that would take a search are guessed to cost this many times their floor.
const DETOUR: Cost = 3;

pub(crate) struct Window<'a> {
    whole: &'a Problem,
    /// Its stops are numbered along the tour.
    pub(crate) problem: Problem,
    /// For each of those, the stop of the whole problem, or `None` for a link.
    pub(crate) originals: Vec<Option<Stop>>,
    /// For each stop of the whole problem, its number in the window.
    pub(crate) numbers: Vec<Option<Stop>>,
    /// For each of the window's stops, its way back and its way on in the tour that it was cut from.
    exits: Vec<[Exit; 2]>,
}

/// A leg out of a stop, with the stop that it leads to.
type Exit = (Stop, Leg);

impl<'a> Window<'a> {
    /// The window of some stops other than the depot, in a problem that [is undirected](Problem::is_undirected).
    /// `None` if the budget runs out.
    pub(crate) fn new(
        whole: &'a Problem,
        tour: &Tour,
        stops: &[Stop],
        budget: &Budget<'_>,
    ) -> Option<Self> {
        let mut numbers = vec![None; whole.stops()];
        stops.iter().for_each(|&stop| numbers[stop] = Some(DEPOT));
        let (mut originals, mut exits) = (Vec::new(), Vec::new());
        let mut travel = 1;
        for (stop, sides) in exits_along(whole, tour) {
            if numbers[stop].is_some() {
                numbers[stop] = Some(originals.len());
                travel += 2 * sides[1].1.cost().abs();
            } else if originals.last() == Some(&None) {
                continue;
            }
            originals.push(numbers[stop].and(Some(stop)));
            exits.push(sides);
        }
        // The last stretch and the first are one.
        originals.pop_if(|last| last.is_none());
        let count = originals.len();
        let forward = |from: Stop, to: Stop| {
            let is_next = to == (from + 1) % count;
            match (originals[from], originals[to]) {
                (Some(_), None) if is_next => Some(Leg::new(exits[from][1].1.leave, 0, 0)),
                (None, Some(_)) if is_next => {
                    Some(Leg::new(0, whole.reversed(exits[to][0].1).enter, 0))
                }
                _ => None,
            }
        };
        let table = LegTable::new(count, budget, |from, to, legs| {
            let guess = match originals[from].zip(originals[to]) {
                _ if from == to && from != DEPOT => return,
                Some((a, b)) => match whole.at_hand(a, b) {
                    Err(floor) if from.abs_diff(to) > 1 => DETOUR * floor,
                    _ => return legs.extend(&*whole.legs(a, b)),
                },
                None => {
                    let back = forward(to, from).filter(|_| from != DEPOT && to != DEPOT);
                    match forward(from, to).or(back.map(|leg| whole.reversed(leg))) {
                        Some(leg) => return legs.push(leg),
                        None => travel,
                    }
                }
            };
            let leg = Leg::new(0, 0, guess.min(MAX_COST));
            let is_forward = from < to || to == DEPOT;
            legs.push(if is_forward { leg } else { whole.reversed(leg) });
        })?;
        let site = |(stop, original): (Stop, &Option<Stop>)| match stop {
            DEPOT => Site::required(1),
            _ => whole.sites[original.unwrap_or(stops[0])],
        };
        let problem = Problem {
            sites: originals.iter().enumerate().map(site).collect(),
            source: Box::new(table),
            is_tabulated: true,
            reversible: Reversible::BetweenStops,
            ..*whole
        };
        Some(Self { whole, problem, originals, numbers, exits })
    }

    /// The tour that it was cut from.
    pub(crate) fn tour(&self) -> Tour {
        Tour::new(&self.problem, (0..self.problem.stops()).collect())
    }

    /// The tour that is `inner` in the window and `outer` beyond it. `None` if that is no tour, as when
    /// `outer` has changed too much since the window was cut.
    pub(crate) fn splice(&self, outer: &Tour, inner: &Tour) -> Option<Tour> {
        let whole = self.whole;
        let mut exits = vec![[(DEPOT, Leg::new(0, 0, 0)); 2]; whole.stops()];
        exits_along(whole, outer).for_each(|(stop, sides)| exits[stop] = sides);
        for (number, sides) in exits_along(&self.problem, inner) {
            let Some(from) = self.originals[number] else { continue };
            let real = |(other, leg): Exit| match self.originals[other] {
                Some(to) => {
                    let legs = whole.legs(from, to);
                    Some((to, *legs.iter().min_by_key(|&&it| (it != leg, it.cost()))?))
                }
                None if other + 1 == number => Some(self.exits[number][0]),
                None => {
                    (other == (number + 1) % self.originals.len()).then(|| self.exits[number][1])
                }
            };
            exits[from] = [real(sides[0])?, real(sides[1])?];
        }
        let (mut order, mut legs) = (Vec::with_capacity(exits.len()), Vec::new());
        let (mut stop, mut side) = (DEPOT, 1);
        while order.len() < exits.len() && (stop != DEPOT || order.is_empty()) {
            let (next, leg) = exits[stop][side];
            order.push(stop);
            legs.push(leg);
            side = 1 - exits[next].iter().position(|exit| exit.0 == stop)?;
            stop = next;
        }
        // The depot's legs have a direction.
        let ends = |order: &[Stop]| [order[1], order[order.len() - 1]];
        (stop == DEPOT && order.len() == exits.len() && ends(&order) == ends(outer.order()))
            .then(|| Tour::along(whole, order, legs))
    }
}

/// Each stop of a tour in order, with its way back and its way on.
fn exits_along<'t>(
    problem: &'t Problem,
    tour: &'t Tour,
) -> impl Iterator<Item = (Stop, [Exit; 2])> + 't {
    let arrivals = tour.legs().last().into_iter().chain(tour.legs());
    arrivals.zip(tour.legs()).map(|((before, _, arrival), (stop, after, departure))| {
        (stop, [(before, problem.reversed(arrival)), (after, departure)])
    })
}
