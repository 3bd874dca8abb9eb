//! Iterated local search: kick the tour, descend, and keep the result unless it is much worse.
//! This is the chained Lin-Kernighan of Martin, Otto and Felten (1991).

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::circuit::Circuit;
use super::crossover::crossover;
use super::exchange::Descent;
use super::neighbours::Neighbours;
use super::opening::Opening;
use super::ruin_recreate;
use super::slot::Slot;
use crate::solver::parameters::parameters;
use crate::solver::problem::{
    Budget, Cost, DEPOT, Event, Random, Reversible, Stop, Task, Tour, seeded,
};

parameters!(Parameters {
    /// A factor on the number of kicks of every local search
    effort: f64 = 1.0, 0.0..=1000.0;
    /// The kicks for each stop in the method local-search
    kicks: usize = 120, 0..=1000000;
    /// Its most kicks, unless that is fewer than 3 for each stop
    most_kicks: usize = 30_000, 0..=1000000000;
    /// The temperature falls to nothing in each round of at most this many kicks for each stop
    round: usize = 30, 1..=10000;
    /// The temperature at the start of such a round, as a share of the mean cost of a leg
    temperature: f64 = 0.6, 0.0..=100.0;
    /// How many near stops a move tries
    tried: usize = 7, 1..=24;
    /// How many it tries once the ascent has ranked them
    tried_after_ascent: usize = 5, 1..=24;
    /// How many it tries beside the legs of an LP's solution
    tried_with_hints: usize = 3, 1..=24;
});

impl Parameters {
    pub(crate) fn scale(self, kicks: usize) -> usize {
        (kicks as f64 * self.effort) as usize
    }
}

const LEAST_KICKS_PER_STOP: usize = 3;
/// A best tour is written out once in this much work for each stop, which makes that affordable.
const WORK_PER_RECORD: u64 = 8;

/// The `local-search` method. Each thread searches on its own for a count of kicks, and then
/// their tours are recombined. `None` if the budget runs out before there is a tour.
pub(crate) fn local_search(task: Task<'_>) -> Option<Tour> {
    let Task { problem, settings, budget, .. } = task;
    let Opening { neighbours, tour: start, .. } = &Opening::new(task)?;
    let kicks =
        (settings.local_search.kicks * problem.stops()).min(settings.local_search.most_kicks);
    let kicks = settings.local_search.scale(kicks.max(LEAST_KICKS_PER_STOP * problem.stops()));
    let tours = budget.on_each_thread(|thread| {
        let mut random = seeded(budget.seed);
        random.set_stream(thread as u64);
        LocalSearch::new(neighbours, &[]).improve(start, kicks, &mut random, budget)
    });
    tours.into_iter().reduce(|best, tour| crossover(neighbours, &best, &tour, budget))
}

/// Simulated annealing's rule for how much worse a kick may leave the tour. Its rounds double in
/// length, so that the search is cool soon after any moment at which it may be stopped.
struct Annealing {
    /// The temperature at the start of a round.
    temperature: f64,
    /// The kicks of the current round, and those left in it and in the whole search.
    round: usize,
    left_in_round: usize,
    left: usize,
    longest_round: usize,
}

impl Annealing {
    fn new(tour: &Tour, stops: usize, kicks: usize, parameters: Parameters) -> Self {
        let travel: Cost = tour.legs().map(|(_, _, leg)| leg.cost().abs()).sum();
        let temperature = parameters.temperature * travel as f64 / tour.order().len() as f64;

        Self {
            temperature,
            round: stops / 2 + 1,
            left_in_round: 0,
            left: kicks,
            longest_round: parameters.round * stops,
        }
    }

    fn tolerance(&mut self, random: &mut Random) -> Cost {
        if self.left_in_round == 0 {
            self.round = (2 * self.round).min(self.longest_round).min(self.left);
            self.left_in_round = self.round;
        }
        (self.left, self.left_in_round) = (self.left - 1, self.left_in_round - 1);
        // A short round could not repair what much heat does.
        let share = (self.round as f64 / self.longest_round as f64).sqrt()
            * self.left_in_round as f64
            / self.round as f64;
        (-self.temperature * share * random.random::<f64>().ln()).min(1e15) as Cost
    }
}

