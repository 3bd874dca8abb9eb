//! Cuts and branchings as rows `terms >= rhs`, kept by their structure so that the coefficient
//! of any link can be found. `docs/model.md` shows why each is valid.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::model::{Link, Model};
use crate::problem::{End, Stop};

/// A row's mark on an end has one bit for the row's set or handle, one for each tooth that holds
/// the end, and one for each tooth whose first half holds it.
const SET: u64 = 1 << 63;
const TEETH: u64 = (1 << Row::MAX_TEETH) - 1;
const HALVES: u32 = 32;

/// Two disjoint sets of stops.
pub(in crate::exact) type Tooth = [Vec<Stop>; 2];

/// What a row says about its marked ends. cross(S) counts the links with one end in S.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::exact) enum Claim {
    /// cross(S) + 2 skip(inside) + 2 skip(outside) >= 2.
    Subtour { inside: Stop, outside: Stop },
    /// The links at S, which holds an end of every straight pass of the stop, plus the stop's
    /// own variable >= 1.
    Switch { stop: Stop },
    /// The sum over teeth of cross(A + B) + between(A, B), plus the links that cross the handle
    /// and the teeth's middles an odd number of times, plus the switches at `splits`,
    /// >= 3 teeth + 1.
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

impl Row {
    pub(in crate::exact) const MAX_TEETH: usize = 31;

    fn new(model: &Model<'_>, claim: Claim, mut marks: Vec<(End, u64)>) -> Self {
        marks.sort_unstable();
        marks.dedup_by(|next, kept| {
            kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        let own = |stop: &Stop| model.column_of(*stop).map(|column| (column, 1));
        let (stop_terms, rhs) = match &claim {
            Claim::Subtour { inside, outside } => (
                [*inside, *outside]
                    .iter()
                    .filter_map(|&stop| Some((model.skip_column(stop)?, 2)))
                    .collect(),
                2,
            ),
            Claim::Switch { stop } => (own(stop).into_iter().collect(), 1),
            Claim::Comb { teeth, splits } => {
                (splits.iter().filter_map(own).collect(), 3 * *teeth as i32 + 1)
            }
            Claim::Crossings { at_most, above } => {
                (Vec::new(), if *above { at_most + 2 } else { -at_most })
            }
            Claim::Between { above } => (Vec::new(), i32::from(*above)),
        };
        let mut hasher = DefaultHasher::new();
        (&marks, &stop_terms, rhs, std::mem::discriminant(&claim)).hash(&mut hasher);
        Self { claim, marks, stop_terms, rhs, key: hasher.finish() }
    }

    /// A row about one set of ends.
    pub(in crate::exact) fn on_set(
        model: &Model<'_>,
        claim: Claim,
        set: impl IntoIterator<Item = End>,
    ) -> Self {
        Self::new(model, claim, set.into_iter().map(|end| (end, SET)).collect())
    }

    pub(in crate::exact) fn between(model: &Model<'_>, a: &[End], b: &[End], above: bool) -> Self {
        let marks =
            a.iter().map(|&end| (end, 1 | 1 << HALVES)).chain(b.iter().map(|&end| (end, 1)));
        Self::new(model, Claim::Between { above }, marks.collect())
    }

    pub(in crate::exact) fn comb(
        model: &Model<'_>,
        handle: &[End],
        teeth: &[Tooth],
        splits: Vec<Stop>,
    ) -> Self {
        assert!(teeth.len() <= Self::MAX_TEETH && (teeth.len() + splits.len()) % 2 == 1);
        let mut marks: Vec<_> = handle.iter().map(|&end| (end, SET)).collect();
        for (index, tooth) in teeth.iter().enumerate() {
            for (half, mark) in tooth.iter().zip([1 | 1 << HALVES, 1u64]) {
                marks.extend(
                    half.iter()
                        .flat_map(|&stop| model.ends.of(stop))
                        .map(|end| (end, mark << index)),
                );
            }
        }
        Self::new(model, Claim::Comb { teeth: teeth.len(), splits }, marks)
    }

    /// The ends of the row's set or handle.
    pub(in crate::exact) fn set(&self) -> impl Iterator<Item = End> + '_ {
        self.marks.iter().filter(|(_, mark)| mark & SET != 0).map(|&(end, _)| end)
    }

    /// The ends of one half of a tooth. The two sets of [`Claim::Between`] are tooth 0.
    pub(in crate::exact) fn half(
        &self,
        tooth: usize,
        half: usize,
    ) -> impl Iterator<Item = End> + '_ {
        let holds =
            move |mark: u64| mark >> tooth & 1 == 1 && mark >> tooth >> HALVES & 1 != half as u64;
        self.marks.iter().filter(move |(_, mark)| holds(*mark)).map(|&(end, _)| end)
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
            Claim::Subtour { .. } => crosses,
            Claim::Switch { .. } => ((a >> 63) + (b >> 63)) as i32,
            Claim::Comb { .. } => {
                ((a ^ b) & TEETH).count_ones() as i32 + middles() + ((crosses + middles()) & 1)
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
