//! A tour in the form that the local search edits.
//!
//! Every stop has two slots, and a leg joins two slots. So one kind of move serves symmetric and
//! asymmetric costs, and a move that would reverse a directed leg never comes up.

use super::ring::{Pieces, Ring};
use super::slot::{BySlot, Slot};
use crate::solver::problem::{Cost, DEPOT, End, Ends, Leg, Legs, Problem, Stop, Switch, Tour};

const NONE: End = End::MAX;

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
pub(super) struct Link {
    /// The leg's cost, with the switches that it causes.
    pub(super) price: Cost,
    pub(super) sides: [Attachment; 2],
}

pub(super) struct Circuit<'a> {
    problem: &'a Problem,
    ends: &'a Ends,
    /// The price of a switch. A forbidden one is never chosen, as a leg without it always exists.
    switch: Cost,
    has_ports: bool,
    pub(super) ring: Ring,
    /// The slot at the other end of each slot's leg. A slot of a stop that is left out is its own.
    mates: BySlot<Slot>,
    attachments: BySlot<Attachment>,
    pub(super) cost: Cost,
    /// The mates at the last commit.
    committed_mates: BySlot<Slot>,
    /// The cost at the last commit.
    committed: Cost,
    /// The legs that were taken out since then, in an order in which putting them back restores it.
    removed: Vec<(Slot, Slot, [Attachment; 2])>,
    /// The whole tour at the last commit, once it has been replaced.
    replaced: Option<Tour>,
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
            ring: Ring::new(stops),
            mates: BySlot::default(),
            attachments: BySlot::filled(stops, DETACHED),
            cost: 0,
            committed: 0,
            committed_mates: BySlot(Slot::all(stops).collect()),
            removed: Vec::new(),
            replaced: None,
        };
        circuit.load(tour);
        circuit
    }

    fn load(&mut self, tour: &Tour) {
        self.ring.load(tour.order());
        self.mates.0.clear();
        self.mates.0.extend(Slot::all(self.problem.stops()));
        for (from, to, leg) in tour.legs() {
            let (a, b) = (Slot::departure(from), Slot::arrival(to));
            self.attach(a, b, Attachment::pair(self.ends, from, to, leg));
            (self.mates[a], self.mates[b]) = (b, a);
        }
        self.cost = tour.cost();
        self.removed.clear();
    }

    /// Makes the circuit as it is now the one that [`Circuit::undo`] goes back to.
    pub(super) fn commit(&mut self) {
        self.ring.commit();
        if self.replaced.is_some() {
            self.committed_mates.0.clone_from(&self.mates.0);
        }
        for slot in self.removed.drain(..).flat_map(|(a, b, _)| [a, b]) {
            self.committed_mates[slot] = self.mates[slot];
        }
        (self.committed, self.replaced) = (self.cost, None);
    }

    /// Whether the leg at a slot has come in since the last commit.
    pub(super) fn is_new(&self, slot: Slot) -> bool {
        self.mates[slot] != self.committed_mates[slot]
    }

    pub(super) fn undo(&mut self) {
        if let Some(tour) = self.replaced.take() {
            return self.load(&tour);
        }
        self.ring.undo();
        while let Some((a, b, sides)) = self.removed.pop() {
            self.attach(a, b, sides);
            (self.mates[a], self.mates[b]) = (b, a);
        }
        self.cost = self.committed;
    }

    /// Tells [`Circuit::undo`] of a leg that a move has taken out.
    pub(super) fn note_removed(&mut self, a: Slot, b: Slot, leg: Link) {
        self.removed.push((a, b, leg.sides));
    }

    /// Becomes another tour altogether.
    pub(super) fn replace(&mut self, tour: &Tour) {
        if self.replaced.is_none() {
            self.ring.undo();
            self.replaced = Some(self.tour());
        }
        self.load(tour);
    }

    /// Chooses all ports exactly, for good, and returns that tour.
    pub(super) fn choose_ports(&mut self) -> Tour {
        let tour = self.tour();
        if tour.cost() < self.cost {
            self.replace(&tour);
        }
        self.commit();
        tour
    }

    /// The same order with its ports chosen exactly, which costs no more.
    pub(super) fn tour(&self) -> Tour {
        Tour::new(self.problem, self.ring.order(DEPOT))
    }

    /// The cost from the problem's own legs, whatever the moves have booked.
    #[cfg(test)]
    pub(super) fn recount(&self) -> Cost {
        let leg_at = |a: Slot| {
            let b = self.mates[a];
            let [a, b] = if leaves(self.ends, a, b) { [a, b] } else { [b, a] };
            let ends = [a, b].map(|slot| self.attachments[slot].end);
            let is_attached = |leg: &&Leg| {
                Attachment::pair(self.ends, a.stop(), b.stop(), **leg).map(|side| side.end) == ends
            };
            self.problem.legs(a.stop(), b.stop()).iter().find(is_attached).unwrap().cost()
        };
        let exits = (0..self.ring.len()).map(|position| self.ring.exit(position));
        let missed = (0..self.problem.stops()).filter(|&stop| self.ring.position(stop).is_none());
        let prizes: Cost = missed.map(|stop| self.problem.prize(stop).unwrap()).sum();
        prizes + exits.map(|exit| leg_at(exit) + self.switch_at(exit)).sum::<Cost>()
    }

    pub(super) fn has_ports(&self) -> bool {
        self.has_ports
    }

    /// The slot at the other end of a slot's leg, if its stop is visited.
    #[inline]
    pub(super) fn mate(&self, slot: Slot) -> Option<Slot> {
        Some(self.mates[slot]).filter(|&mate| mate != slot)
    }

    /// The cost of the leg at a slot.
    #[inline]
    pub(super) fn cost_at(&self, slot: Slot) -> Cost {
        self.attachments[slot].cost.into()
    }

    /// The price of the switch that the stop of `slot` now makes.
    #[inline]
    pub(super) fn switch_at(&self, slot: Slot) -> Cost {
        if !self.has_ports {
            return 0;
        }
        let (own, other) = (self.attachments[slot], self.attachments[slot.twin()]);
        Cost::from((other.end != NONE) & (other.opposite != own.end)) * self.switch
    }

    /// Takes out the leg between two slots. Its price is what that saves. The ring is unchanged.
    #[inline]
    pub(super) fn detach(&mut self, a: Slot, b: Slot) -> Link {
        let sides = [self.attachments[a], self.attachments[b]];
        let price = Cost::from(sides[0].cost) + self.switch_at(a) + self.switch_at(b);
        self.release(a, b);
        Link { price, sides }
    }

    #[inline]
    pub(super) fn release(&mut self, a: Slot, b: Slot) {
        self.attach(a, b, [DETACHED; 2]);
    }

    #[inline]
    pub(super) fn attach(&mut self, a: Slot, b: Slot, sides: [Attachment; 2]) {
        [self.attachments[a], self.attachments[b]] = sides;
    }

    /// [`Circuit::link`] for two slots that have only this leg between them.
    #[inline]
    pub(super) fn only_link(&self, a: Slot, b: Slot, sides: [Attachment; 2]) -> Link {
        let switches = |slot: Slot, own: Attachment| {
            let other = self.attachments[slot.twin()];
            Cost::from((other.end != NONE) & (other.opposite != own.end))
        };
        Link {
            price: Cost::from(sides[0].cost)
                + (switches(a, sides[0]) + switches(b, sides[1])) * self.switch,
            sides,
        }
    }

    /// The cheapest leg between two free slots, given the other legs at their stops.
    /// The slots must be of different stops, and not both arrivals or both departures.
    #[inline]
    pub(super) fn link(&self, a: Slot, b: Slot) -> Link {
        if leaves(self.ends, a, b) {
            self.directed_link(a, b)
        } else {
            let Link { price, sides: [first, second] } = self.directed_link(b, a);
            Link { price, sides: [second, first] }
        }
    }

    #[inline]
    fn directed_link(&self, a: Slot, b: Slot) -> Link {
        let (from, to) = (a.stop(), b.stop());
        if !self.has_ports {
            let price = self.problem.cheapest(from, to);
            return Link {
                price,
                sides: Attachment::pair(self.ends, from, to, Leg::new(0, 0, price)),
            };
        }

        // A leg passes straight through a stop if its port is that of the stop's other leg.
        let port_of = |end: End| self.ends.departure_port(end);
        let attached =
            |slot: Slot| Some(self.attachments[slot.twin()].end).filter(|&end| end != NONE);
        let leave = attached(a).and_then(|end| port_of(self.ends.opposite(end)));
        let enter = attached(b).and_then(port_of);
        let legs = match (self.problem.switch(), leave, enter) {
            (Switch::Forbidden, Some(leave), Some(enter)) => {
                Legs::One(self.problem.leg((from, leave), (to, enter)))
            }
            _ => self.problem.legs(from, to),
        };
        let mut best = (Cost::MAX, legs[0]);
        for &leg in &*legs {
            let switches = Cost::from(leave.is_some_and(|port| port != leg.leave))
                + Cost::from(enter.is_some_and(|port| port != leg.enter));
            let price = leg.cost() + switches * self.switch;
            if price < best.0 {
                best = (price, leg);
            }
        }
        let (price, leg) = best;
        Link { price, sides: Attachment::pair(self.ends, from, to, leg) }
    }

    /// The mate of each slot, by its number.
    #[inline]
    pub(super) fn mates(&self) -> &[Slot] {
        &self.mates.0
    }

    /// Takes out the leg at a slot, and returns its other slot. The ring is unchanged.
    #[inline]
    pub(super) fn unlink(&mut self, slot: Slot) -> Slot {
        let mate = self.mates[slot];
        let leg = self.detach(slot, mate);
        self.note_removed(slot, mate, leg);
        self.cost -= leg.price;
        mate
    }

    /// Puts in the [`Circuit::link`] of two slots. The ring is unchanged.
    #[inline]
    pub(super) fn join(&mut self, a: Slot, b: Slot) {
        let Link { price, sides } = self.link(a, b);
        self.attach(a, b, sides);
        (self.mates[a], self.mates[b]) = (b, a);
        self.cost += price;
    }

    /// Brings the ring up to date with joined legs that form one tour, for good.
    pub(super) fn follow_mates(&mut self) {
        self.ring.follow(&self.mates);
        self.commit();
    }

    /// Completes a move that has attached its new legs: from the first of `slots` to the second, the
    /// third to the fourth, and so on. That strings `pieces` together and changes the cost by `change`.
    pub(super) fn reconnect(&mut self, slots: &[Slot], pieces: &Pieces, change: Cost) {
        self.ring.rearrange(pieces);
        for pair in slots.chunks(2) {
            (self.mates[pair[0]], self.mates[pair[1]]) = (pair[1], pair[0]);
        }
        self.cost += change;
    }
}

/// Whether a leg may join two slots.
#[inline]
pub(super) fn fits(ends: &Ends, a: Slot, b: Slot) -> bool {
    a.stop() != b.stop()
        && (a.is_departure() != b.is_departure()
            || ends.is_folded(a.stop())
            || ends.is_folded(b.stop()))
}

/// Whether a leg between two slots that fit is to be read as going from `a` to `b`.
#[inline]
pub(super) fn leaves(ends: &Ends, a: Slot, b: Slot) -> bool {
    if ends.is_folded(a.stop()) {
        ends.is_folded(b.stop()) || !b.is_departure()
    } else {
        a.is_departure()
    }
}

/// The sides of the leg between two slots that fit, if there is only one.
pub(super) fn only_leg(
    problem: &Problem,
    ends: &Ends,
    a: Slot,
    b: Slot,
) -> Option<[Attachment; 2]> {
    let (from, to) = if leaves(ends, a, b) { (a.stop(), b.stop()) } else { (b.stop(), a.stop()) };
    let &[leg] = &*problem.legs(from, to) else { return None };
    let [first, second] = Attachment::pair(ends, from, to, leg);
    Some(if from == a.stop() { [first, second] } else { [second, first] })
}
