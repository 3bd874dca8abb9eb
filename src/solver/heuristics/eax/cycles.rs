//! The AB-cycles of two tours: closed walks that take a leg of the one and a leg of the other in turn.

use rand::RngExt;

use crate::graph::Lists;
use crate::solver::heuristics::circuit::Circuit;
use crate::solver::heuristics::slot::{BySlot, Folding, Slot};
use crate::solver::problem::{Cost, Random};

const UNVISITED: u32 = u32::MAX;

/// The cycles of one pair of tours, and the memory to find them.
pub(super) struct Cycles {
    folding: Folding,
    /// The slots of A along each cycle. A's legs join the first to the second, the third to the
    /// fourth, and so on. B's legs join the others.
    slots: Vec<Slot>,
    /// For each cycle, where it ends in `slots`, and how much more its legs of A cost than those of B.
    cycles: Vec<(usize, Cost)>,
    /// For A and for B: whether the leg at a slot is in that tour alone, and in no walk yet.
    is_open: BySlot<[bool; 2]>,
    /// The slots of A that may be open.
    starts: Vec<Slot>,
    /// The slots by which the walk has left its vertices, of A and B in turn.
    walk: Vec<Slot>,
    /// For A and for B: the step at which the walk has left a vertex by that tour.
    visits: BySlot<[u32; 2]>,
}

impl Cycles {
    pub(super) fn new(stops: usize, folding: Folding) -> Self {
        Self {
            folding,
            slots: Vec::new(),
            cycles: Vec::new(),
            is_open: BySlot::filled(stops, [false; 2]),
            starts: Vec::new(),
            walk: Vec::new(),
            visits: BySlot::filled(stops, [UNVISITED; 2]),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.cycles.len()
    }

    pub(super) fn slots(&self, cycle: usize) -> &[Slot] {
        let start = cycle.checked_sub(1).map_or(0, |before| self.cycles[before].0);
        &self.slots[start..self.cycles[cycle].0]
    }

    pub(super) fn gain(&self, cycle: usize) -> Cost {
        self.cycles[cycle].1
    }

    /// Walks at random until it has `most` cycles, or all.
    pub(super) fn find(&mut self, tours: [&Circuit<'_>; 2], most: usize, random: &mut Random) {
        self.slots.clear();
        self.cycles.clear();
        self.open_differences(tours);
        while self.len() < most && !self.starts.is_empty() {
            let start = self.starts.swap_remove(random.random_range(0..self.starts.len()));
            if self.is_open[start][0] {
                self.walk_from(self.folding.vertex(start), tours, most, random);
            }
        }
        self.cut_walk(0);
    }

    fn open_differences(&mut self, tours: [&Circuit<'_>; 2]) {
        let folding = self.folding;
        let [a, b] = tours.map(|tour| tour.mates().as_chunks::<2>().0);
        self.starts.clear();
        for (stop, (a, b)) in a.iter().zip(b).enumerate() {
            let a = [folding.vertex(a[0]), folding.vertex(a[1])];
            let b = [folding.vertex(b[0]), folding.vertex(b[1])];
            let is_folded = folding.covers(stop);
            if ((a[0] == b[0]) & (a[1] == b[1])) | (is_folded & (a[0] == b[1]) & (a[1] == b[0])) {
                continue;
            }
            for (side, slot) in Slot::both(stop).into_iter().enumerate() {
                let is_alone = |own: [Slot; 2], other: [Slot; 2]| {
                    (own[side] != other[side]) & !(is_folded & (own[side] == other[1 - side]))
                };
                self.is_open[slot] = [is_alone(a, b), is_alone(b, a)];
            }
            self.starts.extend(Slot::both(stop));
        }
    }

    /// A vertex has as many open legs of A as of B, so the walk can go on until it is back.
    fn walk_from(
        &mut self,
        mut vertex: Slot,
        tours: [&Circuit<'_>; 2],
        most: usize,
        random: &mut Random,
    ) {
        loop {
            let tour = self.walk.len() % 2;
            if self.visits[vertex][tour] != UNVISITED {
                self.close(self.visits[vertex][tour] as usize, tours);
                if self.walk.is_empty() || self.len() >= most {
                    return;
                }
            }
            let may_turn = self.folding.covers(vertex.stop()) && self.is_open[vertex.twin()][tour];
            let turns = may_turn && (!self.is_open[vertex][tour] || random.random());
            let slot = if turns { vertex.twin() } else { vertex };
            let mate = tours[tour].mates()[slot.number()];
            (self.is_open[slot][tour], self.is_open[mate][tour]) = (false, false);
            self.visits[vertex][tour] = self.walk.len() as u32;
            self.walk.push(slot);
            vertex = self.folding.vertex(mate);
        }
    }

    /// Makes a cycle of the walk from step `first` on.
    fn close(&mut self, first: usize, [a, b]: [&Circuit<'_>; 2]) {
        let mut gain = 0;
        for (step, &slot) in self.walk.iter().enumerate().skip(first) {
            if step % 2 == 0 {
                self.slots.extend([slot, a.mates()[slot.number()]]);
                gain += a.cost_at(slot);
            } else {
                gain -= b.cost_at(slot);
            }
        }
        self.cycles.push((self.slots.len(), gain));
        self.cut_walk(first);
    }

    fn cut_walk(&mut self, first: usize) {
        for (slot, step) in self.walk.drain(first..).zip(first..) {
            self.visits[self.folding.vertex(slot)][step % 2] = UNVISITED;
        }
    }

    /// For each cycle, the cycles of the legs that come next to its own along A, among those that
    /// B lacks. A child has few subtours if few such neighbours are parted.
    pub(super) fn neighbours(&self, a: &Circuit<'_>) -> Lists<usize> {
        let cuts =
            |cycle| self.slots(cycle).iter().step_by(2).map(move |&it| (a.ring.cut(it), cycle));
        let mut cuts: Vec<_> = (0..self.len()).flat_map(cuts).collect();
        cuts.sort_unstable();
        let next = cuts.iter().zip(cuts.iter().cycle().skip(1)).filter(|(a, b)| a.1 != b.1);
        Lists::grouped(self.len(), next.flat_map(|(a, b)| [(a.1, b.1), (b.1, a.1)]))
    }

    /// An E-set around one cycle, after the block strategy: some of its smaller neighbours, and
    /// then each cycle that has most of its neighbours in the set.
    pub(super) fn block(
        &self,
        centre: usize,
        neighbours: &Lists<usize>,
        random: &mut Random,
    ) -> Vec<usize> {
        let (mut block, mut is_in) = (vec![centre], vec![false; self.len()]);
        is_in[centre] = true;
        let (mut next, chance) = (0, random.random::<f64>() * 0.7);
        while let Some(&cycle) = block.get(next) {
            for &other in &neighbours[cycle] {
                let inside = || neighbours[other].iter().filter(|&&it| is_in[it]).count();
                let is_smaller = self.slots(other).len() < self.slots(centre).len();
                if !is_in[other]
                    && ((next == 0 && is_smaller && random.random_bool(chance))
                        || 2 * inside() > neighbours[other].len())
                {
                    is_in[other] = true;
                    block.push(other);
                }
            }
            next += 1;
        }
        block
    }
}
