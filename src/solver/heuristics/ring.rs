//! The cyclic order of a circuit's stops, and the pieces that an exchange of legs cuts it into.

use std::ops::Range;

use super::slot::{BySlot, Slot};
use crate::solver::problem::Stop;

/// The most legs that one move replaces.
pub(super) const MAX_EXCHANGE: usize = 31;
const ABSENT: u32 = u32::MAX;

pub(super) struct Ring {
    /// For each visited stop in order, the slot by which the ring enters it.
    entries: Vec<Slot>,
    positions: Vec<u32>,
    buffer: Vec<Slot>,
    /// The stretches that were overwritten since the last commit: where each began, and its length.
    changes: Vec<(usize, usize)>,
    /// What they held, one after another.
    overwritten: Vec<Slot>,
    /// Before the first commit there is nothing to go back to.
    is_committed: bool,
}

/// A slot's place around the ring: twice its stop's position, plus 1 if the ring leaves by it.
pub(super) type Place = u32;

/// What an unfinished exchange has made of the ring, without touching it: a path from a fixed end
/// to a free one, and perhaps a cycle beside it. Each piece is listed by its first and last place,
/// in the order of travel, so to reverse some pieces is to reverse their part of the list.
#[derive(Clone, Copy)]
pub(super) struct Pieces {
    tips: [Place; 2 * MAX_EXCHANGE + 2],
    /// How many tips there are, and how many of them are the path's.
    count: u8,
    in_path: u8,
    /// Tips are counted from this place, so that no piece wraps round.
    origin: Place,
    places: Place,
}

/// A place within a piece, which is known by its first tip.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    here: Place,
    piece: usize,
    /// Whether the leg at that place leads toward the piece's last tip.
    leads_on: bool,
}

impl Pieces {
    pub(super) fn is_one_path(&self) -> bool {
        self.count == self.in_path
    }

    /// Where the free end would be joined to the slot at `place`, whose own leg is taken out. `None`
    /// if that leaves a cycle, unless it is the first and `may_split` allows it.
    #[inline]
    pub(super) fn cut_at(&self, place: Place, may_split: bool) -> Option<Cut> {
        let here = if place >= self.origin {
            place - self.origin
        } else {
            place + self.places - self.origin
        };
        // Without a branch for each piece, because which one holds the place is as good as random.
        let holds = |(piece, tips): (usize, &[Place])| {
            piece * usize::from((tips[0].min(tips[1])..=tips[0].max(tips[1])).contains(&here))
        };
        let piece = 2 * self.tips[..self.count.into()]
            .chunks_exact(2)
            .enumerate()
            .map(holds)
            .sum::<usize>();
        // A leg joins an odd place to the next even one.
        let leads_on = (self.tips[piece] < self.tips[piece + 1]) == (here % 2 == 1);
        let is_allowed =
            piece >= self.in_path.into() || (self.is_one_path() && (leads_on || may_split));
        is_allowed.then_some(Cut { here, piece, leads_on })
    }

    #[inline]
    pub(super) fn joined(&self, Cut { here, piece, leads_on }: Cut) -> Self {
        let (count, in_path) = (usize::from(self.count), usize::from(self.in_path));
        let mate = if here % 2 == 1 { here + 1 } else { here - 1 };
        let mut next = Self { count: self.count + 2, ..*self };
        let (tips, cut) = (&mut next.tips[..count + 2], piece + 2);
        tips.copy_within(piece + 1..count, piece + 3);
        [tips[cut - 1], tips[cut]] = if leads_on { [here, mate] } else { [mate, here] };
        next.in_path = match (piece < in_path, leads_on) {
            (true, true) => {
                tips[cut..in_path + 2].reverse();
                self.in_path + 2
            }
            // What lies beyond the cut closes on itself.
            (true, false) => cut as u8,
            (false, _) => {
                tips[in_path..].rotate_left(cut - in_path);
                if leads_on {
                    tips[in_path..].reverse();
                }
                next.count
            }
        };
        next
    }
}

impl Ring {
    pub(super) fn new(stops: usize) -> Self {
        let positions = vec![ABSENT; stops];
        Self {
            entries: Vec::new(),
            positions,
            buffer: Vec::new(),
            changes: Vec::new(),
            overwritten: Vec::new(),
            is_committed: false,
        }
    }

    /// This cannot be undone.
    pub(super) fn load(&mut self, order: &[Stop]) {
        self.changes.clear();
        self.overwritten.clear();
        self.entries.clear();
        self.positions.fill(ABSENT);
        for &stop in order {
            self.positions[stop] = self.entries.len() as u32;
            self.entries.push(Slot::arrival(stop));
        }
    }

    /// Takes the order in which legs lead from each slot to its mate. This cannot be undone.
    pub(super) fn follow(&mut self, mates: &BySlot<Slot>) {
        let mut entry = self.entries[0];
        for (slot, position) in self.entries.iter_mut().zip(0..) {
            (*slot, self.positions[entry.stop()]) = (entry, position);
            entry = mates[entry.twin()];
        }
    }

