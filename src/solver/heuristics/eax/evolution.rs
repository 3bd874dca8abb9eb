//! Which population comes next: one on all stops, or one on a window of the best tour.
//!
//! A population's time grows faster than its stops, and it has nothing to show until it is nearly
//! done. So on a large problem one on all stops settles the tour's course, and then *sweeps* of
//! small ones on windows mend it for as long as they gain, as in Taillard and Voss's POPMUSIC (2002).

use super::Parameters;
use super::population::Population;
use super::regions::regions;
use super::seeds::{Hint, Seeds};
use crate::solver::heuristics::Neighbours;
use crate::solver::problem::{Budget, Cost, Problem, Random, Stop, Tour, Window};

/// Beyond this many stops, all populations are on windows if there are any.
const MAX_WHOLE: usize = 8_000;
/// A sweep is worth another if it gains more than this share of the tour's cost. It takes ten times
/// that to keep a population on all stops waiting, which can change the tour's course.
const LEAST_GAIN: f64 = 1e-5;
/// How many times as large the populations of a sweep are as those of the last.
const SWEEP_GROWTH: f64 = 1.25;

pub(crate) struct Evolution {
    parameters: Parameters,
    has_windows: bool,
    /// The next population on all stops, unless the problem is too large for any.
    whole: Option<(Seeds, usize)>,
    /// The tours in the populations of the next sweep.
    sweep_size: f64,
    /// Whether a sweep comes next, or is under way.
    sweeps: bool,
    /// The regions that the sweep has still to visit.
    regions: Vec<Vec<Stop>>,
    /// What the sweep has gained so far.
    gain: Cost,
    /// The populations on all stops in a row that have gained nothing, or the sweeps if there are none.
    pub(crate) failures: usize,
}

/// What a population has come to.
pub(crate) struct Step {
    /// No worse than the best tour before it.
    pub(crate) tour: Tour,
    /// A measure of the time spent that does not depend on the clock.
    pub(crate) work: u64,
    /// At the end of a sweep or of a population on all stops, what that has gained.
    pub(crate) gain: Option<Cost>,
    /// For a population on all stops, the pairs that its tours joined halfway.
    pub(crate) union: Option<Vec<(Stop, Stop)>>,
}

impl Evolution {
    pub(crate) fn new(problem: &Problem, parameters: Parameters) -> Self {
        let has_windows = problem.is_undirected() && problem.stops() > 2 * parameters.window;
        let sweeps = has_windows && problem.stops() > MAX_WHOLE;
        // Windows cannot change the course of a tour, so the first must be a good one.
        let first = match has_windows {
            true => (Seeds::Greedy, parameters.first * 3 / 2),
            false => (Seeds::Rounded, parameters.first),
        };
        Self {
            parameters,
            has_windows,
            whole: (!sweeps).then_some(first),
            sweep_size: (parameters.first as f64 * if sweeps { 0.5 } else { 0.9 }).max(2.0),
            sweeps,
            regions: Vec::new(),
            gain: 0,
            failures: 0,
        }
    }

    /// About what the next step will take, in the units of [`Step::work`].
    pub(crate) fn next_work(&self, problem: &Problem) -> f64 {
        let (seeds, size, stops) = match self.whole.filter(|_| !self.sweeps) {
            Some((seeds, size)) => (seeds, size as f64, problem.stops()),
            None => (Seeds::Varied, self.sweep_size, self.parameters.window),
        };
        seeds.work() * size * stops as f64
    }

    /// Breeds the next population. `best` gives the best tour, which other threads may change meanwhile.
    pub(crate) fn step(
        &mut self,
        neighbours: &Neighbours<'_>,
        best: &dyn Fn() -> Tour,
        hints: &[Hint],
        random: &mut Random,
        budget: &Budget<'_>,
    ) -> Step {
        let Some((seeds, size)) = self.whole.filter(|_| !self.sweeps) else {
            // Hints make a window's few tours alike. That pays only if nothing else brings the LP's view in.
            let hints = if self.whole.is_none() { hints } else { &[] };
            return self.sweep_on(neighbours, best, hints, random, budget);
        };
        let (mut population, old) = (Population::new(neighbours, self.parameters, size), best());
        let cost = old.cost();
        let seeds = if seeds == Seeds::Rounded && hints.is_empty() { Seeds::Greedy } else { seeds };
        let tour = population.evolve(old, (seeds, hints), random, budget);
        let gain = cost - tour.cost();
        self.failures = if gain > 0 { 0 } else { self.failures + 1 };
        // After the first, greedy seeds and random ones take turns.
        let (seeds, growth) = match self.whole {
            Some((Seeds::Rounded, _)) => (Seeds::Greedy, 3),
            Some((Seeds::Greedy, _)) => (Seeds::Random, 1),
            _ => (Seeds::Greedy, 2),
        };
        self.whole = Some((seeds, (growth * size).min(self.parameters.population)));
        self.sweeps = self.has_windows && gain > 0;
        Step { tour, work: population.work, gain: Some(gain), union: Some(population.union) }
    }

    /// Breeds a population on the sweep's next window.
    fn sweep_on(
        &mut self,
        neighbours: &Neighbours<'_>,
        best: &dyn Fn() -> Tour,
        hints: &[Hint],
        random: &mut Random,
        budget: &Budget<'_>,
    ) -> Step {
        let mut tour = best();
        if self.regions.is_empty() {
            self.regions = regions(neighbours, &tour, self.parameters.window, random);
        }
        let (stops, mut work) = (self.regions.pop().unwrap_or_default(), 0);
        // The costs in a window mean nothing to a listener.
        let budget = &Budget { listener: None, ..budget.clone() };
        if let Some(window) = Window::new(neighbours.problem, &tour, &stops, budget) {
            let (neighbours, old) = (neighbours.within(&window), window.tour());
            let hints = Seeds::hints_in(&window, hints);
            let parameters =
                Parameters { children: 2 * self.parameters.children, ..self.parameters };
            let mut population = Population::new(&neighbours, parameters, self.sweep_size as usize);
            let inner = population.evolve(old, (Seeds::Varied, &hints), random, budget);
            (work, tour) = (population.work + (stops.len() as u64).pow(2), best());
            if let Some(new) = window.splice(&tour, &inner).filter(|it| it.cost() <= tour.cost()) {
                self.gain += tour.cost() - new.cost();
                tour = new;
            }
        }
        let gain = self.regions.is_empty().then(|| self.end_sweep(&tour));
        Step { tour, work, gain, union: None }
    }

    fn end_sweep(&mut self, tour: &Tour) -> Cost {
        let least = if self.whole.is_some() { 10.0 * LEAST_GAIN } else { LEAST_GAIN };
        let has_paid = self.gain as f64 > least * tour.cost().abs() as f64;
        self.sweeps = has_paid || self.whole.is_none();
        if self.whole.is_none() {
            self.failures = if has_paid { 0 } else { self.failures + 1 };
        }
        self.sweep_size = (SWEEP_GROWTH * self.sweep_size).min(self.parameters.population as f64);
        std::mem::take(&mut self.gain)
    }
}
