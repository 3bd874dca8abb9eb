//! The best tour so far, and the tours that follow a solution of the relaxation.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::lp::{Model, Support};
use crate::solver::heuristics::{Neighbours, patch};
use crate::solver::plugin::{self, Heuristic, Host, LpSolution, Proposal};
use crate::solver::problem::{Budget, Cost, DEPOT, Event, Settings, Stop, Task, Tour};

/// A panic on another thread is passed on when that thread is joined.
pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Incumbent<'a> {
    pub(super) settings: &'a Settings,
    host: &'a Host,
    /// No tour costs less, as was known before any LP.
    pub(super) floor: Cost,
    pub(super) neighbours: Neighbours<'a>,
    /// The search is also after tours that cost less than this above the best.
    pub(super) margin: Cost,
    tour: Mutex<Tour>,
    /// The tour's cutoff, which is its cost unless it has a missing leg or was vetoed.
    cost: AtomicI64,
}

impl<'a> Incumbent<'a> {
    pub(super) fn new(
        Task { problem, settings, host, budget, start }: Task<'a>,
        neighbours: Neighbours<'a>,
        tour: Tour,
        floor: Cost,
    ) -> Self {
        let tour = host.vet(problem, tour);
        budget.report(Event::Tour(tour.cost()));
        let cost = tour.cutoff().into();
        let incumbent =
            Self { settings, host, floor, neighbours, margin: 0, cost, tour: tour.into() };
        // The local search may have left a start behind for a tour that is vetoed.
        start.inspect(|&start| _ = incumbent.offer(start.clone(), budget));
        incumbent
    }

    /// Pairs of stops that good tours are likely to join.
    pub(super) fn promising_pairs(&self) -> impl Iterator<Item = (Stop, Stop)> {
        self.neighbours.pairs(5)
    }

    /// The mean cost of the incumbent's legs, and at least 1.
    pub(super) fn usual_leg(&self) -> Cost {
        let tour = lock(&self.tour);
        let real = tour.legs().filter(|(_, _, leg)| !leg.is_missing());
        1 + real.map(|(_, _, leg)| leg.cost().abs()).sum::<Cost>() / tour.order().len() as Cost
    }

    /// The bound that closes a subproblem.
    pub(super) fn cost(&self) -> Cost {
        self.cost.load(Ordering::Relaxed) + self.margin
    }

    pub(super) fn tour(&self) -> Tour {
        lock(&self.tour).clone()
    }

    /// Keeps the tour if it is the best so far and no constraint vetoes it, and says so.
    pub(super) fn offer(&self, tour: Tour, budget: &Budget<'_>) -> bool {
        if tour.cost() >= lock(&self.tour).cost() {
            return false;
        }
        let tour = self.host.vet(self.neighbours.problem, tour);
        let (cost, mut best) = (tour.cost(), lock(&self.tour));
        if cost >= best.cost() {
            return false;
        }
        self.cost.store(tour.cutoff(), Ordering::Relaxed);
        *best = tour;
        drop(best);
        budget.report(Event::Tour(cost));
        true
    }

    /// The tour that follows the heaviest edges of a solution. If the solution is a tour, it is that one.
    pub(super) fn follow(
        &self,
        model: &Model<'_>,
        solution: &Support,
        budget: &Budget<'_>,
    ) -> Option<(Tour, Vec<(Stop, Stop)>)> {
        let mut pairs: Vec<_> = solution
            .edges
            .iter()
            .map(|(edge, value)| {
                ((model.ends.stop(edge.a), model.ends.stop(edge.b)), *value, edge.cost)
            })
            .collect();
        pairs.sort_unstable_by_key(|pair| pair.0);
        pairs.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        pairs.sort_by_key(|&(_, value, cost)| ((-value * 1e3).round() as i32, cost));
        let pairs: Vec<_> = pairs.into_iter().map(|pair| pair.0).collect();
        let is_skipped = |stop| solution.visit(model, stop) < 0.499;
        Some((patch(&self.neighbours, &pairs, is_skipped, budget)?, pairs))
    }
}

/// The built-in heuristic: the tour along the heaviest edges of the solution.
pub(super) struct Rounding<'a>(pub(super) &'a Incumbent<'a>);

impl Heuristic for Rounding<'_> {
    /// An integer solution is always looked at, because it may be a tour. One with many fractional
    /// edges rounds to a good tour only with the help of the local search.
    fn propose(&self, lp: &LpSolution<'_>) -> plugin::Result<Option<Proposal>> {
        let &LpSolution { model, support, settings, budget, .. } = lp;
        const FRACTIONAL: usize = 30;
        let most = if settings.heuristic.guided { FRACTIONAL } else { 0 };
        if support.edges.iter().filter(|edge| Support::is_fraction(edge.1)).count() > most {
            return Ok(None);
        }
        let Some((tour, _)) = self.0.follow(model, support, budget) else { return Ok(None) };
        // With very many ports, the tour may not have tried the one by which the solution passes the depot.
        let ports = (0..model.problem.ports(DEPOT)).filter(|_| model.problem.ports(DEPOT) > 1);
        let passed = ports.filter(|&port| support.flow(model.ends.departure(DEPOT, port)) > 0.99);
        let mut tours: Vec<_> = passed
            .map(|port| Tour::from_port(model.problem, tour.order().to_vec(), port))
            .collect();
        tours.push(tour);
        Ok(Some(Proposal::built(tours)))
    }
}
