//! Descent by the chains of Lin and Kernighan (1973):
//! take a leg out, join a near slot, take that slot's leg
//! out, and go on while ahead. A chain may pass through a path with a cycle beside it, which moves
//! stretches without reversing them. Ports are chosen anew at every link, so its gain is exact.
//!
//! In a large grid, the cost of a far leg takes a search. A chain that begins by taking one out
//! heads for that leg's other end, and guesses what closing would cost until it has gone as far as it can.

use std::collections::VecDeque;

use super::circuit::{Circuit, Link, fits};
use super::neighbours::{Candidate, Candidates, Neighbours};
use super::ring::{MAX_EXCHANGE, Pieces};
use super::slot::{BySlot, Slot};
use crate::solver::problem::{Budget, Cost, Reversible, Stop, Switch};

/// How many of their best links the first steps of a chain follow up, if chains are short and if
/// they are long. Later steps follow one.
const BREADTHS: [[usize; 2]; 2] = [[5, 3], [3, 3]];
/// The most links of any chain before the closing one.
const MAX_DEPTH: usize = MAX_EXCHANGE - 1;
/// The most links that a step ranks.
const MAX_RANKED: usize = 16;
/// A chain is given up when closing it would lose its first leg and this many usual ones. It seldom
/// comes back. Without the first leg in that sum, no chain could move a leg between dense clusters.
const MAX_DEFICIT: f32 = 5.0;

pub(super) struct Descent<'a> {
    neighbours: &'a Neighbours<'a>,
    candidates: Candidates,
    /// Slots at which an improvement may begin.
    queue: VecDeque<Slot>,
    is_queued: BySlot<bool>,
    /// The chain so far: each slot at an even place is joined to the next.
    chain: [Slot; 2 * MAX_EXCHANGE],
    /// The chain's fixed end, which lost its leg to the first slot.
    last: Slot,
    is_in_chain: BySlot<bool>,
    /// If the chain's first leg is a far one: what it costs, as a multiple of its floor.
    detour: Option<f32>,
    /// What the best way to close the chain so far would gain.
    best_gain: Cost,
    /// The cost of the leg that the chain began with.
    first_leg: f32,
    /// The most links of a chain before the closing one, and how many of the first may leave a cycle.
    pub(super) deepest: usize,
    splits: usize,
    /// The links tried so far, as a measure of work that does not depend on the clock.
    pub(super) work: u64,
}

impl<'a> Descent<'a> {
    pub(super) fn new(neighbours: &'a Neighbours<'a>, hints: &[(Stop, Stop)]) -> Self {
        let stops = neighbours.problem.stops();
        let problem = neighbours.problem;
        let is_one_way = problem.reversible() == Reversible::Nowhere;
        // Long chains pay where they can reverse stretches. With ports to mind, the problem must be large too.
        let deepest = match problem.switch() {
            _ if is_one_way => 6,
            Switch::Price(_) => (stops / 100).clamp(4, MAX_DEPTH),
            Switch::Forbidden => MAX_DEPTH,
        };
        Self {
            deepest: deepest.min(3 + stops / 40),
            // Where no stretch can be reversed, every other link leaves a cycle.
            splits: if is_one_way { deepest } else { 1 },
            neighbours,
            candidates: neighbours.candidates(hints),
            queue: VecDeque::new(),
            is_queued: BySlot::filled(stops, false),
            chain: [Slot::default(); 2 * MAX_EXCHANGE],
            last: Slot::default(),
            is_in_chain: BySlot::filled(stops, false),
            detour: None,
            best_gain: 0,
            first_leg: 0.0,
            work: 0,
        }
    }

    /// How much dearer the leg at a slot is than the best that it could have.
    pub(super) fn excess(&self, circuit: &Circuit<'_>, slot: Slot) -> Cost {
        let (own, best) = (
            circuit.mate(slot).map(|mate| self.neighbours.distance(slot, mate)),
            self.candidates[slot].first(),
        );
        own.zip(best).map_or(0, |(own, best)| own - best.distance)
    }

    pub(super) fn has_long_chains(&self) -> bool {
        self.deepest > 10
    }

    pub(super) fn wake(&mut self, slot: Slot) {
        if !std::mem::replace(&mut self.is_queued[slot], true) {
            self.queue.push_back(slot);
        }
    }

    /// Improves the circuit until no chain from a woken slot gains, or the budget is spent. A leg
    /// that it had at its last commit starts no chain, because those were tried before.
    pub(super) fn run(&mut self, circuit: &mut Circuit<'_>, budget: &Budget<'_>) {
        let mut tried = 0_usize;
        while let Some(first) = self.queue.pop_front() {
            self.is_queued[first] = false;
            if circuit.is_new(first) {
                self.try_chains(circuit, first);
            }
            tried += 1;
            if tried.is_multiple_of(64) && budget.is_spent() {
                return;
            }
        }
    }