pub(crate) struct LocalSearch<'a> {
    neighbours: &'a Neighbours<'a>,
    descent: Descent<'a>,
    /// Whether exchanges alone cannot reach every tour.
    ruins: bool,
    /// A kick begins at the dearest of so many legs.
    samples: usize,
    /// The most steps of a walk from one cut of a kick to another.
    longest_walk: usize,
    /// The stops at which descents and kicks begin.
    focus: Vec<Stop>,
}

impl<'a> LocalSearch<'a> {
    /// `hints` are pairs of stops that good tours are likely to join.
    pub(crate) fn new(neighbours: &'a Neighbours<'a>, hints: &[(Stop, Stop)]) -> Self {
        let problem = neighbours.problem;
        let ruins = problem.has_optional_stops() || problem.has_binding_ports();
        let descent = Descent::new(neighbours, hints);
        // Wide kicks suit long chains, unless hints have settled the tour's course.
        let (samples, longest_walk) = match (descent.has_long_chains(), hints.is_empty()) {
            (true, true) => (10, 50),
            (true, false) => (3, 6),
            (false, _) => (3, 3),
        };
        let focus = (0..problem.stops()).collect();
        Self { neighbours, descent, ruins, samples, longest_walk, focus }
    }

    /// For quick descents. One link before the closing one is 2-opt.
    pub(super) fn with_chains_of(mut self, links: usize) -> Self {
        // Where no stretch can be reversed, it takes two links to change anything.
        let is_one_way = self.neighbours.problem.reversible() == Reversible::Nowhere;
        self.descent.deepest = links.max(2 * usize::from(is_one_way));
        self
    }

    /// Begins moves only at the legs of `tour` that are not sure. Returns how many stops those have.
    pub(crate) fn focus_on(&mut self, tour: &Tour, is_sure: impl Fn(Stop, Stop) -> bool) -> usize {
        let doubted = tour.legs().filter(|&(from, to, _)| !is_sure(from, to));
        self.focus = doubted.flat_map(|(from, to, _)| [from, to]).collect();
        self.focus.dedup();
        self.focus.len()
    }

    /// The links tried so far, as a measure of work that does not depend on the clock.
    pub(crate) fn work(&self) -> u64 {
        self.descent.work
    }

