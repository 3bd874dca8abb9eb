//! The best tour so far, and the local search that the relaxation guides toward a better one.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::lp::{Model, Support};
use crate::solver::heuristics::{LocalSearch, Neighbours, crossover, patch};
use crate::solver::plugin::{self, Heuristic, Host, LpSolution, Proposal};
use crate::solver::problem::{Budget, Cost, DEPOT, Event, Random, Settings, Stop, Task, Tour};

/// A panic on another thread is passed on when that thread is joined.
pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Incumbent<'a> {
    pub(super) settings: &'a Settings,
    host: &'a Host,
    /// No tour costs less, as was known before any LP.
    pub(super) floor: Cost,
    neighbours: Neighbours<'a>,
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
        let incumbent = Self { settings, host, floor, neighbours, cost, tour: tour.into() };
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

    pub(super) fn cost(&self) -> Cost {
        self.cost.load(Ordering::Relaxed)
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
    fn follow(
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

/// One thread's share of the search for better tours.
pub(super) struct Improver<'a> {
    incumbent: &'a Incumbent<'a>,
    random: Random,
    /// The work that may be spent, in the LP's units.
    credit: f64,
    /// Searches since the last that found a better tour.
    failures: u32,
    searches: u32,
}

impl<'a> Improver<'a> {
    pub(super) fn new(incumbent: &'a Incumbent<'a>, random: Random) -> Self {
        Self { incumbent, random, credit: 0.0, failures: 0, searches: 0 }
    }

    /// Searches if its share of the LP's work allows. The share falls while nothing is found.
    pub(super) fn keep_pace(
        &mut self,
        lp_work: u64,
        model: &Model<'_>,
        solution: &Support,
        budget: &Budget<'_>,
    ) {
        /// About what a short search takes for each stop. An easy problem ends before it has earned one.
        const SEARCH: f64 = 300.0;
        // The larger the problem, the more of its gap is the tour's fault.
        let given = self.incumbent.settings.heuristic;
        let most = given.share + (model.problem.stops() as f64 / 10_000.0).powi(2).min(1.0);
        // Where ports bind, the LP's rows are long, so that a unit of its work takes longer.
        let most = if model.problem.has_binding_ports() { 4.0 * most } else { most };
        let share = (most / (1.0 + f64::from(self.failures) / 4.0)).max(given.least_share);
        self.credit += share * lp_work as f64;
        if self.credit > SEARCH * model.problem.stops() as f64 {
            self.search(model, solution, budget);
        }
    }

    /// A short local search along the solution's edges, from the solution or from the incumbent in turn.
    /// The incumbent takes over the places where the result is better.
    pub(super) fn search(&mut self, model: &Model<'_>, solution: &Support, budget: &Budget<'_>) {
        /// A link of the local search takes about as long as this much of the LP's work.
        const LINK: f64 = 1.2;
        let settings = self.incumbent.settings;
        if budget.is_spent() || !settings.heuristic.guided {
            return;
        }
        let Some((followed, mut hints)) = self.incumbent.follow(model, solution, budget) else {
            return;
        };
        let best = self.incumbent.tour();
        hints.extend(best.legs().map(|(from, to, _)| (from, to)));
        self.searches += 1;
        let start = if self.searches.is_multiple_of(2) && best.cost() < followed.cost() {
            &best
        } else {
            &followed
        };
        let is_whole = |a: Stop, b: Stop| {
            let at = solution.pairs.binary_search_by_key(&(a.min(b), a.max(b)), |it| (it.0, it.1));
            at.is_ok_and(|at| solution.pairs[at].2 > 0.99)
        };
        let doubted = start.legs().filter(|&(from, to, _)| !is_whole(from, to));
        let mut focus: Vec<_> = doubted.flat_map(|(from, to, _)| [from, to]).collect();
        focus.dedup();
        let count = focus.len();
        let mut search = LocalSearch::new(&self.incumbent.neighbours, &hints).focused_on(focus);
        let kicks =
            count as f64 * settings.heuristic.kicks * f64::from(self.searches).sqrt().min(8.0);
        let tour = search.improve(
            start,
            settings.local_search.scale(kicks as usize),
            &mut self.random,
            budget,
        );
        let tour = crossover(&self.incumbent.neighbours, &self.incumbent.tour(), &tour, budget);
        self.credit -= LINK * search.work() as f64;
        self.failures = if self.incumbent.offer(tour, budget) { 0 } else { self.failures + 1 };
    }
}
