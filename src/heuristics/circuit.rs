//! A tour in the form that the local search edits.
//!
//! Every stop has two slots, and a leg joins two slots. In a directed stop slot 0 is the arrival
//! and slot 1 the departure; in a folded stop they are alike. So one kind of move serves
//! symmetric and asymmetric costs, and a move that would reverse a directed leg never comes up.

use crate::problem::{Cost, DEPOT, End, Ends, Leg, Problem, Stop, Switch, Tour};

/// Twice the stop, plus 0 or 1.
pub(super) type Slot = usize;

/// The most legs that one move replaces.
const MAX_EXCHANGE: usize = 4;
const NONE: u32 = u32::MAX;

/// A leg as one of its two slots sees it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Attachment {
    end: End,
    opposite: End,
    cost: i32,
}

impl Attachment {
    fn new(ends: &Ends, end: End, cost: Cost) -> Self {
        Self { end, opposite: ends.opposite(end), cost: cost as i32 }
    }

    /// The two sides of a leg.
    fn pair(ends: &Ends, from: Stop, to: Stop, leg: Leg) -> [Self; 2] {
        [ends.departure(from, leg.leave), ends.arrival(to, leg.enter)]
            .map(|end| Self::new(ends, end, leg.cost()))
    }
}

const DETACHED: Attachment = Attachment { end: NONE, opposite: NONE, cost: 0 };

/// A possible leg between two slots.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    /// The leg's cost, with the switches that it causes.
    pub(super) price: Cost,
    pub(super) sides: [Attachment; 2],
}

#[derive(Clone)]
pub(super) struct Circuit<'a> {
    problem: &'a Problem,
    ends: &'a Ends,
    /// The price of a switch. A forbidden one is never chosen, as a leg without it always exists.
    switch: Cost,
    has_ports: bool,
    /// For each visited stop in order, the slot by which the ring enters it.
    ring: Vec<u32>,
    position: Vec<u32>,
    mate: Vec<u32>,
    attachments: Vec<Attachment>,
    pub(super) cost: Cost,
}

impl<'a> Circuit<'a> {
    pub(super) fn new(problem: &'a Problem, ends: &'a Ends, tour: &Tour) -> Self {
        let stops = problem.stops();
        let mut circuit = Self {
            problem,
            ends,
            switch: match problem.switch() {
                Switch::Price(price) => price,
                Switch::Forbidden => Cost::MAX / 8,
            },
            has_ports: (0..stops).any(|stop| problem.ports(stop) > 1),
            ring: Vec::with_capacity(stops),
            position: vec![NONE; stops],
            mate: vec![NONE; 2 * stops],
            attachments: vec![DETACHED; 2 * stops],
            cost: 0,
        };
        circuit.load(tour);
        circuit
    }

    pub(super) fn load(&mut self, tour: &Tour) {
        self.ring.clear();
        self.position.fill(NONE);
        self.mate.fill(NONE);
        for (from, to, leg) in tour.legs() {
            self.position[from] = self.ring.len() as u32;
            self.ring.push(2 * from as u32);
            self.attach(2 * from + 1, 2 * to, Attachment::pair(self.ends, from, to, leg));
            (self.mate[2 * from + 1], self.mate[2 * to]) = (2 * to as u32, 2 * from as u32 + 1);
        }
        self.cost = tour.cost();
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.ring.clone_from(&other.ring);
        self.position.copy_from_slice(&other.position);
        self.mate.copy_from_slice(&other.mate);
        self.attachments.copy_from_slice(&other.attachments);
        self.cost = other.cost;
    }

    /// The same order with its ports chosen exactly, which costs no more.
    pub(super) fn tour(&self) -> Tour {
        let mut order: Vec<_> = self.ring.iter().map(|&slot| slot as Stop / 2).collect();
        if self.ring[self.position[DEPOT] as usize] % 2 == 1 {
            order.reverse();
        }
        Tour::new(self.problem, order)
    }

    pub(super) fn has_ports(&self) -> bool {
        self.has_ports
    }

    /// The number of visited stops.
    pub(super) fn len(&self) -> usize {
        self.ring.len()
    }

