//! The few legs at each slot that the local search tries.

use super::ascent::Ascent;
use super::circuit::{Attachment, fits, leaves, only_leg};
use super::iterated::Parameters;
use super::slot::{BySlot, Folding, Slot};
use crate::graph::{Lists, assignment_prices};
use crate::solver::problem::{Budget, Cost, DEPOT, Ends, Problem, Reversible, Stop, Task, Window};

/// How many near stops are kept for each slot. Kicks use them all.
const KEPT: usize = 24;
/// How many stops in different directions moves try as well.
const DIVERSE: usize = 4;
/// Beyond this many stops the assignment problem takes longer than its potentials save.
const MAX_ASSIGNMENT: usize = 1_500;

pub(crate) struct Neighbours<'a> {
    pub(crate) problem: &'a Problem,
    pub(super) ends: Ends,
    pub(super) parameters: Parameters,
    /// Subtracted from the cost of every leg at a slot. That changes no tour's rank, but it makes
    /// the cheap legs those that good tours use.
    pub(super) potentials: BySlot<Cost>,
    /// For each slot, the nearest stops in order.
    pub(super) near: BySlot<Vec<Stop>>,
    /// For each slot, the stops that moves try, the most promising first.
    pub(super) tried: BySlot<Vec<Stop>>,
    /// Those of them that reach out of a cluster, and are not among the nearest.
    outliers: BySlot<Vec<Stop>>,
    /// For each stop, the cost of a usual leg there.
    pub(super) spacing: Vec<f32>,
}

/// A slot to try joining.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// See [`Neighbours::distance`].
    pub(super) distance: Cost,
    pub(super) slot: Slot,
    /// The leg to it if there is no choice, which spares most look-ups of legs.
    pub(super) only_leg: Option<[Attachment; 2]>,
}

/// For each slot, the nearest first.
pub(super) type Candidates = BySlot<Vec<Candidate>>;

impl<'a> Neighbours<'a> {
    /// `None` if the budget runs out.
    pub(crate) fn new(Task { problem, settings, budget, .. }: Task<'a>) -> Option<Self> {
        let stops = problem.stops();
        let mut neighbours = Self {
            problem,
            parameters: settings.local_search,
            ends: Ends::new(problem, problem.reversible()),
            potentials: assignment_potentials(problem, budget).unwrap_or(BySlot::filled(stops, 0)),
            near: BySlot::default(),
            tried: BySlot::default(),
            outliers: BySlot::default(),
            spacing: Vec::new(),
        };
        let kept = settings.neighbours.min(if problem.is_small() { KEPT / 2 } else { KEPT });
        let lists = budget.map(
            stops,
            || (),
            |(), stop| {
                let around = |slot| neighbours.around(slot, kept);
                let arrival = around(Slot::arrival(stop));
                let is_folded = neighbours.ends.is_folded(stop);
                let departure =
                    if is_folded { arrival.clone() } else { around(Slot::departure(stop)) };
                [arrival, departure]
            },
        )?;
        (neighbours.near.0, neighbours.tried.0) = lists.into_iter().flatten().unzip();
        let outliers =
            |tried: &Vec<Stop>| tried.iter().skip(settings.local_search.tried).copied().collect();
        neighbours.outliers.0 = neighbours.tried.0.iter().map(outliers).collect();
        let spacing = |stop| {
            let near = &neighbours.near[Slot::departure(stop)];
            let near = &near[..near.len().min(4)];
            near.iter().map(|&to| problem.cheapest(stop, to).abs() as f32).sum::<f32>()
                / near.len().max(1) as f32
        };
        neighbours.spacing = (0..stops).map(spacing).collect();
        neighbours.price_last_leg();
        Some(neighbours)
    }

    /// The same neighbours, as far as they lie in a window. Its links have none.
    pub(super) fn within<'w>(&self, window: &'w Window<'_>) -> Neighbours<'w> {
        let Window { problem, originals, numbers, .. } = window;
        let slots = || {
            originals.iter().flat_map(|stop| stop.map_or([None; 2], |it| Slot::both(it).map(Some)))
        };
        let lists = |lists: &BySlot<Vec<Stop>>| {
            let inside = |slot| lists[slot].iter().filter_map(|&stop| numbers[stop]).collect();
            BySlot(slots().map(|slot| slot.map(inside).unwrap_or_default()).collect())
        };
        Neighbours {
            problem,
            ends: Ends::new(problem, problem.reversible()),
            parameters: self.parameters,
            potentials: BySlot(
                slots().map(|slot| slot.map_or(0, |it| self.potentials[it])).collect(),
            ),
            near: lists(&self.near),
            tried: lists(&self.tried),
            outliers: lists(&self.outliers),
            spacing: originals.iter().map(|stop| stop.map_or(1.0, |it| self.spacing[it])).collect(),
        }
    }

