//! Cuts and branchings as rows `terms >= rhs`, kept by their structure so that the coefficient
//! of any link can be found. `docs/model.md` shows why each is valid.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::model::{Link, Model};
use super::point::Point;
use crate::problem::{End, Stop, Switch};

/// A row's mark on an end has, from the top: a bit for the row's set or handle, a byte for the
/// end's fee, a bit for each tooth whose first half holds the end, and one for each tooth that does.
const SET: u64 = 1 << 63;
const FEE: u32 = 55;
const HALVES: u32 = Row::MAX_TEETH as u32;
const TEETH: u64 = (1 << HALVES) - 1;

/// Two disjoint sets of ends. Each holds a whole stop, and so does the rest.
pub(in crate::exact) type Tooth = [Vec<End>; 2];

/// What a row says about its marked ends. cross(S) counts the links with one end in S.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::exact) enum Claim {
    /// cross(S) + 2 skip(inside) + 2 skip(outside) >= 2.
    Subtour { inside: Stop, outside: Stop },
    /// The links at S, which holds an end of every straight pass of the stop, plus the stop's
    /// own variable >= 1.
    Switch { stop: Stop },
    /// The sum over teeth of cross(A + B) + between(A, B), plus the links that cross the handle
    /// and the teeth's middles an odd number of times, >= 3 teeth + 1. Inside the stops of
    /// `splits` it is an even number of times that counts.
    Comb { teeth: usize, splits: Vec<Stop> },
    /// A branch: cross(S), which is even, is at most `at_most`, or else at least 2 more.
    Crossings { at_most: i32, above: bool },
    /// A branch: between(A, B) is 0, or else at least 1.
    Between { above: bool },
}

#[derive(Debug)]
pub(in crate::exact) struct Row {
    pub(in crate::exact) claim: Claim,
    /// In order of their ends.
    marks: Vec<(End, u64)>,
    /// The coefficients of the stops' own columns.
    pub(in crate::exact) stop_terms: Vec<(usize, i32)>,
    pub(in crate::exact) rhs: i32,
    /// Equal for equal rows. A collision only loses a cut.
    pub(in crate::exact) key: u64,
}

fn fee(mark: u64) -> i32 {
    ((mark >> FEE) as i8).into()
}

impl Row {
    pub(in crate::exact) const MAX_TEETH: usize = 27;

