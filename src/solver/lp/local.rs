//! The row of a local cut: the ends lie in a few nodes, and each two nodes have a weight.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::mark::Mark;
use super::row::{LpRow, RowKind};
use crate::solver::problem::{End, Stop};

#[derive(Debug, PartialEq)]
pub(in crate::solver) struct NodeWeights {
    /// Row by row. It is symmetric, and begins with 0.
    weights: Vec<i32>,
    /// For each node, see [`LpRow::reach`].
    reaches: Vec<i32>,
    /// The stops that the cut counts on a tour to visit.
    pub(in crate::solver) anchors: Vec<Stop>,
}

impl NodeWeights {
    pub(in crate::solver) const MAX: i32 = 1_024;

    pub(in crate::solver) fn new(
        nodes: usize,
        weight: impl Fn(usize, usize) -> i32,
        anchors: Vec<Stop>,
    ) -> Self {
        let pairs = (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a.max(b), a.min(b))));
        let weights: Vec<_> = pairs.map(|(a, b)| weight(a, b)).collect();
        // Each end answers for half of what its edge weighs beyond a way through node 0.
        let reach = |row: &[i32]| {
            let beyond = row.iter().zip(&weights).map(|(direct, onward)| direct - row[0] - onward);
            row[0] + (beyond.fold(0, i32::max) + 1) / 2
        };
        Self { reaches: weights.chunks(nodes).map(reach).collect(), weights, anchors }
    }

    pub(in crate::solver) fn nodes(&self) -> usize {
        self.reaches.len()
    }

    #[inline]
    pub(in crate::solver) fn between(&self, a: usize, b: usize) -> i32 {
        self.weights[a * self.nodes() + b]
    }

    #[inline]
    pub(super) fn reach(&self, node: usize) -> i32 {
        self.reaches[node]
    }
}

impl LpRow {
    /// `nodes` has each end that is not in node 0, once.
    pub(in crate::solver) fn local(
        nodes: impl Iterator<Item = (End, usize)>,
        weights: NodeWeights,
        stop_terms: Vec<(usize, i32)>,
        rhs: i32,
    ) -> Self {
        /// The LP sees no larger right-hand side, so that violations compare with those of combs.
        const USUAL_RHS: i32 = 12;
        let mut hasher = DefaultHasher::new();
        weights.weights.hash(&mut hasher);
        let marks = nodes.map(|(end, node)| (end, Mark::in_node(node))).collect();
        let mut row = Self::new(RowKind::Local(weights.into()), marks, stop_terms, rhs);
        row.key ^= hasher.finish();
        row.weighted(f64::from(USUAL_RHS) / f64::from(rhs.max(USUAL_RHS)))
    }
}
