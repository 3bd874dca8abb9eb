//! The two places at which a tour touches a stop.

use std::ops::{Index, IndexMut};

use crate::solver::problem::{Reversible, Stop};

/// In a directed stop one slot is the arrival and the other the departure. In a folded stop they
/// are alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u32);

impl Slot {
    #[inline]
    pub(super) fn arrival(stop: Stop) -> Self {
        Self(2 * stop as u32)
    }

    #[inline]
    pub(super) fn departure(stop: Stop) -> Self {
        Self::arrival(stop).twin()
    }

    pub(super) fn both(stop: Stop) -> [Self; 2] {
        [Self::arrival(stop), Self::departure(stop)]
    }

    pub(super) fn all(stops: usize) -> impl Iterator<Item = Self> {
        (0..2 * stops as u32).map(Self)
    }

    #[inline]
    pub(super) fn stop(self) -> Stop {
        self.0 as Stop / 2
    }

    #[inline]
    pub(super) fn is_departure(self) -> bool {
        self.0 % 2 == 1
    }

    /// The other slot of the same stop.
    #[inline]
    pub(super) fn twin(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The slot of another stop that this one can be joined to in any case.
    #[inline]
    pub(super) fn facing(self, stop: Stop) -> Self {
        Self(2 * stop as u32 + 1 - self.0 % 2)
    }

    #[inline]
    pub(super) fn number(self) -> usize {
        self.0 as usize
    }
}

/// Which stops are folded. Tours are compared by their *vertices*: a slot of a directed stop, or
/// both slots of a folded one, which is then named by the first.
#[derive(Clone, Copy)]
pub(super) struct Folding {
    /// The stops from this one on.
    first: u32,
}

impl Folding {
    pub(super) fn new(reversible: Reversible) -> Self {
        let first = match reversible {
            Reversible::Everywhere => 0,
            Reversible::BetweenStops => 1,
            Reversible::Nowhere => u32::MAX,
        };
        Self { first }
    }

    #[inline]
    pub(super) fn covers(self, stop: Stop) -> bool {
        stop as u32 >= self.first
    }

    #[inline]
    pub(super) fn vertex(self, slot: Slot) -> Slot {
        Slot(slot.0 & !u32::from(slot.0 / 2 >= self.first))
    }

    #[inline]
    pub(super) fn vertices(self, stop: Stop) -> impl Iterator<Item = Slot> {
        Slot::both(stop).into_iter().take(2 - usize::from(self.covers(stop)))
    }

    #[inline]
    pub(super) fn slots(self, vertex: Slot) -> impl Iterator<Item = Slot> {
        [vertex, vertex.twin()].into_iter().take(1 + usize::from(self.covers(vertex.stop())))
    }
}

/// A value for each slot.
#[derive(Clone, Default)]
pub(super) struct BySlot<T>(pub(super) Vec<T>);

impl<T: Clone> BySlot<T> {
    pub(super) fn filled(stops: usize, value: T) -> Self {
        Self(vec![value; 2 * stops])
    }
}

impl<T> Index<Slot> for BySlot<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        &self.0[slot.number()]
    }
}

impl<T> IndexMut<Slot> for BySlot<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[slot.number()]
    }
}
