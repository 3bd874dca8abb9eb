//! A child of two tours, made in place in the first: the legs of some AB-cycles are exchanged, and the
//! subtours that this leaves are merged. The work is that of the legs that change and of the smaller
//! subtours, because the tour's ring stays as it was until the child is kept.

use crate::graph::Lists;
use crate::solver::heuristics::circuit::{Circuit, fits};
use crate::solver::heuristics::neighbours::Neighbours;
use crate::solver::heuristics::slot::Slot;
use crate::solver::problem::{Cost, Stop};

/// A leg that a child gains or loses.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) slots: [Slot; 2],
    pub(super) cost: Cost,
    /// 1 or -1.
    pub(super) count: i32,
}

pub(super) struct Assembly<'a> {
    neighbours: &'a Neighbours<'a>,
    /// For each slot, the stops at which its subtour may be merged with another, with the cost to each.
    near: &'a Lists<(u32, i32)>,
    pub(super) changes: Vec<Change>,
    /// The positions of the ring whose next leg was exchanged, in order. Segment `i` ends at cut `i`.
    cuts: Vec<usize>,
    subtour_of: Vec<usize>,
    /// The stops in each subtour, or `usize::MAX` once it is merged.
    sizes: Vec<usize>,
    members: Vec<Stop>,
    is_member: Vec<bool>,
    /// The legs and stops looked at so far, as a measure of work that does not depend on the clock.
    pub(super) work: u64,
}

impl<'a> Assembly<'a> {
    pub(super) fn new(neighbours: &'a Neighbours<'a>, near: &'a Lists<(u32, i32)>) -> Self {
        Self {
            neighbours,
            near,
            changes: Vec::new(),
            cuts: Vec::new(),
            subtour_of: Vec::new(),
            sizes: Vec::new(),
            members: Vec::new(),
            is_member: vec![false; neighbours.problem.stops()],
            work: 0,
        }
    }

    /// Turns the circuit's legs into those of a child. It gives up, and says so, once the child
    /// is unlikely to cost less than `limit`. [`Circuit::undo`] goes back in either case.
    pub(super) fn assemble<'c>(
        &mut self,
        circuit: &mut Circuit<'_>,
        cycles: impl Iterator<Item = &'c [Slot]> + Clone,
        limit: Cost,
    ) -> bool {
        self.changes.clear();
        self.cuts.clear();
        for &slot in cycles.clone().flat_map(|slots| slots.iter().step_by(2)) {
            self.cuts.push(circuit.ring.cut(slot));
            self.unlink(circuit, slot);
        }
        for slots in cycles {
            for at in (1..slots.len()).step_by(2) {
                self.join(circuit, slots[at], *slots.get(at + 1).unwrap_or(&slots[0]));
            }
        }
        self.find_subtours(circuit);
        for _ in 1..self.sizes.len() {
            let smallest = (0..self.sizes.len()).min_by_key(|&it| self.sizes[it]).unwrap_or(0);
            let Some([a, c]) = self.best_merge(circuit, smallest, limit - circuit.cost) else {
                return false;
            };
            let [b, d] = [a, c].map(|slot| self.unlink(circuit, slot));
            self.join(circuit, a, c);
            self.join(circuit, b, d);
            let other = self.subtour_of[self.segment(circuit, c)];
            self.subtour_of.iter_mut().filter(|it| **it == smallest).for_each(|it| *it = other);
            self.sizes[other] += std::mem::replace(&mut self.sizes[smallest], usize::MAX);
        }
        self.work += 10 * self.changes.len() as u64;
        true
    }

    fn unlink(&mut self, circuit: &mut Circuit<'_>, slot: Slot) -> Slot {
        let (cost, mate) = (circuit.cost_at(slot), circuit.unlink(slot));
        self.changes.push(Change { slots: [slot, mate], cost, count: -1 });
        mate
    }

    fn join(&mut self, circuit: &mut Circuit<'_>, a: Slot, b: Slot) {
        circuit.join(a, b);
        self.changes.push(Change { slots: [a, b], cost: circuit.cost_at(a), count: 1 });
    }

    fn segment(&self, circuit: &Circuit<'_>, slot: Slot) -> usize {
        let position = circuit.ring.place(slot) as usize / 2;
        let segment = self.cuts.partition_point(|&cut| cut < position);
        if segment == self.cuts.len() { 0 } else { segment }
    }

    /// A segment's positions. The first segment may wrap round, and so has two ranges.
    fn positions(&self, segment: usize, length: usize) -> [std::ops::Range<usize>; 2] {
        match segment.checked_sub(1) {
            Some(before) => [self.cuts[before] + 1..self.cuts[segment] + 1, 0..0],
            None => [self.cuts[self.cuts.len() - 1] + 1..length, 0..self.cuts[0] + 1],
        }
    }

    fn find_subtours(&mut self, circuit: &Circuit<'_>) {
        let (ring, count) = (&circuit.ring, self.cuts.len());
        self.cuts.sort_unstable();
        self.sizes.clear();
        self.subtour_of.clear();
        self.subtour_of.resize(count, usize::MAX);
        for first in 0..count {
            let (mut segment, mut is_forward, mut size) = (first, true, 0);
            while self.subtour_of[segment] == usize::MAX {
                self.subtour_of[segment] = self.sizes.len();
                let [head, tail] = self.positions(segment, ring.len());
                size += head.len() + tail.len();
                let exit = match is_forward {
                    true => ring.exit(self.cuts[segment]),
                    false => ring.exit(if head.is_empty() { 0 } else { head.start }).twin(),
                };
                let entry = circuit.mates()[exit.number()];
                (segment, is_forward) =
                    (self.segment(circuit, entry), ring.place(entry).is_multiple_of(2));
            }
            self.sizes.extend((size > 0).then_some(size));
        }
    }

    /// A slot of the subtour and a near one beyond it. To join them, and their mates too, adds
    /// least, and less than `room`.
    fn best_merge(
        &mut self,
        circuit: &Circuit<'_>,
        subtour: usize,
        mut room: Cost,
    ) -> Option<[Slot; 2]> {
        self.members.clear();
        for segment in (0..self.cuts.len()).filter(|&it| self.subtour_of[it] == subtour) {
            for positions in self.positions(segment, circuit.ring.len()) {
                self.members.extend(circuit.ring.stops(positions));
            }
        }
        self.work += self.members.len() as u64;
        self.members.iter().for_each(|&stop| self.is_member[stop] = true);
        let (ends, folding, mut best) = (&self.neighbours.ends, self.neighbours.folding(), None);
        for vertex in self.members.iter().flat_map(|&stop| folding.vertices(stop)) {
            for &(other, cost) in &self.near[vertex.number()] {
                if self.is_member[other as usize] {
                    continue;
                }
                for (a, c) in
                    folding.slots(vertex).flat_map(|a| Slot::both(other as Stop).map(|c| (a, c)))
                {
                    let added = Cost::from(cost) - circuit.cost_at(a) - circuit.cost_at(c);
                    let [b, d] = [a, c].map(|slot| circuit.mates()[slot.number()]);
                    // One of the two new legs is at most half the room dearer than an old one.
                    if 2 * (added + circuit.cost_at(a).min(circuit.cost_at(c))) < room
                        && fits(ends, a, c)
                        && let Ok(cost) = self.neighbours.at_hand(b, d)
                        && added + cost < room
                    {
                        (room, best) = (added + cost, Some([a, c]));
                    }
                }
            }
        }
        self.members.iter().for_each(|&stop| self.is_member[stop] = false);
        best
    }
}