    /// Makes the first exchange that begins with the leg at `first` and gains, if there is one.
    pub(super) fn try_chains(&mut self, circuit: &mut Circuit<'_>, first: Slot) -> bool {
        let Some(last) = circuit.mate(first).filter(|_| circuit.ring.len() > 2) else {
            return false;
        };
        let old = circuit.detach(first, last);
        let potentials = &self.neighbours.potentials;
        let gain = old.price - potentials[first] - potentials[last];
        (self.chain[0], self.last, self.best_gain) = (first, last, 0);
        let floor = self.neighbours.problem.at_hand(last.stop(), first.stop()).err();
        self.detour = floor.map(|floor| old.price as f32 / floor.max(1) as f32);
        self.first_leg = old.price as f32;
        self.mark(first, last, true);
        let has_gained = self.extend(circuit, &circuit.ring.opened_at(first), 0, gain);
        if has_gained {
            circuit.note_removed(first, last, old);
        } else {
            circuit.attach(first, last, old.sides);
        }
        self.mark(first, last, false);
        has_gained
    }

    fn mark(&mut self, a: Slot, b: Slot, value: bool) {
        (self.is_in_chain[a], self.is_in_chain[b]) = (value, value);
    }

    /// Follows the links of the chain's free end that leave it furthest ahead.
    fn extend(
        &mut self,
        circuit: &mut Circuit<'_>,
        pieces: &Pieces,
        depth: usize,
        gain: Cost,
    ) -> bool {
        let (from, neighbours) = (self.chain[2 * depth], self.neighbours);
        let mut ranked = [(0, 0); MAX_RANKED];
        let count = self.rank(circuit, from, gain, &mut ranked);
        if self.detour.is_some() {
            ranked[..count].sort_by_cached_key(|&(lead, index)| {
                let next = circuit.mate(self.candidates[from][index].slot);
                next.map_or(0, |next| self.way_back(next)) / 2 - lead
            });
        }
        let mut breadth = BREADTHS[usize::from(self.has_long_chains())]
            .get(depth)
            .filter(|_| self.best_gain == 0)
            .copied()
            .unwrap_or(1);
        for &(lead, index) in &ranked[..count] {
            let to = self.candidates[from][index].slot;
            let Some(cut) = pieces.cut_at(circuit.ring.place(to), depth < self.splits) else {
                continue;
            };
            let next = circuit.mate(to).expect("a candidate's stop is on the ring");
            let deficit = self.way_back(next) - lead + self.best_gain;
            if depth > 1
                && deficit as f32 > MAX_DEFICIT * neighbours.spacing[next.stop()] + self.first_leg
            {
                break;
            }
            let pieces = pieces.joined(cut);
            let may_close =
                deficit < 0 && pieces.is_one_path() && fits(&neighbours.ends, next, self.last);
            let is_far = || neighbours.problem.at_hand(self.last.stop(), next.stop()).is_err();
            let closing = match may_close.then(is_far) {
                Some(false) => Closing::AtHand,
                Some(true) if self.detour.is_some() => Closing::Guessed(self.best_gain - deficit),
                _ => Closing::None,
            };
            if self.take(circuit, &pieces, Step { depth, index, gain, closing }) {
                return true;
            }
            // The first link of all is free if it leaves a cycle, because few links can undo that.
            breadth -= usize::from(pieces.is_one_path() || depth > 0);
            if breadth == 0 {
                break;
            }
        }
        false
    }

    /// The distance from a free end to the fixed one. After a far first leg, one that is far is guessed.
    #[inline]
    fn way_back(&self, free: Slot) -> Cost {
        let surcharge = self.detour.and_then(|detour| {
            let floor = self.neighbours.problem.at_hand(self.last.stop(), free.stop()).err()?;
            Some((floor as f32 * (detour - 1.0)) as Cost)
        });
        self.neighbours.distance(self.last, free) + surcharge.unwrap_or(0)
    }

    /// Lists the candidates of a free end that keep the chain ahead of its best closing, each after
    /// the lead that it would have once the candidate's leg is out, the largest first.
    #[inline]
    fn rank(
        &mut self,
        circuit: &Circuit<'_>,
        from: Slot,
        gain: Cost,
        ranked: &mut [(Cost, usize); MAX_RANKED],
    ) -> usize {
        let (potentials, mut count) = (&self.neighbours.potentials, 0);
        for (index, &Candidate { distance, slot: to, .. }) in
            self.candidates[from].iter().enumerate()
        {
            if distance > gain || count == MAX_RANKED {
                break;
            }
            let Some(next) = circuit.mate(to).filter(|_| !self.is_in_chain[to]) else { continue };
            let ahead = gain - distance + circuit.switch_at(to);
            if ahead > self.best_gain {
                let lead = ahead + circuit.cost_at(to) + circuit.switch_at(next)
                    - potentials[to]
                    - potentials[next];
                let mut at = count;
                while at > 0 && ranked[at - 1].0 < lead {
                    (ranked[at], at) = (ranked[at - 1], at - 1);
                }
                (ranked[at], count) = ((lead, index), count + 1);
            }
        }
        self.work += count as u64;
        count
    }