    fn new(
        claim: Claim,
        mut marks: Vec<(End, u64)>,
        stop_terms: Vec<(usize, i32)>,
        rhs: i32,
    ) -> Self {
        marks.sort_unstable();
        marks.dedup_by(|next, kept| {
            kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        let mut hasher = DefaultHasher::new();
        let mix = |sum: u64, &(end, mark): &(End, u64)| {
            (sum.rotate_left(23) ^ mark ^ u64::from(end) << 20).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        (marks.iter().fold(0, mix), &stop_terms, rhs, std::mem::discriminant(&claim))
            .hash(&mut hasher);
        Self { claim, marks, stop_terms, rhs, key: hasher.finish() }
    }

    /// The cut around `set`, which holds all of `inside` and nothing of `outside`. It is written
    /// on its smaller side.
    pub(in crate::exact) fn subtour(
        model: &Model<'_>,
        set: &[End],
        inside: Stop,
        outside: Stop,
    ) -> Self {
        let skips = [inside, outside]
            .iter()
            .filter_map(|&stop| Some((model.skip_column(stop)?, 2)))
            .collect();
        if 2 * set.len() <= model.ends.count() {
            return Self::new(
                Claim::Subtour { inside, outside },
                in_set(set.iter().copied()),
                skips,
                2,
            );
        }
        let mut is_rest = vec![true; model.ends.count()];
        set.iter().for_each(|&end| is_rest[end as usize] = false);
        let rest = (0..is_rest.len() as End).filter(|&end| is_rest[end as usize]);
        Self::new(Claim::Subtour { inside: outside, outside: inside }, in_set(rest), skips, 2)
    }

    pub(in crate::exact) fn switch(
        model: &Model<'_>,
        stop: Stop,
        set: impl Iterator<Item = End>,
    ) -> Self {
        let own = model.column_of(stop).map(|column| (column, 1));
        Self::new(Claim::Switch { stop }, in_set(set), own.into_iter().collect(), 1)
    }

    pub(in crate::exact) fn crossings(set: &[End], at_most: i32, above: bool) -> Self {
        let rhs = if above { at_most + 2 } else { -at_most };
        Self::new(Claim::Crossings { at_most, above }, in_set(set.iter().copied()), Vec::new(), rhs)
    }

    pub(in crate::exact) fn between(halves: &Tooth, above: bool) -> Self {
        Self::new(Claim::Between { above }, in_tooth(halves, 0).collect(), Vec::new(), above.into())
    }

    /// It holds only after [`Row::with_fees`].
    pub(in crate::exact) fn comb(handle: &[End], teeth: &[Tooth], splits: Vec<Stop>) -> Self {
        assert!(teeth.len() <= Self::MAX_TEETH && (teeth.len() + splits.len()) % 2 == 1);
        let mut marks = in_set(handle.iter().copied());
        marks.extend(teeth.iter().enumerate().flat_map(|(index, tooth)| in_tooth(tooth, index)));
        Self::new(
            Claim::Comb { teeth: teeth.len(), splits },
            marks,
            Vec::new(),
            3 * teeth.len() as i32 + 1,
        )
    }

    /// Where switches have a price, a tour can cross the row's sets inside a stop, which no link
    /// shows. This adds fees, on the stop's switch and ends, that cover every such crossing. Of the
    /// fees that do, it takes those that `point` pays least. A straight pass must count nothing.
    pub(in crate::exact) fn with_fees(mut self, model: &Model<'_>, point: &Point) -> Self {
        let (ends, mut fees) = (&model.ends, Vec::new());
        let groups = self.marks.chunk_by(|a, b| ends.stop(a.0) == ends.stop(b.0));
        for group in groups.filter(|_| model.problem.switch() != Switch::Forbidden) {
            let stop = ends.stop(group[0].0);
            let is_uniform =
                group.len() == ends.of(stop).len() && group.iter().all(|mark| mark.1 == group[0].1);
            let Some(column) = model.column_of(stop).filter(|_| !is_uniform) else { continue };
            let mark = |end: End| group.iter().find(|mark| mark.0 == end).map_or(0, |mark| mark.1);
            let flip = if matches!(&self.claim, Claim::Comb { splits, .. } if splits.contains(&stop))
            {
                SET
            } else {
                0
            };
            let ports = 0..model.problem.ports(stop);
            let passes = ports.clone().flat_map(|p| {
                ports.clone().map(move |q| (ends.arrival(stop, p), ends.departure(stop, q)))
            });
            let count = |(a, b)| self.coefficient(mark(a) ^ flip, mark(b));
            let most = passes.clone().map(count).max().unwrap_or(0);
            // A fee on an end with its negative on the opposite end costs a straight pass nothing.
            let tilt = |&end: &End| point.flow(end) - point.flow(ends.opposite(end));
            let light =
                ends.of(stop).min_by(|a, b| tilt(a).total_cmp(&tilt(b))).unwrap_or(group[0].0);
            let weight =
                |end| most * (i32::from(end == light) - i32::from(end == ends.opposite(light)));
            let tilted =
                passes.map(|(a, b)| count((a, b)) - weight(a) - weight(b)).max().unwrap_or(0);
            if f64::from(tilted - most) * point.own[column] + f64::from(most) * tilt(&light) < -1e-6
            {
                fees.extend(
                    [light, ends.opposite(light)]
                        .map(|end| (end, u64::from(weight(end) as u8) << FEE)),
                );
                self.stop_terms.push((column, tilted));
            } else if most > 0 {
                self.stop_terms.push((column, most));
            }
        }
        self.marks.extend(fees);
        Self::new(self.claim, self.marks, self.stop_terms, self.rhs)
    }

    /// The ends of the row's set or handle.
    pub(in crate::exact) fn set(&self) -> impl Iterator<Item = End> + '_ {
        self.marks.iter().filter(|(_, mark)| mark & SET != 0).map(|&(end, _)| end)
    }

    /// The row's teeth. The two sets of [`Claim::Between`] are one.
    pub(in crate::exact) fn teeth(&self) -> Vec<Tooth> {
        let count = self.marks.iter().fold(0, |all, mark| all | mark.1 & TEETH).count_ones();
        let mut teeth = vec![Tooth::default(); count as usize];
        for &(end, mark) in &self.marks {
            let mut rest = mark & TEETH;
            while rest != 0 {
                let tooth = rest.trailing_zeros();
                teeth[tooth as usize][usize::from(mark >> tooth >> HALVES & 1 == 0)].push(end);
                rest &= rest - 1;
            }
        }
        teeth
    }

    /// The ends that have a fee, each with it.
    pub(in crate::exact) fn fees(&self) -> impl Iterator<Item = (End, i32)> + '_ {
        self.marks.iter().map(|&(end, mark)| (end, fee(mark))).filter(|&(_, fee)| fee != 0)
    }

    pub(in crate::exact) fn marks(&self) -> &[(End, u64)] {
        &self.marks
    }

    pub(in crate::exact) fn is_switch(&self) -> bool {
        matches!(self.claim, Claim::Switch { .. })
    }

    pub(in crate::exact) fn is_branch(&self) -> bool {
        matches!(self.claim, Claim::Crossings { .. } | Claim::Between { .. })
    }

    /// The coefficient of a link whose ends have these marks.
    #[inline]
    pub(in crate::exact) fn coefficient(&self, a: u64, b: u64) -> i32 {
        let crosses = ((a ^ b) >> 63) as i32;
        let middles = || (a & b & TEETH & ((a ^ b) >> HALVES)).count_ones() as i32;
        let signed = |count: i32, above: bool| if above { count } else { -count };
        match self.claim {
            Claim::Switch { .. } => ((a >> 63) + (b >> 63)) as i32,
            // Most links lie within one part of a cut, and counting bits is slow.
            Claim::Subtour { .. } | Claim::Comb { .. } if (a ^ b) << (64 - FEE) == 0 => {
                crosses + fee(a) + fee(b)
            }
            Claim::Subtour { .. } | Claim::Comb { .. } => {
                let middles = middles();
                ((a ^ b) & TEETH).count_ones() as i32
                    + middles
                    + ((crosses + middles) & 1)
                    + fee(a)
                    + fee(b)
            }
            Claim::Crossings { above, .. } => signed(crosses, above),
            Claim::Between { above } => signed(middles(), above),
        }
    }

    /// A number for each mark such that no coefficient exceeds the sum for its two ends.
    #[inline]
    pub(in crate::exact) fn reach(&self, mark: u64) -> i32 {
        match self.claim {
            Claim::Between { above } => i32::from(above),
            _ => self.coefficient(mark, 0).max(0),
        }
    }
}

fn in_set(ends: impl Iterator<Item = End>) -> Vec<(End, u64)> {
    ends.map(|end| (end, SET)).collect()
}

fn in_tooth(tooth: &Tooth, index: usize) -> impl Iterator<Item = (End, u64)> + '_ {
    let halves = tooth.iter().zip([1 | 1 << HALVES, 1u64]);
    halves.flat_map(move |(half, mark)| half.iter().map(move |&end| (end, mark << index)))
}

/// One row's marks at a time, spread out for looking up.
pub(in crate::exact) struct Marks(Vec<u64>);

impl Marks {
    pub(in crate::exact) fn new(model: &Model<'_>) -> Self {
        Self(vec![0; model.ends.count()])
    }

    pub(in crate::exact) fn with<T>(&mut self, row: &Row, work: impl FnOnce(&Self) -> T) -> T {
        row.marks.iter().for_each(|&(end, mark)| self.0[end as usize] = mark);
        let result = work(self);
        row.marks.iter().for_each(|&(end, _)| self.0[end as usize] = 0);
        result
    }

    #[inline]
    pub(in crate::exact) fn of(&self, end: End) -> u64 {
        self.0[end as usize]
    }

    #[inline]
    pub(in crate::exact) fn coefficient(&self, row: &Row, link: Link) -> i32 {
        let (a, b) = (self.of(link.a), self.of(link.b));
        if a | b == 0 { 0 } else { row.coefficient(a, b) }
    }
}