    /// The best tour that a descent from `start` and `kicks` kicks lead to.
    pub(crate) fn improve(
        &mut self,
        start: &Tour,
        kicks: usize,
        random: &mut Random,
        budget: &Budget<'_>,
    ) -> Tour {
        let Neighbours { problem, ends, parameters, .. } = self.neighbours;
        let (mut circuit, mut best) = (Circuit::new(problem, ends, start), start.clone());
        let record = |circuit: &mut Circuit<'_>, best: &mut Tour| {
            let tour = circuit.choose_ports();
            if tour.cost() < best.cost() {
                budget.report(Event::Tour(tour.cost()));
                *best = tour;
            }
        };
        self.descend_fully(&mut circuit, budget);
        record(&mut circuit, &mut best);
        if kicks == 0 {
            return best;
        }
        let mut annealing = Annealing::new(&best, problem.stops(), kicks, *parameters);
        let (mut recorded, interval) = (0, WORK_PER_RECORD * problem.stops() as u64);
        // Which regions to visit at all is more than kicks can change, so a long search starts afresh.
        let restarts = problem.has_optional_stops()
            && problem.is_tabulated()
            && kicks > parameters.round * problem.stops();
        for kick in (0..kicks).take_while(|_| problem.stops() > 1 && !budget.is_spent()) {
            if restarts && kick % (8 * problem.stops()) == 8 * problem.stops() - 1 {
                self.change(
                    &mut circuit,
                    &ruin_recreate::everything(self.neighbours, random),
                    budget,
                );
            }
            circuit.commit();
            let before = circuit.cost;
            self.kick(&mut circuit, random, budget);
            if circuit.cost > before + annealing.tolerance(random) {
                circuit.undo();
            }
            // Ports that were chosen one link at a time may hide a gain.
            let may_be_best =
                circuit.cost < best.cost() || (circuit.has_ports() && circuit.cost != before);
            if may_be_best && (self.descent.work > recorded + interval || self.ruins) {
                record(&mut circuit, &mut best);
                recorded = self.descent.work;
            }
        }
        record(&mut circuit, &mut best);
        best
    }

    fn descend_fully(&mut self, circuit: &mut Circuit<'_>, budget: &Budget<'_>) {
        let stops = self.neighbours.problem.stops();
        self.focus
            .iter()
            .flat_map(|&stop| Slot::both(stop))
            .for_each(|slot| self.descent.wake(slot));
        self.descent.run(circuit, budget);
        if self.ruins && !budget.is_spent() {
            self.settle(circuit, 1..stops, budget);
        }
    }

    fn kick(&mut self, circuit: &mut Circuit<'_>, random: &mut Random, budget: &Budget<'_>) {
        if circuit.ring.len() >= 4 && (!self.ruins || random.random_bool(0.2)) {
            // A wide bridge may need legs that are not at hand, and then a narrower one is tried.
            _ = (random.random_range(0..2)..10).any(|narrowness| {
                let positions = self.bridge_positions(circuit, narrowness, random);
                self.descent.double_bridge(circuit, positions)
            });
            self.descent.run(circuit, budget);
            if self.ruins {
                self.settle(circuit, [], budget);
            }
        } else if self.ruins {
            let (tour, region) = ruin_recreate::rebuild(self.neighbours, &circuit.tour(), random);
            self.change(circuit, &tour, budget);
            let near = region
                .iter()
                .flat_map(|&stop| self.neighbours.near[Slot::arrival(stop)].iter().take(4));
            let offered: Vec<_> = region.iter().chain(near).copied().collect();
            self.settle(circuit, offered, budget);
        }
    }

    /// Chooses ports exactly, adds those of `offered` that pay, drops what does not, and descends.
    fn settle(
        &mut self,
        circuit: &mut Circuit<'_>,
        offered: impl IntoIterator<Item = Stop>,
        budget: &Budget<'_>,
    ) {
        let mut tour = circuit.tour();
        if self.neighbours.problem.has_optional_stops() {
            tour = ruin_recreate::add_and_drop(self.neighbours, &tour, offered);
        }
        self.change(circuit, &tour, budget);
    }

    /// Replaces the circuit by `tour`, and descends from the legs that are new.
    fn change(&mut self, circuit: &mut Circuit<'_>, tour: &Tour, budget: &Budget<'_>) {
        for (from, to, _) in tour.legs() {
            let leads_to = |slot| circuit.mate(slot).is_some_and(|mate| mate.stop() == to);
            if !Slot::both(from).into_iter().any(leads_to) {
                self.descent.wake(Slot::departure(from));
                self.descent.wake(Slot::arrival(to));
            }
        }
        self.descent.work += 4 * self.neighbours.ends.count() as u64;
        circuit.replace(tour);
        self.descent.run(circuit, budget);
    }

    /// Four different positions. The first has a dear leg, and random walks lead from it to the others.
    fn bridge_positions(
        &self,
        circuit: &Circuit<'_>,
        narrowness: usize,
        random: &mut Random,
    ) -> [usize; 4] {
        let (ring, length) = (&circuit.ring, circuit.ring.len());
        let first = (0..self.samples)
            .filter_map(|_| ring.position(*self.focus.choose(random)?))
            .max_by_key(|&at| self.descent.excess(circuit, ring.exit(at)))
            .unwrap_or_else(|| random.random_range(0..length));
        let (steps, choices) = ((self.longest_walk >> narrowness).max(1), 26 - 2 * narrowness);
        // A walk among the nearest stops never leaves its cluster, but some that moves try lie beyond it.
        let Neighbours { tried, near, .. } = self.neighbours;
        let lists = if random.random_bool(0.3) { tried } else { near };
        let mut positions = [first; 4];
        for index in 1..4 {
            let step = |stop, _| {
                let near = &lists[Slot::departure(stop)];
                *near[..near.len().min(choices)].choose(random).unwrap_or(&stop)
            };
            let reached = ring.position((0..steps).fold(ring.exit(first).stop(), step));
            // Now and then the end of a path moves to anywhere, or a cut leaves its cluster.
            let mut position = match random.random_range(0..10.max(length / 30)) {
                0 if index == 3 => ring
                    .position(DEPOT)
                    .map(|at| (at + random.random_range(0..2usize) * (length - 1)) % length),
                0 => None,
                _ => reached,
            }
            .unwrap_or_else(|| random.random_range(0..length));
            while positions[..index].contains(&position) {
                position = (position + 1) % length;
            }
            positions[index] = position;
        }
        positions
    }
}
