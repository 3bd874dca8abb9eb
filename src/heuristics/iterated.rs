//! Iterated local search: kick the tour, descend, and keep the result unless it is much worse.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::circuit::Circuit;
use super::exchange::Descent;
use super::neighbours::Neighbours;
use super::patch::greedy;
use super::splice::splice;
use super::{nearest, reshape};
use crate::problem::{Budget, Cost, DEPOT, Problem, Random, Stop, Tour, seeded};

const KICKS_PER_STOP: usize = 120;
const MAX_KICKS: usize = 300_000;
/// The temperature falls to nothing in each round of this many kicks for each stop.
const ROUND: usize = 30;
/// The temperature at the start of a round, as a share of the mean cost of a leg.
const WARMTH: f64 = 0.25;

/// The `local-search` method. Each thread searches on its own for a count of kicks, and then
/// their tours are spliced.
pub(crate) fn local_search(problem: &Problem, start: Option<Tour>, budget: &Budget<'_>) -> Tour {
    let Some(neighbours) = Neighbours::new(problem, budget) else {
        return start.unwrap_or_else(|| nearest(problem));
    };
    let start = start.unwrap_or_else(|| greedy(&neighbours));
    budget.report_cost(start.cost());
    let kicks = (KICKS_PER_STOP * problem.stops()).min(MAX_KICKS);
    let search = |thread: usize| {
        let mut random = seeded(budget.seed);
        random.set_stream(thread as u64);
        Search::new(&neighbours, &[]).improve(&start, kicks, &mut random, budget)
    };
    std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..budget.threads).map(|thread| scope.spawn(move || search(thread))).collect();
        let own = search(0);
        let others = others.into_iter().filter_map(|thread| thread.join().ok());
        others.fold(own, |best, tour| splice(&neighbours, &best, &tour, budget))
    })
}

pub(crate) struct Search<'a> {
    neighbours: &'a Neighbours<'a>,
    descent: Descent<'a>,
    /// Whether exchanges alone cannot reach every tour.
    reshapes: bool,
}

impl<'a> Search<'a> {
    /// `hints` are pairs of stops that good tours are likely to join.
    pub(crate) fn new(neighbours: &'a Neighbours<'a>, hints: &[(Stop, Stop)]) -> Self {
        let problem = neighbours.problem;
        let reshapes = problem.has_optional_stops() || problem.has_binding_ports();
        Self { neighbours, descent: Descent::new(neighbours, hints), reshapes }
    }

    /// The joints tried so far, as a measure of work that does not depend on the clock.
    #[cfg(feature = "highs")]
    pub(crate) fn work(&self) -> u64 {
        self.descent.work
    }

    /// The best tour seen in a descent from `start` and after each of `kicks` kicks.
    pub(crate) fn improve(
        &mut self,
        start: &Tour,
        kicks: usize,
        random: &mut Random,
        budget: &Budget<'_>,
    ) -> Tour {
        let Neighbours { problem, ends, .. } = self.neighbours;
        let mut trial = Circuit::new(problem, ends, start);
        (0..2 * problem.stops()).for_each(|slot| self.descent.wake(slot));
        self.descent.run(&mut trial);
        self.settle(&mut trial, 1..problem.stops());
        let mut current = trial.clone();
        let mut best = trial.tour();
        budget.report_cost(best.cost());
        let travel: Cost = best.legs().map(|(_, _, leg)| leg.cost().abs()).sum();
        let warmth = WARMTH * travel as f64 / best.order().len() as f64;
        let round = kicks.min(ROUND * problem.stops());
        for kick in (0..kicks)
            .take_while(|kick| problem.stops() > 1 && (kick % 8 != 0 || !budget.is_spent()))
        {
            if problem.has_optional_stops()
                && kick > 0
                && kick % (round / 4).max(1) == 0
                && kicks > round
            {
                // Which regions to visit at all is more than kicks can change, so start afresh.
                self.change(&mut trial, &reshape::everything(problem, random));
                current.copy_from(&trial);
            }
            let temperature = warmth * (1.0 - (kick % round) as f64 / round as f64);
            let tolerated =
                current.cost + (-temperature * random.random::<f64>().ln()).min(1e15) as Cost;
            self.kick(&mut trial, random);
            if trial.has_ports()
                && !self.reshapes
                && trial.cost != current.cost
                && trial.cost <= tolerated + 1
            {
                trial.load(&trial.tour());
            }
            if trial.cost < best.cost() {
                best = trial.tour();
                budget.report_cost(best.cost());
            }
            if trial.cost <= tolerated {
                current.copy_from(&trial);
            } else {
                trial.copy_from(&current);
            }
        }
        best
    }

    fn kick(&mut self, circuit: &mut Circuit<'_>, random: &mut Random) {
        if circuit.len() >= 4 && (!self.reshapes || random.random_bool(0.2)) {
            let positions = self.bridge_positions(circuit, random);
            self.descent.double_bridge(circuit, positions);
            self.descent.run(circuit);
            if self.reshapes {
                self.settle(circuit, []);
            }
        } else if self.reshapes {
            let (tour, region) = reshape::rebuild(self.neighbours, &circuit.tour(), random);
            self.change(circuit, &tour);
            let near =
                region.iter().flat_map(|&stop| self.neighbours.near[2 * stop].iter().take(4));
            let offered: Vec<_> = region.iter().chain(near).copied().collect();
            self.settle(circuit, offered);
        }
    }

    /// Chooses ports exactly, adds those of `offered` that pay, drops what does not, and descends.
    fn settle(&mut self, circuit: &mut Circuit<'_>, offered: impl IntoIterator<Item = Stop>) {
        let problem = self.neighbours.problem;
        let mut tour = circuit.tour();
        if problem.has_optional_stops() {
            tour = reshape::add_and_drop(problem, &tour, offered);
        }
        self.change(circuit, &tour);
    }

    /// Replaces the circuit by `tour`, and descends from the legs that are new.
    fn change(&mut self, circuit: &mut Circuit<'_>, tour: &Tour) {
        for (from, to, _) in tour.legs() {
            let leads_to = |slot| circuit.mate(slot).is_some_and(|mate| mate / 2 == to);
            if !leads_to(2 * from) && !leads_to(2 * from + 1) {
                self.descent.wake(2 * from + 1);
                self.descent.wake(2 * to);
            }
        }
        self.descent.work += 4 * self.neighbours.ends.count() as u64;
        circuit.load(tour);
        self.descent.run(circuit);
    }

    /// Four different positions, which are mostly near each other.
    fn bridge_positions(&self, circuit: &Circuit<'_>, random: &mut Random) -> [usize; 4] {
        let length = circuit.len();
        let mut positions = [random.random_range(0..length); 4];
        let style = random.random_range(0..10usize);
        let mut stop = circuit.exit(positions[0]) / 2;
        for index in 1..4 {
            let mut position = match style {
                // The end of a path can move to anywhere.
                0 if index == 3 => circuit
                    .position(DEPOT)
                    .map(|at| at + random.random_range(0..2usize) * (length - 1)),
                0 | 1 => Some(positions[index - 1] + random.random_range(1..50usize)),
                2 => None,
                _ => {
                    for _ in 0..2 {
                        stop = *self.neighbours.near[2 * stop + 1].choose(random).unwrap_or(&stop);
                    }
                    circuit.position(stop)
                }
            }
            .unwrap_or_else(|| random.random_range(0..length))
                % length;
            while positions[..index].contains(&position) {
                position = (position + 1) % length;
            }
            positions[index] = position;
        }
        positions
    }
}
