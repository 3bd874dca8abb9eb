//! A star while it is being reshaped: nested handles and disjoint teeth over whole stops.
//!
//! A stop's *level* is the number of handles that hold it. Every tooth has a stop at level 0 and
//! one at the top, and weighs as much as the longest step between the levels of its stops.

use super::row::StarTooth;
use crate::graph::Lists;
use crate::solver::lp::{LpRow, Model};
use crate::solver::problem::Stop;

/// Parallel lines of stops need about one for each stop of a line.
pub(super) const MAX_HANDLES: usize = 120;

/// For each stop, its neighbours in the support graph with the value between them.
pub(super) type Around = Lists<(Stop, f64)>;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Seat {
    pub(super) level: u8,
    pub(super) tooth: Option<u8>,
}

#[derive(Clone)]
pub(super) struct Tooth {
    pub(super) members: Vec<Stop>,
    /// How many of them are at each level.
    counts: [u16; MAX_HANDLES + 1],
    /// A bit for each level that has any.
    held: u128,
    /// What crosses it, less 2.
    pub(super) slack: f64,
    pub(super) weight: u8,
}

impl Tooth {
    /// Its weight once a stop has left one level and one has come to another. `None` if it would
    /// then lack the lowest or the top level.
    #[inline]
    fn weight_after(&self, left: Option<u8>, come: Option<u8>, top: u8) -> Option<u8> {
        let emptied = left
            .filter(|&level| self.counts[usize::from(level)] == 1)
            .map_or(0, |level| 1 << level);
        let held = self.held & !emptied | come.map_or(0, |level| 1 << level);
        if held & 1 == 0 || held >> top == 0 {
            return None;
        }
        // Each pass shortens every run of empty levels by one.
        let (mut empty, mut weight) = (!held & ((1 << top) - 1), 1);
        while empty != 0 {
            (empty, weight) = (empty & empty << 1, weight + 1);
        }
        Some(weight)
    }

    fn add(&mut self, stop: Stop, level: u8) {
        self.members.push(stop);
        self.counts[usize::from(level)] += 1;
        self.held |= 1 << level;
    }

    fn remove(&mut self, stop: Stop, level: u8) {
        self.members.retain(|&member| member != stop);
        self.counts[usize::from(level)] -= 1;
        self.held &= !(u128::from(self.counts[usize::from(level)] == 0) << level);
    }
}

#[derive(Clone)]
pub(super) struct Shape<'a> {
    pub(super) around: &'a Around,
    pub(super) seats: Vec<Seat>,
    pub(super) handles: u8,
    pub(super) teeth: Vec<Tooth>,
    /// What crosses the handles, summed over them.
    crossing: f64,
}

impl<'a> Shape<'a> {
    /// `None` unless the seats make a star.
    pub(super) fn new(around: &'a Around, seats: Vec<Seat>) -> Option<Self> {
        let handles = seats.iter().map(|seat| seat.level).max()?;
        let count = usize::from(seats.iter().filter_map(|seat| seat.tooth).max()?) + 1;
        let empty = Tooth {
            members: Vec::new(),
            counts: [0; MAX_HANDLES + 1],
            held: 0,
            slack: -2.0,
            weight: 0,
        };
        let (mut teeth, mut crossing) = (vec![empty; count], 0.0);
        for (stop, seat) in seats.iter().enumerate().filter(|(_, seat)| **seat != Seat::default()) {
            let others = || around[stop].iter().map(|&(other, value)| (seats[other], value));
            crossing += others()
                .map(|(other, value)| value * f64::from(seat.level.saturating_sub(other.level)))
                .sum::<f64>();
            if let Some(tooth) = seat.tooth.map(|tooth| &mut teeth[usize::from(tooth)]) {
                tooth.add(stop, seat.level);
                tooth.slack += others()
                    .filter(|(other, _)| other.tooth != seat.tooth)
                    .map(|(_, value)| value)
                    .sum::<f64>();
            }
        }
        for tooth in &mut teeth {
            tooth.weight = tooth.weight_after(None, None, handles)?;
        }
        (count >= 3 && count % 2 == 1).then_some(Self { around, seats, handles, teeth, crossing })
    }

    pub(super) fn violation(&self) -> f64 {
        let owed = f64::from(self.handles) * (self.teeth.len() + 1) as f64;
        owed - self.crossing
            - self.teeth.iter().map(|tooth| f64::from(tooth.weight) * tooth.slack).sum::<f64>()
    }

    /// What joins a stop to a tooth.
    pub(super) fn ties(&self, stop: Stop, tooth: u8) -> f64 {
        self.around[stop]
            .iter()
            .filter(|&&(other, _)| self.seats[other].tooth == Some(tooth))
            .map(|&(_, value)| value)
            .sum()
    }