    pub(super) fn commit(&mut self) {
        self.is_committed = true;
        self.changes.clear();
        self.overwritten.clear();
    }

    /// Goes back to the last commit.
    pub(super) fn undo(&mut self) {
        while let Some((start, length)) = self.changes.pop() {
            let kept = self.overwritten.len() - length;
            write(&mut self.entries, &mut self.positions, start, &self.overwritten[kept..]);
            self.overwritten.truncate(kept);
        }
    }

    /// The stops in the direction in which `anchor` is entered by its arrival.
    pub(super) fn order(&self, anchor: Stop) -> Vec<Stop> {
        let mut order: Vec<_> = self.entries.iter().map(|slot| slot.stop()).collect();
        if self.entries[self.positions[anchor] as usize].is_departure() {
            order.reverse();
        }
        order
    }

    /// The number of visited stops.
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn position(&self, stop: Stop) -> Option<usize> {
        Some(self.positions[stop]).filter(|&at| at != ABSENT).map(|at| at as usize)
    }

    /// The slot by which the ring leaves the stop at a position.
    pub(super) fn exit(&self, position: usize) -> Slot {
        self.entries[position].twin()
    }

    #[inline]
    pub(super) fn place(&self, slot: Slot) -> Place {
        let position = self.positions[slot.stop()];
        2 * position + Place::from(slot != self.entries[position as usize])
    }

    /// The position of the stop that the ring leaves by the leg at a slot.
    pub(super) fn cut(&self, slot: Slot) -> usize {
        self.place(slot).checked_sub(1).map_or(self.len() - 1, |place| place as usize / 2)
    }

    pub(super) fn stops(&self, positions: Range<usize>) -> impl Iterator<Item = Stop> {
        self.entries[positions].iter().map(|slot| slot.stop())
    }

    /// The path that is left when the leg at `free` is taken out. It ends at that slot.
    pub(super) fn opened_at(&self, free: Slot) -> Pieces {
        let (place, places) = (self.place(free), 2 * self.len() as Place);
        let mut tips = [0; 2 * MAX_EXCHANGE + 2];
        tips[place as usize % 2] = places - 1;
        Pieces { tips, count: 2, in_path: 2, origin: (place + place % 2) % places, places }
    }

    /// The four pieces between the exits of four rising positions, in the opposite order.
    pub(super) fn bridged(&self, [a, b, c, d]: [usize; 4]) -> Pieces {
        let mut pieces = self.opened_at(self.exit(a));
        let [b, c, d] = [b, c, d].map(|position| 2 * (position - a) as Place);
        pieces.tips[..8].copy_from_slice(&[d, pieces.places - 1, c, d - 1, b, c - 1, 0, b - 1]);
        Pieces { count: 8, in_path: 8, ..pieces }
    }

    /// Closes a path of pieces to the new ring. The longest stays where it is, and the others are
    /// written anew behind it.
    pub(super) fn rearrange(&mut self, pieces: &Pieces) {
        let (length, mut tips) = (self.len(), pieces.tips);
        let tips = &mut tips[..pieces.count.into()];
        let longest = |tips: &[Place]| {
            let size = |&at: &usize| (tips[at].abs_diff(tips[at + 1]), tips[at].min(tips[at + 1]));
            (0..tips.len()).step_by(2).max_by_key(size).unwrap_or(0)
        };
        if tips[longest(tips)] > tips[longest(tips) + 1] {
            tips.reverse();
        }
        let first = longest(tips);
        tips.rotate_left(first);
        let position = |tip: Place| (tip + pieces.origin) as usize / 2 % length;
        self.buffer.clear();
        for piece in tips[2..].chunks_exact(2) {
            let (before, size) = (self.buffer.len(), piece[0].abs_diff(piece[1]) as usize / 2 + 1);
            read(&self.entries, position(piece[0].min(piece[1])), size, &mut self.buffer);
            if piece[0] > piece[1] {
                self.buffer[before..].reverse();
                self.buffer[before..].iter_mut().for_each(|slot| *slot = slot.twin());
            }
        }
        let start = (position(tips[1]) + 1) % length;
        if self.is_committed {
            self.changes.push((start, self.buffer.len()));
            read(&self.entries, start, self.buffer.len(), &mut self.overwritten);
        }
        write(&mut self.entries, &mut self.positions, start, &self.buffer);
    }
}

/// Appends a stretch of the ring, which may wrap round.
fn read(entries: &[Slot], start: usize, size: usize, out: &mut Vec<Slot>) {
    out.extend_from_slice(&entries[start..entries.len().min(start + size)]);
    out.extend_from_slice(&entries[..(start + size).saturating_sub(entries.len())]);
}

fn write(entries: &mut [Slot], positions: &mut [u32], start: usize, stretch: &[Slot]) {
    let (head, wrapped) = stretch.split_at(stretch.len().min(entries.len() - start));
    for (start, part) in [(start, head), (0, wrapped)] {
        entries[start..][..part.len()].copy_from_slice(part);
        part.iter()
            .zip(start as u32..)
            .for_each(|(slot, position)| positions[slot.stop()] = position);
    }
}