    /// Makes a link, takes out the leg that it displaces, and extends the chain. It is closed here
    /// if that gains and no later closing gains more.
    fn take(&mut self, circuit: &mut Circuit<'_>, pieces: &Pieces, step: Step) -> bool {
        let (from, potentials) = (self.chain[2 * step.depth], &self.neighbours.potentials);
        let candidate = self.candidates[from][step.index];
        let (to, depth) = (candidate.slot, step.depth + 1);
        let next = circuit.mate(to).expect("a candidate's stop is on the ring");
        let old = circuit.detach(to, next);
        let link = candidate
            .only_leg
            .map_or_else(|| circuit.link(from, to), |leg| circuit.only_link(from, to, leg));
        let gain = step.gain - link.price + potentials[from] + old.price - potentials[next];
        circuit.attach(from, to, link.sides);
        (self.chain[2 * depth - 1], self.chain[2 * depth]) = (to, next);
        self.mark(to, next, true);
        let (mut known, best_before) = (None, self.best_gain);
        match step.closing {
            Closing::None => {}
            Closing::AtHand => {
                known =
                    Some(self.closing(circuit, next, gain)).filter(|&(gain, _)| gain > best_before)
            }
            Closing::Guessed(gain) => self.best_gain = gain,
        }
        self.best_gain = known.map_or(self.best_gain, |(gain, _)| gain);
        let deepest = if self.detour.is_some() { MAX_DEPTH } else { self.deepest };
        let has_gained = (depth < deepest && self.extend(circuit, pieces, depth, gain)) || {
            let searched = matches!(step.closing, Closing::Guessed(_))
                .then(|| self.closing(circuit, next, gain));
            let closing = known.or(searched).filter(|&(gain, _)| gain > 0);
            closing.map(|closing| self.close(circuit, pieces, depth, closing)).is_some()
        };
        self.mark(to, next, false);
        if has_gained {
            circuit.note_removed(to, next, old);
        } else {
            circuit.release(from, to);
            circuit.attach(to, next, old.sides);
        }
        has_gained
    }

    /// The link that would close the chain at `free`, with the gain that it would leave.
    fn closing(&self, circuit: &Circuit<'_>, free: Slot, gain: Cost) -> (Cost, Link) {
        let (link, potentials) = (circuit.link(self.last, free), &self.neighbours.potentials);
        (gain - link.price + potentials[free] + potentials[self.last], link)
    }

    fn close(
        &mut self,
        circuit: &mut Circuit<'_>,
        pieces: &Pieces,
        depth: usize,
        (gain, link): (Cost, Link),
    ) {
        circuit.attach(self.last, self.chain[2 * depth], link.sides);
        self.chain[2 * depth + 1] = self.last;
        circuit.reconnect(&self.chain[..2 * depth + 2], pieces, -gain);
        (0..2 * depth + 2).for_each(|index| self.wake(self.chain[index]));
    }

    /// Cuts the ring after four positions, and joins the pieces in the opposite order without
    /// reversing any. No chain can undo this double bridge. It is left out, which is reported, if
    /// a new leg would take a search.
    pub(super) fn double_bridge(
        &mut self,
        circuit: &mut Circuit<'_>,
        mut positions: [usize; 4],
    ) -> bool {
        positions.sort_unstable();
        let exits = positions.map(|position| circuit.ring.exit(position));
        let entries = exits.map(|exit| circuit.mate(exit).expect("its stop is on the ring"));
        let pairs = [0, 1, 2, 3].map(|cut| [exits[cut], entries[(cut + 2) % 4]]);
        if pairs.iter().any(|[a, b]| self.neighbours.problem.at_hand(a.stop(), b.stop()).is_err()) {
            return false;
        }
        let mut change = 0;
        for (exit, entry) in exits.into_iter().zip(entries) {
            let old = circuit.detach(exit, entry);
            circuit.note_removed(exit, entry, old);
            change -= old.price;
        }
        for [a, b] in pairs {
            let Link { price, sides } = circuit.link(a, b);
            circuit.attach(a, b, sides);
            change += price;
        }
        circuit.reconnect(pairs.as_flattened(), &circuit.ring.bridged(positions), change);
        pairs.as_flattened().iter().for_each(|&slot| self.wake(slot));
        true
    }
}

/// One link of a chain, and what may follow it.
#[derive(Clone, Copy)]
struct Step {
    depth: usize,
    /// Among the free end's candidates.
    index: usize,
    /// Before the link.
    gain: Cost,
    closing: Closing,
}

/// Whether a chain may gain by being closed after a link.
#[derive(Clone, Copy)]
enum Closing {
    None,
    AtHand,
    /// It would take a search, and may gain about this much.
    Guessed(Cost),
}
