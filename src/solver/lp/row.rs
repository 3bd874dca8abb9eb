//! Cuts and branchings as rows `terms >= rhs`, kept by their structure so that the coefficient
//! of any edge can be found. `docs/model.md` shows why each is valid.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::general::Coefficients;
use super::local::NodeWeights;
use super::mark::Mark;
use super::model::{Edge, Model};
use crate::solver::problem::{End, Stop};

/// Two disjoint sets of ends. Each holds a whole stop, and so does the rest.
pub(in crate::solver) type Domino = [Vec<End>; 2];

/// What a row says about its marked ends. cross(S) counts the edges with one end in S.
#[derive(Debug, PartialEq)]
pub(in crate::solver) enum RowKind {
    /// cross(S) + 2 skip(inside) + 2 skip(outside) >= 2.
    Subtour { inside: Stop, outside: Stop },
    /// The edges at S, which holds an end of every straight pass of the stop, plus the stop's
    /// own variable >= 1.
    Switch { stop: Stop },
    /// The sum over dominoes of cross(A + B) + between(A, B), plus the edges that cross the handle
    /// and the dominoes's middles an odd number of times, >= 3 dominoes + 1. Inside the stops of
    /// `splits` it is an even number of times that counts.
    /// Where stops are optional, each domino has an anchor in A, in B and in the rest, and twice
    /// the skip of each is added.
    Comb { splits: Vec<Stop>, anchors: Vec<[Stop; 3]> },
    /// The crossings of nested handles, plus those of each tooth times its weight,
    /// >= (teeth + 1) handles + 2 (sum of the weights).
    Star,
    /// The weights between the nodes of the edges' ends, plus fees on switches, >= the lightest walk.
    Local(Box<NodeWeights>),
    /// A branch: cross(S), which is even, is at most `at_most`, or else at least 2 more.
    Crossings { at_most: i32, above: bool },
    /// A branch: between(A, B) is 0, or else at least 1.
    Between { above: bool },
    /// Any other row. The kinds above are packed forms that are faster to price.
    General(Box<Coefficients>),
}

#[derive(Debug)]
pub(in crate::solver) struct LpRow {
    pub(in crate::solver) kind: RowKind,
    /// In order of their ends.
    marks: Vec<(End, Mark)>,
    /// The coefficients of the stops' own columns.
    pub(in crate::solver) stop_terms: Vec<(usize, i32)>,
    pub(in crate::solver) rhs: i32,
    /// Equal for equal rows. A collision only loses a cut.
    pub(in crate::solver) key: u64,
    /// The name of the separator that found it.
    pub(in crate::solver) family: Option<Arc<str>>,
    /// Whether it holds only below a node, and not for every tour.
    pub(in crate::solver) is_branch: bool,
    /// The LP sees the row times this, which brings large coefficients near 1.
    pub(in crate::solver) weight: f64,
    /// A cache for [`LpRow::teeth`].
    pub(in crate::solver) teeth: OnceLock<Vec<[Vec<Stop>; 2]>>,
}

impl LpRow {
    pub(in crate::solver) fn new(
        kind: RowKind,
        mut marks: Vec<(End, Mark)>,
        stop_terms: Vec<(usize, i32)>,
        rhs: i32,
    ) -> Self {
        // They come as a few sorted runs, which the stable sort merges.
        marks.sort_by_key(|&(end, _)| end);
        marks.dedup_by(|next, kept| {
            kept.1 = if next.0 == kept.0 { kept.1 | next.1 } else { kept.1 };
            next.0 == kept.0
        });
        let mut hasher = DefaultHasher::new();
        let mix = |sum: u64, &(end, mark): &(End, Mark)| {
            (sum.rotate_left(23) ^ mark.bits() ^ u64::from(end) << 20)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        (marks.iter().fold(0, mix), &stop_terms, rhs, std::mem::discriminant(&kind))
            .hash(&mut hasher);
        Self {
            is_branch: matches!(kind, RowKind::Crossings { .. } | RowKind::Between { .. }),
            weight: 1.0,
            kind,
            marks,
            stop_terms,
            rhs,
            key: hasher.finish(),
            family: None,
            teeth: OnceLock::new(),
        }
    }

    pub(in crate::solver) fn crossings(set: &[End], at_most: i32, above: bool) -> Self {
        let rhs = if above { at_most + 2 } else { -at_most };
        Self::new(
            RowKind::Crossings { at_most, above },
            in_set(set.iter().copied()),
            Vec::new(),
            rhs,
        )
    }

    pub(in crate::solver) fn between(halves: &Domino, above: bool) -> Self {
        Self::new(
            RowKind::Between { above },
            in_domino(halves, 0).collect(),
            Vec::new(),
            above.into(),
        )
    }

    /// The row with more marks and more terms of stops.
    pub(in crate::solver) fn extended(
        mut self,
        marks: Vec<(End, Mark)>,
        stop_terms: Vec<(usize, i32)>,
    ) -> Self {
        if marks.is_empty() && stop_terms.is_empty() {
            return self;
        }
        self.marks.extend(marks);
        self.stop_terms.extend(stop_terms);
        Self { teeth: self.teeth, ..Self::new(self.kind, self.marks, self.stop_terms, self.rhs) }
    }

    pub(in crate::solver) fn found_by(self, family: &Arc<str>) -> Self {
        Self { family: Some(Arc::clone(family)), ..self }
    }

    pub(in crate::solver) fn into_branch(self) -> Self {
        Self { is_branch: true, ..self }
    }

    pub(in crate::solver) fn weighted(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// A coefficient or a right-hand side as the LP sees it.
    #[inline]
    pub(super) fn weighed(&self, number: i32) -> f64 {
        self.weight * f64::from(number)
    }

    /// The ends of the row's set or handle.
    pub(in crate::solver) fn set(&self) -> impl Iterator<Item = End> + '_ {
        self.marks.iter().filter(|(_, mark)| mark.is_in_set()).map(|&(end, _)| end)
    }

    /// The row's dominoes. The two sets of [`RowKind::Between`] are one.
    pub(in crate::solver) fn dominoes(&self) -> Vec<Domino> {
        let mut dominoes: Vec<Domino> = Vec::new();
        for &(end, mark) in &self.marks {
            for (domino, half) in mark.halves() {
                dominoes.resize_with(dominoes.len().max(domino + 1), Domino::default);
                dominoes[domino][half].push(end);
            }
        }
        dominoes
    }

    /// The ends that have a fee, each with it.
    pub(in crate::solver) fn fees(&self) -> impl Iterator<Item = (End, i32)> + '_ {
        self.marks.iter().map(|&(end, mark)| (end, mark.fee())).filter(|&(_, fee)| fee != 0)
    }