    pub(super) fn position(&self, stop: Stop) -> Option<usize> {
        Some(self.position[stop]).filter(|&at| at != NONE).map(|at| at as usize)
    }

    /// The slot by which the ring leaves the stop at a position.
    pub(super) fn exit(&self, position: usize) -> Slot {
        self.ring[position] as Slot ^ 1
    }

    /// The slot at the other end of a slot's leg, if its stop is visited.
    #[inline]
    pub(super) fn mate(&self, slot: Slot) -> Option<Slot> {
        Some(self.mate[slot]).filter(|&mate| mate != NONE).map(|mate| mate as Slot)
    }

    /// The price of the switch that the stop of `slot` now makes.
    #[inline]
    pub(super) fn switch_at(&self, slot: Slot) -> Cost {
        let (own, other) = (self.attachments[slot], self.attachments[slot ^ 1]);
        Cost::from((other.end != NONE) & (other.opposite != own.end)) * self.switch
    }

    /// Takes out the leg between two slots. Its price is what that saves. The ring is unchanged.
    #[inline]
    pub(super) fn detach(&mut self, a: Slot, b: Slot) -> Joint {
        let sides = [self.attachments[a], self.attachments[b]];
        let price = Cost::from(sides[0].cost) + self.switch_at(a) + self.switch_at(b);
        self.release(a, b);
        Joint { price, sides }
    }

    #[inline]
    pub(super) fn release(&mut self, a: Slot, b: Slot) {
        self.attach(a, b, [DETACHED; 2]);
    }

    #[inline]
    pub(super) fn attach(&mut self, a: Slot, b: Slot, sides: [Attachment; 2]) {
        [self.attachments[a], self.attachments[b]] = sides;
    }

    /// [`Circuit::joint`] for two slots that have only this leg between them.
    #[inline]
    pub(super) fn only_joint(&self, a: Slot, b: Slot, sides: [Attachment; 2]) -> Joint {
        let switches = |slot: Slot, own: Attachment| {
            let other = self.attachments[slot ^ 1];
            Cost::from((other.end != NONE) & (other.opposite != own.end))
        };
        Joint {
            price: Cost::from(sides[0].cost)
                + (switches(a, sides[0]) + switches(b, sides[1])) * self.switch,
            sides,
        }
    }

    /// The cheapest leg between two free slots, given the other legs at their stops.
    /// The slots must be of different stops, and not both arrivals or both departures.
    #[inline]
    pub(super) fn joint(&self, a: Slot, b: Slot) -> Joint {
        if leaves(self.ends, a, b) {
            self.directed_joint(a, b)
        } else {
            let Joint { price, sides: [first, second] } = self.directed_joint(b, a);
            Joint { price, sides: [second, first] }
        }
    }

    #[inline]
    fn directed_joint(&self, a: Slot, b: Slot) -> Joint {
        let (from, to) = (a / 2, b / 2);

        // A leg passes straight through a stop if its port is that of the stop's other leg.
        let port_of = |end: End| self.ends.departure_port(end);
        let attached = |slot: Slot| Some(self.attachments[slot ^ 1].end).filter(|&end| end != NONE);
        let leave = attached(a).and_then(|end| port_of(self.ends.opposite(end)));
        let enter = attached(b).and_then(port_of);
        let mut legs = self.problem.legs(from, to);
        if let (Switch::Forbidden, Some(leave), Some(enter)) = (self.problem.switch(), leave, enter)
        {
            let index =
                usize::from(leave) * usize::from(self.problem.ports(to)) + usize::from(enter);
            legs = &legs[index..=index];
        }
        let mut best = (Cost::MAX, legs[0]);
        for &leg in legs {
            let switches = Cost::from(leave.is_some_and(|port| port != leg.leave))
                + Cost::from(enter.is_some_and(|port| port != leg.enter));
            let price = leg.cost() + switches * self.switch;
            if price < best.0 {
                best = (price, leg);
            }
        }
        let (price, leg) = best;
        Joint { price, sides: Attachment::pair(self.ends, from, to, leg) }
    }

