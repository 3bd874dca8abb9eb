//! How varied a population is: the entropy of the shares of its tours that use each leg.

use super::child::Change;
use crate::solver::heuristics::slot::{BySlot, Folding, Slot};

pub(super) struct Frequencies {
    folding: Folding,
    /// For each vertex, the higher ones that any tour has joined it to, and how many do now.
    counts: BySlot<Vec<(Slot, i32)>>,
    /// What a leg adds to the entropy, by its count.
    terms: Vec<f64>,
}

impl Frequencies {
    pub(super) fn new(stops: usize, folding: Folding, tours: usize) -> Self {
        let shares = (0..=tours + 1).map(|count| (count as f64 / tours as f64).max(1e-99));
        let terms = shares.map(|share| -share * share.ln()).collect();
        Self { folding, counts: BySlot::filled(stops, Vec::new()), terms }
    }

    fn vertices(&self, slots: [Slot; 2]) -> [Slot; 2] {
        let [a, b] = slots.map(|slot| self.folding.vertex(slot));
        [a.min(b), a.max(b)]
    }

    pub(super) fn count(&mut self, slots: [Slot; 2], change: i32) {
        let [a, b] = self.vertices(slots);
        let counts = &mut self.counts[a];
        match counts.iter().position(|it| it.0 == b) {
            Some(at) if counts[at].1 + change == 0 => _ = counts.swap_remove(at),
            Some(at) => counts[at].1 += change,
            None => counts.push((b, change)),
        }
    }

    /// The entropy that a child's changes would lose. It sorts them.
    ///
    /// A long leg weighs more, or the great gains among such legs would settle them all at once.
    pub(super) fn loss(&self, changes: &mut [Change], usual_leg: f64) -> f64 {
        changes.iter_mut().for_each(|change| change.slots = self.vertices(change.slots));
        changes.sort_unstable_by_key(|change| change.slots);
        let loss = |same: &[Change]| {
            let ([a, b], change) = (same[0].slots, same.iter().map(|it| it.count).sum::<i32>());
            let count = self.counts[a].iter().find(|it| it.0 == b).map_or(0, |it| it.1);
            // The counts are those of the generation's start, so a leg may be newer than they are.
            let loss = self.terms[count as usize] - self.terms[(count + change).max(0) as usize];
            loss * (usual_leg + 3.0 * same[0].cost.abs() as f64)
        };
        changes.chunk_by(|a, b| a.slots == b.slots).map(loss).sum()
    }

    /// The pairs of vertices that some tour joins, with their counts.
    pub(super) fn all(&self) -> impl Iterator<Item = (Slot, Slot, i32)> {
        let all = Slot::all(self.counts.0.len() / 2);
        all.flat_map(|a| self.counts[a].iter().map(move |&(b, count)| (a, b, count)))
    }
}
