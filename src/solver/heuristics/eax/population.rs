//! A population of tours, bred until they agree.
//!
//! In each generation the tours are paired at random. A tour A tries children that take the legs of
//! its partner B along an AB-cycle, and is replaced by the child that gains most for the entropy
//! that it costs the population. Once single cycles gain no more, children take blocks of cycles.

use std::sync::Mutex;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Parameters;
use super::child::Assembly;
use super::cycles::Cycles;
use super::entropy::Frequencies;
use super::mating::{Mating, Strategy};
use super::seeds::{Hint, Seeds};
use crate::graph::Lists;
use crate::solver::heuristics::Neighbours;
use crate::solver::heuristics::circuit::{Circuit, leaves};
use crate::solver::heuristics::slot::Slot;
use crate::solver::incumbent::lock;
use crate::solver::problem::{Budget, Event, Random, Stop, Tour, seeded};

/// The stops of all tours of a population together, which then take about 120 MB.
const MAX_STOPS: usize = 2_000_000;

pub(super) struct Population<'a> {
    neighbours: &'a Neighbours<'a>,
    parameters: Parameters,
    /// See [`Neighbours::for_merging`].
    near: Lists<(u32, i32)>,
    size: usize,
    /// Each thread locks the two that it mates.
    pub(super) tours: Vec<Mutex<Circuit<'a>>>,
    pub(super) frequencies: Frequencies,
    /// A measure of the time spent that does not depend on the clock.
    pub(super) work: u64,
    /// The pairs of stops that its tours joined at the end of the first stage.
    pub(super) union: Vec<(Stop, Stop)>,
}

impl<'a> Population<'a> {
    /// It has no tours yet.
    pub(super) fn new(neighbours: &'a Neighbours<'a>, parameters: Parameters, size: usize) -> Self {
        let stops = neighbours.problem.stops();
        let size = size.min(MAX_STOPS / stops);
        Self {
            neighbours,
            parameters,
            near: neighbours.for_merging(),
            size,
            tours: Vec::new(),
            frequencies: Frequencies::new(stops, neighbours.folding(), size + 1),
            work: 0,
            union: Vec::new(),
        }
    }

    /// Breeds from some seeds until the tours agree, and returns the best of them and `best`. That
    /// tour joins only for the second stage, or its children would soon be all there is.
    pub(super) fn evolve(
        &mut self,
        mut best: Tour,
        (seeds, hints): (Seeds, &[Hint]),
        random: &mut Random,
        budget: &Budget<'_>,
    ) -> Tour {
        let earlier = best.clone();
        for (tour, links) in seeds.make(self.neighbours, hints, self.size, random, budget) {
            self.work += 3 * links + 30 * tour.order().len() as u64;
            self.admit(&tour);
        }
        self.improve(&mut best, budget);
        // Fewer stops have no two tours that cycles could tell apart.
        for strategy in
            [Strategy::Single, Strategy::Block].into_iter().filter(|_| earlier.order().len() > 3)
        {
            let mut idle = 0;
            while idle < self.parameters.patience && !budget.is_spent() {
                let changed = self.breed(strategy, random, budget);
                idle = if 5 * changed < self.size { idle + 1 } else { 0 };
                self.improve(&mut best, budget);
            }
            if strategy == Strategy::Single {
                self.end_first_stage(&earlier);
            }
        }
        best
    }

    fn end_first_stage(&mut self, earlier: &Tour) {
        let pair = |(a, b, _): (Slot, Slot, _)| match leaves(&self.neighbours.ends, a, b) {
            true => (a.stop(), b.stop()),
            false => (b.stop(), a.stop()),
        };
        self.union = self.frequencies.all().map(pair).collect();
        if self.tours.iter().any(|tour| lock(tour).cost >= earlier.cost()) {
            self.admit(earlier);
        }
    }

    /// Replaces `best` if one of the tours is better.
    fn improve(&self, best: &mut Tour, budget: &Budget<'_>) {
        let cheapest = self.tours.iter().min_by_key(|tour| lock(tour).cost).map(lock);
        let better = cheapest.filter(|it| it.cost < best.cost()).map(|it| it.tour());
        if let Some(tour) = better.filter(|tour| tour.cost() < best.cost()) {
            budget.report(Event::Tour(tour.cost()));
            *best = tour;
        }
    }

    pub(super) fn admit(&mut self, tour: &Tour) {
        let Neighbours { problem, ends, .. } = self.neighbours;
        let tour = Circuit::new(problem, ends, tour);
        let legs = Slot::all(problem.stops()).zip(tour.mates()).filter(|(a, b)| a < b);
        legs.for_each(|(a, &b)| self.frequencies.count([a, b], 1));
        self.tours.push(tour.into());
    }

    pub(super) fn mating(&self, strategy: Strategy) -> Mating<'_> {
        let neighbours @ Neighbours { problem, .. } = self.neighbours;
        Mating {
            problem,
            strategy,
            children: self.parameters.children,
            frequencies: &self.frequencies,
            cycles: Cycles::new(problem.stops(), neighbours.folding()),
            assembly: Assembly::new(neighbours, &self.near),
        }
    }

    /// One generation, whose result is the same on any number of threads. Returns how many tours
    /// it has changed.
    pub(super) fn breed(
        &mut self,
        strategy: Strategy,
        random: &mut Random,
        budget: &Budget<'_>,
    ) -> usize {
        self.tours.shuffle(random);
        let seeds: Vec<u64> = (0..self.tours.len() / 2).map(|_| random.random()).collect();
        let pair = |mating: &mut Mating<'_>, index: usize| {
            let [mut a, mut b] = [0, 1].map(|side| lock(&self.tours[2 * index + side]));
            let random = &mut seeded(seeds[index]);
            let changes = [mating.mate(&mut a, &b, random), mating.mate(&mut b, &a, random)];
            (changes, std::mem::take(&mut mating.assembly.work))
        };
        let mut changed = 0;
        for (changes, work) in
            budget.map(seeds.len(), || self.mating(strategy), pair).unwrap_or_default()
        {
            changed += changes.iter().filter(|changes| !changes.is_empty()).count();
            changes.iter().flatten().for_each(|it| self.frequencies.count(it.slots, it.count));
            self.work += work + self.neighbours.problem.stops() as u64;
        }
        changed
    }
}
