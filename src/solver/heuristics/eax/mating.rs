//! One tour's choice among its children with another.

use std::cmp::Reverse;

use rand::RngExt;

use super::child::{Assembly, Change};
use super::cycles::Cycles;
use super::entropy::Frequencies;
use crate::solver::heuristics::circuit::Circuit;
use crate::solver::problem::{Cost, Problem, Random, Switch};

/// Which AB-cycles a child takes together. They are its *E-set*.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Strategy {
    /// One. That changes little, which keeps the population varied.
    Single,
    /// A large one with its neighbours, for the differences that are left.
    Block,
}

/// One thread's matings in one generation.
pub(super) struct Mating<'a> {
    pub(super) problem: &'a Problem,
    pub(super) strategy: Strategy,
    pub(super) children: usize,
    pub(super) frequencies: &'a Frequencies,
    pub(super) cycles: Cycles,
    pub(super) assembly: Assembly<'a>,
}

impl Mating<'_> {
    /// Replaces A by the child that gains most for the entropy that it loses, if any gains. Returns
    /// the changes.
    pub(super) fn mate(
        &mut self,
        a: &mut Circuit<'_>,
        b: &Circuit<'_>,
        random: &mut Random,
    ) -> Vec<Change> {
        /// A child chooses ports only at its new legs. To choose all takes a pass over the tour.
        const EXACT_PORTS: f64 = 0.1;
        let sets = self.e_sets(a, b, random);
        let Self { problem, cycles, assembly, .. } = self;
        // Merging subtours seldom gains, so a child is given up once it is behind by more than a switch.
        let slack = match problem.switch() {
            Switch::Price(price) => price,
            Switch::Forbidden if problem.has_binding_ports() => Cost::MAX / 8,
            Switch::Forbidden => 0,
        };
        let is_ahead =
            |set: &&Vec<usize>| set.iter().map(|&it| cycles.gain(it)).sum::<Cost>() > -slack;
        let (cost, mut best) = (a.cost, None);
        let usual_leg = cost.abs().max(1) as f64 / problem.stops() as f64;
        a.commit();
        // All cycles together would only copy B.
        for set in sets.iter().filter(|set| set.len() < cycles.len()).filter(is_ahead) {
            let slots = set.iter().map(|&cycle| cycles.slots(cycle));
            if assembly.assemble(a, slots.clone(), cost + slack) && a.cost < cost {
                let loss = self.frequencies.loss(&mut assembly.changes, usual_leg);
                let merit = (cost - a.cost) as f64 / loss.max(1e-9);
                best = best.filter(|&(most, _)| most >= merit).or(Some((merit, slots)));
            }
            a.undo();
        }
        let Some((_, slots)) = best else { return Vec::new() };
        assembly.assemble(a, slots, cost + slack);
        a.follow_mates();
        if a.has_ports() && random.random_bool(EXACT_PORTS) {
            a.choose_ports();
        }
        assembly.changes.clone()
    }

    pub(super) fn e_sets(
        &mut self,
        a: &Circuit<'_>,
        b: &Circuit<'_>,
        random: &mut Random,
    ) -> Vec<Vec<usize>> {
        let cycles = &mut self.cycles;
        if self.strategy == Strategy::Single {
            cycles.find([a, b], self.children, random);
            return (0..cycles.len()).map(|cycle| vec![cycle]).collect();
        }
        cycles.find([a, b], usize::MAX, random);
        let (neighbours, mut centres) = (cycles.neighbours(a), Vec::from_iter(0..cycles.len()));
        centres.sort_by_key(|&cycle| Reverse(cycles.slots(cycle).len()));
        let centres = centres.into_iter().take(self.children);
        centres.map(|centre| cycles.block(centre, &neighbours, random)).collect()
    }
}