    pub(in crate::solver) fn marks(&self) -> &[(End, Mark)] {
        &self.marks
    }

    /// How many ends it marks, times the number of its handles.
    pub(in crate::solver) fn size(&self) -> usize {
        let levels =
            self.marks.iter().filter(|_| self.kind == RowKind::Star).map(|(_, mark)| mark.level());
        self.marks.len() * usize::from(levels.max().unwrap_or(1))
    }

    pub(in crate::solver) fn is_switch(&self) -> bool {
        matches!(self.kind, RowKind::Switch { .. })
    }

    /// The coefficient of an edge whose ends have these marks, without a term for its length.
    #[inline]
    pub(in crate::solver) fn coefficient(&self, a: Mark, b: Mark) -> i32 {
        let signed = |count: i32, above: bool| if above { count } else { -count };
        match self.kind {
            RowKind::General(ref coefficients) => coefficients.of_marks(a, b),
            RowKind::Switch { .. } => i32::from(a.is_in_set()) + i32::from(b.is_in_set()),
            // Most edges lie within one part of a cut, and counting bits is slow.
            RowKind::Subtour { .. } | RowKind::Comb { .. } if a.shares_halves(b) => {
                a.crosses(b) + a.fee() + b.fee()
            }
            RowKind::Subtour { .. } | RowKind::Comb { .. } => {
                let middles = a.middles(b);
                a.borders(b) + middles + ((a.crosses(b) + middles) & 1) + a.fee() + b.fee()
            }
            RowKind::Local(ref weights) => weights.between(a.node(), b.node()),
            RowKind::Star => a.star_crossings(b),
            RowKind::Crossings { above, .. } => signed(a.crosses(b), above),
            RowKind::Between { above } => signed(a.middles(b), above),
        }
    }

    /// A number for each mark such that no coefficient exceeds the sum for its two ends.
    #[inline]
    pub(in crate::solver) fn reach(&self, mark: Mark) -> i32 {
        match self.kind {
            RowKind::Between { above } => i32::from(above),
            RowKind::General(ref coefficients) => coefficients.reach(mark),
            RowKind::Local(ref weights) => weights.reach(mark.node()),
            _ => self.coefficient(mark, Mark::NONE).max(0),
        }
    }
}

pub(in crate::solver) fn in_set(ends: impl Iterator<Item = End>) -> Vec<(End, Mark)> {
    ends.map(|end| (end, Mark::IN_SET)).collect()
}

pub(in crate::solver) fn in_domino(
    domino: &Domino,
    index: usize,
) -> impl Iterator<Item = (End, Mark)> + '_ {
    let marks =
        move |half: usize| domino[half].iter().map(move |&end| (end, Mark::in_domino(index, half)));
    marks(0).chain(marks(1))
}

/// One row's marks at a time, spread out for looking up.
pub(in crate::solver) struct Marks(Vec<Mark>);

impl Marks {
    pub(in crate::solver) fn new(model: &Model<'_>) -> Self {
        Self(vec![Mark::NONE; model.ends.count()])
    }

    pub(in crate::solver) fn with<T>(&mut self, row: &LpRow, work: impl FnOnce(&Self) -> T) -> T {
        row.marks.iter().for_each(|&(end, mark)| self.0[end as usize] = mark);
        let result = work(self);
        row.marks.iter().for_each(|&(end, _)| self.0[end as usize] = Mark::NONE);
        result
    }

    #[inline]
    pub(in crate::solver) fn of(&self, end: End) -> Mark {
        self.0[end as usize]
    }

    #[inline]
    pub(in crate::solver) fn coefficient(&self, row: &LpRow, edge: Edge) -> i32 {
        let (a, b) = (self.of(edge.a), self.of(edge.b));
        if a | b == Mark::NONE {
            return 0;
        }
        row.coefficient(a, b) + row.with_length().map_or(0, |row| row.of_cost(edge.cost))
    }
}