    /// The last leg of a path is often free. This makes it look as dear as a usual leg.
    fn price_last_leg(&mut self) {
        let (problem, stops) = (self.problem, self.problem.stops());
        if problem.reversible() == Reversible::BetweenStops && stops > 1 {
            let far = |stop: Stop| {
                let slot = Slot::arrival(stop);
                self.near[slot].iter().take(4).map(|&to| self.distance(slot, slot.facing(to))).max()
            };
            let usual = (1..stops).filter_map(far).sum::<Cost>() / stops as Cost;
            let last =
                |stop| problem.cheapest(stop, DEPOT) - self.potentials[Slot::departure(stop)];
            self.potentials[Slot::arrival(DEPOT)] = (1..stops).map(last).min().unwrap_or(0) - usual;
        }
    }

    /// A lower bound on the cost of a leg between two slots that fit, less their potentials.
    #[inline]
    pub(super) fn distance(&self, a: Slot, b: Slot) -> Cost {
        self.at_hand(a, b).unwrap_or_else(|floor| floor) - self.potentials[a] - self.potentials[b]
    }

    /// [`Problem::at_hand`] for two slots that fit.
    #[inline]
    pub(super) fn at_hand(&self, a: Slot, b: Slot) -> Result<Cost, Cost> {
        let [from, to] = if leaves(&self.ends, a, b) { [a, b] } else { [b, a] };
        self.problem.at_hand(from.stop(), to.stop())
    }

    pub(super) fn folding(&self) -> Folding {
        Folding::new(self.problem.reversible())
    }

    /// For each vertex, the stops that moves try and the nearest few, each with the cost between them.
    pub(super) fn for_merging(&self) -> Lists<(u32, i32)> {
        let stops = self.problem.stops();
        let around = |slot: Slot| {
            let near =
                self.near[slot].iter().take(8).filter(move |it| !self.tried[slot].contains(it));
            self.tried[slot].iter().chain(near).filter_map(move |&stop| {
                let cost = self.at_hand(slot, slot.facing(stop)).ok()?;
                Some((slot.number(), (stop as u32, cost as i32)))
            })
        };
        let vertices = (0..stops).flat_map(|stop| self.folding().vertices(stop));
        Lists::grouped(2 * stops, vertices.flat_map(around).collect::<Vec<_>>().iter().copied())
    }

    /// The `kept` nearest stops, and those to try: the first few, and the nearest in each direction,
    /// which reach out of a cluster. The depot is left out, because the legs to it may be free.
    fn around(&self, slot: Slot, kept: usize) -> (Vec<Stop>, Vec<Stop>) {
        let (problem, from) = (self.problem, slot.stop());
        let others: Vec<_> = if problem.is_tabulated() {
            (1..problem.stops()).filter(|&stop| stop != from).collect()
        } else {
            let nearest =
                problem.nearest(from, kept, &|_, _| true).into_iter().map(|(_, stop)| stop);
            nearest.chain(problem.facing(from)).collect()
        };
        // Ties are broken differently for each slot, so that the lists do not all agree.
        let key = |stop: Stop| {
            (
                self.distance(slot, slot.facing(stop)),
                (stop * 40_503 + slot.number() * 7_919) % 1_009,
                stop,
            )
        };
        let mut near: Vec<_> = others.into_iter().map(key).collect();
        let (mut rest, mut diverse) = (near.clone(), Vec::new());
        while let Some(&(_, _, nearest)) = rest.iter().min().filter(|_| diverse.len() < DIVERSE) {
            diverse.push(nearest);
            // A stop that is nearer to this one lies in its direction.
            let beside = slot.facing(nearest).twin();
            rest.retain(|&(distance, _, stop)| {
                stop != nearest && distance <= self.distance(beside, slot.facing(stop))
            });
        }
        if near.len() > 2 * kept {
            near.select_nth_unstable(2 * kept);
            near.truncate(2 * kept);
        }
        near.sort_unstable();
        near.dedup();
        let near: Vec<_> = near.into_iter().take(kept).map(|(_, _, stop)| stop).collect();
        let first = &near[..near.len().min(self.parameters.tried)];
        let tried = first
            .iter()
            .chain(diverse.iter().filter(|stop| !first.contains(stop)))
            .copied()
            .collect();
        (near, tried)
    }