    /// What moving a stop would add to the crossings of the handles.
    fn crossing_added(&self, stop: Stop, level: u8) -> f64 {
        let old = self.seats[stop].level;
        let added = |&(other, value): &(Stop, f64)| {
            let other = self.seats[other].level;
            value * (f64::from(level.abs_diff(other)) - f64::from(old.abs_diff(other)))
        };
        self.around[stop].iter().map(added).sum()
    }

    /// A tooth's slack and weight after a stop has moved, unless that spoils it.
    fn tooth_after(&self, index: u8, stop: Stop, seat: Seat) -> Option<(f64, u8)> {
        let tooth = &self.teeth[usize::from(index)];
        let [left, come] =
            [self.seats[stop], seat].map(|seat| (seat.tooth == Some(index)).then_some(seat.level));
        let joins = f64::from(come.is_some()) - f64::from(left.is_some());
        let slack = tooth.slack
            + if joins == 0.0 { 0.0 } else { joins * (2.0 - 2.0 * self.ties(stop, index)) };
        Some((slack, tooth.weight_after(left, come, self.handles)?))
    }

    fn touched_teeth(&self, stop: Stop, seat: Seat) -> impl Iterator<Item = u8> + use<> {
        let old = self.seats[stop].tooth;
        old.into_iter().chain(seat.tooth.filter(|&new| Some(new) != old))
    }

    /// What moving a stop would add to the violation, unless it would spoil a tooth.
    pub(super) fn gain(&self, stop: Stop, seat: Seat) -> Option<f64> {
        self.touched_teeth(stop, seat).try_fold(
            -self.crossing_added(stop, seat.level),
            |gain, index| {
                let (old, (slack, weight)) =
                    (&self.teeth[usize::from(index)], self.tooth_after(index, stop, seat)?);
                Some(gain + f64::from(old.weight) * old.slack - f64::from(weight) * slack)
            },
        )
    }

    /// Makes a move that [`Shape::gain`] allows.
    pub(super) fn seat(&mut self, stop: Stop, seat: Seat) {
        let old = self.seats[stop];
        self.crossing += self.crossing_added(stop, seat.level);
        for index in self.touched_teeth(stop, seat) {
            let after = self.tooth_after(index, stop, seat).expect("the move is allowed");
            let tooth = &mut self.teeth[usize::from(index)];
            (tooth.slack, tooth.weight) = after;
            if old.tooth == Some(index) {
                tooth.remove(stop, old.level);
            }
            if seat.tooth == Some(index) {
                tooth.add(stop, seat.level);
            }
        }
        self.seats[stop] = seat;
    }

    /// The same star with each handle replaced by all that lies outside it.
    pub(super) fn turn_inside_out(&mut self) {
        self.seats.iter_mut().for_each(|seat| seat.level = self.handles - seat.level);
        for tooth in &mut self.teeth {
            tooth.counts[..=self.handles.into()].reverse();
            tooth.held = tooth.held.reverse_bits() >> (u128::BITS - 1 - u32::from(self.handles));
        }
    }

    /// With its outermost handle twice.
    pub(super) fn doubled(&self) -> Option<Self> {
        let lifted = |seat: &Seat| Seat { level: seat.level + u8::from(seat.level > 0), ..*seat };
        Self::new(self.around, self.seats.iter().map(lifted).collect())
    }

    /// With one handle it is a comb.
    pub(super) fn row(mut self, model: &Model<'_>) -> LpRow {
        let at = |level| self.seats.iter().filter(|seat| seat.level == level).count();
        if at(self.handles) > at(0) {
            self.turn_inside_out();
        }
        self.teeth.iter_mut().for_each(|tooth| tooth.members.sort_unstable());
        self.teeth.sort_unstable_by_key(|tooth| tooth.members[0]);
        let levels =
            self.seats.iter().map(|seat| seat.level).enumerate().filter(|&(_, level)| level > 0);
        if self.handles > 1 {
            let teeth = self
                .teeth
                .iter()
                .map(|tooth| StarTooth { stops: &tooth.members, weight: tooth.weight });
            return LpRow::star(model, levels, &teeth.collect::<Vec<_>>(), self.handles);
        }
        let half = |tooth: &Tooth, level| -> Vec<_> {
            tooth
                .members
                .iter()
                .filter(|&&stop| self.seats[stop].level == level)
                .flat_map(|&stop| model.ends.of(stop))
                .collect()
        };
        let dominoes: Vec<_> =
            self.teeth.iter().map(|tooth| [half(tooth, 1), half(tooth, 0)]).collect();
        LpRow::comb(
            &levels.flat_map(|(stop, _)| model.ends.of(stop)).collect::<Vec<_>>(),
            &dominoes,
            Vec::new(),
        )
    }
}