    /// Rebuilds the ring after the legs at `slots` were taken out, so that `slots[0]` is joined
    /// to `slots[1]`, `slots[2]` to `slots[3]`, and so on. Does nothing and returns false if
    /// that would not give one cycle.
    pub(super) fn reconnect(&mut self, slots: &[Slot], buffer: &mut Vec<u32>) -> bool {
        let (count, length) = (slots.len(), self.ring.len());
        // Around the ring, a piece runs from an entry at an even place to an exit at an odd one.
        let mut sorted = [(0, 0); 2 * MAX_EXCHANGE];
        for (index, &slot) in slots.iter().enumerate() {
            let position = self.position[slot / 2] as usize;
            sorted[index] = (2 * position + (slot ^ self.ring[position] as usize), index);
        }
        let sorted = &mut sorted[..count];
        sorted.sort_unstable();
        sorted.rotate_left(sorted[0].0 % 2);
        let mut rank = [0; 2 * MAX_EXCHANGE];
        for (at, &(_, index)) in sorted.iter().enumerate() {
            rank[index] = at;
        }
        // The end of a piece by which the new cycle goes on, after it has left one by `exit`.
        let next = |exit: usize| rank[sorted[exit].1 ^ 1];
        let pieces =
            std::iter::successors(Some(0), |&entry| Some(next(entry ^ 1)).filter(|&at| at != 0));
        if pieces.count() != count / 2 {
            return false;
        }
        let size = |piece: usize| {
            (sorted[2 * piece + 1].0 / 2 + length - sorted[2 * piece].0 / 2) % length + 1
        };
        // The longest piece stays where it is.
        let longest = (0..count / 2).max_by_key(|&piece| size(piece)).unwrap_or(0);
        buffer.clear();
        let mut entry = next(2 * longest + 1);
        while entry / 2 != longest {
            let (first, size, before) = (sorted[entry & !1].0 / 2, size(entry / 2), buffer.len());
            buffer.extend(&self.ring[first..length.min(first + size)]);
            buffer.extend(&self.ring[..(first + size).saturating_sub(length)]);
            if entry % 2 == 1 {
                buffer[before..].reverse();
                buffer[before..].iter_mut().for_each(|slot| *slot ^= 1);
            }
            entry = next(entry ^ 1);
        }
        let mut position = sorted[2 * longest + 1].0 / 2;
        for &slot in &*buffer {
            position = if position + 1 == length { 0 } else { position + 1 };
            (self.ring[position], self.position[slot as usize / 2]) = (slot, position as u32);
        }
        for pair in slots.chunks(2) {
            (self.mate[pair[0]], self.mate[pair[1]]) = (pair[1] as u32, pair[0] as u32);
        }
        true
    }
}

/// Whether a leg may join two slots.
#[inline]
pub(super) fn fits(ends: &Ends, a: Slot, b: Slot) -> bool {
    a / 2 != b / 2 && ((a ^ b) % 2 == 1 || ends.is_folded(a / 2) || ends.is_folded(b / 2))
}

/// Whether a leg between two slots that fit is to be read as going from `a` to `b`.
#[inline]
fn leaves(ends: &Ends, a: Slot, b: Slot) -> bool {
    if ends.is_folded(a / 2) { ends.is_folded(b / 2) || b.is_multiple_of(2) } else { a % 2 == 1 }
}

/// The sides of the leg between two slots that fit, if there is only one.
pub(super) fn only_leg(
    problem: &Problem,
    ends: &Ends,
    a: Slot,
    b: Slot,
) -> Option<[Attachment; 2]> {
    let (from, to) = if leaves(ends, a, b) { (a / 2, b / 2) } else { (b / 2, a / 2) };
    let &[leg] = problem.legs(from, to) else { return None };
    let [first, second] = Attachment::pair(ends, from, to, leg);
    Some(if from == a / 2 { [first, second] } else { [second, first] })
}

/// The cost of the cheapest leg between two slots that fit.
#[inline]
pub(super) fn cheapest(problem: &Problem, ends: &Ends, a: Slot, b: Slot) -> Cost {
    if leaves(ends, a, b) { problem.cheapest(a / 2, b / 2) } else { problem.cheapest(b / 2, a / 2) }
}