    /// Each stop with those that moves try, the most promising `count` of each.
    pub(crate) fn pairs(&self, count: usize) -> impl Iterator<Item = (Stop, Stop)> {
        let of = move |from| {
            self.tried[Slot::departure(from)].iter().take(count).map(move |&to| (from, to))
        };
        (0..self.problem.stops()).flat_map(of)
    }

    /// Takes the potentials of an ascent, and tries the stops that its tree finds nearest, with the outliers.
    pub(crate) fn learn_from(&mut self, ascent: &Ascent<'_>) {
        let (problem, nearness) = (self.problem, ascent.nearness());
        let mut lists: Vec<_> =
            (0..problem.stops()).map(|stop| self.near[Slot::departure(stop)].clone()).collect();
        for &(a, b) in ascent.pairs() {
            lists[a].push(b);
            lists[b].push(a);
        }
        for (from, list) in lists.iter().enumerate().skip(1) {
            let rank = |&to: &Stop| {
                let cost = problem.cheapest(from, to);
                (nearness(from, to, cost).max(0.0).to_bits(), cost, to)
            };
            let mut ranked: Vec<_> = list.iter().map(rank).collect();
            ranked.sort_unstable();
            ranked.dedup();
            for slot in Slot::both(from) {
                let nearest =
                    ranked.iter().take(self.parameters.tried_after_ascent).map(|&(_, _, to)| to);
                self.tried[slot] = nearest.chain(self.outliers[slot].iter().copied()).collect();
                self.potentials[slot] = ascent.potential(from).round() as Cost;
            }
        }
        self.price_last_leg();
    }

    /// The stops to try, or with `hints` (pairs of stops that good tours join) those and fewer others.
    pub(super) fn candidates(&self, hints: &[(Stop, Stop)]) -> Candidates {
        let count = if hints.is_empty() { usize::MAX } else { self.parameters.tried_with_hints };
        let mut lists: BySlot<Vec<Stop>> = BySlot(
            self.tried.0.iter().map(|tried| tried.iter().take(count).copied().collect()).collect(),
        );
        for &(from, to) in hints {
            for (slot, other) in [(Slot::departure(from), to), (Slot::arrival(to), from)] {
                lists[slot].push(other);
                if self.ends.is_folded(slot.stop()) {
                    lists[slot.twin()].push(other);
                }
            }
        }
        // Any stop may be the last of a path.
        let is_path = self.problem.reversible() != Reversible::Everywhere;
        let near_depot = &self.tried[Slot::departure(DEPOT)];
        let with_costs = |(slot, stops): (Slot, &mut Vec<Stop>)| {
            stops.extend((is_path || near_depot.contains(&slot.stop())).then_some(DEPOT));
            stops.sort_unstable();
            stops.dedup();
            let fitting = stops
                .iter()
                .copied()
                .flat_map(Slot::both)
                .filter(|&other| fits(&self.ends, slot, other));
            let candidate = |other| Candidate {
                distance: self.distance(slot, other),
                slot: other,
                only_leg: only_leg(self.problem, &self.ends, slot, other),
            };
            let mut list: Vec<_> = fitting.map(candidate).collect();
            list.sort_unstable_by_key(|candidate| (candidate.distance, candidate.slot));
            list
        };
        BySlot(Slot::all(self.problem.stops()).zip(&mut lists.0).map(with_costs).collect())
    }
}

/// The prices of the assignment problem, where costs are asymmetric.
fn assignment_potentials(problem: &Problem, budget: &Budget<'_>) -> Option<BySlot<Cost>> {
    if problem.reversible() != Reversible::Nowhere || problem.stops() > MAX_ASSIGNMENT {
        return None;
    }
    let cost = |from, to| problem.succession(from, to);
    let (leaving, entering) = assignment_prices(problem.stops(), cost, || budget.is_spent())?;
    Some(BySlot(entering.into_iter().zip(leaving).flat_map(<[_; 2]>::from).collect()))
}
